#include <algorithm>
#include <array>
#include <numeric>

#include "io/edge_list/edge_layout.hpp"
#include "io/matrix_readers.hpp"
#include "io/text/name_table.hpp"

namespace sparsewalk::detail {
namespace {

/// Numbers ids as they first appear, a few edges behind the reader.
class id_table {
 public:
  id_table(edge_columns& edges, const text_reader& file) : edges_(edges), file_(file) {}

  void add_edge(std::string_view source, std::string_view target, double weight) {
    if (source.empty() || target.empty()) file_.refuse("an id is empty");
    if (first_lines_.size() > INT32_MAX - 2 * waiting_.size())
      file_.refuse("there are nearly 2^31 vertices, or more");
    ids_.expect(source);
    ids_.expect(target);
    waiting_edge& next = waiting_[num_waiting_++];
    next.source = source;
    next.target = target;
    next.line = file_.line_number();
    edges_.weights.push_back(weight);
    if (num_waiting_ == waiting_.size()) number_waiting();
  }

  /// Renumbers integer ids in ascending order, and gives all ids by their numbers.
  std::vector<std::string> finish(std::vector<std::string>& notices) {
    number_waiting();
    const std::vector<std::string>& names = ids_.names();
    std::vector<std::pair<whole_number, std::int32_t>> integers;
    std::size_t first_name = names.size();
    for (std::size_t number = names.size(); number-- > 0;) {
      if (const auto value = parse_whole(names[number])) {
        integers.emplace_back(*value, number);
      } else {
        first_name = number;
      }
    }
    if (first_name < names.size()) {
      if (!integers.empty())
        notices.push_back(message("the id ", excerpt(names[first_name]), " on line ",
                                  first_lines_[first_name],
                                  " is not an integer, so all ids are taken as names"));
      return names;
    }
    std::ranges::sort(integers);
    std::vector<std::string> ascending;
    std::vector<std::int32_t> renumbered(names.size());
    for (const auto& [value, number] : integers) {
      if (!ascending.empty() && value == integers[ascending.size() - 1].first) {
        text_reader::refuse_line(file_.content().name, first_lines_[number],
                                 message(excerpt(names[number]), " and ", excerpt(ascending.back()),
                                         " may or may not be the same vertex"));
      }
      renumbered[number] = static_cast<std::int32_t>(ascending.size());
      ascending.push_back(names[number]);
    }
    for (std::int32_t& vertex : edges_.sources) vertex = renumbered[vertex];
    for (std::int32_t& vertex : edges_.targets) vertex = renumbered[vertex];
    return ascending;
  }

 private:
  struct waiting_edge {
    std::string source;
    std::string target;
    std::size_t line = 0;
  };

  void number_waiting() {
    for (const waiting_edge& edge : std::span(waiting_).first(std::exchange(num_waiting_, 0))) {
      const auto number_of = [&](const std::string& id) {
        if (const auto known = ids_.find(id)) return *known;
        first_lines_.push_back(edge.line);
        return ids_.add(id);
      };
      edges_.sources.push_back(number_of(edge.source));
      edges_.targets.push_back(number_of(edge.target));
    }
  }

  edge_columns& edges_;
  const text_reader& file_;
  std::array<waiting_edge, 32> waiting_;
  std::size_t num_waiting_ = 0;
  name_table ids_;
  std::vector<std::size_t> first_lines_;
};

/// The value of a key in a dictionary as Python prints it, such as `{'weight': np.float64(0.5)}`.
std::optional<std::string_view> attribute_value(std::string_view text, const std::string& key) {
  const std::string wanted = '\'' + key + "':";
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 1 && text.substr(at).starts_with(wanted)) {
      std::string_view value = text.substr(at + wanted.size());
      value = trimmed(value.substr(0, value.find_first_of(",})")));
      return value.starts_with("np.") ? value.substr(value.find('(') + 1) : value;
    }
    if (text[at] == '{' || text[at] == '}') depth += text[at] == '{' ? 1 : -1;
    if (text[at] != '\'' && text[at] != '"') continue;
    for (const char quote = text[at++]; at < text.size() && text[at] != quote; ++at)
      at += text[at] == '\\' ? 1 : 0;
  }
  return std::nullopt;
}

/// A first row of two words that are in no other edge may as well be a header.
bool may_be_header(const edge_columns& edges, const std::vector<std::string>& names) {
  const auto is_first = [](std::int32_t vertex) { return vertex < 2; };
  const auto is_word = [](const std::string& id) {
    return (id[0] | 0x20) >= 'a' && (id[0] | 0x20) <= 'z';
  };
  const bool shares_vertices = names.size() < 2 * edges.sources.size();
  return edges.sources.size() > 1 && edges.targets[0] == 1 && is_word(names[0]) &&
         is_word(names[1]) && (shares_vertices || names[0].size() > 1) &&
         std::ranges::count_if(edges.sources, is_first) +
                 std::ranges::count_if(edges.targets, is_first) ==
             2;
}

/// `sym`, `asym` or `bip`, where the first line is KONECT's.
std::string konect_kind(text_reader file) {
  file.rewind();
  if (!file.next_filled_line() || !file.line().starts_with('%')) return "";
  const std::string_view rest = trimmed(file.line().substr(1));
  return std::string(rest.substr(0, rest.find_first_of(" \t")));
}

/// KONECT counts each of the two sets from 1.
matrix_file bipartite_matrix(edge_columns& edges, matrix_metadata metadata, const text_reader& file,
                             bool as_one_graph) {
  std::vector<std::int32_t> numbers;
  for (const std::string& id : std::exchange(metadata.names, {}))
    numbers.push_back(file.index(id, "the id", std::max(1, file.declared(id, "vertices"))));
  if (!as_one_graph) {
    for (std::int32_t& vertex : edges.sources) vertex = numbers[vertex];
    for (std::int32_t& vertex : edges.targets) vertex = numbers[vertex];
    return {
        edges.to_graph(std::ranges::max(edges.sources) + 1, std::ranges::max(edges.targets) + 1),
        {metadata.values, {}, 1, true},
        file_format::edge_list,
        {}};
  }
  std::vector<std::int32_t> ascending(numbers.size());
  std::iota(ascending.begin(), ascending.end(), 0);
  std::ranges::sort(ascending, {}, [&](std::int32_t id) { return numbers[id]; });
  // As in any edge list, the vertices are the ids that occur, so a large id takes no memory.
  const auto name_set = [&](std::vector<std::int32_t>& ends, const std::string& prefix) {
    std::vector<std::int32_t> vertex_of(numbers.size(), -1);
    for (const std::int32_t id : ends) vertex_of[id] = 0;
    for (const std::int32_t id : ascending) {
      if (vertex_of[id] < 0) continue;
      if (metadata.names.size() == INT32_MAX) file.refuse("there are more than 2^31 - 1 vertices");
      const std::string name = prefix + std::to_string(numbers[id] + 1);
      // Ids are numbers here, so 100000 and 1e5 are one vertex.
      if (metadata.names.empty() || metadata.names.back() != name) metadata.names.push_back(name);
      vertex_of[id] = static_cast<std::int32_t>(metadata.names.size() - 1);
    }
    for (std::int32_t& end : ends) end = vertex_of[end];
  };
  name_set(edges.sources, "left");
  name_set(edges.targets, "right");
  edges.add_reverses();
  const auto vertices = static_cast<std::int32_t>(metadata.names.size());
  return {edges.to_graph(vertices, vertices), std::move(metadata), file_format::edge_list, {}};
}

}  // namespace

matrix_file parse_edge_list(text_reader& file, const matrix_read_options& options) {
  table_reader table(file, options.table, true);
  // NetworkX ends every row with a dictionary, in which the weight's flag names a key.
  text_reader first = file;
  const bool has_attributes = first.next_line_without("#%") &&
                              trimmed(first.line()).ends_with('}') && table.usual_width() == 2;
  const std::string key = options.weight_column.empty() ? "weight" : options.weight_column;
  matrix_read_options of_columns = options;
  if (has_attributes) of_columns.weight_column = "none";
  const edge_layout columns = find_edge_layout(table, file, of_columns);
  const std::size_t last_read =
      std::max({columns.source, columns.target, columns.weight.value_or(0)});

  edge_columns edges;
  id_table ids(edges, file);
  matrix_metadata metadata{value_kind::none};
  std::size_t first_line = 0;
  while (table.next_row()) {
    const auto& cells = table.cells();
    if (first_line == 0) first_line = file.line_number();
    if (cells.size() > columns.width || cells.size() <= last_read)
      file.refuse("this row has ", cells.size(), " cells, and others have ", columns.width);
    std::optional<std::string_view> weight_cell;
    if (columns.weight) weight_cell = cells[*columns.weight];
    if (!table.attributes().empty() && !options.structure_only) {
      if (!has_attributes)
        file.refuse("NetworkX's rows are two ids and a dictionary; are there blanks in an id?");
      weight_cell = attribute_value(table.attributes(), key);
    }
    double weight = 1;
    if (weight_cell) {
      const std::optional<double> value = table.value(*weight_cell);
      if (!value)
        file.refuse("expected a weight, not ", excerpt(*weight_cell),
                    "; --weight-column none reads no weights");
      weight = file.exact(*weight_cell, *value);
      metadata.values = value_kind::real;
    }
    ids.add_edge(table.name(cells[columns.source]), table.name(cells[columns.target]), weight);
  }
  if (key != "weight" && key != "none" && metadata.values == value_kind::none &&
      !options.structure_only)
    file.refuse("no edge has the attribute ", excerpt(key));
  std::vector<std::string> notices = table.finish();
  if (columns.width > (columns.weight ? 3 : 2) && !options.structure_only) {
    notices.push_back(message("only the source",
                              columns.weight ? ", the target and the weight" : " and the target",
                              " are read of the ", columns.width, " columns"));
  }
  metadata.names = ids.finish(notices);
  const bool begins_with_data = columns.has_header || options.table.header || has_attributes ||
                                (columns.width > 2 && table.is_number(table.ahead()[0].back()));
  if (!begins_with_data && may_be_header(edges, metadata.names)) {
    file.point_at(first_line);
    file.refuse(excerpt(metadata.names[0]), " and ", excerpt(metadata.names[1]),
                " are in no other edge, and may be titles; say which by --header or --no-header");
  }

  const std::string kind = konect_kind(file);
  if (kind == "sym") edges.add_reverses();
  const auto vertices = static_cast<std::int32_t>(metadata.names.size());
  matrix_file found = kind == "bip"
                          ? bipartite_matrix(edges, std::move(metadata), file, options.as_one_graph)
                          : matrix_file{edges.to_graph(vertices, vertices),
                                        std::move(metadata),
                                        file_format::edge_list,
                                        {}};
  found.notices = std::move(notices);
  return found;
}

}  // namespace sparsewalk::detail
