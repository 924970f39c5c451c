"""Times the whole `fit` command, from a table of SMILES, and scores what it holds out."""

import csv
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from results import Row, has_rdkit, processor_name, require
from sklearn.metrics import roc_auc_score
from timing import median_ms

# Each table, its target, and the most that its RMSE, or 1 - AUC, may be over five folds.
TABLES = {
    "esol": ("esol_delaney.csv", "measured log solubility in mols per litre", 0.55),
    "lipo-table": ("Lipophilicity.csv", "exp", 0.58),
    "bbbp": ("BBBP.csv", "BBBP", 0.075),
}


def held_out_error(path: Path, target: str) -> float:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))

    def column(suffix: str) -> list[float]:
        return [float(row[target + suffix]) for row in rows if row[target + "_prediction"]]

    if target + "_probability" in rows[0]:
        return 1 - float(roc_auc_score(column(""), column("_probability")))
    errors = np.abs(np.subtract(column("_prediction"), column("")))
    coverage = np.mean(errors <= 1.96 * np.array(column("_deviation")))
    print(f"{target}: 95% intervals cover {coverage:.1%}", flush=True)
    require(bool(0.92 <= coverage <= 0.97), "the intervals are too narrow or too wide")
    return float(np.sqrt(np.mean(errors**2)))


@dataclass(frozen=True)
class ModelBenchmark:
    binaries: Path
    data: Path
    scratch: Path

    def hardware(self, backend: str) -> str:
        build = subprocess.check_output([self.binaries / "sparsewalk", "info"], text=True)
        gpu = re.search(r"backend: cuda.*?(NVIDIA[^,)\n]*)", build)
        return gpu[1] if gpu and backend == "cuda" else processor_name()

    def rows(self, backends: list[str], pattern: str) -> Iterator[Row]:
        program = self.binaries / "sparsewalk"
        if not has_rdkit(self.binaries):
            return
        held_out = self.scratch / "held_out.csv"
        flags = {
            "fit": ["-o", str(self.scratch / "fitted.model")],
            "folds": ["--folds", "5", "--predictions", str(held_out)],
        }
        for name, operation, backend in product(TABLES, flags, backends):
            if backend == "cpu-1" or not re.search(pattern, f"{name},{operation},{backend}"):
                continue
            file, target, most = TABLES[name]
            command = [str(program), "fit", str(self.data / "molecules" / file), "--target", target]
            command += ["--backend", backend, "--skip-bad-records", *flags[operation]]
            ms = median_ms(partial(subprocess.check_output, command), runs=3)
            error = held_out_error(held_out, target) if operation == "folds" else None
            require((error or 0) <= most, f"{name} has an error of {error}")
            yield Row(
                name, operation, backend, ms, max_error=error, hardware=self.hardware(backend)
            )
