"""A model's jobs and searches, with their rows shared among a Dask cluster's workers."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from sklearn.utils.validation import check_is_fitted

from sparsewalk import _backends, _core
from sparsewalk._checks import Integers, whole_number
from sparsewalk._cluster import Job, running, threads_of
from sparsewalk._model_data import targets_of, toolkit, training_inputs
from sparsewalk._progress import Progress
from sparsewalk._rows import BLOCK_ROWS, Rows, blocks_of, count_rows, listed
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.models import GraphClassifier, GraphRegressor, Strategy
from sparsewalk.search import Nearest, as_searched, best_of, search_blocks, search_kernel

Model = TypeVar("Model", GraphRegressor, GraphClassifier)

_TASKS_PER_THREAD = 4


def _parts(X: Any, count: int, most_rows: float = BLOCK_ROWS) -> Iterator[tuple[int, Any]]:
    """About `count` blocks, each with the number of its first row."""
    size = int(min(max(math.ceil((count_rows(X) or 1) / count), 1), most_rows))
    return ((at * size, block) for at, block in enumerate(blocks_of(X, size)))


def _model_tool(parts: Any, backend: str, threads: int) -> Any:
    kind, state = parts
    state["attributes"].update(backend=backend, threads=threads)
    model = kind.__new__(kind)
    model.__setstate__(state)
    return model


def _map_rows(
    client: Any, model: Any, work: Callable[[Any, Any], Any], X: Any, progress: Progress
) -> list[Any]:
    check_is_fitted(model)
    state = model.__getstate__()
    state["attributes"]["progress"] = False
    job = Job(_model_tool, (type(model), state), model.backend, model.threads)
    tasks = _parts(X, _TASKS_PER_THREAD * threads_of(client))
    with running(client, job, work, tasks, progress) as results:
        return [result for _, result in sorted(results)]


def _predict_part(model: Any, task: tuple[int, Any]) -> Any:
    return model._predictions(task[1], task[0])


def _rate_part(options: tuple[Any, ...], model: Any, task: tuple[int, Any]) -> Any:
    return model._rate(task[1], options, task[0])


def predict(
    client: Any, model: Any, X: Any, return_std: bool = False, *, progress: Progress = False
) -> Any:
    """`model.predict(X)` on the workers of a `dask.distributed.Client`. Each gets the model."""
    if return_std and not isinstance(model, GraphRegressor):
        raise TypeError("only a regression has deviations; classes have predict_proba")
    parts = _map_rows(client, model, _predict_part, listed(X), progress)
    return model._answer(model._joined(parts), return_std)


def predict_proba(
    client: Any, model: GraphClassifier, X: Any, *, progress: Progress = False
) -> Any:
    """The same for `model.predict_proba(X)`."""
    if not isinstance(model, GraphClassifier):
        raise TypeError("only classes have probabilities")
    return model._answer(
        model._joined(_map_rows(client, model, _predict_part, listed(X), progress)), True
    )


def suggest(
    client: Any,
    model: GraphRegressor | GraphClassifier,
    pool: Any,
    n: int = 20,
    *,
    maximize: bool | None = None,
    strategy: Strategy | None = None,
    exploration: float = 1.0,
    target: int | str = 0,
    progress: Progress = False,
) -> Integers:
    """`model.suggest(pool, n)`. The workers rate the rows, and this process picks the batch."""
    options, pool, count = (
        (maximize, strategy, exploration, target),
        listed(pool),
        whole_number("n", n),
    )
    model._choosing(*options)
    ratings = _map_rows(client, model, partial(_rate_part, options), pool, progress)
    return model._choose(pool, b"".join(ratings), count, options)


def _search_tool(parts: Any, backend: str, threads: int) -> Any:
    return (*parts, {"backend": backend, "threads": threads})


def _search_part(tool: Any, task: tuple[int, Any]) -> Nearest:
    kernel, queries, k, settings = tool
    return search_blocks(kernel, queries, task[1], k, settings, first=task[0])


def nearest(
    client: Any,
    queries: Any,
    library: Any,
    k: int = 10,
    *,
    kernel: MarginalizedKernel | None = None,
    progress: Progress = False,
) -> Nearest:
    """`sparsewalk.nearest`, with a part of the library in each task."""
    asked, library, count = as_searched(queries, None), listed(library), whole_number("k", k, 1)
    kernel = kernel or search_kernel(library)
    job = Job(_search_tool, (kernel, asked, count), kernel.backend, kernel.threads)
    tasks = _parts(library, _TASKS_PER_THREAD * threads_of(client))
    with running(client, job, _search_part, tasks, progress) as results:
        return best_of((part for _, part in results), len(asked), count)


def _landmark_tool(parts: Any, backend: str, threads: int) -> Any:
    content, reading = parts
    executor = _backends.executor(_backends.gpu_number(backend, None), threads)
    convert = partial(training_inputs, reading=reading._replace(threads=threads))
    return _core.LandmarkFit.from_bytes(executor, content, toolkit(threads)), convert


def _sum_part(tool: Any, task: tuple[int, Any]) -> Any:
    (started, convert), (first, X) = tool, task
    rows = Rows(X, convert, first)
    return started.sums_of(rows.read, first, first + rows.count)


def fit(client: Any, model: Model, X: Any, y: Any, *, progress: Progress = False) -> Model:
    """`model.fit(X, y)`. This process chooses the landmarks, and the workers go through the rows.

    A model that needs no landmarks is fitted here.
    """
    X = listed(X)
    targets, is_vector = targets_of(y, model._has_classes)
    with model._training(X, targets) as training:
        if not training.landmarks():
            return model._fitted(training.fit(), targets, is_vector)
        started, sums = training.start(), _core.LandmarkSums()
        job = Job(
            _landmark_tool, (started.to_bytes(), model._reading()), model.backend, model.threads
        )
        # Each task's result is a matrix over the landmarks, so there are few.
        tasks = _parts(X, threads_of(client), math.inf)
        with running(client, job, _sum_part, tasks, progress) as results:
            for _, part in results:
                sums.add(part)
        return model._fitted(training.finish(started, sums), targets, is_vector)
