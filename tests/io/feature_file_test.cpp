#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/files.hpp"

using namespace sw::test;
using names = std::vector<std::string>;

namespace {

std::vector<sw::feature_file> read_texts(const names& contents,
                                         const sw::feature_read_options& options = {}) {
  const scratch_folder folder;
  std::vector<fs::path> paths;
  for (const std::string& content : contents)
    paths.push_back(folder.write("file" + std::to_string(paths.size()), content));
  return sw::read_feature_files(paths, options);
}

sw::feature_file read_text(const std::string& content,
                           const sw::feature_read_options& options = {}) {
  return std::move(read_texts({content}, options)[0]);
}

}  // namespace

TEST_CASE("svmlight and tables read the same in every ordinary form", "[io]") {
  for (const char* content :
       {"+1 1:0.5 3:2\n-1 2:-3\n", "# c\r\n1.0 qid:4\t0:.5 2:2# d\r\n\r\n-1 qid:4 1:-3",
        "1 3:1 1:0.5 3:1\n-1 2:-3\n", "0.5,0,2,1\n0,-3,0,-1\n",
        "\xEF\xBB\xBF\"a\",b,c,class\n0.5, 0, 2, \"1\"\n,,,\n0,-3,0,-1,\n",
        "My data;;;\na;b;c;d\n0,5;0;2;1\n0;-3;0;-1\n", "0,1,2,label\n0.5,0,2,1\n0,-3,0,-1\n",
        ",a,b,c,y\n0,0.5,0,2,1\n1,0,-3,0,-1\n", "0.5 0 2 1\n0 -3 0 -1\n"}) {
    CAPTURE(content);
    const sw::feature_file file = read_text(content);
    CHECK(edges_of(file.features) == edge_list{2, 3, {{0, 0, 0.5}, {0, 2, 2}, {1, 1, -3}}});
    CHECK(file.classes == names{"-1", "1"});
    CHECK(file.codes == std::vector{1, 0});
  }
}

TEST_CASE("labels ascend as numbers, or else as text", "[io]") {
  CHECK(read_text("1,10\n1,9\n1,1e1\n1,9007199254740993\n1,9007199254740992\n").classes ==
        names{"9", "10", "9007199254740992", "9007199254740993"});
  CHECK(read_text("1,b c\n1,\"a, b\"\n").classes == names{"a, b", "b c"});
  CHECK(read_text("y,x\nb,1\na,2\n", {.label_column = "y"}).codes == std::vector{1, 0});
  CHECK(read_text("b,1\na,2\n", {.label_column = "0"}).codes == std::vector{1, 0});
  check_contains(read_text("1,1\n2,n/a\n").notices.at(0), "'n/a' is not a number");
}

TEST_CASE("test files get the training file's columns", "[io]") {
  const auto wider = read_texts({"1 1:5\n", "0:1 3:2\n"});
  CHECK(edges_of(wider[0].features) == edge_list{1, 4, {{0, 1, 5}}});
  CHECK(wider[1].classes.empty());
  check_contains(wider[0].notices.at(1), "widened to the 4");
  CHECK(read_text("1 1:5\n", {.index_base = 0}).features.num_columns() == 2);

  const edge_list expected{1, 2, {{0, 0, 3}, {0, 1, 4}}};
  for (const char* test : {"b,a\n4,3\n", "a,extra,b,y\n3,word,4,q\n", "3,4\n", "q,3,4\n"}) {
    CAPTURE(test);
    CHECK(edges_of(read_texts({"y,a,b\np,1,2\n", test}, {.label_column = "y"})[1].features) ==
          expected);
  }
  CHECK_REFUSED(io_error, "column 'b' is missing", read_texts({"a,b,y\n1,2,3\n", "a,c\n1,2\n"}));
  CHECK_REFUSED(io_error, "there are 4 columns", read_texts({"1,2,3\n", "1,2,3,4\n"}));
  CHECK_REFUSED(io_error, "is svmlight, but", read_texts({"1,2,3\n", "1 1:2\n"}));
}

TEST_CASE("broken feature files are refused with their line", "[io]") {
  CHECK_REFUSED(io_error, "line 1: expected a number as the label, not 'python'",
                read_text("python 2:2.5\n"));
  CHECK_REFUSED(io_error, "several labels", read_text("1,0 2:2.5\n"));
  CHECK_REFUSED(io_error, "line 2: some rows have a label", read_text("1 2:1\n2:1\n"));
  CHECK_REFUSED(io_error, "line 2: expected column:value, not '3'", read_text("1 2:1\n1 3\n"));
  CHECK_REFUSED(io_error, "column 0 is not from 1", read_text("1 0:1\n", {.index_base = 1}));
  CHECK_REFUSED(io_error, "line 2: the value in '2:nan'", read_text("1 2:1\n1 2:nan\n"));
  CHECK_REFUSED(io_error, "line 1: expected a finite number in column 1, not 'n/a'",
                read_text("1,n/a,0\n1,2,0\n"));
  CHECK_REFUSED(io_error, "line 1: column 0 is empty", read_text(",2.5,0\n1,2,0\n"));
  CHECK_REFUSED(io_error, "line 2: column 1 is empty", read_text("1,2,0\n1,,0\n"));
  CHECK_REFUSED(io_error, "line 3: this row has 2 cells", read_text("1,2,0\n1,2,0\n1,2\n"));
  CHECK_REFUSED(io_error, "no column 'z'", read_text("a,b\n1,2\n", {.label_column = "z"}));
  CHECK_REFUSED(io_error, "not '#DIV/0!'", read_text("1,2,0\n#DIV/0!,2,0\n"));
  check_contains(read_text("a,1\n# b,2\n", {.label_column = "0"}).notices.at(0),
                 "taken as a comment");
  CHECK_REFUSED(io_error, "line 2: this row has 2 cells", read_text("a,b,y\n1,2,\n3,4,\n"));
  CHECK_REFUSED(io_error, "no rows", read_text("a,b\n"));
}

TEST_CASE("a header may have numbers and signs, and --header settles the rest", "[io]") {
  for (const std::string header :
       {"0,1,label", "400,410,class", "%GC,len,kind", "#a,b,c", "a,2020,Label"}) {
    CAPTURE(header);
    const sw::feature_file file = read_text(header + "\n1,2,x\n3,4,y\n");
    CHECK(file.features.num_rows() == 2);
    CHECK(file.classes == names{"x", "y"});
  }
  CHECK(read_text("400,410,variety\n1,2,0\n3,4,1\n").features.num_rows() == 2);
  CHECK(edges_of(read_texts({"%GC,len,kind\n1,2,x\n", "LEN,%gc\n4,3\n"})[1].features) ==
        edge_list{1, 2, {{0, 0, 3}, {0, 1, 4}}});
  CHECK(read_texts({"400,410,class\n1,2,x\n", "400,410\n4,3\n"})[1].features.num_rows() == 1);
  for (const char* content : {"400,410,variety\n0.5,2,x\n3,1,x\n", "0,1,2\n0.5,2,1\n3,1,1\n"}) {
    CHECK_REFUSED(io_error, "--header or --no-header", read_text(content));
    CHECK(read_text(content, {.table = {.header = true}}).features.num_rows() == 2);
    CHECK(read_text(content, {.table = {.header = false}}).features.num_rows() == 3);
  }
  CHECK(read_text("LABEL,a,b\n7,1,2\n").classes == names{"7"});
  CHECK_REFUSED(io_error, "--label-column", read_text("class,age,survived\n3,22,0\n"));
  CHECK_REFUSED(io_error, "--decimal", read_text("1,234\tx\n987\ty\n"));
}

TEST_CASE("labels come back as they were", "[io]") {
  CHECK(read_text("1,250.10\n1,250.1\n1,30\n").classes == names{"30", "250.1", "250.10"});
  CHECK(read_text("1,007\n1,7\n").classes == names{"007", "7"});
  const scratch_folder folder;
  const names classes{"+", "-", "a\tb", "say \"c\"", "d e"};
  const std::vector codes{0, 1, 2, 3, 4};
  sw::write_labels(folder.path / "a.tsv", classes, codes);
  CHECK(read_file(folder.path / "a.tsv") == "+\n-\n\"a\tb\"\n\"say \"\"c\"\"\"\nd e\n");
  CHECK(sw::write_labels(folder.path / "a.csv", classes, std::span(codes).first(2)).empty());
  CHECK(read_file(folder.path / "a.csv") == "+\n-\n");
}

TEST_CASE("svmlight's columns count as its comment says, and no row is lost", "[io]") {
  const auto files = read_texts({"# Column indices are zero-based\n1 1:5\n", "2:7\n"});
  CHECK(edges_of(files[0].features) == edge_list{1, 3, {{0, 1, 5}}});
  CHECK(edges_of(files[1].features) == edge_list{1, 3, {{0, 2, 7}}});
  CHECK_REFUSED(io_error, "line 2: with no labels, an empty line",
                read_texts({"1 1:5\n", "1:2\n\n1:3\n"}));
}
