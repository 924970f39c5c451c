#pragma once

// Reading the names and cells that a file gives its graphs.

#include <algorithm>
#include <cmath>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::cli {

inline std::optional<double> finite_number(std::string_view text) {
  const std::optional<double> number = text::parse_real(text::trimmed(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// Refuses a word that would be a number without its commas.
inline void check_commas(const std::string& word, const char* role) {
  std::string digits = word;
  if (std::erase(digits, ',') == 0 || !finite_number(digits)) return;
  throw invalid_input(
      "the comma in the ", role, ' ', text::excerpt(word),
      " may mark decimals or group thousands; give a table's decimal mark by --decimal");
}

/// `name` as `known` spells it, if only one differs from it just in case.
inline std::string spelled_as(const std::string& name, const std::vector<std::string>& known) {
  const auto lower = text::lower_case;
  if (std::ranges::count(known, name) > 0 || std::ranges::count(known, lower(name), lower) != 1)
    return name;
  return *std::ranges::find(known, lower(name), lower);
}

}  // namespace sparsewalk::cli
