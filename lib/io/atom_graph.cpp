#include "io/atom_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "graph/hash.hpp"
#include "sparsewalk/io/xyz.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// Edges end at this many times the geometric mean of two radii.
constexpr double reach = 3;
/// The densest solids have about 300 within reach of an atom.
constexpr std::size_t max_neighbours = 1000;
/// Up to this many atoms, trying every pair is faster than a grid.
constexpr std::size_t max_atoms_without_grid = 128;

/// The atoms so far, by cubes as wide as the longest edge. Two cubes may share a hash, which only
/// adds candidates.
class atom_grid {
 public:
  explicit atom_grid(const std::vector<atom>& atoms) : atoms_(atoms) {
    for (const atom& each : atoms) width_ = std::max(width_, reach * each.kind.radius);
  }

  /// Gives the earlier atoms that may be within reach, ascending, and adds this one.
  void add(std::int32_t index, std::vector<std::int32_t>& near) {
    if (atoms_.size() <= max_atoms_without_grid) {
      near.resize(index);
      return std::iota(near.begin(), near.end(), 0);
    }
    near.clear();
    for (int shift = 0; shift < 27; ++shift) {
      const auto found = cubes_.find(key(index, {shift % 3 - 1, shift / 3 % 3 - 1, shift / 9 - 1}));
      if (found != cubes_.end())
        near.insert(near.end(), found->second.begin(), found->second.end());
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    cubes_[key(index, {})].push_back(index);
  }

 private:
  [[nodiscard]] std::uint64_t key(std::int32_t index, std::array<int, 3> shift) const {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double cube = std::floor(atoms_[index].position[axis] / width_) + shift[axis];
      hash = hash_step(hash, std::bit_cast<std::uint64_t>(cube + 0.0));
    }
    return hash;
  }

  const std::vector<atom>& atoms_;
  double width_ = 0;
  std::unordered_map<std::uint64_t, std::vector<std::int32_t>> cubes_;
};

}  // namespace

labelled_graph join_atoms(const std::vector<atom>& atoms) {
  labelled_graph molecule{static_cast<std::int32_t>(atoms.size())};
  feature::integers elements;
  feature::reals lengths;
  atom_grid grid(atoms);
  std::vector<std::int32_t> near;
  for (std::int32_t i = 0; i < molecule.num_vertices; ++i) {
    const auto& [kind, from] = atoms[i];
    elements.push_back(kind.atomic_number);
    grid.add(i, near);
    const std::size_t earlier_edges = lengths.size();
    for (const std::int32_t j : near) {
      const auto& [other, to] = atoms[j];
      const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      const double weight = 1 - length / (reach * std::sqrt(kind.radius * other.radius));
      if (!(weight > 0)) continue;
      molecule.edges.emplace_back(j, i);
      molecule.weights.push_back(weight);
      lengths.push_back(length);
    }
    if (lengths.size() - earlier_edges > max_neighbours) {
      throw invalid_input(message("atom ", i + 1, ", counted from 1, is within reach of more than ",
                                  max_neighbours, " others; are the coordinates in angstroms?"));
    }
  }
  molecule.vertex_features = {integer_feature("element", std::move(elements))};
  molecule.edge_features = {real_feature("length", std::move(lengths))};
  return molecule;
}

}  // namespace detail

labelled_graph atom_graph(const std::vector<int>& atomic_numbers,
                          const std::vector<std::array<double, 3>>& positions) {
  using detail::message;
  if (atomic_numbers.size() != positions.size()) {
    throw invalid_input(
        message(atomic_numbers.size(), " atoms need as many positions, not ", positions.size()));
  }
  std::vector<detail::atom> atoms;
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const auto kind = detail::find_element(atomic_numbers[at]);
    if (!kind) {
      throw invalid_input(message("atom ", at, " has the atomic number ", atomic_numbers[at],
                                  ", which has no known radius"));
    }
    if (!std::ranges::all_of(positions[at], [](double x) { return std::isfinite(x); })) {
      throw invalid_input(message("atom ", at, " has a coordinate that is not finite"));
    }
    atoms.push_back({*kind, positions[at]});
  }
  return detail::join_atoms(atoms);
}

}  // namespace sparsewalk
