"""Cuts a Gram matrix into tasks of equal cost."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sparsewalk._columns import offsets_of
from sparsewalk.graphs import Graphs

Tile = tuple[int, int]

_LARGEST_DEFAULT_TILE = 4096
_TASKS_PER_THREAD = 4
# A band is a whole number of the store's chunks, so that no two tasks write to one chunk. Each
# chunk is a file, so it takes the fewest with which no band is much above its share.
_CHUNKS_PER_BAND = (2, 4, 8)
_MOST_EXCESS = 1.15
_SMALLEST_CHUNK = 32


def default_tile_size(graphs: int, threads: int) -> int:
    bands = math.ceil(math.sqrt(2 * _TASKS_PER_THREAD * threads))
    return min(_LARGEST_DEFAULT_TILE, max(math.ceil(graphs / bands), 1))


@dataclass(frozen=True)
class Tiling:
    """Band `i` has the graphs from `bounds[i]` up to `bounds[i + 1]`. A tile is a pair of bands."""

    chunk: int
    bounds: list[int]

    @classmethod
    def balanced(cls, graphs: Graphs, tile_size: int) -> "Tiling":
        """A pair costs about the product of its graphs' sizes, so equal bands give equal tiles."""
        sizes = graphs.num_vertices + graphs.num_edges + 1
        # The floor keeps a band of tiny graphs within three times `tile_size`.
        totals = offsets_of(np.maximum(sizes, sizes.sum() // (2 * len(sizes))))
        tile_size = min(tile_size, len(graphs))
        shares = np.linspace(0, totals[-1], math.ceil(len(graphs) / tile_size) + 1)
        for parts in _CHUNKS_PER_BAND:
            chunk = max(math.ceil(tile_size / parts), min(tile_size, _SMALLEST_CHUNK))
            cuts = np.append(np.arange(0, len(graphs), chunk), len(graphs))
            nearest = np.rint(np.interp(shares, totals[cuts], np.arange(len(cuts)))).astype(int)
            if np.diff(totals[cuts[nearest]]).max() <= _MOST_EXCESS * shares[1]:
                break
        return cls(chunk, np.unique(cuts[nearest]).tolist())

    @property
    def bands(self) -> int:
        return len(self.bounds) - 1

    def band(self, number: int) -> slice:
        return slice(self.bounds[number], self.bounds[number + 1])

    def tasks(self) -> list[list[Tile]]:
        """The upper triangle. A tile on the diagonal costs half, so they go in twos."""
        diagonal = [(band, band) for band in range(self.bands)]
        above = [[tile] for tile in combinations(range(self.bands), 2)]
        return above + [diagonal[first : first + 2] for first in range(0, self.bands, 2)]
