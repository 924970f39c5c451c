#pragma once

// Makes a user's graph into the symmetric one that independent sets are defined on.

#include <optional>

#include "formats/duplicates.hpp"
#include "sparsewalk/algorithm/independent_set.hpp"

namespace sparsewalk::detail {

/// The graph's rows are sorted and have no parallel edges, so if it is symmetric it is its reverse.
template <class Index, class Offset, class Space>
void check_symmetry(const executor_for<Space>& exec,
                    const csr_pattern<Index, Offset, Space>& graph) {
  const Offset* offsets = graph.offsets.data();
  const Index* targets = graph.targets.data();
  const auto reversed = grouped(exec, by_target(graph), graph.num_rows, {}, graph.order);
  const Index* sources = reversed.targets.data();
  // Equal targets have equal counts of each vertex, and so equal offsets.
  if (find_index(
          exec, graph.num_edges(), SPARSEWALK_LAMBDA(std::size_t edge) {
            return targets[edge] != sources[edge];
          }) == graph.num_edges())
    return;
  const auto one_way = select_edges(
      exec, graph, SPARSEWALK_LAMBDA(Index row, std::size_t edge) {
        const Offset end = offsets[targets[edge] + 1];
        const Offset back = partition_point(offsets[targets[edge]], end,
                                            [&](Offset each) { return targets[each] < row; });
        return back == end || targets[back] != row;
      });
  const auto [source, target] = ends_of(exec, graph, fetch(exec, one_way.data()));
  throw one_way_edge_error(source, target);
}

template <class Index, class Offset, class Space>
raw_csr<Index, Offset, Space> without_removed(const executor_for<Space>& exec,
                                              const csr_pattern<Index, Offset, Space>& graph,
                                              const std::uint8_t* mask) {
  const Index* targets = graph.targets.data();
  return subgraph(exec, graph,
                  select_edges(
                      exec, graph,
                      SPARSEWALK_LAMBDA(Index row, std::size_t edge) {
                        return mask[row] != 0 && mask[targets[edge]] != 0;
                      }),
                  {});
}

/// Removed vertices keep their numbers, and have no edges.
template <class Index, class Offset, class Space>
class undirected {
 public:
  undirected(const executor_for<Space>& executor, const csr_pattern<Index, Offset, Space>& given,
             std::uint64_t hops, const independent_set_options<Space>& options)
      : exec(executor),
        graph(given),
        vertices(static_cast<std::uint32_t>(given.num_rows)),
        k(static_cast<std::uint32_t>(min<std::uint64_t>(hops, vertices))) {
    check_square(graph.num_rows, graph.num_columns);
    if (!std::in_range<std::int32_t>(graph.num_rows))
      throw invalid_input(
          message("independent sets need fewer than 2^31 vertices, not ", graph.num_rows));
    if (!options.mask.empty()) {
      check_length("the mask", options.mask.size(), vertices);
      mask = options.mask.data();
      replace(without_removed(exec, graph, mask));
    }
    if (options.one_way == one_way_edges::symmetrize)
      replace(transforms<Index, Offset, Space>::symmetrize(exec, graph, {}, merge_rule::first));
    const bool is_checked = options.one_way == one_way_edges::refuse;
    if ((is_checked || options.order == vertex_order::degree) &&
        graph.order != row_order::sorted_unique) {
      replace(
          transforms<Index, Offset, Space>::merge_duplicates(exec, graph, {}, merge_rule::first));
    }
    if (is_checked) check_symmetry(exec, graph);
  }

  executor_for<Space> exec;
  csr_pattern<Index, Offset, Space> graph;
  std::uint32_t vertices;
  /// No path is longer than the number of vertices.
  std::uint32_t k;
  const std::uint8_t* mask = nullptr;

 private:
  void replace(raw_csr<Index, Offset, Space> next) {
    graph = copy_.emplace(std::move(next)).pattern();
  }

  std::optional<raw_csr<Index, Offset, Space>> copy_;
};

}  // namespace sparsewalk::detail
