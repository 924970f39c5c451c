#include "io/graphml/conversions.hpp"

#include <cmath>
#include <map>

#include "graph/batch_arrays.hpp"
#include "io/graphml/attributes.hpp"
#include "io/matrix_readers.hpp"

namespace sparsewalk::detail {
namespace {

template <class Item>
std::vector<const graphml_item*> all_items(const graphml_document& document,
                                           std::vector<Item> graphml_graph::* of_graph) {
  std::vector<const graphml_item*> items;
  for (const graphml_graph& graph : document.graphs) {
    for (const Item& item : graph.*of_graph) items.push_back(&item);
  }
  return items;
}

/// Calls `add(source, target)` for each direction that the edge has.
template <class Add>
void for_each_direction(const graphml_edge& edge, Add add) {
  add(edge.source, edge.target);
  if (!edge.is_directed && edge.source != edge.target) add(edge.target, edge.source);
}

void check_is_undirected(const graphml_graph& graph, const double* weights, text_reader& file) {
  const auto weight_of = [&](const graphml_edge& edge) {
    return weights == nullptr ? 1 : weights[&edge - graph.edges.data()];
  };
  std::map<std::tuple<std::int32_t, std::int32_t, double>, std::size_t> arcs;
  for (const graphml_edge& edge : graph.edges) {
    file.point_at(edge.line);
    const double weight = weight_of(edge);
    if (!std::isfinite(weight) || weight < 0)
      file.refuse("a weight must be finite and not negative, but is ", weight);
    if (edge.is_directed) ++arcs[{edge.source, edge.target, weight}];
  }
  for (const graphml_edge& edge : graph.edges) {
    const double weight = weight_of(edge);
    if (!edge.is_directed ||
        arcs[{edge.source, edge.target, weight}] <= arcs[{edge.target, edge.source, weight}])
      continue;
    file.point_at(edge.line);
    file.refuse("the edge ", excerpt(edge.source_id), " -> ", excerpt(edge.target_id),
                " has no reverse of the same weight; graphs must be undirected");
  }
}

graph_description describe(const graphml_graph& graph, const graphml_document& document,
                           const std::vector<const graphml_key*>& defaults) {
  graph_description description{graph.id};
  for (const graphml_key* key : defaults)
    description.properties[key->name] = key->default_value.value_or("");
  for (const graphml_value& value : graph.values)
    description.properties[document.keys[value.key].name] = value.text;
  return description;
}

std::vector<graph_description> describe_all(const graphml_document& document, text_reader& file) {
  constexpr std::size_t max_default_bytes = 1 << 12;
  std::vector<const graphml_key*> defaults;
  std::size_t bytes = 0;
  for (const graphml_key& key : document.keys) {
    if (!key.default_value || key.name.empty() || (key.domain != "graph" && key.domain != "all"))
      continue;
    defaults.push_back(&key);
    // Each graph gets a copy.
    bytes += key.name.size() + key.default_value->size() + sizeof(graph_description);
    file.point_at(key.line);
    if (bytes > max_default_bytes && document.graphs.size() > 1)
      file.refuse("the graphs' defaults may take at most 4 KiB");
  }
  std::vector<graph_description> descriptions;
  descriptions.reserve(document.graphs.size());
  for (const graphml_graph& graph : document.graphs)
    descriptions.push_back(describe(graph, document, defaults));
  return descriptions;
}

}  // namespace

graph_file graphs_of(const graphml_document& document, text_reader& file) {
  const auto nodes = all_items(document, &graphml_graph::nodes);
  if (!std::in_range<std::int32_t>(nodes.size())) file.refuse("there are 2^31 nodes or more");
  graphml_columns of_edges =
      read_attributes(document, "edge", all_items(document, &graphml_graph::edges), true, file);
  batch_arrays arrays{
      .weights = std::move(of_edges.weights),
      .vertex_features = read_attributes(document, "node", nodes, true, file).features,
      .edge_features = std::move(of_edges.features)};
  std::vector<directed_edge> edges;
  std::size_t item = 0;
  for (const graphml_graph& graph : document.graphs) {
    check_is_undirected(graph, arrays.weights.empty() ? nullptr : arrays.weights.data() + item,
                        file);
    const std::int32_t first = arrays.vertex_offsets.back();
    for (const graphml_edge& edge : graph.edges) {
      for_each_direction(edge, [&](std::int32_t u, std::int32_t v) {
        edges.push_back({first + u, first + v, item});
      });
      ++item;
    }
    arrays.vertex_offsets.push_back(first + static_cast<std::int32_t>(graph.nodes.size()));
  }
  set_edges(arrays, edges);
  graph_file found{
      make_batch(std::move(arrays)), file_format::graphml, {}, describe_all(document, file)};
  file.add_notes(found.notices);
  return found;
}

matrix_file matrix_of(const graphml_document& document, text_reader& file,
                      const matrix_read_options& options) {
  if (document.graphs.size() != 1) {
    throw io_error(message(file.content().name, " has ", document.graphs.size(),
                           " graphs, and one is needed"));
  }
  const graphml_graph& graph = document.graphs[0];
  read_attributes(document, "node", all_items(document, &graphml_graph::nodes), false, file);
  const auto weights =
      read_attributes(document, "edge", all_items(document, &graphml_graph::edges), false, file)
          .weights;
  const bool has_weights = !weights.empty() && !options.structure_only;
  edge_columns edges;
  for (std::size_t item = 0; item < graph.edges.size(); ++item) {
    for_each_direction(graph.edges[item], [&](std::int32_t u, std::int32_t v) {
      edges.add(u, v, has_weights ? weights[item] : 1);
    });
  }
  matrix_metadata metadata{has_weights ? value_kind::real : value_kind::none};
  for (const graphml_item& node : graph.nodes) {
    file.point_at(node.line);
    if (node.id.find_first_of("\r\n") != std::string::npos)
      file.refuse("the id ", excerpt(node.id), " holds a line break");
    metadata.names.push_back(node.id);
  }
  const auto vertices = static_cast<std::int32_t>(graph.nodes.size());
  matrix_file found{
      edges.to_graph(vertices, vertices), std::move(metadata), file_format::graphml, {}};
  file.add_notes(found.notices);
  return found;
}

}  // namespace sparsewalk::detail
