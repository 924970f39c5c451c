#pragma once

#include "marginalized/job_solver.hpp"

namespace sparsewalk::detail {

/// Gives the job's output the self-similarities of its graphs, or of their vertices, on the
/// arena. A batch keeps the last few, so that queries against it do not solve them again.
/// Returns whether all of them converged; the others are NaN.
bool attach_self_similarities(pair_job& job, job_solver& solver, arena& memory);

}  // namespace sparsewalk::detail
