#pragma once

#include <cstddef>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

inline constexpr int warp_size = 32;

SPARSEWALK_HOST_DEVICE constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

// The standard's `min` and `max` are not device functions.
template <class T>
SPARSEWALK_HOST_DEVICE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SPARSEWALK_HOST_DEVICE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

/// The first position in `[first, last)` that is not `before`, or `last`.
template <class Position, class Before>
SPARSEWALK_HOST_DEVICE Position partition_point(Position first, Position last, Before before) {
  while (first < last) {
    const Position middle = first + (last - first) / 2;
    if (before(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

/// The row that holds `edge`, which is known to be one from `first` to `last`, both included.
template <class Offset, class Row>
SPARSEWALK_HOST_DEVICE Row row_of_edge(const Offset* offsets, Row first, Row last, Offset edge) {
  return partition_point(first, last, [&](Row row) { return offsets[row + 1] <= edge; });
}

}  // namespace sparsewalk::detail
