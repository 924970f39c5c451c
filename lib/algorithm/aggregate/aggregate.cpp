// Aggregation for multigrid, as in Bell, Dalton and Olson (2012): the members of a distance-k
// maximal independent set are roots, and every other vertex joins one within k edges. The coarse
// graph renames the ends of each edge to their aggregates, and merges what is then parallel.

#include "algorithm/mis/members.hpp"
#include "algorithm/mis/nearest_roots.hpp"
#include "formats/duplicates.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Graph>
aggregation_of<Graph> find_aggregates(const executor_of<Graph>& exec, const Graph& graph,
                                      std::uint64_t k,
                                      const aggregate_options<typename Graph::space>& options) {
  using index = index_of<Graph>;
  const undirected on(exec, graph, k, options.set);
  auto ranks = rank_vertices(on, options.set);
  auto roots = select_members(on, ranks).members;
  const Graph rows = on.graph;
  const auto has_neighbour = [=] SPARSEWALK_LAMBDA(index root) {
    for (auto edge = rows.offsets[root]; edge < rows.offsets[root + 1]; ++edge) {
      if (rows.targets[edge] != root) return true;
    }
    return false;
  };
  if (!options.keep_isolated) roots = copy_if(exec, roots, has_neighbour);
  const auto root = std::as_const(roots).view();
  const auto joined = find_nearest_roots(on, root, ranks.table(), options.join);

  array_on<Graph, index> numbers(exec, on.vertices);
  index* number_of = numbers.data();
  for_each(exec, root.size(),
           [=] SPARSEWALK_LAMBDA(index number) { number_of[root[number]] = number; });
  const std::uint64_t* keys = joined.keys.data();
  auto aggregate_of = tabulate<index>(exec, on.vertices, [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
    return keys[vertex] != 0 ? number_of[vertex_of_key(keys[vertex])] : -1;
  });
  exec.wait();
  return {std::move(aggregate_of), std::move(roots)};
}

template <class Graph>
raw_csr_of<Graph> contract_aggregates(
    const executor_of<Graph>& exec, const Graph& graph, raw_payloads payloads,
    std::optional<merge_rule> rule, span<const index_of<Graph>, typename Graph::space> aggregate_of,
    std::size_t count, const coarsen_options& options) {
  using index = index_of<Graph>;
  check_square(graph.num_rows, graph.num_columns);
  check_length("aggregate_of", aggregate_of.size(), graph.num_rows);
  const index size = erased_count<index>(count);
  const std::size_t fault = find_if(exec, aggregate_of, [=] SPARSEWALK_LAMBDA(index number) {
    return number < -1 || number >= size;
  });
  if (fault < aggregate_of.size())
    throw invalid_input("vertex ", fault, " is in aggregate ",
                        fetch(exec, aggregate_of.data() + fault), ", but there are ", size);

  const auto is_kept = [=] SPARSEWALK_LAMBDA(index source, index target, std::size_t /*edge*/) {
    const index from = aggregate_of[source];
    const index to = aggregate_of[target];
    return from >= 0 && to >= 0 && (options.keep_self_loops || from != to);
  };
  auto kept = subgraph(exec, graph, select_edges(exec, graph, is_kept), payloads);
  array_on<Graph, index> coarse_sources(exec, kept.targets.size());
  const auto sources = coarse_sources.view();
  const auto targets = kept.targets.view();
  const auto rename = [=] SPARSEWALK_LAMBDA(index source, index target, std::size_t edge) {
    sources[edge] = aggregate_of[source];
    targets[edge] = aggregate_of[target];
  };
  for_each_edge(exec, kept.pattern(), rename);
  return merged(exec, with_types_of<coo_view, Graph>{size, size, sources, targets},
                payloads.in(kept.payloads), rule);
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_aggregates, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(contract_aggregates, csr_pattern)

}  // namespace sparsewalk::detail
