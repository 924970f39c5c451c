"""Features that a kernel would ignore or misread."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import sparsewalk as sw

BY_EQUALITY = sw.MarginalizedKernel("kronecker_delta(f, 0.5)")


def with_values(*graphs):
    return sw.from_arrays([sw.GraphArrays(len(each), (), {"f": each}) for each in graphs])


def test_graphs_that_have_features_need_a_microkernel(backend):
    graphs = with_values([6], [8])
    default = sw.MarginalizedKernel(backend=backend)
    for kernel in (default, clone(default), default.clone_with_theta(default.theta - 1)):
        with pytest.raises(sw.InvalidInputError, match=r"'f' .* 'kronecker_delta\(f, 0.5\)'"):
            pickle.loads(pickle.dumps(kernel))(graphs)
    assert_array_equal(sw.MarginalizedKernel(1, backend=backend)(graphs), np.ones((2, 2)))
    plain = sw.from_arrays([sw.GraphArrays(2, [(0, 1)])])
    assert_allclose(default.set_params(q=0.5)(plain), [[4 / 0.75]], 1e-6)


def test_a_kernel_prints_what_was_given():
    kernel = sw.MarginalizedKernel(1, sw.Microkernel(0.5), q_bounds="fixed")
    assert repr(kernel) == "MarginalizedKernel(vertex=1, edge=Microkernel('0.5'), q_bounds='fixed')"


def test_integers_and_reals_compare_exactly():
    assert_array_equal(
        BY_EQUALITY(with_values([1], [2]), with_values([1.5], [2.0])), [[0.5] * 2, [0.5, 1]]
    )
    assert_array_equal(BY_EQUALITY(with_values([1]) + with_values([1.5], [1.0]))[0], [1, 0.5, 1])
    large = 2**60
    assert_array_equal(BY_EQUALITY(with_values([large], [0.5])), [[1, 0.5], [0.5, 1]])
    for graphs in (
        [[large, large + 1, 0.5]],
        [np.array([large, large + 1]), [0.5]],
        [np.array([large + 1, np.nan], object)],
        [[np.uint64(large + 1), np.int64(-1), 0.5]],
    ):
        with pytest.raises(sw.InvalidInputError, match=f"{large + 1}, which no real equals"):
            with_values(*graphs)


def test_text_is_not_a_number():
    texts = pickle.loads(pickle.dumps(with_values(["C"], ["O"])))
    with pytest.raises(sw.InvalidInputError, match="text in one batch and integers"):
        BY_EQUALITY(texts, with_values([6]))
    with pytest.raises(sw.InvalidInputError, match="text in some graphs"):
        with_values(["C"], [6])
    with pytest.raises(sw.InvalidInputError, match="holds text, but square_exponential"):
        sw.MarginalizedKernel("square_exponential(f, 1)")(texts)
    assert_array_equal(BY_EQUALITY(sw.from_arrays([texts[1].arrays()]), texts), [[0.5, 1]])


def test_molecules_come_back_from_their_arrays():
    pytest.importorskip("rdkit")
    graphs = sw.from_smiles(["C", "CCO", "c1ccccc1O", "C1CC1"])
    kernel = sw.presets.molecules_2d()
    expected = kernel(graphs)
    assert_allclose(kernel(sw.from_arrays([each.arrays() for each in graphs])), expected, 1e-6)
    for graph, row in zip(graphs, expected, strict=True):
        assert_allclose(kernel(sw.from_arrays([graph.arrays()]), graphs)[0], row, 1e-5)
