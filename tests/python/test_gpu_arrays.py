"""CuPy and PyTorch, whose results must equal those for NumPy input."""

import gc
from contextlib import contextmanager

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

import sparsewalk as sw

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")


class CuPy:
    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        self.array = self.xp.asarray

    def sparse(self, dense, format):
        return (
            pytest.importorskip("cupyx.scipy.sparse").csr_matrix(self.array(dense)).asformat(format)
        )

    def back(self, result):
        assert type(result).__module__.startswith("cupy")
        return (result.toarray() if hasattr(result, "toarray") else result).get()

    @contextmanager
    def busy_stream(self):
        code = (
            'extern "C" __global__ void spin() { for (long t = clock64(); clock64() - t < 4e8;); }'
        )
        spin = self.xp.RawKernel(code, "spin")
        with self.xp.cuda.Stream(non_blocking=True):
            yield lambda: spin((1,), (1,), ())


class PyTorch:
    def __init__(self, device):
        self.xp = pytest.importorskip("torch")
        self.device = device

    def array(self, values):
        return self.xp.tensor(values, device=self.device)

    def sparse(self, dense, format):
        return self.array(dense).to_sparse(layout=getattr(self.xp, f"sparse_{format}"))

    def back(self, result):
        assert result.device.type == self.device
        return result.to_dense().cpu().numpy()

    @contextmanager
    def busy_stream(self):
        with self.xp.cuda.stream(self.xp.cuda.Stream()):
            yield lambda: self.xp.cuda._sleep(400_000_000)


ON_GPU = [pytest.param(name, marks=pytest.mark.gpu) for name in ("cupy", "torch_cuda")]


@pytest.fixture(params=[*ON_GPU, "torch_cpu"])
def library(request):
    return CuPy() if request.param == "cupy" else PyTorch(request.param.removeprefix("torch_"))


@pytest.fixture(params=["auto", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def backend(request):
    return request.param


@pytest.fixture
def dense():
    rng = np.random.default_rng(5)
    return (rng.integers(1, 4, (80, 80)) * (rng.random((80, 80)) < 0.04)).astype(np.float32)


@pytest.mark.parametrize("format", ["csr", "csc", "coo", "dense"])
def test_graph_algorithms(library, dense, format, backend):
    graph = library.array(dense) if format == "dense" else library.sparse(dense, format)
    assert_array_equal(library.back(sw.reverse(graph, backend=backend)), dense.T)
    options = {"one_way": "symmetrize", "seed": 3, "mask": np.arange(80) > 2}
    members = sw.maximal_independent_set(graph, 2, backend=backend, **options)
    assert_array_equal(library.back(members), sw.maximal_independent_set(dense, 2, **options))
    expected = sw.aggregate(dense, **options)
    found = sw.aggregate(
        graph, backend=backend, **{**options, "mask": library.array(options["mask"])}
    )
    assert_array_equal(library.back(found.aggregate_of), expected.aggregate_of)
    coarse = library.back(sw.coarsen(graph, found, backend=backend))
    assert_array_equal(coarse, sw.coarsen(dense, expected).toarray())


def test_plain_arrays(library, backend):
    ends = library.array(np.array([[2, 0], [0, 3]]))
    coo = sw.reverse(sw.Coo(*ends, library.array(np.float16([5, 6]))), backend=backend)
    assert [library.back(each).tolist() for each in (coo.sources, coo.targets, coo.values)] == [
        [0, 3],
        [2, 0],
        [5, 6],
    ]
    padded = sw.reverse(sw.Padded(library.array(np.int32([[1, 2, 1]]))), backend=backend)
    assert library.back(padded.targets).tolist() == [[-1, 0, 1], [-1, 2, -1]]
    empty = sw.reverse(sw.Coo(ends[0, :0], ends[1, :0], shape=(2, 2)), backend=backend)
    assert library.back(empty.targets).size == 0


def test_nothing_is_narrowed(library, backend):
    def coarsen(values, owners):
        ends = library.array(np.int32([[0, 1], [1, 0]]))
        graph = sw.Coo(*ends, library.array(values))
        return sw.coarsen(graph, (library.array(owners), [0]), backend=backend)

    large = np.int32([2**30, 2**30])
    assert library.back(coarsen(large, np.int64([0, 0])).values).tolist() == [2**31]
    for owners, words in [([0, 2**32], "out of range"), ([0, 0.5], "must be integers")]:
        with pytest.raises(sw.InvalidInputError, match=words):
            coarsen(large, np.array(owners))
    with pytest.raises(sw.InvalidInputError, match="must be real"):
        coarsen(np.array([1j, 1j]), np.int64([0, 0]))
    graph = library.array(np.ones((2, 2)))
    for winner in (0, 1):
        order = library.array(2**60 + (np.arange(2) == winner))
        members = sw.maximal_independent_set(graph, order=order, backend=backend)
        assert library.back(members).tolist() == [winner]


def test_what_only_pytorch_has():
    torch = pytest.importorskip("torch")
    values = torch.tensor([0.5, 0.25], dtype=torch.bfloat16)
    graph = sw.Coo(*torch.tensor([[0, 1], [1, 0]]), values)
    assert sw.coarsen(graph, sw.Aggregation([0, 0], [0])).values.tolist() == [0.75]
    for blocks in (torch.eye(4).to_sparse_bsr((2, 2)), torch.eye(4).to_sparse_bsc((2, 2))):
        with pytest.raises(sw.InvalidInputError, match="must be CSR, CSC or COO"):
            sw.maximal_independent_set(blocks)


@pytest.mark.parametrize("layout", ["rows", "columns", "gaps", "strided", "csr", "csc", "coo"])
def test_features(library, dense, layout, backend):
    X = {
        "rows": lambda: library.array(dense),
        "columns": lambda: library.array(dense.T.copy()).T,
        "gaps": lambda: library.array(np.hstack([dense, dense]))[:, 80:],
        "strided": lambda: library.array(np.repeat(dense, 2, axis=1))[:, ::2],
    }.get(layout, lambda: library.sparse(dense, layout))()
    y, weights = np.arange(80) % 3 * 2.0 - 1, np.linspace(1, 2, 80)
    found = sw.class_statistics(
        X, library.array(y), weights=library.array(weights), backend=backend
    )
    assert_allclose(
        library.back(found.variances()),
        sw.class_statistics(dense, y, weights=weights).variances(),
        atol=1e-12,
    )
    for labels in (y, y > 0):
        expected = sw.MultinomialNB().fit(sp.csr_array(dense), labels)
        model = sw.MultinomialNB(backend=backend)
        model.partial_fit(X, library.array(labels), np.unique(labels))
        assert_allclose(library.back(model.predict_proba(X)), expected.predict_proba(dense))
        assert_allclose(model.predict_proba(dense), expected.predict_proba(dense))
        assert_array_equal(library.back(model.predict(X)), model.predict(dense))


@pytest.mark.parametrize("library", ON_GPU, indirect=True)
def test_a_call_waits_for_the_callers_stream(library):
    X, y = library.array(np.zeros((1000, 8), np.float32)), np.zeros(1000, int)
    targets = library.array(np.zeros(3, np.int32))
    offsets, cycle = library.array(np.arange(4, dtype=np.int32)), library.array(np.int32([1, 2, 0]))
    with library.busy_stream() as delay:
        # The first round loads code and fills pools, which waits for the whole GPU by itself.
        for turn in (1, 2):
            delay()
            X += 1
            assert_array_equal(
                library.back(sw.class_statistics(X, y).means()), np.full((1, 8), turn)
            )
            targets[:] = 0
            delay()
            targets[:] = cycle
            assert library.back(sw.reverse(sw.Csr(offsets, targets)).targets).tolist() == [2, 0, 1]


@pytest.mark.parametrize("library", ON_GPU, indirect=True)
def test_features_are_not_copied_and_memory_can_be_released(library):
    runtime = pytest.importorskip("cupy").cuda.runtime
    size = 2**30
    X = library.array(np.ones((1, 1024), np.float32))[np.zeros(size // 4096, int)]
    y = library.array(np.arange(len(X)) % 2)
    sw.class_statistics(X[:9], y[:9])
    # Every pool keeps what it has ever taken, so a copy would show as less free memory.
    before = runtime.memGetInfo()[0]
    assert library.back(sw.class_statistics(X, y).sums())[0, 0] == len(X) // 2
    assert library.back(sw.class_statistics(X[:, 8:].T, y[:1016]).sums())[0, 0] == 508
    assert before - runtime.memGetInfo()[0] < size / 4
    sw.class_statistics(library.back(X), y, backend="cuda")
    holding = runtime.memGetInfo()[0]
    assert before - holding >= 0.9 * size
    gc.collect()
    sw.release_gpu_memory()
    runtime.deviceSynchronize()
    assert runtime.memGetInfo()[0] - holding >= 0.9 * size


@pytest.mark.gpu
def test_a_misaligned_array_is_refused_and_the_gpu_still_works():
    cupy = pytest.importorskip("cupy")
    X = cupy.ones((3, 4), np.float32)
    shifted = cupy.ndarray((2, 4), np.float32, X.data + 2)
    with pytest.raises(sw.InvalidInputError, match="not aligned"):
        sw.class_statistics(shifted, [0, 0])
    assert sw.class_statistics(X[1:, 1:], [0, 0]).sums().tolist() == [[2, 2, 2]]


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_analyses_and_arithmetic_stay_in_the_library(library, format, backend):
    rng = np.random.default_rng(0)
    dense = 1.0 * rng.integers(1, 9, (30, 30)) * (rng.random((30, 30)) < 0.1)
    order = rng.permutation(30)
    graph, plain = library.sparse(dense, format), sp.csr_array(dense)
    for call in (
        lambda a, _, **on: sw.breadth_first_search(a, 0, parents=True, **on).parents,
        lambda a, own, **on: sw.shortest_paths(a, own(order[:2]), **on).distances,
        lambda a, _, **on: sw.connected_components(a, **on).labels,
        lambda a, own, **on: sw.page_rank(a, personalization=own(order), **on).ranks,
        lambda a, _, **on: sw.reverse_cuthill_mckee(a, **on),
        lambda a, _, **on: sw.multiply(a, a, **on),
        lambda a, own, **on: sw.multiply(a, own(dense), **on),
        lambda a, _, **on: sw.galerkin_product(a, a, **on),
        lambda a, _, **on: sw.add(a, sw.reverse(a), **on),
        lambda a, _, **on: sw.diagonal(a, **on),
        lambda a, _, **on: sw.filter_edges(a, lambda i, j, x: (i < j) & (x > 2), **on),
        lambda a, _, **on: sw.transform_edges(a, lambda i, _j, x: x + i, **on),
        lambda a, own, **on: sw.permute(a, own(order), **on),
        lambda a, own, **on: sw.induced_subgraph(a, own(order > 9), **on).graph,
    ):
        expected = call(plain, np.asarray)
        found = library.back(call(graph, library.array, backend=backend))
        assert_allclose(found, expected.toarray() if sp.issparse(expected) else expected, 1e-12)
