#pragma once

#include "marginalized/solver/cuda/launch.hpp"
#include "sparsewalk/detail/cuda/launch.cuh"

namespace sparsewalk::detail {

__device__ __forceinline__ int thread_rank() { return threadIdx.y * blockDim.x + threadIdx.x; }
__device__ __forceinline__ int block_threads() { return blockDim.x * blockDim.y; }

/// Sums a value over a block, in a fixed order, and gives every thread the same bits. CUB's block
/// reduction needs the block's size at compile time, which here depends on the pair.
///
/// Each call is one barrier: calls alternate between two buffers, so none waits for the last one's
/// readers.
class block_sum {
 public:
  /// `buffers` has `warp_sum_bytes` of shared memory for each warp.
  __device__ explicit block_sum(std::byte* buffers)
      : partials_(reinterpret_cast<double*>(buffers)) {}

  template <class T>
  __device__ __forceinline__ T operator()(T value) {
#pragma unroll
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(all_lanes, value, distance);
    }
    const int warps = block_threads() / warp_size;
    if (warps == 1) {
      __syncwarp();
      return value;
    }
    first_ = warps - first_;
    const auto partial = [&](int warp) { return reinterpret_cast<T*>(partials_ + first_ + warp); };
    if (threadIdx.x % warp_size == 0) *partial(thread_rank() / warp_size) = value;
    __syncthreads();
    T sum = 0;
#pragma unroll 2
    for (int warp = 0; warp < warps; ++warp) sum += *partial(warp);
    return sum;
  }

 private:
  double* partials_;
  int first_ = 0;
};

}  // namespace sparsewalk::detail
