#pragma once

// Finds each entry's place in its sorted tile. Equal digits keep their order.

#include "primitives/cuda/radix_pass.cuh"

namespace sparsewalk::detail::radix {

/// How many earlier entries of this warp have the digit.
__device__ inline unsigned rank_in_warp(unsigned digit, std::uint16_t* counts) {
  const unsigned same = cub::MatchAny<max_digit_bits>(digit);
  const unsigned before = counts[digit];
  const unsigned rank = lane_rank(same);
  __syncwarp();
  if (rank == 0) counts[digit] = before + __popc(same);
  __syncwarp();
  return before + rank;
}

/// Turns the warps' counts into places. Gives where this thread's digit begins in the sorted tile.
template <class Staging>
__device__ unsigned counts_to_places(Staging& shared) {
  unsigned counts[warps];
  unsigned total = 0;
#pragma unroll
  for (unsigned warp = 0; warp < warps; ++warp)
    total += counts[warp] = shared.ranks[warp][threadIdx.x];
  const unsigned through = warp_inclusive_sum(total);
  if (lane_id() == warp_size - 1) shared.warp_totals[threadIdx.x / warp_size] = through;
  __syncthreads();
  unsigned begin = through - total;
#pragma unroll
  for (unsigned warp = 0; warp < warps; ++warp)
    begin += warp < threadIdx.x / warp_size ? shared.warp_totals[warp] : 0;
  unsigned place = begin;
#pragma unroll
  for (unsigned warp = 0; warp < warps; ++warp) {
    shared.ranks[warp][threadIdx.x] = place;
    place += counts[warp];
  }
  return begin;
}

}  // namespace sparsewalk::detail::radix
