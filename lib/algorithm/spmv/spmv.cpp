// The product of a sparse matrix and a vector, cut into equal tiles along the merge path (Merrill
// and Garland, 2016). Users bring their own types and operators, so the method is in headers:
// detail/spmv_job.hpp, and a file for each backend beside it. This compiles the common semirings,
// which a program then gets on the GPU without nvcc.

#include "sparsewalk/algorithm/spmv.hpp"

#include "runtime/instantiate.hpp"
#ifdef __CUDACC__
#include "algorithm/spmv/cuda/cusparse_spmv.hpp"
#endif

namespace sparsewalk::detail {

template <class Real, class Graph>
void run_compiled_spmv(const executor_of<Graph>& exec,
                       const spmv_job<index_of<Graph>, offset_of<Graph>, Real, Real, Real>& job,
                       semiring operators) {
#ifdef __CUDACC__
  if constexpr (std::is_same_v<index_of<Graph>, offset_of<Graph>>) {
    if (operators == semiring::plus_times && run_cusparse_spmv(exec, job)) return;
  }
#endif
  with_operators(operators, [&](auto combine, auto reduce) {
    run_spmv(backend_of(exec), job, combine, reduce);
  });
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(run_compiled_spmv, csr_pattern, float)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(run_compiled_spmv, csr_pattern, double)

}  // namespace sparsewalk::detail
