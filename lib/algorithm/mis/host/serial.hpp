#pragma once

// One thread's searches. They take over when a team meets long chains, whatever the backend.

#include <cstdint>

#include "algorithm/mis/nearest_roots.hpp"

namespace sparsewalk::detail {

template <class Index, class Offset, class Space = host_space>
struct serial_searches {
  using csr = csr_pattern<Index, Offset, Space>;
  /// Vertices by ascending priority, or none to take vertex 0 first.
  using ranked = span<const std::int32_t>;

  /// The members, ascending. `mask` may be null.
  static array<Index> select(const host_executor& exec, const csr& graph, std::uint32_t k,
                             ranked order, const std::uint8_t* mask);
  static void spread(const csr& graph, const spread_cells& cells);
  /// Colours the vertices that are `open`, from `first_color` up, and gives the number of colours.
  static std::size_t color(const csr& graph, std::uint32_t k, ranked order,
                           const std::uint8_t* open, Index first_color, Index* colors);
};

}  // namespace sparsewalk::detail
