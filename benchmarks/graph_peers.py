"""SciPy, PyAMG and AGD, on the arrays that time_graphs saves."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from results import require
from timing import median_ms

ON_ONE_THREAD = {"reverse", "spmv", "mis-1", "mis-2", "mis-3", "mis-1-index"}
HOLE = np.iinfo(np.int32).max


def time_on_one_thread(folder: Path, operation: str) -> tuple[str, float]:
    from pyamg.graph import maximal_independent_set

    offsets = np.fromfile(folder / "offsets", np.int32)
    arrays = np.fromfile(folder / "weights", np.float32), np.fromfile(folder / "targets", np.int32)
    matrix = sp.csr_array((*arrays, offsets), shape=(len(offsets) - 1,) * 2)
    x = np.ones(matrix.shape[1], np.float32)
    peers: dict[str, tuple[str, Callable[[], object]]] = {
        "reverse": ("SciPy tocsc", matrix.tocsc),
        "spmv": ("SciPy plus-times", lambda: matrix @ x),
        "mis-1": ("PyAMG parallel", lambda: maximal_independent_set(matrix, "parallel")),
        "mis-2": ("PyAMG k=2", lambda: maximal_independent_set(matrix, k=2)),
        "mis-3": ("PyAMG k=3", lambda: maximal_independent_set(matrix, k=3)),
        "mis-1-index": ("PyAMG serial", lambda: maximal_independent_set(matrix, "serial")),
    }
    name, call = peers[operation]
    return name, median_ms(call, runs=3)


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
