#pragma once

#include <optional>
#include <string_view>

namespace sparsewalk::detail {

struct element {
  int atomic_number;
  /// Van der Waals, in angstroms.
  double radius;
};

/// Of any element's symbol, in any case.
std::optional<int> atomic_number(std::string_view symbol);

/// Deuterium and tritium, which files give symbols of their own.
inline bool is_heavy_hydrogen(std::string_view symbol) { return symbol == "D" || symbol == "T"; }
inline constexpr std::string_view heavy_hydrogen_notice = "D and T are taken as hydrogen";

/// Takes a symbol in any case, or an atomic number, from hydrogen to lawrencium.
std::optional<element> find_element(std::string_view name);
std::optional<element> find_element(int number);

}  // namespace sparsewalk::detail
