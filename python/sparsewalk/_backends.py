"""Chooses where a call runs, and keeps each GPU's stream and memory pool."""

import os
import re
import warnings
from functools import cache

from sparsewalk import _core
from sparsewalk._checks import whole_number
from sparsewalk.errors import InvalidInputError

_is_forked = False
_parent_had_gpu = False


def gpu_count() -> int:
    """How many GPUs the driver shows: 0 in a build without CUDA, and after a fork from CUDA."""
    return _core.cuda_device_count()


@cache
def automatic_gpu(first: int = 0) -> int | None:
    """The first GPU that works. Whoever has one that does not is told why."""
    gpu, reason = _core.choose_gpu(first)
    if reason and (gpu_count() > 0 or _parent_had_gpu):
        taken = "the CPU" if gpu is None else f"GPU {gpu}"
        warnings.warn(f"sparsewalk uses {taken}: {reason}", RuntimeWarning, stacklevel=2)
    return gpu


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
    if gpu is None:
        return _core.Executor.host(1 if _is_forked else count)
    # A parent's executor is of no use here, and making a new one says so.
    return _core.Executor.cuda(gpu) if _parent_had_gpu else gpu_executor(gpu)


@cache
def gpu_executor(gpu: int) -> _core.Executor:
    return _core.Executor.cuda(gpu)


@cache
def resident_executor(gpu: int) -> _core.Executor:
    """Uploaded graphs have a pool of their own, so that they do not pin the working memory."""
    return _core.Executor.cuda(gpu)


def _after_fork() -> None:
    """Neither CUDA nor OpenMP's threads survive a fork, and waiting for those would hang."""
    global _is_forked, _parent_had_gpu
    _is_forked = True
    _parent_had_gpu = _parent_had_gpu or gpu_executor.cache_info().currsize > 0
    automatic_gpu.cache_clear()
    _core.use_one_thread()


os.register_at_fork(after_in_child=_after_fork)
