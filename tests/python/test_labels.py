"""Labels that are missing, masked or of mixed types, in class statistics and naive Bayes."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sparsewalk as sw

X = np.array([[9.0], [1], [2]])
LARGE = [2**60, 2**60 + 1]
DAYS = np.array(["NaT", "2020-01-01", "2020-01-02"], "datetime64[D]")


def series(values, dtype):
    return pytest.importorskip("pandas").Series(values, dtype=dtype)


# In each, the first label is missing.
MISSING = {
    "nan": lambda: ([np.nan, 1, 2], [1, 2]),
    "nan and text": lambda: ([np.nan, "a", "b"], ["a", "b"]),
    "nan and large": lambda: ([np.nan, *LARGE], LARGE),
    "None and text": lambda: ((None, "a", "b"), ["a", "b"]),
    "None and numbers": lambda: ([None, 1, 2], [1, 2]),
    "objects": lambda: (np.array([np.nan, "a", "b"], object), ["a", "b"]),
    "strings": lambda: (
        np.array([None, "a", "b"], np.dtypes.StringDType(na_object=None)),
        ["a", "b"],
    ),
    "NaT": lambda: (DAYS, DAYS[1:].tolist()),
    "masked": lambda: (np.ma.array([7, 1, 2], mask=[1, 0, 0]), [1, 2]),
    "masked in a list": lambda: ([np.ma.masked, 1, 2], [1, 2]),
    "pandas text": lambda: (series([None, "a", "b"], "string"), ["a", "b"]),
    "pandas integers": lambda: (series([None, *LARGE], "Int64"), LARGE),
    "pandas categories": lambda: (series([None, "a", "b"], "category"), ["a", "b"]),
    "pandas NaT": lambda: ([pytest.importorskip("pandas").NaT, "a", "b"], ["a", "b"]),
}


@pytest.mark.parametrize("kind", MISSING)
def test_a_missing_label_is_refused(kind):
    y, present = MISSING[kind]()
    for call in (
        lambda: sw.class_statistics(X, y),
        lambda: sw.class_statistics(X[1:], present, classes=y),
        lambda: sw.GaussianNB().fit(X, y),
        lambda: sw.GaussianNB().partial_fit(X[1:], present, classes=y),
        lambda: sw.GaussianNB().fit(X, [0, 1, 1]).score(X, y),
    ):
        with pytest.raises(sw.InvalidInputError, match="a label is NaN"):
            call()


@pytest.mark.parametrize("kind", MISSING)
def test_a_masked_rows_label_is_not_read(kind, backend):
    y, present = MISSING[kind]()
    found = sw.class_statistics(X, y, mask=[False, True, True], backend=backend)
    assert found.classes.tolist() == present
    assert_array_equal(found.means(), X[1:])


def test_a_masked_rows_label_need_not_be_a_class(backend):
    options = {"classes": [1, 2], "backend": backend}
    assert sw.class_statistics(X, [7, 2, 2], mask=[0, 1, 1], **options).counts().tolist() == [0, 2]
    assert sw.class_statistics(X, [7, 2, 2], mask=[0, 0, 0], **options).counts().tolist() == [0, 0]
    with pytest.raises(sw.InvalidInputError, match=r"mask must have the shape \(3,\)"):
        sw.class_statistics(X, [7, 2, 2], mask=[0, 1], **options)


@pytest.mark.parametrize("y", [[1, "1", "a"], [0.5, *LARGE], np.array([1, "1", "a"], object)])
def test_labels_of_mixed_types_are_not_merged(y):
    for call in (sw.class_statistics, sw.GaussianNB().fit):
        with pytest.raises(sw.InvalidInputError, match="of one type"):
            call(X, y)


def test_masked_features_are_refused():
    y = [0, 1, 1]
    model = sw.MultinomialNB().fit(np.ma.array(X), np.ma.array(y))
    assert model.feature_count_.tolist() == [[9], [3]]
    masked = np.ma.masked_equal(X, 2)
    for call in (sw.class_statistics, model.fit, model.partial_fit, model.score):
        for form in (masked, list(masked)):
            with pytest.raises(sw.InvalidInputError, match="masked values"):
                call(form, y)
