#pragma once

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/owner.hpp"

namespace sparsewalk {

/// A view of a graph with `width` slots for each row: the ELL format, column by column.
/// `targets[slot * num_rows + v]` is a target of vertex `v`, or `hole`; holes may be anywhere.
/// Payloads have the same shape. The edges are in order by vertex, and then by slot. `Offset` is
/// the type that numbers them in other formats.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
struct padded_view {
  static constexpr graph_format format = graph_format::padded;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;

  Index num_rows = 0;
  Index num_columns = 0;
  std::size_t width = 0;
  span<const Index, Space> targets;
  span<const Payload, Space> payloads{};
  Index hole = std::numeric_limits<Index>::max();
  /// As in `csr_view`.
  bool trusted = false;

  [[nodiscard]] padded_view view() const { return *this; }
};

/// Checks a host graph in one pass. Throws `invalid_input` naming the edge at fault.
template <class Index, class Offset, class Payload>
void validate(const padded_view<Index, Offset, Payload, host_space>& graph) {
  detail::check_sizes(graph);
  for (std::size_t at = 0; at < graph.targets.size(); ++at) {
    if (graph.targets[at] == graph.hole) continue;
    detail::check_target(at % graph.num_rows, graph.targets[at], graph.num_columns);
  }
}

/// Owns a graph with a fixed number of slots for each row.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
using padded_graph = graph_owner<padded_view<Index, Offset, Payload, Space>>;

/// Validates host arrays, and copies them into a graph in the executor's memory space. `Offset` is
/// the index type unless it is given. Waits.
template <class Offset = void, executor Executor, class Index, class Payload = no_payload>
auto make_padded(const Executor& exec, extent<Index> num_rows, extent<Index> num_columns,
                 std::size_t width, const std::vector<Index>& targets,
                 const std::vector<Payload>& payloads = {},
                 std::type_identity_t<Index> hole = std::numeric_limits<Index>::max()) {
  using view =
      padded_view<Index, std::conditional_t<std::is_void_v<Offset>, Index, Offset>, Payload>;
  return detail::checked_copy(exec, view{num_rows, num_columns, width, targets, payloads, hole});
}

}  // namespace sparsewalk
