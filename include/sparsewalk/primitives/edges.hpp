#pragma once

#include "sparsewalk/graph/validate.hpp"
#include "sparsewalk/primitives/reduce.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/row_finder.cuh"
#endif

namespace sparsewalk {
namespace detail {

template <class Index, class Offset, class Body>
struct edge_visitor {
  const Index* sources;
  const Index* targets;
  Body body;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE void operator()(Offset edge) { body(sources[edge], targets[edge], edge); }
};

/// Reduces one piece of consecutive edges, and searches only for the row of its first.
template <class T, class View, class Reduce, class Transform>
struct piece_reducer {
  View graph;
  std::size_t piece_size;
  Reduce reduce;
  Transform transform;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE T operator()(std::size_t piece) {
    using index = index_of<View>;
    const auto* offsets = graph.offsets.data();
    const index* targets = graph.targets.data();
    const index last_row = graph.num_rows - 1;
    auto edge = static_cast<offset_of<View>>(piece * piece_size);
    const auto end = static_cast<decltype(edge)>(min(edge + piece_size, graph.num_edges()));
    index row = row_of_edge(offsets, index{0}, last_row, edge);
    auto row_end = offsets[row + 1];
    T total = transform(row, targets[edge], edge);
    while (++edge < end) {
      constexpr int rows_tried = 8;
      for (int tried = 0; row_end <= edge; row_end = offsets[row + 1])
        row = ++tried < rows_tried ? row + 1 : row_of_edge(offsets, row, last_row, edge);
      total = reduce(total, static_cast<T>(transform(row, targets[edge], edge)));
    }
    return total;
  }
};

}  // namespace detail

/// Calls `body(source, target, edge)` for each edge of a CSR or COO graph, where `edge` is its
/// position in the graph's arrays. Threads share out edges and not rows, so a hub stalls none. It
/// waits only to validate the graph.
template <sparse_graph Graph, class Body>
  requires(Graph::format != graph_format::padded)
void for_each_edge(const executor_of<Graph>& exec, const Graph& graph, Body body) {
  using index = index_of<Graph>;
  using offset = offset_of<Graph>;
  const auto view = detail::trusted_view(exec, graph);
  const index* targets = view.targets.data();
  auto call = detail::callable_on<void>(exec, body);
  if constexpr (Graph::format == graph_format::coo) {
    for_each(
        exec, static_cast<offset>(view.num_edges()),
        detail::edge_visitor<index, offset, decltype(call)>{view.sources.data(), targets, call});
  } else if constexpr (detail::runs_on_gpu<executor_of<Graph>>) {
#ifdef __CUDACC__
    const auto marks =
        detail::mark_rows(exec, view.offsets.data(), view.num_rows, view.num_edges());
    using visitor = detail::marked_edge_visitor<index, offset, decltype(call)>;
    for_each(exec, detail::divide_up(view.num_edges(), visitor::span) * detail::warp_size,
             visitor{{view.offsets.data(), marks.data()}, targets, view.num_edges(), call});
#endif
  } else {
    detail::for_each_chunk(
        detail::backend_of(exec), view.num_edges(), [&](std::size_t first, std::size_t last) {
          detail::walk_edges(view.offsets.data(), view.num_rows, first, last,
                             [=](index row, std::size_t edge) mutable {
                               call(row, targets[edge], static_cast<offset>(edge));
                             });
        });
  }
}

/// Combines `initial` and each `transform(source, target, edge)` of a CSR graph, as
/// `transform_reduce` does. Waits.
template <graph_in_format<graph_format::csr> Graph, class T, class Reduce, class Transform>
T transform_reduce_edges(const executor_of<Graph>& exec, const Graph& graph, T initial,
                         Reduce reduce, Transform transform) {
  constexpr bool is_gpu = detail::runs_on_gpu<executor_of<Graph>>;
  constexpr std::size_t piece_size = is_gpu ? 16 : detail::chunk_size;
  auto view = detail::trusted_view(exec, graph);
  auto combine = detail::callable_on<T>(exec, reduce);
  auto term = detail::callable_on<T>(exec, transform);
  using reducer = detail::piece_reducer<T, decltype(view), decltype(combine), decltype(term)>;
  const reducer total_of{view, piece_size, combine, term};
  const std::size_t pieces = detail::divide_up(view.num_edges(), piece_size);
  if constexpr (is_gpu) {
    return transform_reduce(exec, pieces, initial, reduce, total_of);
  } else {
    array<T> totals(detail::backend_of(exec), pieces);
    detail::run_tasks(totals.executor(), pieces,
                      [&](std::size_t piece) { totals[piece] = reducer(total_of)(piece); });
    for (const T& total : totals) initial = combine(initial, total);
    return initial;
  }
}

}  // namespace sparsewalk
