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

[[noreturn]] inline void refuse_number(const char* what, const std::string& number,
                                       std::size_t bytes, bool is_integer, bool is_signed) {
  throw invalid_input(what, " is ", number, ", which ",
                      !is_signed   ? "an unsigned"
                      : bytes == 1 ? "an"
                                   : "a",
                      ' ', 8 * bytes, "-bit ", is_integer ? "integer" : "real", " cannot hold");
}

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
  refuse_number(what, text, sizeof(To), limits::is_integer, limits::is_signed);
}

}  // namespace sparsewalk::detail
