"""Statistics of each feature within each class."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _core
from sparsewalk._checks import PICKLE_VERSION, check_version, choose
from sparsewalk._features import Features, distinct_classes, encode_labels
from sparsewalk._libraries import Array, Library
from sparsewalk._place import Place
from sparsewalk.errors import InvalidInputError

Statistic = Literal["sum", "sum_of_squares", "nonzeros", "mean", "variance"]


def _wanted(statistics: Iterable[str]) -> list[_core.Statistic]:
    names = [statistics] if isinstance(statistics, str) else statistics
    return [choose("a statistic", name, _core.Statistic.__members__) for name in names]


class ClassStatistics:
    """What `class_statistics` found. It is immutable, and `merge` adds the rows of another.

    Tables have a row for each class, and come in the library and on the device of the features.
    After pickling they are NumPy's.
    """

    classes: NDArray[Any]
    """The labels, ascending."""
    num_features: int

    def __init__(
        self,
        totals: _core.Accumulator,
        place: Place,
        classes: NDArray[Any],
        num_features: int,
        wanted: list[_core.Statistic],
    ) -> None:
        self._totals = totals
        self._place = place
        self._wanted = wanted
        self.classes = classes
        self.num_features = num_features

    def counts(self) -> Array:
        """Each class's number of rows."""
        return self._place.give(self._totals.class_sizes()[0])

    def weights(self) -> Array:
        """Each class's total weight."""
        return self._place.give(self._totals.class_sizes()[1])

    def sums(self) -> Array:
        """Weighted."""
        return self._table(_core.Statistic.sum)

    def sums_of_squares(self) -> Array:
        """Weighted."""
        return self._table(_core.Statistic.sum_of_squares)

    def nonzeros(self) -> Array:
        """Not weighted. A stored zero does not count."""
        return self._table(_core.Statistic.nonzeros)

    def means(self) -> Array:
        """Weighted; NaN for a class with no weight."""
        return self._table(_core.Statistic.mean)

    def variances(self, ddof: float = 0) -> Array:
        """Divided by the class's weight less `ddof`, and NaN unless that is positive."""
        return self._table(_core.Statistic.variance, ddof)

    def merge(self, other: "ClassStatistics") -> "ClassStatistics":
        """What one pass over the rows of both would give. Both have the same classes."""
        if not np.array_equal(self.classes, other.classes):
            raise InvalidInputError("the two have different classes; give both the same `classes`")
        totals = self._totals.merged(self._place.executor, other._totals)
        return ClassStatistics(totals, self._place, self.classes, self.num_features, self._wanted)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": PICKLE_VERSION,
            "classes": self.classes,
            "num_features": self.num_features,
            "statistics": [each.name for each in self._wanted],
            "totals": self._totals.store(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        classes, features = state["classes"], state["num_features"]
        wanted = _wanted(state["statistics"])
        totals = _core.Accumulator.restore(len(classes), features, wanted, state["totals"])
        ClassStatistics.__init__(
            self, totals, Place(Library(), "cpu", None), classes, features, wanted
        )

    def __repr__(self) -> str:
        names = ", ".join(each.name for each in self._wanted)
        return f"<{names} of {self.num_features} features in {len(self.classes)} classes>"

    def _table(self, which: _core.Statistic, ddof: float = 0) -> Array:
        return self._place.give(self._totals.table(which, ddof))


def class_statistics(
    X: Any,
    y: Array,
    statistics: Iterable[Statistic] = ("mean", "variance"),
    *,
    classes: Array | None = None,
    weights: Array | None = None,
    mask: Array | None = None,
    backend: str = "auto",
    threads: int | None = None,
) -> ClassStatistics:
    """Works out `statistics` in one pass over `X`, in double precision. "mean" gives the sums too.

    `X` is a dense or sparse matrix of NumPy, SciPy, CuPy or PyTorch, with a row for each label of
    `y`. A row whose `mask` is false is not read, nor is its label. `classes` are by default those
    of the other rows. It runs where `X` is, unless `backend` is "cpu", "cuda" or "cuda:N".
    """
    wanted = _wanted(statistics)
    features = Features(X, backend, threads)
    known, codes = encode_labels(y, None if classes is None else distinct_classes(classes), mask)
    rows = features.labelled(codes, weights, mask)
    totals = _core.Accumulator.of(features.place.executor, rows, len(known), wanted)
    return ClassStatistics(totals, features.place, known, features.shape[1], wanted)
