#pragma once

#include "sparsewalk/algorithm/aggregate.hpp"
#include "algorithm/mis/members.hpp"

namespace sparsewalk::detail {

template <class Index, class Offset, class Space>
array<Index, Space> without_isolated(const undirected<Index, Offset, Space>& on,
                                     const array<Index, Space>& vertices) {
  const Offset* offsets = on.graph.offsets.data();
  const Index* targets = on.graph.targets.data();
  const Index* listed = vertices.data();
  const auto kept = select_indices<Index>(
      on.exec, vertices.size(), SPARSEWALK_LAMBDA(std::size_t at) {
        for (Offset edge = offsets[listed[at]]; edge < offsets[listed[at] + 1]; ++edge) {
          if (targets[edge] != listed[at]) return true;
        }
        return false;
      });
  return retype<Index>(gathered(on.exec, kept, raw(vertices.view())));
}

template <class Index, class Offset, class Space>
aggregation<Index, Space> aggregations<Index, Offset, Space>::find(
    const executor_for<Space>& exec, const csr& graph, std::uint64_t k,
    const aggregate_options<Space>& options) {
  const undirected on(exec, graph, k, options.set);
  const auto priorities = make_priorities(exec, on.graph, options.set);
  auto roots = select_members(on, priorities).members;
  if (!options.keep_isolated) roots = without_isolated(on, roots);
  auto joined =
      spread_from(on, std::as_const(roots).view(), table_of(priorities, on.vertices), options.join);

  const Index* root = roots.data();
  const std::uint64_t* keys = joined.keys.data();
  array<Index, Space> numbers(exec, on.vertices);
  Index* number_of = numbers.data();
  for_each_index(
      exec, roots.size(), SPARSEWALK_LAMBDA(std::size_t number) {
        number_of[root[number]] = static_cast<Index>(number);
      });
  auto aggregate_of = tabulate<Index>(
      exec, on.vertices, SPARSEWALK_LAMBDA(std::size_t vertex) {
        return keys[vertex] != 0 ? number_of[vertex_of_key(keys[vertex])] : Index{-1};
      });
  exec.wait();
  return {std::move(aggregate_of), std::move(roots)};
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> aggregations<Index, Offset, Space>::coarsen(
    const executor_for<Space>& exec, const csr& graph, raw_payloads weights,
    span<const Index, Space> aggregate_of, std::size_t count, const coarsen_options& options) {
  check_square(graph.num_rows, graph.num_columns);
  check_length("aggregate_of", aggregate_of.size(), graph.num_rows);
  const Index size = erased_count<Index>(count);
  const Index* coarse = aggregate_of.data();
  const std::size_t fault = find_index(
      exec, aggregate_of.size(), SPARSEWALK_LAMBDA(std::size_t vertex) {
        return coarse[vertex] < -1 || coarse[vertex] >= size;
      });
  if (fault < aggregate_of.size())
    throw invalid_input(message("vertex ", fault, " is in aggregate ", fetch(exec, coarse + fault),
                                ", but there are ", size));

  const Index* targets = graph.targets.data();
  const bool keeps_loops = options.keep_self_loops;
  auto kept = subgraph(exec, graph,
                       select_edges(
                           exec, graph,
                           SPARSEWALK_LAMBDA(Index row, std::size_t edge) {
                             const Index from = coarse[row];
                             const Index to = coarse[targets[edge]];
                             return from >= 0 && to >= 0 && (keeps_loops || from != to);
                           }),
                       weights);
  array<Index, Space> sources(exec, kept.targets.size());
  Index* from = sources.data();
  Index* to = kept.targets.data();
  for_each_edge(
      exec, kept.pattern(), SPARSEWALK_LAMBDA(Index row, std::size_t edge) {
        from[edge] = coarse[row];
        to[edge] = coarse[to[edge]];
      });
  return merged(exec,
                coo_pattern<Index, Offset, Space>{size, size, sources.view(), kept.targets.view()},
                moved_to(weights, kept.payloads), merge_rule::sum);
}

}  // namespace sparsewalk::detail
