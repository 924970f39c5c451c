#include <algorithm>
#include <cmath>

#include "io/table/table_writer.hpp"
#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/io/feature_file.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk {
namespace {

namespace fs = std::filesystem;
using text::message;
using edges_view = coo_view<std::int32_t, std::int64_t, double>;

bool is_matrix_market_output(const fs::path& path) {
  if (text::lower_case(path.extension().string()) == ".mtx") return true;
  detail::table_writer::check_extension(path, ".mtx, ");
  return false;
}

bool is_integer(double value) { return value == std::trunc(value) && std::abs(value) < 0x1p63; }

/// Integers stay integers unless a value is not one that 64 bits hold.
value_kind kind_to_write(const edges_view& graph, value_kind wanted) {
  return wanted == value_kind::integer && !std::ranges::all_of(graph.payloads, is_integer)
             ? value_kind::real
             : wanted;
}

std::string weight_text(double weight, value_kind kind) {
  return kind == value_kind::integer ? std::to_string(static_cast<std::int64_t>(weight))
                                     : text::exact_text(weight);
}

std::vector<std::string> write_matrix_market(const fs::path& path, const edges_view& graph,
                                             const matrix_metadata& metadata) {
  detail::output_file file(path);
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
  std::string line;
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge) {
    line = numbered.name_of(graph.sources[edge]);
    (line += ' ') += numbered.name_of(graph.targets[edge]);
    if (metadata.values != value_kind::none)
      (line += ' ') += weight_text(graph.payloads[edge], metadata.values);
    file.write(line += '\n');
  }
  file.commit();
  if (!is_renumbered) return {};
  return {"Matrix Market numbers vertices from 1; its comments give their ids"};
}

std::vector<std::string> write_edge_list(const fs::path& path, const edges_view& graph,
                                         const matrix_metadata& metadata) {
  detail::table_writer table(path);
  if (metadata.is_bipartite) {
    table.add_plain("% bip");
    table.end_row();
  }
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge) {
    table.add_name(metadata.name_of(graph.sources[edge]));
    table.add_name(metadata.name_of(graph.targets[edge]));
    if (metadata.values != value_kind::none)
      table.add_plain(weight_text(graph.payloads[edge], metadata.values));
    table.end_row();
  }
  std::vector<bool> has_edge(std::max(graph.num_rows, graph.num_columns));
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge)
    has_edge[graph.sources[edge]] = has_edge[graph.targets[edge]] = true;
  std::vector<std::string> notices = table.commit();
  if (const auto lost = std::count(has_edge.begin(), has_edge.end(), false); lost > 0)
    notices.push_back(message("an edge list leaves out the ", lost, " vertices that have no edge"));
  if (graph.num_rows != graph.num_columns && !metadata.is_bipartite)
    notices.push_back(
        message("an edge list does not keep the shape ", graph.num_rows, " x ", graph.num_columns));
  return notices;
}

void add_vertex(detail::table_writer& table, const matrix_metadata& metadata, std::int64_t vertex) {
  if (vertex < 0 || (!metadata.names.empty() && vertex >= std::ssize(metadata.names)))
    throw invalid_input("vertex ", vertex, " has no name");
  table.add_name(metadata.name_of(vertex));
}

}  // namespace

std::vector<std::string> write_matrix(const fs::path& path, const edges_view& graph,
                                      const matrix_metadata& metadata) {
  const bool is_matrix_market = is_matrix_market_output(path);
  validate(graph);
  if (!metadata.names.empty())
    detail::check_length("the names", metadata.names.size(),
                         std::max(graph.num_rows, graph.num_columns));
  matrix_metadata written = metadata;
  written.values = kind_to_write(graph, metadata.values);
  return is_matrix_market ? write_matrix_market(path, graph, written)
                          : write_edge_list(path, graph, written);
}

std::vector<std::string> write_vertices(const fs::path& path, const matrix_metadata& metadata,
                                        std::span<const std::int32_t> vertices,
                                        std::span<const std::int32_t> labels) {
  if (!labels.empty()) detail::check_length("the labels", labels.size(), vertices.size());
  detail::table_writer table(path);
  for (std::size_t at = 0; at < vertices.size(); ++at) {
    add_vertex(table, metadata, vertices[at]);
    if (!labels.empty()) table.add_plain(std::to_string(labels[at]));
    table.end_row();
  }
  return table.commit();
}

std::vector<std::string> write_vertex_values(const fs::path& path, const matrix_metadata& metadata,
                                             std::span<const double> values,
                                             std::span<const std::int32_t> partners) {
  if (!partners.empty()) detail::check_length("the partners", partners.size(), values.size());
  detail::table_writer table(path);
  for (std::int64_t vertex = 0; vertex < std::ssize(values); ++vertex) {
    add_vertex(table, metadata, vertex);
    table.add_plain(weight_text(
        values[vertex], is_integer(values[vertex]) ? value_kind::integer : value_kind::real));
    if (!partners.empty())
      partners[vertex] == -1 ? table.add_plain("") : add_vertex(table, metadata, partners[vertex]);
    table.end_row();
  }
  return table.commit();
}

std::vector<std::string> write_labels(const fs::path& path, const std::vector<std::string>& classes,
                                      std::span<const std::int32_t> codes) {
  detail::table_writer table(path);
  const bool is_tsv = text::lower_case(path.extension().string()) == ".tsv";
  for (const std::int32_t code : codes) {
    if (static_cast<std::size_t>(code) >= classes.size())
      throw invalid_input("the code ", code, " is not from 0 up to the ", classes.size(),
                          " classes");
    // A line of a .txt file is one label whatever it holds.
    const bool may_split = is_tsv && classes[code].find_first_of("\t\"") != std::string::npos;
    table.is_csv() || may_split ? table.add_name(classes[code]) : table.add_plain(classes[code]);
    table.end_row();
  }
  return table.commit();
}

void check_matrix_output(const fs::path& path) {
  is_matrix_market_output(path);
  const detail::output_file probe(path);
}

void check_vertices_output(const fs::path& path) { const detail::table_writer probe(path); }

}  // namespace sparsewalk
