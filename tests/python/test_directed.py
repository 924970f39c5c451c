"""Directed graphs from each source, against a dense solve."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import gram, random_graph, small_kernel

import sparsewalk as sw


@pytest.fixture(scope="module")
def plain():
    """The last one is undirected."""
    rng = np.random.default_rng(5)
    graphs = [random_graph(rng, size) for size in (5, 8, 6, 7)]
    for at, graph in enumerate(graphs[:3]):
        edges = [edge[:: rng.choice([1, -1])] for edge in graph.edges]
        graphs[at] = replace(graph, edges=edges, directed=True)
    return graphs


def test_arrays_pickles_and_joins_keep_directions(backend, plain):
    graphs, kernel = sw.from_arrays(plain), small_kernel(backend=backend)
    assert graphs.directed
    assert not sw.from_arrays(plain[3:]).directed
    for each in (
        graphs,
        pickle.loads(pickle.dumps(graphs)),
        sw.from_arrays([graph.arrays() for graph in graphs]),
        sw.from_arrays(plain[:3]) + sw.from_arrays(plain[3:]),
    ):
        assert_allclose(kernel(each), gram(plain), rtol=2e-6)
    model = sw.GraphRegressor(backend=backend).fit(graphs, [1, 2, 4, 3])
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(graphs), model.predict(graphs))


def test_networkx_and_graphml_say_so_themselves(plain, tmp_path):
    nx = pytest.importorskip("networkx")
    networks = []
    for graph in plain:
        network = nx.DiGraph() if graph.directed else nx.Graph()
        network.add_nodes_from(
            enumerate({"label": int(each)} for each in graph.vertex_features["label"])
        )
        for edge, weight, length in zip(
            graph.edges, graph.weights, graph.edge_features["length"], strict=True
        ):
            network.add_edge(*edge, weight=float(weight), length=float(length))
        networks.append(network)
    assert_allclose(small_kernel()(sw.from_networkx(networks)), gram(plain), rtol=2e-6)
    nx.write_graphml(networks[1], tmp_path / "one.graphml")
    assert_allclose(
        small_kernel()(sw.read_graphs(tmp_path / "one.graphml")), gram(plain[1:2]), rtol=2e-6
    )


def test_the_caller_says_so_for_a_matrix():
    path, kernel = np.eye(3, k=1), sw.MarginalizedKernel(q=0.05)
    with pytest.raises(ValueError, match="has no reverse; if the graph is directed, say so"):
        sw.from_adjacency([path])
    assert_allclose(kernel(sw.from_adjacency([path], directed=True)), 13.42450625, rtol=2e-7)
    listed = sw.from_arrays([{"num_vertices": 3, "edges": [(0, 1), (1, 2)]}], directed=True)
    assert_allclose(kernel(listed), 13.42450625, rtol=2e-7)


def test_the_caller_says_so_for_torch_geometric():
    torch, pyg = pytest.importorskip("torch"), pytest.importorskip("torch_geometric.data")
    path = pyg.Data(edge_index=torch.tensor([[0, 1], [1, 2]]), num_nodes=3)
    assert_allclose(
        sw.MarginalizedKernel(q=0.05)(sw.from_pyg(path, directed=True)), 13.42450625, rtol=2e-7
    )
