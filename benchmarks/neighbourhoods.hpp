#pragma once

#include <algorithm>
#include <set>
#include <sparsewalk/sparsewalk.hpp>

/// Gives each vertex its `degree`, and the lists `near1` to `near4` of the labels exactly that many
/// edges away, ascending, or [0] where there are none.
inline void add_neighbourhoods(sparsewalk::batch_arrays& graphs) {
  using integers = sparsewalk::feature::integers;
  constexpr int radius = 4;
  const sparsewalk::feature* labelled = find_feature(graphs.vertex_features, "label");
  const auto labels = labelled != nullptr ? std::get<integers>(labelled->values)
                                          : integers(graphs.vertex_offsets.back());
  integers degrees;
  std::vector<integers> near[radius];
  for (std::int32_t centre = 0; centre < graphs.vertex_offsets.back(); ++centre) {
    degrees.push_back(graphs.edge_offsets[centre + 1] - graphs.edge_offsets[centre]);
    std::set seen{centre};
    std::vector shell{centre};
    for (std::vector<integers>& lists : near) {
      integers& found = lists.emplace_back();
      for (const std::int32_t vertex : std::exchange(shell, {})) {
        for (auto edge = graphs.edge_offsets[vertex]; edge < graphs.edge_offsets[vertex + 1];
             ++edge) {
          if (!seen.insert(graphs.targets[edge]).second) continue;
          found.push_back(labels[shell.emplace_back(graphs.targets[edge])]);
        }
      }
      std::ranges::sort(found);
      if (found.empty()) found = {0};
    }
  }
  graphs.vertex_features.push_back(sparsewalk::integer_feature("degree", degrees));
  for (int distance = 1; distance <= radius; ++distance) {
    graphs.vertex_features.push_back(
        sparsewalk::integer_list_feature("near" + std::to_string(distance), near[distance - 1]));
  }
}
