#pragma once

#include <cublas_v2.h>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"
#include "sparsewalk/detail/cuda/shared_library.hpp"

namespace sparsewalk::detail {

struct cublas_functions {
  shared_library library{"cublas", CUBLAS_VER_MAJOR};
  decltype(&cublasCreate_v2) create = library["cublasCreate_v2"];
  decltype(&cublasDestroy_v2) destroy = library["cublasDestroy_v2"];
  decltype(&cublasSetStream_v2) set_stream = library["cublasSetStream_v2"];
  decltype(&cublasGetStatusString) error_text = library["cublasGetStatusString"];
  decltype(&cublasDgemm_v2) gemm = library["cublasDgemm_v2"];
  decltype(&cublasDsyrk_v2) syrk = library["cublasDsyrk_v2"];
  decltype(&cublasDtrsm_v2) trsm = library["cublasDtrsm_v2"];
  decltype(&cublasDtrsv_v2) trsv = library["cublasDtrsv_v2"];
};

inline const cublas_functions& cublas() {
  static const cublas_functions functions{};
  return functions;
}

inline void check_cublas(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw device_error("cuBLAS could not ", action, ": ", cublas().error_text(status));
}

/// Calls `use` with the executor's own handle, which one thread may have at a time.
template <class Use>
void with_cublas(const cuda_executor& exec, Use use) {
  cached_handle& cached = executor_access::cublas(exec);
  const std::lock_guard lock(cached.in_use);
  const device_scope scope(exec.device());
  if (!cached.handle) {
    cublasHandle_t handle = nullptr;
    check_cublas(cublas().create(&handle), "start");
    const std::shared_ptr<cublasContext> owned(handle, destroy_on(exec.device(), cublas().destroy));
    check_cublas(cublas().set_stream(handle, exec.stream()), "take a stream");
    cached.handle = owned;
  }
  use(static_cast<cublasHandle_t>(cached.handle.get()));
}

}  // namespace sparsewalk::detail
