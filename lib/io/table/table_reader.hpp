#pragma once

#include <deque>
#include <functional>

#include "io/table/csv_splitter.hpp"
#include "sparsewalk/io/format.hpp"

namespace sparsewalk::detail {

using table_row = std::vector<std::string>;

/// The rows of a table as spreadsheets and scripts save it. It passes over comments, rows and
/// columns of empty cells, and empty cells that end a row. docs/formats.md has the rules.
class table_reader {
 public:
  /// With `has_attributes`, a row may end in a Python dictionary.
  table_reader(text_reader& file, const table_options& options, bool has_attributes = false);

  /// A sample of the rows to come. It is for the choices that are made before the first is read.
  [[nodiscard]] const std::deque<table_row>& ahead() const { return ahead_; }
  /// How many cells most of those have.
  [[nodiscard]] std::size_t usual_width() const { return usual_width_; }
  /// Whether the cell is a number in most of them that fill it, from the row `first` on.
  [[nodiscard]] bool holds_numbers(std::size_t column, std::size_t first = 0) const;

  /// Passes over the next row, with a notice that it is taken as a title or a header.
  table_row skip(std::string_view role);
  /// Passes over the rows of words above a header, or above the numbers.
  void skip_titles(const std::function<bool(const table_row&)>& is_header);
  /// Whether the next row is a header with no title for the rows' names, as pandas and R write it.
  [[nodiscard]] bool has_row_names() const;
  /// Gives the titles, or nothing if there is no header. The options overrule `seems_to_have_one`.
  table_row take_header(bool seems_to_have_one);
  /// By its title, in any case, or by its number from 0.
  [[nodiscard]] std::size_t find_column(const table_row& titles, const std::string& name,
                                        std::string_view purpose) const;

  /// Moves to the next row, and returns whether there was one.
  bool next_row();
  /// They last until the next row.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return splitter_.cells; }
  [[nodiscard]] std::string_view attributes() const { return attributes_; }

  /// A cell that holds an id or a label, without the apostrophe that `table_writer` may have added.
  std::string_view name(std::string_view cell);
  /// A cell's number, whose decimal mark must agree with the others'.
  std::optional<double> value(std::string_view cell);
  /// With either decimal mark.
  [[nodiscard]] bool is_number(std::string_view cell) const;
  [[nodiscard]] bool has_number(const table_row& cells) const;
  /// With a decimal point, and no grouping.
  [[nodiscard]] std::string plain_number(std::string_view cell) const;
  [[nodiscard]] char separator() const { return separator_; }

  /// Refuses values that stayed ambiguous to the end, and gives all notices.
  std::vector<std::string> finish();

 private:
  struct fit;
  fit try_separator(char separator);
  void choose_separator(std::string_view candidates);
  void take_sample();
  void rewind();
  const char* split();
  [[nodiscard]] bool is_marked_row();

  text_reader& file_;
  table_options options_;
  bool has_attributes_;
  csv_splitter splitter_;
  char separator_ = ' ';
  /// Whether the first line is Excel's, which names the separator.
  bool names_separator_ = false;
  std::size_t usual_width_ = 0;
  bool begins_with_numbers_ = false;
  /// The columns that are empty in the sample.
  std::vector<bool> is_spacer_;
  std::deque<table_row> ahead_;
  std::size_t rows_ = 0;
  std::string_view attributes_;
  std::vector<std::string> notices_;

  char decimal_mark_ = 0;
  /// The line and text of a number whose comma may group thousands, until another settles that.
  std::optional<std::pair<std::size_t, std::string>> doubt_;
};

/// Whether it begins with `#` or `%`, and is not one of a spreadsheet's errors.
bool is_marked(std::string_view line);

/// Whether it is digits in groups of three, such as "1,234".
bool is_grouped(std::string_view cell, char mark);

/// Whether a spreadsheet would run it as a formula, once any leading apostrophes were gone.
/// A lone sign is none, but counts behind an apostrophe, so that `+` and `'+` stay two names.
bool is_like_formula(std::string_view cell);

}  // namespace sparsewalk::detail
