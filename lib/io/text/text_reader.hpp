#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_content.hpp"

namespace sparsewalk::detail {

/// The lines and fields of a text file, with errors and notices that say where. Copies share the
/// text, and move through it on their own.
class text_reader {
 public:
  explicit text_reader(const std::filesystem::path& path) { open(path); }

  /// Goes on with another file, and keeps the notes.
  void open(const std::filesystem::path& path);

  /// Moves to the next line, and returns whether there was one.
  bool next_line();
  /// The same, past blank lines.
  bool next_filled_line();
  /// The same, past lines that begin with one of these.
  bool next_line_without(std::string_view comment_signs);
  /// Goes back to before the first line.
  void rewind();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const text_content& content() const { return *content_; }
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// The text after the current line.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// Takes `text` as what follows the line of that number.
  void continue_with(std::string_view text, std::size_t line_number) {
    rest_ = text;
    line_number_ = line_number;
  }
  /// For errors and notices about a line that was read earlier.
  void point_at(std::size_t line_number) { line_number_ = line_number; }

  /// The current line's fields, between blanks or `separator`. They last until the next call.
  const std::vector<std::string_view>& fields(char separator = ' ');

  /// Takes "3.0" and "3e+00" too, as numeric tools write them.
  [[nodiscard]] std::int64_t integer(std::string_view field) const;
  [[nodiscard]] double real(std::string_view field) const;
  /// A number of rows or vertices, which need not all appear in the file.
  [[nodiscard]] std::int32_t declared(std::string_view field, std::string_view items) const;
  /// Of an item that the file counts from 1.
  [[nodiscard]] std::int32_t index(std::string_view field, std::string_view item,
                                   std::int32_t count) const;
  /// A field's value, unless that rounds an integer.
  [[nodiscard]] double exact(std::string_view field, double value) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    refuse_line(content_->name, line_number_, message(cause...));
  }
  [[noreturn]] static void refuse_line(std::string_view name, std::size_t line,
                                       std::string_view cause);

  /// Counts something that the user should be told of, at the current line.
  void note(std::string_view what);
  /// Each of them once, with how often and where.
  void add_notes(std::vector<std::string>& notices) const;

 private:
  struct tally {
    std::size_t count;
    std::size_t first_line;
  };

  std::filesystem::path path_;
  std::shared_ptr<const text_content> content_;
  std::string_view rest_;
  std::string_view line_;
  std::size_t line_number_ = 0;
  std::vector<std::string_view> fields_;
  std::map<std::string, tally, std::less<>> notes_;
};

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// An integer of up to 20 digits, also as numeric tools write one: "3.0".
__extension__ using whole_number = __int128;
std::optional<whole_number> parse_whole(std::string_view field);

/// The file's name in lower case, without any `.gz`.
std::string plain_name(const std::filesystem::path& path);

}  // namespace sparsewalk::detail
