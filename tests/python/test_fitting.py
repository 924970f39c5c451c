import numpy as np
import pytest
import support
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, WhiteKernel
from support import small_kernel

import sparsewalk as sw
from sparsewalk import fitting


def composite(backend):
    inner = small_kernel(normalize=True, backend=backend, precision="double", tolerance=1e-12)
    return ConstantKernel(2) * inner**2 + ConstantKernel(0.5, "fixed") * inner + WhiteKernel(0.1)


def left_out_error(gram, y):
    errors = []
    for out in range(len(y)):
        rest = np.arange(len(y)) != out
        errors.append(y[out] - gram[out, rest] @ np.linalg.solve(gram[rest][:, rest], y[rest]))
    return np.mean(np.square(errors))


@pytest.mark.parametrize("outputs", [1, 2])
def test_losses_and_gradients_equal_independent_ones(graphs, targets, backend, outputs):
    kernel, y = composite(backend), np.column_stack([targets, targets**0.5])[:, :outputs]
    model = GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None).fit(graphs, y)
    theirs, their_slopes = model.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    loss, slopes = fitting._evaluate(kernel, graphs, y, 0.01, fitting._likelihood)
    assert_allclose([loss, *slopes], -np.array([theirs, *their_slopes]) / y.size, rtol=1e-8)

    def by_refitting(theta):
        return left_out_error(kernel.clone_with_theta(theta)(graphs), y)

    loss, slopes = fitting._evaluate(kernel, graphs, y, 0, fitting._leave_one_out)
    assert loss == pytest.approx(by_refitting(kernel.theta))
    assert_allclose(slopes, support.central_differences(by_refitting, kernel.theta), atol=1e-7)


def test_the_fit_reaches_scikit_learns_optimum(graphs, targets, backend):
    kernel = ConstantKernel() * small_kernel(normalize=True, backend=backend) + WhiteKernel(0.1)
    start, losses = kernel.theta, []
    fit = sw.fit_hyperparameters(
        kernel, graphs, targets, normalize_y=True, callback=lambda _, loss: losses.append(loss)
    )
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(graphs, targets)
    assert fit.loss < -model.log_marginal_likelihood_value_ / len(graphs) + 0.02
    assert fit.loss == pytest.approx(
        -model.log_marginal_likelihood(fit.kernel.theta) / len(graphs), abs=1e-3
    )
    assert fit.loss == min(losses) < losses[0]
    assert np.all(
        (fit.kernel.theta >= kernel.bounds[:, 0] - 1e-9)
        & (fit.kernel.theta <= kernel.bounds[:, 1] + 1e-9)
    )
    assert np.array_equal(kernel.theta, start)


def test_leave_one_out_lowers_the_error(graphs, targets):
    kernel = small_kernel(normalize=True) + WhiteKernel(0.1)
    y = targets - targets.mean()
    fit = sw.fit_hyperparameters(kernel, graphs, y, objective="leave_one_out")
    assert fit.loss == pytest.approx(left_out_error(fit.kernel(graphs), y), rel=1e-3)
    assert fit.loss < 0.5 * left_out_error(kernel(graphs), y)


def test_a_step_to_an_invalid_kernel_is_taken_back(graphs):
    # The sizes are best fitted as the constant nears 1, past which it is no microkernel.
    kernel = sw.MarginalizedKernel("constant(0.3)", q=0.5, q_bounds="fixed")
    seen = []
    fit = sw.fit_hyperparameters(
        kernel, graphs, 50.0 * graphs.num_vertices, alpha=1, callback=lambda *_: seen.append(1)
    )
    assert fit.evaluations > len(seen)
    assert 0.9 < fit.kernel.hyperparameter_values["vertex.constant"] <= 1 + 1e-6


def test_no_gradient_of_a_gram_matrix_is_stored(graphs, targets, monkeypatch):
    plain = sw.MarginalizedKernel.__call__

    def without_gradients(self, X, Y=None, eval_gradient=False):
        assert not eval_gradient
        return plain(self, X, Y)

    monkeypatch.setattr(sw.MarginalizedKernel, "__call__", without_gradients)
    assert (
        sw.fit_hyperparameters(composite("cpu"), graphs, targets, max_iterations=2).evaluations > 1
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"y": [1, 2]}, "24 graphs do not fit"),
        ({"y": [np.nan] * 24}, "graph 0 is not finite"),
        ({"objective": "error"}, "likelihood, leave_one_out"),
        ({"alpha": -1e6}, "not positive definite"),
        ({"kernel": sw.MarginalizedKernel(q_bounds="fixed")}, "are fixed"),
        ({"kernel": small_kernel(vertex="product(mass)")}, "no vertex feature"),
    ],
)
def test_bad_input_is_named(graphs, targets, changes, words):
    with pytest.raises(sw.InvalidInputError, match=words):
        sw.fit_hyperparameters(**{"kernel": small_kernel(), "X": graphs, "y": targets, **changes})
