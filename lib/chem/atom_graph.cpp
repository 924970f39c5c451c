// Atoms are moved into their cell, and surrounded by those of their images that can be within reach
// of it. A grid of cubes as wide as the longest edge then finds each atom's neighbours.

#include "sparsewalk/chem/atom_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "chem/elements.hpp"
#include "runtime/hash.hpp"

namespace sparsewalk {
namespace {

using point = std::array<double, 3>;

double dot(const point& u, const point& v) { return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]; }

point add_scaled(const point& u, double factor, const point& v) {
  return {u[0] + factor * v[0], u[1] + factor * v[1], u[2] + factor * v[2]};
}

point translated(point place, const point& steps, const periodic_cell& cell) {
  for (int axis = 0; axis < 3; ++axis) place = add_scaled(place, steps[axis], cell[axis]);
  return place;
}

/// The part of a cell's vector that is at right angles to the other two.
point height_of(const periodic_cell& cell, int axis) {
  const auto reject = [](const point& u, const point& v) {
    return dot(v, v) > 0 ? add_scaled(u, -dot(u, v) / dot(v, v), v) : u;
  };
  const point& first = cell[(axis + 1) % 3];
  return reject(reject(cell[axis], first), reject(cell[(axis + 2) % 3], first));
}

/// An atom, moved by whole steps along the cell's vectors.
struct atom_image {
  std::int32_t atom;
  point steps;
};

struct image_set {
  /// In the order of their atoms.
  std::vector<atom_image> all;
  /// For each atom, the steps that take it into the cell.
  std::vector<point> homes;
};

image_set find_images(const std::vector<point>& positions, const periodic_cell& cell, double reach,
                      double max_images) {
  std::array<point, 3> heights{};
  point margins{};
  auto expected = static_cast<double>(positions.size());
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] == point{}) continue;
    heights[axis] = height_of(cell, axis);
    const double height = std::sqrt(dot(heights[axis], heights[axis]));
    if (!std::isfinite(height)) throw invalid_input("the cell has a vector that is not finite");
    margins[axis] = reach / height;
    expected *= 1 + 2 * margins[axis];
  }
  if (expected > max_images) {
    throw invalid_input(
        "the cell is too thin for its atoms; are its vectors independent, and in angstroms?");
  }
  image_set images;
  for (std::int32_t atom = 0; atom < std::ssize(positions); ++atom) {
    point& home = images.homes.emplace_back();
    std::array<int, 3> low{};
    std::array<int, 3> high{};
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] == point{}) continue;
      const double along = dot(positions[atom], heights[axis]) / dot(heights[axis], heights[axis]);
      if (!(std::abs(along) < 1e9))
        throw invalid_input("atom ", atom, " is a billion cells away, or more");
      home[axis] = -std::floor(along);
      low[axis] = static_cast<int>(std::ceil(-margins[axis] - (along + home[axis])));
      high[axis] = static_cast<int>(std::floor(1 + margins[axis] - (along + home[axis])));
    }
    for (int a = low[0]; a <= high[0]; ++a) {
      for (int b = low[1]; b <= high[1]; ++b) {
        for (int c = low[2]; c <= high[2]; ++c)
          images.all.push_back({atom, {home[0] + a, home[1] + b, home[2] + c}});
      }
    }
  }
  return images;
}

/// Numbered points, by their cubes. Two cubes may share a hash, which only adds candidates.
class point_grid {
 public:
  point_grid(double width, std::size_t points) : width_(width), is_small_(points <= 128) {}

  void add(const point& place) {
    if (!is_small_) cubes_[key(place, {})].push_back(size_);
    ++size_;
  }

  /// Those that may be within the cubes' width, ascending.
  void find(const point& place, std::vector<std::size_t>& near) const {
    if (is_small_) {  // Trying every pair is then faster.
      near.resize(size_);
      return std::iota(near.begin(), near.end(), 0);
    }
    near.clear();
    for (int shift = 0; shift < 27; ++shift) {
      const auto found = cubes_.find(key(place, {shift % 3 - 1, shift / 3 % 3 - 1, shift / 9 - 1}));
      if (found != cubes_.end())
        near.insert(near.end(), found->second.begin(), found->second.end());
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
  }

 private:
  [[nodiscard]] std::uint64_t key(const point& place, std::array<int, 3> shift) const {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double cube = std::floor(place[axis] / width_) + shift[axis];
      hash = detail::hash_step(hash, std::bit_cast<std::uint64_t>(cube + 0.0));
    }
    return hash;
  }

  double width_;
  bool is_small_;
  std::size_t size_ = 0;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> cubes_;
};

std::vector<double> checked_radii(const std::vector<int>& atomic_numbers,
                                  const std::vector<point>& positions) {
  if (atomic_numbers.size() != positions.size()) {
    throw invalid_input(atomic_numbers.size(), " atoms need as many positions, not ",
                        positions.size());
  }
  std::vector<double> radii;
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const auto kind = detail::find_element(atomic_numbers[at]);
    if (!kind) {
      throw invalid_input("atom ", at, " has the atomic number ", atomic_numbers[at],
                          ", which has no known radius");
    }
    if (!std::ranges::all_of(positions[at], [](double x) { return std::isfinite(x); }))
      throw invalid_input("atom ", at, " has a coordinate that is not finite");
    radii.push_back(kind->radius);
  }
  return radii;
}

double weight_at(double s, const edge_weight& weight) {
  const auto& [a, b] = weight;
  if (b) return (a * std::pow(s, *b) - *b * std::pow(s, a)) / (a - *b);
  return a == 1 ? s : std::pow(s, a);
}

}  // namespace

labelled_graph atom_graph(const std::vector<int>& atomic_numbers,
                          const std::vector<point>& positions, const periodic_cell& cell,
                          const atom_graph_options& options) {
  detail::check_options(options);
  const std::vector<double> radii = checked_radii(atomic_numbers, positions);
  const auto cutoff = [&](double r, double s) {
    return options.cutoff.value_or(3 * std::sqrt(r * s));
  };
  const double widest = radii.empty() ? 1 : std::ranges::max(radii);
  const double reach = cutoff(widest, widest);
  // The densest solids have about 300 atoms within the default cutoff, or within 6 angstroms.
  const double max_neighbours =
      std::min(1e6, 500 * std::max(1.0, std::pow(options.cutoff.value_or(0) / 6, 3)));
  const image_set images = find_images(
      positions, cell, reach, max_neighbours * (static_cast<double>(radii.size()) / 4 + 50));

  labelled_graph graph{static_cast<std::int32_t>(radii.size())};
  feature::reals lengths;
  std::vector<int> degrees(radii.size());
  point_grid grid(reach, images.all.size());
  std::vector<std::size_t> near;
  auto next = images.all.begin();
  for (std::int32_t i = 0; i < graph.num_vertices; ++i) {
    for (; next != images.all.end() && next->atom == i; ++next)
      grid.add(translated(positions[i], next->steps, cell));
    grid.find(translated(positions[i], images.homes[i], cell), near);
    for (const std::size_t image : near) {
      const std::int32_t j = images.all[image].atom;
      // From the given positions, so that a molecule in a large box keeps its exact lengths.
      const point steps = add_scaled(images.all[image].steps, -1, images.homes[i]);
      const point gap = translated(add_scaled(positions[j], -1, positions[i]), steps, cell);
      const double length = std::hypot(gap[0], gap[1], gap[2]);
      const double s = 1 - length / cutoff(radii[i], radii[j]);
      if (!(s > 0) || (j == i && steps == point{})) continue;
      graph.edges.emplace_back(j, i);
      graph.weights.push_back(weight_at(s, options.weight));
      lengths.push_back(length);
      if (j != i) ++degrees[j];
      if (std::max(++degrees[i], degrees[j]) <= max_neighbours) continue;
      throw invalid_input("atom ", degrees[i] > degrees[j] ? i : j,
                          ", counted from 0, is within reach of more than ",
                          static_cast<int>(max_neighbours),
                          " others; are the coordinates in angstroms?");
    }
  }
  graph.vertex_features = {
      integer_feature("element", {atomic_numbers.begin(), atomic_numbers.end()})};
  graph.edge_features = {real_feature("length", std::move(lengths))};
  return graph;
}

}  // namespace sparsewalk
