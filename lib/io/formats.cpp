// Names the formats, tells which one a file has, and hands it to that reader.

#include <algorithm>
#include <array>
#include <cmath>

#include "io/edge_list/edge_layout.hpp"
#include "io/feature_readers.hpp"
#include "io/graph_readers.hpp"
#include "io/graphml/document.hpp"
#include "io/matrix_readers.hpp"
#include "sparsewalk/io/any_file.hpp"

namespace sparsewalk {
namespace {

namespace fs = std::filesystem;
using detail::text_reader;
using enum file_format;
using named_format = std::pair<std::string_view, file_format>;

constexpr named_format format_names[]{
    {"auto", automatic},    {"tu", tu},           {"xyz", xyz},           {"sdf", sdf},
    {"mol", sdf},           {"graphml", graphml}, {"mtx", matrix_market}, {"edges", edge_list},
    {"svmlight", svmlight}, {"libsvm", svmlight}, {"table", table},       {"csv", table},
    {"tsv", table},         {"mol2", mol2},       {"smi", smiles},        {"metis", metis},
    {"dimacs", dimacs}};

constexpr named_format extensions[]{
    {".xyz", xyz},         {".extxyz", xyz},        {".sdf", sdf},           {".sd", sdf},
    {".mol", sdf},         {".graphml", graphml},   {".mtx", matrix_market}, {".svm", svmlight},
    {".libsvm", svmlight}, {".svmlight", svmlight}, {".mol2", mol2},         {".smi", smiles},
    {".smiles", smiles},   {".graph", metis},       {".metis", metis}};

/// It is never a TU data set, and leaves open whether a table is an edge list.
file_format format_of(text_reader& file, file_format chosen) {
  if (chosen != automatic) return chosen;
  const std::string first =
      file.next_filled_line() ? text::lower_case(text::trimmed(file.line()).substr(0, 100)) : "";
  file.rewind();
  // To an edge list the banner would be a comment, and the size line an edge.
  if (first.starts_with('%') && first.find("%matrixmarket") != std::string::npos)
    return matrix_market;
  const std::string name = detail::plain_name(file.path());
  for (const auto& [extension, format] : extensions) {
    if (name.ends_with(extension)) return format;
  }
  for (const std::string_view start : {"<?xml", "<graphml", "<!"}) {
    if (first.starts_with(start)) return graphml;
  }
  text_reader start = file;
  if (start.next_line_without("#") && start.line().starts_with("@<TRIPOS>")) return mol2;
  if (detail::looks_like_dimacs(file)) return dimacs;
  if (detail::looks_like_sdf(file)) return sdf;
  if (detail::looks_like_xyz(file)) return xyz;
  return detail::is_svmlight(file) ? svmlight : table;
}

[[noreturn]] void refuse_format(std::string_view name, file_format found, std::string_view wanted) {
  throw io_error("cannot read ", name, " as ", wanted, ": its format is taken to be ",
                 to_string(found));
}

/// The graphs of a folder or a TU data set, if the path is one.
std::optional<graph_file> parse_folder(const fs::path& path, const graph_read_options& options) {
  if (options.format == tu && path == "-")
    throw io_error("a TU data set is several files, so it cannot come from standard input");
  if (options.format == automatic || options.format == xyz) {
    const std::vector<fs::path> frames = detail::xyz_files_in(path);
    // A TU data set may come with XYZ files, and then its tables count.
    if (!frames.empty() && (options.format == xyz || files_of_input(path).back() == path)) {
      text_reader first(frames[0]);
      return detail::parse_xyz(first, options.distances, frames);
    }
  }
  const bool is_tu = options.format == tu || (options.format == automatic && detail::is_tu(path));
  return is_tu ? std::optional(detail::parse_tu(path, options.directed)) : std::nullopt;
}

bool holds_molecules(file_format format) {
  return format == sdf || format == mol2 || format == smiles || format == table;
}

graph_file parse_graphs(const molecule_toolkit& toolkit, text_reader& file, file_format format,
                        const graph_read_options& options) {
  if (format == xyz) return detail::parse_xyz(file, options.distances);
  if (holds_molecules(format)) return detail::parse_molecules(toolkit, file, format, options);
  if (format == graphml) return detail::graphs_of(detail::parse_graphml(file), file);
  refuse_format(file.content().name, format,
                "labelled graphs (molecules, XYZ, a TU data set or GraphML)");
}

matrix_file parse_edges(text_reader& file, file_format format, const matrix_read_options& options) {
  if (format == matrix_market) return detail::parse_matrix_market(file, options);
  if (format == edge_list || format == table) return detail::parse_edge_list(file, options);
  if (format == metis) return detail::parse_metis(file, options);
  if (format == dimacs) return detail::parse_dimacs(file, options);
  if (format == graphml) return detail::matrix_of(detail::parse_graphml(file), file, options);
  refuse_format(file.content().name, format,
                "one graph (Matrix Market, an edge list, METIS, DIMACS or GraphML)");
}

matrix_file parse_matrix(text_reader& file, file_format format, matrix_read_options options) {
  options.structure_only = options.structure_only || options.weight_column == "none";
  matrix_file found = parse_edges(file, format, options);
  const auto graph = found.graph.view();
  const auto name = [&](std::int32_t vertex) {
    return text::excerpt(found.metadata.name_of(vertex));
  };
  for (std::size_t edge = 0; options.uses_weights && edge < graph.num_edges(); ++edge) {
    if (!std::isnan(graph.payloads[edge])) continue;
    throw io_error(file.content().name, ": the edge ", name(graph.sources[edge]), " -> ",
                   name(graph.targets[edge]), " has the weight NaN");
  }
  return found;
}

/// What a table holds, by the options that were given or else by its first rows.
file_format kind_of_table(text_reader file, const graph_read_options& of_graphs,
                          const feature_read_options& of_features,
                          const matrix_read_options& of_matrix) {
  if (!of_features.label_column.empty() || !of_features.ignored_columns.empty()) return table;
  if (!(of_matrix.source_column + of_matrix.target_column + of_matrix.weight_column).empty())
    return edge_list;
  const detail::table_reader rows(file, of_graphs.table, true);
  if (of_graphs.smiles_column != "smiles" || has_smiles_title(rows, "smiles")) return smiles;
  const bool has_ends =
      rows.usual_width() <= 3 || std::ranges::any_of(rows.ahead(), detail::names_ends);
  return has_ends && of_graphs.format != table ? edge_list : table;
}

/// Gives a file's name to a failure for lack of memory.
template <class Read>
auto reading(const fs::path& path, Read read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    throw out_of_memory("there is not enough memory to read ", text::printable(path.string()));
  }
}

}  // namespace

file_format parse_file_format(std::string_view name) {
  std::vector<std::string> known;
  for (const auto& [each, format] : format_names) {
    if (each == text::lower_case(name)) return format;
    known.emplace_back(each);
  }
  throw invalid_input("there is no format ", text::excerpt(name), "; there are ",
                      text::joined(known), text::suggestion(name, known));
}

const char* to_string(file_format format) {
  constexpr std::array names{"automatic",     "TU",        "XYZ",      "SDF",   "GraphML",
                             "Matrix Market", "edge list", "svmlight", "table", "MOL2",
                             "SMILES",        "METIS",     "DIMACS"};
  return names.at(static_cast<std::size_t>(format));
}

graph_file read_graphs_with(const molecule_toolkit& toolkit, const fs::path& path,
                            const graph_read_options& options) {
  return reading(path, [&] {
    if (auto found = parse_folder(path, options)) return std::move(*found);
    text_reader file(path);
    return parse_graphs(toolkit, file, format_of(file, options.format), options);
  });
}

std::variant<std::unique_ptr<const detail::molecule_file>, graph_file> detail::open_graphs(
    const fs::path& path, const graph_read_options& options) {
  return reading(path, [&]() -> decltype(open_graphs(path, options)) {
    if (auto found = parse_folder(path, options)) return std::move(*found);
    text_reader file(path);
    const file_format format = format_of(file, options.format);
    if (holds_molecules(format))
      return std::make_unique<const molecule_file>(file, format, options);
    return parse_graphs({}, file, format, options);
  });
}

matrix_file read_matrix(const fs::path& path, const matrix_read_options& options) {
  return reading(path, [&] {
    text_reader file(path);
    return parse_matrix(file, format_of(file, options.format), options);
  });
}

std::vector<feature_file> read_feature_files(const std::vector<fs::path>& paths,
                                             const feature_read_options& options) {
  if (paths.empty()) return {};
  return reading(paths[0], [&] {
    std::vector<text_reader> texts(paths.begin(), paths.end());
    const file_format first = format_of(texts[0], options.format);
    for (text_reader& file : texts) {
      const file_format own = format_of(file, options.format);
      if (own != svmlight && own != table)
        refuse_format(file.content().name, own, "labelled features (svmlight or a table)");
      // An svmlight file whose rows have no entries looks like a table, but not the reverse.
      if (own == svmlight && first == table) {
        throw io_error(file.content().name, " is svmlight, but ", texts[0].content().name,
                       " is a table");
      }
    }
    return detail::parse_feature_files(texts, first == svmlight, options);
  });
}

feature_file read_features(const fs::path& path, const feature_read_options& options) {
  return std::move(read_feature_files({path}, options)[0]);
}

any_file detail::read_any_file_with(const molecule_toolkit& toolkit, const fs::path& path,
                                    const graph_read_options& options,
                                    feature_read_options of_features,
                                    matrix_read_options of_matrix) {
  of_features.table = of_matrix.table = options.table;
  return reading(path, [&]() -> any_file {
    if (auto found = parse_folder(path, options)) return std::move(*found);
    std::vector<text_reader> texts{text_reader(path)};
    text_reader& file = texts[0];
    const file_format format = format_of(file, options.format);
    const file_format kind =
        format == table ? kind_of_table(file, options, of_features, of_matrix) : format;
    if (kind == svmlight || kind == table)
      return std::move(parse_feature_files(texts, kind == svmlight, of_features)[0]);
    if (kind == matrix_market || kind == edge_list || kind == metis || kind == dimacs)
      return parse_matrix(file, kind, of_matrix);
    if (format != graphml) return parse_graphs(toolkit, file, format, options);
    const detail::graphml_document document = detail::parse_graphml(file);
    const bool is_one_directed =
        document.graphs.size() == 1 &&
        std::ranges::any_of(document.edges, &detail::graphml_edge::is_directed);
    if (is_one_directed) return detail::matrix_of(document, file, of_matrix);
    return detail::graphs_of(document, file);
  });
}

}  // namespace sparsewalk
