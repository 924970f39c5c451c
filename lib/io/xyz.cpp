#include <algorithm>
#include <cmath>

#include "io/atom_graph.hpp"
#include "io/graph_readers.hpp"

namespace sparsewalk::detail {
namespace {

/// The value of `key=value` or `key="some values"` in an extended XYZ comment, in lower case.
std::optional<std::string> comment_value(std::string_view comment, std::string_view key) {
  const std::string text = ' ' + lower_case(comment);
  for (auto at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    const auto equals = text.find_first_not_of(" \t", at + key.size());
    const bool starts_word = text[at - 1] == ' ' || text[at - 1] == '\t';
    if (!starts_word || equals == std::string::npos || text[equals] != '=') continue;
    const auto first = std::min(text.find_first_not_of(" \t", equals + 1), text.size());
    if (text[first] == '"') return text.substr(first + 1, text.find('"', first + 1) - first - 1);
    if (text[first] == '[') return text.substr(first, text.find(']', first) - first);
    return text.substr(first, text.find_first_of(" \t", first) - first);
  }
  return std::nullopt;
}

void check_comment(const text_reader& file) {
  const auto periodic = comment_value(file.line(), "pbc");
  if (periodic ? periodic->find_first_of("t1") != std::string::npos
               : comment_value(file.line(), "lattice") || comment_value(file.line(), "cell") ||
                     lower_case(file.line()).find("cell(abcabc)") != std::string::npos) {
    file.refuse(
        "periodic cells are not supported; pbc=\"F F F\" in the comment takes the atoms as they "
        "are");
  }
  const auto columns = comment_value(file.line(), "properties");
  if (columns && !columns->starts_with("species:s:1:pos:r:3") &&
      !columns->starts_with("z:i:1:pos:r:3")) {
    file.refuse("the columns must begin with the element and the position, not ",
                excerpt(*columns));
  }
}

std::optional<element> parse_element(text_reader& file, std::string_view name) {
  if (const auto plain = find_element(name)) return plain;
  const std::string_view symbol = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (symbol.size() < name.size()) file.note("numbers after elements, as in C12, are ignored");
  if (!is_heavy_hydrogen(symbol)) return find_element(symbol);
  file.note(heavy_hydrogen_notice);
  return find_element("H");
}

atom read_atom(text_reader& file) {
  const auto& fields = file.fields(text_reader::separators::blanks);
  if (fields.size() < 4) {
    file.refuse("expected an element and three coordinates, not ", excerpt(file.line()));
  }
  if (fields.size() > 4) file.note("columns after the coordinates are ignored");
  const auto kind = parse_element(file, fields[0]);
  if (!kind) file.refuse(excerpt(fields[0]), " is not an element with a known radius");
  atom found{*kind, {file.real(fields[1]), file.real(fields[2]), file.real(fields[3])}};
  if (!std::ranges::all_of(found.position, [](double x) { return std::isfinite(x); })) {
    file.refuse("a coordinate is not a finite number");
  }
  return found;
}

bool is_count(text_reader& file) {
  const auto& fields = file.fields(text_reader::separators::blanks);
  return fields.size() == 1 && parse_whole(fields[0]);
}

/// QM9's files end each frame with lines of frequencies, SMILES and InChI.
void skip_qm9_trailer(text_reader& file) {
  const std::string_view after_atoms = file.rest();
  const std::size_t line = file.line_number();
  if (file.next_line() && file.next_line() && file.next_line() &&
      file.line().starts_with("InChI=")) {
    return file.note("QM9's lines of frequencies, SMILES and InChI are ignored");
  }
  file.continue_with(after_atoms, line);
}

labelled_graph read_frame(text_reader& file, graph_description& description) {
  if (!is_count(file)) file.refuse("expected a number of atoms, not ", excerpt(file.line()));
  const std::int64_t count = file.integer(trimmed(file.line()));
  const std::size_t first_line = file.line_number();
  if (count < 0) file.refuse("a frame cannot have ", count, " atoms");
  if (file.next_line()) {
    check_comment(file);
    description.title = trimmed(file.line());
  }
  std::vector<atom> atoms;
  while (std::ssize(atoms) < count) {
    if (!file.next_filled_line()) {
      file.refuse("the file ends after ", atoms.size(), " of this frame's ", count, " atoms");
    }
    atoms.push_back(read_atom(file));
  }
  if (description.title.starts_with("gdb")) skip_qm9_trailer(file);
  try {
    return join_atoms(atoms);
  } catch (const invalid_input& fault) {
    text_reader::refuse_line(file.content().name, first_line, fault.what());
  }
}

}  // namespace

bool looks_like_xyz(text_reader file) {
  if (!file.next_filled_line() || !is_count(file) || !file.next_line() || !file.next_filled_line())
    return false;
  const auto& fields = file.fields(text_reader::separators::blanks);
  return fields.size() >= 4 && parse_element(file, fields[0]) && parse_real(fields[1]) &&
         parse_real(fields[2]);
}

graph_file parse_xyz(text_reader& file) {
  std::vector<labelled_graph> molecules;
  std::vector<graph_description> descriptions;
  while (file.next_filled_line())
    molecules.push_back(read_frame(file, descriptions.emplace_back()));
  graph_file found{make_batch(molecules), file_format::xyz, {}, std::move(descriptions)};
  file.add_notes(found.notices);
  return found;
}

}  // namespace sparsewalk::detail
