"""Checks of arguments that several modules share."""

import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparsewalk._libraries import Array, library_of, to_numpy, type_name
from sparsewalk.errors import InvalidInputError, InvalidRowError

Choice = TypeVar("Choice")
Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

PICKLE_VERSION = 3


def choose(argument: str, name: object, choices: Mapping[str, Choice]) -> Choice:
    if isinstance(name, str) and name in choices:
        return choices[name]
    raise InvalidInputError(f"{argument} must be one of {', '.join(choices)}, not {name!r}")


def row_error(text: str, row: int) -> InvalidRowError:
    error = InvalidRowError(text)
    error.row = row
    return error


def whole_number(argument: str, value: Any, low: int = 0, high: int = 2**31 - 1) -> int:
    if hasattr(value, "__index__") and low <= operator.index(value) <= high:
        return operator.index(value)
    raise InvalidInputError(f"{argument} must be an integer from {low} to {high}, not {value!r}")


def _typed(argument: str, values: Array, kinds: tuple[str, ...], wanted: str) -> Array:
    library = library_of(values)
    try:
        array = library.asarray(values)
        if type_name(array) == "object":
            array = library.asarray(array.tolist()).reshape(array.shape)
    except ValueError as cause:
        raise InvalidInputError(f"{argument}: {cause}") from None
    if type_name(array).startswith(kinds):
        return array
    if 0 in array.shape:
        return library.empty(list(array.shape), "int64")
    raise InvalidInputError(f"{argument} must be {wanted}, not {type_name(array)}")


def numbers(argument: str, values: Array, *, allow_complex: bool = False) -> Array:
    """An array in its own library and type. One of Python objects gets the type that they have."""
    kinds = ("bool", "int", "uint", "float", "bfloat")
    if allow_complex:
        return _typed(argument, values, (*kinds, "complex"), "numbers")
    return _typed(argument, values, kinds, "real numbers")


def indices(argument: str, values: Array, dtype: str = "int64") -> Array:
    """Integers in their own library and type, all of which `dtype` can hold."""
    array = _typed(argument, values, ("int", "uint"), "integers")
    if 0 not in array.shape and not np.can_cast(type_name(array), dtype):
        on_host, limits = to_numpy(array), np.iinfo(dtype)
        for extreme in (int(on_host.min()), int(on_host.max())):
            if not limits.min <= extreme <= limits.max:
                raise InvalidInputError(f"{argument}: {extreme} is out of range for {dtype}")
    return array


def reals(argument: str, values: ArrayLike) -> Reals:
    return np.asarray(to_numpy(numbers(argument, values)), np.float64, order="C")


def integers(argument: str, values: ArrayLike) -> Integers:
    return to_numpy(indices(argument, values)).astype(np.int64, order="C")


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
