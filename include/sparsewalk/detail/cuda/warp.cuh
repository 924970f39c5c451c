#pragma once

#include <cstring>

#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

inline constexpr unsigned all_lanes = 0xffffffff;

__device__ inline unsigned lane_id() { return threadIdx.x % warp_size; }

/// How many of `lanes` come before this one.
__device__ inline unsigned lane_rank(unsigned lanes) {
  return __popc(lanes & ((1U << lane_id()) - 1));
}

template <class Value>
__device__ Value shuffle(Value value, unsigned from_lane) {
  unsigned words[divide_up(sizeof(Value), sizeof(unsigned))]{};
  std::memcpy(words, &value, sizeof(Value));
  for (unsigned& word : words) word = __shfl_sync(all_lanes, word, from_lane);
  std::memcpy(&value, words, sizeof(Value));
  return value;
}

/// Reduces one or more values with a whole warp. Every lane gets the result.
template <class Value, class Count, class Reduce>
__device__ Value warp_reduce(const Value* values, Count count, Reduce reduce) {
  const Count lane = lane_id();
  Value total = values[lane < count ? lane : 0];
  for (Count at = lane + warp_size; at < count; at += warp_size) total = reduce(total, values[at]);
  for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
    const Value other = shuffle(total, lane + distance);
    if (lane < distance && lane + distance < count) total = reduce(total, other);
  }
  return shuffle(total, 0);
}

/// The sum over this lane and those before it.
__device__ inline unsigned warp_inclusive_sum(unsigned value) {
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const unsigned before = __shfl_up_sync(all_lanes, value, distance);
    if (lane_id() >= distance) value += before;
  }
  return value;
}

/// The first lane whose running sum `through` is past `position`.
__device__ inline unsigned lane_holding(unsigned position, unsigned through) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = warp_size / 2; step > 0; step /= 2)
    lane += shuffle(through, lane + step - 1) <= position ? step : 0;
  return lane;
}

}  // namespace sparsewalk::detail
