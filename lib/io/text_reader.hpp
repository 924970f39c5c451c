#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"

namespace sparsewalk::detail {

/// The lines and fields of a text file, with errors that say where. It undoes gzip, skips a
/// byte-order mark, and takes any line ending.
class text_reader {
 public:
  explicit text_reader(std::filesystem::path path);

  /// Moves to the next line, and returns whether there was one.
  bool next_line();
  /// The same, past blank lines.
  bool next_filled_line();
  /// Goes back to before the first line.
  void rewind();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  enum class separators { blanks, blanks_or_comma };
  /// The current line's fields. They last until the next call.
  const std::vector<std::string_view>& fields(separators between);

  /// Takes "3.0" and "3e+00" too, as numeric tools write them.
  [[nodiscard]] std::int64_t integer(std::string_view field) const;
  [[nodiscard]] double real(std::string_view field) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    refuse_line(path_, line_number_, message(cause...));
  }
  [[noreturn]] static void refuse_line(const std::filesystem::path& path, std::size_t line,
                                       std::string_view cause);

 private:
  std::filesystem::path path_;
  std::string text_;
  std::size_t position_ = 0;
  std::string_view line_;
  std::size_t line_number_ = 0;
  std::vector<std::string_view> fields_;
};

/// A whole field as a number, if it is one that a double holds.
std::optional<double> parse_real(std::string_view field);

/// An integer of up to 20 digits, also as numeric tools write one: "3.0".
__extension__ using whole_number = __int128;
std::optional<whole_number> parse_whole(std::string_view field);

/// Without blanks and tabs at either end.
std::string_view trimmed(std::string_view text);

/// The start of some text, in quotes, for a message.
std::string excerpt(std::string_view text);

/// For ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// The file's name in lower case, without any `.gz`.
std::string plain_name(const std::filesystem::path& path);

}  // namespace sparsewalk::detail
