#include "io/text/text_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>
#include <utility>

namespace sparsewalk::detail {
namespace {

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

void text_reader::open(const std::filesystem::path& path) {
  path_ = path;
  content_ = std::make_shared<const text_content>(read_text(path));
  rewind();
}

void text_reader::rewind() { continue_with(content_->text(), 0); }

bool text_reader::next_line() {
  if (rest_.empty()) return false;
  line_ = {rest_.begin(),
           std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; })};
  rest_.remove_prefix(line_.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++line_number_;
  return true;
}

bool text_reader::next_filled_line() {
  while (next_line()) {
    if (!std::ranges::all_of(line_, is_blank)) return true;
  }
  return false;
}

bool text_reader::next_line_without(std::string_view comment_signs) {
  while (next_filled_line()) {
    if (comment_signs.find(trimmed(line_)[0]) == std::string_view::npos) return true;
  }
  return false;
}

const std::vector<std::string_view>& text_reader::fields(char separator) {
  // Spreadsheets pad rows with empty cells.
  const char* const end = std::find_if_not(line_.rbegin(), line_.rend(), [&](char c) {
                            return is_blank(c) || c == separator;
                          }).base();
  const auto past_blanks = [&](const char* at) { return std::find_if_not(at, end, is_blank); };
  fields_.clear();
  const char* at = past_blanks(line_.data());
  for (bool has_more = at != end; has_more;) {
    const char* last = std::find_if(at, end, [&](char c) { return is_blank(c) || c == separator; });
    if (last == at) refuse("field ", fields_.size() + 1, " is empty");
    fields_.emplace_back(at, last);
    at = past_blanks(last);
    has_more = at != end;
    if (has_more && *at == separator) at = past_blanks(at + 1);
  }
  return fields_;
}

std::int64_t text_reader::integer(std::string_view field) const {
  std::int64_t value = 0;
  const std::string_view rest = read_number(*this, field, value);
  const bool ends_in_zeros = rest != field && rest.starts_with('.') &&
                             rest.find_first_not_of('0', 1) == std::string_view::npos;
  if (field.empty()) refuse("expected an integer, not nothing");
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
  const std::string_view rest = read_number(*this, field, value);
  if (rest.empty() && !field.empty()) return value;
  // Fortran writes an exponent as 1.5D-3, and Mathematica as 1.5*^-3.
  const std::size_t mark =
      rest.starts_with("*^") ? 2 : (rest.starts_with('D') || rest.starts_with('d') ? 1 : 0);
  const auto respelled = mark == 0 ? std::nullopt
                                   : parse_real(message(field.substr(0, field.size() - rest.size()),
                                                        'e', rest.substr(mark)));
  if (!respelled) refuse("expected a number, not ", excerpt(field));
  return *respelled;
}

std::int32_t text_reader::declared(std::string_view field, std::string_view items) const {
  const std::int64_t count = integer(field);
  if (count < 0 || count > INT32_MAX)
    refuse("the number of ", items, " must be from 0 to 2^31 - 1, not ", count);
  // Algorithms take memory for each, so a few bytes must not stand for billions.
  if (std::cmp_greater(count, (1 << 26) + content_->size))
    refuse(count, ' ', items, " are too many: a file may have 2^26, and one more for each byte");
  return static_cast<std::int32_t>(count);
}

std::int32_t text_reader::index(std::string_view field, std::string_view item,
                                std::int32_t count) const {
  const std::int64_t number = integer(field);
  if (number < 1 || number > count) refuse(item, ' ', number, " is not from 1 to ", count);
  return static_cast<std::int32_t>(number - 1);
}

double text_reader::exact(std::string_view field, double value) const {
  const bool may_be_rounded = std::abs(value) >= 0x1p53 && std::abs(value) < 0x1p67;
  if (may_be_rounded && parse_whole(field).value_or(value) != static_cast<whole_number>(value))
    refuse("the integer ", field, " would be rounded, since values have double precision");
  return value;
}

void text_reader::refuse_line(std::string_view name, std::size_t line, std::string_view cause) {
  if (line == 0) throw io_error(name, " is empty: ", cause);
  throw io_error(name, ", line ", line, ": ", cause);
}

void text_reader::note(std::string_view what) {
  auto known = notes_.find(what);
  if (known == notes_.end()) known = notes_.emplace(what, tally{0, line_number_}).first;
  ++known->second.count;
}

void text_reader::add_notes(std::vector<std::string>& notices) const {
  for (const auto& [what, seen] : notes_) {
    const std::string often = seen.count > 1 ? message(seen.count, " times, first on ") : "";
    notices.push_back(message(what, " (", often, "line ", seen.first_line, ')'));
  }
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
  // R writes 100000 as 1e+05, but 1e5 may be a name.
  const bool is_real = field.find_first_of(".+") != std::string_view::npos;
  const std::optional<double> real = is_real ? parse_real(field) : std::nullopt;
  if (real && *real == std::trunc(*real) && std::abs(*real) < 0x1p53)
    return static_cast<std::int64_t>(*real);
  return std::nullopt;
}

std::string plain_name(const std::filesystem::path& path) {
  std::string name = lower_case(path.filename().string());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return name;
}

}  // namespace sparsewalk::detail

namespace sparsewalk::text {

std::optional<double> parse_real(std::string_view field) {
  double value = 0;
  const auto [end, status] = detail::scan_number(field, value);
  return status == std::errc{} && end == field.data() + field.size() ? std::optional(value)
                                                                     : std::nullopt;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && detail::is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && detail::is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace sparsewalk::text
