#pragma once

// Building, copying and checking the flat arrays of a batch.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

/// One direction of an edge, between vertices numbered across the whole batch.
struct directed_edge {
  std::int32_t source;
  std::int32_t target;
  /// Its item in the weights and edge features that come with it.
  std::size_t item;
};

/// Fills in the CSR arrays, and puts the weights and edge features that `arrays` already holds in
/// the same order. Edges that leave one vertex keep their order.
void set_edges(batch_arrays& arrays, const std::vector<directed_edge>& edges);

/// Begins a new graph, of this many vertices.
void add_vertices(batch_arrays& arrays, std::int64_t count);

/// See `with_neighbourhoods`. The arrays must be valid.
void add_neighbourhoods(const host_executor& exec, batch_arrays& arrays, const std::string& name,
                        int radius);

batch_arrays flatten(const std::vector<labelled_graph>& graphs);

/// No graphs, with the same features.
batch_arrays empty_like(const batch_arrays& arrays);

/// Appends one graph. Both sides have weights, and the same features.
void append_graph(batch_arrays& to, const batch_arrays& from, std::size_t graph);

/// Checks that there are none, or a finite one for each vertex. `owner` begins the message.
void check_start_weights(const std::vector<double>& weights, std::size_t vertices,
                         const std::string& owner);

struct edge_symmetry {
  /// Whether some edge lacks an equal reverse, so that solvers must take the graphs as directed.
  bool is_one_way = false;
  /// Each stored edge's reverse, or with `is_one_way` the edge itself.
  std::vector<std::int64_t> reverse;
};

/// Checks everything that `make_batch` promises to check, and gives each edge a weight if none has
/// one.
edge_symmetry check_batch(batch_arrays& arrays);

/// Such as "2 -> 5", with vertices numbered within `graph`.
std::string edge_text(const batch_arrays& arrays, std::size_t graph, std::int64_t edge);

}  // namespace sparsewalk::detail
