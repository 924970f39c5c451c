"""Times Matrix Market reading beside SciPy, and each other reader at two sizes."""

import os
import re
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.io
from reading_workloads import WRITERS
from results import Row, has_rdkit, processor_name, require
from scipy import sparse
from timing import median_ms

ENTRIES = 10_000_000
SIDE = 1_000_000
RUNS = 5
# For ten times the input. Tables and sorts take more than ten times as they outgrow the cache.
MAX_GROWTH = 30


@dataclass(frozen=True)
class ReadingBenchmark:
    binaries: Path
    data: Path

    def time(self, *arguments: object) -> dict[str, float]:
        command = [str(each) for each in (self.binaries / "time_reading", *arguments)]
        lines = subprocess.check_output(command, text=True).splitlines()
        return {name: float(value) for name, value in (line.split(": ") for line in lines)}

    def matrix_market(self, field: str, folder: Path) -> Row:
        random = np.random.default_rng(0)
        ends = random.integers(SIDE, size=(2, ENTRIES))
        path = folder / "matrix.mtx"
        written = sparse.coo_array((random.normal(size=ENTRIES), ends), shape=(SIDE, SIDE))
        scipy.io.mmwrite(path, written, field=field, symmetry="general")

        ours = self.time(path, 0, RUNS, folder)
        theirs = scipy.io.mmread(path)
        times = timeit.repeat(lambda: scipy.io.mmread(path), number=1, repeat=RUNS)
        for name, values in (
            ("rows", theirs.row),
            ("columns", theirs.col),
            ("values", theirs.data),
        ):
            require(np.array_equal(np.load(folder / f"{name}.npy"), values), f"the {name} differ")
        ms, peer_ms = ours["ms"], 1000 * statistics.median(times)
        hardware = f"{processor_name()} ({len(os.sched_getaffinity(0))} threads)"
        peer = f"SciPy {scipy.__version__} mmread"
        return Row(f"mtx-{field}", "read", "cpu", ms, peer, peer_ms, peer_ms / ms, 0, hardware)

    def growth(self, name: str, folder: Path) -> Iterator[Row]:
        write, usual = WRITERS[name]
        found = []
        for factor in (1, 10):
            path = folder / f"{factor}-{name}"
            write(path, factor * usual)
            found.append(self.time(path, 1, 3))
            print(f"{name} x{factor}: {found[-1]}", flush=True)
            require(found[-1]["items"] == factor * usual, f"{name} was misread")
            operation = "read" if factor == 1 else "read-tenfold"
            yield Row(name, operation, "cpu-1", found[-1]["ms"], hardware=processor_name())
        for cost in ("ms", "peak bytes"):
            require(found[1][cost] < MAX_GROWTH * found[0][cost], f"{name} grows too fast")

    def molecules(self, backend: str, folder: Path) -> Row:
        """Lipophilicity ten times over, from its text to a batch."""
        header, *rows = (self.data / "molecules/Lipophilicity.csv").read_text().splitlines()
        path = folder / "molecules.csv"
        path.write_text("\n".join([header, *rows * 10]))
        if backend == "python":
            import sparsewalk

            ms = median_ms(lambda: sparsewalk.read_graphs(path), runs=3)
        else:
            ms = self.time(path, 1 if backend == "cpu-1" else 0, 3)["ms"]
        print(f"SMILES on {backend}: {1e4 * len(rows) / ms:.0f} molecules a second", flush=True)
        return Row("lipo-smiles", "read", backend, ms, hardware=processor_name())

    def rows(self, pattern: str) -> Iterator[Row]:
        for field in ("real", "pattern"):
            if re.search(pattern, f"mtx-{field},read,cpu"):
                with tempfile.TemporaryDirectory() as folder:
                    yield self.matrix_market(field, Path(folder))
        reads_smiles = has_rdkit(self.binaries)
        for backend in ("cpu", "cpu-1", "python") if reads_smiles else ():
            if re.search(pattern, f"lipo-smiles,read,{backend}"):
                with tempfile.TemporaryDirectory() as folder:
                    yield self.molecules(backend, Path(folder))
        for name in WRITERS:
            if re.search(pattern, f"{name},read,cpu-1") and (reads_smiles or name != "rings.sdf"):
                with tempfile.TemporaryDirectory() as folder:
                    yield from self.growth(name, Path(folder))
