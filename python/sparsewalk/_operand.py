"""A caller's graph on its way into a call, and results on their way back in the same kind."""

from dataclasses import replace
from typing import Any

from sparsewalk import _core
from sparsewalk._checks import indices, numbers
from sparsewalk._core import Format
from sparsewalk._libraries import Array, type_name
from sparsewalk._matrices import Stored, take_graph
from sparsewalk._place import Place
from sparsewalk.sparse import Csr

_MOVED_TYPES = ("float32", "float64", "int32", "int64")


def real_type(*arrays: Array | None) -> str:
    """The type in which to compute with these values. Absent ones are 1."""
    return (
        "float32"
        if {type_name(each) for each in arrays if each is not None} == {"float32"}
        else "float64"
    )


def exact_type(*arrays: Array | None) -> str:
    """The same, but integers stay integers."""
    if any("float" in type_name(each) for each in arrays if each is not None):
        return real_type(*arrays)
    return "int64"


class Operand:
    def __init__(self, graph: Any, backend: str, threads: int | None) -> None:
        self.stored = take_graph(graph)
        self.library = self.stored.library
        self.place = Place(self.library, backend, threads)
        self.executor = self.place.executor

    def pattern(self) -> _core.Sparse:
        return self.stored.lend_rows(self.place, None)

    def numbers(self, dtype: str, *beside: Stored) -> list[_core.Sparse]:
        """This graph and the others as CSR, all of the same types. Absent values are 1."""
        graphs = self.stored, *beside
        wide = not all(each.is_narrow for each in graphs)

        def lend(graph: Stored) -> _core.Sparse:
            with graph.library.active():
                given = (
                    graph.library.xp.ones_like(graph.targets)
                    if graph.values is None
                    else graph.values
                )
            values = numbers("the values", given)
            if dtype == "int64" and type_name(values) == "uint64":
                indices("the values", values)
            return graph.lend_rows(self.place, self.place.lend(values, dtype), wide=wide)

        return [lend(each) for each in graphs]

    def moved_values(self) -> _core.Array | None:
        """For a call that only moves values. Positions travel in place of unusual types."""
        values = self.stored.values
        if values is not None and type_name(values) not in _MOVED_TYPES:
            xp = self.library.xp
            with self.library.active():
                # They count from 1, since a hole gets 0.
                values = xp.ones_like(self.stored.targets, dtype=xp.int64).ravel().cumsum(0)
        return None if values is None else self.place.lend(values)

    def moved_rows(self) -> _core.Sparse:
        return self.stored.lend_rows(self.place, self.moved_values())

    def holding(self, result: _core.Sparse, *, was_moved: bool) -> Stored:
        made, values = self.stored.holding(self.place, result), self.stored.values
        if not was_moved or values is None or type_name(values) in _MOVED_TYPES:
            return made
        with self.library.active():
            flat = values.ravel()
            padded = self.library.xp.concatenate([self.library.xp.zeros_like(flat[:1]), flat])
            return replace(made, values=padded[made.values])

    def sources(self, rows: _core.Sparse) -> Array:
        """The row of each edge of a CSR graph."""
        shape = rows.num_rows, rows.num_columns
        pattern = _core.Sparse(Format.csr, *shape, rows.leads, rows.targets, None, -1)
        return self.place.give(_core.sources(self.executor, pattern))

    def matrix(self, rows: _core.Sparse, *, was_moved: bool = False) -> Any:
        """A CSR result in the caller's type and format. A padded graph gives a `Csr`."""
        if self.stored.is_transposed:
            rows = _core.reverse(self.executor, rows)
        made = self.holding(rows, was_moved=was_moved)
        if made.format == Format.padded:
            return Csr(made.leads, made.targets, made.values, rows.num_columns)
        if made.format == Format.coo:
            made = replace(made, leads=self.sources(rows))
        with self.library.active():
            return made.rebuild(made)
