#include "features/products.hpp"

#include "runtime/cuda/cublas.hpp"
#include "runtime/cuda/spmm.hpp"

namespace sparsewalk::detail {

void add_product(const cuda_executor& exec, const dense_product& job) {
  if (job.rows == 0 || job.columns == 0 || job.inner == 0) return;
  // To cuBLAS, which is column-major, these are the transposes, and so they swap places.
  const auto rows = static_cast<int>(job.rows);
  const auto columns = static_cast<int>(job.columns);
  const auto inner = static_cast<int>(job.inner);
  const double one = 1;
  with_cublas(exec, [&](cublasHandle_t handle) {
    check_cublas(
        cublas().gemm(handle, CUBLAS_OP_N, job.is_left_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                      columns, rows, inner, &one, job.right, columns, job.left,
                      job.is_left_transposed ? rows : inner, &one, job.out, columns),
        "multiply");
  });
}

void add_product(const cuda_executor& exec, const sparse_product& job) {
  if (job.entries == 0) return;
  const auto left =
      describe_csr(job.rows, job.inner, job.entries, job.offsets, job.indices, job.values);
  add_dense_product<double>(exec, left.get(), {job.right, job.inner, job.columns},
                            {job.out, job.rows, job.columns});
}

}  // namespace sparsewalk::detail
