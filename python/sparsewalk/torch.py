"""The marginalized graph kernel for GPyTorch and BoTorch, with autograd."""

from typing import Any

import numpy as np
from sklearn.base import clone

from sparsewalk import _core
from sparsewalk._core import Pairing
from sparsewalk._extras import require
from sparsewalk._libraries import PyTorch
from sparsewalk._place import Place
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graphs, GraphsLike, as_graphs
from sparsewalk.kernel import MarginalizedKernel

__all__ = ["GraphKernel"]

torch = require("torch", "torch")
gpytorch = require("gpytorch", "torch")

# A constraint needs two finite ends, so a logarithm gets at most this much room on either side.
_WIDEST_STEP = 12.0


class _Values(torch.autograd.Function):  # type: ignore[name-defined]
    """The backward pass contracts the gradient, and so never stores it."""

    @staticmethod
    def forward(
        context: Any,
        theta: Any,
        kernel: MarginalizedKernel,
        X: Graphs,
        Y: Graphs | None,
        pairs: Any,
    ) -> Any:
        context.kernel = kernel
        context.place = Place(PyTorch(theta.device), kernel.backend, kernel.threads)
        context.pairing = (X, Y) if pairs is None else (X, Y, Pairing.listed, _core.Array(pairs))
        with kernel._call(*context.pairing) as call:
            return context.place.give(call.evaluate_in_place()).to(theta.dtype)

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[untyped-decorator]
    def backward(context: Any, slopes: Any) -> tuple[Any, ...]:
        with context.kernel._call(*context.pairing) as call:
            sums = call.contract(context.place.lend(slopes, "float64"))
        return slopes.new_tensor(sums * context.kernel._free_values()), None, None, None, None


class GraphKernel(gpytorch.kernels.Kernel):  # type: ignore[name-defined]
    """A `MarginalizedKernel` on a collection of graphs, whose free hyperparameters are trained.

    An input is a graph's position in `graphs`, in a tensor whose last dimension is 1. The kernel
    runs on the module's device, and its matrices stay there. Other keywords, such as
    `active_dims`, are GPyTorch's.
    """

    def __init__(self, kernel: MarginalizedKernel, graphs: GraphsLike, **options: Any) -> None:
        super().__init__(**options)
        self.graphs = as_graphs(graphs)
        self._kernel = clone(kernel)
        theta, bounds = kernel.theta, kernel.bounds
        if not np.isfinite(theta).all():
            raise InvalidInputError("a hyperparameter of 0 has no logarithm to train; fix it")
        low = np.clip(bounds[:, 0], theta - _WIDEST_STEP, theta)
        high = np.clip(bounds[:, 1], theta, theta + _WIDEST_STEP)
        self.register_buffer("low", torch.from_numpy(low))
        self.register_buffer("span", torch.from_numpy(high - low))
        # A value on its bound starts just inside, since it could never leave.
        shares = np.clip((theta - low) / np.maximum(high - low, 1e-300), 1e-6, 1 - 1e-6)
        self.raw_theta = torch.nn.Parameter(torch.from_numpy(shares).logit())

    @property
    def theta(self) -> Any:
        """The logarithms of the free hyperparameters, as in `MarginalizedKernel`."""
        return self.low + self.span * self.raw_theta.sigmoid()

    @property
    def kernel(self) -> MarginalizedKernel:
        """A copy with the present hyperparameters, on the module's device."""
        device = self.raw_theta.device
        kernel: MarginalizedKernel = clone(self._kernel).set_params(
            backend=str(device) if device.type == "cuda" else "cpu"
        )
        kernel.theta = np.clip(self.theta.double().numpy(force=True), *kernel.bounds.T)
        return kernel

    def forward(self, x1: Any, x2: Any, diag: bool = False, **_: Any) -> Any:
        rows, columns = self._positions(x1), self._positions(x2)
        if not diag:
            rows, columns = rows[..., :, None], columns[..., None, :]
        firsts, row_places = rows.unique(return_inverse=True)
        seconds, column_places = columns.unique(return_inverse=True)
        X = self.graphs[firsts.numpy(force=True)]
        Y = None if torch.equal(firsts, seconds) else self.graphs[seconds.numpy(force=True)]
        wanted = torch.broadcast_shapes(rows.shape, columns.shape).numel()
        if 2 * wanted >= len(firsts) * len(seconds):
            values = _Values.apply(self.theta, self.kernel, X, Y, None)[row_places, column_places]
        else:
            # A diagonal, or a batch of small matrices, has few of all pairs.
            codes, places = (row_places * len(seconds) + column_places).unique(return_inverse=True)
            pairs = np.column_stack(np.divmod(codes.numpy(force=True), len(seconds)))
            values = _Values.apply(self.theta, self.kernel, X, Y, pairs)[places, 0]
        return values.to(x1.dtype) if x1.is_floating_point() else values

    def _positions(self, x: Any) -> Any:
        if x.shape[-1] != 1:
            raise InvalidInputError(f"an input is one position, not {x.shape[-1]} numbers")
        given = x.detach()[..., 0].to(self.raw_theta.device)
        positions = given.long()
        is_wrong = (positions != given) | (positions < 0) | (positions >= len(self.graphs))
        if is_wrong.any():
            raise InvalidInputError(
                f"{given[is_wrong][0].item()} is no position among the {len(self.graphs)} graphs; "
                "inputs must not be normalised"
            )
        return positions
