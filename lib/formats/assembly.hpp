#pragma once

// The steps from which conversions and transforms build CSR graphs.

#include <utility>

#include "formats/payloads.hpp"

namespace sparsewalk::detail {

template <class Index, class Offset, class Space>
grouping<Index, Offset> by_target(const csr_pattern<Index, Offset, Space>& graph) {
  return {.count = graph.num_edges(),
          .keys = graph.targets.data(),
          .num_keys = graph.num_columns,
          .row_offsets = graph.offsets.data(),
          .num_rows = graph.num_rows};
}

template <class Index, class Offset, class Space>
grouping<Index, Offset> by_target(const coo_pattern<Index, Offset, Space>& graph) {
  return {.count = graph.num_edges(),
          .keys = graph.targets.data(),
          .num_keys = graph.num_columns,
          .values = graph.sources.data()};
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
                 moved_to(payloads, reversed.payloads), order);
}

template <class Index, class Offset, class Space>
array<Index, Space> list_sources(const executor_for<Space>& exec,
                                 const csr_pattern<Index, Offset, Space>& graph) {
  array<Index, Space> sources(exec, graph.num_edges());
  Index* out = sources.data();
  for_each_edge(exec, graph, SPARSEWALK_LAMBDA(Index row, std::size_t edge) { out[edge] = row; });
  return sources;
}

/// An edge's source and target, for a message. Waits.
template <class Index, class Offset, class Space>
std::pair<std::size_t, std::size_t> ends_of(const executor_for<Space>& exec,
                                            const csr_pattern<Index, Offset, Space>& graph,
                                            std::size_t edge) {
  const Offset* offsets = graph.offsets.data();
  return {find_index(
              exec, graph.num_rows,
              SPARSEWALK_LAMBDA(std::size_t row) {
                return static_cast<std::size_t>(offsets[row + 1]) > edge;
              }),
          fetch(exec, graph.targets.data() + edge)};
}

/// The edges for which `keep(row, edge)` holds.
template <class Index, class Offset, class Space, class Keep>
array<Offset, Space> select_edges(const executor_for<Space>& exec,
                                  const csr_pattern<Index, Offset, Space>& graph, Keep keep) {
  array<bool, Space> flags(exec, graph.num_edges());
  bool* is_kept = flags.data();
  for_each_edge(
      exec, graph,
      SPARSEWALK_LAMBDA(Index row, std::size_t edge) { is_kept[edge] = keep(row, edge); });
  return select_indices<Offset>(
      exec, flags.size(), SPARSEWALK_LAMBDA(std::size_t edge) { return is_kept[edge]; });
}

/// The graph of some ascending edges.
template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> subgraph(const executor_for<Space>& exec,
                                       const csr_pattern<Index, Offset, Space>& graph,
                                       const array<Offset, Space>& edges, raw_payloads payloads) {
  const Offset* kept = edges.data();
  const std::size_t count = edges.size();
  auto offsets = tabulate<Offset>(
      exec, graph.offsets.size(), SPARSEWALK_LAMBDA(std::size_t row) {
        // No more edges than this were dropped, which narrows the search.
        const std::size_t old = graph.offsets.data()[row];
        const std::size_t first = old - min(old, graph.num_edges() - count);
        return static_cast<Offset>(partition_point(first, min(old, count), [&](std::size_t at) {
          return static_cast<std::size_t>(kept[at]) < old;
        }));
      });
  auto targets = tabulate<Index>(
      exec, count, SPARSEWALK_LAMBDA(std::size_t at) { return graph.targets.data()[kept[at]]; });
  return {graph.num_rows,
          graph.num_columns,
          std::move(offsets),
          std::move(targets),
          gathered(exec, edges, payloads),
          graph.order};
}

}  // namespace sparsewalk::detail
