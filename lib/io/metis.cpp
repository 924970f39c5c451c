// A METIS file begins with the numbers of vertices and undirected edges, and perhaps three digits
// that say whether there are vertex sizes, vertex weights and edge weights. Each further line lists
// one vertex's neighbours, counted from 1, so an empty line is a vertex that has none.

#include "io/matrix_readers.hpp"

namespace sparsewalk::detail {

matrix_file parse_metis(text_reader& file, const matrix_read_options& options) {
  constexpr const char* other_format = "; if it is an edge list, give --format edges";
  if (!file.next_line_without("%")) file.refuse("there is no line of counts");
  const auto head = file.fields();
  if (head.size() < 2 || head.size() > 4 || !parse_whole(head[0]))
    file.refuse("METIS begins with the numbers of vertices and edges", other_format);
  const std::int32_t vertices = file.declared(head[0], "vertices");
  const std::int64_t promised = file.integer(head[1]);
  const std::int64_t digits = head.size() > 2 ? file.integer(head[2]) : 0;
  if (digits < 0 || digits > 111 || digits % 10 > 1 || digits / 10 % 10 > 1)
    file.refuse("the third number must be up to three digits of 0 or 1", other_format);
  const std::size_t step = 1 + digits % 10;
  const bool has_weights = step == 2 && !options.structure_only;
  const std::size_t of_vertex =
      digits / 100 + digits / 10 % 10 * (head.size() > 3 ? file.declared(head[3], "weights") : 1);

  edge_columns edges;
  for (std::int32_t vertex = 0; file.next_line();) {
    if (trimmed(file.line()).starts_with('%')) continue;
    const auto& fields = file.fields();
    if (vertex == vertices && fields.empty()) continue;
    if (vertex == vertices) {
      file.refuse("there are more lines than the ", vertices,
                  " vertices, where an empty one counts too", other_format);
    }
    if (fields.size() < of_vertex || (fields.size() - of_vertex) % step != 0)
      file.refuse("this line lacks one of the weights that the first line promises");
    for (std::size_t at = of_vertex; at < fields.size(); at += step) {
      edges.add(vertex, file.index(fields[at], "vertex", vertices),
                has_weights ? file.exact(fields[at + 1], file.real(fields[at + 1])) : 1);
    }
    ++vertex;
  }
  if (edges.sources.size() % 2 != 0 || std::ssize(edges.sources) / 2 != promised) {
    file.refuse("the lines list ", edges.sources.size(),
                " neighbours, and not two for each of the ", promised, " edges", other_format);
  }
  matrix_file found{edges.to_graph(vertices, vertices),
                    {has_weights ? value_kind::integer : value_kind::none, {}, 1},
                    file_format::metis,
                    {}};
  if (of_vertex > 0) found.notices.emplace_back("the vertices' sizes and weights are not used");
  return found;
}

}  // namespace sparsewalk::detail
