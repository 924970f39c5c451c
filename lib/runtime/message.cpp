#include "sparsewalk/detail/message.hpp"

#include <array>
#include <charconv>
#include <iomanip>

namespace sparsewalk::detail {

std::string exact_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string byte_size_text(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return message(std::setprecision(3), bytes, ' ', units[unit]);
}

}  // namespace sparsewalk::detail
