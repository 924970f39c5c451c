// Greedy distance-k colouring. neighbour_coloring.hpp has the method for k = 1. Otherwise each
// colour is the greedy independent set of the vertices that have none yet, as in Luby (1986), but
// under one fixed order, so the colours are those of a serial pass. The sets shrink, and when one
// no longer pays for a sweep of the grid, one CPU thread colours the rest.

#include "algorithm/coloring/neighbour_coloring.hpp"
#include "algorithm/mis/members.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

/// Roughly how many edges a search of k levels meets. A search is likelier to pass through a hub,
/// so degrees count by their squares.
template <class Graph>
double search_cost(const undirected<Graph>& on) {
  const auto offsets = on.graph.offsets;
  const auto squared_degree = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    const auto degree = static_cast<double>(offsets[row + 1] - offsets[row]);
    return degree * degree;
  };
  const double squares = transform_reduce(on.exec, on.vertices, 0.0, plus{}, squared_degree);
  const double edges = static_cast<double>(on.graph.num_edges()) + 1;
  return 1 + min(edges / (on.vertices + 1.0) * std::pow(1 + squares / edges, on.k - 1.0), edges);
}

/// Colours the vertices that are `open`. `num_colors` is the first colour to use, and counts up.
template <class Graph, class Index>
array<Index> color_serially(const Graph& graph, std::uint32_t k, ranked_vertices order,
                            span<const std::uint8_t> open, array<Index> colors,
                            std::size_t& num_colors) {
  const auto first_color = static_cast<Index>(num_colors);
  std::vector<vertex_id> seen_by(graph.num_rows, no_vertex);
  // For each colour from the first: the last vertex that found it nearby.
  std::vector<vertex_id> denied_to;
  level_search search(graph, k);
  for_each_in_order(seen_by.size(), order, [&](vertex_id vertex) {
    if (open[vertex] == 0) return;
    seen_by[vertex] = vertex;
    search.from(vertex, [&](vertex_id target, std::uint32_t /*level*/) {
      if (std::exchange(seen_by[target], vertex) == vertex) return false;
      if (colors[target] >= first_color) denied_to[colors[target] - first_color] = vertex;
      return true;
    });
    const auto free =
        std::ranges::find_if(denied_to, [&](vertex_id denied) { return denied != vertex; });
    colors[vertex] = first_color + static_cast<Index>(free - denied_to.begin());
    if (free == denied_to.end()) denied_to.push_back(no_vertex);
  });
  num_colors += denied_to.size();
  return colors;
}

template <class Graph>
coloring<index_of<Graph>, typename Graph::space> find_coloring(
    const executor_of<Graph>& exec, const Graph& graph, std::uint64_t k,
    const set_options_for<Graph>& options) {
  using index = index_of<Graph>;
  const undirected on(exec, graph, k, options);
  auto ranks = rank_vertices(on, options);
  const std::size_t count = on.vertices;
  const std::uint32_t levels = on.k;
  coloring<index, typename Graph::space> result{filled(exec, count, index{-1}), 0};
  if (levels == 1 && color_neighbours(on, ranks.table(), result.colors.view())) {
    result.num_colors =
        1 + transform_reduce(exec, result.colors, index{-1}, maximum{}, converted_to<index>{});
    return result;
  }
  auto uncolored =
      on.mask != nullptr ? copy_to(exec, options.mask) : filled(exec, count, std::uint8_t{1});
  const auto colors = result.colors.view();
  const auto open = uncolored.view();
  const double least_class = static_cast<double>(count + on.graph.num_edges()) /
                             (search_cost(on) * static_cast<double>(grid_speedup(exec)));

  while (const auto found =
             levels != 1 ? select_on_grid(on, ranks.table(), open.data()) : std::nullopt) {
    const std::uint32_t* reach = found->data();
    const auto next = static_cast<index>(result.num_colors);
    const auto color_if_member = [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
      if (reach[vertex] <= levels) return 0;
      colors[vertex] = next;
      open[vertex] = 0;
      return 1;
    };
    const int size = transform_reduce(exec, count, 0, plus{}, color_if_member);
    if (size == 0) return result;
    ++result.num_colors;
    if (size < least_class) break;
  }
  const auto finish = [&](const host_executor& cpu, auto rows, auto order, auto is_open,
                          auto so_far) {
    return color_serially(rows, levels, order, is_open, copy_to(cpu, so_far), result.num_colors);
  };
  result.colors =
      on_host(exec, finish, on.graph, serial_order(exec, ranks, open.data()), open, colors);
  return result;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_coloring, csr_pattern)

}  // namespace sparsewalk::detail
