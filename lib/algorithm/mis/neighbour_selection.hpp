#pragma once

// The greedy independent set for k = 1, which is quicker without labels. A sweep takes each vertex
// whose neighbours of higher priority are all covered, and covers its neighbours at once. A thread
// that sees a cover late only waits a sweep longer.

#include "algorithm/mis/budget.hpp"
#include "algorithm/mis/priority.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/neighbours.hpp"

namespace sparsewalk::detail {

template <class Graph>
struct neighbour_selection {
  Graph graph;
  priority_table priority;
  const std::uint8_t* eligible;
  work_budget allowed;
  /// 0 once a vertex is covered, and until then its priority, but at least 2. So members end with
  /// more than k, as in `greedy_selection`.
  std::uint32_t* standing;
  /// Two lists, each with room for all vertices.
  vertex_id* lists;

  /// Gives false if it meets long chains.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE bool operator()(Grid& grid) const {
    const std::size_t vertices = graph.num_rows;
    grid.for_each(vertices, [*this](std::size_t vertex) {
      standing[vertex] =
          eligible == nullptr || eligible[vertex] != 0 ? max(priority[vertex], 2U) : 0;
    });
    work_budget budget = allowed;
    frontier_view waiting{nullptr, static_cast<std::uint32_t>(vertices)};
    // A sweep's covers may show only in the next, so progress is measured over two.
    std::size_t earlier = 2 * vertices;
    for (std::uint32_t sweep = 0; waiting.size > 0; ++sweep) {
      const frontier_view before = waiting;
      const std::uint32_t most_rivals = sweep == 0 ? 3 : sweep < early_sweeps ? 12 : 0;
      budget.spend(before.size);
      waiting = grid.template filter<1>(
          before.size, lists + vertices * (sweep % 2), [=, *this](vertex_id at) {
            return settle(sweep == 0 ? at : before.vertices[at], most_rivals);
          });
      if (sweep < early_sweeps) continue;
      if (earlier - waiting.size < earlier / 64 || budget.is_spent()) return false;
      earlier = before.size;
    }
    return true;
  }

 private:
  static constexpr std::size_t early_sweeps = 2;

  /// How many neighbours can be expected to come first.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::uint32_t expected_rivals(vertex_id vertex,
                                                                     std::uint32_t own) const {
    const auto degree =
        static_cast<std::uint32_t>(graph.offsets[vertex + 1] - graph.offsets[vertex]);
    return static_cast<std::uint32_t>(std::uint64_t{~own} * degree >> 32);
  }

  /// Gives the vertex back if it must wait. With `most_rivals` or more it waits without reading its
  /// edges, since another will most likely cover it; 0 sets no limit.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE vertex_id settle(vertex_id vertex,
                                                        std::uint32_t most_rivals) const {
    const auto comes_first = [cells = standing, order = priority](vertex_id source,
                                                                  vertex_id neighbour) {
      const std::uint32_t own = atomic_ref(cells[source]).peek();
      const std::uint32_t rival = atomic_ref(cells[neighbour]).peek();
      if (rival == own) [[unlikely]]
        return order.key(neighbour) > order.key(source);
      return rival > own;
    };
    const auto cover = [cells = standing](vertex_id member, vertex_id neighbour) {
      if (neighbour != member) atomic_ref(cells[neighbour]).poke(0);
      return false;
    };
    const std::uint32_t own = atomic_ref(standing[vertex]).peek();
    const bool is_put_off =
        own != 0 && most_rivals != 0 && expected_rivals(vertex, own) >= most_rivals;
    const vertex_id open = own != 0 && !is_put_off ? vertex : no_vertex;
    const bool must_wait = any_neighbour(graph, open, comes_first);
    any_neighbour(graph, must_wait ? no_vertex : open, cover);
    return must_wait || is_put_off ? vertex : no_vertex;
  }
};

}  // namespace sparsewalk::detail
