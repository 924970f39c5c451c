"""Naive Bayes classifiers with scikit-learn's names, arguments and predictions.

They take dense and sparse matrices of NumPy, SciPy, CuPy and PyTorch, and keep sparse ones sparse.
They run where the matrix is, unless `backend` is "cpu", "cuda" or "cuda:N", and answer in its
library. A fitted model serves on any backend.
"""

from sparsewalk import _core
from sparsewalk._bayes import CountingModel, NaiveBayes
from sparsewalk._checks import Reals
from sparsewalk._libraries import Array


class MultinomialNB(CountingModel):
    """For counts, such as those of words.

    `alpha` is added to every count. The priors are `class_prior`, or else the classes' shares, or
    without `fit_prior` equal.
    """

    _kind = _core.ModelKind.multinomial

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, fit_prior, class_prior, backend, threads)


class ComplementNB(CountingModel):
    """As `MultinomialNB`, from the counts of all other classes. `norm` scales each to sum to 1."""

    _kind = _core.ModelKind.complement

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        norm: bool = False,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, fit_prior, class_prior, backend, threads)
        self.norm = norm


class BernoulliNB(CountingModel):
    """As `MultinomialNB`, for features that are present above `binarize` and otherwise absent."""

    _kind = _core.ModelKind.bernoulli

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        binarize: float = 0.0,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, fit_prior, class_prior, backend, threads)
        self.binarize = binarize


class CategoricalNB(CountingModel):
    """As `MultinomialNB`, for categories numbered from 0. It warns as it rounds fractions down.

    `min_categories` makes room for those that training lacks; any other unseen one is an error.
    """

    _kind = _core.ModelKind.categorical

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: Array | None = None,
        min_categories: int | None = None,
        backend: str = "auto",
        threads: int | None = None,
    ) -> None:
        super().__init__(alpha, fit_prior, class_prior, backend, threads)
        self.min_categories = min_categories

    @property
    def feature_count_(self) -> Reals:
        raise AttributeError("CategoricalNB has no feature_count_")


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
        """Each feature's mean in each class."""
        return self._table(_core.Statistic.mean)
