// Names the formats, tells which one a file has, and hands it to that reader.

#include <algorithm>
#include <array>

#include "io/feature_readers.hpp"
#include "io/graph_readers.hpp"
#include "io/graphml/conversions.hpp"
#include "io/matrix_readers.hpp"
#include "sparsewalk/io/any_file.hpp"

namespace sparsewalk {
namespace {

namespace fs = std::filesystem;
using detail::message;
using detail::text_reader;
using enum file_format;
using named_format = std::pair<std::string_view, file_format>;

constexpr named_format format_names[]{
    {"auto", automatic},    {"tu", tu},           {"xyz", xyz},           {"sdf", sdf},
    {"mol", sdf},           {"graphml", graphml}, {"mtx", matrix_market}, {"edges", edge_list},
    {"svmlight", svmlight}, {"libsvm", svmlight}, {"table", table},       {"csv", table},
    {"tsv", table}};

constexpr named_format extensions[]{
    {".xyz", xyz},         {".extxyz", xyz},       {".sdf", sdf},           {".sd", sdf},
    {".mol", sdf},         {".graphml", graphml},  {".mtx", matrix_market}, {".svm", svmlight},
    {".libsvm", svmlight}, {".svmlight", svmlight}};

/// It is never a TU data set, and leaves open whether a table is an edge list.
file_format format_of(text_reader& file, file_format chosen) {
  if (chosen != automatic) return chosen;
  const std::string first = file.next_filled_line()
                                ? detail::lower_case(detail::trimmed(file.line()).substr(0, 100))
                                : "";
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
  if (detail::looks_like_sdf(file)) return sdf;
  if (detail::looks_like_xyz(file)) return xyz;
  return detail::is_svmlight(file) ? svmlight : table;
}

[[noreturn]] void refuse_format(std::string_view name, file_format found, std::string_view wanted) {
  throw io_error(message("cannot read ", name, " as ", wanted, ": its format is taken to be ",
                         to_string(found)));
}

bool is_tu(const fs::path& path, file_format chosen) {
  if (chosen == tu && path == "-")
    throw io_error("a TU data set is several files, so it cannot come from standard input");
  return chosen == tu || (chosen == automatic && detail::is_tu(path));
}

graph_file parse_graphs(text_reader& file, file_format format, const graph_read_options& options) {
  if (format == xyz) return detail::parse_xyz(file);
  if (format == sdf) return detail::parse_sdf(file, options.skip_bad_records);
  if (format == graphml) return detail::graphs_of(detail::parse_graphml(file), file);
  refuse_format(file.content().name, format,
                "labelled graphs (a TU data set, XYZ, SDF or GraphML)");
}

matrix_file parse_matrix(text_reader& file, file_format format,
                         const matrix_read_options& options) {
  if (format == matrix_market) return detail::parse_matrix_market(file, options);
  if (format == edge_list || format == table) return detail::parse_edge_list(file, options);
  if (format == graphml) return detail::matrix_of(detail::parse_graphml(file), file, options);
  refuse_format(file.content().name, format, "one graph (Matrix Market, an edge list or GraphML)");
}

/// Gives a file's name to a failure for lack of memory.
template <class Read>
auto reading(const fs::path& path, Read read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    throw out_of_memory(
        message("there is not enough memory to read ", detail::printable(path.string())));
  }
}

}  // namespace

file_format parse_file_format(std::string_view name) {
  std::vector<std::string> known;
  for (const auto& [each, format] : format_names) {
    if (each == detail::lower_case(name)) return format;
    known.emplace_back(each);
  }
  throw invalid_input(message("there is no format ", detail::excerpt(name), "; there are ",
                              detail::joined(known), detail::suggestion(name, known)));
}

const char* to_string(file_format format) {
  constexpr std::array names{"automatic",     "TU",        "XYZ",      "SDF",  "GraphML",
                             "Matrix Market", "edge list", "svmlight", "table"};
  return names.at(static_cast<std::size_t>(format));
}

graph_file read_graphs(const fs::path& path, const graph_read_options& options) {
  return reading(path, [&] {
    if (is_tu(path, options.format)) return detail::parse_tu(path);
    text_reader file(path);
    return parse_graphs(file, format_of(file, options.format), options);
  });
}

matrix_file read_matrix(const fs::path& path, const matrix_read_options& options) {
  return reading(path, [&] {
    text_reader file(path, host_executor({.threads = options.threads}));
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
        throw io_error(message(file.content().name, " is svmlight, but ", texts[0].content().name,
                               " is a table"));
      }
    }
    return detail::parse_feature_files(texts, first == svmlight, options);
  });
}

feature_file read_features(const fs::path& path, const feature_read_options& options) {
  return std::move(read_feature_files({path}, options)[0]);
}

any_file read_any_file(const fs::path& path, const graph_read_options& options,
                       const feature_read_options& of_features) {
  return reading(path, [&]() -> any_file {
    if (is_tu(path, options.format)) return detail::parse_tu(path);
    std::vector<text_reader> texts{text_reader(path)};
    text_reader& file = texts[0];
    file_format format = format_of(file, options.format);
    const bool has_columns_named =
        !of_features.label_column.empty() || !of_features.ignored_columns.empty();
    if (format == table && options.format != table && !has_columns_named &&
        detail::looks_like_edge_list(file))
      format = edge_list;
    if (format == svmlight || format == table) {
      return std::move(detail::parse_feature_files(texts, format == svmlight, of_features)[0]);
    }
    if (format == matrix_market || format == edge_list) return parse_matrix(file, format, {});
    if (format != graphml) return parse_graphs(file, format, options);
    const detail::graphml_document document = detail::parse_graphml(file);
    const bool is_one_directed =
        document.graphs.size() == 1 &&
        std::ranges::any_of(document.graphs[0].edges, &detail::graphml_edge::is_directed);
    if (is_one_directed) return detail::matrix_of(document, file, {});
    return detail::graphs_of(document, file);
  });
}

}  // namespace sparsewalk
