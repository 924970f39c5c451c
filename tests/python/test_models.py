"""The Gaussian process, against scikit-learn's on the same matrices."""

import pickle
import signal

import numpy as np
import pytest
import support
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import (
    RBF,
    ConstantKernel,
    DotProduct,
    Matern,
    PairwiseKernel,
    WhiteKernel,
)
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import sparsewalk as sw
from sparsewalk import _backends, _core


def looked_up(matrix):
    """A scikit-learn model whose rows are indices into a covariance."""
    kernel = PairwiseKernel(metric=lambda a, b, gamma: matrix[int(a[0]), int(b[0])])
    return GaussianProcessRegressor(kernel, alpha=0, optimizer=None)


def test_means_and_deviations(backend, plain_graphs, graphs, targets):
    heat = np.random.default_rng(2).uniform(280, 320, len(graphs))
    known, y = slice(18), targets[:18]
    model = sw.GraphRegressor(
        support.small_kernel(), "similarity(g) * matern(t) + graph(g) + linear(t)", backend=backend
    ).fit({"g": graphs[known], "t": heat[known]}, y)
    a, b, c, power, scale, noise = list(model.hyperparameters_.values())[:6]

    gram = support.gram(plain_graphs)
    t = ((heat - heat[known].mean()) / heat[known].std())[:, None]
    gaps = np.sort(pdist(t[known]))
    reach = 1.5 * scale * np.abs(t - t.T) / gaps[len(gaps) // 2]
    similarity = gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))
    covariance = a * similarity ** (1 + power) * (1 + reach) * np.exp(-reach)
    covariance += b * gram / gram.diagonal()[known].mean() + c * t @ t.T + noise * np.eye(len(t))
    reference, rows = looked_up(y.var() * covariance), np.arange(len(t))[:, None]

    found = model.predict({"t": heat[18:], "g": graphs[18:]}, return_std=True)
    mean, deviation = reference.fit(rows[known], y - y.mean()).predict(rows[18:], return_std=True)
    assert_allclose(found, (mean + y.mean(), deviation), 1e-4)
    left_out = model.leave_one_out()
    for row in (0, 9):
        others = np.delete(np.arange(18), row)
        reference.fit(rows[others], y[others] - y.mean())
        (mean,), (deviation,) = reference.predict([[row]], return_std=True)
        found = left_out.predicted[row], left_out.deviation[row]
        assert_allclose(found, (mean + y.mean(), deviation), 1e-4)


@pytest.fixture
def curve():
    rng = np.random.default_rng(3)
    x = rng.normal(size=(60, 2))
    y = np.sin(2 * x[:, 0]) + x[:, 1] + rng.normal(0, 0.2, len(x))
    return (x - x.mean(axis=0)) / x.std(axis=0), (y - y.mean()) / y.std()


def test_the_likelihood_and_its_gradient(backend, curve):
    x, y = curve
    kernel = ConstantKernel(2) * Matern(0.7) + WhiteKernel(0.1)
    reference = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(x, y)
    expected, gradient = reference.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    covariance, by_theta = kernel(x, eval_gradient=True)
    executor = _backends.executor(_backends.gpu_number(backend, None), None)
    loss, slopes, _ = _core.likelihood_of(executor, _core.Array(covariance), _core.Array(y[None]))
    assert_allclose(-loss, expected, 1e-10)
    assert_allclose(-np.tensordot(slopes.to_numpy(), by_theta), gradient, 1e-8)


def test_the_fit_reaches_the_likeliest_parameters(backend, curve):
    x, y = curve
    model = sw.GraphRegressor(covariance="gaussian(numbers) + linear(numbers)", backend=backend)
    a, b, scale, noise = model.fit(x, y).hyperparameters_.values()
    gaps = np.sort(pdist(x))
    ours = a * RBF(gaps[len(gaps) // 2] / scale) + b / 2 * DotProduct(0, "fixed")
    ours += WhiteKernel(noise)
    best = GaussianProcessRegressor(ours, alpha=0).fit(x, y)
    assert best.log_marginal_likelihood(ours.theta) > best.log_marginal_likelihood() - 0.2


def test_probabilities_are_calibrated(backend):
    rng = np.random.default_rng(4)
    x = rng.normal(size=(2300, 2))
    truth = 1 / (1 + np.exp(1 - 2 * x[:, 0]))
    y = np.where(rng.random(len(x)) < truth, "yes", "no")
    model = sw.GraphClassifier(backend=backend).fit(x[:300], y[:300])
    chances = model.predict_proba(x[300:])[:, 1]
    assert log_loss(y[300:], chances) < log_loss(y[300:], truth[300:]) + 0.02
    left_out = model.leave_one_out()
    assert_allclose(left_out.auc, roc_auc_score(y[:300], left_out.probabilities[:, 1]))


@parametrize_with_checks([sw.GraphRegressor(backend="cpu"), sw.GraphClassifier(backend="cpu")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_several_targets_with_gaps(graphs, targets):
    pandas = pytest.importorskip("pandas")
    kinds = pandas.DataFrame({"high": targets > 6, "size": ["s", "m", None] * 8})
    model = sw.GraphClassifier().fit(graphs, kinds)
    assert [list(each) for each in model.classes_] == [[False, True], ["m", "s"]]
    assert [each.shape for each in model.predict_proba(graphs[:3])] == [(3, 2), (3, 2)]
    assert model.predict(graphs[:1]).tolist()[0][0] in (False, True)
    assert np.isnan(model.leave_one_out()[1].predicted).sum() == 8


@pytest.mark.parametrize("labels", [[-1, 1], [False, True], ["007", "7"], ["é", "ß"]])
def test_labels_survive_a_file(labels, graphs, targets, tmp_path):
    model = sw.GraphClassifier().fit(graphs, np.array(labels)[(targets > 6).astype(int)])
    model.save(tmp_path / "m")
    for copy in (sw.load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.predict(graphs), model.predict(graphs), strict=True)


def test_ctrl_c_stops_a_fit(graphs, targets):
    model = sw.GraphRegressor(progress=lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        model.fit(graphs, targets)
    assert not hasattr(model, "description_")
