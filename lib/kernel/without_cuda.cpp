// In a CPU-only build no cuda_executor can be made, so these only let programs link.

#include "kernel/backend.hpp"

namespace sparsewalk::detail {

pass_totals run_pass(const cuda_executor& /*exec*/, const pass& /*work*/) {
  throw device_error(cuda_unavailable_reason());
}

void run_normalization(const cuda_executor& /*exec*/, const normalization& /*work*/) {
  throw device_error(cuda_unavailable_reason());
}

}  // namespace sparsewalk::detail
