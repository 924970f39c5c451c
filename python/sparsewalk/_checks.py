"""Checks of arguments that several modules share."""

import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparsewalk.errors import InvalidInputError

Choice = TypeVar("Choice")
Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

PICKLE_VERSION = 1


def choose(argument: str, name: object, choices: Mapping[str, Choice]) -> Choice:
    if isinstance(name, str) and name in choices:
        return choices[name]
    raise InvalidInputError(f"{argument} must be one of {', '.join(choices)}, not {name!r}")


def whole_number(argument: str, value: Any, low: int = 0, high: int = 2**31 - 1) -> int:
    if hasattr(value, "__index__") and low <= operator.index(value) <= high:
        return operator.index(value)
    raise InvalidInputError(f"{argument} must be an integer from {low} to {high}, not {value!r}")


def integers(argument: str, values: ArrayLike) -> Integers:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise InvalidInputError(f"{argument} must be integers, not {array.dtype}")
    return array.astype(np.int64, order="C")


def integer_pairs(argument: str, values: ArrayLike) -> Integers:
    pairs = integers(argument, values)
    if pairs.size and (pairs.ndim != 2 or pairs.shape[1] != 2):
        raise InvalidInputError(f"{argument} must have the shape (n, 2), not {pairs.shape}")
    return pairs.reshape(-1, 2)


def check_version(state: Mapping[str, Any]) -> None:
    if state["version"] > PICKLE_VERSION:
        raise InvalidInputError(
            f"this pickle has format {state['version']}, which needs a later sparsewalk"
        )
