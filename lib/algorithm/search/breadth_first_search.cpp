// A level usually goes along the edges that leave the frontier. When those are a good part of all,
// each vertex not yet reached looks instead for an edge that comes from the frontier, and stops at
// the first (Beamer, Asanovic and Patterson, 2012).

#include "sparsewalk/algorithm/breadth_first_search.hpp"

#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/cooperative_grid.hpp"
#include "sparsewalk/primitives/edges.hpp"
#include "sparsewalk/primitives/neighbours.hpp"

namespace sparsewalk::detail {

template <class Graph>
struct level_finder {
  Graph graph;
  /// It has no rows if it is not at hand.
  Graph reverse;
  span<const std::int32_t, typename Graph::space> sources;
  std::int32_t* levels;
  /// A bit for each vertex that has a level. Unlike the levels, these fit in a cache.
  std::uint32_t* reached;
  /// Two lists, each with room for all vertices.
  vertex_id* lists;

  template <class Grid>
  SPARSEWALK_HOST_DEVICE search_progress operator()(Grid& whole) const {
    const std::size_t count = graph.num_rows;
    whole.for_each(sources.size(), [&](std::size_t at) { claim(sources[at], 0); });
    const frontier_view start = whole.filter(
        count, lists, [&](vertex_id vertex) { return is_reached(vertex) ? vertex : no_vertex; });
    return repeat_levels(
        whole, start, until_empty, [&](Grid& grid, frontier_view from, std::int32_t level) {
          vertex_id* out = lists + count * (level % 2);
          if (!is_wide(from)) {
            // On the GPU a narrow level costs its chain of loads, and a look before the claim adds
            // one.
            const bool looks_first = !runs_on_gpu<executor_of<Graph>> || from.size > 8192;
            return grid.advance(
                from, out,
                [=, *this](vertex_id /*source*/, vertex_id target, std::size_t /*edge*/) {
                  return !(looks_first && is_reached(target)) && claim(target, level);
                });
          }
          // An edge from an earlier level would have been followed then.
          const auto is_in_frontier = [*this](vertex_id /*vertex*/, vertex_id source) {
            return is_reached(source);
          };
          const frontier_view next = grid.filter(count, out, [=, *this](vertex_id vertex) {
            return any_neighbour(reverse, is_reached(vertex) ? no_vertex : vertex, is_in_frontier)
                       ? vertex
                       : no_vertex;
          });
          grid.for_each(next.size, [=, *this](std::size_t at) { claim(next.vertices[at], level); });
          return next;
        });
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_reached(vertex_id vertex) const {
    return (atomic_ref(reached[vertex / 32]).peek() >> vertex % 32 & 1) != 0;
  }

  /// Gives true to the first that asks.
  SPARSEWALK_HOST_DEVICE bool claim(vertex_id vertex, std::int32_t level) const {
    const std::uint32_t bit = 1U << vertex % 32;
    if ((atomic_ref(reached[vertex / 32]).fetch_or(bit) & bit) != 0) return false;
    levels[vertex] = level;
    return true;
  }

  /// Whether a sample says that a sixteenth of the graph leaves the frontier.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_wide(frontier_view frontier) const {
    constexpr std::size_t samples = 32;
    if (reverse.num_rows == 0 || frontier.size < max<std::size_t>(graph.num_rows / 256, 1024))
      return false;
    std::size_t edges = 0;
    SPARSEWALK_UNROLL
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const vertex_id vertex = frontier.vertices[sample * frontier.size / samples];
      edges += graph.offsets[vertex + 1] - graph.offsets[vertex];
    }
    return edges * frontier.size / samples > (graph.num_rows + graph.num_edges()) / 16;
  }
};

template <class Graph>
search_tree<typename Graph::space> search_breadth_first(
    const executor_of<Graph>& exec, const Graph& graph, const Graph* reverse,
    const array_on<Graph, std::int32_t>& sources, const search_options& options) {
  const std::size_t count = graph.num_rows;
  search_tree<typename Graph::space> tree{filled(exec, count, -1),
                                          filled(exec, options.parents ? count : 0, -1)};
  std::int32_t* levels = tree.levels.data();
  auto reached = filled(exec, divide_up(count, 32), 0U);
  array_on<Graph, vertex_id> lists(exec, 2 * count);
  run_on_grid(exec, graph,
              level_finder<Graph>{graph, reverse != nullptr ? *reverse : Graph{}, sources.view(),
                                  levels, reached.data(), lists.data()});
  if (!options.parents) return tree;
  // Read without its sign, -1 is above every vertex.
  auto* parents = reinterpret_cast<vertex_id*>(tree.parents.data());
  for_each_edge(exec, graph,
                [=] SPARSEWALK_LAMBDA(vertex_id source, vertex_id target, std::size_t /*edge*/) {
                  if (levels[source] >= 0 && levels[target] == levels[source] + 1)
                    atomic_ref(parents[target]).fetch_min(source);
                });
  exec.wait();
  return tree;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(search_breadth_first, csr_pattern)

}  // namespace sparsewalk::detail
