#pragma once

// Graphs of atoms in space, which are joined by their distances. Lengths are in angstroms.

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk {

/// How an edge's weight falls from 1 to 0 at the cutoff, in terms of `s = 1 - length / cutoff`.
struct edge_weight {
  /// Alone, it gives the tent `s^a`.
  double a = 1;
  /// It gives the compact bell `(a s^b - b s^a) / (a - b)`, and must lie between 0 and `a`.
  std::optional<double> b{};
};

/// Takes `tent(a)` or `bell(a, b)`. `tent` is `tent(1)`, and `bell` is `bell(3, 2)`. Throws
/// `invalid_input`.
edge_weight parse_edge_weight(std::string_view text);

struct atom_graph_options {
  /// If it is not set, atoms with the van der Waals radii r and s have the cutoff `3 sqrt(r s)`.
  std::optional<double> cutoff{};
  edge_weight weight{};
};

/// The three vectors by which a structure repeats. One that is zero does not repeat it.
using periodic_cell = std::array<std::array<double, 3>, 3>;

/// Vertices have the atomic number as `element`, and edges have `length`. An atom is joined to
/// every atom within the cutoff, and in a cell to every image, its own too. So all cells of one
/// crystal have the normalised value 1.
///
/// The time is linear in the atoms. Throws `invalid_input`, naming the atom.
labelled_graph atom_graph(const std::vector<int>& atomic_numbers,
                          const std::vector<std::array<double, 3>>& positions,
                          const periodic_cell& cell = {}, const atom_graph_options& options = {});

namespace detail {
/// Throws `invalid_input`.
void check_options(const atom_graph_options& options);
}  // namespace detail

}  // namespace sparsewalk
