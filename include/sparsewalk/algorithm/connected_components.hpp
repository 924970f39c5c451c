#pragma once

#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

template <class Index, memory_space Space>
struct components {
  /// For each vertex. Components are numbered from 0, in the order of their lowest vertices.
  array<Index, Space> labels;
  std::size_t count = 0;
};

template <class Graph>
using components_of = components<index_of<Graph>, typename Graph::space>;

namespace detail {
template <class Graph>
components_of<Graph> find_components(const executor_of<Graph>& exec, const Graph& graph);
}

/// The connected components of a square graph. Directions are ignored, so a directed graph gives
/// its weak components. It takes at most one pass over the edges. Waits.
template <sparse_graph Graph>
components_of<Graph> connected_components(const executor_of<Graph>& exec, const Graph& graph) {
  auto found = detail::find_components(exec, detail::structure_as_csr(exec, graph).pattern());
  return {detail::retype<index_of<Graph>>(std::move(found.labels)), found.count};
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto connected_components(const Graph& graph) {
  return connected_components(detail::default_executor(graph), graph);
}

}  // namespace sparsewalk
