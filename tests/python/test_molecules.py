import os
import signal
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sparsewalk as sw
from sparsewalk._model_data import _describe_all


@pytest.fixture
def chem():
    return pytest.importorskip("rdkit.Chem")


def features(smiles):
    arrays = sw.from_smiles(smiles)[0].arrays()
    table = {**arrays.vertex_features, **arrays.edge_features}
    return {name: [each.tolist() for each in values] for name, values in table.items()}


def test_features(chem):
    assert features("C[C@H]([NH3+])C(=O)[O-]") == {  # L-alanine, which is S.
        "element": [6, 6, 7, 6, 8, 8],
        "charge": [0, 0, 1, 0, 0, -1],
        "hydrogens": [3, 1, 3, 0, 0, 0],
        "aromatic": [0] * 6,
        "chirality": [0, 2, 0, 0, 0, 0],
        "ring_sizes": [[0]] * 6,
        "near1": [[6], [6, 6, 7], [6], [6, 8, 8], [6], [6]],
        "near2": [[6, 7], [8, 8], [6, 6], [6, 7], [6, 8], [6, 8]],
        "near3": [[8, 8], [0], [8, 8], [0], [6, 7], [6, 7]],
        "near4": [[0]] * 6,
        "order": [1, 1, 1, 2, 1],
        "conjugated": [0, 0, 0, 1, 1],
        "stereo": [0] * 5,
    }
    indane = features("c1ccc2CCCc2c1")
    assert indane["ring_sizes"] == [[6], [6], [6], [5, 6], [5], [5], [5], [5, 6], [6]]
    assert indane["aromatic"] == [1, 1, 1, 1, 0, 0, 0, 1, 1]
    assert sorted(indane["order"]) == [1] * 4 + [4] * 6
    assert [features(each)["stereo"][1] for each in ("C/C=C/C", "C/C=C\\C", "CC=CC")] == [1, 2, 0]


def interruptions_during(call):
    """Repeats the call under 30 signals, checks each result, and counts the signals that arrive."""
    expected, caught = call(), []
    before = signal.signal(signal.SIGINT, lambda *_: caught.append(1))
    script = f"for turn in $(seq 30); do sleep 0.02; kill -INT {os.getpid()}; done"
    try:
        with subprocess.Popen(["sh", "-c", script]) as sender:
            while sender.poll() is None:
                try:
                    assert call() == expected
                except KeyboardInterrupt:  # RDKit 2025.09 raises it by itself.
                    caught.append(1)
    finally:
        signal.signal(signal.SIGINT, before)
    return len(caught)


def test_ctrl_c_reaches_python_and_spoils_no_stereo_labels(chem):
    # Labelling its stereocentres takes much of the time, and RDKit catches the signal there.
    inositols = ["O[C@H]1[C@H](O)[C@@H](O)[C@H](O)[C@@H](O)[C@@H]1O"] * 20
    assert interruptions_during(lambda: sw.from_smiles(inositols).fingerprint()) >= 20


def test_ctrl_c_spoils_no_descriptors(chem):
    peptide = ["CC(C)CC(NC(=O)C(N)Cc1ccccc1)C(=O)NC(C)C(=O)O"]
    assert sum(interruptions_during(lambda: _describe_all(1, peptide)) for _ in range(3)) > 0


def test_neighbourhoods_equal_rdkits_distances(chem):
    smiles = ["CN1C=NC2=C1C(=O)N(C(=O)N2C)C", "[Na+].[Cl-]", "C12C3C4C1C5C2C3C45", "OCCCCCCS.O"]
    for graph, text in zip(sw.from_smiles(smiles), smiles, strict=True):
        found = graph.arrays().vertex_features
        for distance in range(1, 5):
            rows = chem.GetDistanceMatrix(chem.MolFromSmiles(text)) == distance
            expected = [sorted(found["element"][row]) or [0] for row in rows]
            assert [each.tolist() for each in found[f"near{distance}"]] == expected


def test_the_order_of_atoms_does_not_matter_and_stereo_does(chem, backend):
    molecule = chem.MolFromSmiles("C/C=C/[C@@H](O)[C@H](N)c1ccccc1")
    spellings = chem.MolToRandomSmilesVect(molecule, 8, randomSeed=1)
    isomers = ["C/C=C\\[C@@H](O)[C@H](N)c1ccccc1", "C/C=C/[C@H](O)[C@H](N)c1ccccc1"]
    kernel = sw.presets.molecules_2d(backend=backend)
    values = kernel(sw.from_rdkit(molecule), sw.from_smiles([*spellings, *isomers]))[0]
    assert_allclose(values[:8], 1, rtol=1e-5)
    assert np.all(values[8:] < 0.999)
    assert len(kernel.theta) == 23


def test_lone_atoms_and_salts(chem, backend):
    graphs = sw.from_smiles(["C", "[Na+].[Cl-]", "CC(=O)[O-].[Na+]", "[H][H]", " O "])
    kernel = sw.presets.molecules_2d(backend=backend)
    values, slopes = kernel(graphs, eval_gradient=True)
    assert_allclose(values.diagonal(), 1, rtol=1e-6)
    assert np.all(values > 0)
    assert np.isfinite(slopes).all()
    assert_allclose(kernel(sw.from_smiles(["C"]), graphs), values[:1], rtol=1e-5)
    assert kernel(sw.from_smiles([]), graphs).shape == (0, 5)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("C1CC", "SMILES 2, 'C1CC', cannot be read: its syntax"),
        ("CC O", "SMILES 2, 'CC O', cannot be read"),
        *((f"CCO{each}CCN", "SMILES 2.* character 4 .* not printable") for each in "\n\r\0"),
        ("CC\N{CYRILLIC CAPITAL LETTER O}", "SMILES 2.* character 3 .* not printable ASCII"),
        ("\N{CYRILLIC CAPITAL LETTER ES}CO", "SMILES 2.* character 1 .* not printable ASCII"),
        ("C(C)(C)(C)(C)C", "SMILES 2.*valence"),
        ("c1cccc1", "SMILES 2.*kekulize"),
        ("", "SMILES 2 is missing"),
        (np.nan, "SMILES 2 is missing"),
    ],
)
def test_a_bad_smiles_is_named_by_its_position(chem, bad, words, capfd):
    with pytest.raises(sw.InvalidInputError, match=words):
        sw.from_smiles(["C", "CC", bad])
    assert capfd.readouterr().err == ""


def test_molecules_that_are_missing_or_flat(chem):
    with pytest.raises(ValueError, match="molecule 1 is None"):
        sw.from_rdkit([chem.MolFromSmiles("C"), None])
    with pytest.raises(ValueError, match="molecule 0 has no 3D conformer"):
        sw.from_conformers([chem.MolFromSmiles("C")])


def test_3d_sources_agree_with_an_xyz_file(chem, tmp_path):
    ase = pytest.importorskip("ase")
    positions = [(0, 0, 0.125), (0, 0.75, -0.5), (0, -0.75, -0.5), (9, 9, 9)]
    text = "4\n\n" + "".join(
        f"{e} {x:f} {y:f} {z:f}\n" for e, (x, y, z) in zip("OHHC", positions, strict=True)
    )
    (tmp_path / "water.xyz").write_text(text)
    expected = sw.read_graphs(tmp_path / "water.xyz")
    atoms = ase.Atoms("OHHC", positions)
    assert sw.from_ase(atoms).fingerprint() == expected.fingerprint()
    assert sw.from_conformers(chem.MolFromXYZBlock(text)).fingerprint() == expected.fingerprint()
    arrays = expected[0].arrays()
    assert arrays.edges.tolist() == [[0, 1], [0, 2], [1, 2]]
    assert arrays.weights[2] == pytest.approx(1 - 1.5 / 3.3)
    assert sw.presets.molecules_3d()(expected)[0, 0] > 1


@pytest.mark.parametrize("seed", range(6))
def test_periodic_edges_are_those_of_ase(seed, tmp_path):
    ase = pytest.importorskip("ase")
    neighbours = pytest.importorskip("ase.neighborlist")
    rng = np.random.default_rng(seed)
    size = [1, 3, 40][seed % 3]
    cell = (np.eye(3) * 3 + rng.uniform(-1, 1, (3, 3))) * size ** (1 / 3)
    pbc = [True, seed < 4, seed != 2]
    atoms = ase.Atoms(f"C{size}", rng.uniform(-9, 9, (size, 3)), cell=cell, pbc=pbc)
    graphs = sw.from_ase(atoms, cutoff=5, weight="tent(2)")
    arrays = graphs[0].arrays()
    found = sorted(zip(map(tuple, arrays.edges), arrays.edge_features["length"], strict=True))
    expected = sorted(
        ((i, j), d)
        for i, j, d in zip(*neighbours.neighbor_list("ijd", atoms, 5.0), strict=True)
        if i <= j
    )
    assert [ends for ends, _ in found] == [ends for ends, _ in expected]
    assert_allclose([length for _, length in found], [length for _, length in expected])
    assert_allclose(arrays.weights, (1 - arrays.edge_features["length"] / 5) ** 2)

    atoms.info["energy_ev"] = -1.5
    atoms.write(tmp_path / "cell.extxyz")
    read = sw.read_graphs(tmp_path / "cell.extxyz", cutoff=5, weight="tent(2)")
    assert_allclose(read[0].arrays().weights, arrays.weights, atol=1e-7)
    assert read.descriptions[0].properties == {"energy_ev": "-1.5"}


@pytest.mark.parametrize(
    ("molecule", "words"),
    [
        (([0], [(0, 0, 0)]), "molecule 1: atom 0 has the atomic number 0"),
        (([1, 1], [(0, 0, 0), (0, np.nan, 0)]), "molecule 1: atom 1 has a coordinate"),
        (([1, 1], [(0, 0, 0)]), "molecule 1: .* do not fit"),
    ],
)
def test_bad_atoms_are_named(molecule, words):
    with pytest.raises(sw.InvalidInputError, match=words):
        sw.from_atoms([([1], [(0, 0, 0)]), molecule])


def test_bad_smiles_can_be_skipped(chem):
    with pytest.warns(sw.FileNotice) as notices:
        graphs = sw.from_smiles(["C1CC", "N", None, "O"], skip_bad_records=True)
    assert len(notices) == 2
    assert [each.record for each in graphs.descriptions] == [1, 3]
    assert graphs.fingerprint() == sw.from_smiles(["N", "O"]).fingerprint()


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_features_of_ones_own(chem, n_jobs):
    smiles = ["OC1CC1[H]", "C", "N#CC"] * 200
    own = {
        "atom_features": {
            "symbol": lambda atom: atom.GetSymbol(),
            "beside": lambda atom: [each.GetIdx() for each in atom.GetNeighbors()],
        },
        "bond_features": {"ends": lambda bond: (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())},
        "n_jobs": n_jobs,
    }
    graphs = sw.from_smiles(smiles, **own)
    assert (
        sw.from_rdkit(map(chem.MolFromSmiles, smiles), **own).fingerprint() == graphs.fingerprint()
    )
    for graph in graphs[-3::2]:
        arrays = graph.arrays()
        assert np.sort(arrays.edge_features["ends"]).tolist() == arrays.edges.tolist()
    assert [each.tolist() for each in arrays.vertex_features["beside"]] == [[1], [0, 2], [1]]
    by_symbol = sw.MarginalizedKernel("kronecker_delta(symbol, 0.5)")(graphs[:3])
    assert_allclose(by_symbol, sw.MarginalizedKernel("kronecker_delta(element, 0.5)")(graphs[:3]))


def test_any_labelled_graph_can_have_neighbourhoods():
    path = {"num_vertices": 3, "edges": [(0, 1), (1, 2)], "vertex_features": {"label": [7, 8, 9]}}
    found = sw.with_neighbourhoods(sw.from_arrays([path]), radius=2)[0].arrays().vertex_features
    assert [each.tolist() for each in found["near2"]] == [[9], [0], [7]]
