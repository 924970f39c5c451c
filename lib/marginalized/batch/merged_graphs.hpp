#pragma once

// A *merged* graph has one vertex for each cell of equivalent_vertices.hpp, and one edge for all
// equal edges between two cells, with the sum of their weights. Its walks have the same labels and
// probabilities as the original's, so every kernel between whole graphs has the same value on it.

#include <cstdint>
#include <optional>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

/// What the items of merged graphs stand for.
struct merge_origin {
  /// The first of the original vertices, and the first of the original stored edges.
  std::vector<std::size_t> vertices;
  std::vector<std::size_t> edges;
  /// How many original vertices each one has.
  std::vector<std::int32_t> cell_sizes;
};

struct merged_graphs {
  batch_arrays arrays;
  merge_origin origin;
};

/// Nothing if no two vertices are equivalent. `reverse` has each edge's reverse.
std::optional<merged_graphs> merge_graphs(const batch_arrays& arrays,
                                          const std::vector<std::int64_t>& reverse);

}  // namespace sparsewalk::detail
