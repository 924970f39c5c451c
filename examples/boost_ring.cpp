// Converts a Boost graph, reverses it, and picks vertices that are more than two edges apart.

#include <boost/graph/adjacency_list.hpp>
#include <iostream>
#include <sparsewalk/interop/boost_graph.hpp>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

#ifdef ON_GPU
using executor = sw::cuda_executor;
#else
using executor = sw::host_executor;
#endif

int main() {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> ring(9);
  for (int v = 0; v < 9; ++v) add_edge(v, (v + 1) % 9, ring);

  executor exec;
  auto graph = sw::from_boost(exec, ring);
  auto reversed = sw::reverse(exec, graph);
  auto set = sw::maximal_independent_set(exec, graph, 2, {.order = sw::vertex_order::index});
  std::cout << reversed.num_edges() << ' ' << set.size() << '\n';  // 18 3
}
