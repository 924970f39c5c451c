"""Searches, components, ranks and orderings.

Graphs, backends and results are as in `sparsewalk.algorithms`. An entry `[i, j]` is an edge from
`i` to `j`.
"""

from typing import Any, NamedTuple

from sparsewalk import _core
from sparsewalk._checks import integers, reals, whole_number
from sparsewalk._libraries import Array
from sparsewalk._operand import Operand, exact_type
from sparsewalk.errors import InvalidInputError


class SearchTree(NamedTuple):
    """What `breadth_first_search` found."""

    levels: Array
    """For each vertex, the fewest edges from a source to it, or -1 if no path leads there."""
    parents: Array | None
    """The lowest vertex of the level before that has an edge to it, or -1."""


class Components(NamedTuple):
    """What `connected_components` found."""

    labels: Array
    """For each vertex. Components are numbered in the order of their lowest vertices."""
    count: int  # type: ignore[assignment]


class PathLengths(NamedTuple):
    """What `shortest_paths` found."""

    distances: Array
    """For each vertex, from the nearest source. It is infinite where no path leads."""


class PageRanks(NamedTuple):
    """What `page_rank` found."""

    ranks: Array
    iterations: int
    change: float
    """The last step's, summed over all vertices."""
    converged: bool


def _sources(sources: int | Array) -> _core.Array:
    listed = integers("sources", sources)
    if listed.ndim > 1:
        raise InvalidInputError(
            f"sources must be one vertex or a list, not of shape {listed.shape}"
        )
    return _core.Array(listed.reshape(-1))


def breadth_first_search(
    graph: Any,
    sources: int | Array,
    *,
    parents: bool = False,
    backend: str = "auto",
    threads: int | None = None,
) -> SearchTree:
    """Follows the edges in their direction, from all sources at once."""
    given = Operand(graph, backend, threads)
    levels, found = _core.breadth_first_search(
        given.executor, given.pattern(), _sources(sources), bool(parents)
    )
    return SearchTree(given.place.give(levels), given.place.give(found) if parents else None)


def connected_components(
    graph: Any, *, backend: str = "auto", threads: int | None = None
) -> Components:
    """Directions are ignored, so a directed graph gives its weak components."""
    given = Operand(graph, backend, threads)
    labels, count = _core.connected_components(given.executor, given.pattern())
    return Components(given.place.give(labels), count)


def shortest_paths(
    graph: Any, sources: int | Array, *, backend: str = "auto", threads: int | None = None
) -> PathLengths:
    """The least sums of the edges' values, none of which may be negative or NaN.

    They are `float32` if the values are, and otherwise `float64`. Parallel edges stay apart.
    """
    given = Operand(graph, backend, threads)
    [rows] = given.numbers(exact_type(given.stored.values))
    return PathLengths(
        given.place.give(_core.shortest_paths(given.executor, rows, _sources(sources)))
    )


def page_rank(
    graph: Any,
    *,
    damping: float = 0.85,
    tolerance: float = 1e-6,
    max_iterations: int = 1000,
    allow_unconverged: bool = False,
    weighted: bool = True,
    personalization: Array | None = None,
    dangling: Array | None = None,
    backend: str = "auto",
    threads: int | None = None,
) -> PageRanks:
    """PageRank as NetworkX defines it, where `damping` is its `alpha`.

    It stops when a step changes the ranks by no more than `tolerance`, summed over all vertices.
    `personalization` weighs the vertices as the ends of jumps, and `dangling` as those of walkers
    at a vertex that no weight leaves.
    """
    given = Operand(graph, backend, threads)
    place, size = given.place, given.stored.matrix_shape[0]
    ranks, iterations, change, converged = _core.page_rank(
        given.executor,
        given.numbers("float64")[0]
        if weighted and given.stored.values is not None
        else given.pattern(),
        reals("damping", damping).item(),
        reals("tolerance", tolerance).item(),
        whole_number("max_iterations", max_iterations, 1),
        bool(allow_unconverged),
        place.lend_vector("personalization", personalization, "float64", size),
        place.lend_vector("dangling", dangling, "float64", size),
    )
    return PageRanks(place.give(ranks), iterations, change, converged)


def reverse_cuthill_mckee(
    graph: Any, *, backend: str = "auto", threads: int | None = None
) -> Array:
    """The vertices in an order that brings the edges near the diagonal, for `permute`."""
    given = Operand(graph, backend, threads)
    return given.place.give(_core.reverse_cuthill_mckee(given.executor, given.pattern()))
