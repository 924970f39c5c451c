#pragma once

// Finds an independent set on the executor's grid. If that gives up, a GPU tries a wavefront, and
// the last resort is one CPU thread.

#include <bit>
#include <cmath>
#include <optional>

#include "algorithm/mis/host/serial.hpp"
#include "algorithm/mis/mis.hpp"
#include "algorithm/mis/neighbour_selection.hpp"
#include "algorithm/mis/ranking.hpp"
#ifdef __CUDACC__
#include "algorithm/mis/cuda/wavefront.cuh"
#endif

namespace sparsewalk::detail {

/// A value for each vertex, which is above k for the members, or nothing if the grid gave up.
template <class Graph>
std::optional<array_on<Graph, std::uint32_t>> select_on_grid(const undirected<Graph>& on,
                                                             priority_table priority,
                                                             const std::uint8_t* eligible) {
  constexpr bool is_cpu = !runs_on_gpu<executor_of<Graph>>;
  // In the order of their numbers, one thread that streams through memory beats any number of them.
  if (is_cpu && priority.values == nullptr) return std::nullopt;
  const std::size_t count = on.vertices;
  const work_budget budget(on.exec, on.graph);
  array_on<Graph, std::uint32_t> reach(on.exec, count);
  const auto run = [&](const auto& job) {
    return run_on_grid(on.exec, on.graph, job) ? std::optional(std::move(reach)) : std::nullopt;
  };
  array_on<Graph, vertex_id> lists(on.exec, (on.k == 1 ? 2 : 4) * count);
  if (on.k == 1)
    return run(neighbour_selection<Graph>{on.graph, priority, eligible, budget, reach.data(),
                                          lists.data()});
  array_on<Graph, std::uint64_t> labels(on.exec, count);
  array_on<Graph, std::uint8_t> is_beaten(on.exec, count);
  array_on<Graph, std::uint32_t> listed_at(on.exec, on.k > 2 ? count : 0);
  // The first round has about one candidate for as many vertices as lie within k edges of one.
  const double size = static_cast<double>(count) + 1;
  const double ball =
      min(std::pow(1 + static_cast<double>(on.graph.num_edges()) / size, on.k), size);
  const auto admitted = static_cast<std::uint64_t>(static_cast<double>(priority_count) / ball);
  const auto vertex_bits = static_cast<int>(std::bit_width(count));
  return run(greedy_selection{on.vertices, on.k, priority, eligible, budget, admitted, vertex_bits,
                              reach.data(), labels.data(), is_beaten.data(), listed_at.data(),
                              lists.data()});
}

/// Waits.
template <class Graph, class Space>
independent_set<index_of<Graph>, Space> select_members(const undirected<Graph>& on,
                                                       ranking<Space>& ranks) {
  const std::uint32_t k = on.k;
  auto found = select_on_grid(on, ranks.table(), on.mask);
#ifdef __CUDACC__
  if (!found) found = select_by_wavefront(on, ranks);
#endif
  if (found) {
    const std::uint32_t* reach = found->data();
    const auto is_member = [=] SPARSEWALK_LAMBDA(std::size_t vertex) { return reach[vertex] > k; };
    return {copy_if(on.exec, on.graph.num_rows, is_member), false};
  }
  const auto select = [&](const host_executor& cpu, auto graph, auto order, auto mask) {
    return select_serially(cpu, graph, k, order, mask);
  };
  const span<const std::uint8_t, Space> mask(on.mask, on.mask != nullptr ? on.vertices : 0);
  return {on_host(on.exec, select, on.graph, serial_order(on.exec, ranks, on.mask), mask), true};
}

}  // namespace sparsewalk::detail
