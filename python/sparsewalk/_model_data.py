"""Turns a user's molecules, tables and labels into a model's inputs and targets."""

import importlib.util
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import joblib
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets

from sparsewalk import _core
from sparsewalk._checks import Reals, reals
from sparsewalk._extras import require
from sparsewalk._rdkit import keeping_interrupts
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graph, Graphs, as_graphs
from sparsewalk.molecules import from_ase, from_conformers, from_rdkit, from_smiles

# Beyond this many, a table's columns of numbers are one input, whose name joins theirs.
_MOST_SINGLE_COLUMNS = 4
_JOINER = "|"
# Starting processes takes about as long as RDKit does for this many molecules.
_LEAST_SHARED_MOLECULES = 2048

Inputs = dict[str, Graphs | Reals]


class Reading(NamedTuple):
    """How a model's molecules become graphs."""

    explicit_hydrogens: bool = False
    geometry: bool = False
    cutoff: float | None = None
    weight: str = "tent"
    threads: int | None = None

    def native(self) -> _core.Reading:
        hydrogens, geometry, cutoff, weight, _ = self
        return _core.Reading(
            explicit_hydrogens=hydrogens, geometry=geometry, cutoff=cutoff, weight=weight
        )


class Target(NamedTuple):
    name: str
    values: Reals
    """NaN for a gap. With `classes`, they are positions in those."""
    classes: Sequence[Any] | NDArray[Any] = ()

    def native(self) -> tuple[str, _core.Array, list[str]]:
        return self.name, _core.Array(self.values), [str(each) for each in self.classes]


def _describe(smiles: Sequence[str]) -> list[list[float]]:
    """In the steps of lib/chem/rdkit.cpp."""
    chem, tools = require("rdkit.Chem", "rdkit"), require("rdkit.Chem.rdMolDescriptors", "rdkit")
    parts = [
        tools.Properties(_core.rdkit_properties()).ComputeProperties,
        tools.SlogP_VSA_,
        tools.SMR_VSA_,
        tools.PEOE_VSA_,
        tools.MQNs_,
    ]
    with require("rdkit.rdBase", "rdkit").BlockLogs():
        molecules = list(map(chem.MolFromSmiles, smiles))
    with keeping_interrupts():
        return [
            [] if each is None else [value for part in parts for value in part(each)]
            for each in molecules
        ]


def _processes(molecules: int, threads: int | None) -> int:
    """Python's RDKit has one thread, so many molecules are shared among processes."""
    return 1 if molecules < _LEAST_SHARED_MOLECULES else threads or joblib.cpu_count()


def _describe_twice(smiles: Sequence[str]) -> list[list[float]]:
    """From 2026 on, RDKit may catch Ctrl-C and give wrong values, which only a second run shows."""
    found = _describe(smiles)
    while repr(again := _describe(smiles)) != repr(found):  # As text, NaN equals itself.
        found = again
    return found


def _describe_all(threads: int | None, smiles: Sequence[str]) -> list[list[float]]:
    processes = _processes(len(smiles), threads)
    # If others do the work, Ctrl-C reaches this process and ends the call.
    describe = joblib.delayed(_describe if processes > 1 else _describe_twice)
    parts = (describe(smiles[at : at + 128]) for at in range(0, len(smiles), 128))
    return [row for part in joblib.Parallel(processes)(parts) for row in part]


@cache
def toolkit(threads: int | None) -> _core.Toolkit:
    if importlib.util.find_spec("rdkit") is None:
        return _core.Toolkit("", None)
    return _core.Toolkit(require("rdkit", "rdkit").__version__, partial(_describe_all, threads))


def graphs_of(items: Any, reading: Reading) -> Graphs | None:
    """None if they are numbers. The first item that is not missing decides."""
    if isinstance(items, Graphs | Graph):
        return as_graphs(items)
    if getattr(getattr(items, "dtype", None), "kind", "O") not in "OUT":
        return None
    is_one = isinstance(items, str) or hasattr(items, "GetAtoms") or hasattr(items, "pbc")
    items = [items] if is_one else list(items)
    first = next((each for each in items if not _is_gap(each)), None)
    if isinstance(first, Graph):
        return as_graphs(items)
    if hasattr(first, "pbc"):
        return from_ase(items, cutoff=reading.cutoff, weight=reading.weight)
    if hasattr(first, "GetAtoms") and reading.geometry:
        return from_conformers(items, cutoff=reading.cutoff, weight=reading.weight)
    n_jobs = _processes(len(items), reading.threads)
    if hasattr(first, "GetAtoms"):
        return from_rdkit(items, explicit_hydrogens=reading.explicit_hydrogens, n_jobs=n_jobs)
    if not isinstance(first, str):
        return None
    if reading.geometry:
        raise InvalidInputError("the model takes molecules in 3D, and a SMILES has no coordinates")
    return from_smiles(items, explicit_hydrogens=reading.explicit_hydrogens, n_jobs=n_jobs)


def _is_gap(value: Any) -> bool:
    is_nan = isinstance(value, float | np.floating) and bool(np.isnan(value))
    return value is None or is_nan or type(value).__name__ in ("NAType", "MaskedConstant")


def columns_of(X: Any) -> dict[str, Any] | None:
    """None unless it is a table."""
    if (isinstance(X, Mapping) and not issparse(X)) or hasattr(X, "columns"):
        return {str(name): X[name] for name in getattr(X, "columns", X)}
    return None


def _converted(name: str, values: Any, reading: Reading) -> Graphs | Reals:
    try:
        graphs = graphs_of(values, reading)
    except InvalidInputError as cause:
        cause.args = (f"the input {name!r}: {cause}",)
        raise
    if graphs is not None:
        return graphs
    numbers = reals(f"the input {name!r}", values)
    return numbers[:, None] if numbers.ndim == 1 else numbers


def _only_input(X: Any, reading: Reading) -> Inputs:
    if not hasattr(X, "shape") and hasattr(X, "__array__") and not isinstance(X, Graphs):
        X = np.asarray(X)
    is_column = getattr(X, "shape", ())[1:] == (1,) and isinstance(X, np.ndarray)
    graphs = graphs_of(X[:, 0] if is_column else X, reading) if X is not None else None
    if graphs is not None:
        return {"graphs": graphs}
    return {"numbers": check_array(X, dtype=np.float64, order="C", input_name="X")}


def training_inputs(X: Any, reading: Reading) -> Inputs:
    columns = columns_of(X)
    if columns is None:
        return _only_input(X, reading)
    inputs = {name: _converted(name, values, reading) for name, values in columns.items()}
    single = [name for name, each in inputs.items() if getattr(each, "shape", ())[1:] == (1,)]
    if len(single) > _MOST_SINGLE_COLUMNS:
        inputs[_JOINER.join(single)] = np.hstack([inputs.pop(name) for name in single])
    return inputs


def query_inputs(X: Any, names: Sequence[str], reading: Reading) -> Inputs:
    """Only the columns that the model needs are read."""
    columns = columns_of(X)
    if columns is None:
        return _only_input(X, reading)
    if names == ["numbers"] and "numbers" not in columns:
        return _only_input(np.column_stack(list(columns.values())), reading)
    if len(names) == 1 and names[0] not in columns:
        alike = [name for name in columns if name.lower() == "smiles" or len(columns) == 1]
        if alike:
            columns[names[0]] = columns[alike[0]]
    inputs = {}
    for name in names:
        parts = [name] if name in columns else name.split(_JOINER)
        if missing := [part for part in parts if part not in columns]:
            raise InvalidInputError(f"the model needs the column {missing[0]!r}, and X lacks it")
        values = [_converted(part, columns[part], reading) for part in parts]
        inputs[name] = values[0] if len(values) == 1 else np.hstack(values)
    return inputs


def native_inputs(inputs: Inputs) -> "list[_core._Input]":
    return [
        (name, each._on(None), None, 1)
        if isinstance(each, Graphs)
        else (name, None, _core.Array(np.ravel(each)), each.shape[-1])
        for name, each in inputs.items()
    ]


def _target(name: str, column: Any, has_classes: bool) -> Target:
    is_known = np.array([not _is_gap(each) for each in column], bool)
    known = np.asarray([each for each, keep in zip(column, is_known, strict=True) if keep])
    values = np.full(len(is_known), np.nan)
    if known.dtype.kind == "c":
        raise InvalidInputError(f"Complex data not supported, in the target {name!r}")
    if not has_classes:
        values[is_known] = reals(f"the target {name!r}", known)
        return Target(name, values)
    check_classification_targets(known)
    classes, values[is_known] = np.unique(known, return_inverse=True)
    return Target(name, values, classes)


def targets_of(y: Any, has_classes: bool) -> tuple[list[Target], bool]:
    """And whether `y` is one vector."""
    if y is None:
        raise InvalidInputError("a model requires y to be passed, but the target y is None")
    columns = columns_of(y)
    if columns is not None:
        return [_target(name, each, has_classes) for name, each in columns.items()], False
    # A list keeps its objects, or a gap among words would become the word "nan".
    table = np.array(y, object) if isinstance(y, list | tuple) else np.asanyarray(y)
    if table.ndim == 1:
        return [_target(str(getattr(y, "name", None) or "target"), table, has_classes)], True
    if table.ndim != 2:
        raise InvalidInputError(f"y must be a vector or a matrix, not of shape {table.shape}")
    return [_target(f"target{at}", each, has_classes) for at, each in enumerate(table.T)], False
