#pragma once

// Solvers read microkernels only from tables. An *evaluator*, which is the interpreter or a user's
// functor, fills them: `measure(x, y, entry)` takes an item of the first batch and one of the
// second, writes the derivatives to the entry, and returns the value.

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// How far rounding may take a microkernel out of [0, 1], or from symmetry.
inline constexpr double similarity_slack = 1e-6;

struct measurement {
  double value;
  /// With the two sides exchanged.
  double mirrored;
  bool has_finite_slopes = true;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_in_range() const {
    return value >= -similarity_slack && value <= 1 + similarity_slack;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_symmetric() const {
    return fabs(value - mirrored) <= similarity_slack;
  }

  /// Within [0, 1], or NaN for any fault. The NaN spreads through the solver, so only what a pair
  /// of graphs really uses is an error.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double similarity() const {
    if (!is_in_range() || !is_symmetric() || !has_finite_slopes) return NAN;
    return value < 0 ? 0 : (value > 1 ? 1 : value);
  }
};

/// One place in a table. Plane 0 has the values, and each further plane a derivative.
struct table_entry {
  void* entries;
  std::int64_t index;
  std::int64_t plane;
  bool is_double;

  /// Returns whether the number is finite in the table's precision.
  SPARSEWALK_HOST_DEVICE bool set(std::int32_t plane_number, double number) const {
    const std::int64_t at = index + plane_number * plane;
    if (is_double) {
      static_cast<double*>(entries)[at] = number;
    } else {
      static_cast<float*>(entries)[at] = static_cast<float>(number);
    }
    return fabs(number) <= (is_double ? DBL_MAX : FLT_MAX);
  }
};

struct table_axis {
  /// Null for all the batch's classes, in order.
  const std::int32_t* classes;
  /// The item that stands for each of the batch's classes.
  const std::int64_t* items;
  std::int32_t count;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t item(std::int32_t index) const {
    return items[classes == nullptr ? index : classes[index]];
  }
};

/// A table to fill. Each row begins with a 0, which solvers read for padding.
struct table_request {
  table_axis rows;
  table_axis columns;
  bool rows_are_second;
  bool is_double;
  std::int32_t pitch;
  void* entries;
  std::int64_t plane;
  const table_request* next = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE table_entry at(std::int32_t row, std::int32_t column) const {
    return {entries, std::int64_t{row} * pitch + column + 1, plane, is_double};
  }

  template <class Evaluator>
  SPARSEWALK_HOST_DEVICE measurement measure(std::int32_t row, std::int32_t column,
                                             const Evaluator& evaluator) const {
    const std::int64_t own = rows.item(row);
    const std::int64_t other = columns.item(column);
    return evaluator.measure(rows_are_second ? other : own, rows_are_second ? own : other,
                             at(row, column));
  }

  /// Fills the entries with the numbers `first`, `first + step` and so on.
  template <class Evaluator>
  SPARSEWALK_HOST_DEVICE void fill(const Evaluator& evaluator, std::uint32_t first = 0,
                                   std::uint32_t step = 1) const {
    const auto height = static_cast<std::uint32_t>(rows.count);
    const auto width = static_cast<std::uint32_t>(columns.count);
    for (std::uint32_t row = first; row < height; row += step) {
      at(static_cast<std::int32_t>(row), -1).set(0, 0);
    }
    for (std::uint32_t number = first; number < height * width; number += step) {
      const auto row = static_cast<std::int32_t>(number / width);
      const auto column = static_cast<std::int32_t>(number % width);
      at(row, column).set(0, measure(row, column, evaluator).similarity());
    }
  }
};

}  // namespace sparsewalk::detail
