#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "io/matrix_readers.hpp"

namespace sparsewalk::detail {
namespace {

constexpr auto blanks = text_reader::separators::blanks;

struct header {
  bool is_array = false;
  std::string field;
  std::string symmetry;
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t entries = 0;

  [[nodiscard]] bool is_general() const { return symmetry == "general"; }
  [[nodiscard]] bool is_skew() const { return symmetry == "skew-symmetric"; }
};

std::string one_of(const text_reader& file, std::string_view word, const char* role,
                   std::initializer_list<std::string_view> known) {
  std::string lower = lower_case(word);
  if (std::ranges::find(known, lower) != known.end()) return lower;
  std::string listed;
  for (const std::string_view each : known) (listed += listed.empty() ? "" : " or ") += each;
  file.refuse("the banner's ", role, " must be ", listed, ", not ", excerpt(word));
}

bool next_data_line(text_reader& file) {
  while (file.next_filled_line()) {
    if (!trimmed(file.line()).starts_with('%')) return true;
  }
  return false;
}

header read_banner(text_reader& file) {
  if (!file.next_filled_line()) file.refuse("there is no %%MatrixMarket banner");
  const auto& words = file.fields(blanks);
  const std::string first = lower_case(words[0]);
  if (first != "%%matrixmarket" && first != "%matrixmarket")
    file.refuse("expected the banner %%MatrixMarket, not ", excerpt(words[0]));
  if (words.size() != 5)
    file.refuse("the banner must name an object, a format, a field and a symmetry");
  one_of(file, words[1], "object", {"matrix"});
  header head{
      .is_array = one_of(file, words[2], "format", {"coordinate", "array"}) == "array",
      .field = one_of(file, words[3], "field",
                      {"real", "double", "integer", "unsigned-integer", "complex", "pattern"}),
      .symmetry = one_of(file, words[4], "symmetry",
                         {"general", "symmetric", "skew-symmetric", "hermitian"})};
  if (head.field == "pattern" && (head.is_array || head.is_skew()))
    file.refuse("a pattern cannot be an array, or skew-symmetric");
  return head;
}

void read_size(text_reader& file, header& head) {
  if (!next_data_line(file)) file.refuse("the file ends before its size line");
  const auto& numbers = file.fields(blanks);
  if (numbers.size() != (head.is_array ? 2U : 3U))
    file.refuse("the size line must have the numbers of rows",
                head.is_array ? " and columns" : ", columns and entries");
  const auto count = [&](std::size_t at, const char* items, std::int64_t most) {
    const std::int64_t value = file.integer(numbers[at]);
    if (value < 0 || value > most)
      file.refuse("the number of ", items, " must be from 0 to ", most, ", not ", value);
    return value;
  };
  const std::int64_t rows = count(0, "rows", INT32_MAX);
  const std::int64_t columns = count(1, "columns", INT32_MAX);
  if (!head.is_general() && rows != columns)
    file.refuse("a ", head.symmetry, " matrix must be square, not ", rows, " x ", columns);
  head.rows = static_cast<std::int32_t>(rows);
  head.columns = static_cast<std::int32_t>(columns);
  if (!head.is_array) {
    head.entries = count(2, "entries", INT64_MAX);
  } else {
    head.entries =
        head.is_general() ? rows * columns : rows * (head.is_skew() ? rows - 1 : rows + 1) / 2;
  }
}

class entry_reader {
 public:
  entry_reader(text_reader& file, const header& head)
      : file_(file),
        head_(head),
        is_general_(head.is_general()),
        is_skew_(head.is_skew()),
        is_integer_(head.field.ends_with("integer")),
        index_fields_(head.is_array ? 0 : 2),
        value_fields_(head.field == "pattern"   ? 0
                      : head.field == "complex" ? 2
                                                : 1),
        row_(is_skew_ ? 1 : 0) {}

  /// Adds the current line's entry, and its mirror image if that is implied.
  void read_into(edge_columns& edges) {
    const auto& fields = file_.fields(blanks);
    if (fields.size() != index_fields_ + value_fields_)
      file_.refuse("an entry must have ", index_fields_ + value_fields_, " fields, not ",
                   fields.size());
    const auto [row, column] = head_.is_array
                                   ? next_cell()
                                   : std::pair{index(fields[0], "row", head_.rows),
                                               index(fields[1], "column", head_.columns)};
    double weight = 1;
    for (std::size_t at = fields.size(); at-- > index_fields_;) weight = value(fields[at]);
    if (is_skew_ && row == column && weight != 0)
      file_.refuse("a skew-symmetric matrix has only zeros on its diagonal");
    edges.add(row, column, weight);
    if (is_general_ || row == column) return;
    edges.add(column, row, is_skew_ ? -weight : weight);
    (row < column ? has_upper_ : has_lower_) = true;
  }

  [[nodiscard]] std::vector<std::string> notices() const {
    std::vector<std::string> said;
    if (head_.is_array)
      said.emplace_back("this is a dense array: every value is an edge, zeros too");
    if (has_upper_ && has_lower_)
      said.push_back("this " + head_.symmetry +
                     " matrix has entries in both triangles; all were mirrored");
    if (rounded_ > 0)
      said.push_back(message(
          rounded_, " integers are past 2^53, and may have been rounded to double precision"));
    return said;
  }

  [[nodiscard]] value_kind values() const {
    if (value_fields_ == 0) return value_kind::none;
    return is_integer_ ? value_kind::integer : value_kind::real;
  }

 private:
  std::int32_t index(std::string_view field, const char* name, std::int32_t count) const {
    const std::int64_t number = file_.integer(field);
    if (number < 1 || number > count) file_.refuse(name, ' ', number, " is not from 1 to ", count);
    return static_cast<std::int32_t>(number - 1);
  }

  /// An array goes down each column, and has only its lower triangle unless it is general.
  std::pair<std::int32_t, std::int32_t> next_cell() {
    const std::pair cell{row_, column_};
    if (++row_ == head_.rows) {
      ++column_;
      row_ = is_general_ ? 0 : column_ + (is_skew_ ? 1 : 0);
    }
    return cell;
  }

  double value(std::string_view field) {
    const double number = file_.real(field);
    if (!is_integer_) return number;
    if (!std::isfinite(number) || number != std::trunc(number))
      file_.refuse("the banner says integer, but a value is ", excerpt(field));
    rounded_ += std::abs(number) >= 0x1p53 ? 1 : 0;
    return number;
  }

  text_reader& file_;
  const header& head_;
  bool is_general_;
  bool is_skew_;
  bool is_integer_;
  std::size_t index_fields_;
  std::size_t value_fields_;
  std::int32_t row_;
  std::int32_t column_ = 0;
  bool has_upper_ = false;
  bool has_lower_ = false;
  std::size_t rounded_ = 0;
};

}  // namespace

matrix_file parse_matrix_market(text_reader& file, const matrix_read_options& options) {
  header head = read_banner(file);
  if (head.field == "complex" && !options.structure_only)
    file.refuse("the values are complex, and only real ones can be kept");
  read_size(file, head);

  // Nothing is reserved on the word of the size line.
  edge_columns edges;
  entry_reader entries(file, head);
  for (std::int64_t done = 0; done < head.entries; ++done) {
    if (!next_data_line(file))
      file.refuse("the file ends after ", done, " of its ", head.entries, " entries");
    entries.read_into(edges);
  }
  if (next_data_line(file))
    file.refuse("there are more than the ", head.entries, " entries that the size line gives");
  if (options.structure_only) std::ranges::fill(edges.weights, 1);
  return {
      edges.to_graph(head.rows, head.columns),
      {.values = options.structure_only ? value_kind::none : entries.values(), .first_number = 1},
      "Matrix Market",
      entries.notices()};
}

}  // namespace sparsewalk::detail
