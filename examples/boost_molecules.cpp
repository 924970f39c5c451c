// Compares molecules that a program already holds as Boost graphs.

#include <boost/graph/adjacency_list.hpp>
#include <iostream>
#include <sparsewalk/interop/boost_graph.hpp>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

namespace {

struct atom {
  char element;
};
using molecule = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, atom>;

molecule chain(std::string_view elements) {
  molecule graph;
  for (const char element : elements) {
    const auto added = add_vertex({element}, graph);
    if (added > 0) add_edge(added - 1, added, graph);
  }
  return graph;
}

}  // namespace

int main() {
  const std::vector molecules{chain("CO"), chain("CCO")};
  const auto graphs =
      sw::batch_from_boost(molecules, sw::vertex_feature("element", &atom::element));
  const auto gram =
      sw::gram_matrix(graphs, {.vertex = sw::kronecker_delta("element", 0.5), .q = 0.05});
  std::cout << gram.values(0, 1) << '\n';  // 15.9846
}
