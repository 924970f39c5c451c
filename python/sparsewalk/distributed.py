"""Gram matrices, models, searches and class statistics across GPUs and machines, with Dask."""

import os
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import clone

from sparsewalk import statistics as local
from sparsewalk._checks import whole_number
from sparsewalk._cluster import Job, running, threads_of
from sparsewalk._cluster_models import fit, nearest, predict, predict_proba, suggest
from sparsewalk._columns import offsets_of
from sparsewalk._extras import require
from sparsewalk._features import distinct_classes
from sparsewalk._gram_store import GramStore, identify, locate, zarr
from sparsewalk._libraries import Array, to_numpy
from sparsewalk._progress import Progress
from sparsewalk._tiles import Tile, Tiling, default_tile_size
from sparsewalk.errors import Error, FileError, InvalidInputError, InvalidRowError
from sparsewalk.graphs import GraphsLike, as_graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.statistics import ClassStatistics, Statistic

__all__ = [
    "class_statistics",
    "fit",
    "gram_matrix",
    "nearest",
    "predict",
    "predict_proba",
    "suggest",
]

dask = require("dask", "dask")
dask_array = require("dask.array", "dask")

_MERGED_AT_ONCE = 8


def _gram_tool(parts: Any, backend: str, threads: int) -> tuple[Any, ...]:
    kernel, graphs, location, job = parts
    # Threads that shared a GPU would finish together, and then leave it idle while they write.
    turn = threading.Lock() if backend.startswith("cuda") else nullcontext()
    return kernel.set_params(backend=backend, threads=threads), graphs, turn, location, job


def _solve_tiles(tool: tuple[Any, ...], tiles: list[Tile]) -> None:
    kernel, graphs, turn, location, job = tool
    store = GramStore(location, job)
    for tile in tiles:
        rows, columns = (graphs[store.tiling.band(band)] for band in tile)
        try:
            with turn:
                values = kernel(rows, None if tile[0] == tile[1] else columns)
        except Error as cause:
            first = [store.tiling.bounds[band] for band in tile]
            raise type(cause)(
                f"in the tile from row {first[0]} and column {first[1]}: {cause}"
            ) from cause
        store.write(tile, values)


def _unfinished(tiles: list[Tile], location: str, job: dict[str, Any]) -> list[Tile]:
    store = GramStore(location, job)
    return [tile for tile in tiles if not store.check(tile)]


def gram_matrix(
    client: Any,
    kernel: MarginalizedKernel,
    X: GraphsLike,
    store: str | os.PathLike[str],
    *,
    tile_size: int | None = None,
    progress: Progress = False,
) -> Any:
    """Computes `kernel(X)` on the workers of a `dask.distributed.Client`, into a Zarr store.

    It waits, and gives the matrix as a read-only `zarr.Array`. `store` is a folder or URL that the
    client and all workers reach. Called again with it, the workers read what is there, and do only
    the tiles that are missing or damaged; other graphs or another kernel are refused.

    Workers use their GPU if they have one, unless the kernel's `backend` says otherwise.
    `tile_size` is the mean number of graphs along a tile; a resumed job keeps its own. `progress`
    shows a bar, or is called with the tasks done and their total.
    """
    if not isinstance(kernel, MarginalizedKernel):
        raise InvalidInputError(f"the kernel must be a MarginalizedKernel, not {kernel!r}")
    graphs = as_graphs(X)
    if not len(graphs):
        raise InvalidInputError("there are no graphs")
    sent = clone(kernel).set_params(progress=False)
    # A kernel that cannot work should fail before it claims the store.
    edges = graphs.num_edges
    clone(sent).set_params(backend="cpu")(graphs[np.where(edges > 0, edges, np.inf).argmin()])
    if tile_size is None:
        tile_size = default_tile_size(len(graphs), threads_of(client))
    tiling = Tiling.balanced(graphs, whole_number("tile_size", tile_size, 1))
    location, job = locate(store), identify(kernel, graphs)
    opened, is_new = GramStore.start_or_resume(location, job, tiling)

    tasks = opened.tiling.tasks()
    if not is_new:
        checks = client.map(_unfinished, tasks, location=location, job=job, pure=False)
        tasks = [task for task in client.gather(checks) if task]
    if tasks:
        tool = Job(_gram_tool, (sent, graphs, location, job), sent.backend, sent.threads)
        done = len(opened.tiling.tasks()) - len(tasks)
        with running(client, tool, _solve_tiles, tasks, progress, done) as results:
            list(results)
    if not opened.is_marked_done():
        raise FileError(f"the workers' tiles are not in {location}: all must share that folder")
    return zarr.open_array(location, path="values", mode="r")


def _reduce_block(
    first: int, X: Any, y: Array, weights: Array, mask: Array, options: dict[str, Any]
) -> ClassStatistics:
    try:
        return local.class_statistics(X, y, weights=weights, mask=mask, **options)
    except InvalidInputError as cause:
        cause.args = (f"in the block from row {first}: {cause}",)
        if isinstance(cause, InvalidRowError):
            cause.row += first
        raise


def _blocks(name: str, values: Array, sizes: tuple[int, ...]) -> list[Any]:
    """Cuts a vector as the features' rows are cut."""
    if values is None:
        return [None] * len(sizes)
    is_lazy = dask.is_dask_collection(values)
    column = dask_array.asarray(values) if is_lazy else values
    shape = tuple(np.shape(column))
    if shape != (sum(sizes),):
        raise InvalidInputError(f"{name} must have the shape ({sum(sizes)},), not {shape}")
    if is_lazy:
        return list(column.rechunk((sizes,)).to_delayed())
    # A Dask array would drop a mask, and cannot hold pandas' own types.
    rows = getattr(column, "iloc", column)
    return [dask.delayed(rows[a:b], traverse=False) for a, b in pairwise(offsets_of(sizes))]


def _merge_all(*parts: ClassStatistics) -> ClassStatistics:
    return reduce(ClassStatistics.merge, parts)


def class_statistics(
    X: Any,
    y: Array,
    statistics: Iterable[Statistic] = ("mean", "variance"),
    *,
    classes: Array | None = None,
    weights: Array | None = None,
    mask: Array | None = None,
    backend: str = "auto",
    client: Any = None,
) -> ClassStatistics:
    """`sparsewalk.class_statistics` of a Dask array, whose blocks may be dense, sparse or on GPUs.

    Each block of rows is reduced where it is, and the results are merged in a tree. It waits.
    Without `classes` the labels take a pass of their own. `client` is Dask's current by default.
    """
    features = dask_array.asarray(to_numpy(X) if np.ma.isMaskedArray(X) else X)
    if features.ndim != 2 or not all(size == size for size in features.shape):
        raise InvalidInputError(f"X must be a matrix of known size, not of shape {features.shape}")
    features = features.rechunk({1: -1})
    sizes = features.chunks[0]
    labels, masks = _blocks("y", y, sizes), _blocks("mask", mask, sizes)
    if classes is None:
        found = dask.compute(*map(dask.delayed(distinct_classes), labels, masks), scheduler=client)
        found = [each for each in found if len(each)] or found
        # Joined by NumPy, one block's 1 would become another's "1".
        is_mixed = len({each.dtype.kind for each in found}) > 1
        classes = (
            np.concatenate(found, dtype=object).tolist() if is_mixed else np.concatenate(found)
        )
    wanted = [statistics] if isinstance(statistics, str) else list(statistics)
    options = {
        "statistics": wanted,
        "classes": distinct_classes(classes),
        "backend": backend,
        "threads": 1,
    }
    shared = dask.delayed(options, traverse=False)
    columns = (
        offsets_of(sizes)[:-1].tolist(),
        features.to_delayed().ravel(),
        labels,
        _blocks("weights", weights, sizes),
        masks,
    )
    parts = [dask.delayed(_reduce_block)(*block, shared) for block in zip(*columns, strict=True)]
    while len(parts) > 1:
        firsts = range(0, len(parts), _MERGED_AT_ONCE)
        parts = [dask.delayed(_merge_all)(*parts[at : at + _MERGED_AT_ONCE]) for at in firsts]
    result: ClassStatistics = parts[0].compute(scheduler=client)
    return result
