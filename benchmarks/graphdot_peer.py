"""Runs GraphDot 0.8.1, unchanged and with its default settings."""

import sys
import warnings
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import pycuda_stand_in
from workloads import Graph, Microkernel, Reals, Workload

# GraphDot imports these for its converters and its reordering, which the benchmark does not use.
UNUSED_MODULES = (
    "ase",
    "kahypar",
    "mendeleev",
    "mendeleev.fetch",
    "pymatgen",
    "pymatgen.io",
    "rdkit",
    "rdkit.Chem",
    "treelib",
)


def is_scalar_type(candidate: Any) -> bool:
    if not isinstance(candidate, type | np.dtype):
        return False
    return np.dtype(candidate) != np.dtype(object)


def prepare_imports() -> None:
    pycuda_stand_in.install()
    sys.modules.update({name: MagicMock() for name in UNUSED_MODULES})
    # Names that NumPy has dropped.
    vars(np).update(
        float=float, int=int, object=object, issctype=is_scalar_type, issubsctype=np.issubdtype
    )


def solve(graphs: list[Graph], workload: Workload) -> tuple[Reals, float]:
    """The Gram matrix, and the milliseconds of the solver's launch alone."""
    import graphdot
    from graphdot import microkernel
    from graphdot.kernel.marginalized import MarginalizedGraphKernel

    def translate(kernel: Microkernel) -> Any:
        if not kernel.name:
            return microkernel.Constant(1.0)
        kinds = {
            "kronecker_delta": microkernel.KroneckerDelta,
            "square_exponential": microkernel.SquareExponential,
        }
        return microkernel.TensorProduct(value=kinds[kernel.name](kernel.parameter))

    is_weighted = any((graph.weights != 1).any() for graph in graphs)
    edge_type = np.float32 if workload.edge.name == "square_exponential" else np.int8

    def convert(graph: Graph) -> Any:
        once = graph.sources <= graph.targets
        edges: dict[str, Any] = {
            "!i": graph.sources[once].astype(np.uint32),
            "!j": graph.targets[once].astype(np.uint32),
        }
        if is_weighted:
            edges["!w"] = graph.weights[once].astype(np.float32)
        if workload.edge.name:
            edges["value"] = graph.edge_values[once].astype(edge_type)
        vertices = {
            "!i": np.arange(graph.size, dtype=np.uint32),
            "value": graph.vertex_values.astype(np.int8),
        }
        return graphdot.Graph(vertices, edges)

    arena = pycuda_stand_in.ARENA
    arena.used = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        kernel = MarginalizedGraphKernel(
            translate(workload.vertex), translate(workload.edge), q=workload.q
        )
        converted = [convert(graph) for graph in graphs]
        kernel(converted[:16])  # Compiles and loads its code.
        return np.array(kernel(converted)), arena.last_launch_ms


prepare_imports()
