// An SDF record has three lines of header, a connection table up to `M  END`, and data fields up to
// `$$$$`. A MOL file is one record with no fields.

#include "chem/records.hpp"

#include <algorithm>
#include <cmath>

namespace sparsewalk::detail {
namespace {

using line_list = std::span<const std::string_view>;

bool is_filled(std::string_view line) { return !trimmed(line).empty(); }

/// An empty line ends a value. A line of blanks does so only before the next field's header.
void read_fields(line_list::iterator line, line_list::iterator end, molecule_record& record) {
  while ((line = std::find_if(line, end, is_filled)) != end) {
    if (!line->starts_with('>')) {
      record.fault = "expected a data field or $$$$, not " + excerpt(*line);
      return;
    }
    // The name is in angle brackets, or else is all that follows the sign.
    const std::size_t open = line->find('<');
    const std::size_t close = line->rfind('>');
    std::string& value = record.properties[std::string(
        open < close ? line->substr(open + 1, close - open - 1) : trimmed(line->substr(1)))];
    for (++line; line != end && !line->empty() && (is_filled(line[-1]) || !line->starts_with('>'));
         ++line)
      (value += value.empty() ? "" : "\n") += *line;
    value.erase(value.find_last_not_of(" \t\n") + 1);
  }
}

/// Editors add and drop blank lines, so the header is found from the line that names the version.
void read_sdf_record(line_list lines, molecule_record& record) {
  auto counts = std::ranges::find_if(lines, names_a_version);
  if (counts == lines.end() || std::count_if(lines.begin(), counts, is_filled) > 3)
    counts = lines.begin() + std::min<std::ptrdiff_t>(3, std::ssize(lines));
  const auto header = [&](std::ptrdiff_t line) {
    return counts - lines.begin() < 3 - line ? "" : counts[line - 3];
  };
  record.title = trimmed(header(0));
  const auto last = std::find_if(counts, lines.end(), [](std::string_view line) {
    return line.starts_with('M') && trimmed(line.substr(1)) == "END";
  });
  if (last == lines.end()) {
    record.fault = "it ends before its line M  END";
    return;
  }
  // The second line says whether the coordinates are in 3D.
  record.text = '\n' + std::string(header(1)) + "\n\n";
  for (auto line = counts; line != last; ++line) {
    // RDKit makes room for as many atoms as it is promised.
    if (const std::size_t word = line->find(" COUNTS "); word < 10) {
      const std::string_view numbers = trimmed(line->substr(word + 8));
      if (parse_real(numbers.substr(0, numbers.find(' '))).value_or(INFINITY) >
          static_cast<double>(lines.size()))
        record.fault = "its COUNTS give more atoms than it has lines";
    }
    // RDKit takes an atom's symbol from three columns, and a line's last sign as a continuation.
    std::string plain(line->substr(0, line->find_last_not_of(" \t") + 1));
    if (plain.size() >= 32 && !plain.starts_with('M'))
      plain.resize(std::max<std::size_t>(plain.size(), 34), ' ');
    if (!plain.empty() || (line != counts && line[-1].starts_with("A  ")))
      (record.text += plain) += '\n';
  }
  record.text += "M  END\n";
  read_fields(last + 1, lines.end(), record);
}

void split_sdf(line_list lines, const record_taker& take) {
  for (std::size_t first = 0; first < lines.size();) {
    const line_list rest = lines.subspan(first);
    const auto end = std::ranges::find(rest, "$$$$", trimmed);
    if (end == rest.end() && std::ranges::none_of(rest, is_filled)) break;
    molecule_record record{.line = first + 1};
    read_sdf_record({rest.begin(), end}, record);
    take(std::move(record));
    first += end - rest.begin() + 1;
  }
}

void split_mol2(line_list lines, const record_taker& take) {
  molecule_record record;
  const auto finish = [&] {
    // RDKit takes a block that ends with its last bond to be cut short.
    record.text += '\n';
    if (record.line > 0) take(std::move(record));
  };
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = trimmed(lines[at]);
    if (line == "@<TRIPOS>MOLECULE") {
      finish();
      record = {.text = "@<TRIPOS>MOLECULE\nunnamed\n", .line = at + 1};
      if (++at < lines.size()) record.title = trimmed(lines[at]);
    } else if (!line.empty() && line[0] != '#') {
      if (record.line == 0)
        record = {.line = at + 1, .fault = "it does not begin with @<TRIPOS>MOLECULE"};
      (record.text += line) += '\n';
    }
  }
  finish();
}

void split_smiles(line_list lines, const record_taker& take) {
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = trimmed(lines[at]);
    if (line.empty() || line[0] == '#') continue;
    std::size_t end = std::min(line.find_first_of(" \t,;"), line.size());
    // ChemAxon's extensions follow a SMILES between bars.
    if (line.substr(end).starts_with(" |"))
      end = std::min(line.find('|', end + 2), line.size() - 1) + 1;
    const std::string_view name = trimmed(line.substr(std::min(end + 1, line.size())));
    const std::string smiles(line.substr(0, end));
    take({smiles, name.empty() ? smiles : std::string(name), at + 1});
  }
}

}  // namespace

bool names_a_version(std::string_view line) {
  const std::string_view text = trimmed(line);
  return (text.ends_with("V2000") || text.ends_with("V3000")) &&
         text.find_first_of("0123456789") == 0;
}

void split_records(line_list lines, molecule_notation written_in, const record_taker& take) {
  if (written_in == molecule_notation::molfile) return split_sdf(lines, take);
  written_in == molecule_notation::mol2 ? split_mol2(lines, take) : split_smiles(lines, take);
}

}  // namespace sparsewalk::detail
