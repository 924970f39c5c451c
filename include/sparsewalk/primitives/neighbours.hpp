#pragma once

// Searches of one row of a trusted CSR view, for use within the functors of other primitives.

#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/graph/traits.hpp"
#include "sparsewalk/primitives/frontier_view.hpp"

namespace sparsewalk {

/// Whether a row, which is sorted, has this target.
template <class View>
SPARSEWALK_HOST_DEVICE bool has_edge(const View& graph, index_of<View> source,
                                     index_of<View> target) {
  const auto* targets = graph.targets.data();
  const auto* row = graph.offsets.data() + source;
  const auto found = detail::partition_point(
      row[0], row[1], [&](std::size_t edge) { return targets[edge] < target; });
  return found < row[1] && targets[found] == target;
}

/// Whether `test(vertex, target)` holds for some edge that leaves `vertex`. It stops soon after the
/// first that does, and may test an edge twice.
///
/// On the GPU, threads that make the call together help each other with long rows, so `test` must
/// be the same for all of them. One that has no vertex should pass `no_vertex`, and so help too.
SPARSEWALK_UNCHECKED_CALLS
template <class View, class Test>
SPARSEWALK_HOST_DEVICE bool any_neighbour(const View& graph, vertex_id vertex, const Test& test) {
  // Edges go in batches: the GPU overlaps their loads, and the CPU mispredicts fewer branches.
  constexpr unsigned batch = 4;
  const auto* targets = graph.targets.data();
  const auto any_in_batch = [&](vertex_id source, std::size_t first, std::size_t end,
                                std::size_t stride) {
    vertex_id met[batch];
    SPARSEWALK_UNROLL
    for (unsigned at = 0; at < batch; ++at)
      met[at] = static_cast<vertex_id>(targets[detail::min(first + at * stride, end - 1)]);
    unsigned passed = 0;
    SPARSEWALK_UNROLL
    for (const vertex_id target : met) passed |= test(source, target) ? 1 : 0;
    return passed != 0;
  };
  std::size_t edge = vertex != no_vertex ? graph.offsets.data()[vertex] : 0;
  const std::size_t end = vertex != no_vertex ? graph.offsets.data()[vertex + 1] : 0;
  bool is_found = false;
#ifdef __CUDA_ARCH__
  const unsigned team = __activemask();
  const unsigned lane = threadIdx.x % detail::warp_size;
  const unsigned size = __popc(team);
  const unsigned rank = __popc(team & ((1U << lane) - 1));
  for (unsigned busy = 1; busy > 0;) {
    if (!is_found && edge < end) is_found = any_in_batch(vertex, edge, end, 1);
    edge += batch;
    const std::size_t left = is_found || edge >= end ? 0 : end - edge;
    busy = __popc(__ballot_sync(team, left > 0));
    // A row is shared if it would take more batches than there are rows to share.
    for (unsigned rows = __ballot_sync(team, left > batch * busy); rows != 0; rows &= rows - 1) {
      const int owner = __ffs(rows) - 1;
      const vertex_id source = __shfl_sync(team, vertex, owner);
      const std::size_t last = __shfl_sync(team, end, owner);
      bool is_met = false;
      for (auto at = __shfl_sync(team, edge, owner); at < last && !is_met; at += batch * size)
        is_met = __any_sync(team, any_in_batch(source, at + rank, last, size));
      if (lane != owner) continue;
      is_found = is_met;
      edge = end;
    }
  }
#else
  for (; edge < end && !is_found; edge += batch) is_found = any_in_batch(vertex, edge, end, 1);
#endif
  return is_found;
}

}  // namespace sparsewalk
