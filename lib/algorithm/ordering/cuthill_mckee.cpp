// Cuthill and McKee (1969) number a search's vertices level by level: by the place of their first
// neighbour, then by degree, and here then by their own number. All components are done at once,
// and sorted apart at the end.

#include "sparsewalk/algorithm/cuthill_mckee.hpp"

#include "algorithm/mis/host/serial.hpp"
#include "algorithm/mis/undirected.hpp"
#include "algorithm/ordering/periphery.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/detail/host/grid.hpp"
#include "sparsewalk/primitives/sort.hpp"

namespace sparsewalk::detail {

/// Groups vertices by `keys[vertex]`, and keeps their order within a group.
template <class Space, class Key>
raw_csr<std::int32_t, std::int32_t, Space> grouped_vertices(
    const executor_for<Space>& exec, const array<std::int32_t, Space>& vertices, const Key* keys,
    std::int32_t num_keys) {
  const std::int32_t* vertex = vertices.data();
  const auto own = tabulate<std::int32_t>(
      exec, vertices.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) { return keys[vertex[at]]; });
  return grouped(exec,
                 grouping<std::int32_t, std::int32_t>{own.size(), own.data(), num_keys, vertex}, 0,
                 {}, row_order::unknown);
}

inline bool sorts_quickly(const host_executor& exec) { return exec.threads() > 4; }
inline bool sorts_quickly(const cuda_executor& /*exec*/) { return true; }

/// One sort for each level.
template <class Graph, class Space>
array<std::int32_t, Space> order_by_sorting(const executor_of<Graph>& exec, const Graph& graph,
                                            span<const std::uint64_t, Space> ties,
                                            const array<std::int32_t, Space>& levels,
                                            std::int32_t num_levels) {
  const std::size_t count = ties.size();
  auto by_ties = tabulate<std::int32_t>(exec, count, converted_to<std::int32_t>{});
  sort_by_key(exec, copy_to(exec, ties), by_ties);
  auto by_level = grouped_vertices(exec, by_ties, levels.data(), num_levels);
  const auto starts = to_vector(by_level.offsets);
  auto places = filled(exec, count, no_vertex);
  auto firsts = filled(exec, count, no_vertex);
  vertex_id* place = places.data();
  vertex_id* first = firsts.data();
  for (std::int32_t level = 0; level < num_levels; ++level) {
    const std::int32_t start = starts[level];
    const auto own = by_level.targets.view().subspan(start, starts[level + 1] - start);
    for_each(exec, own, [=] SPARSEWALK_LAMBDA(vertex_id each) {
      any_neighbour(graph, each, [=](vertex_id vertex, vertex_id neighbour) {
        atomic_ref(first[vertex]).fetch_min(place[neighbour]);
        return false;
      });
    });
    const auto first_of = [=] SPARSEWALK_LAMBDA(std::size_t at) { return first[own[at]]; };
    sort_by_key(exec, tabulate<vertex_id>(exec, own.size(), first_of), own);
    for_each(exec, own.size(),
             [=] SPARSEWALK_LAMBDA(vertex_id at) { place[own[at]] = start + at; });
  }
  return std::move(by_level.targets);
}

/// The same within each component, by one queue.
template <class Graph>
array<std::int32_t> order_by_queue(const host_executor& exec, const Graph& graph,
                                   span<const std::uint64_t> ties, span<const std::int32_t> roots) {
  array<std::int32_t> order(exec, ties.size());
  auto is_placed = filled(exec, ties.size(), false);
  std::int32_t* end = std::ranges::copy(roots, order.begin()).out;
  for (const std::int32_t root : roots) is_placed[root] = true;
  for (const std::int32_t* next = order.begin(); next != end; ++next) {
    prefetch_rows(graph.offsets.data(), graph.targets.data(), next, end - next);
    std::int32_t* children = end;
    for (auto edge = graph.offsets[*next], last = graph.offsets[*next + 1]; edge < last; ++edge) {
      if (!std::exchange(is_placed[graph.targets[edge]], true))
        *end++ = static_cast<std::int32_t>(graph.targets[edge]);
    }
    std::sort(children, end, [&](std::int32_t a, std::int32_t b) { return ties[a] < ties[b]; });
  }
  return order;
}

template <class Graph>
array_on<Graph, index_of<Graph>> find_cuthill_mckee_order(const executor_of<Graph>& exec,
                                                          const Graph& graph) {
  using index = index_of<Graph>;
  // The order by degree asks for a graph without parallel edges.
  const undirected on(exec, graph, 1, {vertex_order::degree, 0, {}, {}, one_way_edges::symmetrize});
  const Graph simple = on.graph;
  const std::size_t count = on.vertices;
  const auto ties = tabulate<std::uint64_t>(exec, count, [=] SPARSEWALK_LAMBDA(index vertex) {
    return std::uint64_t{count_neighbours(simple, vertex)} << 32 | vertex;
  });
  const auto parts = find_components(exec, simple);
  const auto found = search_from_periphery(exec, simple, parts, ties.view());
  const std::int32_t num_levels =
      1 + transform_reduce(exec, found.levels, 0, maximum{}, converted_to<std::int32_t>{});

  // A level's sorts and waits take as long as one CPU thread needs for this many edges.
  constexpr std::size_t least_per_level = 20'000;
  const auto by_queue = [](const host_executor& cpu, auto... views) {
    return order_by_queue(cpu, views...);
  };
  const auto order = sorts_quickly(exec) && simple.num_edges() / num_levels > least_per_level
                         ? order_by_sorting(exec, simple, ties.view(), found.levels, num_levels)
                         : on_host(exec, by_queue, simple, ties.view(), found.roots.view());
  const auto apart =
      grouped_vertices(exec, order, parts.labels.data(), static_cast<std::int32_t>(parts.count));
  const std::int32_t* vertices = apart.targets.data();
  auto reversed = tabulate<index>(
      exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) { return vertices[count - 1 - at]; });
  exec.wait();
  return reversed;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_cuthill_mckee_order, csr_pattern)

}  // namespace sparsewalk::detail
