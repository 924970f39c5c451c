"""Writes a file of each format with a given number of items: vertices, edges or entries."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

RING = 25
ROW = 20


def write_tu(folder: Path, vertices: int) -> None:
    folder.mkdir()
    numbers = np.arange(vertices)
    following = numbers - numbers % RING + (numbers + 1) % RING
    ends = np.r_[np.c_[numbers, following], np.c_[following, numbers]] + 1
    (folder / "x_A.txt").write_text("".join(f"{u}, {v}\n" for u, v in ends.tolist()))
    (folder / "x_graph_indicator.txt").write_text("".join(f"{v // RING + 1}\n" for v in numbers))
    (folder / "x_node_labels.txt").write_text("".join(f"{v % 7}\n" for v in numbers))


def write_xyz(path: Path, atoms: int) -> None:
    """One frame, which is what costs a plain reader quadratic time."""
    sites = (
        f"C {3.0 * (v % 30)} {3.0 * (v // 30 % 30)} {3.0 * (v // 900)}\n" for v in range(atoms)
    )
    path.write_text(f"{atoms}\n\n{''.join(sites)}")


def write_sdf(path: Path, atoms: int) -> None:
    table = f"{RING:3}{RING:3}  0  0  0  0  0  0  0  0999 V2000\n"
    table += "".join(f"{v:10.4f}{0:10.4f}{0:10.4f} C   0  0  0  0\n" for v in range(RING))
    table += "".join(f"{v + 1:3}{(v + 1) % RING + 1:3}  1  0\n" for v in range(RING))
    records = (f"ring\n\n\n{table}M  END\n> <id>\n{k}\n\n$$$$\n" for k in range(atoms // RING))
    path.write_text("".join(records))


def write_graphml(path: Path, vertices: int) -> None:
    nodes = (f'<node id="n{v}"><data key="a">{v % 7}</data></node>\n' for v in range(vertices))
    edges = (f'<edge source="n{v}" target="n{v * 7 % vertices}"/>\n' for v in range(vertices))
    key = '<key id="a" for="node" attr.name="label" attr.type="int"/>'
    graph = f'<graph edgedefault="undirected">\n{"".join(nodes)}{"".join(edges)}</graph>'
    path.write_text(f"<graphml>{key}{graph}</graphml>")


def write_edges(path: Path, edges: int) -> None:
    ends = np.random.default_rng(0).integers(edges // 10, size=(edges, 2))
    path.write_text("".join(f"{u}\t{v}\n" for u, v in ends.tolist()))


def write_svmlight(path: Path, entries: int) -> None:
    row = " ".join(f"{37 * k + 1}:0.{k + 101}" for k in range(ROW))
    path.write_text("".join(f"{k % 3} {row}\n" for k in range(entries // ROW)))


def write_table(path: Path, entries: int) -> None:
    row = ",".join(f"0.{k + 101}" for k in range(ROW))
    path.write_text("".join(f"{row},{k % 3}\n" for k in range(entries // ROW)))


# By file name: the writer, and the items of a file of the usual size.
WRITERS: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "tu": (write_tu, 100_000),
    "frame.xyz": (write_xyz, 10_000),
    "rings.sdf": (write_sdf, 100_000),
    "graph.graphml": (write_graphml, 100_000),
    "edges.tsv": (write_edges, 1_000_000),
    "rows.svm": (write_svmlight, 1_000_000),
    "rows.csv": (write_table, 1_000_000),
}
