// An SDF file is records that end with $$$$. Each has three lines of header, a connection table
// that begins with a counts line, and data fields. A MOL file is one record with no fields.

#include <algorithm>
#include <deque>

#include "io/graph_readers.hpp"
#include "io/sdf/molecule.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t header_lines = 3;

bool has_version(std::string_view line, std::string_view version) {
  const std::string_view text = trimmed(line);
  return text.size() > version.size() && text.ends_with(version) &&
         text.find_first_of("0123456789") == 0;
}

bool names_a_version(std::string_view line) {
  return has_version(line, "V2000") || has_version(line, "V3000");
}

/// Moves to the counts line, and gives the title; or nothing if the record is all blank. Editors
/// add and drop blank lines around a header, so a line that names its version is looked for first.
std::optional<std::string_view> read_header(record_lines& lines) {
  std::deque<std::string_view> header;
  std::size_t seen = 0;
  std::size_t filled = 0;
  for (; lines.next(); ++seen) {
    const std::string_view line = lines.file.line();
    const bool is_old_counts = seen == header_lines && trimmed(line).size() >= 4 &&
                               line.find_first_not_of("0123456789 ") == std::string_view::npos;
    if (names_a_version(line) || is_old_counts)
      return seen < header_lines ? "" : trimmed(header.front());
    if (!trimmed(line).empty() && ++filled > header_lines) {
      lines.file.refuse("expected the counts line, with the numbers of atoms and bonds, not ",
                        excerpt(line));
    }
    header.push_back(line);
    if (header.size() > header_lines) header.pop_front();
  }
  if (filled > 0 || lines.is_closed()) lines.file.refuse("it ends before its counts line");
  return std::nullopt;
}

/// The name is in angle brackets, or else is all that follows the sign.
std::string_view field_name(std::string_view line) {
  const std::size_t open = line.find('<');
  const std::size_t close = line.rfind('>');
  if (open == std::string_view::npos || close < open) return trimmed(line.substr(1));
  return line.substr(open + 1, close - open - 1);
}

/// An empty line ends a value. A line of blanks does so only before the next field's header.
void read_fields(record_lines& lines, graph_description& description) {
  text_reader& file = lines.file;
  for (bool has_line = lines.next_filled(); has_line;) {
    if (!file.line().starts_with('>'))
      file.refuse("expected a data field or $$$$, not ", excerpt(file.line()));
    const auto [field, is_new] =
        description.properties.try_emplace(std::string(field_name(file.line())));
    std::string& value = field->second;
    if (!is_new) file.note("the values of a data field that is repeated in a record are joined");
    bool follows_blanks = false;
    while ((has_line = lines.next()) && !file.line().empty() &&
           !(follows_blanks && file.line().starts_with('>'))) {
      follows_blanks = trimmed(file.line()).empty();
      (value += value.empty() ? "" : "\n") += file.line();
    }
    value.erase(value.find_last_not_of(" \t\n") + 1);
    if (has_line && file.line().empty()) has_line = lines.next_filled();
  }
}

}  // namespace

bool looks_like_sdf(text_reader file) {
  constexpr int sampled_lines = 2100;  // The most that V2000's atoms and bonds take.
  for (int line = 0; line < sampled_lines && file.next_line(); ++line) {
    if (file.line().starts_with("M  END") || (line < 10 && names_a_version(file.line())))
      return true;
  }
  return false;
}

graph_file parse_sdf(text_reader& file, bool skips_bad_records) {
  std::vector<labelled_graph> molecules;
  std::vector<graph_description> descriptions;
  std::vector<std::size_t> skipped;
  std::vector<std::string> notices;
  for (std::size_t record = 1; !file.rest().empty(); ++record) {
    record_lines lines(file);
    file.set_context("record " + std::to_string(record) + ": ");
    try {
      const auto title = read_header(lines);
      if (!title) break;
      if (!title->empty())
        file.set_context("record " + std::to_string(record) + ", " + excerpt(*title) + ": ");
      labelled_graph molecule =
          has_version(file.line(), "V3000") ? read_v3000(lines) : read_v2000(lines);
      graph_description description{std::string(*title)};
      read_fields(lines, description);
      molecules.push_back(std::move(molecule));
      descriptions.push_back(std::move(description));
    } catch (const io_error& fault) {
      if (!skips_bad_records) throw;
      const std::size_t after_name = file.content().name.size() + 2;
      notices.push_back(message("skipped the record at ", fault.what() + after_name));
      skipped.push_back(record - 1);
      while (lines.next()) continue;
    }
  }
  file.add_notes(notices);
  return {make_batch(molecules), file_format::sdf, std::move(notices), std::move(descriptions),
          std::move(skipped)};
}

}  // namespace sparsewalk::detail
