"""Feature matrices and class labels of any library, as the compiled code takes them."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _core
from sparsewalk._libraries import Array, Library, library_of, to_numpy, type_name
from sparsewalk._matrices import dense_matrix, take_apart
from sparsewalk._place import Place
from sparsewalk.errors import InvalidInputError

_MISSING_LABEL = "a label is NaN, None or masked; leave its row out"


def _reals(values: Array) -> Array:
    name = type_name(values)
    if "complex" in name or "datetime" in name:
        raise InvalidInputError(f"features must be real, not {name}")
    try:
        return library_of(values).asarray(values, "float32" if name == "float32" else "float64")
    except (TypeError, ValueError) as cause:
        raise InvalidInputError(f"features must be real numbers: {cause}") from cause


def plain_features(X: Any) -> Any:
    """Turns a sparse DataFrame into a sparse matrix, and a masked array into a plain one."""
    if isinstance(X, list | tuple) and any(isinstance(row, np.ma.MaskedArray) for row in X):
        X = np.ma.array(X)
    if isinstance(X, np.ma.MaskedArray):
        if np.ma.getmaskarray(X).any():
            raise InvalidInputError("X has masked values; fill them, or leave their rows out")
        return X.data
    pandas = sys.modules.get("pandas")
    is_frame = pandas and isinstance(X, pandas.DataFrame) and X.shape[1] > 0
    if not (is_frame and hasattr(X, "sparse")):
        return X
    # In a sparse matrix an absent cell is 0, but a column of pandas may have any fill value.
    fills = [each.fill_value for each in X.dtypes]
    if any(_is_missing(fill) or fill != 0 for fill in fills):
        return X.sparse.to_dense()
    return X.sparse.to_coo()


def _is_row_major(matrix: Array) -> bool:
    row, column = library_of(matrix).strides(matrix)
    return column == 1 and row >= matrix.shape[1] and row == int(row)


class Features:
    """Dense matrices of either order and CSR are read in place, if they hold floats or doubles."""

    def __init__(self, X: Any, backend: str, threads: int | None) -> None:
        X = plain_features(X)
        stored = take_apart(X)
        self.place = Place(stored.library if stored else library_of(X), backend, threads)
        if stored:
            if stored.values is None:
                raise InvalidInputError("a matrix of features needs values")
            self.shape = stored.matrix_shape
            values = self.place.lend(_reals(stored.values))
            self.native = _core.Features(stored.lend_rows(self.place, values), None, False)
            return
        dense = _reals(dense_matrix(X))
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


def _is_missing(label: Any) -> bool:
    pandas = sys.modules.get("pandas")
    is_marker = label is None or label is np.ma.masked or (pandas and label is pandas.NA)
    return bool(is_marker or label != label)


def _all_present(labels: Array) -> Array:
    if type_name(labels) == "object":
        has_missing = any(_is_missing(each) for each in labels.flat if type(each) not in (int, str))
    else:
        has_missing = (labels != labels).any()
    if has_missing:
        raise InvalidInputError(_MISSING_LABEL)
    return labels


def _of_one_type(labels: NDArray[np.object_]) -> NDArray[Any]:
    """NumPy would turn 1 into "1" beside text, and round large integers beside a float."""
    typed = np.array(labels.tolist())
    if typed.shape != labels.shape or np.any(typed.astype(object) != labels):
        raise InvalidInputError("the labels must all be of one type, such as text or integers")
    return typed


def _kept_rows(mask: Array | None, labels: Array) -> Array:
    """An index of the rows that `mask` keeps, in the library of `labels`."""
    if mask is None:
        return ...
    kept = library_of(labels).asarray(mask, "bool")
    if labels.ndim != 1:
        raise InvalidInputError(f"labels must have 1 dimension, not {labels.ndim}")
    if kept.shape != labels.shape:
        raise InvalidInputError(
            f"mask must have the shape {(*labels.shape,)}, not {(*kept.shape,)}"
        )
    return kept


def read_labels(y: Array, mask: Array | None = None) -> Array:
    """The labels that `mask` keeps, as an array. A missing one is an error."""
    if isinstance(y, np.ma.MaskedArray):
        if np.ma.getmaskarray(y)[_kept_rows(mask, y.data)].any():
            raise InvalidInputError(_MISSING_LABEL)
        y = y.data
    library = library_of(y)
    if type(library) is not Library:
        with library.active():
            return _all_present(library.asarray(y)[_kept_rows(mask, y)])
    # NumPy guesses a type for lists and for pandas' own types, and a missing label sways it.
    is_list = isinstance(y, list | tuple)
    labels = np.asarray(y, object if is_list else None)
    has_own_type = isinstance(getattr(y, "dtype", None), np.dtype)
    is_guessed = is_list or (labels.dtype.kind == "f" and not has_own_type)
    if is_guessed or labels.dtype.kind == "T":
        labels = np.asarray(y, object)
    labels = _all_present(labels[_kept_rows(mask, labels)])
    return _of_one_type(labels) if is_guessed else labels


def _distinct(labels: Array) -> Array:
    library = library_of(labels)
    try:
        with library.active():
            return library.xp.unique(labels)
    except TypeError as cause:
        raise InvalidInputError(f"the labels must all be of one type: {cause}") from cause


def distinct_classes(y: Array, mask: Array | None = None) -> NDArray[Any]:
    return to_numpy(_distinct(read_labels(y, mask)))


def encode_labels(
    y: Array, classes: NDArray[Any] | None, mask: Array | None = None
) -> tuple[NDArray[Any], Array]:
    """The classes, and each label's position among them. Labels on a GPU stay there."""
    labels = read_labels(y, mask)
    if labels.ndim != 1:
        raise InvalidInputError(f"labels must have 1 dimension, not {labels.ndim}")
    library = library_of(labels)
    present = _distinct(labels)
    found = to_numpy(present)
    with library.active():
        if type_name(labels) == "bool":
            labels, present = (library.asarray(each, "uint8") for each in (labels, present))
        codes = library.xp.searchsorted(present, library.contiguous(labels))
        if classes is None:
            classes = found
        elif not np.array_equal(classes, found):
            codes = library.asarray(_positions(found, classes), "int32")[codes]
        if mask is None:
            return classes, codes
        kept = library.asarray(mask, "bool")
        of_all_rows = library.xp.zeros_like(kept, dtype=codes.dtype)
        of_all_rows[kept] = codes
        return classes, of_all_rows


def _positions(labels: NDArray[Any], classes: NDArray[Any]) -> list[int]:
    known = {label: code for code, label in enumerate(classes.tolist())}
    for label in labels.tolist():
        if label not in known:
            raise InvalidInputError(f"the label {label!r} is not one of the classes")
    return [known[label] for label in labels.tolist()]
