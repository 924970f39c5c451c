#pragma once

#include <cstdint>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// Sums for some consecutive columns of a gradient, which share one pass over a pair and its loads.
struct column_sums {
  static constexpr std::int32_t width = 4;
  double at[width]{};

  /// `term(column)` for the columns from `first` on that come before `last`.
  template <class Term>
  SPARSEWALK_HOST_DEVICE static column_sums of(std::int32_t first, std::int32_t last, Term term) {
    column_sums found;
    for (std::int32_t k = 0; k < width; ++k) {
      if (first + k < last) found.at[k] = term(first + k);
    }
    return found;
  }

  SPARSEWALK_HOST_DEVICE column_sums& operator+=(const column_sums& more) {
    for (std::int32_t k = 0; k < width; ++k) at[k] += more.at[k];
    return *this;
  }
};

/// Writes `slopes` from `first` up to `last`. `sums_from(column)` gives the next few.
template <class Group, class Sums>
SPARSEWALK_HOST_DEVICE void write_columns(Group& group, double* slopes, std::int32_t first,
                                          std::int32_t last, Sums sums_from) {
  for (; first < last; first += column_sums::width) {
    const column_sums found = sums_from(first);
    for (std::int32_t k = 0; k < column_sums::width; ++k) {
      if (group.leads() && first + k < last) slopes[first + k] = found.at[k];
    }
  }
}

}  // namespace sparsewalk::detail
