#pragma once

#include <vector>

#include "marginalized/solver/cuda/block_solver.cuh"
#include "marginalized/solver/cuda/item_pairs.cuh"
#include "marginalized/solver/cuda/kronecker_column.cuh"
#include "marginalized/solver/cuda/slot_column.cuh"
#include "marginalized/solver/cuda/star_column.cuh"
#include "marginalized/solver/cuda/tuning.hpp"

namespace sparsewalk::detail {

template <class Column, bool Keeps>
__device__ __forceinline__ void solve_item(const launch_arguments& launch, std::int64_t number,
                                           std::byte* workspace_memory, std::byte* warp_scratch,
                                           team_for<Column::kind>& team) {
  const item_pairs pairs(launch, number);
  const typename Column::space memory(workspace_memory, warp_scratch, pairs.walked(),
                                      pairs.owner.pitch, team.first_lane(), Keeps,
                                      keeps_to_its_column(Column::kind) && blockDim.y == 1);
  const bool is_later = Keeps && launch.first_solve > 0;
  bool is_staged = false;
  for (auto first = pairs.item.first_lane; first < pairs.item.last_lane; first += team.packs()) {
    const bool has_pair = team.pack() < team.packs() && first + team.pack() < pairs.item.last_lane;
    const solver_pair pair = pairs.pair(first + (has_pair ? team.pack() : 0));
    const bool is_due = has_pair && pair.is_due(launch.settings);
    pair_result result;
    if (is_later && is_due) result = pair.header().result;
    const bool is_wanted = is_due && result.end == outcome::converged && pair.has_vertices();
    if (team.any(is_wanted)) {
      // The solver has a barrier before it reads what is staged.
      if (!is_staged) memory.stage(pair, team);
      is_staged = true;
      block_solver<Column, Keeps> own(pair, memory, pairs.owner, team, is_wanted);
      const std::int32_t last = Keeps ? launch.last_solve : 1;
      for (std::int32_t solve = Keeps ? launch.first_solve : 0; solve < last; ++solve) {
        const pair_result found = own.solve(launch.settings, solve);
        if (is_wanted && solve == 0) result.value = found.value;
        if (is_wanted && result.end == outcome::converged) result.add(found);
        if (!team.any(is_wanted && result.end == outcome::converged)) break;
      }
    }
    if (!team.leads() || !(is_later ? is_wanted : is_due)) continue;
    if constexpr (Keeps) {
      pair.header().result = result;
    } else {
      count_pair(pair, pair.store(launch.settings, result), launch);
    }
  }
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
  team_for<Column::kind> team(launch, shared_memory);
  const bool is_grid = !Column::space::on_chip && launch.block_sums != nullptr;
  const unsigned team_number = is_grid ? 0 : blockIdx.x;
  constexpr unsigned scratch_bytes =
      warp_scratch_bytes(Column::kind, sizeof(typename Column::space::value));
  const unsigned warps = block_threads() / warp_size;
  std::byte* scratch = shared_memory + warps * warp_sum_bytes;
  std::byte* memory = Column::space::on_chip
                          ? scratch + warps * scratch_bytes
                          : launch.scratch + team_number * launch.scratch_per_team;
  scratch += thread_rank() / warp_size * scratch_bytes;
  const item_chunk& chunk = launch.chunk;
  for (std::int64_t item = chunk.first_item + team_number; item < chunk.last_item;
       item += is_grid ? 1 : gridDim.x) {
    const bool stops = is_stopped(launch);
    if (is_grid ? team.sum(stops ? 1.0 : 0.0) > 0 : stops) return;
    solve_item<Column, Keeps>(launch, item, memory, scratch, team);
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
  // With 3 or 4 slots this kind is the slower, since it waits for its shuffles.
  if constexpr (std::is_same_v<Coupling, uniform_coupling<float>>)
    add_solvers<Keeps, kronecker_column<T, 6>, kronecker_column<T, 8>>(solvers);
  if constexpr (is_costly) {
    add_solvers<Keeps, star_column<T, Coupling, least_star_links>,
                star_column<T, Coupling, most_star_links>>(solvers);
  }
  add_solvers<Keeps, slot_column<T, Coupling, split, 6>>(solvers);
  if constexpr (is_single) add_solvers<Keeps, slot_column<T, Coupling, split, 8>>(solvers);
  if constexpr (is_single && !is_costly)
    add_solvers<Keeps, slot_column<T, ExactCoupling, packed, 4>>(solvers);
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
