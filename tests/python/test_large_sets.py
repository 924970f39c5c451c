"""Landmarks, pools that go in blocks, suggestions and searches."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import gram, random_graph, small_kernel

import sparsewalk as sw
from sparsewalk._rows import BLOCK_ROWS


def waves(count, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (count, 2))
    return X, np.sin(2 * X[:, 0]) * X[:, 1] + rng.normal(0, 0.1, count)


def test_a_landmark_model_follows_its_formulas(backend):
    rng = np.random.default_rng(3)
    plain = [random_graph(rng, size) for size in rng.integers(2, 7, 70)]
    graphs, K = sw.from_arrays(plain), gram(plain)
    y = K[:, :9] @ rng.normal(size=9) + rng.normal(0, 3, 70)
    model = sw.GraphRegressor(small_kernel(), "graph(graphs)", landmarks=12, backend=backend)
    left_out = model.fit(graphs[:60], y[:60]).leave_one_out()
    own = np.flatnonzero(np.isnan(left_out.predicted))
    assert model.landmarks_ == len(own) == 12

    weight, noise = list(model.hyperparameters_.values())[:2]
    K *= weight / K.diagonal()[own].mean()
    root = np.linalg.cholesky(K[np.ix_(own, own)] + noise / 10 * np.eye(12))
    features = np.linalg.solve(root, K[own]).T
    unexplained = K.diagonal() - (features**2).sum(axis=1)
    centre, spread = y[own].mean(), y[own].std()

    def predict(rows, new):
        scaled = features[rows].T / (noise + unexplained[rows] / 100)
        inverse = np.linalg.inv(np.eye(12) + scaled @ features[rows])
        variance = noise + unexplained[new] + features[new] @ inverse @ features[new]
        return centre + features[new] @ inverse @ scaled @ (y[rows] - centre), spread**2 * variance

    others = np.setdiff1d(np.arange(60), own)
    means, variances = np.transpose([predict(np.delete(np.arange(60), row), row) for row in others])
    assert_allclose(left_out.predicted[others], means, atol=1e-3 * spread)
    scale = (((y[others] - means) ** 2 / variances).sum() + 10) / (len(others) + 10)
    means, variances = np.transpose([predict(np.arange(60), row) for row in range(60, 70)])
    found, deviations = pickle.loads(pickle.dumps(model)).predict(graphs[60:], return_std=True)
    assert_allclose(found, means, atol=1e-3 * spread)
    assert_allclose(deviations, np.sqrt(scale * variances), rtol=2e-3)


def test_rows_beyond_one_block_keep_their_places(backend):
    X, y = waves(BLOCK_ROWS + 500)
    model = sw.GraphRegressor(landmarks=80, backend=backend).fit(X, y)
    seen = []
    found = model.set_params(progress=lambda *counts: seen.append(counts)).predict(X)
    assert np.sqrt(np.mean((found - y) ** 2)) < 0.12
    assert_allclose(found[-3:], model.set_params(progress=False).predict(X[-3:]))
    assert seen == sorted(seen)
    assert seen[-1][0] >= BLOCK_ROWS
    assert {total for _, total in seen} == {len(X)}

    pool, _ = waves(len(X), 1)
    pool[:, 1] /= 2
    pool[-7] = [np.pi / 4, 2]
    assert model.suggest(pool, 3, maximize=True, strategy="value")[0] == len(X) - 7
    table = {"x": X[:, 0].copy()}
    named = sw.GraphRegressor(landmarks=10, backend=backend).fit(table, y)
    table["x"][-2] = np.nan
    for call in (named.predict, named.suggest, lambda rows: named.fit(rows, y)):
        with pytest.raises(sw.InvalidRowError, match=f"row {len(X) - 2} has the value nan"):
            call(table)


def test_a_late_bad_molecule_is_named_and_an_iterator_is_read_once():
    pytest.importorskip("rdkit")
    model = sw.GraphRegressor(covariance="graph(graphs) + 1", backend="cpu", threads=1)
    model.fit(["C", "CO", "CCO"], [1, 2, 3])
    assert_allclose(model.predict(iter(["CO", "C"])), model.predict(["CO", "C"]))
    with pytest.raises(sw.InvalidRowError, match=f"SMILES {BLOCK_ROWS + 1}, 'C1'") as caught:
        model.predict(each for each in ["C"] * (BLOCK_ROWS + 1) + ["C1"])
    assert caught.value.row == BLOCK_ROWS + 1
    assert model.predict([]).shape == model.suggest([], 5).shape == (0,)
    assert_array_equal(model.suggest(iter(["OC", "N", "N"]), 5), [1])


def test_a_target_goes_by_its_name_or_its_position(graphs, targets):
    both = {"up": targets[:12], "down": -targets[:12]}
    model = sw.GraphRegressor(small_kernel(), backend="cpu").fit(graphs[:12], both)
    up, down = model.predict(graphs[12:]).argmax(axis=0)
    for target, best in (("up", up), (1, down), ("down", down)):
        assert model.suggest(graphs[12:], 1, maximize=True, strategy="value", target=target) == best
    with pytest.raises(ValueError, match="one of up, down"):
        model.explain(graphs[:1], "side")


def test_an_update_equals_a_new_fit(backend, graphs, targets):
    model = sw.GraphRegressor(small_kernel(), backend=backend)
    expected = model.fit(graphs, targets).predict(graphs, return_std=True)
    model.fit(graphs[:15], targets[:15]).update(graphs[15:], targets[15:])
    assert_allclose(model.predict(graphs, return_std=True), expected, rtol=2e-3)

    labels = np.where(targets > np.median(targets), "high", "low")
    classifier = sw.GraphClassifier(small_kernel(), backend=backend).fit(graphs[:15], labels[:15])
    classifier.update(graphs[15:16], labels[15:16])
    assert len(classifier.leave_one_out().predicted) == 16
    assert sorted(classifier.suggest(graphs, 30, maximize=True)) == list(range(16, 24))
    with pytest.raises(ValueError, match="no class 'other'"):
        classifier.update(graphs[:1], ["other"])


def test_expected_improvement_follows_its_formula(backend):
    from scipy.stats import norm

    X, y = waves(30)
    pool, _ = waves(400, 1)
    model = sw.GraphRegressor(backend=backend).fit(X, y)
    means, deviations = model.predict(pool, return_std=True)
    deviations = np.sqrt(deviations**2 - model.hyperparameters_["noise"] * y.var())
    z = (y.min() - means) / deviations
    scores = {
        "expected_improvement": deviations * (z * norm.cdf(z) + norm.pdf(z)),
        "upper_bound": 3 * deviations - means,
        "value": -means,
        "variance": deviations,
    }
    for strategy, score in scores.items():
        chosen = model.suggest(pool, 1, maximize=False, strategy=strategy, exploration=3)
        assert_array_equal(chosen, [score.argmax()])


def test_a_search_gives_the_best_of_the_whole_matrix(backend, graphs):
    kernel = sw.search_kernel(graphs)
    whole = kernel(graphs[:5], graphs)
    for k in (3, 99):
        matches, similarities = sw.nearest(graphs[:5], graphs, k, backend=backend)
        assert_allclose(similarities, -np.sort(-whole)[:, :k], atol=2e-6)
        assert_allclose(similarities, np.take_along_axis(whole, matches, 1), atol=2e-6)
    library = (graphs[3 if row == BLOCK_ROWS + 9 else 0] for row in range(BLOCK_ROWS + 20))
    found = sw.nearest(graphs[3], library, 2, kernel=kernel, backend=backend)
    assert_array_equal(found.matches, [[BLOCK_ROWS + 9, 0]])
    assert sw.nearest(graphs[:2], [], 3).matches.shape == (2, 0)
    assert sw.nearest([], graphs, 3).matches.shape == (0, 3)


@pytest.mark.data
def test_the_default_similarity_tells_molecules_apart(shared):
    pytest.importorskip("rdkit")
    smiles = (shared / "data/molecules/Lipophilicity.csv").read_text().split()[1::14]
    molecules = sw.from_smiles([line.split(",")[2] for line in smiles])
    found = sw.nearest(molecules, molecules, len(molecules), backend="cpu")
    assert_allclose(found.similarities[:, 0], 1, atol=2e-6)
    assert np.median(found.similarities) < 0.35
