#pragma once

// What a `microkernel` holds.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sparsewalk/kernel/hyperparameter.hpp"

namespace sparsewalk::detail {

enum class operation : std::uint8_t {
  // With no operand.
  number,
  constant,
  parameter,
  kronecker_delta,
  square_exponential,
  rational_quadratic,
  product,
  dot_product,
  table,
  custom,
  x_feature,
  y_feature,
  graph_size,
  /// Only in programs: a part of the expression that was evaluated ahead.
  lookup,

  // With one.
  convolution_mean,
  convolution_sum,
  normalize,
  negate,
  exp,
  log,
  sqrt,
  abs,
  /// Only in programs: what `normalize` multiplies by for each side.
  inverse_root,

  // With two.
  add,
  subtract,
  multiply,
  divide,
  power,
  min,
  max,
};

class custom_function;

struct node_parameter : hyperparameter {
  /// Among the free parameters of the whole expression, or -1 if it is fixed.
  std::int32_t column = -1;

  bool operator==(const node_parameter&) const = default;
};

struct expression_node {
  operation kind = operation::number;
  std::vector<std::string> features{};
  std::vector<node_parameter> parameters{};
  /// A bare number, a table's entries row by row, or the index in `x.position[2]`.
  std::vector<double> numbers{};
  std::shared_ptr<const custom_function> custom{};

  bool operator==(const expression_node&) const = default;
};

/// An expression in postfix order.
using expression = std::vector<expression_node>;

}  // namespace sparsewalk::detail
