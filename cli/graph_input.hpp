#pragma once

#include "commands.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {

/// What a command does with its input: `reverse` moves the values, and the others need one graph.
enum class weight_use { carried, ignored, added };

/// Runs `work(exec, graph, metadata)` with the input in the chosen backend's memory.
template <class Work>
void with_graph(const matrix_request& request, const backend_flags& backend, weight_use use,
                Work work) {
  const any_executor chosen = choose_backend(backend);
  const std::string& input = request.input;
  matrix_read_options reading = request.reading;
  reading.threads = backend.threads;
  reading.structure_only = use == weight_use::ignored;
  reading.uses_weights = use == weight_use::added;
  reading.as_one_graph = use != weight_use::carried;
  const matrix_file file = read_matrix(input, reading);
  say_all(input, file.notices);
  try {
    std::visit([&](const auto& exec) { work(exec, copy_to(exec, file.graph), file.metadata); },
               chosen);
  } catch (const one_way_edge_error& fault) {
    const std::string source = file.metadata.name_of(fault.source);
    const std::string target = file.metadata.name_of(fault.target);
    throw invalid_input(shown_name(input), " is not symmetric: it has the edge ", source, " -> ",
                        target, ", but not ", target, " -> ", source,
                        "; --symmetrize takes every edge both ways");
  } catch (const weight_error& fault) {
    throw invalid_input(shown_name(input), ": ",
                        weight_error::describe(file.metadata.name_of(fault.source),
                                               file.metadata.name_of(fault.target), fault.weight));
  }
}

}  // namespace sparsewalk::cli
