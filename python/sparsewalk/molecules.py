"""Graphs of molecules: by their bonds from RDKit or SMILES, and in 3D from positions or ASE."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from sparsewalk import _core
from sparsewalk._checks import choose, integers, reals, row_error
from sparsewalk._extras import require
from sparsewalk._mgktools_graphs import with_mgktools_features
from sparsewalk._rdkit import FeatureFunctions
from sparsewalk._reading import MoleculeReader
from sparsewalk._storage import Storage
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graphs


def _checked(molecules: Iterable[Any]) -> Iterator[Any]:
    mol_type = require("rdkit.Chem", "rdkit").Mol
    for place, molecule in enumerate([molecules] if isinstance(molecules, mol_type) else molecules):
        if not isinstance(molecule, mol_type):
            cause = "None: RDKit could not read it" if molecule is None else "no RDKit molecule"
            raise row_error(f"molecule {place} is {cause}", place)
        yield molecule


def from_rdkit(
    molecules: Iterable[Any],
    *,
    explicit_hydrogens: bool = False,
    atom_features: FeatureFunctions | None = None,
    bond_features: FeatureFunctions | None = None,
    n_jobs: int | None = None,
) -> Graphs:
    """Converts RDKit molecules by their bonds, and leaves them as they are.

    Vertices are the atoms, in RDKit's order. Hydrogens are counted on their atom, or with
    `explicit_hydrogens` are all vertices. Atoms have `element`, `charge`, `hydrogens`, `aromatic`,
    `chirality`, and the lists `ring_sizes` and `near1` to `near4`, of the elements that many bonds
    away; an empty list is [0]. Bonds have `order`, `conjugated` and `stereo`.

    `atom_features` and `bond_features` add features, each by its name and a function of an RDKit
    atom or bond. `n_jobs` is the number of processes, as in scikit-learn.
    """
    reader = MoleculeReader(explicit_hydrogens, False, atom_features, bond_features, n_jobs)
    taken = reader.parse(list(_checked(molecules)), "mol")
    for place, each in enumerate(taken):
        if each.fault:
            raise row_error(f"molecule {place}: {each.fault}", place)
    return Graphs(Storage(reader.with_own_features(_core.from_molecules(taken))))


def from_smiles(
    smiles: Iterable[str],
    *,
    features: Literal["default", "mgktools"] = "default",
    skip_bad_records: bool = False,
    explicit_hydrogens: bool = False,
    atom_features: FeatureFunctions | None = None,
    bond_features: FeatureFunctions | None = None,
    n_jobs: int | None = None,
) -> Graphs:
    """As `from_rdkit`. An error gives a bad string's position, from 0.

    With `skip_bad_records` each is left out with a `FileNotice` warning, and the `record` of each
    graph's description is its position.

    `features="mgktools"` gives the graphs that a kernel of `from_mgktools` reads, in place of ours.
    """
    is_mgktools = choose("features", features, {"default": False, "mgktools": True})
    if is_mgktools and (explicit_hydrogens or atom_features or bond_features):
        raise InvalidInputError("mgktools' features take no explicit hydrogens and no others")
    texts = []
    for place, text in enumerate([smiles] if isinstance(smiles, str) else smiles):
        if not isinstance(text, str) and not skip_bad_records:
            raise row_error(f"SMILES {place} is missing: it is {text!r}", place)
        texts.append(str(text).strip() if isinstance(text, str) else "")
    reader = MoleculeReader(explicit_hydrogens, False, atom_features, bond_features, n_jobs)
    options = _core.Reading(
        skip_bad_records=bool(skip_bad_records), explicit_hydrogens=bool(explicit_hydrogens)
    )
    graphs = reader.graphs_of(_core.from_smiles(texts, options, reader.parse), "from_smiles")
    return with_mgktools_features(graphs, n_jobs) if is_mgktools else graphs


def from_atoms(
    molecules: Iterable[tuple[ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, ArrayLike]],
    *,
    cutoff: float | None = None,
    weight: str = "tent",
) -> Graphs:
    """Makes 3D graphs, as from an XYZ file, of atomic numbers and positions in angstroms.

    A third item is a periodic cell, with a vector in each row; a row of zeros does not repeat.
    Atoms have `element`. Those within `cutoff` of each other, which by default follows from their
    radii, are joined by an edge with `length`. Its `weight` is tent, tent(a), bell or bell(a, b).
    """
    lent = []
    for place, (numbers, positions, *rest) in enumerate(molecules):
        elements = integers(f"molecule {place}: the atomic numbers", numbers)
        points = reals(f"molecule {place}: the positions", positions)
        cell = reals(f"molecule {place}: the cell", rest[0] if rest else np.zeros((3, 3)))
        if elements.ndim != 1 or (
            points.shape != (len(elements), 3) and points.size + elements.size
        ):
            raise InvalidInputError(
                f"molecule {place}: atomic numbers of shape {elements.shape} "
                f"do not fit positions of shape {points.shape}"
            )
        if cell.shape != (3, 3):
            raise InvalidInputError(f"molecule {place}: a cell is 3 x 3, not {cell.shape}")
        small = elements.clip(-1, 999).astype(np.int32)
        lent.append((_core.Array(small), _core.Array(points.ravel()), cell.tolist()))
    return Graphs(Storage(_core.from_atoms(lent, _core.Reading(cutoff=cutoff, weight=weight))))


def from_conformers(
    molecules: Iterable[Any], *, cutoff: float | None = None, weight: str = "tent"
) -> Graphs:
    """`from_atoms` of each RDKit molecule's first conformer. No hydrogens are added."""
    atoms = []
    for place, molecule in enumerate(_checked(molecules)):
        if molecule.GetNumConformers() == 0 or not molecule.GetConformer().Is3D():
            raise row_error(f"molecule {place} has no 3D conformer", place)
        numbers = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
        atoms.append((numbers, molecule.GetConformer().GetPositions()))
    return from_atoms(atoms, cutoff=cutoff, weight=weight)


def from_ase(
    molecules: Iterable[Any], *, cutoff: float | None = None, weight: str = "tent"
) -> Graphs:
    """`from_atoms` of ASE's `Atoms`, which repeat along the vectors that `pbc` marks."""
    given: Iterable[Any] = [molecules] if hasattr(molecules, "pbc") else molecules
    atoms = ((each.numbers, each.positions, each.cell[:] * each.pbc[:, None]) for each in given)
    return from_atoms(atoms, cutoff=cutoff, weight=weight)
