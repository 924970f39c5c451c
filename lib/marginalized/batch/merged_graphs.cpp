#include "marginalized/batch/merged_graphs.hpp"

#include <algorithm>

#include "marginalized/batch/equivalent_vertices.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "marginalized/batch/graph_runs.hpp"

namespace sparsewalk::detail {
namespace {

/// Returns each original vertex's number in the merged graphs.
std::vector<std::int32_t> add_vertices(merged_graphs& merged, const batch_arrays& arrays,
                                       const std::vector<std::int32_t>& cells) {
  merge_origin& origin = merged.origin;
  std::vector<std::int32_t> numbers(cells.size());
  origin.vertices.reserve(cells.size());
  origin.cell_sizes.reserve(cells.size());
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

/// For the first of each group of equal edges that leave a cell's leader, how many it has. For
/// other edges, 0.
std::vector<std::int32_t> count_equal_edges(const merged_graphs& merged, const batch_arrays& arrays,
                                            const std::vector<std::int32_t>& numbers) {
  std::vector<std::int32_t> counts(arrays.targets.size());
  graph_runs(arrays).for_each([&](std::size_t /*run*/, std::size_t first, std::size_t last) {
    std::vector<std::int64_t> edges;
    for (auto cell = merged.arrays.vertex_offsets[first]; cell < merged.arrays.vertex_offsets[last];
         ++cell) {
      sort_edges(arrays, numbers, static_cast<std::int32_t>(merged.origin.vertices[cell]), edges);
      for (std::int64_t group = -1; const std::int64_t edge : edges) {
        if (group < 0 || compare_edges(arrays, numbers, group, edge) != 0) group = edge;
        ++counts[group];
      }
    }
  });
  return counts;
}

/// In their stored order, so that the first fault in a graph stays the first.
void add_edges(merged_graphs& merged, const batch_arrays& arrays,
               const std::vector<std::int32_t>& numbers) {
  const std::vector<std::int32_t> counts = count_equal_edges(merged, arrays, numbers);
  const std::size_t kept = counts.size() - std::ranges::count(counts, 0);
  merged.origin.edges.reserve(kept);
  merged.arrays.targets.reserve(kept);
  merged.arrays.weights.reserve(kept);
  merged.arrays.edge_offsets.reserve(merged.origin.vertices.size() + 1);
  for (const std::size_t leader : merged.origin.vertices) {
    const double cell_size = merged.origin.cell_sizes[numbers[leader]];
    for (auto edge = arrays.edge_offsets[leader]; edge < arrays.edge_offsets[leader + 1]; ++edge) {
      if (counts[edge] == 0) continue;
      merged.origin.edges.push_back(edge);
      merged.arrays.targets.push_back(numbers[arrays.targets[edge]]);
      merged.arrays.weights.push_back(arrays.weights[edge] * (cell_size * counts[edge]));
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
  merged.arrays.directed = arrays.directed;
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
