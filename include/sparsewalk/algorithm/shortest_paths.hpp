#pragma once

#include "sparsewalk/algorithm/sources.hpp"
#include "sparsewalk/algorithm/weight_error.hpp"
#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

template <class Real, memory_space Space>
struct path_lengths {
  /// For each vertex, from the nearest source. It is infinite where no path leads.
  array<Real, Space> distances;
};

namespace detail {
/// A distance must stay below `limit`.
template <class Real, class Graph>
array_on<Graph, Real> find_distances(const executor_of<Graph>& exec, const Graph& graph,
                                     span<const Real, typename Graph::space> weights,
                                     const array_on<Graph, std::int32_t>& sources, Real limit);
}  // namespace detail

/// The lengths of the shortest paths from any of the sources, along the edges of a square graph of
/// fewer than 2^31 vertices. They are `float` if the weights are, and otherwise `double`, and have
/// the bits that Dijkstra's algorithm gives. With no payloads the weight is 1, and an edge of
/// infinite weight leads nowhere. Waits.
///
/// Throws `weight_error`, and `invalid_input` for a source that is out of range or a distance that
/// overflows. For integer weights that is one of 2^53, so that none is ever rounded.
template <sparse_graph Graph>
auto shortest_paths(const executor_of<Graph>& exec, const Graph& graph,
                    const source_list& sources) {
  using payload = payload_of<Graph>;
  static_assert(std::is_arithmetic_v<payload> || !detail::has_payload<payload>,
                "weights are numbers");
  using real = std::conditional_t<std::is_same_v<payload, float>, float, double>;
  const detail::as_csr rows(exec, graph);
  const detail::with_weights<real, with_types_of<csr_view, Graph>> weighted(exec, rows.view);
  const real limit = std::is_integral_v<payload> ? real{0x1p53} : std::numeric_limits<real>::max();
  return path_lengths<real, typename Graph::space>{detail::find_distances(
      exec, rows.pattern(), weighted.view.payloads, sources.checked(exec, rows.view), limit)};
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto shortest_paths(const Graph& graph, const source_list& sources) {
  return shortest_paths(detail::default_executor(graph), graph, sources);
}

}  // namespace sparsewalk
