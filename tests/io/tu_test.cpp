#include <zlib.h>

#include <map>

#include "support/catch.hpp"
#include "support/files.hpp"

using namespace sw::test;

namespace {

using tables = std::map<std::string, std::string>;

/// A path of three vertices and one of two, with some tables replaced.
sw::graph_file read_with(tables changed, const std::string& prefix = "T") {
  changed.merge(tables{{"A", "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n"},
                       {"graph_indicator", "1\n1\n1\n2\n2\n"},
                       {"node_labels", "0\n-1\n7\n0\n0\n"},
                       {"edge_labels", "1\n1\n2\n2\n3\n3\n"}});
  const scratch_folder folder;
  for (const auto& [name, text] : changed) {
    folder.write(sw::text::message(prefix, '_', name, ".txt"), text);
  }
  return sw::read_graphs(folder.path);
}

void check_reads_as_clean(const tables& changed, const std::vector<std::string>& notices = {}) {
  const sw::graph_file file = read_with(changed);
  CHECK(file.graphs.arrays() == read_with({}).graphs.arrays());
  CHECK(file.notices == notices);
}

}  // namespace

TEST_CASE("a TU data set becomes a batch with named features", "[io]") {
  const auto arrays = read_with({{"node_labels", "1,2\n3,4\n5,6\n7,8\n9,0\n"},
                                 {"node_attributes", "1,2\n3,4\n-.5,6\n7,8\n9,1e3\n"},
                                 {"graph_labels", "1\n-1\n"}})
                          .graphs.arrays();
  CHECK(arrays.vertex_offsets == std::vector{0, 3, 5});
  CHECK(arrays.targets == std::vector{1, 0, 2, 1, 4, 3});
  CHECK(arrays.vertex_features ==
        std::vector{sw::integer_feature("label0", {1, 3, 5, 7, 9}),
                    sw::integer_feature("label1", {2, 4, 6, 8, 0}),
                    sw::real_feature("attribute", {1, 2, 3, 4, -0.5, 6, 7, 8, 9, 1000}, 2)});
  CHECK(arrays.edge_features == std::vector{sw::integer_feature("label", {1, 1, 2, 2, 3, 3})});
  CHECK(arrays.graph_features == std::vector{sw::integer_feature("label", {1, -1})});
}

TEST_CASE("untidy TU files read as clean ones", "[io]") {
  check_reads_as_clean({{"A",
                         "\xEF\xBB\xBF"
                         "1,2\r\n2\t1 \r\n\r\n 2 , 3\r3, 2\n4, 5\n5, 4"}});
  check_reads_as_clean({{"node_labels", "0.0\n-1.00\n+0.70e+01\n0\n0\n\n"}});
  check_reads_as_clean(
      {{"A", "5,4\n3,2\n1,2\n2,3\n4,5\n2,1\n"}, {"edge_labels", "3\n2\n1\n2\n3\n1\n"}});
  check_reads_as_clean({{"A", "1,2\n1,2\n2,1\n2,3\n3,2\n4,5\n5,4\n2,1\n"},
                        {"edge_labels", "1\n1\n1\n2\n2\n3\n3\n1\n"}},
                       {"merged 2 exact repeats of edges"});
  check_reads_as_clean({{"A", "1,3\n3,1\n3,4\n4,3\n2,5\n5,2\n"},
                        {"graph_indicator", "1\n2\n1\n1\n2\n"},
                        {"node_labels", "0\n0\n-1\n7\n0\n"}},
                       {"grouped the vertices by graph"});
  CHECK(read_with({}, "raw/Größe").graphs.arrays() == read_with({}).graphs.arrays());
}

TEST_CASE("graphs with no vertices stay, so that targets stay aligned", "[io]") {
  const auto file =
      read_with({{"graph_indicator", "1\n1\n1\n3\n3\n"}, {"graph_labels", "5\n6\n7\n8\n"}});
  CHECK(file.graphs.arrays().vertex_offsets == std::vector{0, 3, 3, 5, 5});
  CHECK(file.notices == std::vector<std::string>{"kept 2 graphs that have no vertices"});
}

TEST_CASE("compressed tables are read, and damaged ones refused", "[io]") {
  const scratch_folder folder;
  folder.write("T_graph_indicator.txt", "1\n1\n");
  const fs::path path = folder.path / "T_A.txt.gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzputs(file, "1, 2\n2, 1\n");
  gzclose(file);
  CHECK(sw::read_graphs(path).graphs.num_edges() == 2);
  resize_file(path, file_size(path) - 5);
  CHECK_REFUSED(io_error, "cut short", sw::read_graphs(folder.path));
}

TEST_CASE("a broken TU file is refused with its line and cause", "[io]") {
  const auto check = [](const char* table, const std::string& text, const char* cause) {
    CHECK_REFUSED(io_error, cause, read_with({{table, text}}));
  };
  const std::string four_edges = "1,2\n2,1\n\n2,3\n3,2\n";
  check("A", four_edges + "4,5\n1,3\n", "T_A.txt, line 7: edge 1, 3 of graph 1 has no reverse");
  check("A", four_edges + "3,4\n4,3\n", "line 6: edge 3, 4 joins graph 1 to graph 2");
  check("A", four_edges + "0,1\n1,0\n", "line 6: edge 0, 1 is out of range");
  check("A", "1,2,3\n", "line 1: expected 2 values");
  check("A", "1,,2\n", "field 2 is empty");
  check("A", four_edges, "T_edge_labels.txt has 6 rows, but there are 4 edges");
  check("node_labels", "0\n1.5\n", "line 2: expected an integer, not '1.5'");
  check("node_labels", "99999999999999999999\n", "out of range");
  check("node_labels",
        std::string("2\0"
                    "1\0",
                    4),
        "not UTF-8");
  check("node_attributes", "1\n2x\n", "line 2: expected a number");
  check("graph_indicator", "0\n0\n0\n1\n1\n", "counted from 1");
  check("graph_indicator", "1\n1\n1\n2\n2000000000\n", "line 5: graph 2000000000 is far beyond");
  check("graph_labels", "1\n", "has 1 rows, but there are 2 graphs");

  const scratch_folder folder;
  CHECK_REFUSED(io_error, "no _A.txt file", sw::read_graphs(folder.path));
  CHECK_REFUSED(io_error, "No such file", sw::read_graphs(folder.path / "absent"));
  CHECK_REFUSED(io_error, "T_graph_indicator.txt: No such file",
                sw::read_tu(folder.write("T_A.txt", "")));
}

TEST_CASE("TU tables may have semicolons and decimal commas, or many columns", "[io]") {
  const scratch_folder folder;
  folder.write("x_A.txt", "1;2\n2; 1\n");
  folder.write("x_graph_indicator.txt", "1\n1\n");
  folder.write("x_node_attributes.txt", "0,5\n2\n");
  std::string labels = "0";
  for (int column = 1; column < 50'000; ++column) labels += ";0";
  folder.write("x_node_labels.txt", labels + '\n' + labels);
  const sw::batch_arrays arrays = sw::read_graphs(folder.path).graphs.arrays();
  CHECK(arrays.targets == std::vector{1, 0});
  CHECK(arrays.vertex_features.at(50'000) == sw::real_feature("attribute", {0.5, 2}));
}
