// To cuSOLVER and cuBLAS, which are column-major, our lower triangle is an upper one, and L is the
// transpose of their U.

#include <cusolverDn.h>

#include "model/loops.hpp"
#include "model/numerics.hpp"
#include "runtime/cuda/cublas.hpp"

namespace sparsewalk::detail {
namespace {

struct cusolver_functions {
  shared_library library{"cusolver", CUSOLVER_VER_MAJOR};
  decltype(&cusolverDnCreate) create = library["cusolverDnCreate"];
  decltype(&cusolverDnDestroy) destroy = library["cusolverDnDestroy"];
  decltype(&cusolverDnSetStream) set_stream = library["cusolverDnSetStream"];
  // Only these forms take matrices of more than 2^31 entries.
  decltype(&cusolverDnXpotrf_bufferSize) potrf_scratch = library["cusolverDnXpotrf_bufferSize"];
  decltype(&cusolverDnXpotrf) potrf = library["cusolverDnXpotrf"];
};

const cusolver_functions& cusolver() {
  static const cusolver_functions functions{};
  return functions;
}

void check_cusolver(cusolverStatus_t status, const char* action) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw device_error("cuSOLVER could not ", action, ": its status is ", static_cast<int>(status));
}

std::shared_ptr<void> make_cusolver_handle(const cuda_executor& exec) {
  cusolverDnHandle_t handle = nullptr;
  check_cusolver(cusolver().create(&handle), "start");
  std::shared_ptr<cusolverDnContext> owned(handle, destroy_on(exec.device(), cusolver().destroy));
  check_cusolver(cusolver().set_stream(handle, exec.stream()), "take a stream");
  return owned;
}

}  // namespace

bool factorize(const cuda_executor& exec, double* square, std::size_t size) {
  cached_handle& cached = executor_access::cusolver(exec);
  const std::lock_guard lock(cached.in_use);
  const device_scope scope(exec.device());
  if (!cached.handle) cached.handle = make_cusolver_handle(exec);
  const auto order = static_cast<std::int64_t>(size);
  const auto call = [&](auto function, auto... rest) {
    check_cusolver(
        function(static_cast<cusolverDnHandle_t>(cached.handle.get()), nullptr,
                 CUBLAS_FILL_MODE_UPPER, order, CUDA_R_64F, square, order, CUDA_R_64F, rest...),
        "factor a matrix");
  };
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  call(cusolver().potrf_scratch, &device_bytes, &host_bytes);
  array<std::byte, device_space> on_device(exec, device_bytes);
  std::vector<std::byte> on_host(host_bytes);
  array<int, device_space> status(exec, 1);
  call(cusolver().potrf, on_device.data(), device_bytes, on_host.data(), host_bytes, status.data());
  return fetch(exec, status.data()) == 0;
}

void solve_rows(const cuda_executor& exec, const double* factor, std::size_t size, solve_by which,
                double* rows, std::size_t count) {
  const auto order = static_cast<int>(size);
  const cublasOperation_t operation = which == solve_by::factor ? CUBLAS_OP_T : CUBLAS_OP_N;
  const double one = 1;
  with_cublas(exec, [&](cublasHandle_t handle) {
    check_cublas(count == 1
                     ? cublas().trsv(handle, CUBLAS_FILL_MODE_UPPER, operation,
                                     CUBLAS_DIAG_NON_UNIT, order, factor, order, rows, 1)
                     : cublas().trsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, operation,
                                     CUBLAS_DIAG_NON_UNIT, order, static_cast<int>(count), &one,
                                     factor, order, rows, order),
                 "solve a triangular system");
  });
}

void add_products(const cuda_executor& exec, products_of which, const double* matrix,
                  std::size_t rows, std::size_t columns, double sign, double* square) {
  const bool of_rows = which == products_of::rows;
  const auto order = static_cast<int>(of_rows ? rows : columns);
  const double one = 1;
  with_cublas(exec, [&](cublasHandle_t handle) {
    check_cublas(cublas().syrk(handle, CUBLAS_FILL_MODE_UPPER, of_rows ? CUBLAS_OP_T : CUBLAS_OP_N,
                               order, static_cast<int>(of_rows ? columns : rows), &sign, matrix,
                               static_cast<int>(columns), &one, square, order),
                 "multiply two matrices");
  });
}

// It takes the inverse of L, and multiplies that by its transpose. cuSOLVER's own routine has no
// form for more than 2^31 entries.
void invert_factored(const cuda_executor& exec, double* factor, std::size_t size) {
  array<double, device_space> inverse(exec, size * size);
  fill_diagonal<device_space>(exec, inverse.data(), size, 1);
  solve_rows(exec, factor, size, solve_by::factor, inverse.data(), size);
  fill_diagonal<device_space>(exec, factor, size, 0);
  add_products(exec, products_of::rows, inverse.data(), size, size, 1, factor);
}

}  // namespace sparsewalk::detail
