"""The marginalized graph kernel, as a scikit-learn kernel."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.gaussian_process.kernels import GenericKernelMixin, Hyperparameter, Kernel

from sparsewalk import _backends, _core
from sparsewalk._checks import (
    PICKLE_VERSION,
    Reals,
    check_version,
    choose,
    integer_pairs,
    reals,
    whole_number,
)
from sparsewalk._core import Level, Pairing
from sparsewalk._libraries import Library
from sparsewalk._place import Place
from sparsewalk._progress import Progress, reporter
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import GraphsLike, as_graphs
from sparsewalk.microkernels import Bounds, Microkernel, MicrokernelLike, _bounds, _native


class MarginalizedKernel(GenericKernelMixin, Kernel):
    """The similarity of labelled graphs by all their random walks.

    `X` and `Y` are a `Graphs`, or any sequence of its graphs, and results are NumPy arrays. Calls
    release the GIL, and Ctrl-C stops them.

    Parameters
    ----------
    vertex, edge : text, number, Microkernel or None
        The similarity of two vertices, and of two edges, in [0, 1]. None counts as 1, but graphs
        that have features need one of the two. An explicit 1 ignores the features.
    q : float
        The probability that a walk stops at each step.
    normalize : bool
        Whether to divide each value by the root of the two self-similarities.
    size_scale : float or None
        With `normalize`, each value is also multiplied by `exp(-((K(x, x) - K(y, y)) / s)^2)`, for
        this `s`. It is not fitted.
    start : text, number or Microkernel
        How much the walks from a vertex `x` count, in a graph of `n` vertices.
    lmin : 0 or 1
        1 leaves out the walks of no steps.
    q_bounds : (low, high) or "fixed"
        The range in which `q` may be fitted.
    precision : "auto", "single" or "double"
        "auto" solves a pair again in double precision if its error could pass 1e-5.
    tolerance, max_iterations
        A pair is done when its residual has shrunk by `tolerance`. One that needs more iterations
        raises `ConvergenceError`.
    backend : "auto", "cpu", "cuda" or "cuda:N"
        "auto" takes the first GPU that works, or else the CPU.
    threads : int or None
        For the CPU. None takes every core, or `OMP_NUM_THREADS`.
    progress : bool or callable
        Shows a bar, or is called with the pairs done and their total.
    """

    def __init__(
        self,
        vertex: "MicrokernelLike | None" = None,
        edge: "MicrokernelLike | None" = None,
        q: float = 0.01,
        *,
        normalize: bool = False,
        size_scale: float | None = None,
        start: MicrokernelLike = 1,
        lmin: int = 0,
        q_bounds: Bounds = (1e-4, 1 - 1e-4),
        precision: Literal["auto", "single", "double"] = "auto",
        tolerance: float = 1e-6,
        max_iterations: int = 100_000,
        backend: str = "auto",
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.q = q
        self.normalize = normalize
        self.size_scale = size_scale
        self.start = start
        self.lmin = lmin
        self.q_bounds = q_bounds
        self.precision = precision
        self.tolerance = tolerance
        self.max_iterations = max_iterations
        self.backend = backend
        self.threads = threads
        self.progress = progress

    @overload
    def __call__(
        self, X: GraphsLike, Y: GraphsLike | None = None, eval_gradient: Literal[False] = False
    ) -> Reals: ...
    @overload
    def __call__(
        self, X: GraphsLike, Y: GraphsLike | None = None, *, eval_gradient: Literal[True]
    ) -> tuple[Reals, Reals]: ...
    def __call__(
        self, X: GraphsLike, Y: GraphsLike | None = None, eval_gradient: bool = False
    ) -> Reals | tuple[Reals, Reals]:
        """Each graph of `X` with each of `Y`, or of `X` itself, which takes half the work.

        With `eval_gradient`, also the derivatives by `theta`, along a third axis.
        """
        return self._evaluate(X, Y, Level.graph, eval_gradient)

    def diag(self, X: GraphsLike) -> Reals:
        """Each graph with itself."""
        with self._call(X, None, Pairing.diagonal) as call:
            return call.evaluate(Level.graph).to_numpy().ravel()

    def pair_values(self, X: GraphsLike, Y: GraphsLike | None, pairs: ArrayLike) -> Reals:
        """`X[i]` with `Y[j]`, for each row `(i, j)` of `pairs`. A `Y` of None is `X`."""
        listed = integer_pairs("pairs", pairs)
        if listed.size and listed.min() < 0:
            raise InvalidInputError(f"pairs count from 0, but one has {listed.min()}")
        with self._call(X, Y, Pairing.listed, _core.Array(listed)) as call:
            return call.evaluate(Level.graph).to_numpy().ravel()

    def nodal(self, X: GraphsLike, Y: GraphsLike | None = None, eval_gradient: bool = False) -> Any:
        """As a call, with a row for each vertex of `X` and a column for each vertex of `Y`."""
        return self._evaluate(X, Y, Level.nodal, eval_gradient)

    def nodal_diag(self, X: GraphsLike) -> Reals:
        """Each vertex with itself."""
        with self._call(X, None, Pairing.diagonal) as call:
            return call.evaluate(Level.nodal_diagonal).to_numpy().ravel()

    def one_sided(
        self, X: GraphsLike, Y: GraphsLike | None = None, eval_gradient: bool = False
    ) -> Any:
        """As a call, with a row for each vertex of `X`. A graph's rows sum to its values."""
        return self._evaluate(X, Y, Level.one_sided, eval_gradient)

    def contract_gradient(
        self, X: GraphsLike, Y: GraphsLike | None, coefficients: ArrayLike
    ) -> Reals:
        """The sum of `coefficients[i, j]` times the gradient of entry `(i, j)` by `theta`.

        The gradients are never all stored. A `Y` of None is `X`.
        """
        weights = reals("the coefficients", coefficients)
        if weights.ndim != 2:
            raise InvalidInputError(f"the coefficients must be a matrix, not {weights.shape}")
        with self._call(X, Y) as call:
            sums = call.contract(self._place().lend(weights))
        return np.multiply(sums, self._free_values(), dtype=np.float64)

    def distance(self, X: GraphsLike, Y: GraphsLike | None = None) -> Reals:
        """`sqrt(K(x, x) + K(y, y) - 2 K(x, y))`, which is accurate for close pairs too."""
        with self._call(X, Y) as call:
            return call.distance().to_numpy()

    def maximin_distance(
        self, X: GraphsLike, Y: GraphsLike | None = None
    ) -> tuple[Reals, NDArray[np.int32]]:
        """The Hausdorff distance between two graphs' vertices, and the two that are that far."""
        with self._call(X, Y) as call:
            values, witnesses = (each.to_numpy() for each in call.maximin())
        return values, witnesses.reshape(*values.shape, 2)

    @property
    def hyperparameters(self) -> list[Hyperparameter]:
        """Those of `start`, then `q`, those of `vertex` and those of `edge`, from left to right."""
        return [
            Hyperparameter(
                each.name,
                "numeric",
                "fixed" if each.bounds.fixed else (each.bounds.low, each.bounds.high),
            )
            for each in self._definition().hyperparameters()
        ]

    @property
    def hyperparameter_values(self) -> dict[str, float]:
        """By names such as `vertex.element.h`, which `set_params` takes too."""
        return {each.name: each.value for each in self._definition().hyperparameters()}

    @property
    def theta(self) -> Reals:
        """The logarithms of the hyperparameters that are not fixed."""
        return _logarithms("is", {each.name: each.value for each in self._free()})

    @theta.setter
    def theta(self, theta: ArrayLike) -> None:
        old, new = self.theta, reals("theta", theta)
        if new.shape != old.shape:
            raise InvalidInputError(f"theta must have the shape {old.shape}, not {new.shape}")
        definition = self._definition()
        # exp(log(x)) need not be x, and an unchanged kernel should give unchanged bits.
        definition.set_free_values(np.where(new == old, self._free_values(), np.exp(new)).tolist())
        self._adopt(definition)

    @property
    def bounds(self) -> Reals:
        """The lowest and highest `theta`, in two columns."""
        free = self._free()
        lows = _logarithms("has the bound", {each.name: each.bounds.low for each in free})
        highs = _logarithms("has the bound", {each.name: each.bounds.high for each in free})
        return np.column_stack([lows, highs])

    def set_params(self, **params: Any) -> Self:
        """Sets arguments of the constructor, and single hyperparameters by their dotted names."""
        dotted = {name: params.pop(name) for name in list(params) if "." in name}
        super().set_params(**params)
        if dotted:
            definition = self._definition()
            ranges = {each.name: each.bounds for each in definition.hyperparameters()}
            for name, value in dotted.items():
                bounds = choose("a hyperparameter", name, ranges)
                definition.set_hyperparameter(_core.Hyperparameter(name, value, bounds))
            self._adopt(definition)
        return self

    def is_stationary(self) -> bool:
        return False

    def __repr__(self) -> str:
        arguments = inspect.signature(MarginalizedKernel).parameters
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, argument in arguments.items()
            if repr(getattr(self, name)) != repr(argument.default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getstate__(self) -> dict[str, Any]:
        return {"version": PICKLE_VERSION, "attributes": vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        MarginalizedKernel.__init__(self)
        self.__dict__.update(state["attributes"])

    def _definition(self) -> _core.Definition:
        parts = {}
        for role in ("vertex", "edge", "start"):
            given = getattr(self, role)
            try:
                parts[role] = _core.Microkernel() if given is None else _native(given)
            except InvalidInputError as cause:
                raise InvalidInputError(f"{role}: {cause}") from None
        return _core.Definition(
            parts["vertex"],
            parts["edge"],
            float(self.q),
            whole_number("lmin", self.lmin, 0, 1),
            bool(self.normalize),
            parts["start"],
            _bounds(self.q_bounds),
            np.inf if self.size_scale is None else float(self.size_scale),
        )

    def _adopt(self, definition: _core.Definition) -> None:
        """Text stays text."""
        self.q = definition.q
        for role in ("vertex", "edge", "start"):
            given, fitted = getattr(self, role), Microkernel(getattr(definition, role))
            if given is not None and fitted != Microkernel(given):
                setattr(self, role, str(fitted) if isinstance(given, str) else fitted)

    def _free(self) -> list[_core.Hyperparameter]:
        return [each for each in self._definition().hyperparameters() if not each.bounds.fixed]

    def _free_values(self) -> Reals:
        return np.array([each.value for each in self._free()])

    def _place(self) -> Place:
        gpu = _backends.automatic_gpu() if self.backend == "auto" else None
        return Place(Library(), self.backend if gpu is None else f"cuda:{gpu}", self.threads)

    @contextmanager
    def _call(
        self,
        X: GraphsLike,
        Y: GraphsLike | None,
        pairing: Pairing | None = None,
        pairs: _core.Array | None = None,
    ) -> Iterator[_core.KernelCall]:
        place = self._place()
        first = as_graphs(X)._on(place.gpu)
        second = first if Y is None or Y is X else as_graphs(Y)._on(place.gpu)
        if pairing is None:
            pairing = Pairing.symmetric if second is first else Pairing.cross
        precision = choose("precision", self.precision, _core.Precision.__members__)
        limit = whole_number("max_iterations", self.max_iterations, 1)
        with reporter(self.progress, " pairs") as report:
            yield _core.KernelCall(
                place.executor,
                self._definition(),
                pairing,
                first,
                second,
                pairs,
                precision,
                float(self.tolerance),
                limit,
                report,
            )

    def _evaluate(
        self, X: GraphsLike, Y: GraphsLike | None, level: Level, eval_gradient: bool
    ) -> Reals | tuple[Reals, Reals]:
        with self._call(X, Y) as call:
            if not eval_gradient:
                return call.evaluate(level).to_numpy()
            values, slopes = (each.to_numpy() for each in call.differentiate(level))
        slopes *= self._free_values()
        return values, slopes.reshape(*values.shape, slopes.shape[1])


def _logarithms(verb: str, values: dict[str, float]) -> Reals:
    for name, value in values.items():
        if value < 0:
            raise InvalidInputError(
                f"{name} {verb} {value}, which has no logarithm; fix it, or write -parameter(...)"
            )
    with np.errstate(divide="ignore"):
        return np.log(np.array(list(values.values()), np.float64))
