#pragma once

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/owner.hpp"

namespace sparsewalk {

/// A view of a graph, or a rectangular matrix, as a list of edges. `Offset` is the type that
/// numbers them. Here `sorted` means by source, and then by target.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
struct coo_view {
  static constexpr graph_format format = graph_format::coo;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;

  Index num_rows = 0;
  Index num_columns = 0;
  span<const Index, Space> sources;
  span<const Index, Space> targets;
  span<const Payload, Space> payloads{};
  row_order order = row_order::unknown;
  /// As in `csr_view`.
  bool trusted = false;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t num_edges() const { return targets.size(); }
  [[nodiscard]] coo_view view() const { return *this; }
};

/// Checks a host graph in one pass, and returns the order that its edges have. Throws
/// `invalid_input` naming the edge at fault, also when the view claims more order than that.
template <class Index, class Offset, class Payload>
row_order validate(const coo_view<Index, Offset, Payload, host_space>& graph) {
  detail::check_sizes(graph);
  const auto ends = [&](std::size_t edge) {
    return std::pair(graph.sources[edge], graph.targets[edge]);
  };
  row_order found = row_order::sorted_unique;
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge) {
    const auto [source, target] = ends(edge);
    if (std::cmp_less(source, 0) || source >= graph.num_rows) {
      throw invalid_input("edge ", +source, " -> ", +target, " is out of range: there are ",
                          +graph.num_rows, " rows");
    }
    detail::check_target(source, target, graph.num_columns);
    if (edge == 0 || ends(edge) > ends(edge - 1)) continue;
    found = detail::weaker_order(found, ends(edge) == ends(edge - 1));
    if (found < graph.order) {
      throw invalid_input("edge ", +source, " -> ", +target,
                          " is not in the order that the graph claims");
    }
  }
  return found;
}

/// Owns a graph as a list of edges.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
using coo_graph = graph_owner<coo_view<Index, Offset, Payload, Space>>;

/// Validates host arrays, and copies them into a graph in the executor's memory space. `Offset` is
/// the index type unless it is given. Waits.
template <class Offset = void, executor Executor, class Index, class Payload = no_payload>
auto make_coo(const Executor& exec, extent<Index> num_rows, extent<Index> num_columns,
              const std::vector<Index>& sources, const std::vector<Index>& targets,
              const std::vector<Payload>& payloads = {}) {
  using view = coo_view<Index, std::conditional_t<std::is_void_v<Offset>, Index, Offset>, Payload>;
  return detail::checked_copy(exec, view{num_rows, num_columns, sources, targets, payloads});
}

}  // namespace sparsewalk
