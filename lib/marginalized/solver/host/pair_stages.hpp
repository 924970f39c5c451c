#pragma once

// The stages around the solver, for one pair on the calling thread.

#include "marginalized/schedule/pass.hpp"

namespace sparsewalk::detail {

/// Does nothing for a microkernel that has one table for all pairs.
void fill_pair_tables(const solver_pair& pair, const pass& work);

template <class T>
void make_pair_sources(const solver_pair& pair);

/// Writes the pair's output. Gives its final status, since a converged pair can still prove too
/// imprecise.
template <class T>
pair_result finish_pair(const solver_pair& pair, const pass_settings& settings,
                        const pair_result& result);

}  // namespace sparsewalk::detail
