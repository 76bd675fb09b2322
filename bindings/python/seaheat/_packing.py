"""Undoing xarray's unpacking of int16.

It rounds, mostly to float32. Water that stays at -1.8 °C under ice would then lie above a threshold
that the command made from the same file, in an endless heatwave."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ._options import floats

PACKING = ("scale_factor", "add_offset")
VALUES_IN_CACHE = 1 << 16


def markers_in(attributes: Mapping[Any, Any], dtype: np.dtype[Any]) -> list[float]:
    """ROMS keeps a fill of 1e37 on int16, where it marks nothing."""
    names = "_FillValue", "missing_value"
    markers = [marker for name in names for marker in floats(attributes.get(name, ()))]
    with np.errstate(all="ignore"):
        return [own for own in markers if dtype.kind == "f" or np.array(own).astype(dtype) == own]


def stored_values(values: NDArray[Any], scale: Any, offset: Any, fill: Any) -> NDArray[Any] | None:
    """The integers that xarray unpacks to exactly these values, if there are such."""
    stored = np.empty_like(values, np.int16)
    with np.nditer(
        [values, stored],
        ["external_loop", "buffered", "zerosize_ok"],
        [["readonly"], ["writeonly"]],
        buffersize=VALUES_IN_CACHE,
    ) as pieces:
        for piece, packed in pieces:
            is_missing = np.isnan(piece)
            with np.errstate(all="ignore"):
                packed[:] = np.where(is_missing, fill, np.rint((piece - offset) / scale))
            again = packed.astype(piece.dtype)
            again *= scale
            again += offset
            if not np.where(packed == fill, is_missing, again == piece).all():
                return None
    return stored


def as_stored(data: xr.DataArray) -> xr.DataArray:
    """As `mask_and_scale=False` opens it. Values that have since been changed stay as they are."""
    packing = {name: data.encoding[name] for name in PACKING if name in data.encoding}
    is_unpacked = packing and data.dtype.kind == "f" and data.encoding.get("dtype") == np.int16
    if not is_unpacked or not isinstance(data.data, np.ndarray):
        return data
    fill = [*markers_in(data.encoding, np.dtype(np.int16)), np.iinfo(np.int16).min][0]
    scale, offset = packing.get("scale_factor", 1), packing.get("add_offset", 0)
    if (stored := stored_values(data.data, scale, offset, fill)) is None:
        return data
    attributes = {**data.attrs, **packing, "_FillValue": fill}
    return xr.DataArray(stored, data.coords, data.dims, data.name, attributes)
