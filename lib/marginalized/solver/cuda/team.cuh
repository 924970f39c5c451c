#pragma once

// A *team* is the threads that solve one pair. Most often it is a block. A small lane graph takes
// only a *pack* of a warp's lanes, beside others that have the same walked graph, and a very large
// pair takes the whole grid.

#include <cooperative_groups.h>

#include "marginalized/solver/cuda/block_sum.cuh"

namespace sparsewalk::detail {

/// `rank` and `size` count the threads that share a workspace. All of those make the same calls.
class block_team {
 public:
  __device__ block_team(const launch_arguments& /*launch*/, std::byte* buffers) : sum_(buffers) {}

  __device__ static int rank() { return thread_rank(); }
  __device__ static int size() { return block_threads(); }
  __device__ static bool leads() { return thread_rank() == 0; }
  __device__ static void sync() { __syncthreads(); }
  /// Whether it holds for any of the pairs that share the workspace.
  __device__ static bool any(bool holds) { return holds; }

  /// A barrier too.
  template <class T>
  __device__ __forceinline__ T sum(T value) {
    return sum_(value);
  }

  __device__ static int packs() { return 1; }
  __device__ static int pack() { return 0; }
  /// Its first column in the workspace, and the thread's place from there.
  __device__ static int first_lane() { return 0; }
  __device__ static int lane() { return static_cast<int>(threadIdx.x); }

 private:
  block_sum sum_;
};

/// The block is one warp. Lanes that are left over form a last pack, which has no pair.
class packed_team : public block_team {
 public:
  __device__ packed_team(const launch_arguments& launch, std::byte* buffers)
      : block_team(launch, buffers),
        packs_(launch.packs),
        width_(warp_size / packs_),
        pack_(static_cast<int>(threadIdx.x) / width_) {}

  [[nodiscard]] __device__ bool leads() const { return lane() == 0; }
  __device__ static void sync() { __syncwarp(); }
  __device__ static bool any(bool holds) { return __any_sync(all_lanes, holds) != 0; }

  template <class T>
  __device__ __forceinline__ T sum(T value) const {
#pragma unroll
    for (int distance = warp_size / 4; distance > 0; distance /= 2) {
      const T further = __shfl_down_sync(all_lanes, value, distance);
      if (lane() + distance < width_) value += further;
    }
    __syncwarp();
    return __shfl_sync(all_lanes, value, first_lane());
  }

  [[nodiscard]] __device__ int packs() const { return packs_; }
  [[nodiscard]] __device__ int pack() const { return pack_; }
  [[nodiscard]] __device__ int first_lane() const { return pack_ * width_; }
  [[nodiscard]] __device__ int lane() const { return static_cast<int>(threadIdx.x) - first_lane(); }

 private:
  int packs_;
  int width_;
  int pack_;
};

/// A block, or all blocks of a cooperative launch.
class spilled_team : public block_team {
 public:
  __device__ spilled_team(const launch_arguments& launch, std::byte* buffers)
      : block_team(launch, buffers), block_sums_(launch.block_sums) {}

  [[nodiscard]] __device__ bool is_grid() const { return block_sums_ != nullptr; }
  [[nodiscard]] __device__ int rank() const {
    return static_cast<int>(is_grid() ? grid_thread() : threadIdx.x);
  }
  [[nodiscard]] __device__ int size() const {
    return static_cast<int>(blockDim.x * (is_grid() ? gridDim.x : 1));
  }
  [[nodiscard]] __device__ bool leads() const { return rank() == 0; }
  __device__ void sync() const {
    is_grid() ? cooperative_groups::this_grid().sync() : __syncthreads();
  }

  /// Calls alternate between two buffers, as in `block_sum`.
  template <class T>
  __device__ __forceinline__ T sum(T value) {
    value = block_team::sum(value);
    if (!is_grid()) return value;
    first_ = gridDim.x - first_;
    if (threadIdx.x == 0) block_sums_[first_ + blockIdx.x] = value;
    sync();
    double all = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
      all += block_sums_[first_ + block];
    return static_cast<T>(block_team::sum(all));
  }

 private:
  double* block_sums_;
  unsigned first_ = 0;
};

template <lane_kind Kind>
using team_for =
    std::conditional_t<Kind == lane_kind::packed, packed_team,
                       std::conditional_t<Kind == lane_kind::spilled, spilled_team, block_team>>;

}  // namespace sparsewalk::detail
