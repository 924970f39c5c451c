#pragma once

// The last stage of a pair whose neighbour sums were kept.

#include "marginalized/gradient/gradient.hpp"
#include "marginalized/solver/maximin.hpp"

namespace sparsewalk::detail {

/// `Method` is the `stage_list`'s kind. The group's first thread gets the pair's final status.
template <class T, stage_list::method Method, class Group>
SPARSEWALK_HOST_DEVICE pair_result emit_pair(const solver_pair& pair, const pass_settings& settings,
                                             Group& group) {
  const pair_result result = pair.header().result;
  if constexpr (Method == stage_list::method::adjoint) {
    const pair_result checked = adjoint_gradient<T, Group>(pair, group).emit(result);
    return group.leads() ? pair.store(settings, checked) : checked;
  } else {
    if (pair.stages.matches_vertices) return emit_maximin<T>(pair, settings, result, group);
    emit_nodal<T>(pair, result.end == outcome::converged, group);
    return result;
  }
}

}  // namespace sparsewalk::detail
