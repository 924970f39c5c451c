"""Brings a graph kernel into a scikit-learn `Pipeline`."""

from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.gaussian_process.kernels import Kernel
from sklearn.utils.validation import check_is_fitted

from sparsewalk._checks import Reals
from sparsewalk.graphs import GraphsLike, as_graphs


class GramTransformer(TransformerMixin, BaseEstimator):
    """Turns graphs into their kernel values against the training graphs.

    Follow it with an estimator that has `kernel="precomputed"`. A grid search reaches the kernel's
    arguments as `kernel__q`, and single hyperparameters as `kernel__vertex.element.h`.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def fit(self, X: GraphsLike, y: object = None) -> Self:
        """Keeps the graphs as `graphs_`, and a copy of the kernel as `kernel_`."""
        self.graphs_ = as_graphs(X)
        self.kernel_ = clone(self.kernel)
        return self

    def transform(self, X: GraphsLike) -> Reals:
        """A row for each graph of `X`, and a column for each training graph."""
        check_is_fitted(self)
        values: Reals = self.kernel_(as_graphs(X), self.graphs_)
        return values

    def fit_transform(self, X: GraphsLike, y: object = None) -> Reals:
        """The training graphs' Gram matrix, for which each pair is solved once."""
        values: Reals = self.fit(X).kernel_(self.graphs_)
        return values

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = True
        return tags
