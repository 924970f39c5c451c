"""The rows of results.csv."""

import csv
import re
import subprocess
import sys
from dataclasses import asdict, dataclass, fields
from pathlib import Path


@dataclass(frozen=True)
class Row:
    workload: str
    operation: str
    backend: str
    ms: float
    peer: str = ""
    peer_ms: float | None = None
    ratio: float | None = None
    max_error: float | None = None
    hardware: str = ""


def require(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"benchmark failed: {failure}")


def processor_name() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else "CPU"


def has_rdkit(binaries: Path) -> bool:
    return b"rdkit: not built" not in subprocess.check_output([binaries / "sparsewalk", "info"])


def cell(value: object) -> object:
    return f"{value:.5g}" if isinstance(value, float) else value


def write_results(path: Path, rows: list[Row]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(Row))
        writer.writerows(map(cell, asdict(row).values()) for row in rows)
