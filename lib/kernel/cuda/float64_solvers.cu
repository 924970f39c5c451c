#include "kernel/cuda/solver_kernel.cuh"

namespace sparsewalk::detail {

std::vector<compiled_solver> float64_solvers(edge_form form) {
  return compile_solvers<double, 4, 6>(form);
}

}  // namespace sparsewalk::detail
