#pragma once

#include <optional>
#include <string_view>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

struct element {
  int atomic_number;
  /// Van der Waals, in angstroms.
  double radius;
  /// In lower case.
  std::string_view symbol;
};

/// Takes a symbol in any case, or an atomic number, from hydrogen to lawrencium.
std::optional<element> find_element(std::string_view name);
std::optional<element> find_element(int number);

/// The C of C12.
std::string_view without_number(std::string_view name);

/// In a protein, CA is a carbon and HG a hydrogen, whose bonds are far too short for the elements
/// of those symbols. Throws `invalid_input` if an `atom_graph` has such an atom.
void check_atom_names(const labelled_graph& graph, const std::vector<std::string_view>& names);

}  // namespace sparsewalk::detail
