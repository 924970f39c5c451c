#pragma once

#include <cmath>
#include <cstddef>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk {

/// A number with its derivatives by `N` parameters, for forward-mode differentiation on either
/// backend. It mixes with plain numbers. Call its functions unqualified: `exp(x)`, not
/// `std::exp(x)`.
///
/// A derivative of 0 stays 0 through every function, so `sqrt(x * x)` has no NaN at a constant 0.
template <std::size_t N>
struct dual {
  double value;
  double slopes[N];

  dual() = default;
  SPARSEWALK_HOST_DEVICE dual(double constant) : value(constant), slopes{} {}

  /// The parameter with that number, or a constant if the number is not below `N`.
  SPARSEWALK_HOST_DEVICE static dual parameter(double value, std::size_t number) {
    dual result(value);
    for (std::size_t k = 0; k < N; ++k) result.slopes[k] = k == number ? 1 : 0;
    return result;
  }

  /// f(*this), given f's value and derivative here. It is how to add a function.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE dual chain(double result, double derivative) const {
    dual out(result);
    for (std::size_t k = 0; k < N; ++k) out.slopes[k] = slopes[k] == 0 ? 0 : derivative * slopes[k];
    return out;
  }

  SPARSEWALK_HOST_DEVICE dual& operator+=(const dual& other) {
    value += other.value;
    for (std::size_t k = 0; k < N; ++k) slopes[k] += other.slopes[k];
    return *this;
  }
  SPARSEWALK_HOST_DEVICE dual& operator*=(const dual& other) {
    for (std::size_t k = 0; k < N; ++k) {
      slopes[k] = slopes[k] * other.value + value * other.slopes[k];
    }
    value *= other.value;
    return *this;
  }
  SPARSEWALK_HOST_DEVICE dual& operator-=(const dual& other) { return *this += -other; }
  SPARSEWALK_HOST_DEVICE dual& operator/=(const dual& other) {
    const double quotient = value / other.value;
    const double inverse = 1 / other.value;
    return *this = join(quotient, *this, inverse, other, -quotient * inverse);
  }

  friend SPARSEWALK_HOST_DEVICE dual operator-(const dual& x) { return x.chain(-x.value, -1); }
  friend SPARSEWALK_HOST_DEVICE dual operator+(dual x, const dual& y) { return x += y; }
  friend SPARSEWALK_HOST_DEVICE dual operator-(dual x, const dual& y) { return x -= y; }
  friend SPARSEWALK_HOST_DEVICE dual operator*(dual x, const dual& y) { return x *= y; }
  friend SPARSEWALK_HOST_DEVICE dual operator/(dual x, const dual& y) { return x /= y; }

  // clang-format off
  friend SPARSEWALK_HOST_DEVICE bool operator==(const dual& x, const dual& y) { return x.value == y.value; }
  friend SPARSEWALK_HOST_DEVICE bool operator<(const dual& x, const dual& y) { return x.value < y.value; }
  friend SPARSEWALK_HOST_DEVICE bool operator<=(const dual& x, const dual& y) { return x.value <= y.value; }
  friend SPARSEWALK_HOST_DEVICE bool operator>(const dual& x, const dual& y) { return y < x; }
  friend SPARSEWALK_HOST_DEVICE bool operator>=(const dual& x, const dual& y) { return y <= x; }
  // clang-format on

  friend SPARSEWALK_HOST_DEVICE dual exp(const dual& x) {
    const double result = ::exp(x.value);
    return x.chain(result, result);
  }
  friend SPARSEWALK_HOST_DEVICE dual log(const dual& x) {
    return x.chain(::log(x.value), 1 / x.value);
  }
  friend SPARSEWALK_HOST_DEVICE dual log1p(const dual& x) {
    return x.chain(::log1p(x.value), 1 / (1 + x.value));
  }
  friend SPARSEWALK_HOST_DEVICE dual sqrt(const dual& x) {
    const double root = ::sqrt(x.value);
    return x.chain(root, 0.5 / root);
  }
  friend SPARSEWALK_HOST_DEVICE dual sin(const dual& x) {
    return x.chain(::sin(x.value), ::cos(x.value));
  }
  friend SPARSEWALK_HOST_DEVICE dual cos(const dual& x) {
    return x.chain(::cos(x.value), -::sin(x.value));
  }
  friend SPARSEWALK_HOST_DEVICE dual tanh(const dual& x) {
    const double result = ::tanh(x.value);
    return x.chain(result, 1 - result * result);
  }
  friend SPARSEWALK_HOST_DEVICE dual pow(const dual& x, const dual& y) {
    const double power = ::pow(x.value, y.value);
    const double by_base = y.value == 0 ? 0 : y.value * ::pow(x.value, y.value - 1);
    return join(power, x, by_base, y, power == 0 ? 0 : power * ::log(x.value));
  }
  /// Its derivative at 0 is 0.
  friend SPARSEWALK_HOST_DEVICE dual fabs(const dual& x) {
    return x.chain(::fabs(x.value), (x.value > 0 ? 1 : 0) - (x.value < 0 ? 1 : 0));
  }
  /// Of equal numbers, these two take the first.
  friend SPARSEWALK_HOST_DEVICE dual fmin(const dual& x, const dual& y) { return y < x ? y : x; }
  friend SPARSEWALK_HOST_DEVICE dual fmax(const dual& x, const dual& y) { return x < y ? y : x; }

 private:
  /// f(x, y), given f's value and its two derivatives.
  SPARSEWALK_HOST_DEVICE static dual join(double result, const dual& x, double by_x, const dual& y,
                                          double by_y) {
    return x.chain(result, by_x) + y.chain(0, by_y);
  }
};

}  // namespace sparsewalk
