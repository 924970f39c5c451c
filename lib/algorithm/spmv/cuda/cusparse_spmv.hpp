#pragma once

#include <cstdint>

#include "sparsewalk/detail/cuda/cusparse.hpp"
#include "sparsewalk/detail/spmv_job.hpp"

namespace sparsewalk::detail {

/// Queues a plus-times product if it is one that cuSPARSE promises to get right, and says whether.
template <class Index, class Real>
bool run_cusparse_spmv(const cuda_executor& exec,
                       const spmv_job<Index, Index, Real, Real, Real>& job) {
  const bool starts_from_zero = job.initials == nullptr && job.initial_value == 0;
  if (job.order != row_order::sorted_unique || job.weights == nullptr || job.num_edges == 0 ||
      !(starts_from_zero || job.initials == job.y))
    return false;
  // CUDA 12.4.0's cuSPARSE reaches outside a `y` that is not aligned to 16 bytes.
  if (reinterpret_cast<std::uintptr_t>(job.y) % 16 != 0) return false;

  const device_scope scope(exec.device());
  const auto matrix = describe_csr(job.num_rows, job.num_columns, job.num_edges, job.offsets,
                                   job.targets, job.weights);
  const auto x = describe_vector(job.x, job.num_columns);
  const auto y = describe_vector(job.y, job.num_rows);
  const Real alpha = 1;
  const Real beta = starts_from_zero ? 0 : 1;
  with_cusparse(exec, [&](cusparseHandle_t handle) {
    const auto call = [&](auto function, auto* scratch) {
      check_cusparse(
          function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix.get(), x.get(), &beta,
                   y.get(), cusparse_type<Real>(), CUSPARSE_SPMV_ALG_DEFAULT, scratch),
          "multiply");
    };
    std::size_t bytes = 0;
    call(cusparse().spmv_scratch, &bytes);
    call(cusparse().spmv, array<std::byte, device_space>(exec, bytes).data());
  });
  return true;
}

}  // namespace sparsewalk::detail
