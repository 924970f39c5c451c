#include "io/table_reader.hpp"

#include <algorithm>
#include <map>

namespace sparsewalk::detail {
namespace {

constexpr std::size_t sampled_rows = 100;

/// A spreadsheet's errors begin with the same sign, but are cells.
bool is_comment(std::string_view text) {
  constexpr std::string_view errors[]{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                      "#NUM!",   "#REF!", "#VALUE!"};
  if (!text.starts_with('#')) return text.starts_with('%');
  return std::ranges::none_of(errors,
                              [&](std::string_view error) { return text.starts_with(error); });
}

/// Appends the text inside the quotes that `rest` begins with. False if they are not closed.
bool take_quoted(std::string_view& rest, std::string& out) {
  while (rest.starts_with('"')) {
    const std::size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) return false;
    out += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (rest.starts_with('"')) out += '"';
  }
  return true;
}

}  // namespace

table_reader::table_reader(text_reader& file) : file_(file) {
  std::string_view candidates = "\t;, ";
  if (file.next_line() && file.line().size() == 5 && file.line().starts_with("sep=")) {
    candidates = file.line().substr(4);
    skipped_lines_ = 1;
  }
  fit best{.separator = candidates.back()};
  for (const char candidate : candidates) {
    const fit tried = try_separator(candidate);
    // Blanks are also inside names, so they win a tie only by making more numbers: "1 2<tab>0.5".
    const bool wins_tie = candidate == ' ' && best.separator == '\t' &&
                          tried.numbers > best.numbers && tried.numbers == tried.cells;
    if (tried.rows > best.rows || (tried.rows == best.rows && wins_tie)) best = tried;
  }
  separator_ = best.separator;
  usual_width_ = best.width;
  rewind();
}

table_reader::fit table_reader::try_separator(char separator) {
  separator_ = separator;
  rewind();
  fit found{.separator = separator};
  std::map<std::size_t, std::size_t> rows_by_width;
  const char* fault = nullptr;
  for (std::size_t row = 0; row < sampled_rows && next_split_line(fault); ++row) {
    if (fault != nullptr || cells_.size() < 2) continue;
    found.cells += cells_.size();
    found.numbers += std::ranges::count_if(
        cells_, [&](std::string_view cell) { return as_real(cell).has_value(); });
    if (const std::size_t rows = ++rows_by_width[cells_.size()]; rows >= found.rows) {
      found.rows = rows;
      found.width = cells_.size();
    }
  }
  return found;
}

void table_reader::rewind() {
  file_.rewind();
  has_rows_ = false;
  inner_comments_ = 0;
  for (std::size_t line = 0; line < skipped_lines_; ++line) file_.next_line();
}

const char* table_reader::split() {
  const std::string_view ends =
      separator_ == ' ' ? std::string_view(" \t") : std::string_view(&separator_, 1);
  const std::string_view padding = separator_ == '\t' ? " " : " \t";
  std::string_view rest = file_.line();
  const auto skip_padding = [&] {
    rest.remove_prefix(std::min(rest.find_first_not_of(padding), rest.size()));
  };
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(rest.size());  // So that earlier cells stay where they are.
  for (skip_padding(); !rest.empty(); skip_padding()) {
    // A comment may follow the cells, but a name may begin with its sign.
    if (cells_.empty() ? is_comment(rest) : cells_.size() >= 2 && rest.starts_with("# ")) break;
    if (rest.starts_with('"')) {
      const std::size_t start = unquoted_.size();
      if (!take_quoted(rest, unquoted_)) return "a quote is not closed on its line";
      cells_.push_back(std::string_view(unquoted_).substr(start));
      if (!trimmed(rest.substr(0, rest.find_first_of(ends))).empty())
        return "there is text after a closing quote";
    } else {
      cells_.push_back(trimmed(rest.substr(0, rest.find_first_of(ends))));
    }
    const std::size_t end = rest.find_first_of(ends);
    if (end == std::string_view::npos) break;
    rest.remove_prefix(end + 1);
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return nullptr;
}

bool table_reader::next_split_line(const char*& fault) {
  while (file_.next_filled_line()) {
    fault = split();
    if (fault != nullptr || !cells_.empty()) {
      has_rows_ = true;
      return true;
    }
    inner_comments_ += has_rows_ && is_comment(trimmed(file_.line())) ? 1 : 0;
  }
  return false;
}

bool table_reader::next_row() {
  const char* fault = nullptr;
  const bool found = next_split_line(fault);
  if (fault != nullptr) file_.refuse(fault);
  return found;
}

void table_reader::add_notices(std::vector<std::string>& notices) const {
  if (inner_comments_ > 0)
    notices.push_back(
        message(inner_comments_,
                " lines below the first row begin with # or %, and are taken as comments"));
}

std::optional<double> table_reader::as_real(std::string_view cell) const {
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return parse_real(cell);
  if (separator_ == ',') return std::nullopt;
  std::string with_point(cell);
  with_point[comma] = '.';
  return parse_real(with_point);
}

std::string quoted_if_needed(std::string_view cell) {
  if (cell.find_first_of("\r\n") != std::string_view::npos || cell.empty())
    throw invalid_input("a name cannot be empty or hold a line break");
  if (cell.find_first_of(" \t,;\"") == std::string_view::npos && !is_comment(cell))
    return std::string(cell);
  std::string quoted = "\"";
  for (const char each : cell) quoted.append(each == '"' ? 2 : 1, each);
  return quoted + '"';
}

}  // namespace sparsewalk::detail
