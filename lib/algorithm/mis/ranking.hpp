#pragma once

// Turns each kind of vertex order into priorities.

#include <cmath>

#include "algorithm/mis/priority.hpp"
#include "algorithm/mis/undirected.hpp"
#include "sparsewalk/primitives/sort.hpp"

namespace sparsewalk::detail {

template <class Space>
struct ranking {
  /// Empty for the order of the vertices' numbers.
  array<std::uint32_t, Space> priorities;
  /// The vertices by ascending priority, if the priorities came from that.
  array<std::int32_t, Space> ascending;
  std::uint32_t step;

  [[nodiscard]] priority_table table() const { return {priorities.data(), step}; }
};

/// By descending number of distinct neighbours. The rows are sorted, and have no parallel edges.
template <class Graph>
array_on<Graph, std::int32_t> sort_by_degree(const executor_of<Graph>& exec, const Graph& graph) {
  const std::size_t count = graph.num_rows;
  auto keys = tabulate<std::int32_t>(exec, count, [=] SPARSEWALK_LAMBDA(index_of<Graph> row) {
    return count_neighbours(graph, row);
  });
  const std::int32_t most =
      transform_reduce(exec, keys, 0, maximum{}, converted_to<std::int32_t>{});
  for_each(exec, keys, [=] SPARSEWALK_LAMBDA(std::int32_t& key) { key = most - key; });
  const auto vertices = tabulate<std::int32_t>(exec, count, converted_to<std::int32_t>{});
  const grouping<std::int32_t, std::int32_t> by_key{count, keys.data(), most + 1, vertices.data()};
  return grouped(exec, by_key, 0, {}, row_order::unknown).targets;
}

/// Sorts vertices by ascending `value[vertex]`.
template <class Executor, class Value>
void sort_by_value(const Executor& exec, array_on<Executor, std::int32_t>& vertices, Value value) {
  const std::int32_t* vertex = vertices.data();
  auto keys = tabulate<double>(exec, vertices.size(),
                               [=] SPARSEWALK_LAMBDA(std::size_t at) { return value[vertex[at]]; });
  sort_by_key(exec, keys, vertices);
}

template <class Executor>
void draw_priorities(const Executor& exec, std::uint64_t seed,
                     span<std::uint32_t, device_space> out) {
  tabulate_into(exec, out,
                [=] SPARSEWALK_LAMBDA(vertex_id vertex) { return random_priority(seed, vertex); });
}

/// Two consecutive vertices share a random byte. On a mesh they are neighbours, and the order that
/// they then have packs the set up to a sixth tighter, while chains stay short.
template <class Graph>
void draw_by_degree(const executor_of<Graph>& exec, const Graph& graph, std::uint64_t seed,
                    std::uint32_t* out) {
  array_on<Graph, std::uint32_t> draws(exec, divide_up(graph.num_rows, 2));
  draw_priorities(exec, seed, draws.view());
  const std::uint32_t* drawn = draws.data();
  for_each(exec, graph.num_rows, [=] SPARSEWALK_LAMBDA(index_of<Graph> vertex) {
    out[vertex] = ~min(count_neighbours(graph, vertex), ~0U >> 8) << 8 | drawn[vertex / 2] >> 24;
  });
}

template <class Graph>
ranking<typename Graph::space> rank_vertices(const undirected<Graph>& on,
                                             const set_options_for<Graph>& options) {
  const auto& exec = on.exec;
  const std::size_t count = on.vertices;
  if (options.order == vertex_order::given) {
    check_length("the priorities", options.priorities.size(), count);
  } else if (!options.priorities.empty()) {
    throw invalid_input("there are priorities, but the order is not vertex_order::given");
  }
  const auto step = static_cast<std::uint32_t>((priority_count - 1) / max<std::size_t>(count, 1));
  ranking<typename Graph::space> ranks{
      {exec, options.order == vertex_order::index ? 0 : count}, {exec, 0}, step};
  std::uint32_t* out = ranks.priorities.data();
  if (options.order == vertex_order::random)
    draw_priorities(exec, options.seed, ranks.priorities.view());
  if (options.order == vertex_order::degree_then_random)
    draw_by_degree(exec, on.graph, options.seed, out);
  if (options.order == vertex_order::degree) ranks.ascending = sort_by_degree(exec, on.graph);
  if (options.order == vertex_order::given) {
    const std::size_t fault = find_if(
        exec, options.priorities, [] SPARSEWALK_LAMBDA(double value) { return std::isnan(value); });
    if (fault < count) throw invalid_input("the priority of vertex ", fault, " is NaN");
    ranks.ascending = tabulate<std::int32_t>(exec, count, converted_to<std::int32_t>{});
    sort_by_value(exec, ranks.ascending, options.priorities);
  }
  const std::int32_t* vertices = ranks.ascending.data();
  for_each(exec, ranks.ascending.size(), [=] SPARSEWALK_LAMBDA(std::size_t rank) {
    out[vertices[rank]] = ~(static_cast<std::uint32_t>(count - 1 - rank) * step);
  });
  return ranks;
}

/// The `ranked_vertices` that a serial search needs, of all that are `eligible` at least.
template <class Space>
span<const std::int32_t, Space> serial_order(const executor_for<Space>& exec, ranking<Space>& ranks,
                                             const std::uint8_t* eligible) {
  if (ranks.ascending.empty()) {
    const auto is_eligible = [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
      return eligible == nullptr || eligible[vertex] != 0;
    };
    ranks.ascending =
        copy_if(exec, static_cast<std::int32_t>(ranks.priorities.size()), is_eligible);
    sort_by_value(exec, ranks.ascending, ranks.priorities.view());
  }
  return ranks.ascending.view();
}

}  // namespace sparsewalk::detail
