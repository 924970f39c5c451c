#include "io/xyz/xyz_comment.hpp"

#include <algorithm>
#include <iomanip>
#include <iterator>

namespace sparsewalk::detail {
namespace {

/// A key or a value, which may be in quotes or brackets.
std::string take_word(std::istream& in, bool is_key) {
  std::string word;
  const int first = (in >> std::ws).peek();
  if (first == '"' || first == '\'') {
    in >> std::quoted(word, static_cast<char>(first));
    return word;
  }
  for (int depth = 0, next = first; next != EOF; next = in.peek()) {
    if (depth <= 0 && (is_blank(static_cast<char>(next)) || (is_key && next == '='))) break;
    depth += next == '[' || next == '{' ? 1 : next == ']' || next == '}' ? -1 : 0;
    word += static_cast<char>(in.get());
  }
  return word;
}

std::vector<std::string> items_of(std::string list) {
  std::ranges::replace_if(
      list, [](char c) { return std::string_view("[]{},:").find(c) != std::string::npos; }, ' ');
  std::istringstream in(lower_case(list));
  return {std::istream_iterator<std::string>(in), {}};
}

/// From triples of a name, a type and a width. As in ASE, atomic numbers outrank symbols.
void find_columns(const text_reader& file, const std::string& properties, xyz_comment& found) {
  const std::vector<std::string> items = items_of(properties);
  std::map<std::string, std::size_t> columns;
  for (std::size_t at = 0, column = 0; at + 2 < items.size(); at += 3) {
    columns[items[at]] = column;
    column += file.declared(items[at + 2], "columns");
  }
  if (!columns.contains("pos") || !(columns.contains("z") || columns.contains("species")))
    file.refuse("the columns must include species or Z, and pos, but are ", excerpt(properties));
  found.element_column = columns.contains("z") ? columns["z"] : columns["species"];
  found.position_column = columns["pos"];
}

periodic_cell read_cell(const text_reader& file, std::map<std::string, std::string>& values) {
  const std::string comment = lower_case(file.line());
  std::vector<std::string> flags = items_of(values.contains("pbc") ? values["pbc"] : "t");
  if (flags.size() == 1) flags.resize(3, std::string(flags[0]));
  const auto is_true = [&](const std::string& flag) {
    if (flag == "t" || flag == "true" || flag == "1") return true;
    if (flag == "f" || flag == "false" || flag == "0") return false;
    file.refuse("pbc must be three of T and F, not ", excerpt(values["pbc"]));
  };
  if (flags.size() != 3) is_true("");
  if (std::ranges::count_if(flags, is_true) == 0) return {};
  if (!values.contains("lattice")) {
    // Other programs' cells, and a lattice that an open quote has swallowed.
    if (values.contains("cell") || comment.find("cell(abcabc)") != std::string::npos ||
        comment.find(" lattice=") != std::string::npos)
      file.refuse(
          "a cell must be given as Lattice=\"ax ay az bx by bz cx cy cz\"; pbc=\"F F F\" takes the "
          "atoms as they are");
    return {};
  }
  const std::vector<std::string> numbers = items_of(values["lattice"]);
  if (numbers.size() != 9) file.refuse("a Lattice has nine numbers, not ", numbers.size());
  periodic_cell cell{};
  for (std::size_t at = 0; at < 9; ++at) {
    if (is_true(flags[at / 3])) cell[at / 3][at % 3] = file.real(numbers[at]);
  }
  return cell;
}

}  // namespace

xyz_comment parse_xyz_comment(const text_reader& file) {
  xyz_comment found{{std::string(trimmed(file.line()))}};
  std::map<std::string, std::string> structure;
  std::istringstream in(found.description.title);
  while (in.peek() != EOF) {
    const std::string key = take_word(in, true);
    if ((in >> std::ws).peek() != '=') continue;
    const std::string value = take_word(in.ignore(), false);
    const std::string name = lower_case(key);
    if (name == "lattice" || name == "pbc" || name == "properties" || name == "cell") {
      structure[name] = value;
    } else if (!key.empty()) {
      found.description.properties[key] = value;
    }
  }
  if (structure.contains("properties")) find_columns(file, structure["properties"], found);
  found.cell = read_cell(file, structure);
  return found;
}

}  // namespace sparsewalk::detail
