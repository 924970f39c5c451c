"""Takes apart the sparse matrices of every library, and puts results together in the same kind."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import scipy.sparse

from sparsewalk import _core
from sparsewalk._checks import indices, numbers, whole_number
from sparsewalk._core import Format
from sparsewalk._libraries import Array, Library, is_tensor, library_of, type_name
from sparsewalk._place import Place
from sparsewalk.errors import InvalidInputError
from sparsewalk.sparse import Coo, Csr, Padded

_LARGEST = 2**63 - 1


@dataclass(frozen=True, eq=False)
class Stored:
    """A matrix's arrays. For CSC they are the CSR arrays of its transpose."""

    format: Format
    shape: tuple[int, int]
    leads: Array | None
    targets: Array
    values: Array | None
    rebuild: Callable[["Stored"], Any]
    is_transposed: bool = False
    hole: int = -1

    @property
    def library(self) -> Library:
        return library_of(self.targets)

    @property
    def matrix_shape(self) -> tuple[int, int]:
        return self.shape[::-1] if self.is_transposed else self.shape

    @property
    def is_narrow(self) -> bool:
        """Whether indices of 32 bits will do."""
        arrays = [each for each in (self.leads, self.targets) if each is not None]
        are_small = all(type_name(each) in ("int32", "int16", "int8") for each in arrays)
        return are_small and max(*self.shape, abs(self.hole)) < 2**31

    def lend(self, place: Place, values: _core.Array | None, *, wide: bool = False) -> _core.Sparse:
        dtype = "int32" if self.is_narrow and not wide else "int64"
        leads = None if self.leads is None else place.lend(self.leads, dtype)
        return _core.Sparse(
            self.format, *self.shape, leads, place.lend(self.targets, dtype), values, self.hole
        )

    def lend_rows(
        self, place: Place, values: _core.Array | None, *, wide: bool = False
    ) -> _core.Sparse:
        """The matrix itself as CSR."""
        convert = _core.reverse if self.is_transposed else _core.to_csr
        return convert(place.executor, self.lend(place, values, wide=wide))

    def holding(self, place: Place, result: _core.Sparse) -> "Stored":
        shape = result.num_rows, result.num_columns
        arrays = (result.leads, result.targets, result.payloads)
        leads, targets, values = (None if each is None else place.give(each) for each in arrays)
        return replace(self, shape=shape, leads=leads, targets=targets, values=values)


def _of_scipy(matrix: Any) -> Stored:
    """CuPy's matrices have the same attributes."""
    if matrix.ndim != 2:
        raise InvalidInputError(f"a sparse matrix has 2 dimensions, not {matrix.ndim}")
    if matrix.format not in ("csr", "csc", "coo"):
        is_padded = matrix.format in ("bsr", "dia")
        matrix = matrix.tocsr(copy=True)
        if is_padded:
            # Zeros fill up the blocks and diagonals, and are no entries.
            matrix.eliminate_zeros()
    kind, values = type(matrix), library_of(matrix.data).asarray(matrix.data)
    if matrix.format == "coo":
        return Stored(
            Format.coo,
            matrix.shape,
            matrix.row,
            matrix.col,
            values,
            lambda new: kind((new.values, (new.leads, new.targets)), shape=new.shape),
        )
    is_csc = matrix.format == "csc"
    return Stored(
        Format.csr,
        matrix.shape[::-1] if is_csc else matrix.shape,
        matrix.indptr,
        matrix.indices[: matrix.nnz],
        values[: matrix.nnz],
        lambda new: kind((new.values, new.targets, new.leads), shape=new.matrix_shape),
        is_csc,
    )


def _of_torch(matrix: Any) -> Stored:
    torch = sys.modules["torch"]
    layout, matrix = matrix.layout, matrix.detach()
    if matrix.ndim != 2 or matrix.dense_dim() != 0:
        raise InvalidInputError("a sparse tensor must have 2 dimensions, both sparse")
    rows, columns = matrix.shape
    if layout == torch.sparse_coo:
        sources, targets = matrix._indices()
        return Stored(
            Format.coo,
            (rows, columns),
            sources,
            targets,
            matrix._values(),
            lambda new: torch.sparse_coo_tensor(
                torch.stack([new.leads, new.targets]), new.values, new.shape, check_invariants=False
            ),
        )

    def rebuild(new: Stored) -> Any:
        arrays = new.leads, new.targets, new.values
        return torch.sparse_compressed_tensor(
            *arrays, new.matrix_shape, layout=layout, check_invariants=False
        )

    if layout == torch.sparse_csr:
        return Stored(
            Format.csr,
            (rows, columns),
            matrix.crow_indices(),
            matrix.col_indices(),
            matrix.values(),
            rebuild,
        )
    if layout == torch.sparse_csc:
        return Stored(
            Format.csr,
            (columns, rows),
            matrix.ccol_indices(),
            matrix.row_indices(),
            matrix.values(),
            rebuild,
            True,
        )
    raise InvalidInputError(f"a sparse tensor must be CSR, CSC or COO, not {layout}")


def _indices(name: str, values: Array, dimensions: int = 1) -> Array:
    array = indices(name, values)
    if array.ndim != dimensions:
        raise InvalidInputError(f"{name} must be integers in {dimensions}D, not in {array.ndim}D")
    return array


def _of_arrays(graph: Csr | Coo | Padded) -> Stored:
    targets = _indices("targets", graph.targets, 2 if isinstance(graph, Padded) else 1)
    values = None if graph.values is None else library_of(targets).asarray(graph.values)
    if values is not None and values.shape != targets.shape:
        raise InvalidInputError(
            f"values must have the shape {(*targets.shape,)}, not {(*values.shape,)}"
        )

    def shape(rows: Any, columns: Any) -> tuple[int, int]:
        sides = rows, rows if columns is None else columns
        rows, columns = (whole_number("a graph's size", side, 0, _LARGEST) for side in sides)
        return rows, columns

    if isinstance(graph, Csr):
        offsets = _indices("offsets", graph.offsets)
        return Stored(
            Format.csr,
            shape(len(offsets) - 1, graph.num_columns),
            offsets,
            targets,
            values,
            lambda new: Csr(new.leads, new.targets, new.values, new.shape[1]),
        )
    if isinstance(graph, Coo):
        sources = _indices("sources", graph.sources)
        ends = (int(each.max()) + 1 for each in (sources, targets) if len(each))
        return Stored(
            Format.coo,
            shape(*graph.shape or (max(0, 0, *ends), None)),
            sources,
            targets,
            values,
            lambda new: Coo(new.leads, new.targets, new.values, new.shape),
        )

    def rebuild(new: Stored) -> Padded:
        slots = (len(new.targets) // max(new.shape[0], 1), new.shape[0])
        moved = None if new.values is None else new.values.reshape(slots)
        return Padded(new.targets.reshape(slots), moved, new.hole, new.shape[1])

    hole = whole_number("hole", graph.hole, -_LARGEST, _LARGEST)
    return Stored(
        Format.padded,
        shape(targets.shape[1], graph.num_columns),
        None,
        targets,
        values,
        rebuild,
        hole=hole,
    )


def take_apart(matrix: Any) -> Stored | None:
    """None for a dense array."""
    if isinstance(matrix, Csr | Coo | Padded):
        return _of_arrays(matrix)
    on_gpu = sys.modules.get("cupyx.scipy.sparse")
    if scipy.sparse.issparse(matrix) or (on_gpu and on_gpu.issparse(matrix)):
        return _of_scipy(matrix)
    if is_tensor(matrix) and matrix.layout != sys.modules["torch"].strided:
        return _of_torch(matrix)
    return None


def dense_matrix(matrix: Any) -> Array:
    array = library_of(matrix).asarray(matrix)
    if array.ndim != 2:
        raise InvalidInputError(
            f"expected a matrix, not a {type(matrix).__name__} of shape {(*array.shape,)}"
        )
    return array


def take_graph(graph: Any) -> Stored:
    """A dense matrix's nonzeros are its edges."""
    if stored := take_apart(graph):
        return stored
    dense = numbers("an adjacency matrix", dense_matrix(graph), allow_complex=True)
    return take_graph(library_of(dense).to_sparse(dense))
