"""The areas of labelled cells, where their centres alone would tell others."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from ._coordinates import Coordinates, role_of
from ._errors import InputError
from ._origin import Origin, opened

EARTH_RADIUS = 6371e3
SQUARE_METRES = {"m2": 1, "meter2": 1, "meters2": 1, "km2": 1e6, "cm2": 1e-4, "centimeter2": 1e-4}


def named_by(own: xr.DataArray | xr.Variable, attribute: str) -> str:
    return str(own.attrs.get(attribute, own.encoding.get(attribute, "")))


def measured_areas(data: xr.DataArray, beside: xr.Dataset, origin: Origin) -> xr.DataArray | None:
    named = re.search(r"area: *(\S+)", named_by(data, "cell_measures"))
    if named and named[1] not in beside.variables and named[1] in origin.variables:
        raise InputError(
            f"{data.name!r} was parted from its areas {named[1]!r}; pass the Dataset, or `areas`"
        )
    return beside[named[1]] if named and named[1] in beside.variables else None


def in_square_metres(areas: xr.DataArray, unstated: str = "") -> xr.DataArray:
    units = str(areas.attrs.get("units", unstated))
    unit = SQUARE_METRES.get(re.sub(r"[ ^*]", "", units))
    if unit is None:
        raise InputError(f"the cells' areas are in the units {units!r}; give them m2 or km2")
    return areas.copy(data=areas.values.astype(float) * unit)


def bounds_of(name: Hashable, own: xr.Variable, beside: xr.Dataset, origin: Origin) -> Any:
    """A pair for each value, or None. A DataArray cannot hold them, but its file may."""
    listed = named_by(own, "bounds")
    if listed in beside.variables and beside[listed].shape == (own.size, 2):
        return beside[listed].values
    if not (origin.path and listed in origin.variables and name in origin.variables):
        return None
    with opened(origin.path) as file:
        if file[listed].shape != (*file[name].shape, 2):
            return None
        stored = dict(zip(file[name][...].ravel().tolist(), file[listed][...]))
    centres = own.values.tolist()
    return [stored[value] for value in centres] if stored.keys() >= set(centres) else None


def midpoint_bounds(centres: Any) -> Any:
    """As the library's, in which a step across a gap counts as the one beside it."""
    steps = np.r_[np.nan, np.diff(np.unwrap(centres, period=360)), np.nan]
    beside = abs(steps[:-2]), abs(steps[2:])
    jump = np.where(np.isnan(sum(beside)), 3, 1.75)
    steps[1:-1][abs(steps[1:-1]) > jump * np.fmax(*beside)] = np.nan
    before = np.where(np.isnan(steps[:-1]), steps[1:], steps[:-1])
    after = np.where(np.isnan(steps[1:]), steps[:-1], steps[1:])
    for end, beyond in (0, 1), (-1, -2):
        if np.isnan(before[end]):
            before[end] = after[end] = before[beyond]
    return np.stack([centres - before / 2, centres + after / 2], 1)


def bounded_areas(coords: Coordinates, beside: xr.Dataset, origin: Origin) -> xr.DataArray | None:
    """Where latitude and longitude are axes in degrees, and either has bounds."""
    axes = {
        role_of(name, own): (own, bounds_of(name, own, beside, origin))
        for name, own in coords.items()
        if own.ndim == 1 and role_of(name, own) in ("latitude", "longitude")
    }
    if (
        len({own.dims for own, _ in axes.values()}) < 2
        or all(bounds is None for _, bounds in axes.values())
        or any(bounds is None and own.size < 2 for own, bounds in axes.values())
        or any("rad" in str(own.attrs.get("units")) for own, _ in axes.values())
    ):
        return None
    north, east = (
        np.array(midpoint_bounds(own.values.astype(float)) if bounds is None else bounds, float)
        for own, bounds in (axes["latitude"], axes["longitude"])
    )
    heights = abs(np.diff(np.sin(np.radians(north.clip(-90, 90)))))
    spans = abs(np.diff(east))
    widths = np.radians(np.where((spans > 180) & (spans < 360), 360 - spans, spans))
    dims = axes["latitude"][0].dims + axes["longitude"][0].dims
    return xr.DataArray(EARTH_RADIUS**2 * heights * widths.T, dims=dims)
