#pragma once

// The one pass over a batch. Each statistic needs one or more channels, and a channel is a sum, for
// each class and column, of a term of each nonzero value.

#include <cstdint>

#include "features/rows.hpp"

namespace sparsewalk::detail {

enum channel {
  sum_channel,
  square_channel,
  nonzero_channel,
  weight_channel,
  shifted_channel,
  shifted_square_channel,
  num_channels
};

template <class Real>
struct accumulation {
  feature_rows<Real> x;
  std::size_t classes;
  const std::int32_t* codes;
  /// The rows that the mask keeps, by class, and where each class begins among them.
  const std::int32_t* order;
  const std::int32_t* starts;
  std::size_t kept_rows;
  /// Null for weights of 1.
  const double* weights = nullptr;

  bool binarizes = false;
  Real threshold = 0;
  value_check check{};
  /// By class and column, for the shifted channels.
  const double* pivots = nullptr;

  /// By class and column, and zero at first. Those that are not wanted are null.
  double* cells[num_channels]{};
  /// Set if `check` refuses a value.
  std::int32_t* has_fault = nullptr;
  /// Whether the nonzeros are wanted for their own sake, and not only for variances.
  bool counts_nonzeros = false;
  /// For each class, bit `column % 32` is set if that column's pivot is not 0.
  const std::uint32_t* pivot_hints = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE int active_channels() const {
    int count = 0;
    for (const double* each : cells) count += each != nullptr ? 1 : 0;
    return count;
  }
  /// The commonest job, which gets code of its own.
  [[nodiscard]] bool is_plain_sum() const {
    return active_channels() == 1 && cells[sum_channel] != nullptr;
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double weight_of(std::size_t row) const {
    return weights != nullptr ? weights[row] : 1;
  }

  /// `cell` is a class's and column's.
  template <bool only_sums>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double pivot_of(std::size_t cell) const {
    return !only_sums && pivots != nullptr ? pivots[cell] : 0;
  }

  /// Calls `add(channel, term)` for each wanted channel. Most pivots of sparse data are 0, and
  /// there the sum serves as the shifted one, and zeros need no count.
  template <bool only_sums, class Add>
  SPARSEWALK_HOST_DEVICE void for_each_term(Real stored, double weight, double pivot,
                                            Add add) const {
    const double value = binarizes ? (stored > threshold ? 1 : 0) : stored;
    if (only_sums || cells[sum_channel] != nullptr) add(sum_channel, weight * value);
    if (only_sums || value == 0) return;
    if (cells[square_channel] != nullptr) add(square_channel, weight * value * value);
    if (counts_nonzeros) add(nonzero_channel, 1.0);
    if (pivots == nullptr) return;
    const double shifted = value - pivot;
    add(shifted_square_channel, weight * shifted * shifted);
    if (pivot != 0 || cells[sum_channel] == nullptr) add(shifted_channel, weight * shifted);
    if (pivot == 0) return;
    if (!counts_nonzeros) add(nonzero_channel, 1.0);
    if (cells[weight_channel] != nullptr) add(weight_channel, weight);
  }
};

template <class Real>
void accumulate(const host_executor& exec, const accumulation<Real>& job);
template <class Real>
void accumulate(const cuda_executor& exec, const accumulation<Real>& job);

}  // namespace sparsewalk::detail
