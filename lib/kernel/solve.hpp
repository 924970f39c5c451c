#pragma once

#include "kernel/pair_job.hpp"
#include "sparsewalk/kernel/options.hpp"

namespace sparsewalk::detail {

/// Runs a job as the public functions promise to: checks, precision, normalisation and the report.
template <executor Executor>
solver_report solve(const Executor& exec, const pair_job& job, const marginalized_kernel& kernel,
                    const solver_options& options);

}  // namespace sparsewalk::detail
