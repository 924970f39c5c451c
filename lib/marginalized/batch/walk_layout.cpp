#include "marginalized/batch/walk_layout.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "marginalized/batch/colour_classes.hpp"
#include "marginalized/batch/graph_runs.hpp"

namespace sparsewalk::detail {
namespace {

/// All of a shape that is known before the graph is coloured, but for its places in the arrays.
graph_shape measure_graph(const batch_arrays& arrays, std::size_t graph, bool is_directed) {
  graph_shape shape{};
  shape.first_vertex = arrays.vertex_offsets[graph];
  const std::int32_t last = arrays.vertex_offsets[graph + 1];
  shape.vertices = last - shape.first_vertex;
  std::int32_t loops = 0;
  for (std::int32_t vertex = shape.first_vertex; vertex < last; ++vertex) {
    for (auto edge = arrays.edge_offsets[vertex]; edge < arrays.edge_offsets[vertex + 1]; ++edge)
      loops += arrays.targets[edge] == vertex ? 1 : 0;
  }
  const auto edges = static_cast<std::int32_t>(arrays.edge_offsets[last] -
                                               arrays.edge_offsets[shape.first_vertex]);
  shape.links = is_directed ? edges : (edges + loops) / 2;
  shape.rows = shape.vertices * (loops > 0 ? 2 : 1);
  shape.row_edges = edges * (loops > 0 ? 2 : 1);
  return shape;
}

/// The arrays whose sizes are not known ahead, for one run of graphs.
struct run_arrays {
  std::vector<std::int32_t> colour_offsets;
  std::vector<link_star> stars;
};

/// `place` is that of the graph's first edge between rows.
void list_row_edges(row_lists& lists, graph_shape& shape, const walked_graph& graph,
                    const std::vector<std::int32_t>& nodes, std::int64_t place) {
  std::vector<std::int32_t> row_of(nodes.size());
  for (std::int32_t row = 0; row < shape.rows; ++row) row_of[nodes[row]] = row;
  for (std::int32_t row = 0; row < shape.rows; ++row) {
    if (shape.rows > 1 << 14 && row + 24 < shape.rows) {  // A graph that outgrows the cache.
      graph.expect(nodes[row + 24], nodes[row + 16]);
      graph.for_each_edge(nodes[row + 8],
                          [&](auto other, auto) { __builtin_prefetch(&row_of[other]); });
    }
    const std::int64_t first_place = place;
    const auto add_edges = [&](bool lower) {
      graph.for_each_edge(nodes[row], [&](std::int32_t other, std::int64_t edge) {
        if ((row_of[other] < row) != lower) return;
        lists.targets[place] = row_of[other];
        lists.edges[place++] = edge;
      });
      return static_cast<std::int32_t>(place - first_place);
    };
    const std::int64_t at = shape.first_row + row;
    lists.lower_degrees[at] = add_edges(true);
    shape.max_degree = std::max(shape.max_degree, add_edges(false));
    lists.offsets[at + 1] = place;
  }
}

void add_rows(walk_layout& layout, run_arrays& run, graph_shape& shape, const batch_arrays& arrays,
              std::int64_t first_edge) {
  reversed_edges& back = layout.reversed;
  const walked_graph graph(arrays, shape);
  const walked_graph reversed(back.offsets.data(), back.targets.data(), shape);
  const auto classes =
      layout.is_directed ? colour_directed(graph, reversed) : colour_undirected(graph);
  shape.first_colour = std::ssize(run.colour_offsets);
  shape.colours = static_cast<std::int32_t>(classes.size());
  shape.first_colour_rows = classes.empty() ? 0 : static_cast<std::int32_t>(classes[0].size());

  std::vector<std::int32_t> nodes;
  run.colour_offsets.push_back(0);
  for (const auto& members : classes) {
    nodes.insert(nodes.end(), members.begin(), members.end());
    run.colour_offsets.push_back(static_cast<std::int32_t>(nodes.size()));
  }
  for (std::int32_t row = 0; row < shape.rows; ++row) {
    layout.row_vertices[shape.first_row + row] = graph.vertex(nodes[row]);
    layout.row_is_copy[shape.first_row + row] = nodes[row] >= shape.vertices ? 1 : 0;
  }
  list_row_edges(layout.rows, shape, graph, nodes, first_edge);
  if (!layout.is_directed) return;
  list_row_edges(back.rows, shape, reversed, nodes, first_edge);
  for (std::int64_t& edge : std::span(back.rows.edges).subspan(first_edge, shape.row_edges))
    edge = back.stored[edge];
}

void reverse_all_edges(reversed_edges& back, const batch_arrays& arrays) {
  back.offsets.resize(arrays.edge_offsets.size());
  for (const std::int32_t target : arrays.targets) ++back.offsets[target + 1];
  std::partial_sum(back.offsets.begin(), back.offsets.end(), back.offsets.begin());
  back.targets.resize(arrays.targets.size());
  back.stored.resize(arrays.targets.size());
  std::vector<std::int64_t> next = back.offsets;
  for (std::int32_t source = 0; source < arrays.vertex_offsets.back(); ++source) {
    for (auto edge = arrays.edge_offsets[source]; edge < arrays.edge_offsets[source + 1]; ++edge) {
      const std::int64_t place = next[arrays.targets[edge]]++;
      back.targets[place] = source;
      back.stored[place] = edge;
    }
  }
}

void add_links(walk_layout& layout, run_arrays& run, graph_shape& shape,
               const batch_arrays& arrays) {
  const auto links = std::span(layout.links).subspan(shape.first_link, shape.links);
  auto next = links.begin();
  const std::int64_t* offsets = arrays.edge_offsets.data() + shape.first_vertex;
  for (std::int32_t source = 0; source < shape.vertices; ++source) {
    for (auto edge = offsets[source]; edge < offsets[source + 1]; ++edge) {
      const std::int32_t target = arrays.targets[edge] - shape.first_vertex;
      if (source <= target || layout.is_directed) *next++ = {source, target, edge};
    }
  }
  if (shape.max_degree > most_star_links && !layout.is_directed)
    shape.stars = add_stars(run.stars, shape.vertices, links);
}

// Kernel values do not depend on the scale of a graph's weights, so it is divided out here, where
// there is still double precision.
void scale_weights(walk_layout& layout, graph_shape& shape, const batch_arrays& arrays,
                   const std::vector<std::int32_t>& cell_sizes) {
  const std::int32_t first = shape.first_vertex;
  const std::int32_t last = first + shape.vertices;
  const auto& offsets = arrays.edge_offsets;
  double heaviest = 0;
  for (auto edge = offsets[first]; edge < offsets[last]; ++edge) {
    heaviest = std::max(heaviest, arrays.weights[edge]);
  }
  std::vector<double> degrees(shape.vertices);
  std::vector<double> sizes(shape.vertices, 1);
  double connected = 0;
  for (std::int32_t own = 0; own < shape.vertices; ++own) {
    for (auto edge = offsets[first + own]; heaviest > 0 && edge < offsets[first + own + 1];
         ++edge) {
      // A weight that underflowed to 0 would pass for no edge. This one spreads the degrees so far
      // that the solver reports its graph.
      const double weight = arrays.weights[edge];
      degrees[own] += std::max(weight / heaviest, weight > 0 ? DBL_MIN : 0);
    }
    if (!cell_sizes.empty()) sizes[own] = cell_sizes[first + own];
    if (degrees[own] > 0) connected += sizes[own];
  }
  const double mean = connected > 0 ? std::reduce(degrees.begin(), degrees.end()) / connected : 1;

  // The solution at an isolated vertex does not depend on its degree; the mean distorts no norm.
  for (std::int32_t own = 0; own < shape.vertices; ++own) {
    if (degrees[own] == 0) degrees[own] = mean * sizes[own];
  }
  double squared_shares = 0;
  for (std::int32_t vertex = first; vertex < last; ++vertex) {
    const double degree = degrees[vertex - first];
    layout.root_degrees[vertex] = std::sqrt(degree / mean);
    layout.plain_shares[vertex] = sizes[vertex - first] / layout.root_degrees[vertex];
    squared_shares += layout.plain_shares[vertex] * layout.plain_shares[vertex];
    for (auto edge = offsets[vertex]; heaviest > 0 && edge < offsets[vertex + 1]; ++edge) {
      const double roots = std::sqrt(degree) * std::sqrt(degrees[arrays.targets[edge] - first]);
      layout.scaled_weights[edge] = arrays.weights[edge] / heaviest / roots;
    }
  }
  const double all = std::reduce(sizes.begin(), sizes.end());
  shape.degree_spread = all > 0 ? static_cast<float>(std::sqrt(squared_shares / all)) : 1;
}

/// No scaling makes a directed graph symmetric, so its weights become the steps' probabilities.
void scale_directed_weights(walk_layout& layout, graph_shape& shape, const batch_arrays& arrays,
                            const std::vector<std::int32_t>& cell_sizes) {
  double sizes = 0;
  double squared_sizes = 0;
  for (auto vertex = shape.first_vertex; vertex < shape.first_vertex + shape.vertices; ++vertex) {
    const double size = layout.plain_shares[vertex] = cell_sizes.empty() ? 1 : cell_sizes[vertex];
    layout.root_degrees[vertex] = 1;
    sizes += size;
    squared_sizes += size * size;
    const std::int64_t first = arrays.edge_offsets[vertex];
    const auto weights =
        std::span(arrays.weights).subspan(first, arrays.edge_offsets[vertex + 1] - first);
    const double heaviest = weights.empty() ? 0 : std::ranges::max(weights);
    if (heaviest == 0) continue;
    double degree = 0;
    for (const double weight : weights) degree += weight / heaviest;
    std::ranges::transform(weights, layout.scaled_weights.begin() + first,
                           [&](double weight) { return weight / heaviest / degree; });
  }
  shape.degree_spread = sizes > 0 ? static_cast<float>(std::sqrt(squared_sizes / sizes)) : 1;
}

/// Gives each graph its places, and the arrays their sizes. Returns the places of each graph's
/// first edge between rows.
std::vector<std::int64_t> make_room(walk_layout& layout, const batch_arrays& arrays,
                                    bool is_large) {
  std::vector<std::int64_t> first_edges{0};
  std::int64_t rows = 0;
  std::int64_t links = 0;
  for (graph_shape& shape : layout.shapes) {
    shape.first_row = std::exchange(rows, rows + shape.rows);
    shape.first_link = std::exchange(links, links + shape.links);
    first_edges.push_back(first_edges.back() + shape.row_edges);
  }
  // Touching new pages takes much of the time, so each array has a thread.
  const std::function<void()> resizes[]{
      [&] { layout.links.resize(links); },
      [&] { layout.rows.edges.resize(first_edges.back()); },
      [&] { layout.scaled_weights.resize(arrays.targets.size()); },
      [&] { layout.rows.targets.resize(first_edges.back()); },
      [&] { layout.root_degrees.resize(arrays.vertex_offsets.back()); },
      [&] { layout.plain_shares.resize(arrays.vertex_offsets.back()); },
      [&] { layout.rows.offsets.resize(rows + 1); },
      [&] { layout.row_vertices.resize(rows); },
      [&] { layout.rows.lower_degrees.resize(rows); },
      [&] { layout.row_is_copy.resize(rows); }};
  run_tasks(host_executor({.threads = is_large ? 0 : 1}), std::size(resizes),
            [&](std::size_t at) { resizes[at](); });
  return first_edges;
}

}  // namespace

walk_layout::walk_layout(const batch_arrays& arrays, const std::vector<std::int32_t>& cell_sizes,
                         bool has_one_way_edges)
    : is_directed(has_one_way_edges), shapes(arrays.num_graphs()) {
  const graph_runs runs(arrays);
  runs.for_each([&](std::size_t /*run*/, std::size_t first, std::size_t last) {
    for (std::size_t graph = first; graph < last; ++graph)
      shapes[graph] = measure_graph(arrays, graph, is_directed);
  });
  const std::vector<std::int64_t> first_edges = make_room(*this, arrays, runs.size() > 1);
  if (is_directed) {
    reverse_all_edges(reversed, arrays);
    reversed.rows = rows;
  }
  std::vector<run_arrays> parts(runs.size());
  runs.for_each([&](std::size_t run, std::size_t first, std::size_t last) {
    for (std::size_t graph = first; graph < last; ++graph) {
      graph_shape& shape = shapes[graph];
      (is_directed ? scale_directed_weights : scale_weights)(*this, shape, arrays, cell_sizes);
      add_rows(*this, parts[run], shape, arrays, first_edges[graph]);
      add_links(*this, parts[run], shape, arrays);
    }
  });
  std::vector<std::pair<std::int64_t, std::int64_t>> shifts;
  for (const run_arrays& part : parts) {
    shifts.emplace_back(std::ssize(colour_offsets), std::ssize(stars));
    colour_offsets.insert(colour_offsets.end(), part.colour_offsets.begin(),
                          part.colour_offsets.end());
    stars.insert(stars.end(), part.stars.begin(), part.stars.end());
  }
  runs.for_each([&](std::size_t run, std::size_t first, std::size_t last) {
    for (graph_shape& shape : std::span(shapes).subspan(first, last - first)) {
      shape.first_colour += shifts[run].first;
      if (shape.stars.links > 0) shape.stars.first_star += shifts[run].second;
    }
  });
}

std::array<walk_layout_view, 2> walk_layout::views(const batch_arrays& arrays,
                                                   arena& memory) const {
  const auto with_rows = [&](walk_layout_view view, const row_lists& lists) {
    view.row_offsets = memory.share(lists.offsets);
    view.lower_degrees = memory.share(lists.lower_degrees);
    view.row_targets = memory.share(lists.targets);
    view.row_edges = memory.share(lists.edges);
    return view;
  };
  const walk_layout_view forward = with_rows({.is_directed = is_directed,
                                              .shapes = memory.share(shapes),
                                              .links = memory.share(links),
                                              .stars = memory.share(stars),
                                              .edge_offsets = memory.share(arrays.edge_offsets),
                                              .targets = memory.share(arrays.targets),
                                              .scaled_weights = memory.share(scaled_weights),
                                              .root_degrees = memory.share(root_degrees),
                                              .plain_shares = memory.share(plain_shares),
                                              .colour_offsets = memory.share(colour_offsets),
                                              .row_vertices = memory.share(row_vertices),
                                              .row_is_copy = memory.share(row_is_copy)},
                                             rows);
  if (!is_directed) return {forward, forward};
  walk_layout_view backward = with_rows(forward, reversed.rows);
  backward.edge_offsets = memory.share(reversed.offsets);
  backward.targets = memory.share(reversed.targets);
  backward.stored_edges = memory.share(reversed.stored);
  return {forward, backward};
}

}  // namespace sparsewalk::detail
