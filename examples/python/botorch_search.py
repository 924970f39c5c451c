"""Bayesian optimisation over a table of molecules with BoTorch: botorch_search.py TABLE TARGET"""

import csv
import sys

import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition import LogExpectedImprovement
from botorch.models import SingleTaskGP
from gpytorch.kernels import ScaleKernel
from gpytorch.mlls import ExactMarginalLogLikelihood

import sparsewalk as sw
from sparsewalk.torch import GraphKernel

with open(sys.argv[1], newline="") as file:
    rows = list(csv.DictReader(file))
molecules = sw.from_smiles(row["smiles"] for row in rows)
device = "cuda" if torch.cuda.is_available() and sw.gpu_count() else "cpu"
values = torch.tensor(
    [[float(row[sys.argv[2]])] for row in rows], dtype=torch.float64, device=device
)
positions = torch.arange(len(rows), dtype=torch.float64, device=device)[:, None]
# A line search needs more digits than single precision has.
kernel = sw.MarginalizedKernel(
    "kronecker_delta(element, 0.5)", "kronecker_delta(order, 0.5)", 0.05, precision="double"
)

measured = list(range(0, len(rows), len(rows) // 6))
for _ in range(8):
    # The kernel is not normalised, so the scale starts at the inverse of its size.
    covariance = ScaleKernel(GraphKernel(kernel, molecules))
    covariance.outputscale = 1 / kernel.diag(molecules[measured]).mean()
    model = SingleTaskGP(positions[measured], values[measured], covar_module=covariance)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    with torch.no_grad():
        gains = LogExpectedImprovement(model, values[measured].max())(positions[:, None])
    gains[measured] = -torch.inf
    measured.append(int(gains.argmax()))

best = max(measured, key=lambda row: float(values[row]))
print(f"After {len(measured)} of {len(rows)} measurements, the best is {rows[best]['smiles']}")
print(f"It has {float(values[best]):g}, and the table's highest is {float(values.max()):g}")
