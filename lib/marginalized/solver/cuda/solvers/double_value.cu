#include "marginalized/solver/cuda/solver_kernel.cuh"

namespace sparsewalk::detail {

template std::vector<compiled_solver> compile_solvers<double, false>(edge_form);

}  // namespace sparsewalk::detail
