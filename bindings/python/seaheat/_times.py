"""The dates of an xarray object's steps."""

from __future__ import annotations

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ._errors import InputError
from ._origin import Origin
from ._series import date_table, dates_in

LONGEST_DAY = 26 * 3600  # in seconds: of local time, and rounded


def holds_dates(own: xr.DataArray) -> bool:
    if own.dtype.kind == "O" and own.size:
        stamps = dates_in(own)
        return stamps.dtype.kind == "M" or hasattr(stamps.flat[0], "month")
    return bool(own.dtype.kind == "M")


def find_time(data: xr.DataArray | xr.Dataset, role: str) -> xr.DataArray:
    found = [own for own in data.coords.values() if own.ndim == 1 and holds_dates(own)]
    indexes: list[xr.DataArray] = [own for own in found if own.name in own.dims] or found
    if len(indexes) != 1:
        raise InputError(
            f"the {role} has {len(indexes)} coordinates of dates along a dimension, not one; "
            "open it with decode_times=True, and keep its time dimension"
        )
    return indexes[0]


def by_bounds(stamps: NDArray[Any], bounds: xr.DataArray) -> NDArray[Any]:
    """Bounds of up to a day date a step by their middle, since some stamps lie at its end."""
    first, last = bounds.values.reshape(-1, 2).T
    span = abs((last - first).astype("timedelta64[s]")).astype(np.int64)
    return np.where((span > 0) & (span <= LONGEST_DAY), first + (last - first) / 2, stamps)


def by_lost_bounds(time: xr.DataArray, name: str, origin: Origin) -> Any:
    stamps = dates_in(time)
    times = xr.decode_cf(origin.times)
    if name in times.variables and time.name in times.variables and holds_dates(times[name]):
        theirs = times[time.name].values.ravel()
        dates = by_bounds(theirs, times[name])
        if (date_table(dates) == date_table(theirs)).all():
            return stamps
        moved = dict(zip(theirs, dates))
        # Stamps that the caller has moved have no source.
        if "source" in time.encoding and all(stamp in moved for stamp in stamps):
            return np.array([moved[stamp] for stamp in stamps])
    elif (time.dt.hour != 0).any() and len(np.unique(date_table(stamps), axis=0)) == time.size:
        return stamps
    raise InputError(
        f"the time's bounds, {name!r}, are lost, and its stamps may be the ends of their days; "
        "pass a Dataset that has them whole or, if the stamps' days are right, drop `bounds` from "
        "the time's attrs and encoding"
    )


def bounds_name(time: xr.DataArray) -> Any:
    return time.attrs.get("bounds", time.encoding.get("bounds"))


def step_dates(time: xr.DataArray, beside: xr.Dataset, origin: Origin) -> Any:
    if (name := bounds_name(time)) is None:
        return dates_in(time)
    # A Dataset's `where` spreads the bounds over its condition, and masks them.
    bounds = beside.get(name, time)
    if bounds.ndim == 2 and bounds.notnull().all() and holds_dates(bounds):
        return by_bounds(dates_in(time), bounds.transpose(time.dims[0], ...))
    return by_lost_bounds(time, name, origin)


def was_joined(time: xr.DataArray, origin: Origin) -> bool:
    """Whether the steps come from several files."""
    if time.name not in origin.times.variables:
        return bool(time.size > np.prod(time.encoding.get("original_shape", time.shape)))
    return not set(time.values) <= set(xr.decode_cf(origin.times)[time.name].values.ravel())
