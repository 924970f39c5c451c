#pragma once

// Spreads the keys of some roots over k edges, by a team, a ring at a time.

#include "primitives/atomics.hpp"
#include "primitives/team.hpp"
#include "sparsewalk/algorithm/aggregate.hpp"

namespace sparsewalk::detail {

/// Where the roots' keys are to go, for a team or for one thread.
struct spread_cells {
  std::uint32_t vertices;
  std::uint32_t k;
  join_rule join;
  /// At first a root's key, and 0 elsewhere. In the end, the key of each vertex's root, or 0.
  std::uint64_t* keys;
  /// With `join_rule::nearest`, how far that root is.
  std::uint32_t* distances;
};

struct spreading : spread_cells {
  /// A ring raises these, and copies them to `keys` when it is over, so a key moves one edge a
  /// ring.
  std::uint64_t* offers;
  /// Two lists of `vertices` each.
  vertex_id* lists;

  template <class Team>
  SPARSEWALK_IN_TEAM bool operator()(Team& team) const {
    team.for_each(vertices, [&](std::size_t vertex) {
      offers[vertex] = keys[vertex];
      distances[vertex] = 0;
    });
    worklist frontier = team.filter(
        vertices, lists,
        [&](std::size_t vertex) {
          return keys[vertex] != 0 ? static_cast<vertex_id>(vertex) : no_vertex;
        },
        [](vertex_id /*root*/) {});
    for (std::uint32_t ring = 1; ring <= k && frontier.size > 0; ++ring) {
      if (team.is_spent()) return false;
      frontier = team.expand(
          frontier, lists + std::size_t{vertices} * (ring % 2),
          [&](vertex_id vertex) { return keys[vertex]; },
          [*this](std::uint64_t key, vertex_id target) {
            const std::uint64_t held = keys[target];
            if (join == join_rule::nearest ? held != 0 : held >= key) return false;
            return atomic_raise(offers[target], key) == held;
          });
      team.for_each(frontier.size, [&](std::size_t at) {
        const vertex_id vertex = frontier.items[at];
        keys[vertex] = offers[vertex];
        distances[vertex] = ring;
      });
    }
    return true;
  }
};

}  // namespace sparsewalk::detail
