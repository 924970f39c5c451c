"""The few PyCUDA calls that GraphDot makes, on top of CuPy and without managed memory.

A "managed" array is a slice of one host buffer, which is copied to one plain device allocation
before each launch and back after it. Only the launch itself is timed.
"""

import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import cupy
import numpy as np
from numpy.typing import DTypeLike, NDArray

ARENA_BYTES = 1 << 30
ALIGNMENT = 256


class Allocation:
    """The `base` of a managed array. PyCUDA's converts to the device address."""

    def __init__(self, host: NDArray[np.uint8], address: int, dtype: DTypeLike) -> None:
        self.address = address
        self.__array_interface__ = host.view(dtype).__array_interface__

    def __int__(self) -> int:
        return self.address


class Arena:
    def __init__(self) -> None:
        self.host = np.zeros(ARENA_BYTES, np.uint8)
        self.device = cupy.empty(ARENA_BYTES, np.uint8)
        self.used = 0
        self.last_launch_ms = 0.0

    def zeros(self, size: int, dtype: DTypeLike, *_flags: object) -> NDArray[Any]:
        first, length = self.used, int(size) * np.dtype(dtype).itemsize
        self.used += (length // ALIGNMENT + 1) * ALIGNMENT
        if self.used > ARENA_BYTES:
            raise MemoryError("GraphDot's arrays do not fit the arena")
        memory = self.host[first : first + length]
        memory[:] = 0
        array = np.asarray(Allocation(memory, self.device.data.ptr + first, dtype))
        # The array interface spells a struct's padding as fields of its own.
        array.dtype = np.dtype(dtype)  # type: ignore[misc]
        return array

    def zeros_like(self, array: NDArray[Any], *_flags: object) -> NDArray[Any]:
        return self.zeros(array.size, array.dtype)

    def device_address(self, array: NDArray[Any]) -> int:
        return int(self.device.data.ptr + array.ctypes.data - self.host.ctypes.data)

    def launch(self, kernel: Any, arguments: tuple[Any, ...], **shape: Any) -> None:
        values = tuple(
            np.uint64(int(each.base)) if isinstance(each, np.ndarray) else each  # type: ignore[arg-type]
            for each in arguments
        )
        self.device[: self.used].set(self.host[: self.used])
        start, stop = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        kernel(shape["grid"], shape["block"], values, shape["shared"])
        stop.record()
        stop.synchronize()
        self.last_launch_ms = cupy.cuda.get_elapsed_time(start, stop)
        self.device[: self.used].get(out=self.host[: self.used])


ARENA = Arena()


class SourceModule:
    def __init__(
        self, source: str, options: list[str], include_dirs: list[str], no_extern_c: bool
    ) -> None:
        with tempfile.TemporaryDirectory() as folder:
            text, binary = Path(folder, "module.cu"), Path(folder, "module.cubin")
            text.write_text(source if no_extern_c else f'extern "C" {{\n{source}\n}}')
            architecture = f"-arch=sm_{cupy.cuda.Device().compute_capability}"
            includes = [f"-I{each}" for each in include_dirs]
            command = ["nvcc", "--cubin", architecture, *options, *includes, str(text)]
            built = subprocess.run([*command, "-o", str(binary)], capture_output=True, text=True)
            if built.returncode != 0:
                raise RuntimeError(built.stderr)
            self.module = cupy.cuda.Module()
            self.module.load(binary.read_bytes())

    def get_function(self, name: str) -> Any:
        kernel = self.module.get_function(name)
        return lambda *arguments, **shape: ARENA.launch(kernel, arguments, **shape)

    def get_global(self, name: str) -> tuple[int, int]:
        # CuPy does not tell a symbol's size, and GraphDot needs it.
        address, size = ctypes.c_uint64(), ctypes.c_size_t()
        status = ctypes.CDLL("libcuda.so.1").cuModuleGetGlobal_v2(
            ctypes.byref(address),
            ctypes.byref(size),
            ctypes.c_void_p(self.module.ptr),
            name.encode(),
        )
        if status != 0:
            raise RuntimeError(f"CUDA error {status} on looking for {name}")
        return address.value, size.value


def copy_to_device(address: int, array: NDArray[Any]) -> None:
    source = np.ascontiguousarray(array)
    runtime = cupy.cuda.runtime
    runtime.memcpy(address, source.ctypes.data, source.nbytes, runtime.memcpyHostToDevice)


def device_array(size: int, dtype: DTypeLike) -> SimpleNamespace:
    array = cupy.empty(size, dtype)
    return SimpleNamespace(ptr=array.data.ptr, owner=array)


def install() -> None:
    """Makes `import pycuda` find the stand-in."""
    device = SimpleNamespace(
        MULTIPROCESSOR_COUNT=cupy.cuda.Device().attributes["MultiProcessorCount"], WARP_SIZE=32
    )
    context = SimpleNamespace(
        get_device=lambda: device, synchronize=cupy.cuda.runtime.deviceSynchronize
    )
    contents: dict[str, dict[str, Any]] = {
        "autoinit": {"context": context},
        "compiler": {"SourceModule": SourceModule},
        "gpuarray": {"empty": device_array},
        "driver": {
            "managed_empty": ARENA.zeros,
            "managed_zeros": ARENA.zeros,
            "managed_empty_like": ARENA.zeros_like,
            "mem_attach_flags": SimpleNamespace(GLOBAL=0),
            "memcpy_htod": copy_to_device,
        },
    }
    package = sys.modules["pycuda"] = ModuleType("pycuda")
    for name, members in contents.items():
        module = sys.modules[f"pycuda.{name}"] = ModuleType(f"pycuda.{name}")
        vars(module).update(members)
        setattr(package, name, module)
