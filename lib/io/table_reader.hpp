#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/text_reader.hpp"

namespace sparsewalk::detail {

/// The rows of a table as spreadsheets and scripts save it. Cells may be quoted, and are separated
/// by tabs, semicolons, commas or blanks, whichever splits the first rows most evenly. Comments
/// that begin with `#` or `%`, rows of empty cells, and empty cells that end a row are passed over.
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

  /// Says so if comments came among the rows, since a name may begin as they do.
  void add_notices(std::vector<std::string>& notices) const;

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

  /// Gives what is wrong with the line, or null.
  const char* split();
  bool next_split_line(const char*& fault);

  text_reader& file_;
  /// A blank stands for any run of blanks and tabs.
  char separator_ = ' ';
  /// Past Excel's line that names the separator, if there is one.
  std::size_t skipped_lines_ = 0;
  std::size_t usual_width_ = 0;
  bool has_rows_ = false;
  std::size_t inner_comments_ = 0;
  std::string unquoted_;
  std::vector<std::string_view> cells_;
};

/// A cell as `table_reader` would read it back, whatever the separator.
std::string quoted_if_needed(std::string_view cell);

}  // namespace sparsewalk::detail
