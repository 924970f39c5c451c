import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import test_stored
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import naive_bayes
from sklearn.utils.estimator_checks import check_estimator

import sparsewalk as sw

OPTIONS = {
    "MultinomialNB": {"alpha": 0.3, "class_prior": [0.2, 0.3, 0.5]},
    "ComplementNB": {"norm": True},
    "BernoulliNB": {"binarize": 1.0, "fit_prior": False},
    "CategoricalNB": {"min_categories": 2},
    "GaussianNB": {"var_smoothing": 1e-3, "priors": [0.5, 0.25, 0.25]},
}


@pytest.fixture
def rows():
    rng = np.random.default_rng(4)
    codes = rng.integers(0, 3, 300)
    X = rng.poisson(rng.uniform(0.3, 3, (3, 9))[codes]).astype(float)
    return X, np.array(["x", "y", "z"])[codes], rng.uniform(0.5, 2, 300)


def fitted_attributes(model):
    return {name for name in dir(model) if name.endswith("_") and not name.startswith("_")}


def is_about_a_fraction(error):
    return getattr(error.__cause__ or error, "fault", None) == "not_a_category"


def assert_same_attributes(ours, theirs):
    assert fitted_attributes(ours) == fitted_attributes(theirs)
    assert_array_equal(ours.classes_, theirs.classes_)
    for name in fitted_attributes(theirs) - {"classes_", "feature_names_in_"}:
        values = getattr(ours, name), getattr(theirs, name)
        for found, expected in (
            zip(*values, strict=True) if isinstance(values[1], list) else [values]
        ):
            assert_allclose(found, expected, 1e-10, 1e-12, err_msg=name, strict=True)


def assert_same_model(ours, theirs, X):
    assert_same_attributes(ours, theirs)
    assert_allclose(ours.predict_joint_log_proba(X), theirs.predict_joint_log_proba(X), 1e-10)


@pytest.mark.parametrize("name", OPTIONS)
def test_the_arguments_are_scikit_learns(name):
    theirs = getattr(naive_bayes, name)().get_params()
    assert getattr(sw, name)().get_params() == {**theirs, "backend": "auto", "threads": None}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", OPTIONS)
def test_scikit_learns_estimator_checks(name, backend):
    results = check_estimator(getattr(sw, name)(backend=backend), on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    # A few checks give fractions as categories, which scikit-learn rounds down and we refuse.
    assert {check: error for check, error in failed.items() if not is_about_a_fraction(error)} == {}
    assert sum(each["status"] == "passed" for each in results) > 50


@pytest.mark.parametrize("kind", [np.array, sp.csr_array])
@pytest.mark.parametrize("name", OPTIONS)
def test_models_equal_scikit_learns(rows, name, kind, backend):
    X, y, weights = rows
    theirs = getattr(naive_bayes, name)(**OPTIONS[name]).fit(X, y, weights)
    whole = getattr(sw, name)(**OPTIONS[name], backend=backend).fit(kind(X), y, weights)
    online = getattr(sw, name)(**OPTIONS[name], backend=backend)
    for part in (y == "y", y != "y"):
        online = pickle.loads(pickle.dumps(online))
        online.partial_fit(kind(X[part]), y[part], ["x", "y", "z"], weights[part])
    elsewhere = pickle.loads(pickle.dumps(whole)).set_params(backend="cpu")
    for ours in (whole, online, elsewhere):
        assert_array_equal(ours.predict(kind(X)), theirs.predict(X))
        for method in ("predict_joint_log_proba", "predict_log_proba", "predict_proba"):
            assert_allclose(getattr(ours, method)(kind(X)), getattr(theirs, method)(X), atol=1e-10)
        assert_same_attributes(ours, theirs)


def test_a_refused_fit_changes_nothing(rows, backend):
    X, y, _ = rows
    model = sw.MultinomialNB(backend=backend).fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="row 1, column 0 is -1"):
        model.fit([[1], [-1]], [0, 1])
    with pytest.raises(ValueError, match="label 'w' is not one of"):
        model.partial_fit(X[:1], ["w"])
    assert_array_equal(model.predict_proba(X), before)


@pytest.mark.filterwarnings("ignore:alpha too small", "ignore:divide by zero")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("MultinomialNB", {"alpha": np.arange(9.0), "class_prior": [1, 2, 3]}),
        ("MultinomialNB", {"alpha": 0, "force_alpha": False}),
        ("ComplementNB", {"alpha": list(range(9))}),
        ("BernoulliNB", {"binarize": None}),
        ("CategoricalNB", {"min_categories": [0, 20, *[2] * 7]}),
        ("CategoricalNB", {"alpha": 0}),
    ],
)
def test_rarer_arguments_act_as_scikit_learns(rows, name, options, backend):
    X, y, _ = rows
    X[y == "x", 3] = 0
    X = X / X.max() if name == "BernoulliNB" else X
    ours = getattr(sw, name)(**options, backend=backend).fit(sp.csr_array(X), y, 2)
    theirs = getattr(naive_bayes, name)(**options).fit(X, y, 2)
    assert_same_model(pickle.loads(pickle.dumps(ours)), theirs, X)


@pytest.mark.parametrize("name", ["BernoulliNB", "CategoricalNB"])
def test_each_feature_may_have_its_own_alpha(rows, name, backend):
    """scikit-learn takes no such array here, so each feature is fitted alone."""
    X, y, _ = rows
    ours = getattr(sw, name)(alpha=[0.5, 30], backend=backend).fit(X[:, :2], y)
    alone = [
        getattr(naive_bayes, name)(alpha=alpha).fit(column, y).predict_joint_log_proba(column)
        for alpha, column in ((0.5, X[:, :1]), (30, X[:, 1:2]))
    ]
    assert_allclose(ours.predict_joint_log_proba(X[:, :2]), sum(alone) - ours.class_log_prior_)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("name", OPTIONS)
def test_a_class_that_has_not_come_yet(rows, name, backend):
    X, y, _ = rows
    ours = getattr(sw, name)(backend=backend).partial_fit(X, y, list("wxyz"))
    assert_same_model(ours, getattr(naive_bayes, name)().partial_fit(X, y, list("wxyz")), X)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, OPTIONS[name]) for name in ("MultinomialNB", "ComplementNB", "GaussianNB")),
        ("BernoulliNB", {"alpha": 100, "fit_prior": False}),
        ("CategoricalNB", {"alpha": 100, "min_categories": 30}),
    ],
)
def test_partial_fit_uses_the_present_parameters(rows, name, changes, backend):
    X, y, _ = rows
    ours = getattr(sw, name)(backend=backend).fit(X[:99], y[:99])
    assert_same_attributes(ours, getattr(naive_bayes, name)().fit(X[:99], y[:99]))
    ours.set_params(**changes).partial_fit(X[99:], y[99:])
    theirs = getattr(naive_bayes, name)(**changes).fit(X, y)
    for each in (ours, pickle.loads(pickle.dumps(ours))):
        assert_same_model(each, theirs, X)


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("BernoulliNB", {"binarize": 2}, "binarize at cannot change"),
        ("BernoulliNB", {"binarize": None}, "binarize at cannot change"),
        ("CategoricalNB", {"min_categories": None}, "not lowered"),
        ("CategoricalNB", {"min_categories": [2.5] * 9}, "must be an integer"),
        ("MultinomialNB", {"alpha": [1, 2]}, "must have 9 elements, not 2"),
        ("MultinomialNB", {"alpha": []}, "one number or a list of numbers"),
        ("MultinomialNB", {"alpha": -1, "force_alpha": False}, "not negative"),
        ("MultinomialNB", {"fit_prior": "no"}, "True or False"),
        ("GaussianNB", {"priors": [1, 2, 3]}, "sum to 1"),
    ],
)
def test_a_parameter_that_cannot_apply_is_refused(rows, name, changes, words, backend):
    X, y, _ = rows
    model = getattr(sw, name)(**OPTIONS[name], backend=backend).fit(X, y)
    with pytest.raises(sw.InvalidInputError, match=words):
        model.set_params(**changes).partial_fit(X, y)
    assert_same_model(model, getattr(naive_bayes, name)(**OPTIONS[name]).fit(X, y), X)


def test_fitted_attributes_cannot_be_changed(rows):
    model = sw.MultinomialNB().fit(*rows)
    for table in (model.feature_log_prob_, model.class_log_prior_):
        with pytest.raises(ValueError, match="read-only"):
            table[0] = 0


@pytest.mark.parametrize(
    ("model", "value", "fault"),
    [
        (sw.CategoricalNB(), 1.5, "not_a_category"),
        (sw.CategoricalNB(), -1, "negative"),
        (sw.BernoulliNB(binarize=None), 2, "above_one"),
        (sw.GaussianNB(), np.inf, "not_finite"),
    ],
)
def test_a_bad_value_is_refused_with_its_place(model, value, fault, backend):
    model.set_params(backend=backend).fit(np.eye(2), [0, 1])
    X = [[0, 1], [value, 0]]
    for call in (lambda: model.fit(X, [0, 1]), lambda: model.predict(X)):
        with pytest.raises(sw.InvalidEntryError, match="row 1, column 0") as raised:
            call()
        sent = pickle.loads(pickle.dumps(raised.value))
        assert vars(sent) == {"row": 1, "column": 0, "value": value, "fault": fault}


def test_an_unseen_category_and_a_bad_weight_are_refused(backend):
    model = sw.CategoricalNB(backend=backend).fit(np.eye(2), [0, 1])
    with pytest.raises(sw.InvalidEntryError, match="no such category") as entry:
        model.predict([[0, 2]])
    with pytest.raises(sw.InvalidRowError, match="weight") as row:
        model.fit(np.eye(2), [0, 1], [1, -1])
    assert (entry.value.fault, row.value.row) == ("unseen_category", 1)


def test_a_sparse_data_frame_stays_sparse(rows, backend, monkeypatch):
    pd = pytest.importorskip("pandas")
    X, y, _ = rows
    dense = pd.DataFrame(X, columns=list("abcdefghi"))
    theirs = naive_bayes.MultinomialNB().fit(dense, y)
    of_ones = dense.astype(pd.SparseDtype(float, 1))
    assert_allclose(sw.class_statistics(of_ones, y, "sum").sums(), theirs.feature_count_)
    assert_allclose(sw.MultinomialNB().fit(of_ones, y).feature_count_, theirs.feature_count_)
    frame = dense.astype(pd.SparseDtype(float, 0))
    expected = theirs.predict_proba(dense)
    monkeypatch.delattr(pd.core.generic.NDFrame, "__array__")
    ours = sw.MultinomialNB(backend=backend).fit(frame, pd.Series(y))
    assert_same_attributes(ours, theirs)
    assert_array_equal(ours.feature_names_in_, dense.columns)
    assert_allclose(ours.predict_proba(frame), expected)
    assert_allclose(sw.class_statistics(frame, y, "sum").sums(), theirs.feature_count_)


def test_a_damaged_pickle_is_refused(rows):
    model = sw.CategoricalNB().fit(*rows)
    state = model.__getstate__()
    state["model"]["first_category"][-1] += 1
    with pytest.raises(ValueError, match="elements"):
        model.__setstate__(state)
    state["model"]["first_category"][1] = 0
    with pytest.raises(ValueError, match="damaged"):
        model.__setstate__(state)


@pytest.mark.parametrize("name", OPTIONS)
def test_the_first_releases_models_have_every_attribute(name):
    old = pickle.loads((test_stored.STORED / "format-1/objects.pickle").read_bytes())[name]
    assert_same_model(
        old, getattr(naive_bayes, name)().fit(test_stored.X, test_stored.Y), test_stored.X
    )
    assert old.get_params() == getattr(sw, name)().get_params()
