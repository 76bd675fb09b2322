"""Taking the labels off xarray's objects."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from ._arrays import Climatology
from ._errors import InputError, MemoryLimitError, warn
from ._library import MAX_MISSING_VALUES
from ._options import Keywords
from ._packing import PACKING, as_stored, markers_in
from ._series import Series, date_table, open_series

USUAL_NAMES = ("sst", "analysed_sst", "tos", "thetao", "temp")
IN_XARRAY = {
    "level": "isel()",
    "region": "sel()",
    "point": "sel(method='nearest')",
    "mask": "where()",
    "ice": "where()",
    "area_mean": "weighted().mean()",
    "daily_mean": "resample(time='1D').mean()",
    "fill_gaps": "interpolate_na()",
}


@dataclass
class Labelled:
    series: Series
    name: Hashable | None
    dims: tuple[Hashable, ...]  # of the grid
    coords: dict[Hashable, xr.Variable]


def holds_dates(variable: xr.Variable) -> bool:
    if variable.dtype.kind == "O" and variable.size:
        return hasattr(variable.values.flat[0], "month")
    return bool(variable.dtype.kind == "M")


def find_time(data: xr.DataArray | xr.Dataset, role: str) -> xr.DataArray:
    found = [own for own in data.coords.values() if own.ndim == 1 and holds_dates(own.variable)]
    indexes: list[xr.DataArray] = [own for own in found if own.name in own.dims] or found
    if len(indexes) != 1:
        raise InputError(
            f"the {role} has {len(indexes)} coordinates of dates along a dimension, not one; "
            "open it with decode_times=True, and keep its time dimension"
        )
    return indexes[0]


def find_variable(dataset: xr.Dataset, time: xr.DataArray) -> Hashable:
    """By the command's rules."""
    bounds = {own.attrs.get("bounds") for own in dataset.variables.values()}
    names: list[Hashable] = [
        name
        for name, own in dataset.data_vars.items()
        if time.dims[0] in own.dims and own.dtype.kind in "iuf" and name not in bounds
    ]
    standard = r"sea_surface_.*temperature"
    for matches in (
        [
            name
            for name in names
            if re.fullmatch(standard, dataset[name].attrs.get("standard_name", ""))
        ],
        [name for name in names if str(name).lower() in USUAL_NAMES],
        names,
    ):
        if len(matches) == 1:
            return matches[0]
    raise InputError(f"choose the temperature among {names} with `var`")


def step_dates(data: xr.DataArray | xr.Dataset, time: xr.DataArray) -> Any:
    """Bounds that span a day date it by their middle, since some stamps lie at its end."""
    name = time.attrs.get("bounds", time.encoding.get("bounds"))
    if isinstance(data, xr.Dataset) and name in data.variables and holds_dates(data[name].variable):
        first, last = data[name].transpose(time.dims[0], ...).values.T
        if ((last - first).astype("timedelta64[s]") == np.timedelta64(1, "D")).all():
            return first + (last - first) / 2
    return time.values


def valid_range(data: xr.DataArray) -> tuple[float, float]:
    """xarray leaves a range packed when it unpacks the values, and does not apply it."""
    if data.dtype.kind == "f" and "dtype" not in data.encoding:
        return -math.inf, math.inf  # Arithmetic keeps the attribute, but not what it referred to.
    low, high = data.attrs.get("valid_range", (-math.inf, math.inf))
    low = max(float(low), float(data.attrs.get("valid_min", low)))
    high = min(float(high), float(data.attrs.get("valid_max", high)))
    scale = float(data.encoding.get("scale_factor", 1))
    offset = float(data.encoding.get("add_offset", 0))
    slack = (
        0.5
        if (scale, offset) != (1, 0) and np.dtype(data.encoding.get("dtype")).kind in "iu"
        else 0
    )
    ends = (low - slack) * scale + offset, (high + slack) * scale + offset
    return min(ends), max(ends)


def loaded(data: xr.DataArray) -> xr.DataArray:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if data.chunks is None:
        return data
    if data.nbytes > memory / 2:
        raise MemoryLimitError(
            f"dask's array would be loaded whole, and has {data.nbytes / 2**30:.0f} GiB; select "
            "less of it, or pass the paths of its files, which are read in pieces"
        )
    return data.compute()


def check_decoding(data: xr.DataArray, time: xr.DataArray) -> None:
    if "_Unsigned" in data.attrs:
        raise InputError(f"{data.name!r} has the attribute _Unsigned; let xarray decode it")
    if not any(name in data.attrs for name in PACKING):
        return
    if data.dtype.kind == "f" and "dtype" not in data.encoding:
        raise InputError(
            f"{data.name!r} was computed from packed values, so its scale_factor and add_offset "
            "may no longer hold; open it with mask_and_scale=True"
        )
    if time.size > math.prod(time.encoding.get("original_shape", time.shape)):
        warn(
            f"{data.name!r} was joined from several files while packed, and has only the first "
            "one's scale_factor and add_offset; unless all share those, use mask_and_scale=True"
        )


def open_labelled(source: xr.DataArray | xr.Dataset, given: Keywords) -> Labelled:
    for name, method in IN_XARRAY.items():
        if name in given:
            raise TypeError(f"the keyword {name!r} is for files; use xarray's {method}")
    time = find_time(source, "data")
    data = source
    if isinstance(data, xr.Dataset):
        data = data[given.pop("var") if "var" in given else find_variable(data, time)]
    if time.dims[0] not in data.dims:
        raise InputError(f"{data.name!r} is not on the dimension {time.dims[0]!r}")
    check_decoding(data, time)
    # The caller's markers are among the values as they are now.
    data = loaded(data) if "missing" in given else as_stored(loaded(data))
    is_proleptic = time.dtype.kind == "M" and time.encoding.get("calendar") == "proleptic_gregorian"
    labels = {
        **{name: data.attrs.get(name) for name in ("units", "scale_factor", "add_offset")},
        "missing": given.numbers("missing", MAX_MISSING_VALUES)
        + markers_in(data.attrs, data.dtype),
        "valid_range": valid_range(data),
        "dates": step_dates(source, time),
        "calendar": "proleptic_gregorian" if is_proleptic else None,
        "quantity": given.pop("quantity", None),
        "axis": data.get_axis_num(time.dims[0]),
    }
    return Labelled(
        open_series(data.data, Keywords(labels)),
        data.name,
        tuple(dim for dim in data.dims if dim != time.dims[0]),
        {name: own.variable for name, own in data.coords.items() if time.dims[0] not in own.dims},
    )


def same_places(ours: xr.Variable, theirs: xr.Variable) -> bool:
    """The same grid is often stored once in float32 and once in float64."""
    ours, theirs = ours.squeeze(), theirs.squeeze()
    if dict(ours.sizes) != dict(theirs.sizes):
        return False
    theirs = theirs.transpose(*ours.dims)
    if ours.dtype.kind != "f":
        return bool(np.array_equal(ours.values, theirs.values))
    return bool(np.allclose(ours.values, theirs.values, rtol=2e-7, atol=1e-5, equal_nan=True))


def align(saved: xr.Dataset, data: Labelled) -> xr.Dataset:
    """Reverses the axes that run the other way, and holds the coordinates to the data's."""
    shared = [name for name in data.coords if name in saved.variables]
    for name in shared:
        if name in saved.dims and not same_places(data.coords[name], saved[name].variable):
            saved = saved.isel({name: slice(None, None, -1)})
    for name in shared:
        if not same_places(data.coords[name], saved[name].variable):
            raise InputError(
                f"the climatology and the data differ in the coordinate {name!r}; "
                "select the same cells of both"
            )
    return saved


def open_climatology(saved: xr.Dataset, data: Labelled) -> Climatology:
    thresholds = [name for name, own in saved.data_vars.items() if "percentile" in own.attrs]
    if "mean" not in saved or not thresholds:
        raise InputError("the climatology needs `mean`, and thresholds with a `percentile`")
    time = find_time(saved, "climatology")
    saved = align(saved, data)
    sizes = {time.dims[0]: time.size, **dict(zip(data.dims, data.series.grid))}
    long = {dim: size for dim, size in sizes.items() if size > 1}

    def curve(name: Hashable) -> Any:
        own = saved[name].variable.squeeze()
        if dict(own.sizes) != long:
            raise InputError(f"the climatology is on {dict(own.sizes)}, but must be on {long}")
        return own.transpose(*long).data.reshape(tuple(sizes.values()))

    thresholds.sort(key=lambda name: name != "threshold")
    return Climatology(
        mean=curve("mean"),
        thresholds={float(saved[name].attrs["percentile"]): curve(name) for name in thresholds},
        days=[f"{month:02}-{day:02}" for _, month, day in date_table(time.values)],
        calendar=getattr(time.values[0], "calendar", "standard"),
        units=saved["mean"].attrs.get("units"),
    )
