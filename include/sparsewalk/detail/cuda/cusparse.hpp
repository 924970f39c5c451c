#pragma once

// Owners of cuSPARSE's handles and descriptors.

#include <cusparse.h>

#include <complex>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"
#include "sparsewalk/detail/cuda/shared_library.hpp"

namespace sparsewalk::detail {

struct cusparse_functions {
  shared_library library{"cusparse", CUSPARSE_VER_MAJOR};
  decltype(&cusparseCreate) create = library["cusparseCreate"];
  decltype(&cusparseDestroy) destroy = library["cusparseDestroy"];
  decltype(&cusparseSetStream) set_stream = library["cusparseSetStream"];
  decltype(&cusparseGetErrorString) error_text = library["cusparseGetErrorString"];
  decltype(&cusparseCreateCsr) create_csr = library["cusparseCreateCsr"];
  decltype(&cusparseDestroySpMat) destroy_sparse = library["cusparseDestroySpMat"];
  decltype(&cusparseCreateDnVec) create_vector = library["cusparseCreateDnVec"];
  decltype(&cusparseDestroyDnVec) destroy_vector = library["cusparseDestroyDnVec"];
  decltype(&cusparseCreateDnMat) create_dense = library["cusparseCreateDnMat"];
  decltype(&cusparseDestroyDnMat) destroy_dense = library["cusparseDestroyDnMat"];
  decltype(&cusparseSpMV_bufferSize) spmv_scratch = library["cusparseSpMV_bufferSize"];
  decltype(&cusparseSpMV) spmv = library["cusparseSpMV"];
  decltype(&cusparseSpMM_bufferSize) spmm_scratch = library["cusparseSpMM_bufferSize"];
  decltype(&cusparseSpMM) spmm = library["cusparseSpMM"];
  decltype(&cusparseSpGEMM_createDescr) create_product = library["cusparseSpGEMM_createDescr"];
  decltype(&cusparseSpGEMM_destroyDescr) destroy_product = library["cusparseSpGEMM_destroyDescr"];
  decltype(&cusparseSpGEMM_workEstimation) spgemm_plan = library["cusparseSpGEMM_workEstimation"];
  decltype(&cusparseSpGEMM_compute) spgemm = library["cusparseSpGEMM_compute"];
  decltype(&cusparseSpGEMM_copy) spgemm_copy = library["cusparseSpGEMM_copy"];
  decltype(&cusparseSpMatGetSize) sparse_size = library["cusparseSpMatGetSize"];
  decltype(&cusparseCsrSetPointers) set_csr_arrays = library["cusparseCsrSetPointers"];
};

inline const cusparse_functions& cusparse() {
  static const cusparse_functions functions{};
  return functions;
}

inline void check_cusparse(cusparseStatus_t status, const char* action) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw device_error("cuSPARSE could not ", action, ": ", cusparse().error_text(status));
}

struct cusparse_deleter {
  /// The GPU of a handle. Descriptors belong to none.
  int device = 0;

  void operator()(cusparseHandle_t handle) const { destroy_on(device, cusparse().destroy)(handle); }
  void operator()(cusparseSpMatDescr_t matrix) const { cusparse().destroy_sparse(matrix); }
  void operator()(cusparseDnMatDescr_t matrix) const { cusparse().destroy_dense(matrix); }
  void operator()(cusparseDnVecDescr_t vector) const { cusparse().destroy_vector(vector); }
  void operator()(cusparseSpGEMMDescr_t product) const { cusparse().destroy_product(product); }
};

template <class Pointer>
using cusparse_owner = std::unique_ptr<std::remove_pointer_t<Pointer>, cusparse_deleter>;

template <class Value>
constexpr cudaDataType cusparse_type() {
  if constexpr (std::is_same_v<Value, float>) {
    return CUDA_R_32F;
  } else if constexpr (std::is_same_v<Value, double>) {
    return CUDA_R_64F;
  } else if constexpr (std::is_same_v<Value, std::complex<float>>) {
    return CUDA_C_32F;
  } else {
    static_assert(std::is_same_v<Value, std::complex<double>>,
                  "cuSPARSE values are float, double, or std::complex of those");
    return CUDA_C_64F;
  }
}

template <class Integer>
constexpr cusparseIndexType_t cusparse_index_type() {
  static_assert(std::is_signed_v<Integer> && (sizeof(Integer) == 4 || sizeof(Integer) == 8),
                "cuSPARSE indices are signed, and have 32 or 64 bits");
  return sizeof(Integer) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
}

inline cusparse_owner<cusparseHandle_t> make_cusparse_handle(const cuda_executor& exec) {
  const device_scope scope(exec.device());
  cusparseHandle_t handle = nullptr;
  check_cusparse(cusparse().create(&handle), "start");
  cusparse_owner<cusparseHandle_t> owned(handle, cusparse_deleter{exec.device()});
  check_cusparse(cusparse().set_stream(handle, exec.stream()), "take a stream");
  return owned;
}

/// Calls `use` with the executor's own handle, which one thread may have at a time.
template <class Use>
void with_cusparse(const cuda_executor& exec, Use use) {
  cached_handle& cached = executor_access::cusparse(exec);
  const std::lock_guard lock(cached.in_use);
  const device_scope scope(exec.device());
  if (!cached.handle) cached.handle = make_cusparse_handle(exec);
  use(static_cast<cusparseHandle_t>(cached.handle.get()));
}

// Descriptors of constant data cannot be passed to every routine, so constness is cast away.

template <class Index, class Offset, class Value>
cusparse_owner<cusparseSpMatDescr_t> describe_csr(std::int64_t rows, std::int64_t columns,
                                                  std::int64_t edges, const Offset* offsets,
                                                  const Index* targets, const Value* values) {
  cusparseSpMatDescr_t matrix = nullptr;
  check_cusparse(cusparse().create_csr(&matrix, rows, columns, edges, const_cast<Offset*>(offsets),
                                       const_cast<Index*>(targets), const_cast<Value*>(values),
                                       cusparse_index_type<Offset>(), cusparse_index_type<Index>(),
                                       CUSPARSE_INDEX_BASE_ZERO, cusparse_type<Value>()),
                 "describe a CSR matrix");
  return cusparse_owner<cusparseSpMatDescr_t>(matrix);
}

template <class Value>
cusparse_owner<cusparseDnVecDescr_t> describe_vector(const Value* values, std::int64_t size) {
  cusparseDnVecDescr_t vector = nullptr;
  check_cusparse(
      cusparse().create_vector(&vector, size, const_cast<Value*>(values), cusparse_type<Value>()),
      "describe a vector");
  return cusparse_owner<cusparseDnVecDescr_t>(vector);
}

}  // namespace sparsewalk::detail
