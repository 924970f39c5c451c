"""Filters, maps, renumbers, converts and writes graphs.

Graphs and backends are as in `sparsewalk.algorithms`. A new graph has the type and format of the
old, or is CSR if that is dense or padded. Values keep their type.
"""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sparsewalk import _core
from sparsewalk._checks import indices, numbers
from sparsewalk._core import Format
from sparsewalk._libraries import Array, library_of, type_name
from sparsewalk._operand import Operand, exact_type
from sparsewalk.errors import FileNotice, InvalidInputError
from sparsewalk.sparse import Coo, Csr

_EdgeFunction = Callable[[Array, Array, Array | None], Array]


class Subgraph(NamedTuple):
    """What `induced_subgraph` found."""

    graph: Any
    vertices: Array
    """For each of its vertices, the number that it had."""


def _call_on_edges(
    graph: Any, function: _EdgeFunction, backend: str, threads: int | None
) -> tuple[Operand, Array]:
    given = Operand(graph, backend, threads)
    if given.stored.format == Format.padded:
        given = Operand(given.matrix(given.moved_rows(), was_moved=True), backend, threads)
    stored = given.stored
    leads = (
        stored.leads
        if stored.format == Format.coo
        else given.sources(stored.lend(given.place, None))
    )
    sources, targets = (stored.targets, leads) if stored.is_transposed else (leads, stored.targets)
    with given.library.active():
        return given, given.library.asarray(function(sources, targets, stored.values))


def _for_each_edge(given: Operand, name: str, values: Array) -> Array:
    expected = (*given.stored.targets.shape,)
    if (*values.shape,) != expected:
        raise InvalidInputError(f"{name} must have the shape {expected}, not {(*values.shape,)}")
    return values


def filter_edges(
    graph: Any, keep: _EdgeFunction | Array, *, backend: str = "auto", threads: int | None = None
) -> Any:
    """The edges for which `keep(sources, targets, values)`, called once on whole arrays, is true.

    `keep` may also be such an array of booleans, in the order of the stored values.
    """
    given, mask = (
        _call_on_edges(graph, keep, backend, threads)
        if callable(keep)
        else (Operand(graph, backend, threads), keep)
    )
    mask = _for_each_edge(given, "the mask", numbers("the mask", mask))
    if type_name(mask) != "bool" and 0 not in mask.shape:
        raise InvalidInputError(f"the mask must hold booleans, not {type_name(mask)}")
    place = given.place
    if given.stored.format != Format.csr or given.stored.is_transposed:
        in_rows = given.stored.lend_rows(place, place.lend(mask, "int32"))
        mask = given.holding(in_rows, was_moved=False).values
    kept = _core.filter_edges(given.executor, given.moved_rows(), place.lend(mask, "uint8"))
    return given.matrix(kept, was_moved=True)


def transform_edges(
    graph: Any, transform: _EdgeFunction, *, backend: str = "auto", threads: int | None = None
) -> Any:
    """The same edges with the values `transform(sources, targets, values)`, which takes arrays."""
    given, values = _call_on_edges(graph, transform, backend, threads)
    given.stored = replace(given.stored, values=_for_each_edge(given, "the new values", values))
    return given.matrix(
        _core.to_csr(given.executor, given.moved_rows(), copies=True), was_moved=True
    )


def _on_vertices(given: Operand, listed: Array) -> Any:
    lent = given.place.lend(listed, "int64")
    kept = _core.induced_subgraph(given.executor, given.moved_rows(), lent)
    return given.matrix(kept, was_moved=True)


def induced_subgraph(
    graph: Any, vertices: Array, *, backend: str = "auto", threads: int | None = None
) -> Subgraph:
    """Some vertices, as booleans or listed in their new order, and all edges between them."""
    given = Operand(graph, backend, threads)
    listed, size = numbers("vertices", vertices), given.stored.matrix_shape[0]
    is_mask = type_name(listed) == "bool"
    if listed.ndim != 1 or (is_mask and len(listed) != size):
        raise InvalidInputError(
            f"vertices must be a list, or {size} booleans, not of shape {(*listed.shape,)}"
        )
    library = library_of(listed)
    with library.active():
        listed = library.xp.where(listed)[0] if is_mask else indices("vertices", listed)
    return Subgraph(_on_vertices(given, listed), given.library.asarray(listed, "int64"))


def permute(graph: Any, order: Array, *, backend: str = "auto", threads: int | None = None) -> Any:
    """The graph whose vertex `i` is the old vertex `order[i]`, as `graph[order][:, order]`."""
    given = Operand(graph, backend, threads)
    listed, size = indices("order", order), given.stored.matrix_shape[0]
    if (*listed.shape,) != (size,):
        raise InvalidInputError(f"order must have the shape ({size},), not {(*listed.shape,)}")
    return _on_vertices(given, listed)


def convert(
    graph: Any, to: type[Csr] | type[Coo], *, backend: str = "auto", threads: int | None = None
) -> Csr | Coo:
    """The edges as plain arrays in a `Csr` or a `Coo`, listed row by row."""
    if to not in (Csr, Coo):
        raise InvalidInputError(f"a graph converts to Csr or Coo, not to {to!r}")
    given = Operand(graph, backend, threads)
    rows = _core.to_csr(given.executor, given.moved_rows(), copies=True)
    made = given.holding(rows, was_moved=True)
    if to is Csr:
        return Csr(made.leads, made.targets, made.values, rows.num_columns)
    return Coo(given.sources(rows), made.targets, made.values, made.shape)


def write_matrix(path: str | os.PathLike[str], graph: Any, *, names: Sequence[str] = ()) -> None:
    """Writes Matrix Market to a `.mtx` file, or an edge list to a `.txt`, `.tsv` or `.csv` one.

    What the format cannot hold comes as a `FileNotice` warning.
    """
    given = Operand(graph, "cpu", None)
    values = given.stored.values
    dtype = "int64" if exact_type(values) == "int64" else "float64"
    rows = given.pattern() if values is None else given.numbers(dtype)[0]
    for notice in _core.write_matrix(os.fsencode(path), rows, [str(each) for each in names]):
        warnings.warn(f"{path}: {notice}", FileNotice, stacklevel=2)
