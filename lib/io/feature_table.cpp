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
  if (!table.next_row()) file.refuse("there are no rows");
  const auto is_title = [&] {
    return table.cells().size() < table.usual_width() && !is_number(table, table.cells()[0]) &&
           (table.cells().size() == 1 || 2 * table.cells().size() <= table.usual_width());
  };
  while (is_title()) {
    notices.push_back(table.taken_as("a title"));
    if (!table.next_row()) file.refuse("there are no rows");
  }
  std::vector<std::string> cells(table.cells().begin(), table.cells().end());
  const std::string notice = table.taken_as("a header");
  if (is_header(table, cells, label_column)) {
    notices.push_back(notice);
  } else {
    cells.clear();
  }
  table.rewind();
  for (std::size_t row = 0; row < notices.size(); ++row) table.next_row();
  return cells;
}

std::size_t find_column(const text_reader& file, const std::vector<std::string>& titles,
                        std::size_t width, const std::string& wanted, const char* purpose) {
  if (const auto titled = std::ranges::find(titles, wanted); titled != titles.end())
    return titled - titles.begin();
  const auto number = parse_whole(wanted);
  if (number && *number >= 0 && *number < static_cast<whole_number>(width))
    return static_cast<std::size_t>(*number);
  file.refuse("there is no column ", excerpt(wanted), ' ', purpose, " among the ", width,
              " columns", suggestion(wanted, titles));
}

/// The columns that are not ignored.
std::vector<std::size_t> used_columns(const text_reader& file,
                                      const std::vector<std::string>& titles, std::size_t width,
                                      const feature_read_options& options) {
  std::vector<bool> is_ignored(width);
  // pandas and R save the rows' numbers under an empty title.
  is_ignored[0] = !titles.empty() && titles[0].empty() && options.label_column != "0";
  for (const std::string& name : options.ignored_columns) {
    is_ignored[find_column(file, titles, width, name, "to ignore")] = true;
  }
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < width; ++column) {
    if (!is_ignored[column]) used.push_back(column);
  }
  return used;
}

std::vector<std::int32_t> roles_by_position(const text_reader& file,
                                            const std::vector<std::string>& titles,
                                            std::size_t width, const feature_read_options& options,
                                            const parsed_rows* training, parsed_rows& rows) {
  const std::vector<std::size_t> used = used_columns(file, titles, width, options);
  if (training != nullptr) {
    if (used.size() != training->width && used.size() != training->width + 1)
      file.refuse("there are ", used.size(), " columns, and the training file has ",
                  training->width, " features and a label");
    rows.label_place = used.size() == training->width ? used.size() : training->label_place;
  } else if (options.label_column.empty()) {
    rows.label_place = used.size() - 1;
  } else {
    const std::size_t labels =
        find_column(file, titles, width, options.label_column, "for the labels");
    rows.label_place = std::ranges::find(used, labels) - used.begin();
    if (rows.label_place == used.size()) file.refuse("the column of labels is ignored");
  }
  std::vector<std::int32_t> roles(width, unused_role);
  for (std::size_t place = 0; place < used.size(); ++place) {
    const bool is_label = place == rows.label_place;
    roles[used[place]] = is_label ? label_role : static_cast<std::int32_t>(rows.width++);
    if (!titles.empty())
      (is_label ? rows.label_title : rows.titles.emplace_back()) = titles[used[place]];
  }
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

parsed_rows parse_feature_table(text_reader& file, const feature_read_options& options,
                                const parsed_rows* training) {
  table_reader table(file);
  parsed_rows rows;
  const bool has_training_titles = training != nullptr && !training->titles.empty();
  const auto titles =
      read_header(table, file, training == nullptr ? options.label_column : "", rows.notices);
  const std::size_t width =
      titles.empty() ? std::max<std::size_t>(table.usual_width(), 1) : titles.size();
  std::vector<std::int32_t> roles;
  if (has_training_titles && !titles.empty()) {
    roles = roles_by_title(file, titles, *training);
    rows.width = training->width;
  } else {
    roles = roles_by_position(file, titles, width, options, training, rows);
  }
  if (rows.width == 0) file.refuse("there is a column of labels, and no feature");
  for (std::size_t column = 0; column < width; ++column) {
    if (roles[column] == unused_role && !titles.empty())
      rows.notices.push_back(
          message("column ", column, ", ", excerpt(titles[column]), ", is not used"));
  }

  while (table.next_row()) {
    const std::size_t cells = table.cells().size();
    // Empty cells that end a row are gone, which is no fault in columns that are not used.
    if (cells > width || !std::all_of(roles.begin() + cells, roles.end(),
                                      [](auto role) { return role == unused_role; }))
      file.refuse("this row has ", cells, " cells, and others have ", width);
    for (std::size_t column = 0; column < cells; ++column) {
      const std::string_view cell = table.cells()[column];
      if (roles[column] == unused_role) continue;
      if (cell.empty()) file.refuse("column ", column, " is empty");
      if (roles[column] == label_role) {
        rows.add_label(table.name(cell));
        continue;
      }
      const std::optional<double> value = table.value(cell);
      if (!value || !std::isfinite(*value))
        file.refuse("expected a finite number in column ", column, ", not ", excerpt(cell),
                    value || training != nullptr
                        ? ""
                        : "; say so if that column holds the labels, or is to be ignored");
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
