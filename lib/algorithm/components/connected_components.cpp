// Joins the trees of a forest in which a parent is always the lower vertex, so each root ends as
// its component's lowest. Two edges of each vertex join most of a graph (Sutton, Ben-Nun and Barak,
// 2018). The pass over all edges then seldom does more than compare two parents.

#include "sparsewalk/algorithm/connected_components.hpp"

#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/edges.hpp"
#include "sparsewalk/primitives/scan.hpp"

namespace sparsewalk::detail {

/// A parent that is out of date is still an ancestor, so threads need no order among them.
template <class Index>
struct forest {
  Index* parents;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE atomic_ref<Index> parent(Index vertex) const {
    return atomic_ref(parents[vertex]);
  }

  /// It may give one that has since got a parent. It halves the path on its way.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE Index root_of(Index vertex) const {
    for (Index above = parent(vertex).peek(); above != vertex;) {
      const Index next = parent(above).peek();
      if (next != above) parent(vertex).poke(next);
      vertex = above;
      above = next;
    }
    return vertex;
  }

  SPARSEWALK_HOST_DEVICE void join(Index a, Index b) const {
    a = parent(a).peek();
    b = parent(b).peek();
    if (a == b) return;
    for (a = root_of(a), b = root_of(b); a != b;) {
      const Index high = max(a, b);
      b = min(a, b);
      if (parent(high).compare_exchange(high, b)) return;
      a = root_of(parent(high).load());
    }
  }

  /// Hangs a vertex from its root, while no trees are being joined. Others see each step, and so
  /// climb faster and faster.
  SPARSEWALK_HOST_DEVICE void flatten(Index vertex) const {
    Index above = parent(vertex).peek();
    while (parent(above).peek() != above) parent(vertex).store(above = parent(above).load());
  }
};

template <class Graph>
components_of<Graph> find_components(const executor_of<Graph>& exec, const Graph& graph) {
  using index = index_of<Graph>;
  check_square(graph.num_rows, graph.num_columns);
  const index size = graph.num_rows;
  auto labels = tabulate<index>(exec, size, [=] SPARSEWALK_LAMBDA(index vertex) {
    const auto first = graph.offsets[vertex];
    return first < graph.offsets[vertex + 1] ? min(vertex, graph.targets[first]) : vertex;
  });
  const forest<index> trees{labels.data()};
  const auto flatten = [=] SPARSEWALK_LAMBDA(index vertex) { trees.flatten(vertex); };
  const auto is_root = [=] SPARSEWALK_LAMBDA(index vertex) {
    return trees.parents[vertex] == vertex ? 1 : 0;
  };
  // A loop goes through the vertices about in order, so most ancestors are flat already. A
  // reduction on the GPU would not.
  const auto count_roots = [&] {
    for_each(exec, size, flatten);
    return transform_reduce(exec, size, std::size_t{0}, plus{}, is_root);
  };

  std::size_t count = count_roots();
  if (count > 1) {
    for_each(exec, size, [=] SPARSEWALK_LAMBDA(index vertex) {
      const auto end = graph.offsets[vertex + 1];
      if (end > graph.offsets[vertex]) trees.join(vertex, graph.targets[end - 1]);
    });
    count = count_roots();
  }
  if (count > 1) {
    for_each_edge(exec, graph,
                  [=] SPARSEWALK_LAMBDA(index source, index target, std::size_t /*edge*/) {
                    trees.join(source, target);
                  });
    count = count_roots();
  }
  if (count > 1) {
    auto numbers = tabulate<index>(exec, size, is_root);
    exclusive_scan(exec, numbers, numbers);
    const index* number_of = numbers.data();
    for_each(exec, labels, [=] SPARSEWALK_LAMBDA(index & label) { label = number_of[label]; });
    exec.wait();
  }
  return {std::move(labels), count};
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_components, csr_pattern)

}  // namespace sparsewalk::detail
