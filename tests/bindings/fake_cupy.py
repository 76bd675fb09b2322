"""Just enough of CuPy, in host memory, to take the fake plugin through the package."""

import contextlib
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import seaheat

BACKEND = sys.argv[1]


class DeviceArray:
    device = SimpleNamespace(id=0)

    def __init__(self, values):
        self.values = values
        self.data = SimpleNamespace(ptr=values.ctypes.data)
        self.dtype, self.shape, self.strides = values.dtype, values.shape, values.strides
        if BACKEND == "cuda":
            self.__cuda_array_interface__ = values.__array_interface__

    def __getitem__(self, index):
        return DeviceArray(self.values[index])


values = np.random.default_rng(0).normal(15, 1, (5, 7, 800)).astype("f4")
options = {"start": "2001-01-01", "axis": 2}
if BACKEND == "cuda":
    with pytest.raises(TypeError, match="cupy.asarray"):
        seaheat.climatology(DeviceArray(values), **options)

sys.modules["cupy"] = SimpleNamespace(
    ndarray=DeviceArray,
    empty=lambda shape, dtype: DeviceArray(np.empty(shape, dtype)),
    cuda=SimpleNamespace(
        Device=contextlib.nullcontext, runtime=SimpleNamespace(is_hip=BACKEND == "hip")
    ),
)
on_host = seaheat.climatology(values, **options)
resident = seaheat.climatology(DeviceArray(values), **options)
assert resident.report["devices"] == ["Fake 0"]
assert resident.threshold.values.tobytes() == on_host.threshold.tobytes()

found = seaheat.detect(DeviceArray(values), min_duration=2, **options)
np.testing.assert_equal(found.events, seaheat.detect(values, min_duration=2, **options).events)
assert found.report["events"] > 0

with pytest.raises(seaheat.InputError, match="in numpy, but the array in cupy"):
    seaheat.detect(DeviceArray(values), on_host, **options)
for unsuitable in (values[:, :3], values.astype("f2")):
    with pytest.raises(seaheat.InputError, match="never copied"):
        seaheat.climatology(DeviceArray(unsuitable), **options)
