#include "marginalized/batch/walk_layout.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "marginalized/batch/graph_runs.hpp"

namespace sparsewalk::detail {
namespace {

/// One graph of a batch, or its double cover, with nodes numbered from 0.
class walked_graph {
 public:
  walked_graph(const batch_arrays& arrays, const graph_shape& shape)
      : arrays_(arrays),
        first_(shape.first_vertex),
        vertices_(shape.vertices),
        doubled_(shape.rows > shape.vertices) {}

  [[nodiscard]] std::int32_t size() const { return doubled_ ? 2 * vertices_ : vertices_; }

  [[nodiscard]] std::int32_t vertex(std::int32_t node) const {
    return first_ + (node < vertices_ ? node : node - vertices_);
  }

  template <class Visit>
  void for_each_edge(std::int32_t node, Visit visit) const {
    const std::int32_t other_copy = doubled_ && node < vertices_ ? vertices_ : 0;
    const std::int32_t source = vertex(node);
    for (auto edge = arrays_.edge_offsets[source]; edge < arrays_.edge_offsets[source + 1];
         ++edge) {
      visit(arrays_.targets[edge] - first_ + other_copy, edge);
    }
  }

  /// Prefetches the offsets of node `far`, and the targets of node `near`, which is visited sooner.
  void expect(std::int32_t far, std::int32_t near) const {
    __builtin_prefetch(&arrays_.edge_offsets[vertex(far)]);
    __builtin_prefetch(arrays_.targets.data() + arrays_.edge_offsets[vertex(near)]);
  }

 private:
  const batch_arrays& arrays_;
  std::int32_t first_;
  std::int32_t vertices_;
  bool doubled_;
};

// Greedy colouring in breadth-first order gives a bipartite graph two colours, and a molecule with
// odd rings only a few vertices of a third.
std::vector<std::vector<std::int32_t>> colour_classes(const walked_graph& graph) {
  constexpr std::int32_t unseen = -2;
  constexpr std::int32_t queued = -1;
  std::vector<std::vector<std::int32_t>> classes;
  std::vector<std::int32_t> colour(graph.size(), unseen);
  std::vector<std::int32_t> last_refused_to(graph.size() + 1, -1);
  std::vector<std::int32_t> queue;
  std::size_t head = 0;
  for (std::int32_t root = 0; root < graph.size(); ++root) {
    if (colour[root] == unseen) queue.push_back(root);
    for (; head < queue.size(); ++head) {
      const std::int32_t node = queue[head];
      graph.for_each_edge(node, [&](std::int32_t other, auto) {
        if (colour[other] >= 0) last_refused_to[colour[other]] = node;
        if (colour[other] != unseen) return;
        colour[other] = queued;
        queue.push_back(other);
      });
      std::int32_t lowest = 0;
      while (last_refused_to[lowest] == node) ++lowest;
      colour[node] = lowest;
      if (std::cmp_equal(lowest, classes.size())) classes.emplace_back();
      classes[lowest].push_back(node);
    }
  }
  // Solvers eliminate the first colour and do less work on the last, so the largest two go there.
  std::ranges::stable_sort(classes, std::greater{}, [](const auto& nodes) { return nodes.size(); });
  if (classes.size() > 2) std::rotate(classes.begin() + 1, classes.begin() + 2, classes.end());
  return classes;
}

/// All of a shape that is known before the graph is coloured, but for its places in the arrays.
graph_shape measure_graph(const batch_arrays& arrays, std::size_t graph) {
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
  shape.links = (edges + loops) / 2;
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
void add_rows(walk_layout& layout, run_arrays& run, graph_shape& shape, const walked_graph& graph,
              std::int64_t place) {
  const auto classes = colour_classes(graph);
  shape.first_colour = std::ssize(run.colour_offsets);
  shape.colours = static_cast<std::int32_t>(classes.size());
  shape.first_colour_rows = classes.empty() ? 0 : static_cast<std::int32_t>(classes[0].size());

  std::vector<std::int32_t> nodes;
  run.colour_offsets.push_back(0);
  for (const auto& members : classes) {
    nodes.insert(nodes.end(), members.begin(), members.end());
    run.colour_offsets.push_back(static_cast<std::int32_t>(nodes.size()));
  }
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
        layout.row_targets[place] = row_of[other];
        layout.row_edges[place++] = edge;
      });
      return static_cast<std::int32_t>(place - first_place);
    };
    const std::int64_t at = shape.first_row + row;
    layout.lower_degrees[at] = add_edges(true);
    shape.max_degree = std::max(shape.max_degree, add_edges(false));
    layout.row_offsets[at + 1] = place;
    layout.row_vertices[at] = graph.vertex(nodes[row]);
    layout.row_is_copy[at] = nodes[row] >= shape.vertices ? 1 : 0;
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
      if (source <= target) *next++ = {source, target, edge};
    }
  }
  if (shape.max_degree > most_star_links) shape.stars = add_stars(run.stars, shape.vertices, links);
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
      [&] { layout.row_edges.resize(first_edges.back()); },
      [&] { layout.scaled_weights.resize(arrays.targets.size()); },
      [&] { layout.row_targets.resize(first_edges.back()); },
      [&] { layout.root_degrees.resize(arrays.vertex_offsets.back()); },
      [&] { layout.plain_shares.resize(arrays.vertex_offsets.back()); },
      [&] { layout.row_offsets.resize(rows + 1); },
      [&] { layout.row_vertices.resize(rows); },
      [&] { layout.lower_degrees.resize(rows); },
      [&] { layout.row_is_copy.resize(rows); }};
  run_tasks(host_executor({.threads = is_large ? 0 : 1}), std::size(resizes),
            [&](std::size_t at) { resizes[at](); });
  return first_edges;
}

}  // namespace

walk_layout::walk_layout(const batch_arrays& arrays, const std::vector<std::int32_t>& cell_sizes)
    : shapes(arrays.num_graphs()) {
  const graph_runs runs(arrays);
  runs.for_each([&](std::size_t /*run*/, std::size_t first, std::size_t last) {
    for (std::size_t graph = first; graph < last; ++graph)
      shapes[graph] = measure_graph(arrays, graph);
  });
  const std::vector<std::int64_t> first_edges = make_room(*this, arrays, runs.size() > 1);
  std::vector<run_arrays> parts(runs.size());
  runs.for_each([&](std::size_t run, std::size_t first, std::size_t last) {
    for (std::size_t graph = first; graph < last; ++graph) {
      graph_shape& shape = shapes[graph];
      scale_weights(*this, shape, arrays, cell_sizes);
      add_rows(*this, parts[run], shape, walked_graph(arrays, shape), first_edges[graph]);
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

walk_layout_view walk_layout::view(const batch_arrays& arrays, arena& memory) const {
  return {.shapes = memory.share(shapes),
          .links = memory.share(links),
          .stars = memory.share(stars),
          .edge_offsets = memory.share(arrays.edge_offsets),
          .targets = memory.share(arrays.targets),
          .scaled_weights = memory.share(scaled_weights),
          .root_degrees = memory.share(root_degrees),
          .plain_shares = memory.share(plain_shares),
          .colour_offsets = memory.share(colour_offsets),
          .row_vertices = memory.share(row_vertices),
          .row_is_copy = memory.share(row_is_copy),
          .row_offsets = memory.share(row_offsets),
          .lower_degrees = memory.share(lower_degrees),
          .row_targets = memory.share(row_targets),
          .row_edges = memory.share(row_edges)};
}

}  // namespace sparsewalk::detail
