#pragma once

#include <vector>

#include "kernel/cuda/block_solver.cuh"
#include "kernel/cuda/tuning.hpp"

namespace sparsewalk::detail {

__device__ __forceinline__ void publish(const pair_place& place, const pair_result& result,
                                        pass_totals& all) {
  place.store(result);
  pass_totals own;
  own.add(place, result);
  atomicAdd(&all.pairs, own.pairs);
  atomicAdd(&all.iterations, own.iterations);
  atomicMax(&all.most_iterations, own.most_iterations);
  if (result.end == outcome::converged) return;
  atomicAdd(&all.out_of_iterations, own.out_of_iterations);
  atomicAdd(&all.imprecise, own.imprecise);
  atomicMin(&all.invalid_pair, own.invalid_pair);
}

template <class T, class Coupling, int Slots>
__device__ __forceinline__ void solve_item(const launch_arguments& launch, std::int64_t number,
                                           std::byte* workspace_memory, block_sum& sum) {
  using solver = block_solver<T, Coupling, Slots>;
  const gpu_segment& owner = find_segment(launch.segments, launch.num_segments, number);
  const work_item item = owner.item(number);
  const oriented_problem& problem = launch.problems[owner.walks_second ? 1 : 0];
  const member walked = launch.members[item.walked];
  const graph_shape& shape = problem.walked.shapes[walked.graph];
  const typename solver::space memory(workspace_memory, shape, owner.pitch);

  bool is_staged = false;
  for (std::int64_t lane = item.first_lane; lane < item.last_lane; ++lane) {
    const pair_place place{launch.output, walked, launch.members[lane], owner.walks_second};
    if (launch.settings.only_unresolved && !isnan(place.value())) continue;
    pair_result result{0, outcome::converged, 0};
    if (place.has_vertices(problem)) {
      // The solver has a barrier before it reads what is staged.
      if (!is_staged) memory.stage(problem, shape);
      is_staged = true;
      result = solver(problem, memory, place, owner, sum).solve(launch.settings);
    }
    if (thread_rank() == 0) publish(place, result, launch.state->totals);
  }
}

/// A slot takes a register for its target, one for its weight, and those of its key.
template <class T, class Coupling, int Slots, class Key = typename Coupling::key>
inline constexpr int max_block_threads =
    tuning::max_block_threads(Slots * (2 + (std::is_empty_v<Key> ? 0 : sizeof(Key) / 4)),
                              std::is_same_v<T, double>, Slots == spilled_slots);

template <class T, class Coupling, int Slots>
__global__ void __launch_bounds__((max_block_threads<T, Coupling, Slots>), 1)
    solve_pairs(const __grid_constant__ launch_arguments launch) {
  extern __shared__ __align__(16) std::byte shared_memory[];
  block_sum sum(shared_memory);
  std::byte* memory = Slots == spilled_slots
                          ? launch.scratch + blockIdx.x * launch.scratch_per_block
                          : shared_memory + reduction_bytes(block_threads());
  const volatile std::int32_t& stop = launch.state->stop;
  for (std::int64_t item = blockIdx.x; item < launch.num_items; item += gridDim.x) {
    if (__syncthreads_or(stop) != 0) return;
    solve_item<T, Coupling, Slots>(launch, item, memory, sum);
  }
}

template <class T, class Coupling, int Slots>
compiled_solver compile_solver() {
  return {Slots, reinterpret_cast<const void*>(&solve_pairs<T, Coupling, Slots>),
          max_block_threads<T, Coupling, Slots>, block_solver<T, Coupling, Slots>::space::sizes};
}

/// Running a program costs far more than reading global memory, so that form only spills.
template <class T, int... Slots>
std::vector<compiled_solver> compile_solvers(edge_form form) {
  return visit_coupling<T>(form, []<class Coupling>(std::type_identity<Coupling>) {
    std::vector solvers{compile_solver<T, Coupling, spilled_slots>()};
    if constexpr (!std::is_same_v<Coupling, program_coupling<T>>) {
      (solvers.push_back(compile_solver<T, Coupling, Slots>()), ...);
    }
    return solvers;
  });
}

}  // namespace sparsewalk::detail
