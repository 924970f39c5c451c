#pragma once

#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

namespace detail {
template <class Graph>
array_on<Graph, index_of<Graph>> find_cuthill_mckee_order(const executor_of<Graph>& exec,
                                                          const Graph& graph);
}

/// The vertices in an order that brings the edges near the diagonal, for `permute`. Each component
/// is searched from a pseudo-peripheral vertex, and takes consecutive places. Directions, self
/// loops and parallel edges are ignored. The graph is square, and has fewer than 2^31 vertices.
/// Waits.
template <sparse_graph Graph>
array_on<Graph, index_of<Graph>> reverse_cuthill_mckee(const executor_of<Graph>& exec,
                                                       const Graph& graph) {
  return detail::retype<index_of<Graph>>(
      detail::find_cuthill_mckee_order(exec, detail::structure_as_csr(exec, graph).pattern()));
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto reverse_cuthill_mckee(const Graph& graph) {
  return reverse_cuthill_mckee(detail::default_executor(graph), graph);
}

}  // namespace sparsewalk
