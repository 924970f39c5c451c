"""Times sparsewalk beside its peers, checks every result, and writes results.csv."""

import argparse
import subprocess
import tempfile
from itertools import chain
from pathlib import Path

from chart import draw_chart
from feature_benchmark import FeatureBenchmark
from gram_benchmark import GramBenchmark
from graph_benchmark import GraphBenchmark
from model_benchmark import ModelBenchmark
from reading_benchmark import ReadingBenchmark
from results import Row, require, write_results
from screening_benchmark import ScreeningBenchmark


def find_backends(binaries: Path) -> list[str]:
    has_gpu = "backend: cuda" in subprocess.check_output(
        [binaries / "sparsewalk", "info"], text=True
    )
    return ["cuda", "cpu", "cpu-1"] if has_gpu else ["cpu", "cpu-1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="CMake's binary directory")
    parser.add_argument("--data", type=Path, required=True, help="holds tu/ and molecules/")
    parser.add_argument("--select", default="", help="matches 'workload,operation,backend'")
    options = parser.parse_args()

    binaries = options.build / "bin"
    backends = find_backends(binaries)
    results = options.build / "bench" / "results.csv"
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        for row in chain(
            GramBenchmark(binaries, options.data, Path(scratch)).rows(backends, options.select),
            ModelBenchmark(binaries, options.data, Path(scratch)).rows(backends, options.select),
            ScreeningBenchmark(binaries, options.data, Path(scratch)).rows(
                backends, options.select
            ),
            GraphBenchmark(binaries, Path(scratch)).rows([*backends, "cpu-4"], options.select),
            FeatureBenchmark(binaries, Path(scratch)).rows(backends, options.select),
            ReadingBenchmark(binaries, options.data).rows(options.select),
        ):
            # A whole run is long, and one that is stopped should keep its rows.
            rows.append(row)
            write_results(results, rows)
    require(bool(rows), f"no row matches '{options.select}'")
    draw_chart(results, results.with_name("speed.png"))
    print(f"\n{results}\n{results.read_text()}", end="")


if __name__ == "__main__":
    main()
