#pragma once

// Sums a tile's gradients under coefficients, in a fixed order.

#include <cstddef>

#include "marginalized/schedule/job.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

/// Each of `size()` calls sums one column of the gradient over a strip of the tile's entries.
struct tile_contraction {
  static constexpr std::size_t max_strips = 4096;
  static constexpr std::size_t min_strip_length = 256;

  const double* gradient;
  std::size_t rows;
  std::size_t columns;
  std::size_t parameters;
  /// At the tile's corner.
  const double* coefficients;
  /// At the corner of its mirror image, if the tile stands for that too.
  const double* mirrored_coefficients;
  std::size_t stride;
  /// A row for each strip.
  double* sums = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t strip_length() const {
    return max(divide_up(rows * columns, max_strips), std::size_t{min_strip_length});
  }
  [[nodiscard]] std::size_t size() const {
    return divide_up(rows * columns, strip_length()) * parameters;
  }

  SPARSEWALK_HOST_DEVICE void operator()(std::size_t index) const {
    const std::size_t first = index / parameters * strip_length();
    const std::size_t last = min(first + strip_length(), rows * columns);
    const double* slopes = gradient + index % parameters;
    double sum = 0;
    for (std::size_t entry = first, row = first / columns, column = first % columns; entry < last;
         ++entry) {
      double coefficient = coefficients[row * stride + column];
      if (mirrored_coefficients != nullptr)
        coefficient += mirrored_coefficients[column * stride + row];
      sum += coefficient * slopes[entry * parameters];
      column = column + 1 == columns ? 0 : column + 1;
      row += column == 0 ? 1 : 0;
    }
    sums[index] = sum;
  }
};

void run_contraction(const host_executor& exec, const tile_contraction& work);
/// Queued on the executor's stream.
void run_contraction(const cuda_executor& exec, const tile_contraction& work);

template <class Space>
void add_contraction(const executor_for<Space>& exec, const pair_job& tile,
                     matrix_view<const double, Space> coefficients, std::vector<double>& totals) {
  const std::size_t row = tile.first.first_line;
  const std::size_t column = tile.second.first_line;
  tile_contraction work{tile.output.gradient,
                        tile.first.lines,
                        tile.second.lines,
                        totals.size(),
                        coefficients.row(row).data() + column,
                        tile.is_mirrored ? coefficients.row(column).data() + row : nullptr,
                        coefficients.stride()};
  array<double, Space> sums(exec, work.size());
  work.sums = sums.data();
  run_contraction(exec, work);
  for (std::size_t at = 0; const double sum : to_vector(sums)) totals[at++ % totals.size()] += sum;
}

}  // namespace sparsewalk::detail
