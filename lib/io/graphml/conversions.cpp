#include <cmath>

#include "io/graphml/document.hpp"
#include "io/matrix_readers.hpp"
#include "marginalized/batch/batch_arrays.hpp"

namespace sparsewalk::detail {
namespace {

std::string weight_name(const graphml_document& document) {
  return document.of_edges.contains("weight") ? "weight" : "Weight";
}

/// Empty if the edges have no such attribute.
std::vector<double> weights_of(const graphml_document& document, const std::string& name,
                               text_reader& file) {
  const auto found = document.of_edges.find(name);
  if (found == document.of_edges.end()) return {};
  return graphml_weights(found->second, document.edges.size(), "edge attribute " + excerpt(name),
                         file);
}

std::vector<feature> features_of(const graphml_attributes& attributes, const std::string& domain,
                                 std::size_t items, const std::string& left_out,
                                 text_reader& file) {
  // Features are dense, so many rare attributes would take far more memory than their file.
  if (attributes.size() * items > (1 << 22) + 8 * file.content().size) {
    file.refuse("there are ", attributes.size(), ' ', domain, " attributes for ", items, ' ',
                domain, "s, and nearly all their values are missing");
  }
  std::vector<feature> features;
  for (const auto& [name, values] : attributes) {
    if (name != left_out)
      features.push_back(
          graphml_feature(name, values, items, domain + " attribute " + excerpt(name), file));
  }
  return features;
}

void check_edge_weights(const graphml_document& document, const std::vector<double>& weights,
                        text_reader& file) {
  for (std::size_t edge = 0; edge < weights.size(); ++edge) {
    if (std::isfinite(weights[edge]) && weights[edge] >= 0) continue;
    file.point_at(document.edges[edge].line);
    file.refuse("a weight must be finite and not negative, but is ", weights[edge]);
  }
}

/// Each direction that an edge has.
std::vector<directed_edge> directions(const graphml_document& document) {
  std::vector<directed_edge> edges;
  for (std::size_t item = 0; const graphml_edge& edge : document.edges) {
    edges.push_back({edge.source, edge.target, item});
    if (!edge.is_directed && edge.source != edge.target)
      edges.push_back({edge.target, edge.source, item});
    ++item;
  }
  return edges;
}

}  // namespace

graph_file graphs_of(const graphml_document& document, text_reader& file) {
  const std::string weights = weight_name(document);
  batch_arrays arrays{
      .vertex_offsets = document.node_offsets,
      .weights = weights_of(document, weights, file),
      .vertex_features = features_of(document.of_nodes, "node", document.node_ids.size(), "", file),
      .edge_features = features_of(document.of_edges, "edge", document.edges.size(), weights, file),
      .directed = std::ranges::any_of(document.edges, &graphml_edge::is_directed)};
  check_edge_weights(document, arrays.weights, file);
  set_edges(arrays, directions(document));
  graph_file found{make_batch(std::move(arrays)), file_format::graphml, {}, document.graphs};
  file.add_notes(found.notices);
  return found;
}

matrix_file matrix_of(const graphml_document& document, text_reader& file,
                      const matrix_read_options& options) {
  const std::string& source = file.content().name;
  if (document.graphs.size() != 1)
    throw io_error(source, " has ", document.graphs.size(), " graphs, and one is needed");
  const std::string name =
      options.weight_column.empty() ? weight_name(document) : options.weight_column;
  const auto weights =
      options.structure_only ? std::vector<double>{} : weights_of(document, name, file);
  if (name == options.weight_column && name != "none" && !document.of_edges.contains(name))
    throw io_error(source, ": no edge has the attribute ", excerpt(name));
  for (const std::string& id : document.node_ids) {
    if (id.find_first_of("\r\n") != std::string::npos)
      throw io_error(source, ": the id ", excerpt(id), " holds a line break");
  }
  edge_columns edges;
  for (const auto& [u, v, item] : directions(document))
    edges.add(u, v, weights.empty() ? 1 : weights[item]);
  const std::int32_t vertices = document.node_offsets.back();
  matrix_file found{edges.to_graph(vertices, vertices),
                    {weights.empty() ? value_kind::none : value_kind::real, document.node_ids},
                    file_format::graphml,
                    {}};
  for (const graphml_attributes* attributes : {&document.of_nodes, &document.of_edges}) {
    for (const auto& each : *attributes) {
      if (each.first != name)
        found.notices.push_back("the attribute " + excerpt(each.first) + " is not used");
    }
  }
  file.add_notes(found.notices);
  return found;
}

}  // namespace sparsewalk::detail
