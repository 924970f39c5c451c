"""Gaussian processes on molecules, graphs and numbers, as scikit-learn estimators."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from sparsewalk import _backends, _core
from sparsewalk._checks import PICKLE_VERSION, Integers, Reals, check_version, choose, whole_number
from sparsewalk._model_data import (
    Inputs,
    Reading,
    Target,
    columns_of,
    native_inputs,
    query_inputs,
    targets_of,
    toolkit,
    training_inputs,
)
from sparsewalk._progress import Progress, Reporter, reporter
from sparsewalk._rows import Rows, listed, map_blocks
from sparsewalk._storage import Storage
from sparsewalk.errors import InvalidInputError
from sparsewalk.graphs import Graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.results import Explanation, Validation

Strategy = Literal["variance", "value", "upper_bound", "expected_improvement"]
# One target's values, deviations and probabilities.
_Predicted = tuple[Reals, Reals, Reals]


def _validation(target: Target, found: _core.Prediction) -> Validation:
    rmse, mae, coverage, accuracy, auc, outliers = found.assess(target.native())
    common = (target.name, target.values, found.values(), np.array(outliers, np.int64))
    if not len(target.classes):
        return Validation(*common, found.deviations(), rmse, mae, coverage)
    chances = found.probabilities().reshape(-1, len(target.classes))
    classes = np.asarray(target.classes)
    return Validation(*common, classes=classes, probabilities=chances, accuracy=accuracy, auc=auc)


class _GraphModel(BaseEstimator):
    _has_classes: ClassVar[bool]

    def __init__(
        self,
        kernel: MarginalizedKernel | Mapping[str, MarginalizedKernel] | None = None,
        covariance: str | None = None,
        *,
        fit_kernel: bool = False,
        landmarks: int | None = None,
        explicit_hydrogens: bool = False,
        geometry: bool = False,
        cutoff: float | None = None,
        weight: str = "tent",
        backend: str = "auto",
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.kernel = kernel
        self.covariance = covariance
        self.fit_kernel = fit_kernel
        self.landmarks = landmarks
        self.explicit_hydrogens = explicit_hydrogens
        self.geometry = geometry
        self.cutoff = cutoff
        self.weight = weight
        self.backend = backend
        self.threads = threads
        self.progress = progress

    def fit(self, X: Any, y: Any) -> Self:
        """`y` is a vector, or has a column for each target. NaN and None are gaps."""
        targets, is_vector = targets_of(y, self._has_classes)
        with self._training(X, targets) as training:
            return self._fitted(training.fit(), targets, is_vector)

    def update(self, X: Any, y: Any) -> Self:
        """Adds measurements, and solves only the pairs that they are in.

        An exact model becomes what `fit` would give on all its rows. One with landmarks keeps its
        covariance, and takes the new rows as landmarks too.
        """
        inputs = native_inputs(self._query(listed(X)))
        targets, _ = targets_of(y, self._has_classes)
        names = [each.name for each in self._targets()]
        if len(targets) == len(names) and (len(names) == 1 or columns_of(y) is None):
            targets = [each._replace(name=name) for each, name in zip(targets, names, strict=True)]
        with reporter(self.progress, "") as report:
            process = self._process.updated(inputs, [each.native() for each in targets], report)
        self._adopt(process, self._is_vector)
        return self

    def suggest(
        self,
        pool: Any,
        n: int = 20,
        *,
        maximize: bool | None = None,
        strategy: Strategy | None = None,
        exploration: float = 1.0,
        target: int | str = 0,
    ) -> Integers:
        """The positions of up to `n` rows of `pool` to measure next, the best first.

        By default they have the best upper bounds, of `exploration` deviations, if `maximize` is
        True or False, and otherwise the largest variances. Each is chosen as if those before it had
        been measured. None equals another, or a row that the model was fitted on. `target` is a
        name or a position.
        """
        options, pool = (maximize, strategy, exploration, target), listed(pool)
        count = whole_number("n", n)
        return self._choose(pool, self._rate(pool, options), count, options)

    def leave_one_out(self) -> Any:
        """A `Validation` of the training rows, or one for each target. It costs nothing.

        With landmarks, only a sample of the rows is predicted.
        """
        check_is_fitted(self)
        found = self._own(self._process.leave_one_out())
        return self._shaped(list(map(_validation, self._targets(), found)))

    def cross_validate(
        self, X: Any, y: Any, folds: int = 5, split: Literal["random", "scaffold"] = "random"
    ) -> Any:
        """A `Validation`, or one for each target, from one Gram matrix. It fits nothing in `self`.

        Row `i` is in fold `i % folds`, and equal molecules go with the first of them.
        """
        by_scaffold = choose("split", split, {"random": False, "scaffold": True})
        targets, is_vector = targets_of(y, self._has_classes)
        with self._training(X, targets) as training:
            found = training.cross_validate(whole_number("folds", folds, 2), by_scaffold)
        validations = list(map(_validation, targets, found))
        return validations[0] if is_vector else validations

    def explain(self, X: Any, target: int | str = 0, neighbours: int = 5) -> list[Explanation]:
        """For each row, its atoms' parts, and the training rows that weighed most."""
        inputs = self._query(X)
        number = self._number_of(target)
        count = whole_number("neighbours", neighbours)
        names = [name for name, _ in self._process.inputs()]
        graphs = {
            name: each
            for name, each in zip(names, inputs.values(), strict=False)
            if isinstance(each, Graphs)
        }
        explanations = []
        for row in range(len(next(iter(inputs.values())))):
            own: Inputs = {name: each[row : row + 1] for name, each in inputs.items()}
            (found,) = self._process.explain(native_inputs(own), number, count)
            parts = dict(zip(names, found.vertex_parts, strict=True))
            explanations.append(
                Explanation(
                    found.value,
                    {name: np.array(parts[name]) for name in graphs},
                    found.rest,
                    np.array(found.rows, np.int64),
                    np.array(found.weights),
                    {name: each[row : row + 1] for name, each in graphs.items()},
                    {
                        name: Graphs(Storage(self._process.training_graphs(name, found.rows)))
                        for name in graphs
                    },
                )
            )
        return explanations

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `load_model`, the command and C++ read."""
        check_is_fitted(self)
        self._process.save(os.fsencode(path))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        attributes = dict(vars(self))
        process = attributes.pop("_process", None)
        content = process and process.to_bytes()
        return {"version": PICKLE_VERSION, "attributes": attributes, "model": content}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        _GraphModel.__init__(self)
        self.__dict__.update(state["attributes"])
        if state["model"]:
            self._process = _core.Process.from_bytes(
                self._executor(), state["model"], toolkit(self.threads)
            )

    def _executor(self) -> _core.Executor:
        automatic = _backends.automatic_gpu() if self.backend == "auto" else None
        return _backends.executor(_backends.gpu_number(self.backend, automatic), self.threads)

    def _reading(self) -> Reading:
        return Reading(
            self.explicit_hydrogens, self.geometry, self.cutoff, self.weight, self.threads
        )

    @contextmanager
    def _training(self, X: Any, targets: list[Target]) -> Iterator[_core.Training]:
        reading = self._reading()
        rows = Rows(X, partial(training_inputs, reading=reading))
        kernels = self.kernel or {}
        if isinstance(kernels, MarginalizedKernel):
            inputs = rows.inputs(np.arange(min(rows.count, 1)))
            kernels = {name: kernels for name in inputs if isinstance(inputs[name], Graphs)}
        with reporter(self.progress, "") as report:
            yield _core.Training(
                self._executor(),
                rows.count,
                rows.read,
                [each.native() for each in targets],
                self.covariance or "",
                {name: each._definition() for name, each in kernels.items()},
                bool(self.fit_kernel),
                reading.native(),
                toolkit(self.threads),
                report,
                None if self.landmarks is None else whole_number("landmarks", self.landmarks, 2),
            )

    def _fitted(self, process: _core.Process, targets: list[Target], is_vector: bool) -> Self:
        self._adopt(process, is_vector)
        self._take_labels([each.classes for each in targets])
        if self.landmarks_ and self.landmarks is None:
            text = (
                f"the rows are too many for an exact model, so it has {self.landmarks_} landmarks"
            )
            warnings.warn(f"{text}; `landmarks` sets their number", RuntimeWarning, stacklevel=3)
        return self

    def _adopt(self, process: _core.Process, is_vector: bool) -> None:
        """Takes the process's targets that are of this estimator's kind."""
        self._process = process
        self._numbers = [
            at for at, each in enumerate(process.targets()) if bool(each[2]) == self._has_classes
        ]
        self._is_vector = is_vector and len(self._numbers) == 1
        self.n_features_in_ = sum(max(width, 1) for _, width in process.inputs())
        self.landmarks_ = process.landmarks()
        self.description_ = "\n".join(process.description())
        self.hyperparameters_ = self._shaped(
            [
                {each.name: each.value for each in process.hyperparameters(at)}
                for at in self._numbers
            ]
        )

    def _take_labels(self, labels: list[Any]) -> None:
        self._labels = labels
        if self._has_classes:
            self.classes_ = self._shaped(labels)

    def _targets(self) -> list[Target]:
        pairs = zip(self._own(self._process.targets()), self._labels, strict=True)
        return [Target(name, values, labels) for (name, values, _), labels in pairs]

    def _number_of(self, target: int | str) -> int:
        if isinstance(target, str):
            names = [each.name for each in self._targets()]
            return choose("target", target, dict(zip(names, self._numbers, strict=True)))
        return self._numbers[whole_number("target", target, 0, len(self._numbers) - 1)]

    def _own(self, of_all: list[Any]) -> list[Any]:
        return [of_all[number] for number in self._numbers]

    def _shaped(self, of_targets: list[Any]) -> Any:
        return of_targets[0] if self._is_vector else of_targets

    def _stacked(self, of_targets: list[Any]) -> Any:
        if self._is_vector:
            return of_targets[0]
        # Stacked beside words, numbers would become words.
        is_mixed = len({each.dtype.kind for each in of_targets}) > 1
        return np.stack(of_targets, axis=1, dtype=object if is_mixed else None)

    def _query(self, X: Any) -> Inputs:
        check_is_fitted(self)
        names = [name for name, _ in self._process.inputs()]
        inputs = query_inputs(X, names, Reading(*self._process.reading(), self.threads))
        shape = getattr(inputs.get("numbers"), "shape", None)
        if names == ["numbers"] and shape and shape[1] != self.n_features_in_:
            raise InvalidInputError(
                f"X has {shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return inputs

    def _predictions(self, X: Any, first: int = 0) -> list[_Predicted]:
        def work(inputs: Inputs, report: Reporter | None) -> list[_Predicted]:
            found = self._own(self._process.predict(native_inputs(inputs), report))
            return [(each.values(), each.deviations(), each.probabilities()) for each in found]

        check_is_fitted(self)
        return self._joined(
            part for _, part in map_blocks(work, X, self._query, self.progress, first)
        )

    def _joined(self, parts: Iterable[list[_Predicted]]) -> list[Any]:
        none = [(np.zeros(0),) * 3] * len(self._numbers)
        return [
            tuple(map(np.concatenate, zip(*own, strict=True)))
            for own in zip(none, *parts, strict=True)
        ]

    def _choosing(
        self, maximize: Any, strategy: str | None, exploration: float, target: int | str
    ) -> _core.Choosing:
        check_is_fitted(self)
        direction = None if maximize is None else bool(maximize)
        return _core.Choosing(direction, strategy, float(exploration), self._number_of(target))

    def _rate(self, pool: Any, options: tuple[Any, ...], first: int = 0) -> bytes:
        choosing = self._choosing(*options)

        def work(inputs: Inputs, report: Reporter | None) -> bytes:
            return self._process.rate(native_inputs(inputs), choosing, report)

        return b"".join(
            part for _, part in map_blocks(work, pool, self._query, self.progress, first)
        )

    def _choose(self, pool: Any, ratings: bytes, count: int, options: tuple[Any, ...]) -> Integers:
        rows = np.array(_core.shortlist(ratings, count), np.int64)
        if not len(rows):
            return rows
        candidates = Rows(pool, self._query).read(rows)
        return rows.take(
            np.array(self._process.suggest(candidates, count, self._choosing(*options)), int)
        )


class GraphRegressor(RegressorMixin, _GraphModel):
    """Predicts measurements, each with a deviation. With no arguments it chooses all by itself.

    `X` is SMILES, RDKit molecules, ASE's atoms, graphs, or a matrix of numbers. A DataFrame or a
    dictionary gives several such inputs by their names, such as a solvent and a temperature.

    Parameters
    ----------
    kernel : MarginalizedKernel, a dictionary of them by input, or None
        None chooses one from the graphs' features.
    covariance : text or None
        Such as "similarity(solute) * matern(temperature) + graph(solvent)".
    fit_kernel : bool
        Whether to fit the kernels' own hyperparameters too, which is slow.
    landmarks : int or None
        Learn through this many rows; as many as there are make the model exact. None takes
        landmarks, with a warning, only if the rows are too many for the backend.
    explicit_hydrogens, geometry, cutoff, weight
        How molecules become graphs, as in `read_graphs`.
    backend, threads, progress
        As in `MarginalizedKernel`.

    Attributes
    ----------
    description_ : str
        The covariance and the kernels that it chose.
    hyperparameters_ : dict, or one for each target
    landmarks_ : int
        0 if the model is exact.
    """

    _has_classes = False

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """With `return_std`, also the standard deviation of a new measurement."""
        return self._answer(self._predictions(X), return_std)

    def _answer(self, found: list[_Predicted], return_std: bool) -> Any:
        means, deviations, _ = map(list, zip(*found, strict=True))
        return (
            (self._stacked(means), self._stacked(deviations))
            if return_std
            else self._stacked(means)
        )


class GraphClassifier(ClassifierMixin, _GraphModel):
    """Predicts classes, with calibrated probabilities. Its arguments are `GraphRegressor`'s."""

    _has_classes = True

    def predict(self, X: Any) -> Any:
        """The likeliest label."""
        return self._answer(self._predictions(X), False)

    def predict_proba(self, X: Any) -> Any:
        """A column for each of `classes_`. Several targets give a list of such matrices."""
        return self._answer(self._predictions(X), True)

    def _answer(self, found: list[_Predicted], as_probabilities: bool) -> Any:
        pairs = zip(found, self._labels, strict=True)
        if as_probabilities:
            return self._shaped([chances.reshape(-1, len(own)) for (_, _, chances), own in pairs])
        return self._stacked([own[positions.astype(int)] for (positions, _, _), own in pairs])


def _stored_labels(texts: list[str]) -> Any:
    """A file holds labels as text. Those that spell numbers or booleans become them again."""
    for convert in (int, float, {"False": False, "True": True}.__getitem__):
        try:
            labels = [convert(each) for each in texts]
        except (ValueError, KeyError):
            continue
        if [str(each) for each in labels] == texts:
            return np.array(labels)
    return np.array(texts)


def load_model(
    path: str | os.PathLike[str],
    *,
    task: Literal["regression", "classification"] | None = None,
    backend: str = "auto",
    threads: int | None = None,
) -> GraphRegressor | GraphClassifier:
    """Reads a model's file, and runs no code of it. `task` picks among targets of both kinds."""
    settings: dict[str, Any] = {"backend": backend, "threads": threads}
    process = _core.Process.load(
        _GraphModel(**settings)._executor(), os.fsencode(path), toolkit(threads)
    )
    tasks: dict[str, type[GraphRegressor | GraphClassifier]] = {}
    for _, _, classes in process.targets():
        tasks |= {"classification": GraphClassifier} if classes else {"regression": GraphRegressor}
    only = next(iter(tasks)) if len(tasks) == 1 else None
    model = choose("task", task or only, tasks)(**Reading(*process.reading())._asdict() | settings)
    model._adopt(process, is_vector=True)
    model._take_labels([_stored_labels(each[2]) for each in model._own(process.targets())])
    return model
