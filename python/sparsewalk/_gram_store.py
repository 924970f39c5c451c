"""A Zarr group that holds a Gram matrix, what it is of, and which of its tiles are done."""

from typing import Any

import numpy as np

from sparsewalk._checks import Reals
from sparsewalk._extras import require
from sparsewalk._tiles import Tile, Tiling
from sparsewalk.errors import FileError, InvalidInputError
from sparsewalk.graphs import Graphs
from sparsewalk.kernel import MarginalizedKernel
from sparsewalk.microkernels import Microkernel

fsspec = require("fsspec", "dask")
zarr = require("zarr", "dask")

FORMAT_VERSION = 1
_KEY = "sparsewalk_gram"


def identify(kernel: MarginalizedKernel, graphs: Graphs) -> dict[str, Any]:
    """All that the values depend on, but for rounding."""
    return {
        "graphs": f"{len(graphs)} with fingerprint {graphs.fingerprint():016x}",
        **{role: str(Microkernel(getattr(kernel, role))) for role in ("vertex", "edge", "start")},
        "q": float(kernel.q),
        "lmin": int(kernel.lmin),
        "normalize": bool(kernel.normalize),
        "precision": kernel.precision,
        "tolerance": float(kernel.tolerance),
    }


class GramStore:
    def __init__(self, location: str, job: dict[str, Any]) -> None:
        """Opens the store of this job, and refuses any other."""
        try:
            self._group = zarr.open_group(location, mode="r+")
            about = self._group.attrs[_KEY]
        except (FileNotFoundError, KeyError, ValueError):
            raise FileError(
                f"{location} holds no Gram matrix of sparsewalk's. It must be new or from an "
                "earlier run, and be the same folder for the client and all workers"
            ) from None
        if about["version"] > FORMAT_VERSION:
            raise FileError(
                f"{location} has format {about['version']}, which needs a later sparsewalk"
            )
        for name, value in job.items():
            if about["job"][name] != value:
                what = "graphs" if name == "graphs" else "settings"
                raise InvalidInputError(
                    f"{location} was started with other {what}: "
                    f"it has {name} = {about['job'][name]}, and not {value}"
                )
        self.tiling = Tiling(about["chunk"], about["bounds"])

    @classmethod
    def start_or_resume(cls, location: str, job: dict[str, Any], tiling: Tiling) -> "GramStore":
        files, path = fsspec.url_to_fs(location)
        if not files.exists(path) or not files.ls(path):
            about = {
                "version": FORMAT_VERSION,
                "job": job,
                "chunk": tiling.chunk,
                "bounds": tiling.bounds,
            }
            zarr.create_group(location, attributes={_KEY: about})
        store = cls(location, job)
        size, chunk, bands = store.tiling.bounds[-1], store.tiling.chunk, store.tiling.bands
        # Doubles hardly compress, so they get only a checksum.
        store._group.require_array(
            "values",
            shape=(size, size),
            chunks=(chunk, chunk),
            dtype="float64",
            fill_value=np.nan,
            compressors=[zarr.codecs.Crc32cCodec()],
        )
        store._group.require_array(
            "done", shape=(bands, bands), chunks=(1, 1), dtype="bool", fill_value=False
        )
        return store

    def missing(self) -> list[list[Tile]]:
        """The tasks that are left."""
        done = self._group["done"][:]
        tasks = ([tile for tile in task if not done[tile]] for task in self.tiling.tasks())
        return [task for task in tasks if task]

    def write(self, tile: Tile, values: Reals) -> None:
        """The mark comes last, so a tile that was cut short is done again."""
        rows, columns = map(self.tiling.band, tile)
        matrix = self._group["values"]
        matrix[rows, columns] = values
        if rows != columns:
            matrix[columns, rows] = values.T
        self._group["done"][tile] = True
