#pragma once

#include "formats/duplicates.hpp"
#include "primitives/atomics.hpp"

namespace sparsewalk::detail {

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> transforms<Index, Offset, Space>::sort_rows(const executor_type& exec,
                                                                          const csr& graph,
                                                                          raw_payloads payloads) {
  if (graph.order == row_order::unknown) return sorted(exec, graph, payloads);
  return conversions<Index, Offset, Space>::to_csr(exec, graph, payloads);
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> transforms<Index, Offset, Space>::merge_duplicates(
    const executor_type& exec, const csr& graph, raw_payloads payloads, merge_rule rule) {
  return merged(exec, graph, payloads, rule);
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> transforms<Index, Offset, Space>::symmetrize(
    const executor_type& exec, const csr& graph, raw_payloads payloads, merge_rule rule) {
  check_square(graph.num_rows, graph.num_columns);
  const std::size_t given = graph.num_edges();
  const auto rows = list_sources(exec, graph);
  const Index* from = rows.data();
  const Index* to = graph.targets.data();
  const auto mirrors = select_indices<Offset>(
      exec, given, SPARSEWALK_LAMBDA(std::size_t edge) { return from[edge] != to[edge]; });
  const Offset* mirrored = mirrors.data();
  const std::size_t count = given + mirrors.size();
  if (!std::in_range<Offset>(count))
    throw invalid_input(message("before they are merged, the ", count,
                                " edges of both directions are more than the offset type holds"));

  const auto sources = tabulate<Index>(
      exec, count, SPARSEWALK_LAMBDA(std::size_t at) {
        return at < given ? from[at] : to[mirrored[at - given]];
      });
  const auto targets = tabulate<Index>(
      exec, count, SPARSEWALK_LAMBDA(std::size_t at) {
        return at < given ? to[at] : from[mirrored[at - given]];
      });
  const auto both_ways =
      gathered(exec,
               tabulate<Offset>(
                   exec, payloads.size > 0 ? count : 0,
                   SPARSEWALK_LAMBDA(std::size_t at) {
                     return at < given ? static_cast<Offset>(at) : mirrored[at - given];
                   }),
               payloads);
  return merged(exec,
                coo_pattern<Index, Offset, Space>{graph.num_rows, graph.num_rows, sources.view(),
                                                  targets.view()},
                moved_to(payloads, both_ways), rule);
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> transforms<Index, Offset, Space>::remove_self_loops(
    const executor_type& exec, const csr& graph, raw_payloads payloads) {
  const Index* targets = graph.targets.data();
  return subgraph(
      exec, graph,
      select_edges(
          exec, graph,
          SPARSEWALK_LAMBDA(Index row, std::size_t edge) { return targets[edge] != row; }),
      payloads);
}

template <class Index, class Offset, class Space>
array<Offset, Space> transforms<Index, Offset, Space>::out_degrees(const executor_type& exec,
                                                                   const csr& graph) {
  const Offset* offsets = graph.offsets.data();
  return tabulate<Offset>(
      exec, graph.num_rows,
      SPARSEWALK_LAMBDA(std::size_t row) { return offsets[row + 1] - offsets[row]; });
}

template <class Index, class Offset, class Space>
array<Offset, Space> transforms<Index, Offset, Space>::in_degrees(const executor_type& exec,
                                                                  const csr& graph) {
  auto degrees = filled(exec, graph.num_columns, Offset{0});
  Offset* counts = degrees.data();
  const Index* targets = graph.targets.data();
  for_each_index(
      exec, graph.num_edges(),
      SPARSEWALK_LAMBDA(std::size_t edge) { atomic_add(counts[targets[edge]], 1); });
  return degrees;
}

}  // namespace sparsewalk::detail
