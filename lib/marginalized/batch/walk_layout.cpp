#include "marginalized/batch/walk_layout.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace sparsewalk::detail {
namespace {

/// One graph of a batch, or its double cover, with nodes numbered from 0.
class walked_graph {
 public:
  walked_graph(const batch_arrays& arrays, std::size_t graph)
      : arrays_(arrays),
        first_(arrays.vertex_offsets[graph]),
        vertices_(arrays.vertex_offsets[graph + 1] - first_) {
    bool has_loop = false;
    for (std::int32_t node = 0; node < vertices_; ++node) {
      for_each_edge(node, [&](std::int32_t other, auto) { has_loop = has_loop || other == node; });
    }
    doubled_ = has_loop;
  }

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
  bool doubled_ = false;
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

void add_rows(walk_layout& layout, graph_shape& shape, const walked_graph& graph) {
  const auto classes = colour_classes(graph);
  shape.first_row = std::ssize(layout.row_vertices);
  shape.first_colour = std::ssize(layout.colour_offsets);
  shape.rows = graph.size();
  shape.colours = static_cast<std::int32_t>(classes.size());
  shape.first_colour_rows = classes.empty() ? 0 : static_cast<std::int32_t>(classes[0].size());

  std::vector<std::int32_t> nodes;
  layout.colour_offsets.push_back(0);
  for (const auto& members : classes) {
    nodes.insert(nodes.end(), members.begin(), members.end());
    layout.colour_offsets.push_back(static_cast<std::int32_t>(nodes.size()));
  }
  std::vector<std::int32_t> row_of(nodes.size());
  for (std::int32_t row = 0; row < shape.rows; ++row) row_of[nodes[row]] = row;

  for (std::int32_t row = 0; row < shape.rows; ++row) {
    if (shape.rows > 1 << 14 && row + 24 < shape.rows) {  // A graph that outgrows the cache.
      graph.expect(nodes[row + 24], nodes[row + 16]);
      graph.for_each_edge(nodes[row + 8],
                          [&](auto other, auto) { __builtin_prefetch(&row_of[other]); });
    }
    const auto add_edges = [&](bool lower) {
      graph.for_each_edge(nodes[row], [&](std::int32_t other, std::int64_t edge) {
        if ((row_of[other] < row) != lower) return;
        layout.row_targets.push_back(row_of[other]);
        layout.row_edges.push_back(edge);
      });
      return static_cast<std::int32_t>(std::ssize(layout.row_edges) - layout.row_offsets.back());
    };
    layout.lower_degrees.push_back(add_edges(true));
    shape.max_degree = std::max(shape.max_degree, add_edges(false));
    layout.row_offsets.push_back(std::ssize(layout.row_edges));
    layout.row_vertices.push_back(graph.vertex(nodes[row]));
    layout.row_is_copy.push_back(nodes[row] >= shape.vertices);
  }
  shape.row_edges =
      static_cast<std::int32_t>(layout.row_offsets.back() - layout.row_offsets[shape.first_row]);
}

void add_links(walk_layout& layout, graph_shape& shape, const batch_arrays& arrays) {
  shape.first_link = std::ssize(layout.links);
  const std::int64_t* offsets = arrays.edge_offsets.data() + shape.first_vertex;
  for (std::int32_t source = 0; source < shape.vertices; ++source) {
    for (auto edge = offsets[source]; edge < offsets[source + 1]; ++edge) {
      const std::int32_t target = arrays.targets[edge] - shape.first_vertex;
      if (source <= target) layout.links.push_back({source, target, edge});
    }
  }
  shape.links = static_cast<std::int32_t>(std::ssize(layout.links) - shape.first_link);
  if (shape.max_degree <= most_star_links) return;
  shape.stars = add_stars(layout.stars, shape.vertices, std::span(layout.links).last(shape.links));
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

}  // namespace

walk_layout::walk_layout(const batch_arrays& arrays, const std::vector<std::int32_t>& cell_sizes)
    : shapes(arrays.num_graphs()),
      scaled_weights(arrays.targets.size(), 0),
      root_degrees(arrays.vertex_offsets.back(), 1),
      plain_shares(root_degrees) {
  // This is exact for graphs without loops. A growing vector would touch twice as many new pages.
  links.reserve(arrays.targets.size() / 2);
  row_targets.reserve(arrays.targets.size());
  row_edges.reserve(arrays.targets.size());
  row_offsets.reserve(root_degrees.size() + 1);
  for (std::size_t graph = 0; graph < shapes.size(); ++graph) {
    graph_shape& shape = shapes[graph];
    shape.first_vertex = arrays.vertex_offsets[graph];
    shape.vertices = arrays.vertex_offsets[graph + 1] - shape.first_vertex;
    scale_weights(*this, shape, arrays, cell_sizes);
    add_rows(*this, shape, walked_graph(arrays, graph));
    add_links(*this, shape, arrays);
  }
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
