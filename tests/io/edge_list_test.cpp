#include "sparsewalk/io/table.hpp"
#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/files.hpp"

using namespace sw::test;
using names = std::vector<std::string>;

namespace {

sw::matrix_file listed(const std::string& content, const sw::matrix_read_options& options = {}) {
  return sw::read_matrix(scratch_folder().write("a.txt", content), options);
}

/// Such as "5>6 6>7=0.5", by the file's own ids.
std::string spelled(const std::string& content, const sw::matrix_read_options& options = {}) {
  const sw::matrix_file file = listed(content, options);
  std::string text;
  for (const edge& each : edges_of(file.graph).edges) {
    text += (text.empty() ? "" : " ") + file.metadata.name_of(each.source) + '>' +
            file.metadata.name_of(each.target);
    if (file.metadata.values != sw::value_kind::none)
      text += '=' + sw::text::exact_text(each.weight);
  }
  return text;
}

}  // namespace

TEST_CASE("an edge list reads the same in every ordinary form", "[io]") {
  for (const char* content :
       {"30 7 0.5\n7 100 2\n", "# a b\n% c\n\n 30\t7\t0.5 \r\n7\t100\t2", "30 7\t0.5\n7 100\t2\n",
        "30  7 .5 # first\n7 100 2\n", "\xEF\xBB\xBFu,v,w\n30, 7, 0.5\n7,100,2\n",
        "\"30\",\"7\",\"0.5\",\n,,\n7,100,2,,\n", "a;b;c\n30;7;0,5\n7;100;2\n",
        "sep=|\n30|7|0.5\n7|100|2\n", "My links, 2024\nfrom node,to node,km\n30,7,0.5\n7,100,2\n",
        "Links\t\t\n30\t7\t0,5\n7\t100\t2\n",
        "source,target,\"# of\nnotes\",weight\n30,7,\"two\r\nlines\",0.5\n7,100,# one,2\n",
        "Links,,,,\n,from,to,,km\n,30,7,,0.5\n,7,100,,2\n",
        "Ends,,Values\nfrom,to,km\n30,7,0.5\n7,100,2\n",
        "weight,Target,Source\n0.5,7,30\n2,100,7\n",
        "Source,Target,Type,Weight,Label\n30,7,Directed,0.5,\n7,100,Directed,2,x\n"}) {
    CAPTURE(content);
    const sw::matrix_file file = listed(content);
    CHECK(file.metadata.names == names{"7", "30", "100"});
    CHECK(edges_of(file.graph) == edge_list{3, 3, {{1, 0, 0.5}, {0, 2, 2}}});
  }
}

TEST_CASE("an edge list's ids may be names or very large", "[io]") {
  CHECK(listed("b a\na c\n").metadata.names == names{"b", "a", "c"});
  CHECK(listed("New York\tSan Jose\nOslo\tNew York\n").metadata.names ==
        names{"New York", "San Jose", "Oslo"});
  CHECK(listed("\"a, \"\"b\"\"\",#c\n").metadata.names == names{"a, \"b\"", "#c"});
  CHECK(listed("18446744073709551615 -3\n18446744073709551614 2.0\n").metadata.names ==
        names{"-3", "2.0", "18446744073709551614", "18446744073709551615"});
  CHECK(listed("1e+05 7\n").metadata.names == names{"7", "1e+05"});
  CHECK(listed("1e5 7\n").metadata.names == names{"1e5", "7"});
  CHECK_REFUSED(io_error, "may or may not be the same vertex", listed("100000 3\n1 1e+05\n"));
  CHECK(listed("1 2\n").metadata.values == sw::value_kind::none);
  check_contains(listed("source,target\nb,a\n").notices.at(0),
                 "line 1, 'source,target', is taken as a header");
  check_contains(listed("1\t2\t1,25\n").notices.at(0), "decimal marks");
  check_contains(listed("u,v\n1,2\n").notices.at(0), "header");
  check_contains(listed("1 2\n2 x\n").notices.at(0), "'x' on line 2 is not an integer");
}

TEST_CASE("every short name of signs and quotes reads back as it was written", "[io]") {
  names written{""};
  for (std::size_t at = 0; written[at].size() < 4; ++at) {
    for (const char each : std::string_view("'\"+-=#1a \t")) written.push_back(written[at] + each);
  }
  written[0] = "hub";
  const scratch_folder folder;
  for (const char* name : {"a.csv", "a.tsv"}) {
    sw::table_file table(folder.path / name);
    table.add_row({"source", "target"});
    for (const std::string& each : written) table.add_row({each, "hub"});
    table.commit();
    const sw::matrix_file file = sw::read_matrix(folder.path / name);
    const auto edges = edges_of(file.graph).edges;
    REQUIRE(edges.size() == written.size());
    names changed;
    for (std::size_t at = 0; at < edges.size(); ++at) {
      if (file.metadata.name_of(edges[at].source) != written[at]) changed.push_back(written[at]);
    }
    CAPTURE(name, changed);
    CHECK(changed.empty());
  }
}

TEST_CASE("a .csv file of 0.1.0 has an apostrophe before a lone sign too", "[io]") {
  const sw::matrix_file file = sw::read_matrix(scratch_folder().write("a.csv", "'+,''+\n'-,''-\n"));
  CHECK(file.metadata.names == names{"+", "'+", "-", "'-"});
}

TEST_CASE("a broken edge list is refused with its line", "[io]") {
  CHECK_REFUSED(io_error, "no edges", listed("# nothing\n"));
  CHECK_REFUSED(io_error, "no edges", listed("source,target\n"));
  CHECK_REFUSED(io_error, "line 3: this row has 2 cells, and others have 3",
                listed("1 2 1\n2 3 1\n3 4\n"));
  CHECK_REFUSED(io_error, "line 1: this row has 1 cells", listed("a\nb c\nc d\n"));
  CHECK_REFUSED(io_error, "line 2: expected a weight, not 'x'", listed("1 2 1\n2 3 x\n"));
  CHECK_REFUSED(io_error, "as in '1.250'; give the decimal mark by --decimal",
                listed("1;2;0,5\n2;3;1.250\n"));
  CHECK_REFUSED(io_error, "holds a line break", listed("a,b\n\"c,d\ne\",f\ng,h\n"));
  CHECK_REFUSED(io_error, "needs both a source and a target", listed("target,weight\nBo,1\n"));
  CHECK_REFUSED(io_error, "line 1: an id is empty", listed(",6,0.5\n5,6,1\n"));
  CHECK_REFUSED(io_error, "line 1: this row has 2 cells", listed("ann,bo\nbo,cy,1\ncy,di,2\n"));
  CHECK_REFUSED(io_error, "line 2: an id is empty", listed("1,2\n,3\n"));
  CHECK_REFUSED(io_error, "line 2: a quote is not closed", listed("1,2\n3,\"4\n"));
  CHECK_REFUSED(io_error, "'07' and '7' may or may not", listed("7 1\n07 1\n"));
}

TEST_CASE("row numbers, ids and words are neither ends nor weights", "[io]") {
  for (const char* content :
       {",u,v\n0,5,6\n1,6,7", "\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",6,7\n", ",0,1\n0,5,6\n1,6,7\n",
        ",source,target\n0,5,6\n1,6,7\n", "id,source,target\n0,5,6\n1,6,7\n",
        "\tu\tv\n0\t5\t6\n1\t6\t7\n", "\"a\" \"b\"\n\"1\" 5 6\n\"2\" 6 7\n", " a b\n0 5 6\n1 6 7\n",
        ",Unnamed: 0,a,b\n0,0,5,6\n1,1,6,7\n", "Source;Target;Label\n5;6;friend\n6;7;foe\n",
        "TO,FROM\n6,5\n7,6\n", "5 6 friend\n6 7 foe\n",
        "Source,Target,Type,Id\n5,6,Directed,0\n6,7,Directed,1\n",
        "My links, 2024\nfrom,to\n5,6\n6,7\n", "#FromNodeId\tToNodeId\n5\t6\n6\t7\n",
        "# a b\n#made by me, 2024\n5,6\n#8,9\n6,7\n", "My own links\n5 6\n6 7\n"}) {
    CAPTURE(content);
    CHECK(spelled(content) == "5>6 6>7");
  }
  CHECK(spelled("7,1,10,1407470400\n") == "7>1=10");
  CHECK(spelled("7,1,10,1407470400\n",
                {.source_column = "1", .target_column = "0", .weight_column = "3"}) ==
        "1>7=1407470400");
  CHECK(spelled("#python,bob\n#java,ann\n") == "#python>bob #java>ann");
  CHECK(spelled("#python,bob\nann,cy\ncy,di\n") == "#python>bob ann>cy cy>di");
  CHECK(spelled("Ends,,Values\nsource,target,weight\nann,bo,2\n") == "ann>bo=2");
  CHECK(spelled("\t#a\tb\n0\t5\t6\n") == "5>6");
  CHECK(spelled("u v\nv w\n") == "u>v v>w");
  CHECK(spelled("5\" pipe,b\nb,c\n") == "5\" pipe>b b>c");
}

TEST_CASE("an ambiguous edge list is refused with the flag that settles it", "[io]") {
  const auto check = [](const char* content, const char* flag,
                        const sw::matrix_read_options& settled, const char* edges) {
    CAPTURE(content);
    CHECK_REFUSED(io_error, flag, listed(content));
    CHECK(spelled(content, settled) == edges);
  };
  check("n,a,b\n0,5,6\n", "--source-column",
        {.source_column = "A", .target_column = "b", .weight_column = "none"}, "5>6");
  check("0 1 1 0 1\n", "--source-column", {.source_column = "0", .target_column = "1"}, "0>1=1");
  check("ann likes bo\n", "--target-column", {.target_column = "2"}, "ann>bo");
  check("source,target,year,month\n5,6,2001,7\n", "--weight-column", {.weight_column = "month"},
        "5>6=7");
  check("user,friend\nAnn,Bo\nBo,Cy\n", "--header", {.table = {.header = true}}, "Ann>Bo Bo>Cy");
  check("Di,Ed\nAnn,Bo\n", "--no-header", {.table = {.header = false}}, "Di>Ed Ann>Bo");
  check("5\t6\t1,234\n6\t7\t987\n", "--decimal", {.table = {.decimal = '.'}}, "5>6=1234 6>7=987");
  check("5\t6\t1,234\n6\t7\t987\n", "line 1: the comma in '1,234'", {.table = {.decimal = ','}},
        "5>6=1.234 6>7=987");
  check("5;6;1.234,5\n", "--decimal", {.table = {.decimal = ','}}, "5>6=1234.5");
  check("ann bo 0,5\n", "--separator", {.table = {.separator = ' '}}, "ann>bo=0.5");
  CHECK(spelled("5\t6\t1,234\n6\t7\t1,5\n") == "5>6=1.234 6>7=1.5");
  CHECK(spelled("5 6 0,5\n") == "5>6=0.5");
  CHECK(spelled("0,1\n5,6\n", {.table = {.header = true}}) == "5>6");
  CHECK_REFUSED(io_error, "may be a comment or a row", listed("#my friends\nann bo\n"));
  CHECK_REFUSED(io_error, "line 1: a quote is stray", listed("a,\"b\" c\nd,\"e\"\n"));
}

TEST_CASE("a column is added up only if it says that it holds weights", "[io]") {
  const sw::matrix_read_options adding{.uses_weights = true};
  CHECK(spelled("Source,Target,Year\n5,6,2001\n") == "5>6=2001");
  CHECK_REFUSED(io_error, "'Year', or none, by --weight-column",
                listed("Source,Target,Year\n5,6,2001\n", adding));
  CHECK(spelled("Source,Target,Weight\n5,6,2\n", adding) == "5>6=2");
  CHECK(spelled("source,target,value,year\n5,6,0.5,2001\n") == "5>6=0.5");
  CHECK(spelled("5 6 nan\n") == "5>6=nan");
  CHECK_REFUSED(io_error, "'5' -> '6' has the weight NaN", listed("5 6 nan\n", adding));
  CHECK_REFUSED(io_error, "9007199254740993 would be rounded", listed("5 6 9007199254740993\n"));
}

TEST_CASE("NetworkX's and KONECT's edge lists are read", "[io]") {
  CHECK(spelled("0 1 {}\n1 2 {'weight': 4}") == "0>1=1 1>2=4");
  CHECK(spelled("a,b,{}\nb,c,{}\n") == "a>b b>c");
  const char* const rich =
      "0 1 {'a': {'weight': 9}, 'b': \"'weight': 8\", 'weight': np.float64(0.5), 'km': 3}\n";
  CHECK(spelled(rich) == "0>1=0.5");
  CHECK(spelled(rich, {.weight_column = "km"}) == "0>1=3");
  CHECK_REFUSED(io_error, "no edge has the attribute 'mile'",
                listed(rich, {.weight_column = "mile"}));

  const char* const two_sets = "% bip unweighted\n1 1\n1 2\n2 1";
  CHECK(edges_of(listed(two_sets).graph) == edge_list{2, 2, {{0, 0}, {0, 1}, {1, 0}}});
  CHECK(spelled(two_sets, {.as_one_graph = true}) ==
        "left1>right1 left1>right2 left2>right1 right1>left1 right2>left1 right1>left2");
  const char* const gaps = "% bip\n7 40000000\n2 7\n";
  CHECK(listed(gaps, {.as_one_graph = true}).metadata.names.size() == 4);
  CHECK(spelled(gaps, {.as_one_graph = true}) ==
        "left7>right40000000 left2>right7 right40000000>left7 right7>left2");
  CHECK(listed("% bip\n100000 3\n2 1\n1e5 1\n", {.as_one_graph = true}).metadata.names ==
        names{"left2", "left100000", "right1", "right3"});
  CHECK(spelled("% sym positive\n% 2 2 2\n1 2 3\n2 2 4\n") == "1>2=3 2>2=4 2>1=3");
  CHECK(spelled("% asym unweighted\n1 2\n") == "1>2");
}

TEST_CASE("a list of pairs may have a header and row numbers, but loses no bad row", "[io]") {
  const auto pairs = [](const char* content) {
    return sw::read_pairs(scratch_folder().write("a", content)).pairs;
  };
  for (const char* content : {"3 4\n", "Pairs\nfirst;second\n3;4\n", ",0,1\n0,3,4\n"})
    CHECK(pairs(content) == std::vector<sw::graph_pair>{{3, 4}});
  CHECK_REFUSED(io_error, "line 2: expected an integer", pairs("first,second\nn/a,1\n1,2\n"));
}
