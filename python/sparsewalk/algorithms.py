"""Reversal, independent sets, aggregates and colourings.

A graph is a SciPy, CuPy or PyTorch sparse matrix, a `Csr`, `Coo` or `Padded`, or a dense adjacency
matrix. Every stored entry is an edge, but for the zeros that pad BSR and DIA. A call runs where the
graph is, unless `backend` is "cpu", "cuda" or "cuda:N", and gives arrays of the graph's library and
device.
"""

from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from sparsewalk import _core
from sparsewalk._checks import choose, indices, numbers, whole_number
from sparsewalk._libraries import Array, library_of, to_numpy, type_name
from sparsewalk._operand import Operand
from sparsewalk.errors import InvalidInputError

_Order = Literal["random", "degree", "degree_then_random", "index"]
_OneWay = Literal["refuse", "symmetrize", "assume_none"]
_LARGEST = 2**64 - 1


class Aggregation(NamedTuple):
    """What `aggregate` found."""

    aggregate_of: Array
    """For each vertex; -1 for one that is in none."""
    roots: Array
    """For each aggregate, ascending."""


class Coloring(NamedTuple):
    """What `greedy_coloring` found."""

    colors: Array
    """For each vertex; -1 for one that the mask removed."""
    num_colors: int


def reverse(graph: Any, *, backend: str = "auto", threads: int | None = None) -> Any:
    """The graph with every edge turned round, which is the transposed matrix.

    It has the type and format of `graph`, or is CSR for a dense matrix. Nothing is merged or
    dropped, and each row lists its edges in their original order.
    """
    given = Operand(graph, backend, threads)
    lent = given.stored.lend(given.place, given.moved_values())
    result = given.holding(_core.reverse(given.executor, lent), was_moved=True)
    with given.library.active():
        return result.rebuild(result)


def _priorities(order: Array) -> Array:
    """They are compared as doubles, so those that a double would round give way to their ranks."""
    given = numbers("order", order)
    if type_name(given) not in ("int64", "uint64", "float128"):
        return given
    on_host = to_numpy(given)
    is_exact = np.all(on_host.astype(np.float64) == on_host.astype(np.longdouble))
    if is_exact or np.isnan(on_host).any():
        return given
    return np.unique(on_host, return_inverse=True)[1]


def _set_call(
    given: Operand,
    k: int,
    order: _Order | Array,
    seed: int,
    mask: Array,
    one_way: _OneWay,
) -> _core.SetCall:
    place, size = given.place, given.stored.matrix_shape[0]
    named = {name: _core.Order[name] for name in get_args(_Order)}
    is_named = isinstance(order, str) or order is None
    return _core.SetCall(
        given.executor,
        given.pattern(),
        whole_number("k", k, 0, _LARGEST),
        choose("order", order, named) if is_named else _core.Order.given,
        whole_number("seed", seed, 0, _LARGEST),
        None if is_named else place.lend_vector("order", _priorities(order), "float64", size),
        place.lend_mask(mask, size),
        choose("one_way", one_way, _core.OneWay.__members__),
    )


def maximal_independent_set(
    graph: Any,
    k: int = 1,
    *,
    order: _Order | Array = "random",
    seed: int = 0,
    mask: Array | None = None,
    one_way: _OneWay = "refuse",
    backend: str = "auto",
    threads: int | None = None,
) -> Array:
    """Vertices, ascending, that are more than `k` edges apart and leave none further than `k`.

    It is the set that a serial pass takes in `order`, so every backend gives the same. "degree"
    takes the fewest neighbours first, and an array the highest of its priorities. Where `mask` is
    false a vertex is removed. An edge with no reverse is an error, or with "symmetrize" goes both
    ways; "assume_none" saves the check.
    """
    given = Operand(graph, backend, threads)
    return given.place.give(_set_call(given, k, order, seed, mask, one_way).members())


def aggregate(
    graph: Any,
    k: int = 2,
    *,
    order: _Order | Array = "random",
    seed: int = 0,
    mask: Array | None = None,
    one_way: _OneWay = "refuse",
    join: Literal["nearest", "highest_priority"] = "nearest",
    keep_isolated: bool = True,
    backend: str = "auto",
    threads: int | None = None,
) -> Aggregation:
    """Takes `maximal_independent_set` as roots, and joins every vertex to one within `k` edges.

    Without `keep_isolated`, a vertex with no neighbour is in no aggregate.
    """
    given = Operand(graph, backend, threads)
    rule = choose("join", join, _core.Join.__members__)
    call = _set_call(given, k, order, seed, mask, one_way)
    return Aggregation(*map(given.place.give, call.aggregates(rule, bool(keep_isolated))))


def greedy_coloring(
    graph: Any,
    k: int = 1,
    *,
    order: _Order | Array = "random",
    seed: int = 0,
    mask: Array | None = None,
    one_way: _OneWay = "refuse",
    backend: str = "auto",
    threads: int | None = None,
) -> Coloring:
    """Gives each vertex, in `order`, the smallest colour that is not used within `k` edges."""
    given = Operand(graph, backend, threads)
    colors, count = _set_call(given, k, order, seed, mask, one_way).colors()
    return Coloring(given.place.give(colors), count)


def _summands(values: Array) -> tuple[Array, str]:
    """The values, and the type in which they are summed."""
    array = numbers("values that are summed", values)
    name = type_name(array)
    if "float" in name:
        return array, name if name == "float32" else "float64"
    if name == "bool" or 0 in array.shape:
        return array, name if name == "int32" else "int64"
    library = library_of(array)
    with library.active():
        bound = float(abs(library.asarray(array, "float64")).sum())
    # No sum exceeds the bound. The margin covers its rounding.
    if bound >= 2**63 * (1 - 1e-9):
        raise InvalidInputError("sums of these integers could overflow int64; give them as reals")
    return array, "int32" if name == "int32" and bound < 2**31 else "int64"


def coarsen(
    graph: Any,
    aggregation: Aggregation,
    *,
    keep_self_loops: bool = True,
    backend: str = "auto",
    threads: int | None = None,
) -> Any:
    """The graph between the aggregates, each of whose values is a sum over the edges it stands for.

    It has the type and format of `graph`, except that dense and padded graphs give CSR. Integers
    are summed as `int64`, or as `int32` if they have that type and no sum can overflow it.
    """
    given = Operand(graph, backend, threads)
    stored, place = given.stored, given.place
    rows = stored.lend_rows(
        place, None if stored.values is None else place.lend(*_summands(stored.values))
    )
    index_type = f"int{rows.targets.type()[1]}"
    owners, roots = (
        place.lend(indices(name, each, index_type), index_type)
        for name, each in zip(Aggregation._fields, aggregation, strict=True)
    )
    return given.matrix(_core.coarsen(place.executor, rows, owners, roots, bool(keep_self_loops)))
