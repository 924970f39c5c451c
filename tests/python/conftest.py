import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import random_graph

import sparsewalk as sw

SKIPPED = 77


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and sw.gpu_count() == 0:
        if os.environ.get("SPARSEWALK_REQUIRE_GPU"):
            pytest.fail("a GPU is required")
        pytest.skip("there is no GPU")


def pytest_sessionfinish(session, exitstatus):
    """Tells CTest of a run that was all skipped, and names the skips of any other."""
    results = session.config.pluginmanager.get_plugin("terminalreporter").stats
    skips = Counter(
        f"Skipped {each.nodeid.partition('[')[0]}: {each.longrepr[2].removeprefix('Skipped: ')}"
        for each in results.get("skipped", [])
    )
    if exitstatus == pytest.ExitCode.OK and not results.get("passed"):
        session.exitstatus = SKIPPED
    elif log := os.environ.get("SPARSEWALK_SKIPS"):
        with open(log, "a") as file:
            file.writelines(f"{line} ({count})\n" for line, count in skips.items())


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def backend(request):
    return request.param


@pytest.fixture
def shared():
    folder = Path(os.environ.get("SPARSEWALK_SHARED", "../shared"))
    if not (folder / "data").is_dir():
        pytest.skip("there is no public data")
    return folder


@pytest.fixture(scope="session")
def plain_graphs():
    rng = np.random.default_rng(7)
    return [random_graph(rng, size) for size in [1, 2, *rng.integers(3, 10, 22)]]


@pytest.fixture
def graphs(plain_graphs):
    return sw.from_arrays(plain_graphs)


@pytest.fixture
def targets(plain_graphs):
    """A smooth property of the graphs, with noise."""
    shares = [np.mean(each.vertex_features["label"] == 0) for each in plain_graphs]
    return 5 + 3 * np.array(shares) + np.random.default_rng(1).normal(0, 0.1, len(shares))
