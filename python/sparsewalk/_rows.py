"""Goes through a user's rows a block at a time, so that their graphs need not all fit in memory."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _core
from sparsewalk._model_data import Inputs, columns_of, native_inputs
from sparsewalk._progress import Progress, Reporter, reporter
from sparsewalk.errors import InvalidInputError, InvalidRowError
from sparsewalk.graphs import Graphs

# Their graphs take about 20 kB a molecule.
BLOCK_ROWS = 16_384

Convert = Callable[[Any], Inputs]


def listed(X: Any) -> Any:
    """What can be read only once becomes a list."""
    return list(X) if isinstance(X, Iterator) else X


def count_rows(X: Any) -> int | None:
    """None unless it can be cut into rows."""
    if (columns := columns_of(X)) is not None:
        counts = {count_rows(each) for each in columns.values()}
        return counts.pop() if len(counts) == 1 else None
    is_sequence = isinstance(X, list | tuple | Graphs) or hasattr(X, "iloc")
    return len(X) if is_sequence or (isinstance(X, np.ndarray) and X.ndim > 0) else None


def take_rows(X: Any, rows: NDArray[Any]) -> Any:
    if (columns := columns_of(X)) is not None:
        return {name: take_rows(each, rows) for name, each in columns.items()}
    if isinstance(X, list | tuple):
        return [X[row] for row in rows.tolist()]
    return getattr(X, "iloc", X)[rows]


@contextmanager
def naming_rows(rows: NDArray[Any]) -> Iterator[None]:
    """Makes an error among these rows name its place among all."""
    try:
        yield
    except InvalidRowError as cause:
        place, cause.row = cause.row, int(rows[cause.row])
        named = rf"\b(SMILES|molecule|row) {place}\b"
        cause.args = (re.sub(named, rf"\1 {cause.row}", str(cause), count=1),)
        raise
    except InvalidInputError as cause:
        if len(rows) and rows[-1] >= len(rows):
            cause.args = (f"among the rows from {rows[0]} to {rows[-1]}: {cause}",)
        raise


class Rows:
    """Rows that may be read in any order. `first` is the number of the first."""

    def __init__(self, X: Any, convert: Convert, first: int = 0) -> None:
        self._given, self._convert, self._first = listed(X), convert, first
        self._converted: Inputs | None = None
        count = count_rows(self._given)
        if count is None or count <= BLOCK_ROWS:
            with naming_rows(first + np.arange(BLOCK_ROWS if count is None else count)):
                self._converted = convert(self._given)
            counts = {name: len(each) for name, each in self._converted.items()}
            if len(set(counts.values())) > 1:
                raise InvalidInputError(f"the inputs must have equally many rows, not {counts}")
            count = max(counts.values(), default=0)
        self.count = count

    def inputs(self, rows: NDArray[Any]) -> Inputs:
        places = rows.astype(np.int64) - self._first
        if self._converted is not None:
            return {name: each[places] for name, each in self._converted.items()}
        with naming_rows(rows):
            return self._convert(take_rows(self._given, places))

    def read(self, rows: NDArray[Any]) -> "list[_core._Input]":
        return native_inputs(self.inputs(rows))


def blocks_of(X: Any, size: int = BLOCK_ROWS) -> Iterator[Any]:
    """Parts of `X` that are not yet converted. There is none if it has no rows."""
    if isinstance(X, Iterator):
        yield from iter(lambda: list(islice(X, size)), [])
    elif (count := count_rows(X)) is None or 0 < count <= size:
        yield X
    else:
        for first in range(0, count, size):
            yield take_rows(X, np.arange(first, min(first + size, count)))


def map_blocks(
    work: Callable[[Inputs, Reporter | None], Any],
    X: Any,
    convert: Convert,
    progress: Progress,
    first: int = 0,
) -> Iterator[tuple[int, Any]]:
    """Each block's first row, and what `work` makes of it. `work` reports its own progress."""
    total, start = count_rows(X), first
    with reporter(progress, " rows") as report:
        for block in blocks_of(X):
            with naming_rows(first + np.arange(count_rows(block) or BLOCK_ROWS)):
                inputs = convert(block)
                count = len(next(iter(inputs.values())))

                def within(
                    done: int, of: int, before: int = first - start, count: int = count
                ) -> None:
                    assert report
                    report(before + done * count // max(of, 1), total or before + count)

                result = work(inputs, report and within)
            yield first, result
            first += count
