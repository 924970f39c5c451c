#pragma once

// What the builder, the parser and the compiler of microkernels agree on.

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "sparsewalk/kernel/microkernel.hpp"

namespace sparsewalk::detail {

/// The most operands that may wait at once while an expression is evaluated.
inline constexpr int max_expression_depth = 32;

struct named_microkernel {
  std::string_view name;
  operation kind;
  bool reads_feature;
};

inline constexpr std::array named_microkernels{
    named_microkernel{"constant", operation::constant, false},
    named_microkernel{"kronecker_delta", operation::kronecker_delta, true},
    named_microkernel{"square_exponential", operation::square_exponential, true}};

constexpr bool is_binary(operation kind) {
  return kind == operation::add || kind == operation::multiply;
}

constexpr bool is_name_start(char c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_name_part(char c) { return is_name_start(c) || (c >= '0' && c <= '9'); }

/// Throws `invalid_input` if the node's parameter or feature name is not allowed.
void check_node(const expression_node& node);

/// The expressions whose product is `kernel`, from left to right.
std::vector<microkernel> factors(const microkernel& kernel);

}  // namespace sparsewalk::detail
