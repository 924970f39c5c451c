#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/output/output_file.hpp"

namespace sparsewalk::detail {

/// Writes rows that `table_reader` reads back: with commas to `.csv`, and with tabs to `.txt` and
/// `.tsv`.
class table_writer {
 public:
  explicit table_writer(const std::filesystem::path& path);

  /// Throws `invalid_input`, which also lists the caller's `others`.
  static void check_extension(const std::filesystem::path& path, std::string_view others = "");

  [[nodiscard]] bool is_csv() const { return is_csv_; }

  /// Text from a user's file. A name must also be one line, and not empty.
  void add_text(std::string_view text);
  void add_name(std::string_view name);
  void add_plain(std::string_view cell);
  void end_row();

  /// Returns notices.
  std::vector<std::string> commit();

 private:
  bool is_csv_;
  output_file file_;
  std::string row_;
  std::size_t defused_ = 0;
};

/// A cell as `table_reader` would read it back, whatever the separator.
std::string quoted_if_needed(std::string_view cell);

}  // namespace sparsewalk::detail
