#pragma once

// The semirings that a program gets on the GPU without nvcc.

#include "sparsewalk/algorithm/spmv.hpp"
#include "primitives/loops.hpp"
#include "runtime/instantiate.hpp"
#ifdef __CUDACC__
#include "algorithm/spmv/cuda/cusparse_spmv.hpp"
#endif

namespace sparsewalk::detail {

#ifndef __CUDACC__
template <class... Arguments>
void run_spmv(const cuda_executor& /*exec*/, const Arguments&... /*arguments*/) {
  refuse_cuda();
}
template <class Job>
bool run_cusparse_spmv(const cuda_executor& /*exec*/, const Job& /*job*/) {
  refuse_cuda();
}
#endif

template <class Index, class Offset, class Real>
void compiled_spmv<Index, Offset, Real>::run(const cuda_executor& exec, const job_type& job,
                                             times combine, plus reduce) {
  if constexpr (std::is_same_v<Index, Offset>) {
    if (run_cusparse_spmv(exec, job)) return;
  }
  run_spmv(exec, job, combine, reduce);
}

template <class Index, class Offset, class Real>
void compiled_spmv<Index, Offset, Real>::run(const cuda_executor& exec, const job_type& job,
                                             plus combine, minimum reduce) {
  run_spmv(exec, job, combine, reduce);
}

template <class Index, class Offset, class Real>
void compiled_spmv<Index, Offset, Real>::run(const cuda_executor& exec, const job_type& job,
                                             times combine, maximum reduce) {
  run_spmv(exec, job, combine, reduce);
}

template <class Index, class Offset, class Real>
void compiled_spmv<Index, Offset, Real>::run(const cuda_executor& exec, const job_type& job,
                                             minimum combine, maximum reduce) {
  run_spmv(exec, job, combine, reduce);
}

}  // namespace sparsewalk::detail
