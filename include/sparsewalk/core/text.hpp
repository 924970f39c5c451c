#pragma once

// Builds messages and reads fields as the library does, whatever the program's locale.

#include <functional>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk::text {

/// Its arguments, written one after another as to a stream.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

/// `words(item)` for each item, with commas between.
template <class Items, class Words = std::identity>
std::string joined(const Items& items, Words words = {}) {
  std::string list;
  const char* separator = "";
  for (const auto& item : items)
    (list += std::exchange(separator, ", ")) += std::invoke(words, item);
  return list;
}

/// The shortest text that reads back as exactly `value`.
std::string exact_text(double value);

/// A size for people to read, such as "1.5 GB".
std::string byte_size_text(double bytes);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

/// Spells control characters, marks of text direction and bytes that are not UTF-8 as `\x1b`, so
/// that text from a file cannot steer a terminal.
std::string printable(std::string_view text);

/// The start of some text, printable and in quotes.
std::string excerpt(std::string_view text);

/// "; did you mean 'label'?" if one of `known` is close to `written`, and otherwise nothing.
std::string suggestion(std::string_view written, const std::vector<std::string>& known);

/// A whole field as a number, if it is one that a double holds.
std::optional<double> parse_real(std::string_view field);

/// Without blanks and tabs at either end.
std::string_view trimmed(std::string_view text);

}  // namespace sparsewalk::text

namespace sparsewalk::detail {
using namespace text;
}
