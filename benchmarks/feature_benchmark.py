"""Times class reductions, normalisation and a multinomial fit."""

from pathlib import Path

import numpy as np
import scipy.sparse as sp
from harness import Facts, Harness
from results import require
from timing import median_ms

MAX_ERROR = 1e-6
BASELINES = {"class-sum": "one atomic an entry", "normalize-l2": "one thread a row"}
OPERATIONS = ["class-sum", "class-variance", "normalize-l2", "multinomial-fit"]
# These have more than 2^31 entries, so they run only when the pattern has "x17" in it.
LARGE = {"cells-x17": ["class-sum", "normalize-l2"], "dense-x17": ["class-sum"]}


def time_scikit_learn(folder: Path, columns: int) -> float:
    from sklearn.naive_bayes import MultinomialNB
    from threadpoolctl import threadpool_limits

    values = np.fromfile(folder / "values", np.float32)
    indices = np.fromfile(folder / "indices", np.int32)
    offsets = np.fromfile(folder / "offsets", np.int64).astype(np.int32)
    codes = np.fromfile(folder / "codes", np.int32)
    shape = len(codes), columns
    matrix = (
        sp.csr_array((values, indices, offsets), shape) if indices.size else values.reshape(shape)
    )
    with threadpool_limits(1):
        return median_ms(lambda: MultinomialNB().fit(matrix, codes), runs=3)


class FeatureBenchmark(Harness):
    program = "time_features"

    def plan(self, backend: str, pattern: str) -> dict[str, list[str]]:
        plan = dict.fromkeys(["text", "cells", "onehot", "dense"], OPERATIONS)
        return plan | LARGE if "x17" in pattern else plan

    def judge(self, backend: str, facts: Facts) -> tuple[str, float | None]:
        operation = facts["operation"]
        require(facts["error"] <= MAX_ERROR, f"{operation} is off by {facts['error']:.2g}")
        if "copy_bytes_per_ms" in facts:
            share = facts["bytes"] / facts["ms"] / facts["copy_bytes_per_ms"]
            print(f"  {operation}: {share:.0%} of copy bandwidth")
        if (backend, operation) == ("cpu-1", "multinomial-fit"):
            return "scikit-learn", time_scikit_learn(self.scratch, int(facts["columns"]))
        return (BASELINES[operation], facts["peer_ms"]) if "peer_ms" in facts else ("", None)
