#pragma once

// A team is all the threads of a backend, running one function in step: a cooperative kernel, or an
// OpenMP region. Each of its phases ends in a barrier and gives every thread the same result, so a
// whole iteration needs no trip to the host.
//
//   for_each(count, body)                body(index)
//   filter(count, out, pick, take)       lists each pick(index) that is a vertex, and calls take on
//   it expand(list, out, prepare, visit)    calls visit(prepare(v), u) for each edge v -> u of a
//   listed
//                                        vertex, and lists u where that gives true
//
// A list has no order, and no vertex twice. `run_team(exec, graph, job)` gives `job(team)`.

#include <cstddef>
#include <cstdint>

#include "sparsewalk/core/host_device.hpp"

#ifdef __CUDACC__
#define SPARSEWALK_IN_TEAM __device__ __forceinline__
#else
#define SPARSEWALK_IN_TEAM inline
#endif

namespace sparsewalk::detail {

using vertex_id = std::uint32_t;
inline constexpr vertex_id no_vertex = ~vertex_id{0};

struct worklist {
  vertex_id* items = nullptr;
  std::uint32_t size = 0;
};

/// What a team may spend, in edges visited, before one thread would have been the quicker. Chains
/// of dependent steps cost a team a barrier a link, so its jobs give up when this runs out.
struct effort {
  /// `speedup` is how many times faster than one CPU thread the team sweeps the graph.
  effort(std::size_t vertices, std::size_t edges, std::int64_t speedup, std::int64_t barrier_cost)
      : left(speedup * static_cast<std::int64_t>(vertices + edges) + free_barriers * barrier_cost),
        per_barrier(barrier_cost),
        per_row(static_cast<std::int64_t>(1 + edges / (vertices + 1))) {}

  SPARSEWALK_HOST_DEVICE void spend(std::size_t indices, std::size_t rows) {
    left -= per_barrier + static_cast<std::int64_t>(indices) +
            static_cast<std::int64_t>(rows) * per_row;
  }

  static constexpr std::int64_t free_barriers = 500;

  std::int64_t left;
  std::int64_t per_barrier;
  std::int64_t per_row;
};

}  // namespace sparsewalk::detail
