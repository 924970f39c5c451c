"""Takes atoms and bonds from RDKit, in the steps of lib/chem/rdkit.cpp. C++ does the rest."""

import re
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import joblib

from sparsewalk._extras import require

FeatureFunctions = Mapping[str, Callable[[Any], Any]]

# About a second. Labelling a highly symmetric cage could otherwise take for ever.
_CIP_ITERATIONS = 1_250_000
_MOLECULES_A_JOB = 500
# A SMILES has no stereochemistry without these or "@".
_BOND_SIGNS = re.compile(r"[/\\|]")


class Molecule(NamedTuple):
    """The members of `parsed_molecule`, which says what they hold."""

    fault: str = ""
    is_odd: bool = False
    symbols: Sequence[str] = ()
    elements: Sequence[int] = ()
    charges: Sequence[int] = ()
    hydrogens: Sequence[int] = ()
    rings: Sequence[Sequence[int]] = ()
    positions: Sequence[Sequence[float]] = ()
    bond_begins: Sequence[int] = ()
    bond_ends: Sequence[int] = ()
    bond_types: Sequence[int] = ()
    conjugated: Sequence[int] = ()
    atom_labels: str = ""
    bond_labels: str = ""


class Taken(NamedTuple):
    molecule: Molecule
    atom_values: Mapping[str, list[Any]] = {}
    bond_values: Mapping[str, list[Any]] = {}


@contextmanager
def keeping_interrupts() -> Iterator[None]:
    """From 2025.09 on, RDKit may leave its own handler of Ctrl-C in place of Python's."""
    try:
        yield
    finally:
        own = signal.getsignal(signal.SIGINT)
        if own is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, own)


def _labels(items: list[Any]) -> str:
    return "".join(each.GetProp("_CIPCode") if each.HasProp("_CIPCode") else " " for each in items)


@dataclass(frozen=True)
class Converter:
    explicit_hydrogens: bool
    geometry: bool
    atom_features: FeatureFunctions
    bond_features: FeatureFunctions

    def convert_all(self, sources: Sequence[Any], notation: str, n_jobs: int | None) -> list[Taken]:
        """`notation` is smiles, molfile or mol2 for texts, and mol for RDKit's own molecules."""
        chem = require("rdkit.Chem", "rdkit")
        if joblib.effective_n_jobs(n_jobs) == 1 or len(sources) <= _MOLECULES_A_JOB:
            return self._convert_part(sources, notation)
        if notation == "mol":  # A plain pickle would drop what the user's functions may read.
            sources = [each.ToBinary(chem.PropertyPickleOptions.AllProps) for each in sources]
        jobs = (
            joblib.delayed(self._convert_part)(sources[at : at + _MOLECULES_A_JOB], notation)
            for at in range(0, len(sources), _MOLECULES_A_JOB)
        )
        return [each for part in joblib.Parallel(n_jobs)(jobs) for each in part]

    def _convert_part(self, sources: Sequence[Any], notation: str) -> list[Taken]:
        chem = require("rdkit.Chem", "rdkit")
        with require("rdkit.rdBase", "rdkit").BlockLogs():
            return [self._convert(chem, source, notation) for source in sources]

    def _convert(self, chem: Any, source: Any, notation: str) -> Taken:
        if source == "":
            return Taken(Molecule())
        is_smiles = notation == "smiles"
        has_bond_stereo = not self.geometry and (not is_smiles or bool(_BOND_SIGNS.search(source)))
        has_stereo = has_bond_stereo or (is_smiles and "@" in source)
        try:
            whole, is_odd = self._sanitized(chem, source, notation)
            if has_stereo:
                _label_stereo(chem, whole, notation)
            if self.explicit_hydrogens:
                whole = chem.AddHs(whole)
                chem.GetSymmSSSR(whole)
        except (ValueError, RuntimeError) as cause:
            return Taken(Molecule(fault=str(cause).strip()))
        atoms = list(map(whole.GetAtomWithIdx, range(whole.GetNumAtoms())))
        bonds = list(map(whole.GetBondWithIdx, range(whole.GetNumBonds())))
        is_3d = self.geometry and whole.GetNumConformers() > 0 and whole.GetConformer().Is3D()
        # Tuples of numbers, unlike lists, cost the garbage collector nothing.
        molecule = Molecule(
            is_odd=is_odd,
            symbols=_symbols(atoms) if notation in ("molfile", "mol2") else (),
            elements=tuple(map(chem.Atom.GetAtomicNum, atoms)),
            charges=tuple(map(chem.Atom.GetFormalCharge, atoms)),
            hydrogens=tuple(map(chem.Atom.GetTotalNumHs, atoms, repeat(True))),
            rings=whole.GetRingInfo().AtomRings(),
            positions=whole.GetConformer().GetPositions().tolist() if is_3d else (),
            bond_begins=tuple(map(chem.Bond.GetBeginAtomIdx, bonds)),
            bond_ends=tuple(map(chem.Bond.GetEndAtomIdx, bonds)),
            bond_types=tuple(map(chem.Bond.GetBondType, bonds)),
            conjugated=tuple(map(chem.Bond.GetIsConjugated, bonds)),
            atom_labels=_labels(atoms) if has_stereo else "",
            bond_labels=_labels(bonds) if has_bond_stereo else "",
        )
        return Taken(
            molecule,
            {name: list(map(value, atoms)) for name, value in self.atom_features.items()},
            {name: list(map(value, bonds)) for name, value in self.bond_features.items()},
        )

    def _sanitized(self, chem: Any, source: Any, notation: str) -> tuple[Any, bool]:
        """A drawing may fail the checks that a SMILES must pass, so it is tried without them."""
        flags = chem.SanitizeFlags
        steps = flags.SANITIZE_ALL
        checks = [flags.SANITIZE_KEKULIZE, flags.SANITIZE_PROPERTIES]
        while True:
            drawn = _parse(chem, source, notation)
            if drawn is None:
                raise ValueError("its syntax is wrong: RDKit cannot parse it")
            if not (self.explicit_hydrogens or self.geometry):
                drawn = _with_hydrogens_counted(chem, drawn)
            try:
                chem.SanitizeMol(drawn, steps)
                return drawn, steps != flags.SANITIZE_ALL
            except chem.MolSanitizeException:
                if notation in ("smiles", "mol") or not checks:
                    raise
                steps ^= checks.pop()


def _parse(chem: Any, source: Any, notation: str) -> Any:
    """As it is drawn, with nothing perceived yet."""
    if notation == "mol":
        return chem.Mol(source)
    if notation == "molfile":
        return chem.MolFromMolBlock(source, sanitize=False, removeHs=False, strictParsing=False)
    if notation == "mol2":
        return chem.MolFromMol2Block(source, sanitize=False, removeHs=False)
    return chem.MolFromSmiles(source, _smiles_options(chem))


@cache
def _smiles_options(chem: Any) -> Any:
    options = chem.SmilesParserParams()
    # With `parseName`, all that follows a stray blank would be dropped.
    options.sanitize = options.removeHs = options.parseName = False
    return options


def _with_hydrogens_counted(chem: Any, drawn: Any) -> Any:
    if drawn.GetNumHeavyAtoms() == drawn.GetNumAtoms():
        return drawn
    options = chem.RemoveHsParameters()
    options.removeIsotopes = options.removeDefiningBondStereo = True
    options.removeDummyNeighbors = options.removeNontetrahedralNeighbors = True
    options.showWarnings = options.removeHydrides = False
    return chem.RemoveHs(drawn, options, sanitize=False)


def _label_stereo(chem: Any, whole: Any, notation: str) -> None:
    if notation == "mol2":
        chem.DetectBondStereochemistry(whole)
    if notation != "mol":
        chem.AssignStereochemistry(whole, cleanIt=True, force=True)
    labeller = require("rdkit.Chem.rdCIPLabeler", "rdkit")
    while True:
        with keeping_interrupts():
            labeller.AssignCIPLabels(whole, maxRecursiveIterations=_CIP_ITERATIONS)
        if whole.HasProp("_CIPComputed"):
            return
        signal.raise_signal(signal.SIGINT)  # RDKit caught Ctrl-C, and left some labels out.


def _symbols(atoms: list[Any]) -> list[str]:
    return [
        atom.GetSmarts() if atom.HasQuery() else atom.GetProp("dummyLabel")
        for atom in atoms
        if atom.HasQuery() or atom.HasProp("dummyLabel")
    ]
