import gzip
import pickle

import numpy as np
import pytest
import scipy.sparse
import support
from numpy.testing import assert_allclose, assert_array_equal
from support import small_kernel

import sparsewalk as sw

WATER = """{title}
  program

  3  2  0  0  0  0  0  0  0  0999 V2000
    0.0000    0.0000    0.0000 {element:<3} 0  0
    0.9600    0.0000    0.0000 H   0  0
   -0.2400    0.9300    0.0000 H   0  0
  1  2  1  0
  1  3  1  0
M  END
> <boils>
100

$$$$
"""


def test_selections(graphs):
    sizes = graphs.num_vertices
    for key in (slice(None, None, -3), [5, 1, 5, -1], sizes > 4, np.array([], int)):
        assert_array_equal(graphs[key].num_vertices, sizes[key])
        assert_array_equal([each.num_vertices for each in graphs[key]], sizes[key])
    assert graphs[3:][np.int32(1)] == graphs[4] != graphs[5]
    assert graphs.index(graphs[-1]) == 23
    assert np.asarray(graphs).shape == (24,)
    assert "24 graphs with vertex features ['label']" in repr(graphs)
    for key in (24, [0, 24], [0.5], [[0]]):
        with pytest.raises(IndexError):
            graphs[key]


def test_graphs_of_several_collections_mix(graphs, plain_graphs, backend):
    others = [sw.from_arrays([each])[0] for each in plain_graphs]
    mixed = [(graphs if place % 3 else others)[place] for place in range(24)]
    kernel = small_kernel(backend=backend)
    assert_array_equal(kernel(mixed), kernel(graphs))
    assert_array_equal(kernel(np.array(mixed)[:, None]), kernel(graphs))
    assert (
        (graphs[:10] + others[10:]).fingerprint()
        == graphs.fingerprint()
        != graphs[1:].fingerprint()
    )


def test_every_kind_of_feature_comes_back():
    given = {
        "num_vertices": 3,
        "edges": [(0, 0), (0, 1), (1, 2)],
        "vertex_features": {
            "id": [2**53, 2**53 + 1, -1],
            "at": np.eye(3),
            "near": [[1], [], [2, 3]],
        },
        "edge_features": {"flag": [True, False, True], "path": [[0.5], [], [1, 2]]},
        "weights": [1, 2, 3],
        "start_weights": [1, 0, 2],
    }
    back = sw.from_arrays([{"num_vertices": 0}, given], lists=["near", "path"])[1].arrays()
    for name in ("edges", "weights", "start_weights"):
        assert_array_equal(getattr(back, name), given[name])
    for table in ("vertex_features", "edge_features"):
        for name, values in given[table].items():
            assert [each.tolist() for each in getattr(back, table)[name]] == [
                np.asarray(each).tolist() for each in values
            ]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"edges": [(0, 2)]}, "graph 1: edge 0 -> 2 is out of range"),
        ({"edges": [(0.0, 1.0)]}, "graph 1: edges must be integers"),
        ({"edges": [0, 1]}, r"graph 1: edges must have the shape \(n, 2\)"),
        ({"num_vertices": -1}, "graph 1: num_vertices"),
        ({"weights": [-1]}, "graph 1: edge 0 -> 1 has the weight -1"),
        ({"weights": ["1"]}, "graph 1: weights must be real numbers"),
        ({"weights": [1, 1]}, "graph 1: .*weights.* has 2 values, and needs 1"),
        ({"vertex_features": {}}, "graph 1: vertex feature 'a' has 0 values"),
        ({"vertex_features": {"a": 1}}, "must be a sequence"),
        ({"vertex_features": {"a": [1, "1"]}}, "only text"),
        ({"vertex_features": {"a": [1, None]}}, "only text"),
        ({"vertex_features": {"a": [1j, 1]}}, "only text"),
        ({"vertex_features": {"a": [2**63 + 1, -1]}}, r"2\^63"),
        ({"vertex_features": {"a": [[1], [1, 2]]}}, "name it in `lists`"),
        ({"vertex_features": {"a": np.eye(2)}}, "another width"),
    ],
)
def test_bad_arrays_are_named(changes, words):
    good = {"num_vertices": 2, "edges": [(0, 1)], "vertex_features": {"a": [1, 2]}}
    with pytest.raises(sw.InvalidInputError, match=words):
        sw.from_arrays([good, {**good, **changes}])


def test_adjacency_matrices(graphs, plain_graphs):
    matrices = [support.dense(each, each.weights) for each in plain_graphs]
    matrices[::2] = map(scipy.sparse.csr_array, matrices[::2])
    converted = sw.from_adjacency(
        matrices, [each.vertex_features["label"] for each in plain_graphs]
    )
    kernel = small_kernel(edge=1)
    assert_allclose(kernel(converted), kernel(graphs), rtol=1e-5)
    with pytest.raises(ValueError, match="graph 0: edge 0 -> 1 has no reverse"):
        sw.from_adjacency([[[0, 1], [0, 0]]])


@pytest.mark.filterwarnings("ignore::sparsewalk.FileNotice")
def test_networkx(plain_graphs, tmp_path):
    nx = pytest.importorskip("networkx")
    networks = [nx.Graph() for _ in plain_graphs]
    for network, graph in zip(networks, plain_graphs, strict=True):
        for vertex, label in enumerate(graph.vertex_features["label"]):
            network.add_node(f"v{vertex}", label="CNO"[label])
        for (u, v), weight, length in zip(
            graph.edges, graph.weights, graph.edge_features["length"], strict=True
        ):
            network.add_edge(f"v{u}", f"v{v}", weight=float(weight), length=float(length))
    kernel, exact = small_kernel(), support.gram(plain_graphs)
    converted = sw.from_networkx(networks)
    assert_allclose(kernel(converted), exact, rtol=1e-5)
    nx.write_graphml(networks[5], tmp_path / "one.graphml")
    assert_allclose(kernel(sw.read_graphs(tmp_path / "one.graphml"), converted), exact[5:6], 1e-5)
    assert sw.from_networkx(nx.MultiGraph([(0, 1), (0, 1)]))[0].num_edges == 4

    networks[2].add_node("bare")
    with pytest.raises(ValueError, match="graph 2: vertex 'bare' has no attribute 'label'"):
        sw.from_networkx(networks)


def test_mistyped_names_are_refused():
    nx = pytest.importorskip("networkx")
    path = nx.Graph([(0, 1, {"cost": 3}), (1, 2)])
    assert sw.from_networkx(path, weight="cost")[0].arrays().weights.tolist() == [3, 1]
    assert sw.from_networkx(nx.empty_graph(2), weight="cost")[0].num_edges == 0
    with pytest.raises(sw.InvalidInputError, match=r"weight 'cots'; edges have \['cost'\]"):
        sw.from_networkx(path, weight="cots", edge_features=[])
    nx.set_node_attributes(path, [1, 2], "near")
    with pytest.raises(sw.InvalidInputError, match=r"'naer', but the features are \['near'\]"):
        sw.from_networkx(path, weight="cost", lists=["naer"])


def test_a_query_with_no_edges_needs_no_edge_features(graphs, plain_graphs, backend):
    lone = {"num_vertices": 1, "vertex_features": {"label": np.array([1])}}
    exact = support.gram(
        [sw.GraphArrays(**lone, edge_features={"length": []}, weights=[])], plain_graphs
    )
    for edge_features in ({}, {"length": []}):
        query = sw.from_arrays([{**lone, "edge_features": edge_features}])
        assert_allclose(small_kernel(backend=backend)(query, graphs), exact, rtol=1e-5)
        kernel = small_kernel(backend=backend, normalize=True)
        assert_allclose(kernel(query), 1)
        joined = query + graphs
        slopes = kernel(joined[0], joined[1:], eval_gradient=True)[1]
        assert_allclose(kernel(query, graphs, eval_gradient=True)[1], slopes, atol=1e-5)


@pytest.mark.filterwarnings("ignore")
def test_pytorch_geometric(plain_graphs):
    geometric = pytest.importorskip("torch_geometric.data")
    torch = pytest.importorskip("torch")
    data = []
    for graph in plain_graphs:
        weights = support.dense(graph, graph.weights)
        ends = np.nonzero(weights)
        tensors = {
            "x": np.eye(3, dtype=np.float32)[graph.vertex_features["label"]],
            "edge_index": np.stack(ends),
            "edge_attr": support.dense(graph, graph.edge_features["length"])[ends][:, None],
            "edge_weight": weights[ends],
        }
        data.append(geometric.Data(**{name: torch.tensor(each) for name, each in tensors.items()}))
    kernel = small_kernel(
        vertex="kronecker_delta(x, 0.4)", edge="square_exponential(edge_attr, 0.7)"
    )
    exact = support.gram(plain_graphs)
    collection = geometric.InMemoryDataset()
    collection.data, collection.slices = collection.collate(data)
    for given in (data, geometric.Batch.from_data_list(data), collection):
        assert_allclose(kernel(sw.from_pyg(given)), exact, rtol=1e-5)
    assert_allclose(kernel(sw.from_pyg(data[5])), exact[5, 5], rtol=1e-5)
    with pytest.raises(ValueError, match="graph 0: edge 0 -> 1 has no reverse"):
        sw.from_pyg([geometric.Data(edge_index=torch.tensor([[0], [1]]), num_nodes=2)])


@pytest.mark.filterwarnings("ignore")
def test_pytorch_geometric_loaders():
    loader = pytest.importorskip("torch_geometric.loader")
    geometric = pytest.importorskip("torch_geometric.data")
    ends = pytest.importorskip("torch").tensor([[0, 1], [1, 0]])
    data = [geometric.Data(edge_index=ends, num_nodes=size) for size in range(2, 8)]
    for given in (
        loader.DataLoader(data, batch_size=3),
        loader.DataLoader(data, batch_size=4, shuffle=True),
        loader.DataListLoader(data, batch_size=4),
        [geometric.Batch.from_data_list(data[:5]), data[5]],
    ):
        graphs = sw.from_pyg(given)
        assert graphs.num_vertices.tolist() == [2, 3, 4, 5, 6, 7]
        assert graphs.num_edges.tolist() == [2] * 6
    with pytest.raises(sw.InvalidInputError, match="graph 0 is a HeteroData"):
        sw.from_pyg(geometric.HeteroData())


@pytest.mark.filterwarnings("ignore")
def test_pytorch_geometric_weights():
    convert = pytest.importorskip("torch_geometric.utils").from_networkx
    nx = pytest.importorskip("networkx")

    def weights(networks, **options):
        graphs = sw.from_pyg([convert(each) for each in networks], **options)
        return [each.arrays().weights.tolist() for each in graphs]

    path = nx.Graph([(0, 1, {"weight": 2.5, "cost": 7}), (1, 2, {"weight": 4.0, "cost": 8})])
    assert weights([path, nx.empty_graph(1)]) == [[2.5, 4], []]
    assert weights([path, nx.empty_graph(1)], weight="cost") == [[7, 8], []]
    assert weights([path], weight=None) == [[1, 1]]
    with pytest.raises(sw.InvalidInputError, match="graph 0 has no attribute 'cots'"):
        weights([path], weight="cots")
    bare = nx.path_graph(3)
    for network in (path, bare):
        nx.set_node_attributes(network, 9.0, "weight")
    assert weights([path, bare]) == [[2.5, 4], [1, 1]]


def test_files(tmp_path):
    pytest.importorskip("rdkit")
    path = tmp_path / "thrée.sdf.gz"
    records = [("first", "O"), ("bad", "??"), ("café", "S")]
    text = "".join(WATER.format(title=title, element=element) for title, element in records)
    path.write_bytes(gzip.compress(text.encode("latin-1")))
    with pytest.raises(OSError, match="record 2, 'bad'"):
        sw.read_graphs(path)
    with pytest.warns(sw.FileNotice):
        graphs = sw.read_graphs(path, skip_bad_records=True)
    assert graphs[1].arrays().vertex_features["element"].tolist() == [16]
    for each in (graphs[::-1], pickle.loads(pickle.dumps(graphs[::-1]))):
        assert [about.record for about in each.descriptions] == [2, 0]
        assert each.descriptions[1] == sw.Description(0, "first", {"boils": "100"})
    with pytest.raises(sw.FileError, match="absent"):
        sw.read_graphs(tmp_path / "absent.sdf")
