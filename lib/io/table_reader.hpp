#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/text_reader.hpp"

namespace sparsewalk::detail {

/// The rows of a table as spreadsheets and scripts save it. Cells may be quoted, and are separated
/// by tabs, semicolons, commas or blanks, whichever splits the first rows most evenly. Comments
/// that begin with `#` or `%`, rows and columns of empty cells, and empty cells that end a row are
/// passed over.
class table_reader {
 public:
  explicit table_reader(text_reader& file);

  /// Moves to the next row, and returns whether there was one.
  bool next_row();
  void rewind();

  /// They last until the next row.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// How many cells most of the first rows have.
  [[nodiscard]] std::size_t usual_width() const { return usual_width_; }

  /// What was guessed in the rows so far, such as comments among them: a name may begin as they do.
  void add_notices(std::vector<std::string>& notices) const;

  /// Says that the current row is taken as a title or a header.
  [[nodiscard]] std::string taken_as(std::string_view role) const;

  /// A cell that holds an id or a label, without the apostrophe that `table_writer` may have added.
  std::string_view name(std::string_view cell);

  /// As `as_real`, for a cell whose value is kept. It refuses a file that has both decimal marks,
  /// since one of them may group thousands.
  std::optional<double> value(std::string_view cell);

  /// Takes a decimal comma too, where commas do not separate cells.
  [[nodiscard]] std::optional<double> as_real(std::string_view cell) const;

 private:
  /// How well a separator splits the first rows: `rows` of them have `width` cells.
  struct fit {
    char separator;
    std::size_t rows = 0;
    std::size_t width = 0;
    std::size_t cells = 0;
    std::size_t numbers = 0;
  };
  fit try_separator(char separator);
  void find_spacers();
  const char* drop_spacers();

  /// Gives what is wrong with the line, or null.
  const char* split();
  /// The same, with further lines for as long as a quote is open.
  const char* split_whole_row();
  bool next_split_line(const char*& fault);

  text_reader& file_;
  /// A blank stands for any run of blanks and tabs.
  char separator_ = ' ';
  /// Past Excel's line that names the separator, if there is one.
  std::size_t skipped_lines_ = 0;
  std::size_t usual_width_ = 0;
  /// The columns that are empty in the first rows, ascending.
  std::vector<std::size_t> spacers_;
  bool has_rows_ = false;
  std::size_t inner_comments_ = 0;
  bool is_csv_;
  char decimal_mark_ = 0;
  std::string unquoted_;
  std::vector<std::string_view> cells_;
};

/// Whether a row that begins with this text is a comment.
bool is_comment(std::string_view text);

/// Whether a spreadsheet would run it as a formula, once any leading apostrophes were gone.
bool is_like_formula(std::string_view cell);

}  // namespace sparsewalk::detail
