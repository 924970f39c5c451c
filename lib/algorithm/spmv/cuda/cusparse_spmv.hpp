#pragma once

#include "sparsewalk/detail/spmv_job.hpp"

namespace sparsewalk::detail {

/// Queues a plus-times product if it is one that cuSPARSE promises to get right, and says whether.
template <class Index, class Real>
bool run_cusparse_spmv(const cuda_executor& exec,
                       const spmv_job<Index, Index, Real, Real, Real>& job);

}  // namespace sparsewalk::detail
