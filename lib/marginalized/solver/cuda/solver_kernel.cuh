#pragma once

#include <vector>

#include "marginalized/solver/cuda/block_solver.cuh"
#include "marginalized/solver/cuda/item_pairs.cuh"
#include "marginalized/solver/cuda/slot_column.cuh"
#include "marginalized/solver/cuda/star_column.cuh"
#include "marginalized/solver/cuda/tuning.hpp"

namespace sparsewalk::detail {

template <class Column, bool Keeps>
__device__ __forceinline__ void solve_item(const launch_arguments& launch, std::int64_t number,
                                           std::byte* workspace_memory, std::byte* warp_scratch,
                                           block_sum& sum) {
  const item_pairs pairs(launch, number);
  const typename Column::space memory(workspace_memory, warp_scratch, pairs.walked(),
                                      pairs.owner.pitch, Keeps,
                                      Column::kind == lane_kind::stars && blockDim.y == 1);
  bool is_staged = false;
  pairs.for_each_due([&](const solver_pair& pair) {
    pair_result result;
    if (Keeps && launch.first_solve > 0) result = pair.header().result;
    if (result.end == outcome::converged && pair.has_vertices()) {
      // The solver has a barrier before it reads what is staged.
      if (!is_staged) memory.stage(pair);
      is_staged = true;
      block_solver<Column, Keeps> own(pair, memory, pairs.owner, sum);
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
      count_pair(pair, pair.store(launch.settings, result), launch);
    }
  });
}

template <class Column>
inline constexpr int max_block_threads = tuning::max_block_threads(
    Column::slots * Column::slot_registers, sizeof(typename Column::space::value) == sizeof(double),
    Column::kind);

template <class Column, bool Keeps>
__global__ void __launch_bounds__(max_block_threads<Column>, 1)
    solve_pairs(const __grid_constant__ launch_arguments launch) {
  // The block's sums, the warps' scratch, and the workspace.
  extern __shared__ __align__(16) std::byte shared_memory[];
  block_sum sum(shared_memory);
  constexpr unsigned scratch_bytes =
      warp_scratch_bytes(Column::kind, sizeof(typename Column::space::value));
  const unsigned warps = block_threads() / warp_size;
  std::byte* scratch = shared_memory + warps * warp_sum_bytes;
  std::byte* memory = Column::space::on_chip
                          ? scratch + warps * scratch_bytes
                          : launch.scratch + blockIdx.x * launch.scratch_per_block;
  scratch += thread_rank() / warp_size * scratch_bytes;
  const item_chunk& chunk = launch.chunk;
  for (std::int64_t item = chunk.first_item + blockIdx.x; item < chunk.last_item;
       item += gridDim.x) {
    if (is_stopped(launch)) return;
    solve_item<Column, Keeps>(launch, item, memory, scratch, sum);
  }
}

template <bool Keeps, class... Columns>
void add_solvers(std::vector<compiled_solver>& solvers) {
  (solvers.push_back({Columns::kind, Columns::slots,
                      reinterpret_cast<const void*>(&solve_pairs<Columns, Keeps>),
                      max_block_threads<Columns>, Columns::space::sizes}),
   ...);
}

/// The solvers for one coupling. Double precision gets fewer variants, to keep the build short.
template <class T, class Coupling, bool Keeps, class ExactCoupling = Coupling>
std::vector<compiled_solver> solvers_with_coupling() {
  using enum lane_kind;
  constexpr bool is_single = std::is_same_v<T, float>;
  constexpr bool is_costly = std::is_same_v<Coupling, radial_coupling<T>> ||
                             std::is_same_v<Coupling, radial_table_coupling<T>>;
  std::vector<compiled_solver> solvers;
  add_solvers<Keeps, slot_column<T, Coupling, spilled, tuning::spilled_block_slots>>(solvers);
  if constexpr (is_single) add_solvers<Keeps, slot_column<T, ExactCoupling, exact, 3>>(solvers);
  add_solvers<Keeps, slot_column<T, ExactCoupling, exact, 4>>(solvers);
  if constexpr (is_costly) {
    add_solvers<Keeps, star_column<T, Coupling, least_star_links>,
                star_column<T, Coupling, most_star_links>>(solvers);
  }
  add_solvers<Keeps, slot_column<T, Coupling, split, 6>>(solvers);
  if constexpr (is_single) add_solvers<Keeps, slot_column<T, Coupling, split, 8>>(solvers);
  return solvers;
}

template <class T, bool KeepsSums>
std::vector<compiled_solver> compile_solvers(edge_form form) {
  if constexpr (std::is_same_v<T, float>) {
    if (form == edge_form::delta)
      return solvers_with_coupling<T, table_coupling<T>, KeepsSums, delta_coupling<T>>();
  }
  return visit_coupling<T>(form, []<class Coupling>(std::type_identity<Coupling>) {
    return solvers_with_coupling<T, Coupling, KeepsSums>();
  });
}

}  // namespace sparsewalk::detail
