#pragma once

#include "sparsewalk/algorithm/bidirectional.hpp"
#include "sparsewalk/algorithm/weight_error.hpp"

namespace sparsewalk {

template <memory_space Space = host_space>
struct page_rank_options {
  /// The chance that a walker follows an edge, and does not jump. From 0 to 1.
  double damping = 0.85;
  /// It stops when a step changes the ranks by no more than this, summed over all vertices.
  double tolerance = 1e-6;
  std::size_t max_iterations = 1000;
  /// Give the last step's ranks, where it would throw `convergence_error`.
  bool allow_unconverged = false;
  /// Whether payloads that are numbers weigh the edges.
  bool weighted = true;
  /// A weight for each vertex as the end of a jump. They are equal if it is empty.
  span<const double, Space> personalization{};
  /// The same for the walkers at a vertex that no weight leaves. It is `personalization` if empty.
  span<const double, Space> dangling{};
};

template <class Real, memory_space Space>
struct page_ranks {
  /// For each vertex. They sum to 1.
  array<Real, Space> ranks;
  std::size_t iterations = 0;
  /// The last step's, summed over all vertices.
  double change = 0;
  bool converged = true;
};

namespace detail {
/// `weights` and `reversed_weights` are empty if all are 1.
template <class Real, class Graph>
page_ranks<Real, typename Graph::space> find_page_ranks(
    const executor_of<Graph>& exec, const Graph& graph,
    span<const Real, typename Graph::space> weights, const Graph& reverse,
    span<const Real, typename Graph::space> reversed_weights,
    const page_rank_options<typename Graph::space>& options);

template <class Real, class View>
auto rank_pages(const executor_of<View>& exec, const View& graph, const View& reverse,
                const page_rank_options<typename View::space>& options) {
  if constexpr (std::is_arithmetic_v<payload_of<View>>) {
    if (options.weighted) {
      return find_page_ranks<Real>(
          exec, pattern_of(graph), with_weights<Real, View>(exec, graph).view.payloads,
          pattern_of(reverse), with_weights<Real, View>(exec, reverse).view.payloads, options);
    }
  }
  return find_page_ranks<Real>(exec, pattern_of(graph), {}, pattern_of(reverse), {}, options);
}
}  // namespace detail

/// PageRank as NetworkX defines it, by power iteration in `Real`: `double`, or the quicker `float`.
/// Parallel edges add up. The backends agree to rounding. A step is one product with the reverse,
/// which is built first unless the graph is a `bidirectional_graph`. Waits.
///
/// Throws `convergence_error`, `weight_error`, and `invalid_input` for a graph that is not square
/// or an option that is out of range.
template <std::floating_point Real = double, sparse_graph Graph>
page_ranks<Real, typename Graph::space> page_rank(
    const executor_of<Graph>& exec, const Graph& graph,
    const page_rank_options<typename Graph::space>& options = {}) {
  static_assert(detail::kind_of<Real> == detail::number_kind::real, "use float or double");
  if constexpr (detail::has_reverse<Graph>) {
    return detail::rank_pages<Real>(exec, detail::trusted_view(exec, graph), graph.reverse_view(),
                                    options);
  } else {
    const detail::as_csr rows(exec, graph);
    const auto reversed = reverse(exec, rows.view);
    return detail::rank_pages<Real>(exec, rows.view, reversed.view(), options);
  }
}

/// The same, on the graph's executor.
template <std::floating_point Real = double, sparse_graph Graph>
auto page_rank(const Graph& graph, const page_rank_options<typename Graph::space>& options = {}) {
  return page_rank<Real>(detail::default_executor(graph), graph, options);
}

}  // namespace sparsewalk
