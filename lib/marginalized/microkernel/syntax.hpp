#pragma once

// What the builders, the parser, the printer and the compiler of microkernels agree on.

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "sparsewalk/core/host_device.hpp"
#include "sparsewalk/kernel/microkernel.hpp"

namespace sparsewalk::detail {

/// The most operands that may wait at once while an expression is evaluated.
inline constexpr int max_expression_depth = 32;

using expression_span = std::span<const expression_node>;

SPARSEWALK_HOST_DEVICE constexpr int operand_count(operation kind) {
  if (kind < operation::convolution_mean) return 0;
  return kind < operation::add ? 1 : 2;
}

SPARSEWALK_HOST_DEVICE constexpr bool is_convolution(operation kind) {
  return kind == operation::convolution_mean || kind == operation::convolution_sum;
}

constexpr bool reads_one_side(operation kind) {
  return kind == operation::x_feature || kind == operation::y_feature;
}

/// What is written as `name(...)`.
struct named_operation {
  std::string_view name;
  operation kind;
  bool reads_feature = false;
  /// The hyperparameters that follow the feature.
  std::array<std::string_view, 2> parameters{};
};

inline constexpr std::array named_operations{
    named_operation{"constant", operation::constant, false, {"constant"}},
    named_operation{"kronecker_delta", operation::kronecker_delta, true, {"h"}},
    named_operation{"square_exponential", operation::square_exponential, true, {"length_scale"}},
    named_operation{
        "rational_quadratic", operation::rational_quadratic, true, {"length_scale", "alpha"}},
    named_operation{"product", operation::product, true},
    named_operation{"dot_product", operation::dot_product, true},
    named_operation{"table", operation::table, true},
    named_operation{"convolution", operation::convolution_mean},
    named_operation{"normalize", operation::normalize},
    named_operation{"parameter", operation::parameter},
    named_operation{"exp", operation::exp},
    named_operation{"log", operation::log},
    named_operation{"sqrt", operation::sqrt},
    named_operation{"abs", operation::abs},
    named_operation{"min", operation::min},
    named_operation{"max", operation::max}};

/// Null for what has no name.
inline const named_operation* find_named(operation kind) {
  const auto* found =
      std::ranges::find(named_operations, is_convolution(kind) ? operation::convolution_mean : kind,
                        &named_operation::kind);
  return found == named_operations.end() ? nullptr : found;
}

constexpr parameter_bounds default_bounds(operation kind) {
  return kind == operation::kronecker_delta ? default_h_bounds : parameter_bounds{};
}

/// The keywords that set the bounds of a first and a second hyperparameter.
inline constexpr std::array<std::string_view, 2> bounds_keywords{"bounds", "alpha_bounds"};

constexpr bool is_name_start(char c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_name_part(char c) { return is_name_start(c) || (c >= '0' && c <= '9'); }

/// Such as "kronecker_delta" or "x.length", for messages.
std::string node_name(const expression_node& node);

// Both throw `invalid_input` for what is not allowed.
void check_node(const expression_node& node);
void check_bounds(const hyperparameter& parameter);

/// Appends a node whose operands are there already. A negated number becomes a number.
void append_node(expression& postfix, expression_node node);

/// The number of rows of a `table` node.
std::size_t table_side(const expression_node& node);

/// For each node, the first node of the subexpression that it ends.
std::vector<std::size_t> subexpression_starts(expression_span postfix);

/// Sorted, and each once.
std::vector<std::string> features_of(expression_span postfix);

/// The gradient's columns that some nodes have a part in lie from `first` up to `last`.
struct column_range {
  std::int32_t first = 0;
  std::int32_t last = 0;
};
column_range columns_of(expression_span postfix);

inline bool holds(expression_span postfix, operation kind) {
  return std::ranges::find(postfix, kind, &expression_node::kind) != postfix.end();
}

}  // namespace sparsewalk::detail
