"""Taking the labels off xarray's objects."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import xarray as xr

from ._alignment import find_cells
from ._arrays import Climatology
from ._coordinates import check_pairing, pair_up, picked, role_of
from ._errors import InputError, MemoryLimitError
from ._flags import flag_names, flagged
from ._library import netcdf_lock
from ._options import Keywords, take_quality
from ._origin import find_origin
from ._series import Series, date_table, open_series
from ._times import bounds_name, find_time, step_dates
from ._values import values_of

Lazy = TypeVar("Lazy", xr.DataArray, xr.Dataset)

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
    quality: bytes | None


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


def loaded(data: Lazy) -> Lazy:
    if not data.chunks:
        with netcdf_lock():
            return data.load()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if data.nbytes > memory / 2:
        raise MemoryLimitError(
            f"dask's array would be loaded whole, and has {data.nbytes / 2**30:.0f} GiB; select "
            "less of it, or pass the paths of its files, which are read in pieces"
        )
    return data.compute()  # without the lock, since its tasks may be jobs


def without(values: Any, dropped: Any, markers: list[float]) -> tuple[Any, int]:
    """With the number of values that this takes away."""
    if dropped is None:
        return values, 0
    taken = values[dropped]
    return np.ma.array(values, mask=dropped), int(
        (np.isfinite(taken) & ~np.isin(taken, markers)).sum()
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
    origin = find_origin(data, time)
    wanted = {*flag_names(data, origin), bounds_name(time)}
    beside = source if isinstance(source, xr.Dataset) else source.coords.to_dataset()
    beside = loaded(beside[[name for name in beside.variables if name in wanted]])
    dates = step_dates(time, beside, origin)
    quality = take_quality(given)
    dropped = flagged(data, beside, origin, quality)
    data = loaded(data)
    values, labels = values_of(data, time, origin, given)
    values, flagged_values = without(values, dropped, labels["missing"])
    is_proleptic = time.dtype.kind == "M" and time.encoding.get("calendar") == "proleptic_gregorian"
    labels |= {
        "units": given.pop("units", data.attrs.get("units")),
        "quantity": given.pop("quantity", None),
        "dates": dates,
        "calendar": "proleptic_gregorian" if is_proleptic else None,
        "axis": data.get_axis_num(time.dims[0]),
    }
    series = open_series(values, Keywords(labels))
    series.name(data.name, data.attrs.get("standard_name"), data.attrs.get("long_name"))
    series.flagged_values = flagged_values
    return Labelled(
        series,
        data.name,
        tuple(dim for dim in data.dims if dim != time.dims[0]),
        {name: own.variable for name, own in data.coords.items() if time.dims[0] not in own.dims},
        quality,
    )


def curves_at(
    saved: xr.Dataset, names: list[Hashable], days: Hashable, data: Labelled
) -> list[Any]:
    """At the data's cells, and in their order."""
    mean = saved["mean"].variable
    grid = set(mean.dims) - {days}
    coords = {name: own for name, own in saved.variables.items() if set(own.dims) <= grid}
    pairs = pair_up(data.coords, coords)
    if "area_mean" in saved.attrs and any(
        role_of(name, own) == "latitude" for name, own in data.coords.items()
    ):
        raise InputError(
            "the climatology is of an area's mean, but the data are of their own places"
        )
    picks = find_cells(pairs, mean)
    curves = [picked(saved[name].variable, picks).squeeze() for name in names]
    sizes = {days: saved.sizes[days], **dict(zip(data.dims, data.series.grid))}
    long = {dim: size for dim, size in sizes.items() if size > 1}
    for own in curves:
        if dict(own.sizes) != long:
            raise InputError(f"the climatology is on {dict(own.sizes)}, but must be on {long}")
    check_pairing(data.coords, [own.ours for own in pairs])
    check_pairing(coords, [own.theirs for own in pairs])
    return [own.transpose(*long).data.reshape(tuple(sizes.values())) for own in curves]


def open_climatology(saved: xr.Dataset, data: Labelled) -> Climatology:
    thresholds = [name for name, own in saved.data_vars.items() if "percentile" in own.attrs]
    if "mean" not in saved or not thresholds:
        raise InputError("the climatology needs `mean`, and thresholds with a `percentile`")
    thresholds.sort(key=lambda name: name != "threshold")
    names = ["mean", *thresholds]
    if len({saved[name].attrs.get("units") for name in names}) > 1:
        raise InputError("the climatology's mean and thresholds differ in their units")
    time = find_time(saved, "climatology")
    saved = xr.decode_cf(loaded(saved), decode_times=False)
    mean, *curves = curves_at(saved, names, time.dims[0], data)
    return Climatology(
        mean=mean,
        thresholds={
            float(saved[name].attrs["percentile"]): own for name, own in zip(thresholds, curves)
        },
        days=[f"{month:02}-{day:02}" for _, month, day in date_table(time.values)],
        calendar=getattr(time.values[0], "calendar", "standard"),
        units=saved["mean"].attrs.get("units"),
    )
