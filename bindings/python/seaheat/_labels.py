"""Taking the labels off xarray's objects."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from ctypes import byref, c_bool
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from . import _library as c
from ._areas import bounded_areas, in_square_metres, measured_areas
from ._arrays import NEED_AREAS
from ._coordinates import PLACES, Coordinates, comparable, depth_of, picked, role_of
from ._errors import InputError
from ._flags import flag_rules
from ._options import FILTERS, Keywords, floats, take_quality, takes_all_levels
from ._origin import Origin, find_origin
from ._reading import Reader, Values, loaded, spread
from ._running import Runner, call, plain
from ._selection import reach_of
from ._series import Series, open_series
from ._subject import NAMES, Subject, text_bytes
from ._times import bounds_name, find_time, step_dates
from ._units import water_units
from ._values import values_of

Check = Callable[[c.Array, c.RunOptions], None]

OF_VALUES = {  # each with the attribute that records it
    "missing": "input_missing_values",
    "valid_range": "input_valid_range",
    "scale_factor": "input_scale_factor",
    "add_offset": "input_add_offset",
}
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
    settings: dict[str, Any]  # of the keywords that judged the values, as attributes


def names_of(own: xr.DataArray) -> tuple[object, ...]:
    return own.name, own.attrs.get("standard_name"), own.attrs.get("long_name")


def subject_in(data: xr.DataArray) -> Subject:
    return dict(zip(NAMES, names_of(data)), level_coordinate=depth_of(data.coords.variables))


def texts_of(own: xr.DataArray) -> list[bytes | None]:
    return [text_bytes(text) for text in (*names_of(own), own.attrs.get("units"))]


def quantity_of(own: xr.DataArray) -> str:
    return c.QUANTITIES[int(c.library.seaheat_named_quantity(*texts_of(own)))]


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
    signs = [int(c.library.seaheat_temperature_signs(*texts_of(own))) for own in candidates]
    for bit in range(max(signs, default=0).bit_length()):
        matches = [own for own, its in zip(candidates, signs) if its >> bit & 1]
        if len(matches) == 1:
            chosen: Hashable = matches[0].name
            return chosen
    raise InputError(f"choose the temperature among {[own.name for own in candidates]} with `var`")


def count_dropped(values: Any, dropped: Any, markers: list[float]) -> tuple[int, int]:
    """Those that the flags drop, and how many of these were not missing anyway."""
    taken = values[dropped]
    return taken.size, int((np.isfinite(taken) & ~np.isin(taken, markers)).sum())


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


def reading_keywords(given: Keywords) -> Keywords:
    """Takes those of open_labelled, so that the rest can be checked before anything is read."""
    takes_all_levels(given)  # as it does in any case
    for name, method in IN_XARRAY.items():
        if name in given:
            raise TypeError(f"the keyword {name!r} is for files; use xarray's {method}")
    return given.split("var", "quality", "scratch", "units", "areas", *FILTERS, *OF_VALUES)


def choose_variable(
    source: xr.DataArray | xr.Dataset, time: xr.DataArray, given: Keywords
) -> xr.DataArray:
    data = source
    if isinstance(data, xr.Dataset):
        chosen = given.pop("var") if "var" in given else find_variable(data, time)
        if chosen not in data.variables:
            raise InputError(f"there is no {chosen!r}; choose among {list(data)} with `var`")
        data = data[chosen]
    if time.dims[0] not in data.dims:
        raise InputError(f"{data.name!r} is not on the dimension {time.dims[0]!r}")
    return data


def date_labels(time: xr.DataArray, whole: xr.Dataset, origin: Origin) -> dict[str, Any]:
    bounds = loaded(whole[[name for name in whole.variables if name == bounds_name(time)]])
    is_proleptic = time.dtype.kind == "M" and time.encoding.get("calendar") == "proleptic_gregorian"
    calendar = "proleptic_gregorian" if is_proleptic else None
    return {"dates": step_dates(time, bounds, origin), "calendar": calendar}


def rehearse(labels: dict[str, Any], check: Check | None) -> None:
    """Has the library look at the dates and the options, in a dry run on one blank cell."""
    given = Keywords(labels).split("dates", "calendar", "daily_mean", "fill_gaps")
    series = open_series(np.full(len(given["dates"]), np.nan), given)
    call(c.library.seaheat_array_is_kelvin, byref(series.struct), byref(c_bool()))
    run = c.initialised(c.RunOptions)
    run.dry_run, run.backend = True, b"cpu"
    if check:
        check(series.struct, run)


def open_values(
    data: xr.DataArray,
    read: Values,
    time: xr.DataArray,
    origin: Origin,
    given: Keywords,
    labels: dict[str, Any],
) -> Series:
    values, dropped = read
    if "units" not in given and labels.get("quantity", quantity_of(data)) != "other":
        given["units"] = water_units(data, values)
    units = given.pop("units", data.attrs.get("units"))
    values, meaning = values_of(data, values, time, origin, given)
    count = partial(count_dropped, markers=meaning["missing"])
    masked, lost = np.sum(list(values.each(count, dropped)), axis=0) if dropped else (0, 0)
    keywords = Keywords(labels | meaning | {"units": units, "axis": values.axis})
    series = open_series(values, keywords, subject_in(data), dropped if masked else None)
    series.flagged_values = int(lost)
    return series


def as_numbers(keywords: dict[str, Any]) -> dict[str, Any]:
    listed = {name: np.squeeze(floats(own)) for name, own in keywords.items()}
    return {name: own[()] for name, own in listed.items() if own.size}


def open_labelled(
    source: xr.DataArray | xr.Dataset,
    given: Keywords,
    runner: Runner,
    parts: Collection[str] = (),
    check: Check | None = None,
) -> Labelled:
    """`parts` are those of detection, and `check` makes a dry run of the job."""
    time = find_time(source, "data")
    data = choose_variable(source, time, given)
    origin = find_origin(data, time)
    whole = source if isinstance(source, xr.Dataset) else source.coords.to_dataset()
    labels = date_labels(time, whole, origin) | given.split(*FILTERS)
    quality = take_quality(given)
    flags = flag_rules(data, whole, origin, quality)
    dims = tuple(dim for dim in data.dims if dim != time.dims[0])
    grid = tuple(data.sizes[dim] for dim in dims)
    coords = {
        name: loaded(own.variable)
        for name, own in data.coords.items()
        if set(own.dims) <= set(dims)
    }
    is_share, needs_areas = bool(labels.get("area_mean")), not NEED_AREAS.isdisjoint(parts)
    is_plane = sum(length > 1 for length in grid) <= 2
    has_areas = is_share or needs_areas or ("daily" in parts and is_plane)
    if has_areas or "region" in labels or "point" in labels:
        labels |= places_in(coords, dims)
    if has_areas:
        areas = given.pop("areas", None)
        # The daily part does without areas that cannot be told.
        with suppress(*() if is_share or needs_areas else [InputError]):
            if areas is None:
                areas = areas_of(data, whole, origin, coords, is_share)
            elif isinstance(areas, xr.DataArray) and not is_share:
                areas = in_square_metres(areas, "m2")
        is_labelled = isinstance(areas, xr.DataArray)
        labels["areas"] = spread(loaded(areas).variable, dims) if is_labelled else areas
    scratch, of_values = given.pop("scratch", None), given.split("units", *OF_VALUES)
    given.refuse_rest("to this job on xarray's objects")
    of_keywords = {OF_VALUES[name]: own for name, own in of_values.items() if name in OF_VALUES}

    reader = Reader(data.variable, flags, time.dims[0], reach_of(grid, labels), runner, scratch)
    is_by_cell = not (is_share or needs_areas or "point" in labels)
    read = reader.read(is_by_cell, partial(rehearse, labels, check))
    series = open_values(data, read, time, origin, of_values, labels)
    settings = {"quality": plain(quality)} | as_numbers(of_keywords)
    if is_share:
        scalars = {name: own for name, own in coords.items() if not own.dims}
        kept = {name: own for name, own in scalars.items() if role_of(name, own) not in PLACES}
        return Labelled(series, (), kept, settings)
    picks = {dims[axis]: indexes for axis, indexes in series.picks.items()}
    return Labelled(
        series, dims, {name: picked(own, picks) for name, own in coords.items()}, settings
    )
