#pragma once

// Kernels to start from, for molecules.

#include "sparsewalk/kernel/definition.hpp"

namespace sparsewalk::presets {

/// A normalised kernel over every feature of a molecule's graph of bonds. Its 23 hyperparameters
/// are meant to be fitted.
marginalized_kernel molecules_2d();

/// For graphs of atoms in space. It is not normalised, which suits properties that grow with the
/// molecule, such as its energy.
marginalized_kernel molecules_3d();

}  // namespace sparsewalk::presets
