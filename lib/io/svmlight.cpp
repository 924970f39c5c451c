#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "io/feature_readers.hpp"

namespace sparsewalk::detail {
namespace {

bool is_pair(std::string_view field) { return field.find(':') != std::string_view::npos; }

/// The next line's fields up to any comment, or none at the end of the file.
std::vector<std::string_view> next_fields(text_reader& file) {
  std::vector<std::string_view> kept;
  while (kept.empty() && file.next_filled_line()) {
    for (const std::string_view field : file.fields()) {
      if (!field.starts_with('#')) kept.push_back(field.substr(0, field.find('#')));
      if (field.find('#') != std::string_view::npos) break;
    }
  }
  return kept;
}

void read_label(const text_reader& file, std::string_view label, parsed_rows& rows) {
  if (label.find(',') != std::string_view::npos)
    file.refuse(excerpt(label), " is several labels, and a row can have one");
  const std::optional<double> number = parse_real(label);
  if (!number || !std::isfinite(*number))
    file.refuse("expected a number as the label, not ", excerpt(label));
  rows.add_label(label);
}

/// scikit-learn says in a comment how it counts columns.
std::optional<int> declared_base(text_reader file) {
  while (file.next_filled_line() && file.line().starts_with('#')) {
    const std::string_view comment = trimmed(file.line());
    if (comment.ends_with("indices are zero-based")) return 0;
    if (comment.ends_with("indices are one-based")) return 1;
  }
  return std::nullopt;
}

void refuse_empty_lines(text_reader& file) {
  for (file.rewind(); file.next_line();) {
    if (trimmed(file.line()).empty())
      file.refuse("with no labels, an empty line may be a row of zeros; remove it, or write 1:0");
  }
}

}  // namespace

bool is_svmlight(text_reader& file) {
  constexpr int sampled_rows = 100;
  bool has_pairs = false;
  for (int row = 0; row < sampled_rows && !has_pairs; ++row) {
    const auto fields = next_fields(file);
    // A table may have a colon in a title, or a time.
    has_pairs = !fields.empty() && std::ranges::all_of(fields | std::views::drop(1), is_pair) &&
                is_pair(fields.back()) &&
                parse_whole(fields.back().substr(0, fields.back().find(':'))) &&
                parse_real(fields.back().substr(fields.back().find(':') + 1));
  }
  file.rewind();
  return has_pairs;
}

parsed_rows parse_svmlight(text_reader& file, std::optional<int> index_base) {
  parsed_rows rows;
  rows.base = index_base ? index_base : declared_base(file);
  bool has_queries = false;
  for (auto fields = next_fields(file); !fields.empty(); fields = next_fields(file)) {
    const bool has_label = !is_pair(fields[0]);
    if (rows.offsets.size() > 1 && has_label == rows.labels.empty())
      file.refuse("some rows have a label, and others have none");
    if (has_label) read_label(file, fields[0], rows);
    for (const std::string_view pair : std::span(fields).subspan(has_label ? 1 : 0)) {
      const std::size_t colon = pair.find(':');
      if (colon == std::string_view::npos || colon == 0 || colon + 1 == pair.size())
        file.refuse("expected column:value, not ", excerpt(pair));
      if (pair.starts_with("qid:")) {
        has_queries = true;
        continue;
      }
      const std::int64_t column = file.integer(pair.substr(0, colon));
      if (column < rows.base.value_or(0) || column >= INT32_MAX)
        file.refuse("column ", column, " is not from ", rows.base.value_or(0), " to 2^31 - 2");
      rows.columns.push_back(static_cast<std::int32_t>(column));
      rows.values.push_back(file.real(pair.substr(colon + 1)));
      if (!std::isfinite(rows.values.back()))
        file.refuse("the value in ", excerpt(pair), " is not finite");
    }
    rows.end_row(file);
  }
  if (rows.labels.empty() && rows.offsets.size() > 1) refuse_empty_lines(file);
  if (has_queries) rows.notices.emplace_back("query ids (qid) are not used");
  return rows;
}

}  // namespace sparsewalk::detail
