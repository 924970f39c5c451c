import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

import sparsewalk as sw

ALL = ["sum", "sum_of_squares", "nonzeros", "mean", "variance"]
LAYOUTS = {
    "rows": np.array,
    "columns": np.asfortranarray,
    "gaps": lambda X: np.hstack([X, X])[:, : X.shape[1]],
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "backwards": lambda X: X[::-1].copy()[::-1],
    "singles": lambda X: X.astype(np.float32),
    "bytes": lambda X: X.astype(np.int8),
    "big-endian": lambda X: X.astype(">f8"),
    "lists": np.ndarray.tolist,
    "csr": sp.csr_array,
    "csc": sp.csc_matrix,
    "coo": lambda X: sp.coo_array(X.astype(np.float32)),
}


@pytest.fixture
def rows():
    rng = np.random.default_rng(2)
    X = rng.integers(-5, 9, (200, 7)) * (rng.random((200, 7)) < 0.6) * 1.0
    return X, rng.choice(["b", "a", "c"], 200), rng.random(200), rng.random(200) < 0.8


@pytest.mark.parametrize("layout", LAYOUTS)
def test_statistics_equal_numpys(rows, layout, backend):
    X, y, weights, mask = rows
    found = sw.class_statistics(
        LAYOUTS[layout](X), y, ALL, weights=weights, mask=mask, backend=backend
    )
    assert found.classes.tolist() == ["a", "b", "c"]
    for code, label in enumerate("abc"):
        own, w = X[mask & (y == label)], weights[mask & (y == label)]
        assert found.counts()[code] == len(own)
        assert_array_equal(found.nonzeros()[code], np.count_nonzero(own, axis=0))
        assert_allclose(found.weights()[code], w.sum())
        assert_allclose(found.sums()[code], w @ own)
        assert_allclose(found.sums_of_squares()[code], w @ own**2)
        mean = np.average(own, axis=0, weights=w)
        assert_allclose(found.means()[code], mean)
        assert_allclose(found.variances(1)[code], w @ (own - mean) ** 2 / (w.sum() - 1))


def test_merged_and_pickled_parts_equal_one_pass(rows, backend):
    X, y = rows[0] + 1e9, rows[1]
    first, rest = (
        sw.class_statistics(X[part], y[part], classes=["c", "a", "b"], backend=backend)
        for part in (y == "b", y != "b")
    )
    exact = [np.var(rows[0][y == label], axis=0) for label in "abc"]
    stored = pickle.loads(pickle.dumps(rest))
    assert_allclose(first.merge(stored).variances(), exact)
    assert_allclose(stored.merge(first).variances(), exact)
    assert first.counts().tolist() == [0, np.sum(y == "b"), 0]
    with pytest.raises(ValueError, match="different classes"):
        first.merge(sw.class_statistics(X, y == "a"))
    with pytest.raises(ValueError, match="nonzeros was not asked"):
        first.nonzeros()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"X": [[1, 2], [3, np.nan]]}, "row 1, column 1 is nan"),
        ({"X": [[1j], [2]]}, "must be real"),
        ({"X": [["a"], ["b"]]}, "must be real"),
        ({"y": [0]}, "2 rows need as many labels"),
        ({"y": [0, np.nan]}, "label is NaN"),
        ({"classes": [0, 2]}, "label 1 is not one of"),
        ({"weights": [1, -1]}, "weight"),
        ({"weights": []}, r"shape \(2,\)"),
        ({"statistics": ["median"]}, "not 'median'"),
    ],
)
def test_bad_input_is_named(changes, words, backend):
    with pytest.raises(sw.InvalidInputError, match=words):
        sw.class_statistics(**{"X": np.eye(2), "y": [0, 1], "backend": backend, **changes})
