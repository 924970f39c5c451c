// Finds and verifies distance-k maximal independent sets. mis.hpp has the method.

#include "algorithm/mis/members.hpp"
#include "algorithm/mis/nearest_roots.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Graph>
independent_set<index_of<Graph>, typename Graph::space> find_independent_set(
    const executor_of<Graph>& exec, const Graph& graph, std::uint64_t k,
    const set_options_for<Graph>& options) {
  const undirected on(exec, graph, k, options);
  auto ranks = rank_vertices(on, options);
  return select_members(on, ranks);
}

template <class Graph, class Index>
void check_members(const undirected<Graph>& on, span<const Index, typename Graph::space> members) {
  const Index count = on.graph.num_rows;
  const std::uint8_t* mask = on.mask;
  auto counts = filled(on.exec, count, 0U);
  const auto times = counts.view();
  const std::size_t stranger = find_if(on.exec, members, [=] SPARSEWALK_LAMBDA(Index vertex) {
    if (vertex < 0 || vertex >= count || (mask != nullptr && mask[vertex] == 0)) return true;
    atomic_ref(times[vertex]).fetch_add(1);
    return false;
  });
  if (stranger < members.size())
    throw invalid_input("member ", fetch(on.exec, members.data() + stranger),
                        " is not a vertex of the graph");
  const std::size_t repeated =
      find_if(on.exec, times, [] SPARSEWALK_LAMBDA(unsigned listed) { return listed > 1; });
  if (repeated < times.size())
    throw invalid_input("member ", repeated, " is listed more than once");
}

// Each vertex finds its nearest member. If any two members are too close, then so are the nearest
// members of the two ends of some edge.
template <class Graph>
set_verdict judge_set(const executor_of<Graph>& exec, const Graph& graph, std::uint64_t k,
                      span<const index_of<Graph>, typename Graph::space> members,
                      const set_options_for<Graph>& options) {
  const undirected on(exec, graph, k, options);
  check_members(on, members);
  const auto nearest = find_nearest_roots(on, members, {nullptr, 0}, join_rule::nearest);
  const std::uint64_t* keys = nearest.keys.data();
  const std::uint32_t* distances = nearest.distances.data();
  const std::uint8_t* mask = on.mask;
  auto first_bridge = filled(exec, 1, on.graph.num_edges());
  std::size_t* first = first_bridge.data();
  for_each_edge(exec, on.graph,
                [=] SPARSEWALK_LAMBDA(std::size_t from, std::size_t to, std::size_t edge) {
                  if (keys[from] != 0 && keys[to] > keys[from] &&
                      std::uint64_t{distances[from]} + distances[to] < k)
                    atomic_ref(*first).fetch_min(edge);
                });
  const std::size_t bridge = fetch(exec, first);
  const std::size_t far = find_if(exec, on.vertices, [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
    return keys[vertex] == 0 && (mask == nullptr || mask[vertex] != 0);
  });

  set_verdict verdict{bridge == on.graph.num_edges(), far == on.vertices, ""};
  if (!verdict.is_independent) {
    const auto [source, target] = ends_of(exec, on.graph, bridge);
    verdict.fault = message("members ", vertex_of_key(fetch(exec, keys + source)), " and ",
                            vertex_of_key(fetch(exec, keys + target)), " are within ", k,
                            " edges of each other");
  } else if (!verdict.is_maximal) {
    verdict.fault = message("vertex ", far, " has no member within ", k, " edges");
  }
  return verdict;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_independent_set, csr_pattern)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(judge_set, csr_pattern)

}  // namespace sparsewalk::detail
