// The transforms that keep a graph's vertices, and change its edges.

#include "formats/duplicates.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

template <class Graph>
raw_csr_of<Graph> merge_rows(const executor_of<Graph>& exec, const Graph& graph,
                             raw_payloads payloads, std::optional<merge_rule> rule) {
  return merged(exec, graph, payloads, rule);
}

template <class Graph>
array_on<Graph, offset_of<Graph>> edges_between_two(const executor_of<Graph>& exec,
                                                    const Graph& graph) {
  using index = index_of<Graph>;
  return select_edges(exec, graph,
                      [] SPARSEWALK_LAMBDA(index source, index target, std::size_t /*edge*/) {
                        return source != target;
                      });
}

template <class Graph>
raw_csr_of<Graph> drop_self_loops(const executor_of<Graph>& exec, const Graph& graph,
                                  raw_payloads payloads) {
  return with_edges(exec, graph, edges_between_two(exec, graph), payloads);
}

template <class Graph>
raw_csr_of<Graph> add_reverses(const executor_of<Graph>& exec, const Graph& graph,
                               raw_payloads payloads, std::optional<merge_rule> rule) {
  using index = index_of<Graph>;
  using offset = offset_of<Graph>;
  check_square(graph.num_rows, graph.num_columns);
  const auto mirrored = edges_between_two(exec, graph);
  const std::size_t given = graph.num_edges();
  const std::size_t count = given + mirrored.size();
  if (!std::in_range<offset>(count))
    throw invalid_input("before they are merged, the ", count,
                        " edges of both directions are more than the offset type holds");

  const auto rows = csr_sources(exec, graph);
  const index* row = rows.data();
  const offset* original = mirrored.data();
  const auto sources = tabulate<index>(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return at < given ? row[at] : graph.targets[original[at - given]];
  });
  const auto targets = tabulate<index>(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return at < given ? graph.targets[at] : row[original[at - given]];
  });
  const auto origin_of = [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return at < given ? static_cast<offset>(at) : original[at - given];
  };
  const auto both_ways =
      gathered(exec, tabulate<offset>(exec, payloads.size > 0 ? count : 0, origin_of), payloads);
  const with_types_of<coo_view, Graph> edges{graph.num_rows, graph.num_rows, sources.view(),
                                             targets.view()};
  return merged(exec, edges, payloads.in(both_ways), rule);
}

template <class Graph>
array_on<Graph, offset_of<Graph>> count_edges(const executor_of<Graph>& exec, const Graph& graph,
                                              bool by_column) {
  auto degrees = filled(exec, by_column ? graph.num_columns : graph.num_rows, offset_of<Graph>{0});
  const auto counts = degrees.view();
  if (by_column) {
    for_each(exec, graph.targets, [=] SPARSEWALK_LAMBDA(std::size_t target) {
      atomic_ref(counts[target]).fetch_add(1);
    });
  } else {
    tabulate_into(exec, counts, [=] SPARSEWALK_LAMBDA(std::size_t row) {
      return graph.offsets[row + 1] - graph.offsets[row];
    });
  }
  exec.wait();
  return degrees;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(merge_rows, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(drop_self_loops, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(add_reverses, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(count_edges, csr_pattern)

}  // namespace sparsewalk::detail
