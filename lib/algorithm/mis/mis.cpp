#pragma once

#include "algorithm/mis/members.hpp"

namespace sparsewalk::detail {

template <class Index, class Offset, class Space>
independent_set<Index, Space> independent_sets<Index, Offset, Space>::find(
    const executor_type& exec, const csr& graph, std::uint64_t k, const options_type& options) {
  const undirected on(exec, graph, k, options);
  auto set = select_members(on, make_priorities(exec, on.graph, options));
  exec.wait();
  return set;
}

template <class Index, class Offset, class Space>
void check_members(const undirected<Index, Offset, Space>& on, span<const Index, Space> members) {
  const Index* listed = members.data();
  const Index count = on.graph.num_rows;
  const std::uint8_t* mask = on.mask;
  const std::size_t stranger = find_index(
      on.exec, members.size(), SPARSEWALK_LAMBDA(std::size_t at) {
        return listed[at] < 0 || listed[at] >= count || (mask != nullptr && mask[listed[at]] == 0);
      });
  if (stranger < members.size())
    throw invalid_input(
        message("member ", fetch(on.exec, listed + stranger), " is not a vertex of the graph"));
  auto counts = filled(on.exec, count, std::uint32_t{0});
  std::uint32_t* times = counts.data();
  for_each_index(
      on.exec, members.size(),
      SPARSEWALK_LAMBDA(std::size_t at) { atomic_add(times[listed[at]], 1); });
  const std::size_t repeated = find_index(
      on.exec, count, SPARSEWALK_LAMBDA(std::size_t vertex) { return times[vertex] > 1; });
  if (repeated < counts.size())
    throw invalid_input(message("member ", repeated, " is listed more than once"));
}

// Each vertex finds its nearest member. If two members are too close, then so are the nearest
// members of the two ends of some edge.
template <class Index, class Offset, class Space>
set_verdict independent_sets<Index, Offset, Space>::verify(const executor_type& exec,
                                                           const csr& graph, std::uint64_t k,
                                                           span<const Index, Space> members,
                                                           const options_type& options) {
  const undirected on(exec, graph, k, options);
  check_members(on, members);
  const auto nearest = spread_from(on, members, {nullptr, 0}, join_rule::nearest);
  const std::uint64_t* keys = nearest.keys.data();
  const std::uint32_t* distances = nearest.distances.data();
  const Index* targets = on.graph.targets.data();
  const std::uint8_t* mask = on.mask;
  const auto bridges = select_edges(
      exec, on.graph, SPARSEWALK_LAMBDA(Index row, std::size_t edge) {
        const Index target = targets[edge];
        return keys[row] != 0 && keys[target] > keys[row] &&
               std::uint64_t{distances[row]} + distances[target] < k;
      });
  const std::size_t far = find_index(
      exec, on.vertices, SPARSEWALK_LAMBDA(std::size_t vertex) {
        return keys[vertex] == 0 && (mask == nullptr || mask[vertex] != 0);
      });

  set_verdict verdict{bridges.empty(), far == on.vertices, ""};
  if (!verdict.is_independent) {
    const auto [source, target] = ends_of(exec, on.graph, fetch(exec, bridges.data()));
    verdict.fault = message("members ", vertex_of_key(fetch(exec, keys + source)), " and ",
                            vertex_of_key(fetch(exec, keys + target)), " are within ", k,
                            " edges of each other");
  } else if (!verdict.is_maximal) {
    verdict.fault = message("vertex ", far, " has no member within ", k, " edges");
  }
  return verdict;
}

/// Roughly how many edges a search of k rings meets. A hub counts once for each of its edges.
template <class Index, class Offset, class Space>
double search_cost(const undirected<Index, Offset, Space>& on) {
  const Offset* offsets = on.graph.offsets.data();
  const double squares = reduce_over(
      on.exec, on.vertices, 0.0, plus{}, SPARSEWALK_LAMBDA(std::size_t row) {
        const auto degree = static_cast<double>(offsets[row + 1] - offsets[row]);
        return degree * degree;
      });
  const double edges = static_cast<double>(on.graph.num_edges()) + 1;
  return 1 + min(edges / (on.vertices + 1.0) * std::pow(1 + squares / edges, on.k - 1.0), edges);
}

// Each colour is the independent set of the vertices that have none yet. The sets shrink, and when
// one no longer pays for a team's sweep, a single thread colours the rest.
template <class Index, class Offset, class Space>
coloring<Index, Space> independent_sets<Index, Offset, Space>::color(const executor_type& exec,
                                                                     const csr& graph,
                                                                     std::uint64_t k,
                                                                     const options_type& options) {
  const undirected on(exec, graph, k, options);
  const auto priorities = make_priorities(exec, on.graph, options);
  const std::size_t count = on.vertices;
  const std::uint8_t* mask = on.mask;
  const std::uint32_t rings = on.k;
  coloring<Index, Space> result{filled(exec, count, Index{-1}), 0};
  auto uncolored = tabulate<std::uint8_t>(
      exec, count, SPARSEWALK_LAMBDA(std::size_t vertex) {
        return static_cast<std::uint8_t>(mask == nullptr || mask[vertex] != 0);
      });
  Index* colors = result.colors.data();
  std::uint8_t* open = uncolored.data();
  const double least_class = static_cast<double>(count + on.graph.num_edges()) /
                             (search_cost(on) * static_cast<double>(team_speedup(exec)));

  while (const auto found = select_by_team(on, table_of(priorities, count), open)) {
    const std::uint32_t* reach = found->data();
    const auto next = static_cast<Index>(result.num_colors);
    const std::size_t size = reduce_over(
        exec, count, std::size_t{0}, plus{}, SPARSEWALK_LAMBDA(std::size_t vertex) {
          if (reach[vertex] <= rings) return std::size_t{0};
          colors[vertex] = next;
          open[vertex] = 0;
          return std::size_t{1};
        });
    if (size == 0) return result;
    ++result.num_colors;
    if (static_cast<double>(size) < least_class) break;
  }
  const auto order = by_priority(exec, priorities);
  auto rest = copy_to(host_executor{}, result.colors);
  const std::size_t total = serial_searches<Index, Offset>::color(
      graph_on_host(on).view, on.k,
      on_host<std::int32_t, Space>(exec, order.data(), order.size()).view,
      on_host<std::uint8_t, Space>(exec, open, count).view.data(),
      static_cast<Index>(result.num_colors), rest.data());
  return {brought_to(exec, std::move(rest)), total};
}

}  // namespace sparsewalk::detail
