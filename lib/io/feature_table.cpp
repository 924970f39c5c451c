#include <algorithm>
#include <cmath>

#include "io/feature_readers.hpp"
#include "io/table_reader.hpp"

namespace sparsewalk::detail {
namespace {

/// What a column holds, if not the feature of that number.
constexpr std::int32_t label_role = -1;
constexpr std::int32_t unused_role = -2;

bool is_number(const table_reader& table, std::string_view cell) {
  return table.as_real(cell).has_value();
}

/// Whether a first row is titles. A data row may have one word, its label; so where titles are
/// numbers but for one, it is a header only if the next row has no word.
bool is_header(table_reader& table, const std::vector<std::string>& cells,
               const std::string& label_column) {
  const auto words = std::ranges::count_if(
      cells, [&](const std::string& cell) { return !is_number(table, cell); });
  if (std::cmp_equal(words, cells.size())) return true;
  if (!label_column.empty() && !parse_whole(label_column)) return true;
  for (std::size_t column = 0; column + 1 < cells.size(); ++column) {
    if (cells[column] != std::to_string(column)) return false;
  }
  return words == 1 && table.next_row() && is_number(table, table.cells().back());
}

/// Leaves the table before its first row of data, and gives the header's cells, if there is one.
std::vector<std::string> read_header(table_reader& table, const text_reader& file,
                                     const std::string& label_column,
                                     std::vector<std::string>& notices) {
  const auto taken_as = [&](const char* role) {
    return message("line ", file.line_number(), ", ", excerpt(file.line()), ", is taken as a ",
                   role);
  };
  if (!table.next_row()) file.refuse("there are no rows");
  const auto is_title = [&] {
    return table.cells().size() < table.usual_width() && !is_number(table, table.cells()[0]) &&
           (table.cells().size() == 1 || 2 * table.cells().size() <= table.usual_width());
  };
  while (is_title()) {
    notices.push_back(taken_as("title"));
    if (!table.next_row()) file.refuse("there are no rows");
  }
  std::vector<std::string> cells(table.cells().begin(), table.cells().end());
  const std::string notice = taken_as("header");
  if (is_header(table, cells, label_column)) {
    notices.push_back(notice);
  } else {
    cells.clear();
  }
  table.rewind();
  for (std::size_t row = 0; row < notices.size(); ++row) table.next_row();
  return cells;
}

std::size_t find_label_column(const text_reader& file, const std::vector<std::string>& titles,
                              std::size_t width, const std::string& wanted) {
  if (wanted.empty()) return width - 1;
  if (const auto titled = std::ranges::find(titles, wanted); titled != titles.end())
    return titled - titles.begin();
  const auto number = parse_whole(wanted);
  if (number && *number >= 0 && *number < static_cast<whole_number>(width))
    return static_cast<std::size_t>(*number);
  file.refuse("there is no column ", excerpt(wanted), " for the labels among the ", width,
              " columns");
}

std::vector<std::int32_t> roles_by_position(const text_reader& file,
                                            const std::vector<std::string>& titles,
                                            std::size_t width, const std::string& label_column,
                                            const parsed_rows* training, parsed_rows& rows) {
  // pandas and R save the rows' numbers under an empty title.
  const bool has_row_names = !titles.empty() && titles[0].empty() && label_column != "0";
  const bool has_labels = training == nullptr || width - (has_row_names ? 1 : 0) != training->width;
  const std::size_t labels =
      has_labels ? find_label_column(file, titles, width, label_column) : width;
  std::vector<std::int32_t> roles(width, unused_role);
  for (std::size_t column = has_row_names ? 1 : 0; column < width; ++column) {
    roles[column] = column == labels ? label_role : static_cast<std::int32_t>(rows.width++);
    if (titles.empty()) continue;
    (column == labels ? rows.label_title : rows.titles.emplace_back()) = titles[column];
  }
  if (training != nullptr && rows.width != training->width)
    file.refuse("there are ", width, " columns, and the training file has ", training->width,
                " features and a label");
  return roles;
}

std::vector<std::int32_t> roles_by_title(const text_reader& file,
                                         const std::vector<std::string>& titles,
                                         const parsed_rows& training) {
  std::vector<std::int32_t> roles(titles.size(), unused_role);
  // A title that is repeated is matched in its order.
  std::map<std::string_view, std::vector<std::size_t>> columns;
  for (std::size_t column = titles.size(); column-- > 0;) columns[titles[column]].push_back(column);
  for (std::size_t feature = 0; feature < training.width; ++feature) {
    auto& found = columns[training.titles[feature]];
    if (found.empty())
      file.refuse("the training file's column ", excerpt(training.titles[feature]), " is missing");
    roles[found.back()] = static_cast<std::int32_t>(feature);
    found.pop_back();
  }
  if (const auto& found = columns[training.label_title]; !found.empty())
    roles[found.back()] = label_role;
  return roles;
}

}  // namespace

parsed_rows parse_feature_table(text_reader& file, const std::string& label_column,
                                const parsed_rows* training) {
  table_reader table(file);
  parsed_rows rows;
  const bool has_training_titles = training != nullptr && !training->titles.empty();
  const auto titles =
      read_header(table, file, training == nullptr ? label_column : "", rows.notices);
  const std::size_t width =
      titles.empty() ? std::max<std::size_t>(table.usual_width(), 1) : titles.size();
  std::vector<std::int32_t> roles;
  if (has_training_titles && !titles.empty()) {
    roles = roles_by_title(file, titles, *training);
    rows.width = training->width;
  } else {
    roles = roles_by_position(
        file, titles, width,
        training == nullptr ? label_column : std::to_string(training->label_column), training,
        rows);
  }
  if (rows.width == 0) file.refuse("there is a column of labels, and no feature");
  rows.label_column =
      std::ranges::find(roles, label_role) - roles.begin() - (roles[0] == unused_role ? 1 : 0);
  for (std::size_t column = 0; column < width; ++column) {
    if (roles[column] == unused_role)
      rows.notices.push_back(
          message("column ", column, ", ", excerpt(titles[column]), ", is not used"));
  }

  while (table.next_row()) {
    if (table.cells().size() != width)
      file.refuse("this row has ", table.cells().size(), " cells, and others have ", width);
    for (std::size_t column = 0; column < width; ++column) {
      const std::string_view cell = table.cells()[column];
      if (roles[column] == unused_role) continue;
      if (cell.empty()) file.refuse("column ", column, " is empty");
      if (roles[column] == label_role) {
        rows.add_label(cell);
        continue;
      }
      const std::optional<double> value = table.as_real(cell);
      if (!value || !std::isfinite(*value))
        file.refuse("expected a finite number in column ", column, ", not ", excerpt(cell),
                    value || training != nullptr ? "" : "; if it holds the labels, say so");
      if (*value == 0) continue;
      rows.columns.push_back(roles[column]);
      rows.values.push_back(*value);
    }
    rows.end_row(file);
  }
  table.add_notices(rows.notices);
  if (rows.offsets.size() == 1) file.refuse("there are no rows");
  return rows;
}

}  // namespace sparsewalk::detail
