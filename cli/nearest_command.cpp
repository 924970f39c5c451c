#include "model_table.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {

void run_nearest(const nearest_request& request, const backend_flags& backend) {
  const any_executor exec = choose_backend(backend);
  const auto open = [&](const std::string& path, const std::string& column) {
    return model_table({path, "", request.reading, {column}, {}});
  };
  const model_table queries = open(request.query, request.query_smiles);
  const model_table library = open(request.library, request.reading.smiles_column);
  const auto graphs_of = [](const table_block& block) {
    return block.inputs[0].graphs.value();  // NOLINT(bugprone-unchecked-optional-access): it checks
  };
  // A library is read once, so the queries are kept.
  std::vector<table_block> asked;
  queries.for_each_block([&](const auto& /*all*/, const table_block& block,
                             const auto& /*progress*/) { asked.push_back(block); });

  std::optional<marginalized_kernel> kernel;
  if (request.kernel.vertex.is_given() || request.kernel.edge.is_given()) kernel = request.kernel;
  std::vector<nearest_graphs> found(asked.size());
  library.for_each_block(
      [&](const auto& /*all*/, const table_block& block, const model_progress& progress) {
        if (block.usable.empty()) return;
        if (!kernel) kernel = search_kernel(graphs_of(block));
        std::visit(
            [&](const auto& chosen) {
              const auto graphs = copy_to(chosen, graphs_of(block));
              for (std::size_t at = 0; at < asked.size(); ++at) {
                nearest_graphs own =
                    nearest(chosen, copy_to(chosen, graphs_of(asked[at])), graphs, request.k,
                            *kernel, {.progress = std::bind_front(progress, "pairs")});
                for (std::size_t& match : own.matches) match = block.usable[match];
                found[at].add(own, 0, request.k);
              }
            },
            exec);
      });
  if (found[0].k < request.k) say(text::message("the library has only ", found[0].k, " graphs"));

  table_file file(request.output);
  std::vector<std::string> header{"query", "rank", "match", "similarity"};
  if (request.titles) header.insert(header.end(), {"query_title", "match_title"});
  file.add_row(header);
  for (std::size_t block = 0; block < asked.size(); ++block) {
    const auto& [count, k, matches, similarities] = found[block];
    for (std::size_t at = 0; at < matches.size(); ++at) {
      const std::size_t query = asked[block].usable[at / k];
      std::vector cells{std::to_string(query), std::to_string(at % k), std::to_string(matches[at]),
                        text::exact_text(similarities[at])};
      if (request.titles)
        cells.insert(cells.end(), {queries.file().record(query).title,
                                   library.file().record(matches[at]).title});
      file.add_row(cells);
    }
  }
  say_all(request.output, file.commit());
}

}  // namespace sparsewalk::cli
