"""SciPy, PyAMG, CuPy and AGD, on the arrays that time_graphs saves."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from results import require
from scipy.sparse import csgraph
from timing import median_ms

ON_ONE_THREAD = {
    "reverse",
    "spmv",
    "mis-1",
    "mis-2",
    "mis-3",
    "mis-1-index",
    "bfs",
    "shortest-paths",
    "components",
    "page-rank",
    "rcm",
    "multiply",
}
HOLE = np.iinfo(np.int32).max


def load_matrix(folder: Path) -> sp.csr_array:
    offsets = np.fromfile(folder / "offsets", np.int32)
    arrays = np.fromfile(folder / "weights", np.float32), np.fromfile(folder / "targets", np.int32)
    return sp.csr_array((*arrays, offsets), shape=(len(offsets) - 1,) * 2)


def twenty_steps(transitions: sp.csr_array) -> None:
    """Power iteration, as NetworkX runs it once it has built the matrix."""
    size = transitions.shape[0]
    dangling = np.flatnonzero(np.diff(transitions.indptr) == 0)
    ranks = np.full(size, 1 / size, np.float32)
    for _ in range(20):
        before = ranks
        ranks = 0.85 * (transitions @ ranks + ranks[dangling].sum() / size) + 0.15 / size
        np.abs(ranks - before).sum()


def time_on_one_thread(folder: Path, operation: str) -> tuple[str, float]:
    from pyamg.graph import maximal_independent_set

    matrix = load_matrix(folder)
    # SciPy's searches would otherwise convert the weights at each call.
    doubles = matrix.astype(np.float64)
    degrees = np.diff(matrix.indptr)
    shares = 1 / degrees[matrix.indices].astype(np.float32)
    transitions = sp.csr_array((shares, matrix.indices, matrix.indptr), matrix.shape)
    source = int(np.argmax(degrees))
    x = np.ones(matrix.shape[1], np.float32)
    peers: dict[str, tuple[str, Callable[[], object]]] = {
        "reverse": ("SciPy tocsc", matrix.tocsc),
        "spmv": ("SciPy plus-times", lambda: matrix @ x),
        "mis-1": ("PyAMG parallel", lambda: maximal_independent_set(matrix, "parallel")),
        "mis-2": ("PyAMG k=2", lambda: maximal_independent_set(matrix, k=2)),
        "mis-3": ("PyAMG k=3", lambda: maximal_independent_set(matrix, k=3)),
        "mis-1-index": ("PyAMG serial", lambda: maximal_independent_set(matrix, "serial")),
        "bfs": ("SciPy breadth_first_order", lambda: csgraph.breadth_first_order(doubles, source)),
        "shortest-paths": ("SciPy dijkstra", lambda: csgraph.dijkstra(doubles, indices=source)),
        "components": ("SciPy connected_components", lambda: csgraph.connected_components(doubles)),
        "page-rank": ("SciPy power iteration", lambda: twenty_steps(transitions)),
        "rcm": ("SciPy reverse_cuthill_mckee", lambda: csgraph.reverse_cuthill_mckee(matrix)),
        "multiply": ("SciPy product and sort", lambda: (matrix @ matrix).sort_indices()),
    }
    name, call = peers[operation]
    return name, median_ms(call, runs=3)


def time_cupy_square(folder: Path) -> float:
    import cupy
    import cupyx.scipy.sparse

    matrix = cupyx.scipy.sparse.csr_matrix(load_matrix(folder))

    def square() -> None:
        matrix @ matrix
        cupy.cuda.get_current_stream().synchronize()

    square()
    ms = median_ms(square, runs=7)
    cupy.get_default_memory_pool().free_all_blocks()
    return ms


def time_agd(folder: Path, width: int) -> float:
    import cupy
    from agd.Eikonal.HFM_CUDA.graph_reverse import graph_reverse

    targets = cupy.asarray(np.fromfile(folder / "targets", np.int32).reshape(width, -1))
    weights = cupy.asarray(np.fromfile(folder / "weights", np.float32).reshape(width, -1))

    def reverse() -> cupy.ndarray:
        sources, _ = graph_reverse(targets, weights)
        cupy.cuda.get_current_stream().synchronize()
        return sources

    require(int((reverse() != HOLE).sum()) == int((targets != HOLE).sum()), "AGD lost edges")
    return median_ms(reverse, runs=7)
