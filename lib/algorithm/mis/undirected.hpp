#pragma once

// Makes a user's graph into the symmetric one that independent sets are defined on.

#include <optional>

#include "formats/assembly.hpp"
#include "runtime/hash.hpp"
#include "sparsewalk/algorithm/independent_set.hpp"
#include "sparsewalk/primitives/neighbours.hpp"

namespace sparsewalk::detail {

/// The row is sorted, and has no parallel edges.
template <class Graph>
SPARSEWALK_HOST_DEVICE std::uint32_t count_neighbours(const Graph& graph, index_of<Graph> row) {
  return graph.offsets[row + 1] - graph.offsets[row] - (has_edge(graph, row, row) ? 1 : 0);
}

/// Whether every edge comes as often as its reverse. A hash of its ends is added for one direction
/// and subtracted for the other, so a graph that is not so passes with a chance of 2^-64.
template <class Graph>
bool edges_pair_up(const executor_of<Graph>& exec, const Graph& graph) {
  const auto signed_hash = [] SPARSEWALK_LAMBDA(vertex_id source, vertex_id target,
                                                std::size_t /*edge*/) {
    const std::uint64_t hash =
        hash_step(0, std::uint64_t{min(source, target)} << 32 | max(source, target));
    return source == target ? 0 : source < target ? hash : 0 - hash;
  };
  return transform_reduce_edges(exec, graph, std::uint64_t{0}, plus{}, signed_hash) == 0;
}

/// The rows are sorted.
template <class Graph>
void refuse_one_way_edges(const executor_of<Graph>& exec, const Graph& graph) {
  using index = index_of<Graph>;
  const auto one_way =
      select_edges(exec, graph, [=] SPARSEWALK_LAMBDA(index from, index to, std::size_t /*edge*/) {
        return !has_edge(graph, to, from);
      });
  if (one_way.empty()) return;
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
  return with_edges(exec, graph, select_edges(exec, graph, is_kept), {});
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
    const bool is_in_doubt =
        options.one_way != one_way_edges::assume_none && !edges_pair_up(exec, graph);
    if (is_in_doubt && options.one_way == one_way_edges::symmetrize)
      replace(add_reverses(exec, graph, {}, merge_rule::first));
    const bool needs_degrees =
        options.order == vertex_order::degree || options.order == vertex_order::degree_then_random;
    if ((is_in_doubt || needs_degrees) && graph.order != row_order::sorted_unique)
      replace(merge_rows(exec, graph, {}, merge_rule::first));
    if (is_in_doubt && options.one_way == one_way_edges::refuse) refuse_one_way_edges(exec, graph);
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
