#pragma once

// Prepares a batch for the pass of features/statistics/accumulation.hpp, and turns its channels
// into totals.

#include <cstring>

#include "features/statistics/accumulation.hpp"
#include "primitives/group_by_key.hpp"
#include "sparsewalk/features/class_statistics.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

template <class Space>
struct rows_by_class {
  array<std::int32_t, Space> order;
  /// The rows that the mask removes come last, as one class more.
  array<std::int32_t, Space> starts;
  std::size_t kept;
};

struct row_faults {
  std::size_t first;
  std::size_t kept;

  SPARSEWALK_HOST_DEVICE row_faults operator+(const row_faults& other) const {
    return {min(first, other.first), kept + other.kept};
  }
};

template <class Space>
rows_by_class<Space> group_rows(const executor_for<Space>& exec,
                                span<const std::int32_t, Space> labels, std::size_t classes,
                                const row_options<Space>& options) {
  const std::size_t rows = labels.size();
  if (!options.weights.empty()) check_length("the weights", options.weights.size(), rows);
  const std::int32_t* codes = labels.data();
  const double* weights = options.weights.empty() ? nullptr : options.weights.data();
  const std::uint8_t* mask = checked_mask(options.mask, rows);
  array<std::int32_t, Space> masked(exec, options.mask.size());
  array<std::int32_t, Space> numbers(exec, rows);
  std::int32_t* keys = masked.data();
  std::int32_t* number = numbers.data();
  const row_faults found = transform_reduce(
      exec, rows, row_faults{rows, 0}, plus{}, [=] SPARSEWALK_LAMBDA(std::size_t row) {
        const bool is_kept = mask == nullptr || mask[row] != 0;
        const bool is_bad = static_cast<std::size_t>(codes[row]) >= classes ||
                            (weights != nullptr && value_check{true}(0, weights[row]));
        number[row] = static_cast<std::int32_t>(row);
        if (mask != nullptr) keys[row] = is_kept ? codes[row] : static_cast<std::int32_t>(classes);
        return row_faults{is_kept && is_bad ? row : rows, is_kept ? 1U : 0U};
      });
  if (found.first < rows) {
    const std::int32_t code = fetch(exec, codes + found.first);
    if (static_cast<std::size_t>(code) >= classes)
      throw invalid_row(
          message("row ", found.first, " has the class ", code, ", but codes run from 0 up to ",
                  classes, "; encode_labels makes them"),
          found.first);
    throw invalid_row(
        message("row ", found.first, " has the weight ", fetch(exec, weights + found.first),
                ", but weights must be finite and not negative"),
        found.first);
  }
  rows_by_class<Space> grouped{{exec, rows}, {exec, classes + 2}, found.kept};
  group_by_key(backend_of(exec), grouping<std::int32_t, std::int32_t>{
                                     .count = rows,
                                     .keys = mask != nullptr ? keys : codes,
                                     .num_keys = erased_count<std::int32_t>(classes + 1),
                                     .values = number,
                                     .out_offsets = grouped.starts.data(),
                                     .out_values = grouped.order.data()});
  return grouped;
}

/// Each class's pivots are the values of its heaviest row. No value can then be further from the
/// mean than the square root of the rows times the standard deviation, which bounds the
/// cancellation. Where all rows weigh the same, any will do, so for sparse rows it is a 0 if the
/// first few have one: that makes the pass cheaper.
template <class Real, class Space>
void choose_pivots(const executor_for<Space>& exec, const accumulation<Real>& job,
                   array<double, Space>& pivots, std::uint32_t* hints) {
  auto heaviest = filled(exec, job.classes, std::uint64_t{0});
  std::uint64_t* best = heaviest.data();
  for_each(exec, job.weights != nullptr ? job.kept_rows : 0, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    const std::int32_t row = job.order[at];
    const double weight = std::abs(job.weights[row]);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &weight, sizeof bits);
    atomic_ref(best[job.codes[row]]).fetch_max(bits >> 32 << 32 | static_cast<std::uint32_t>(~row));
  });
  tabulate_into(exec, pivots, [=] SPARSEWALK_LAMBDA(std::size_t cell) {
    const std::size_t code = cell / job.x.columns;
    if (job.starts[code] == job.starts[code + 1]) return 0.0;
    const std::size_t row = job.weights != nullptr ? ~static_cast<std::uint32_t>(best[code])
                                                   : job.order[job.starts[code]];
    const std::size_t column = cell % job.x.columns;
    const double pivot = row_of(job.x, row).in_column(column);
    if (pivot == 0 || job.weights != nullptr || !job.x.is_sparse()) return pivot;
    constexpr std::int32_t rows_tried = 8;
    const std::int32_t* tried = job.order + job.starts[code];
    for (auto at = min(rows_tried, job.starts[code + 1] - job.starts[code]); --at > 0;) {
      if (row_of(job.x, tried[at]).in_column(column) == 0) return 0.0;
    }
    return pivot;
  });
  for_each(exec, job.x.is_sparse() ? pivots.size() : 0, [=] SPARSEWALK_LAMBDA(std::size_t cell) {
    if (job.pivots[cell] == 0) return;
    const atomic_ref hint(hints[cell / job.x.columns]);
    const std::uint32_t bit = 1U << cell % job.x.columns % 32;
    if ((hint.peek() & bit) == 0) hint.fetch_or(bit);
  });
}

/// The shifted channels hold only the nonzero values. This adds the zeros, and centres on the mean.
template <class Space>
void finish_variances(const executor_for<Space>& exec, class_totals<Space>& totals,
                      const double* nonzeros, const double* nonzero_weights) {
  const std::size_t features = totals.features;
  const std::int64_t* counts = totals.counts.data();
  const double* weights = totals.weights.data();
  const double* pivots = totals.pivots.data();
  const double* sums = totals.sums.data();
  double* offsets = totals.offsets.data();
  double* spreads = totals.spreads.data();
  for_each(exec, totals.pivots.size(), [=] SPARSEWALK_LAMBDA(std::size_t cell) {
    const std::size_t code = cell / features;
    const double weight = weights[code];
    // Weights are rounded, so only the count can tell that there is no zero.
    const bool has_zeros = nonzeros[cell] < static_cast<double>(counts[code]);
    const double of_zeros = has_zeros ? max(weight - nonzero_weights[cell], 0.0) : 0;
    const double shifted =
        pivots[cell] == 0 && sums != nullptr ? sums[cell] : offsets[cell] - of_zeros * pivots[cell];
    offsets[cell] = weight > 0 ? shifted / weight : 0;
    spreads[cell] =
        max(spreads[cell] + of_zeros * pivots[cell] * pivots[cell] - shifted * offsets[cell], 0.0);
  });
}

template <class Real, class Space>
void weigh_classes(const executor_for<Space>& exec, const accumulation<Real>& job,
                   class_totals<Space>& totals) {
  const std::int32_t* starts = job.starts;
  const bool is_weighted = job.weights != nullptr && job.kept_rows > 0;
  std::int64_t* counts = totals.counts.data();
  double* weights = totals.weights.data();
  for_each(exec, job.classes, [=] SPARSEWALK_LAMBDA(std::size_t code) {
    counts[code] = starts[code + 1] - starts[code];
    weights[code] = is_weighted ? 0 : static_cast<double>(counts[code]);
  });
  if (!is_weighted) return;
  const feature_rows<double> column{job.x.rows, 1, job.x.rows, job.weights, 1};
  accumulation<double> sums{column, job.classes, job.codes, job.order, starts, job.kept_rows};
  sums.cells[sum_channel] = weights;
  sums.has_fault = job.has_fault;
  accumulate(backend_of(exec), sums);
}

template <class Real, class Space>
class_totals<Space> reduce_batch(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                 span<const std::int32_t, Space> codes, std::size_t classes,
                                 tracked_statistics tracked, const row_options<Space>& rows,
                                 value_rules rules) {
  auto totals = zero_totals<Space>(exec, classes, x.columns, tracked);
  check_length("the labels", codes.size(), x.rows);
  if (rules.threshold) check_threshold(x, *rules.threshold);
  const auto grouped = group_rows(exec, codes, totals.classes, rows);
  const bool has_variances = totals.tracked.variances;
  const bool is_weighted = !rows.weights.empty();
  auto own_nonzeros =
      filled(exec, has_variances && !totals.tracked.nonzeros ? totals.pivots.size() : 0, 0.0);
  auto nonzero_weights = filled(exec, has_variances && is_weighted ? totals.pivots.size() : 0, 0.0);
  double* nonzeros = totals.tracked.nonzeros ? totals.nonzeros.data() : own_nonzeros.data();
  auto has_fault = filled(exec, 1, std::int32_t{0});
  auto hints = filled(exec, has_variances ? totals.classes : 0, 0U);
  const accumulation<Real> job{
      x,
      totals.classes,
      codes.data(),
      grouped.order.data(),
      grouped.starts.data(),
      grouped.kept,
      is_weighted ? rows.weights.data() : nullptr,
      rules.threshold.has_value(),
      static_cast<Real>(rules.threshold.value_or(0)),
      {rules.refuses_negative},
      totals.pivots.data(),
      {totals.sums.data(), totals.squares.data(), nonzeros, nonzero_weights.data(),
       totals.offsets.data(), totals.spreads.data()},
      has_fault.data(),
      totals.tracked.nonzeros,
      hints.data()};

  weigh_classes(exec, job, totals);
  if (has_variances) choose_pivots(exec, job, totals.pivots, hints.data());
  if (grouped.kept > 0 && x.entries > 0) accumulate(backend_of(exec), job);
  if (has_variances)
    finish_variances(exec, totals, nonzeros, is_weighted ? nonzero_weights.data() : nonzeros);
  if (fetch(exec, has_fault.data()) != 0)
    refuse_entry(exec, x, checked_mask(rows.mask, x.rows), job.check);
  return totals;
}

}  // namespace sparsewalk::detail
