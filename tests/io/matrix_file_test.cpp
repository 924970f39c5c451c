#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/files.hpp"

using namespace sw::test;

namespace {

sw::matrix_file read_text(const std::string& name, const std::string& content,
                          const sw::matrix_read_options& options = {}) {
  return sw::read_matrix(scratch_folder().write(name, content), options);
}

sw::matrix_file market(const std::string& rest) {
  return read_text("a.mtx", "%%MatrixMarket matrix " + rest);
}

}  // namespace

TEST_CASE("Matrix Market kinds are expanded", "[io]") {
  CHECK(edges_of(market("Coordinate REAL general\r\n% c\n2 3 3\n\n% c\n2 3 -.25\n1 1 0\n2 3 +1e1")
                     .graph) == edge_list{2, 3, {{1, 2, -0.25}, {0, 0, 0}, {1, 2, 10}}});
  CHECK(edges_of(market("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n").graph) ==
        edge_list{2, 2, {{0, 0}, {1, 0}, {0, 1}}});
  CHECK(edges_of(market("coordinate integer skew-symmetric\n2 2 1\n2 1 5\n").graph) ==
        edge_list{2, 2, {{1, 0, 5}, {0, 1, -5}}});
  CHECK(edges_of(market("array real general\n2 2\n1\n2\n0\n4\n").graph) ==
        edge_list{2, 2, {{0, 0, 1}, {1, 0, 2}, {1, 1, 4}}});
  CHECK(edges_of(market("array real symmetric\n2 2\n1\n2\n3\n").graph) ==
        edge_list{2, 2, {{0, 0, 1}, {1, 0, 2}, {0, 1, 2}, {1, 1, 3}}});
  CHECK(edges_of(market("array real skew-symmetric\n3 3\n1\n2\n3\n").graph).edges.at(4) ==
        edge{2, 1, 3});
  CHECK(read_text("no-extension", "%%MatrixMarket matrix coordinate real general\n4 4 0\n")
            .graph.num_rows() == 4);
  CHECK_REFUSED(io_error, "line 3: the integer 9007199254740993 would be rounded",
                market("coordinate integer general\n1 1 1\n1 1 9007199254740993\n"));
  CHECK(market("coordinate integer general\n1 1 1\n1 1 9007199254740994\n").graph.payloads()[0] ==
        0x1p53 + 2);
  check_contains(market("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n").notices.at(0),
                 "both triangles");
}

TEST_CASE("a broken Matrix Market file is refused with its line", "[io]") {
  const std::string complex = "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 2 3\n";
  CHECK_REFUSED(io_error, "line 1: the values are complex", read_text("a.mtx", complex));
  CHECK(read_text("a.mtx", complex, {.structure_only = true}).graph.num_edges() == 1);
  CHECK_REFUSED(io_error, "expected the banner", read_text("a.mtx", "2 2 1\n1 1 1\n"));
  CHECK_REFUSED(io_error, "field must be", market("coordinate text general\n"));
  CHECK_REFUSED(io_error, "line 3: row 3 is not from 1 to 2",
                market("coordinate real general\n2 2 1\n3 1 1\n"));
  CHECK_REFUSED(io_error, "must have 3 fields, not 2",
                market("coordinate real general\n2 2 1\n1 1\n"));
  CHECK_REFUSED(io_error, "after 1 of its 999999999999 entries",
                market("coordinate real general\n2 2 999999999999\n1 1 1\n"));
  CHECK_REFUSED(io_error, "more than the 0 entries",
                market("coordinate real general\n2 2 0\n1 1 1\n"));
  CHECK_REFUSED(io_error, "must be square", market("coordinate real symmetric\n2 3 0\n"));
  CHECK_REFUSED(io_error, "says integer", market("coordinate integer general\n1 1 1\n1 1 0.5\n"));
  CHECK_REFUSED(io_error, "zeros on its diagonal",
                market("coordinate real skew-symmetric\n1 1 1\n1 1 2\n"));
}

TEST_CASE("a large Matrix Market file reads the same on any number of threads", "[io]") {
  constexpr int entries = 300'000;
  edge_list expected{1000, 1000, {}};
  std::string body;
  for (int entry = 0; entry < entries; ++entry) {
    const int row = entry % 1000;
    const int column = entry % 7 * row / 6;
    expected.edges.push_back({row, column, entry * 0.25});
    if (row != column) expected.edges.push_back({column, row, entry * 0.25});
    body += std::to_string(row + 1) + (entry % 11 == 0 ? "\t" : " ") + std::to_string(column + 1) +
            ' ' + std::to_string(entry * 0.25) + (entry % 1000 == 0 ? "\r\n% note\n" : "\n");
  }
  const auto read = [&](int promised, const std::string& tail, int threads) {
    const std::string head = "%%MatrixMarket matrix coordinate real symmetric\n1000 1000 " +
                             std::to_string(promised) + '\n';
    return read_text("a.mtx", head + body + tail, {.threads = threads});
  };
  for (const int threads : {1, 3}) CHECK((edges_of(read(entries, "", threads).graph) == expected));
  CHECK_REFUSED(io_error, "line 300303: row 1001 is not", read(entries + 1, "1001 1 1\n", 3));
  CHECK_REFUSED(io_error, "line 300303: there are more than", read(entries, "1 1 1\n", 3));
  CHECK_REFUSED(io_error, "line 300302: the file ends after 300000", read(entries + 1, "", 3));
}

TEST_CASE("METIS and DIMACS files are read", "[io]") {
  const auto sorted = [](const std::string& name, const std::string& content) {
    return by_both_ends(edges_of(read_text(name, content).graph));
  };
  edge_list ring{5, 5, {}};
  for (int vertex = 0; vertex < 5; ++vertex)
    ring.edges.insert(ring.edges.end(), {{vertex, (vertex + 1) % 5}, {(vertex + 1) % 5, vertex}});
  CHECK(sorted("ring.graph", "5 5\n2 5\n1 3\n2 4\n3 5\n4 1") == by_both_ends(ring));
  CHECK(sorted("a.graph", "% c\n4 1\n3\n\n% c\n1\n") == edge_list{4, 4, {{0, 2}, {2, 0}}});
  CHECK(sorted("a.metis", "2 1 011 2\n8 8 2 5\n9 9 1 5\n") ==
        edge_list{2, 2, {{0, 1, 5}, {1, 0, 5}}});
  CHECK_REFUSED(io_error, "give --format edges", read_text("a.graph", "1 2\n1 1\n1 1\n"));
  CHECK_REFUSED(io_error, "not two for each of the 5 edges",
                read_text("a.graph", "5 5\n2 5\n1 3\n"));

  const edge_list path{3, 3, {{0, 1}, {1, 0}, {1, 2}, {2, 1}}};
  for (const char* content :
       {"p edge 3 2\ne 1 2\ne 2 3", "c x\np col 3 4\ne 1 2\ne 2 1\ne 3 2\ne 2 3\n",
        "p tw 3 2\n1 2\n2 3\n"})
    CHECK(sorted("a.txt", content) == path);
  CHECK(sorted("a.gr", "p sp 3 2\nc x\na 1 2 7\na 3 2 9\n") ==
        edge_list{3, 3, {{0, 1, 7}, {2, 1, 9}}});
  CHECK_REFUSED(io_error, "has 1 edges, and its 'p' line gives 3",
                read_text("a", "p edge 3 3\ne 1 2\n"));
  CHECK_REFUSED(io_error, "line 2: vertex 4 is not from 1 to 3",
                read_text("a", "p edge 3 1\ne 1 4\n"));
}

TEST_CASE("what is written reads back exactly", "[io]") {
  const scratch_folder folder;
  const edge_list list{4, 4, {{0, 1, 0.1}, {2, 3, -1e-300}, {3, 3, INFINITY}, {0, 1, 1.0 / 3}}};
  const auto graph = coo_of<int, std::int64_t, double>(sw::host_executor{}, list);
  const sw::matrix_metadata metadata{.names = {"#a b", "c,d;e", "\"", "\xC3\xA9\tf"}};
  for (const char* name : {"a.txt", "a.tsv", "a.CSV"}) {
    CHECK(sw::write_matrix(folder.path / name, graph.view(), metadata).empty());
    const sw::matrix_file file = sw::read_matrix(folder.path / name);
    CHECK(edges_of(file.graph) == list);
    CHECK(file.metadata.names == metadata.names);
  }
  check_contains(sw::write_matrix(folder.path / "a.mtx", graph.view(), metadata).at(0),
                 "comments give their ids");
  CHECK(edges_of(sw::read_matrix(folder.path / "a.mtx").graph) == list);

  const auto sparse =
      coo_of<int, std::int64_t, double>(sw::host_executor{}, {5, 5, {{0, 1, 1e18}}});
  check_contains(
      sw::write_matrix(folder.path / "b.csv", sparse.view(), {.values = sw::value_kind::integer})
          .at(0),
      "3 vertices");
  CHECK(read_file(folder.path / "b.csv") == "0,1,1000000000000000000\n");
  CHECK_REFUSED(invalid_input, "must end in .mtx",
                sw::write_matrix(folder.path / "c.npy", graph.view()));
  CHECK_REFUSED(
      invalid_input, "line break",
      sw::write_matrix(folder.path / "c.txt", graph.view(), {.names = {"a", "b", "c", "d\n"}}));
  CHECK(folder.count_files() == 5);
}

TEST_CASE("other readers' Matrix Market test files", "[io][data]") {
  const fs::path folder = shared_folder() / "data/formats/mtx";
  const auto entries = [&](const fs::path& name, bool structure_only = false) {
    return by_both_ends(
        edges_of(sw::read_matrix(folder / name, {.structure_only = structure_only}).graph));
  };
  int invalid = 0;
  for (const auto& file : fs::directory_iterator(folder / "invalid")) {
    CHECK_REFUSED(io_error, file.path().filename().string() + ", line ",
                  sw::read_matrix(file.path()));
    ++invalid;
  }
  CHECK(invalid == 31);
  const std::pair<const char*, std::size_t> counts[]{{"2col_array", 6},
                                                     {"cholmod/pts5ldd03", 745},
                                                     {"eye3_array", 3},
                                                     {"eye3_pattern", 3},
                                                     {"kepner_gilbert_graph", 12},
                                                     {"lagraph/comments_cover", 12},
                                                     {"lagraph/empty", 0},
                                                     {"lagraph/matrix_int64", 12},
                                                     {"lagraph/skew_fp64", 20},
                                                     {"nist_ex1", 8},
                                                     {"row_3by4", 4},
                                                     {"permissive/permissive_lines_indented", 1}};
  for (const auto& [name, count] : counts)
    CHECK(entries(std::string(name) + ".mtx", true).edges.size() == count);
  for (const char* name : {"nist_ex1_freeformat.mtx", "nist_ex1_more_freeformat.mtx",
                           "permissive/windows_lineendings_nist_ex1_more_freeformat.mtx"})
    CHECK(entries(name) == entries("nist_ex1.mtx"));
  for (const std::string name :
       {"symmetry/coordinate_hermitian_real_row", "symmetry/coordinate_pattern_symmetric_row",
        "symmetry/coordinate_skew_symmetric_row", "symmetry/coordinate_symmetric_row",
        "symmetry_array/array_symmetric"}) {
    CHECK(entries(name + ".mtx") == entries(name + "_general.mtx"));
  }
  CHECK(entries("symmetry/coordinate_hermitian_row.mtx", true) ==
        entries("symmetry/coordinate_hermitian_row_general.mtx", true));
  CHECK(entries("lagraph/west0067_jumbled.mtx") == entries("../../matrices/west0067.mtx"));
}
