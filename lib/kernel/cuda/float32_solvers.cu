#include "kernel/cuda/solver_kernel.cuh"

namespace sparsewalk::detail {

std::vector<compiled_solver> float32_solvers(edge_form form) {
  return compile_solvers<float, 3, 4, 6, 8>(form);
}

}  // namespace sparsewalk::detail
