import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import shortest_path

import sparsewalk as sw

KINDS = [sp.csr_array, sp.csc_array, sp.coo_array, sp.csr_matrix, sp.lil_array]


def random_matrix(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 100, (rows, columns)) * (rng.random((rows, columns)) < 0.06)


def symmetric(size, seed):
    upper = np.triu(random_matrix(size, size, seed))
    return upper + upper.T


def greedy(hops, k, order):
    members = []
    for vertex in order:
        if np.all(hops[vertex, members] > k):
            members.append(vertex)
    return sorted(members)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", ["bool", "int8", "float32", "int64", "complex128"])
def test_reversal_is_the_transpose_in_the_same_type(kind, dtype, backend):
    for shape in ((30, 45), (2, 3), (0, 0)):
        dense = random_matrix(*shape).astype(dtype)
        result = sw.reverse(kind(dense), backend=backend)
        assert type(result) is (sp.csr_array if kind is sp.lil_array else kind)
        assert result.dtype == dtype
        assert_array_equal(result.toarray(), dense.T, strict=True)


def test_plain_arrays_keep_parallel_edges_in_order(backend):
    csr = sw.reverse(
        sw.Csr([0, 3, 3, 3], np.array([2, 9, 1, 9, 2], np.uint8)[::2], [2.0, 5, 3]), backend=backend
    )
    assert (csr.offsets.tolist(), csr.targets.tolist(), csr.values.tolist()) == (
        [0, 0, 1, 3],
        [0, 0, 0],
        [5, 2, 3],
    )
    coo = sw.reverse(sw.Coo([2, 0], [0, 3], np.array(["a", "b"])), backend=backend)
    assert (coo.sources.tolist(), coo.targets.tolist(), coo.values.tolist(), coo.shape) == (
        [0, 3],
        [2, 0],
        ["a", "b"],
        (4, 4),
    )
    for dtype in ("float64", "float16"):
        padded = sw.reverse(sw.Padded([[1, 2, 1]], np.array([[5, 6, 7]], dtype)), backend=backend)
        assert padded.targets.tolist() == [[-1, 0, 1], [-1, 2, -1]]
        assert_array_equal(padded.values, np.array([[0, 5, 6], [0, 7, 0]], dtype), strict=True)
    assert sw.reverse(sw.Csr([0, 1], [0]), backend=backend).values is None
    assert_array_equal(sw.reverse(np.tri(3), backend=backend).toarray(), np.tri(3).T)


@pytest.mark.parametrize("seed", range(5))
def test_independent_sets_are_the_greedy_ones(seed, backend):
    dense = symmetric(50, seed)
    graph, hops = KINDS[seed](dense), shortest_path(dense, unweighted=True)
    priorities = np.random.default_rng(seed).random(50)
    mask = priorities < 0.8
    masked = shortest_path(dense * np.outer(mask, mask), unweighted=True)
    for k in (0, 1, 2, 3, 2**64 - 1):

        def find(k=k, **options):
            return sw.maximal_independent_set(graph, k, backend=backend, **options).tolist()

        assert find(order="index") == greedy(hops, k, range(50))
        assert find(order=priorities) == greedy(hops, k, np.argsort(-priorities))
        assert find(order="index", mask=mask) == greedy(masked, k, np.flatnonzero(mask))
        members = find(seed=seed)
        assert members == greedy(hops, k, [*members, *range(50)])
    assert find(1, seed=1) != find(1, seed=2)
    upper = KINDS[seed](np.triu(dense))
    assert sw.maximal_independent_set(
        upper, one_way="symmetrize", backend=backend
    ).tolist() == find(1)


@pytest.mark.parametrize("kind", KINDS)
def test_aggregates_and_the_coarse_graph(kind, backend):
    dense = random_matrix(60, 60, 3) / 7
    found = sw.aggregate(kind(dense), one_way="symmetrize", backend=backend)
    hops = shortest_path(dense, directed=False, unweighted=True)
    assert_array_equal(
        hops[np.arange(60), found.roots[found.aggregate_of]], hops[found.roots].min(axis=0)
    )
    owners = np.eye(len(found.roots))[found.aggregate_of]
    assert_allclose(
        sw.coarsen(kind(dense), found, backend=backend).toarray(), owners.T @ dense @ owners
    )
    counts = sw.coarsen(kind(dense > 0), found, keep_self_loops=False, backend=backend).toarray()
    assert_array_equal(counts, owners.T @ (dense > 0) @ owners * (1 - np.eye(len(found.roots))))


def test_a_padded_path(backend):
    path = sw.Padded([[1, 2, 3, -1], [-1, 0, 1, 2]])
    found = sw.aggregate(path, 2, order="index", backend=backend)
    assert (found.roots.tolist(), found.aggregate_of.tolist()) == ([0, 3], [0, 0, 1, 1])
    assert sw.coarsen(path, found, backend=backend).targets.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("graph", "options", "words"),
    [
        (sp.csc_array([[0, 1], [0, 0]]), {}, "has the edge 0 -> 1, but not 1 -> 0"),
        (np.ones((2, 3)), {}, "must be square"),
        (np.ones(3), {}, "expected a matrix"),
        (sw.Csr([0, 1], [2**32]), {}, "out of range"),
        (sw.Csr([0, 5], [0]), {}, "offsets must run"),
        (sw.Csr([0, 1], [0.0]), {}, "targets must be integers"),
        (sw.Coo([0], [0], [1, 2]), {}, "values must have the shape"),
        (sw.Coo([-1], [0]), {}, "out of range"),
        (np.eye(2), {"k": -1}, "k must be an integer"),
        (np.eye(2), {"order": "given"}, "random, degree, degree_then_random, index"),
        (np.eye(2), {"order": [1.0]}, r"order must have the shape \(2,\)"),
        (np.eye(2), {"mask": []}, r"mask must have the shape \(2,\)"),
    ],
)
def test_bad_input_is_named(graph, options, words, backend):
    with pytest.raises(sw.InvalidInputError, match=words):
        sw.maximal_independent_set(graph, backend=backend, **options)


def test_aggregates_of_another_graph_are_refused(backend):
    for owners in ([0], [0, 7]):
        with pytest.raises(sw.InvalidInputError, match="aggregate"):
            sw.coarsen(np.eye(2), sw.Aggregation(owners, [0]), backend=backend)
