#pragma once

// Conversions of users' numbers that do not change them unseen.

#include <cmath>
#include <limits>
#include <type_traits>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {

/// Whether `To` is an integer type that cannot hold every number of the type `From`.
template <class From, class To>
inline constexpr bool may_truncate =
    std::is_arithmetic_v<From> && std::is_integral_v<To> && !requires(From value) { To{value}; };

/// A number as a `To`. It may be rounded to a narrower real. If it overflows one, or an integer
/// type cannot hold it exactly, this throws `invalid_input`, whose message begins with `what`.
template <class To, class From>
To narrowed(From value, const char* what) {
  using limits = std::numeric_limits<To>;
  const auto exact = static_cast<long double>(value);  // It holds every integer of 64 bits.
  const bool is_in_range = exact >= limits::lowest() && exact <= limits::max();
  if (limits::is_integer ? is_in_range && exact == std::trunc(exact)
                         : is_in_range || !std::isfinite(exact)) {
    return static_cast<To>(value);
  }
  const std::string text =
      std::is_integral_v<From> ? message(+value) : exact_text(static_cast<double>(value));
  throw invalid_input(what, " is ", text, ", which ", limits::is_signed ? "a" : "an unsigned", ' ',
                      8 * sizeof(To), "-bit ", limits::is_integer ? "integer" : "real",
                      " cannot hold");
}

}  // namespace sparsewalk::detail
