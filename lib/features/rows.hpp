#pragma once

// Reading `feature_rows`, whether they are dense or sparse.

#include <cmath>

#include "core/loops.hpp"
#include "sparsewalk/features/feature_matrix.hpp"

namespace sparsewalk::detail {

/// One row's stored entries: all its columns if it is dense.
template <class Real>
struct stored_row {
  const Real* values;
  std::size_t stride;
  /// The position of its first entry when all rows are packed.
  std::size_t first;
  std::size_t size;
  any_integers indices;

  SPARSEWALK_HOST_DEVICE Real operator[](std::size_t at) const { return values[at * stride]; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t column(std::size_t at) const {
    return indices.data != nullptr ? indices[first + at] : at;
  }

  /// How many entries are in columns before this one.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t before(std::size_t wanted) const {
    if (indices.data == nullptr) return lesser(wanted, size);
    return partition_point(std::size_t{0}, size,
                           [&](std::size_t at) { return indices[first + at] < wanted; });
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE Real in_column(std::size_t wanted) const {
    const std::size_t at = before(wanted);
    return at < size && column(at) == wanted ? (*this)[at] : 0;
  }
};

template <class Real>
SPARSEWALK_HOST_DEVICE stored_row<Real> row_of(const feature_rows<Real>& x, std::size_t row) {
  if (!x.is_sparse())
    return {x.values + row * x.row_stride, x.column_stride, row * x.columns, x.columns, {}};
  const std::size_t first = x.offsets[row];
  return {x.values + first, 1, first, x.offsets[row + 1] - first, x.indices};
}

/// The value at a position among the packed entries.
template <class Real>
SPARSEWALK_HOST_DEVICE Real entry_at(const feature_rows<Real>& x, std::size_t at) {
  if (x.is_sparse() || (x.column_stride == 1 && x.row_stride == x.columns)) return x.values[at];
  return x.values[at / x.columns * x.row_stride + at % x.columns * x.column_stride];
}

template <class Real>
SPARSEWALK_HOST_DEVICE std::size_t column_at(const feature_rows<Real>& x, std::size_t at) {
  return x.is_sparse() ? x.indices[at] : at % x.columns;
}

struct cell_fault {
  std::size_t column;
  double value;
};

/// The error for the first entry with `is_bad(column, value)` in a row that the mask keeps. It is
/// slow, and is for after a quick pass has seen that there is one.
template <class Executor, class Real, class IsBad>
invalid_input entry_error(const Executor& exec, const feature_rows<Real>& x,
                          const std::uint8_t* mask, const char* rule, IsBad is_bad) {
  const auto first_fault = SPARSEWALK_LAMBDA(std::size_t row) {
    const stored_row<Real> entries = row_of(x, row);
    for (std::size_t at = 0; at < entries.size && (mask == nullptr || mask[row] != 0); ++at) {
      if (is_bad(entries.column(at), entries[at]))
        return cell_fault{entries.column(at), entries[at]};
    }
    return cell_fault{x.columns, 0};
  };
  const std::size_t row = find_index(
      exec, x.rows,
      SPARSEWALK_LAMBDA(std::size_t each) { return first_fault(each).column < x.columns; });
  if (row == x.rows) return invalid_input("the features changed while they were being read");
  const cell_fault fault =
      fetch(exec, tabulate<cell_fault>(
                      exec, 1, SPARSEWALK_LAMBDA(std::size_t /*only*/) { return first_fault(row); })
                      .data());
  return invalid_input(message("row ", row, ", column ", fault.column, " is ",
                               exact_text(fault.value), ", but ", rule));
}

struct value_check {
  bool refuses_negative = false;

  template <class Real>
  SPARSEWALK_HOST_DEVICE bool operator()(std::size_t /*column*/, Real value) const {
    return !std::isfinite(value) || (refuses_negative && value < 0);
  }

  [[nodiscard]] const char* rule() const {
    return refuses_negative ? "this model needs finite counts that are not negative"
                            : "features must be finite";
  }
};

template <class Executor, class Real>
void check_values(const Executor& exec, const feature_rows<Real>& x, value_check check = {}) {
  if (find_index(
          exec, x.entries,
          SPARSEWALK_LAMBDA(std::size_t at) { return check(0, entry_at(x, at)); }) < x.entries)
    throw entry_error(exec, x, nullptr, check.rule(), check);
}

template <class Real>
void check_threshold(const feature_rows<Real>& x, double threshold) {
  if (std::isnan(threshold)) throw invalid_input("the threshold is NaN");
  if (x.is_sparse() && threshold < 0)
    throw invalid_input(
        message("a threshold of ", threshold, " would turn a sparse matrix's zeros into ones"));
}

}  // namespace sparsewalk::detail
