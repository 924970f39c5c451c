"""Runs GraphDot 0.8.1, with its GPU code unchanged and its default settings."""

import sys
import warnings
from itertools import cycle, islice
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import pycuda_stand_in
from microkernels import Features, Kernel, Mixture, Named, Reals
from timing import median_ms
from workloads import CHAINS, Graph, Workload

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

    # It gives the GPU the host addresses of lists, which only managed memory allows.
    from graphdot.kernel.marginalized._octilegraph import OctileGraph

    OctileGraph.CustomType.FrozenArray.ptr = property(pycuda_stand_in.ARENA.device_address)


def translate(kernel: Kernel) -> Any:
    from graphdot import microkernel

    def constant(value: float) -> Any:
        return microkernel.Constant(value, (1e-5, 1e5))  # Without bounds it has no column.

    def term(named: Named) -> Any:
        kinds = {
            "kronecker_delta": microkernel.KroneckerDelta,
            "square_exponential": microkernel.SquareExponential,
        }
        plain = kinds[named.name](named.parameter)
        return microkernel.Convolution(plain) if named.is_convolved else plain

    if isinstance(kernel, Named):
        return microkernel.TensorProduct(**{kernel.feature: term(kernel)})
    if isinstance(kernel, Mixture):
        terms = {k.feature: constant(c.value) * term(k) for c, k in kernel.terms}
        return microkernel.Normalize(microkernel.Additive(**terms))
    return constant(1.0)


def columns(features: Features, chosen: Any) -> dict[str, Any]:
    """In the smallest types, which are GraphDot's fastest."""

    def column(name: str, values: Reals) -> Any:
        if values.ndim == 1:
            return values.astype(np.float32 if name == "length" else np.int8)
        lists = np.empty(len(values), object)
        for item, row in enumerate(values):
            lists[item] = row[~np.isnan(row)].astype(np.int8)
        return lists

    return {name: column(name, values[chosen]) for name, values in features.items()}


def convert(graph: Graph, is_weighted: bool) -> Any:
    import graphdot

    once = graph.sources <= graph.targets
    edges = {
        "!i": graph.sources[once].astype(np.uint32),
        "!j": graph.targets[once].astype(np.uint32),
        **columns(graph.edge_features, once),
    }
    if is_weighted:
        edges["!w"] = graph.weights[once].astype(np.float32)
    numbers = np.arange(graph.size, dtype=np.uint32)
    return graphdot.Graph({"!i": numbers, **columns(graph.vertex_features, numbers)}, edges)


def solve(graphs: list[Graph], workload: Workload, gradient: bool = False) -> tuple[Any, float]:
    """The matrix or it and its gradient, and the milliseconds of the solver's launch alone."""
    from graphdot.kernel.marginalized import MarginalizedGraphKernel
    from graphdot.kernel.marginalized._backend_cuda import CUDABackend

    is_weighted = any((graph.weights != 1).any() for graph in graphs)
    arena = pycuda_stand_in.ARENA
    arena.used = 0
    # Each block gets scratch for the largest pair, and so few pairs leave most blocks idle anyway.
    backend = CUDABackend(block_per_sm=1) if workload == CHAINS else "auto"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        kernel = MarginalizedGraphKernel(
            translate(workload.vertex), translate(workload.edge), q=workload.q, backend=backend
        )
        converted = [convert(graph, is_weighted) for graph in graphs]
        batches = [converted]
        if workload.candidates:
            batches = [converted[:1], list(islice(cycle(converted), workload.candidates))]
        # Compiles and loads its code.
        kernel(*(batch[: 1 + len(batch) // 256] for batch in batches), eval_gradient=gradient)
        result = kernel(*batches, eval_gradient=gradient)
        if not workload.is_small:
            return result, arena.last_launch_ms
        print(f"  GraphDot's solver alone: {arena.last_launch_ms:.3g} ms")
        return result, median_ms(lambda: kernel(*batches), runs=5)


prepare_imports()
