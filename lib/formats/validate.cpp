#pragma once

// Finds in parallel whether a graph is sound, and how its rows are ordered.

#include "sparsewalk/graph/validate.hpp"
#include "primitives/loops.hpp"

namespace sparsewalk::detail {

/// Counts of faults, and of edges whose target is below or equal to that of the edge before.
struct findings {
  std::int64_t faults;
  std::int64_t descents;
  std::int64_t repeats;

  SPARSEWALK_HOST_DEVICE findings operator+(const findings& other) const {
    return {faults + other.faults, descents + other.descents, repeats + other.repeats};
  }

  [[nodiscard]] std::optional<row_order> order() const {
    if (faults != 0) return std::nullopt;
    if (descents != 0) return row_order::unknown;
    return repeats != 0 ? row_order::sorted : row_order::sorted_unique;
  }
};

template <class Index>
SPARSEWALK_HOST_DEVICE bool is_outside(Index index, Index count) {
  return index < 0 || index >= count;
}

template <class Index, class Offset, class Space>
std::optional<row_order> inspection<Index, Offset, Space>::of(
    const executor_for<Space>& exec, const csr_pattern<Index, Offset, Space>& graph) {
  const Offset* offsets = graph.offsets.data();
  const Index* targets = graph.targets.data();
  const std::size_t rows = graph.num_rows;
  const auto edges = static_cast<Offset>(graph.num_edges());
  const Index columns = graph.num_columns;
  // Every edge is compared with the one before, and then those that begin a row are taken out
  // again.
  const findings in_edges = reduce_over(
      exec, edges, findings{}, plus{}, SPARSEWALK_LAMBDA(std::size_t edge) {
        const Index before = edge > 0 ? targets[edge - 1] : -1;
        return findings{is_outside(targets[edge], columns), targets[edge] < before,
                        targets[edge] == before};
      });
  const findings in_rows = reduce_over(
      exec, rows + 1, findings{}, plus{}, SPARSEWALK_LAMBDA(std::size_t row) {
        const Offset first = offsets[row];
        const Offset last = row < rows ? offsets[row + 1] : edges;
        if (first < 0 || first > last || last > edges || (row == 0 && first != 0) ||
            (row == rows && first != edges))
          return findings{1, 0, 0};
        if (first == 0 || first == last) return findings{};
        return findings{0, targets[first] < targets[first - 1] ? -1 : 0,
                        targets[first] == targets[first - 1] ? -1 : 0};
      });
  return (in_edges + in_rows).order();
}

template <class Index, class Offset, class Space>
std::optional<row_order> inspection<Index, Offset, Space>::of(
    const executor_for<Space>& exec, const coo_pattern<Index, Offset, Space>& graph) {
  const Index* sources = graph.sources.data();
  const Index* targets = graph.targets.data();
  return reduce_over(
             exec, graph.num_edges(), findings{}, plus{},
             SPARSEWALK_LAMBDA(std::size_t edge) {
               const bool is_fault = is_outside(sources[edge], graph.num_rows) ||
                                     is_outside(targets[edge], graph.num_columns);
               if (edge == 0 || sources[edge] != sources[edge - 1])
                 return findings{is_fault, edge > 0 && sources[edge] < sources[edge - 1], 0};
               return findings{is_fault, targets[edge] < targets[edge - 1],
                               targets[edge] == targets[edge - 1]};
             })
      .order();
}

template <class Index, class Offset, class Space>
std::optional<row_order> inspection<Index, Offset, Space>::of(
    const executor_for<Space>& exec, const padded_pattern<Index, Offset, Space>& graph) {
  const std::size_t count = graph.targets.size();
  const std::size_t fault = find_index(
      exec, count, SPARSEWALK_LAMBDA(std::size_t at) {
        const Index target = graph.targets.data()[at];
        return target != graph.hole && is_outside(target, graph.num_columns);
      });
  return fault == count ? std::optional(row_order::unknown) : std::nullopt;
}

}  // namespace sparsewalk::detail
