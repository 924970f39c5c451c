#pragma once

// The tuning constants of the GPU's radix sort, measured on an H100. They never change a result.

#include <cstddef>
#include <cstdint>

namespace sparsewalk::detail::radix {

/// A thread's share of a tile. Long tiles write long runs of each digit, and so whole sectors of
/// memory. Short ones let more blocks run at once, where there are few entries for each.
inline constexpr unsigned long_rounds = 28;
inline constexpr unsigned short_rounds = 6;
/// At this size, two blocks with long tiles fit on a multiprocessor.
inline constexpr std::size_t wanted_shared_bytes = 112 << 10;

constexpr int blocks_per_multiprocessor(unsigned rounds, std::size_t index_size) {
  if (rounds == long_rounds) return 2;
  return index_size == 4 ? 6 : 4;
}

/// With fewer entries, the wait to learn whether they lie in a band costs more than a pass.
inline constexpr std::size_t least_banded_entries = 1 << 19;
/// A segment whose entries come from tiles further apart than this is not worth the search.
inline constexpr std::uint32_t widest_tile_range = 1024;

}  // namespace sparsewalk::detail::radix
