"""Sparse graphs as plain NumPy, CuPy or PyTorch arrays, for those who have no sparse matrix."""

from dataclasses import dataclass

from sparsewalk._libraries import Array


@dataclass(frozen=True, eq=False)
class Csr:
    """The edges that leave vertex `v` are numbered from `offsets[v]` up to `offsets[v + 1]`."""

    offsets: Array
    targets: Array
    values: Array | None = None
    num_columns: int | None = None
    """The number of rows by default."""


@dataclass(frozen=True, eq=False)
class Coo:
    """A list of edges, such as `Coo(*edge_index, shape=(n, n))`."""

    sources: Array
    targets: Array
    values: Array | None = None
    shape: tuple[int, int] | None = None
    """By default a square that just holds the edges."""


@dataclass(frozen=True, eq=False)
class Padded:
    """`targets[slot, v]` is a target of vertex `v`, or `hole`. `values` has the same shape."""

    targets: Array
    values: Array | None = None
    hole: int = -1
    num_columns: int | None = None
    """The number of rows by default."""
