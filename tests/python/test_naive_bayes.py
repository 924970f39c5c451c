import pickle

import numpy as np
import pytest
import scipy.sparse as sp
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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", OPTIONS)
def test_scikit_learns_estimator_checks(name, backend):
    results = check_estimator(getattr(sw, name)(backend=backend), on_fail=None)
    assert [
        (each["check_name"], each["exception"]) for each in results if each["status"] == "failed"
    ] == []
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
        for attribute in ("class_count_", "feature_count_", "theta_"):
            assert hasattr(ours, attribute) == hasattr(theirs, attribute)
            assert_allclose(getattr(ours, attribute, 0), getattr(theirs, attribute, 0))


def test_a_refused_fit_changes_nothing(rows, backend):
    X, y, _ = rows
    model = sw.MultinomialNB(backend=backend).fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="row 1, column 0 is -1"):
        model.fit([[1], [-1]], [0, 1])
    with pytest.raises(ValueError, match="label 'w' is not one of"):
        model.partial_fit(X[:1], ["w"])
    assert_array_equal(model.predict_proba(X), before)


def test_fractions_of_categories_are_rounded_down_with_a_warning(rows, backend):
    X, y, _ = rows
    with pytest.warns(UserWarning, match="rounded down: row 0, column 0"):
        model = sw.CategoricalNB(backend=backend).fit(X + 0.5, y)
    with pytest.warns(UserWarning, match="rounded down"):
        assert_array_equal(model.predict(X + 0.5), naive_bayes.CategoricalNB().fit(X, y).predict(X))
    with pytest.raises(ValueError, match="no such category"):
        model.predict(X + 99)


def test_a_damaged_pickle_is_refused(rows):
    model = sw.CategoricalNB().fit(*rows)
    state = model.__getstate__()
    state["model"]["first_category"][-1] += 1
    with pytest.raises(ValueError, match="elements"):
        model.__setstate__(state)
    state["model"]["first_category"][1] = 0
    with pytest.raises(ValueError, match="damaged"):
        model.__setstate__(state)
