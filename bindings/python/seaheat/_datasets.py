"""Results as the Datasets that xarray makes of seaheat's files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import cftime
import numpy as np
import xarray as xr

from . import _library as c
from ._arrays import Climatology, Column, Findings
from ._labels import Labelled
from ._options import PathName
from ._running import Report, plain
from ._selection import chosen_places
from ._subject import subject_of

Attributes = dict[str, Any]

TIME_ATTRIBUTES = {"standard_name": "time", "axis": "T"}
CATEGORY_ATTRIBUTES = {
    "flag_values": np.arange(5, dtype=np.int8),
    "flag_meanings": "none moderate strong severe extreme",
}
ALERT_ATTRIBUTES = {
    "flag_values": np.arange(8, dtype=np.int8),
    "flag_meanings": "no_stress watch warning level_1 level_2 level_3 level_4 level_5",
}
OBJECT_NUMBER = "number of the object, from 1"
CORAL_TITLES = {
    "annual": "Annual statistics of coral heat stress",
    "daily": "Daily coral heat stress",
}
SUBJECTS = {
    "events": "Table of",
    "annual": "Annual statistics of",
    "daily": "Daily anomalies and categories of",
    "coverage": "Daily coverage by",
    "tracks": "Tracks of",
    "objects": "Objects in the tracks of",
    "labels": "Daily labels of the objects of",
    "latest": "Latest day of",
}


def known(**attributes: Any) -> Attributes:
    return {name: value for name, value in attributes.items() if value is not None and str(value)}


def decoded(dim: str | tuple[str, ...], days: Any, **attributes: Any) -> xr.Variable:
    """xarray chooses between its two kinds of date, but fails where there is none."""
    if len(days) == 0:
        return decoded(dim, [0], **attributes)[:0]
    dates: xr.Variable = xr.decode_cf(xr.Dataset({"dates": (dim, days, attributes)}))[
        "dates"
    ].variable.load()
    return dates


def origin_attributes(title: str, data: Labelled, report: Report) -> Attributes:
    struct = data.series.struct
    return known(
        Conventions="CF-1.8",
        title=title,
        source=f"seaheat {c.VERSION}",
        history="libseaheat",
        seaheat_version=c.VERSION,
        seaheat_format_version=1,
        **subject_of(struct, report),
        input_days=report["days"],
        absent_days=report["absent_days"],
        **data.settings,
        area_mean="true" if struct.area_mean else None,
        daily_mean="true" if struct.daily_mean else None,
        fill_gaps=struct.fill_gaps or None,
    ) | {name: np.array(degrees) for name, degrees in chosen_places(struct).items()}


def inherited_attributes(prefix: str, saved: Any, path: PathName | None) -> Attributes:
    """Those of a saved result that the job rests on, as a job on files records them."""
    general = "Conventions", "title", "source", "seaheat_format_version"
    return ({f"{prefix}_file": os.fsdecode(path)} if path else {}) | {
        f"{prefix}_{name}": value
        for name, value in saved.attrs.items()
        if name not in general and re.fullmatch("[a-zA-Z0-9][a-zA-Z0-9_]*", str(name))
    }


def switches(**states: bool) -> Attributes:
    return {name: "true" for name, is_on in states.items() if is_on}


def trait_attributes(has_slopes: bool, is_like_heatwaver: bool) -> Attributes:
    return switches(detrend=has_slopes) | ({"preset": "heatwaver"} if is_like_heatwaver else {})


def climatology_attributes(
    options: c.ClimatologyOptions, data: Labelled, report: Report
) -> Attributes:
    whole_year = "01-01:12-30" if data.series.struct.calendar == b"360_day" else "01-01:12-31"
    percentiles = options.percentiles[: options.percentile_count]
    moving = options.moving_years
    return {
        **(
            {"moving": moving}
            if moving
            else {"baseline": "{first_year}:{last_year}".format_map(report)}
        ),
        "days": range_text(options.first_day, options.last_day) if options.has_days else whole_year,
        "half_window": options.half_window,
        "percentiles": np.array(percentiles) if len(percentiles) > 1 else percentiles[0],
        "method": c.METHODS[options.method],
        "smooth": options.smooth,
        "leap_day": c.LEAP_DAYS[options.leap_day],
        "edges": "baseline" if moving else c.EDGES[options.edges],
        "min_samples": options.min_samples,
        **({"pool": c.POOLS[options.pool]} if options.pool else {}),
        **switches(
            keeps_season_ends=options.keeps_season_ends,
            centred=options.is_centred,
            leave_out=options.leaves_out,
        ),
        **trait_attributes(options.detrends, options.is_like_heatwaver),
    }


def slot_variables(result: Climatology) -> dict[Hashable, Any]:
    """Slots are dated in the first of the longest years from the baseline's start."""
    first, last = result.report["first_year"], result.report["last_year"]

    def ordinal(year: int, day: str = "01-01") -> int:
        month = cftime.datetime(year, int(day[:2]), 1, calendar=result.calendar, has_year_zero=True)
        return int(month.toordinal()) + int(day[3:]) - 1

    year = max(range(first, first + 8), key=lambda year: ordinal(year, "03-01") - ordinal(year))
    epoch = ordinal(year)
    offsets = np.array([ordinal(year, day) - epoch for day in result.days], np.int32)
    bounds = [(ordinal(first, day) - epoch, ordinal(last, day) - epoch + 1) for day in result.days]
    slot = "number of the month and day in the calendar's longest year"
    return {
        "time": decoded(
            "time",
            offsets + 0.5,
            units=f"days since {year:04}-01-01 00:00:00",
            calendar=result.calendar,
            climatology="climatology_bounds",
            **TIME_ATTRIBUTES,
        ),
        "climatology_bounds": (("time", "bounds"), np.array(bounds, np.float64)),
        "slot": ("time", offsets + 1, {"long_name": slot, "units": "1"}),
    }


def climatology_dataset(
    result: Climatology, options: c.ClimatologyOptions, data: Labelled
) -> xr.Dataset:
    dims = ("time", *data.dims)
    variables = slot_variables(result)
    methods = "time: mean within years time: mean over years"
    curves = [
        (result.mean, known(units=result.units, cell_methods=methods)),
        *(
            (values, known(units=result.units, percentile=percentile))
            for percentile, values in result.thresholds.items()
        ),
        (result.samples, known(units="1")),
    ]
    for (name, long_name), (values, own) in zip(result.long_names.items(), curves):
        variables[name] = dims, values, own | {"long_name": long_name}
    if result.slope is not None:
        units = result.units and f"{result.units} year-1"
        own = known(long_name=result.long_names["slope"], units=units)
        variables["slope"] = data.dims, result.slope, own
    attributes = origin_attributes(
        "Daily climatology and percentile thresholds", data, result.report
    )
    return xr.Dataset(
        variables, data.coords, attributes | climatology_attributes(options, data, result.report)
    )


def of_each(function: Callable[[Any], Any], numbers: Any) -> Any:
    """For a column of NumPy or of dask."""
    if isinstance(numbers, np.ndarray):
        return function(numbers)
    return numbers.map_blocks(function, meta=function(np.zeros(0, numbers.dtype)))


def entries(table: Any, first: int, numbers: Any) -> Any:
    return table[numbers - first]


def decoded_column(row: str, days: Any, **attributes: Any) -> xr.Variable:
    """Those of dask's array stay lazy, and yet are all of one kind."""
    if isinstance(days, np.ndarray) or not days.size:
        return decoded(row, np.asarray(days), **attributes)
    first, last = (int(own) for own in (days.min(), days.max()))
    table = decoded(row, np.arange(first, last + 1), **attributes)
    dates = of_each(partial(entries, table.values, first), days)
    return xr.Variable(row, dates, table.attrs, table.encoding)


def found_variable(own: Column, part: str, data: Labelled) -> xr.Variable:
    attributes = known(long_name=own.long_name, units=own.units)
    if own.name == "category":
        attributes |= CATEGORY_ATTRIBUTES
    if own.name in ("alert", "alert_7day", "alert_max"):
        attributes |= ALERT_ATTRIBUTES
    if own.name == "cell_area":
        attributes["standard_name"] = "cell_area"
    if own.row and own.units.startswith("days since"):
        calendar = plain(data.series.struct.calendar)
        return decoded_column(own.row, own.values, calendar=calendar, **attributes)
    if own.row:
        return xr.Variable(own.row, own.values, attributes)
    steps = () if own.is_trend else ("year" if part == "annual" else "time",)
    return xr.Variable((*steps, *(() if part == "coverage" else data.dims)), own.values, attributes)


def at_cells(values: Any, axes: list[int], grid: tuple[int, ...], cells: Any) -> Any:
    indexes = np.unravel_index(cells, grid)
    return values[tuple(indexes[axis] for axis in axes)]


def event_place(own: xr.Variable, cells: Any, data: Labelled) -> xr.Variable:
    if not own.dims:
        return own.to_base_variable()
    axes = [data.dims.index(dim) for dim in own.dims]
    places = of_each(partial(at_cells, own.values, axes, data.series.grid), cells)
    return xr.Variable("event", places, own.attrs, own.encoding)


def event_places(cells: Any, data: Labelled) -> dict[Hashable, xr.Variable]:
    return {
        "input_cell" if name == "cell" else name: event_place(own, cells, data)
        for name, own in data.coords.items()
    }


def detection_dataset(
    part: str, found: Findings, data: Labelled, settings: Attributes
) -> xr.Dataset:
    variables: dict[Hashable, xr.Variable] = {
        own.name: found_variable(own, part, data) for own in found.of(part)
    }
    report = found.report
    coords = dict(data.coords) if part in ("annual", "daily", "labels", "latest") else {}
    axis = {"long_name": "time", **TIME_ATTRIBUTES}
    dating = {
        "units": f"days since {report['first_day']} 00:00:00",
        "calendar": plain(data.series.struct.calendar),
    }
    if part == "events":
        variables |= event_places(variables["cell"].data, data)
    elif part == "annual":
        bounds = np.reshape(found.year_bounds, (-1, 2))
        years = np.arange(len(bounds), dtype=np.int32) + found.first_year
        coords["year"] = xr.Variable("year", years, {"long_name": "year", "units": "year"})
        coords["time"] = decoded(
            "year", bounds.mean(axis=1), bounds="time_bounds", **axis, **dating
        )
        variables["time_bounds"] = decoded(("year", "bounds"), bounds, **dating)
    elif part == "latest":
        coords["time"] = decoded("time", [float(found.latest_day)], **axis, **dating)
    elif part not in ("tracks", "objects"):
        coords["time"] = decoded("time", np.arange(float(found.days)), **axis, **dating)
    if part == "labels":
        numbers = np.arange(variables["track"].size, dtype=np.int32) + 1
        coords["object"] = xr.Variable("object", numbers, {"long_name": OBJECT_NUMBER})
    for name in ("anomaly", "category") if "cell_area" in variables else ():
        variables[name].attrs["cell_measures"] = "area: cell_area"
    return xr.Dataset(
        variables, coords, origin_attributes(settings["title"], data, report) | settings
    )


def range_text(*ends: c.MonthDay) -> str:
    return ":".join(f"{end.month:02}-{end.day:02}" for end in ends)


def report_attributes(options: c.DetectOptions, part: str, report: Report) -> Attributes:
    season = range_text(options.season_first, options.season_last) if options.has_season else None
    return {
        "period": "{first_day}:{last_day}".format_map(report),
        "min_coverage": options.min_coverage,
        **(known(season=season, trend=c.TRENDS[options.trend]) if part == "annual" else {}),
    }


def tracking_attributes(options: c.DetectOptions) -> Attributes:
    overlap = "touch" if options.links_touching else f"{options.overlap:.15g}"
    return {"neighbours": options.neighbours, "min_area": options.min_area, "overlap": overlap}


def detection_attributes(options: c.DetectOptions, part: str, found: Findings) -> Attributes:
    report = found.report
    criteria = {name: getattr(options, name) for name in ("threshold", "above", "below")}
    events = "cold spells" if report["percentile"] < 50 else "heatwaves"
    return report_attributes(options, part, report) | {
        "title": f"{SUBJECTS[part]} marine {events}",
        "percentile": report["percentile"],
        "min_duration": options.min_duration,
        "max_gap": options.max_gap,
        "ice_margin": found.ice_margin,
        **{name: value for name, value in criteria.items() if not np.isnan(value)},
        **(tracking_attributes(options) if part in ("tracks", "objects", "labels") else {}),
    }


def coral_attributes(method: c.CoralOptions | None, part: str) -> Attributes:
    """There is no method where each cell's maximum was given."""
    title = {"title": CORAL_TITLES[part]}
    if method is None:
        return title
    if not np.isnan(method.mmm):
        return title | {"mmm_value": method.mmm}
    baseline = f"{method.first_year}:{method.last_year}"
    return title | {"baseline": baseline, "reference_year": method.reference_year}
