"""Runs a program of harness.hpp, and turns what it prints into rows."""

import json
import re
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from results import Row, processor_name

Facts = dict[str, Any]


@dataclass(frozen=True)
class Harness(ABC):
    program: ClassVar[str]
    binaries: Path
    scratch: Path

    @abstractmethod
    def plan(self, backend: str, pattern: str) -> dict[str, list[str]]:
        """The operations of each workload."""

    @abstractmethod
    def judge(self, backend: str, facts: Facts) -> tuple[str, float | None]:
        """Checks a result, and gives its peer and the peer's time."""

    def run(self, workload: str, backend: str, operations: list[str]) -> list[Facts]:
        command = [str(self.binaries / self.program), workload, backend, str(self.scratch)]
        output = subprocess.check_output(command + operations, text=True)
        print(f"{workload} on {backend}:\n{output}", end="", flush=True)
        return [json.loads(line) for line in output.splitlines()]

    def workload_rows(self, workload: str, backend: str, operations: list[str]) -> Iterator[Row]:
        has_python_peer = backend == "cpu-1" or (
            backend == "cuda" and bool({"reverse-padded", "multiply"} & set(operations))
        )
        if has_python_peer:
            self.run(workload, "cpu", ["save"])
        for facts in self.run(workload, backend, operations):
            peer, peer_ms = self.judge(backend, facts)
            ms, hardware = float(facts["ms"]), facts["hardware"]
            if backend != "cuda":
                hardware = f"{processor_name()} ({hardware})"
            ratio = peer_ms / ms if peer_ms else None
            error = float(facts.get("error", 0))
            yield Row(
                workload, facts["operation"], backend, ms, peer, peer_ms, ratio, error, hardware
            )

    def rows(self, backends: list[str], pattern: str) -> Iterator[Row]:
        for backend in backends:
            for workload, operations in self.plan(backend, pattern).items():
                chosen = [
                    each
                    for each in operations
                    if re.search(pattern, f"{workload},{each},{backend}")
                ]
                if chosen:
                    yield from self.workload_rows(workload, backend, chosen)
