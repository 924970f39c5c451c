#include "sparsewalk/kernel/presets.hpp"

namespace sparsewalk::presets {

marginalized_kernel molecules_2d() {
  const microkernel weight = constant(1, {1e-3, 1e3});
  microkernel alike = weight * kronecker_delta("charge", 0.5);
  for (const char* name : {"hydrogens", "aromatic", "chirality"})
    alike = alike + weight * kronecker_delta(name, 0.5);
  for (const char* name : {"ring_sizes", "near1", "near2", "near3", "near4"})
    alike = alike + weight * convolution(kronecker_delta(name, 0.5));
  return {.vertex = kronecker_delta("element", 0.5) * normalize(alike),
          .edge = kronecker_delta("order", 0.5) * kronecker_delta("conjugated", 0.9) *
                  kronecker_delta("stereo", 0.9),
          .q = 0.05,
          .normalize = true,
          .q_bounds = {1e-3, 0.99}};
}

marginalized_kernel molecules_3d() {
  return {.vertex = kronecker_delta("element", 0.2), .edge = square_exponential("length", 0.05)};
}

}  // namespace sparsewalk::presets
