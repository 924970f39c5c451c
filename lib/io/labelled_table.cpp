#include <algorithm>
#include <cmath>
#include <set>

#include "io/feature_readers.hpp"
#include "io/table/table_reader.hpp"

namespace sparsewalk::detail {
namespace {

/// What a column holds, if not the feature of that number.
constexpr std::int32_t label_role = -1;
constexpr std::int32_t unused_role = -2;

bool is_titled(std::string_view cell, std::initializer_list<std::string_view> titles) {
  return std::ranges::count(titles, lower_case(cell)) > 0;
}

/// Whether a row has a title that an option or the training file names.
bool has_known_title(const table_row& cells, const feature_read_options& options,
                     const parsed_rows* training) {
  if (training != nullptr && !training->titles.empty() && cells.size() >= training->width) {
    const std::set<std::string_view> present(cells.begin(), cells.end());
    if (std::ranges::all_of(training->titles, [&](auto& title) { return present.contains(title); }))
      return true;
  }
  return std::ranges::any_of(cells, [&](const std::string& cell) {
    const auto is_named = [&](const std::string& name) {
      return lower_case(name) == lower_case(cell);
    };
    return !cell.empty() && !parse_whole(cell) &&
           (is_named(options.label_column) ||
            std::ranges::any_of(options.ignored_columns, is_named));
  });
}

/// Whether the first row has titles, though some of them may be numbers.
bool begins_with_titles(const table_reader& table) {
  const auto& rows = table.ahead();
  const table_row& first = rows[0];
  if (!table.has_number(first) || table.has_row_names()) return true;
  std::size_t words_above_numbers = 0;
  for (std::size_t column = 0; column < first.size(); ++column) {
    if (table.is_number(first[column])) continue;
    const auto repeats = [&](const table_row& row) {
      return column < row.size() && row[column] == first[column];
    };
    if (std::any_of(rows.begin() + 1, rows.end(), repeats)) return false;
    if (rows.size() > 1 &&
        is_titled(first[column], {"label", "labels", "class", "target", "category"}))
      return true;
    // One such word among the features is more likely a gap, such as "n/a".
    if (table.holds_numbers(column, 1)) words_above_numbers += column + 1 == first.size() ? 2 : 1;
  }
  return words_above_numbers >= 2;
}

/// A first row that was taken as data may be titles such as wavelengths: its features rise from
/// column to column, and no other row has its label. In a few rows of integers that means nothing.
bool may_be_titles(const table_reader& table, const table_row& first,
                   const std::vector<std::int32_t>& roles, const parsed_rows& rows) {
  std::vector<double> values;
  for (std::size_t column = 0; column < first.size(); ++column) {
    if (roles[column] >= 0)
      values.push_back(parse_real(table.plain_number(first[column])).value_or(0));
  }
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  const bool is_unlike_the_rest =
      std::ranges::all_of(values, is_whole) && !std::ranges::all_of(rows.values, is_whole);
  return values.size() > 1 &&
         std::ranges::adjacent_find(values, std::greater_equal{}) == values.end() &&
         std::ranges::count(rows.labels, 0) == 1 && rows.labels.size() > rows.spellings.size() &&
         (rows.labels.size() > 10 || is_unlike_the_rest);
}

/// The columns that are not ignored.
std::vector<std::size_t> used_columns(const table_reader& table, const table_row& titles,
                                      std::size_t width, const feature_read_options& options) {
  std::vector<bool> is_ignored(width);
  // pandas and R save the rows' numbers under an empty title.
  for (std::size_t column = 0; column < titles.size() && titles[column].empty(); ++column)
    is_ignored[column] = options.label_column != std::to_string(column);
  for (const std::string& name : options.ignored_columns)
    is_ignored[table.find_column(titles, name, "to ignore")] = true;
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < width; ++column) {
    if (!is_ignored[column]) used.push_back(column);
  }
  return used;
}

/// The place of the labels among the columns that are used, where no option gives it.
std::size_t default_label_place(const text_reader& file, const table_row& titles,
                                const std::vector<std::size_t>& used) {
  const auto place_of = [&](std::initializer_list<std::string_view> spellings) -> std::size_t {
    return std::ranges::find_if(used,
                                [&](auto column) { return is_titled(titles[column], spellings); }) -
           used.begin();
  };
  if (titles.empty() || used.empty() ||
      is_titled(titles[used.back()], {"label", "labels", "class", "target"}))
    return used.size() - 1;
  if (const std::size_t place = place_of({"label", "labels"}); place < used.size()) return place;
  if (const std::size_t place = place_of({"class", "target"}); place < used.size()) {
    file.refuse("the labels may be in ", excerpt(titles[used[place]]),
                " or in the last column; say which by --label-column");
  }
  return used.size() - 1;
}

std::vector<std::int32_t> roles_by_position(const table_reader& table, const text_reader& file,
                                            const table_row& titles, std::size_t width,
                                            const feature_read_options& options,
                                            const parsed_rows* training, parsed_rows& rows) {
  const std::vector<std::size_t> used = used_columns(table, titles, width, options);
  if (training != nullptr) {
    if (used.size() != training->width && used.size() != training->width + 1)
      file.refuse("there are ", used.size(), " columns, and the training file has ",
                  training->width, " features and a label");
    rows.label_place = used.size() == training->width ? used.size() : training->label_place;
  } else if (options.label_column.empty()) {
    rows.label_place = default_label_place(file, titles, used);
  } else {
    const std::size_t labels = table.find_column(titles, options.label_column, "for the labels");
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
  const std::set<std::string_view> present(titles.begin(), titles.end());
  const bool has_same_case =
      std::ranges::all_of(training.titles, [&](auto& title) { return present.contains(title); });
  const auto key = [&](const std::string& title) {
    return has_same_case ? title : lower_case(title);
  };
  // A title that is repeated is matched in its order.
  std::map<std::string, std::vector<std::size_t>> columns;
  for (std::size_t column = titles.size(); column-- > 0;)
    columns[key(titles[column])].push_back(column);
  for (std::size_t feature = 0; feature < training.width; ++feature) {
    auto& found = columns[key(training.titles[feature])];
    if (found.empty())
      file.refuse("the training file's column ", excerpt(training.titles[feature]), " is missing");
    roles[found.back()] = static_cast<std::int32_t>(feature);
    found.pop_back();
  }
  if (const auto& found = columns[key(training.label_title)]; !found.empty())
    roles[found.back()] = label_role;
  return roles;
}

}  // namespace

parsed_rows parse_feature_table(text_reader& file, const feature_read_options& options,
                                const parsed_rows* training) {
  table_reader table(file, options.table);
  parsed_rows rows;
  const bool has_training_titles = training != nullptr && !training->titles.empty();
  const auto is_header = [&](const table_row& row) {
    return has_known_title(row, options, training);
  };
  // A row of words that is nearly as wide as the table is a header that lacks a title.
  table.skip_titles([&](const table_row& row) {
    return is_header(row) || (row.size() > 1 && row.size() < table.usual_width() &&
                              2 * row.size() > table.usual_width() && table.separator() != ' ');
  });
  if (table.ahead().empty()) file.refuse("there are no rows");
  const table_row titles =
      table.take_header(is_header(table.ahead()[0]) || begins_with_titles(table));
  const std::size_t width =
      titles.empty() ? std::max<std::size_t>(table.usual_width(), 1) : titles.size();
  std::vector<std::int32_t> roles;
  if (has_training_titles && !titles.empty()) {
    roles = roles_by_title(file, titles, *training);
    rows.width = training->width;
  } else {
    roles = roles_by_position(table, file, titles, width, options, training, rows);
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
                        : "; see --label-column, --ignore-column and --header");
      if (*value == 0) continue;
      rows.columns.push_back(roles[column]);
      rows.values.push_back(*value);
    }
    rows.end_row(file);
  }
  if (titles.empty() && !options.table.header && !table.ahead().empty() &&
      may_be_titles(table, table.ahead()[0], roles, rows)) {
    throw io_error(file.content().name,
                   ": the first row has a label of its own and rising "
                   "numbers, and may be titles; say which by --header or --no-header");
  }
  const std::vector<std::string> of_table = table.finish();
  rows.notices.insert(rows.notices.begin(), of_table.begin(), of_table.end());
  if (rows.offsets.size() == 1) file.refuse("there are no rows");
  return rows;
}

}  // namespace sparsewalk::detail
