#pragma once

// Greedy colouring for k = 1, after Jones and Plassmann (1993). A vertex counts down its neighbours
// of higher priority as they take their colours, and marks those colours as used. When it has none
// left to wait for, it joins the frontier and takes the first that is free.

#include <bit>

#include "algorithm/mis/budget.hpp"
#include "algorithm/mis/priority.hpp"
#include "algorithm/mis/undirected.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

template <class Offset>
struct coloring_cell {
  Offset awaited;
  /// A bit for each of the first 32 colours.
  std::uint32_t used;
};

template <class Graph>
struct neighbour_coloring {
  using index = index_of<Graph>;

  Graph graph;
  const std::uint8_t* mask;
  std::size_t most_levels;
  coloring_cell<offset_of<Graph>>* cells;
  /// Bits for the later colours. No colour is above its vertex's degree, so a bit for each edge
  /// will do.
  std::uint32_t* more_used;
  index* colors;
  /// Two lists, each with room for all vertices.
  vertex_id* lists;

  template <class Grid>
  SPARSEWALK_HOST_DEVICE search_progress operator()(Grid& whole) const {
    const std::size_t count = graph.num_rows;
    const frontier_view first = whole.filter(count, lists, [&](vertex_id vertex) {
      return cells[vertex].awaited == 0 && (mask == nullptr || mask[vertex] != 0) ? vertex
                                                                                  : no_vertex;
    });
    const auto take_color = [*this](vertex_id vertex) {
      std::uint32_t color = 0;
      const std::uint32_t* word = &cells[vertex].used;
      for (; word != nullptr && *word == ~0U; word = word_of(vertex, color)) color += 32;
      if (word != nullptr) color += count_ones_below(*word);
      atomic_ref(colors[vertex]).poke(color);
      return color;
    };
    const auto announce = [*this](std::uint32_t color, vertex_id target, std::size_t /*edge*/) {
      const atomic_ref awaited(cells[target].awaited);
      if (awaited.peek() <= 0) return false;
      if (std::uint32_t* word = word_of(target, color))
        atomic_ref(*word).fetch_or(1U << color % 32);
      return awaited.fetch_add(-1) == 1;
    };
    return repeat_levels(
        whole, first, most_levels, [&](Grid& grid, frontier_view from, std::size_t level) {
          return grid.advance(from, lists + count * (level % 2), announce, take_color);
        });
  }

 private:
  /// Null if the vertex cannot need the word of that colour.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::uint32_t* word_of(vertex_id vertex,
                                                              std::uint32_t color) const {
    if (color < 32) return &cells[vertex].used;
    const offset_of<Graph> at = graph.offsets[vertex] / 32 + color / 32 - 1;
    return at < graph.offsets[vertex + 1] / 32 ? more_used + at : nullptr;
  }

  /// The position of the lowest bit that is 0.
  SPARSEWALK_HOST_DEVICE static std::uint32_t count_ones_below(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return __ffs(~word) - 1;
#else
    return std::countr_one(word);
#endif
  }
};

/// Gives false, and leaves every colour at -1, if the chains are too long for the grid.
template <class Graph, class Space>
bool color_neighbours(const undirected<Graph>& on, priority_table priority,
                      span<index_of<Graph>, Space> colors) {
  const auto& exec = on.exec;
  if (!runs_on_gpu<executor_of<Graph>> && priority.values == nullptr) return false;
  auto cells = filled(exec, on.vertices, coloring_cell<offset_of<Graph>>{});
  auto* cell = cells.data();
  for_each_edge(exec, on.graph,
                [=] SPARSEWALK_LAMBDA(vertex_id source, vertex_id target, std::size_t /*edge*/) {
                  if (priority.key(source) > priority.key(target))
                    atomic_ref(cell[target].awaited).fetch_add(1);
                });
  auto more_used = filled(exec, on.graph.num_edges() / 32, 0U);
  array<vertex_id, Space> lists(exec, std::size_t{2} * on.vertices);
  const work_budget budget(exec, on.graph);
  const neighbour_coloring<Graph> job{
      on.graph,    on.mask,          static_cast<std::size_t>(budget.left / budget.per_barrier),
      cell,        more_used.data(), colors.data(),
      lists.data()};
  if (run_on_grid(exec, on.graph, job).frontier.size == 0) return true;
  tabulate_into(exec, colors, same_value<index_of<Graph>>{-1});
  return false;
}

}  // namespace sparsewalk::detail
