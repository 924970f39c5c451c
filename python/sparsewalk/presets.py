"""Kernels to start from, for molecules. Keywords replace those of `MarginalizedKernel`."""

from typing import Any

from sparsewalk import _core
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.microkernels import Microkernel

__all__ = ["molecules_2d", "molecules_3d"]


def kernel_of(preset: _core.Definition) -> MarginalizedKernel:
    return MarginalizedKernel(
        Microkernel(preset.vertex),
        Microkernel(preset.edge),
        preset.q,
        normalize=preset.normalize,
        lmin=preset.lmin,
        q_bounds=(preset.q_bounds.low, preset.q_bounds.high),
    )


def molecules_2d(**changes: Any) -> MarginalizedKernel:
    """A normalised kernel over all that molecules have, from a file, SMILES or RDKit.

    Its 23 hyperparameters are meant to be fitted, with `fit_hyperparameters`.
    """
    return kernel_of(_core.Definition.molecules_2d()).set_params(**changes)


def molecules_3d(**changes: Any) -> MarginalizedKernel:
    """For XYZ, `read_graphs(geometry=True)`, `from_atoms`, `from_conformers` and `from_ase`.

    It is not normalised, which suits properties that grow with the molecule, such as its energy.
    """
    return kernel_of(_core.Definition.molecules_3d()).set_params(**changes)
