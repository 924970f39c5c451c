#pragma once

// One pass of a radix sort that starts from the highest digit. Entries that agree in the digits so
// far form a segment, and the pass splits each segment by the next digit, a tile at a time. A used
// digit is dropped from the key, so keys shrink, and the last pass's segments are the result's
// rows.

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <type_traits>

#include "core/cuda/loops.cuh"
#include "graph/cuda/radix_tuning.hpp"
#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk::detail::radix {

inline constexpr int max_digit_bits = 8;
inline constexpr unsigned max_digits = 1 << max_digit_bits;
/// One for each digit.
inline constexpr unsigned threads = max_digits;
inline constexpr unsigned warps = threads / warp_lanes;

/// A part of a segment. The tiles of a long segment are numbered consecutively.
template <class Offset>
struct tile {
  Offset begin;
  Offset segment_begin;
  std::uint32_t count;
  std::uint32_t segment;
  std::uint32_t first_sibling;
  std::uint32_t siblings;
};

template <class Index, class Offset>
struct pass {
  std::size_t count;
  unsigned tile_size;
  /// The digit is the key's highest bits, from this one up.
  int shift;
  int digit_bits;

  std::size_t segments;
  const Offset* bounds;
  std::size_t out_segments;
  Offset* out_bounds;

  /// Only segments that need several tiles are listed; those past the last have no siblings. A
  /// first pass has one segment, in even tiles, and neither bounds nor a list.
  std::size_t listed_tiles;
  const tile<Offset>* tiles;
  /// By segment, digit and tile: first counts, and then their running sum.
  Offset* table;
  /// Null but for the pass of radix_band.cuh. That has a table by tile and digit, and
  /// `out_bounds` is known before it runs.
  const std::uint32_t* windows;

  int key_size;
  const void* keys;
  int out_key_size;
  void* out_keys;
  const Index* values;
  row_finder<Index, Offset> row_of;
  Index* out_values;
  const void* words;
  void* out_words;

  [[nodiscard]] __device__ tile<Offset> listed_tile() const {
    if (bounds != nullptr) return tiles[blockIdx.x];
    const std::size_t begin = std::size_t{blockIdx.x} * tile_size;
    const auto size = static_cast<std::uint32_t>(lesser<std::size_t>(tile_size, count - begin));
    return {static_cast<Offset>(begin), 0, size, 0, 0, gridDim.x};
  }
  template <class Key>
  [[nodiscard]] __device__ unsigned digit_of(Key key) const {
    return static_cast<unsigned>(key >> shift) % max_digits;
  }
  [[nodiscard]] __device__ Offset* segment_table(const tile<Offset>& own) const {
    return table + (std::size_t{own.first_sibling} << digit_bits);
  }
  [[nodiscard]] __device__ Offset& table_cell(const tile<Offset>& own, unsigned digit) const {
    return segment_table(own)[std::size_t{digit} * own.siblings + (blockIdx.x - own.first_sibling)];
  }
};

__device__ inline std::uint32_t segment_in_window(std::uint32_t window, unsigned digit) {
  return window + (digit - window) % max_digits;
}

template <class Run>
__device__ void with_key_type(int size, Run run) {
  if (size == 1) run(std::uint8_t{});
  if (size == 2) run(std::uint16_t{});
  if (size == 4) run(std::uint32_t{});
  if (size == 8) run(std::uint64_t{});
}

/// Each warp has consecutive entries of a tile, and takes 32 of them in a round.
struct tile_layout {
  __device__ explicit tile_layout(unsigned entries)
      : count(entries),
        rounds((entries + threads - 1) / threads),
        first(threadIdx.x / warp_lanes * rounds * warp_lanes + lane_id()),
        reach_(lesser(static_cast<int>(rounds * warp_lanes), static_cast<int>(count - first))) {}

  [[nodiscard]] __device__ unsigned entry(unsigned round) const {
    return first + round * warp_lanes;
  }
  [[nodiscard]] __device__ bool has(unsigned round) const {
    return static_cast<int>(round * warp_lanes) < reach_;
  }

  unsigned count;
  unsigned rounds;
  unsigned first;

 private:
  int reach_;
};

/// Places past the end get the highest digit, and so stay at the end.
template <class Key, unsigned Rounds, class Index, class Offset>
__device__ void load_keys(const pass<Index, Offset>& job, Offset begin, tile_layout layout,
                          Key (&keys)[Rounds]) {
  const Key filler = Key{(1U << job.digit_bits) - 1} << job.shift;
  with_key_type(job.key_size, [&](auto stored) {
    const auto* from = static_cast<const decltype(stored)*>(job.keys) + begin + layout.first;
#pragma unroll
    for (unsigned round = 0; round < Rounds; ++round) {
      keys[round] = layout.has(round) ? static_cast<Key>(from[round * warp_lanes]) : filler;
    }
  });
}

template <unsigned Rounds, class Index, class Offset>
__global__ void __launch_bounds__(threads) count_digits(const pass<Index, Offset> job) {
  __shared__ unsigned counts[max_digits];
  const tile<Offset> own = job.listed_tile();
  const bool has_digit = threadIdx.x >> job.digit_bits == 0;
  if (own.siblings == 0) {
    if (has_digit) job.table[(std::size_t{blockIdx.x} << job.digit_bits) + threadIdx.x] = 0;
    return;
  }
  const tile_layout layout(own.count);
  std::make_unsigned_t<Index> keys[Rounds];
  load_keys(job, own.begin, layout, keys);
  counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned round = 0; round < Rounds; ++round) {
    if (layout.has(round)) atomicAdd(&counts[job.digit_of(keys[round])], 1);
  }
  __syncthreads();
  if (has_digit) job.table_cell(own, threadIdx.x) = counts[threadIdx.x];
}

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
  const auto count = static_cast<Offset>(lesser(layout.rounds * warp_lanes, layout.count - first));
  begin += first;
  rows += first;
  const Index lowest = row_of.lowest_for(begin);
  const Index span = row_of.highest_for(begin + count - 1) - lowest;
  if (span > most_rows_per_entry * count) {
    for (Offset entry = lane_id(); entry < count; entry += warp_lanes)
      rows[entry] = row_of(begin + entry);
    return;
  }
  for (int entry = lane_id(); entry < count; entry += warp_lanes) rows[entry] = unnoted;
  __syncwarp();
  const Offset* offsets = row_of.offsets + lowest;
#pragma unroll 4
  for (int row = lane_id(); row <= span; row += warp_lanes) {
    const Offset start = greater<Offset>(offsets[row] - begin, 0);
    if (start < lesser<Offset>(offsets[row + 1] - begin, count)) rows[start] = lowest + row;
  }
  __syncwarp();
  Index carried = 0;
  for (int done = 0; done < count; done += warp_lanes) {
    const int entry = done + lane_id();
    const Index noted = entry < count ? rows[entry] : unnoted;
    const unsigned before = __ballot_sync(all_lanes, noted != unnoted)
                            << (warp_lanes - 1 - lane_id());
    const Index nearest = shuffle(noted, lane_id() - __clz(before));
    const Index row = before != 0 ? nearest : carried;
    if (entry < count) rows[entry] = row;
    carried = shuffle(row, warp_lanes - 1);
  }
}

template <unsigned Rounds, class Element>
__device__ void start_copy(Element* to, const Element* from, tile_layout layout) {
  to += layout.first;
  from += layout.first;
#pragma unroll
  for (unsigned round = 0; round < Rounds; ++round) {
    if (layout.has(round))
      __pipeline_memcpy_async(to + round * warp_lanes, from + round * warp_lanes, sizeof(Element));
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
    if (row <= job.row_of.highest_for(
                   lesser<std::size_t>(first + layout.rounds * warp_lanes, job.count) - 1))
      asm("prefetch.global.L1 [%0];" : : "l"(job.row_of.offsets + row));
  }
  __pipeline_commit();
}

/// The lanes that have this digit.
__device__ inline unsigned lanes_with(unsigned digit) {
  unsigned same = all_lanes;
#pragma unroll
  for (int bit = 0; bit < max_digit_bits; ++bit) {
    // From C++ the compiler tests each bit twice, and ranking takes half as long again. The bits go
    // four at a time, since it runs out of predicates for eight.
    asm volatile(
        "{ .reg .pred is_set; .reg .b32 lanes;"
        "  and.b32 lanes, %1, %2;"
        "  setp.ne.u32 is_set, lanes, 0;"
        "  vote.sync.ballot.b32 lanes, is_set, 0xffffffff;"
        "  @!is_set not.b32 lanes, lanes;"
        "  and.b32 %0, %0, lanes; }"
        : "+r"(same)
        : "r"(digit >> (bit & 4)), "r"(1U << bit % 4));
  }
  return same;
}

/// How many earlier entries of this warp have the digit.
__device__ inline unsigned rank_in_warp(unsigned digit, std::uint16_t* counts) {
  const unsigned same = lanes_with(digit);
  const unsigned before = counts[digit];
  const unsigned rank = rank_among(same);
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
  const unsigned through = running_sum(total);
  if (lane_id() == warp_lanes - 1) shared.warp_totals[threadIdx.x / warp_lanes] = through;
  __syncthreads();
  unsigned begin = through - total;
#pragma unroll
  for (unsigned warp = 0; warp < warps; ++warp)
    begin += warp < threadIdx.x / warp_lanes ? shared.warp_totals[warp] : 0;
  unsigned place = begin;
#pragma unroll
  for (unsigned warp = 0; warp < warps; ++warp) {
    shared.ranks[warp][threadIdx.x] = place;
    place += counts[warp];
  }
  return begin;
}

/// The first blocks have the listed tiles, and each other one has a segment, if that is short.
template <class Index, class Offset>
__device__ tile<Offset> tile_of_block(const pass<Index, Offset>& job) {
  if (blockIdx.x < job.listed_tiles) return job.listed_tile();
  const auto segment = static_cast<std::uint32_t>(blockIdx.x - job.listed_tiles);
  const Offset begin = job.bounds[segment];
  const Offset count = job.bounds[segment + 1] - begin;
  return {begin,   begin,      static_cast<std::uint32_t>(count),
          segment, blockIdx.x, count > static_cast<Offset>(job.tile_size) ? 0U : 1U};
}

template <class Word, class Index, class Offset>
__device__ void write_sorted(const pass<Index, Offset>& job, unsigned count,
                             staging<Index, Offset, Word>& shared) {
  using key_type = std::make_unsigned_t<Index>;
  const key_type lower_bits = (key_type{1} << job.shift) - 1;
  const auto write = [&](auto store_key) {
#pragma unroll 2
    for (unsigned place = threadIdx.x; place < count; place += threads) {
      const key_type key = shared.sorted_keys(job.tile_size)[place];
      const unsigned entry = shared.sorted_entries(job.tile_size)[place];
      const Offset to = shared.displacement[job.digit_of(key)] + static_cast<Offset>(place);
      store_key(to, key & lower_bits);
      job.out_values[to] = shared.values(job.tile_size)[entry];
      if constexpr (has_payload<Word>)
        static_cast<Word*>(job.out_words)[to] = shared.words()[entry];
    }
  };
  if (job.out_key_size == 0) write([](Offset /*to*/, key_type /*key*/) {});
  with_key_type(job.out_key_size, [&](auto stored) {
    write([&](Offset to, key_type key) {
      static_cast<decltype(stored)*>(job.out_keys)[to] = static_cast<decltype(stored)>(key);
    });
  });
}

template <unsigned Rounds, class Word, class Index, class Offset>
__global__ void __launch_bounds__(threads, blocks_per_multiprocessor(Rounds, sizeof(Index)))
    place_by_digit(const pass<Index, Offset> job) {
  extern __shared__ uint4 radix_memory[];
  auto& shared = *reinterpret_cast<staging<Index, Offset, Word>*>(radix_memory);
  const tile<Offset> own = tile_of_block(job);
  if (own.siblings == 0) return;

  const tile_layout layout(own.count);
  std::make_unsigned_t<Index> keys[Rounds];
  load_keys(job, own.begin, layout, keys);
  const bool has_digit = threadIdx.x >> job.digit_bits == 0;
  const bool is_listed = own.siblings > 1;
  const bool is_banded = job.windows != nullptr;
  // Nothing is done with these two until the keys are ranked, so nothing waits for them.
  Offset from_table = 0;
  Offset table_origin = 0;
  const std::uint32_t window = is_banded ? job.windows[blockIdx.x] : 0;
  stage<Rounds>(job, own.begin, layout, shared.values(job.tile_size), shared.words());
  if (is_banded) {
    const std::size_t segment = segment_in_window(window, threadIdx.x);
    from_table = job.table[std::size_t{blockIdx.x} * max_digits + threadIdx.x];
    table_origin = job.out_bounds[lesser(segment, job.out_segments)];
  } else if (is_listed && has_digit) {
    from_table = job.table_cell(own, threadIdx.x);
    table_origin = *job.segment_table(own);
  }

  std::uint16_t* warp_ranks = shared.ranks[threadIdx.x / warp_lanes];
  static_assert(sizeof shared.ranks[0] == warp_lanes * sizeof(uint4));
  reinterpret_cast<uint4*>(warp_ranks)[lane_id()] = {};
  __syncwarp();
  // Two to a register.
  unsigned ranks[Rounds / 2]{};
#pragma unroll
  for (unsigned round = 0; round < Rounds; ++round) {
    if (round >= layout.rounds) break;
    ranks[round / 2] += rank_in_warp(job.digit_of(keys[round]), warp_ranks) << round % 2 * 16;
  }
  if (job.values == nullptr)
    stage_rows(job.row_of, own.begin, layout, shared.values(job.tile_size));
  __syncthreads();

  const auto in_tile = static_cast<Offset>(counts_to_places(shared));
  const Offset in_output =
      is_banded ? table_origin + from_table
                : own.segment_begin + (is_listed ? from_table - table_origin : in_tile);
  shared.displacement[threadIdx.x] = in_output - in_tile;
  const std::size_t out_segment = (std::size_t{own.segment} << job.digit_bits) + threadIdx.x;
  if (!is_banded && has_digit && blockIdx.x == own.first_sibling &&
      out_segment < job.out_segments) {
    job.out_bounds[out_segment] = in_output;
    if (out_segment + 1 == job.out_segments)
      job.out_bounds[job.out_segments] = static_cast<Offset>(job.count);
  }
  __syncthreads();

#pragma unroll
  for (unsigned round = 0; round < Rounds; ++round) {
    if (round >= layout.rounds) break;
    const unsigned place =
        warp_ranks[job.digit_of(keys[round])] + (ranks[round / 2] >> round % 2 * 16 & 0xffff);
    shared.sorted_keys(job.tile_size)[place] = keys[round];
    shared.sorted_entries(job.tile_size)[place] = layout.entry(round);
  }
  __pipeline_wait_prior(0);
  __syncthreads();
  write_sorted(job, own.count, shared);
}

}  // namespace sparsewalk::detail::radix
