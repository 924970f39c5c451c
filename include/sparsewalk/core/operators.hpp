#pragma once

// Operators that both backends can call.

#include <algorithm>
#include <functional>
#include <type_traits>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk {

struct plus {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return a + b;
  }
};

struct times {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return a * b;
  }
};

/// NaN if either is, so that the order of a reduction does not matter.
struct minimum {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return b != b ? b : (b < a ? b : a);  // NOLINT(misc-redundant-expression)
  }
};

/// NaN if either is.
struct maximum {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return b != b ? b : (a < b ? b : a);  // NOLINT(misc-redundant-expression)
  }
};

namespace detail {
template <class T, class... Others>
inline constexpr bool is_one_of = (std::is_same_v<const T, const Others> || ...);

/// Our own operator for a standard one that does the same to a `Value`, or else `Operator` itself.
template <class Value, class Operator>
auto own_operator(Operator given) {
  if constexpr (is_one_of<Operator, std::plus<>, std::plus<Value>>) {
    return plus{};
  } else if constexpr (is_one_of<Operator, std::multiplies<>, std::multiplies<Value>>) {
    return times{};
  } else if constexpr (is_one_of<Operator, decltype(std::ranges::min)>) {
    return minimum{};
  } else if constexpr (is_one_of<Operator, decltype(std::ranges::max)>) {
    return maximum{};
  } else {
    return given;
  }
}
}  // namespace detail

}  // namespace sparsewalk
