#pragma once

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk {

/// A view of a graph, or a rectangular matrix, in compressed sparse row form. The edges that leave
/// vertex `v` are numbered from `offsets[v]` up to `offsets[v + 1]`.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
struct csr_view {
  static constexpr graph_format format = graph_format::csr;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;

  Index num_rows = 0;
  Index num_columns = 0;
  span<const Offset, Space> offsets;
  span<const Index, Space> targets;
  span<const Payload, Space> payloads{};
  row_order order = row_order::unknown;
  /// Every algorithm first validates a view that is not trusted. `validated` sets this.
  bool trusted = false;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t num_edges() const { return targets.size(); }
  [[nodiscard]] csr_view view() const { return *this; }
};

namespace detail {
template <class Index, class Offset, class Payload, class Space>
void check_sizes(const csr_view<Index, Offset, Payload, Space>& graph) {
  check_shape_and_payloads(graph);
  if (graph.offsets.size() != static_cast<std::size_t>(graph.num_rows) + 1) {
    throw invalid_input(message(+graph.num_rows, " rows need one offset more than that, not ",
                                graph.offsets.size()));
  }
  check_edge_count<Offset>(graph.num_edges());
}
}  // namespace detail

/// Checks a host graph in one pass, and returns the order that its rows have. Throws
/// `invalid_input` naming the row or edge at fault, also when the view claims more order than that.
template <class Index, class Offset, class Payload>
row_order validate(const csr_view<Index, Offset, Payload, host_space>& graph) {
  using text::message;
  detail::check_sizes(graph);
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
      detail::check_target(row, target, graph.num_columns);
      if (edge == graph.offsets[row] || target > graph.targets[edge - 1]) continue;
      found = detail::weaker_order(found, target == graph.targets[edge - 1]);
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
class csr_graph : public detail::graph_types<graph_format::csr, Index, Offset, Payload, Space> {
 public:
  using view_type = csr_view<Index, Offset, Payload, Space>;

  /// Takes over the arrays, and checks that their sizes agree. Unless they are `trusted`, every
  /// algorithm validates them.
  csr_graph(detail::extent<Index> num_rows, detail::extent<Index> num_columns,
            array<Offset, Space> offsets, array<Index, Space> targets,
            array<Payload, Space> payloads, row_order order = row_order::unknown,
            bool trusted = false)
      : num_rows_(num_rows),
        num_columns_(num_columns),
        offsets_(std::move(offsets)),
        targets_(std::move(targets)),
        payloads_(std::move(payloads)),
        order_(order),
        trusted_(trusted) {
    detail::check_sizes(view());
  }

  [[nodiscard]] const executor_for<Space>& executor() const { return targets_.executor(); }
  [[nodiscard]] Index num_rows() const { return num_rows_; }
  [[nodiscard]] Index num_columns() const { return num_columns_; }
  [[nodiscard]] std::size_t num_edges() const { return targets_.size(); }
  [[nodiscard]] row_order order() const { return order_; }

  [[nodiscard]] const array<Offset, Space>& offsets() const& { return offsets_; }
  [[nodiscard]] const array<Index, Space>& targets() const& { return targets_; }
  [[nodiscard]] const array<Payload, Space>& payloads() const& { return payloads_; }
  // A temporary hands its arrays over, so that they outlive it.
  [[nodiscard]] array<Offset, Space> offsets() && { return std::move(offsets_); }
  [[nodiscard]] array<Index, Space> targets() && { return std::move(targets_); }
  [[nodiscard]] array<Payload, Space> payloads() && { return std::move(payloads_); }

  [[nodiscard]] view_type view() const& {
    return {num_rows_,        num_columns_, offsets_.view(), targets_.view(),
            payloads_.view(), order_,       trusted_};
  }
  void view() const&& = delete;  // It would dangle: name the graph first.

 private:
  Index num_rows_;
  Index num_columns_;
  array<Offset, Space> offsets_;
  array<Index, Space> targets_;
  array<Payload, Space> payloads_;
  row_order order_;
  bool trusted_;
};

/// Validates host arrays, and copies them into a graph in the executor's memory space. Waits.
template <executor Executor, class Index, class Offset, class Payload = no_payload>
csr_graph<Index, Offset, Payload, typename Executor::space> make_csr(
    const Executor& exec, detail::extent<Index> num_rows, detail::extent<Index> num_columns,
    const std::vector<Offset>& offsets, const std::vector<Index>& targets,
    const std::vector<Payload>& payloads = {}) {
  const row_order order =
      validate(csr_view<Index, Offset, Payload>{num_rows, num_columns, offsets, targets, payloads});
  return {num_rows,
          num_columns,
          copy_to(exec, offsets),
          copy_to(exec, targets),
          copy_to(exec, payloads),
          order,
          true};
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
          from.order(),
          from.view().trusted};
}

}  // namespace sparsewalk
