"""The benchmark's graph collections and kernels."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from microkernels import Constant, Features, Kernel, Mixture, Named, One, Product, Reals
from numpy.typing import NDArray

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Workload:
    name: str
    path: str
    vertex: Kernel
    edge: Kernel
    q: float
    step: int = 1
    start: Constant | One = field(default_factory=One)
    precision: str = "auto"
    normalize: bool = False
    # If set, the first graph is compared with this many, which repeat the collection.
    candidates: int = 0
    checked_pairs: int = 200
    # GraphDot is then timed for its whole call, as we always are.
    is_small: bool = False

    def for_gradient(self) -> "Workload":
        """With every column that GraphDot computes, which it does for fixed constants too."""
        edge = Constant(1.0) if self.edge == One() else self.edge
        return replace(self, start=Constant(1.0), edge=edge)

    def values(self) -> list[float]:
        return [*self.start.values(), self.q, *self.vertex.values(), *self.edge.values()]

    def with_values(self, values: Reals) -> "Workload":
        rest = iter(values)
        return replace(
            self,
            start=self.start.taking(rest),
            q=next(rest),
            vertex=self.vertex.taking(rest),
            edge=self.edge.taking(rest),
        )


LABEL = Named("kronecker_delta", "label", 0.5)
MUTAG = Workload("mutag", "tu/MUTAG", LABEL, LABEL, q=0.05)
NCI1 = Workload("nci1", "tu/NCI1", LABEL, One(), q=0.05)
QM7 = Workload(
    "qm7",
    "molecules/qm7.xyz",
    Named("kronecker_delta", "element", 0.2),
    Named("square_exponential", "length", 0.05),
    q=0.01,
    step=4,
)
# time_gram adds these features to graphs that lack them.
NEIGHBOURHOOD = tuple(
    Named("kronecker_delta", feature, 0.9, is_convolved=feature.startswith("near"))
    for feature in ("label", "degree", "near1", "near2", "near3", "near4")
)
WORKLOADS = (
    MUTAG,
    NCI1,
    Workload("lipo", "tu/LIPO", LABEL, LABEL, q=0.05),
    Workload("proteins", "tu/PROTEINS", LABEL, One(), q=0.05),
    QM7,
    Workload(
        "lipo-rich",
        "tu/LIPO",
        Mixture(tuple((Constant(1.0), term) for term in NEIGHBOURHOOD)),
        replace(LABEL, parameter=0.9),
        q=0.01,
        step=4,
    ),
)
CHAINS = Workload("chains", "chains", LABEL, One(), q=0.05, checked_pairs=1)
# What the solver was not tuned for.
OTHER_WORKLOADS = (
    Workload("aids", "tu/AIDS", LABEL, LABEL, q=0.05),
    Workload("imdb", "tu/IMDB-BINARY_cleaned", replace(LABEL, feature="degree"), One(), q=0.05),
    replace(QM7, name="qm7-wide", edge=Named("square_exponential", "length", 1.0)),
    replace(NCI1, name="nci1-double", step=4, precision="double"),
    replace(QM7, name="qm7-double", precision="double"),
    CHAINS,
    replace(NCI1, name="query", candidates=100_000),
    replace(MUTAG, name="ten", step=19, is_small=True),
    replace(MUTAG, name="one", step=188, is_small=True),
)


def delta(feature: str, mismatch: float = 0.5) -> Named:
    return Named("kronecker_delta", feature, mismatch, feature.startswith(("near", "ring")))


# This spells out presets.molecules_2d() for the reference.
NEAR = ("near1", "near2", "near3", "near4")
ATOM_TERMS = ("charge", "hydrogens", "aromatic", "chirality", "ring_sizes", *NEAR)
ALIKE = Mixture(tuple((Constant(1.0), delta(name)) for name in ATOM_TERMS))
LIPO_PRESET = Workload(
    "lipo-preset",
    "molecules/Lipophilicity.csv",
    Product((delta("element"), ALIKE)),
    Product((delta("order"), delta("conjugated", 0.9), delta("stereo", 0.9))),
    q=0.05,
    normalize=True,
)
QM9 = Workload("qm9", "molecules/qm9_smiles.csv.gz", delta("element"), delta("order"), 0.05, 22)
# They are read from SMILES, and so need RDKit.
SMILES_WORKLOADS = (
    LIPO_PRESET,
    QM9,
    replace(LIPO_PRESET, name="qm9-preset", path=QM9.path, step=QM9.step),
)


def write_chains(folder: Path) -> Path:
    """Four long chains in the TU format, with a short cut at about every third vertex."""
    random = np.random.default_rng(0)
    sizes = [1000, 1500, 2000, 2500]
    owners = np.repeat(np.arange(len(sizes)), sizes)
    everyone = np.arange(len(owners))
    chosen = everyone[random.random(len(owners)) < 1 / 3]
    tails = np.concatenate([everyone, chosen])
    heads = np.concatenate([everyone + 1, chosen + random.integers(3, 8, len(chosen))])
    edges = np.column_stack([tails, heads])[heads < np.cumsum(sizes)[owners[tails]]]
    folder.mkdir(exist_ok=True)
    for part, rows in {
        "A": np.concatenate([edges, edges[:, ::-1]]) + 1,
        "graph_indicator": owners + 1,
        "node_labels": random.integers(3, size=len(owners)),
    }.items():
        np.savetxt(folder / f"{folder.name}_{part}.txt", rows, "%d", delimiter=",")
    return folder


@dataclass(frozen=True)
class Graph:
    """Both directions of each edge, and the features that the microkernels read."""

    size: int
    vertex_features: Features
    sources: Indices
    targets: Indices
    weights: Reals
    edge_features: Features


def load_graphs(folder: Path, workload: Workload) -> list[Graph]:
    """Reads the graphs that time_gram leaves behind."""

    def load(name: str) -> Reals:
        return np.asarray(np.load(folder / f"{name}.npy"))

    def load_feature(name: str) -> Reals:
        if not (folder / f"{name}_lists.npy").exists():
            return load(name)
        lengths = np.diff(load(f"{name}_lists"))
        is_element = np.arange(lengths.max()) < lengths[:, None]
        padded = np.full(is_element.shape, np.nan)
        padded[is_element] = load(name)
        return padded

    vertex_offsets, edge_offsets, targets = (
        load(name).astype(np.int64) for name in ("vertex_offsets", "edge_offsets", "targets")
    )
    sources = np.repeat(np.arange(vertex_offsets[-1]), np.diff(edge_offsets))
    weights = load("weights")
    of_vertices = {name: load_feature(f"vertex_{name}") for name in workload.vertex.features()}
    of_edges = {name: load_feature(f"edge_{name}") for name in workload.edge.features()}
    graphs = []
    for first, last in pairwise(vertex_offsets):
        own = slice(edge_offsets[first], edge_offsets[last])
        graphs.append(
            Graph(
                last - first,
                {name: values[first:last] for name, values in of_vertices.items()},
                sources[own] - first,
                targets[own] - first,
                weights[own],
                {name: values[own] for name, values in of_edges.items()},
            )
        )
    return graphs
