"""Finds the graphs of a library that are most like each query."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from sparsewalk import _core
from sparsewalk._checks import Integers, Reals, whole_number
from sparsewalk._model_data import Inputs, Reading, graphs_of
from sparsewalk._progress import Progress, Reporter
from sparsewalk._rows import blocks_of, count_rows, map_blocks
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graphs, as_graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.presets import kernel_of

_SAMPLED_GRAPHS = 1000


class Nearest(NamedTuple):
    """A row for each query. Its most similar graph is first, and of equals the earliest."""

    matches: Integers
    """Positions in the library."""
    similarities: Reals


def as_searched(items: Any, threads: int | None) -> Graphs:
    graphs = as_graphs([]) if count_rows(items) == 0 else graphs_of(items, Reading(threads=threads))
    if graphs is None:
        raise InvalidInputError("a search takes graphs, SMILES, RDKit molecules or ASE's atoms")
    return graphs


def search_kernel(library: Any, **changes: Any) -> MarginalizedKernel:
    """What `nearest` takes by default: a normalised kernel that tells these graphs apart.

    It follows from the features of the first 1,000. Keywords replace those of `MarginalizedKernel`.
    """
    sample = as_searched(next(blocks_of(library, _SAMPLED_GRAPHS), []), 1)
    return kernel_of(_core.search_kernel(sample._on(None))).set_params(**changes)


def best_of(parts: Iterable[Nearest], queries: int, k: int) -> Nearest:
    best = Nearest(np.zeros((queries, 0), np.int64), np.zeros((queries, 0)))
    for part in parts:
        matches = np.hstack([best.matches, part.matches])
        similarities = np.hstack([best.similarities, part.similarities])
        order = np.lexsort((matches, -similarities))[:, :k]
        best = Nearest(
            np.take_along_axis(matches, order, 1), np.take_along_axis(similarities, order, 1)
        )
    return best


def search_blocks(
    kernel: MarginalizedKernel | None,
    queries: Graphs,
    library: Any,
    k: int,
    settings: dict[str, Any],
    progress: Progress = False,
    first: int = 0,
) -> Nearest:
    def convert(block: Any) -> Inputs:
        return {"graphs": as_searched(block, settings.get("threads"))}

    def work(inputs: Inputs, report: Reporter | None) -> tuple[Integers, Reals]:
        nonlocal kernel
        graphs = as_graphs(inputs["graphs"])
        kernel = kernel or search_kernel(graphs)
        with (
            clone(kernel)
            .set_params(**settings, progress=report or False)
            ._call(queries, graphs) as call
        ):
            matches, similarities = call.nearest(k)
        shape = len(queries), min(k, len(graphs))
        return matches.astype(np.int64).reshape(shape), similarities.reshape(shape)

    blocks = map_blocks(work, library, convert, progress, first)
    return best_of(
        (Nearest(row + matches, values) for row, (matches, values) in blocks), len(queries), k
    )


def nearest(
    queries: Any,
    library: Any,
    k: int = 10,
    *,
    kernel: MarginalizedKernel | None = None,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> Nearest:
    """The `k` graphs of `library` that are most like each query, or all if it has fewer.

    Both are graphs, SMILES, RDKit molecules or ASE's atoms. The library is converted a block at a
    time, and may be an iterator. `kernel` should be normalised. `search_kernel` gives the default.
    `backend` and `threads` replace the kernel's own.
    """
    given = {"backend": backend, "threads": threads}
    settings = {name: value for name, value in given.items() if value is not None}
    count = whole_number("k", k, 1)
    return search_blocks(kernel, as_searched(queries, threads), library, count, settings, progress)
