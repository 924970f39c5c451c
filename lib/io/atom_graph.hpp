#pragma once

#include <array>
#include <vector>

#include "io/elements.hpp"
#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

struct atom {
  element kind;
  std::array<double, 3> position;
};

/// Joins the atoms that are within reach of each other, in time linear in their number. Throws
/// `invalid_input` if they are packed far more densely than any matter.
labelled_graph join_atoms(const std::vector<atom>& atoms);

}  // namespace sparsewalk::detail
