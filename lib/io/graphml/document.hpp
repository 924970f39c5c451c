#pragma once

// A GraphML file with its ids resolved, and its values still text. Nodes and edges are numbered
// across its graphs.

#include "io/text/text_reader.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk::detail {

enum class graphml_type : std::uint8_t { boolean, integer, real, text };

struct graphml_value {
  std::size_t item = 0;
  std::size_t line = 0;
  graphml_type type = graphml_type::boolean;
  std::string text{};
};

/// All keys of one name. NetworkX writes one for each type that the values have.
struct graphml_attribute {
  graphml_type type = graphml_type::boolean;
  /// Whether a value is several numbers between commas, as graph-tool writes them.
  bool is_vector = false;
  std::optional<graphml_value> fallback{};
  std::vector<graphml_value> given{};
};

using graphml_attributes = std::map<std::string, graphml_attribute>;

struct graphml_edge {
  std::int32_t source;
  std::int32_t target;
  bool is_directed;
  std::size_t line;
};

struct graphml_document {
  std::vector<graph_description> graphs;
  std::vector<std::int32_t> node_offsets{0};
  std::vector<std::string> node_ids;
  std::vector<graphml_edge> edges;
  graphml_attributes of_nodes;
  graphml_attributes of_edges;
};

/// No entity is declared or fetched. The functions below take the same `file`, for their errors.
graphml_document parse_graphml(text_reader& file);

/// `subject` names it in messages.
feature graphml_feature(const std::string& name, const graphml_attribute& values, std::size_t items,
                        const std::string& subject, text_reader& file);
std::vector<double> graphml_weights(const graphml_attribute& values, std::size_t edges,
                                    const std::string& subject, text_reader& file);

/// Each directed edge needs its reverse.
graph_file graphs_of(const graphml_document& document, text_reader& file);
/// The document must have one graph.
matrix_file matrix_of(const graphml_document& document, text_reader& file,
                      const matrix_read_options& options);

}  // namespace sparsewalk::detail
