"""The quality flags that come with a DataArray."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from . import _library as c
from ._errors import InputError, UsageError
from ._origin import Attributes, Origin
from ._running import in_keywords

GHRSST_FLAG = "quality_level"
GHRSST_MEANINGS = "no_data bad_data worst_quality low_quality acceptable_quality best_quality"


def is_kept(quality: bytes | None, meaning: str) -> bool:
    kept, error = ctypes.c_bool(), c.Message()
    if c.library.seaheat_keeps_flag(quality, meaning.encode(), *map(ctypes.byref, (kept, error))):
        raise UsageError(in_keywords(error.message))
    return kept.value


def dropping_flags(name: Hashable, attributes: Attributes, quality: bytes | None) -> list[Any]:
    """Each is a value, and a mask of bits or None."""
    if name == GHRSST_FLAG:
        attributes = {"flag_meanings": GHRSST_MEANINGS, "flag_values": range(6), **attributes}
    meanings = str(attributes.get("flag_meanings", "")).split()
    masks = np.ravel(attributes.get("flag_masks", [None] * len(meanings)))
    values = np.ravel(attributes.get("flag_values", masks))
    return [
        (value, mask)
        for meaning, value, mask in zip(meanings, values, masks)
        if value is not None and not is_kept(quality, meaning)
    ]


def flag_names(data: xr.DataArray, origin: Origin) -> list[str]:
    attributes = {**origin.variables.get(data.name, {}), **data.attrs}
    return list(
        dict.fromkeys([*str(attributes.get("ancillary_variables", "")).split(), GHRSST_FLAG])
    )


def is_lost(name: str, origin: Origin, quality: bytes | None) -> bool:
    """Whether an absent variable could have dropped values."""
    if origin.path:
        return name in origin.variables and bool(
            dropping_flags(name, origin.variables[name], quality)
        )
    is_flag = name != GHRSST_FLAG and re.search("qc|flag|quality|qartod", name, re.IGNORECASE)
    return bool(is_flag) and not is_kept(quality, "no_data")


def flagged(data: xr.DataArray, beside: xr.Dataset, origin: Origin, quality: bytes | None) -> Any:
    """Where the flags, which are among the variables `beside` the data, drop it; or None."""
    is_kept(quality, "")  # which refuses a wrong one, even without flags
    dropped = None
    for name in flag_names(data, origin):
        if name not in beside.variables:
            if is_lost(name, origin, quality):
                raise InputError(
                    f"{data.name!r} comes without its quality flags, {name!r}; pass the Dataset "
                    "that has them or, to keep every value that is left, quality='any'"
                )
            continue
        flags = beside.variables[name]
        attributes = {**origin.variables.get(name, {}), **flags.attrs}
        for value, mask in dropping_flags(name, attributes, quality):
            bits = flags if mask is None else flags.fillna(0).astype(np.int64) & int(mask)
            dropped = bits == value if dropped is None else dropped | (bits == value)
    if dropped is not None and not set(dropped.dims) <= set(data.dims):
        raise InputError(
            f"the quality flags of {data.name!r} are not on its dimensions; select alike"
        )
    return None if dropped is None else dropped.set_dims(dict(data.sizes)).values
