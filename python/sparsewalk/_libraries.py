"""NumPy, CuPy and PyTorch behind one interface. Only NumPy is ever imported from here."""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from sparsewalk.errors import InvalidInputError

# An array of any of the three.
Array = Any

_DLPACK_CUDA = 2


@lru_cache(maxsize=256)
def _name_of(dtype: Any) -> str:
    """NumPy takes microseconds to print a type, which adds up over many small graphs."""
    return str(dtype).removeprefix("torch.")


def type_name(array: Array) -> str:
    return _name_of(array.dtype)


def _has_masked_entries(values: Array) -> bool:
    if not isinstance(values, list | tuple):
        return isinstance(values, np.ma.MaskedArray) and bool(np.ma.is_masked(values))
    # NumPy also drops the masks of rows that come in a list.
    holds_masks = any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, values)))
    return holds_masks and any(map(_has_masked_entries, values))


class Library:
    """NumPy, and the base of the others."""

    xp: Any = np
    gpu: int | None = None

    def active(self) -> AbstractContextManager[Any]:
        """Makes the arrays' GPU the current one."""
        return nullcontext()

    def asarray(self, values: Array, dtype: str | None = None) -> Array:
        return np.asarray(library_of(values).to_numpy(values), dtype)

    def to_numpy(self, array: Array) -> NDArray[Any]:
        """Every array on the host comes in here, and leaves in the machine's byte order."""
        if _has_masked_entries(array):
            raise InvalidInputError("an array has masked entries; fill them in, or leave them out")
        plain = np.asarray(array)
        return plain if plain.dtype.isnative else plain.astype(plain.dtype.newbyteorder("="))

    def empty(self, shape: list[int], dtype: str) -> Array:
        return self.xp.empty(shape, dtype)

    def contiguous(self, array: Array) -> Array:
        return self.xp.ascontiguousarray(array)

    def strides(self, array: Array) -> list[float]:
        """In elements."""
        return [stride / array.itemsize for stride in array.strides]

    def to_sparse(self, dense: Array) -> Any:
        # SciPy has no half precision.
        return scipy.sparse.csr_array(dense, dtype="float32" if dense.dtype == "float16" else None)


class CuPy(Library):
    def __init__(self, gpu: int) -> None:
        self.xp = sys.modules["cupy"]
        self.gpu = gpu

    def active(self) -> AbstractContextManager[Any]:
        device: AbstractContextManager[Any] = self.xp.cuda.Device(self.gpu)
        return device

    def asarray(self, values: Array, dtype: str | None = None) -> Array:
        source = library_of(values)
        is_own = isinstance(source, CuPy)
        with self.active():
            return self.xp.asarray(values if is_own else source.to_numpy(values), dtype)

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.get())

    def to_sparse(self, dense: Array) -> Any:
        import cupyx.scipy.sparse

        with self.active():
            is_real = dense.dtype.kind in "fc"
            return cupyx.scipy.sparse.csr_matrix(dense if is_real else dense.astype(float))


class PyTorch(Library):
    def __init__(self, device: Any) -> None:
        self.xp = sys.modules["torch"]
        self.device = device
        self.gpu = device.index if device.type == "cuda" else None

    def active(self) -> AbstractContextManager[Any]:
        return nullcontext() if self.gpu is None else self.xp.cuda.device(self.gpu)

    def asarray(self, values: Array, dtype: str | None = None) -> Array:
        source = library_of(values)
        if not isinstance(source, PyTorch):
            values = self.xp.from_numpy(np.require(source.to_numpy(values), dtype, ["C", "W"]))
        return values.detach().to(self.device, dtype and getattr(self.xp, dtype)).resolve_neg()

    def to_numpy(self, array: Array) -> NDArray[Any]:
        is_numpy_type = type_name(array) != "bfloat16"
        return np.asarray((array if is_numpy_type else array.float()).numpy(force=True))

    def empty(self, shape: list[int], dtype: str) -> Array:
        return self.xp.empty(shape, dtype=getattr(self.xp, dtype), device=self.device)

    def contiguous(self, array: Array) -> Array:
        return array.contiguous()

    def strides(self, array: Array) -> list[float]:
        return list(array.stride())

    def to_sparse(self, dense: Array) -> Any:
        return dense.to_sparse_csr()


def is_tensor(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def library_of(array: Array) -> Library:
    if is_tensor(array):
        return PyTorch(array.device)
    if "cupy" in sys.modules and isinstance(array, sys.modules["cupy"].ndarray):
        return CuPy(array.device.id)
    if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _DLPACK_CUDA:
        raise InvalidInputError(
            f"GPU arrays must be CuPy's or PyTorch's, not {type(array).__name__}; "
            "cupy.from_dlpack converts others without a copy"
        )
    return Library()


def to_numpy(array: Array) -> NDArray[Any]:
    return library_of(array).to_numpy(array)
