// A table's cells: numbers with either decimal mark, and names.

#include <algorithm>
#include <cmath>

#include "io/table/table_reader.hpp"

namespace sparsewalk::detail {

bool is_grouped(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.size() < 5 || cell.size() % 4 == 0 || cell[0] == '0') return false;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    const bool is_digit = cell[at] >= '0' && cell[at] <= '9';
    if ((cell.size() - at) % 4 == 0 ? cell[at] != mark : !is_digit) return false;
  }
  return true;
}

bool is_like_formula(std::string_view cell) {
  const std::string_view bare = cell.substr(std::min(cell.find_first_not_of("' \t"), cell.size()));
  return bare.find_first_of("=+-@") == 0 && cell != "+" && cell != "-" &&
         !std::isfinite(parse_real(bare).value_or(NAN));
}

std::string_view table_reader::name(std::string_view cell) {
  if (std::ranges::any_of(cell, [](char c) { return c == '\n' || c == '\r'; }))
    file_.refuse("the name ", excerpt(cell), " holds a line break; is a quote missing?");
  if (!cell.starts_with('\'') || !is_like_formula(cell) ||
      !plain_name(file_.path()).ends_with(".csv"))
    return cell;
  file_.note("an apostrophe that keeps a name from being a formula is left out");
  return cell.substr(1);
}

std::string table_reader::plain_number(std::string_view cell) const {
  std::string plain(cell);
  if (options_.decimal) {
    const char group = options_.decimal == ',' ? '.' : ',';
    if (is_grouped(cell.substr(0, cell.find(*options_.decimal)), group)) std::erase(plain, group);
    if (plain.find(group) != std::string::npos) return "";
  }
  if (!plain.ends_with(',')) std::ranges::replace(plain, ',', '.');
  return plain;
}

bool table_reader::is_number(std::string_view cell) const {
  const auto is_grouped_by = [&](char group, char decimal) {
    const std::size_t mark = std::min(cell.find(decimal), cell.size());
    return is_grouped(cell.substr(0, mark), group) &&
           cell.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
  };
  return parse_real(plain_number(cell)) || is_grouped_by(',', '.') || is_grouped_by('.', ',');
}

bool table_reader::has_number(const table_row& cells) const {
  return std::ranges::any_of(cells, [&](const std::string& cell) { return is_number(cell); });
}

std::optional<double> table_reader::value(std::string_view cell) {
  if (options_.decimal) return parse_real(plain_number(cell));
  std::optional<double> number = parse_real(cell);
  const char mark = number ? '.' : ',';
  if (number && (decimal_mark_ == '.' || cell.find('.') == std::string_view::npos)) return number;
  if (!number) number = parse_real(plain_number(cell));
  if (!number && !is_number(cell)) return std::nullopt;
  if (!number || (decimal_mark_ != 0 && decimal_mark_ != mark)) {
    file_.refuse("points and commas may mark decimals or group thousands, as in ", excerpt(cell),
                 "; give the decimal mark by --decimal");
  }
  if (mark == ',') file_.note("commas in numbers are taken as decimal marks");
  if (mark == '.' || !is_grouped(cell, ',')) doubt_.reset();
  if (decimal_mark_ == 0 && is_grouped(cell, ',')) doubt_.emplace(file_.line_number(), cell);
  decimal_mark_ = mark;
  return number;
}

std::vector<std::string> table_reader::finish() {
  if (doubt_) {
    file_.point_at(doubt_->first);
    file_.refuse("the comma in ", excerpt(doubt_->second),
                 " may mark decimals or group thousands; give the decimal mark by --decimal");
  }
  file_.add_notes(notices_);
  return std::move(notices_);
}

}  // namespace sparsewalk::detail
