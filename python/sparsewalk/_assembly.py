"""Puts graphs that come as lists of edges into one collection."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from sparsewalk import _core
from sparsewalk._checks import Integers, Reals, integer_pairs, reals, whole_number
from sparsewalk._columns import Column, make_column, offsets_of
from sparsewalk._storage import Storage
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import GraphArrays, Graphs


def _table(
    kind: str, tables: Sequence[Mapping[str, Any]], sizes: Integers, lists: Collection[str]
) -> list[Column]:
    names = dict.fromkeys(name for table in tables for name in table)
    return [
        make_column(kind, str(name), [table.get(name) for table in tables], sizes, name in lists)
        for name in names
    ]


def _weights(kind: str, name: str, parts: Sequence[Any], sizes: Integers) -> Reals:
    if all(part is None for part in parts):
        return np.zeros(0)
    filled = []
    for graph, (part, size) in enumerate(zip(parts, sizes, strict=True)):
        filled.append(np.ones(size) if part is None else reals(f"graph {graph}: {name}", part))
        if filled[-1].size and filled[-1].ndim != 1:
            raise InvalidInputError(f"graph {graph}: {name} must have a number for each {kind}")
    return make_column(kind, name, filled, sizes, False).values.astype(np.float64)


def _joined_edges(edges: Sequence[Integers], sizes: Integers) -> Integers:
    """With the vertices numbered graph after graph."""
    ends = np.concatenate([np.zeros((0, 2), np.int64), *edges])
    owners = np.repeat(np.arange(len(edges)), [len(each) for each in edges])
    outside = np.flatnonzero(((ends < 0) | (ends >= sizes[owners, None])).any(axis=1))
    if len(outside):
        graph, (source, target) = owners[outside[0]], ends[outside[0]]
        raise InvalidInputError(
            f"graph {graph}: edge {source} -> {target} is out of range: "
            f"there are {sizes[graph]} vertices"
        )
    return np.asarray(ends + offsets_of(sizes)[owners, None])


def assemble(
    graphs: Sequence[GraphArrays], lists: Collection[str] = (), has_both_directions: bool = False
) -> Graphs:
    lists = [lists] if isinstance(lists, str) else lists
    kinds = [bool(each.directed) for each in graphs]
    counts = [
        whole_number(f"graph {at}: num_vertices", each.num_vertices)
        for at, each in enumerate(graphs)
    ]
    sizes = np.array(counts, np.int64)
    whole_number("the number of vertices in all", sizes.sum())
    edges = [integer_pairs(f"graph {at}: edges", each.edges) for at, each in enumerate(graphs)]
    edge_counts = np.array([len(each) for each in edges], np.int64)

    ends = _joined_edges(edges, sizes)
    weights = _weights("edge", "weights", [each.weights for each in graphs], edge_counts)
    edge_table = _table("edge", [each.edge_features for each in graphs], edge_counts, lists)
    vertex_table = _table("vertex", [each.vertex_features for each in graphs], sizes, lists)
    names = [column.name for column in (*vertex_table, *edge_table)]
    # Graphs that have no edges need not have the edge features.
    if len(ends) and (unknown := [name for name in lists if name not in names]):
        raise InvalidInputError(f"`lists` has {unknown[0]!r}, but the features are {names}")
    starts = _weights("vertex", "start_weights", [each.start_weights for each in graphs], sizes)
    weights = weights if len(weights) else np.ones(len(ends))
    if any(kinds) and not all(kinds):
        # Among directed graphs, an undirected one holds both directions of its edges.
        is_two_way = ~np.repeat(kinds, edge_counts) & (ends[:, 0] != ends[:, 1])
        items = np.concatenate([np.arange(len(ends)), np.flatnonzero(is_two_way)])
        ends = np.concatenate([ends, ends[is_two_way, ::-1]])
        weights, edge_table = weights[items], [column.gather(items) for column in edge_table]
    batch = _core.Batch.from_edges(
        _core.Array(offsets_of(sizes)),
        _core.Array(ends[:, 0].copy()),
        _core.Array(ends[:, 1].copy()),
        _core.Array(weights),
        _core.Array(starts),
        [column.native() for column in vertex_table],
        [column.native() for column in edge_table],
        has_both_directions,
        any(kinds),
    )
    return Graphs(Storage(batch))
