#pragma once

// The last stage of a pair whose inflows were kept.

#include "marginalized/gradient/gradient.hpp"
#include "marginalized/solver/maximin.hpp"

namespace sparsewalk::detail {

/// `Method` is the plan's. Returns to the team's leader how the pair ended.
template <class T, solve_plan::method Method, class Team>
SPARSEWALK_HOST_DEVICE pair_result emit_pair(const pair_record& pair, const pass_settings& settings,
                                             Team& team) {
  const pair_result result = pair.header().result;
  if constexpr (Method == solve_plan::method::adjoint) {
    adjoint_gradient<T, Team>(pair, team).emit(result);
    return team.leads() ? pair.place.store(pair.problem, settings, result) : result;
  } else {
    if (pair.plan.matches_vertices) return emit_maximin<T>(pair, settings, result, team);
    emit_nodal<T>(pair, result.end == outcome::converged, team);
    return result;
  }
}

}  // namespace sparsewalk::detail
