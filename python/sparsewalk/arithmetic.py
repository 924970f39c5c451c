"""Products and sums of sparse matrices.

Graphs and backends are as in `sparsewalk.algorithms`. A sparse result has the type and format of
the first argument, or is CSR if that is dense or padded. Its rows are sorted, and no entry repeats.
"""

from math import inf
from typing import Any, Literal

from sparsewalk import _core
from sparsewalk._checks import choose, numbers
from sparsewalk._libraries import Array
from sparsewalk._matrices import take_apart, take_graph
from sparsewalk._operand import Operand, exact_type, real_type
from sparsewalk.errors import InvalidInputError

_Rule = Literal["sum", "minimum", "maximum", "first", "last"]
_EMPTY_SUMS = {"plus_times": 0, "min_plus": inf, "max_times": -inf, "max_min": -inf}


def multiply(
    a: Any,
    b: Any,
    semiring: Literal["plus_times", "min_plus", "max_times", "max_min"] = "plus_times",
    *,
    backend: str = "auto",
    threads: int | None = None,
) -> Any:
    """The product with a sparse matrix, or with a dense matrix or vector, which gives a dense one.

    It is `float32` if both are, and otherwise `float64`. Where a dense result has no term it is 0,
    or under a minimum or maximum infinite.
    """
    left = Operand(a, backend, threads)
    operators = choose("semiring", semiring, _core.Semiring.__members__)
    if right := take_apart(b):
        first, second = left.numbers(real_type(left.stored.values, right.values), right)
        return left.matrix(_core.multiply(left.executor, first, second, operators))
    dense = numbers("b", b)
    if dense.ndim not in (1, 2):
        raise InvalidInputError(f"b must be a matrix or a vector, not of shape {(*dense.shape,)}")
    dtype = real_type(left.stored.values, dense)
    lent = left.place.lend(dense[:, None] if dense.ndim == 1 else dense, dtype)
    product = left.place.give(
        _core.multiply_dense(
            left.executor, left.numbers(dtype)[0], lent, _EMPTY_SUMS[semiring], operators
        )
    )
    return product[:, 0] if dense.ndim == 1 else product


def galerkin_product(a: Any, p: Any, *, backend: str = "auto", threads: int | None = None) -> Any:
    """The coarse matrix `p.T @ a @ p` of multigrid, in the types of `multiply`."""
    left, right = Operand(a, backend, threads), take_graph(p)
    first, second = left.numbers(real_type(left.stored.values, right.values), right)
    return left.matrix(_core.galerkin_product(left.executor, first, second))


def add(
    a: Any, b: Any, merge: _Rule = "sum", *, backend: str = "auto", threads: int | None = None
) -> Any:
    """The union of two graphs. `merge` combines the values where edges meet; others keep theirs.

    Integers become `int64`, and a sum that overflows is an error.
    """
    left, right = Operand(a, backend, threads), take_graph(b)
    first, second = left.numbers(exact_type(left.stored.values, right.values), right)
    rule = choose("merge", merge, _core.MergeRule.__members__)
    return left.matrix(_core.add(left.executor, first, second, rule))


def merge_duplicates(
    graph: Any, merge: _Rule = "sum", *, backend: str = "auto", threads: int | None = None
) -> Any:
    """Makes parallel edges one, in the types of `add`."""
    given = Operand(graph, backend, threads)
    values = given.stored.values
    rows = given.pattern() if values is None else given.numbers(exact_type(values))[0]
    rule = choose("merge", merge, _core.MergeRule.__members__)
    return given.matrix(_core.merge_duplicates(given.executor, rows, rule))


def diagonal(graph: Any, *, backend: str = "auto", threads: int | None = None) -> Array:
    """The sum of each vertex's self loops, in the types of `add`."""
    given = Operand(graph, backend, threads)
    [rows] = given.numbers(exact_type(given.stored.values))
    return given.place.give(_core.diagonal(given.executor, rows))
