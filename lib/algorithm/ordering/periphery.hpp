#pragma once

// Finds a start for each component whose search has narrow levels, as those bound the bandwidth.
// George and Liu (1979) move to the least degree of the last level. That alone can stay far from
// the periphery, as in a ring of uneven width, so the first move is to the widest level.

#include "sparsewalk/algorithm/breadth_first_search.hpp"
#include "sparsewalk/algorithm/connected_components.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/scan.hpp"

namespace sparsewalk::detail {

template <class Space>
struct rooted_levels {
  array<std::int32_t, Space> roots;
  array<std::int32_t, Space> levels;
};

struct level_profile {
  /// The size of the widest level, above the complement of its number.
  std::uint64_t widest;
  std::int32_t last;
};

/// `starts` gives each component a cell for each of its vertices, and so for each level.
template <class Index, class Space>
array<level_profile, Space> profile_levels(const executor_for<Space>& exec,
                                           const components<Index, Space>& parts,
                                           const std::int32_t* starts, const std::int32_t* level) {
  const Index* part = parts.labels.data();
  auto widths = filled(exec, parts.labels.size(), 0U);
  auto profiles = filled(exec, parts.count, level_profile{});
  std::uint32_t* width = widths.data();
  level_profile* profile = profiles.data();
  for_each(exec, widths.size(), [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
    atomic_ref(width[starts[part[vertex]] + level[vertex]]).fetch_add(1);
  });
  for_each(exec, widths.size(), [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
    const std::uint64_t size = width[starts[part[vertex]] + level[vertex]];
    atomic_ref(profile[part[vertex]].widest)
        .fetch_max(size << 32 | static_cast<std::uint32_t>(~level[vertex]));
    atomic_ref(profile[part[vertex]].last).fetch_max(level[vertex]);
  });
  return profiles;
}

/// The narrowest of four searches. `ties` has each vertex's degree, above its number.
template <class Graph, class Space>
rooted_levels<Space> search_from_periphery(const executor_of<Graph>& exec, const Graph& graph,
                                           const components_of<Graph>& parts,
                                           span<const std::uint64_t, Space> ties) {
  const auto* part = parts.labels.data();
  auto sizes = filled(exec, parts.count, 0);
  std::int32_t* starts = sizes.data();
  for_each(exec, parts.labels,
           [=] SPARSEWALK_LAMBDA(std::size_t label) { atomic_ref(starts[label]).fetch_add(1); });
  exclusive_scan(exec, sizes, sizes);

  rooted_levels<Space> best{{exec, parts.count}, {exec, ties.size()}};
  auto least_widths = filled(exec, parts.count, ~0U);
  std::uint32_t* least_width = least_widths.data();
  std::int32_t* best_root = best.roots.data();
  std::int32_t* best_level = best.levels.data();
  auto levels = filled(exec, ties.size(), 0);
  auto profiles = filled(exec, parts.count, level_profile{});
  for (int search = 0; search < 4; ++search) {
    const std::int32_t* level = levels.data();
    const level_profile* profile = profiles.data();
    auto least_ties = filled(exec, parts.count, ~std::uint64_t{0});
    std::uint64_t* least = least_ties.data();
    for_each(exec, ties.size(), [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
      const level_profile own = profile[part[vertex]];
      if (level[vertex] == (search == 1 ? static_cast<std::int32_t>(~own.widest) : own.last))
        atomic_ref(least[part[vertex]]).fetch_min(ties[vertex]);
    });
    const auto roots = tabulate<std::int32_t>(
        exec, parts.count,
        [=] SPARSEWALK_LAMBDA(std::size_t at) { return static_cast<std::int32_t>(least[at]); });
    levels = search_breadth_first(exec, graph, &graph, roots, {}).levels;
    level = levels.data();
    profiles = profile_levels(exec, parts, starts, level);
    profile = profiles.data();
    for_each(exec, ties.size(), [=] SPARSEWALK_LAMBDA(std::int32_t vertex) {
      if (profile[part[vertex]].widest >> 32 >= least_width[part[vertex]]) return;
      best_level[vertex] = level[vertex];
      if (level[vertex] == 0) best_root[part[vertex]] = vertex;
    });
    for_each(exec, parts.count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
      least_width[at] = min<std::uint32_t>(least_width[at], profile[at].widest >> 32);
    });
  }
  return best;
}

}  // namespace sparsewalk::detail
