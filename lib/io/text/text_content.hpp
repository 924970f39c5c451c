#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk::detail {

/// A whole file, with gzip undone and UTF-16 turned into UTF-8.
struct text_content {
  /// For messages.
  std::string name;
  array<char> bytes{host_executor{}, 0};
  std::size_t size = 0;
  bool was_converted = false;

  /// Without a byte-order mark.
  [[nodiscard]] std::string_view text() const;
};

/// The path "-" is standard input. What is not text, or is past a limit, is refused as soon as
/// it is met. Throws `io_error` and `out_of_memory`.
text_content read_text(const std::filesystem::path& path);

/// The line endings in some text: LF, CRLF or CR.
std::size_t count_line_ends(std::string_view text);

}  // namespace sparsewalk::detail
