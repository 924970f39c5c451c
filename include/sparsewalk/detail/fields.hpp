#pragma once

// For fields of text, which the readers and the command must read alike.

#include <optional>
#include <string_view>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk::detail {

/// A whole field as a number, if it is one that a double holds.
std::optional<double> parse_real(std::string_view field);

/// Without blanks and tabs at either end.
std::string_view trimmed(std::string_view text);

}  // namespace sparsewalk::detail
