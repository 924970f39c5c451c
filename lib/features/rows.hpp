#pragma once

// Reading `feature_rows`, whether they are dense or sparse.

#include <cmath>

#include "sparsewalk/features/class_statistics.hpp"
#include "sparsewalk/primitives/select.hpp"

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
    if (indices.data == nullptr) return min(wanted, size);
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

/// The row that holds a position among the packed entries.
template <class Real>
SPARSEWALK_HOST_DEVICE std::size_t row_at(const feature_rows<Real>& x, std::size_t at) {
  if (!x.is_sparse()) return at / x.columns;
  return partition_point(std::size_t{0}, x.rows,
                         [&](std::size_t row) { return x.offsets[row + 1] <= at; });
}

/// Null if there is no mask.
template <class Space>
const std::uint8_t* checked_mask(span<const std::uint8_t, Space> mask, std::size_t rows) {
  if (mask.empty()) return nullptr;
  check_length("the mask", mask.size(), rows);
  return mask.data();
}

/// The statistics of all rows that the mask keeps, as one class.
template <class Real, class Space>
class_totals<Space> overall_totals(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                   span<const std::uint8_t, Space> mask = {}) {
  const auto codes = filled(exec, x.rows, std::int32_t{0});
  return reduce_batch<Real, Space>(exec, x, codes.view(), 1, tracking({statistic::variance}),
                                   {{}, mask});
}

inline const char* rule_against(entry_fault fault) {
  switch (fault) {
    case entry_fault::not_finite:
      return "features must be finite";
    case entry_fault::negative:
      return "this model needs values that are not negative";
    case entry_fault::above_one:
      return "with no threshold, features must be from 0 to 1";
    case entry_fault::not_a_category:
      return "a category is a whole number from 0 to 2^31 - 2";
    case entry_fault::unseen_category:
      break;
  }
  return "the model has no such category; min_categories makes room for those that training lacks";
}

struct cell_fault {
  std::size_t column;
  double value;
};

/// Throws for the first entry with `is_bad(column, value)` in a row that the mask keeps, where
/// `is_bad.fault_of(value)` says why. It is slow, and is for after a quick pass has seen one.
/// It is not `[[noreturn]]`, since nvcc could then not name the lambdas inside.
template <class Executor, class Real, class IsBad>
void refuse_entry(const Executor& exec, const feature_rows<Real>& x, const std::uint8_t* mask,
                  IsBad is_bad) {
  const auto first_fault = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    const stored_row<Real> entries = row_of(x, row);
    for (std::size_t at = 0; at < entries.size && (mask == nullptr || mask[row] != 0); ++at) {
      if (is_bad(entries.column(at), entries[at]))
        return cell_fault{entries.column(at), entries[at]};
    }
    return cell_fault{x.columns, 0};
  };
  const std::size_t row = find_if(exec, x.rows, [=] SPARSEWALK_LAMBDA(std::size_t each) {
    return first_fault(each).column < x.columns;
  });
  if (row == x.rows) throw invalid_input("the features changed while they were being read");
  const cell_fault cell =
      fetch(exec, tabulate<cell_fault>(exec, 1, [=] SPARSEWALK_LAMBDA(std::size_t /*only*/) {
                    return first_fault(row);
                  }).data());
  const entry_fault fault = is_bad.fault_of(cell.value);
  throw invalid_entry(message("row ", row, ", column ", cell.column, " is ", exact_text(cell.value),
                              ", but ", rule_against(fault)),
                      row, cell.column, cell.value, fault);
}

struct value_check {
  bool refuses_negative = false;

  template <class Real>
  SPARSEWALK_HOST_DEVICE bool operator()(std::size_t /*column*/, Real value) const {
    return !std::isfinite(value) || (refuses_negative && value < 0);
  }

  static entry_fault fault_of(double value) {
    return std::isfinite(value) ? entry_fault::negative : entry_fault::not_finite;
  }
};

/// For checks that do not depend on the column.
template <class Executor, class Real, class IsBad = value_check>
void check_values(const Executor& exec, const feature_rows<Real>& x, IsBad is_bad = {},
                  const std::uint8_t* mask = nullptr) {
  if (find_if(exec, x.entries, [=] SPARSEWALK_LAMBDA(std::size_t at) {
        return is_bad(0, entry_at(x, at)) && (mask == nullptr || mask[row_at(x, at)] != 0);
      }) < x.entries)
    refuse_entry(exec, x, mask, is_bad);
}

template <class Real>
void check_threshold(const feature_rows<Real>& x, double threshold) {
  if (std::isnan(threshold)) throw invalid_input("the threshold is NaN");
  if (x.is_sparse() && threshold < 0)
    throw invalid_input("a threshold of ", threshold,
                        " would turn a sparse matrix's zeros into ones");
}

}  // namespace sparsewalk::detail
