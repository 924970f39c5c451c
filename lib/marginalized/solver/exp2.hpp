#pragma once

#include <cstdint>
#include <cstring>
#include <numbers>
#include <type_traits>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// Taylor's series of 2^x. On [-1/2, 1/2] it is off by under 3e-16 for doubles, and 3e-10 for
/// floats.
template <class T>
struct exp2_series {
  static constexpr int degree = std::is_same_v<T, float> ? 8 : 12;
  double coefficients[degree + 1]{1};

  SPARSEWALK_HOST_DEVICE constexpr exp2_series() {
    for (int power = 1; power <= degree; ++power) {
      coefficients[power] = coefficients[power - 1] * std::numbers::ln2 / power;
    }
  }
};

/// 2^-x, for x >= 0, or 0 where that is too small to matter: subnormal numbers are slow on a CPU.
/// Unlike the libraries' `exp2` it has no branch, so a compiler can use it on vectors, and it has
/// two chains of products that overlap.
template <class T>
SPARSEWALK_HOST_DEVICE T negative_exp2(T x) {
  constexpr bool is_single = std::is_same_v<T, float>;
  using word = std::conditional_t<is_single, std::uint32_t, std::uint64_t>;
  constexpr int fraction_bits = is_single ? 23 : 52;
  // Adding this leaves the nearest whole number in the low bits.
  constexpr auto rounder = static_cast<T>(word{3} << (fraction_bits - 1));
  const T rounded = rounder - x;
  const T rest = (rounder - rounded) - x;
  constexpr exp2_series<T> series;
  constexpr int degree = exp2_series<T>::degree;
  auto even = static_cast<T>(series.coefficients[degree]);
  auto odd = static_cast<T>(series.coefficients[degree - 1]);
  for (int term = degree - 2; term > 0; term -= 2) {
    even = even * (rest * rest) + static_cast<T>(series.coefficients[term]);
    odd = odd * (rest * rest) + static_cast<T>(series.coefficients[term - 1]);
  }
  T power = 1 + rest * (odd + rest * even);
  word bits = 0;
  word whole = 0;
  memcpy(&bits, &power, sizeof bits);
  memcpy(&whole, &rounded, sizeof whole);
  bits = (bits + (whole << fraction_bits)) & (x > (is_single ? 100 : 900) ? 0 : ~word{0});
  memcpy(&power, &bits, sizeof bits);
  return power;
}

}  // namespace sparsewalk::detail
