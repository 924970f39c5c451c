"""The command on large sets: a fit through landmarks, and a screen that chooses its own batches."""

import csv
import gzip
import re
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from model_benchmark import ModelBenchmark
from results import Row, has_rdkit, require

ELECTRONVOLTS_A_HARTREE = 27.211386
MOST_GAP_ERROR = 0.14
BATCH_ROWS = 497
BATCHES = 5
BEST_ROWS = 500
LEAST_SHARE_FOUND = 0.8


def read_rows(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        return list(csv.DictReader(file))


class ScreeningBenchmark(ModelBenchmark):
    def command(self, *arguments: object) -> None:
        words = [self.binaries / "sparsewalk", *arguments, "--backend", "cuda"]
        subprocess.run([str(each) for each in words], check=True)

    def table(self, name: str, rows: Iterable[Sequence[object]]) -> Path:
        with (self.scratch / name).open("w", newline="") as file:
            csv.writer(file).writerows([("smiles", "y"), *rows])
        return self.scratch / name

    def qm9(self) -> Row:
        """The gap in eV, with every tenth row held out."""
        rows = [
            (row["SMILES"], float(row["HOMO_LUMO_gap_au"]) * ELECTRONVOLTS_A_HARTREE)
            for row in read_rows(self.data / "molecules/qm9_smiles.csv.gz")
        ]
        known = self.table("known.csv", (row for at, row in enumerate(rows) if at % 10))
        model, predicted = self.scratch / "qm9.model", self.scratch / "predicted.csv"
        start = time.perf_counter()
        self.command("fit", known, "--target", "y", "-o", model)
        ms = 1000 * (time.perf_counter() - start)
        self.command("predict", model, self.table("new.csv", rows[::10]), "-o", predicted)
        y, means, deviations = np.loadtxt(
            predicted, delimiter=",", skiprows=1, usecols=(1, 2, 3), comments=None
        ).T
        error, coverage = np.abs(means - y).mean(), np.mean(np.abs(means - y) <= 1.96 * deviations)
        print(
            f"qm9-all: 95% intervals cover {coverage:.1%}; the error is {error:.4f} eV", flush=True
        )
        require(error <= MOST_GAP_ERROR and 0.92 <= coverage <= 0.97, "the model is too poor")
        return Row("qm9-all", "fit", "cuda", ms, max_error=error, hardware=self.hardware("cuda"))

    def screen(self, seed: int) -> float:
        """The share of the best molecules, with their ties, that it measures."""
        pool = self.data / "molecules/Enamine50k_scores.csv.gz"
        rows = [(row["smiles"], float(row["score"])) for row in read_rows(pool)]
        scores = np.array([score for _, score in rows])
        random = np.random.default_rng(seed)
        measured = [int(row) for row in random.choice(len(rows), BATCH_ROWS, replace=False)]
        models = [self.scratch / f"{batch}.model" for batch in range(BATCHES + 1)]
        chosen = self.scratch / "chosen.csv"
        first = self.table("first.csv", (rows[at] for at in measured))
        self.command("fit", first, "--target", "y", "-o", models[0])
        for old, new in pairwise(models):
            self.command("suggest", old, pool, "-n", BATCH_ROWS, "--minimize", "-o", chosen)
            self.command("update", old, chosen, "--target", "score", "-o", new)
            measured += [int(row["row"]) for row in read_rows(chosen)]
        is_best = scores <= np.sort(scores)[BEST_ROWS - 1]
        found = is_best[np.unique(measured)].sum()
        print(f"enamine, seed {seed}: {found} of the {is_best.sum()} best", flush=True)
        return float(found / is_best.sum())

    def enamine(self) -> Row:
        """The mean of three screens. Its error is the share of the best that they miss."""
        start = time.perf_counter()
        share = float(np.mean([self.screen(seed) for seed in range(3)]))
        ms = 1000 * (time.perf_counter() - start) / 3
        require(share >= LEAST_SHARE_FOUND, f"the screens found only {share:.1%}")
        return Row(
            "enamine", "screen", "cuda", ms, max_error=1 - share, hardware=self.hardware("cuda")
        )

    def rows(self, backends: list[str], pattern: str) -> Iterator[Row]:
        """On a CPU they would take hours."""
        for name, measure in {"qm9-all,fit": self.qm9, "enamine,screen": self.enamine}.items():
            if (
                "cuda" in backends
                and re.search(pattern, f"{name},cuda")
                and has_rdkit(self.binaries)
            ):
                yield measure()
