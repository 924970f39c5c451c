#pragma once

// The flags of bfs, components, shortest-paths, page-rank and rcm.

#include "flags/graphs.hpp"

namespace sparsewalk::cli {

inline CLI::App& add_analysis(CLI::App& app, analysis_request& request, const std::string& name,
                              const std::string& help, const std::string& example_flags = "") {
  CLI::App& command = *app.add_subcommand(name, help);
  add_graph_input(command, request);
  add_vertex_output(command, request);
  command.final_callback([&] { check_files({request.input}, request.output); });
  command.footer(R"(Example:
  printf 'from,to\nhome,news\nnews,story\n' | sparsewalk )" +
                 name + " - " + example_flags + "-o result.csv");
  return command;
}

/// For the commands that follow the edges' directions.
inline CLI::Option& add_sources(CLI::App& command, analysis_request& request,
                                const std::string& help) {
  add_symmetrize(command, request.symmetrize);
  return *command
              .add_option("--from", request.sources,
                          help + ", named as in the input; repeat it for several")
              ->type_name("VERTEX")
              ->allow_extra_args(false);
}

inline CLI::App& add_bfs(CLI::App& app, analysis_request& request) {
  CLI::App& bfs = add_analysis(app, request, "bfs",
                               "Count the edges from a vertex to each other one", "--from home ");
  add_sources(bfs, request, "Where to start").required();
  bfs.add_flag("--parents", request.parents, "Also write each vertex's parent");
  return bfs;
}

inline CLI::App& add_components(CLI::App& app, analysis_request& request) {
  return add_analysis(app, request, "components",
                      "Number the connected components, whatever the directions");
}

inline CLI::App& add_shortest_paths(CLI::App& app, analysis_request& request) {
  CLI::App& paths =
      add_analysis(app, request, "shortest-paths",
                   "Add up the weights from a vertex to each other one", "--from home ");
  add_sources(paths, request, "Where to start").required();
  return paths;
}

inline CLI::App& add_page_rank(CLI::App& app, analysis_request& request) {
  CLI::App& ranks = add_analysis(app, request, "page-rank", "Rank the vertices by PageRank");
  add_sources(ranks, request, "Where jumps end, if not anywhere");
  ranks.add_option("--damping", request.damping, "The chance of following an edge")
      ->capture_default_str();
  ranks
      .add_option("--tolerance", request.tolerance,
                  "The last step's change, summed over the vertices")
      ->capture_default_str();
  add_count(ranks, "--max-iterations", request.max_iterations, "It fails if it needs more");
  return ranks;
}

inline CLI::App& add_rcm(CLI::App& app, analysis_request& request) {
  return add_analysis(app, request, "rcm", "List the vertices in reverse Cuthill-McKee order");
}

}  // namespace sparsewalk::cli
