// Finds in parallel whether a graph is sound, and how its rows are ordered.

#include "sparsewalk/graph/validate.hpp"

#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/reduce.hpp"

namespace sparsewalk::detail {

/// Counts of faults, and of edges whose target is below or equal to that of the edge before.
struct findings {
  std::int64_t faults;
  std::int64_t descents;
  std::int64_t repeats;

  SPARSEWALK_HOST_DEVICE findings operator+(const findings& other) const {
    return {faults + other.faults, descents + other.descents, repeats + other.repeats};
  }
};

template <class Index>
SPARSEWALK_HOST_DEVICE bool is_outside(Index index, Index count) {
  return index < 0 || index >= count;
}

/// Every edge is compared with the one before it. Then the comparisons across the start of a row,
/// which say nothing of order, are taken out again.
template <class Index, class Offset, class Space>
findings findings_of(const executor_for<Space>& exec,
                     const csr_view<Index, Offset, no_payload, Space>& graph) {
  const auto targets = graph.targets;
  const std::size_t rows = graph.num_rows;
  const auto edges = static_cast<Offset>(graph.num_edges());
  const auto of_edge = [=] SPARSEWALK_LAMBDA(std::size_t edge) {
    const Index before = edge > 0 ? targets[edge - 1] : -1;
    return findings{is_outside(targets[edge], graph.num_columns), targets[edge] < before,
                    targets[edge] == before};
  };
  const auto of_row = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    const Offset first = graph.offsets[row];
    const Offset last = row < rows ? graph.offsets[row + 1] : edges;
    if (first < 0 || first > last || last > edges || (row == 0 && first != 0) ||
        (row == rows && first != edges))
      return findings{1, 0, 0};
    if (first == 0 || first == last) return findings{};
    return findings{0, targets[first] < targets[first - 1] ? -1 : 0,
                    targets[first] == targets[first - 1] ? -1 : 0};
  };
  return transform_reduce(exec, targets.size(), findings{}, plus{}, of_edge) +
         transform_reduce(exec, rows + 1, findings{}, plus{}, of_row);
}

template <class Index, class Offset, class Space>
findings findings_of(const executor_for<Space>& exec,
                     const coo_view<Index, Offset, no_payload, Space>& graph) {
  const auto sources = graph.sources;
  const auto targets = graph.targets;
  const auto of_edge = [=] SPARSEWALK_LAMBDA(std::size_t edge) {
    const bool is_fault =
        is_outside(sources[edge], graph.num_rows) || is_outside(targets[edge], graph.num_columns);
    if (edge == 0 || sources[edge] != sources[edge - 1])
      return findings{is_fault, edge > 0 && sources[edge] < sources[edge - 1], 0};
    return findings{is_fault, targets[edge] < targets[edge - 1],
                    targets[edge] == targets[edge - 1]};
  };
  return transform_reduce(exec, targets.size(), findings{}, plus{}, of_edge);
}

/// A padded graph has no order, so it is reported as having one edge out of order.
template <class Index, class Offset, class Space>
findings findings_of(const executor_for<Space>& exec,
                     const padded_view<Index, Offset, no_payload, Space>& graph) {
  const auto is_fault = [=] SPARSEWALK_LAMBDA(Index target) {
    return target != graph.hole && is_outside(target, graph.num_columns);
  };
  return {find_if(exec, graph.targets, is_fault) < graph.targets.size(), 1, 0};
}

template <class Graph>
std::optional<row_order> inspect(const executor_of<Graph>& exec, const Graph& graph) {
  const findings found = findings_of(exec, graph);
  if (found.faults != 0) return std::nullopt;
  if (found.descents != 0) return row_order::unknown;
  return found.repeats != 0 ? row_order::sorted : row_order::sorted_unique;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(inspect, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(inspect, coo_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(inspect, padded_pattern)

}  // namespace sparsewalk::detail
