#include <algorithm>
#include <cmath>

#include "io/output_file.hpp"
#include "io/table_reader.hpp"
#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk {
namespace {

namespace fs = std::filesystem;
using detail::message;
using edges_view = coo_view<std::int32_t, std::int64_t, double>;

/// A blank stands for Matrix Market.
char separator_for(const fs::path& path, bool takes_matrix_market) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".csv") return ',';
  if (extension == ".txt" || extension == ".tsv") return '\t';
  if (extension == ".mtx" && takes_matrix_market) return ' ';
  throw invalid_input(message("cannot write ", path.string(), ": it must end in ",
                              takes_matrix_market ? ".mtx, " : "", ".txt, .tsv or .csv"));
}

/// Integers stay integers unless a value is not one that 64 bits hold.
value_kind kind_to_write(const edges_view& graph, value_kind wanted) {
  const auto is_integer = [](double value) {
    return value == std::trunc(value) && std::abs(value) < 0x1p63;
  };
  return wanted == value_kind::integer && !std::ranges::all_of(graph.payloads, is_integer)
             ? value_kind::real
             : wanted;
}

void write_edges(detail::output_file& file, const edges_view& graph,
                 const matrix_metadata& metadata, char separator) {
  std::string line;
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge) {
    line = detail::quoted_if_needed(metadata.name_of(graph.sources[edge]));
    (line += separator) += detail::quoted_if_needed(metadata.name_of(graph.targets[edge]));
    const double weight = graph.payloads[edge];
    if (metadata.values == value_kind::integer)
      (line += separator) += std::to_string(static_cast<std::int64_t>(weight));
    if (metadata.values == value_kind::real) (line += separator) += detail::exact_text(weight);
    file.write(line += '\n');
  }
}

std::vector<std::string> write_matrix_market(detail::output_file& file, const edges_view& graph,
                                             const matrix_metadata& metadata) {
  const char* field = metadata.values == value_kind::none      ? "pattern"
                      : metadata.values == value_kind::integer ? "integer"
                                                               : "real";
  file.write(message("%%MatrixMarket matrix coordinate ", field, " general\n"));
  const matrix_metadata numbered{.values = metadata.values, .first_number = 1};
  bool is_renumbered = false;
  for (std::size_t vertex = 0; vertex < metadata.names.size(); ++vertex)
    is_renumbered = is_renumbered || metadata.names[vertex] != numbered.name_of(vertex);
  for (std::size_t vertex = 0; is_renumbered && vertex < metadata.names.size(); ++vertex) {
    file.write("% vertex " + numbered.name_of(vertex) + ": " +
               detail::quoted_if_needed(metadata.names[vertex]) + '\n');
  }
  file.write(message(graph.num_rows, ' ', graph.num_columns, ' ', graph.num_edges(), '\n'));
  write_edges(file, graph, numbered, ' ');
  if (!is_renumbered) return {};
  return {"Matrix Market numbers vertices from 1; its comments give their ids"};
}

std::vector<std::string> write_edge_list(detail::output_file& file, const edges_view& graph,
                                         const matrix_metadata& metadata, char separator) {
  write_edges(file, graph, metadata, separator);
  std::vector<bool> has_edge(std::max(graph.num_rows, graph.num_columns));
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge)
    has_edge[graph.sources[edge]] = has_edge[graph.targets[edge]] = true;
  std::vector<std::string> notices;
  if (const auto lost = std::count(has_edge.begin(), has_edge.end(), false); lost > 0)
    notices.push_back(message("an edge list leaves out the ", lost, " vertices that have no edge"));
  if (graph.num_rows != graph.num_columns)
    notices.push_back(
        message("an edge list does not keep the shape ", graph.num_rows, " x ", graph.num_columns));
  return notices;
}

}  // namespace

std::vector<std::string> write_matrix(const fs::path& path, const edges_view& graph,
                                      const matrix_metadata& metadata) {
  const char separator = separator_for(path, true);
  validate(graph);
  if (!metadata.names.empty())
    detail::check_length("the names", metadata.names.size(),
                         std::max(graph.num_rows, graph.num_columns));
  matrix_metadata written = metadata;
  written.values = kind_to_write(graph, metadata.values);
  detail::output_file file(path);
  auto notices = separator == ' ' ? write_matrix_market(file, graph, written)
                                  : write_edge_list(file, graph, written, separator);
  file.commit();
  return notices;
}

void write_vertices(const fs::path& path, const matrix_metadata& metadata,
                    span<const std::int32_t> vertices, span<const std::int32_t> labels) {
  const char separator = separator_for(path, false);
  if (!labels.empty()) detail::check_length("the labels", labels.size(), vertices.size());
  detail::output_file file(path);
  for (std::size_t at = 0; at < vertices.size(); ++at) {
    if (vertices[at] < 0 ||
        (!metadata.names.empty() && std::cmp_greater_equal(vertices[at], metadata.names.size())))
      throw invalid_input(message("vertex ", vertices[at], " has no name"));
    std::string line = detail::quoted_if_needed(metadata.name_of(vertices[at]));
    if (!labels.empty()) (line += separator) += std::to_string(labels[at]);
    file.write(line += '\n');
  }
  file.commit();
}

void check_matrix_output(const fs::path& path) {
  separator_for(path, true);
  const detail::output_file probe(path);
}

void check_vertices_output(const fs::path& path) {
  separator_for(path, false);
  const detail::output_file probe(path);
}

}  // namespace sparsewalk
