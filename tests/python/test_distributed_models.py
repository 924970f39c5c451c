"""Models and searches on a real cluster, one of whose workers dies in each job."""

import os
import signal

import numpy as np
import pytest
import support
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import sparsewalk as sw

pytest.importorskip("distributed")
scaled = pytest.importorskip("sparsewalk.distributed")


@pytest.fixture(scope="module")
def client():
    with support.loopback_client(2, 1) as running:
        yield running


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(6)
    plain = [support.random_graph(rng, size) for size in rng.integers(2, 9, 400)]
    counts = np.array([np.sum(each.vertex_features["label"] == 0) for each in plain])
    return sw.from_arrays(plain), counts + rng.normal(0, 0.2, 400)


def die_once(marker):
    """The first worker to convert any rows is killed while it does."""
    from sparsewalk import _rows

    naming_rows = _rows.naming_rows

    def fatal(rows):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return naming_rows(rows)
        os.kill(os.getpid(), signal.SIGKILL)

    _rows.naming_rows = fatal


@pytest.fixture
def doomed(client, tmp_path):
    client.wait_for_workers(2)
    client.run(die_once, tmp_path / "died")
    yield client
    assert (tmp_path / "died").exists()


def test_a_landmark_fit_survives(doomed, data):
    graphs, y = data
    local = sw.GraphRegressor(landmarks=40, backend="cpu").fit(graphs, y)
    spread = scaled.fit(doomed, clone(local), graphs, y)
    assert_allclose(spread.predict(graphs, True), local.predict(graphs, True), atol=1e-3)


def test_predictions_and_suggestions_survive(doomed, data):
    graphs, y = data
    model = sw.GraphRegressor(backend="cpu").fit(graphs[:50], y[:50])
    assert_allclose(
        scaled.predict(doomed, model, graphs, True), model.predict(graphs, True), atol=1e-4
    )
    expected = model.suggest(graphs, 9, maximize=True)
    assert_array_equal(scaled.suggest(doomed, model, graphs, 9, maximize=True), expected)
    assert scaled.predict(doomed, model, []).shape == (0,)
    classifier = sw.GraphClassifier(backend="cpu").fit(graphs[:50], y[:50] > 1.5)
    assert_allclose(
        scaled.predict_proba(doomed, classifier, graphs),
        classifier.predict_proba(graphs),
        atol=1e-4,
    )
    assert_array_equal(scaled.predict(doomed, classifier, graphs), classifier.predict(graphs))


def test_a_search_survives(doomed, data):
    graphs, _ = data
    found = scaled.nearest(doomed, graphs[-4:], graphs, 60)
    assert_allclose(found.similarities, sw.nearest(graphs[-4:], graphs, 60).similarities, atol=2e-6)
    whole = sw.search_kernel(graphs)(graphs[-4:], graphs)
    assert_allclose(found.similarities, np.take_along_axis(whole, found.matches, 1), atol=2e-6)


def test_a_bad_row_is_named_by_its_place_among_all(client):
    x = np.arange(100.0)
    model = sw.GraphRegressor(backend="cpu").fit({"x": x[:9]}, np.sin(x[:9]))
    x[77] = np.nan
    with pytest.raises(sw.InvalidRowError, match="row 77 has"):
        scaled.predict(client, model, {"x": x})
