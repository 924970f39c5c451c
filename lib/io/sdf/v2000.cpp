// A V2000 connection table has fixed columns, so numbers of three digits run together.

#include <algorithm>

#include "io/sdf/molecule.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t coordinate_width = 10;
constexpr std::size_t symbol_start = 31;

std::string_view columns(std::string_view line, std::size_t first,
                         std::size_t width = std::string_view::npos) {
  return trimmed(line.substr(std::min(first, line.size()), width));
}

/// Blank columns hold 0.
std::int64_t number_at(const text_reader& file, std::size_t first, std::size_t width = 3) {
  const std::string_view field = columns(file.line(), first, width);
  return field.empty() ? 0 : file.integer(field);
}

void note_if_set(text_reader& file, std::string_view flags, std::string_view notice) {
  if (flags.find_first_not_of("0 ") != std::string_view::npos) file.note(notice);
}

void read_atom(text_reader& file, molecule_builder& molecule) {
  const std::string_view line = file.line();
  bool is_in_columns = line.size() > symbol_start && line[symbol_start - 1] == ' ' &&
                       line.substr(0, symbol_start).find('\t') == std::string_view::npos;
  for (std::size_t axis = 0; is_in_columns && axis < 3; ++axis) {
    is_in_columns =
        parse_real(columns(line, axis * coordinate_width, coordinate_width)).has_value();
  }
  if (!is_in_columns) {
    file.refuse(
        "expected an atom, with coordinates in columns 1 to 30 and a symbol from column 32, not ",
        excerpt(line));
  }
  // The codes count down from +3, and the one for 0 stands for a radical.
  constexpr std::int64_t radical = 4;
  const std::int64_t code = number_at(file, 36);
  if (code < 0 || code > 7) file.refuse("there is no charge code ", code);
  if (code == radical) file.note(radical_notice);
  molecule.add_atom(columns(line, symbol_start, 3), code == 0 ? 0 : radical - code);
  note_if_set(file, columns(line, 34, 2), isotope_notice);
  note_if_set(file, columns(line, 39, 3), stereo_notice);
  note_if_set(file, columns(line, 42), other_flags_notice);
}

void read_bond(text_reader& file, molecule_builder& molecule) {
  const std::string_view line = file.line();
  if (!parse_whole(columns(line, 0, 3)) || !parse_whole(columns(line, 3, 3)) ||
      !parse_whole(columns(line, 6, 3))) {
    file.refuse("expected a bond, with two atoms and a type in three columns each, not ",
                excerpt(line));
  }
  molecule.add_bond(number_at(file, 0), number_at(file, 3), number_at(file, 6));
  note_if_set(file, columns(line, 9, 3), stereo_notice);
  note_if_set(file, columns(line, 12), other_flags_notice);
}

void read_charges(text_reader& file, molecule_builder& molecule) {
  const auto& fields = file.fields(text_reader::separators::blanks);
  if (fields.size() < 3 || fields.size() % 2 == 0 ||
      file.integer(fields[2]) != std::ssize(fields) / 2 - 1) {
    file.refuse("M  CHG must have a count, and that many atoms with their charges");
  }
  for (std::size_t at = 3; at < fields.size(); at += 2) {
    molecule.set_charge(file.integer(fields[at]), file.integer(fields[at + 1]));
  }
}

void read_properties(record_lines& lines, molecule_builder& molecule) {
  text_reader& file = lines.file;
  bool has_cleared = false;
  while (!is_table_end(lines.require("its line M  END"))) {
    const std::string_view line = file.line();
    if (line.find_first_of("MAVGS") != 0)
      file.refuse("expected a property or M  END, not ", excerpt(line));
    const std::string_view kind = line[0] == 'M' ? columns(line, 1).substr(0, 3) : "";
    // Either kind of line supersedes all the charges of the atom block.
    if ((kind == "CHG" || kind == "RAD") && !std::exchange(has_cleared, true))
      molecule.clear_charges();
    if (kind == "CHG") {
      read_charges(file, molecule);
    } else {
      file.note(kind == "RAD" ? radical_notice
                              : (kind == "ISO" ? isotope_notice : other_properties_notice));
    }
    // An alias or an abbreviation has its text on a line of its own.
    if (line[0] == 'A' || line[0] == 'G') lines.next();
  }
}

}  // namespace

labelled_graph read_v2000(record_lines& lines) {
  text_reader& file = lines.file;
  const std::int64_t atoms = number_at(file, 0);
  const std::int64_t bonds = number_at(file, 3);
  if (atoms < 0 || bonds < 0) file.refuse("the numbers of atoms and bonds cannot be negative");
  molecule_builder molecule(file);
  const auto read_block = [&](std::int64_t count, const char* items, auto read) {
    for (std::int64_t done = 0; done < count; ++done) {
      if (!lines.next_filled()) file.refuse("it ends after ", done, " of its ", count, ' ', items);
      read(file, molecule);
    }
  };
  read_block(atoms, "atoms", read_atom);
  read_block(bonds, "bonds", read_bond);
  read_properties(lines, molecule);
  return molecule.finish();
}

}  // namespace sparsewalk::detail
