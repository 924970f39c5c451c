"""Arithmetic and editing, against dense NumPy."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from numpy.testing import assert_array_equal
from test_algorithms import random_matrix

import sparsewalk as sw


@pytest.fixture(params=[sp.csr_array, sp.csc_array, sp.coo_array, sp.csr_matrix])
def kind(request):
    return request.param


def check(result, kind, expected):
    assert type(result) is kind
    assert_array_equal(result.toarray(), expected, strict=True)


def test_products_and_sums(kind, backend):
    a, b, c = random_matrix(30, 40), random_matrix(40, 25, 1), random_matrix(30, 40, 2)
    left = kind(a)
    check(sw.multiply(left, sp.csc_array(b), backend=backend), kind, 1.0 * a @ b)
    assert_array_equal(sw.multiply(left, b, backend=backend), a @ b)
    assert_array_equal(sw.multiply(left, b[:, 3], backend=backend), a @ b[:, 3])
    least = (np.where(a, a, np.inf)[:, :, None] + b).min(1)
    assert_array_equal(sw.multiply(left, b, "min_plus", backend=backend), least)
    singles = [each.astype(np.float32) for each in (a.T @ a % 5, b)]
    coarse = sw.galerkin_product(kind(singles[0]), sp.coo_array(singles[1]), backend=backend)
    check(coarse, kind, singles[1].T @ singles[0] @ singles[1])
    check(sw.add(left, sp.csc_array(c), backend=backend), kind, a + c)
    check(sw.add(left, 0.5 * c, "maximum", backend=backend), kind, np.maximum(a, 0.5 * c))
    assert_array_equal(sw.diagonal(kind(a @ c.T), backend=backend), np.diag(a @ c.T), strict=True)
    with pytest.raises(sw.InvalidInputError, match="a 30 x 40 matrix by a 30 x 40 one"):
        sw.multiply(left, left, backend=backend)


@pytest.mark.parametrize("dtype", ["int8", "float32", "complex128"])
def test_editing_keeps_the_type(kind, dtype, backend):
    dense = random_matrix(40, 40).astype(dtype)
    graph = kind(dense)
    upper = sw.filter_edges(graph, lambda sources, targets, _: sources < targets, backend=backend)
    check(upper, kind, np.triu(dense, 1))
    check(
        sw.filter_edges(graph, graph.data.real > 50, backend=backend),
        kind,
        dense * (dense.real > 50),
    )
    scaled = sw.transform_edges(
        graph, lambda sources, _, values: values * (sources % 2 == 0), backend=backend
    )
    check(scaled, kind, dense * (np.arange(40) % 2 == 0)[:, None])
    order = np.random.default_rng(0).permutation(40)
    check(sw.permute(graph, order, backend=backend), kind, dense[order][:, order])
    for chosen in (order[:9], order > 20):
        part, vertices = sw.induced_subgraph(graph, chosen, backend=backend)
        check(part, kind, dense[chosen][:, chosen])
        assert_array_equal(vertices, np.arange(40)[chosen])
    listed = sw.convert(graph, sw.Coo, backend=backend)
    assert_array_equal(dense[listed.sources, listed.targets], listed.values, strict=True)


def test_results_share_no_memory_with_the_arguments():
    graph = sp.csr_array(random_matrix(20, 20))
    same = sw.transform_edges(graph, lambda _sources, _targets, values: values)
    plain = sw.convert(graph, sw.Csr)
    for new, old in (
        (same.data, graph.data),
        (same.indices, graph.indices),
        (plain.offsets, graph.indptr),
    ):
        assert_array_equal(new, old)
        assert not np.shares_memory(new, old)


def test_plain_arrays(backend):
    edges = sw.Coo([1, 0, 1], [0, 1, 0], [5, 7, 2])
    assert sw.merge_duplicates(edges, "minimum", backend=backend).values.tolist() == [7, 2]
    pattern = sw.Csr(np.array([0, 1, 2], np.int32), np.array([1, 0], np.int32))
    assert sw.multiply(pattern, edges, backend=backend).values.tolist() == [7, 7]
    padded = sw.Padded([[1, -1], [0, 0]], [[1.0, 0], [2, 3]])
    heavy = sw.filter_edges(padded, lambda _sources, _targets, values: values > 1, backend=backend)
    assert (heavy.offsets.tolist(), heavy.values.tolist()) == ([0, 1, 2], [2, 3])
    for call, cause in (
        (lambda: sw.filter_edges(edges, [1, 0, 2]), "booleans"),
        (lambda: sw.filter_edges(edges, [True]), "shape"),
        (lambda: sw.permute(edges, [1, 1]), "more than once"),
        (lambda: sw.permute(edges, [1]), "shape"),
    ):
        with pytest.raises(sw.InvalidInputError, match=cause):
            call()


def test_a_poisson_matrix_is_written_and_read_back(tmp_path):
    def line(size):
        return sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(size, size))

    matrix = sw.gallery.poisson([4, 3])
    assert_array_equal(matrix.toarray(), sp.kronsum(line(4), line(3)).toarray())
    sw.write_matrix(tmp_path / "a.mtx", sp.triu(matrix, format="csc") / 3)
    read = scipy.io.mmread(tmp_path / "a.mtx", spmatrix=False)
    assert_array_equal(read.toarray(), (sp.triu(matrix) / 3).toarray())
    with pytest.warns(sw.FileNotice, match="leaves out the 1 vertices"):
        sw.write_matrix(tmp_path / "a.csv", sw.Coo([0], [2]), names=["=a", "b", "c"])
    assert (tmp_path / "a.csv").read_text() == "'=a,c\n"
