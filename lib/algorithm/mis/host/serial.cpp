#include "algorithm/mis/host/serial.hpp"

#include <algorithm>
#include <vector>

#include "algorithm/mis/priority.hpp"
#include "primitives/loops.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {
namespace {

template <class Body>
void for_each_in_order(std::size_t vertices, span<const std::int32_t> ascending, Body body) {
  if (ascending.empty()) {
    for (vertex_id vertex = 0; vertex < vertices; ++vertex) body(vertex);
  } else {
    for (std::size_t rank = vertices; rank-- > 0;) body(static_cast<vertex_id>(ascending[rank]));
  }
}

/// Breadth-first searches of up to k rings.
template <class Graph>
class ring_search {
 public:
  ring_search(const Graph& graph, std::uint32_t k)
      : offsets_(graph.offsets.data()),
        targets_(graph.targets.data()),
        k_(k),
        queue_(host_executor{}, k > 1 ? graph.num_rows : 0) {}

  /// Calls `enter(vertex, target, ring)` for each edge met, and goes on from a target if that gives
  /// true, which it may once.
  template <class Enter>
  void from(span<const vertex_id> roots, Enter enter) {
    vertex_id* end = queue_.data();
    span<const vertex_id> frontier = roots;
    for (std::uint32_t ring = 1; ring <= k_ && !frontier.empty(); ++ring) {
      const vertex_id* begin = end;
      const bool is_last = ring == k_;
      for (const vertex_id vertex : frontier) {
        const auto* last = targets_ + offsets_[vertex + 1];
        for (const auto* edge = targets_ + offsets_[vertex]; edge != last; ++edge) {
          const auto target = static_cast<vertex_id>(*edge);
          if (enter(vertex, target, ring) && !is_last) *end++ = target;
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

/// `reach` is as in `selection`. A search stops where an earlier one got further.
template <class Reach, class Graph>
auto select_with(const host_executor& exec, const Graph& graph, std::uint32_t k,
                 span<const std::int32_t> order, const std::uint8_t* mask) {
  auto cells = filled(exec, graph.num_rows, Reach{0});
  Reach* reach = cells.data();
  const auto at_member = static_cast<Reach>(k + 1);
  ring_search search(graph, k);
  for_each_in_order(cells.size(), order, [=, &search](vertex_id vertex) {
    if (reach[vertex] != 0 || (mask != nullptr && mask[vertex] == 0)) return;
    reach[vertex] = at_member;
    search.from({&vertex, 1}, [=](vertex_id /*from*/, vertex_id target, std::uint32_t ring) {
      const Reach before = reach[target];
      reach[target] = std::max(before, static_cast<Reach>(at_member - ring));
      return before < at_member - ring;
    });
  });
  return select_indices<typename Graph::index_type>(
      exec, cells.size(), [=](std::size_t vertex) { return reach[vertex] == at_member; });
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
  return array_access::shorten(std::move(members), next);
}

}  // namespace

template <class Index, class Offset, class Space>
array<Index> serial_searches<Index, Offset, Space>::select(const host_executor& exec,
                                                           const csr& graph, std::uint32_t k,
                                                           ranked order, const std::uint8_t* mask) {
  if (k == 1 && order.empty() && mask == nullptr)
    return select_by_number(exec, graph.offsets.data(), graph.targets.data(), graph.num_rows);
  if (k < 255) return select_with<std::uint8_t>(exec, graph, k, order, mask);
  return select_with<std::uint32_t>(exec, graph, k, order, mask);
}

template <class Index, class Offset, class Space>
void serial_searches<Index, Offset, Space>::spread(const csr& graph, const spread_cells& cells) {
  std::uint64_t* keys = cells.keys;
  std::uint32_t* distances = cells.distances;
  std::vector<vertex_id> roots;
  for (vertex_id vertex = 0; vertex < cells.vertices; ++vertex) {
    distances[vertex] = keys[vertex] != 0 ? 0 : no_vertex;
    if (keys[vertex] != 0) roots.push_back(vertex);
  }
  std::ranges::sort(roots, std::greater{}, [=](vertex_id root) { return keys[root]; });
  const auto enter = [=](std::uint64_t key, vertex_id target, std::uint32_t ring) {
    if (distances[target] <= ring) return false;
    distances[target] = ring;
    if (keys[target] == 0) keys[target] = key;
    return true;
  };
  ring_search search(graph, cells.k);
  if (cells.join == join_rule::nearest) {
    // Every ring is met in the order of its roots, so the highest of the nearest comes first.
    search.from(roots, [=](vertex_id from, vertex_id target, std::uint32_t ring) {
      return enter(keys[from], target, ring);
    });
    return;
  }
  for (const vertex_id& root : roots) {
    search.from({&root, 1}, [&](vertex_id /*from*/, vertex_id target, std::uint32_t ring) {
      return enter(keys[root], target, ring);
    });
  }
}

template <class Index, class Offset, class Space>
std::size_t serial_searches<Index, Offset, Space>::color(const csr& graph, std::uint32_t k,
                                                         ranked order, const std::uint8_t* open,
                                                         Index first_color, Index* colors) {
  std::vector<vertex_id> seen_by(graph.num_rows, no_vertex);
  // For each colour from the first: the last vertex that found it nearby.
  std::vector<vertex_id> denied_to;
  ring_search search(graph, k);
  for_each_in_order(seen_by.size(), order, [&](vertex_id vertex) {
    if (open[vertex] == 0) return;
    seen_by[vertex] = vertex;
    search.from({&vertex, 1}, [&](vertex_id /*from*/, vertex_id target, std::uint32_t /*ring*/) {
      if (std::exchange(seen_by[target], vertex) == vertex) return false;
      if (colors[target] >= first_color) denied_to[colors[target] - first_color] = vertex;
      return true;
    });
    const auto free =
        std::ranges::find_if(denied_to, [&](vertex_id denied) { return denied != vertex; });
    colors[vertex] = first_color + static_cast<Index>(free - denied_to.begin());
    if (free == denied_to.end()) denied_to.push_back(no_vertex);
  });
  return first_color + denied_to.size();
}

SPARSEWALK_FOR_EACH_WIDTH(SPARSEWALK_INSTANTIATE_ONE, serial_searches, host_space)

}  // namespace sparsewalk::detail
