#pragma once

#include <cstddef>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {

struct launch_shape {
  std::size_t blocks;
  unsigned threads;
  std::size_t shared_bytes = 0;
};

/// For `__launch_bounds__`: the wanted blocks, or as many as any multiprocessor of the target
/// holds.
constexpr unsigned resident_blocks(unsigned threads, unsigned wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  constexpr unsigned most_threads = 1024;
#else
  constexpr unsigned most_threads = 1536;
#endif
  return wanted * threads <= most_threads ? wanted : most_threads / threads;
}

/// Queues a kernel on a stream of the current GPU. Unlike `<<<>>>`, this has a status of its own,
/// so an error that the caller left unread is neither thrown nor cleared.
template <class... Parameters, class... Arguments>
void queue_kernel(cudaStream_t stream, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                  std::size_t shared_bytes, const Arguments&... arguments) {
  const cudaLaunchConfig_t shape{blocks, threads, shared_bytes, stream, nullptr, 0};
  check_cuda(cudaLaunchKernelEx(&shape, kernel, arguments...), "launch a kernel");
}

/// Queues a kernel on the executor's device and stream, unless it has no blocks.
template <class... Parameters, class... Arguments>
void launch_kernel(const cuda_executor& exec, void (*kernel)(Parameters...), launch_shape shape,
                   const Arguments&... arguments) {
  constexpr std::size_t most_blocks = 0x7fffffff;
  if (shape.blocks == 0) return;
  if (shape.blocks > most_blocks) throw device_error("cannot launch ", shape.blocks, " blocks");
  const device_scope scope(exec.device());
  queue_kernel(exec.stream(), kernel, static_cast<unsigned>(shape.blocks), shape.threads,
               shape.shared_bytes, arguments...);
}

inline constexpr unsigned all_lanes = 0xffffffff;

__device__ inline unsigned lane_id() { return threadIdx.x % warp_size; }

__device__ inline std::size_t grid_thread() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

}  // namespace sparsewalk::detail
