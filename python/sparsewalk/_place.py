"""Lends the caller's arrays to a backend, and gives results back in the caller's library."""

from typing import Any

import numpy as np

from sparsewalk import _backends, _core
from sparsewalk._checks import numbers
from sparsewalk._libraries import Array, Library, library_of, type_name
from sparsewalk.errors import InvalidInputError

_DLPACK_TYPES = {0: "int", 1: "uint", 2: "float"}


class Place:
    """A call runs where its main array is, unless `backend` says otherwise."""

    def __init__(self, library: Library, backend: str, threads: int | None) -> None:
        self.library = library
        self.gpu = _backends.gpu_number(backend, library.gpu)
        self.executor = _backends.executor(self.gpu, threads)

    def lend(self, values: Array, dtype: str | None = None, *, gaps: bool = False) -> _core.Array:
        """Nothing is copied if the type and the device are right, and the rows are contiguous."""
        source = library_of(values)
        if self.gpu is not None and source.gpu == self.gpu:
            with source.active():
                array = source.asarray(values, dtype)
                return _core.Array(self._capsule(array if gaps else source.contiguous(array)))
        in_place = gaps and self.gpu is None and source.gpu is None
        on_host = np.require(source.to_numpy(values), dtype, "A" if in_place else ["A", "C"])
        lent = _core.Array(on_host)
        return lent if self.gpu is None else lent.upload(self.executor)

    def lend_vector(self, name: str, values: Array, dtype: str, size: int) -> _core.Array | None:
        """For an optional argument, with a value for each row or vertex."""
        if values is None:
            return None
        array = numbers(name, values)
        if tuple(array.shape) != (size,):
            raise InvalidInputError(f"{name} must have the shape ({size},), not {(*array.shape,)}")
        return self.lend(array, dtype)

    def lend_mask(self, mask: Array, size: int) -> _core.Array | None:
        if mask is None:
            return None
        flags = numbers("mask", mask)
        library = library_of(flags)
        if "float" in type_name(flags) and not np.isin(library.to_numpy(flags), (0, 1)).all():
            raise InvalidInputError("a mask of reals must hold only 0 and 1")
        return self.lend_vector("mask", library.asarray(flags, "bool"), "uint8", size)

    def give(self, result: _core.Array) -> Array:
        if self.gpu is None:
            return self.library.asarray(result.to_numpy())
        # The caller's library allocates the result, since only it knows when its streams are done
        # with that memory.
        owner = self.library if self.library.gpu == self.gpu else Library()
        code, bits = result.type()
        with owner.active():
            out = owner.empty(result.shape(), f"{_DLPACK_TYPES[code]}{bits}")
            result.copy_into(self.executor, out if owner.gpu is None else self._capsule(out))
        return self.library.asarray(out)

    def _capsule(self, array: Array) -> Any:
        """Also makes our stream wait for what the caller's current stream has queued."""
        return array.__dlpack__(stream=self.executor.stream())
