#pragma once

#include "sparsewalk/detail/cuda/launch.cuh"
#include "sparsewalk/detail/kernel/custom_function.hpp"

namespace sparsewalk::detail {

inline constexpr unsigned max_table_threads = 256;

template <class Evaluator>
__global__ void __launch_bounds__(max_table_threads)
    fill_tables(const table_request* const* lists, const __grid_constant__ Evaluator evaluator) {
  for (const table_request* next = lists[blockIdx.x]; next != nullptr; next = next->next) {
    const table_request table = *next;
    table.fill(evaluator, threadIdx.x, blockDim.x);
  }
}

/// The stream's device must be the current one.
template <class Evaluator>
void launch_tables(const Evaluator& evaluator, const table_launch& launch) {
  const unsigned threads = launch.threads < max_table_threads ? launch.threads : max_table_threads;
  queue_kernel(launch.stream, fill_tables<Evaluator>, launch.blocks, threads, 0, launch.lists,
               evaluator);
}

}  // namespace sparsewalk::detail
