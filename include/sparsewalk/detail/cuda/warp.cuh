#pragma once

// What all lanes of a warp do together. CUB's scans and reductions over a whole warp use only
// shuffles, so their storage need not be shared.

#include <cub/util_ptx.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "sparsewalk/detail/cuda/launch.cuh"

namespace sparsewalk::detail {

/// How many of `lanes` come before this one.
__device__ inline unsigned lane_rank(unsigned lanes) {
  return __popc(lanes & ((1U << lane_id()) - 1));
}

template <class Value>
__device__ Value shuffle(Value value, unsigned from_lane) {
  return cub::ShuffleIndex<warp_size>(value, static_cast<int>(from_lane), all_lanes);
}

/// Reduces one or more values in memory. Every lane gets the result.
template <class Value, class Count, class Reduce>
__device__ Value warp_reduce(const Value* values, Count count, Reduce reduce) {
  const Count lane = lane_id();
  Value total = values[lane < count ? lane : 0];
  for (Count at = lane + warp_size; at < count; at += warp_size) total = reduce(total, values[at]);
  typename cub::WarpReduce<Value>::TempStorage unused;
  const auto lanes = static_cast<int>(min<Count>(count, warp_size));
  return shuffle(cub::WarpReduce<Value>(unused).Reduce(total, reduce, lanes), 0);
}

__device__ inline unsigned warp_inclusive_sum(unsigned value) {
  cub::WarpScan<unsigned>::TempStorage unused;
  cub::WarpScan<unsigned>(unused).InclusiveSum(value, value);
  return value;
}

/// With the lanes' items laid end to end, the lane that holds item number `position`. `through` is
/// the inclusive sum of their counts.
__device__ inline unsigned lane_holding(unsigned position, unsigned through) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = warp_size / 2; step > 0; step /= 2)
    lane += shuffle(through, lane + step - 1) <= position ? step : 0;
  return lane;
}

}  // namespace sparsewalk::detail
