"""The kernel by SciPy's conjugate gradients on the explicit product graph, in float64.

It is the reference that every timed matrix is checked against, and the CPU's peer.
"""

import time
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from microkernels import Reals
from scipy import sparse
from scipy.sparse.linalg import cg
from workloads import Graph, Indices, Workload

SAMPLED_GRADIENTS = 20
RELATIVE_STEP = 1e-5


def raw_value(a: Graph, b: Graph, workload: Workload) -> float:
    degrees = [np.bincount(graph.sources, graph.weights, graph.size) for graph in (a, b)]
    diagonal = np.outer(*(d + (d == 0) for d in degrees)).ravel() / (1 - workload.q) ** 2
    pivots = diagonal / workload.vertex.between_all(a.vertex_features, b.vertex_features).ravel()

    couplings = np.outer(a.weights, b.weights)
    couplings *= workload.edge.between_all(a.edge_features, b.edge_features)
    tails = (a.sources[:, None] * b.size + b.sources).ravel()
    heads = (a.targets[:, None] * b.size + b.targets).ravel()
    product = sparse.coo_array((couplings.ravel(), (tails, heads)), shape=2 * pivots.shape)
    system = (sparse.diags_array(pivots) - product).tocsr()

    x, status = cg(system, diagonal, M=sparse.diags_array(1 / pivots), rtol=1e-13)
    if status != 0:
        raise ArithmeticError("the reference did not converge")
    return float(x.sum() * workload.start.between_all({}, {}).item() ** 2)


def pair_value(a: Graph, b: Graph, workload: Workload) -> float:
    selves = raw_value(a, a, workload) * raw_value(b, b, workload) if workload.normalize else 1
    return float(raw_value(a, b, workload) / np.sqrt(selves))


def pair_gradient(a: Graph, b: Graph, workload: Workload) -> Reals:
    """By central differences."""
    values = np.array(workload.values())
    rises = [
        pair_value(a, b, workload.with_values(values + step))
        - pair_value(a, b, workload.with_values(values - step))
        for step in np.diag(values * RELATIVE_STEP)
    ]
    return np.asarray(rises / (2 * values * RELATIVE_STEP))


def gradient_error(found: Reals, expected: Reals, gram: Reals, workload: Workload) -> float:
    """Relative to each derivative, or to the value over the parameter if that is larger."""
    scale = np.maximum(np.abs(expected), gram[..., None] / workload.values())
    return float(np.max(np.abs(found - expected) / scale))


def sampled_gradient_error(
    graphs: list[Graph], workload: Workload, gram: Reals, gradient: Reals
) -> float:
    rows, columns = np.random.default_rng(1).integers(len(graphs), size=(2, SAMPLED_GRADIENTS))
    exact = [
        pair_gradient(graphs[i], graphs[j], workload) for i, j in zip(rows, columns, strict=True)
    ]
    return gradient_error(gradient[rows, columns], np.array(exact), gram[rows, columns], workload)


def contraction_error(graphs: list[Graph], workload: Workload, gram: Reals, found: Reals) -> float:
    """time_gram's coefficients are tiny, but for a 1 at each of the first pairs (i, i + 1)."""
    chosen = graphs[: SAMPLED_GRADIENTS + 1]
    expected = np.sum([pair_gradient(a, b, workload) for a, b in pairwise(chosen)], axis=0)
    total = np.asarray(gram.diagonal(1)[:SAMPLED_GRADIENTS].sum())
    return gradient_error(found, expected, total, workload)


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
    rows, columns = np.random.default_rng(0).integers(len(graphs), size=(2, workload.checked_pairs))
    if workload.candidates:
        rows[:] = 0
    start = time.perf_counter()
    values = [
        pair_value(graphs[i], graphs[j], workload) for i, j in zip(rows, columns, strict=True)
    ]
    elapsed = time.perf_counter() - start
    return Sample(rows, columns, np.array(values), 1000 * elapsed / len(values))
