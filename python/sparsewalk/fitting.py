"""Fits the hyperparameters of a Gaussian process without storing the Gram matrix's gradient."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy.optimize
from numpy.typing import ArrayLike
from sklearn.gaussian_process.kernels import Exponentiation, Kernel, Product, Sum

from sparsewalk import _backends, _core
from sparsewalk._checks import Reals, choose, reals, whole_number
from sparsewalk.errors import ConvergenceError, InvalidInputError
from sparsewalk.graphs import Graphs, GraphsLike, as_graphs
from sparsewalk.kernel import MarginalizedKernel

# From the derivatives of a loss by a Gram matrix's entries, to those by the kernel's theta.
_Contraction = Callable[[Reals], Reals]
# From a Gram matrix and the targets, to a loss and those derivatives.
_Objective = Callable[[Reals, Reals], tuple[float, Reals]]


@dataclass(frozen=True)
class FitResult:
    """What `fit_hyperparameters` found."""

    kernel: Kernel
    """A copy with the best hyperparameters, for `GaussianProcessRegressor(optimizer=None)`."""
    loss: float
    """Minus the log likelihood a target, or the mean squared error; after `normalize_y`."""
    evaluations: int
    converged: bool
    message: str
    """Why the optimiser stopped."""


def _gram(kernel: Kernel, graphs: Graphs) -> tuple[Reals, _Contraction]:
    if kernel.n_dims == 0:
        return kernel(graphs), lambda _: np.zeros(0)
    if isinstance(kernel, MarginalizedKernel):
        return kernel(graphs), lambda slopes: kernel.contract_gradient(graphs, None, slopes)
    if isinstance(kernel, Exponentiation):
        base, inner = _gram(kernel.kernel, graphs)
        power = kernel.exponent
        return base**power, lambda slopes: inner(slopes * power * base ** (power - 1))
    if isinstance(kernel, Sum | Product):
        (left, of_left), (right, of_right) = _gram(kernel.k1, graphs), _gram(kernel.k2, graphs)
        if isinstance(kernel, Sum):
            return left + right, lambda slopes: np.append(of_left(slopes), of_right(slopes))
        return left * right, lambda slopes: np.append(
            of_left(slopes * right), of_right(slopes * left)
        )
    return kernel(graphs), lambda slopes: np.tensordot(
        slopes, kernel(graphs, eval_gradient=True)[1]
    )


def _solved(gram: Reals, targets: Reals) -> tuple[float, Reals, Reals]:
    """Minus the log likelihood, its derivatives, and the inverse times the targets."""
    lent = (_core.Array(np.ascontiguousarray(each)) for each in (gram, targets.T))
    found = _core.likelihood_of(_backends.executor(None, None), *lent)
    if found is None:
        raise InvalidInputError(
            "the Gram matrix is not positive definite; raise alpha, or add a WhiteKernel"
        )
    return found[0], found[1].to_numpy(), found[2].to_numpy().T


def _likelihood(gram: Reals, targets: Reals) -> tuple[float, Reals]:
    loss, slopes, _ = _solved(gram, targets)
    slopes /= targets.size
    return loss / targets.size, slopes


def _leave_one_out(gram: Reals, targets: Reals) -> tuple[float, Reals]:
    """A left-out target's error is its weight over its diagonal entry of the inverse."""
    _, of_likelihood, weights = _solved(gram, targets)
    inverse = (2 * of_likelihood + weights @ weights.T) / targets.shape[1]
    diagonal = inverse.diagonal()[:, None]
    errors = weights / diagonal
    by_weights = 2 * errors / (diagonal * targets.size)
    by_diagonal = np.sum(by_weights * errors, axis=1)
    slopes = (inverse * by_diagonal) @ inverse
    slopes -= (inverse @ by_weights) @ weights.T
    return float(np.mean(errors**2)), slopes


def _targets(y: ArrayLike, size: int, normalize: bool) -> Reals:
    targets = reals("the targets", y)
    if targets.ndim not in (1, 2) or len(targets) != size or targets.size == 0:
        raise InvalidInputError(f"{size} graphs do not fit targets of shape {targets.shape}")
    targets = targets.reshape(size, -1)
    bad = np.flatnonzero(~np.isfinite(targets).all(axis=1))
    if len(bad):
        raise InvalidInputError(f"the target of graph {bad[0]} is not finite")
    if not normalize:
        return targets
    spread = targets.std(axis=0)
    return np.asarray((targets - targets.mean(axis=0)) / np.where(spread > 0, spread, 1))


def _evaluate(
    kernel: Kernel, graphs: Graphs, targets: Reals, alpha: Reals, objective: _Objective
) -> tuple[float, Reals]:
    gram, contract = _gram(kernel, graphs)
    gram[np.diag_indices_from(gram)] += alpha
    loss, slopes = objective(gram, targets)
    return loss, contract(slopes)


def fit_hyperparameters(
    kernel: Kernel,
    X: GraphsLike,
    y: ArrayLike,
    *,
    objective: Literal["likelihood", "leave_one_out"] = "likelihood",
    alpha: ArrayLike = 1e-10,
    normalize_y: bool = False,
    max_iterations: int = 100,
    tolerance: float = 1e-5,
    callback: Callable[[Kernel, float], object] | None = None,
) -> FitResult:
    """Minimises a Gaussian process's loss over `kernel.theta`, within its bounds, by L-BFGS-B.

    `kernel` is a `MarginalizedKernel`, or sums, products and powers of such and of scikit-learn's
    `ConstantKernel` and `WhiteKernel`. `alpha` and `normalize_y` are `GaussianProcessRegressor`'s.
    Memory is a few Gram matrices, however many hyperparameters there are.

    It stops when an iteration gains less than `tolerance` times the larger of the loss and 1.
    `callback` gets each kernel that was tried, with its loss. The leave-one-out error does not
    depend on the scale of the covariance, so only the likelihood fits the uncertainty.
    """
    loss_of = choose(
        "objective", objective, {"likelihood": _likelihood, "leave_one_out": _leave_one_out}
    )
    graphs = as_graphs(X)
    targets = _targets(y, len(graphs), normalize_y)
    noise = reals("alpha", alpha)
    if noise.shape not in ((), (1,), (len(graphs),)):
        raise InvalidInputError(f"{len(graphs)} graphs do not fit an alpha of shape {noise.shape}")
    if kernel.n_dims == 0:
        raise InvalidInputError("all the kernel's hyperparameters are fixed")
    tried: list[tuple[float, Kernel]] = []

    def loss_and_gradient(theta: Reals) -> tuple[float, Reals]:
        candidate = kernel.clone_with_theta(theta)
        try:
            loss, gradient = _evaluate(candidate, graphs, targets, noise, loss_of)
        except (InvalidInputError, ConvergenceError):
            if not tried:
                raise
            # A step went where the kernel is not valid. An infinite loss would end the search,
            # while a high one makes it step back.
            return tried[0][0] + abs(tried[0][0]) + 1, np.zeros_like(theta)
        tried.append((loss, candidate))
        if callback:
            callback(candidate, loss)
        return loss, gradient

    options = {"maxiter": whole_number("max_iterations", max_iterations, 1), "ftol": tolerance}
    found = scipy.optimize.minimize(
        loss_and_gradient,
        kernel.theta,
        jac=True,
        method="L-BFGS-B",
        bounds=kernel.bounds,
        options=options,
    )
    loss, best = min(tried, key=lambda each: each[0])
    return FitResult(best, loss, int(found.nfev), bool(found.success), str(found.message))
