#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_reader.hpp"

namespace sparsewalk::detail {

/// Splits rows into cells, with libcsv.
class csv_splitter {
 public:
  csv_splitter() { csv_init(&parser_, 0); }
  csv_splitter(const csv_splitter&) = delete;
  csv_splitter& operator=(const csv_splitter&) = delete;
  ~csv_splitter() { csv_free(&parser_); }

  /// Splits `line`, and further lines of `file` while a quote is open. A blank as the separator
  /// stands for any run of blanks and tabs. Gives what is wrong with the row, or null.
  const char* split(std::string_view line, char separator, text_reader& file);

  /// The cells of the row just split, which last until the next.
  std::vector<std::string_view> cells;

 private:
  /// Whether the row ends with this line.
  bool feed(std::string_view line);
  void restart(unsigned char options);

  csv_parser parser_{};
  std::string line_;
  std::string text_;
  std::vector<std::size_t> ends_;
  bool has_ended_ = false;
};

}  // namespace sparsewalk::detail
