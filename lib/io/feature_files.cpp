#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/feature_readers.hpp"

namespace sparsewalk {
namespace {

using detail::parsed_rows;
using detail::whole_number;
using text::message;

std::string whole_text(whole_number value) {
  std::string digits;
  for (whole_number rest = value < 0 ? -value : value; digits.empty() || rest > 0; rest /= 10)
    digits += static_cast<char>('0' + rest % 10);
  if (value < 0) digits += '-';
  return {digits.rbegin(), digits.rend()};
}

/// Labels are in the order of these. The whole number tells apart those that round to one double.
using label_key = std::tuple<double, whole_number, std::string>;

/// How labels compare. Codes such as 250.10 and 007 are ordered as numbers, but keep their
/// spelling.
enum class label_kind { text, code, number };

std::optional<label_key> numeric_key(const std::string& spelling) {
  const std::optional<double> real = text::parse_real(spelling);
  if (!real || !std::isfinite(*real)) return std::nullopt;
  std::optional<whole_number> whole = detail::parse_whole(spelling);
  if (!whole && *real == std::trunc(*real) && std::abs(*real) < 0x1p53)
    whole = static_cast<std::int64_t>(*real);
  return label_key{*real, whole.value_or(0), whole ? whole_text(*whole) : text::exact_text(*real)};
}

label_kind kind_of_label(const std::string& spelling, bool is_svmlight) {
  const auto key = numeric_key(spelling);
  if (!key) return label_kind::text;
  const double value = std::get<double>(*key);
  const bool is_padded = spelling.starts_with('0') && spelling.find_first_of("0123456789", 1) == 1;
  return !is_svmlight && (is_padded || value != std::trunc(value)) ? label_kind::code
                                                                   : label_kind::number;
}

void number_classes(const parsed_rows& rows, label_kind kind, feature_file& file) {
  std::map<label_key, std::vector<std::int32_t>> classes;
  for (const auto& [spelling, number] : rows.spellings) {
    label_key key =
        kind == label_kind::text ? label_key{} : numeric_key(spelling).value_or(label_key{});
    if (kind != label_kind::number) std::get<std::string>(key) = spelling;
    classes[key].push_back(number);
  }
  std::vector<std::int32_t> code_of(rows.spellings.size());
  for (const auto& [key, numbers] : classes) {
    for (const std::int32_t number : numbers)
      code_of[number] = static_cast<std::int32_t>(file.classes.size());
    file.classes.push_back(std::get<std::string>(key));
  }
  for (const std::int32_t number : rows.labels) file.codes.push_back(code_of[number]);
}

/// Numbers svmlight's columns from 0, and gives all files the width of the widest.
void agree_on_columns(std::vector<parsed_rows>& files) {
  const auto known = std::ranges::find_if(files, [](auto& rows) { return rows.base.has_value(); });
  const bool has_zero = std::ranges::any_of(files, [](const parsed_rows& rows) {
    return std::ranges::find(rows.columns, 0) != rows.columns.end();
  });
  const int usual = has_zero ? 0 : known == files.end() ? 1 : known->base.value_or(1);
  if (known == files.end())
    files[0].notices.push_back(message("columns are taken to count from ", usual));
  std::size_t widest = 0;
  for (parsed_rows& rows : files) {
    for (std::int32_t& column : rows.columns)
      rows.width = std::max<std::size_t>(rows.width, (column -= rows.base.value_or(usual)) + 1);
    widest = std::max(widest, rows.width);
  }
  if (widest > files[0].width)
    files[0].notices.push_back(message("it has ", files[0].width,
                                       " columns, and is widened to the ", widest,
                                       " of the test data"));
  for (parsed_rows& rows : files) rows.width = widest;
}

void note_differing_case(std::vector<parsed_rows>& files) {
  std::map<std::string, std::string_view> first_spellings;
  for (const parsed_rows& rows : files) {
    for (const auto& [spelling, number] : rows.spellings) {
      const std::string_view first =
          first_spellings.emplace(text::lower_case(spelling), spelling).first->second;
      if (first == spelling) continue;
      files[0].notices.push_back(message("the labels ", text::excerpt(first), " and ",
                                         text::excerpt(spelling),
                                         " differ only in case, and are two classes"));
      return;
    }
  }
}

feature_file finish(parsed_rows rows, bool is_svmlight, label_kind kind) {
  const auto count = static_cast<std::int32_t>(rows.offsets.size() - 1);
  feature_file file{make_csr(host_executor{}, count, static_cast<std::int32_t>(rows.width),
                             rows.offsets, rows.columns, rows.values),
                    {},
                    {},
                    is_svmlight ? file_format::svmlight : file_format::table,
                    std::move(rows.notices)};
  if (rows.repeats > 0)
    file.notices.push_back(
        message(rows.repeats, " entries repeat a column of their row, and were added to it"));
  number_classes(rows, kind, file);
  return file;
}

}  // namespace

void parsed_rows::end_row(const text_reader& file) {
  if (offsets.size() > INT32_MAX) file.refuse("there are more than 2^31 - 1 rows");
  const auto first = static_cast<std::size_t>(offsets.back());
  // Row by row, since sorting the whole matrix would take memory for each column that it could
  // have.
  if (std::adjacent_find(columns.begin() + offsets.back(), columns.end(), std::greater_equal{}) !=
      columns.end()) {
    std::map<std::int32_t, double> sums;
    for (std::size_t at = first; at < columns.size(); ++at) sums[columns[at]] += values[at];
    repeats += columns.size() - first - sums.size();
    columns.resize(first);
    values.resize(first);
    for (const auto& [column, sum] : sums) {
      if (!std::isfinite(sum)) file.refuse("the values of column ", column, " have no finite sum");
      columns.push_back(column);
      values.push_back(sum);
    }
  }
  offsets.push_back(static_cast<std::int64_t>(columns.size()));
}

std::vector<feature_file> detail::parse_feature_files(std::vector<text_reader>& texts,
                                                      bool is_svmlight,
                                                      const feature_read_options& options) {
  if (options.index_base && *options.index_base != 0 && *options.index_base != 1)
    throw invalid_input("columns count from 0 or 1, not from ", *options.index_base);
  std::vector<parsed_rows> parsed;
  for (text_reader& file : texts) {
    if (is_svmlight && !(options.label_column.empty() && options.ignored_columns.empty()))
      throw io_error(file.content().name +
                     " is svmlight, which has no column of labels to choose, or to ignore");
    parsed.push_back(
        is_svmlight ? parse_svmlight(file, options.index_base)
                    : parse_feature_table(file, options, parsed.empty() ? nullptr : parsed.data()));
    if (parsed.back().offsets.size() == 1) file.refuse("there are no rows");
  }
  if (is_svmlight) agree_on_columns(parsed);

  std::size_t numbers = 0;
  std::string word;
  label_kind kind = label_kind::number;
  for (const parsed_rows& rows : parsed) {
    for (const auto& each : rows.spellings) {
      const label_kind own = kind_of_label(each.first, is_svmlight);
      kind = std::min(kind, own);
      numbers += own == label_kind::text ? 0 : 1;
      if (own == label_kind::text) word = each.first;
    }
  }
  if (numbers > 0 && !word.empty())
    parsed[0].notices.push_back(message("the label ", text::excerpt(word),
                                        " is not a number, so all labels are taken as text"));
  if (!word.empty()) note_differing_case(parsed);
  std::vector<feature_file> files;
  files.reserve(parsed.size());
  for (parsed_rows& rows : parsed) files.push_back(finish(std::move(rows), is_svmlight, kind));
  return files;
}

}  // namespace sparsewalk
