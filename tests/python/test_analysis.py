"""Searches, components, ranks and orderings, against SciPy and NetworkX."""

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph
from test_algorithms import KINDS, random_matrix

import sparsewalk as sw


def thin(seed):
    return random_matrix(60, 60, seed) * (random_matrix(60, 60, seed) < 45)


def bandwidth(matrix, order):
    rows, columns = matrix.coords
    places = np.argsort(order)
    return np.abs(places[rows] - places[columns]).max()


@pytest.mark.parametrize("kind", [*KINDS, np.asarray])
def test_searches_and_components_are_scipys(kind, backend):
    for seed in range(4):
        dense = thin(seed)
        graph = kind(dense)
        hops = csgraph.dijkstra(dense, indices=[3, 9], unweighted=True, min_only=True)
        levels, parents = sw.breadth_first_search(graph, [3, 9], parents=True, backend=backend)
        assert_array_equal(levels, np.where(np.isinf(hops), -1, hops))
        assert all(dense[parents[each], each] for each in np.flatnonzero(levels > 0))
        found = sw.shortest_paths(graph, 7, backend=backend)
        assert_array_equal(found.distances, csgraph.dijkstra(dense, indices=7), strict=True)
        count, labels = csgraph.connected_components(dense, connection="weak")
        parts = sw.connected_components(graph, backend=backend)
        assert parts.count == count
        assert_array_equal(parts.labels, labels)


@pytest.mark.parametrize("kind", [sp.csr_array, sp.csc_array])
def test_ranks_are_networkxs(kind, backend):
    dense = thin(0)
    graph = nx.from_numpy_array(dense, create_using=nx.DiGraph)
    jumps, exits = np.arange(60) % 4, np.arange(60) % 3
    for ours, theirs in (
        ({}, {}),
        ({"weighted": False, "damping": 0.5}, {"weight": None, "alpha": 0.5}),
        ({"personalization": jumps}, {"personalization": dict(enumerate(jumps))}),
        ({"dangling": exits}, {"dangling": dict(enumerate(exits))}),
    ):
        found = sw.page_rank(kind(dense), tolerance=1e-13, backend=backend, **ours)
        expected = nx.pagerank(graph, tol=1e-15, max_iter=1000, **theirs)
        assert found.converged
        assert_allclose(found.ranks, list(expected.values()), atol=1e-12)
    with pytest.raises(sw.ConvergenceError, match="after 2 iterations"):
        sw.page_rank(dense, max_iterations=2, backend=backend)


def test_bad_sources_and_weights_are_named(backend):
    for sources, cause in (
        (3, "source 3 is out of range"),
        (1.0, "integers"),
        ([True], "integers"),
        ([[0]], "shape"),
    ):
        with pytest.raises(sw.InvalidInputError, match=cause):
            sw.breadth_first_search(np.eye(3), sources, backend=backend)
    with pytest.raises(sw.InvalidInputError, match="edge 0 -> 1 is -2"):
        sw.shortest_paths(sp.csc_array([[0, -2], [0, 0]]), 0, backend=backend)
    with pytest.raises(sw.InvalidInputError, match="real numbers"):
        sw.page_rank(np.eye(2) * 1j, backend=backend)


def test_a_shuffled_mesh_gets_its_band_back_and_is_coloured(backend):
    mesh = sw.permute(sw.gallery.poisson([12, 40]), np.random.default_rng(0).permutation(480))
    assert bandwidth(mesh.tocoo(), sw.reverse_cuthill_mckee(mesh, backend=backend)) <= 13
    colors, count = sw.greedy_coloring(mesh, order="degree_then_random", backend=backend)
    rows, columns = sp.triu(mesh, 1).coords
    assert np.all(colors[rows] != colors[columns])
    assert count == colors.max() + 1 <= 5


@pytest.mark.data
def test_real_matrices_get_a_band_about_as_narrow_as_scipys(shared):
    matrices = [
        sp.coo_array(scipy.io.mmread(path, spmatrix=False))
        for path in sorted(shared.glob("data/matrices/*.mtx"))
    ]
    square = [each for each in matrices if each.shape[0] == each.shape[1]]
    assert len(square) == 11
    for matrix in square:
        pattern = sp.csr_array((np.ones(matrix.nnz), matrix.coords), matrix.shape)
        theirs = bandwidth(matrix, csgraph.reverse_cuthill_mckee(pattern))
        assert bandwidth(matrix, sw.reverse_cuthill_mckee(matrix)) <= 1.1 * theirs
