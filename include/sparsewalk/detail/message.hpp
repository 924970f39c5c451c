#pragma once

#include <locale>
#include <sstream>
#include <string>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk::detail {

/// Joins its arguments into one string, whatever the program's locale.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// The shortest text that reads back as exactly `value`.
std::string exact_text(double value);

/// A size for people to read, such as "1.5 GB".
std::string byte_size_text(double bytes);

}  // namespace sparsewalk::detail
