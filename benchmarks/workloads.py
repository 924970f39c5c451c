"""The benchmark's graph collections and kernels."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Microkernel:
    """A named microkernel on one feature, or the constant 1 when it has no name."""

    name: str = ""
    feature: str = ""
    parameter: float = 1.0

    def __str__(self) -> str:
        return f"{self.name}({self.feature}, {self.parameter})" if self.name else "1"

    def between_all(self, x: Reals, y: Reals) -> Reals:
        gap = np.subtract.outer(x, y)
        if self.name == "square_exponential":
            return np.asarray(np.exp(-(gap**2) / (2 * self.parameter**2)))
        return np.where(gap == 0, 1.0, self.parameter)


@dataclass(frozen=True)
class Workload:
    name: str
    path: str
    vertex: Microkernel
    edge: Microkernel
    q: float
    step: int = 1


LABEL = Microkernel("kronecker_delta", "label", 0.5)
QM7 = Workload(
    "qm7",
    "molecules/qm7.xyz",
    Microkernel("kronecker_delta", "element", 0.2),
    Microkernel("square_exponential", "length", 0.05),
    q=0.01,
    step=4,
)
WORKLOADS = (
    Workload("mutag", "tu/MUTAG", LABEL, LABEL, q=0.05),
    Workload("nci1", "tu/NCI1", LABEL, Microkernel(), q=0.05),
    Workload("lipo", "tu/LIPO", LABEL, LABEL, q=0.05),
    Workload("proteins", "tu/PROTEINS", LABEL, Microkernel(), q=0.05),
    QM7,
)


@dataclass(frozen=True)
class Graph:
    """Both directions of each edge, and the one feature that each microkernel reads."""

    vertex_values: Reals
    sources: Indices
    targets: Indices
    weights: Reals
    edge_values: Reals

    @property
    def size(self) -> int:
        return len(self.vertex_values)


def load_graphs(folder: Path, workload: Workload) -> list[Graph]:
    """Reads the graphs that time_gram leaves behind."""

    def load(name: str) -> Reals:
        return np.asarray(np.load(folder / f"{name}.npy"))

    vertex_offsets, edge_offsets, targets = (
        load(name).astype(np.int64) for name in ("vertex_offsets", "edge_offsets", "targets")
    )
    sources = np.repeat(np.arange(vertex_offsets[-1]), np.diff(edge_offsets))
    weights = load("weights")
    vertex_values = load(f"vertex_{workload.vertex.feature}")
    edge_values = load(f"edge_{workload.edge.feature}") if workload.edge.name else 0 * weights
    graphs = []
    for first, last in pairwise(vertex_offsets):
        own = slice(edge_offsets[first], edge_offsets[last])
        ends = sources[own] - first, targets[own] - first
        graphs.append(Graph(vertex_values[first:last], *ends, weights[own], edge_values[own]))
    return graphs
