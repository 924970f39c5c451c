"""The kernel by SciPy's conjugate gradients on the explicit product graph, in float64.

It is the reference that every timed matrix is checked against, and the CPU's peer.
"""

import time
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg
from workloads import Graph, Indices, Reals, Workload

SAMPLED_PAIRS = 200


def pair_value(a: Graph, b: Graph, workload: Workload) -> float:
    degrees = [np.bincount(graph.sources, graph.weights, graph.size) for graph in (a, b)]
    diagonal = np.outer(*(d + (d == 0) for d in degrees)).ravel() / (1 - workload.q) ** 2
    pivots = diagonal / workload.vertex.between_all(a.vertex_values, b.vertex_values).ravel()

    couplings = workload.edge.between_all(a.edge_values, b.edge_values)
    couplings *= a.weights[:, None] * b.weights
    tails = (a.sources[:, None] * b.size + b.sources).ravel()
    heads = (a.targets[:, None] * b.size + b.targets).ravel()
    product = sparse.coo_array((couplings.ravel(), (tails, heads)), shape=2 * pivots.shape)
    system = (sparse.diags_array(pivots) - product).tocsr()

    x, status = cg(system, diagonal, M=sparse.diags_array(1 / pivots), rtol=1e-13)
    if status != 0:
        raise ArithmeticError("the reference did not converge")
    return float(x.sum())


@dataclass(frozen=True)
class Sample:
    """Exact values of some random entries, and the time that they took."""

    rows: Indices
    columns: Indices
    values: Reals
    ms_per_pair: float

    def max_error(self, gram: Reals) -> float:
        return float(np.max(np.abs(gram[self.rows, self.columns] / self.values - 1)))


def sample(graphs: list[Graph], workload: Workload) -> Sample:
    rows, columns = np.random.default_rng(0).integers(len(graphs), size=(2, SAMPLED_PAIRS))
    start = time.perf_counter()
    values = [
        pair_value(graphs[i], graphs[j], workload) for i, j in zip(rows, columns, strict=True)
    ]
    elapsed = time.perf_counter() - start
    return Sample(rows, columns, np.array(values), 1000 * elapsed / SAMPLED_PAIRS)
