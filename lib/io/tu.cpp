// A TU data set is a folder of tables: NAME_A.txt has an edge a line, NAME_graph_indicator.txt a
// vertex's graph a line, and optional tables give labels and attributes line by line. Files count
// vertices and graphs from 1.

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

#include "io/graph_readers.hpp"
#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "sparsewalk/io/any_file.hpp"

namespace sparsewalk {
namespace {

namespace fs = std::filesystem;
using detail::directed_edge;
using detail::feature_table;
using detail::text_reader;
using text::message;

// Graph numbers may skip this many more than there are vertices, so a typo cannot fill the memory.
constexpr std::int64_t max_skipped_graphs = 1'000'000;
constexpr std::string_view edge_suffix = "_a.txt";

fs::path find_edge_file(const fs::path& path) {
  std::error_code failure;
  if (!is_directory(path, failure)) {
    if (detail::plain_name(path).ends_with(edge_suffix)) return path;
    throw io_error(path.string(), " is neither a folder nor a TU data set's _A.txt file");
  }
  for (const fs::path& folder : {path, path / "raw"}) {
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(folder, failure)) {
      const std::string name = detail::plain_name(entry.path());
      if (name.ends_with(edge_suffix) && !name.starts_with('.')) found.push_back(entry.path());
    }
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
      throw io_error(folder.string(), " has several _A.txt files; name the one to read");
    }
  }
  throw io_error(path.string(),
                 " has no XYZ files, and is not a TU data set: it has no _A.txt file");
}

template <class Number>
struct number_rows {
  fs::path path;
  std::size_t columns = 0;
  std::vector<Number> values{};
  /// Each row's line in the file.
  std::vector<std::size_t> lines{};
  char separator = ',';

  /// With no `required_columns`, the first row sets them. Beside semicolons, in this table or in
  /// that of the edges, a comma is a decimal mark.
  number_rows(const fs::path& from, char of_edges, std::size_t required_columns = 0)
      : path(from), columns(required_columns) {
    text_reader file(path);
    if (of_edges == ';' || file.rest().find(';') != std::string_view::npos) separator = ';';
    while (file.next_filled_line()) {
      const auto& fields = file.fields(separator);
      if (fields.empty()) continue;
      if (columns == 0) columns = fields.size();
      if (fields.size() != columns) {
        file.refuse("expected ", columns, columns == 1 ? " value, not " : " values, not ",
                    text::excerpt(file.line()));
      }
      for (const std::string_view field : fields) {
        if constexpr (std::is_integral_v<Number>) {
          values.push_back(file.integer(field));
        } else {
          std::string plain(field);
          std::ranges::replace(plain, ',', '.');
          values.push_back(file.real(plain));
        }
      }
      lines.push_back(file.line_number());
    }
  }

  [[nodiscard]] std::size_t rows() const { return lines.size(); }

  template <class... Parts>
  [[noreturn]] void refuse(std::size_t row, const Parts&... cause) const {
    text_reader::refuse_line(text::printable(path.string()), lines[row], message(cause...));
  }
};

class tu_reader {
 public:
  explicit tu_reader(const fs::path& path) : edge_file_(find_edge_file(path)) {
    const std::size_t name_size = detail::plain_name(edge_file_).size() - edge_suffix.size();
    prefix_ = edge_file_.parent_path() / edge_file_.filename().string().substr(0, name_size);
  }

  [[nodiscard]] std::vector<fs::path> tables() const {
    std::vector<fs::path> all{edge_file_};
    for (const char* name : {"graph_indicator", "node_labels", "node_attributes", "edge_labels",
                             "edge_attributes", "graph_labels", "graph_attributes"}) {
      if (const auto found = find_table(name)) all.push_back(*found);
    }
    return all;
  }

  graph_file read(bool is_directed) {
    arrays_.directed = is_directed;
    const number_rows<std::int64_t> edges(edge_file_, ',', 2);
    separator_ = edges.separator;
    read_vertices();
    read_edges(edges);
    return {make_batch(std::move(arrays_)), file_format::tu, std::move(notices_)};
  }

 private:
  [[nodiscard]] std::optional<fs::path> find_table(std::string_view name) const {
    for (const char* extension : {".txt", ".txt.gz"}) {
      fs::path path = message(prefix_.string(), '_', name, extension);
      std::error_code failure;
      if (exists(symlink_status(path, failure))) return path;
    }
    return std::nullopt;
  }

  /// Tables must have `rows` rows; where `may_grow`, the first one may raise that number.
  feature_table read_features(const std::string& kind, std::size_t& rows, const char* items,
                              bool may_grow = false) const {
    const auto check_rows = [&](const auto& found) {
      if (std::exchange(may_grow, false)) rows = std::max(rows, found.rows());
      if (found.rows() == rows) return;
      throw io_error(found.path.string(), " has ", found.rows(), " rows, but there are ", rows, ' ',
                     items);
    };
    feature_table features;
    if (const auto path = find_table(kind + "_labels")) {
      const number_rows<std::int64_t> labels(*path, separator_);
      check_rows(labels);
      const std::size_t columns = std::max<std::size_t>(labels.columns, 1);
      for (std::size_t column = 0; column < columns; ++column) {
        feature::integers values(rows);
        for (std::size_t row = 0; row < rows; ++row)
          values[row] = labels.values[row * columns + column];
        features.push_back(
            integer_feature(columns == 1 ? "label" : message("label", column), std::move(values)));
      }
    }
    if (const auto path = find_table(kind + "_attributes")) {
      number_rows<double> attributes(*path, separator_);
      check_rows(attributes);
      features.push_back(real_feature("attribute", std::move(attributes.values),
                                      std::max<std::size_t>(attributes.columns, 1)));
    }
    return features;
  }

  void read_vertices() {
    const number_rows<std::int64_t> indicator(
        find_table("graph_indicator").value_or(prefix_.string() + "_graph_indicator.txt"),
        separator_, 1);
    graph_of_ = indicator.values;
    std::size_t vertices = indicator.rows();
    if (!std::in_range<std::int32_t>(vertices)) {
      throw io_error(indicator.path.string(), " has 2^31 vertices or more");
    }
    std::size_t graphs = 0;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
      const std::int64_t graph = graph_of_[vertex];
      if (graph < 1) indicator.refuse(vertex, "graphs are counted from 1, not ", graph);
      if (std::cmp_greater(graph - max_skipped_graphs, vertices)) {
        indicator.refuse(vertex, "graph ", graph, " is far beyond the ", vertices, " vertices");
      }
      graphs = std::max(graphs, static_cast<std::size_t>(graph));
    }
    arrays_.graph_features = read_features("graph", graphs, "graphs", true);

    auto& offsets = arrays_.vertex_offsets;
    offsets.assign(graphs + 1, 0);
    for (const std::int64_t graph : graph_of_) ++offsets[graph];
    if (const auto empty = std::count(offsets.begin() + 1, offsets.end(), 0); empty > 0) {
      notices_.push_back(message("kept ", empty, " graphs that have no vertices"));
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

    if (!std::ranges::is_sorted(graph_of_)) notices_.emplace_back("grouped the vertices by graph");
    std::vector<std::int32_t> next = offsets;
    std::vector<std::size_t> order(vertices);
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
      place_of_.push_back(next[graph_of_[vertex] - 1]++);
      order[place_of_.back()] = vertex;
    }
    arrays_.vertex_features =
        detail::gather_items(read_features("node", vertices, "vertices"), order);
  }

  [[nodiscard]] directed_edge edge_at(const number_rows<std::int64_t>& list,
                                      std::size_t row) const {
    const std::int64_t u = list.values[2 * row];
    const std::int64_t v = list.values[2 * row + 1];
    if (std::min(u, v) < 1 || std::max(u, v) > std::ssize(graph_of_)) {
      list.refuse(row, "edge ", u, ", ", v, " is out of range: vertices are counted from 1 to ",
                  graph_of_.size());
    }
    if (graph_of_[u - 1] != graph_of_[v - 1]) {
      list.refuse(row, "edge ", u, ", ", v, " joins graph ", graph_of_[u - 1], " to graph ",
                  graph_of_[v - 1]);
    }
    return {place_of_[u - 1], place_of_[v - 1], row};
  }

  void read_edges(const number_rows<std::int64_t>& list) {
    std::size_t rows = list.rows();
    if (rows == 0) notices_.emplace_back("the data set has no edges");
    arrays_.edge_features = read_features("edge", rows, "edges");
    std::vector<directed_edge> edges;
    edges.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) edges.push_back(edge_at(list, row));

    const auto ends = [](const directed_edge& edge) { return std::pair(edge.source, edge.target); };
    const auto precedes = [&](const directed_edge& a, const directed_edge& b) {
      if (ends(a) != ends(b)) return ends(a) < ends(b);
      return detail::compare_items(arrays_.edge_features, a.item, b.item) < 0;
    };
    std::ranges::stable_sort(edges, precedes);
    const auto repeats = std::ranges::unique(edges, std::not_fn(precedes));
    if (!repeats.empty()) {
      notices_.push_back(message("merged ", repeats.size(), " exact repeats of edges"));
    }
    edges.erase(repeats.begin(), repeats.end());

    std::size_t parallel = 0;
    for (const directed_edge& edge : edges) {
      const auto count = [&](auto pair) {
        return std::ranges::equal_range(edges, pair, {}, ends).size();
      };
      const std::size_t copies = count(ends(edge));
      if (copies > 1) ++parallel;
      if (arrays_.directed || count(std::pair(edge.target, edge.source)) >= copies) continue;
      const std::int64_t* written = &list.values[2 * edge.item];
      list.refuse(edge.item, "edge ", written[0], ", ", written[1], " of graph ",
                  graph_of_[written[0] - 1],
                  " has no reverse; if the graphs are directed, give --directed");
    }
    if (parallel > 0) {
      notices_.push_back(message("kept ", parallel, " parallel edges whose features differ"));
    }
    detail::set_edges(arrays_, edges);
  }

  fs::path edge_file_;
  fs::path prefix_;
  char separator_ = ',';
  batch_arrays arrays_;
  std::vector<std::string> notices_;
  /// By the vertex's line, from 0: its graph as written, and its number in the batch.
  std::vector<std::int64_t> graph_of_;
  std::vector<std::int32_t> place_of_;
};

}  // namespace

bool detail::is_tu(const fs::path& path) {
  std::error_code failure;
  return path != "-" &&
         (is_directory(path, failure) || (!failure && plain_name(path).ends_with(edge_suffix)));
}

graph_file detail::parse_tu(const fs::path& path, bool is_directed) {
  return tu_reader(path).read(is_directed);
}

std::vector<fs::path> files_of_input(const fs::path& path) {
  if (path == "-") return {"/dev/stdin"};
  std::vector<fs::path> files = detail::xyz_files_in(path);
  try {
    for (const fs::path& table : tu_reader(path).tables()) files.push_back(table);
  } catch (const io_error&) {
    files.push_back(path);
  }
  return files;
}

}  // namespace sparsewalk
