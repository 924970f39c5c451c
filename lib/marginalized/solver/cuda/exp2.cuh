#pragma once

#include <numbers>

namespace sparsewalk::detail {

/// Taylor's series of 2^x. On [-1/2, 1/2] it is off by under 3e-16.
struct exp2_series {
  static constexpr int degree = 12;
  double coefficients[degree + 1]{1};

  __host__ __device__ constexpr exp2_series() {
    for (int power = 1; power <= degree; ++power) {
      coefficients[power] = coefficients[power - 1] * std::numbers::ln2 / power;
    }
  }
};

/// 2^x for x from -1000 to 1000, and some number for any other. Unlike CUDA's `exp2`, it has no
/// branch, and two chains of products that overlap.
__device__ inline double exp2_in_range(double x) {
  // Adding this leaves the nearest whole number in the low word.
  constexpr double rounder = 0x1.8p52;
  const double rounded = x + rounder;
  const double rest = x - (rounded - rounder);
  constexpr exp2_series series;
  double even = series.coefficients[exp2_series::degree];
  double odd = series.coefficients[exp2_series::degree - 1];
#pragma unroll
  for (int term = exp2_series::degree - 2; term >= 0; term -= 2) {
    even = fma(even, rest * rest, series.coefficients[term]);
    if (term > 0) odd = fma(odd, rest * rest, series.coefficients[term - 1]);
  }
  const double power = fma(odd, rest, even);
  const unsigned exponent = static_cast<unsigned>(__double2loint(rounded)) << 20;
  return __hiloint2double(static_cast<int>(__double2hiint(power) + exponent),
                          __double2loint(power));
}

}  // namespace sparsewalk::detail
