#pragma once

// The second half of a pass: with the digits counted, it sorts each tile and writes it out.

#include "primitives/cuda/radix_ranking.cuh"
#include "primitives/cuda/radix_staging.cuh"

namespace sparsewalk::detail::radix {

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
__global__ void __launch_bounds__(threads,
                                  resident_blocks(threads,
                                                  blocks_per_multiprocessor(Rounds, sizeof(Index))))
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
  // These two are loaded now and used after the ranking, which hides their latency.
  Offset from_table = 0;
  Offset table_origin = 0;
  const std::uint32_t window = is_banded ? job.windows[blockIdx.x] : 0;
  stage<Rounds>(job, own.begin, layout, shared.values(job.tile_size), shared.words());
  if (is_banded) {
    const std::size_t segment = segment_in_window(window, threadIdx.x);
    from_table = job.table[std::size_t{blockIdx.x} * max_digits + threadIdx.x];
    table_origin = job.out_bounds[min(segment, job.out_segments)];
  } else if (is_listed && has_digit) {
    from_table = job.table_cell(own, threadIdx.x);
    table_origin = *job.segment_table(own);
  }

  std::uint16_t* warp_ranks = shared.ranks[threadIdx.x / warp_size];
  static_assert(sizeof shared.ranks[0] == warp_size * sizeof(uint4));
  reinterpret_cast<uint4*>(warp_ranks)[lane_id()] = {};
  __syncwarp();
  // Ranks have 16 bits, and two share a register.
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
