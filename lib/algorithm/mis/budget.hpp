#pragma once

// In some orders each choice depends on the one before, and a grid pays a barrier for each. So a
// job counts its work, and gives up when one CPU thread would have been the quicker.

#include "sparsewalk/primitives/cooperative_grid.hpp"

namespace sparsewalk::detail {

/// How many times as fast as one CPU thread the grid goes through a graph.
inline std::int64_t grid_speedup(const host_executor& exec) { return 4 + exec.threads(); }
inline std::int64_t grid_speedup(const cuda_executor& /*exec*/) { return 32; }

/// How many edges the grid could visit in the time of one barrier.
inline std::int64_t barrier_cost(const host_executor& exec) { return 500 * exec.threads(); }
inline std::int64_t barrier_cost(const cuda_executor& /*exec*/) { return 200'000; }

/// The work that a job may still do, in edges visited.
struct work_budget {
  static constexpr std::int64_t free_barriers = 500;

  template <class Graph>
  work_budget(const executor_of<Graph>& exec, const Graph& graph)
      : per_barrier(barrier_cost(exec)),
        per_row(1 + graph.num_edges() / (graph.num_rows + std::size_t{1})),
        left(grid_speedup(exec) * (graph.num_rows + graph.num_edges()) +
             free_barriers * per_barrier) {}

  /// For one call on the grid, over some indices or the edges of some rows.
  SPARSEWALK_HOST_DEVICE void spend(std::int64_t indices, std::int64_t rows = 0) {
    left -= per_barrier + indices + rows * per_row;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_spent() const { return left < 0; }

  std::int64_t per_barrier;
  std::int64_t per_row;
  std::int64_t left;
};

}  // namespace sparsewalk::detail
