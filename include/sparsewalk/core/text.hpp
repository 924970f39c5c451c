#pragma once

// For messages that repeat what a user wrote. The command needs them too.

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sparsewalk::detail {

/// For ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// With control characters, marks of text direction and bytes that are not UTF-8 spelled as `\x1b`,
/// so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// The start of some text, printable and in quotes.
std::string excerpt(std::string_view text);

/// The words of each item, with commas between.
template <class Items, class Words = std::identity>
std::string joined(const Items& items, Words words = {}) {
  std::string text;
  const char* separator = "";
  for (const auto& item : items)
    (text += std::exchange(separator, ", ")) += std::invoke(words, item);
  return text;
}

/// "; did you mean 'label'?" if one of `known` is close to `written`, and otherwise nothing.
std::string suggestion(std::string_view written, const std::vector<std::string>& known);

}  // namespace sparsewalk::detail
