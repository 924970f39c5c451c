#pragma once

// The Hausdorff distance between the vertices of a pair's two graphs.

#include "marginalized/solver/nodal.hpp"

namespace sparsewalk::detail {

struct worst_match {
  double similarity;
  vertex_pair vertices;
};

/// Ties go to the lowest numbers, and to the first graph. Only the leader gets the result.
template <class T, class Group>
SPARSEWALK_HOST_DEVICE worst_match find_worst_match(const solver_pair& pair, Group& group) {
  const nodal_values<T> nodal(pair);
  const std::int32_t rows = nodal.rows();
  vertex_match* matches = pair.matches();
  // The first graph's vertices are numbered first.
  const auto pair_of = [&](std::int32_t vertex, std::int32_t partner) {
    return vertex < rows ? vertex_pair{vertex, partner} : vertex_pair{partner, vertex - rows};
  };
  group.for_each(1, rows + nodal.columns(), [&](std::int32_t /*row*/, std::int32_t vertex) {
    vertex_match best{};
    for (std::int32_t partner = 0; partner < (vertex < rows ? nodal.columns() : rows); ++partner) {
      const auto [a, b] = pair_of(vertex, partner);
      const double similarity = pair.scale(a, b).value(nodal(a, b));
      if (partner == 0 || similarity > best.similarity) best = {similarity, partner};
    }
    matches[vertex] = best;
  });
  group.sync();
  if (!group.leads()) return {};
  std::int32_t worst = 0;
  for (std::int32_t vertex = 1; vertex < rows + nodal.columns(); ++vertex) {
    if (matches[vertex].similarity < matches[worst].similarity) worst = vertex;
  }
  return {matches[worst].similarity, pair_of(worst, matches[worst].partner)};
}

/// Writes the distance and its witness. The group's first thread gets the pair's final status.
template <class T, class Group>
SPARSEWALK_HOST_DEVICE pair_result emit_maximin(const solver_pair& pair,
                                                const pass_settings& settings, pair_result result,
                                                Group& group) {
  worst_match worst{pair.walked().vertices == pair.lane().vertices ? 1.0 : 0.0, {-1, -1}};
  if (result.end == outcome::converged && pair.has_vertices()) {
    worst = find_worst_match<T>(pair, group);
    const bool is_close = 1 - worst.similarity < close_distance;
    if (is_close && settings.refuses_close && !pair.is_one_graph()) result.give_up();
  }
  if (!group.leads()) return result;
  if (result.end != outcome::converged) worst = {NAN, {-1, -1}};
  pair.store_value(worst.similarity > 1 ? 0 : sqrt(1 - worst.similarity));
  const auto [a, b] = worst.vertices;
  for (int copy = 0; copy < pair.copies(); ++copy) {
    const output_cell cell = pair.copy(copy).cell();
    pair.output.witnesses[cell.row * pair.output.columns + cell.column] =
        copy == 0 ? vertex_pair{a, b} : vertex_pair{b, a};
  }
  return result;
}

}  // namespace sparsewalk::detail
