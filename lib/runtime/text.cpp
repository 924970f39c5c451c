#include "sparsewalk/core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iomanip>
#include <numeric>
#include <tuple>

namespace sparsewalk::text {
namespace {

/// The bytes of the character that `text` begins with, or 0 if it is not safe to print.
std::size_t printable_length(std::string_view text) {
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* next = first;
  char32_t code = 0;
  char32_t* written = nullptr;
  std::mbstate_t state{};
  std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
      .in(state, first, first + text.size(), next, &code, &code + 1, written);
  const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
  const bool turns_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return is_control || turns_text || is_surrogate ? 0 : next - first;
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before;
  std::vector<std::size_t> last(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::vector<std::size_t> row(b.size() + 1, i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (is_swap) row[j] = std::min(row[j], before[j - 2] + 1);
    }
    before = std::exchange(last, std::move(row));
  }
  return last.back();
}

}  // namespace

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

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::use_facet<std::ctype<char>>(std::locale::classic())
      .tolower(lower.data(), lower.data() + lower.size());
  return lower;
}

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (length > 0) {
      shown += text.substr(0, length);
    } else if (byte == '\t') {
      shown += ' ';
    } else {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  std::size_t length = 40;
  // Back up to the start of a UTF-8 character.
  while (length < text.size() && length > 37 && (text[length] & 0xc0) == 0x80) --length;
  return message('\'', printable(text.substr(0, length)), text.size() > length ? "...'" : "'");
}

std::string suggestion(std::string_view written, const std::vector<std::string>& known) {
  constexpr std::size_t longest_name = 100;
  const std::string plain = lower_case(written.substr(0, longest_name));
  const std::size_t allowed = (plain.size() + 1) / 3;
  const std::string* best = nullptr;
  std::size_t least = allowed + 2;
  for (const std::string& name : known) {
    const std::string other = lower_case(name.substr(0, longest_name));
    std::size_t distance = edit_distance(plain, other);
    if (distance > allowed) {
      // A part of a name, such as "delta", counts for less than any near miss.
      distance = plain.size() >= 3 && other.find(plain) != std::string::npos ? allowed + 1 : least;
    }
    if (distance < least) std::tie(least, best) = std::pair(distance, &name);
  }
  return best == nullptr ? "" : message("; did you mean ", excerpt(*best), '?');
}

}  // namespace sparsewalk::text
