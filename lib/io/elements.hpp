#pragma once

#include <optional>
#include <string_view>

namespace sparsewalk::detail {

struct element {
  int atomic_number;
  /// Van der Waals, in angstroms.
  double radius;
};

/// Takes a symbol in any case, or an atomic number, from hydrogen to lawrencium.
std::optional<element> find_element(std::string_view name);

}  // namespace sparsewalk::detail
