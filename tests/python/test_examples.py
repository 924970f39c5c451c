import re
import subprocess
import sys

import pytest
from support import SOURCE

pytestmark = pytest.mark.data
EXAMPLES = SOURCE / "examples/python"


@pytest.fixture
def run(tmp_path):
    pytest.importorskip("matplotlib")

    def run_example(name, *arguments):
        command = [sys.executable, EXAMPLES / name, *arguments, "--plot", tmp_path / "plot.png"]
        output = subprocess.check_output(command, text=True)
        assert (tmp_path / "plot.png").stat().st_size > 10_000
        return output

    return run_example


def test_mutag(run, shared):
    assert run("mutag_classification.py", shared / "data/tu/MUTAG") == "accuracy: 85.2%\n"


@pytest.mark.parametrize(
    ("every", "most"), [(25, 20), pytest.param(1, 0.68, marks=pytest.mark.gpu)]
)
def test_qm7(run, shared, every, most):
    files = (shared / "data/molecules" / name for name in ("qm7.xyz", "qm7_energies.txt"))
    output = run("qm7_energies.py", *files, f"--every={every}")
    assert float(re.search(r"error: (\S+)", output)[1]) <= most


def test_esol(run, shared):
    pytest.importorskip("rdkit")
    output = run("esol_solubility.py", shared / "data/molecules/esol_delaney.csv", "--every=8")
    # The solubilities themselves have a standard deviation of 2.1.
    assert float(re.search(r"RMSE: ([0-9.]+)", output)[1]) < 1
