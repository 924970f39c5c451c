"""What the naive Bayes estimators share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from sparsewalk import _core
from sparsewalk._checks import PICKLE_VERSION, Reals, check_version, choose, whole_number
from sparsewalk._core import ModelKind
from sparsewalk._features import (
    Features,
    distinct_classes,
    encode_labels,
    plain_features,
    read_labels,
)
from sparsewalk._libraries import Array, Library, library_of, to_numpy
from sparsewalk._matrices import take_apart
from sparsewalk.errors import InvalidEntryError, InvalidInputError

_PHRASES = {"not_finite": "Input X contains NaN or infinity", "negative": "Negative values in data"}
# What scikit-learn documents for `force_alpha=False`.
_LEAST_ALPHA = 1e-10


@contextmanager
def _in_the_words_of_scikit_learn() -> Iterator[None]:
    """Its checks, and code written for it, look for these phrases."""
    try:
        yield
    except InvalidEntryError as error:
        if error.fault in _PHRASES:
            error.args = (f"{_PHRASES[error.fault]}: {error}",)
        raise


class NaiveBayes(ClassifierMixin, BaseEstimator):
    _kind: ClassVar[ModelKind]
    _model: _core.Model
    _tables: dict[str, NDArray[Any]]
    backend: str
    threads: int | None
    classes_: NDArray[Any]
    n_features_in_: int

    def fit(self, X: Any, y: Array, sample_weight: Array | None = None) -> Self:
        """Learns from the rows of `X`, and forgets all before. If it fails, nothing changes."""
        return self._learn(X, y, None, sample_weight, is_first=True)

    def partial_fit(
        self, X: Any, y: Array, classes: Array | None = None, sample_weight: Array | None = None
    ) -> Self:
        """Learns from more rows, as if fitted on all at once with the present parameters.

        The first call needs `classes`. Later ones refuse another `binarize` or a lower
        `min_categories`, which would need the earlier rows again.
        """
        known = None if classes is None else distinct_classes(classes)
        if not self.__sklearn_is_fitted__():
            if known is None:
                raise InvalidInputError("classes must be passed on the first call to partial_fit")
            return self._learn(X, y, known, sample_weight, is_first=True)
        if known is not None and not np.array_equal(known, self.classes_):
            raise InvalidInputError("classes must be the same as on the first call to partial_fit")
        return self._learn(X, y, self.classes_, sample_weight, is_first=False)

    def predict(self, X: Any) -> Array:
        """The likeliest label of each row. Labels that are not numbers come as a NumPy array."""
        codes = self._apply(_core.Model.predict, X)
        library = library_of(codes) if self.classes_.dtype.kind in "biuf" else Library()
        with library.active():
            return library.asarray(self.classes_)[library.asarray(codes)]

    def predict_joint_log_proba(self, X: Any) -> Array:
        """For each row and class, the logarithm of the prior times the likelihood."""
        return self._apply(_core.Model.joint_log_likelihoods, X)

    def predict_log_proba(self, X: Any) -> Array:
        """For each row, the logarithm of each class's probability."""
        return self._apply(_core.Model.log_probabilities, X)

    def predict_proba(self, X: Any) -> Array:
        """For each row, each class's probability."""
        logarithms = self.predict_log_proba(X)
        library = library_of(logarithms)
        with library.active():
            return library.xp.exp(logarithms)

    def score(self, X: Any, y: Array, sample_weight: Array | None = None) -> float:
        """The share of rows that are predicted right."""
        weights = None if sample_weight is None else to_numpy(sample_weight)
        labels = to_numpy(read_labels(y))
        return float(accuracy_score(labels, to_numpy(self.predict(X)), sample_weight=weights))

    @property
    def class_count_(self) -> Reals:
        """Each class's total weight."""
        return self._table(_core.Model.class_weights)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        is_counting = self._kind != ModelKind.gaussian
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = is_counting and self._kind != ModelKind.bernoulli
        tags.input_tags.categorical = self._kind == ModelKind.categorical
        tags.classifier_tags.poor_score = is_counting
        return tags

    def __getstate__(self) -> dict[str, Any]:
        attributes = dict(vars(self))
        model = attributes.pop("_model", None)
        attributes.pop("_tables", None)
        return {
            "version": PICKLE_VERSION,
            "attributes": attributes,
            "model": model and model.store(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        self.__dict__.update(vars(type(self)()), **state["attributes"])
        if state["model"]:
            options = _options(self._fitted_with)
            self._model = _core.Model.restore(
                len(self.classes_), self.n_features_in_, options, state["model"]
            )
            self._tables = {}

    def _table(self, read: Callable[[_core.Model], Any]) -> NDArray[Any]:
        """Made once for each fit, so that a loop may index an attribute."""
        check_is_fitted(self)
        if read.__name__ not in self._tables:
            found = read(self._model)
            table = found.to_numpy() if isinstance(found, _core.Array) else np.array(found)
            self._tables[read.__name__] = read_only(table)
        return self._tables[read.__name__]

    def _settings(self) -> dict[str, Any]:
        """The parameters as the plain values that `_options` takes, and that pickles hold."""
        given = self.get_params()
        priors = given.get("priors", given.get("class_prior"))
        alpha = _numbers("alpha", given.get("alpha", 1), 0, 1)
        if not _flag("force_alpha", given.get("force_alpha", True)):
            alpha = np.where(alpha < 0, alpha, np.maximum(alpha, _LEAST_ALPHA))
        threshold = given.get("binarize", 0)
        return {
            "kind": self._kind.name,
            "alpha": alpha.tolist(),
            "fit_prior": _flag("fit_prior", given.get("fit_prior", True)),
            "priors": [] if priors is None else _numbers("the priors", priors, 1).tolist(),
            "threshold": None if threshold is None else _numbers("binarize", threshold, 0).item(),
            "normalize": _flag("norm", given.get("norm", False)),
            "variance_smoothing": _numbers(
                "var_smoothing", given.get("var_smoothing", 0), 0
            ).item(),
            "min_categories": _min_categories(given.get("min_categories")),
        }

    def _features(self, X: Any) -> Features:
        X = plain_features(X)
        if take_apart(X) is None and type(library_of(X)) is Library:
            X = check_array(X, ensure_all_finite=False, estimator=self)
        features = Features(X, self.backend, self.threads)
        if features.shape[0] == 0:
            raise InvalidInputError("X has no rows")
        return features

    def _check_columns(self, X: Any, features: Features, reset: bool) -> None:
        shaped = X if hasattr(X, "columns") else np.empty((0, features.shape[1]))
        validate_data(self, shaped, reset=reset, skip_check_array=True, y="no_validation")

    def _learn(
        self, X: Any, y: Array, classes: NDArray[Any] | None, weights: Array | None, is_first: bool
    ) -> Self:
        if y is None:
            raise InvalidInputError("fitting requires y to be passed, but the target y is None")
        features = self._features(X)
        y = read_labels(y)
        if type(library_of(y)) is Library:
            y = column_or_1d(y, warn=True)
        classes, codes = encode_labels(y, classes)
        check_classification_targets(np.repeat(classes, 2))
        if isinstance(weights, int | float):
            weights = np.full(features.shape[0], weights)
        if weights is not None and is_first and not library_of(weights).asarray(weights).any():
            raise InvalidInputError("the weights are all zero")
        settings = self._settings()
        options = _options(settings)
        if is_first:
            model = _core.Model.empty(len(classes), features.shape[1], options)
        else:
            self._check_columns(X, features, reset=False)
            model = self._model
        with _in_the_words_of_scikit_learn():
            grown = model.with_rows(
                features.place.executor, features.labelled(codes, weights), options
            )
        if is_first:
            self._check_columns(X, features, reset=True)
        self._fitted_with: dict[str, Any] = settings
        self._model, self._tables, self.classes_ = grown, {}, classes
        return self

    def _apply(self, method: Any, X: Any) -> Array:
        check_is_fitted(self)
        features = self._features(X)
        self._check_columns(X, features, reset=False)
        with _in_the_words_of_scikit_learn():
            return features.place.give(
                method(self._model, features.place.executor, features.native)
            )


class CountingModel(NaiveBayes):
    def __init__(
        self,
        alpha: float | Array,
        force_alpha: bool,
        fit_prior: bool,
        class_prior: Array | None,
        backend: str,
        threads: int | None,
    ) -> None:
        self.alpha = alpha
        self.force_alpha = force_alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.backend = backend
        self.threads = threads

    @property
    def class_log_prior_(self) -> Reals:
        """The logarithm of each class's prior."""
        with np.errstate(divide="ignore"):
            return read_only(np.log(self._table(_core.Model.priors)))


class FeatureCountingModel(CountingModel):
    @property
    def feature_count_(self) -> Reals:
        """Each feature's weighted count in each class."""
        return self._table(_core.Model.feature_counts)

    @property
    def feature_log_prob_(self) -> Reals:
        """The logarithm of each feature's smoothed share in each class, or complement weights."""
        return self._table(_core.Model.feature_log_probabilities)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """For fitted attributes, since a change to one would not reach the model."""
    values.flags.writeable = False
    return values


def _numbers(name: str, value: Any, *dimensions: int) -> Reals:
    numbers = to_numpy(value)
    if numbers.dtype.kind not in "biuf" or numbers.ndim not in dimensions or numbers.size == 0:
        wanted = " or ".join(("one number", "a list of numbers")[each] for each in dimensions)
        raise InvalidInputError(f"{name} must be {wanted}, not {value!r}")
    return numbers.astype(float)


def _flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise InvalidInputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def _min_categories(value: Any) -> int | list[int]:
    if value is None:
        return 1
    if _numbers("min_categories", value, 0, 1).ndim == 0:
        return whole_number("min_categories", value, 1)
    return [whole_number("min_categories", each) for each in to_numpy(value).tolist()]


def _options(settings: dict[str, Any]) -> _core.ModelOptions:
    def common_and_each(name: str) -> tuple[Any, list[Any]]:
        value = settings[name]
        return (1, value) if isinstance(value, list) else (value, [])

    alpha, alphas = common_and_each("alpha")
    categories, categories_by_feature = common_and_each("min_categories")
    return _core.ModelOptions(
        choose("the model", settings["kind"], ModelKind.__members__),
        alpha,
        settings["fit_prior"],
        settings["priors"],
        settings["threshold"] or 0,
        settings["normalize"],
        settings["variance_smoothing"],
        categories,
        settings["threshold"] is not None,
        alphas,
        categories_by_feature,
    )
