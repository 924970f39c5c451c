import pickle

import numpy as np
import pytest
import support
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from support import small_kernel

import sparsewalk as sw
from sparsewalk import microkernels as mk

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_theta_bounds_and_names():
    edge = mk.kronecker_delta("order", 0.3, "fixed") * mk.square_exponential("length", 2, (1, 4))
    kernel = small_kernel(edge=edge, start="constant(3)")
    names = ["start.constant", "q", "vertex.label.h", "edge.order.h", "edge.length.length_scale"]
    assert [each.name for each in kernel.hyperparameters] == names
    assert [each.fixed for each in kernel.hyperparameters] == [False, False, False, True, False]
    assert_allclose(np.exp(kernel.theta), [3, 0.1, 0.4, 2])
    assert_allclose(np.exp(kernel.bounds), [[1e-5, 1e5], [1e-4, 1 - 1e-4], [1e-3, 1], [1, 4]])

    assert kernel.clone_with_theta(kernel.theta) == kernel
    changed = kernel.clone_with_theta(np.log([1, 0.5, 0.25, 3]))
    assert_allclose(list(changed.hyperparameter_values.values()), [1, 0.5, 0.25, 0.3, 3])
    assert isinstance(changed.vertex, str)
    assert isinstance(changed.edge, sw.Microkernel)
    assert_array_equal(changed.bounds, kernel.bounds)
    assert changed != kernel
    assert kernel.q == 0.1


def test_what_theta_cannot_be_is_refused():
    with pytest.raises(ValueError, match=r"shape \(3,\)"):
        small_kernel().theta = [0.0]
    with pytest.raises(ValueError, match=r"start\.constant is -1\.0, which has no logarithm"):
        _ = small_kernel(start="constant(-1)").theta
    with pytest.raises(ValueError, match=r"one of q, vertex\.label\.h"):
        small_kernel(**{"vertex.labl.h": 0.5})


def test_clones_pickles_and_text_keep_every_argument():
    kernel = small_kernel(normalize=True, lmin=1, edge=mk.constant(0.5), q_bounds=(0.01, 0.5))
    scope = {"MarginalizedKernel": sw.MarginalizedKernel, "Microkernel": sw.Microkernel}
    for copy in (clone(kernel), pickle.loads(pickle.dumps(kernel)), eval(repr(kernel), scope)):
        assert copy.get_params() == kernel.get_params()


def test_a_gaussian_process_predicts_by_the_textbook(graphs, plain_graphs, targets, backend):
    model = GaussianProcessRegressor(small_kernel(backend=backend), alpha=0.1, optimizer=None)
    model.fit(graphs[:18], targets[:18])
    exact = support.gram(plain_graphs)
    gain = exact[18:, :18] @ np.linalg.inv(exact[:18, :18] + 0.1 * np.eye(18))
    for each in (model, pickle.loads(pickle.dumps(model))):
        mean, spread = each.predict(graphs[18:], return_std=True)
        assert_allclose(mean, gain @ targets[:18], rtol=1e-3)
        assert_allclose(spread**2, np.diag(exact[18:, 18:] - gain @ exact[:18, 18:]), rtol=1e-3)


def test_sums_and_products_are_fitted_by_scikit_learn(graphs, targets, backend):
    inner = small_kernel(normalize=True, backend=backend, precision="double", tolerance=1e-12)
    kernel = ConstantKernel(2) * inner**2 + 0.5 * inner + WhiteKernel(0.1)
    slopes = support.central_differences(
        lambda at: kernel.clone_with_theta(at)(graphs), kernel.theta
    )
    assert_allclose(kernel(graphs, eval_gradient=True)[1], slopes, atol=1e-7)

    kernel = ConstantKernel() * inner + WhiteKernel(0.1)
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(graphs, targets)
    assert model.log_marginal_likelihood_value_ > model.log_marginal_likelihood(kernel.theta) + 3
    assert model.score(graphs, targets) > 0.9
    labels = targets > np.median(targets)
    assert (
        GaussianProcessClassifier(ConstantKernel() * inner)
        .fit(graphs, labels)
        .score(graphs, labels)
        > 0.8
    )


@pytest.mark.parametrize(
    "last", [SVC(kernel="precomputed", C=10), KernelRidge(kernel="precomputed")]
)
def test_a_grid_search_scores_as_on_exact_matrices(graphs, plain_graphs, targets, last, backend):
    y = targets > np.median(targets) if isinstance(last, SVC) else targets
    pipeline = Pipeline(
        [("gram", sw.GramTransformer(small_kernel(backend=backend))), ("last", last)]
    )
    grid = {"gram__kernel__q": [0.2, 0.6], "gram__kernel__vertex.label.h": [0.1, 0.9]}
    jobs = 2 if backend == "cpu" else 1
    search = GridSearchCV(pipeline, grid, cv=KFold(3), n_jobs=jobs, error_score="raise").fit(
        graphs, y
    )
    for tried, score in zip(
        *map(search.cv_results_.get, ("params", "mean_test_score")), strict=True
    ):
        q, h = tried.values()
        exact = cross_val_score(last, support.gram(plain_graphs, q=q, h=h), y, cv=KFold(3))
        assert score == pytest.approx(exact.mean(), rel=1e-3)
    assert_allclose(
        pickle.loads(pickle.dumps(search)).predict(graphs), search.predict(graphs), 1e-4
    )
