#include "support/catch.hpp"
#include "support/files.hpp"

using namespace sw::test;
using integers = sw::feature::integers;
using properties = std::map<std::string, std::string>;

namespace {

sw::graph_file sdf_of(const std::string& text, bool skips = false) {
  return sw::read_graphs(scratch_folder().write("m.sdf", text), {.skip_bad_records = skips});
}

std::string atom(const std::string& rest) {
  return "    0.0000    1.0000   -2.0000 " + rest + '\n';
}

/// A charged nitrogen, and then `second`, with one bond.
std::string record(const std::string& second = "O   0  5", const std::string& bond = "  1  2  2  0",
                   const std::string& after = "M  END\n") {
  return "name\n\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n" + atom("N   0  3") + atom(second) +
         bond + '\n' + after;
}

std::string v3000(const std::vector<std::string>& statements) {
  std::string text = "name\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\n";
  for (const std::string& statement : statements) text += "M  V30 " + statement + '\n';
  return text + "M  V30 END CTAB\nM  END\n";
}

integers column(const sw::graph_file& file, const char* name) {
  const sw::batch_arrays arrays = file.graphs.arrays();
  const sw::feature* found = find_feature(arrays.vertex_features, name);
  return std::get<integers>(
      (found != nullptr ? found : find_feature(arrays.edge_features, name))->values);
}

}  // namespace

TEST_CASE("both versions of a molfile give the same molecule", "[io]") {
  const sw::graph_file clean = sdf_of(record());
  CHECK(column(clean, "element") == integers{7, 8});
  CHECK(column(clean, "charge") == integers{1, -1});
  CHECK(column(clean, "order") == integers{2, 2});
  for (const std::string& text :
       {record() + "$$$$\n\n\n", "\n\n" + record(), record("o   0  5", "  1  2  2"),
        record("O   0  1", "  2  1  2", "M  CHG  1   1   1\nM  CHG  1   2  -1\nM  END"),
        v3000({"COUNTS 2 1 0 0 0", "BEGIN ATOM", "9 N 0 0 0 0 CH-", "G=1", "4 \"O\" 0 0 0 0 -",
               "CHG=-1", "END ATOM", "BEGIN BOND", "1 2 9 4", "END BOND"})}) {
    CAPTURE(text);
    const sw::graph_file file = sdf_of(text);
    CHECK(file.graphs.arrays() == clean.graphs.arrays());
    CHECK(file.descriptions == clean.descriptions);
    CHECK(file.notices.empty());
  }
}

TEST_CASE("what a molfile's graph leaves out is said", "[io]") {
  const auto check = [](const std::string& text, const char* name, const integers& values,
                        const char* notice) {
    const sw::graph_file file = sdf_of(text);
    CHECK(column(file, name) == values);
    REQUIRE(file.notices.size() == 1);
    check_contains(file.notices[0], notice);
  };
  check(record("D"), "element", {7, 1}, "D and T are taken as hydrogen (line 6)");
  check(record("R#"), "element", {7, 0}, "R-groups");
  check(record("Og  1"), "element", {7, 118}, "isotopes");
  check(record("O   0  4"), "charge", {1, 0}, "radicals");
  check(record("O", "  1  2  1", "M  RAD  1   2   2\nM  END\n"), "charge", {0, 0}, "radicals");
  check(record("O", "  1  2  1  6"), "order", {1, 1}, "stereochemistry");
  check(record("O", "  1  2  8"), "order", {8, 8}, "query");
  check(record("O", "  1  2  1", "A    1\nM  CHG  1   1   5\nM  END\n"), "charge", {1, 0},
        "aliases");
}

TEST_CASE("data fields stay with their records", "[io]") {
  const std::string fields =
      "> <a> (1)\n1.5\n\n>  25  <two words>\nx\n \ny\n> <text>\n  \n> <empty>\n\n> DT7\nz\n$$$$\n";
  const sw::graph_file file =
      sdf_of(record() + fields + record() + "$$$$\n" + record() + "> <a>\n2");
  REQUIRE(file.descriptions.size() == 3);
  CHECK(file.descriptions[0].properties ==
        properties{{"a", "1.5"}, {"two words", "x\n \ny\n> <text>"}, {"empty", ""}, {"DT7", "z"}});
  CHECK(file.descriptions[1] == sw::graph_description{"name"});
  CHECK(file.descriptions[2].properties == properties{{"a", "2"}});
}

TEST_CASE("a bad record is named, and skipped only on request", "[io]") {
  const std::string good = record() + "> <id>\n7\n\n$$$$\n";
  const auto check = [&](const std::string& bad, const char* cause) {
    const std::string text = good + bad + "$$$$\n" + good;
    CHECK_REFUSED(io_error, cause, sdf_of(text));
    CHECK_REFUSED(io_error, ": record 2", sdf_of(text));
    const sw::graph_file file = sdf_of(text, true);
    CHECK(file.graphs.size() == 2);
    CHECK(file.skipped == std::vector<std::size_t>{1});
    CHECK(file.descriptions.at(1).properties == properties{{"id", "7"}});
    check_contains(file.notices.at(0), cause);
  };
  check(record("Zz"), "line 18: record 2, 'name': 'Zz' is not an element");
  check(record("L"), "query atom");
  check(record("O   0  9"), "no charge code 9");
  check(record("O", "  1  3  1"), "atom 3 is not from 1 to 2");
  check(record("O", "  1  1  1"), "to itself");
  check(record("O", "  1  2 11"), "no bond type 11");
  check(record("O", "1 2 1"), "in three columns each");
  check(record("O", "  1  2  1", ""), "ends before its line M  END");
  check(record("O", "  1  2  1", "  2  1  1\nM  END\n"), "expected a property");
  check(record("O", "  1  2  1", "M  CHG  2   1   1\nM  END\n"), "must have a count");
  check(record() + record(), "expected a data field");
  check("", "ends before its counts line");
  check("\n\n\n999  0  0  0  0  0  0  0  0  0999 V2000\n" + atom("C"), "after 1 of its 999 atoms");
  check("\n\n\n  1  0\n" + atom(" C").substr(1).insert(0, "-9"), "symbol from column 32");
  check(v3000({"COUNTS 99999999999 0"}), "its COUNTS are 99999999999 and 0");
  check(v3000({"COUNTS 1 0", "BEGIN ATOM", "1 \"NOT [O]\" 0 0 0 0", "END ATOM"}),
        "query atom 'NOT [O]'");
  check(v3000({"COUNTS 0 1", "BEGIN BOND", "1 1 1 2", "END BOND"}), "no atom 1");
}

TEST_CASE("other readers' molfiles", "[io][data]") {
  const fs::path folder = shared_folder() / "data/formats/mol";
  const auto load = [&](const char* name) { return sw::read_graphs(folder / name); };
  // Records, atoms, and bonds of the types 1 to 4.
  const std::pair<const char*, std::vector<std::size_t>> counts[]{
      {"BlankPropLines.sdf", {1, 19, 16, 4, 0, 0}},
      {"CH.v3k.mol", {1, 1, 0, 0, 0, 0}},
      {"ChainBondQuery.mol", {1, 5, 5, 0, 0, 0}},
      {"D_in_CTAB.mol", {1, 3, 2, 0, 0, 0}},
      {"MolFileChgBug.mol", {1, 30, 32, 1, 0, 0}},
      {"NCI_aids_few.sdf", {16, 324, 227, 112, 0, 0}},
      {"chebi_15469.v3k.mol", {1, 53, 44, 11, 0, 0}},
      {"chebi_57262.v3k.mol", {1, 22, 17, 4, 0, 0}},
      {"largemol.mol", {1, 476, 431, 100, 0, 0}},
      {"manycharges.mol", {1, 14, 16, 0, 0, 0}},
      {"missingCR.sdf", {1, 1, 0, 0, 0, 0}},
      {"outNCI_arom.sdf", {16, 324, 155, 42, 0, 142}},
      {"radical.mol", {1, 4, 3, 0, 0, 0}},
      {"v3k.1.mol", {1, 8, 7, 1, 0, 0}},
      {"v3k.3.mol", {1, 9, 8, 1, 0, 0}}};
  for (const auto& [name, expected] : counts) {
    CAPTURE(name);
    const sw::graph_file file = load(name);
    std::vector found{file.graphs.size(), file.graphs.num_vertices()};
    for (const int type : {1, 2, 3, 4})
      found.push_back(std::ranges::count(column(file, "order"), type) / 2);
    CHECK(found == expected);
  }
  CHECK(load("BlankPropLines.sdf").descriptions.at(0).properties.size() == 7);
  CHECK(std::ranges::count(column(load("manycharges.mol"), "charge"), -1) == 10);
  CHECK(column(load("MolFileChgBug.mol"), "charge").at(25) == -1);
  CHECK(column(load("v3k.3.mol"), "charge").at(4) == -1);
  CHECK((load("empty.sdf").graphs.empty() && load("empty2.sdf").graphs.empty()));
  CHECK_REFUSED(io_error, "query atom", load("v3k.2.mol"));
  CHECK_REFUSED(io_error, "line 364: record 20, 'gdb_20_invalid'", load("qm9_mini_edited.sdf"));
  const sw::graph_file rest =
      sw::read_graphs(folder / "qm9_mini_edited.sdf", {.skip_bad_records = true});
  CHECK(rest.graphs.size() == 20);
  CHECK(rest.graphs.num_vertices() == 153 - 12);
  CHECK(load("../../molecules/solubility.train.sdf").descriptions.at(1024).properties.size() == 5);
}
