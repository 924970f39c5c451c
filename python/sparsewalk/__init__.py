"""Marginalized graph kernels, sparse-graph algorithms and class statistics, on GPUs and CPUs.

    graphs = sparsewalk.read_graphs("molecules.sdf")
    kernel = sparsewalk.MarginalizedKernel("kronecker_delta(element, 0.5)", q=0.05, normalize=True)
    K = kernel(graphs)

`sparsewalk.distributed` needs Dask, and is imported on its own.
"""

from sparsewalk import _core, microkernels, presets
from sparsewalk._backends import gpu_count, release_gpu_memory
from sparsewalk._storage import Description
from sparsewalk.algorithms import Aggregation, aggregate, coarsen, maximal_independent_set, reverse
from sparsewalk.attribution import attribute_to_vertices
from sparsewalk.converters import (
    from_adjacency,
    from_arrays,
    from_networkx,
    from_pyg,
    read_graphs,
    with_neighbourhoods,
)
from sparsewalk.errors import (
    ConvergenceError,
    DeviceError,
    Error,
    FileError,
    FileNotice,
    InvalidEntryError,
    InvalidInputError,
    InvalidRowError,
    OutOfMemoryError,
)
from sparsewalk.fitting import FitResult, fit_hyperparameters
from sparsewalk.graphs import Graph, GraphArrays, Graphs, as_graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.microkernels import Microkernel
from sparsewalk.models import GraphClassifier, GraphRegressor, load_model
from sparsewalk.molecules import from_ase, from_atoms, from_conformers, from_rdkit, from_smiles
from sparsewalk.naive_bayes import (
    BernoulliNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MultinomialNB,
)
from sparsewalk.pipeline import GramTransformer
from sparsewalk.results import Explanation, Validation
from sparsewalk.sparse import Coo, Csr, Padded
from sparsewalk.statistics import ClassStatistics, class_statistics

__version__ = _core.version()

__all__ = [
    "Aggregation",
    "BernoulliNB",
    "CategoricalNB",
    "ClassStatistics",
    "ComplementNB",
    "ConvergenceError",
    "Coo",
    "Csr",
    "Description",
    "DeviceError",
    "Error",
    "Explanation",
    "FileError",
    "FileNotice",
    "FitResult",
    "GaussianNB",
    "GramTransformer",
    "Graph",
    "GraphArrays",
    "GraphClassifier",
    "GraphRegressor",
    "Graphs",
    "InvalidEntryError",
    "InvalidInputError",
    "InvalidRowError",
    "MarginalizedKernel",
    "Microkernel",
    "MultinomialNB",
    "OutOfMemoryError",
    "Padded",
    "Validation",
    "aggregate",
    "as_graphs",
    "attribute_to_vertices",
    "class_statistics",
    "coarsen",
    "fit_hyperparameters",
    "from_adjacency",
    "from_arrays",
    "from_ase",
    "from_atoms",
    "from_conformers",
    "from_networkx",
    "from_pyg",
    "from_rdkit",
    "from_smiles",
    "gpu_count",
    "load_model",
    "maximal_independent_set",
    "microkernels",
    "presets",
    "read_graphs",
    "release_gpu_memory",
    "reverse",
    "with_neighbourhoods",
]
