#pragma once

#include "sparsewalk/features/feature_matrix.hpp"

namespace sparsewalk {

struct covariance_options {
  /// The divisor is the number of rows less this, and must be positive.
  double ddof = 0;
};

namespace detail {
template <class Real, class Space>
matrix<double, Space> covariance_of(const executor_for<Space>& exec, const feature_rows<Real>& x,
                                    const feature_rows<Real>& y, double ddof);
}  // namespace detail

/// The covariance of each column of `x` with each of `y`, which has the same rows and value type.
/// Means are taken out first, in double precision, so a large one does no harm. That makes a block
/// of rows dense at a time, so sparse input costs as much as dense: the rows times both numbers of
/// columns. Throws `invalid_input` if the rows are no more than `ddof`. Waits.
template <feature_matrix X, feature_matrix_in<typename X::space> Y>
  requires std::same_as<feature_type<X>, feature_type<Y>>
matrix<double, typename X::space> covariance(const executor_of<X>& exec, const X& x, const Y& y,
                                             const covariance_options& options = {}) {
  return detail::covariance_of<feature_type<X>, typename X::space>(
      exec, detail::as_feature_rows(exec, x).view, detail::as_feature_rows(exec, y).view,
      options.ddof);
}

/// The same, on the first argument's executor.
template <feature_matrix X, feature_matrix_in<typename X::space> Y>
  requires std::same_as<feature_type<X>, feature_type<Y>>
auto covariance(const X& x, const Y& y, const covariance_options& options = {}) {
  return covariance(detail::default_executor(x), x, y, options);
}

/// Of a matrix's columns with each other. It is exactly symmetric.
template <feature_matrix X>
matrix<double, typename X::space> covariance(const executor_of<X>& exec, const X& x,
                                             const covariance_options& options = {}) {
  const detail::as_feature_rows rows(exec, x);
  return detail::covariance_of<feature_type<X>, typename X::space>(exec, rows.view, rows.view,
                                                                   options.ddof);
}

/// The same, on the first argument's executor.
template <feature_matrix X>
auto covariance(const X& x, const covariance_options& options = {}) {
  return covariance(detail::default_executor(x), x, options);
}

}  // namespace sparsewalk
