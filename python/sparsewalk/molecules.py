"""Graphs of molecules: by their bonds from RDKit or SMILES, and in 3D from positions or ASE."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from sparsewalk import _core
from sparsewalk._assembly import assemble, flatten
from sparsewalk._checks import integers, reals
from sparsewalk._columns import Column, offsets_of
from sparsewalk._extras import require
from sparsewalk._storage import FlatGraphs, Storage
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import GraphArrays, Graphs

_REACH = 4
# As in SDF files. Any other kind of bond gets RDKit's own number, plus this.
_BOND_ORDERS = {"SINGLE": 1, "DOUBLE": 2, "TRIPLE": 3, "AROMATIC": 4, "DATIVE": 9}
_OTHER_BONDS = 100
_CIP_CODES = {
    "R": 1,
    "S": 2,
    "r": 3,
    "s": 4,
    "E": 1,
    "Z": 2,
    "e": 3,
    "z": 4,
    "M": 5,
    "P": 6,
    "m": 7,
    "p": 8,
}
# About a second. Labelling a highly symmetric cage could otherwise take for ever.
_CIP_ITERATIONS = 1_250_000


def _cip_code(item: Any) -> int:
    return _CIP_CODES[item.GetProp("_CIPCode")] if item.HasProp("_CIPCode") else 0


def _bond_order(bond: Any) -> int:
    kind = bond.GetBondType()
    return _BOND_ORDERS.get(kind.name, _OTHER_BONDS + int(kind))


def _bond_graph(molecule: Any) -> GraphArrays:
    atoms = [molecule.GetAtomWithIdx(at) for at in range(molecule.GetNumAtoms())]
    bonds = [molecule.GetBondWithIdx(at) for at in range(molecule.GetNumBonds())]
    rings = molecule.GetRingInfo()
    return GraphArrays(
        len(atoms),
        [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds],
        {
            "element": [atom.GetAtomicNum() for atom in atoms],
            "charge": [atom.GetFormalCharge() for atom in atoms],
            "hydrogens": [atom.GetTotalNumHs(includeNeighbors=True) for atom in atoms],
            "aromatic": [atom.GetIsAromatic() for atom in atoms],
            "chirality": [_cip_code(atom) for atom in atoms],
            "ring_sizes": [sorted(rings.AtomRingSizes(at)) or [0] for at in range(len(atoms))],
        },
        {
            "order": [_bond_order(bond) for bond in bonds],
            "conjugated": [bond.GetIsConjugated() for bond in bonds],
            "stereo": [_cip_code(bond) for bond in bonds],
        },
    )


def _neighbourhoods(flat: FlatGraphs) -> Iterator[Column]:
    """The sorted elements at each distance. An empty list would match nothing, so it is [0]."""
    size = int(flat.vertex_offsets[-1])
    elements = flat.vertex_features[0].values
    bonds = scipy.sparse.csr_array(
        (np.ones(len(flat.targets), bool), flat.targets, flat.edge_offsets), shape=(size, size)
    )
    reached = shell = scipy.sparse.eye_array(size, dtype=bool, format="csr")
    for distance in range(1, _REACH + 1):
        shell = (shell @ bonds) > reached
        reached = reached + shell
        counts = np.diff(shell.indptr)
        values = elements[shell.indices]
        values = values[np.lexsort((values, np.repeat(np.arange(size), counts)))]
        padded = np.insert(values, shell.indptr[:-1][counts == 0], 0)
        yield Column(f"near{distance}", padded, 1, offsets_of(np.maximum(counts, 1)))


def _checked(molecules: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    mol_type = require("rdkit.Chem", "rdkit").Mol
    for place, molecule in enumerate([molecules] if isinstance(molecules, mol_type) else molecules):
        if not isinstance(molecule, mol_type):
            cause = "None: RDKit could not read it" if molecule is None else "no RDKit molecule"
            raise InvalidInputError(f"molecule {place} is {cause}")
        yield place, molecule


def from_rdkit(molecules: Iterable[Any]) -> Graphs:
    """Converts RDKit molecules by their bonds. Vertices are the atoms, in RDKit's order.

    Atoms have `element`, `charge`, `hydrogens`, `aromatic`, `chirality`, and the lists `ring_sizes`
    and `near1` to `near4`, of the elements that many bonds away; an empty list is [0]. Bonds have
    `order`, `conjugated` and `stereo`. The molecules are not changed.
    """
    chem = require("rdkit.Chem", "rdkit")
    labeller = require("rdkit.Chem.rdCIPLabeler", "rdkit")
    graphs = []
    for place, given in _checked(molecules):
        molecule = chem.Mol(given)
        try:
            with require("rdkit.rdBase", "rdkit").BlockLogs():
                chem.SanitizeMol(molecule)
            # RDKit's chiral tags depend on the order of the atoms, and CIP labels do not.
            labeller.AssignCIPLabels(molecule, maxRecursiveIterations=_CIP_ITERATIONS)
        except (ValueError, RuntimeError) as cause:
            raise InvalidInputError(f"molecule {place}: {cause}") from cause
        graphs.append(_bond_graph(molecule))
    flat = flatten(graphs or [_bond_graph(chem.Mol())], lists=["ring_sizes"])
    flat.vertex_features.extend(_neighbourhoods(flat))
    return assemble(flat)[: len(graphs)]


def _parse(place: int, smiles: object) -> Any:
    if not isinstance(smiles, str) or not smiles.strip():
        raise InvalidInputError(f"SMILES {place} is missing: it is {smiles!r}")
    # RDKit would stop at such a character, and give the molecule that comes before it.
    if stray := re.search(r"[^ -~]", smiles.strip()):
        raise InvalidInputError(
            f"SMILES {place}, {smiles!r}, cannot be read: it has the character {stray[0]!a}"
        )
    chem = require("rdkit.Chem", "rdkit")
    options = chem.SmilesParserParams()
    # Or all that follows a stray blank would be dropped as the molecule's name.
    options.parseName = False
    with require("rdkit.rdBase", "rdkit").BlockLogs():
        molecule = chem.MolFromSmiles(smiles.strip(), options)
        if molecule is not None:
            return molecule
        options.sanitize = options.removeHs = False
        unchecked = chem.MolFromSmiles(smiles.strip(), options)
        problems = [] if unchecked is None else chem.DetectChemistryProblems(unchecked)
    cause = problems[0].Message().strip() if problems else "its syntax is wrong"
    raise InvalidInputError(f"SMILES {place}, {smiles!r}, cannot be read: {cause}")


def from_smiles(smiles: Iterable[str]) -> Graphs:
    """As `from_rdkit`, with implicit hydrogens. An error gives a bad string's position, from 0."""
    texts = [smiles] if isinstance(smiles, str) else smiles
    return from_rdkit(_parse(place, text) for place, text in enumerate(texts))


def from_atoms(molecules: Iterable[tuple[ArrayLike, ArrayLike]]) -> Graphs:
    """Makes 3D graphs, as from an XYZ file, of pairs of atomic numbers and positions in angstroms.

    Atoms have `element`. Those within reach of each other are joined by an edge with `length`.
    """
    lent = []
    for place, (numbers, positions) in enumerate(molecules):
        elements = integers(f"molecule {place}: the atomic numbers", numbers)
        points = reals(f"molecule {place}: the positions", positions)
        if elements.ndim != 1 or (
            points.shape != (len(elements), 3) and points.size + elements.size
        ):
            raise InvalidInputError(
                f"molecule {place}: atomic numbers of shape {elements.shape} "
                f"do not fit positions of shape {points.shape}"
            )
        lent.append(
            (_core.Array(elements.clip(-1, 999).astype(np.int32)), _core.Array(points.ravel()))
        )
    return Graphs(Storage(_core.Batch.from_atoms(lent)))


def from_conformers(molecules: Iterable[Any]) -> Graphs:
    """`from_atoms` of each RDKit molecule's first conformer. No hydrogens are added."""
    atoms = []
    for place, molecule in _checked(molecules):
        if molecule.GetNumConformers() == 0 or not molecule.GetConformer().Is3D():
            raise InvalidInputError(f"molecule {place} has no 3D conformer")
        numbers = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
        atoms.append((numbers, molecule.GetConformer().GetPositions()))
    return from_atoms(atoms)


def from_ase(molecules: Iterable[Any]) -> Graphs:
    """`from_atoms` of ASE's `Atoms`. Periodic ones are refused."""
    given: list[Any] = [molecules] if hasattr(molecules, "pbc") else list(molecules)
    for place, atoms in enumerate(given):
        if any(atoms.pbc):
            raise InvalidInputError(
                f"molecule {place} is periodic; set its pbc to False to take the atoms as they are"
            )
    return from_atoms((atoms.numbers, atoms.positions) for atoms in given)
