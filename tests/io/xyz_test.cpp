#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/graphs.hpp"

using namespace sw::test;

namespace {

sw::graph_file xyz_of(const std::string& text) {
  return sw::read_graphs(scratch_folder().write("m.xyz", text));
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
            "columns after the coordinates are ignored (2 times, first on line 3)"});
  for (const char* text :
       {"2\n\nCl1 0 0 0\nH12 0 0 1.25\n", "2\n\nCl 0 0 0\nD 0 0 0.125D+01\n",
        "2\ngdb 1\nCl 0 0 0\nH 0 0 125*^-2\n2991.0\nCl\tCl\nInChI=1S/ClH/h1H\n"}) {
    CHECK(xyz_of(text).graphs.arrays() == clean);
    CHECK(xyz_of(text).notices.size() == 1);
  }
  CHECK(xyz_of("0\n energy=-1.5 \n").descriptions.at(0).title == "energy=-1.5");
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
    for (double& x : sites[i]) text += ' ' + sw::detail::exact_text(x = maker.real(-20, 20));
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
  CHECK_REFUSED(io_error, "line 2: periodic",
                xyz_of("1\nLattice=\"9 0 0 0 9 0 0 0 9\"\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "periodic", xyz_of("1\npbc = [F, F, T]\nC 0 0 0\n"));
  CHECK_REFUSED(io_error, "must begin with the element and the position",
                xyz_of("1\nProperties=species:S:1:forces:R:3:pos:R:3\nC 1 1 1 0 0 0\n"));
}
