// The commands that give each vertex of one graph a value or a place.

#include <cmath>
#include <map>

#include "graph_input.hpp"

namespace sparsewalk::cli {
namespace {

std::vector<std::int32_t> find_sources(const analysis_request& request,
                                       const matrix_metadata& metadata, std::int32_t count) {
  std::map<std::string, std::int32_t> wanted;
  for (const std::string& name : request.sources) wanted[name] = -1;
  for (std::int32_t vertex = 0; vertex < count && !wanted.empty(); ++vertex) {
    if (const auto found = wanted.find(metadata.name_of(vertex)); found != wanted.end())
      found->second = vertex;
  }
  std::vector<std::int32_t> sources;
  for (const auto& [name, vertex] : wanted) {
    if (vertex < 0) {
      const bool is_numbered = metadata.names.empty() && count > 0;
      throw invalid_input(shown_name(request.input), " has no vertex ", text::excerpt(name),
                          is_numbered ? "; they are numbered from " + metadata.name_of(0) + " to " +
                                            metadata.name_of(count - 1)
                                      : text::suggestion(name, metadata.names));
    }
    sources.push_back(vertex);
  }
  return sources;
}

template <class T, class Space>
void write_values(const analysis_request& request, const matrix_metadata& metadata,
                  const array<T, Space>& values, const std::vector<std::int32_t>& partners = {}) {
  const std::vector<T> given = to_vector(values);
  say_all(request.output,
          write_vertex_values(request.output, metadata,
                              std::vector<double>(given.begin(), given.end()), partners));
}

/// A search that stops short is often one of an undirected graph whose edges are listed one way.
template <class T, class Space>
void say_reached(const analysis_request& request, const array<T, Space>& lengths) {
  const std::size_t reached = std::ranges::count_if(
      to_vector(lengths), [](double each) { return each >= 0 && std::isfinite(each); });
  const bool may_be_one_way = reached < lengths.size() && !request.symmetrize;
  say(text::message(reached, " of ", lengths.size(), " vertices were reached",
                    may_be_one_way
                        ? ", along the edges' directions; --symmetrize takes every edge both ways"
                        : ""));
}

}  // namespace

void run_bfs(const analysis_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::ignored,
             [&](const auto& exec, auto graph, const matrix_metadata& metadata) {
               const auto sources = find_sources(request, metadata, graph.num_rows());
               if (request.symmetrize) graph = symmetrize(graph);
               const auto tree = breadth_first_search(exec, graph, sources, {request.parents});
               write_values(request, metadata, tree.levels, to_vector(tree.parents));
               say_reached(request, tree.levels);
             });
}

void run_components(const analysis_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::ignored,
             [&](const auto& exec, const auto& graph, const matrix_metadata& metadata) {
               const auto found = connected_components(exec, graph);
               write_values(request, metadata, found.labels);
               say(text::message(graph.num_rows(), " vertices are in ", found.count,
                                 found.count == 1 ? " component" : " components"));
             });
}

void run_shortest_paths(const analysis_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::added,
             [&](const auto& exec, auto graph, const matrix_metadata& metadata) {
               const auto sources = find_sources(request, metadata, graph.num_rows());
               if (request.symmetrize) graph = symmetrize(graph, merge_rule::minimum);
               const auto found = shortest_paths(exec, graph, sources);
               write_values(request, metadata, found.distances);
               say_reached(request, found.distances);
             });
}

void run_page_rank(const analysis_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::added,
             [&](const auto& exec, auto graph, const matrix_metadata& metadata) {
               std::vector<double> ends(request.sources.empty() ? 0 : graph.num_rows());
               for (const std::int32_t source : find_sources(request, metadata, graph.num_rows()))
                 ends[source] = 1;
               const auto jumps = copy_to(exec, ends);
               if (request.symmetrize) {
                 // A sum could hide a negative weight, and a search from nowhere refuses just
                 // those.
                 shortest_paths(exec, graph, {});
                 graph = symmetrize(merge_duplicates(graph));
               }
               const auto found = page_rank(exec, graph,
                                            {request.damping, request.tolerance,
                                             request.max_iterations, false, true, jumps.view()});
               write_values(request, metadata, found.ranks);
               say(text::message("the ranks converged in ", found.iterations, " iterations"));
             });
}

void run_rcm(const analysis_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::ignored,
             [&](const auto& exec, const auto& graph, const matrix_metadata& metadata) {
               say_all(request.output,
                       write_vertices(request.output, metadata,
                                      to_vector(reverse_cuthill_mckee(exec, graph))));
             });
}

}  // namespace sparsewalk::cli
