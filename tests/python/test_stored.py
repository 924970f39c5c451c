"""What earlier releases stored must open whole. `stored` has a folder for each format version.

For a new version, run this file with the new folder's path, and keep the sample of the format that
changed. Never change an old folder.
"""

import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import support
from numpy.testing import assert_allclose, assert_array_equal

import sparsewalk as sw
from sparsewalk._checks import PICKLE_VERSION

STORED = Path(__file__).with_name("stored")
PLAIN = [
    sw.GraphArrays(1, [], {"label": [0]}, {"length": np.zeros(0)}, np.zeros(0)),
    sw.GraphArrays(3, [(0, 1), (1, 2)], {"label": [0, 0, 1]}, {"length": [1.5, 1.25]}, [1, 2.0]),
    sw.GraphArrays(2, [(0, 0), (0, 1)], {"label": [2, 1]}, {"length": [1.0, 2.0]}, [0.5, 1]),
]
RICH = {
    "num_vertices": 2,
    "edges": [(0, 1)],
    "vertex_features": {"name": ["C", "O"], "at": [[0.0, 1], [2, 3]], "near": [[8], [6, 1]]},
    "start_weights": [0.25, 2],
}
EXPRESSION = (
    "normalize(constant(2, bounds=(1, 3)) + convolution(kronecker_delta(near, 0.5), mean=false))"
    " * table(label, [[1, 0.5], [0.5, 1]]) * exp(-parameter(a, 1, bounds=fixed) * abs(x.z - y.z))"
)
X = np.array([[2.0, 0, 1], [1, 1, 0], [0, 3, 1], [0, 2, 2], [1, 0, 2]])
Y = np.array(["a", "a", "b", "b", "c"])
MODELS = sw.MultinomialNB, sw.BernoulliNB, sw.ComplementNB, sw.GaussianNB, sw.CategoricalNB
STATISTICS = "sum", "sum_of_squares", "nonzeros", "mean", "variance"


def kernel():
    return support.small_kernel(backend="cpu")


def make_objects(scratch):
    (scratch / "two.xyz").write_text("2\nhydrogen fluoride\nH 0 0 0\nF 0 0 0.92\n")
    graphs = sw.from_arrays(PLAIN)
    return {
        "graphs": graphs,
        "directed": sw.from_arrays(PLAIN, directed=True),
        "handle": graphs[1],
        "rich": sw.from_arrays([RICH], lists=["near"]),
        "described": sw.read_graphs(scratch / "two.xyz"),
        "microkernel": sw.Microkernel(EXPRESSION),
        "kernel": kernel(),
        "transformer": sw.GramTransformer(kernel()).fit(graphs),
        "statistics": sw.class_statistics(X, Y, STATISTICS),
        **{model.__name__: model().fit(X, Y) for model in MODELS},
    }


def run_gram_job(store):
    from sparsewalk.distributed import gram_matrix

    with support.loopback_client(workers=1, threads=1) as client:
        return gram_matrix(client, kernel(), sw.from_arrays(PLAIN), store, tile_size=2)[:]


def fit_model(landmarks=None):
    rows = {"g": sw.from_arrays(PLAIN * 2), "t": np.arange(6.0)}
    return rows, sw.GraphRegressor(backend="cpu", landmarks=landmarks).fit(
        rows, [[1, 0], [2, np.nan], [4, 1]] * 2
    )


def versions(name):
    return sorted(path.parent.name for path in STORED.glob(f"*/{name}"))


def test_the_present_formats_have_samples():
    assert f"format-{PICKLE_VERSION}" in versions("objects.pickle")
    store = pytest.importorskip("sparsewalk._gram_store")
    assert f"format-{store.FORMAT_VERSION}" in versions("gram.zip")


@pytest.mark.parametrize("version", versions("objects.pickle"))
def test_old_pickles_open_whole(version, tmp_path):
    old = pickle.loads((STORED / version / "objects.pickle").read_bytes())
    new = make_objects(tmp_path)
    for name in ("graphs", "rich", "described"):
        assert old[name].fingerprint() == new[name].fingerprint()
    if version >= "format-3":
        assert old["directed"].directed
        assert old["directed"].fingerprint() == new["directed"].fingerprint()
    by_name = sw.MarginalizedKernel("kronecker_delta(name, 0.5)", backend="cpu")
    assert_allclose(by_name(old["rich"], new["rich"]), by_name(new["rich"]), 1e-6)
    assert old["handle"] == old["graphs"][1]
    assert old["described"].descriptions[0].title == "hydrogen fluoride"
    assert old["microkernel"] == new["microkernel"]
    assert old["kernel"] == new["kernel"]
    expected = support.gram(PLAIN)
    assert_allclose(old["kernel"](old["graphs"]), expected, 1e-5)
    assert_allclose(old["transformer"].transform([old["handle"]]), expected[1:2], 1e-5)
    for table in ("counts", "sums", "sums_of_squares", "nonzeros", "means", "variances"):
        assert_allclose(*(getattr(each["statistics"], table)() for each in (old, new)), 1e-12)
    for name in (model.__name__ for model in MODELS):
        for turn in (old, new):
            turn[name].partial_fit(X[:2], Y[:2])
        assert_array_equal(old[name].classes_, ["a", "b", "c"])
        assert_allclose(*(each[name].predict_joint_log_proba(X) for each in (old, new)), 1e-10)


@pytest.mark.parametrize("version", versions("gram.zip"))
def test_an_old_store_is_resumed(version, tmp_path):
    zarr = pytest.importorskip("zarr")
    shutil.unpack_archive(STORED / version / "gram.zip", tmp_path)
    # One tile is to be done again, and a mark in another shows that it is kept.
    group = zarr.open_group(tmp_path, mode="r+")
    group["done"][0, 0] = False
    group["values"][0, 0] = group["values"][2, 2] = -1
    expected = support.gram(PLAIN)
    expected[2, 2] = -1
    assert_allclose(run_gram_job(tmp_path), expected, 1e-5)


@pytest.mark.parametrize("version", versions("predictions.npy"))
def test_old_models_predict_what_they_did(version):
    rows, _ = fit_model()
    model = sw.load_model(STORED / version / "graphs.model")
    found = model.predict(rows, return_std=True)
    assert_allclose(found, np.load(STORED / version / "predictions.npy"), atol=1e-4)
    model.update(rows, np.ones((6, 2)))
    assert len(model.leave_one_out()[0].measured) == 12


def write_samples(folder):
    from tempfile import TemporaryDirectory

    folder.mkdir(parents=True)
    rows, model = fit_model(landmarks=5)
    model.save(folder / "graphs.model")
    np.save(folder / "predictions.npy", model.predict(rows, return_std=True))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        (folder / "objects.pickle").write_bytes(pickle.dumps(make_objects(scratch)))
        run_gram_job(scratch / "gram")
        shutil.make_archive(str(folder / "gram"), "zip", scratch / "gram")


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]))
