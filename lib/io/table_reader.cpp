#include "io/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace sparsewalk::detail {
namespace {

constexpr std::size_t sampled_rows = 100;

constexpr const char* open_quote = "a quote is not closed";
// A row that goes on past these is taken for a stray quote.
constexpr int max_lines_in_row = 256;
constexpr std::size_t max_joined_bytes = 1 << 20;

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

// A spreadsheet's errors begin with the same sign, but are cells.
bool is_comment(std::string_view text) {
  constexpr std::string_view errors[]{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                      "#NUM!",   "#REF!", "#VALUE!"};
  if (!text.starts_with('#')) return text.starts_with('%');
  return std::ranges::none_of(errors,
                              [&](std::string_view error) { return text.starts_with(error); });
}

bool is_like_formula(std::string_view cell) {
  const std::string_view bare = cell.substr(std::min(cell.find_first_not_of("' \t"), cell.size()));
  if (bare.find_first_of("=+-@") != 0) return false;
  return !std::isfinite(parse_real(bare).value_or(NAN));
}

table_reader::table_reader(text_reader& file)
    : file_(file), is_csv_(plain_name(file.path()).ends_with(".csv")) {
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
  if (best.rows > 1) find_spacers();
  rewind();
}

void table_reader::find_spacers() {
  rewind();
  std::vector<bool> is_used(usual_width_);
  const char* fault = nullptr;
  for (std::size_t row = 0; row < sampled_rows && next_split_line(fault); ++row) {
    // A row of one cell is a title, which may stand anywhere.
    for (std::size_t column = 0;
         cells_.size() > 1 && column < std::min(cells_.size(), usual_width_); ++column) {
      if (!cells_[column].empty()) is_used[column] = true;
    }
  }
  for (std::size_t column = 0; column < is_used.size(); ++column) {
    if (!is_used[column]) spacers_.push_back(column);
  }
  usual_width_ -= spacers_.size();
}

const char* table_reader::drop_spacers() {
  if (spacers_.empty() || cells_.size() < 2) return nullptr;
  auto spacer = spacers_.begin();
  std::size_t kept = 0;
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    if (spacer == spacers_.end() || *spacer != column) {
      cells_[kept++] = cells_[column];
      continue;
    }
    if (!cells_[column].empty())
      return "there is a value in a column that is empty in the first rows";
    ++spacer;
  }
  cells_.resize(kept);
  return nullptr;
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
  std::string_view rest = file_.line();
  const auto ends_cell = [&](char c) { return separator_ == ' ' ? is_blank(c) : c == separator_; };
  const auto skip_padding = [&] {
    while (!rest.empty() && (rest[0] == ' ' || (rest[0] == '\t' && separator_ != '\t')))
      rest.remove_prefix(1);
  };
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(rest.size());  // So that earlier cells stay where they are.
  for (skip_padding(); !rest.empty(); skip_padding()) {
    // A comment may follow cells between blanks, but a name or a title may begin with its sign.
    if (cells_.empty() ? is_comment(rest)
                       : separator_ == ' ' && cells_.size() >= 2 && rest.starts_with("# "))
      break;
    const bool is_quoted = rest.starts_with('"');
    const std::size_t start = unquoted_.size();
    if (is_quoted && !take_quoted(rest, unquoted_)) return open_quote;
    const std::size_t end = std::ranges::find_if(rest, ends_cell) - rest.begin();
    const std::string_view plain = trimmed(rest.substr(0, end));
    if (is_quoted && !plain.empty()) return "there is text after a closing quote";
    cells_.push_back(is_quoted ? std::string_view(unquoted_).substr(start) : plain);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return nullptr;
}

const char* table_reader::split_whole_row() {
  const char* fault = split();
  for (int lines = 1; fault == open_quote && lines < max_lines_in_row; ++lines) {
    if (separator_ == ' ' || file_.line().size() > max_joined_bytes || !file_.extend_line()) break;
    fault = split();
  }
  return fault == nullptr ? drop_spacers() : fault;
}

bool table_reader::next_split_line(const char*& fault) {
  while (file_.next_filled_line()) {
    fault = split_whole_row();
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
  file_.add_notes(notices);
}

std::string table_reader::taken_as(std::string_view role) const {
  return message("line ", file_.line_number(), ", ", excerpt(file_.line()), ", is taken as ", role);
}

std::string_view table_reader::name(std::string_view cell) {
  if (std::ranges::any_of(cell, [](char c) { return c == '\n' || c == '\r'; })) {
    file_.refuse("the name ", excerpt(cell), " holds a line break; is a quote missing?");
  }
  if (!is_csv_ || !cell.starts_with('\'') || !is_like_formula(cell)) return cell;
  file_.note("an apostrophe that keeps a name from being a formula is left out");
  return cell.substr(1);
}

std::optional<double> table_reader::value(std::string_view cell) {
  const std::optional<double> number = as_real(cell);
  const std::size_t mark =
      separator_ == ',' || !number ? std::string_view::npos : cell.find_first_of(".,");
  if (mark == std::string_view::npos) return number;
  if (cell[mark] == ',') file_.note("commas in numbers are taken as decimal marks");
  if (decimal_mark_ == 0) decimal_mark_ = cell[mark];
  if (decimal_mark_ != cell[mark]) {
    file_.refuse(excerpt(cell), " has a '", cell[mark], "', but earlier numbers have a '",
                 decimal_mark_, "'; write all with one decimal mark, and do not group thousands");
  }
  return number;
}

std::optional<double> table_reader::as_real(std::string_view cell) const {
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return parse_real(cell);
  if (separator_ == ',') return std::nullopt;
  std::string with_point(cell);
  with_point[comma] = '.';
  return parse_real(with_point);
}

}  // namespace sparsewalk::detail
