#pragma once

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/owner.hpp"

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

/// Checks a host graph in one pass, and returns the order that its rows have. Throws
/// `invalid_input` naming the row or edge at fault, also when the view claims more order than that.
template <class Index, class Offset, class Payload>
row_order validate(const csr_view<Index, Offset, Payload, host_space>& graph) {
  detail::check_sizes(graph);
  const auto rows = static_cast<std::size_t>(graph.num_rows);
  if (graph.offsets[0] != 0 || std::cmp_not_equal(graph.offsets[rows], graph.num_edges())) {
    throw invalid_input("offsets must run from 0 to the ", graph.num_edges(), " edges, not from ",
                        graph.offsets[0], " to ", graph.offsets[rows]);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (graph.offsets[row] > graph.offsets[row + 1]) {
      throw invalid_input("row ", row, " ends before it begins");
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
        throw invalid_input("row ", row, " is not in the order that the graph claims");
      }
    }
  }
  return found;
}

/// Owns a graph in compressed sparse row form.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
using csr_graph = graph_owner<csr_view<Index, Offset, Payload, Space>>;

/// Validates host arrays, and copies them into a graph in the executor's memory space. Waits.
template <executor Executor, class Index, class Offset, class Payload = no_payload>
auto make_csr(const Executor& exec, extent<Index> num_rows, extent<Index> num_columns,
              const std::vector<Offset>& offsets, const std::vector<Index>& targets,
              const std::vector<Payload>& payloads = {}) {
  return detail::checked_copy(
      exec, csr_view<Index, Offset, Payload>{num_rows, num_columns, offsets, targets, payloads});
}

}  // namespace sparsewalk
