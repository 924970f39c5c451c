#pragma once

// A microkernel bound to the features of a batch, as a stack program that either backend can run.

#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernel/expression.hpp"
#include "sparsewalk/detail/host_device.hpp"

namespace sparsewalk::detail {

struct instruction {
  operation kind;
  /// Where the feature lies among the words of a class.
  std::int32_t first_word;
  std::int32_t words;
  bool is_integer;
  double parameter;
};

SPARSEWALK_HOST_DEVICE double real_from_bits(std::uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/// Integers are subtracted before they are rounded, so that large ones stay apart.
SPARSEWALK_HOST_DEVICE double distance(std::uint64_t x, std::uint64_t y, bool is_integer) {
  if (!is_integer) return real_from_bits(x) - real_from_bits(y);
  const bool x_is_less = static_cast<std::int64_t>(x) < static_cast<std::int64_t>(y);
  return static_cast<double>(x_is_less ? y - x : x - y);
}

SPARSEWALK_HOST_DEVICE double evaluate_leaf(const instruction& step, const std::uint64_t* x,
                                            const std::uint64_t* y) {
  const std::int32_t last_word = step.first_word + step.words;
  if (step.kind == operation::kronecker_delta) {
    for (std::int32_t word = step.first_word; word < last_word; ++word) {
      if (x[word] != y[word]) return step.parameter;
    }
    return 1;
  }
  if (step.kind == operation::square_exponential) {
    double squares = 0;
    for (std::int32_t word = step.first_word; word < last_word; ++word) {
      const double scaled = distance(x[word], y[word], step.is_integer) / step.parameter;
      squares += scaled * scaled;
    }
    return exp(-0.5 * squares);
  }
  return step.parameter;
}

struct program_view {
  const instruction* steps;
  std::int32_t length;

  /// The microkernel's value on the words of two classes.
  SPARSEWALK_HOST_DEVICE double operator()(const std::uint64_t* x, const std::uint64_t* y) const {
    double waiting[max_expression_depth];
    int depth = 0;
    double top = evaluate_leaf(steps[0], x, y);
    for (const instruction* step = steps + 1; step < steps + length; ++step) {
      if (step->kind == operation::add) {
        top += waiting[--depth];
      } else if (step->kind == operation::multiply) {
        top *= waiting[--depth];
      } else {
        waiting[depth++] = top;
        top = evaluate_leaf(*step, x, y);
      }
    }
    return top;
  }
};

/// `value` within [0, 1], or NaN if it is further outside than rounding explains. The NaN spreads
/// through the solver, so only values that a pair of graphs really uses are an error.
SPARSEWALK_HOST_DEVICE double unit_or_nan(double value) {
  constexpr double slack = 1e-6;
  if (value < -slack || value > 1 + slack) return NAN;
  return value < 0 ? 0 : (value > 1 ? 1 : value);
}

}  // namespace sparsewalk::detail
