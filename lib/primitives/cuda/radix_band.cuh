#pragma once

// A first pass for keys that follow their positions, as the columns of a banded matrix do. If each
// tile's keys lie in a window of `max_digits` final segments, a segment's lowest bits tell it from
// the tile's others, and one pass does the work of all but the last.

#include "primitives/cuda/radix_pass.cuh"

namespace sparsewalk::detail::radix {

struct band_findings {
  /// Set if the keys are in no band, and all else then means nothing.
  std::uint32_t is_broken;
  std::uint32_t longest_segment;
};

struct band {
  /// By tile: the first segment of its window.
  std::uint32_t* windows;
  /// By segment: its last tile, and the complement of its first. Both start as 0.
  std::uint32_t* last_tiles;
  std::uint32_t* first_tiles;
  band_findings* findings;
};

__device__ inline bool is_broken(const band& found) {
  return static_cast<volatile std::uint32_t&>(found.findings->is_broken) != 0;
}

/// Counts each tile's digits into the table, and finds its window.
template <class Index, class Offset>
__global__ void __launch_bounds__(threads)
    count_in_windows(const pass<Index, Offset> job, const band found) {
  __shared__ unsigned counts[max_digits];
  __shared__ std::uint32_t lowest;
  __shared__ std::uint32_t highest;
  counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) {
    lowest = ~0U;
    highest = 0;
  }
  if (__syncthreads_or(threadIdx.x == 0 && is_broken(found)) != 0) return;
  const tile<Offset> own = job.listed_tile();
  const tile_layout layout(own.count);
  std::make_unsigned_t<Index> keys[long_rounds];
  load_keys(job, own.begin, layout, keys);
  std::uint32_t low = ~0U;
  std::uint32_t high = 0;
#pragma unroll
  for (unsigned round = 0; round < long_rounds; ++round) {
    if (!layout.has(round)) continue;
    const auto segment = static_cast<std::uint32_t>(keys[round] >> job.shift);
    low = min(low, segment);
    high = max(high, segment);
    atomicAdd(&counts[segment % max_digits], 1);
  }
  atomicMin(&lowest, low);
  atomicMax(&highest, high);
  __syncthreads();
  if (highest - lowest >= max_digits) {
    if (threadIdx.x == 0) found.findings->is_broken = 1;
    return;
  }
  if (threadIdx.x == 0) found.windows[blockIdx.x] = lowest;
  job.table[std::size_t{blockIdx.x} * max_digits + threadIdx.x] = counts[threadIdx.x];
  if (counts[threadIdx.x] == 0) return;
  const std::uint32_t segment = segment_in_window(lowest, threadIdx.x);
  atomicMax(found.last_tiles + segment, blockIdx.x);
  atomicMax(found.first_tiles + segment, ~blockIdx.x);
}

/// A warp takes a segment, turns its counts into a running sum over the tiles, and leaves its size
/// in `out_bounds`.
template <class Index, class Offset>
__global__ void sum_over_tiles(const pass<Index, Offset> job, const band found) {
  const std::size_t segment = grid_thread() / warp_size;
  if (segment == job.out_segments) job.out_bounds[segment] = 0;
  if (segment >= job.out_segments || __any_sync(all_lanes, is_broken(found))) return;
  const std::uint32_t first = ~found.first_tiles[segment];
  const std::uint32_t last = found.last_tiles[segment];
  if (first <= last && last - first >= widest_tile_range) {
    found.findings->is_broken = 1;
    return;
  }
  unsigned total = 0;
  for (std::uint32_t done = first; done <= last; done += warp_size) {
    const std::uint32_t number = done + lane_id();
    const bool is_inside = number <= last && segment - found.windows[number] < max_digits;
    Offset* cell = job.table + std::size_t{number} * max_digits + segment % max_digits;
    const unsigned count = is_inside ? static_cast<unsigned>(*cell) : 0;
    const unsigned through = warp_inclusive_sum(count);
    if (count > 0) *cell = static_cast<Offset>(total + through - count);
    total += shuffle(through, warp_size - 1);
  }
  if (lane_id() > 0) return;
  job.out_bounds[segment] = static_cast<Offset>(total);
  if (total > found.findings->longest_segment) atomicMax(&found.findings->longest_segment, total);
}

}  // namespace sparsewalk::detail::radix
