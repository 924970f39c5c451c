#include <algorithm>
#include <deque>
#include <unordered_map>

#include "io/matrix_readers.hpp"
#include "io/table_reader.hpp"

namespace sparsewalk::detail {
namespace {

/// Numbers ids as they first appear.
class id_table {
 public:
  std::int32_t number_of(std::string_view id, const text_reader& file) {
    if (const auto known = numbers_.find(id); known != numbers_.end()) return known->second;
    if (id.empty()) file.refuse("an id is empty");
    if (names_.size() == INT32_MAX) file.refuse("there are more than 2^31 - 1 vertices");
    const auto number = static_cast<std::int32_t>(names_.size());
    numbers_.emplace(names_.emplace_back(id), number);
    first_lines_.push_back(file.line_number());
    return number;
  }

  /// Renumbers integer ids in ascending order, and gives all ids by their numbers.
  std::vector<std::string> finish(edge_columns& edges, const text_reader& file,
                                  std::vector<std::string>& notices) {
    std::vector<std::pair<whole_number, std::int32_t>> integers;
    std::size_t first_name = names_.size();
    for (std::size_t number = names_.size(); number-- > 0;) {
      if (const auto value = parse_whole(names_[number])) {
        integers.emplace_back(*value, number);
      } else {
        first_name = number;
      }
    }
    if (first_name < names_.size()) {
      if (!integers.empty())
        notices.push_back(message("the id ", excerpt(names_[first_name]), " on line ",
                                  first_lines_[first_name],
                                  " is not an integer, so all ids are taken as names"));
      return {names_.begin(), names_.end()};
    }
    std::ranges::sort(integers);
    std::vector<std::string> ascending;
    std::vector<std::int32_t> renumbered(names_.size());
    for (const auto& [value, number] : integers) {
      if (!ascending.empty() && value == integers[ascending.size() - 1].first) {
        text_reader::refuse_line(
            file.path(), first_lines_[number],
            message(excerpt(names_[number]), " and ", excerpt(ascending.back()),
                    " may or may not be the same vertex"));
      }
      renumbered[number] = static_cast<std::int32_t>(ascending.size());
      ascending.push_back(names_[number]);
    }
    for (std::int32_t& vertex : edges.sources) vertex = renumbered[vertex];
    for (std::int32_t& vertex : edges.targets) vertex = renumbered[vertex];
    return ascending;
  }

 private:
  /// Its elements never move, so the keys can be views of them.
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, std::int32_t> numbers_;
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
  const auto taken_as = [&](const char* role) {
    return message("line ", file.line_number(), ", ", excerpt(file.line()), ", is taken as a ",
                   role);
  };
  const std::size_t width = std::max<std::size_t>(table.usual_width(), 1);
  if (!table.next_row()) file.refuse("there are no edges");
  // A title is words of another width than the table's.
  while (table.cells().size() != width && !table.as_real(table.cells()[0]) &&
         !layout_by_titles(table.cells())) {
    notices.push_back(taken_as("title"));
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
  const std::string header = taken_as("header");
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
  while (table.next_row()) {
    const auto& cells = table.cells();
    if (cells.size() > columns.width || cells.size() <= last_read)
      file.refuse("this row has ", cells.size(), " cells, and others have ", columns.width);
    const std::string_view weight_cell = columns.weight ? cells[*columns.weight] : "1";
    const std::optional<double> weight = table.as_real(weight_cell);
    if (!weight) file.refuse("expected a weight, not ", excerpt(weight_cell));
    const std::int32_t source = ids.number_of(cells[columns.source], file);
    edges.add(source, ids.number_of(cells[columns.target], file),
              options.structure_only ? 1 : *weight);
  }
  table.add_notices(notices);
  if (edges.sources.empty()) file.refuse("there are no edges");
  matrix_metadata metadata{
      .values = columns.weight && !options.structure_only ? value_kind::real : value_kind::none,
      .names = ids.finish(edges, file, notices)};
  const auto vertices = static_cast<std::int32_t>(metadata.names.size());
  return {edges.to_graph(vertices, vertices), std::move(metadata), "edge list", std::move(notices)};
}

}  // namespace sparsewalk::detail
