#pragma once

// The least time in which a GPU's shared memory could feed the solver.

#include <cuda_runtime_api.h>

#include "marginalized/batch/batch_storage.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::bench {

/// An iteration reads one value for each pair of edges, and moves five for each pair of vertices,
/// of the merged graphs. A multiprocessor moves 128 bytes a clock.
inline double solver_floor_ms(const cuda_executor& gpu, const graph_batch<>& first,
                              const graph_batch<>& second, double iterations,
                              std::size_t value_bytes) {
  const auto mean_sizes = [](const graph_batch<>& batch) {
    const auto& arrays = detail::batch_storage::selection_of(batch).storage.merged().arrays();
    const auto graphs = static_cast<double>(arrays.num_graphs());
    return std::pair(arrays.vertex_offsets.back() / graphs,
                     static_cast<double>(arrays.targets.size()) / graphs);
  };
  const auto [vertices, edges] = mean_sizes(first);
  const auto [other_vertices, other_edges] = mean_sizes(second);
  const double values = iterations * (edges * other_edges + 5 * vertices * other_vertices);
  int clocks_per_ms = 0;
  detail::check_cuda(cudaDeviceGetAttribute(&clocks_per_ms, cudaDevAttrClockRate, gpu.device()),
                     "read the clock rate");
  return values * static_cast<double>(value_bytes) /
         (128.0 * gpu.properties().multiprocessors * clocks_per_ms);
}

}  // namespace sparsewalk::bench
