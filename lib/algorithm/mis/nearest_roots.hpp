#pragma once

// Gives each vertex to one of some roots within k edges, by a search from all of them at once.

#include "algorithm/mis/priority.hpp"
#include "algorithm/mis/undirected.hpp"
#include "sparsewalk/algorithm/aggregate.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/cooperative_grid.hpp"

namespace sparsewalk::detail {

template <class Space>
struct nearest_roots {
  /// The `priority_table::key` of each vertex's root, or 0 if it has none.
  array<std::uint64_t, Space> keys;
  /// With `join_rule::nearest`, how far that root is.
  array<std::uint32_t, Space> distances;
};

struct root_search {
  std::uint32_t vertices;
  std::uint32_t k;
  join_rule join;
  std::uint64_t* keys;
  std::uint32_t* distances;
  /// A level raises these, and copies them to `keys` at its end, so that a key moves one edge a
  /// level.
  std::uint64_t* offers;
  /// Two lists of `vertices` each.
  vertex_id* lists;

  template <class Grid>
  SPARSEWALK_HOST_DEVICE search_progress operator()(Grid& whole) const {
    whole.for_each(vertices, [&](std::size_t vertex) { offers[vertex] = keys[vertex]; });
    const frontier_view roots = whole.filter(
        vertices, lists, [&](vertex_id vertex) { return keys[vertex] != 0 ? vertex : no_vertex; });
    const auto key_of = [&](vertex_id vertex) { return keys[vertex]; };
    const auto offer = [*this](std::uint64_t key, vertex_id target, std::size_t /*edge*/) {
      const std::uint64_t held = keys[target];
      if (join == join_rule::nearest ? held != 0 : held >= key) return false;
      return atomic_ref(offers[target]).fetch_max(key) == held;
    };
    return repeat_levels(whole, roots, k, [&](Grid& grid, frontier_view from, std::size_t level) {
      const frontier_view reached =
          grid.advance(from, lists + vertices * (level % 2), offer, key_of);
      grid.for_each(reached.size, [&](std::size_t at) {
        keys[reached.vertices[at]] = offers[reached.vertices[at]];
        distances[reached.vertices[at]] = level;
      });
      return reached;
    });
  }
};

template <class Graph, class Space>
nearest_roots<Space> find_nearest_roots(const undirected<Graph>& on,
                                        span<const index_of<Graph>, Space> roots,
                                        priority_table priority, join_rule join) {
  const std::size_t count = on.vertices;
  nearest_roots<Space> found{filled(on.exec, count, std::uint64_t{0}), filled(on.exec, count, 0U)};
  std::uint64_t* keys = found.keys.data();
  for_each(on.exec, roots,
           [=] SPARSEWALK_LAMBDA(vertex_id root) { keys[root] = priority.key(root); });
  array<std::uint64_t, Space> offers(on.exec, count);
  array<vertex_id, Space> lists(on.exec, 2 * count);
  run_on_grid(on.exec, on.graph,
              root_search{on.vertices, on.k, join, keys, found.distances.data(), offers.data(),
                          lists.data()});
  return found;
}

}  // namespace sparsewalk::detail
