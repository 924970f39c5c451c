"""Gram matrices and class statistics across GPUs and machines, with Dask."""

import os
import pickle
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import clone

from sparsewalk import statistics as local
from sparsewalk._backends import automatic_gpu
from sparsewalk._checks import whole_number
from sparsewalk._columns import offsets_of
from sparsewalk._extras import require
from sparsewalk._features import distinct_classes
from sparsewalk._gram_store import GramStore, identify, locate, zarr
from sparsewalk._libraries import Array, to_numpy
from sparsewalk._progress import Progress, reporter
from sparsewalk._tiles import Tile, Tiling, default_tile_size
from sparsewalk.errors import Error, FileError, InvalidInputError, InvalidRowError
from sparsewalk.graphs import GraphsLike, as_graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.statistics import ClassStatistics, Statistic

__all__ = ["class_statistics", "gram_matrix"]

dask = require("dask", "dask")
dask_array = require("dask.array", "dask")
distributed = require("distributed", "dask")

_MERGED_AT_ONCE = 8


def _view_of_gpus(dask_worker: Any) -> tuple[Hashable, Hashable]:
    return dask_worker.name, (dask_worker.ip, os.environ.get("CUDA_VISIBLE_DEVICES"))


def _take_turns(views: Mapping[Hashable, Hashable]) -> dict[Hashable, int]:
    """Numbers the workers that see the same GPUs. Under Dask-CUDA each sees its own one first."""
    seen: Counter[Hashable] = Counter()
    turns = {}
    for name in sorted(views, key=str):
        turns[name] = seen[views[name]]
        seen[views[name]] += 1
    return turns


class _GramJob(distributed.WorkerPlugin):  # type: ignore[name-defined]
    """The scheduler sends a plugin once to each worker, also to one that joins or restarts."""

    def __init__(
        self, payload: bytes, location: str, job: dict[str, Any], turns: dict[Hashable, int]
    ) -> None:
        self.payload = payload
        self.location = location
        self.job = job
        self.turns = turns

    def setup(self, worker: Any) -> None:
        self.kernel, self.graphs = pickle.loads(self.payload)
        del self.payload
        if self.kernel.backend in ("auto", "cuda"):
            gpu = automatic_gpu(self.turns.get(worker.name, 0))
            self.kernel.backend = self.kernel.backend if gpu is None else f"cuda:{gpu}"
        # Dask runs a task on each of a worker's threads.
        self.kernel.threads = self.kernel.threads or 1

    def solve(self, tiles: list[Tile]) -> None:
        store = GramStore(self.location, self.job)
        for tile in tiles:
            rows, columns = (self.graphs[store.tiling.band(band)] for band in tile)
            try:
                values = self.kernel(rows, None if tile[0] == tile[1] else columns)
            except Error as cause:
                first = [store.tiling.bounds[band] for band in tile]
                raise type(cause)(
                    f"in the tile from row {first[0]} and column {first[1]}: {cause}"
                ) from cause
            store.write(tile, values)


def _solve_tiles(tiles: list[Tile], plugin: str) -> None:
    distributed.get_worker().plugins[plugin].solve(tiles)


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
        tile_size = default_tile_size(len(graphs), sum(client.nthreads().values()))
    tiling = Tiling.balanced(graphs, whole_number("tile_size", tile_size, 1))
    location, job = locate(store), identify(kernel, graphs)
    opened, is_new = GramStore.start_or_resume(location, job, tiling)

    tasks = opened.tiling.tasks()
    if not is_new:
        checks = client.map(_unfinished, tasks, location=location, job=job, pure=False)
        tasks = [task for task in client.gather(checks) if task]
    if tasks:
        turns = _take_turns(dict(client.run(_view_of_gpus).values()))
        plugin = _GramJob(pickle.dumps((sent, graphs)), location, job, turns)
        _run(client, plugin, tasks, len(opened.tiling.tasks()), progress)
    if not opened.is_marked_done():
        raise FileError(f"the workers' tiles are not in {location}: all must share that folder")
    return zarr.open_array(location, path="values", mode="r")


def _run(
    client: Any, plugin: _GramJob, tasks: list[list[Tile]], total: int, progress: Progress
) -> None:
    name = f"sparsewalk-gram-{plugin.location}"
    futures = []
    try:
        client.register_plugin(plugin, name=name)
        futures = client.map(_solve_tiles, tasks, plugin=name, pure=False)
        with reporter(progress, " tasks") as report:
            finished = distributed.as_completed(futures, loop=client.loop)
            for done, future in enumerate(finished, total - len(tasks) + 1):
                future.result()
                if report:
                    report(done, total)
    finally:
        if client.status == "running":
            client.cancel(futures)
            client.unregister_worker_plugin(name)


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
