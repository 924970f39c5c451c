#pragma once

// Statistics of each feature within each class. Classes are given as codes from 0, such as
// `encode_labels` makes. Everything is accumulated in double precision, in time linear in the
// entries and the results. All calls wait. They throw `invalid_row` for a code out of range or a
// bad weight, and `invalid_entry` for a value that feature_matrix.hpp refuses.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "sparsewalk/features/feature_matrix.hpp"
#include "sparsewalk/features/labels.hpp"

namespace sparsewalk {

/// What an accumulator works out, besides the classes' counts and weights.
enum class statistic { sum, sum_of_squares, nonzeros, mean, variance };

/// Which of a result's two dimensions is its rows.
enum class result_layout { by_class, by_feature };

template <memory_space Space = host_space>
struct row_options {
  /// Finite and not negative; all 1 if it is empty. They weigh everything but counts and nonzeros.
  span<const double, Space> weights{};
  /// If it is not empty, a row whose value is 0 is not read, nor are its label and weight.
  span<const std::uint8_t, Space> mask{};
};

/// Which arrays of `class_totals` are filled.
struct tracked_statistics {
  bool sums = false;
  bool squares = false;
  bool nonzeros = false;
  /// The pivots, offsets and spreads.
  bool variances = false;

  bool operator==(const tracked_statistics&) const = default;
};

/// All that an accumulator knows, for those who store one. From `sums` on, arrays go by class and
/// then by feature, and are empty if they are not tracked.
template <class Space>
struct class_totals {
  std::size_t classes;
  std::size_t features;
  tracked_statistics tracked;
  array<std::int64_t, Space> counts;
  array<double, Space> weights;
  array<double, Space> sums;
  array<double, Space> squares;
  /// Whole numbers, which a double holds exactly.
  array<double, Space> nonzeros;
  /// A mean is a pivot, which is one of the values, plus a small offset.
  array<double, Space> pivots;
  array<double, Space> offsets;
  /// The weighted sum of squared distances from the mean.
  array<double, Space> spreads;
};

/// A copy in the executor's memory space.
template <executor Executor, class Space>
class_totals<typename Executor::space> copy_to(const Executor& exec,
                                               const class_totals<Space>& from) {
  const auto copied = [&](const auto& values) { return copy_to(exec, values); };
  return {from.classes,         from.features,        from.tracked,         copied(from.counts),
          copied(from.weights), copied(from.sums),    copied(from.squares), copied(from.nonzeros),
          copied(from.pivots),  copied(from.offsets), copied(from.spreads)};
}

namespace detail {

/// How a model wants the values read.
struct value_rules {
  /// If it is set, a value is 1 above this and 0 otherwise.
  std::optional<double> threshold{};
  bool refuses_negative = false;
};

template <class Space>
class_totals<Space> zero_totals(const executor_for<Space>& exec, std::size_t classes,
                                std::size_t features, tracked_statistics tracked);
template <class Space>
void check_totals(const class_totals<Space>& totals);
template <class Real, class Space>
class_totals<Space> reduce_batch(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                 span<const std::int32_t, Space> codes, std::size_t classes,
                                 tracked_statistics tracked, const row_options<Space>& rows,
                                 value_rules rules = {});
template <class Space>
void merge_totals(class_totals<Space>& into, const class_totals<Space>& from);
template <class Space>
matrix<double, Space> real_table(const class_totals<Space>& from, statistic which,
                                 result_layout layout, double ddof = 0);
template <class Space>
matrix<std::int64_t, Space> nonzero_table(const class_totals<Space>& from, result_layout layout);

inline tracked_statistics tracking(const std::vector<statistic>& wanted) {
  const auto has = [&](statistic one) { return std::ranges::find(wanted, one) != wanted.end(); };
  return {has(statistic::sum) || has(statistic::mean), has(statistic::sum_of_squares),
          has(statistic::nonzeros), has(statistic::variance)};
}

}  // namespace detail

/// Takes batches of rows, and gives what one pass over all of them would. A batch that is refused
/// leaves it unchanged. Beyond the copy that `feature_matrix.hpp` names, a batch takes memory in
/// proportion to its rows and to the results.
template <memory_space Space = host_space>
class class_accumulator {
 public:
  /// Empty. All that is `wanted` is worked out in one pass over each batch.
  class_accumulator(const executor_for<Space>& exec, extent<std::size_t> num_classes,
                    extent<std::size_t> num_features, const std::vector<statistic>& wanted)
      : totals_(detail::zero_totals<Space>(exec, num_classes, num_features,
                                           detail::tracking(wanted))) {}

  /// One that goes on from stored `totals()`. Throws `invalid_input` if their sizes disagree.
  explicit class_accumulator(class_totals<Space> totals) : totals_(std::move(totals)) {
    detail::check_totals(totals_);
  }
  [[nodiscard]] const class_totals<Space>& totals() const& { return totals_; }
  [[nodiscard]] class_totals<Space> totals() && { return std::move(totals_); }

  /// `codes` has a `std::int32_t` from 0 up to the number of classes for each row.
  template <feature_matrix_in<Space> Matrix, codes_in<Space> Codes>
  void add(const Matrix& features, const Codes& codes, const row_options<Space>& rows = {}) {
    const detail::as_feature_rows x(exec(), features);
    detail::check_length("a row", x.view.columns, num_features());
    detail::merge_totals(
        totals_, detail::reduce_batch(exec(), x.view, detail::staged_input(exec(), codes).view,
                                      num_classes(), totals_.tracked, rows));
  }

  /// Adds the rows that another has taken. It has the same shape and statistics.
  void merge(const class_accumulator& other) {
    if constexpr (std::same_as<Space, device_space>) {
      if (other.exec().device() != exec().device())
        return detail::merge_totals(totals_, copy_to(exec(), other.totals_));
    }
    detail::merge_totals(totals_, other.totals_);
  }

  [[nodiscard]] std::size_t num_classes() const { return totals_.classes; }
  [[nodiscard]] std::size_t num_features() const { return totals_.features; }
  /// Each class's number of rows, and their total weight. A temporary gives copies.
  [[nodiscard]] const array<std::int64_t, Space>& counts() const& { return totals_.counts; }
  [[nodiscard]] const array<double, Space>& weights() const& { return totals_.weights; }
  [[nodiscard]] array<std::int64_t, Space> counts() const&& {
    return copy_to(exec(), totals_.counts);
  }
  [[nodiscard]] array<double, Space> weights() const&& { return copy_to(exec(), totals_.weights); }

  /// This and the four below make a new matrix, and throw `invalid_input` if their statistic was
  /// not wanted.
  [[nodiscard]] matrix<double, Space> sums(result_layout layout = result_layout::by_class) const {
    return detail::real_table(totals_, statistic::sum, layout);
  }
  [[nodiscard]] matrix<double, Space> sums_of_squares(
      result_layout layout = result_layout::by_class) const {
    return detail::real_table(totals_, statistic::sum_of_squares, layout);
  }
  [[nodiscard]] matrix<std::int64_t, Space> nonzeros(
      result_layout layout = result_layout::by_class) const {
    return detail::nonzero_table(totals_, layout);
  }
  /// NaN for a class with no weight.
  [[nodiscard]] matrix<double, Space> means(result_layout layout = result_layout::by_class) const {
    return detail::real_table(totals_, statistic::mean, layout);
  }
  /// The divisor is a class's weight less `ddof`, and the result is NaN unless that is positive.
  [[nodiscard]] matrix<double, Space> variances(
      double ddof = 0, result_layout layout = result_layout::by_class) const {
    return detail::real_table(totals_, statistic::variance, layout, ddof);
  }

 private:
  [[nodiscard]] const executor_for<Space>& exec() const { return totals_.counts.executor(); }

  class_totals<Space> totals_;
};

template <executor Executor, std::integral Classes, std::integral Features>
class_accumulator(const Executor&, Classes, Features, const std::vector<statistic>&)
    -> class_accumulator<typename Executor::space>;

/// A copy of an accumulator in the executor's memory space.
template <executor Executor, class Space>
class_accumulator<typename Executor::space> copy_to(const Executor& exec,
                                                    const class_accumulator<Space>& from) {
  return class_accumulator(copy_to(exec, from.totals()));
}

/// An accumulator that has taken one batch.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
class_accumulator<typename Matrix::space> class_statistics(
    const executor_of<Matrix>& exec, const Matrix& features, const Codes& codes,
    extent<std::size_t> num_classes, const std::vector<statistic>& wanted,
    const row_options<typename Matrix::space>& rows = {}) {
  return class_accumulator(detail::reduce_batch(exec, detail::as_feature_rows(exec, features).view,
                                                detail::staged_input(exec, codes).view, num_classes,
                                                detail::tracking(wanted), rows));
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
auto class_statistics(const Matrix& features, const Codes& codes, extent<std::size_t> num_classes,
                      const std::vector<statistic>& wanted,
                      const row_options<typename Matrix::space>& rows = {}) {
  return class_statistics(detail::default_executor(features), features, codes, num_classes, wanted,
                          rows);
}

/// Only the sums, by class.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
matrix<double, typename Matrix::space> class_sums(
    const executor_of<Matrix>& exec, const Matrix& features, const Codes& codes,
    extent<std::size_t> num_classes, const row_options<typename Matrix::space>& rows = {}) {
  auto totals =
      class_statistics(exec, features, codes, num_classes, {statistic::sum}, rows).totals();
  return {std::move(totals.sums), totals.classes, totals.features};
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
auto class_sums(const Matrix& features, const Codes& codes, extent<std::size_t> num_classes,
                const row_options<typename Matrix::space>& rows = {}) {
  return class_sums(detail::default_executor(features), features, codes, num_classes, rows);
}

}  // namespace sparsewalk
