#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk {

/// The payload of a graph whose edges carry nothing. Its array is empty.
struct no_payload {};

/// What is known about the targets within each row.
enum class row_order { unknown, sorted, sorted_unique };

/// A view of a graph, or a rectangular matrix, in compressed sparse row form. The edges that leave
/// vertex `v` are numbered from `offsets[v]` up to `offsets[v + 1]`.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
struct csr_view {
  using space = Space;

  Index num_rows = 0;
  Index num_columns = 0;
  span<const Offset, Space> offsets;
  span<const Index, Space> targets;
  span<const Payload, Space> payloads{};
  row_order order = row_order::unknown;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t num_edges() const { return targets.size(); }
};

namespace detail {
template <class Index, class Offset, class Payload, class Space>
void check_csr_sizes(const csr_view<Index, Offset, Payload, Space>& graph) {
  if (std::cmp_less(graph.num_rows, 0) || std::cmp_less(graph.num_columns, 0)) {
    throw invalid_input(
        message("a graph cannot have the shape ", graph.num_rows, " x ", graph.num_columns));
  }
  if (graph.offsets.size() != static_cast<std::size_t>(graph.num_rows) + 1) {
    throw invalid_input(message(graph.num_rows, " rows need one offset more than that, not ",
                                graph.offsets.size()));
  }
  if (std::cmp_greater(graph.num_edges(), std::numeric_limits<Offset>::max())) {
    throw invalid_input(message(graph.num_edges(), " edges are more than the offset type holds"));
  }
  if (!std::is_same_v<Payload, no_payload> && graph.payloads.size() != graph.num_edges()) {
    throw invalid_input(
        message(graph.num_edges(), " edges need as many payloads, not ", graph.payloads.size()));
  }
}
}  // namespace detail

/// Checks a host graph in one pass, and returns the order that its rows have. Throws
/// `invalid_input` naming the row or edge at fault, also when the view claims more order than that.
template <class Index, class Offset, class Payload>
row_order validate(const csr_view<Index, Offset, Payload, host_space>& graph) {
  using detail::message;
  detail::check_csr_sizes(graph);
  const auto rows = static_cast<std::size_t>(graph.num_rows);
  if (graph.offsets[0] != 0 || std::cmp_not_equal(graph.offsets[rows], graph.num_edges())) {
    throw invalid_input(message("offsets must run from 0 to the ", graph.num_edges(),
                                " edges, not from ", graph.offsets[0], " to ",
                                graph.offsets[rows]));
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (graph.offsets[row] > graph.offsets[row + 1]) {
      throw invalid_input(message("row ", row, " ends before it begins"));
    }
  }
  row_order found = row_order::sorted_unique;
  for (std::size_t row = 0; row < rows; ++row) {
    for (Offset edge = graph.offsets[row]; edge < graph.offsets[row + 1]; ++edge) {
      const Index target = graph.targets[edge];
      if (std::cmp_less(target, 0) || target >= graph.num_columns) {
        throw invalid_input(message("edge ", row, " -> ", target, " is out of range: there are ",
                                    graph.num_columns, " columns"));
      }
      if (edge == graph.offsets[row] || target > graph.targets[edge - 1]) continue;
      const bool only_repeats = target == graph.targets[edge - 1] && found != row_order::unknown;
      found = only_repeats ? row_order::sorted : row_order::unknown;
      if (found < graph.order) {
        throw invalid_input(message("row ", row, " is not in the order that the graph claims"));
      }
    }
  }
  return found;
}

/// Owns a graph in compressed sparse row form.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
class csr_graph {
 public:
  using space = Space;
  using view_type = csr_view<Index, Offset, Payload, Space>;

  /// Takes over the arrays, and checks only that their sizes agree. `make_csr` checks everything.
  csr_graph(Index num_rows, Index num_columns, array<Offset, Space> offsets,
            array<Index, Space> targets, array<Payload, Space> payloads,
            row_order order = row_order::unknown)
      : num_rows_(num_rows),
        num_columns_(num_columns),
        offsets_(std::move(offsets)),
        targets_(std::move(targets)),
        payloads_(std::move(payloads)),
        order_(order) {
    detail::check_csr_sizes(view());
  }

  [[nodiscard]] Index num_rows() const { return num_rows_; }
  [[nodiscard]] Index num_columns() const { return num_columns_; }
  [[nodiscard]] std::size_t num_edges() const { return targets_.size(); }
  [[nodiscard]] row_order order() const { return order_; }

  [[nodiscard]] const array<Offset, Space>& offsets() const { return offsets_; }
  [[nodiscard]] const array<Index, Space>& targets() const { return targets_; }
  [[nodiscard]] const array<Payload, Space>& payloads() const { return payloads_; }

  [[nodiscard]] view_type view() const {
    return {num_rows_, num_columns_, offsets_.view(), targets_.view(), payloads_.view(), order_};
  }

 private:
  Index num_rows_;
  Index num_columns_;
  array<Offset, Space> offsets_;
  array<Index, Space> targets_;
  array<Payload, Space> payloads_;
  row_order order_;
};

/// Validates host arrays, and copies them into a graph in the executor's memory space. Waits.
template <executor Executor, class Index, class Offset, class Payload = no_payload>
csr_graph<Index, Offset, Payload, typename Executor::space> make_csr(
    const Executor& exec, std::type_identity_t<Index> num_rows,
    std::type_identity_t<Index> num_columns, const std::vector<Offset>& offsets,
    const std::vector<Index>& targets, const std::vector<Payload>& payloads = {}) {
  const row_order order =
      validate(csr_view<Index, Offset, Payload>{num_rows, num_columns, offsets, targets, payloads});
  return {num_rows,
          num_columns,
          copy_to(exec, offsets),
          copy_to(exec, targets),
          copy_to(exec, payloads),
          order};
}

/// A copy of a graph in the executor's memory space. Waits.
template <executor Executor, class Index, class Offset, class Payload, class Space>
csr_graph<Index, Offset, Payload, typename Executor::space> copy_to(
    const Executor& exec, const csr_graph<Index, Offset, Payload, Space>& from) {
  return {from.num_rows(),
          from.num_columns(),
          copy_to(exec, from.offsets()),
          copy_to(exec, from.targets()),
          copy_to(exec, from.payloads()),
          from.order()};
}

}  // namespace sparsewalk
