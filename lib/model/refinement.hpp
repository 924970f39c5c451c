#pragma once

// Hashes of graphs by colour refinement (Weisfeiler and Lehman, 1968): in each round, a vertex's
// colour takes in those of its neighbours. None depends on how vertices are numbered.

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

/// Equal for graphs that no walk can tell apart, by any feature or weight.
std::vector<std::uint64_t> content_hashes(const host_executor& exec, const batch_arrays& arrays);

/// Equal for graphs with one scaffold: what is left after taking leaves off again and again.
std::vector<std::uint64_t> scaffold_hashes(const host_executor& exec, const batch_arrays& arrays);

/// For each graph, its vertices' colours after 0, 1 and 2 rounds, ascending and with repeats. For a
/// molecule these are much like its Morgan counts of radius 2.
struct subtree_lists {
  subtree_lists() = default;
  subtree_lists(const host_executor& exec, const batch_arrays& arrays,
                const std::vector<std::string>& vertex_features,
                const std::vector<std::string>& edge_features);

  std::vector<std::int64_t> offsets;
  std::vector<std::uint64_t> colours;
};

}  // namespace sparsewalk::detail
