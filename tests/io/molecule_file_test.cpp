#include <iomanip>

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
std::string record(const std::string& second = "O   0  5", const std::string& bond = "  1  2  1  0",
                   const std::string& after = "M  END\n") {
  return "name\n\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n" + atom("N   0  3") + atom(second) +
         bond + '\n' + after;
}

std::string v3000(const std::vector<std::string>& statements) {
  std::string text = "name\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\n";
  for (const std::string& statement : statements) text += "M  V30 " + statement + '\n';
  return text + "M  V30 END CTAB\nM  END\n";
}

/// Atoms as symbols, and bonds as "  1  2  1".
std::string molfile(const std::vector<std::string>& atoms, const std::vector<std::string>& bonds) {
  std::ostringstream text;
  text << "\n\n\n"
       << std::setw(3) << atoms.size() << std::setw(3) << bonds.size()
       << "  0  0  0  0  0  0  0  0999 V2000\n";
  for (const std::string& symbol : atoms)
    text << "    0.0000    0.0000    0.0000 " << symbol << '\n';
  for (const std::string& bond : bonds) text << bond << '\n';
  return text.str() + "M  END\n$$$$\n";
}

sw::graph_file named_file(const std::string& name, const std::string& text,
                          const sw::graph_read_options& options = {}) {
  return sw::read_graphs(scratch_folder().write(name, text), options);
}

bool are_one_molecule(const sw::graph_file& first, const sw::graph_file& second) {
  const auto values =
      sw::cross_matrix(first.graphs, second.graphs, sw::presets::molecules_2d()).values;
  return !values.elements().empty() && std::ranges::all_of(values.elements(), [](double value) {
    return relative_error(value, 1) < 1e-5;
  });
}

integers column(const sw::graph_file& file, const char* name) {
  const sw::batch_arrays arrays = file.graphs.arrays();
  const sw::feature* found = find_feature(arrays.vertex_features, name);
  return std::get<integers>(
      (found != nullptr ? found : find_feature(arrays.edge_features, name))->values);
}

}  // namespace

TEST_CASE("both versions of a molfile give the same molecule", "[rdkit]") {
  const sw::graph_file clean = sdf_of(record());
  CHECK(column(clean, "element") == integers{7, 8});
  CHECK(column(clean, "charge") == integers{1, -1});
  CHECK(column(clean, "order") == integers{1, 1});
  for (const std::string& text :
       {record() + "$$$$\n\n\n", "\n\n" + record(), record("O   0  5", "  1  2  1"),
        record("O   0  1", "  1  2  1", "M  CHG  1   1   1\nM  CHG  1   2  -1\nM  END"),
        v3000({"COUNTS 2 1 0 0 0", "BEGIN ATOM", "9 N 0 0 0 0 CH-", "G=1", "4 O 0 0 0 0 -",
               "CHG=-1", "END ATOM", "BEGIN BOND", "1 1 9 4", "END BOND"})}) {
    CAPTURE(text);
    const sw::graph_file file = sdf_of(text);
    CHECK(file.graphs.arrays() == clean.graphs.arrays());
    CHECK(file.descriptions == clean.descriptions);
    CHECK(file.notices == clean.notices);
  }
}

TEST_CASE("one molecule is one graph, however it is written", "[rdkit]") {
  const auto ring = [](const char* orders) {
    std::vector<std::string> bonds(6);
    for (int at = 0; at < 6; ++at)
      bonds[at] = sw::text::message("  ", at + 1, "  ", (at + 1) % 6 + 1, "  ", orders[at]);
    return bonds;
  };
  const std::vector<std::string> carbons(6, "C");
  const sw::graph_file benzene =
      sw::from_smiles({"c1ccccc1", "C1=CC=CC=C1", "[2H]c1c([2H])c([2H])c([2H])c([2H])c1[2H]"});
  CHECK(are_one_molecule(
      benzene, sdf_of(molfile(carbons, ring("121212")) + molfile(carbons, ring("444444")))));
  std::string picolines;
  for (const char* orders : {"121212", "212121"}) {
    std::vector<std::string> bonds = ring(orders);
    bonds.emplace_back("  2  7  1");
    picolines += molfile({"N", "C", "C", "C", "C", "C", "C"}, bonds);
  }
  CHECK(are_one_molecule(sw::from_smiles({"Cc1ccccn1"}), sdf_of(picolines)));
  CHECK(!are_one_molecule(benzene, sdf_of(picolines)));

  const std::string methanols =
      molfile({"C", "O"}, {"  1  2  1"}) +
      molfile({"H", "C", "O", "D", "H", "H"},
              {"  1  2  1", "  2  3  1", "  3  4  1", "  2  5  1", "  2  6  1"});
  CHECK(are_one_molecule(sw::from_smiles({"CO", "[H]OC([H])([H])[H]"}), sdf_of(methanols)));
  const sw::graph_file explicit_ones = named_file("m.sdf", methanols, {.explicit_hydrogens = true});
  CHECK(explicit_ones.graphs.num_vertices() == 12);
  CHECK(are_one_molecule(sw::from_smiles({"CO"}, {.explicit_hydrogens = true}), explicit_ones));
  CHECK(are_one_molecule(sw::from_smiles({"O"}), sw::read_graphs(fs::path(__FILE__).parent_path() /
                                                                 "../fuzz/seeds/mol2/water")));
}

TEST_CASE("a molecule has every feature", "[rdkit]") {
  const sw::graph_file alanine = sw::from_smiles({"C[C@H]([NH3+])C(=O)[O-]"});
  CHECK(column(alanine, "charge") == integers{0, 0, 1, 0, 0, -1});
  CHECK(column(alanine, "hydrogens") == integers{3, 1, 3, 0, 0, 0});
  CHECK(column(alanine, "chirality") == integers{0, 2, 0, 0, 0, 0});
  CHECK(column(alanine, "near3") == integers{8, 8, 0, 8, 8, 0, 6, 7, 6, 7});
  CHECK(column(sw::from_smiles({"C1CC12CCC2"}), "ring_sizes") == integers{3, 3, 3, 4, 4, 4, 4});
  CHECK(std::ranges::max(column(sw::from_smiles({"C/C=C\\C"}), "stereo")) == 2);
  CHECK(column(sw::from_smiles({"[H][H]", "[H+]"}), "element") == integers{1, 1, 1});
  CHECK(column(sdf_of(record("R#")), "element") == integers{7, 0});
  CHECK(sw::presets::molecules_2d().free_values().size() == 23);
}

TEST_CASE("a drawing with an odd valence is read, and a SMILES with one is named", "[rdkit]") {
  const sw::graph_file odd =
      sdf_of(molfile({"C", "O", "O", "O"}, {"  1  2  2", "  1  3  2", "  1  4  2"}) +
             molfile({"C", "C", "C"}, {"  1  2  4", "  2  3  4", "  3  1  4"}));
  CHECK(odd.graphs.num_edges() == 12);
  check_contains(odd.notices.at(0),
                 "odd valence or aromatic ring is kept as it is drawn (2 of the records");
  CHECK_REFUSED(invalid_input, "SMILES 1, 'O=C(=O)=O', cannot be read: Explicit valence",
                sw::from_smiles({"C", "O=C(=O)=O"}));
  const sw::graph_file rest =
      sw::from_smiles({"C1CC", "C", "", "CC O", "C\xD0\x9E", std::string(20'001, 'C'), "N"},
                      {.skip_bad_records = true});
  CHECK(rest.skipped == std::vector<std::size_t>{0, 2, 3, 4, 5});
  CHECK(column(rest, "element") == integers{6, 7});
}

TEST_CASE("a table of SMILES reads the same in every ordinary form", "[rdkit]") {
  const sw::batch_arrays clean = sw::from_smiles({"CCO", "CC(=O)O"}).graphs.arrays();
  for (const char* content :
       {"name,smiles,logP\nethanol,CCO,-0.31\nacetic acid,CC(=O)O,\n",
        "My solvents, 2024\n\nname;SMILES;logP\nethanol; CCO ;-0,31\n;;\n\"acetic acid\";CC(=O)O\n",
        "\tname\tSmiles\tlogP\n0\tethanol\tCCO\t-0.31\n1\tacetic acid\tCC(=O)O\t\n"}) {
    CAPTURE(content);
    const sw::graph_file file = named_file("m.csv", content);
    CHECK(file.graphs.arrays() == clean);
    CHECK(file.descriptions ==
          std::vector<sw::graph_description>{{"CCO", {{"name", "ethanol"}, {"logP", "-0.31"}}},
                                             {"CC(=O)O", {{"name", "acetic acid"}, {"logP", ""}}}});
  }
  for (const char* content : {"CCO\nCC(=O)O", "# a note\nCCO ethanol\nCC(=O)O\tacetic acid\n",
                              "SMILES Name\nCCO a\nCC(=O)O b\n"})
    CHECK(named_file("m.smi", content).graphs.arrays() == clean);
  CHECK(named_file("m.smi", "CC(=O)O acetic acid\n").descriptions.at(0).title == "acetic acid");
  CHECK(named_file("m.txt", "smiles\nCCO\nCC(=O)O\n").graphs.arrays() == clean);
  CHECK(
      named_file("m.csv", "id,mol\n1,CCO\n2,CC(=O)O\n", {.smiles_column = "MOL"}).graphs.arrays() ==
      clean);
  CHECK(named_file("m.csv", "1,CCO\n2,CC(=O)O\n", {.smiles_column = "1"}).graphs.arrays() == clean);
  CHECK(named_file("m.csv", "smiles,at\nC,\"1,2\"\n").descriptions.at(0).properties.at("at") ==
        "1,2");
  CHECK_REFUSED(io_error, "by --smiles; did you mean 'canonical_smiles'?",
                named_file("m.csv", "id,canonical_smiles\n1,C\n"));
  CHECK_REFUSED(io_error, "--header", named_file("m.csv", "C,a\nN,b\n", {.smiles_column = "0"}));

  const char* const bad = "smiles,y\nC,1\nC1CC,2\n,3\nN,4,5\nO,6\n";
  CHECK_REFUSED(io_error, "m.csv, line 3: record 2, 'C1CC': its syntax", named_file("m.csv", bad));
  const sw::graph_file rest = named_file("m.csv", bad, {.skip_bad_records = true});
  CHECK(rest.skipped == std::vector<std::size_t>{1, 2, 3});
  CHECK(rest.descriptions.at(1).properties == properties{{"y", "6"}});
}

TEST_CASE("a molecule in 3D is the graph of its XYZ file", "[rdkit]") {
  const fs::path water = fs::path(__FILE__).parent_path() / "../fuzz/seeds/mol2/water";
  CHECK(sw::read_graphs(water, {.geometry = true}).graphs.arrays() ==
        named_file("m.xyz", "3\n\nO 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469\n")
            .graphs.arrays());
  check_contains(named_file("m.sdf", record(), {.geometry = true}).notices.at(0),
                 "hydrogens that are not drawn");
  CHECK_REFUSED(io_error, "no 3D coordinates",
                named_file("m.sdf", molfile({"C", "O"}, {}), {.geometry = true}));
  CHECK_REFUSED(io_error, "no 3D coordinates", named_file("m.smi", "C", {.geometry = true}));
  CHECK_REFUSED(io_error, "lacks hydrogens",
                named_file("m.mol2",
                           "@<TRIPOS>MOLECULE\nm\n2 1\nSMALL\nNO_CHARGES\n\n@<TRIPOS>ATOM\n1 C 0 0 "
                           "0 C.3\n2 O 0 0 1.4 O.3\n@<TRIPOS>BOND\n1 1 2 1\n"));
}

TEST_CASE("data fields stay with their records", "[rdkit]") {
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

TEST_CASE("a bad record is named, and skipped only on request", "[rdkit]") {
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
  check(record("Zz"), "line 13: record 2, 'name': ");
  check(record("A"), "query atom");
  check(record("O", "  1  3  1"), "record 2");
  check(record("O", "  1  1  1"), "record 2");
  check(record("O", "  1  2  1", ""), "ends before its line M  END");
  check(record() + record(), "expected a data field");
  check("", "ends before its line M  END");
  check("\n\n\n999  0  0  0  0  0  0  0  0  0999 V2000\n" + atom("C") + "M  END\n", "record 2");
  check(v3000({"COUNTS 2000000000 0"}), "more atoms than it has lines");
  check(v3000({"COUNTS 1 0", "BEGIN ATOM", "1 \"NOT [O]\" 0 0 0 0", "END ATOM"}), "query atom");
}

TEST_CASE("other readers' molfiles", "[rdkit][data]") {
  const fs::path folder = shared_folder() / "data/formats/mol";
  const auto load = [&](const char* name) { return sw::read_graphs(folder / name); };
  // Records, atoms and bonds, without hydrogens.
  const std::pair<const char*, std::vector<std::size_t>> counts[]{
      {"BlankPropLines.sdf", {1, 19, 20}},
      {"CH.v3k.mol", {1, 1, 0}},
      {"ChainBondQuery.mol", {1, 5, 5}},
      {"D_in_CTAB.mol", {1, 2, 1}},
      {"NCI_aids_few.sdf", {16, 324, 339}},
      {"chebi_15469.v3k.mol", {1, 53, 55}},
      {"chebi_57262.v3k.mol", {1, 22, 21}},
      {"largemol.mol", {1, 476, 531}},
      {"manycharges.mol", {1, 14, 16}},
      {"missingCR.sdf", {1, 1, 0}},
      {"outNCI_arom.sdf", {16, 324, 339}},
      {"radical.mol", {1, 4, 3}},
      {"v3k.1.mol", {1, 8, 8}},
      {"v3k.3.mol", {1, 9, 9}}};
  for (const auto& [name, expected] : counts) {
    CAPTURE(name);
    const sw::graph_batch<> graphs = load(name).graphs;
    CHECK(std::vector{graphs.size(), graphs.num_vertices(), graphs.num_edges() / 2} == expected);
  }
  CHECK(load("BlankPropLines.sdf").descriptions.at(0).properties.size() == 7);
  CHECK(std::ranges::count(column(load("manycharges.mol"), "charge"), -1) == 10);
  CHECK(std::ranges::count(column(load("MolFileChgBug.mol"), "charge"), -1) == 2);
  CHECK(column(load("chebi_57262.v3k.mol"), "chirality").at(14) == 2);
  CHECK(column(load("v3k.3.mol"), "charge").at(4) == -1);
  CHECK((load("empty.sdf").graphs.empty() && load("empty2.sdf").graphs.empty()));
  CHECK_REFUSED(io_error, "query atom", load("v3k.2.mol"));
  CHECK_REFUSED(io_error, "record 20, 'gdb_20_invalid'", load("qm9_mini_edited.sdf"));
  const sw::graph_file rest =
      sw::read_graphs(folder / "qm9_mini_edited.sdf", {.skip_bad_records = true});
  CHECK(rest.graphs.size() == 20);
  CHECK(load("../../molecules/solubility.train.sdf").descriptions.at(1024).properties.size() == 5);
}
