"""On a real cluster of worker processes, which listens on this machine's loopback alone."""

import json
import os
import shutil
import signal
import time
from contextlib import contextmanager

import numpy as np
import pytest
import scipy.sparse as sp
import support
from numpy.testing import assert_allclose, assert_array_equal
from support import SOURCE, blocks, small_kernel

import sparsewalk as sw

dask_array = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
zarr = pytest.importorskip("zarr")
scaled = pytest.importorskip("sparsewalk.distributed")


def slow_down():
    """So that a job is still under way when a test interrupts it."""
    from sparsewalk._gram_store import GramStore

    write = GramStore.write

    def write_slowly(*arguments):
        time.sleep(0.05)
        write(*arguments)

    GramStore.write = write_slowly


@contextmanager
def local_client(workers=2, threads=1):
    with support.loopback_client(workers, threads) as client:
        client.run(slow_down)
        yield client


@pytest.fixture(scope="module")
def client():
    with local_client() as running:
        yield running


@pytest.fixture(scope="module")
def many():
    rng = np.random.default_rng(6)
    return sw.from_arrays([support.random_graph(rng, size) for size in rng.integers(0, 14, 150)])


class StoppedError(Exception):
    pass


def stop_after(tasks):
    def report(done, total):
        if done == tasks:
            raise StoppedError

    return report


def test_the_matrix_equals_that_of_one_process(client, many, tmp_path):
    kernel = small_kernel(normalize=True, backend="cpu")
    for size in (None, 1000):
        stored = scaled.gram_matrix(client, kernel, many, tmp_path / f"{size}", tile_size=size)[:]
        assert_allclose(stored, kernel(many), rtol=2e-6)
        assert_array_equal(stored, stored.T)
    assert_array_equal(zarr.open_group(tmp_path / "1000", mode="r")["values"][:], stored)
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "sparsewalk" not in str(plugins)


def test_a_worker_is_killed_part_way(client, many, tmp_path):
    kernel = small_kernel(backend="cpu")
    pids = set(client.run(os.getpid).values())

    def kill(done, total):
        if done == 3:
            assert not zarr.open_group(tmp_path, mode="r")["done"][:][np.triu_indices(10)].all()
            os.kill(min(pids), signal.SIGKILL)

    stored = scaled.gram_matrix(client, kernel, many, tmp_path, tile_size=15, progress=kill)
    assert_allclose(stored[:], kernel(many), rtol=2e-6)
    client.wait_for_workers(2)
    assert min(pids) not in client.run(os.getpid).values()


def test_a_stopped_job_resumes_on_a_new_cluster(client, many, tmp_path):
    kernel = small_kernel(backend="cpu")
    with local_client() as first, pytest.raises(StoppedError):
        scaled.gram_matrix(first, kernel, many, tmp_path, tile_size=15, progress=stop_after(5))
    group = zarr.open_group(tmp_path, mode="r")
    assert np.isnan(group["values"][:]).any()
    marks = {path: path.stat().st_mtime_ns for path in tmp_path.glob("done/c/*/[0-9]")}
    assert 5 <= len(marks) < 55

    for other, words in [
        ((small_kernel(backend="cpu", q=0.2), many), r"other settings: it has q = 0\.1"),
        ((small_kernel(backend="cpu", edge=1), many), "other settings: it has edge"),
        ((kernel, many[::-1]), "other graphs"),
    ]:
        with pytest.raises(sw.InvalidInputError, match=words):
            scaled.gram_matrix(client, *other, tmp_path)
    assert_allclose(scaled.gram_matrix(client, kernel, many, tmp_path)[:], kernel(many), rtol=2e-6)
    assert {path: path.stat().st_mtime_ns for path in marks} == marks
    scaled.gram_matrix(
        client, kernel, many, tmp_path, progress=lambda *_: pytest.fail("a tile was done again")
    )


@pytest.fixture(scope="module")
def finished(client, plain_graphs, tmp_path_factory):
    """A whole store of three bands, the call that resumes it, and its exact values."""
    kernel, graphs = small_kernel(backend="cpu"), sw.from_arrays(plain_graphs[:11])
    folder = tmp_path_factory.mktemp("finished")
    scaled.gram_matrix(client, kernel, graphs, folder, tile_size=4)

    def resume(store):
        return scaled.gram_matrix(client, kernel, graphs, store)[:]

    return folder, resume, support.gram(plain_graphs[:11])


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-3])


def zeroed(path):
    path.write_bytes(bytes(path.stat().st_size))


def emptied(path):
    path.write_bytes(b"")


def changed(**fields):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize(
    "damage",
    [
        {"values/c/0/0": os.remove, "values/c/1/0": os.remove, "done/c/2/2": os.remove},
        {"values/c/0/1": cut_short, "values/c/2/2": emptied, "values/c/2/0": zeroed},
        {"done/c/0/0": cut_short, "done/c/0/1": emptied, "done/c/1/2": zeroed},
        {"values/c/1/2": cut_short, "done/c/1/2": os.remove, "values/zarr.json": os.remove},
        {"values": shutil.rmtree},
        {"done": shutil.rmtree},
    ],
)
def test_damaged_tiles_are_computed_again(finished, damage, tmp_path):
    folder, resume, exact = finished
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    kept = tmp_path / "values/c/1/1"
    written = kept.stat().st_mtime_ns
    for name, spoil in damage.items():
        spoil(tmp_path / name)
    assert_allclose(resume(tmp_path), exact, rtol=1e-5)
    assert (kept.stat().st_mtime_ns == written) == (len(damage) > 1)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("zarr.json", os.remove),
        ("zarr.json", cut_short),
        ("zarr.json", changed(attributes={"sparsewalk_gram": {"version": 1}})),
        ("values/zarr.json", cut_short),
        ("values/zarr.json", changed(shape=[3, 3])),
        ("values/zarr.json", changed(fill_value=0)),
        ("done/zarr.json", emptied),
        ("done/zarr.json", changed(fill_value=True)),
    ],
)
def test_a_store_with_a_damaged_header_is_refused(finished, name, spoil, tmp_path):
    folder, resume, _ = finished
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    spoil(tmp_path / name)
    with pytest.raises(sw.FileError, match=tmp_path.name):
        resume(tmp_path)


def test_a_file_url_is_a_folder(finished, tmp_path):
    _, resume, exact = finished
    assert_allclose(resume((tmp_path / "new one/K.zarr").as_uri()), exact, rtol=1e-5)
    assert_allclose(zarr.open_array(tmp_path / "new one/K.zarr/values")[:], exact, rtol=1e-5)
    with pytest.raises(sw.InvalidInputError, match="write file:///"):
        resume("file://K.zarr")
    with pytest.raises(sw.FileError, match=r"zarr\.json"):
        resume(tmp_path / "new one/K.zarr/zarr.json")


def test_the_graphs_are_sent_once_and_each_pair_of_bands_is_solved_once(client, many, tmp_path):
    def count_calls():
        from sparsewalk import _storage, kernel

        counts = sw.counts = {"unpickled": 0, "pairs": 0}
        unpickle, call = _storage.Storage.__setstate__, kernel.MarginalizedKernel.__call__

        def unpickling(self, state):
            counts["unpickled"] += 1
            unpickle(self, state)

        def calling(self, X, Y):
            counts["pairs"] += len(X) * (len(X) + 1) // 2 if Y is None else len(X) * len(Y)
            return call(self, X, Y)

        _storage.Storage.__setstate__, kernel.MarginalizedKernel.__call__ = unpickling, calling

    client.run(count_calls)
    scaled.gram_matrix(client, small_kernel(backend="cpu"), many, tmp_path, tile_size=30)
    counts = client.run(lambda: sw.counts).values()
    assert [each["unpickled"] for each in counts] == [1, 1]
    assert sum(each["pairs"] for each in counts) == 150 * 151 // 2
    assert min(each["pairs"] for each in counts) > 0


def test_tasks_cost_alike_also_for_sorted_graphs(many):
    graphs = many[np.repeat(np.argsort(many.num_edges)[60:], 20)]
    tiling = scaled.Tiling.balanced(graphs, 300)
    sizes = graphs.num_vertices + graphs.num_edges
    bands = [sizes[tiling.band(band)].sum() for band in range(tiling.bands)]
    costs = [sum(bands[i] * bands[j] / (1 + (i == j)) for i, j in task) for task in tiling.tasks()]
    assert max(costs) < 1.5 * min(costs)
    assert max(np.diff(tiling.bounds)) > 2 * min(np.diff(tiling.bounds))
    assert all(bound % tiling.chunk == 0 for bound in tiling.bounds[:-1])


def test_workers_that_see_the_same_gpus_take_turns():
    views = {0: ("a", None), 1: ("a", None), 2: ("b", "0,1"), 3: ("b", "1,0")}
    from sparsewalk._cluster import _take_turns

    assert _take_turns(views) == {0: 0, 1: 1, 2: 0, 3: 0}


def test_what_cannot_work_is_refused(client, many, tmp_path):
    with pytest.raises(ValueError, match="no vertex feature 'mass'"):
        scaled.gram_matrix(client, small_kernel(vertex="product(mass)"), many, tmp_path / "new")
    with pytest.raises(ValueError, match="no edge feature 'order'"):
        scaled.gram_matrix(client, small_kernel(edge="product(order)"), many, tmp_path / "new")
    assert not (tmp_path / "new").exists()
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(sw.FileError, match="holds no Gram matrix"):
        scaled.gram_matrix(client, small_kernel(), many, tmp_path)
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]
    with pytest.raises(sw.ConvergenceError, match="in the tile from row"):
        scaled.gram_matrix(
            client, small_kernel(max_iterations=2, backend="cpu"), many, tmp_path / "few"
        )

    header = json.loads((tmp_path / "few/zarr.json").read_text())
    header["attributes"]["sparsewalk_gram"]["version"] += 1
    (tmp_path / "few/zarr.json").write_text(json.dumps(header))
    with pytest.raises(sw.FileError, match="later sparsewalk"):
        scaled.gram_matrix(client, small_kernel(), many, tmp_path / "few")


@pytest.mark.parametrize("kind", [np.asarray, sp.csr_array])
def test_class_statistics_of_a_dask_array(client, kind):
    rng = np.random.default_rng(8)
    X, weights = rng.poisson(1, (500, 6)) * 1.0, rng.random(500)
    y, mask = np.sort(rng.integers(-2, 2, 500)), rng.random(500) < 0.9
    chunked = dask_array.from_array(X, chunks=(23, 4 if kind is np.asarray else 6)).map_blocks(kind)
    labels = dask_array.from_array(y, chunks=170)
    found = scaled.class_statistics(chunked, labels, weights=weights, mask=mask, client=client)
    expected = sw.class_statistics(X, y, weights=weights, mask=mask)
    assert_array_equal(found.classes, expected.classes)
    assert_array_equal(found.counts(), expected.counts())
    assert_allclose(found.means(), expected.means())
    assert_allclose(found.variances(), expected.variances())
    X[400, 2] = np.nan
    with pytest.raises(
        sw.InvalidEntryError, match="from row 391: row 9, column 2 is nan"
    ) as raised:
        scaled.class_statistics(dask_array.from_array(X, chunks=(23, 6)), y, client=client)
    assert (raised.value.row, raised.value.column) == (400, 2)


def test_labels_are_present_and_of_one_type_unless_masked(client):
    X = dask_array.ones((4, 1), chunks=2)
    for labels, cause in [([np.nan, "a", "b", "b"], "is NaN"), ([1, 1, "1", "1"], "of one type")]:
        with pytest.raises(sw.InvalidInputError, match=cause):
            scaled.class_statistics(X, labels, client=client)
    found = scaled.class_statistics(X, [None, "a", "b", "b"], mask=[0, 1, 1, 1], client=client)
    assert (found.classes.tolist(), found.counts().tolist()) == (["a", "b"], [1, 2])


@pytest.mark.parametrize("kind", ["list", "object", "str", "string", "category"])
def test_labels_may_be_text(client, kind):
    X, labels = np.arange(10.0).reshape(5, 2), list("babba")
    if kind == "object":
        labels = np.array(labels, object)
    elif kind != "list":
        labels = pytest.importorskip("pandas").Series(labels, index=[4, 3, 2, 1, 0], dtype=kind)
    found = scaled.class_statistics(dask_array.from_array(X, chunks=2), labels, client=client)
    assert found.classes.tolist() == ["a", "b"]
    assert_allclose(found.means(), [X[[1, 4]].mean(axis=0), X[[0, 2, 3]].mean(axis=0)])


def test_masked_entries_are_refused(client):
    X, y = np.eye(3), np.arange(3)
    holed = np.ma.masked_equal(X, 1)
    for given in [(holed, y), (dask_array.from_array(holed), y), (X, np.ma.masked_equal(y, 1))]:
        with pytest.raises(sw.InvalidInputError, match="masked"):
            scaled.class_statistics(*given, client=client)


@pytest.mark.gpu
def test_a_gpu_worker(many, tmp_path):
    kernel = small_kernel(normalize=True)
    with local_client(workers=1, threads=2) as client:
        stored = scaled.gram_matrix(client, kernel, many, tmp_path, tile_size=40)
        assert client.run(lambda: sw._backends.gpu_executor.cache_info().currsize).popitem()[1] == 1
        X, y = np.random.default_rng(9).random((100, 3)), np.arange(100) % 3
        chunked = dask_array.from_array(X, chunks=(30, 3)).map_blocks(
            pytest.importorskip("cupy").asarray
        )
        found = scaled.class_statistics(chunked, y, client=client)
    assert_allclose(stored[:], kernel.set_params(backend="cpu")(many), rtol=1e-5)
    assert_allclose(found.variances(), sw.class_statistics(X, y).variances())


def test_the_blocks_of_the_docs_run(client, graphs, tmp_path):
    code = "\n".join(blocks(SOURCE / "docs/scaling-out.md", "python"))
    code = code.replace('Client("scheduler:8786")', "client").replace("/shared", str(tmp_path))
    kernel = sw.MarginalizedKernel("kronecker_delta(label, 0.5)")
    names = {"client": client, "kernel": kernel, "graphs": graphs}
    names |= {"X": dask_array.ones((4, 2)), "y": np.array([0, 0, 1, 1])}
    names |= {"model": sw.GraphRegressor(landmarks=9), "measured": graphs.num_edges, "pool": graphs}
    exec(code, names)
    np.testing.assert_allclose(names["row"], kernel(graphs)[17], rtol=1e-5)
    np.testing.assert_array_equal(names["variances"], np.zeros((2, 2)))
