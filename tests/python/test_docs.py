"""Compiles or runs the code blocks of the README and the docs."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import SOURCE, blocks

import sparsewalk as sw

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
COMMAND = Path(sw.__file__).parents[2] / "bin/sparsewalk"


def needs_nvcc(block):
    return "__device__" in block or "device_microkernel" in block


def as_cpp(page, chosen):
    """Each block is a function, unless it declares types or the page is one program."""
    chosen = [re.sub(r"^(#include|namespace sw) .*", "", each, flags=re.M) for each in chosen]
    if page.stem == "tour":
        chosen = ["".join(chosen)]
    parts = [
        each if each.startswith("struct") else f"void block_{number}() {{\n{each}}}"
        for number, each in enumerate(chosen)
    ]
    return f"namespace page_{page.stem.replace('-', '_')} {{\n" + "\n".join(parts) + "\n}\n"


@pytest.mark.parametrize("compiler", ["c++", "nvcc"])
def test_the_cpp_blocks_compile(compiler, tmp_path):
    is_nvcc = compiler == "nvcc"
    # CTest names the build's compilers, since one on the PATH may be too old or broken.
    program = os.environ.get("CUDACXX") if is_nvcc else os.environ.get("CXX", compiler)
    if not program:
        pytest.skip("CUDACXX names no CUDA compiler")
    chosen = {
        page: [each for each in blocks(page, "cpp") if needs_nvcc(each) == is_nvcc]
        for page in PAGES
    }
    assert any(chosen.values())
    headers = ["doc_names.hpp"] + ["sparsewalk/kernel/device_microkernel.cuh"] * is_nvcc
    source = tmp_path / ("blocks.cu" if is_nvcc else "blocks.cpp")
    source.write_text(
        "".join(f'#include "{header}"\n' for header in headers)
        + "".join(as_cpp(page, own) for page, own in chosen.items())
    )
    flags = ["-std=c++20", f"-I{SOURCE}/include", f"-I{Path(__file__).parent}"]
    flags += ["--extended-lambda"] * is_nvcc
    only_check = "--ptx" if is_nvcc else "-fsyntax-only"
    subprocess.run([program, *flags, only_check, source], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "name", ["README.md", "docs/python.md", "docs/models.md", "docs/screening.md"]
)
def test_the_python_blocks_run(name, tmp_path, monkeypatch):
    pytest.importorskip("rdkit")
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(SOURCE / name, "python")), names)
    if "why" in names:
        np.testing.assert_allclose(names["why"].value, names["mean"][0], 1e-5)
    elif "chosen" in names:
        assert names["pool"][names["chosen"][0]] == "CCCCCCCCCO"
    else:
        np.testing.assert_allclose(np.diag(names["K"]), 1)


def test_every_python_block_is_run():
    """test_distributed.py has the last page."""
    pages = {page.name for page in PAGES if blocks(page, "python")}
    assert pages == {"README.md", "models.md", "python.md", "screening.md", "scaling-out.md"}


@pytest.mark.skipif(not COMMAND.exists(), reason="the command is not built")
def test_the_commands_run(tmp_path):
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    (tmp_path / "NCI1").mkdir()
    for name, text in {
        "NCI1/NCI1_A.txt": "1, 2\n2, 1\n",
        "NCI1/NCI1_graph_indicator.txt": "1\n1\n",
        "NCI1/NCI1_node_labels.txt": "6\n8\n",
        "molecules.xyz": "2\n\nH 0 0 0\nH 0 0 0.74\n",
        "solvents.csv": "name,smiles\nethanol,CCO\n",
        "links.csv": "1,2\n2,3\n",
        "mesh.mtx": "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n",
        "cells.csv": "type,size\na,1\nb,2\n",
        "train.svm": "0 1:1\n1 2:1\n",
        "test.svm": "1 2:1\n",
    }.items():
        (tmp_path / name).write_text(text)
    scripts = [each.replace("build/bin/", "") for page in PAGES for each in blocks(page, "sh")]
    commands = [each for each in scripts if each.startswith("sparsewalk")]
    assert len(commands) >= 4
    if "rdkit: not built" in subprocess.check_output([COMMAND, "info"], text=True):
        commands = [re.sub(r".*(solvents\.csv|examples/).*", "", each) for each in commands]
    environment = {**os.environ, "PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", "".join(commands)], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "labels.txt").read_text() == "1\n"
