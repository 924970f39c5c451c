// Aggregation for multigrid, as in Bell, Dalton and Olson (2012): the members of a distance-k
// maximal independent set are roots, and every other vertex joins one within k edges. The coarse
// graph renames the ends of each edge to their aggregates, and merges what is then parallel.

#include "algorithm/mis/members.hpp"
#include "algorithm/mis/nearest_roots.hpp"
#include "formats/renaming.hpp"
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

  // Vertices that are in no aggregate get a last row, which is then cut off.
  const auto keys =
      tabulate<index>(exec, aggregate_of.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
        return aggregate_of[at] < 0 ? size : aggregate_of[at];
      });
  const auto vertices = tabulate<index>(exec, keys.size(), converted_to<index>{});
  const grouping<index, index> by_key{keys.size(), keys.data(), erased_count<index>(count + 1),
                                      vertices.data()};
  const auto groups = grouped(exec, by_key, graph.num_rows, {}, row_order::unknown);
  const renaming<index, typename Graph::space> names{
      aggregate_of, first_rows(exec, groups.pattern(), size), options.keep_self_loops};
  return renamed(exec, graph, payloads, names, rule);
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_aggregates, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(contract_aggregates, csr_pattern)

}  // namespace sparsewalk::detail
