"""Learns the atomization energies of QM7 from 3D structures, with every fourth one held out."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline

import sparsewalk as sw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("molecules", type=Path, help="an XYZ file with a frame for each molecule")
parser.add_argument("energies", type=Path, help="a line for each, with kcal/mol in column 2")
parser.add_argument("--every", type=int, default=1, help="take a sample, as a small CPU needs")
parser.add_argument("--plot", type=Path, default="qm7.png")
options = parser.parse_args()

graphs = sw.read_graphs(options.molecules)[:: options.every]
energies = np.loadtxt(options.energies, usecols=1)[:: options.every]
held_out = np.arange(len(graphs)) % 4 == 0

kernel = sw.presets.molecules_3d(progress=True)
model = make_pipeline(sw.GramTransformer(kernel), KernelRidge(kernel="precomputed", alpha=1e-3))
model.fit(graphs[~held_out], energies[~held_out])
errors = model.predict(graphs[held_out]) - energies[held_out]
summary = f"mean absolute error: {np.abs(errors).mean():.2f} kcal/mol"
print(summary)

figure, axes = plt.subplots(figsize=(5, 4), layout="constrained")
axes.scatter(energies[held_out], errors, s=6, alpha=0.5)
axes.set(
    title=f"QM7, {summary}",
    xlabel="atomization energy (kcal/mol)",
    ylabel="error of the prediction (kcal/mol)",
)
figure.savefig(options.plot)
