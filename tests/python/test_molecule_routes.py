"""One molecule is one graph: from SMILES, SDF or RDKit, and through C++ or Python."""

import csv
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sparsewalk as sw

chem = pytest.importorskip("rdkit.Chem")
embedding = pytest.importorskip("rdkit.Chem.rdDistGeom")
pytestmark = pytest.mark.filterwarnings("ignore::sparsewalk.FileNotice")

PRINTER = Path(sw.__file__).parents[2] / "bin/print_fingerprints"
SMILES = [
    "c1ccccc1",
    "Cc1ccccn1",
    "CO",
    "c1cc[nH]c1",
    "C/C=C\\[C@@H](O)[C@H](N)c1ccccc1",
    "C[N+](=O)[O-]",
    "CC(=N)N",
    "C[C@H]1CC[C@@H](O)CC1",
    "C[S@](=O)CC",
    "O=c1cc[nH]c(=O)[nH]1",
]


def fingerprints(path, mode=""):
    """By record, from the C++ library and from Python."""
    if not PRINTER.exists():
        pytest.skip("the C++ programs are not built")
    run = subprocess.run([PRINTER, path, mode], stdout=subprocess.PIPE, text=True)
    if run.returncode == 77:
        pytest.skip("the C++ library has no RDKit")
    run.check_returncode()
    options = {"explicit_hydrogens": mode == "explicit", "geometry": mode == "geometry"}
    graphs = sw.read_graphs(path, skip_bad_records=True, **options)
    ours = {
        each.record: graphs[at : at + 1].fingerprint()
        for at, each in enumerate(graphs.descriptions)
    }
    return dict(map(int, line.split()) for line in run.stdout.splitlines()), ours


def write_sdf(path, molecules):
    with chem.SDWriter(str(path)) as writer:
        for molecule in molecules:
            writer.write(molecule)
    return path


def similarities(first, second):
    pairs = np.repeat(np.arange(len(first)), 2).reshape(-1, 2)
    return sw.presets.molecules_2d(backend="cpu").pair_values(first, second, pairs)


@pytest.fixture(scope="module")
def in_3d():
    molecules = [chem.AddHs(chem.MolFromSmiles(each)) for each in SMILES]
    for molecule in molecules:
        assert embedding.EmbedMolecule(molecule, randomSeed=1) == 0
    return molecules


def test_drawings_conformers_and_smiles_agree(in_3d, tmp_path):
    expected = sw.from_smiles(SMILES)
    flat = write_sdf(tmp_path / "flat.sdf", map(chem.MolFromSmiles, SMILES))
    solid = write_sdf(tmp_path / "solid.sdf", in_3d)
    for graphs in (sw.read_graphs(flat), sw.read_graphs(solid), sw.from_rdkit(in_3d)):
        assert_allclose(similarities(expected, graphs), 1, rtol=1e-5)
    explicit = sw.from_smiles(SMILES, explicit_hydrogens=True)
    assert explicit.num_vertices.tolist() == [each.GetNumAtoms() for each in in_3d]
    assert_allclose(
        similarities(explicit, sw.from_rdkit(in_3d, explicit_hydrogens=True)), 1, rtol=1e-5
    )
    assert_allclose(
        sw.presets.molecules_3d()(sw.read_graphs(solid, geometry=True)),
        sw.presets.molecules_3d()(sw.from_conformers(in_3d)),
        rtol=1e-3,  # SDF has four decimals.
    )


@pytest.mark.parametrize("mode", ["", "explicit", "geometry"])
def test_cpp_and_python_agree(in_3d, mode, tmp_path):
    theirs, ours = fingerprints(write_sdf(tmp_path / "solid.sdf", in_3d), mode)
    assert len(ours) == len(SMILES)
    assert theirs == ours


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("esol_delaney.csv", set()),
        ("solubility.train.sdf", set()),
        # Since 2022, RDKit finds one more ring in two rifamycins, and no conjugation in a S=N bond.
        ("BBBP.csv", {907, 914}),
        ("Lipophilicity.csv", {194, 3119}),
    ],
)
def test_cpp_and_python_agree_on_public_sets(shared, name, changed):
    theirs, ours = fingerprints(shared / "data/molecules" / name)
    assert len(ours) > 1000
    assert {record for record in ours | theirs if ours.get(record) != theirs.get(record)} <= changed


@pytest.mark.data
def test_esol_is_the_same_from_a_kekule_sdf(shared, tmp_path):
    with open(shared / "data/molecules/esol_delaney.csv") as file:
        smiles = [row["smiles"].strip() for row in csv.DictReader(file)]
    drawn = sw.read_graphs(write_sdf(tmp_path / "esol.sdf", map(chem.MolFromSmiles, smiles)))
    assert_allclose(similarities(sw.from_smiles(smiles), drawn), 1, rtol=1e-5)
