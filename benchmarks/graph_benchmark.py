"""Times reversal, products and independent sets. time_graphs checks each result exactly."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import graph_peers
from results import Row, processor_name, require

GRAPHS = ["grid2d-4096", "stencil27-128", "uniform-22", "rmat-22"]
SETS = ["mis-1", "mis-2", "mis-3"]
OPERATIONS = ["reverse", "spmv", *SETS, "mis-1-index"]
GPU_OPERATIONS = ["spmv-plus-times", "mis-1-checked", "validate"]
# These take up to 70 GB, so they run only when the pattern has "x10" or "440" in it.
LARGE = {f"{graph}-x10": ["reverse", "mis-2"] for graph in GRAPHS} | {
    "stencil27-440": ["reverse", "mis-2"]
}


@dataclass(frozen=True)
class GraphBenchmark:
    binaries: Path
    scratch: Path

    def time(self, workload: str, backend: str, operations: list[str]) -> list[dict[str, Any]]:
        command = [str(self.binaries / "time_graphs"), workload, backend, str(self.scratch)]
        output = subprocess.check_output(command + operations, text=True)
        print(f"{workload} on {backend}:\n{output}", end="", flush=True)
        return [json.loads(line) for line in output.splitlines()]

    def peer(self, backend: str, facts: dict[str, Any]) -> tuple[str, float | None]:
        operation = facts["operation"]
        if backend == "cpu-1" and operation in graph_peers.ON_ONE_THREAD:
            return graph_peers.time_on_one_thread(self.scratch, operation)
        if backend == "cuda" and operation == "reverse-padded":
            return "AGD", graph_peers.time_agd(self.scratch, int(facts["width"]))
        if "peer_ms" not in facts:
            return "", None
        if operation != "reverse":
            return "cuSPARSE SpMV", facts["peer_ms"]
        require(facts["scratch_bytes"] <= facts["peer_scratch_bytes"], "too much scratch")
        return "cuSPARSE csr2cscEx2", facts["peer_ms"]

    def workload_rows(self, workload: str, backend: str, operations: list[str]) -> Iterator[Row]:
        has_python_peer = backend == "cpu-1" or (backend, workload) == ("cuda", "padded-256")
        if has_python_peer:
            self.time(workload, "cpu", ["save"])
        for facts in self.time(workload, backend, operations):
            peer, peer_ms = self.peer(backend, facts)
            ms, hardware = float(facts["ms"]), facts["hardware"]
            if backend != "cuda":
                hardware = f"{processor_name()} ({hardware})"
            ratio = peer_ms / ms if peer_ms else None
            error = float(facts.get("error", 0))
            yield Row(
                workload, facts["operation"], backend, ms, peer, peer_ms, ratio, error, hardware
            )

    def rows(self, backends: list[str], pattern: str) -> Iterator[Row]:
        for backend in [*backends, "cpu-4"]:
            plan = dict.fromkeys(GRAPHS, OPERATIONS + (GPU_OPERATIONS if backend == "cuda" else []))
            plan["padded-256"] = ["reverse-padded"]
            if "x10" in pattern or "440" in pattern:
                plan |= LARGE
            for workload, operations in plan.items():
                chosen = [
                    each
                    for each in operations
                    if re.search(pattern, f"{workload},{each},{backend}")
                ]
                if chosen:
                    yield from self.workload_rows(workload, backend, chosen)
