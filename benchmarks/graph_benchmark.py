"""Times the graph algorithms. time_graphs checks each result exactly."""

import graph_peers
from harness import Facts, Harness
from results import require

GRAPHS = ["grid2d-4096", "stencil27-128", "uniform-22", "rmat-22"]
SETS = ["mis-1", "mis-2", "mis-3"]
ORDERS = ["mis-1-index", "mis-1-degree", "mis-1-degree-then-random"]
ANALYSES = ["bfs", "shortest-paths", "components", "page-rank", "rcm", "coloring", "coarsen"]
OPERATIONS = ["reverse", "spmv", *SETS, *ORDERS, *ANALYSES]
GPU_OPERATIONS = [
    "reverse-cub",
    "spmv-plus-times",
    "mis-1-checked",
    "mis-2-index",
    "page-rank-double",
    "validate",
]
# These take up to 70 GB, so they run only when the pattern has "x10" or "440" in it.
LARGE = {f"{graph}-x10": ["reverse", "mis-2"] for graph in GRAPHS} | {
    "stencil27-440": ["reverse", "mis-2", "bfs", "components", "shortest-paths", "page-rank"]
}


class GraphBenchmark(Harness):
    program = "time_graphs"

    def plan(self, backend: str, pattern: str) -> dict[str, list[str]]:
        plan = dict.fromkeys(GRAPHS, OPERATIONS + (GPU_OPERATIONS if backend == "cuda" else []))
        plan |= {mesh: [*plan[mesh], "multiply"] for mesh in GRAPHS[:2]}
        plan["padded-256"] = ["reverse-padded"]
        return plan | LARGE if "x10" in pattern or "440" in pattern else plan

    def judge(self, backend: str, facts: Facts) -> tuple[str, float | None]:
        operation = facts["operation"]
        if backend == "cpu-1" and operation in graph_peers.ON_ONE_THREAD:
            return graph_peers.time_on_one_thread(self.scratch, operation)
        if backend == "cuda" and operation == "reverse-padded":
            return "AGD", graph_peers.time_agd(self.scratch, int(facts["width"]))
        if backend == "cuda" and operation == "multiply":
            return "cuSPARSE SpGEMM (CuPy)", graph_peers.time_cupy_square(self.scratch)
        if "peer_ms" not in facts:
            return "", None
        if operation == "reverse-cub":
            return "CUB SortPairs", facts["peer_ms"]
        if operation != "reverse":
            return "cuSPARSE SpMV", facts["peer_ms"]
        require(facts["scratch_bytes"] <= facts["peer_scratch_bytes"], "too much scratch")
        return "cuSPARSE csr2cscEx2", facts["peer_ms"]
