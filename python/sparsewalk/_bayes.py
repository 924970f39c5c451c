"""What the naive Bayes estimators share."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from sparsewalk import _core
from sparsewalk._checks import PICKLE_VERSION, Reals, check_version, choose, whole_number
from sparsewalk._core import ModelKind
from sparsewalk._features import Features, distinct_classes, encode_labels
from sparsewalk._libraries import Array, Library, library_of, to_numpy
from sparsewalk._matrices import take_apart
from sparsewalk.errors import InvalidInputError

Result = TypeVar("Result")


@contextmanager
def _in_the_words_of_scikit_learn() -> Iterator[None]:
    """Its checks, and code written for it, look for these phrases."""
    try:
        yield
    except InvalidInputError as cause:
        text = str(cause)
        if " is nan, " in text or "inf, but" in text:
            raise InvalidInputError(f"Input X contains NaN or infinity: {text}") from None
        if text.startswith("row ") and " is -" in text:
            raise InvalidInputError(f"Negative values in data: {text}") from None
        raise


class NaiveBayes(ClassifierMixin, BaseEstimator):
    _kind: ClassVar[ModelKind]
    _model: _core.Model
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
        """Learns from more rows, as if fitted on all at once. The first call needs `classes`."""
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
        return float(accuracy_score(to_numpy(y), to_numpy(self.predict(X)), sample_weight=weights))

    @property
    def class_count_(self) -> Reals:
        """Each class's total weight."""
        check_is_fitted(self)
        return self._model.statistics().class_sizes()[1].to_numpy()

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

    def _table(self, which: _core.Statistic) -> Reals:
        check_is_fitted(self)
        return self._model.statistics().table(which, 0).to_numpy()

    def _settings(self) -> dict[str, Any]:
        """The arguments of `_core.ModelOptions`, as plain values."""
        given = self.get_params()
        priors = given.get("priors", given.get("class_prior"))
        categories = given.get("min_categories")
        return {
            "kind": self._kind.name,
            "alpha": _number("alpha", given.get("alpha", 1)),
            "fit_prior": bool(given.get("fit_prior", True)),
            "priors": [] if priors is None else to_numpy(priors).astype(float).ravel().tolist(),
            "threshold": _number("binarize", given.get("binarize", 0)),
            "normalize": bool(given.get("norm", False)),
            "variance_smoothing": _number("var_smoothing", given.get("var_smoothing", 0)),
            "min_categories": 1
            if categories is None
            else whole_number("min_categories", categories, 1),
        }

    def _features(self, X: Any, rounds_down: bool = False) -> Features:
        if take_apart(X) is None and type(library_of(X)) is Library:
            X = check_array(X, ensure_all_finite=False, estimator=self)
        features = Features(X, self.backend, self.threads, rounds_down)
        if features.shape[0] == 0:
            raise InvalidInputError("X has no rows")
        return features

    def _with_features(
        self, X: Any, features: Features, use: Callable[[Features], Result]
    ) -> Result:
        """scikit-learn rounds categories down, so it is done here too, but not silently."""
        with _in_the_words_of_scikit_learn():
            try:
                return use(features)
            except InvalidInputError as fault:
                if not re.search(r" is \d+(\.\d+)?(e-\d+)?, but .*category", str(fault)):
                    raise
                result = use(self._features(X, rounds_down=True))
                warnings.warn(
                    f"categories were rounded down: {fault}", DataConversionWarning, stacklevel=4
                )
                return result

    def _check_columns(self, X: Any, features: Features, reset: bool) -> None:
        shaped = X if hasattr(X, "columns") else np.empty((0, features.shape[1]))
        validate_data(self, shaped, reset=reset, skip_check_array=True, y="no_validation")

    def _learn(
        self, X: Any, y: Array, classes: NDArray[Any] | None, weights: Array | None, is_first: bool
    ) -> Self:
        if y is None:
            raise InvalidInputError("fitting requires y to be passed, but the target y is None")
        features = self._features(X)
        if type(library_of(y)) is Library:
            y = column_or_1d(y, warn=True)
        classes, codes = encode_labels(y, classes)
        check_classification_targets(np.repeat(classes, 2))
        if weights is not None and is_first and not library_of(weights).asarray(weights).any():
            raise InvalidInputError("the weights are all zero")
        if is_first:
            settings = self._settings()
            model = _core.Model.empty(len(classes), features.shape[1], _options(settings))
        else:
            self._check_columns(X, features, reset=False)
            settings, model = self._fitted_with, self._model
        grown = self._with_features(
            X,
            features,
            lambda rows: model.with_rows(rows.place.executor, rows.labelled(codes, weights)),
        )
        if is_first:
            self._check_columns(X, features, reset=True)
        self._fitted_with: dict[str, Any] = settings
        self._model, self.classes_ = grown, classes
        return self

    def _apply(self, method: Any, X: Any) -> Array:
        check_is_fitted(self)
        features = self._features(X)
        self._check_columns(X, features, reset=False)
        return self._with_features(
            X,
            features,
            lambda rows: rows.place.give(method(self._model, rows.place.executor, rows.native)),
        )


class CountingModel(NaiveBayes):
    def __init__(
        self,
        alpha: float,
        fit_prior: bool,
        class_prior: Array | None,
        backend: str,
        threads: int | None,
    ) -> None:
        self.alpha = alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.backend = backend
        self.threads = threads

    @property
    def feature_count_(self) -> Reals:
        """Each feature's weighted count in each class."""
        return self._table(_core.Statistic.sum)


def _number(name: str, value: Any) -> float:
    if value is None or isinstance(value, str) or np.ndim(value) != 0:
        raise InvalidInputError(f"{name} must be one number, not {value!r}")
    return float(value)


def _options(settings: dict[str, Any]) -> _core.ModelOptions:
    kind, *others = settings.values()
    return _core.ModelOptions(choose("the model", kind, ModelKind.__members__), *others)
