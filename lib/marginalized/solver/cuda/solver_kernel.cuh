#pragma once

#include <vector>

#include "marginalized/solver/cuda/block_solver.cuh"
#include "marginalized/solver/cuda/directed_block.cuh"
#include "marginalized/solver/cuda/item_pairs.cuh"
#include "marginalized/solver/cuda/kronecker_column.cuh"
#include "marginalized/solver/cuda/slot_column.cuh"
#include "marginalized/solver/cuda/star_column.cuh"
#include "marginalized/solver/cuda/tuning.hpp"

namespace sparsewalk::detail {

template <class Solver, class Column>
__device__ __forceinline__ void solve_item(const launch_arguments& launch, std::int64_t number,
                                           std::byte* workspace_memory, std::byte* warp_scratch,
                                           team_for<Column::kind>& team) {
  const item_pairs pairs(launch, number);
  const typename Column::space memory(workspace_memory, warp_scratch, pairs.walked(),
                                      pairs.owner.pitch, team.first_lane(), !Solver::is_directed,
                                      Solver::solution_vectors,
                                      keeps_to_its_column(Column::kind) && blockDim.y == 1);
  const bool keeps = Solver::keeps_sums(launch.stages);
  const bool is_later = keeps && launch.first_solve > 0;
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
      Solver own(pair, memory, pairs.owner, team, is_wanted);
      const std::int32_t last = keeps ? launch.last_solve : 1;
      for (std::int32_t solve = keeps ? launch.first_solve : 0; solve < last; ++solve) {
        const pair_result found = own.solve(launch.settings, solve);
        if (is_wanted && solve == 0) result.value = found.value;
        if (is_wanted && result.end == outcome::converged) result.add(found);
        if (!team.any(is_wanted && result.end == outcome::converged)) break;
      }
    }
    if (!team.leads() || !(is_later ? is_wanted : is_due)) continue;
    if (keeps) {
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

template <class Solver, class Column = typename Solver::column_type>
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
    solve_item<Solver, Column>(launch, item, memory, scratch, team);
  }
}

template <class Solver, class Column = typename Solver::column_type>
compiled_solver compiled() {
  return {Column::kind, Column::slots, reinterpret_cast<const void*>(&solve_pairs<Solver>),
          max_block_threads<Column>, Column::space::sizes};
}

template <bool Keeps, class... Columns>
void add_solvers(std::vector<compiled_solver>& solvers) {
  (solvers.push_back(compiled<block_solver<Columns, Keeps>>()), ...);
}

template <class Coupling, class T>
inline constexpr bool has_exponentials = std::is_same_v<Coupling, radial_coupling<T>> ||
                                         std::is_same_v<Coupling, radial_table_coupling<T>>;

/// The solvers for one coupling. Double precision gets fewer variants, to keep the build short.
template <class T, class Coupling, bool Keeps, class ExactCoupling = Coupling>
std::vector<compiled_solver> solvers_with_coupling() {
  using enum lane_kind;
  constexpr bool is_single = std::is_same_v<T, float>;
  constexpr bool is_costly = has_exponentials<Coupling, T>;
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

template <class T, class Coupling, lane_kind Kind, int Slots>
using directed_solver = directed_block<slot_column<T, Coupling, Kind, Slots, true>>;

template <class T>
std::vector<compiled_solver> compile_directed_solvers(edge_form form) {
  return visit_coupling<T>(form, []<class Coupling>(std::type_identity<Coupling>) {
    using enum lane_kind;
    std::vector solvers{
        compiled<directed_solver<T, Coupling, spilled, tuning::spilled_block_slots>>()};
    if constexpr (!has_exponentials<Coupling, T>)
      solvers.push_back(compiled<directed_solver<T, Coupling, exact, 4>>());
    solvers.push_back(compiled<directed_solver<T, Coupling, split, 6>>());
    if constexpr (std::is_same_v<T, float> && !has_exponentials<Coupling, T>)
      solvers.push_back(compiled<directed_solver<T, Coupling, packed, 4>>());
    return solvers;
  });
}

}  // namespace sparsewalk::detail
