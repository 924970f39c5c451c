// A DIMACS file has comments after `c`, the line `p PROBLEM VERTICES EDGES`, and then undirected
// edges after `e`, or arcs after `a`. The PACE challenges leave the `e` out.

#include <unordered_set>

#include "io/matrix_readers.hpp"

namespace sparsewalk::detail {

bool looks_like_dimacs(text_reader file) {
  if (!file.next_line_without("c")) return false;
  const auto& head = file.fields();
  return head.size() == 4 && head[0] == "p" && parse_whole(head[2]) && parse_whole(head[3]);
}

matrix_file parse_dimacs(text_reader& file, const matrix_read_options& options) {
  const bool has_head = looks_like_dimacs(file);
  file.next_line_without("c");
  if (!has_head) file.refuse("DIMACS begins with a line such as 'p edge 3 2'");
  const std::int32_t vertices = file.declared(file.fields()[2], "vertices");
  const std::int64_t promised = file.integer(file.fields()[3]);
  edge_columns edges;
  matrix_metadata metadata{value_kind::none, {}, 1};
  // Many files list each undirected edge from both ends.
  std::unordered_multiset<std::int64_t> mirrored;
  std::int64_t lines = 0;
  while (file.next_line_without("c")) {
    const auto& fields = file.fields();
    if (fields[0] == "n") {
      file.note("lines on single vertices are not used");
      continue;
    }
    const std::size_t at = fields[0] == "e" || fields[0] == "a" ? 1 : 0;
    if (fields.size() < at + 2 || fields.size() > at + 3)
      file.refuse("expected two vertices and perhaps a weight, not ", excerpt(file.line()));
    const std::int32_t u = file.index(fields[at], "vertex", vertices);
    const std::int32_t v = file.index(fields[at + 1], "vertex", vertices);
    const bool has_weight = fields.size() == at + 3 && !options.structure_only;
    const double weight = has_weight ? file.exact(fields.back(), file.real(fields.back())) : 1;
    if (has_weight) metadata.values = value_kind::integer;
    ++lines;
    if (fields[0] == "a" || u == v) {
      edges.add(u, v, weight);
    } else if (const auto twin = mirrored.find(std::int64_t{u} * vertices + v);
               twin != mirrored.end()) {
      mirrored.erase(twin);
    } else {
      edges.add(u, v, weight);
      edges.add(v, u, weight);
      mirrored.insert(std::int64_t{v} * vertices + u);
    }
  }
  // Files differ in what the declared number counts: their lines, each edge once, or each twice.
  const auto stored = std::ssize(edges.sources);
  if (promised != lines && promised != stored && promised != stored / 2)
    file.refuse("the file has ", lines, " edges, and its 'p' line gives ", promised);
  matrix_file found{edges.to_graph(vertices, vertices), metadata, file_format::dimacs, {}};
  file.add_notes(found.notices);
  return found;
}

}  // namespace sparsewalk::detail
