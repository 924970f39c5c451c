#include <algorithm>

#include "io/matrix_readers.hpp"
#include "io/name_table.hpp"
#include "io/table_reader.hpp"

namespace sparsewalk::detail {
namespace {

/// Numbers ids as they first appear.
class id_table {
 public:
  std::int32_t number_of(std::string_view id, const text_reader& file) {
    if (const auto known = ids_.find(id)) return *known;
    if (id.empty()) file.refuse("an id is empty");
    if (first_lines_.size() == INT32_MAX) file.refuse("there are more than 2^31 - 1 vertices");
    first_lines_.push_back(file.line_number());
    return ids_.add(id);
  }

  /// Renumbers integer ids in ascending order, and gives all ids by their numbers.
  std::vector<std::string> finish(edge_columns& edges, const text_reader& file,
                                  std::vector<std::string>& notices) {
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
        text_reader::refuse_line(file.content().name, first_lines_[number],
                                 message(excerpt(names[number]), " and ", excerpt(ascending.back()),
                                         " may or may not be the same vertex"));
      }
      renumbered[number] = static_cast<std::int32_t>(ascending.size());
      ascending.push_back(names[number]);
    }
    for (std::int32_t& vertex : edges.sources) vertex = renumbered[vertex];
    for (std::int32_t& vertex : edges.targets) vertex = renumbered[vertex];
    return ascending;
  }

 private:
  name_table ids_;
  std::vector<std::size_t> first_lines_;
};

/// Which columns hold what.
struct layout {
  std::size_t width = 0;
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight{};
  bool has_known_titles = false;
};

std::optional<std::size_t> find_title(const std::vector<std::string_view>& titles,
                                      std::initializer_list<std::string_view> spellings) {
  for (std::size_t column = 0; column < titles.size(); ++column) {
    std::string word = lower_case(titles[column]);
    std::erase_if(word, [](char each) { return each == '_' || each == ' '; });
    if (std::ranges::find(spellings, word) != spellings.end()) return column;
  }
  return std::nullopt;
}

std::optional<layout> layout_by_titles(const std::vector<std::string_view>& titles) {
  const auto source =
      find_title(titles, {"source", "from", "src", "sourceid", "fromnodeid", "node1", "id1"});
  const auto target = find_title(titles, {"target", "to", "dst", "dest", "destination", "targetid",
                                          "tonodeid", "node2", "id2"});
  if (!source || !target) return std::nullopt;
  return layout{titles.size(), *source, *target,
                titles.size() == 3 ? 3 - *source - *target : find_title(titles, {"weight"}), true};
}

/// Whether this row has words where the next ones have numbers. It moves on in the table.
bool is_unknown_header(table_reader& table) {
  constexpr int sampled_rows = 100;
  const std::size_t width = table.cells().size();
  if (std::ranges::any_of(table.cells(),
                          [&](std::string_view cell) { return table.as_real(cell).has_value(); }) ||
      !table.next_row())
    return false;
  if (width == 3) return table.cells().size() == 3 && table.as_real(table.cells()[2]);
  for (int row = 0; std::ranges::all_of(
           table.cells(), [](std::string_view cell) { return parse_whole(cell).has_value(); });
       ++row) {
    if (row == sampled_rows || !table.next_row()) return true;
  }
  return false;
}

/// Leaves the table before its first edge.
layout find_layout(table_reader& table, const text_reader& file,
                   std::vector<std::string>& notices) {
  const std::size_t width = std::max<std::size_t>(table.usual_width(), 1);
  if (!table.next_row()) file.refuse("there are no edges");
  // A title is words of another width than the table's.
  while (table.cells().size() != width && !table.as_real(table.cells()[0]) &&
         !layout_by_titles(table.cells())) {
    notices.push_back(table.taken_as("a title"));
    if (!table.next_row()) file.refuse("there are no edges");
  }
  const layout found =
      layout_by_titles(table.cells())
          .value_or(layout{.width = width,
                           .weight = width == 3 ? std::optional<std::size_t>(2) : std::nullopt});
  if (!found.has_known_titles && width != 2 && width != 3) {
    file.refuse(
        "an edge list has a source, a target and perhaps a weight, or a header that names them, "
        "and not ",
        width, width > 1 ? " columns" : " column");
  }
  if (!found.has_known_titles && find_title(table.cells(), {"weight"}) &&
      find_title(table.cells(), {"source", "target"})) {
    file.refuse("this header needs both a source and a target");
  }
  const std::string header = table.taken_as("a header");
  const bool has_integer_ids = parse_whole(table.cells()[0]).has_value();
  if (found.has_known_titles || (table.cells().size() == width && is_unknown_header(table))) {
    notices.push_back(header);
  } else if (!has_integer_ids) {
    notices.clear();  // Above a list of names, a title may as well be an edge that has lost a cell.
  }
  table.rewind();
  for (std::size_t row = 0; row < notices.size(); ++row) table.next_row();
  if (found.width > 3)
    notices.push_back(message("only the source",
                              found.weight ? ", the target and the weight" : " and the target",
                              " are read of the ", found.width, " columns"));
  return found;
}

/// Whether no other edge has an id of the first, as would be so for a header.
bool first_edge_stands_alone(const edge_columns& edges) {
  const auto is_first = [](std::int32_t vertex) { return vertex < 2; };
  return edges.targets[0] == 1 && edges.sources.size() > 1 &&
         std::ranges::count_if(edges.sources, is_first) +
                 std::ranges::count_if(edges.targets, is_first) ==
             2;
}

}  // namespace

bool looks_like_edge_list(text_reader& file) {
  table_reader table(file);
  const bool does =
      table.usual_width() <= 3 || (table.next_row() && layout_by_titles(table.cells()));
  file.rewind();
  return does;
}

matrix_file parse_edge_list(text_reader& file, const matrix_read_options& options) {
  table_reader table(file);
  std::vector<std::string> notices;
  const layout columns = find_layout(table, file, notices);
  const std::size_t last_read =
      std::max({columns.source, columns.target, columns.weight.value_or(0)});
  id_table ids;
  edge_columns edges;
  std::string doubt;
  while (table.next_row()) {
    const auto& cells = table.cells();
    if (edges.sources.empty() && notices.empty() && !columns.weight && !table.as_real(cells[0])) {
      doubt = table.taken_as("an edge; if it is a header, name its columns source and target");
    }
    if (cells.size() > columns.width || cells.size() <= last_read)
      file.refuse("this row has ", cells.size(), " cells, and others have ", columns.width);
    const std::string_view weight_cell = columns.weight ? cells[*columns.weight] : "1";
    const std::optional<double> weight = table.value(weight_cell);
    if (!weight) file.refuse("expected a weight, not ", excerpt(weight_cell));
    const std::int32_t source = ids.number_of(table.name(cells[columns.source]), file);
    edges.add(source, ids.number_of(table.name(cells[columns.target]), file),
              options.structure_only ? 1 : *weight);
  }
  table.add_notices(notices);
  if (edges.sources.empty()) file.refuse("there are no edges");
  if (!doubt.empty() && first_edge_stands_alone(edges)) notices.push_back(doubt);
  matrix_metadata metadata{
      .values = columns.weight && !options.structure_only ? value_kind::real : value_kind::none,
      .names = ids.finish(edges, file, notices)};
  const auto vertices = static_cast<std::int32_t>(metadata.names.size());
  return {edges.to_graph(vertices, vertices), std::move(metadata), file_format::edge_list,
          std::move(notices)};
}

}  // namespace sparsewalk::detail
