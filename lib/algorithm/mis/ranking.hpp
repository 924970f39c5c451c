#pragma once

// Turns each kind of vertex order into priorities.

#include <cmath>
#include <cstring>

#include "algorithm/mis/priority.hpp"
#include "primitives/ascending.hpp"
#include "sparsewalk/algorithm/independent_set.hpp"

namespace sparsewalk::detail {

/// The graph's rows are sorted and have no parallel edges.
template <class Index, class Offset, class Space>
array<std::uint64_t, Space> keys_by_degree(const executor_for<Space>& exec,
                                           const csr_pattern<Index, Offset, Space>& graph) {
  const Offset* offsets = graph.offsets.data();
  const Index* targets = graph.targets.data();
  return tabulate<std::uint64_t>(
      exec, graph.num_rows, SPARSEWALK_LAMBDA(std::size_t row) {
        const auto vertex = static_cast<Index>(row);
        const Offset end = offsets[row + 1];
        const Offset loop =
            partition_point(offsets[row], end, [&](Offset edge) { return targets[edge] < vertex; });
        return ~static_cast<std::uint64_t>(end - offsets[row] -
                                           (loop < end && targets[loop] == vertex ? 1 : 0));
      });
}

template <class Space>
array<std::uint64_t, Space> keys_by_value(const executor_for<Space>& exec,
                                          span<const double, Space> priorities) {
  const double* values = priorities.data();
  const std::size_t fault = find_index(
      exec, priorities.size(),
      SPARSEWALK_LAMBDA(std::size_t vertex) { return std::isnan(values[vertex]); });
  if (fault < priorities.size())
    throw invalid_input(message("the priority of vertex ", fault, " is NaN"));
  return tabulate<std::uint64_t>(
      exec, priorities.size(), SPARSEWALK_LAMBDA(std::size_t vertex) {
        // Magnitudes are ordered as their bits are. Both zeros get one key.
        constexpr std::uint64_t sign = std::uint64_t{1} << 63;
        std::uint64_t bits = 0;
        std::memcpy(&bits, values + vertex, sizeof bits);
        return bits < sign ? sign + bits : sign - (bits - sign);
      });
}

template <class Executor>
void draw_priorities(const Executor& exec, std::uint64_t seed,
                     span<std::uint32_t, device_space> out) {
  generate(
      exec, out.data(), out.size(), SPARSEWALK_LAMBDA(std::size_t vertex) {
        return random_priority(seed, static_cast<vertex_id>(vertex));
      });
}

inline std::uint32_t rank_step(std::size_t vertices) {
  return static_cast<std::uint32_t>((priority_count - 1) / max<std::size_t>(vertices, 1));
}

/// The values of a `priority_table`.
template <class Index, class Offset, class Space>
array<std::uint32_t, Space> make_priorities(const executor_for<Space>& exec,
                                            const csr_pattern<Index, Offset, Space>& graph,
                                            const independent_set_options<Space>& options) {
  const std::size_t count = graph.num_rows;
  if (options.order == vertex_order::given) {
    check_length("the priorities", options.priorities.size(), count);
  } else if (!options.priorities.empty()) {
    throw invalid_input("there are priorities, but the order is not vertex_order::given");
  }
  if (options.order == vertex_order::index) return {exec, 0};
  array<std::uint32_t, Space> priorities(exec, count);
  if (options.order == vertex_order::random) {
    draw_priorities(exec, options.seed, priorities.view());
    return priorities;
  }
  const auto order = ascending(exec, options.order == vertex_order::degree
                                         ? keys_by_degree(exec, graph)
                                         : keys_by_value(exec, options.priorities));
  const std::int32_t* vertices = order.data();
  std::uint32_t* out = priorities.data();
  const std::uint32_t step = rank_step(count);
  for_each_index(
      exec, count, SPARSEWALK_LAMBDA(std::size_t rank) {
        out[vertices[rank]] = ~(static_cast<std::uint32_t>(count - 1 - rank) * step);
      });
  return priorities;
}

/// The vertices by ascending priority, or none for the order of their numbers.
template <class Executor>
array_on<Executor, std::int32_t> by_priority(const Executor& exec,
                                             const array_on<Executor, std::uint32_t>& priorities) {
  const std::uint32_t* values = priorities.data();
  return ascending(exec, tabulate<std::uint64_t>(
                             exec, priorities.size(), SPARSEWALK_LAMBDA(std::size_t vertex) {
                               return std::uint64_t{values[vertex]};
                             }));
}

}  // namespace sparsewalk::detail
