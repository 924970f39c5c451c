#pragma once

// The steps from which conversions and transforms build CSR graphs. Each takes patterns.

#include <utility>

#include "formats/payloads.hpp"
#include "sparsewalk/graph/transform.hpp"
#include "sparsewalk/primitives/edges.hpp"

namespace sparsewalk::detail {

/// A CSR or COO graph's edges, to be grouped by their targets.
template <class Graph>
grouping<index_of<Graph>, offset_of<Graph>> by_target(const Graph& graph) {
  const std::size_t edges = graph.num_edges();
  if constexpr (Graph::format == graph_format::csr) {
    return {edges,   graph.targets.data(), graph.num_columns,
            nullptr, graph.offsets.data(), graph.num_rows};
  } else {
    return {edges, graph.targets.data(), graph.num_columns, graph.sources.data()};
  }
}

/// The graph with a row for each key, and the values as its targets.
template <class Executor, class Index, class Offset>
raw_csr<Index, Offset, typename Executor::space> grouped(const Executor& exec,
                                                         grouping<Index, Offset> job,
                                                         Index num_values, raw_payloads payloads,
                                                         row_order order) {
  raw_csr<Index, Offset, typename Executor::space> graph{
      job.num_keys,
      num_values,
      {exec, std::size_t{1} + job.num_keys},
      {exec, job.count},
      {exec, checked_product(job.count, payloads.size)},
      order};
  job.out_offsets = graph.offsets.data();
  job.out_values = graph.targets.data();
  group_with_payloads(exec, job, payloads, graph.payloads.data());
  return graph;
}

/// CSR with sorted rows, from CSR or COO in any order: the reverse of the reverse.
template <class Executor, class Graph>
auto sorted(const Executor& exec, const Graph& graph, raw_payloads payloads) {
  const auto reversed =
      grouped(exec, by_target(graph), graph.num_rows, payloads, row_order::unknown);
  const row_order order = graph.order == row_order::sorted_unique ? graph.order : row_order::sorted;
  return grouped(exec, by_target(reversed.pattern()), graph.num_columns,
                 payloads.in(reversed.payloads), order);
}

/// An edge's source and target, for a message. Waits.
template <class Graph>
std::pair<std::size_t, std::size_t> ends_of(const executor_of<Graph>& exec, const Graph& graph,
                                            offset_of<Graph> edge) {
  const auto is_past = [=] SPARSEWALK_LAMBDA(offset_of<Graph> offset) { return offset > edge; };
  return {find_if(exec, graph.offsets, is_past) - 1, fetch(exec, graph.targets.data() + edge)};
}

/// Apart from `select_edges`, so that CUB's selection is not compiled again for each predicate.
template <class Position, class Executor>
array_on<Executor, Position> positions_of(const Executor& exec, const std::uint8_t* mask,
                                          std::size_t count) {
  return copy_if(exec, static_cast<Position>(count),
                 [=] SPARSEWALK_LAMBDA(Position at) { return mask[at] != 0; });
}

/// The edges for which `keep(source, target, edge)` holds, ascending.
template <class Graph, class Keep>
array_on<Graph, offset_of<Graph>> select_edges(const executor_of<Graph>& exec, const Graph& graph,
                                               Keep keep) {
  using index = index_of<Graph>;
  array_on<Graph, std::uint8_t> flags(exec, graph.num_edges());
  std::uint8_t* is_kept = flags.data();
  for_each_edge(exec, graph,
                [=] SPARSEWALK_LAMBDA(index source, index target, offset_of<Graph> edge) {
                  is_kept[edge] = keep(source, target, edge);
                });
  return positions_of<offset_of<Graph>>(exec, is_kept, flags.size());
}

/// The graph of some ascending edges.
template <class Graph, class Offset>
raw_csr_of<Graph> with_edges(const executor_of<Graph>& exec, const Graph& graph,
                             const array_on<Graph, Offset>& edges, raw_payloads payloads) {
  const auto kept = edges.view();
  auto offsets =
      tabulate<Offset>(exec, graph.offsets.size(), [=] SPARSEWALK_LAMBDA(std::size_t row) {
        // A row's edges have moved down by no more than were dropped, which narrows the search.
        const std::size_t old = graph.offsets[row];
        const std::size_t first = old - min(old, graph.num_edges() - kept.size());
        return partition_point(first, min(old, kept.size()),
                               [&](std::size_t at) { return kept[at] < graph.offsets[row]; });
      });
  return {graph.num_rows,
          graph.num_columns,
          std::move(offsets),
          retype<index_of<Graph>>(gathered(exec, edges, raw(graph.targets))),
          gathered(exec, edges, payloads),
          graph.order};
}

}  // namespace sparsewalk::detail
