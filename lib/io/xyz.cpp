#include "sparsewalk/io/xyz.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/elements.hpp"
#include "io/text_reader.hpp"

namespace sparsewalk {
namespace {

using detail::excerpt;
using detail::text_reader;

/// Edges end at this many times the geometric mean of two radii.
constexpr double reach = 3;

struct atom {
  detail::element kind;
  std::array<double, 3> position;
};

/// The value of `key=value` or `key="some values"` in an extended XYZ comment, in lower case.
std::optional<std::string> comment_value(std::string_view comment, std::string_view key) {
  const std::string text = ' ' + detail::lower_case(comment);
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
               : comment_value(file.line(), "lattice").has_value()) {
    file.refuse("periodic cells are not supported");
  }
  const auto columns = comment_value(file.line(), "properties");
  if (columns && !columns->starts_with("species:s:1:pos:r:3") &&
      !columns->starts_with("z:i:1:pos:r:3")) {
    file.refuse("the columns must begin with the element and the position, not ",
                excerpt(*columns));
  }
}

atom read_atom(text_reader& file, std::size_t& lines_with_extras) {
  const auto& fields = file.fields(text_reader::separators::blanks);
  if (fields.size() < 4) {
    file.refuse("expected an element and three coordinates, not ", excerpt(file.line()));
  }
  if (fields.size() > 4) ++lines_with_extras;
  const auto kind = detail::find_element(fields[0]);
  if (!kind) file.refuse(excerpt(fields[0]), " is not an element with a known radius");
  atom found{*kind, {file.real(fields[1]), file.real(fields[2]), file.real(fields[3])}};
  if (!std::ranges::all_of(found.position, [](double x) { return std::isfinite(x); })) {
    file.refuse("a coordinate is not a finite number");
  }
  return found;
}

std::vector<atom> read_frame(text_reader& file, std::size_t& lines_with_extras) {
  const auto& fields = file.fields(text_reader::separators::blanks);
  if (fields.size() != 1) file.refuse("expected a number of atoms, not ", excerpt(file.line()));
  const std::int64_t count = file.integer(fields[0]);
  if (count < 0) file.refuse("a frame cannot have ", count, " atoms");
  if (file.next_line()) check_comment(file);
  std::vector<atom> atoms;
  while (std::ssize(atoms) < count) {
    if (!file.next_filled_line()) {
      file.refuse("the file ends after ", atoms.size(), " of this frame's ", count, " atoms");
    }
    atoms.push_back(read_atom(file, lines_with_extras));
  }
  return atoms;
}

labelled_graph join_atoms(const std::vector<atom>& atoms) {
  labelled_graph molecule{static_cast<std::int32_t>(atoms.size())};
  feature::integers elements;
  feature::reals lengths;
  for (std::int32_t i = 0; i < molecule.num_vertices; ++i) {
    const auto& [kind, from] = atoms[i];
    elements.push_back(kind.atomic_number);
    for (std::int32_t j = 0; j < i; ++j) {
      const auto& [other, to] = atoms[j];
      const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      const double weight = 1 - length / (reach * std::sqrt(kind.radius * other.radius));
      if (!(weight > 0)) continue;
      molecule.edges.emplace_back(j, i);
      molecule.weights.push_back(weight);
      lengths.push_back(length);
    }
  }
  molecule.vertex_features = {integer_feature("element", std::move(elements))};
  molecule.edge_features = {real_feature("length", std::move(lengths))};
  return molecule;
}

}  // namespace

graph_file read_xyz(const std::filesystem::path& path) {
  text_reader file(path);
  std::vector<labelled_graph> molecules;
  std::size_t lines_with_extras = 0;
  while (file.next_filled_line())
    molecules.push_back(join_atoms(read_frame(file, lines_with_extras)));

  std::vector<std::string> notices;
  if (lines_with_extras > 0) {
    notices.push_back(
        detail::message("ignored the extra columns of ", lines_with_extras, " atom lines"));
  }
  return {make_batch(molecules), "XYZ", std::move(notices)};
}

}  // namespace sparsewalk
