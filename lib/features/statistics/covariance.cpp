#include "sparsewalk/features/covariance.hpp"
#include "features/products.hpp"
#include "features/rows.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Real, class Space>
array<double, Space> centred_rows(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                  const class_totals<Space>& totals, std::size_t first,
                                  std::size_t count) {
  const double* pivots = totals.pivots.data();
  const double* offsets = totals.offsets.data();
  return tabulate<double>(exec, count * x.columns, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    const std::size_t column = at % x.columns;
    return (row_of(x, first + at / x.columns).in_column(column) - pivots[column]) - offsets[column];
  });
}

template <class Real, class Space>
matrix<double, Space> covariance_of(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                    const feature_rows<Real>& y, double ddof) {
  if (x.rows != y.rows)
    throw invalid_input("a covariance needs the same rows, not ", x.rows, " and ", y.rows);
  const double divisor = static_cast<double>(x.rows) - ddof;
  if (value_check{true}(0, ddof) || divisor <= 0)
    throw invalid_input("ddof must be from 0 to below the ", x.rows, " rows, but is ", ddof);
  const bool is_same = &x == &y;
  auto sums = filled(exec, checked_product(x.columns, y.columns), 0.0);
  const auto of_x = overall_totals<Real, Space>(exec, x);
  const auto of_y = overall_totals<Real, Space>(exec, is_same ? feature_rows<Real>{} : y);
  const std::size_t block = rows_per_block(max(x.columns, y.columns));
  for (std::size_t first = 0; first < x.rows; first += block) {
    const std::size_t count = min(block, x.rows - first);
    const auto left = centred_rows(exec, x, of_x, first, count);
    const auto right = centred_rows(exec, y, of_y, first, is_same ? 0 : count);
    add_product(backend_of(exec), dense_product{x.columns, y.columns, count, left.data(), true,
                                                is_same ? left.data() : right.data(), sums.data()});
  }
  double* cells = sums.data();
  const std::size_t columns = y.columns;
  for_each(exec, sums.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
    const std::size_t mirror = is_same ? at % columns * columns + at / columns : at;
    if (at <= mirror) cells[mirror] = cells[at] = cells[at] / divisor;
  });
  exec.wait();
  return {std::move(sums), x.columns, y.columns};
}

SPARSEWALK_INSTANTIATE(covariance_of, float)
SPARSEWALK_INSTANTIATE(covariance_of, double)

}  // namespace sparsewalk::detail
