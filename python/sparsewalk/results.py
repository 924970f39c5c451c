"""What a model says of its own quality, and of single predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparsewalk import _core
from sparsewalk._checks import Integers, Reals
from sparsewalk._extras import require
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graphs


@dataclass(frozen=True)
class Validation:
    """What each row of one target gets when it is held out. A row that got nothing has NaN."""

    target: str
    measured: Reals
    """For classes, this and `predicted` are positions in `classes`."""
    predicted: Reals
    outliers: Integers
    """The rows that are more than 4 deviations off, or whose class got under 1%; worst first."""
    deviation: Reals | None = None
    rmse: float | None = None
    mae: float | None = None
    coverage: float | None = None
    """The share of the rows that lie within their 95% interval."""
    classes: NDArray[Any] | None = None
    probabilities: Reals | None = None
    accuracy: float | None = None
    auc: float | None = None

    def plot(self, axes: Any = None) -> Any:
        """Draws predictions against measurements, and gives Matplotlib's axes."""
        if axes is None:
            axes = require("matplotlib.pyplot", "plots").gca()
        if self.probabilities is not None and self.classes is not None:
            for at, label in enumerate(self.classes):
                chances = self.probabilities[self.measured == at, at]
                axes.hist(chances, np.linspace(0, 1, 21), alpha=0.6, label=str(label))
            axes.set(xlabel="probability given to the measured class", ylabel="rows")
            axes.legend(title=self.target)
            return axes
        axes.errorbar(self.measured, self.predicted, self.deviation, fmt=".", elinewidth=0.3)
        axes.plot(self.measured[self.outliers], self.predicted[self.outliers], "ro", mfc="none")
        axes.axline((np.nanmean(self.measured),) * 2, slope=1, color="grey", linewidth=0.8)
        axes.set(xlabel=f"measured {self.target}", ylabel="predicted")
        axes.set_title(f"RMSE {self.rmse:.3g}")
        return axes


@dataclass(frozen=True)
class Explanation:
    """Why one row gets its prediction. For classes, `value` is the likeliest one's score."""

    value: float
    parts_by_input: dict[str, Reals]
    """For each input of graphs, the part of `value` that comes from each vertex."""
    rest: float
    """The part that belongs to no vertex: the targets' mean, and the terms with no graph kernel."""
    rows: Integers
    """The training rows that weighed most."""
    weights: Reals
    graphs: dict[str, Graphs]
    """The row's own graph, for each input."""
    neighbours: dict[str, Graphs]
    """The graphs of those training rows."""

    @property
    def parts(self) -> Reals:
        """Those of the first input of graphs."""
        return self.parts_by_input[self._input(None)]

    def neighbour_smiles(self, input: str | None = None) -> list[str]:
        """Without stereochemistry."""
        chem = require("rdkit.Chem", "rdkit")
        return [chem.MolToSmiles(each) for each in _molecules(self.neighbours[self._input(input)])]

    def draw(self, input: str | None = None, size: tuple[int, int] = (450, 320)) -> str:
        """The molecule as SVG. Red atoms raise the value, and blue ones lower it."""
        name = self._input(input)
        (molecule,), parts = _molecules(self.graphs[name]), self.parts_by_input[name]
        if len(parts) != molecule.GetNumAtoms():
            parts = parts[self.graphs[name][0].arrays().vertex_features["element"] != 1]
        strengths = parts / max(np.abs(parts).max(), np.finfo(float).tiny)
        colours = {
            atom: (1 + 0.7 * min(each, 0), 1 - 0.7 * abs(each), 1 - 0.7 * max(each, 0))
            for atom, each in enumerate(strengths.tolist())
        }
        for atom, part in zip(molecule.GetAtoms(), parts, strict=False):
            atom.SetProp("atomNote", f"{part:+.2g}")
        canvas = require("rdkit.Chem.Draw.rdMolDraw2D", "rdkit").MolDraw2DSVG(*size)
        legend = f"{self.value:.3g}, of which {self.rest:.3g} belongs to no atom"
        canvas.DrawMolecule(molecule, list(colours), [], colours, legend=legend)
        canvas.FinishDrawing()
        return str(canvas.GetDrawingText())

    def _repr_svg_(self) -> str | None:
        try:
            return self.draw()
        except (InvalidInputError, ImportError):
            return None

    def _input(self, name: str | None) -> str:
        if name is None and self.graphs:
            return next(iter(self.graphs))
        if name not in self.graphs:
            raise InvalidInputError(f"the inputs of graphs are {list(self.graphs)}, not {name!r}")
        return name


def _molecules(graphs: Graphs) -> list[Any]:
    chem = require("rdkit.Chem", "rdkit")
    molecules = [
        chem.MolFromSmiles(each, sanitize=False) for each in _core.to_smiles(graphs._on(None))
    ]
    for each in molecules:
        chem.SanitizeMol(each, catchErrors=True)
    return molecules
