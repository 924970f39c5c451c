"""A pickle holds the graphs that its object uses, and no others."""

import copy
import io
import pickle

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline

import sparsewalk as sw
from sparsewalk._checks import PICKLE_VERSION

USED = np.arange(999, 0, -50)
KERNEL = sw.presets.molecules_3d(backend="cpu", normalize=True)
MODELS = [
    GaussianProcessRegressor(KERNEL, alpha=0.1, optimizer=None),
    GaussianProcessClassifier(KERNEL, optimizer=None),
    make_pipeline(sw.GramTransformer(KERNEL), KernelRidge(kernel="precomputed")),
]
CONTAINERS = {
    "selection": lambda graphs: graphs[USED],
    "list": lambda graphs: [graphs[at] for at in USED],
    "array": lambda graphs: np.asarray(graphs)[USED],
}


def length(number):
    """Exact in binary, so that a pickle can be searched for it."""
    return 1 + (2 * number + 1) / 4096


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "library.xyz"
    path.write_text("".join(f"2\n<{at}>\nC 0 0 0\nO 0 0 {length(at)}\n" for at in range(1000)))
    return sw.read_graphs(path)


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("model", MODELS, ids=lambda each: type(each).__name__)
def test_a_model_holds_only_its_training_graphs(library, model, container):
    stored = pickle.dumps(model.fit(CONTAINERS[container](library), USED > 500))
    assert [at for at in range(1000) if f"<{at}>".encode() in stored] == sorted(USED)
    assert [at for at in range(1000) if np.float64(length(at)).tobytes() in stored] == sorted(USED)
    assert_allclose(pickle.loads(stored).predict(library[::99]), model.predict(library[::99]))


@pytest.mark.parametrize("container", CONTAINERS)
def test_loaded_graphs_are_one_collection(library, container):
    file = io.BytesIO()
    joblib.dump(CONTAINERS[container](library), file)
    file.seek(0)
    loaded = again(joblib.load(file))
    graphs = sw.as_graphs(loaded)
    # Graphs of several collections would be copied by each call, and then not be equal.
    assert list(graphs) == list(loaded)
    assert graphs.fingerprint() == library[USED].fingerprint()
    assert [(each.record, each.title) for each in graphs.descriptions] == [
        (at, f"<{at}>") for at in USED
    ]


def test_graphs_that_were_equal_stay_equal(graphs):
    names, chosen, whole, empty = again(
        ({graphs[5]: "five"}, graphs[[5, 2, 5]], graphs, graphs[:0])
    )
    assert names[whole[5]] == "five"
    assert list(chosen) == [whole[5], whole[2], whole[5]]
    assert whole.fingerprint() == graphs.fingerprint()
    assert repr(empty) == repr(again(graphs[:0])) == repr(graphs[:0])
    for duplicate in (copy.copy, copy.deepcopy):
        assert duplicate(graphs[0]) == duplicate(graphs)[0] == graphs[0]


def test_graphs_can_be_used_while_more_are_loaded(graphs):
    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    for graph in graphs:
        pickler.dump(graph)
    file.seek(0)
    unpickler = pickle.Unpickler(file)
    loaded = []
    for size in graphs.num_vertices:
        loaded.append(unpickler.load())
        assert loaded[-1].num_vertices == size
    assert sw.as_graphs(loaded).fingerprint() == graphs.fingerprint()


def test_the_size_is_linear(library):
    few, many = (len(pickle.dumps(list(library[:size]))) for size in (100, 1000))
    assert many < 11 * few


def test_a_later_format_is_refused(graphs):
    state = graphs._storage.__getstate__()
    with pytest.raises(ValueError, match="later sparsewalk"):
        graphs._storage.__setstate__({**state, "version": PICKLE_VERSION + 1})
