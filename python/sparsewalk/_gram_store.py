"""A Zarr group that holds a Gram matrix, what it is of, and which of its tiles are done."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import numpy as np

from sparsewalk._checks import Reals
from sparsewalk._extras import require
from sparsewalk._tiles import Tile, Tiling
from sparsewalk.errors import Error, FileError, InvalidInputError
from sparsewalk.graphs import Graphs
from sparsewalk.kernel import MarginalizedKernel

crc32c = require("google_crc32c", "dask")
fsspec = require("fsspec", "dask")
zarr = require("zarr", "dask")

FORMAT_VERSION = 1
_WRITING_THREADS = 8
_KEY = "sparsewalk_gram"
# What Zarr and its codecs raise for a file that is cut short or garbled.
_DAMAGE = (ValueError, RuntimeError, KeyError, TypeError)


def locate(store: str | os.PathLike[str]) -> str:
    """A URL, or a path that does not depend on the working folder."""
    location = os.fspath(store)
    if location.startswith("file://"):
        # Zarr cannot make folders through such a URL.
        host, slash, path = location.removeprefix("file://").partition("/")
        if host not in ("", "localhost"):
            raise InvalidInputError(f"{location} names the host {host}; write file:///a/full/path")
        return unquote(slash + path)
    return location if "://" in location else os.path.abspath(location)


@contextmanager
def _file_errors(location: str) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except (OSError, *_DAMAGE) as cause:
        raise FileError(f"{location} is damaged or cannot be used: {cause!r}") from cause


def identify(kernel: MarginalizedKernel, graphs: Graphs) -> dict[str, Any]:
    """All that the values depend on, but for rounding."""
    definition = kernel._definition()
    return {
        "graphs": f"{len(graphs)} with fingerprint {graphs.fingerprint():016x}",
        **{role: getattr(definition, role).text() for role in ("vertex", "edge", "start")},
        "q": float(kernel.q),
        "lmin": int(kernel.lmin),
        "normalize": bool(kernel.normalize),
        "size_scale": kernel.size_scale and float(kernel.size_scale),
        "precision": kernel.precision,
        "tolerance": float(kernel.tolerance),
    }


class GramStore:
    def __init__(self, location: str, job: dict[str, Any]) -> None:
        """Opens the store of this job, and refuses any other."""
        self.location = location
        with _file_errors(location):
            try:
                self._group = zarr.open_group(location, mode="r+")
                about = self._group.attrs[_KEY]
            except (FileNotFoundError, KeyError):
                raise FileError(
                    f"{location} holds no Gram matrix of sparsewalk's. It must be new or from an "
                    "earlier run, and be the same folder for the client and all workers"
                ) from None
            if about["version"] > FORMAT_VERSION:
                raise FileError(
                    f"{location} has format {about['version']}, which needs a later sparsewalk"
                )
            for name, value in job.items():
                if (stored := about["job"].get(name)) != value:
                    what = "graphs" if name == "graphs" else "settings"
                    raise InvalidInputError(
                        f"{location} was started with other {what}: "
                        f"it has {name} = {stored}, and not {value}"
                    )
            self.tiling = Tiling(about["chunk"], about["bounds"])

    @classmethod
    def start_or_resume(
        cls, location: str, job: dict[str, Any], tiling: Tiling
    ) -> tuple["GramStore", bool]:
        """Also tells whether the store is new."""
        with _file_errors(location):
            files, path = fsspec.url_to_fs(location)
            is_new = not files.exists(path) or not files.ls(path)
            if is_new:
                about = {
                    "version": FORMAT_VERSION,
                    "job": job,
                    "chunk": tiling.chunk,
                    "bounds": tiling.bounds,
                }
                zarr.create_group(location, attributes={_KEY: about})
            store = cls(location, job)
            size, bands = tiling.bounds[-1], store.tiling.bands
            if store.tiling.bounds[0] != 0 or store.tiling.bounds[-1] != size:
                raise FileError(f"{location} is damaged: its bands do not cover {size} graphs")
            # Doubles hardly compress, so they get only a checksum.
            checksum = [zarr.codecs.Crc32cCodec()]
            store._require("values", size, store.tiling.chunk, np.float64("nan"), checksum)
            store._require("done", bands, 1, np.False_, "auto")
        return store, is_new

    def _require(self, name: str, size: int, chunk: int, fill: np.generic, codecs: Any) -> None:
        array = self._group.require_array(
            name,
            shape=(size, size),
            chunks=(chunk, chunk),
            dtype=fill.dtype,
            exact=True,
            fill_value=fill,
            compressors=codecs,
        )
        # A chunk that is missing reads as the fill value, and must not pass for a result.
        if array.chunks != (chunk, chunk) or not np.array_equal(array.fill_value, fill, True):
            raise FileError(
                f"{self.location} is damaged: `{name}` has other chunks or another fill"
            )

    def is_marked_done(self) -> bool:
        with _file_errors(self.location):
            return bool(self._group["done"][:][np.triu_indices(self.tiling.bands)].all())

    def check(self, tile: Tile) -> bool:
        """Whether the tile is marked and reads back whole. If not, it loses its mark."""
        rows, columns = map(self.tiling.band, tile)
        with _file_errors(self.location):
            matrix, done = self._group["values"], self._group["done"]
            try:
                if not done[tile]:
                    return False
                values = matrix[rows, columns]
                mirrored = values if rows == columns else matrix[columns, rows]
                # A missing chunk reads as NaN, which equals nothing.
                if np.array_equal(values, mirrored.T):
                    return True
            except _DAMAGE:
                pass
            done[tile] = False
            return False

    def write(self, tile: Tile, values: Reals) -> None:
        """The mark comes last, so a tile that was cut short is done again."""
        rows, columns = map(self.tiling.band, tile)
        parts = [(rows, columns, values)] + [(columns, rows, values.T)] * (rows != columns)
        with _file_errors(self.location), ThreadPoolExecutor(_WRITING_THREADS) as pool:
            strips = [
                pool.submit(self._write_strip, down.start + top, across.start, block[top:])
                for down, across, block in parts
                for top in range(0, len(block), self.tiling.chunk)
            ]
            for strip in strips:
                strip.result()
            self._group["done"][tile] = True

    def _write_strip(self, top: int, left: int, values: Reals) -> None:
        """Writes one row of chunks. Zarr would copy each three times, all on one thread."""
        size = self.tiling.chunk
        files, path = fsspec.url_to_fs(f"{self.location}/values/c/{top // size}")
        files.makedirs(path, exist_ok=True)
        chunk = np.empty((size, size), "<f8")
        content = chunk.reshape(-1).view(np.uint8)
        for first in range(0, values.shape[1], size):
            part = values[:size, first : first + size]
            if part.shape != chunk.shape:
                chunk[:] = np.nan
            chunk[: part.shape[0], : part.shape[1]] = part
            with files.open(f"{path}/{(left + first) // size}", "wb") as file:
                file.write(content.data)
                file.write(crc32c.value(content).to_bytes(4, "little"))
