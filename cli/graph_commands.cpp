// The commands on one graph: reverse, mis and aggregate.

#include <numeric>

#include "commands.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

using text::message;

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
  }
}

template <class Executor>
independent_set_options<typename Executor::space> options_for(const Executor& /*exec*/,
                                                              const set_request& request) {
  return {.order = request.order,
          .seed = request.seed,
          .one_way = request.symmetrize ? one_way_edges::symmetrize : one_way_edges::refuse};
}

}  // namespace

void run_reverse(const matrix_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::carried,
             [&](const auto& exec, const auto& graph, const matrix_metadata& metadata) {
               const auto reversed = copy_to(host_executor{}, reverse(exec, graph));
               say_all(request.output, write_matrix(request.output, reversed.view(), metadata));
             });
}

void run_mis(const set_request& request, const backend_flags& backend) {
  with_graph(request, backend, weight_use::ignored,
             [&](const auto& exec, const auto& graph, const matrix_metadata& metadata) {
               const auto set =
                   maximal_independent_set(exec, graph, request.k, options_for(exec, request));
               say_all(request.output,
                       write_vertices(request.output, metadata, to_vector(set.members)));
               say(message(set.size(), " of ", graph.num_rows(), " vertices are members"));
             });
}

void run_aggregate(const set_request& request, const backend_flags& backend) {
  with_graph(
      request, backend, request.coarse.empty() ? weight_use::ignored : weight_use::added,
      [&](const auto& exec, const auto& graph, const matrix_metadata& metadata) {
        const auto aggregates =
            aggregate(exec, graph, request.k, {.set = options_for(exec, request)});
        output_group both;
        if (!request.coarse.empty()) {
          const auto coarse = copy_to(host_executor{}, coarsen(exec, graph, aggregates));
          // With no weights, the sums count edges.
          const value_kind sums =
              metadata.values == value_kind::none ? value_kind::integer : metadata.values;
          say_all(request.coarse, write_matrix(request.coarse, coarse.view(), {.values = sums}));
        }
        std::vector<std::int32_t> vertices(graph.num_rows());
        std::iota(vertices.begin(), vertices.end(), 0);
        say_all(request.output, write_vertices(request.output, metadata, vertices,
                                               to_vector(aggregates.aggregate_of)));
        both.commit();
        say(message(graph.num_rows(), " vertices are in ", aggregates.size(), " aggregates"));
      });
}

}  // namespace sparsewalk::cli
