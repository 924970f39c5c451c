// The commands on one graph: reverse, mis and aggregate.

#include <numeric>

#include "graph_input.hpp"

namespace sparsewalk::cli {
namespace {

using text::message;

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
