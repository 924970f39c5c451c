// Files of molecules: SMILES in a table's column, and the records that `chem` finds among lines.

#include <algorithm>
#include <set>

#include "chem/records.hpp"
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

/// Gives a column's numbers a decimal point. Commas that may be anything else stay as they are.
void respell_numbers(const table_reader& table, const std::string& name, bool is_declared,
                     molecule_records& records) {
  bool is_settled = is_declared;
  for (molecule_record& record : records) {
    const std::string& cell = record.properties[name];
    if (is_declared || cell.find(',') == std::string::npos) continue;
    if (table.separator() == ',' || !parse_real(table.plain_number(cell))) return;
    is_settled = is_settled || !is_grouped(cell, ',');
  }
  for (std::size_t row = 0; is_settled && row < records.size(); ++row) {
    std::string& cell = records[row].properties[name];
    if (std::string plain = table.plain_number(cell); parse_real(plain)) cell = std::move(plain);
  }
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

/// Sets `columns` to all their names, and `smiles_column` to that of the SMILES.
molecule_records read_rows(table_reader& table, const text_reader& file,
                           const graph_read_options& options, table_row& columns,
                           std::string& smiles_column) {
  if (table.ahead().empty()) return {};
  const table_row titles = read_titles(table, file, options);
  const std::size_t column = table.find_column(titles, options.smiles_column, "for --smiles");
  std::size_t width = titles.size();
  for (const table_row& row : table.ahead())
    width = titles.empty() ? std::max(width, row.size()) : width;
  table_row names = property_names(titles, std::max(width, column + 1));
  if (names[column].empty()) names[column] = std::to_string(column);
  std::ranges::remove_copy(names, std::back_inserter(columns), "");
  smiles_column = std::exchange(names[column], "");

  molecule_records records;
  for (std::size_t copied = 0; table.next_row();) {
    const auto& cells = table.cells();
    molecule_record& record = records.emplace_back(molecule_record{.line = file.line_number()});
    if (column < cells.size()) record.title = record.text = trimmed(cells[column]);
    if (cells.size() > width)
      record.fault = message("this row has ", cells.size(), " cells, and the table ", width);
    for (std::size_t at = 0; at < width; ++at) {
      if (!names[at].empty()) record.properties[names[at]] = at < cells.size() ? cells[at] : "";
      copied += names[at].size() + 8;
    }
    if (copied > 64 * file.content().size + (1 << 20))
      file.refuse("the titles, once for each row, may take at most 64 times the file's size");
  }
  for (const std::string& name : names) {
    if (!name.empty()) respell_numbers(table, name, options.table.decimal.has_value(), records);
  }
  return records;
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

/// `report(place, record)` throws for a bad record, or gives the notice that it is skipped.
template <class Report>
graph_file to_graphs(const molecule_toolkit& toolkit, molecule_records records,
                     molecule_notation written_in, file_format format,
                     const graph_read_options& options, Report report) {
  std::vector<std::string> smiles(written_in == molecule_notation::smiles ? records.size() : 0);
  for (std::size_t at = 0; at < smiles.size(); ++at) smiles[at] = records[at].text;
  auto [graphs, notices] = convert_records(
      toolkit, records, {written_in, options.explicit_hydrogens, options.geometry, options.threads},
      options.distances);
  graph_file found{std::move(graphs), format, std::move(notices)};
  found.smiles = std::move(smiles);
  for (std::size_t at = 0; at < records.size(); ++at) {
    const bool is_good = records[at].fault.empty();
    if (!is_good) {
      found.notices.push_back(report(at, records[at]));
      found.skipped.push_back(at);
    }
    (is_good ? found.descriptions : found.skipped_descriptions)
        .push_back({std::move(records[at].title), std::move(records[at].properties)});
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

graph_file parse_molecules(const molecule_toolkit& toolkit, text_reader& file, file_format format,
                           const graph_read_options& options) {
  using enum molecule_notation;
  const molecule_notation written_in = format == file_format::sdf    ? molfile
                                       : format == file_format::mol2 ? mol2
                                                                     : smiles;
  if (options.geometry && written_in == smiles)
    throw io_error(file.content().name + " holds SMILES, which have no 3D coordinates");
  molecule_records records;
  std::vector<std::string> notices;
  table_row columns;
  std::string smiles_column;
  if (format == file_format::table || (written_in == smiles && is_headed(file, options))) {
    table_reader table(file, options.table);
    records = read_rows(table, file, options, columns, smiles_column);
    notices = table.finish();
  } else {
    std::vector<std::string_view> lines;
    while (file.next_line()) lines.push_back(file.line());
    records = split_records(lines, written_in);
  }
  const auto report = [&](std::size_t at, const molecule_record& record) {
    const std::string title = record.title.empty() ? "" : ", " + excerpt(record.title);
    const std::string cause = message("record ", at + 1, title, ": ", record.fault);
    if (!options.skip_bad_records)
      text_reader::refuse_line(file.content().name, record.line, cause);
    return message("skipped the record at line ", record.line, ": ", cause);
  };
  graph_file found = to_graphs(toolkit, std::move(records), written_in, format, options, report);
  found.notices.insert(found.notices.begin(), notices.begin(), notices.end());
  found.columns = std::move(columns);
  found.smiles_column = smiles_column;
  return found;
}

}  // namespace detail

graph_file from_smiles_with(const molecule_toolkit& toolkit, const std::vector<std::string>& smiles,
                            const graph_read_options& options) {
  using namespace detail;
  molecule_records records;
  for (const std::string_view text : smiles) {
    const std::string plain(trimmed(text.substr(0, text.find_last_not_of("\r\n") + 1)));
    records.push_back({plain, plain});
  }
  const auto report = [&](std::size_t at, const molecule_record& record) {
    const std::string cause = record.title.empty() ? " is missing"
                                                   : message(", ", excerpt(record.title),
                                                             ", cannot be read: ", record.fault);
    if (!options.skip_bad_records) throw invalid_input("SMILES ", at, cause);
    return message("skipped: SMILES ", at, cause);
  };
  return to_graphs(toolkit, std::move(records), molecule_notation::smiles, file_format::smiles,
                   options, report);
}

}  // namespace sparsewalk
