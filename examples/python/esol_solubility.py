"""Predicts ESOL's solubilities from SMILES, with uncertainties and each atom's contribution."""

import argparse
import csv
import io
import resource
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, WhiteKernel
from sklearn.model_selection import GroupKFold

import sparsewalk as sw

Reals = NDArray[np.float64]

DRAWN = "CC(C)Cc1ccc(cc1)C(C)C(=O)O"  # Ibuprofen.


def fit(graphs: sw.Graphs, solubilities: Reals, iterations: int) -> GaussianProcessRegressor:
    kernel = ConstantKernel(10) * sw.presets.molecules_2d(
        normalize=False, start="1 / sqrt(n)"
    ) + WhiteKernel(0.1, (1e-3, 10))
    started = time.perf_counter()
    found = sw.fit_hyperparameters(
        kernel, graphs, solubilities, normalize_y=True, max_iterations=iterations
    )
    print(
        f"fitted {kernel.n_dims} hyperparameters on {len(graphs)} molecules "
        f"in {time.perf_counter() - started:.1f} s and {found.evaluations} evaluations"
    )
    model = GaussianProcessRegressor(found.kernel, optimizer=None, normalize_y=True)
    return model.fit(graphs, solubilities)


def draw(smiles: str, parts: Reals) -> Reals:
    """Blue atoms raise the solubility and red ones lower it, compared with the molecule's mean."""
    molecule = Chem.MolFromSmiles(smiles)
    gaps = parts - parts.mean()
    shades = plt.get_cmap("RdBu")(0.5 + 0.3 * gaps / np.abs(gaps).max())
    for atom, part in zip(molecule.GetAtoms(), parts, strict=True):
        atom.SetProp("atomNote", f"{part:+.2f}")
    drawer = rdMolDraw2D.MolDraw2DCairo(700, 500)
    drawer.drawOptions().useBWAtomPalette()
    colours = {atom: tuple(shade[:3]) for atom, shade in enumerate(shades)}
    drawer.DrawMolecule(
        molecule, highlightAtoms=list(colours), highlightAtomColors=colours, highlightBonds=[]
    )
    drawer.FinishDrawing()
    return np.asarray(plt.imread(io.BytesIO(drawer.GetDrawingText())), np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="MoleculeNet's delaney-processed.csv")
    parser.add_argument("--every", type=int, default=1, help="take a sample, as a small CPU needs")
    parser.add_argument("--iterations", type=int, default=100, help="the most for each fit")
    parser.add_argument("--plot", type=Path, default="esol.png")
    options = parser.parse_args()

    with options.table.open(newline="") as file:
        rows = list(csv.DictReader(file))[:: options.every]
    graphs = sw.from_smiles(row["smiles"] for row in rows)
    measured = np.array([float(row["measured log solubility in mols per litre"]) for row in rows])

    # A molecule that is listed twice stays in one fold, and each fold fits its own hyperparameters.
    molecules = [Chem.CanonSmiles(row["smiles"].strip()) for row in rows]
    predicted, deviations = np.empty((2, len(rows)))
    for train, test in GroupKFold(5, shuffle=True, random_state=0).split(
        measured, groups=molecules
    ):
        model = fit(graphs[train], measured[train], options.iterations)
        predicted[test], deviations[test] = model.predict(graphs[test], return_std=True)
    errors = predicted - measured
    rmse = np.sqrt(np.mean(errors**2))
    print(f"cross-validated RMSE: {rmse:.3f}; mean absolute error: {np.abs(errors).mean():.3f}")
    print(f"within the 95% interval: {np.mean(np.abs(errors) < 1.96 * deviations):.1%}")

    model = fit(graphs, measured, options.iterations)
    (parts,) = sw.attribute_to_vertices(model, sw.from_smiles(DRAWN))
    print(f"peak host memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")

    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
    left.errorbar(measured, predicted, deviations, fmt="o", markersize=2, elinewidth=0.3, alpha=0.6)
    left.axline((0, 0), slope=1, color="black", linewidth=0.6)
    left.set(
        title=f"ESOL: RMSE {rmse:.2f}",
        xlabel="measured log solubility (mol/L)",
        ylabel="predicted, with one standard deviation",
    )
    right.imshow(draw(DRAWN, parts))
    right.set_title(f"Ibuprofen: the atoms sum to {parts.sum():.2f}")
    right.axis("off")
    figure.savefig(options.plot)


if __name__ == "__main__":
    main()
