"""Models of molecules, from Python and the command, and the file that both read."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import SOURCE

import sparsewalk as sw
from sparsewalk import _core
from sparsewalk._model_data import _describe

pandas = pytest.importorskip("pandas")
COMMAND = Path(sw.__file__).parents[2] / "bin/sparsewalk"
KNOWN = SOURCE / "examples/boiling_points.csv"
NEW = SOURCE / "examples/new_molecules.csv"


@pytest.fixture(scope="module")
def table():
    pytest.importorskip("rdkit")
    return pandas.read_csv(KNOWN)


@pytest.fixture(scope="module")
def model(table):
    return sw.GraphRegressor().fit(table.smiles, table.boiling_point)


def test_each_form_of_molecules_gives_one_model(table, model):
    from rdkit import Chem

    new = pandas.read_csv(NEW)
    mean, deviation = model.predict(new, return_std=True)
    assert np.all(np.abs(mean - new.boiling_point) < 2.5 * deviation)
    molecules = [Chem.AddHs(Chem.MolFromSmiles(each)) for each in table.smiles]
    for given in (molecules, sw.from_smiles(table.smiles), table[["smiles"]]):
        other = sw.GraphRegressor().fit(given, table.boiling_point)
        assert_allclose(other.predict(list(new.smiles)), mean, 1e-3)


def test_a_graph_has_the_descriptors_of_its_smiles(table):
    odd = ["c1cc[nH]c1", "C[N+](=O)[O-]", "[Na+].[Cl-]", "O=c1cccc[nH]1", "c1cc[se]c1", "[H][H]"]
    smiles = [*table.smiles, *odd]
    for explicit_hydrogens in (False, True):
        graphs = sw.from_smiles(smiles, explicit_hydrogens=explicit_hydrogens)
        assert_allclose(_describe(_core.to_smiles(graphs._on(None))), _describe(smiles), atol=1e-9)


def test_python_and_the_command_read_each_others_files(model, tmp_path):
    if not COMMAND.exists() or b"rdkit: not" in subprocess.check_output([COMMAND, "info"]):
        pytest.skip("the command is not built with RDKit")

    def run(*arguments):
        subprocess.run([COMMAND, *arguments], cwd=tmp_path, check=True)

    new = pandas.read_csv(NEW).smiles
    expected = model.predict(new, return_std=True)
    model.save(tmp_path / "python.model")
    run("predict", "python.model", NEW, "-o", "out.csv")
    assert_allclose(pandas.read_csv(tmp_path / "out.csv").iloc[:, -2:].T, expected, 1e-4)
    run("fit", KNOWN, "--target", "boiling_point", "-o", "command.model")
    assert_allclose(sw.load_model(tmp_path / "command.model").predict(new, True), expected, 1e-3)


def test_new_graphs_are_made_as_the_old_were(table, model):
    full = sw.from_smiles(table.smiles, explicit_hydrogens=True)
    fitted = sw.GraphRegressor().fit(full, table.boiling_point)
    assert_allclose(fitted.predict(table.smiles), fitted.predict(full))
    with pytest.raises(ValueError, match="without explicit hydrogens"):
        model.predict(full)

    atoms = pytest.importorskip("ase").Atoms
    pairs = [atoms("HF", [(0, 0, 0), (0, 0, length)]) for length in (0.9, 0.92, 0.94)]
    with pytest.raises(ValueError, match="molecules by their bonds with the vertex feature"):
        model.predict(pairs)
    expected = sw.GraphRegressor(cutoff=2).fit(pairs, [1, 2, 3]).predict(pairs)
    near = sw.from_ase(pairs, cutoff=2)
    fitted = sw.GraphRegressor().fit(near, [1, 2, 3])
    assert_allclose(fitted.predict(near), expected)
    with pytest.raises(ValueError, match="another cutoff or weight"):
        fitted.predict(pairs)


def test_features_of_the_users_own_count(table):
    masses = {"mass": lambda atom: atom.GetMass()}
    graphs = sw.from_smiles(["CO", "[13CH3]O", "[14CH3]O"], atom_features=masses)
    model = sw.GraphRegressor().fit(graphs, [1, 2, 3])
    assert list(np.argsort(model.predict(graphs))) == [0, 1, 2]
    assert "square_exponential(mass" in model.description_


def test_a_solvent_and_a_temperature(table):
    rng = np.random.default_rng(0)
    solutes, solvents = rng.integers(0, 25, 150), rng.integers(25, 30, 150)
    smiles, boiling = table.smiles.to_numpy(), table.boiling_point.to_numpy()
    X = pandas.DataFrame({"solute": smiles[solutes], "solvent": smiles[solvents]})
    X["T (K)"] = rng.uniform(280, 320, 150)
    y = boiling[solutes] * boiling[solvents] / 100 + X["T (K)"]
    model = sw.GraphRegressor().fit(X[:120], y[:120])
    assert "5 distinct" in model.description_
    assert model.score(X[120:][X.columns[::-1]], y[120:]) > 0.95
    with pytest.raises(ValueError, match="needs the column 'solvent'"):
        model.predict(X.drop(columns="solvent"))


def test_explanations_and_plots(table, model):
    figures = pytest.importorskip("matplotlib.figure")
    (why,) = model.explain("CCCCCCCO")
    assert_allclose(why.parts.sum() + why.rest, model.predict("CCCCCCCO"), 1e-5)
    assert_allclose(model.explain("OCCCCCCC")[0].parts, why.parts[::-1], 1e-4)
    assert set(why.neighbour_smiles()[:2]) == {"CCCCCCO", "CCCCCCCCO"}
    assert list(table.smiles[why.rows]) == why.neighbour_smiles()
    assert ElementTree.fromstring(why.draw()).tag.endswith("svg")
    axes = model.leave_one_out().plot(figures.Figure().subplots())
    assert_allclose(axes.lines[0].get_xdata().astype(float), table.boiling_point)


@pytest.mark.data
def test_mutag(backend, shared):
    graphs = sw.read_graphs(shared / "data/tu/MUTAG")
    model = sw.GraphClassifier(backend=backend)
    assert model.cross_validate(graphs, graphs.graph_features["label"], 10).accuracy >= 0.85


@pytest.mark.data
@pytest.mark.gpu
def test_qm7(shared):
    graphs = sw.read_graphs(shared / "data/molecules/qm7.xyz")
    energies = np.loadtxt(shared / "data/molecules/qm7_energies.txt", usecols=1)
    held_out = np.arange(len(graphs)) % 4 == 0
    model = sw.GraphRegressor(backend="cuda").fit(graphs[~held_out], energies[~held_out])
    assert np.abs(model.predict(graphs[held_out]) - energies[held_out]).mean() <= 0.68
