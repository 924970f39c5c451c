#pragma once

#include <cstdint>
#include <vector>

namespace sparsewalk::detail {

/// What a solver must know of a real edge feature to read it directly. This is far quicker to find
/// than the feature's classes.
struct real_summary {
  static constexpr std::int64_t most_counted = 4096;

  /// `reverse` has each edge's reverse.
  real_summary(const std::vector<double>& values, const std::vector<std::int64_t>& reverse);

  /// All values are finite, and equal in an edge's two directions. If not, the rest means nothing.
  bool is_sound = true;
  double largest_magnitude = 0;
  /// Counted up to `most_counted`.
  std::int64_t distinct_values = 0;
};

}  // namespace sparsewalk::detail
