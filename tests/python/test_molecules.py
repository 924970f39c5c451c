import numpy as np
import pytest
from numpy.testing import assert_allclose

import sparsewalk as sw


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
        ("CCO\nCCN", r"SMILES 2.* the character '\\n'"),
        ("CCO\rCCN", r"SMILES 2.* the character '\\r'"),
        ("CCO\0CCN", r"SMILES 2.* the character '\\x00'"),
        ("CC\N{CYRILLIC CAPITAL LETTER O}", r"SMILES 2.* the character '\\u041e'"),
        ("\N{CYRILLIC CAPITAL LETTER ES}CO", r"SMILES 2.* the character '\\u0421'"),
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

    atoms.pbc = [True, False, False]
    with pytest.raises(ValueError, match="molecule 0 is periodic"):
        sw.from_ase([atoms])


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
