"""Arrays of NumPy, CuPy and PyTorch, as addresses and strides."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import InputError


@dataclass(frozen=True)
class Place:
    """Host memory, or a device and the package whose arrays lie there."""

    package: str = "numpy"
    backend: str | None = None
    device: int = 0

    def __str__(self) -> str:
        return f"{self.package} on {self.backend} device {self.device}" if self.backend else "numpy"

    def empty(self, shape: Sequence[int], dtype: str) -> Any:
        module = sys.modules[self.package]
        if self.package == "torch":
            return module.empty(shape, dtype=getattr(module, dtype), device=f"cuda:{self.device}")
        if self.package == "cupy":
            with module.cuda.Device(self.device):
                return module.empty(shape, dtype)
        return np.empty(shape, dtype)


def place_of(array: Any) -> Place:
    torch = sys.modules.get("torch")
    cupy = sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        backend = "hip" if torch.version.hip else "cuda"
        return Place("torch", backend, array.device.index) if array.is_cuda else Place()
    if cupy and isinstance(array, cupy.ndarray):
        return Place("cupy", "hip" if cupy.cuda.runtime.is_hip else "cuda", array.device.id)
    if hasattr(array, "__cuda_array_interface__"):
        raise TypeError("an array on a device must be CuPy's or PyTorch's; try cupy.asarray")
    return Place()


@dataclass(frozen=True)
class Layout:
    address: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes

    def is_contiguous(self) -> bool:
        return self.step(range(len(self.shape))) == self.dtype.itemsize

    def step(self, axes: Sequence[int]) -> int | None:
        """The one stride that goes through those axes in C order, if there is one."""
        long = [axis for axis in axes if self.shape[axis] > 1]
        for outer, inner in zip(long, long[1:]):
            if self.strides[outer] != self.strides[inner] * self.shape[inner]:
                return None
        return self.strides[long[-1]] if long else self.dtype.itemsize

    def day_and_cell_strides(self, axis: int) -> tuple[int, int] | None:
        """In values, where the library can take the array as it lies."""
        day = self.step([axis])
        cell = self.step([other for other in range(len(self.shape)) if other != axis])
        width = self.dtype.itemsize
        if not day or not cell or day % width or cell % width or self.address % width:
            return None
        return day // width, cell // width


def layout_of(array: Any) -> Layout:
    place = place_of(array)
    if place.package == "cupy":  # on ROCm, some of its releases refuse the CUDA array interface
        return Layout(array.data.ptr, array.dtype, array.shape, array.strides)
    if place.package == "torch":
        array = array.detach()
    try:
        facts = array.__cuda_array_interface__ if place.backend else array.__array_interface__
    except KeyError:
        raise InputError(f"the array's type, {array.dtype}, is not one of NumPy's") from None
    dtype = np.dtype(facts["typestr"])
    shape = tuple(facts["shape"])
    in_c_order = (dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return Layout(facts["data"][0], dtype, shape, tuple(facts.get("strides") or in_c_order))
