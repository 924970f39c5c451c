"""Joins the library's readers to RDKit, and adds the user's own features to what they give."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from sparsewalk import _core
from sparsewalk._columns import Column, make_column, offsets_of
from sparsewalk._rdkit import Converter, FeatureFunctions, Molecule, Taken
from sparsewalk._storage import Description, FlatGraphs, Storage
from sparsewalk.errors import FileNotice, InvalidInputError
from sparsewalk.graphs import Graphs


def _columns(
    kind: str, names: Collection[str], tables: Sequence[Mapping[str, list[Any]]], sizes: list[int]
) -> list[Column]:
    """A function that returns Python lists gives a list feature, and tuples or arrays a vector."""
    columns = []
    for name in names:
        parts = [table[name] for table in tables]
        is_list = any(isinstance(part[0], list) for part in parts if part)
        columns.append(make_column(kind, name, parts, np.array(sizes, np.int64), is_list))
    return columns


def _bonds_of_stored_edges(molecules: Sequence[Molecule]) -> Any:
    """A vertex stores the bonds that begin at it, and then those that end at it."""
    firsts = offsets_of([len(each.elements) for each in molecules])[:-1]
    pairs = list(zip(molecules, firsts, strict=True))
    begins = [first + atom for each, first in pairs for atom in each.bond_begins]
    ends = [first + atom for each, first in pairs for atom in each.bond_ends]
    return np.argsort(begins + ends, kind="stable") % max(len(begins), 1)


class MoleculeReader:
    def __init__(
        self,
        explicit_hydrogens: bool,
        geometry: bool,
        atom_features: FeatureFunctions | None,
        bond_features: FeatureFunctions | None,
        n_jobs: int | None,
    ) -> None:
        self._converter = Converter(
            explicit_hydrogens, geometry, atom_features or {}, bond_features or {}
        )
        self._has_own_features = bool(atom_features or bond_features)
        self._n_jobs = n_jobs
        self._taken: list[Taken] | None = None

    def parse(self, sources: Sequence[Any], notation: str) -> list[Molecule]:
        self._taken = self._converter.convert_all(sources, notation, self._n_jobs)
        return [each.molecule for each in self._taken]

    def with_own_features(self, batch: _core.Batch, skipped: Collection[int] = ()) -> _core.Batch:
        if not self._has_own_features:
            return batch
        if self._taken is None or self._converter.geometry:
            raise InvalidInputError("atom_features and bond_features need molecules with bonds")
        kept = [each for place, each in enumerate(self._taken) if place not in skipped]
        molecules = [each.molecule for each in kept]
        flat = FlatGraphs.of(batch.to_arrays())
        flat.vertex_features.extend(
            _columns(
                "atom",
                self._converter.atom_features,
                [each.atom_values for each in kept],
                [len(each.elements) for each in molecules],
            )
        )
        of_bonds = _columns(
            "bond",
            self._converter.bond_features,
            [each.bond_values for each in kept],
            [len(each.bond_types) for each in molecules],
        )
        bonds = _bonds_of_stored_edges(molecules)
        flat.edge_features.extend(column.gather(bonds) for column in of_bonds)
        return flat.batch()

    def graphs_of(self, found: "_core._GraphFile", source: str) -> Graphs:
        """Gives the notices as warnings, from the caller's caller."""
        batch, notices, texts, skipped = found
        for notice in notices:
            warnings.warn(f"{source}: {notice}", FileNotice, stacklevel=3)
        gaps = set(skipped)
        records = (record for record in count() if record not in gaps)
        descriptions = [Description(next(records), *text) for text in texts]
        return Graphs(Storage(self.with_own_features(batch, gaps), descriptions))
