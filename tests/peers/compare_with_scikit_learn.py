"""Checks naive Bayes and class statistics on public data: compare... BINARIES BACKEND"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn import naive_bayes
from sklearn.datasets import load_svmlight_files

MODELS = [
    naive_bayes.MultinomialNB(),
    naive_bayes.BernoulliNB(),
    naive_bayes.ComplementNB(),
    naive_bayes.GaussianNB(),
    naive_bayes.CategoricalNB(min_categories=2),
]
SETS = [
    ("a9a", "a9a.t"),
    ("agaricus.txt.train", "agaricus.txt.test"),
    ("digits_optdigits_tes.csv", "digits_optdigits_tes.csv"),
    ("heart_scale", "heart_scale"),
    ("sofia_demo.train", "sofia_demo.test"),
]
binaries, backend = Path(sys.argv[1]), sys.argv[2]
data = Path(os.environ.get("SPARSEWALK_SHARED", "../shared")) / "data/features"


def load(train, test):
    if train.suffix == ".csv":
        table = np.loadtxt(train, delimiter=",")
        return table[:, :-1], table[:, -1], table[:, :-1]
    x, y, unseen, _ = load_svmlight_files([train, test])
    return x.toarray(), y, unseen.toarray()


def check_models(train, test, x, y, unseen, folder):
    # The models of counts and categories refuse negative values.
    numbers = range(len(MODELS)) if x.min() >= 0 else [1, 3]
    subprocess.run(
        [binaries / "write_predictions", backend, train, test, folder, *map(str, numbers)],
        check=True,
    )
    for number in numbers:
        model = MODELS[number].fit(x, y)
        expected = model.predict_log_proba(unseen)
        found = np.load(folder / f"{number}-logs.npy")
        error = np.max(np.abs(found - expected) / np.maximum(np.abs(expected), 1))
        print(f"{train.name}, {type(model).__name__}: {error:.1e}", flush=True)
        assert error <= 1e-9
        codes = np.load(folder / f"{number}-codes.npy").astype(int)
        assert np.array_equal(model.classes_[codes], model.predict(unseen))


def check_variances(train, x, y, folder):
    out = folder / "variances.npy"
    command = [binaries / "sparsewalk", "class-stats", train, "--stat", "variance", "-o", out]
    subprocess.run([*command, "--backend", backend], check=True, capture_output=True)
    found = np.load(out)
    expected = np.array([x[y == label, : found.shape[1]].var(axis=0) for label in np.unique(y)])
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-15)


for names in SETS:
    train, test = (data / name for name in names)
    x, y, unseen = load(train, test)
    with tempfile.TemporaryDirectory() as scratch:
        check_models(train, test, x, y, unseen, Path(scratch))
        check_variances(train, x, y, Path(scratch))
