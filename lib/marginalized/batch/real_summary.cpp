#include "marginalized/batch/real_summary.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace sparsewalk::detail {

real_summary::real_summary(const std::vector<double>& values,
                           const std::vector<std::int64_t>& reverse) {
  std::unordered_set<double> met;
  for (std::size_t edge = 0; edge < values.size() && is_sound; ++edge) {
    const double value = values[edge];
    is_sound = std::isfinite(value) && value == values[reverse[edge]];
    largest_magnitude = std::max(largest_magnitude, std::abs(value));
    if (std::ssize(met) < most_counted) met.insert(value);
  }
  distinct_values = std::ssize(met);
}

}  // namespace sparsewalk::detail
