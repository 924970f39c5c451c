#include "marginalized/batch/batch_arrays.hpp"

#include <limits>
#include <numeric>

#include "marginalized/batch/feature_table.hpp"

namespace sparsewalk::detail {
namespace {

/// Appends the starting weights of the newest graph. The array stays empty until some graph has
/// any.
void add_start_weights(batch_arrays& arrays, span<const double> weights) {
  auto& all = arrays.start_weights;
  if (all.empty() && weights.empty()) return;
  all.resize(arrays.vertex_offsets.back() - weights.size(), 1);
  all.insert(all.end(), weights.begin(), weights.end());
}

// A graph with no edges need not spell out empty edge features, and likewise for vertices.
void append_features(feature_table& to, bool to_has_items, const feature_table& from,
                     std::size_t items, const std::string& owner) {
  check_features(from, items, owner);
  if (items == 0 && (from.empty() || to_has_items)) return;
  if (!to_has_items) to = empty_like(from);
  widen_features(to, from, owner);
  append_items(to, from, 0, items);
}

}  // namespace

void add_vertices(batch_arrays& arrays, std::int64_t count) {
  const std::int64_t total = arrays.vertex_offsets.back() + count;
  if (total > std::numeric_limits<std::int32_t>::max()) {
    throw invalid_input("a batch holds fewer than 2^31 vertices, not ", total);
  }
  arrays.vertex_offsets.push_back(static_cast<std::int32_t>(total));
}

void set_edges(batch_arrays& arrays, const std::vector<directed_edge>& edges) {
  auto& offsets = arrays.edge_offsets;
  offsets.assign(static_cast<std::size_t>(arrays.vertex_offsets.back()) + 1, 0);
  for (const directed_edge& edge : edges) ++offsets[edge.source + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  std::vector<std::int64_t> next = offsets;
  std::vector<std::size_t> items(edges.size());
  arrays.targets.resize(edges.size());
  for (const directed_edge& edge : edges) {
    const std::int64_t place = next[edge.source]++;
    arrays.targets[place] = edge.target;
    items[place] = edge.item;
  }

  arrays.edge_features = gather_items(arrays.edge_features, items);
  if (arrays.weights.empty()) return;
  std::vector<double> weights;
  weights.reserve(items.size());
  for (const std::size_t item : items) weights.push_back(arrays.weights[item]);
  arrays.weights = std::move(weights);
}

batch_arrays flatten(const std::vector<labelled_graph>& graphs) {
  batch_arrays arrays;
  std::vector<directed_edge> edges;
  for (const labelled_graph& graph : graphs) {
    const std::string name = "graph " + std::to_string(arrays.num_graphs());
    if (graph.num_vertices < 0) {
      throw invalid_input(name, " cannot have ", graph.num_vertices, " vertices");
    }
    if (!graph.weights.empty() && graph.weights.size() != graph.edges.size()) {
      throw invalid_input(name, " has ", graph.edges.size(), " edges but ", graph.weights.size(),
                          " weights");
    }
    check_start_weights(graph.start_weights, graph.num_vertices, name);
    const std::int32_t first = arrays.vertex_offsets.back();
    add_vertices(arrays, graph.num_vertices);
    add_start_weights(arrays, graph.start_weights);
    arrays.directed = arrays.directed || graph.directed;
    append_features(arrays.vertex_features, first > 0, graph.vertex_features, graph.num_vertices,
                    name + ": vertex");
    append_features(arrays.edge_features, !edges.empty(), graph.edge_features, graph.edges.size(),
                    name + ": edge");

    for (std::size_t edge = 0; edge < graph.edges.size(); ++edge) {
      const auto [u, v] = graph.edges[edge];
      if (u < 0 || v < 0 || u >= graph.num_vertices || v >= graph.num_vertices) {
        throw invalid_input(name, ": edge ", u, " -> ", v, " is out of range: there are ",
                            graph.num_vertices, " vertices");
      }
      edges.push_back({first + u, first + v, arrays.weights.size()});
      if (u != v && !graph.directed) edges.push_back({first + v, first + u, arrays.weights.size()});
      arrays.weights.push_back(graph.weights.empty() ? 1 : graph.weights[edge]);
    }
  }
  set_edges(arrays, edges);
  return arrays;
}

batch_arrays empty_like(const batch_arrays& arrays) {
  return {.vertex_features = empty_like(arrays.vertex_features),
          .edge_features = empty_like(arrays.edge_features),
          .graph_features = empty_like(arrays.graph_features),
          .directed = arrays.directed};
}

void append_graph(batch_arrays& to, const batch_arrays& from, std::size_t graph) {
  const std::int32_t first = from.vertex_offsets[graph];
  const std::int32_t last = from.vertex_offsets[graph + 1];
  const std::int32_t shift = to.vertex_offsets.back() - first;
  add_vertices(to, last - first);
  to.directed = to.directed || from.directed;
  const span<const double> starts(from.start_weights);
  add_start_weights(to, starts.empty() ? starts : starts.subspan(first, last - first));
  for (std::int32_t vertex = first; vertex < last; ++vertex) {
    for (auto edge = from.edge_offsets[vertex]; edge < from.edge_offsets[vertex + 1]; ++edge) {
      to.targets.push_back(from.targets[edge] + shift);
      to.weights.push_back(from.weights[edge]);
    }
    to.edge_offsets.push_back(static_cast<std::int64_t>(to.targets.size()));
  }
  append_items(to.vertex_features, from.vertex_features, first, last);
  append_items(to.edge_features, from.edge_features, from.edge_offsets[first],
               from.edge_offsets[last]);
  append_items(to.graph_features, from.graph_features, graph, graph + 1);
}

}  // namespace sparsewalk::detail
