#include "features/statistics/cuda/dense_accumulation.cuh"
#include "features/statistics/cuda/sparse_accumulation.cuh"

namespace sparsewalk::detail {

template <class Real>
void accumulate(const cuda_executor& exec, const accumulation<Real>& job) {
  if (job.x.is_sparse())
    return job.is_plain_sum() ? sparse_rows::run<true>(exec, job)
                              : sparse_rows::run<false>(exec, job);
  job.is_plain_sum() ? dense_rows::run<true>(exec, job) : dense_rows::run<false>(exec, job);
}

template void accumulate(const cuda_executor&, const accumulation<float>&);
template void accumulate(const cuda_executor&, const accumulation<double>&);

}  // namespace sparsewalk::detail
