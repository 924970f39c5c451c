#include "model/refinement.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "marginalized/batch/feature_table.hpp"
#include "runtime/hash.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {
namespace {

using hash_list = std::vector<std::uint64_t>;

/// Of each item's values in those of the features that exist.
hash_list item_hashes(const feature_table& table, std::size_t items,
                      const std::vector<std::string>& names) {
  hash_list hashes(items);
  for (const std::string& name : names) {
    const feature* column = find_feature(table, name);
    for (std::size_t item = 0; column != nullptr && item < items; ++item)
      hashes[item] = hash_item(hashes[item], *column, item);
  }
  return hashes;
}

std::vector<std::string> names_in(const feature_table& table) {
  std::vector<std::string> names(table.size());
  std::ranges::transform(table, names.begin(), &feature::name);
  return names;
}

/// The colours of a batch. Threads may refine different graphs at once.
struct colouring {
  colouring(const batch_arrays& graphs, const std::vector<std::string>& vertex_features,
            const std::vector<std::string>& edge_features)
      : arrays(graphs),
        colours(item_hashes(graphs.vertex_features, graphs.vertex_offsets.back(), vertex_features)),
        edges(item_hashes(graphs.edge_features, graphs.targets.size(), edge_features)),
        is_removed(colours.size()) {}

  std::span<std::uint64_t> of(std::size_t graph) {
    return {colours.data() + arrays.vertex_offsets[graph],
            colours.data() + arrays.vertex_offsets[graph + 1]};
  }

  void refine(std::size_t graph) {
    hash_list next;
    for (auto vertex = arrays.vertex_offsets[graph]; vertex < arrays.vertex_offsets[graph + 1];
         ++vertex) {
      std::uint64_t around = 0;  // A sum, so that the order of the edges does not matter.
      for (auto edge = arrays.edge_offsets[vertex]; edge < arrays.edge_offsets[vertex + 1];
           ++edge) {
        if (is_removed[arrays.targets[edge]] == 0)
          around += hash_step(hash_step(1, edges[edge]), colours[arrays.targets[edge]]);
      }
      next.push_back(is_removed[vertex] != 0 ? 0
                                             : hash_step(hash_step(2, colours[vertex]), around));
    }
    std::ranges::copy(next, of(graph).begin());
  }

  /// Refines until no colour splits. The last round's colours then tell how all cells are joined.
  std::uint64_t stable_hash(std::size_t graph) {
    const auto own = of(graph);
    const auto count = [&] {
      std::set<std::uint64_t> distinct(own.begin(), own.end());
      distinct.erase(0);
      return distinct.size();
    };
    refine(graph);
    for (std::size_t before = 0; std::exchange(before, count()) < count();) refine(graph);
    return std::accumulate(own.begin(), own.end(), std::uint64_t{0});
  }

  const batch_arrays& arrays;
  hash_list colours;
  hash_list edges;
  std::vector<std::uint8_t> is_removed;
};

void remove_leaves(colouring& all, std::size_t graph) {
  const batch_arrays& arrays = all.arrays;
  const std::int32_t first = arrays.vertex_offsets[graph];
  std::vector<std::int64_t> degrees;
  std::vector<std::int32_t> leaves;
  for (auto vertex = first; vertex < arrays.vertex_offsets[graph + 1]; ++vertex) {
    if (degrees.emplace_back(arrays.edge_offsets[vertex + 1] - arrays.edge_offsets[vertex]) <= 1)
      leaves.push_back(vertex);
  }
  while (!leaves.empty()) {
    const std::int32_t leaf = leaves.back();
    leaves.pop_back();
    all.is_removed[leaf] = 1;
    for (auto edge = arrays.edge_offsets[leaf]; edge < arrays.edge_offsets[leaf + 1]; ++edge) {
      if (--degrees[arrays.targets[edge] - first] == 1) leaves.push_back(arrays.targets[edge]);
    }
  }
}

}  // namespace

hash_list content_hashes(const host_executor& exec, const batch_arrays& arrays) {
  colouring all(arrays, names_in(arrays.vertex_features), names_in(arrays.edge_features));
  const auto take_in = [](hash_list& hashes, const std::vector<double>& weights) {
    for (std::size_t at = 0; at < weights.size(); ++at)
      hashes[at] = hash_step(hashes[at], std::bit_cast<std::uint64_t>(weights[at]));
  };
  take_in(all.colours, arrays.start_weights);
  take_in(all.edges, arrays.weights);
  hash_list hashes(arrays.num_graphs());
  run_tasks(exec, hashes.size(),
            [&](std::size_t graph) { hashes[graph] = all.stable_hash(graph); });
  return hashes;
}

hash_list scaffold_hashes(const host_executor& exec, const batch_arrays& arrays) {
  colouring all(arrays, {"element", "label"}, {"order", "label"});
  hash_list hashes(arrays.num_graphs());
  run_tasks(exec, hashes.size(), [&](std::size_t graph) {
    remove_leaves(all, graph);
    hashes[graph] = all.stable_hash(graph);
  });
  return hashes;
}

subtree_lists::subtree_lists(const host_executor& exec, const batch_arrays& arrays,
                             const std::vector<std::string>& vertex_features,
                             const std::vector<std::string>& edge_features) {
  constexpr std::int64_t rounds = 3;
  colouring all(arrays, vertex_features, edge_features);
  for (std::size_t vertex = 0; vertex < all.colours.size(); ++vertex)
    all.colours[vertex] = hash_step(all.colours[vertex],
                                    arrays.edge_offsets[vertex + 1] - arrays.edge_offsets[vertex]);
  for (const std::int32_t first : arrays.vertex_offsets) offsets.push_back(rounds * first);
  colours.resize(offsets.back());
  run_tasks(exec, arrays.num_graphs(), [&](std::size_t graph) {
    auto end = colours.begin() + offsets[graph];
    for (int round = 0; round < rounds; ++round) {
      if (round > 0) all.refine(graph);
      end = std::ranges::copy(all.of(graph), end).out;
    }
    std::sort(colours.begin() + offsets[graph], end);
  });
}

}  // namespace sparsewalk::detail
