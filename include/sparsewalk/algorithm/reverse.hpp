#pragma once

// The reverse of a graph has an edge j -> i, with its payload, for each edge i -> j: it is the
// transposed matrix. Nothing is dropped or merged, and each reversed row lists its edges in their
// original order, so both backends give the same bytes. Time and memory are linear. All calls wait.

#include <cstdint>

#include "sparsewalk/graph/convert.hpp"

namespace sparsewalk {

template <class Graph, class Position>
struct reversal {
  Graph graph;
  /// For each of `graph`'s targets, the position of the original edge, or -1 for a hole.
  array<Position, typename Graph::space> permutation;
};

/// The caller's arrays for a reverse in CSR form.
template <class Index, class Offset, class Payload, memory_space Space>
struct reverse_output {
  span<Offset, Space> offsets;
  span<Index, Space> targets;
  span<Payload, Space> payloads{};
  /// Not written if it is empty.
  span<Offset, Space> permutation{};
};

namespace detail {

/// `permutation` may be null.
template <class Graph>
void reverse_edges(const executor_of<Graph>& exec, const Graph& graph, raw_payloads payloads,
                   offset_of<Graph>* out_offsets, index_of<Graph>* out_targets, void* out_payloads,
                   offset_of<Graph>* permutation);
template <class Graph>
raw_padded_of<Graph> reverse_padded(const executor_of<Graph>& exec, const Graph& graph,
                                    raw_payloads payloads,
                                    array_on<Graph, std::int64_t>* permutation);
template <class Position, class Space>
void gather_checked(const executor_for<Space>& exec, span<const Position, Space> positions,
                    raw_payloads from, std::size_t from_count, void* to);

template <class Graph>
using permutation_of = array_on<Graph, std::conditional_t<Graph::format == graph_format::padded,
                                                          std::int64_t, offset_of<Graph>>>;

/// The reverse as the owner of a `Like`. It replaces `permutation`, unless that is null.
template <class Like, class Graph>
graph_owner<Like> reversed(const executor_of<Graph>& exec, const Graph& graph,
                           permutation_of<Graph>* permutation = nullptr) {
  const auto view = trusted_view(exec, graph);
  if constexpr (Graph::format == graph_format::padded) check_hole(view.hole, view.num_rows);
  return rebuilt(
      exec, view, Like{}, [&]<class Pattern>(const Pattern& pattern, raw_payloads payloads) {
        if constexpr (Pattern::format == graph_format::padded) {
          return reverse_padded(exec, pattern, payloads, permutation);
        } else {
          // A CSR graph's edges are in the order of their sources, whatever their targets.
          const row_order least =
              Pattern::format == graph_format::csr ? row_order::sorted : row_order::unknown;
          const std::size_t edges = pattern.num_edges();
          raw_csr_of<Pattern> made{pattern.num_columns,
                                   pattern.num_rows,
                                   {exec, std::size_t{1} + pattern.num_columns},
                                   {exec, edges},
                                   {exec, edges * payloads.size},
                                   std::max(pattern.order, least)};
          if (permutation != nullptr) *permutation = {exec, edges};
          reverse_edges(exec, pattern, payloads, made.offsets.data(), made.targets.data(),
                        made.payloads.data(),
                        permutation != nullptr ? erased(permutation->data()) : nullptr);
          return made;
        }
      });
}

}  // namespace detail

/// Sets `out[i]` to `values[permutation[i]]`, or to zero bytes where that is -1. With a reversal's
/// permutation, it reverses new payloads on the same structure. Throws `invalid_input` for any
/// other position outside `values`. Waits.
template <executor Executor, sized_vector Permutation, sized_vector Values, any_vector Output>
void gather_into(const Executor& exec, const Permutation& permutation, const Values& values,
                 Output&& out) {
  using position = element_of<Permutation>;
  using value = element_of<Values>;
  static_assert(std::is_integral_v<position> && (sizeof(position) == 4 || sizeof(position) == 8),
                "positions are integers of 32 or 64 bits");
  static_assert(std::is_same_v<stored_as<Output, value>, value>, "the output has the values' type");
  const detail::staged_input positions(exec, permutation);
  const detail::staged_input from(exec, values);
  const detail::erased_payloads payloads(from.view);
  detail::write_output<value>(exec, "the output", out, positions.view.size(), [&](auto to) {
    if (detail::overlap(from.view, to) || detail::overlap(positions.view, to))
      throw invalid_input("the output overlaps the input");
    payloads.move_into(to, [&](void* memory) {
      detail::gather_checked(exec, detail::erased(positions.view), payloads.get(), from.view.size(),
                             memory);
    });
  });
  exec.wait();
}

/// The reverse, in the graph's own format. A COO result is listed row by row. A padded one is
/// packed from slot 0, is as wide as the largest in-degree, and has zero bytes as a hole's payload;
/// if that cannot fit in memory, `out_of_memory` is thrown before it is allocated.
template <sparse_graph Graph>
auto reverse(const executor_of<Graph>& exec, const Graph& graph) {
  return detail::reversed<detail::view_like<Graph>>(exec, graph);
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto reverse(const Graph& graph) {
  return reverse(detail::default_executor(graph), graph);
}

/// The reverse of a graph of any format, as CSR. Use it for a padded graph that has a hub.
template <sparse_graph Graph>
auto reverse_to_csr(const executor_of<Graph>& exec, const Graph& graph) {
  if constexpr (Graph::format == graph_format::padded) {
    return reverse(exec, to_csr(exec, graph));
  } else {
    return detail::reversed<with_types_of<csr_view, Graph>>(exec, graph);
  }
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto reverse_to_csr(const Graph& graph) {
  return reverse_to_csr(detail::default_executor(graph), graph);
}

/// A `reversal`: what `reverse` gives, and the permutation for `gather_into`. Its elements are the
/// graph's offsets, or `std::int64_t` for a padded graph.
template <sparse_graph Graph>
auto reverse_with_permutation(const executor_of<Graph>& exec, const Graph& graph) {
  detail::permutation_of<Graph> permutation(exec, 0);
  auto reversed = detail::reversed<detail::view_like<Graph>>(exec, graph, &permutation);
  return reversal<decltype(reversed), element_of<decltype(permutation)>>{std::move(reversed),
                                                                         std::move(permutation)};
}

/// The same, on the graph's executor.
template <sparse_graph Graph>
auto reverse_with_permutation(const Graph& graph) {
  return reverse_with_permutation(detail::default_executor(graph), graph);
}

/// Writes the reverse of a CSR or COO graph into the caller's CSR arrays, which must have the right
/// lengths and must not overlap the graph, or else `invalid_input` is thrown.
template <sparse_graph Graph>
  requires(Graph::format != graph_format::padded)
void reverse_into(const executor_of<Graph>& exec, const Graph& graph,
                  const with_types_of<reverse_output, Graph>& out) {
  const auto view = detail::trusted_view(exec, graph);
  detail::check_length("the output's offsets", out.offsets.size(),
                       std::size_t{1} + view.num_columns);
  detail::check_length("the output's targets", out.targets.size(), view.num_edges());
  detail::check_length("the output's payloads", out.payloads.size(), view.payloads.size());
  if (!out.permutation.empty())
    detail::check_length("the permutation", out.permutation.size(), view.num_edges());
  const auto is_overwritten = [&](auto input) {
    return detail::overlap(input, out.offsets) || detail::overlap(input, out.targets) ||
           detail::overlap(input, out.payloads) || detail::overlap(input, out.permutation);
  };
  if (is_overwritten(detail::row_array(view)) || is_overwritten(view.targets) ||
      is_overwritten(view.payloads))
    throw invalid_input("the output overlaps the graph");
  const detail::erased_payloads payloads(view.payloads);
  payloads.move_into(out.payloads, [&](void* memory) {
    detail::reverse_edges(
        exec, detail::pattern_of(view), payloads.get(), detail::erased(out.offsets.data()),
        detail::erased(out.targets.data()), memory,
        out.permutation.empty() ? nullptr : detail::erased(out.permutation.data()));
  });
  exec.wait();
}

}  // namespace sparsewalk
