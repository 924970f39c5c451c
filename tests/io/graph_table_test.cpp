#include "support/catch.hpp"
#include "support/files.hpp"

using namespace sw::test;

TEST_CASE("a table's records can be read in any order", "[rdkit]") {
  const scratch_folder folder;
  const fs::path path = folder.write(
      "m.csv",
      "Results\nsmiles;mass;note\nCCO;1,234;\"two\nlines\"\n\n# aside\nC1CC;2;\nCN;0,5;last\n");
  const sw::graph_table table(path, {.skip_bad_records = true});
  REQUIRE(table.size() == 3);
  CHECK(table.columns() == std::vector<std::string>{"smiles", "mass", "note"});
  // The last row settles what the first one's comma is.
  CHECK(table.record(2).cells == std::vector<std::string>{"CN", "0.5", "last"});
  CHECK(table.record(0).cells == std::vector<std::string>{"CCO", "1.234", "two\nlines"});
  const sw::graph_file part = table.graphs({1, 2});
  CHECK(part.skipped == std::vector<std::size_t>{1});
  check_contains(part.notices.at(0), "line 7: record 2");
  CHECK(part.graphs.arrays() == sw::from_smiles({"CN"}).graphs.arrays());
  CHECK(sw::graph_table(path).graphs({0, 2}).graphs.size() == 2);
  CHECK_REFUSED(io_error, "line 7", sw::graph_table(path).graphs({1}));
  CHECK_REFUSED(invalid_input, "out of range", table.record(3));
}

TEST_CASE("a TU data set is a table of its graphs' features, and may be directed", "[io]") {
  const scratch_folder folder;
  folder.write("T_A.txt", "1,2\n3,4\n4,3\n");
  folder.write("T_graph_indicator.txt", "1\n1\n2\n2\n");
  folder.write("T_graph_labels.txt", "7\n-1\n");
  CHECK_REFUSED(io_error, "--directed", sw::graph_table(folder.path));
  const sw::graph_table table(folder.path, {.directed = true});
  CHECK(table.columns() == std::vector<std::string>{"graph", "label"});
  CHECK(table.record(1).cells == std::vector<std::string>{"1", "-1"});
  CHECK(table.graphs({0}).graphs.num_edges() == 1);
}
