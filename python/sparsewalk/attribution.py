"""Splits a model's predictions among the vertices of their graphs."""

from typing import Any

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Exponentiation, Kernel, Product, Sum
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, SVR, NuSVC, NuSVR
from sklearn.utils.validation import check_is_fitted

from sparsewalk._checks import Reals
from sparsewalk._columns import offsets_of
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graphs, GraphsLike, as_graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.pipeline import GramTransformer

# Of a block of vertices against the training set.
_MAX_ENTRIES = 2**24


def _expansion(model: Any) -> tuple[Kernel, Graphs, Reals]:
    """The kernel, graphs and weights whose sum is a prediction, but for a constant."""
    if isinstance(model, GaussianProcessRegressor):
        check_is_fitted(model, "alpha_")
        return model.kernel_, as_graphs(model.X_train_), model.alpha_ * model._y_train_std
    if isinstance(model, Pipeline) and len(model) == 2 and isinstance(model[0], GramTransformer):
        gram, last = model[0], model[1]
        check_is_fitted(last)
        is_precomputed = getattr(last, "kernel", None) == "precomputed"
        if is_precomputed and isinstance(last, KernelRidge):
            return gram.kernel_, gram.graphs_, last.dual_coef_
        if (
            is_precomputed
            and isinstance(last, SVC | NuSVC | SVR | NuSVR)
            and len(last.dual_coef_) == 1
        ):
            return gram.kernel_, gram.graphs_[last.support_], last.dual_coef_[0]
    raise InvalidInputError(
        "the model must be a GaussianProcessRegressor, or a Pipeline of a GramTransformer and a "
        "KernelRidge, an SVR or an SVC of two classes with kernel='precomputed'"
    )


def _shares(kernel: Kernel, graphs: Graphs, training: Graphs) -> Reals | None:
    """Each vertex's part of its graph's values, or None for a kernel that knows no vertices."""

    def by_vertex(part: Kernel) -> Reals:
        return np.asarray(np.repeat(part(graphs, training), graphs.num_vertices, axis=0))

    if isinstance(kernel, MarginalizedKernel):
        return np.asarray(kernel.one_sided(graphs, training))
    if isinstance(kernel, Exponentiation):
        shares = _shares(kernel.kernel, graphs, training)
        base = by_vertex(kernel.kernel)
        scale = np.power(base, kernel.exponent - 1.0, out=np.zeros_like(base), where=base != 0)
        return None if shares is None else shares * scale
    if not isinstance(kernel, Sum | Product):
        return None
    sides = [
        (_shares(own, graphs, training), other)
        for own, other in ((kernel.k1, kernel.k2), (kernel.k2, kernel.k1))
    ]
    known = [(shares, other) for shares, other in sides if shares is not None]
    if not known:
        return None
    if isinstance(kernel, Product):
        return np.asarray(sum(shares * by_vertex(other) for shares, other in known) / len(known))
    if len(known) == 2:
        return known[0][0] + known[1][0]
    sizes = np.repeat(graphs.num_vertices, graphs.num_vertices)
    return np.asarray(known[0][0] + by_vertex(known[0][1]) / sizes[:, None])


def attribute_to_vertices(model: Any, X: GraphsLike) -> list[Reals]:
    """For each graph, the part of its prediction that comes from the walks from each vertex.

    The parts sum to the prediction, or for an SVC to the decision function. What belongs to no
    vertex, such as the mean of the targets, is shared equally, so compare a graph's parts with
    their mean. With several targets they have a column for each.

    `model` is a fitted `GaussianProcessRegressor`, or a `Pipeline` of a `GramTransformer` and a
    `KernelRidge`, an `SVR` or an `SVC` of two classes.
    """
    kernel, training, weights = _expansion(model)
    graphs = as_graphs(X)
    sizes = graphs.num_vertices
    if not sizes.all():
        raise InvalidInputError(f"graph {sizes.argmin()} has no vertices to share its prediction")
    if not len(graphs):
        return []
    predictions = getattr(model, "decision_function", model.predict)(graphs)
    weights = weights.reshape(len(training), *predictions.shape[1:])

    parts: list[Reals] = []
    blocks = offsets_of(sizes)[:-1] * len(training) // _MAX_ENTRIES
    for chosen in np.split(np.arange(len(graphs)), np.flatnonzero(np.diff(blocks)) + 1):
        shares = _shares(kernel, graphs[chosen], training)
        if shares is None:
            raise InvalidInputError(f"the model's kernel has no MarginalizedKernel: {kernel}")
        parts += np.split(shares @ weights, np.cumsum(sizes[chosen])[:-1])
    return [
        part + (prediction - part.sum(axis=0)) / len(part)
        for part, prediction in zip(parts, predictions, strict=True)
    ]
