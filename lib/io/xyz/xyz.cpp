#include <algorithm>
#include <cmath>

#include "chem/elements.hpp"
#include "io/graph_readers.hpp"
#include "io/xyz/xyz_comment.hpp"

namespace sparsewalk::detail {
namespace {

std::optional<element> parse_element(text_reader& file, std::string_view name) {
  if (const auto plain = find_element(name)) return plain;
  const std::string_view symbol = without_number(name);
  if (symbol.size() < name.size()) file.note("numbers after elements, as in C12, are ignored");
  if (symbol != "D" && symbol != "T") return find_element(symbol);
  file.note("D and T are taken as hydrogen");
  return find_element("H");
}

bool is_count(text_reader& file) {
  const auto& fields = file.fields();
  return fields.size() == 1 && parse_whole(fields[0]);
}

/// QM9's files end each frame with lines of frequencies, SMILES and InChI.
void skip_qm9_trailer(text_reader& file) {
  const std::string_view after_atoms = file.rest();
  const std::size_t line = file.line_number();
  if (file.next_filled_line() && file.next_filled_line() && file.next_filled_line() &&
      file.line().starts_with("InChI=")) {
    return file.note("QM9's lines of frequencies, SMILES and InChI are ignored");
  }
  file.continue_with(after_atoms, line);
}

labelled_graph read_frame(text_reader& file, const atom_graph_options& options,
                          graph_description& description) {
  if (!is_count(file)) file.refuse("expected a number of atoms, not ", excerpt(file.line()));
  const std::int64_t count = file.integer(trimmed(file.line()));
  const std::size_t first_line = file.line_number();
  if (count < 0) file.refuse("a frame cannot have ", count, " atoms");
  const xyz_comment comment = file.next_line() ? parse_xyz_comment(file) : xyz_comment{};
  description = comment.description;
  std::vector<std::string_view> names;
  std::vector<int> numbers;
  std::vector<std::array<double, 3>> positions;
  while (std::ssize(names) < count) {
    if (!file.next_filled_line())
      file.refuse("the file ends after ", names.size(), " of this frame's ", count, " atoms");
    const auto& fields = file.fields();
    const std::size_t x = comment.position_column;
    if (fields.size() <= std::max(comment.element_column, x + 2))
      file.refuse("expected an element and three coordinates, not ", excerpt(file.line()));
    if (fields.size() > 4) file.note("columns besides the element and the position are ignored");
    const std::string_view name = names.emplace_back(fields[comment.element_column]);
    if (description.title.starts_with("Atoms. Timestep") && parse_whole(name))
      file.refuse("LAMMPS numbers types, and not elements; name them by dump_modify element");
    const auto kind = parse_element(file, name);
    if (!kind)
      file.refuse(excerpt(name), " is not an element with a known radius; is it an atom's name?");
    numbers.push_back(kind->atomic_number);
    positions.push_back({file.real(fields[x]), file.real(fields[x + 1]), file.real(fields[x + 2])});
    if (!std::ranges::all_of(positions.back(), [](double each) { return std::isfinite(each); }))
      file.refuse("a coordinate is not a finite number");
  }
  skip_qm9_trailer(file);
  try {
    labelled_graph graph = atom_graph(numbers, positions, comment.cell, options);
    check_atom_names(graph, names);
    return graph;
  } catch (const invalid_input& fault) {
    text_reader::refuse_line(file.content().name, first_line, fault.what());
  }
}

}  // namespace

bool looks_like_xyz(text_reader file) {
  if (!file.next_filled_line() || !is_count(file) || !file.next_line()) return false;
  if (lower_case(file.line()).find("properties=") != std::string::npos) return true;
  if (!file.next_filled_line()) return false;
  const auto& fields = file.fields();
  return fields.size() >= 4 && parse_element(file, fields[0]) && parse_real(fields[1]) &&
         parse_real(fields[2]);
}

std::vector<std::filesystem::path> xyz_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code is_no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, is_no_folder)) {
    const std::string name = plain_name(entry.path());
    if ((name.ends_with(".xyz") || name.ends_with(".extxyz")) && !name.starts_with('.'))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

graph_file parse_xyz(text_reader& file, const atom_graph_options& options,
                     const std::vector<std::filesystem::path>& folder) {
  check_options(options);
  std::vector<labelled_graph> molecules;
  std::vector<graph_description> descriptions;
  for (std::size_t at = 0; at < std::max<std::size_t>(folder.size(), 1); ++at) {
    if (at > 0) file.open(folder[at]);
    const std::size_t before = molecules.size();
    while (file.next_filled_line()) {
      molecules.push_back(read_frame(file, options, descriptions.emplace_back()));
      if (!folder.empty()) descriptions.back().properties.emplace("file", folder[at].filename());
    }
    // An empty file is an error, since it would shift the later files' graphs against their
    // targets.
    if (!folder.empty() && molecules.size() == before) file.refuse("there is no frame");
  }
  graph_file found{make_batch(molecules), file_format::xyz, {}, std::move(descriptions)};
  file.add_notes(found.notices);
  return found;
}

}  // namespace sparsewalk::detail
