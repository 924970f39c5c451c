#pragma once

// The form in which kernel solvers read a batch. It depends on no kernel, so it is made once.
//
// A solver keeps a value for each pair of vertices, as a matrix. One graph is *walked*: its
// vertices are the rows, visited colour by colour. Rows of one colour share no edge, so they can be
// updated at once. The other graph's vertices are the *columns*, in their own order, and go across
// the lanes of a warp or a vector register. Every graph is laid out for both roles.
//
// A self loop would tie a row to itself. A graph that has one is walked as its bipartite double
// cover, which has the same random walks and no loops: each vertex makes two rows.
//
// A gradient follows walks backwards too, so directed graphs have a second view with their edges
// reversed.

#include <array>
#include <cstdint>
#include <vector>

#include "marginalized/batch/star_layout.hpp"
#include "runtime/arena.hpp"
#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

struct graph_shape {
  std::int64_t first_row;
  std::int64_t first_colour;
  std::int64_t first_link;
  std::int32_t first_vertex;
  std::int32_t vertices;
  std::int32_t links;
  std::int32_t rows;
  std::int32_t row_edges;
  std::int32_t colours;
  std::int32_t first_colour_rows;
  /// Of the edges that leave a vertex, or of those that arrive.
  std::int32_t max_degree;
  /// sqrt(mean degree x mean inverse degree): 1 for a regular graph, more as degrees differ.
  float degree_spread;
  star_shape stars;
};

struct walk_layout_view {
  bool is_directed;
  const graph_shape* shapes;
  const edge_link* links;
  const link_star* stars;

  // By vertex and by stored edge, numbered as in the batch.
  const std::int64_t* edge_offsets;
  const std::int32_t* targets;
  /// Null, except where `targets` lists reversed edges: the stored edge that each stands for.
  const std::int64_t* stored_edges = nullptr;
  /// w / sqrt(d d'), for an edge of weight w between vertices of weighted degrees d and d'. For a
  /// directed graph it is w / d, and all degrees below count as 1.
  const double* scaled_weights;
  /// sqrt(d), scaled so that the mean degree of each graph is 1.
  const double* root_degrees;
  /// What a vertex counts for when all starting weights are 1: the size of its cell, over the root
  /// of its degree.
  const double* plain_shares;

  // By row and by edge between rows. Rows are numbered from 0 in each graph.
  /// Each graph has one entry more than it has colours.
  const std::int32_t* colour_offsets;
  const std::int32_t* row_vertices;
  /// 1 for the second row of a vertex, which repeats the first and counts for nothing.
  const std::uint8_t* row_is_copy;
  const std::int64_t* row_offsets = nullptr;
  /// How many of a row's edges lead to earlier rows. They come first.
  const std::int32_t* lower_degrees = nullptr;
  const std::int32_t* row_targets = nullptr;
  /// The stored edge that an edge between rows stands for.
  const std::int64_t* row_edges = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t stored_edge(std::int64_t edge) const {
    return stored_edges == nullptr ? edge : stored_edges[edge];
  }
};

/// The edges between rows, in CSR form.
struct row_lists {
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int32_t> lower_degrees;
  std::vector<std::int32_t> targets;
  std::vector<std::int64_t> edges;
};

struct reversed_edges {
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> targets;
  std::vector<std::int64_t> stored;
  row_lists rows;
};

struct walk_layout {
  /// `cell_sizes` is empty unless the graphs are merged.
  walk_layout(const batch_arrays& arrays, const std::vector<std::int32_t>& cell_sizes,
              bool has_one_way_edges);

  /// The graphs as they are, and reversed.
  [[nodiscard]] std::array<walk_layout_view, 2> views(const batch_arrays& arrays,
                                                      arena& memory) const;

  bool is_directed;
  std::vector<graph_shape> shapes;
  std::vector<edge_link> links;
  std::vector<link_star> stars;
  std::vector<double> scaled_weights;
  std::vector<double> root_degrees;
  std::vector<double> plain_shares;
  std::vector<std::int32_t> colour_offsets;
  std::vector<std::int32_t> row_vertices;
  std::vector<std::uint8_t> row_is_copy;
  row_lists rows;
  /// Empty unless the graphs are directed.
  reversed_edges reversed;
};

}  // namespace sparsewalk::detail
