// To LAPACK, which is column-major, our lower triangle is an upper one, and L is the transpose of
// its U.

#include <dlfcn.h>
#include <omp.h>
#include <sys/mman.h>

#include "model/numerics.hpp"
#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {
namespace {

/// It is loaded at first use. As OpenBLAS loads, it maps 128 MiB for each core, and where a limit
/// such as `ulimit -v` forbids that, it tries for ever. So the room is tried first.
void* load_lapack() {
  const std::size_t bytes = (omp_get_num_procs() + 2UL) << 27;
  void* room = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED)
    throw out_of_memory("LAPACK needs ", byte_size_text(bytes),
                        " of address space, which this process's limit does not leave");
  munmap(room, bytes);
  void* library = dlopen("liblapack.so.3", RTLD_NOW);
  if (library == nullptr)
    throw error("a model on the CPU needs LAPACK (libopenblas0-openmp on Debian and Ubuntu): ",
                dlerror());
  return library;
}

/// Calls a routine of LAPACK or its BLAS. Fortran takes each argument by its address, and then the
/// length of each text.
template <class... Arguments>
void call_lapack(const char* name, Arguments... arguments) {
  static void* const library = load_lapack();
  void* routine = dlsym(library, name);
  if (routine == nullptr) throw error("liblapack.so.3 has no routine ", name);
  reinterpret_cast<void (*)(Arguments...)>(routine)(arguments...);
}

/// A BLAS that is built on OpenMP takes the executor's number of threads while this lives.
class blas_threads {
 public:
  explicit blas_threads(const host_executor& exec) { omp_set_num_threads(exec.threads()); }
  blas_threads(const blas_threads&) = delete;
  blas_threads& operator=(const blas_threads&) = delete;
  ~blas_threads() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

}  // namespace

bool factorize(const host_executor& exec, double* square, std::size_t size) {
  const blas_threads threads(exec);
  const auto order = static_cast<int>(size);
  int status = 0;
  call_lapack("dpotrf_", "U", &order, square, &order, &status, 1UL);
  return status == 0;
}

void solve_rows(const host_executor& exec, const double* factor, std::size_t size, solve_by which,
                double* rows, std::size_t count) {
  const blas_threads threads(exec);
  const auto order = static_cast<int>(size);
  const auto sides = static_cast<int>(count);
  const double one = 1;
  call_lapack("dtrsm_", "L", "U", which == solve_by::factor ? "T" : "N", "N", &order, &sides, &one,
              factor, &order, rows, &order, 1UL, 1UL, 1UL, 1UL);
}

void add_products(const host_executor& exec, products_of which, const double* matrix,
                  std::size_t rows, std::size_t columns, double sign, double* square) {
  const blas_threads threads(exec);
  const bool of_rows = which == products_of::rows;
  const auto order = static_cast<int>(of_rows ? rows : columns);
  const auto length = static_cast<int>(of_rows ? columns : rows);
  const auto stride = static_cast<int>(columns);
  const double one = 1;
  call_lapack("dsyrk_", "U", of_rows ? "T" : "N", &order, &length, &sign, matrix, &stride, &one,
              square, &order, 1UL, 1UL);
}

void invert_factored(const host_executor& exec, double* factor, std::size_t size) {
  const blas_threads threads(exec);
  const auto order = static_cast<int>(size);
  int status = 0;
  call_lapack("dpotri_", "U", &order, factor, &order, &status, 1UL);
  if (status != 0) throw error("LAPACK could not invert a factored matrix: its status is ", status);
}

}  // namespace sparsewalk::detail
