"""The kernel for GPyTorch. It is skipped without that."""

import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import SOURCE, central_differences, gram, small_kernel

torch = pytest.importorskip("torch")
gpytorch = pytest.importorskip("gpytorch")
GraphKernel = pytest.importorskip("sparsewalk.torch").GraphKernel


def positions(values, backend):
    return torch.tensor(values, dtype=torch.float64, device=backend)[..., None]


def test_torch_values_and_gradients_match_a_dense_solve(backend, graphs, plain_graphs):
    kernel = GraphKernel(small_kernel(), graphs).to(backend)
    rows, columns = [3, 5, 3, 9], [5, 2, 7]
    weights = np.random.default_rng(0).normal(size=(4, 3))
    values = kernel(positions(rows, backend), positions(columns, backend)).to_dense()
    assert values.device.type == backend
    (values * values.new_tensor(weights)).sum().backward()

    def exact(theta):
        parameters = dict(zip(("q", "h", "scale"), np.exp(theta), strict=True))
        return gram(*([plain_graphs[at] for at in side] for side in (rows, columns)), **parameters)

    theta = small_kernel().theta
    assert_allclose(values.numpy(force=True), exact(theta), rtol=2e-6)
    (stretch,) = torch.autograd.grad(kernel.theta.sum(), kernel.raw_theta)
    slopes = central_differences(lambda moved: (exact(moved) * weights).sum(), theta)
    assert_allclose((kernel.raw_theta.grad / stretch).numpy(force=True), slopes, rtol=1e-4)


def test_torch_batches_and_diagonals(backend, graphs, plain_graphs):
    kernel, whole = GraphKernel(small_kernel(), graphs).to(backend), gram(plain_graphs)
    chosen = np.random.default_rng(1).permutation(24).reshape(8, 3)
    x = positions(chosen, backend)
    expected = whole[chosen[:, :, None], chosen[:, None, :]]
    found = kernel(x).to_dense()
    assert_allclose(found.numpy(force=True), expected, rtol=2e-6)
    assert_allclose(kernel(x, diag=True).numpy(force=True), whole[chosen, chosen], rtol=2e-6)
    (of_batch,) = torch.autograd.grad(found.sum(), kernel.raw_theta)
    (one_by_one,) = torch.autograd.grad(
        sum(kernel(each).to_dense().sum() for each in x), kernel.raw_theta
    )
    assert_allclose(of_batch.cpu(), one_by_one.cpu(), rtol=1e-5)
    for wrong in (0.5, -1, 24):
        with pytest.raises(ValueError, match="is no position among the 24 graphs"):
            kernel(positions([wrong], backend)).to_dense()


def test_botorch_fits_the_kernel(backend, graphs, targets):
    botorch = pytest.importorskip("botorch")
    kernel = GraphKernel(small_kernel(normalize=True), graphs)
    x, y = positions(range(24), backend), positions(targets, backend)
    model = botorch.models.SingleTaskGP(x, y, covar_module=gpytorch.kernels.ScaleKernel(kernel))
    likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    before = likelihood(model(x), model.train_targets).item()
    botorch.fit_gpytorch_mll(likelihood).train()
    assert likelihood(model(x), model.train_targets).item() > before + 0.1
    assert np.abs(kernel.kernel.theta - small_kernel().theta).max() > 0.1


def test_the_botorch_example_finds_the_highest_boiling_point():
    pytest.importorskip("botorch")
    pytest.importorskip("rdkit")
    arguments = SOURCE / "examples/python/botorch_search.py", SOURCE / "examples/boiling_points.csv"
    printed = subprocess.check_output([sys.executable, *arguments, "boiling_point"], text=True)
    assert re.search(r"It has (\S+), and the table's highest is \1$", printed)
