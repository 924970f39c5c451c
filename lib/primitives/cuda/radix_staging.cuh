#pragma once

// Brings a tile's values and payloads into shared memory.

#include <cuda_pipeline_primitives.h>

#include "primitives/cuda/radix_pass.cuh"

namespace sparsewalk::detail::radix {

/// A block's shared memory. The arrays of `tile_size` entries follow it.
template <class Index, class Offset, class Word>
struct alignas(16) staging {
  using key_type = std::make_unsigned_t<Index>;
  static constexpr std::size_t word_size = has_payload<Word> ? sizeof(Word) : 0;
  static constexpr std::size_t entry_size = word_size + 2 * sizeof(Index) + sizeof(std::uint16_t);

  /// Each warp's count of each digit, and then where its entries of that digit go in the tile.
  std::uint16_t ranks[warps][max_digits];
  /// From a place in the sorted tile to a place in the output.
  Offset displacement[max_digits];
  unsigned warp_totals[warps];

  __device__ Word* words() { return reinterpret_cast<Word*>(this + 1); }
  __device__ Index* values(unsigned size) {
    return reinterpret_cast<Index*>(reinterpret_cast<char*>(this + 1) + size * word_size);
  }
  __device__ key_type* sorted_keys(unsigned size) {
    return reinterpret_cast<key_type*>(values(size) + size);
  }
  __device__ std::uint16_t* sorted_entries(unsigned size) {
    return reinterpret_cast<std::uint16_t*>(sorted_keys(size) + size);
  }
};

/// Writes the row of each of a warp's entries. Each row is noted at its first entry, and flows from
/// there to the next one's, which is much quicker than a search for each entry.
template <class Index, class Offset>
__device__ void stage_rows(row_finder<Index, Offset> row_of, Offset begin, tile_layout layout,
                           Index* rows) {
  constexpr Index unnoted = -1;
  constexpr Index most_rows_per_entry = 8;
  const unsigned first = layout.first - lane_id();
  if (first >= layout.count) return;
  const auto count = static_cast<Offset>(min(layout.rounds * warp_size, layout.count - first));
  begin += first;
  rows += first;
  const Index lowest = row_of.lowest_for(begin);
  const Index span = row_of.highest_for(begin + count - 1) - lowest;
  if (span > most_rows_per_entry * count) {
    for (Offset entry = lane_id(); entry < count; entry += warp_size)
      rows[entry] = row_of[begin + entry];
    return;
  }
  for (int entry = lane_id(); entry < count; entry += warp_size) rows[entry] = unnoted;
  __syncwarp();
  const Offset* offsets = row_of.offsets + lowest;
#pragma unroll 4
  for (int row = lane_id(); row <= span; row += warp_size) {
    const Offset start = max<Offset>(offsets[row] - begin, 0);
    if (start < min<Offset>(offsets[row + 1] - begin, count)) rows[start] = lowest + row;
  }
  __syncwarp();
  Index carried = 0;
  for (int done = 0; done < count; done += warp_size) {
    const int entry = done + lane_id();
    const Index noted = entry < count ? rows[entry] : unnoted;
    const unsigned before = __ballot_sync(all_lanes, noted != unnoted)
                            << (warp_size - 1 - lane_id());
    const Index nearest = shuffle(noted, lane_id() - __clz(before));
    const Index row = before != 0 ? nearest : carried;
    if (entry < count) rows[entry] = row;
    carried = shuffle(row, warp_size - 1);
  }
}

template <unsigned Rounds, class Element>
__device__ void start_copy(Element* to, const Element* from, tile_layout layout) {
  to += layout.first;
  from += layout.first;
#pragma unroll
  for (unsigned round = 0; round < Rounds; ++round) {
    if (layout.has(round))
      __pipeline_memcpy_async(to + round * warp_size, from + round * warp_size, sizeof(Element));
  }
}

/// Starts copying a tile's values and words to shared memory, where they wait while keys are
/// ranked.
template <unsigned Rounds, class Word, class Index, class Offset>
__device__ void stage(const pass<Index, Offset>& job, Offset begin, tile_layout layout,
                      Index* values, Word* words) {
  if constexpr (has_payload<Word>) {
    if (job.words != nullptr) {
      start_copy<Rounds>(words, static_cast<const Word*>(job.words) + begin, layout);
    } else {
      for (unsigned entry = threadIdx.x; entry < layout.count; entry += threads)
        words[entry] = static_cast<Word>(begin) + entry;
    }
  }
  if (job.values != nullptr) {
    start_copy<Rounds>(values, job.values + begin, layout);
  } else if (layout.has(0)) {
    // `stage_rows` comes after the ranking, and then finds the offsets in the cache.
    constexpr Index rows_per_lane = 32 / sizeof(Offset);
    const Offset first = begin + static_cast<Offset>(layout.first - lane_id());
    const std::int64_t row = job.row_of.lowest_for(first) + std::int64_t{lane_id()} * rows_per_lane;
    if (row <=
        job.row_of.highest_for(min<std::size_t>(first + layout.rounds * warp_size, job.count) - 1))
      asm("prefetch.global.L1 [%0];" : : "l"(job.row_of.offsets + row));
  }
  __pipeline_commit();
}

}  // namespace sparsewalk::detail::radix
