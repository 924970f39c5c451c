#include "marginalized/batch/merged_graphs.hpp"

#include <algorithm>

#include "marginalized/batch/equivalent_vertices.hpp"
#include "marginalized/batch/feature_table.hpp"

namespace sparsewalk::detail {
namespace {

/// Returns each original vertex's number in the merged graphs.
std::vector<std::int32_t> add_vertices(merged_graphs& merged, const batch_arrays& arrays,
                                       const std::vector<std::int32_t>& cells) {
  merge_origin& origin = merged.origin;
  std::vector<std::int32_t> numbers(cells.size());
  for (std::size_t graph = 0; graph < arrays.num_graphs(); ++graph) {
    for (auto v = arrays.vertex_offsets[graph]; v < arrays.vertex_offsets[graph + 1]; ++v) {
      if (cells[v] == v) {
        numbers[v] = static_cast<std::int32_t>(origin.vertices.size());
        origin.vertices.push_back(v);
        origin.cell_sizes.push_back(0);
      }
      numbers[v] = numbers[cells[v]];
      ++origin.cell_sizes[numbers[v]];
    }
    merged.arrays.vertex_offsets.push_back(static_cast<std::int32_t>(origin.vertices.size()));
  }
  return numbers;
}

void add_edges(merged_graphs& merged, const batch_arrays& arrays,
               const std::vector<std::int32_t>& numbers) {
  std::vector<std::int64_t> edges;
  // The first of each group of equal edges, and how many the whole cell has.
  std::vector<std::pair<std::int64_t, std::int64_t>> groups;
  for (const std::size_t leader : merged.origin.vertices) {
    sort_edges(arrays, numbers, static_cast<std::int32_t>(leader), edges);
    groups.clear();
    for (const std::int64_t edge : edges) {
      if (groups.empty() || compare_edges(arrays, numbers, groups.back().first, edge) != 0) {
        groups.emplace_back(edge, 0);
      }
      groups.back().second += merged.origin.cell_sizes[numbers[leader]];
    }
    // In their stored order, so that the first fault in a graph stays the first.
    std::ranges::sort(groups);
    for (const auto& [edge, count] : groups) {
      merged.origin.edges.push_back(edge);
      merged.arrays.targets.push_back(numbers[arrays.targets[edge]]);
      merged.arrays.weights.push_back(arrays.weights[edge] * static_cast<double>(count));
    }
    merged.arrays.edge_offsets.push_back(std::ssize(merged.origin.edges));
  }
}

}  // namespace

std::optional<merged_graphs> merge_graphs(const batch_arrays& arrays,
                                          const std::vector<std::int64_t>& reverse) {
  merged_graphs merged;
  const std::vector<std::int32_t> numbers =
      add_vertices(merged, arrays, find_cells(arrays, reverse));
  const merge_origin& origin = merged.origin;
  if (origin.vertices.size() == numbers.size()) return std::nullopt;
  add_edges(merged, arrays, numbers);
  merged.arrays.vertex_features = gather_items(arrays.vertex_features, origin.vertices);
  merged.arrays.edge_features = gather_items(arrays.edge_features, origin.edges);
  if (!arrays.start_weights.empty()) {
    for (const std::size_t vertex : origin.vertices) {
      merged.arrays.start_weights.push_back(arrays.start_weights[vertex]);
    }
  }
  return merged;
}

}  // namespace sparsewalk::detail
