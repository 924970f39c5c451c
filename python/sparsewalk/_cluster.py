"""Runs tasks on a Dask cluster whose workers each hold one tool, such as a model."""

import os
import pickle
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from sparsewalk._backends import automatic_gpu
from sparsewalk._extras import require
from sparsewalk._progress import Progress, reporter

dask = require("dask", "dask")
distributed = require("distributed", "dask")


def threads_of(client: Any) -> int:
    """At least 1, since a cluster may have no worker yet."""
    return max(sum(client.nthreads().values()), 1)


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


class Job(distributed.WorkerPlugin):  # type: ignore[name-defined]
    """The scheduler sends a plugin once to each worker, also to one that joins or restarts.

    There, `make(parts, backend, threads)` makes the tool that all its tasks get.
    """

    def __init__(
        self, make: Callable[..., Any], parts: Any, backend: str, threads: int | None
    ) -> None:
        self.make, self.payload = make, pickle.dumps(parts)
        self.backend, self.threads = backend, threads
        self.turns: dict[Hashable, int] = {}

    def setup(self, worker: Any) -> None:
        if self.backend in ("auto", "cuda"):
            gpu = automatic_gpu(self.turns.get(worker.name, 0))
            self.backend = self.backend if gpu is None else f"cuda:{gpu}"
        # Dask runs a task on each of a worker's threads.
        self.tool = self.make(pickle.loads(self.payload), self.backend, self.threads or 1)
        del self.payload


def _run_task(task: Any, work: Callable[[Any, Any], Any], job: str) -> Any:
    return work(distributed.get_worker().plugins[job].tool, task.content)


class _Task:
    """Dask would look through a plain list for futures, item by item."""

    def __init__(self, content: Any) -> None:
        self.content = content


@contextmanager
def running(
    client: Any,
    job: Job,
    work: Callable[[Any, Any], Any],
    tasks: Iterable[Any],
    progress: Progress,
    done_before: int = 0,
) -> Iterator[Iterator[tuple[int, Any]]]:
    """Gives each task's number and `work(tool, task)`, as they finish."""
    name = f"sparsewalk-{uuid4().hex}"
    futures: dict[Any, int] = {}

    def results(report: Any) -> Iterator[tuple[int, Any]]:
        total = done_before + len(futures)
        for future in distributed.as_completed(futures, loop=client.loop):
            yield futures.pop(future), future.result()
            if report:
                report(total - len(futures), total)

    try:
        job.turns = _take_turns(dict(client.run(_view_of_gpus).values()))
        client.register_plugin(job, name=name)
        # The scheduler must hold the rows, to give them out again if their worker dies.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            sent = client.map(_run_task, list(map(_Task, tasks)), work=work, job=name, pure=False)
        futures.update((future, number) for number, future in enumerate(sent))
        del sent
        with reporter(progress, " tasks") as report:
            yield results(report)
    finally:
        if client.status == "running":
            client.cancel(list(futures))
            client.unregister_worker_plugin(name)
