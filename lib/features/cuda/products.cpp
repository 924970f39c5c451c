#include "features/products.hpp"

#include "runtime/cuda/cublas.hpp"
#include "sparsewalk/detail/cuda/cusparse.hpp"

namespace sparsewalk::detail {
namespace {

constexpr double one = 1;

auto describe_dense(const double* values, std::int64_t rows, std::int64_t columns,
                    std::int64_t stride) {
  cusparseDnMatDescr_t dense = nullptr;
  check_cusparse(cusparse().create_dense(&dense, rows, columns, stride, const_cast<double*>(values),
                                         CUDA_R_64F, CUSPARSE_ORDER_ROW),
                 "describe a dense matrix");
  return cusparse_owner<cusparseDnMatDescr_t>(dense);
}

}  // namespace

void add_product(const cuda_executor& exec, const dense_product& job) {
  if (job.rows == 0 || job.columns == 0 || job.inner == 0) return;
  // To cuBLAS, which is column-major, these are the transposes, and so they swap places.
  const auto rows = static_cast<int>(job.rows);
  const auto columns = static_cast<int>(job.columns);
  const auto inner = static_cast<int>(job.inner);
  with_cublas(exec, [&](cublasHandle_t handle) {
    check_cublas(
        cublas().gemm(handle, CUBLAS_OP_N, job.is_left_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                      columns, rows, inner, &one, job.right, columns, job.left,
                      job.is_left_transposed ? rows : inner, &one, job.out, columns),
        "multiply");
  });
}

void add_product(const cuda_executor& exec, const sparse_product& job) {
  // cuSPARSE may lay the columns along a grid's second dimension, and skip those that do not fit.
  constexpr std::size_t most_columns = 1 << 15;
  if (job.entries == 0 || job.columns == 0) return;
  with_cusparse(exec, [&](cusparseHandle_t handle) {
    const auto left =
        describe_csr(job.rows, job.inner, job.entries, job.offsets, job.indices, job.values);
    for (std::size_t first = 0; first < job.columns; first += most_columns) {
      const std::size_t width = min(most_columns, job.columns - first);
      const auto right = describe_dense(job.right + first, job.inner, width, job.columns);
      const auto out = describe_dense(job.out + first, job.rows, width, job.columns);
      const auto call = [&](auto function, auto* scratch) {
        check_cusparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                CUSPARSE_OPERATION_NON_TRANSPOSE, &one, left.get(), right.get(),
                                &one, out.get(), CUDA_R_64F, CUSPARSE_SPMM_CSR_ALG2, scratch),
                       "multiply");
      };
      std::size_t bytes = 0;
      call(cusparse().spmm_scratch, &bytes);
      call(cusparse().spmm, array<std::byte, device_space>(exec, bytes).data());
    }
  });
}

}  // namespace sparsewalk::detail
