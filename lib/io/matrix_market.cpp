#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>
#include <initializer_list>

#include "io/matrix_readers.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {
namespace {

struct header {
  bool is_array = false;
  std::string field;
  std::string symmetry;
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t entries = 0;
  bool keeps_values = true;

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

bool next_data_line(text_reader& file) { return file.next_line_without("%"); }

header read_banner(text_reader& file) {
  if (!file.next_filled_line()) file.refuse("there is no %%MatrixMarket banner");
  const auto& words = file.fields();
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
  const auto& numbers = file.fields();
  if (numbers.size() != (head.is_array ? 2U : 3U))
    file.refuse("the size line must have the numbers of rows",
                head.is_array ? " and columns" : ", columns and entries");
  const std::int64_t rows = head.rows = file.declared(numbers[0], "rows");
  const std::int64_t columns = head.columns = file.declared(numbers[1], "columns");
  if (!head.is_general() && rows != columns)
    file.refuse("a ", head.symmetry, " matrix must be square, not ", rows, " x ", columns);
  if (!head.is_array) {
    head.entries = file.integer(numbers[2]);
    if (head.entries < 0) file.refuse("there cannot be ", head.entries, " entries");
  } else {
    head.entries =
        head.is_general() ? rows * columns : rows * (head.is_skew() ? rows - 1 : rows + 1) / 2;
  }
}

struct entry_arrays {
  array<std::int32_t> rows;
  array<std::int32_t> columns;
  array<double> values;
};

/// Reads some of the lines of entries, into its own part of the arrays. Threads run neighbouring
/// ones, which must not share a cache line.
class alignas(128) entry_reader {
 public:
  entry_reader(text_reader lines, const header& head, std::size_t first)
      : file_(std::move(lines)),
        head_(head),
        is_general_(head.is_general()),
        is_skew_(head.is_skew()),
        is_integer_(head.field.ends_with("integer")),
        index_fields_(head.is_array ? 0 : 2),
        value_fields_(head.field == "pattern"   ? 0
                      : head.field == "complex" ? 2
                                                : 1),
        row_(is_skew_ ? 1 : 0),
        first_(first),
        next_(first) {}

  /// Stops after as many entries as the whole file should have.
  void read(entry_arrays& to) {
    const bool may_be_plain = !head_.is_array && value_fields_ < 2;
    while (entries < head_.entries) {
      if (may_be_plain && read_plain_line(to)) continue;
      if (!next_data_line(file_)) return;
      read_any_line(to);
    }
    has_more = next_data_line(file_);
  }

  /// Moves its edges to `place`, and returns where they end.
  std::size_t move_down(entry_arrays& all, std::size_t place) const {
    const auto move = [&](auto& column) {
      std::copy(column.data() + first_, column.data() + next_, column.data() + place);
    };
    if (place != first_) move(all.rows), move(all.columns), move(all.values);
    return place + next_ - first_;
  }

  [[nodiscard]] std::size_t line_number() const { return file_.line_number(); }

  std::int64_t entries = 0;
  bool has_more = false;
  bool has_upper = false;
  bool has_lower = false;

 private:
  /// Nearly every line is numbers in range with one blank between them, and that takes one pass.
  /// Any other is left for `read_any_line`, which also says what is wrong with it.
  bool read_plain_line(entry_arrays& to) {
    const char* at = file_.rest().data();
    const char* const end = at + file_.rest().size();
    const auto take_index = [&](std::int32_t count) {
      std::int64_t number = 0;
      for (; at != end && *at >= '0' && *at <= '9' && number <= count; ++at)
        number = 10 * number + (*at - '0');
      return number <= count ? static_cast<std::int32_t>(number - 1) : -1;
    };
    const auto take = [&](char wanted) {
      const bool is_there = at != end && *at == wanted;
      at += is_there ? 1 : 0;
      return is_there;
    };
    const std::int32_t row = take_index(head_.rows);
    const std::int32_t column = row >= 0 && take(' ') ? take_index(head_.columns) : -1;
    if (column < 0 || (is_skew_ && row == column)) return false;
    double weight = 1;
    if (value_fields_ > 0) {
      if (!take(' ')) return false;
      const auto [last, status] = std::from_chars(at, end, weight);
      if (status != std::errc{}) return false;
      if (is_integer_ && (weight != std::trunc(weight) || std::abs(weight) >= 0x1p53)) return false;
      at = last;
    }
    take('\r');
    if (!take('\n')) return false;
    file_.continue_with({at, end}, file_.line_number() + 1);
    add(to, row, column, weight);
    return true;
  }

  void read_any_line(entry_arrays& to) {
    const auto& fields = file_.fields();
    if (fields.size() != index_fields_ + value_fields_)
      file_.refuse("an entry must have ", index_fields_ + value_fields_, " fields, not ",
                   fields.size());
    const auto [row, column] = head_.is_array
                                   ? next_cell()
                                   : std::pair{file_.index(fields[0], "row", head_.rows),
                                               file_.index(fields[1], "column", head_.columns)};
    double weight = 1;
    // Of a complex number it only matters whether it is zero.
    for (std::size_t at = index_fields_; at < fields.size(); ++at)
      weight = at == index_fields_ ? value(fields[at]) : std::hypot(weight, value(fields[at]));
    if (is_skew_ && row == column && weight != 0)
      file_.refuse("a skew-symmetric matrix has only zeros on its diagonal");
    add(to, row, column, weight);
  }

  /// With its mirror image, if that is implied.
  void add(entry_arrays& to, std::int32_t row, std::int32_t column, double weight) {
    const auto store = [&](std::int32_t i, std::int32_t j, double value) {
      to.rows[next_] = i;
      to.columns[next_] = j;
      to.values[next_++] = value;
    };
    ++entries;
    if (head_.is_array && weight == 0) return;
    store(row, column, weight);
    if (is_general_ || row == column) return;
    store(column, row, is_skew_ ? -weight : weight);
    (row < column ? has_upper : has_lower) = true;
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
    return head_.keeps_values ? file_.exact(field, number) : number;
  }

  text_reader file_;
  const header& head_;
  bool is_general_;
  bool is_skew_;
  bool is_integer_;
  std::size_t index_fields_;
  std::size_t value_fields_;
  std::int32_t row_;
  std::int32_t column_ = 0;
  std::size_t first_;
  std::size_t next_;
};

/// Whole lines of about a megabyte, for threads to share. An array's entries are placed by their
/// order, so it stays in one piece.
std::vector<std::string_view> cut_into_pieces(std::string_view text, const header& head) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::vector<std::string_view> pieces;
  do {
    const std::size_t end = head.is_array ? std::string_view::npos : text.find('\n', piece_bytes);
    pieces.push_back(text.substr(0, end == std::string_view::npos ? end : end + 1));
    text.remove_prefix(pieces.back().size());
  } while (!text.empty());
  return pieces;
}

void check_count(text_reader& file, const header& head, const std::vector<entry_reader>& readers) {
  std::int64_t entries = 0;
  for (const entry_reader& reader : readers) entries += reader.entries;
  if (entries < head.entries) {
    file.point_at(readers.back().line_number());
    file.refuse("the file ends after ", entries, " of its ", head.entries, " entries");
  }
  if (entries == head.entries && !std::ranges::any_of(readers, &entry_reader::has_more)) return;
  for (std::int64_t seen = 0; seen <= head.entries; ++seen) next_data_line(file);
  file.refuse("there are more than the ", head.entries, " entries that the size line gives");
}

std::vector<std::string> notices_of(const header& head, const std::vector<entry_reader>& readers) {
  std::vector<std::string> said;
  if (std::ranges::any_of(readers, &entry_reader::has_upper) &&
      std::ranges::any_of(readers, &entry_reader::has_lower))
    said.push_back("this " + head.symmetry +
                   " matrix has entries in both triangles; all were mirrored");
  return said;
}

}  // namespace

matrix_file parse_matrix_market(text_reader& file, const matrix_read_options& options) {
  header head = read_banner(file);
  if (head.field == "complex" && !options.structure_only)
    file.refuse("the values are complex, and only real ones can be kept");
  head.keeps_values = !options.structure_only;
  read_size(file, head);

  const host_executor exec({.threads = options.threads});
  const std::vector<std::string_view> pieces = cut_into_pieces(file.rest(), head);
  std::vector<std::size_t> line_ends(pieces.size());
  run_tasks(exec, pieces.size(),
            [&](std::size_t at) { line_ends[at] = count_line_ends(pieces[at]); });

  // Room is made for the lines that are there, and not on the word of the size line alone.
  std::vector<entry_reader> readers;
  std::size_t room = 0;
  text_reader lines = file;
  for (std::size_t at = 0, line = file.line_number(); at < pieces.size(); line += line_ends[at++]) {
    lines.continue_with(pieces[at], line);
    readers.emplace_back(lines, head, room);
    const std::size_t most =
        std::min({line_ends[at] + (pieces[at].ends_with('\n') ? 0 : 1), pieces[at].size() / 2 + 1,
                  static_cast<std::size_t>(head.entries)});
    room += most * (head.is_general() ? 1 : 2);
  }
  entry_arrays all{{exec, room}, {exec, room}, {exec, room}};
  std::vector<std::exception_ptr> faults(pieces.size());
  run_tasks(exec, pieces.size(), [&](std::size_t at) {
    try {
      readers[at].read(all);
    } catch (const io_error&) {
      faults[at] = std::current_exception();
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  check_count(file, head, readers);

  std::size_t edges = 0;
  for (const entry_reader& reader : readers) edges = reader.move_down(all, edges);
  if (options.structure_only) std::fill_n(all.values.data(), edges, 1);
  const auto kept = [&]<class T>(array<T>& column) {
    const T* end = column.data() + edges;
    const std::size_t size = end - column.data();
    return array_access::reuse<std::decay_t<decltype(*end)>>(std::move(column), size);
  };
  value_kind values = head.field.ends_with("integer") ? value_kind::integer : value_kind::real;
  if (options.structure_only || head.field == "pattern") values = value_kind::none;
  return {{head.rows, head.columns, kept(all.rows), kept(all.columns), kept(all.values)},
          {.values = values, .first_number = 1},
          file_format::matrix_market,
          notices_of(head, readers)};
}

}  // namespace sparsewalk::detail
