"""An array of any type, byte order or sparse format gives the right result, or an error."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

import sparsewalk as sw

PATH = np.array([[0, 2, 0, 0], [2, 0, 3, 0], [0, 3, 0, 5], [0, 0, 5, 0]])
ENDS = np.nonzero(PATH)
HALVES = sw.Aggregation([0, 0, 1, 1], [0, 3])
COARSE = np.array([[4, 3], [3, 10]])
PAIR = {"num_vertices": 2, "edges": [(0, 1)]}


def pair(**changes):
    return sw.from_arrays([{**PAIR, **changes}])


def fit(y=(1.0, 2.0), **options):
    graphs = pair() + pair()
    return sw.fit_hyperparameters(sw.MarginalizedKernel(1, 1), graphs, y, **options)


# Each has good values, and a call that takes them.
INDICES = {
    "offsets": ([0, 1], lambda each: sw.reverse(sw.Csr(each, [0]))),
    "targets": ([0, 1], lambda each: sw.reverse(sw.Csr([0, 1, 2], each))),
    "sources": ([0, 1], lambda each: sw.reverse(sw.Coo(each, [0, 1], shape=(2, 2)))),
    "padded": ([[0, 1]], lambda each: sw.reverse(sw.Padded(each))),
    "aggregate_of": ([0, 0, 1, 1], lambda each: sw.coarsen(PATH, (each, [0, 3]))),
    "roots": ([0, 3], lambda each: sw.coarsen(PATH, ([0, 0, 1, 1], each))),
    "edges": ([[0, 1]], lambda each: pair(edges=each)),
    "pairs": ([[0, 0]], lambda each: sw.MarginalizedKernel(1, 1).pair_values(pair(), None, each)),
    "elements": ([8], lambda each: sw.from_atoms([(each, [[0, 0, 0]])])),
}
REALS = {
    "dense": (PATH, lambda each: sw.coarsen(each, HALVES)),
    "values": (PATH[ENDS], lambda each: sw.coarsen(sw.Coo(*ENDS, each), HALVES)),
    "order": ([1, 2, 3, 4], lambda each: sw.aggregate(PATH, order=each)),
    "mask": ([1, 1, 1, 1], lambda each: sw.aggregate(PATH, mask=each)),
    "weights": ([2], lambda each: pair(weights=each)),
    "start_weights": ([1, 2], lambda each: pair(start_weights=each)),
    "adjacency": (PATH, lambda each: sw.from_adjacency([each])),
    "positions": ([[0, 0, 0]], lambda each: sw.from_atoms([([8], each)])),
    "y": ([1, 2], lambda each: fit(each, alpha=1)),
    "alpha": ([1, 2], lambda each: fit(alpha=each)),
    "row weights": ([1, 2], lambda each: sw.class_statistics(np.eye(2), [0, 1], weights=each)),
}
OTHERS = {
    "features": (np.eye(2), lambda each: sw.class_statistics(each, [0, 1])),
    "moved values": ([1.0], lambda each: sw.reverse(sw.Coo([0], [0], each))),
    "selection": ([0], lambda each: pair()[each]),
}


@pytest.mark.parametrize("name", [*INDICES, *REALS, *OTHERS])
def test_masked_entries_are_refused(name):
    values, call = {**INDICES, **REALS, **OTHERS}[name]
    masked = np.ma.array(values, mask=False, copy=True)
    call(masked)
    masked[(-1,) * masked.ndim] = np.ma.masked
    with pytest.raises(sw.InvalidInputError, match="masked"):
        call(masked)


def test_masked_rows_and_features_are_refused():
    with pytest.raises(sw.InvalidInputError, match="masked entries"):
        sw.reverse(list(np.ma.masked_equal(PATH, 3)))
    with pytest.raises(sw.InvalidInputError, match="vertex feature 'a'"):
        pair(vertex_features={"a": np.ma.masked_equal([1, 2], 2)})


@pytest.mark.parametrize("name", INDICES)
def test_indices_are_never_rounded_or_wrapped(name):
    values, call = INDICES[name]
    with pytest.raises(sw.InvalidInputError, match="must be integers"):
        call(np.add(values, 0.5))
    with pytest.raises(sw.InvalidInputError, match=f"{2**64 - 1} is out of range"):
        call(np.full(np.shape(values), 2**64 - 1, np.uint64))


def test_aggregates_are_not_cut_to_the_index_type_of_the_graph():
    with pytest.raises(sw.InvalidInputError, match=f"aggregate_of: {2**32} is out of range"):
        sw.coarsen(PATH, sw.Aggregation([0, 2**32, 1, 1], [0, 3]))


@pytest.mark.parametrize("name", REALS)
def test_what_is_not_real_is_refused(name):
    values, call = REALS[name]
    values = np.array(values)
    for bad in (
        values + 1j,
        (values + 1j).astype(object),
        values.astype(str),
        values.astype("m8[s]"),
    ):
        with pytest.raises(sw.InvalidInputError, match=r"must be (real )?numbers"):
            call(bad)


@pytest.mark.parametrize("bad", [0.5, np.nan])
def test_a_mask_is_not_rounded(bad):
    assert sw.maximal_independent_set(PATH, order="index", mask=[0.0, 1, 1, 1]).tolist() == [1, 3]
    with pytest.raises(sw.InvalidInputError, match="only 0 and 1"):
        sw.maximal_independent_set(PATH, mask=[bad, 1, 1, 1])


@pytest.mark.parametrize("dtype", [">f8", ">f4", "float16", "longdouble", "object"])
def test_reals_of_every_type(dtype, backend):
    dense = (PATH / 8).astype(dtype)
    ends = [each.astype(">i4") for each in ENDS]
    assert_array_equal(sw.coarsen(dense, HALVES, backend=backend).toarray(), COARSE / 8)
    coarse = sw.coarsen(sw.Coo(*ends, dense[ENDS]), HALVES, backend=backend)
    assert_array_equal(coarse.values, COARSE.ravel() / 8)
    assert_array_equal(sw.reverse(np.triu(dense), backend=backend).toarray(), np.tril(PATH) / 8)
    assert_array_equal(sw.from_adjacency([dense])[0].arrays().weights, [2 / 8, 3 / 8, 5 / 8])
    means = sw.class_statistics(dense, [0, 0, 1, 1], backend=backend).means()
    assert_array_equal(means, PATH.reshape(2, 2, 4).mean(axis=1) / 8)


def test_a_sparse_matrix_in_the_other_byte_order(backend):
    graph = sp.csr_array(PATH / 8)
    graph.data = graph.data.astype(">f8")
    assert_array_equal(sw.coarsen(graph, HALVES, backend=backend).toarray(), COARSE / 8)
    assert_array_equal(sw.reverse(graph, backend=backend).toarray(), PATH / 8)


@pytest.mark.parametrize(
    ("dtype", "scale"), [("int8", 25), ("int32", 2**28), (">i8", 2**55 + 1), ("uint64", 2**55 + 1)]
)
def test_sums_of_integers_are_exact(dtype, scale, backend):
    coarse = sw.coarsen((PATH * scale).astype(dtype), HALVES, backend=backend)
    assert coarse.toarray().tolist() == (COARSE * scale).tolist()
    assert sw.coarsen(PATH.astype("int32"), HALVES, backend=backend).dtype == "int32"
    with pytest.raises(sw.InvalidInputError, match="overflow int64"):
        sw.coarsen(PATH * 2**60, HALVES, backend=backend)


def test_repeated_weights_do_not_overflow():
    matrix = sp.coo_array((np.full(4, 200, np.uint8), ([0, 0, 1, 1], [1, 1, 0, 0])))
    assert sw.from_adjacency([matrix])[0].arrays().weights.tolist() == [400]


@pytest.mark.parametrize(
    ("dtype", "base"), [("int64", 2**60), ("uint64", 2**63), ("int64", -(2**60))]
)
def test_large_priorities_stay_distinct(dtype, base, backend):
    for winner in range(4):
        order = np.array([base + (vertex == winner) for vertex in range(4)], dtype)
        members = sw.maximal_independent_set(np.ones((4, 4)), order=order, backend=backend)
        assert members.tolist() == [winner]


@pytest.mark.parametrize("format", ["bsr", "dia", "lil", "dok"])
def test_padding_is_not_edges(format, backend):
    line = np.eye(4, k=1) + np.eye(4, k=-1)
    dense = np.kron(np.eye(4), line) + np.kron(line, np.eye(4))
    grid = (
        sp.bsr_array(dense, blocksize=(4, 4))
        if format == "bsr"
        else sp.coo_array(dense).asformat(format)
    )
    stored = grid.nnz
    chessboard = [vertex for vertex in range(16) if (vertex // 4 + vertex) % 2 == 0]
    assert sw.maximal_independent_set(grid, order="index", backend=backend).tolist() == chessboard
    assert sw.reverse(grid, backend=backend).nnz == sw.from_adjacency([grid])[0].num_edges == 48
    assert grid.nnz == stored
