import numpy as np
import pytest
import support
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR
from support import small_kernel

import sparsewalk as sw
from sparsewalk import attribution


def check(model, predict, graphs, expected):
    """`expected` leaves out the share that all of a graph's vertices get alike."""
    parts = sw.attribute_to_vertices(model, graphs)
    assert_allclose([each.sum(axis=0) for each in parts], predict(graphs), rtol=1e-12, atol=1e-12)
    for ours, exact in zip(parts, expected, strict=True):
        assert_allclose(ours - ours.mean(axis=0), exact - exact.mean(axis=0), atol=1e-3)
    assert max(np.ptp(each) for each in expected) > 0.05


@pytest.mark.parametrize("outputs", [(), (2,)])
def test_a_gaussian_process_with_a_composite_kernel(
    graphs, plain_graphs, targets, backend, outputs, monkeypatch
):
    monkeypatch.setattr(attribution, "_MAX_ENTRIES", 300)
    inner = small_kernel(backend=backend)
    kernel = 0.001 * inner**2 + 0.002 * inner * inner + 0.1 * (inner + 3) + WhiteKernel()
    y = np.column_stack([targets, -2 * targets]) if outputs else targets
    model = GaussianProcessRegressor(kernel, normalize_y=True, optimizer=None).fit(graphs, y)
    exact = support.gram(plain_graphs)
    gram = 0.003 * exact**2 + 0.1 * (exact + 3) + np.eye(len(y))
    weights = np.linalg.solve(gram, y - y.mean(axis=0))
    expected = [
        support.one_sided(graph, plain_graphs) * (0.003 * row + 0.1) @ weights
        for graph, row in zip(plain_graphs, exact, strict=True)
    ]
    check(model, model.predict, graphs, expected)


@pytest.mark.parametrize("kind", [KernelRidge, SVR, SVC])
def test_pipelines(graphs, plain_graphs, targets, backend, kind):
    y = targets > np.median(targets) if kind is SVC else targets
    gram = sw.GramTransformer(small_kernel(backend=backend))
    model = make_pipeline(gram, kind(kernel="precomputed")).fit(graphs[:18], y[:18])
    predict = getattr(model[1], "decision_function", model[1].predict)
    # A linear model's weights are its answers to the unit vectors, less its answer to zero.
    weights = predict(np.eye(18)) - predict(np.zeros((1, 18)))
    expected = [support.one_sided(graph, plain_graphs[:18]) @ weights for graph in plain_graphs]
    check(model, lambda X: predict(gram.transform(X)), graphs, expected)


def test_what_cannot_be_attributed_is_refused(graphs, targets):
    three = make_pipeline(sw.GramTransformer(small_kernel()), SVC(kernel="precomputed"))
    with pytest.raises(ValueError, match="two classes"):
        sw.attribute_to_vertices(three.fit(graphs, np.arange(24) % 3), graphs)
    model = GaussianProcessRegressor(small_kernel(), alpha=1, optimizer=None)
    with pytest.raises(ValueError, match="not fitted"):
        sw.attribute_to_vertices(model, graphs)
    with pytest.raises(ValueError, match="graph 24 has no vertices"):
        sw.attribute_to_vertices(
            model.fit(graphs, targets), graphs + sw.from_arrays([{"num_vertices": 0}])
        )
