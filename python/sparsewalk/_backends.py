"""Chooses where a call runs, and keeps each GPU's stream and memory pool."""

import os
import re
from functools import cache

from sparsewalk import _core
from sparsewalk._checks import whole_number
from sparsewalk.errors import InvalidInputError

_is_forked = False


def gpu_count() -> int:
    """How many GPUs can be used: 0 without a driver, and in a build without CUDA."""
    return _core.cuda_device_count()


def release_gpu_memory() -> None:
    """Gives the working memory that calls keep for reuse back to the GPUs.

    Graphs stay there while they live, and class statistics and models fitted on a GPU hold on to
    the pool that they came from.
    """
    gpu_executor.cache_clear()


def gpu_number(backend: str, automatic: int | None) -> int | None:
    """None stands for the CPU."""
    named = re.fullmatch(r"auto|cpu|cuda(?::([0-9]{1,4}))?", str(backend))
    if not named:
        raise InvalidInputError(f"backend must be auto, cpu, cuda or cuda:N, not {backend!r}")
    if backend == "cuda":
        return automatic or 0
    return int(named[1]) if named[1] else automatic if backend == "auto" else None


def executor(gpu: int | None, threads: int | None) -> _core.Executor:
    count = 0 if threads is None else whole_number("threads", threads, 1, 4096)
    if gpu is not None:
        return gpu_executor(gpu)
    return _core.Executor.host(1 if _is_forked else count)


@cache
def gpu_executor(gpu: int) -> _core.Executor:
    return _core.Executor.cuda(gpu)


@cache
def resident_executor(gpu: int) -> _core.Executor:
    """Uploaded graphs have a pool of their own, so that they do not pin the working memory."""
    return _core.Executor.cuda(gpu)


def _after_fork() -> None:
    """OpenMP's threads do not survive a fork, and a team that waited for them would hang."""
    global _is_forked
    _is_forked = True
    _core.use_one_thread()


os.register_at_fork(after_in_child=_after_fork)
