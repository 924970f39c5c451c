"""Molecules with the features that mgktools' hyperparameter files read, under its names."""

from itertools import combinations
from typing import Any

import joblib

from sparsewalk._assembly import assemble
from sparsewalk._extras import require
from sparsewalk._storage import Storage
from sparsewalk.graphs import GraphArrays, Graphs

_STEPS = 5
_GROUP_ELEMENTS = (0, 1, 5, 6, 7, 8, 9, 14, 15, 16, 17, 35, 53)
_MORGAN_BITS = 2048
_LISTS = ("RingSize_list", *(f"AtomicNumber_list_{step}" for step in range(1, _STEPS + 1)))


def _walk_features(atoms: list[Any]) -> dict[str, list[Any]]:
    """The elements at the ends of each atom's walks that never step straight back."""
    elements = [atom.GetAtomicNum() for atom in atoms]
    around = [[other.GetIdx() for other in atom.GetNeighbors()] for atom in atoms]
    walks = [[(-1, atom)] for atom in range(len(atoms))]
    table: dict[str, list[Any]] = {}
    for step in range(1, _STEPS + 1):
        walks = [[(at, to) for last, at in own for to in around[at] if to != last] for own in walks]
        lists = [sorted(elements[at] for _, at in own) or [0] for own in walks]
        table[f"AtomicNumber_list_{step}"] = lists
        table[f"AtomicNumber_count_{step}"] = [len(each) for each in lists]
    return table


def _morgan_bits(molecule: Any) -> list[int]:
    """Each atom's bit of the largest radius up to 3. A bit counts only at the least that has it."""
    tools = require("rdkit.Chem.rdFingerprintGenerator", "rdkit")
    found = tools.AdditionalOutput()
    found.AllocateBitInfoMap()
    tools.GetMorganGenerator(3, fpSize=_MORGAN_BITS).GetFingerprint(
        molecule, additionalOutput=found
    )
    by_radius = sorted(
        (radius, atom, bit)
        for bit, places in found.GetBitInfoMap().items()
        for atom, radius in places
        if radius == min(each for _, each in places)
    )
    bits = {atom: bit for _, atom, bit in by_radius}
    return [bits[atom] for atom in range(molecule.GetNumAtoms())]


def _chirality(molecule: Any) -> list[int]:
    """1 for no centre, 0 for one that is left open, and otherwise RDKit's tag plus 1."""
    chem = require("rdkit.Chem", "rdkit")
    ranks = chem.CanonicalRankAtoms(molecule, breakTies=False, includeChirality=False)
    values = []
    for atom in molecule.GetAtoms():
        unlike = len({ranks[other.GetIdx()] for other in atom.GetNeighbors()})
        is_centre = (
            atom.GetHybridization() == chem.HybridizationType.SP3
            and unlike == atom.GetDegree() >= 3
        )
        tag = int(atom.GetChiralTag())
        values.append((tag and tag + 1) if is_centre else 1)
    return values


def _face(atom: Any, before: int, after: int) -> int:
    """The side of its ring, 1 or -1, on which a centre has its heavier substituent; or 0."""
    tag = int(atom.GetChiralTag())
    around = [bond.GetOtherAtom(atom) for bond in atom.GetBonds()]
    outside = [other for other in around if other.GetIdx() not in (before, after)]
    is_fused = atom.GetOwningMol().GetRingInfo().NumAtomRings(atom.GetIdx()) > 1
    if tag not in (1, 2) or not outside or is_fused:
        return 0
    outside.sort(key=lambda other: -other.GetAtomicNum())
    wanted = [before, after, *(other.GetIdx() for other in outside)]
    places = [wanted.index(other.GetIdx()) for other in around]
    swaps = sum(first > second for first, second in combinations(places, 2))
    return 1 if (tag + swaps) % 2 else -1


def _ring_stereo(molecule: Any) -> list[int]:
    """For a ring's bond between two centres: the ring's size, negative unless they are cis."""
    values = [0] * molecule.GetNumBonds()
    for ring in molecule.GetRingInfo().AtomRings():
        size = len(ring)
        faces = [
            _face(molecule.GetAtomWithIdx(atom), ring[at - 1], ring[(at + 1) % size])
            for at, atom in enumerate(ring)
        ]
        for at in range(size):
            if sign := faces[at - 1] * faces[at]:
                values[molecule.GetBondBetweenAtoms(ring[at - 1], ring[at]).GetIdx()] = sign * size
    return values


def _graph(smiles: str) -> GraphArrays:
    with require("rdkit.rdBase", "rdkit").BlockLogs():
        molecule = require("rdkit.Chem", "rdkit").MolFromSmiles(smiles)
    atoms, bonds, rings = (
        list(molecule.GetAtoms()),
        list(molecule.GetBonds()),
        molecule.GetRingInfo(),
    )
    sizes = [sorted(rings.AtomRingSizes(atom.GetIdx())) for atom in atoms]
    elements = [atom.GetAtomicNum() for atom in atoms]
    of_atoms = {
        "AtomicNumber": elements,
        "Aromatic": [atom.GetIsAromatic() for atom in atoms],
        "Charge": [atom.GetFormalCharge() for atom in atoms],
        "Hcount": [atom.GetTotalNumHs() for atom in atoms],
        "Hybridization": [int(atom.GetHybridization()) for atom in atoms],
        "Chiral": _chirality(molecule),
        "MorganHash": _morgan_bits(molecule),
        "InRing": [bool(each) for each in sizes],
        "Ring_count": [len(each) for each in sizes],
        "RingSize_list": [each or [0] for each in sizes],
        "Concentration_norm": [1 / len(atoms)] * len(atoms),
        **{f"group_an{group}": [each == group for each in elements] for group in _GROUP_ELEMENTS},
        **_walk_features(atoms),
    }
    of_bonds: dict[str, list[Any]] = {
        "Order": [bond.GetBondTypeAsDouble() for bond in bonds],
        "Aromatic": [bond.GetIsAromatic() for bond in bonds],
        "Conjugated": [bond.GetIsConjugated() for bond in bonds],
        "InRing": [bond.IsInRing() for bond in bonds],
        "Stereo": [int(bond.GetStereo()) for bond in bonds],
        "RingStereo": _ring_stereo(molecule),
    }
    edges = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds]
    if len(atoms) == 1:  # mgktools gives a lone atom a loop, which its kernel's values include.
        edges, of_bonds = [(0, 0)], {name: [0] for name in of_bonds} | {"Order": [0.0]}
    return GraphArrays(len(atoms), edges, of_atoms, of_bonds)


def with_mgktools_features(molecules: Graphs, n_jobs: int | None) -> Graphs:
    """Of graphs from `from_smiles`, whose titles are their SMILES."""
    descriptions = molecules.descriptions
    graphs = joblib.Parallel(n_jobs)(joblib.delayed(_graph)(each.title) for each in descriptions)
    return Graphs(Storage(assemble(graphs, _LISTS)._storage.batch, descriptions))
