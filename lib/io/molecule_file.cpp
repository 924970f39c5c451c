#include "io/molecule_file.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "io/graph_readers.hpp"

namespace sparsewalk {
namespace detail {
namespace {

bool has_title(const table_row& row, const std::string& title) {
  return !parse_whole(title) && std::ranges::count(row, lower_case(title), lower_case) > 0;
}

/// Untitled columns are named by their numbers, and a repeated title gets its column's too.
table_row property_names(table_row titles, std::size_t width) {
  std::set<std::string> seen;
  const bool has_row_names = !titles.empty() && titles[0].empty();
  titles.resize(width);
  for (std::size_t column = has_row_names ? 1 : 0; column < width; ++column) {
    std::string& title = titles[column];
    if (title.empty()) title = std::to_string(column);
    while (!seen.insert(title).second) title += '.' + std::to_string(column);
  }
  return titles;
}

table_row read_titles(table_reader& table, const text_reader& file,
                      const graph_read_options& options) {
  const std::string& wanted = options.smiles_column;
  if (has_smiles_title(table, wanted)) {
    while (!has_title(table.ahead()[0], wanted)) table.skip("a title");
    return table.take_header(true);
  }
  const auto is_header = [](const table_row& row) { return has_title(row, "smiles"); };
  table.skip_titles(is_header);
  const table_row& first = table.ahead()[0];
  if (!parse_whole(wanted)) {
    throw io_error(file.content().name, " has no column ", excerpt(wanted),
                   "; give the title or the number of its SMILES by --smiles",
                   suggestion(wanted, first));
  }
  if (!options.table.header && !table.has_number(first) && !is_header(first))
    throw io_error(file.content().name +
                   ": its first row may be titles; say which by --header or --no-header");
  return table.take_header(is_header(first));
}

/// A `.smi` file with a header is a table.
bool is_headed(text_reader file, const graph_read_options& options) {
  std::string first(file.next_line_without("#") ? file.line() : "");
  std::ranges::replace_if(
      first, [](char c) { return c == '\t' || c == ',' || c == ';' || c == '"'; }, ' ');
  const std::string title = ' ' + lower_case(options.smiles_column) + ' ';
  return options.table.header.value_or(options.smiles_column != "smiles" ||
                                       lower_case(' ' + first + ' ').find(title) !=
                                           std::string::npos);
}

/// `report(record)` throws for a bad record, or gives the notice that it is skipped.
template <class Report>
graph_file to_graphs(const molecule_toolkit& toolkit, molecule_records records,
                     molecule_notation written_in, file_format format,
                     const graph_read_options& options, Report report) {
  auto [graphs, notices] = convert_records(
      toolkit, records, {written_in, options.explicit_hydrogens, options.geometry, options.threads},
      options.distances);
  graph_file found{std::move(graphs), format, std::move(notices)};
  for (molecule_record& record : records) {
    if (record.fault.empty()) {
      found.descriptions.push_back({std::move(record.title), std::move(record.properties)});
    } else {
      found.notices.push_back(report(record));
      found.skipped.push_back(record.number);
    }
  }
  return found;
}

}  // namespace

bool has_smiles_title(const table_reader& table, const std::string& title) {
  return std::ranges::any_of(table.ahead(), [&](auto& row) { return has_title(row, title); });
}

bool looks_like_sdf(text_reader file) {
  constexpr int sampled_lines = 2100;  // The most that V2000's atoms and bonds take.
  for (int line = 0; line < sampled_lines && file.next_line(); ++line) {
    if (file.line().starts_with("M  END") || (line < 10 && names_a_version(file.line())))
      return true;
  }
  return false;
}

molecule_file::molecule_file(text_reader file, file_format format, graph_read_options options)
    : file_(std::move(file)),
      format_(format),
      options_(std::move(options)),
      written_in_(format == file_format::sdf    ? molecule_notation::molfile
                  : format == file_format::mol2 ? molecule_notation::mol2
                                                : molecule_notation::smiles) {
  if (options_.geometry && has_smiles())
    throw io_error(file_.content().name + " holds SMILES, which have no 3D coordinates");
  if (format == file_format::table || (has_smiles() && is_headed(file_, options_))) {
    table_reader& table = table_.emplace(file_, options_.table);
    if (!table.ahead().empty()) index_rows(table);
    notices = table.finish();
  } else {
    index_lines();
  }
}

void molecule_file::index_rows(table_reader& table) {
  const table_row titles = read_titles(table, file_, options_);
  smiles_place_ = table.find_column(titles, options_.smiles_column, "for --smiles");
  std::size_t width = titles.size();
  for (const table_row& row : table.ahead())
    width = titles.empty() ? std::max(width, row.size()) : width;
  names_ = property_names(titles, std::max(width, smiles_place_ + 1));
  if (names_[smiles_place_].empty()) names_[smiles_place_] = std::to_string(smiles_place_);
  std::ranges::remove_copy(names_, std::back_inserter(columns), "");
  smiles_column = std::exchange(names_[smiles_place_], "");

  // A column's commas are decimal marks if all may be, and one cannot group thousands.
  const bool is_declared = options_.table.decimal.has_value();
  is_respelled_.assign(names_.size(), is_declared);
  std::vector has_other_commas(names_.size(), false);
  std::size_t bytes_a_row = 0;
  for (const std::string& name : names_) bytes_a_row += name.size() + 8;
  for (start next{file_.line_number(), file_.rest().size()}; table.next_row();
       next = {file_.line_number(), file_.rest().size()}) {
    if (starts_.empty()) first_ = row_record(table);
    starts_.push_back(next);
    if (size() * bytes_a_row > 64 * file_.content().size + (1 << 20))
      file_.refuse("the titles, once for each row, may take at most 64 times the file's size");
    for (std::size_t at = 0; !is_declared && at < std::min(table.cells().size(), names_.size());
         ++at) {
      const std::string_view cell = table.cells()[at];
      if (cell.find(',') == std::string_view::npos) continue;
      if (table.separator() == ',' || !parse_real(table.plain_number(cell)))
        has_other_commas[at] = true;
      is_respelled_[at] = !has_other_commas[at] && (is_respelled_[at] || !is_grouped(cell, ','));
    }
  }
}

molecule_record molecule_file::row_record(const table_reader& table) const {
  const auto& cells = table.cells();
  molecule_record record{.line = file_.line_number()};
  if (smiles_place_ < cells.size()) record.title = record.text = trimmed(cells[smiles_place_]);
  if (cells.size() > names_.size())
    record.fault = message("this row has ", cells.size(), " cells, and the table ", names_.size());
  for (std::size_t at = 0; at < names_.size(); ++at) {
    if (!names_[at].empty()) record.properties[names_[at]] = at < cells.size() ? cells[at] : "";
  }
  return record;
}

void molecule_file::index_lines() {
  while (file_.next_line()) lines_.push_back(file_.line());
  std::set<std::string> known;
  const auto meet = [&](const std::string& name) {
    if (known.insert(name).second) columns.push_back(name);
  };
  split_records(lines_, written_in_, [&](molecule_record&& record) {
    starts_.push_back({record.line - 1, 0});
    if (has_smiles()) meet("smiles");
    if (!has_smiles() || record.title != record.text) meet("title");
    for (const auto& field : record.properties) meet(field.first);
  });
}

molecule_record molecule_file::record(std::size_t number) const {
  const auto [line, bytes_left] = starts_[number];
  molecule_record found;
  if (table_) {
    const std::scoped_lock lock(mutex_);
    const std::string_view text = file_.content().text();
    file_.continue_with(text.substr(text.size() - bytes_left), line);
    found = number > 0 && table_->next_row() ? row_record(*table_) : first_;
    for (std::size_t at = 0; at < names_.size(); ++at) {
      if (!is_respelled_[at] || names_[at].empty()) continue;
      std::string& cell = found.properties[names_[at]];
      if (std::string plain = table_->plain_number(cell); parse_real(plain))
        cell = std::move(plain);
    }
  } else {
    const std::size_t end = number + 1 < size() ? starts_[number + 1].line : lines_.size();
    split_records(std::span(lines_).subspan(line, end - line), written_in_,
                  [&](molecule_record&& only) { found = std::move(only); });
    found.line = line + 1;
  }
  found.number = number;
  return found;
}

graph_file molecule_file::graphs(const molecule_toolkit& toolkit,
                                 const std::vector<std::size_t>& numbers) const {
  molecule_records records;
  records.reserve(numbers.size());
  for (const std::size_t number : numbers) records.push_back(record(number));
  const auto report = [&](const molecule_record& bad) {
    const std::string title = bad.title.empty() ? "" : ", " + excerpt(bad.title);
    const std::string cause = message("record ", bad.number + 1, title, ": ", bad.fault);
    if (!options_.skip_bad_records)
      text_reader::refuse_line(file_.content().name, bad.line,
                               cause + "; correct it, or give --skip-bad-records");
    return message("skipped the record at line ", bad.line, ": ", cause);
  };
  return to_graphs(toolkit, std::move(records), written_in_, format_, options_, report);
}

graph_file parse_molecules(const molecule_toolkit& toolkit, const text_reader& file,
                           file_format format, const graph_read_options& options) {
  const molecule_file molecules(file, format, options);
  std::vector<std::size_t> all(molecules.size());
  std::iota(all.begin(), all.end(), 0);
  graph_file found = molecules.graphs(toolkit, all);
  found.notices.insert(found.notices.begin(), molecules.notices.begin(), molecules.notices.end());
  return found;
}

}  // namespace detail

graph_file from_smiles_with(const molecule_toolkit& toolkit, const std::vector<std::string>& smiles,
                            const graph_read_options& options) {
  using namespace detail;
  molecule_records records;
  for (const std::string_view text : smiles) {
    const std::string plain(trimmed(text.substr(0, text.find_last_not_of("\r\n") + 1)));
    records.push_back({.text = plain, .title = plain, .number = records.size()});
  }
  const auto report = [&](const molecule_record& record) {
    const std::size_t at = record.number;
    const std::string cause = record.title.empty() ? " is missing"
                                                   : message(", ", excerpt(record.title),
                                                             ", cannot be read: ", record.fault);
    if (!options.skip_bad_records) throw invalid_row(message("SMILES ", at, cause), at);
    return message("skipped: SMILES ", at, cause);
  };
  return to_graphs(toolkit, std::move(records), molecule_notation::smiles, file_format::smiles,
                   options, report);
}

}  // namespace sparsewalk
