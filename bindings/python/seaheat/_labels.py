"""Taking the labels off xarray's objects."""

from __future__ import annotations

import os
from collections.abc import Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import xarray as xr

from ._areas import bounded_areas, in_square_metres, measured_areas
from ._coordinates import PLACES, Coordinates, comparable, depth_of, picked, role_of
from ._errors import InputError, MemoryLimitError
from ._flags import flag_names, flagged
from ._library import QUANTITIES, library, netcdf_lock
from ._options import FILTERS, Keywords, take_quality, takes_all_levels
from ._origin import Origin, find_origin
from ._series import Series, open_series
from ._subject import NAMES, Subject, text_bytes
from ._times import bounds_name, find_time, step_dates
from ._units import water_units
from ._values import values_of

Lazy = TypeVar("Lazy", xr.DataArray, xr.Dataset)

NEED_AREAS = {"coverage", "tracks", "objects", "labels"}
IN_XARRAY = {
    "level": "isel()",
    "member": "isel()",
    "regions": "where()",
    "sites": "sel()",
    "mask": "where()",
    "ice": "where()",
}


@dataclass
class Labelled:
    series: Series
    dims: tuple[Hashable, ...]  # of the grid
    coords: dict[Hashable, xr.Variable]
    quality: bytes | None


def names_of(own: xr.DataArray) -> tuple[object, ...]:
    return own.name, own.attrs.get("standard_name"), own.attrs.get("long_name")


def subject_in(data: xr.DataArray) -> Subject:
    return dict(zip(NAMES, names_of(data)), level_coordinate=depth_of(data.coords.variables))


def texts_of(own: xr.DataArray) -> list[bytes | None]:
    return [text_bytes(text) for text in (*names_of(own), own.attrs.get("units"))]


def quantity_of(own: xr.DataArray) -> str:
    return QUANTITIES[int(library.seaheat_named_quantity(*texts_of(own)))]


def find_variable(dataset: xr.Dataset, time: xr.DataArray) -> Hashable:
    """By the command's rules."""
    linked = {
        name
        for own in dataset.variables.values()
        for link in ("bounds", "ancillary_variables")
        for name in str(own.attrs.get(link, "")).split()
    }
    candidates = [
        own
        for name, own in dataset.data_vars.items()
        if time.dims[0] in own.dims and own.dtype.kind in "iuf" and name not in linked
    ]
    signs = [int(library.seaheat_temperature_signs(*texts_of(own))) for own in candidates]
    for bit in range(max(signs, default=0).bit_length()):
        matches = [own for own, its in zip(candidates, signs) if its >> bit & 1]
        if len(matches) == 1:
            chosen: Hashable = matches[0].name
            return chosen
    raise InputError(f"choose the temperature among {[own.name for own in candidates]} with `var`")


def loaded(data: Lazy) -> Lazy:
    if data.__dask_graph__() is None:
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
    was_there = np.isfinite(taken) & ~np.isin(taken, markers)
    return np.ma.array(values, mask=dropped), int(was_there.sum())


def spread(own: xr.Variable, dims: tuple[Hashable, ...]) -> Any:
    """With a length of 1 along the dimensions that it lacks."""
    return own.set_dims({dim: own.sizes.get(dim, 1) for dim in dims}).values


def places_in(coords: Coordinates, dims: tuple[Hashable, ...]) -> dict[str, Any]:
    return {
        f"{role}s": spread(comparable(own, role, False), dims)
        for name, own in coords.items()
        if (role := role_of(name, own)) in PLACES
    }


def areas_of(
    data: xr.DataArray, beside: xr.Dataset, origin: Origin, coords: Coordinates, is_share: bool
) -> xr.DataArray | None:
    """In square metres, unless only their proportions count."""
    if (measured := measured_areas(data, beside, origin)) is None:
        return bounded_areas(coords, beside, origin)
    return loaded(measured) if is_share else in_square_metres(loaded(measured))


def open_labelled(
    source: xr.DataArray | xr.Dataset, given: Keywords, parts: Collection[str] = ()
) -> Labelled:
    """`parts` are those of detection."""
    takes_all_levels(given)  # as it does in any case
    for name, method in IN_XARRAY.items():
        if name in given:
            raise TypeError(f"the keyword {name!r} is for files; use xarray's {method}")
    time = find_time(source, "data")
    data = source
    if isinstance(data, xr.Dataset):
        chosen = given.pop("var") if "var" in given else find_variable(data, time)
        if chosen not in data.variables:
            raise InputError(f"there is no {chosen!r}; choose among {list(data)} with `var`")
        data = data[chosen]
    if time.dims[0] not in data.dims:
        raise InputError(f"{data.name!r} is not on the dimension {time.dims[0]!r}")
    origin = find_origin(data, time)
    whole = source if isinstance(source, xr.Dataset) else source.coords.to_dataset()
    wanted = {*flag_names(data, whole.variables, origin), bounds_name(time)}
    beside = loaded(whole[[name for name in whole.variables if name in wanted]])
    dates = step_dates(time, beside, origin)
    quality = take_quality(given)
    dropped = flagged(data, beside, origin, quality)
    data = loaded(data)
    values, labels = values_of(data, time, origin, given)
    values, flagged_values = without(values, dropped, labels["missing"])
    is_proleptic = time.dtype.kind == "M" and time.encoding.get("calendar") == "proleptic_gregorian"
    is_water = given.get("quantity", quantity_of(data)) != "other"
    labels |= {
        "units": given.pop("units", water_units(data) if is_water else data.attrs.get("units")),
        **{name: given.pop(name, None) for name in FILTERS},
        "dates": dates,
        "calendar": "proleptic_gregorian" if is_proleptic else None,
        "axis": data.get_axis_num(time.dims[0]),
    }
    dims = tuple(dim for dim in data.dims if dim != time.dims[0])
    coords = {name: own.variable for name, own in data.coords.items() if set(own.dims) <= set(dims)}
    is_plane = sum(data.sizes[dim] > 1 for dim in dims) <= 2
    has_areas = not NEED_AREAS.isdisjoint(parts) or ("daily" in parts and is_plane)
    chooses = labels["area_mean"] or labels["region"] is not None or labels["point"] is not None
    if chooses or has_areas:
        labels |= places_in(coords, dims)
    if labels["area_mean"] or has_areas:
        areas = given.pop("areas", None)
        is_share = bool(labels["area_mean"])
        # The daily part does without areas that cannot be told.
        with suppress(*() if is_share or not NEED_AREAS.isdisjoint(parts) else [InputError]):
            if areas is None:
                areas = areas_of(data, whole, origin, coords, is_share)
            elif isinstance(areas, xr.DataArray) and not is_share:
                areas = in_square_metres(areas)
        is_labelled = isinstance(areas, xr.DataArray)
        labels["areas"] = spread(loaded(areas).variable, dims) if is_labelled else areas
    series = open_series(values, Keywords(labels), subject_in(data))
    series.flagged_values = flagged_values
    if series.struct.area_mean:
        scalars = {name: own for name, own in coords.items() if not own.dims}
        kept = {name: own for name, own in scalars.items() if role_of(name, own) not in PLACES}
        return Labelled(series, (), kept, quality)
    picks = {dims[axis]: indexes for axis, indexes in series.picks.items()}
    return Labelled(
        series, dims, {name: picked(own, picks) for name, own in coords.items()}, quality
    )
