// Finds each of some well-known molecules' nearest neighbour under the marginalized graph kernel.

#include <iomanip>
#include <iostream>
#include <sparsewalk/sparsewalk.hpp>
#include <sstream>

namespace sw = sparsewalk;

namespace {

struct molecule {
  const char* name;
  /// A letter for each atom but hydrogen.
  std::string atoms;
  /// Between atoms counted from 0: '-' is a single bond, '=' a double and ':' an aromatic one.
  std::string bonds;
};

std::vector<molecule> well_known_molecules() {
  const std::string ring = "0:1 1:2 2:3 3:4 4:5 5:0 ";
  const std::string xanthine = "0-1 1-2 2-3 3:4 4-5 5-0 4:6 6:7 7:8 8:3 1=9 5=10 ";
  return {
      {"ethanol", "CCO", "0-1 1-2"},
      {"1-propanol", "CCCO", "0-1 1-2 2-3"},
      {"acetic acid", "CCOO", "0-1 1=2 1-3"},
      {"glycine", "NCCOO", "0-1 1-2 2=3 2-4"},
      {"alanine", "NCCOOC", "0-1 1-2 2=3 2-4 1-5"},
      {"hexane", "CCCCCC", "0-1 1-2 2-3 3-4 4-5"},
      {"cyclohexane", "CCCCCC", "0-1 1-2 2-3 3-4 4-5 5-0"},
      {"benzene", "CCCCCC", ring},
      {"toluene", "CCCCCCC", ring + "0-6"},
      {"phenol", "CCCCCCO", ring + "0-6"},
      {"naphthalene", "CCCCCCCCCC", ring + "0:6 6:7 7:8 8:9 9:1"},
      {"salicylic acid", "CCCCCCCOOO", ring + "0-6 6=7 6-8 1-9"},
      {"aspirin", "CCCCCCCOOOCOC", ring + "0-6 6=7 6-8 1-9 9-10 10=11 10-12"},
      {"paracetamol", "CCCCCCNCOCO", ring + "0-6 6-7 7=8 7-9 3-10"},
      {"caffeine", "NCNCCCNCNOOCCC", xanthine + "0-11 2-12 6-13"},
      {"theobromine", "NCNCCCNCNOOCC", xanthine + "2-11 6-12"},
      {"glucose", "CCCCCOOOOOCO", "0-1 1-2 2-3 3-4 4-5 5-0 0-6 1-7 2-8 3-9 4-10 10-11"},
      {"ribose", "CCCCOOOOCO", "0-1 1-2 2-3 3-4 4-0 0-5 1-6 2-7 3-8 8-9"},
  };
}

sw::labelled_graph to_graph(const molecule& drawn) {
  sw::labelled_graph graph{.num_vertices = static_cast<int>(drawn.atoms.size())};
  sw::feature::integers orders;
  std::istringstream bonds(drawn.bonds);
  int from = 0;
  int to = 0;
  for (char order = 0; bonds >> from >> order >> to;) {
    graph.edges.emplace_back(from, to);
    orders.push_back(order);
  }
  graph.vertex_features = {
      sw::integer_feature("element", {drawn.atoms.begin(), drawn.atoms.end()})};
  graph.edge_features = {sw::integer_feature("order", orders)};
  return graph;
}

template <class Executor>
sw::matrix<double> similarities(const Executor& exec, const sw::graph_batch<>& graphs) {
  const sw::marginalized_kernel kernel{.vertex = sw::kronecker_delta("element", 0.5),
                                       .edge = sw::kronecker_delta("order", 0.5),
                                       .q = 0.2,
                                       .normalize = true};
  const auto gram = sw::gram_matrix(exec, sw::copy_to(exec, graphs), kernel);
  return sw::copy_to(sw::host_executor{}, gram.values);
}

}  // namespace

int main() {
  const std::vector<molecule> molecules = well_known_molecules();
  std::vector<sw::labelled_graph> graphs;
  graphs.reserve(molecules.size());
  for (const molecule& each : molecules) graphs.push_back(to_graph(each));
  const auto batch = sw::make_batch(graphs);

  const auto gpu = sw::choose_gpu().gpu;
  const auto similarity =
      gpu ? similarities(*gpu, batch) : similarities(sw::host_executor{}, batch);

  std::cout << molecules.size() << " molecules, compared on the " << (gpu ? "GPU" : "CPU")
            << " by all their random walks\n\n"
            << "molecule          nearest           similarity\n"
            << std::left << std::fixed << std::setprecision(3);
  for (std::size_t i = 0; i < molecules.size(); ++i) {
    std::size_t nearest = i == 0 ? 1 : 0;
    for (std::size_t j = 0; j < molecules.size(); ++j) {
      if (j != i && similarity(i, j) > similarity(i, nearest)) nearest = j;
    }
    std::cout << std::setw(18) << molecules[i].name << std::setw(18) << molecules[nearest].name
              << similarity(i, nearest) << '\n';
  }
}
