"""Marginalized graph kernels, sparse-graph algorithms and class statistics, on GPUs and CPUs.

    graphs = sparsewalk.read_graphs("molecules.sdf")
    kernel = sparsewalk.MarginalizedKernel("kronecker_delta(element, 0.5)", q=0.05, normalize=True)
    K = kernel(graphs)

`sparsewalk.distributed` needs Dask and `sparsewalk.torch` needs GPyTorch, so import them by name.
"""

from sparsewalk import _core, gallery, microkernels, presets
from sparsewalk._backends import gpu_count, release_gpu_memory
from sparsewalk._storage import Description
from sparsewalk.algorithms import (
    Aggregation,
    Coloring,
    aggregate,
    coarsen,
    greedy_coloring,
    maximal_independent_set,
    reverse,
)
from sparsewalk.analysis import (
    Components,
    PageRanks,
    PathLengths,
    SearchTree,
    breadth_first_search,
    connected_components,
    page_rank,
    reverse_cuthill_mckee,
    shortest_paths,
)
from sparsewalk.arithmetic import add, diagonal, galerkin_product, merge_duplicates, multiply
from sparsewalk.attribution import attribute_to_vertices
from sparsewalk.converters import (
    from_adjacency,
    from_arrays,
    from_networkx,
    from_pyg,
    read_graphs,
    with_neighbourhoods,
)
from sparsewalk.editing import (
    Subgraph,
    convert,
    filter_edges,
    induced_subgraph,
    permute,
    transform_edges,
    write_matrix,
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
from sparsewalk.mgktools import from_mgktools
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
from sparsewalk.search import Nearest, nearest, search_kernel
from sparsewalk.sparse import Coo, Csr, Padded
from sparsewalk.statistics import ClassStatistics, class_statistics

__version__ = _core.version()

__all__ = [
    "Aggregation",
    "BernoulliNB",
    "CategoricalNB",
    "ClassStatistics",
    "Coloring",
    "ComplementNB",
    "Components",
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
    "Nearest",
    "OutOfMemoryError",
    "Padded",
    "PageRanks",
    "PathLengths",
    "SearchTree",
    "Subgraph",
    "Validation",
    "add",
    "aggregate",
    "as_graphs",
    "attribute_to_vertices",
    "breadth_first_search",
    "class_statistics",
    "coarsen",
    "connected_components",
    "convert",
    "diagonal",
    "filter_edges",
    "fit_hyperparameters",
    "from_adjacency",
    "from_arrays",
    "from_ase",
    "from_atoms",
    "from_conformers",
    "from_mgktools",
    "from_networkx",
    "from_pyg",
    "from_rdkit",
    "from_smiles",
    "galerkin_product",
    "gallery",
    "gpu_count",
    "greedy_coloring",
    "induced_subgraph",
    "load_model",
    "maximal_independent_set",
    "merge_duplicates",
    "microkernels",
    "multiply",
    "nearest",
    "page_rank",
    "permute",
    "presets",
    "read_graphs",
    "release_gpu_memory",
    "reverse",
    "reverse_cuthill_mckee",
    "search_kernel",
    "shortest_paths",
    "transform_edges",
    "with_neighbourhoods",
    "write_matrix",
]
