// A column gets its role from a flag, from its title, or from its place where there is no header.

#include "io/edge_list/edge_layout.hpp"

#include <algorithm>
#include <ranges>

namespace sparsewalk::detail {
namespace {

using column_list = std::vector<std::size_t>;
using word_list = std::initializer_list<std::string_view>;

constexpr const char* end_flags = "give them by --source-column and --target-column";

/// In lower case, and without signs or blanks.
std::string bare_title(const std::string& title) {
  std::string word = lower_case(title);
  std::erase_if(word,
                [](char c) { return std::string_view(" _-.:#%").find(c) != std::string::npos; });
  return word;
}

column_list titled(const table_row& titles, word_list stems, word_list endings = {""}) {
  column_list found;
  for (std::size_t column = 0; column < titles.size(); ++column) {
    const std::string word = bare_title(titles[column]);
    const auto fits = [&](std::string_view stem) {
      return word.starts_with(stem) && std::ranges::count(endings, word.substr(stem.size())) > 0;
    };
    if (std::ranges::any_of(stems, fits)) found.push_back(column);
  }
  return found;
}

/// The candidates for the sources and for the targets.
std::pair<column_list, column_list> titled_ends(const table_row& titles) {
  const word_list endings{"", "id", "node", "nodeid", "vertex", "name"};
  return {titled(titles, {"source", "from", "src", "node1", "id1"}, endings),
          titled(titles, {"target", "to", "dst", "dest", "destination", "node2", "id2"}, endings)};
}

/// These name the ends in a header, but are too likely as vertices to prove that a row is one.
std::pair<column_list, column_list> lettered_ends(const table_row& titles) {
  return {titled(titles, {"u", "i", "v1", "row"}),
          titled(titles, {"v", "j", "v2", "col", "column"})};
}

/// Whether the first row has words above a column of numbers, and is not an edge of the others.
bool has_words_above_numbers(const table_reader& table) {
  const auto& rows = table.ahead();
  const auto shares_a_name = [&](const table_row& row) {
    return std::ranges::find_first_of(row, rows[0] | std::views::take(2)) != row.end();
  };
  if (table.has_number(rows[0]) || std::any_of(rows.begin() + 1, rows.end(), shares_a_name))
    return false;
  for (std::size_t column = 1; column < rows[0].size(); ++column) {
    if (table.holds_numbers(column, 1) && (column > 1 || table.holds_numbers(0, 1))) return true;
  }
  return false;
}

void find_ends(const table_reader& table, const text_reader& file, const table_row& titles,
               const matrix_read_options& options, edge_layout& layout) {
  auto [sources, targets] = titled_ends(titles);
  if (sources.empty() && targets.empty()) std::tie(sources, targets) = lettered_ends(titles);
  if (!options.source_column.empty())
    sources = {table.find_column(titles, options.source_column, "for the sources")};
  if (!options.target_column.empty())
    targets = {table.find_column(titles, options.target_column, "for the targets")};

  // The columns that are not the rows' names, and not the weights.
  column_list open;
  for (std::size_t column = 0; column < layout.width; ++column) {
    if (column != layout.weight && (titles.empty() || !open.empty() || !titles[column].empty()))
      open.push_back(column);
  }
  const auto holds_wholes = [&](std::size_t column) {
    return std::ranges::all_of(table.ahead(), [&](const table_row& row) {
      return column < row.size() && parse_whole(row[column]);
    });
  };
  // Two columns of one kind, and then numbers of another, can only be ends and their weights.
  const bool ends_come_first =
      open.size() == 2 || (titles.empty() && open.size() <= 4) ||
      (open.size() == 3 && table.holds_numbers(open[2]) &&
       table.holds_numbers(open[0]) == table.holds_numbers(open[1]) &&
       (!table.holds_numbers(open[0]) ||
        (holds_wholes(open[0]) && holds_wholes(open[1]) && !holds_wholes(open[2]))));
  if (open.size() >= 2 && ends_come_first) {
    if (sources.empty())
      sources = {targets == column_list{open[0]} && open.size() == 2 ? open[1] : open[0]};
    if (targets.empty())
      targets = {sources == column_list{open[1]} && open.size() == 2 ? open[0] : open[1]};
  }
  if (open.size() < 2) file.refuse("an edge list needs both a source and a target");
  if (sources.size() != 1 || targets.size() != 1 || sources == targets)
    file.refuse("it is not clear which of the ", layout.width, " columns are the ends; ",
                end_flags);
  layout.source = sources[0];
  layout.target = targets[0];
}

std::optional<std::size_t> weight_by_title(const table_row& titles) {
  for (const column_list& found :
       {titled(titles, {"weight", "edgeweight"}, {"", "s"}), titled(titles, {"w", "value"})}) {
    if (found.size() == 1) return found[0];
  }
  return std::nullopt;
}

/// For a table in which no flag or title says where the weights are.
std::optional<std::size_t> untitled_weight(const table_reader& table, const text_reader& file,
                                           const table_row& titles, const edge_layout& layout,
                                           const matrix_read_options& options) {
  if (titles.empty()) {
    if (layout.width < 3 || std::max(layout.source, layout.target) > 1) return std::nullopt;
    if (table.holds_numbers(2)) return 2;
    // Three words may as well be a subject, a relation and an object.
    if (!(table.holds_numbers(0) && table.holds_numbers(1)) && options.target_column.empty())
      file.refuse("it is not clear which columns of words are the ends; ", end_flags);
    return std::nullopt;
  }
  column_list numeric;
  const column_list ids = titled(titles, {"", "id", "edgeid", "index", "key"});
  for (std::size_t column = 0; column < layout.width; ++column) {
    if (column != layout.source && column != layout.target &&
        !std::ranges::binary_search(ids, column) && table.holds_numbers(column))
      numeric.push_back(column);
  }
  if (numeric.empty() || options.structure_only) return std::nullopt;
  if (numeric.size() > 1 || options.uses_weights) {
    file.refuse("no title says that a column holds weights; choose one such as ",
                excerpt(titles[numeric[0]]), ", or none, by --weight-column");
  }
  return numeric[0];
}

}  // namespace

bool names_ends(const table_row& row) {
  const auto [sources, targets] = titled_ends(row);
  return !sources.empty() && !targets.empty();
}

edge_layout find_edge_layout(table_reader& table, text_reader& file,
                             const matrix_read_options& options) {
  const auto has_flagged_title = [&](const table_row& row) {
    return std::ranges::any_of(row, [&](const std::string& cell) {
      const word_list flags{options.source_column, options.target_column, options.weight_column};
      return !cell.empty() && cell != "none" && !parse_whole(cell) &&
             std::ranges::any_of(flags,
                                 [&](auto name) { return lower_case(name) == lower_case(cell); });
    });
  };
  const auto is_header = [&](const table_row& row) {
    return names_ends(row) || has_flagged_title(row);
  };
  table.skip_titles(is_header);
  if (table.ahead().empty()) file.refuse("there are no edges");
  const table_row& first = table.ahead()[0];
  const table_row titles = table.take_header(
      is_header(first) ||
      (!titled(first, {"weight"}).empty() && table.holds_numbers(first.size() - 1, 1)) ||
      table.has_row_names() ||
      (first.size() == table.usual_width() && has_words_above_numbers(table)));
  if (table.ahead().empty()) file.refuse("there are no edges");
  text_reader here = file;  // For errors, which name the header or the first edge.
  if (titles.empty()) here.next_line_without("#%");

  edge_layout layout{.width = titles.empty() ? table.usual_width() : titles.size(),
                     .has_header = !titles.empty()};
  const bool is_flagged = !options.weight_column.empty();
  if (!is_flagged) layout.weight = weight_by_title(titles);
  if (is_flagged && options.weight_column != "none")
    layout.weight = table.find_column(titles, options.weight_column, "for the weights");
  find_ends(table, here, titles, options, layout);
  if (layout.weight == layout.source || layout.weight == layout.target) {
    if (is_flagged) here.refuse("one column cannot hold both ends and weights");
    layout.weight.reset();
  }
  if (!is_flagged && !layout.weight)
    layout.weight = untitled_weight(table, here, titles, layout, options);
  if (options.structure_only) layout.weight.reset();
  return layout;
}

}  // namespace sparsewalk::detail
