#include "support/command.hpp"

using namespace sw::test;

namespace {

const std::string alcohols =
    "name,smiles,bp,kind\nmethanol,CO,65,light\nethanol,CCO,78,light\npropanol,CCCO,97,light\n"
    "butanol,CCCCO,118,heavy\nhexanol,CCCCCCO,157,heavy\noctanol,CCCCCCCCO,195,heavy\n";

using cell_rows = std::vector<std::vector<std::string>>;

cell_rows cells_of(const fs::path& path) {
  cell_rows rows;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line + ',');
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

}  // namespace

TEST_CASE("predict writes a row for each row of its input", "[rdkit]") {
  const command_runner folder;
  folder.write("known.csv", alcohols + "heptanol,CCCCCCCO,NA,\n");
  const std::string report = folder.run("fit known.csv --target bp --target kind -o m.model", 0);
  check_contains(report, "bp, leaving one out on 6 rows: RMSE");
  check_contains(report, "kind, leaving one out on 6 rows: ROC-AUC");
  check_contains(report, "smiles: molecules by their bonds, 6 distinct");

  folder.write("new.csv", "id,SMILES\n007,CCCCCO\n008,C1CC\n=9,OCCCCC\n");
  check_contains(folder.run("predict m.model new.csv -o out.csv", 1), "C1CC");
  CHECK_FALSE(exists(folder.path / "out.csv"));
  check_contains(folder.run("predict m.model new.csv -o out.csv --skip-bad-records", 0), "C1CC");
  const cell_rows rows = cells_of(folder.path / "out.csv");
  REQUIRE(rows.size() == 4);
  CHECK(rows[0] == std::vector<std::string>{"id", "SMILES", "bp_prediction", "bp_deviation",
                                            "kind_prediction", "kind_probability"});
  CHECK(std::abs(std::stod(rows[1][2]) - 138) < 2 * std::stod(rows[1][3]));
  CHECK(rows[1][0] == "007");
  CHECK(rows[1][4] == "heavy");
  CHECK(std::stod(rows[1][5]) < 0.5);
  CHECK(rows[2] == std::vector<std::string>{"008", "C1CC", "", "", "", ""});
  CHECK(rows[3][0] == "'=9");
  CHECK(rows[3][2] == rows[1][2]);

  folder.write("new.smi", "CCCCCO pentanol\n");
  folder.run("predict m.model new.smi -o out.csv", 0);
  CHECK(relative_error(std::stod(cells_of(folder.path / "out.csv")[1][2]), std::stod(rows[1][2])) <
        1e-6);
}

TEST_CASE("fit cross-validates, with conditions and a second molecule", "[rdkit]") {
  const command_runner folder;
  std::string table = "solute;solvent;T;y\n";
  for (int row = 0; row < 24; ++row) {
    const int carbons = 1 + row % 6;
    table += sw::text::message(std::string(carbons, 'C'), "O;", row % 4 < 2 ? "O" : "CC#N", ';',
                               280 + row, ",5;", 10 * carbons + row + (row % 4 < 2 ? 20 : 0), '\n');
  }
  folder.write("pairs.csv", table);
  const std::string fit = "fit pairs.csv --smiles solute --smiles solvent --condition T --target y";
  check_contains(folder.run(fit + " --folds 3 --predictions held.csv -o m.model", 0),
                 "y, 3 folds on 24 rows: RMSE");
  const cell_rows held = cells_of(folder.path / "held.csv");
  REQUIRE(held.size() == 25);
  CHECK(held[0].back() == "y_deviation");

  folder.write("new.csv", "T,solvent,solute\n290.5,O,CCCO\n");
  folder.run("predict m.model new.csv -o out.csv", 0);
  CHECK(std::abs(std::stod(cells_of(folder.path / "out.csv")[1][3]) - 60) < 1);
  folder.write("short.csv", "solvent,solute\nO,CCCO\n");
  check_contains(folder.run("predict m.model short.csv -o out.csv", 1), "no column 'T'");
}

TEST_CASE("fit names the cause, and leaves no model", "[rdkit]") {
  const command_runner folder;
  const auto refusal = [&](const std::string& table, const std::string& flags = "--target bp") {
    folder.write("t.csv", table);
    const std::string printed = folder.run("fit t.csv -o m.model " + flags, 1);
    CHECK_FALSE(exists(folder.path / "m.model"));
    return printed;
  };
  check_contains(refusal(alcohols, "--target pb"), "no column 'pb'");
  check_contains(refusal(alcohols + "x,CCN,<20,light\n"), "'<20', which is no number");
  check_contains(refusal(alcohols, "--target bp --folds 7"), "6 distinct rows");
  check_contains(refusal("smiles,bp\nCO,65\n"), "1 sample");
  check_contains(refusal("smiles,bp\nCO,65\nCC,65.0\n"), "nothing to learn");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  folder.write("t.csv", alcohols);
  check_contains(folder.run("fit t.csv --target bp --threads 1 --backend cpu", 1,
                            "ulimit -v 400000 && timeout 20 "),
                 "address space");
#endif
  check_contains(folder.run("predict t.csv t.csv -o out.csv", 1), "no model file");
}

BACKEND_TEST("fit learns from labelled graphs, and from atoms in 3D", "[cli]") {
  const command_runner folder;
  std::string frames;
  for (int step = 0; step < 20; ++step) {
    const double length = 0.802 + 0.005 * step;
    frames += sw::text::message("2\nenergy=", 50 * std::pow(length - 0.74, 2), "\nH 0 0 0\nH 0 0 ",
                                length, '\n');
  }
  folder.write("h2.xyz", frames);
  check_contains(folder.run("fit h2.xyz --target energy -o m.model" + backend_flag<Executor>, 0),
                 "atoms in 3D");
  folder.write("new.xyz", "2\n\nH 0 0 0\nH 0.85 0 0\n");
  folder.run("predict m.model new.xyz -o out.csv" + backend_flag<Executor>, 0);
  CHECK(std::abs(std::stod(cells_of(folder.path / "out.csv")[1][1]) - 0.605) < 0.02);

  folder.write("tu/x_A.txt", "1, 2\n2, 1\n3, 4\n4, 3\n");
  folder.write("tu/x_graph_indicator.txt", "1\n1\n2\n2\n3\n4\n");
  folder.write("tu/x_graph_labels.txt", "1\n1\n-1\n-1\n");
  check_contains(
      folder.run("fit tu --target label --predictions out.csv" + backend_flag<Executor>, 0),
      "accuracy 100%");
  CHECK(cells_of(folder.path / "out.csv")[3][2] == "-1");
}

TEST_CASE("suggest, update and nearest name rows as their files do", "[rdkit]") {
  const command_runner folder;
  folder.write("known.csv", alcohols);
  check_contains(folder.run("fit known.csv --target bp --landmarks 4", 0),
                 "landmarks: 4 of the 6 rows");
  folder.run("fit known.csv --target bp -o m.model", 0);
  folder.write("pool.smi",
               "OCCCCCCCC known\nC1CC bad\nCC(C)O light\nCCCCCCCCCO heavy\nOCCCCCCCCC again\n");
  check_contains(folder.run("suggest m.model pool.smi --maximize -o next.csv", 1), "line 2");
  CHECK_FALSE(exists(folder.path / "next.csv"));
  check_contains(
      folder.run("suggest m.model pool.smi --maximize --skip-bad-records -o next.csv", 0),
      "only 2 rows");
  cell_rows rows = cells_of(folder.path / "next.csv");
  REQUIRE(rows.size() == 3);
  CHECK(rows[0] ==
        std::vector<std::string>{"smiles", "title", "row", "bp_prediction", "bp_deviation"});
  CHECK((rows[1][1] == "heavy" && rows[1][2] == "3" && rows[2][2] == "2"));

  folder.write("measured.csv", "smiles,boils\nCCCCCCCCCO,214\n");
  check_contains(folder.run("update m.model measured.csv --target boils -o m.model", 2),
                 "would replace");
  check_contains(folder.run("update m.model measured.csv --target boils -o n.model", 0),
                 "7 distinct");
  folder.run("suggest n.model pool.smi --maximize --skip-bad-records -o next.csv", 0);
  CHECK(cells_of(folder.path / "next.csv").size() == 2);
  check_contains(folder.run("suggest n.model known.csv -o next.csv", 0), "only 0 rows");

  folder.write("query.smi", "C(\nOC(C)C\n");
  check_contains(
      folder.run("nearest pool.smi --query query.smi -k 9 --titles --skip-bad-records -o hits.csv",
                 0),
      "only 4 graphs");
  rows = cells_of(folder.path / "hits.csv");
  REQUIRE(rows.size() == 5);
  CHECK(rows[0] == std::vector<std::string>{"query", "rank", "match", "similarity", "query_title",
                                            "match_title"});
  CHECK((rows[1][0] == "1" && rows[1][1] == "0" && rows[1][2] == "2" && rows[1][5] == "light"));
  CHECK(std::abs(std::stod(rows[1][3]) - 1) < 1e-6);
  CHECK(std::stod(rows[2][3]) < 0.7);
  folder.write("none.smi", "");
  check_contains(folder.run("nearest none.smi --query pool.smi -o hits.csv", 1), "has no graphs");
}

TEST_CASE("rows beyond one block keep their places", "[rdkit]") {
  const command_runner folder;
  std::string table = "smiles,y\n";
  for (int row = 0; row < 17'000; ++row)
    table += row % 2 == 0 ? "C,1.5\n" : (row % 4 == 1 ? "O,2.5\n" : "O,2.7\n");
  folder.write("long.csv", table + "C1,0\nN,\n");
  check_contains(
      folder.run("fit long.csv --target y --landmarks 8 --skip-bad-records -o m.model", 0),
      "8 of the 17000 rows");
  check_contains(folder.run("predict m.model long.csv -o out.csv", 1), "line 17002");
  CHECK_FALSE(exists(folder.path / "out.csv"));
  folder.run("predict m.model long.csv -o out.csv --skip-bad-records", 0);
  const cell_rows rows = cells_of(folder.path / "out.csv");
  REQUIRE(rows.size() == 17'003);
  CHECK(std::abs(std::stod(rows[17'000][2]) - 2.6) < 0.01);
  CHECK((rows[17'001][2].empty() && !rows[17'002][2].empty()));
  folder.run("suggest m.model long.csv -o out.csv --skip-bad-records", 0);
  CHECK(cells_of(folder.path / "out.csv").at(1).at(2) == "17001");
  folder.write("query.smi", "N\n");
  folder.run("nearest long.csv --query query.smi -k 1 -o out.csv --skip-bad-records", 0);
  CHECK(cells_of(folder.path / "out.csv").at(1).at(2) == "17001");
}
