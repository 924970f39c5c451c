#pragma once

// The greedy independent set for k = 1 or 2 under an order that makes long chains, as a mesh's own
// numbering does. There is no barrier. The order is cut into runs, in which each vertex is a
// neighbour of the last. A warp goes through one run, and at each vertex waits until either that is
// covered, or all that come first within k edges are. Runs are handed out in order, so whatever a
// warp waits for is in the hands of one that is running.

#include <optional>

#include "algorithm/mis/ranking.hpp"
#include "sparsewalk/detail/cuda/warp.cuh"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

struct wavefront_state {
  std::uint32_t runs_taken;
  std::uint32_t has_given_up;
};

/// The vertices in the order in which they choose.
struct turn_order {
  /// Null if vertex 0 is first.
  const std::int32_t* ascending;
  std::uint32_t size;

  __device__ vertex_id operator[](std::uint32_t turn) const {
    return ascending != nullptr ? ascending[size - 1 - turn] : turn;
  }
};

template <class Graph>
struct wavefront {
  Graph graph;
  std::uint32_t k;
  priority_table priority;
  turn_order order;
  span<const std::uint32_t, device_space> run_starts;
  /// 0 once a vertex is covered, and until then k + 1.
  std::uint32_t* standing;
  wavefront_state* state;
  /// Clock cycles, after which one CPU thread would have been the quicker.
  long long patience;

  /// Shares out the others within k edges among the lanes. Some come more than once.
  template <class Visit>
  __device__ void for_each_near(vertex_id centre, Visit visit) const {
    const std::size_t first = graph.offsets[centre];
    const unsigned degree = graph.offsets[centre + 1] - first;
    // Where a row is short, several lanes share the row of each neighbour.
    const unsigned team = k == 2 && degree <= 8 ? 4 : 1;
    for (unsigned at = lane_id() / team; at < degree; at += warp_size / team) {
      const auto neighbour = static_cast<vertex_id>(graph.targets[first + at]);
      if (neighbour != centre) visit(neighbour);
      if (k == 1) continue;
      const std::size_t end = graph.offsets[neighbour + 1];
#pragma unroll 8
      for (std::size_t edge = graph.offsets[neighbour] + lane_id() % team; edge < end;
           edge += team) {
        const auto beyond = static_cast<vertex_id>(graph.targets[edge]);
        if (beyond != centre) visit(beyond);
      }
    }
  }

  [[nodiscard]] __device__ bool is_open(vertex_id vertex) const {
    return atomic_ref(standing[vertex]).load() != 0;
  }

  /// The open vertex within k edges that comes last before this one, or `no_vertex`.
  [[nodiscard]] __device__ vertex_id last_rival(vertex_id vertex) const {
    const std::uint64_t own = priority.key(vertex);
    std::uint64_t last = ~std::uint64_t{0};
    for_each_near(vertex, [&](vertex_id other) {
      const std::uint64_t key = priority.key(other);
      // This load skips the nearest cache as an atomic one does, but others can overlap it.
      if ((key > own) & (__ldcg(standing + other) != 0)) last = min(last, key);
    });
    for (unsigned step = warp_size / 2; step > 0; step /= 2)
      last = min(last, shuffle(last, lane_id() ^ step));
    return last == ~std::uint64_t{0} ? no_vertex : vertex_of_key(last);
  }

  /// Gives false at the deadline.
  [[nodiscard]] __device__ bool decide(vertex_id vertex, long long deadline) const {
    for (vertex_id rival; (rival = last_rival(vertex)) != no_vertex;) {
      unsigned open = all_lanes;
      while (open == all_lanes && __all_sync(all_lanes, clock64() < deadline))
        open = __ballot_sync(all_lanes, is_open(lane_id() == 0 ? vertex : rival));
      if (open == all_lanes) return false;
      if (open % 2 == 0) return true;
    }
    for_each_near(vertex, [&](vertex_id other) { atomic_ref(standing[other]).store(0); });
    __syncwarp();
    return true;
  }

  [[nodiscard]] __device__ bool decide_run(std::uint32_t run, long long deadline) const {
    const std::uint32_t end = run + 1 < run_starts.size() ? run_starts[run + 1] : order.size;
    for (std::uint32_t turn = run_starts[run]; turn < end; turn += warp_size) {
      const vertex_id own = order[min(turn + lane_id(), end - 1)];
      const bool has_own = turn + lane_id() < end;
      for (unsigned left = all_lanes;
           (left &= __ballot_sync(all_lanes, has_own && is_open(own))) != 0; left &= left - 1) {
        if (!decide(shuffle(own, __ffs(left) - 1), deadline)) return false;
      }
      if (__any_sync(all_lanes, clock64() > deadline)) return false;
    }
    return true;
  }
};

template <class Graph>
__global__ void __launch_bounds__(256) run_wavefront(const wavefront<Graph> job) {
  // A block that had to wait for room does not start the wait afresh.
  const bool is_late = atomic_ref(job.state->has_given_up).load() != 0;
  const long long deadline = clock64() + (is_late ? 0 : job.patience);
  while (true) {
    const std::uint32_t run = shuffle(lane_id() == 0 ? atomicAdd(&job.state->runs_taken, 1) : 0, 0);
    if (run >= job.run_starts.size()) return;
    if (!job.decide_run(run, deadline)) break;
  }
  job.state->has_given_up = 1;
}

/// As `select_on_grid`. It gives up on hubs, and on chains so long that little can overlap.
template <class Graph>
std::optional<array<std::uint32_t, device_space>> select_by_wavefront(
    const undirected<Graph>& on, ranking<device_space>& ranks) {
  constexpr std::size_t most_neighbours = 1024;
  const auto& exec = on.exec;
  const Graph graph = on.graph;
  const auto is_hub = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    return static_cast<std::size_t>(graph.offsets[row + 1] - graph.offsets[row]) > most_neighbours;
  };
  if (on.k < 1 || on.k > 2 || find_if(exec, on.vertices, is_hub) < on.vertices) return std::nullopt;

  const auto ascending = serial_order(exec, ranks, on.mask);
  const turn_order order{ascending.data(), ascending.empty()
                                               ? on.vertices
                                               : static_cast<std::uint32_t>(ascending.size())};
  const auto run_starts = copy_if(exec, order.size, [=] SPARSEWALK_LAMBDA(std::uint32_t turn) {
    if (turn == 0) return true;
    const vertex_id vertex = order[turn];
    const vertex_id last = order[turn - 1];
    bool is_joined = false;
    for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge)
      is_joined |= static_cast<vertex_id>(graph.targets[edge]) == last;
    return !is_joined;
  });
  const std::uint8_t* mask = on.mask;
  const std::uint32_t k = on.k;
  auto standing =
      tabulate<std::uint32_t>(exec, on.vertices, [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
        return mask == nullptr || mask[vertex] != 0 ? k + 1 : 0;
      });
  auto state = filled(exec, 1, wavefront_state{});
  // Copying an edge to the host and visiting it there takes a few of the GPU's cycles.
  const auto patience = 2'000'000 + 4 * (on.vertices + static_cast<long long>(graph.num_edges()));
  launch_kernel(exec, run_wavefront<Graph>,
                {std::size_t{8} * exec.properties().multiprocessors, 256},
                wavefront<Graph>{graph, k, ranks.table(), order, run_starts.view(), standing.data(),
                                 state.data(), patience});
  if (fetch(exec, state.data()).has_given_up != 0) return std::nullopt;
  return standing;
}

}  // namespace sparsewalk::detail
