"""Collections of labelled graphs, and handles to single ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparsewalk import _core
from sparsewalk._checks import Integers
from sparsewalk._libraries import to_numpy
from sparsewalk._storage import Description, FlatGraphs, Gathered, Storage, join
from sparsewalk.errors import InvalidInputError


@dataclass(frozen=True, eq=False)
class GraphArrays:
    """One graph as plain arrays, for `from_arrays` and from `Graph.arrays`.

    A feature has a number, a text or a vector for each vertex or edge.
    """

    num_vertices: int
    edges: ArrayLike = ()
    """Of shape (m, 2): each edge once. Loops and repeats are allowed."""
    vertex_features: Mapping[str, Any] = field(default_factory=dict)
    edge_features: Mapping[str, Any] = field(default_factory=dict)
    weights: ArrayLike | None = None
    """For each edge; 1 by default."""
    start_weights: ArrayLike | None = None
    """How much the walks from each vertex count; 1 by default."""
    directed: bool = False
    """Whether an edge leads only from its first vertex to its second."""


class Graph:
    """One graph of a `Graphs`. It is a cheap handle, whose pickle holds only its own graph."""

    __slots__ = ("_index", "_storage")

    def __init__(self, storage: Storage, index: int) -> None:
        self._storage = storage
        self._index = index

    @property
    def num_vertices(self) -> int:
        """They are numbered from 0."""
        return int(self._storage.sizes[self._index, 0])

    @property
    def num_edges(self) -> int:
        """Stored edges: an undirected one that is no loop counts twice."""
        return int(self._storage.sizes[self._index, 1])

    def arrays(self) -> GraphArrays:
        """A copy of the graph. Features that were text are their integer codes."""
        flat = as_graphs(self)._flat()
        sources = np.repeat(np.arange(self.num_vertices), np.diff(flat.edge_offsets))
        once = np.flatnonzero((sources <= flat.targets) | flat.directed)
        return GraphArrays(
            self.num_vertices,
            np.column_stack([sources[once], flat.targets[once]]),
            {column.name: column.items() for column in flat.vertex_features},
            {column.name: column.gather(once).items() for column in flat.edge_features},
            flat.weights[once],
            flat.start_weights if len(flat.start_weights) else None,
            flat.directed,
        )

    def __eq__(self, other: object) -> bool:
        """Whether both are the same graph of the same collection."""
        if not isinstance(other, Graph):
            return NotImplemented
        return self._storage is other._storage and self._index == other._index

    def __hash__(self) -> int:
        return hash((id(self._storage), self._index))

    def __reduce__(self) -> tuple[Any, ...]:
        part = self._storage.part(np.array([self._index], np.int64))
        return Graph, (part, 0), (self._storage.stand_in, self._index)

    def __setstate__(self, state: tuple[Gathered, int]) -> None:
        gathered, old_index = state
        (self._index,) = gathered.add(self._storage, [old_index])
        self._storage = gathered

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Graph of {self.num_vertices} vertices>"


class Graphs(Sequence[Graph]):
    """An immutable sequence of graphs, made by `read_graphs` or one of the `from_` functions.

    Slices, index arrays and masks select without a copy, and `+` joins two collections. The graphs
    go to a GPU the first time that it needs them, and stay there.
    """

    def __init__(self, storage: Storage, indices: Integers | None = None) -> None:
        self._storage = storage
        self._indices = np.arange(len(storage.sizes)) if indices is None else indices

    @property
    def num_vertices(self) -> Integers:
        """Of each graph."""
        return self._storage.sizes[:, 0].take(self._indices)

    @property
    def num_edges(self) -> Integers:
        """Each graph's stored edges: an undirected one that is no loop counts twice."""
        return self._storage.sizes[:, 1].take(self._indices)

    @property
    def directed(self) -> bool:
        """Whether any graph of the collection is. The others then hold each edge both ways."""
        return self[:0]._flat().directed

    @property
    def graph_features(self) -> dict[str, Any]:
        """Copies of the values that describe whole graphs, such as a TU data set's `label`."""
        return {column.name: column.items() for column in self._flat().graph_features}

    @property
    def descriptions(self) -> list[Description]:
        """Each graph's title and data fields in its file."""
        return self._storage.describe(self._indices)

    def fingerprint(self) -> int:
        """A hash of the structure, weights and features, which is the same in every run."""
        return self._on(None).fingerprint()

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Graph: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> "Graphs": ...
    def __getitem__(self, key: Any) -> "Graph | Graphs":
        chosen = self._indices[to_numpy(key) if isinstance(key, np.ndarray) else key]
        if chosen.ndim > 1:
            raise IndexError("graphs are selected along one dimension")
        if chosen.ndim == 0:
            return Graph(self._storage, int(chosen))
        return Graphs(self._storage, np.ascontiguousarray(chosen))

    def __iter__(self) -> Iterator[Graph]:
        return (Graph(self._storage, index) for index in self._indices.tolist())

    def __add__(self, other: Iterable[Graph]) -> "Graphs":
        return as_graphs([*self, *other])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(np.fromiter(self, object, len(self)), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        part = self._storage.part(self._indices)
        return Graphs, (part,), (self._storage.stand_in, self._indices.tolist())

    def __setstate__(self, state: tuple[Gathered, list[int]]) -> None:
        gathered, old_indices = state
        self._indices = np.array(gathered.add(self._storage, old_indices), np.int64)
        self._storage = gathered

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        flat = self[:0]._flat()
        vertex, edge = ([each.name for each in table] for table in flat[5:7])
        kind = "directed graphs" if flat.directed else "graphs"
        return f"<{len(self)} {kind} with vertex features {vertex} and edge features {edge}>"

    def _on(self, gpu: int | None) -> _core.Batch:
        return self._storage.on(gpu).select(_core.Array(self._indices))

    def _flat(self) -> FlatGraphs:
        return FlatGraphs.of(self._on(None).to_arrays())


GraphsLike = Graph | Iterable[Graph]


def as_graphs(graphs: GraphsLike) -> Graphs:
    """Any graphs as one `Graphs`. They are copied only if they come from several collections."""
    if isinstance(graphs, Graphs):
        return graphs
    if getattr(graphs, "shape", ())[1:] == (1,):
        graphs = to_numpy(graphs)[:, 0]
    members = list(graphs) if isinstance(graphs, Iterable) else [graphs]
    places: dict[Storage, list[int]] = {}
    for place, member in enumerate(members):
        if not isinstance(member, Graph):
            raise InvalidInputError(
                f"item {place} is a {type(member).__name__}, and not a sparsewalk graph; convert "
                "it with from_smiles, from_rdkit, from_networkx or their like"
            )
        places.setdefault(member._storage, []).append(place)
    if not members:
        return Graphs(Storage(_core.from_atoms([], _core.Reading())))
    indices = np.array([member._index for member in members], np.int64)
    if len(places) == 1:
        return Graphs(members[0]._storage, indices)
    joined = join([storage.part(indices[held]) for storage, held in places.items()])
    return Graphs(joined, np.argsort(np.concatenate(list(places.values()))))
