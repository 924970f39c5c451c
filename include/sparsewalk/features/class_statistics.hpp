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

namespace detail {

struct tracked_statistics {
  bool sums = false;
  bool squares = false;
  bool nonzeros = false;
  bool variances = false;

  bool operator==(const tracked_statistics&) const = default;
};

/// How a model wants the values read.
struct value_rules {
  /// If it is set, a value is 1 above this and 0 otherwise.
  std::optional<double> threshold{};
  bool refuses_negative = false;
};

/// Arrays by class and then by feature. Those that are not tracked are empty.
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
  /// A mean is a pivot, which is one of the values, and a small offset from it.
  array<double, Space> pivots;
  array<double, Space> offsets;
  /// The weighted sum of squared distances from the mean.
  array<double, Space> spreads;
};

template <class Executor, class Space>
class_totals<typename Executor::space> copy_totals(const Executor& exec,
                                                   const class_totals<Space>& from) {
  return {from.classes,
          from.features,
          from.tracked,
          copy_to(exec, from.counts),
          copy_to(exec, from.weights),
          copy_to(exec, from.sums),
          copy_to(exec, from.squares),
          copy_to(exec, from.nonzeros),
          copy_to(exec, from.pivots),
          copy_to(exec, from.offsets),
          copy_to(exec, from.spreads)};
}

template <class Space>
struct class_functions {
  using executor_type = executor_for<Space>;
  using totals = class_totals<Space>;
  using codes = span<const std::int32_t, Space>;

  static totals zeros(const executor_type& exec, std::size_t classes, std::size_t features,
                      tracked_statistics tracked);
  static totals reduce(const executor_type& exec, const feature_rows<float>& x, codes labels,
                       std::size_t classes, tracked_statistics tracked,
                       const row_options<Space>& rows, value_rules rules);
  static totals reduce(const executor_type& exec, const feature_rows<double>& x, codes labels,
                       std::size_t classes, tracked_statistics tracked,
                       const row_options<Space>& rows, value_rules rules);
  static void merge(const executor_type& exec, totals& into, const totals& from);
  static matrix<double, Space> table(const executor_type& exec, const totals& from, statistic which,
                                     result_layout layout, double ddof);
  static matrix<std::int64_t, Space> nonzeros(const executor_type& exec, const totals& from,
                                              result_layout layout);
};

inline tracked_statistics tracking(const std::vector<statistic>& wanted) {
  const auto has = [&](statistic one) { return std::ranges::find(wanted, one) != wanted.end(); };
  return {has(statistic::sum) || has(statistic::mean), has(statistic::sum_of_squares),
          has(statistic::nonzeros), has(statistic::variance)};
}

struct accumulator_access;

}  // namespace detail

/// Takes batches of rows, and gives what one pass over all of them would. A batch that is refused
/// leaves it unchanged. Beyond the copy that `feature_matrix.hpp` names, a batch takes memory in
/// proportion to its rows and to the results.
template <memory_space Space = host_space>
class class_accumulator {
  using compiled = detail::class_functions<Space>;

 public:
  /// Empty. All that is `wanted` is worked out in one pass over each batch.
  class_accumulator(const executor_for<Space>& exec, detail::extent<std::size_t> num_classes,
                    detail::extent<std::size_t> num_features, const std::vector<statistic>& wanted)
      : totals_(compiled::zeros(exec, num_classes, num_features, detail::tracking(wanted))) {}

  /// `codes` has a `std::int32_t` from 0 up to the number of classes for each row.
  template <feature_matrix_in<Space> Matrix, codes_in<Space> Codes>
  void add(const Matrix& features, const Codes& codes, const row_options<Space>& rows = {}) {
    const detail::as_feature_rows x(exec(), features);
    detail::check_length("a row", x.view.columns, num_features());
    compiled::merge(
        exec(), totals_,
        compiled::reduce(exec(), x.view, view_of(codes), num_classes(), totals_.tracked, rows, {}));
  }

  /// Adds the rows that another has taken. It has the same shape and statistics.
  void merge(const class_accumulator& other) {
    if constexpr (std::same_as<Space, device_space>) {
      if (other.exec().device() != exec().device())
        return compiled::merge(exec(), totals_, detail::copy_totals(exec(), other.totals_));
    }
    compiled::merge(exec(), totals_, other.totals_);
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
    return compiled::table(exec(), totals_, statistic::sum, layout, 0);
  }
  [[nodiscard]] matrix<double, Space> sums_of_squares(
      result_layout layout = result_layout::by_class) const {
    return compiled::table(exec(), totals_, statistic::sum_of_squares, layout, 0);
  }
  [[nodiscard]] matrix<std::int64_t, Space> nonzeros(
      result_layout layout = result_layout::by_class) const {
    return compiled::nonzeros(exec(), totals_, layout);
  }
  /// NaN for a class with no weight.
  [[nodiscard]] matrix<double, Space> means(result_layout layout = result_layout::by_class) const {
    return compiled::table(exec(), totals_, statistic::mean, layout, 0);
  }
  /// The divisor is a class's weight less `ddof`, and the result is NaN unless that is positive.
  [[nodiscard]] matrix<double, Space> variances(
      double ddof = 0, result_layout layout = result_layout::by_class) const {
    return compiled::table(exec(), totals_, statistic::variance, layout, ddof);
  }

 private:
  friend struct detail::accumulator_access;

  explicit class_accumulator(detail::class_totals<Space> totals) : totals_(std::move(totals)) {}

  [[nodiscard]] const executor_for<Space>& exec() const { return totals_.counts.executor(); }

  detail::class_totals<Space> totals_;
};

template <executor Executor, std::integral Classes, std::integral Features>
class_accumulator(const Executor&, Classes, Features, const std::vector<statistic>&)
    -> class_accumulator<typename Executor::space>;

namespace detail {
struct accumulator_access {
  template <class Space>
  static class_accumulator<Space> make(class_totals<Space> totals) {
    return class_accumulator<Space>(std::move(totals));
  }
  template <class Space>
  static const class_totals<Space>& totals(const class_accumulator<Space>& accumulator) {
    return accumulator.totals_;
  }
};
}  // namespace detail

/// A copy of an accumulator in the executor's memory space.
template <executor Executor, class Space>
class_accumulator<typename Executor::space> copy_to(const Executor& exec,
                                                    const class_accumulator<Space>& from) {
  using access = detail::accumulator_access;
  return access::make(detail::copy_totals(exec, access::totals(from)));
}

/// An accumulator that has taken one batch.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
class_accumulator<typename Matrix::space> class_statistics(
    const executor_of<Matrix>& exec, const Matrix& features, const Codes& codes,
    detail::extent<std::size_t> num_classes, const std::vector<statistic>& wanted,
    const row_options<typename Matrix::space>& rows = {}) {
  return detail::accumulator_access::make(detail::class_functions<typename Matrix::space>::reduce(
      exec, detail::as_feature_rows(exec, features).view, view_of(codes), num_classes,
      detail::tracking(wanted), rows, {}));
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
auto class_statistics(const Matrix& features, const Codes& codes,
                      detail::extent<std::size_t> num_classes, const std::vector<statistic>& wanted,
                      const row_options<typename Matrix::space>& rows = {}) {
  return class_statistics(detail::default_executor(features), features, codes, num_classes, wanted,
                          rows);
}

/// Only the sums, by class.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
matrix<double, typename Matrix::space> class_sums(
    const executor_of<Matrix>& exec, const Matrix& features, const Codes& codes,
    detail::extent<std::size_t> num_classes, const row_options<typename Matrix::space>& rows = {}) {
  auto totals = detail::class_functions<typename Matrix::space>::reduce(
      exec, detail::as_feature_rows(exec, features).view, view_of(codes), num_classes,
      detail::tracking({statistic::sum}), rows, {});
  return {std::move(totals.sums), totals.classes, totals.features};
}

/// The same, on the first argument's executor.
template <feature_matrix Matrix, codes_in<typename Matrix::space> Codes>
auto class_sums(const Matrix& features, const Codes& codes, detail::extent<std::size_t> num_classes,
                const row_options<typename Matrix::space>& rows = {}) {
  return class_sums(detail::default_executor(features), features, codes, num_classes, rows);
}

}  // namespace sparsewalk
