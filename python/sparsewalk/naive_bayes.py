"""Naive Bayes classifiers with scikit-learn's names, arguments, attributes and predictions.

They take dense and sparse matrices of NumPy, SciPy, CuPy and PyTorch, and keep sparse ones sparse.
They run where the matrix is, unless `backend` is "cpu", "cuda" or "cuda:N", and answer in its
library. A fitted model serves on any backend.
"""

import numpy as np

from sparsewalk import _core
from sparsewalk._bayes import CountingModel, FeatureCountingModel, NaiveBayes, read_only
from sparsewalk._checks import Integers, Reals
from sparsewalk._libraries import Array


class MultinomialNB(FeatureCountingModel):
    """For counts, such as those of words.

    `alpha`, or each feature's own, is added to every count. Without `force_alpha` it is at least
    1e-10. The priors are `class_prior`, or else the classes' shares, or without `fit_prior` equal.
    """

    _kind = _core.ModelKind.multinomial

    def __init__(
        self,
        *,
        alpha: float | Array = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, force_alpha, fit_prior, class_prior, backend, threads)


class ComplementNB(FeatureCountingModel):
    """As `MultinomialNB`, from the counts of all other classes. `norm` scales each to sum to 1."""

    _kind = _core.ModelKind.complement

    def __init__(
        self,
        *,
        alpha: float | Array = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        norm: bool = False,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, force_alpha, fit_prior, class_prior, backend, threads)
        self.norm = norm

    @property
    def feature_all_(self) -> Reals:
        """Each feature's weighted count in all classes."""
        return read_only(self.feature_count_.sum(axis=0))


class BernoulliNB(FeatureCountingModel):
    """As `MultinomialNB`, for features that are present above `binarize` and otherwise absent.

    With `binarize=None`, features must be from 0 to 1 already.
    """

    _kind = _core.ModelKind.bernoulli

    def __init__(
        self,
        *,
        alpha: float | Array = 1.0,
        force_alpha: bool = True,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, force_alpha, fit_prior, class_prior, backend, threads)
        self.binarize = binarize


class CategoricalNB(CountingModel):
    """As `MultinomialNB`, for categories numbered from 0. A fraction is an error.

    `min_categories`, or each feature's own, makes room for those that training lacks. Any other
    unseen one is an error.
    """

    _kind = _core.ModelKind.categorical

    def __init__(
        self,
        *,
        alpha: float | Array = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        min_categories: int | Array | None = None,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, force_alpha, fit_prior, class_prior, backend, threads)
        self.min_categories = min_categories

    @property
    def n_categories_(self) -> Integers:
        """Each feature's number of categories."""
        return read_only(np.diff(self._table(_core.Model.category_offsets)))

    @property
    def category_count_(self) -> list[Reals]:
        """For each feature, each category's weighted count in each class."""
        return self._by_feature(self._table(_core.Model.feature_counts))

    @property
    def feature_log_prob_(self) -> list[Reals]:
        """For each feature, the logarithm of each category's smoothed share in each class."""
        return self._by_feature(self._table(_core.Model.feature_log_probabilities))

    def _by_feature(self, table: Reals) -> list[Reals]:
        return np.split(table, self._table(_core.Model.category_offsets)[1:-1], axis=1)


class GaussianNB(NaiveBayes):
    """For features that are normally distributed within each class.

    `var_smoothing` times the largest variance of a feature is added to every variance. The priors
    are `priors`, or else the classes' shares.
    """

    _kind = _core.ModelKind.gaussian

    def __init__(
        self,
        *,
        priors: Array | None = None,
        var_smoothing: float = 1e-9,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.backend = backend
        self.threads = threads

    @property
    def theta_(self) -> Reals:
        """Each feature's mean in each class, or 0 in a class with no weight."""
        return self._table(_core.Model.means)

    @property
    def var_(self) -> Reals:
        """Each feature's variance in each class, plus `epsilon_`."""
        return self._table(_core.Model.variances)

    @property
    def epsilon_(self) -> float:
        """What smoothing adds to every variance. It comes from all the rows seen."""
        return float(self._table(_core.Model.variance_floor))

    @property
    def class_prior_(self) -> Reals:
        """Each class's prior."""
        return self._table(_core.Model.priors)
