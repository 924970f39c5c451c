#pragma once

#include "sparsewalk/features/covariance.hpp"
#include "features/products.hpp"
#include "features/rows.hpp"
#include "sparsewalk/features/class_statistics.hpp"

namespace sparsewalk::detail {

/// The statistics of all rows that the mask keeps, as one class.
template <class Real, class Space>
class_totals<Space> overall_totals(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                   span<const std::uint8_t, Space> mask = {}) {
  const auto codes = filled(exec, x.rows, std::int32_t{0});
  return class_functions<Space>::reduce(exec, x, codes.view(), 1, tracking({statistic::variance}),
                                        {{}, mask}, {});
}

template <class Real, class Space>
array<double, Space> centred_rows(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                  const class_totals<Space>& totals, std::size_t first,
                                  std::size_t count) {
  const double* pivots = totals.pivots.data();
  const double* offsets = totals.offsets.data();
  return tabulate<double>(
      exec, count * x.columns, SPARSEWALK_LAMBDA(std::size_t at) {
        const std::size_t column = at % x.columns;
        return (row_of(x, first + at / x.columns).in_column(column) - pivots[column]) -
               offsets[column];
      });
}

template <class Real, class Space>
matrix<double, Space> covariances<Real, Space>::of(const executor_for<Space>& exec,
                                                   const feature_rows<Real>& x,
                                                   const feature_rows<Real>& y, double ddof) {
  if (x.rows != y.rows)
    throw invalid_input(message("a covariance needs the same rows, not ", x.rows, " and ", y.rows));
  const double divisor = static_cast<double>(x.rows) - ddof;
  if (value_check{true}(0, ddof) || divisor <= 0)
    throw invalid_input(
        message("ddof must be from 0 to below the ", x.rows, " rows, but is ", ddof));
  const bool is_same = &x == &y;
  auto sums = filled(exec, checked_product(x.columns, y.columns), 0.0);
  const auto of_x = overall_totals<Real, Space>(exec, x);
  const auto of_y = overall_totals<Real, Space>(exec, is_same ? feature_rows<Real>{} : y);
  const std::size_t block = rows_per_block(max(x.columns, y.columns));
  for (std::size_t first = 0; first < x.rows; first += block) {
    const std::size_t count = min(block, x.rows - first);
    const auto left = centred_rows(exec, x, of_x, first, count);
    const auto right = centred_rows(exec, y, of_y, first, is_same ? 0 : count);
    add_product(exec, dense_product{x.columns, y.columns, count, left.data(), true,
                                    is_same ? left.data() : right.data(), sums.data()});
  }
  double* cells = sums.data();
  const std::size_t columns = y.columns;
  for_each_index(
      exec, sums.size(), SPARSEWALK_LAMBDA(std::size_t at) {
        const std::size_t mirror = is_same ? at % columns * columns + at / columns : at;
        if (at <= mirror) cells[mirror] = cells[at] = cells[at] / divisor;
      });
  exec.wait();
  return {std::move(sums), x.columns, y.columns};
}

}  // namespace sparsewalk::detail
