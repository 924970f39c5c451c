#pragma once

// The searches of one CPU thread. They take over when a grid meets long chains, whatever the
// backend.

#include <algorithm>

#include "algorithm/mis/priority.hpp"
#include "sparsewalk/graph/owner.hpp"
#include "sparsewalk/primitives/select.hpp"

namespace sparsewalk::detail {

/// Vertices by ascending priority, or none to take vertex 0 first.
using ranked_vertices = span<const std::int32_t>;

template <class Body>
void for_each_in_order(std::size_t vertices, ranked_vertices ascending, Body body) {
  if (ascending.empty()) {
    for (vertex_id vertex = 0; vertex < vertices; ++vertex) body(vertex);
  } else {
    for (std::size_t rank = ascending.size(); rank-- > 0;)
      body(static_cast<vertex_id>(ascending[rank]));
  }
}

/// Breadth-first searches of up to k levels.
template <class Graph>
class level_search {
 public:
  level_search(const Graph& graph, std::uint32_t k)
      : offsets_(graph.offsets.data()),
        targets_(graph.targets.data()),
        k_(k),
        queue_(host_executor{}, k > 1 ? graph.num_rows : 0) {}

  /// Calls `enter(target, level)` for each edge met, and goes on from a target if that gives
  /// true, which it may do once for each.
  template <class Enter>
  void from(vertex_id root, Enter enter) {
    vertex_id* end = queue_.data();
    span<const vertex_id> frontier(&root, 1);
    for (std::uint32_t level = 1; level <= k_ && !frontier.empty(); ++level) {
      const vertex_id* begin = end;
      const bool is_last = level == k_;
      for (const vertex_id vertex : frontier) {
        const auto* last = targets_ + offsets_[vertex + 1];
        for (const auto* edge = targets_ + offsets_[vertex]; edge != last; ++edge) {
          const auto target = static_cast<vertex_id>(*edge);
          if (enter(target, level) && !is_last) *end++ = target;
        }
      }
      frontier = {begin, static_cast<std::size_t>(end - begin)};
    }
  }

 private:
  const Graph::offset_type* offsets_;
  const Graph::index_type* targets_;
  std::uint32_t k_;
  array<vertex_id> queue_;
};

/// `reach` is as in `greedy_selection`. A search stops where an earlier one got further.
template <class Reach, class Graph>
array<index_of<Graph>> select_with(const host_executor& exec, const Graph& graph, std::uint32_t k,
                                   ranked_vertices order, span<const std::uint8_t> mask) {
  auto cells = filled(exec, graph.num_rows, Reach{0});
  Reach* reach = cells.data();
  const auto at_member = static_cast<Reach>(k + 1);
  level_search search(graph, k);
  for_each_in_order(cells.size(), order, [=, &search](vertex_id vertex) {
    if (reach[vertex] != 0 || (!mask.empty() && mask[vertex] == 0)) return;
    reach[vertex] = at_member;
    search.from(vertex, [=](vertex_id target, std::uint32_t level) {
      const Reach before = reach[target];
      reach[target] = std::max(before, static_cast<Reach>(at_member - level));
      return before < at_member - level;
    });
  });
  return copy_if(exec, graph.num_rows,
                 [=](std::size_t vertex) { return reach[vertex] == at_member; });
}

/// The commonest serial case, k = 1 from vertex 0 up, needs no search and no second pass.
template <class Index, class Offset>
array<Index> select_by_number(const host_executor& exec, const Offset* offsets,
                              const Index* targets, Index vertices) {
  auto cells = filled(exec, vertices, false);
  bool* is_covered = cells.data();
  array<Index> members(exec, vertices);
  Index* next = members.data();
  for (Index vertex = 0; vertex < vertices; ++vertex) {
    if (is_covered[vertex]) continue;
    *next++ = vertex;
    for (Offset edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge)
      is_covered[targets[edge]] = true;
  }
  const std::size_t size = next - members.data();
  return array_access::reuse<Index>(std::move(members), size);
}

/// The members, ascending.
template <class Graph>
array<index_of<Graph>> select_serially(const host_executor& exec, const Graph& graph,
                                       std::uint32_t k, ranked_vertices order,
                                       span<const std::uint8_t> mask) {
  if (k == 1 && order.empty() && mask.empty())
    return select_by_number(exec, graph.offsets.data(), graph.targets.data(), graph.num_rows);
  if (k < 255) return select_with<std::uint8_t>(exec, graph, k, order, mask);
  return select_with<std::uint32_t>(exec, graph, k, order, mask);
}

/// The array that `work(cpu, views...)` gives. For a GPU, the views are copied to the host, and the
/// result back.
template <class Executor, class Work, class... Views>
auto on_host(const Executor& exec, Work work, const Views&... views) {
  if constexpr (std::is_same_v<Executor, host_executor>) {
    return work(exec, views...);
  } else {
    const host_executor cpu;
    const auto on_copies = [&](const auto&... copies) { return work(cpu, copies.view()...); };
    return copy_to(exec, on_copies(copy_with(cpu, exec, views)...));
  }
}

}  // namespace sparsewalk::detail
