#pragma once

// One pass of a radix sort that starts from the highest digit. Entries that agree in the digits so
// far form a segment, and the pass splits each segment by the next digit, a tile at a time. A used
// digit is dropped from the key, so keys shrink, and the last pass's segments are the result's
// rows.

#include <cstdint>
#include <type_traits>

#include "primitives/cuda/radix_tuning.hpp"
#include "sparsewalk/detail/cuda/row_finder.cuh"
#include "sparsewalk/detail/cuda/warp.cuh"
#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk::detail::radix {

inline constexpr int max_digit_bits = 8;
inline constexpr unsigned max_digits = 1 << max_digit_bits;
/// A block has one thread for each value of a digit.
inline constexpr unsigned threads = max_digits;
inline constexpr unsigned warps = threads / warp_size;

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
    const auto size = static_cast<std::uint32_t>(min<std::size_t>(tile_size, count - begin));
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
        first(threadIdx.x / warp_size * rounds * warp_size + lane_id()),
        reach_(min(static_cast<int>(rounds * warp_size), static_cast<int>(count - first))) {}

  [[nodiscard]] __device__ unsigned entry(unsigned round) const {
    return first + round * warp_size;
  }
  [[nodiscard]] __device__ bool has(unsigned round) const {
    return static_cast<int>(round * warp_size) < reach_;
  }

  unsigned count;
  unsigned rounds;
  unsigned first;

 private:
  int reach_;
};

/// Loads a thread's keys. Places past the tile's end get the highest digit, so the sort leaves them
/// last.
template <class Key, unsigned Rounds, class Index, class Offset>
__device__ void load_keys(const pass<Index, Offset>& job, Offset begin, tile_layout layout,
                          Key (&keys)[Rounds]) {
  const Key filler = Key{(1U << job.digit_bits) - 1} << job.shift;
  with_key_type(job.key_size, [&](auto stored) {
    const auto* from = static_cast<const decltype(stored)*>(job.keys) + begin + layout.first;
#pragma unroll
    for (unsigned round = 0; round < Rounds; ++round) {
      keys[round] = layout.has(round) ? static_cast<Key>(from[round * warp_size]) : filler;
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

}  // namespace sparsewalk::detail::radix
