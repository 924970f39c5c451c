#pragma once

#include <vector>

#include "kernel/cuda/block_solver.cuh"
#include "kernel/cuda/item_pairs.cuh"
#include "kernel/cuda/tuning.hpp"

namespace sparsewalk::detail {

template <class T, class Coupling, int Slots, bool Keeps>
__device__ __forceinline__ void solve_item(const launch_arguments& launch, std::int64_t number,
                                           std::byte* workspace_memory, block_sum& sum) {
  using solver = block_solver<T, Coupling, Slots, Keeps>;
  const item_pairs pairs(launch, number);
  const typename solver::space memory(workspace_memory, pairs.walked(), pairs.owner.pitch, Keeps);
  bool is_staged = false;
  pairs.for_each_due([&](const pair_record& pair) {
    pair_result result;
    if (Keeps && launch.first_solve > 0) result = pair.header().result;
    if (result.end == outcome::converged && pair.place.has_vertices(pair.problem)) {
      // The solver has a barrier before it reads what is staged.
      if (!is_staged) memory.stage(pair);
      is_staged = true;
      solver own(pair, memory, pairs.owner, sum);
      const std::int32_t last = Keeps ? launch.last_solve : 1;
      for (std::int32_t solve = Keeps ? launch.first_solve : 0; solve < last; ++solve) {
        const pair_result found = own.solve(launch.settings, solve);
        if (solve == 0) result.value = found.value;
        result.add(found);
        if (result.end != outcome::converged) break;
      }
    } else if (Keeps && launch.first_solve > 0) {
      return;
    }
    if (thread_rank() != 0) return;
    if constexpr (Keeps) {
      pair.header().result = result;
    } else {
      count_pair(pair.place, pair.place.store(pair.problem, launch.settings, result), launch);
    }
  });
}

/// A slot takes a register for its target, one for its weight, and those of its key.
template <class T, class Coupling, int Slots, class Key = typename Coupling::key>
inline constexpr int max_block_threads =
    tuning::max_block_threads(Slots * (2 + (std::is_empty_v<Key> ? 0 : sizeof(Key) / 4)),
                              std::is_same_v<T, double>, Slots == spilled_slots);

template <class T, class Coupling, int Slots, bool Keeps>
__global__ void __launch_bounds__((max_block_threads<T, Coupling, Slots>), 1)
    solve_pairs(const __grid_constant__ launch_arguments launch) {
  extern __shared__ __align__(16) std::byte shared_memory[];
  block_sum sum(shared_memory);
  std::byte* memory = Slots == spilled_slots
                          ? launch.scratch + blockIdx.x * launch.scratch_per_block
                          : shared_memory + reduction_bytes(block_threads());
  const item_chunk& chunk = launch.chunk;
  for (std::int64_t item = chunk.first_item + blockIdx.x; item < chunk.last_item;
       item += gridDim.x) {
    if (is_stopped(launch)) return;
    solve_item<T, Coupling, Slots, Keeps>(launch, item, memory, sum);
  }
}

template <class T, class Coupling, bool Keeps, int... Slots>
std::vector<compiled_solver> solvers_with_slots() {
  return {{Slots, reinterpret_cast<const void*>(&solve_pairs<T, Coupling, Slots, Keeps>),
           max_block_threads<T, Coupling, Slots>,
           workspace<T, Coupling, Slots != spilled_slots>::sizes}...};
}

template <class T, bool KeepsInflow>
std::vector<compiled_solver> compile_solvers(edge_form form) {
  return visit_coupling<T>(form, []<class Coupling>(std::type_identity<Coupling>) {
    if constexpr (std::is_same_v<T, float>) {
      return solvers_with_slots<T, Coupling, KeepsInflow, spilled_slots, 3, 4, 6, 8>();
    } else {
      return solvers_with_slots<T, Coupling, KeepsInflow, spilled_slots, 4, 6>();
    }
  });
}

}  // namespace sparsewalk::detail
