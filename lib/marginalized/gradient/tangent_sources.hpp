#pragma once

// The derivative of y = V (b + W y) by one parameter solves dy = dV (y / V) + V (dW y + W dy). So a
// parameter of V gives a seed, and one of W gives a right-hand side.

#include "marginalized/solver/pair_terms.hpp"

namespace sparsewalk::detail {

/// One entry of dW y.
template <class T>
SPARSEWALK_HOST_DEVICE double edge_source(const solver_pair& pair, const pair_terms<T>& terms,
                                          std::int32_t column, std::int32_t i, std::int32_t j) {
  const coupling_slope<T> slope(pair, column);
  const walk_layout_view& walked = pair.problem.walked;
  const walk_layout_view& lane = pair.problem.lane;
  const std::int32_t first_row = pair.walked().first_vertex;
  const std::int32_t first_column = pair.lane().first_vertex;
  const std::int64_t* row_edges = walked.edge_offsets + first_row + i;
  const std::int64_t* column_edges = lane.edge_offsets + first_column + j;
  double sum = 0;
  for (std::int64_t a = row_edges[0]; a < row_edges[1]; ++a) {
    const pair_vertex u = terms.row(walked.targets[a] - first_row);
    const auto walked_side = slope.walked(a);
    for (std::int64_t b = column_edges[0]; b < column_edges[1]; ++b) {
      const pair_vertex v = terms.column(lane.targets[b] - first_column);
      sum += slope(walked_side, slope.lane(b)) * terms.similarity(u, v) * terms.total(u, v);
    }
  }
  return sum;
}

template <class T, class Group>
SPARSEWALK_HOST_DEVICE void make_tangent_sources(const solver_pair& pair, Group& group) {
  const pair_terms<T> terms(pair);
  const column_counts& counts = pair.stages.columns;
  for (std::int32_t column = 0; column < counts.in_system(); ++column) {
    T* source = pair.source<T>(1 + column);
    const std::int32_t of_vertex = column - counts.q;
    const std::int32_t of_edge = of_vertex - counts.vertex;
    group.for_each(terms.rows, terms.columns, [&](std::int32_t i, std::int32_t j) {
      const pair_vertex a = terms.row(i);
      const pair_vertex b = terms.column(j);
      double entry = terms.q_factor() * terms.neighbour_sum(a, b);
      if (of_edge >= 0) {
        entry = edge_source(pair, terms, of_edge, i, j);
      } else if (of_vertex >= 0) {
        entry = terms.similarity(a, b, 1 + of_vertex) * terms.total(a, b);
      }
      source[terms.index(a, b)] = static_cast<T>(entry);
    });
  }
}

}  // namespace sparsewalk::detail
