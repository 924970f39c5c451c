"""Random graphs, and the kernel by a dense solve that shares nothing with the library."""

import re
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import sparsewalk as sw

VERTEX = "kronecker_delta(label, 0.4)"
EDGE = "square_exponential(length, 0.7)"
Q = 0.1


def small_kernel(**changes):
    return sw.MarginalizedKernel(VERTEX, EDGE, Q).set_params(**changes)


@contextmanager
def loopback_client(workers, threads):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": True}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=threads, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def random_graph(rng, size):
    edges = [(u, v) for u in range(size) for v in range(u + 1) if rng.random() < 0.35]
    return sw.GraphArrays(
        size,
        edges,
        {"label": rng.integers(0, 3, size)},
        {"length": rng.uniform(1, 2, len(edges))},
        rng.uniform(0.5, 2, len(edges)),
    )


def dense(graph, values):
    matrix = np.zeros((graph.num_vertices, graph.num_vertices))
    for (u, v), value in zip(graph.edges, values, strict=True):
        matrix[u, v] = matrix[(u, v) if graph.directed else (v, u)] = value
    return matrix


def nodal(first, second, q=Q, h=0.4, scale=0.7):
    pair = first, second
    labels = [each.vertex_features["label"] for each in pair]
    weights = [dense(each, each.weights) for each in pair]
    lengths = [dense(each, each.edge_features["length"]) for each in pair]
    degrees = [np.where(each.any(axis=1), each.sum(axis=1), 1) for each in weights]
    alike = np.where(np.equal.outer(*labels), 1, h).ravel()
    gaps = np.kron(lengths[0], np.ones_like(lengths[1])) - np.kron(
        np.ones_like(lengths[0]), lengths[1]
    )
    steps = np.kron(*weights) * np.exp(-(gaps**2) / (2 * scale**2))
    steps *= (alike * (1 - q) ** 2 / np.kron(*degrees))[:, None]
    return np.linalg.solve(np.eye(len(alike)) - steps, alike).reshape(len(labels[0]), -1)


def gram(rows, columns=None, **parameters):
    return np.array([[nodal(a, b, **parameters).sum() for b in columns or rows] for a in rows])


def one_sided(graph, others):
    return np.column_stack([nodal(graph, other).sum(axis=1) for other in others])


def central_differences(function, theta, step=1e-5):
    slopes = [
        (function(theta + shift) - function(theta - shift)) / (2 * step)
        for shift in step * np.eye(len(theta))
    ]
    return np.stack(slopes, axis=-1)


SOURCE = Path(__file__).parents[2]


def blocks(page, language):
    """The code blocks of a Markdown page."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
