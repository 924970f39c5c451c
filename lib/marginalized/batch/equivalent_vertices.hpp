#pragma once

// Colour refinement: it finds the vertices of a graph from which all walks look the same, such as
// the two sides of a phenyl ring.

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

/// For each vertex, the first of its *cell*. The vertices of a cell agree in every feature and in
/// their starting weight, and have the same edges into each cell, with the same weights and
/// features. Cells need not be the largest possible. `reverse` has each edge's reverse.
std::vector<std::int32_t> find_cells(const batch_arrays& arrays,
                                     const std::vector<std::int64_t>& reverse);

/// Orders two stored edges by their targets' cells, and then by what they carry.
int compare_edges(const batch_arrays& arrays, const std::vector<std::int32_t>& cells,
                  std::int64_t left, std::int64_t right);

/// Sets `edges` to those of a vertex, in that order, and equal ones as they are stored.
void sort_edges(const batch_arrays& arrays, const std::vector<std::int32_t>& cells,
                std::int32_t vertex, std::vector<std::int64_t>& edges);

}  // namespace sparsewalk::detail
