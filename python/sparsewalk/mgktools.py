"""Kernels from mgktools' hyperparameter files."""

import json
import math
import os
from collections.abc import Callable
from functools import reduce
from operator import add, mul
from pathlib import Path
from typing import Any

from sparsewalk import microkernels as mk
from sparsewalk.errors import FileError
from sparsewalk.kernel import MarginalizedKernel

_Builder = Callable[[str, float, mk.Bounds], mk.Microkernel]

_FACTORS: dict[str, _Builder] = {
    "Const": lambda _, value, bounds: mk.constant(value, bounds),
    "kDelta": mk.kronecker_delta,
    "kConv": lambda name, value, bounds: mk.convolution(mk.kronecker_delta(name, value, bounds)),
    "sExp": mk.square_exponential,
}
_START_FACTORS: dict[str, _Builder] = {
    "Const_p": _FACTORS["Const"],
    "Assign_p": lambda name, value, bounds: mk.parameter(name, value, bounds) * mk.x_feature(name),
}


def _leaf(key: str, leaf: Any) -> tuple[Any, mk.Bounds]:
    """A value and its bounds. What may follow them is for mgktools' own searches."""
    match leaf:
        case [value, "fixed" | None, *_] | [value]:
            return value, "fixed"
        case [value, [int() | float() as low, int() | float() as high], *_]:
            return value, (low, high)
    raise ValueError(f'{key} must be [value, [low, high] or "fixed", ...], not {json.dumps(leaf)}')


def _number(key: str, leaf: Any) -> tuple[float, mk.Bounds]:
    value, bounds = _leaf(key, leaf)
    if type(value) not in (int, float) or not math.isfinite(value):
        raise ValueError(f"{key} must be a number, not {json.dumps(value)}")
    return float(value), bounds


def _terms(
    entries: dict[str, Any], prefix: str, known: dict[str, _Builder]
) -> list[mk.Microkernel]:
    """Takes them out of `entries`."""
    terms = []
    for key in [key for key in entries if key.startswith(prefix)]:
        factors = entries.pop(key)
        if not isinstance(factors, dict) or not factors or not factors.keys() <= known.keys():
            raise ValueError(
                f"{key} must hold some of {', '.join(known)}, not {json.dumps(factors)}"
            )
        feature = key.removeprefix(prefix)
        built = (
            known[kind](feature, *_number(f"{key}.{kind}", leaf)) for kind, leaf in factors.items()
        )
        terms.append(reduce(mul, built))
    return terms


def _choice(entries: dict[str, Any], key: str, known: list[str]) -> str:
    kind, _ = _leaf(key, entries.pop(key))
    if kind not in known:
        raise ValueError(f"{key} must be {' or '.join(known)}, not {json.dumps(kind)}")
    return str(kind)


def _microkernel(entries: dict[str, Any], key: str, prefix: str) -> mk.Microkernel:
    terms = _terms(entries, prefix, _FACTORS) or [mk.Microkernel(1)]
    is_sum = _choice(entries, key, ["Additive", "Tensorproduct"]) == "Additive"
    return mk.normalize(reduce(add, terms)) if is_sum else reduce(mul, terms)


def _kernel(entries: Any) -> MarginalizedKernel:
    needed = ["a_type", "b_type", "p_type", "q", "Normalization"]
    if missing := [key for key in needed if not isinstance(entries, dict) or key not in entries]:
        raise ValueError(f"it has no {missing[0]}, so it is not of a graph kernel")
    q, q_bounds = _number("q", entries.pop("q"))
    _choice(entries, "p_type", ["Additive_p"])
    scaling = entries.pop("Normalization")
    normalizes, _ = _leaf("Normalization", scaling)
    kernel = MarginalizedKernel(
        _microkernel(entries, "a_type", "atom_"),
        _microkernel(entries, "b_type", "bond_"),
        q,
        normalize=normalizes is not False,
        size_scale=None if isinstance(normalizes, bool) else _number("Normalization", scaling)[0],
        start=reduce(add, _terms(entries, "probability_", _START_FACTORS) or [mk.Microkernel(1)]),
        q_bounds=q_bounds,
    )
    if entries:
        raise ValueError(f"its entry {next(iter(entries))!r} is not known")
    return kernel


def from_mgktools(path: str | os.PathLike[str], **changes: Any) -> MarginalizedKernel:
    """The kernel of one of mgktools' JSON files, for `from_smiles(smiles, features="mgktools")`.

    Its factor for size becomes `size_scale`. Keywords replace those of `MarginalizedKernel`.
    """
    try:
        kernel = _kernel(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, RecursionError) as cause:
        raise FileError(f"cannot read {os.fspath(path)} as mgktools' kernel: {cause}") from None
    return kernel.set_params(**changes)
