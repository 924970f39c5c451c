#pragma once

// The greedy independent set for k = 1 on CPU threads, which are quicker without labels. A sweep
// takes each vertex whose neighbours of higher priority are all covered, and covers its neighbours
// at once. A thread that sees a cover late only waits a sweep longer.

#include <algorithm>

#include "algorithm/mis/mis.hpp"

namespace sparsewalk::detail {

template <class Index, class Offset>
struct neighbour_selection {
  std::uint32_t vertices;
  const Offset* offsets;
  const Index* targets;
  priority_table priority;
  const std::uint8_t* eligible;
  work_budget allowed;
  /// 0 once a vertex is covered, and until then its priority, but at least 2. So members end with
  /// more than k, as in `greedy_selection`.
  std::uint32_t* standing;
  /// Two lists of `vertices` each.
  vertex_id* lists;

  template <class Grid>
  bool operator()(Grid& grid) const {
    grid.for_each(vertices, [*this](std::size_t vertex) {
      standing[vertex] =
          eligible == nullptr || eligible[vertex] != 0 ? max(priority[vertex], 2U) : 0;
    });
    work_budget budget = allowed;
    frontier_view waiting =
        grid.filter(vertices, lists, [*this](vertex_id vertex) { return settle(vertex); });
    for (std::size_t sweep = 1; waiting.size > 0; ++sweep) {
      const frontier_view before = waiting;
      budget.spend(before.size);
      waiting = grid.filter(before.size, lists + vertices * (sweep % 2),
                            [=, *this](std::size_t at) { return settle(before.vertices[at]); });
      const bool has_stalled = before.size - waiting.size < before.size / 1024;
      if (has_stalled || budget.is_spent()) return false;
    }
    return true;
  }

 private:
  /// Gives the vertex back if it must wait.
  [[nodiscard, gnu::always_inline]] vertex_id settle(vertex_id vertex) const {
    const std::uint32_t own = atomic_ref(standing[vertex]).peek();
    if (own == 0) return no_vertex;
    const Index* first = targets + offsets[vertex];
    const Index* last = targets + offsets[vertex + 1];
    // A few neighbours at a time: a branch on each would be mispredicted too often.
    constexpr std::ptrdiff_t batch = 4;
    std::uint32_t highest = 0;
    const Index* edge = first;
    for (; last - edge >= batch && highest <= own; edge += batch) {
      for (std::ptrdiff_t at = 0; at < batch; ++at) highest = max(highest, rival(vertex, edge[at]));
    }
    for (; edge != last && highest <= own; ++edge) highest = max(highest, rival(vertex, *edge));
    if (highest > own || (highest == own && loses_tie(vertex, first, last))) return vertex;
    for (edge = first; edge != last; ++edge) {
      if (static_cast<vertex_id>(*edge) != vertex) atomic_ref(standing[*edge]).poke(0);
    }
    return no_vertex;
  }

  [[nodiscard]] std::uint32_t rival(vertex_id vertex, Index neighbour) const {
    return static_cast<vertex_id>(neighbour) == vertex ? 0 : atomic_ref(standing[neighbour]).peek();
  }

  [[nodiscard]] bool loses_tie(vertex_id vertex, const Index* first, const Index* last) const {
    return std::any_of(first, last, [&](Index neighbour) {
      return rival(vertex, neighbour) != 0 && priority.key(neighbour) > priority.key(vertex);
    });
  }
};

}  // namespace sparsewalk::detail
