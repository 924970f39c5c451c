// A table's rows: its separator, comments, titles and header.

#include "io/table/table_reader.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace sparsewalk::detail {
namespace {

constexpr std::size_t sampled_rows = 100;
constexpr std::size_t sampled_cells = 1 << 20;

/// A sign that is followed by a blank, or by another sign, can only begin a comment.
bool is_plain_comment(std::string_view line) {
  return is_marked(line) && line.find_first_not_of(" \t#%", 1) != 1;
}

void drop_empty_end(std::vector<std::string_view>& cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace

bool is_marked(std::string_view line) {
  constexpr std::string_view errors[]{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                      "#NUM!",   "#REF!", "#VALUE!"};
  if (!line.starts_with('#')) return line.starts_with('%');
  return std::ranges::none_of(errors, [&](auto error) { return line.starts_with(error); });
}

/// How well a separator splits the first rows.
struct table_reader::fit {
  char separator;
  /// The rows that split into the commonest number of cells. One that may be a comment counts 1,
  /// and any other 1,000.
  std::size_t votes = 0;
  std::size_t width = 0;
  std::size_t rows_of_numbers = 0;
  bool has_decimal_commas = false;
  bool begins_with_numbers = false;
};

table_reader::table_reader(text_reader& file, const table_options& options, bool has_attributes)
    : file_(file), options_(options), has_attributes_(has_attributes) {
  if (options.decimal.value_or('.') != '.' && options.decimal != ',')
    throw invalid_input("the decimal mark must be a point or a comma");
  if (std::string_view("\"\r\n").find(options.separator.value_or(' ')) != std::string_view::npos)
    throw invalid_input("the separator cannot be a quote or a line break");
  file.rewind();
  names_separator_ = file.next_line() && file.line().size() == 5 && file.line().starts_with("sep=");
  choose_separator(options.separator  ? std::string(1, *options.separator)
                   : names_separator_ ? std::string(file.line().substr(4))
                                      : "\t;, ");
  take_sample();
}

void table_reader::rewind() {
  file_.rewind();
  rows_ = 0;
  if (names_separator_) file_.next_line();
}

const char* table_reader::split() {
  std::string_view line = file_.line();
  attributes_ = {};
  if (has_attributes_ && trimmed(line).ends_with('}')) {
    const std::size_t open = std::min(line.find("{}"), line.find("{'"));
    if (open != std::string_view::npos) attributes_ = line.substr(open);
    line = line.substr(0, open);
  }
  const char* fault = splitter_.split(line, separator_, file_);
  auto& cells = splitter_.cells;
  if (separator_ == ' ' && cells.size() > 2)  // A comment may end the row.
    cells.erase(std::find(cells.begin() + 2, cells.end(), "#"), cells.end());
  return fault;
}

table_reader::fit table_reader::try_separator(char separator) {
  separator_ = separator;
  rewind();
  fit found{separator};
  std::map<std::size_t, std::size_t> votes;
  std::map<std::size_t, std::size_t> filled_widths;
  for (std::size_t seen = 0; rows_ < sampled_rows && seen < sampled_cells;) {
    if (!file_.next_filled_line()) break;
    const std::string_view line = trimmed(file_.line());
    if (is_plain_comment(line)) continue;
    const std::size_t vote = is_marked(line) ? 1 : 1000;
    rows_ += vote > 1 ? 1 : 0;
    // A quote in what may be a comment must not take in the lines below it.
    const bool may_split = vote > 1 || std::ranges::count(line, '"') % 2 == 0;
    if (!may_split || split() != nullptr) continue;
    auto& cells = splitter_.cells;
    seen += cells.size();
    const std::size_t width = cells.size();
    drop_empty_end(cells);
    if (cells.empty()) continue;
    if (width > 1) found.votes = std::max(found.votes, votes[width] += vote);
    // Of two equally common widths the later one wins, since titles come first.
    filled_widths[cells.size()] += vote;
    if (filled_widths[cells.size()] >= filled_widths[found.width]) found.width = cells.size();
    if (vote == 1) continue;
    const auto is_numeric = [&](std::string_view cell) { return is_number(cell); };
    found.rows_of_numbers += std::ranges::all_of(cells, is_numeric) ? 1 : 0;
    found.has_decimal_commas |= is_number(cells.back()) && cells.back().find(',') != line.npos;
    found.begins_with_numbers = is_number(cells[0]);
  }
  return found;
}

void table_reader::choose_separator(std::string_view candidates) {
  fit best{candidates[0]};
  for (const char candidate : candidates) {
    const fit tried = try_separator(candidate);
    // Blanks are also inside names, so they win a tie only by making numbers: "1 2<tab>0.5".
    const bool blanks_tie = candidate == ' ' && tried.votes == best.votes && best.votes > 0;
    if (candidate == candidates[0] || tried.votes > best.votes ||
        (blanks_tie && tried.rows_of_numbers > best.rows_of_numbers)) {
      best = tried;
    } else if (blanks_tie && best.separator == ',' && tried.has_decimal_commas) {
      file_.refuse("commas may separate the cells, or be decimal marks; say which by --separator");
    }
  }
  separator_ = best.separator;
  usual_width_ = best.width;
  begins_with_numbers_ = best.begins_with_numbers;
}

void table_reader::take_sample() {
  const auto sample = [&] {
    rewind();
    ahead_.clear();
    for (std::size_t seen = 0;
         rows_ < sampled_rows && (rows_ < 2 || seen < sampled_cells) && next_row();
         seen += cells().size())
      ahead_.emplace_back(cells().begin(), cells().end());
  };
  const text_reader without_notes = file_;
  sample();
  std::vector is_spacer(ahead_.size() > 1 ? usual_width_ : 0, true);
  for (const table_row& row : ahead_) {
    // A row of one cell is a title, which may stand anywhere.
    for (std::size_t at = 0; row.size() > 1 && at < std::min(row.size(), is_spacer.size()); ++at)
      is_spacer[at] = is_spacer[at] && row[at].empty();
  }
  if (usual_width_ > 1 && std::count(is_spacer.begin(), is_spacer.end(), true) > 0) {
    is_spacer_ = std::move(is_spacer);
    usual_width_ = std::count(is_spacer_.begin(), is_spacer_.end(), false);
    sample();
  }
  file_ = without_notes;
  rewind();
}

/// For a line such as `#python,bob` or `%GC,len,kind`, which is a row if it fits the table.
bool table_reader::is_marked_row() {
  const std::string_view line = trimmed(file_.line());
  if (is_plain_comment(line) || std::ranges::count(line, '"') % 2 != 0 || split() != nullptr)
    return false;
  const std::size_t width = std::max(usual_width_, is_spacer_.size());
  if (cells().size() < std::max<std::size_t>(width, 2) ||
      (separator_ == ' ' && cells().size() > width))
    return false;
  if (begins_with_numbers_) {
    const auto numbers = std::ranges::count_if(cells(), [&](auto cell) { return is_number(cell); });
    return rows_ == 0 && cells().size() == width &&
           !is_number(cells()[0].substr(cells()[0].empty() ? 0 : 1)) &&
           std::cmp_less(2 * numbers, width);
  }
  if (separator_ != ' ') return true;
  file_.refuse(excerpt(line),
               " may be a comment or a row; put a blank after the sign, or the name in quotes");
}

bool table_reader::next_row() {
  auto& cells = splitter_.cells;
  while (file_.next_filled_line()) {
    const std::string_view line = file_.line();
    if (!is_marked(trimmed(line))) {
      if (const char* fault = split()) file_.refuse(fault);
    } else if (!is_marked_row()) {
      if (rows_ > 0) file_.note("a line that begins with # or % is taken as a comment");
      continue;
    }
    drop_empty_end(cells);
    // Between blanks, R and pandas write nothing for the title of the rows' names.
    const bool may_lack_a_title =
        rows_ == 0 && cells.size() + 1 == usual_width_ && cells.size() > 1;
    if (may_lack_a_title && !is_number(cells[0]) &&
        ((line.starts_with('"') && line.ends_with('"')) || line.find_first_not_of(' ') == 1)) {
      cells.emplace(cells.begin());
    }
    std::size_t kept = 0;
    for (std::size_t at = 0; at < cells.size(); ++at) {
      if (cells.size() == 1 || at >= is_spacer_.size() || !is_spacer_[at]) {
        cells[kept++] = cells[at];
      } else if (!cells[at].empty()) {
        file_.refuse("there is a value in a column that is empty in the first rows");
      }
    }
    cells.resize(kept);
    if (cells.empty()) continue;
    ++rows_;
    return true;
  }
  return false;
}

bool table_reader::holds_numbers(std::size_t column, std::size_t first) const {
  int lead = 0;
  bool has_any = false;
  for (std::size_t row = first; row < ahead_.size(); ++row) {
    if (column >= ahead_[row].size() || ahead_[row][column].empty()) continue;
    lead += is_number(ahead_[row][column]) ? 1 : -1;
    has_any = true;
  }
  return has_any && lead >= 0;
}

table_row table_reader::skip(std::string_view role) {
  if (ahead_.empty() || !next_row()) file_.refuse("there are no rows");
  notices_.push_back(
      message("line ", file_.line_number(), ", ", excerpt(file_.line()), ", is taken as ", role));
  table_row skipped = std::move(ahead_.front());
  ahead_.pop_front();
  return skipped;
}

void table_reader::skip_titles(const std::function<bool(const table_row&)>& is_header) {
  const auto is_words = [&](const table_row& row) { return !is_number(row[0]); };
  const auto is_misfit = [&](const table_row& row) {
    // A row that is wider than the rest is a header above empty columns, unless it is a sentence.
    const bool fits = row.size() == usual_width_ ||
                      (row.size() > usual_width_ && separator_ != ' ' && !has_number(row));
    return !fits && is_words(row) && !is_header(row);
  };
  const auto header = std::ranges::find_if(ahead_, is_header);
  auto first = std::ranges::find_if_not(ahead_, is_misfit);
  // A title may be as wide as the table, but then so may a row of names.
  const auto has_no_number = [&](const table_row& row) { return !has_number(row); };
  if (ahead_.end() - header > 1 && std::all_of(ahead_.begin(), header, is_words) &&
      (!is_words(header[1]) ||
       (has_number(header[1]) && std::all_of(ahead_.begin(), header, has_no_number))))
    first = header;
  // Above rows that begin with names, a title may as well be a row that has lost a cell.
  const bool is_clear =
      first != ahead_.end() &&
      (first == header || options_.header.value_or(false) || !is_words(*first) ||
       first->front().empty() || (!has_number(*first) && has_number(ahead_.back())));
  for (auto titles = is_clear ? first - ahead_.begin() : 0; titles > 0; --titles) skip("a title");
}

bool table_reader::has_row_names() const {
  const table_row& first = ahead_[0];
  if (!first[0].empty() && first[0] != "Unnamed: 0") return false;
  // Beside titles that are numbers, the empty cell may as well be a gap in a row of data.
  const auto is_title = [&](const std::string& cell) {
    return !is_number(cell) || parse_whole(cell);
  };
  std::set<std::string_view> names;
  for (const table_row& row : ahead_) names.insert(row[0]);
  return !has_number(first) ||
         (std::ranges::all_of(first, is_title) && names.size() == ahead_.size());
}

table_row table_reader::take_header(bool seems_to_have_one) {
  if (!options_.header.value_or(seems_to_have_one)) return {};
  table_row titles = skip("a header");
  // pandas gives this title to the rows' numbers when it reads them back.
  for (std::string& title : titles) {
    if (title.starts_with("Unnamed: ")) title.clear();
  }
  return titles;
}

std::size_t table_reader::find_column(const table_row& titles, const std::string& name,
                                      std::string_view purpose) const {
  const std::size_t width = titles.empty() ? usual_width_ : titles.size();
  const bool has_exact = std::ranges::count(titles, name) > 0;
  const auto matches = [&](const std::string& title) {
    return has_exact ? title == name : lower_case(title) == lower_case(name);
  };
  const auto count = std::ranges::count_if(titles, matches);
  if (count == 1) return std::ranges::find_if(titles, matches) - titles.begin();
  if (count > 1)
    file_.refuse(count, " columns are titled ", excerpt(name), "; number one from 0 ", purpose);
  const whole_number number = parse_whole(name).value_or(-1);
  if (number >= 0 && number < static_cast<whole_number>(width))
    return static_cast<std::size_t>(number);
  file_.refuse("there is no column ", excerpt(name), ' ', purpose, " among the ", width, " columns",
               suggestion(name, titles));
}

}  // namespace sparsewalk::detail
