#pragma once

#include "sparsewalk/algorithm/bidirectional.hpp"
#include "sparsewalk/algorithm/sources.hpp"

namespace sparsewalk {

struct search_options {
  /// Whether to find `parents` too, which takes one more pass over the edges.
  bool parents = false;
};

template <memory_space Space>
struct search_tree {
  /// For each vertex, the fewest edges from a source to it, or -1 if no path leads there.
  array<std::int32_t, Space> levels;
  /// For each vertex, the lowest one of the level before that has an edge to it; -1 for a source,
  /// and where no path leads. It is empty unless the options ask for it.
  array<std::int32_t, Space> parents;
};

namespace detail {
/// `reverse` may be null.
template <class Graph>
search_tree<typename Graph::space> search_breadth_first(
    const executor_of<Graph>& exec, const Graph& graph, const Graph* reverse,
    const array_on<Graph, std::int32_t>& sources, const search_options& options);
}  // namespace detail

/// Follows the edges of a square graph in their direction, from all sources at once, in linear
/// time. With a `bidirectional_graph` it skips most edges of a graph that has few levels. The graph
/// has fewer than 2^31 vertices. Throws `invalid_input` for a source that is out of range. Waits.
template <sparse_graph Graph>
search_tree<typename Graph::space> breadth_first_search(const executor_of<Graph>& exec,
                                                        const Graph& graph,
                                                        const source_list& sources,
                                                        const search_options& options = {}) {
  const auto rows = detail::structure_as_csr(exec, graph);
  const auto forward = rows.pattern();
  auto reverse = forward;
  if constexpr (detail::has_reverse<Graph>) reverse = detail::pattern_of(graph.reverse_view());
  return detail::search_breadth_first(exec, forward,
                                      detail::has_reverse<Graph> ? &reverse : nullptr,
                                      sources.checked(exec, forward), options);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto breadth_first_search(const Graph& graph, const source_list& sources,
                          const search_options& options = {}) {
  return breadth_first_search(detail::default_executor(graph), graph, sources, options);
}

}  // namespace sparsewalk
