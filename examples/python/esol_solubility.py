"""Predicts ESOL's solubilities from SMILES, with deviations and each atom's part."""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt

import sparsewalk as sw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("table", type=Path, help="MoleculeNet's delaney-processed.csv")
parser.add_argument("--every", type=int, default=1, help="take a sample")
parser.add_argument("--plot", type=Path, default="esol.png", help="an .svg goes beside it")
options = parser.parse_args()

with options.table.open(newline="") as file:
    rows = list(csv.DictReader(file))[:: options.every]
smiles = [row["smiles"] for row in rows]
measured = [float(row["measured log solubility in mols per litre"]) for row in rows]

model = sw.GraphRegressor(progress=True)
held_out = model.cross_validate(smiles, measured)
print(f"RMSE: {held_out.rmse:.3f}; within the 95% interval: {held_out.coverage:.1%}")
figure, axes = plt.subplots(figsize=(5, 4), layout="constrained")
held_out.plot(axes).set_xlabel("measured log solubility (mol/L)")
figure.savefig(options.plot)

(ibuprofen,) = model.fit(smiles, measured).explain("CC(C)Cc1ccc(cc1)C(C)C(=O)O")
options.plot.with_suffix(".svg").write_text(ibuprofen.draw())
