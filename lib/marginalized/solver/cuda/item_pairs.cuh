#pragma once

// What every kernel of a pass does to find its pairs, and to count them.

#include "marginalized/solver/cuda/launch.hpp"

namespace sparsewalk::detail {

/// The pairs of one work item.
struct item_pairs {
  __device__ __forceinline__ item_pairs(const launch_arguments& arguments, std::int64_t number)
      : launch(arguments),
        owner(find_segment(launch.segments, launch.num_segments, number)),
        item(owner.item(number)),
        problem(launch.problems[owner.walks_second ? 1 : 0]),
        walked_member(launch.members[item.walked]),
        records(launch.records + (owner.record_byte(number) - launch.chunk.first_record_byte)) {}

  [[nodiscard]] __device__ const graph_shape& walked() const {
    return problem.walked.shapes[walked_member.graph];
  }

  [[nodiscard]] __device__ __forceinline__ solver_pair pair(std::int64_t lane) const {
    return {problem,
            launch.stages,
            owner.record,
            launch.output,
            walked_member,
            launch.members[lane],
            owner.walks_second,
            records + (lane - item.first_lane) * owner.record.bytes};
  }

  /// Calls `visit` with each pair that this pass must solve.
  template <class Visit>
  __device__ __forceinline__ void for_each_due(Visit visit) const {
    for (auto lane = item.first_lane; lane < item.last_lane; ++lane) {
      const solver_pair own = pair(lane);
      if (own.is_due(launch.settings)) visit(own);
    }
  }

  const launch_arguments& launch;
  const gpu_segment& owner;
  work_item item;
  const oriented_problem& problem;
  member walked_member;
  std::byte* records;
};

/// A barrier, which gives the whole block the same answer.
__device__ __forceinline__ bool is_stopped(const launch_arguments& launch) {
  const volatile std::int32_t& stop = launch.state->stop;
  return __syncthreads_or(stop) != 0;
}

__device__ __forceinline__ void count_pair(const solver_pair& pair, const pair_result& result,
                                           const launch_arguments& launch) {
  pass_totals& all = launch.state->parts[blockIdx.x % pass_state::num_parts];
  pass_totals own;
  own.add(pair, result);
  atomicAdd(&all.pairs, own.pairs);
  atomicAdd(&all.iterations, own.iterations);
  atomicMax(&all.most_iterations, own.most_iterations);
  if (result.end == outcome::converged) return;
  atomicAdd(&all.out_of_iterations, own.out_of_iterations);
  atomicAdd(&all.imprecise, own.imprecise);
  atomicMin(&all.invalid_pair, own.invalid_pair);
}

}  // namespace sparsewalk::detail
