"""What the selections of one collection of graphs share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _backends, _core
from sparsewalk._checks import PICKLE_VERSION, Integers, Reals, check_version
from sparsewalk._columns import Column


@dataclass(frozen=True)
class Description:
    """What a file says of a graph besides its structure."""

    record: int | None = None
    """Its place in the file, from 0, which counts skipped records too."""
    title: str = ""
    properties: dict[str, str] = field(default_factory=dict)
    """A table's other columns, an SDF record's data fields, or the attributes of XYZ or GraphML."""


class FlatGraphs(NamedTuple):
    """One CSR graph, whose vertices are numbered graph after graph."""

    vertex_offsets: NDArray[np.int32]
    edge_offsets: Integers
    targets: NDArray[np.int32]
    weights: Reals
    start_weights: Reals
    vertex_features: list[Column]
    edge_features: list[Column]
    graph_features: list[Column]
    directed: bool = False

    @classmethod
    def of(cls, fields: Sequence[Any]) -> "FlatGraphs":
        tables = ([Column(*column) for column in table] for table in fields[5:8])
        return cls(*fields[:5], *tables, *fields[8:])

    def batch(self) -> _core.Batch:
        arguments: list[Any] = [_core.Array(values) for values in self[:5]]
        arguments += ([column.native() for column in table] for table in self[5:8])
        arguments.append(self.directed)
        return _core.Batch.from_arrays(*arguments)


class StandIn:
    """Takes a collection's place in a pickle, so that only the graphs in use are stored.

    A pickle holds one object once, so all the parts of a collection find the same `Gathered`.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return Gathered, ()


class Storage:
    def __init__(self, batch: _core.Batch, descriptions: list[Description] | None = None) -> None:
        self.batch = batch
        self.descriptions = descriptions
        self.stand_in = StandIn()
        self._uploads: dict[int, _core.Batch] = {}

    @cached_property
    def sizes(self) -> Integers:
        """Each graph's vertices and stored edges."""
        return self.batch.sizes().to_numpy()

    def on(self, gpu: int | None) -> _core.Batch:
        if gpu is None:
            return self.batch
        if gpu not in self._uploads:
            self._uploads[gpu] = self.batch.upload(_backends.resident_executor(gpu))
        return self._uploads[gpu]

    def describe(self, indices: Integers) -> list[Description]:
        known = self.descriptions
        return [known[index] if known else Description() for index in indices]

    def part(self, indices: Integers) -> "Storage":
        batch = self.batch.select(_core.Array(indices))
        return Storage(batch, self.descriptions and self.describe(indices))

    def __getstate__(self) -> dict[str, Any]:
        descriptions = [
            (each.record, each.title, each.properties) for each in self.descriptions or ()
        ]
        return {
            "version": PICKLE_VERSION,
            "arrays": self.batch.to_arrays(),
            "descriptions": descriptions,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        descriptions = [Description(*each) for each in state["descriptions"]]
        Storage.__init__(self, FlatGraphs.of(state["arrays"]).batch(), descriptions)


class Gathered(Storage):
    """The parts of one collection that a pickle held. They are joined once, when first used."""

    def __init__(self) -> None:
        self.stand_in = StandIn()
        self._parts: list[Storage] = []
        self._places: dict[int, int] = {}

    def add(self, part: Storage, old_indices: list[int]) -> list[int]:
        """Gives the graphs' new indices. A graph that came in an earlier part keeps its own."""
        places, new = self._places, []
        for at, index in enumerate(old_indices):
            if index not in places:
                places[index] = len(places)
                new.append(at)
        is_all_new = len(new) == len(old_indices)
        self._parts.append(part if is_all_new else part.part(np.array(new, np.int64)))
        return [places[index] for index in old_indices]

    @property
    def sizes(self) -> Integers:
        return self._whole().sizes

    def on(self, gpu: int | None) -> _core.Batch:
        return self._whole().on(gpu)

    def describe(self, indices: Integers) -> list[Description]:
        return self._whole().describe(indices)

    def part(self, indices: Integers) -> Storage:
        return self._whole().part(indices)

    def _whole(self) -> Storage:
        whole = join(self._parts)
        self._parts = [whole]
        return whole


def join(parts: Sequence[Storage]) -> Storage:
    """By halves, so that no graph is copied more than a logarithmic number of times."""
    if len(parts) == 1:
        return parts[0]
    halves = join(parts[: len(parts) // 2]), join(parts[len(parts) // 2 :])
    descriptions = None
    if any(half.descriptions for half in halves):
        descriptions = [
            each for half in halves for each in half.describe(np.arange(len(half.sizes)))
        ]
    return Storage(halves[0].batch.followed_by(halves[1].batch), descriptions)
