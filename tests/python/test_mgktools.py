"""mgktools' files and features. The expected features are what mgktools 3.3.1 gives."""

import csv
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sparsewalk as sw

pytest.importorskip("rdkit")

SETTINGS = {
    "Normalization": [50, [10, 100], None, None],
    "a_type": ["Additive", "fixed"],
    "atom_AtomicNumber": {"Const": [2, [1, 10], 1], "kDelta": [0.5, "fixed"]},
    "atom_RingSize_list": {"Const": [1, "fixed"], "kConv": [0.75, [0.5, 1]]},
    "b_type": ["Tensorproduct", "fixed"],
    "bond_Order": {"sExp": [1.5, [0.1, 9]]},
    "p_type": ["Additive_p", "fixed"],
    "probability_AtomicNumber": {"Const_p": [1, "fixed"]},
    "probability_group_an8": {"Assign_p": [3, [1, 10]]},
    "q": [0.3, [0.01, 0.5]],
}


def features(smiles):
    return sw.from_smiles([smiles], features="mgktools")[0].arrays()


def test_a_file_gives_its_kernel(tmp_path):
    path = tmp_path / "kernel.json"
    path.write_text(json.dumps(SETTINGS), encoding="utf-8-sig")
    kernel = sw.from_mgktools(path, backend="cpu")
    graphs = sw.from_smiles(["CCO", "c1ccccc1O", "C"], features="mgktools")
    raw = sw.MarginalizedKernel(
        "(2 * kronecker_delta(AtomicNumber, 0.5)"
        " + convolution(kronecker_delta(RingSize_list, 0.75))) / 3",
        "square_exponential(Order, 1.5)",
        0.3,
        start="1 + 3 * x.group_an8",
    )(graphs)
    selves = raw.diagonal()
    expected = (
        raw
        / np.sqrt(np.outer(selves, selves))
        * np.exp(-((np.subtract.outer(selves, selves) / 50) ** 2))
    )
    assert_allclose(kernel(graphs), expected, rtol=2e-5)
    assert_allclose(np.exp(kernel.bounds), [[1, 10], [0.01, 0.5], [1, 10], [0.5, 1], [0.1, 9]])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"a_type": ["Sum", "fixed"]}, "a_type must be Additive or Tensorproduct"),
        ({"atom_Hcount": {"kGauss": [1, "fixed"]}}, "atom_Hcount must hold some of Const"),
        ({"q": 0.3}, r"q must be \[value"),
        ({"q": ["0.3", "fixed"]}, "q must be a number"),
        ({"atoms": 1}, "'atoms' is not known"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, change, words):
    (tmp_path / "kernel.json").write_text(json.dumps(SETTINGS | change))
    with pytest.raises(sw.FileError, match=words):
        sw.from_mgktools(tmp_path / "kernel.json")


def test_the_features_are_those_of_mgktools():
    salt = features("C[C@H]1C[C@H]1CC(C)N.[Na+]")
    for name, expected in {
        "MorganHash": [1309, 634, 1292, 1801, 1810, 242, 283, 786, 1213],
        "Chiral": [1, 2, 1, 2, 1, 0, 1, 1, 1],
        "AtomicNumber_count_3": [3, 4, 5, 5, 3, 2, 1, 1, 1],
        "Hcount": [3, 1, 2, 1, 2, 1, 3, 2, 0],
    }.items():
        assert list(salt.vertex_features[name]) == expected
    assert sum(salt.edge_features["RingStereo"]) == 3
    assert sum(features("N[C@]1(C)CCCC[C@H]1O").edge_features["RingStereo"]) == -6
    assert set(features("c1ccccc1").edge_features["Order"]) == {1.5}
    assert features("C").edges.tolist() == [[0, 0]]
    with pytest.warns(sw.FileNotice):
        kept = sw.from_smiles(["C1", "N"], features="mgktools", skip_bad_records=True)
    assert [each.record for each in kept.descriptions] == [1]


@pytest.mark.data
def test_the_published_esol_file_gives_its_error(shared):
    with (shared / "data/molecules/esol_delaney.csv").open() as file:
        rows = list(csv.DictReader(file))
    y = np.array([float(row["measured log solubility in mols per litre"]) for row in rows])
    kernel = sw.from_mgktools(shared / "data/mgktools/esol.json", backend="cpu")
    K = kernel(sw.from_smiles([row["smiles"] for row in rows], features="mgktools"))
    inverse = np.linalg.inv(K + 0.016 * np.eye(len(y)))
    errors = inverse @ (y - y.mean()) / inverse.diagonal()
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(0.707, abs=5e-4)
