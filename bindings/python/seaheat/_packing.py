"""Undoing xarray's unpacking of int16.

It rounds, mostly to float32. Water that stays at -1.8 °C under ice would then lie above a threshold
that the command made from the same file, in an endless heatwave."""

from __future__ import annotations

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

PACKING = ("scale_factor", "add_offset")
VALUES_IN_CACHE = 1 << 16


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
    fill = data.encoding.get("_FillValue") or np.iinfo(np.int16).min
    scale, offset = packing.get("scale_factor", 1), packing.get("add_offset", 0)
    if (stored := stored_values(data.data, scale, offset, fill)) is None:
        return data
    attributes = {**data.attrs, **packing, "_FillValue": fill}
    return xr.DataArray(stored, data.coords, data.dims, data.name, attributes)
