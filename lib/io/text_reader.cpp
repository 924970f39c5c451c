#include "io/text_reader.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <memory>
#include <system_error>
#include <utility>

namespace sparsewalk::detail {
namespace {

constexpr std::string_view blanks = " \t";

std::string read_whole(const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view cause) {
    throw io_error(message("cannot read ", path.string(), ": ", cause));
  };
  // zlib passes a file that is not compressed through unchanged.
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), &gzclose);
  if (!file) refuse(std::generic_category().message(errno));
  constexpr unsigned chunk = 1 << 18;
  std::string text;
  for (int count = 1; count > 0;) {
    const std::size_t size = text.size();
    text.resize(size + chunk);
    count = gzread(file.get(), text.data() + size, chunk);
    text.resize(size + std::max(count, 0));
    if (text.find('\0', size) != std::string::npos) refuse("it is not UTF-8 or ASCII text");
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) refuse(std::generic_category().message(errno));
  if (status != Z_OK) refuse("its compressed data is damaged or cut short");
  return text;
}

template <class Number>
std::from_chars_result scan_number(std::string_view field, Number& value) {
  const bool has_plus = field.starts_with('+') && !field.starts_with("+-");
  return std::from_chars(field.data() + (has_plus ? 1 : 0), field.data() + field.size(), value);
}

/// Reads the start of a field, and returns what is left, or the whole field if that is no number.
template <class Number>
std::string_view read_number(const text_reader& file, std::string_view field, Number& value) {
  const char* last = field.data() + field.size();
  const auto [end, status] = scan_number(field, value);
  if (status == std::errc::result_out_of_range) file.refuse(excerpt(field), " is out of range");
  return status == std::errc{} ? std::string_view(end, last) : field;
}

}  // namespace

text_reader::text_reader(std::filesystem::path path)
    : path_(std::move(path)), text_(read_whole(path_)) {
  rewind();
}

void text_reader::rewind() {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  position_ = text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  line_number_ = 0;
}

bool text_reader::next_line() {
  if (position_ >= text_.size()) return false;
  const std::string_view rest = std::string_view(text_).substr(position_);
  line_ = {rest.begin(), std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; })};
  position_ += line_.size() + (rest.substr(line_.size()).starts_with("\r\n") ? 2 : 1);
  ++line_number_;
  return true;
}

bool text_reader::next_filled_line() {
  while (next_line()) {
    if (line_.find_first_not_of(blanks) != std::string_view::npos) return true;
  }
  return false;
}

const std::vector<std::string_view>& text_reader::fields(separators between) {
  const bool takes_commas = between == separators::blanks_or_comma;
  fields_.clear();
  std::string_view rest = line_;
  const auto skip_blanks = [&] {
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
  };
  skip_blanks();
  for (bool has_more = !rest.empty(); has_more;) {
    fields_.push_back(rest.substr(0, rest.find_first_of(takes_commas ? " \t," : blanks)));
    if (fields_.back().empty()) refuse("field ", fields_.size(), " is empty");
    rest.remove_prefix(fields_.back().size());
    skip_blanks();
    has_more = !rest.empty();
    if (takes_commas && rest.starts_with(',')) {
      rest.remove_prefix(1);
      skip_blanks();
    }
  }
  return fields_;
}

std::int64_t text_reader::integer(std::string_view field) const {
  std::int64_t value = 0;
  const std::string_view rest = read_number(*this, field, value);
  const bool ends_in_zeros = rest != field && rest.starts_with('.') &&
                             rest.find_first_not_of('0', 1) == std::string_view::npos;
  if (rest.empty() || ends_in_zeros) return value;
  double rounded = 0;
  // From 2^53 on, a double may have lost the last digits.
  if (!read_number(*this, field, rounded).empty() || rounded != std::trunc(rounded) ||
      std::abs(rounded) >= 0x1p53) {
    refuse("expected an integer, not ", excerpt(field));
  }
  return static_cast<std::int64_t>(rounded);
}

double text_reader::real(std::string_view field) const {
  double value = 0;
  if (!read_number(*this, field, value).empty()) refuse("expected a number, not ", excerpt(field));
  return value;
}

void text_reader::refuse_line(const std::filesystem::path& path, std::size_t line,
                              std::string_view cause) {
  if (line == 0) throw io_error(message(path.string(), " is empty: ", cause));
  throw io_error(message(path.string(), ", line ", line, ": ", cause));
}

std::optional<double> parse_real(std::string_view field) {
  double value = 0;
  const auto [end, status] = scan_number(field, value);
  return status == std::errc{} && end == field.data() + field.size() ? std::optional(value)
                                                                     : std::nullopt;
}

std::optional<whole_number> parse_whole(std::string_view field) {
  const std::string_view digits =
      field.substr(field.starts_with('-') || field.starts_with('+') ? 1 : 0);
  if (!digits.empty() && digits.size() <= 20 &&
      digits.find_first_not_of("0123456789") == std::string_view::npos) {
    whole_number value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    return field.starts_with('-') ? -value : value;
  }
  const std::optional<double> real =
      field.find('.') != std::string_view::npos ? parse_real(field) : std::nullopt;
  if (real && *real == std::trunc(*real) && std::abs(*real) < 0x1p53)
    return static_cast<std::int64_t>(*real);
  return std::nullopt;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return message('\'', text.substr(0, longest), text.size() > longest ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string plain_name(const std::filesystem::path& path) {
  std::string name = lower_case(path.filename().string());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return name;
}

}  // namespace sparsewalk::detail
