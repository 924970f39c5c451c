"""Named features as flat columns of 64-bit numbers."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _core
from sparsewalk._checks import Integers
from sparsewalk._libraries import to_numpy
from sparsewalk.errors import InvalidInputError

_NO_OFFSETS = np.zeros(0, np.int64)
_text_code = lru_cache(maxsize=4096)(_core.text_code)


def offsets_of(counts: Sequence[int] | Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]).astype(np.int64)


class Lists(list[NDArray[Any]]):
    """A list for each item, which `from_arrays` need not be told is no vector."""


class Column(NamedTuple):
    name: str
    values: NDArray[Any]
    width: int = 1
    offsets: Integers = _NO_OFFSETS
    is_text: bool = False

    def native(self) -> tuple[str, _core.Array, int, _core.Array, bool]:
        values, offsets = _core.Array(self.values), _core.Array(self.offsets)
        return self.name, values, self.width, offsets, self.is_text

    def gather(self, items: Integers) -> "Column":
        elements, offsets = items, self.offsets
        if len(self.offsets):
            lengths = np.diff(self.offsets)[items]
            offsets = offsets_of(lengths)
            shifts = self.offsets[items] - offsets[:-1]
            elements = np.arange(offsets[-1]) + np.repeat(shifts, lengths)
        values = self.values.reshape(-1, self.width)[elements].ravel()
        return self._replace(values=values, offsets=offsets)

    def items(self) -> NDArray[Any] | list[NDArray[Any]]:
        """An array with a row for each item, or a list of arrays."""
        rows = self.values if self.width == 1 else self.values.reshape(-1, self.width)
        return Lists(np.split(rows, self.offsets[1:])[:-1]) if len(self.offsets) else rows


def _check_exact_as_reals(values: NDArray[Any]) -> None:
    """Rounding could make two labels equal."""
    for each in values[np.abs(values.astype(np.float64)) >= 2**53].tolist():
        if isinstance(each, Integral) and float(each) != int(each):
            raise InvalidInputError(f"has reals, and the integer {each}, which no real equals")


def _numbers(values: Any) -> tuple[NDArray[Any], bool]:
    """Also says whether they are codes of text. An error has the end of a sentence."""
    try:
        array = to_numpy(values)
    except InvalidInputError:
        raise
    except ValueError:
        raise InvalidInputError("has values of unequal lengths; name it in `lists`") from None
    kind = array.dtype.kind
    if kind in "UTO":
        objects = np.asarray(values, dtype=object)
        if all(isinstance(each, str) for each in objects.flat):
            codes = [_text_code(each) for each in objects.flat]
            return np.array(codes, np.int64).reshape(objects.shape), True
        if kind == "O" and isinstance(values, np.ndarray):
            return _numbers(objects.tolist())
    # NumPy turns a list of integers into reals when no one integer type holds them.
    if kind in "uf" and array.size > 0 and float(np.fmax.reduce(np.abs(array), None)) >= 2**53:
        objects = np.asarray(values, dtype=object)
        if all(isinstance(each, Integral) for each in objects.flat) and objects.max() >= 2**63:
            raise InvalidInputError("has an integer of 2^63 or more; view such hashes as int64")
        if kind == "f":
            _check_exact_as_reals(objects)
    if kind not in "biuf":
        raise InvalidInputError("must hold only numbers of up to 64 bits, or only text")
    if array.ndim not in (1, 2):
        raise InvalidInputError("must have a number or a vector for each item")
    return array.astype(np.float64 if kind == "f" else np.int64), False


def make_column(
    kind: str, name: str, parts: Sequence[Any], sizes: Integers, is_list: bool
) -> Column:
    """Joins one feature's values in each graph. A part may be None if its graph has no items."""
    is_list = is_list or any(isinstance(part, Lists) for part in parts)
    arrays: list[NDArray[Any]] = []
    lengths: list[int] = []
    are_text: set[bool] = set()
    for graph, (part, size) in enumerate(zip(parts, sizes, strict=True)):
        try:
            count = 0 if part is None else len(part)
            if count != size:
                raise InvalidInputError(f"has {count} values, and needs {size}")
            if size and is_list:
                lengths += map(len, part)
                part = list(chain.from_iterable(part))
            if size and len(part):
                numbers, is_text = _numbers(part)
                arrays.append(numbers.reshape(len(part), -1))
                are_text.add(is_text)
                if len(are_text) > 1:
                    raise InvalidInputError("is text in some graphs, and numbers in others")
                if arrays[-1].shape[1] != arrays[0].shape[1]:
                    raise InvalidInputError("has another width than in earlier graphs")
        except TypeError:
            fault = "must have a list for each item" if is_list else "must be a sequence"
            raise InvalidInputError(f"graph {graph}: {kind} feature {name!r} {fault}") from None
        except InvalidInputError as cause:
            raise InvalidInputError(f"graph {graph}: {kind} feature {name!r} {cause}") from None
    rows = np.concatenate(arrays) if arrays else np.zeros((0, 1), np.int64)
    integers = [each for each in arrays if each.dtype != rows.dtype]
    try:
        if integers:
            _check_exact_as_reals(np.concatenate(integers))
    except InvalidInputError as cause:
        raise InvalidInputError(f"{kind} feature {name!r} {cause}") from None
    offsets = offsets_of(lengths) if is_list else _NO_OFFSETS
    return Column(name, rows.ravel(), rows.shape[1], offsets, True in are_text)
