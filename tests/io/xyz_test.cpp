#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/graphs.hpp"

using namespace sw::test;

namespace {

sw::graph_file xyz_of(const std::string& text, const sw::atom_graph_options& distances = {}) {
  return sw::read_graphs(scratch_folder().write("m.xyz", text), {.distances = distances});
}

}  // namespace

TEST_CASE("atoms are joined by the tent weight", "[io]") {
  const auto arrays =
      xyz_of("3\n\nC 0 0 0\nO 0 3 4\nH 0 0 1.5\n1\nlone\nCl 0 0 0\n").graphs.arrays();
  CHECK(arrays.vertex_offsets == std::vector{0, 3, 4});
  CHECK(arrays.vertex_features == std::vector{sw::integer_feature("element", {6, 8, 1, 17})});
  // C to O is 5, past their reach of 4.82; O to H is 3.905, past 3.879.
  CHECK(arrays.targets == std::vector{2, 0});
  CHECK(arrays.edge_features == std::vector{sw::real_feature("length", {1.5, 1.5})});
  CHECK(relative_error(arrays.weights[0], 1 - 1.5 / (3 * std::sqrt(1.7 * 1.1))) < 1e-15);
}

TEST_CASE("atoms in memory give the graph of their file", "[io]") {
  CHECK(sw::make_batch({sw::atom_graph({17, 1}, {{0, 0, 0}, {0, 0, 1.25}})}).arrays() ==
        xyz_of("2\n\nCl 0 0 0\nH 0 0 1.25\n").graphs.arrays());
  CHECK_REFUSED(invalid_input, "2 atoms need as many positions", sw::atom_graph({1, 1}, {}));
  CHECK_REFUSED(invalid_input, "atomic number -6", sw::atom_graph({-6}, {{0, 0, 0}}));
  CHECK_REFUSED(invalid_input, "atom 0 has a coordinate", sw::atom_graph({6}, {{0, NAN, 0}}));
}

TEST_CASE("untidy XYZ files read as clean ones", "[io]") {
  const auto clean = xyz_of("2\n\nCl 0 0 0\nH 0 0 1.25\n").graphs.arrays();
  for (const char* text :
       {"\n 2\r\n2\r\n\tCL\t0 0 0 \r\nh +0. -0 .125E1", "2\nx\n17 0 0 0\n\n1 0 0 1.25\n\n\n",
        "2\nLattice=\"9 0 0 0 9 0 0 0 9\" pbc=\"F F F\" Properties=species:S:1:pos:R:3\n"
        "Cl 0 0 0\nH 0 0 1.25\n"}) {
    CHECK(xyz_of(text).graphs.arrays() == clean);
    CHECK(xyz_of(text).notices.empty());
  }
  const auto wider = xyz_of("2\n\nCl 0 0 0 -0.2\nH 0 0 1.25 0.2\n");
  CHECK(wider.graphs.arrays() == clean);
  CHECK(wider.notices ==
        std::vector<std::string>{
            "columns besides the element and the position are ignored (2 times, first on line 3)"});
  for (const char* text :
       {"2\n\nCl1 0 0 0\nH12 0 0 1.25\n", "2\n\nCl 0 0 0\nD 0 0 0.125D+01\n",
        "2\nProperties=species:S:1:Z:I:1:pos:R:3\nX 17 0 0 0\nX 1 0 0 1.25\n",
        "2\nProperties=id:I:1:pos:R:3:species:S:1\n1 0 0 0 Cl\n2 0 0 1.25 H\n",
        "2\nanother comment\nCl 0 0 0\nH 0 0 125*^-2\n2991.0\nCl\tCl\nInChI=1S/ClH/h1H\n"}) {
    CHECK(xyz_of(text).graphs.arrays() == clean);
    CHECK(xyz_of(text).notices.size() == 1);
  }
  const std::string comment = "energy=-1.5 relaxed \"my note\" = 'a b'";
  CHECK(xyz_of("0\n " + comment + " \n").descriptions.at(0) ==
        sw::graph_description{comment, {{"energy", "-1.5"}, {"my note", "a b"}}});
}

TEST_CASE("a large frame has the edges that trying every pair gives", "[io]") {
  constexpr int atoms = 600;
  const std::pair<const char*, double> kinds[]{{"H", 1.10}, {"C", 1.70}, {"K", 2.75}};
  graph_maker maker(4);
  std::vector<std::array<double, 3>> sites(atoms);
  std::string text = std::to_string(atoms) + "\n\n";
  std::vector<int> degrees(atoms);
  for (int i = 0; i < atoms; ++i) {
    text += kinds[i % 3].first;
    for (double& x : sites[i]) text += ' ' + sw::text::exact_text(x = maker.real(-20, 20));
    text += '\n';
    for (int j = 0; j < i; ++j) {
      const double length = std::hypot(sites[i][0] - sites[j][0], sites[i][1] - sites[j][1],
                                       sites[i][2] - sites[j][2]);
      const int joined = length < 3 * std::sqrt(kinds[i % 3].second * kinds[j % 3].second) ? 1 : 0;
      degrees[i] += joined;
      degrees[j] += joined;
    }
  }
  std::vector<std::int64_t> offsets{0};
  for (const int degree : degrees) offsets.push_back(offsets.back() + degree);
  CHECK(xyz_of(text).graphs.arrays().edge_offsets == offsets);
}

TEST_CASE("a broken XYZ file is refused with its line and cause", "[io]") {
  CHECK_REFUSED(io_error, "m.xyz, line 3: the file ends after 1 of this frame's 9000000000 atoms",
                xyz_of("9000000000\n\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "line 4: expected a number of atoms", xyz_of("1\n\nC 0 0 0\nC 0 0 1\n"));
  CHECK_REFUSED(io_error, "-1 atoms", xyz_of("-1\n\n"));
  CHECK_REFUSED(io_error, "'Xx' is not an element", xyz_of("1\n\nXx 0 0 0\n"));
  CHECK_REFUSED(io_error, "'0' is not an element", xyz_of("1\n\n0 0 0 0\n"));
  CHECK_REFUSED(io_error, "three coordinates", xyz_of("1\n\nC 0 0\n"));
  CHECK_REFUSED(io_error, "not '0,5'", xyz_of("1\n\nC 0,5 0 0\n"));
  CHECK_REFUSED(io_error, "finite", xyz_of("1\n\nC nan 0 0\n"));
  CHECK_REFUSED(io_error, "line 2: a Lattice has nine", xyz_of("1\nLattice=\"9 9 9\"\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "must be given as Lattice", xyz_of("1\ncell=\"9 9 9\"\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "pbc must be three", xyz_of("1\npbc=\"T T\"\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "too thin", xyz_of("1\nLattice=\"9 0 0 9 0 0 0 0 9\"\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "must include species or Z, and pos",
                xyz_of("1\nProperties=species:S:1:forces:R:3\nC 1 1 1\n"));
  CHECK_REFUSED(io_error, "LAMMPS numbers types",
                xyz_of("2\nAtoms. Timestep: 0\n1 0 0 0\n2 0 0 1\n"));
  CHECK_REFUSED(io_error, "'CB' is not an element with a known radius; is it an atom's name?",
                xyz_of("2\n\nCA 0 0 0\nCB 0 0 1.5\n"));
  CHECK_REFUSED(io_error, "'CA' is bonded as the name", xyz_of("2\n\nN 0 0 0\nCA 0 0 1.46\n"));
  CHECK(xyz_of("2\n\nO 0 0 0\nCA 0 0 2.4\n").graphs.arrays().vertex_features ==
        std::vector{sw::integer_feature("element", {8, 20})});
}

TEST_CASE("the cutoff and the weight can be chosen", "[io]") {
  const auto weights = [](double cutoff, const char* shape) {
    return xyz_of("2\n\nH 0 0 0\nH 0 0 1\n", {cutoff, sw::parse_edge_weight(shape)})
        .graphs.arrays()
        .weights;
  };
  CHECK(weights(4, "tent") == std::vector{0.75, 0.75});
  CHECK(weights(4, "tent(2)").at(0) == 0.5625);
  CHECK(weights(4, "bell").at(0) == 3 * 0.5625 - 2 * 0.421875);
  CHECK(weights(2, "Bell(4, 2)").at(0) == (4 * 0.25 - 2 * 0.0625) / 2);
  CHECK(weights(1, "tent").empty());
  CHECK_REFUSED(invalid_input, "cutoff must be positive", weights(-1, "tent"));
  CHECK_REFUSED(invalid_input, "first one the larger", weights(1, "bell(2, 2)"));
  CHECK_REFUSED(invalid_input, "not 'bell(2)'", weights(1, "bell(2)"));
}

TEST_CASE("every cell of a crystal has the normalised value 1", "[io]") {
  const auto cubes = [](int across) {
    std::string atoms;
    for (int site = 0; site < 8 * across; ++site)
      atoms += sw::text::message((site / 4 + site / 2 + site) % 2 == 0 ? "Na " : "Cl ",
                                 2.82 * (site >> 2), ' ', 2.82 * (site >> 1 & 1), ' ',
                                 2.82 * (site & 1), '\n');
    return sw::text::message(8 * across, "\nLattice=\"", 5.64 * across,
                             " 0 0 0 5.64 0 0 0 5.64\"\n", atoms);
  };
  const std::string primitive =
      "2\nLattice=\"0 2.82 2.82 2.82 0 2.82 2.82 2.82 0\"\nNa 0 0 0\nCl -8.46 0 0\n";
  const auto graphs =
      xyz_of(primitive + cubes(1) + cubes(3) + "2\n\nNa 0 0 0\nCl 2.82 0 0\n").graphs;
  sw::marginalized_kernel kernel = sw::presets::molecules_3d();
  kernel.normalize = true;
  const auto values = sw::gram_matrix(graphs, kernel).values;
  CHECK(relative_error(values(0, 1), 1) < 1e-5);
  CHECK(relative_error(values(0, 2), 1) < 1e-5);
  CHECK(values(0, 3) < 0.9);
}

TEST_CASE("a cell repeats along the vectors that pbc marks, however that is written", "[io]") {
  const auto lengths = [](const std::string& comment) {
    const auto arrays = xyz_of("1\n" + comment + "\nC 0 0 0\n").graphs.arrays();
    return std::get<sw::feature::reals>(arrays.edge_features.at(0).values);
  };
  const std::string lattice = "Lattice=\"3 0 0 0 4 0 0 0 5\" ";
  for (const std::string& comment :
       {lattice + "pbc={F F T}", lattice + "\"pbc\"=\"F F T\"",
        lattice + "PBC = [False, False, True]", std::string("'Lattice'='0 0 0 0 0 0 0 0 5'"),
        std::string("lattice=[[9, 0, 0], [0, 9, 0], [0, 0, 5]]")}) {
    CAPTURE(comment);
    CHECK(lengths(comment) == std::vector{5.0, 5.0});
  }
  CHECK(lengths(lattice + "pbc='F T T'").size() == 4);

  const std::string water = "\nO 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469\n";
  for (const std::string box : {"100 0 0 0 100 0 0 0 100", "0 0 0 0 0 0 0 0 0"})
    CHECK(xyz_of(sw::text::message("3\nLattice=\"", box, '"', water)).graphs.arrays() ==
          xyz_of("3\n" + water).graphs.arrays());
}

TEST_CASE("a folder of XYZ files is read in the order of their names", "[io]") {
  const scratch_folder folder;
  folder.write("b.xyz", "1\n\nO 0 0 0\n1\n\nF 0 0 0\n");
  const fs::path first = folder.write("a.XYZ", "1\n\nC 0 0 0");
  folder.write("._a.xyz", "not a frame");
  folder.write("notes.txt", "nor this");
  const sw::graph_file file = sw::read_graphs(folder.path);
  CHECK(file.graphs.arrays().vertex_features ==
        std::vector{sw::integer_feature("element", {6, 8, 9})});
  CHECK(file.descriptions.at(2).properties.at("file") == "b.xyz");
  CHECK(sw::files_of_input(folder.path).at(0) == first);
  folder.write("c.xyz", "");
  CHECK_REFUSED(io_error, "c.xyz is empty", sw::read_graphs(folder.path));
}
