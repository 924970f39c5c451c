#pragma once

// Makes a user's graph into the symmetric one that independent sets are defined on.

#include <optional>

#include "formats/assembly.hpp"
#include "sparsewalk/algorithm/independent_set.hpp"

namespace sparsewalk::detail {

/// Whether a row, which is sorted, has this target.
template <class Graph>
SPARSEWALK_HOST_DEVICE bool has_edge(const Graph& graph, index_of<Graph> row,
                                     index_of<Graph> target) {
  const auto end = graph.offsets[row + 1];
  const auto found = partition_point(
      graph.offsets[row], end, [&](std::size_t edge) { return graph.targets[edge] < target; });
  return found < end && graph.targets[found] == target;
}

/// The graph's rows are sorted and have no parallel edges, so if it is symmetric it is its reverse.
template <class Graph>
void check_symmetry(const executor_of<Graph>& exec, const Graph& graph) {
  using index = index_of<Graph>;
  const auto reversed = grouped(exec, by_target(graph), graph.num_rows, {}, graph.order);
  const index* sources = reversed.targets.data();
  // If the targets are equal, each vertex is as often among them, so the offsets are equal too.
  const auto differs = [=] SPARSEWALK_LAMBDA(std::size_t edge) {
    return graph.targets[edge] != sources[edge];
  };
  if (find_if(exec, graph.num_edges(), differs) == graph.num_edges()) return;
  const auto one_way =
      select_edges(exec, graph, [=] SPARSEWALK_LAMBDA(index from, index to, std::size_t /*edge*/) {
        return !has_edge(graph, to, from);
      });
  const auto [source, target] = ends_of(exec, graph, fetch(exec, one_way.data()));
  throw one_way_edge_error(source, target);
}

template <class Graph>
raw_csr_of<Graph> without_removed(const executor_of<Graph>& exec, const Graph& graph,
                                  const std::uint8_t* mask) {
  const auto is_kept = [=] SPARSEWALK_LAMBDA(std::size_t source, std::size_t target,
                                             std::size_t /*edge*/) {
    return mask[source] != 0 && mask[target] != 0;
  };
  return subgraph(exec, graph, select_edges(exec, graph, is_kept), {});
}

/// A symmetric graph, and what a search on it needs. Removed vertices keep their numbers, and have
/// no edges.
template <class Graph>
class undirected {
 public:
  undirected(const executor_of<Graph>& executor, const Graph& given, std::uint64_t hops,
             const set_options_for<Graph>& options)
      : exec(executor),
        graph(given),
        vertices(static_cast<std::uint32_t>(given.num_rows)),
        k(static_cast<std::uint32_t>(min<std::uint64_t>(hops, vertices))) {
    check_searchable(graph);
    if (!options.mask.empty()) {
      check_length("the mask", options.mask.size(), vertices);
      mask = options.mask.data();
      replace(without_removed(exec, graph, mask));
    }
    if (options.one_way == one_way_edges::symmetrize)
      replace(add_reverses(exec, graph, {}, merge_rule::first));
    const bool is_checked = options.one_way == one_way_edges::refuse;
    if ((is_checked || options.order == vertex_order::degree) &&
        graph.order != row_order::sorted_unique)
      replace(merge_rows(exec, graph, {}, merge_rule::first));
    if (is_checked) check_symmetry(exec, graph);
  }

  executor_of<Graph> exec;
  Graph graph;
  std::uint32_t vertices;
  /// At most the number of vertices, since no path is longer.
  std::uint32_t k;
  const std::uint8_t* mask = nullptr;

 private:
  void replace(raw_csr_of<Graph> next) { graph = copy_.emplace(std::move(next)).pattern(); }

  std::optional<raw_csr_of<Graph>> copy_;
};

}  // namespace sparsewalk::detail
