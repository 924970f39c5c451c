"""Feature matrices and class labels of any library, as the compiled code takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _core
from sparsewalk._libraries import Array, library_of, to_numpy, type_name
from sparsewalk._matrices import dense_matrix, take_apart
from sparsewalk._place import Place
from sparsewalk.errors import InvalidInputError


def _real_type(values: Array) -> str:
    name = type_name(values)
    if "complex" in name:
        raise InvalidInputError(f"features must be real, not {name}")
    return "float32" if name == "float32" else "float64"


def _is_row_major(matrix: Array) -> bool:
    row, column = library_of(matrix).strides(matrix)
    return column == 1 and row >= matrix.shape[1] and row == int(row)


class Features:
    """Dense matrices of either order and CSR are read in place, if they hold floats or doubles."""

    def __init__(
        self, X: Any, backend: str, threads: int | None, rounds_down: bool = False
    ) -> None:
        stored = take_apart(X)
        self.place = Place(stored.library if stored else library_of(X), backend, threads)

        def prepared(values: Array) -> Array:
            library = library_of(values)
            reals = library.asarray(values, _real_type(values))
            with library.active():
                return library.xp.floor(reals) if rounds_down else reals

        if stored:
            if stored.values is None:
                raise InvalidInputError("a matrix of features needs values")
            self.shape = stored.matrix_shape
            values = self.place.lend(prepared(stored.values))
            self.native = _core.Features(stored.lend_rows(self.place, values), None, False)
            return
        dense = prepared(dense_matrix(X))
        self.shape = (dense.shape[0], dense.shape[1])
        is_transposed = not _is_row_major(dense) and _is_row_major(dense.T)
        rows = dense.T if is_transposed else dense
        self.native = _core.Features(
            None, self.place.lend(rows, gaps=_is_row_major(rows)), is_transposed
        )

    def labelled(
        self, codes: Array, weights: Array | None, mask: Array | None = None
    ) -> _core.LabelledRows:
        place, rows = self.place, self.shape[0]
        if len(codes) != rows:
            raise InvalidInputError(f"{rows} rows need as many labels, not {len(codes)}")
        lent_weights = place.lend_vector("the weights", weights, "float64", rows)
        return _core.LabelledRows(
            self.native, place.lend(codes, "int32"), lent_weights, place.lend_mask(mask, rows)
        )


def distinct_classes(classes: Array) -> NDArray[Any]:
    distinct = np.unique(to_numpy(classes))
    if np.any(distinct != distinct):
        raise InvalidInputError("a label is NaN")
    return distinct


def encode_labels(y: Array, classes: NDArray[Any] | None) -> tuple[NDArray[Any], Array]:
    """The classes, and each label's position among them. Labels on a GPU stay there."""
    library = library_of(y)
    labels = library.asarray(y)
    if labels.ndim != 1:
        raise InvalidInputError(f"labels must have 1 dimension, not {labels.ndim}")
    with library.active():
        present = library.xp.unique(labels)
        found = distinct_classes(present)
        if type_name(labels) == "bool":
            labels, present = (library.asarray(each, "uint8") for each in (labels, present))
        codes = library.xp.searchsorted(present, library.contiguous(labels))
        if classes is None or np.array_equal(classes, found):
            return found if classes is None else classes, codes
        known = {label: code for code, label in enumerate(classes.tolist())}
        for label in found.tolist():
            if label not in known:
                raise InvalidInputError(f"the label {label!r} is not one of the classes")
        return classes, library.asarray([known[label] for label in found.tolist()], "int32")[codes]
