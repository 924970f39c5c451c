"""Graphs from files, plain arrays, NetworkX and PyTorch Geometric."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse

from sparsewalk import _core
from sparsewalk._assembly import assemble
from sparsewalk._checks import reals, whole_number
from sparsewalk._libraries import to_numpy
from sparsewalk._rdkit import FeatureFunctions
from sparsewalk._reading import MoleculeReader
from sparsewalk._storage import Storage
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import GraphArrays, Graphs, GraphsLike, as_graphs


def read_graphs(
    path: str | os.PathLike[str],
    format: str = "auto",
    *,
    skip_bad_records: bool = False,
    smiles: str | int = "smiles",
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    explicit_hydrogens: bool = False,
    geometry: bool = False,
    cutoff: float | None = None,
    weight: str = "tent",
    atom_features: FeatureFunctions | None = None,
    bond_features: FeatureFunctions | None = None,
    n_jobs: int | None = None,
    directed: bool = False,
) -> Graphs:
    """Reads a table of SMILES, .smi, SDF, MOL2, XYZ or GraphML, or a folder of XYZ or TU.

    Whatever was guessed, merged or left out comes as a `FileNotice` warning. With
    `skip_bad_records`, so does each molecule that cannot be read. Where an error names a flag of
    the command, such as `--decimal`, the keyword has the same name.

    `smiles` is a table's column, by its title or its number from 0. `header`, `separator` and
    `decimal` settle what a table leaves open. `geometry` joins the atoms of SDF and MOL2 by their
    distances, as `from_atoms` does with `cutoff` and `weight`. `directed` is for a TU data set.
    The rest are those of `from_rdkit`.
    """
    options = _core.Reading(
        format,
        bool(skip_bad_records),
        bool(explicit_hydrogens),
        bool(geometry),
        cutoff,
        weight,
        str(smiles),
        header,
        separator,
        decimal,
        bool(directed),
    )
    reader = MoleculeReader(explicit_hydrogens, geometry, atom_features, bond_features, n_jobs)
    found = _core.read_graphs(os.fsencode(path), options, reader.parse)
    return reader.graphs_of(found, os.fspath(path))


def with_neighbourhoods(graphs: GraphsLike, feature: str = "label", radius: int = 4) -> Graphs:
    """The graphs with the lists `near1` up to `radius`, as molecules have them.

    Each holds an integer or text `feature` of the vertices exactly that many edges away, ascending,
    or [0] if there are none.
    """
    given = as_graphs(graphs)
    batch = given._on(None).with_neighbourhoods(feature, whole_number("radius", radius))
    return Graphs(Storage(batch, list(given.descriptions)))


def from_arrays(
    graphs: Iterable[GraphArrays | Mapping[str, Any]],
    *,
    lists: Collection[str] = (),
    directed: bool = False,
) -> Graphs:
    """Makes a graph of each `GraphArrays`, or of each dictionary of its fields.

    Integers, booleans and texts become integer features, and all other numbers reals. `lists` names
    the features that have a list of any length for each item, for a `convolution`. With
    `directed` all graphs are, whatever their own field says.
    """
    given = [each if isinstance(each, GraphArrays) else GraphArrays(**each) for each in graphs]
    return assemble([replace(each, directed=True) for each in given] if directed else given, lists)


def from_adjacency(
    matrices: Iterable[Any], labels: Iterable[Any] | None = None, *, directed: bool = False
) -> Graphs:
    """Makes a graph of each NumPy or SciPy matrix, whose nonzeros are the edges' weights.

    `labels` has each graph's vertex feature `label`. A matrix must be symmetric, unless it is
    `directed`: then edges lead from rows to columns.
    """
    matrices = list(matrices)
    features: list[dict[str, Any]] = [{} for _ in matrices]
    if labels is not None:
        features = [{"label": each} for each in labels]
    if len(features) != len(matrices):
        raise InvalidInputError(f"{len(matrices)} graphs need as many labels, not {len(features)}")
    graphs: list[GraphArrays] = []
    for matrix, table in zip(matrices, features, strict=True):
        name = f"graph {len(graphs)}: the weights"
        if scipy.sparse.issparse(matrix):
            # As reals, since repeated entries of a small integer type could overflow when added.
            given = matrix.tocoo()
            matrix = scipy.sparse.coo_array((reals(name, given.data), given.coords), given.shape)
        else:
            matrix = reals(name, matrix)
        shape = matrix.shape
        if len(shape) != 2 or shape[0] != shape[1]:
            raise InvalidInputError(f"graph {len(graphs)}: a matrix of shape {shape} is not square")
        entries = scipy.sparse.coo_array(matrix, copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        graphs.append(
            GraphArrays(
                shape[0],
                np.column_stack(entries.coords),
                table,
                {},
                entries.data,
                directed=directed,
            )
        )
    return assemble(graphs, has_both_directions=True)


def _attributes(
    owner: str, items: Sequence[tuple[Any, Mapping[str, Any]]], names: Iterable[str]
) -> dict[str, list[Any]]:
    table = {}
    for name in names:
        for key, attributes in items:
            if name not in attributes:
                raise InvalidInputError(f"{owner} {key!r} has no attribute {name!r}")
        table[name] = [attributes[name] for _, attributes in items]
    return table


def _names(chosen: Iterable[str] | None, found: Iterable[str]) -> list[str]:
    return (
        [chosen]
        if isinstance(chosen, str)
        else list(dict.fromkeys(found if chosen is None else chosen))
    )


def from_networkx(
    graphs: Iterable[Any],
    *,
    vertex_features: Iterable[str] | None = None,
    edge_features: Iterable[str] | None = None,
    weight: str | None = "weight",
    lists: Collection[str] = (),
) -> Graphs:
    """Converts NetworkX graphs or multigraphs, directed or not. Vertices keep the order of `nodes`.

    The attributes named, or else all, become features as in `from_arrays`, and every vertex or edge
    must have them. The attribute `weight`, which is 1 where it is missing, gives the weights.
    Any other name for it must be on some edge.
    """
    given: list[Any] = [graphs] if hasattr(graphs, "is_directed") else list(graphs)
    vertices, edges = [], []
    for graph in given:
        vertices.append(list(graph.nodes(data=True)))
        edges.append([((u, v), attributes) for u, v, attributes in graph.edges(data=True)])
    on_edges = _names(None, (name for items in edges for _, held in items for name in held))
    if weight not in (None, "weight", *on_edges) and any(edges):
        raise InvalidInputError(f"no edge has the weight {weight!r}; edges have {on_edges}")
    vertex_names = _names(
        vertex_features, (name for items in vertices for _, held in items for name in held)
    )
    edge_names = _names(edge_features, (name for name in on_edges if name != weight))

    converted = []
    for place, (nodes, links) in enumerate(zip(vertices, edges, strict=True)):
        number = {node: at for at, (node, _) in enumerate(nodes)}
        converted.append(
            GraphArrays(
                len(nodes),
                [(number[u], number[v]) for (u, v), _ in links],
                _attributes(f"graph {place}: vertex", nodes, vertex_names),
                _attributes(f"graph {place}: edge", links, edge_names),
                [held.get(weight, 1) for _, held in links],
                directed=given[place].is_directed(),
            )
        )
    return assemble(converted, lists)


def _tensors(
    data: Any, place: int, names: list[str] | None, usual: Iterable[str]
) -> dict[str, Any]:
    present = [name for name in usual if getattr(data, name, None) is not None]
    table = {}
    for name in present if names is None else names:
        if getattr(data, name, None) is None:
            raise InvalidInputError(f"graph {place} has no attribute {name!r}")
        table[name] = to_numpy(getattr(data, name))
    return table


def _members(graphs: Any) -> Iterable[Any]:
    """Those of a `Batch` or a list, or else the one graph."""
    # A data set answers for the attributes of its graphs too, so these functions ask the class.
    if hasattr(type(graphs), "to_data_list"):
        graphs = graphs.to_data_list()
    return graphs if isinstance(graphs, list) else [graphs]


def _single_graphs(graphs: Any) -> Iterator[Any]:
    loaders = sys.modules.get("torch.utils.data")
    # No targets could be matched to an order that changes with each pass.
    if loaders and isinstance(getattr(graphs, "sampler", None), loaders.RandomSampler):
        graphs = graphs.dataset
    is_one = any(hasattr(type(graphs), name) for name in ("edge_index", "edge_types"))
    members = (each for item in ([graphs] if is_one else graphs) for each in _members(item))
    for place, data in enumerate(members):
        if not hasattr(type(data), "edge_index"):
            raise InvalidInputError(f"graph {place} is a {type(data).__name__}, and not a Data")
        if data.edge_index is None:
            raise InvalidInputError(f"graph {place} has no attribute 'edge_index'")
        yield data


def _weights(graphs: Sequence[Any], weight: str | None) -> list[Any]:
    counts = [data.edge_index.shape[-1] for data in graphs]

    def held(name: str) -> list[Any]:
        return [getattr(data, name, None) if counts[at] else None for at, data in enumerate(graphs)]

    if weight is None:
        return [None] * len(graphs)
    found = held(weight)
    absent = [place for place, count in enumerate(counts) if count and found[place] is None]
    if absent and weight != "edge_weight":
        raise InvalidInputError(f"graph {absent[0]} has no attribute {weight!r}")
    # PyTorch Geometric's from_networkx calls them `weight`, as it does a vertex's or a graph's.
    others = held("weight")
    if all(others[at] is None or np.shape(others[at]) == (counts[at],) for at in absent):
        for place in absent:
            found[place] = others[place]
    return found


def from_pyg(
    graphs: Iterable[Any],
    *,
    vertex_features: Iterable[str] | None = None,
    edge_features: Iterable[str] | None = None,
    weight: str | None = "edge_weight",
    directed: bool = False,
) -> Graphs:
    """Converts PyTorch Geometric's `Data` objects, a data set, a `Batch` or a `DataLoader`.

    `edge_index` must have both directions of each edge, unless the graphs are `directed`. The
    attributes named become features. By default they are those of `x`, `z`, `pos` and `edge_attr`
    that are there. Without an `edge_weight`, a `weight` for each edge gives the weights; any other
    name must be there.
    A loader with `shuffle=True` gives its data set, in order.
    """
    given = list(_single_graphs(graphs))
    vertex_names = None if vertex_features is None else _names(vertex_features, ())
    edge_names = None if edge_features is None else _names(edge_features, ())
    converted = []
    for place, (data, weights) in enumerate(zip(given, _weights(given, weight), strict=True)):
        converted.append(
            GraphArrays(
                data.num_nodes,
                to_numpy(data.edge_index).T,
                _tensors(data, place, vertex_names, ["x", "z", "pos"]),
                _tensors(data, place, edge_names, ["edge_attr"]),
                weights,
                directed=directed,
            )
        )
    return assemble(converted, has_both_directions=True)
