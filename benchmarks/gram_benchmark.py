"""Times Gram matrices and their gradients beside GraphDot and SciPy."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy_peer
from microkernels import Reals
from results import Row, has_rdkit, processor_name, require
from scipy.linalg import cho_factor, cho_solve
from timing import median_ms
from workloads import (
    CHAINS,
    LIPO_PRESET,
    NCI1,
    OTHER_WORKLOADS,
    QM7,
    SMILES_WORKLOADS,
    WORKLOADS,
    Workload,
    load_graphs,
    write_chains,
)

MAX_ERROR = 2e-6
# GraphDot's own error is part of this one.
MAX_DISAGREEMENT = 1e-5
MAX_GRADIENT_ERROR = 1e-5
MAX_GRADIENT_DISAGREEMENT = 1e-3
MAX_SCRATCH_BYTES = 2e9
QM7_ERROR_KCAL = 0.68
# One thread takes this sample of a collection; all of it would take minutes.
ONE_THREAD_STEP = 4


def checked_error(error: float) -> float:
    require(error <= MAX_ERROR, f"an entry is off by {error:.2g}")
    return error


def largest_gap(found: Reals, expected: Reals) -> float:
    return float(np.max(np.abs(found / expected - 1)))


@dataclass(frozen=True)
class Timing:
    gram: Reals
    facts: dict[str, str]

    @property
    def ms(self) -> float:
        return float(self.facts["ms"])


@dataclass(frozen=True)
class GramBenchmark:
    binaries: Path
    data: Path
    scratch: Path

    def time(self, workload: Workload, backend: str, runs: int, operation: str = "gram") -> Timing:
        require(self.data.is_dir(), f"there is no data in {self.data}; see docs/benchmarks.md")
        source = self.data / workload.path
        if workload == CHAINS:
            source = write_chains(self.scratch / workload.path)
        arguments = [self.binaries / "time_gram", source, workload.step]
        arguments += [workload.start, workload.vertex, workload.edge, workload.q, operation]
        arguments += [backend, runs, self.scratch, workload.precision, workload.candidates]
        arguments += ["normalized" if workload.normalize else "raw"]
        output = subprocess.check_output([str(each) for each in arguments], text=True)
        facts = dict(line.split(": ", 1) for line in output.splitlines())
        if backend != "cuda":
            facts["hardware"] = f"{processor_name()} ({facts['hardware']})"
        print(f"{workload.name} {operation} on {backend}: {facts}", flush=True)

        gram = np.load(self.scratch / "gram.npy")
        require(len(gram) == 1 or np.array_equal(gram, gram.T), "the matrix is not symmetric")
        require(float(facts.get("scratch bytes", 0)) < MAX_SCRATCH_BYTES, "too much scratch")
        return Timing(gram, facts)

    def gram(self, workload: Workload, backend: str) -> Row:
        if backend == "cpu-1":
            workload = replace(workload, step=workload.step * ONE_THREAD_STEP)
        ours = self.time(workload, backend, runs=5 if backend == "cuda" else 1)
        graphs = load_graphs(self.scratch, workload)
        exact = scipy_peer.sample(graphs, workload)
        error = checked_error(exact.max_error(ours.gram))

        if backend == "cuda":
            import graphdot_peer

            peer = "GraphDot (whole call)" if workload.is_small else "GraphDot"
            theirs, peer_ms = graphdot_peer.solve(graphs, workload)
            gap = largest_gap(ours.gram, theirs)
            print(f"  GraphDot's error: {exact.max_error(theirs):.2g}; largest gap: {gap:.2g}")
            require(gap <= MAX_DISAGREEMENT, "the two matrices differ")
        else:
            sampled = f"; both on 1 graph in {ONE_THREAD_STEP}" if backend == "cpu-1" else ""
            peer = f"SciPy (one thread; extrapolated{sampled})"
            peer_ms = exact.ms_per_pair * len(graphs) * (len(graphs) + 1) / 2
        ratio = peer_ms / ours.ms
        hardware = ours.facts["hardware"]
        return Row(workload.name, "gram", backend, ours.ms, peer, peer_ms, ratio, error, hardware)

    def gradient(self, workload: Workload, backend: str) -> Row:
        workload = workload.for_gradient()
        ours = self.time(workload, backend, 3 if backend == "cuda" else 1, "gradient")
        graphs = load_graphs(self.scratch, workload)
        slopes = np.load(self.scratch / "gradient.npy").reshape(*ours.gram.shape, -1)
        error = scipy_peer.sampled_gradient_error(graphs, workload, ours.gram, slopes)
        require(error <= MAX_GRADIENT_ERROR, f"a derivative is off by {error:.2g}")
        row = Row(workload.name, "gradient", backend, ours.ms, max_error=error)
        row = replace(row, hardware=ours.facts["hardware"])
        if backend != "cuda":
            return row

        import graphdot_peer

        (_, theirs), peer_ms = graphdot_peer.solve(graphs, workload, gradient=True)
        their_error = scipy_peer.sampled_gradient_error(graphs, workload, ours.gram, theirs)
        gap = scipy_peer.gradient_error(theirs, slopes, ours.gram, workload)
        print(f"  GraphDot's error: {their_error:.2g}; largest gap: {gap:.2g}")
        require(gap <= MAX_GRADIENT_DISAGREEMENT, "the two gradients differ")
        return replace(row, peer="GraphDot", peer_ms=peer_ms, ratio=peer_ms / ours.ms)

    def without_peer(self, workload: Workload, backend: str, operation: str) -> Row:
        """`gram`, `contraction`, or `prepare`, which is checked by its batch's Gram matrix."""
        call = operation if operation == "contraction" else "gram"
        ours = self.time(workload, backend, 3 if backend == "cuda" else 1, call)
        graphs = load_graphs(self.scratch, workload)
        error = checked_error(scipy_peer.sample(graphs, workload).max_error(ours.gram))
        if operation == "contraction":
            found = np.load(self.scratch / "gradient.npy")
            error = scipy_peer.contraction_error(graphs, workload, ours.gram, found)
            require(error <= MAX_GRADIENT_ERROR, f"a derivative is off by {error:.2g}")
        ms = float(ours.facts["prepare ms"]) if operation == "prepare" else ours.ms
        hardware = ours.facts["hardware"]
        return Row(workload.name, operation, backend, ms, max_error=error, hardware=hardware)

    def from_python(self, workload: Workload, backend: str) -> Row:
        """It ends with a NumPy array, while the C++ call leaves its result on the backend."""
        import sparsewalk

        theirs = self.time(workload, backend, runs=5)
        graphs = sparsewalk.read_graphs(self.data / workload.path)[:: workload.step]
        kernel = sparsewalk.MarginalizedKernel(
            str(workload.vertex), str(workload.edge), workload.q, backend=backend
        )
        error = checked_error(largest_gap(kernel(graphs), theirs.gram))
        ms = median_ms(lambda: kernel(graphs), runs=5)
        hardware = theirs.facts["hardware"]
        return Row(
            workload.name, "python", backend, ms, "C++", theirs.ms, theirs.ms / ms, error, hardware
        )

    def command(self, workload: Workload, backend: str) -> Row:
        """From the start of the process to its end, with the matrix in a file."""
        library = self.time(workload, backend, runs=1)
        output = self.scratch / "command.npy"
        call = [self.binaries / "sparsewalk", "gram", self.data / workload.path, "-o", output]
        call += ["--vertex-kernel", workload.vertex, "--edge-kernel", workload.edge]
        call += ["-q", workload.q, "--backend", backend]
        ms = median_ms(lambda: subprocess.check_output([str(each) for each in call]), runs=5)
        error = checked_error(largest_gap(np.load(output), library.gram))
        hardware = library.facts["hardware"]
        return Row(workload.name, "command", backend, ms, max_error=error, hardware=hardware)

    def regression(self, backend: str) -> Row:
        """Ridge regression of QM7's energies, with every fourth molecule held out."""
        ours = self.time(replace(QM7, step=1), backend, runs=1)
        energies = np.loadtxt(self.data / "molecules/qm7_energies.txt", usecols=1)
        train = np.arange(len(energies)) % 4 != 0
        ridged = ours.gram[np.ix_(train, train)] + 1e-3 * np.eye(train.sum())
        weights = cho_solve(cho_factor(ridged), energies[train])
        error = np.mean(np.abs(ours.gram[np.ix_(~train, train)] @ weights - energies[~train]))
        print(f"  mean absolute error: {error:.4f} kcal/mol")
        require(round(error, 2) == QM7_ERROR_KCAL, f"expected {QM7_ERROR_KCAL} kcal/mol")
        return Row("qm7-all", "regression", backend, ours.ms, hardware=ours.facts["hardware"])

    def gpu_rows(self, pattern: str) -> Iterator[Row]:
        for operation, measure, workload in (
            *(("gram", self.gram, workload) for workload in OTHER_WORKLOADS),
            ("python", self.from_python, NCI1),
            ("command", self.command, NCI1),
        ):
            if re.search(pattern, f"{workload.name},{operation},cuda"):
                yield measure(workload, "cuda")

    def rows_without_peers(self, backend: str, pattern: str) -> Iterator[Row]:
        jobs = [(each, "prepare") for each in WORKLOADS if backend == "cuda"]
        if has_rdkit(self.binaries):
            jobs += [*((each, "gram") for each in SMILES_WORKLOADS), (LIPO_PRESET, "contraction")]
        for workload, operation in jobs:
            if re.search(pattern, f"{workload.name},{operation},{backend}"):
                yield self.without_peer(workload, backend, operation)

    def rows(self, backends: list[str], pattern: str) -> Iterator[Row]:
        for backend in backends:
            for workload in WORKLOADS:
                if re.search(pattern, f"{workload.name},gram,{backend}"):
                    yield self.gram(workload, backend)
                if backend != "cpu-1" and re.search(pattern, f"{workload.name},gradient,{backend}"):
                    yield self.gradient(workload, backend)
            if backend == "cuda":
                yield from self.gpu_rows(pattern)
            if backend != "cpu-1":
                yield from self.rows_without_peers(backend, pattern)
            if backend != "cpu-1" and re.search(pattern, f"qm7-all,regression,{backend}"):
                yield self.regression(backend)
