"""From keyword arguments to the library's option structs."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, Union

import numpy as np

from . import _library as c
from ._errors import UsageError

PathName = Union[str, "os.PathLike[str]"]


class SharedKeywords(TypedDict, total=False):
    # The climatology
    preset: Literal["hobday", "mcc2026"]
    baseline: tuple[int, int] | str
    days: tuple[str, str] | str
    half_window: int
    percentile: float | Sequence[float]
    cold: bool
    method: Literal["linear", "hazen", "median_unbiased"]
    smooth: int
    leap_day: Literal["average", "omit"]
    edges: Literal["record", "baseline"]
    min_samples: int
    # Running
    backend: str
    isa: str
    threads: int
    devices: Sequence[int]
    memory: int
    progress: Callable[[str, float], object]
    # Any input
    missing: float | Sequence[float]
    # Files and Datasets
    var: str
    # Files
    level: int
    mask: str | tuple[str, float]
    ice: str | tuple[str, float]
    region: tuple[float, float, float, float]
    point: tuple[float, float]
    area_mean: bool
    daily_mean: bool
    date_order: Literal["dmy", "mdy", "ymd"]
    fill_gaps: int
    skip_bad_files: bool
    reader: Literal["direct", "library"]
    float32: bool
    compress: int
    resume: bool
    # Arrays without labels
    start: object
    dates: Any
    calendar: str
    axis: int
    units: str
    scale_factor: float
    add_offset: float
    valid_range: tuple[float, float]


class ClimatologyKeywords(SharedKeywords, total=False):
    layout: Literal["cf", "mcc2026"]


class DetectKeywords(SharedKeywords, total=False):
    events: bool | PathName
    annual: bool | PathName
    daily: bool | PathName
    period: tuple[object, object] | str
    min_duration: int
    max_gap: int
    min_coverage: float
    scratch: PathName


KEYWORD_NAMES = {*ClimatologyKeywords.__annotations__, *DetectKeywords.__annotations__}


class Keywords(dict[str, Any]):
    """Each is removed when it is used, so that those which are left over can be refused."""

    def __init__(self, given: Mapping[str, object]):
        super().__init__((name, value) for name, value in given.items() if value is not None)

    def move(self, struct: c.Struct, *names: str, **renamed: str) -> None:
        for name, member in {**{name: name for name in names}, **renamed}.items():
            if name in self:
                value = self.pop(name)
                try:
                    setattr(struct, member, encoded(value))
                except TypeError:
                    raise TypeError(f"{name} cannot be {value!r}") from None

    def choose(self, name: str, choices: Sequence[str], default: int) -> int:
        value = self.pop(name, choices[default])
        if value not in choices:
            raise UsageError(f"{name} is {value!r}, but must be one of {', '.join(choices)}")
        return choices.index(value)

    def refuse_rest(self, situation: str) -> None:
        for name in self:
            fault = f"does not apply {situation}" if name in KEYWORD_NAMES else "is unknown"
            raise TypeError(f"the keyword {name!r} {fault}")


def encoded(value: Any) -> Any:
    return os.fsencode(value) if isinstance(value, (str, os.PathLike)) else value


def numbers(name: str, value: Any, most: int) -> list[float]:
    listed = [float(number) for number in np.ravel(value)]
    if len(listed) > most:
        raise UsageError(f"{name} takes up to {most} values")
    return listed


def ends(name: str, value: Any) -> Sequence[Any]:
    """Of a pair, or of text such as "1991:2020"."""
    pair = value.split(":") if isinstance(value, str) else value
    if len(pair) != 2:
        raise UsageError(f"{name} is {value!r}, but must be a first and a last")
    return pair


def month_day(text: str) -> c.MonthDay:
    if not (found := re.fullmatch(r"(\d\d?)-(\d\d?)", text)):
        raise UsageError(f"{text!r} is not a day of the year, such as '06-01'")
    return c.MonthDay(*map(int, found.groups()))


def date_parts(date: Any) -> tuple[int, ...]:
    """Of text, or of a date of Python, NumPy, pandas or cftime."""
    if hasattr(date, "month"):
        return date.year, date.month, date.day
    if not (found := re.match(r"(-?\d{1,5})-(\d\d?)-(\d\d?)($|[ T])", str(date))):
        raise UsageError(f"{date!r} is not a date, such as '1991-01-01'")
    return tuple(map(int, found.groups()[:3]))


def take_percentiles(given: Keywords) -> list[float] | None:
    if given.pop("cold", False):
        if "percentile" in given:
            raise UsageError("cold means percentile=10; give only one of the two")
        return [10]
    if "percentile" not in given:
        return None
    return numbers("percentile", given.pop("percentile"), c.MAX_PERCENTILES)


def climatology_options(given: Keywords) -> tuple[c.ClimatologyOptions, int]:
    """With the preset's layout."""
    options = c.initialised(c.ClimatologyOptions)
    layout = ctypes.c_int()
    preset = given.pop("preset", "hobday")
    if c.library.seaheat_preset(
        os.fsencode(preset), ctypes.byref(options), ctypes.byref(layout), None
    ):
        raise UsageError(f"there is no preset {preset!r}")
    if "baseline" in given:
        years = ends("baseline", given.pop("baseline"))
        options.has_baseline = True
        options.first_year, options.last_year = (int(y) if isinstance(y, str) else y for y in years)
    if "days" in given:
        options.has_days = True
        options.first_day, options.last_day = map(month_day, ends("days", given.pop("days")))
    if (percentiles := take_percentiles(given)) is not None:
        options.percentiles = tuple(percentiles)
        options.percentile_count = len(percentiles)
    given.move(options, "half_window", "smooth", "min_samples")
    options.method = given.choose("method", c.METHODS, options.method)
    options.leap_day = given.choose("leap_day", c.LEAP_DAYS, options.leap_day)
    options.edges = given.choose("edges", c.EDGES, options.edges)
    return options, layout.value


def detect_options(
    given: Keywords, is_saved: bool
) -> tuple[c.DetectOptions, c.ClimatologyOptions | None]:
    """With those of a climatology to be made on the way, unless there is a saved one."""
    options = c.initialised(c.DetectOptions)
    if "period" in given:
        options.has_period = True
        options.first_day, options.last_day = map(date_parts, ends("period", given.pop("period")))
    given.move(options, "min_duration", "max_gap", "min_coverage")
    if is_saved:
        if percentiles := take_percentiles(given):
            options.percentile = percentiles[0]
        return options, None
    making, _ = climatology_options(given)
    making.percentile_count = min(making.percentile_count, 1)
    return options, making


def run_options(given: Keywords) -> c.RunOptions:
    options = c.initialised(c.RunOptions)
    given.move(options, "backend", "isa", "threads", memory="memory_bytes")
    devices = list(given.pop("devices", ()))
    listed = (ctypes.c_int * len(devices))(*devices)
    if list(listed) != devices:
        raise UsageError(f"devices cannot be {devices}")
    options.devices = listed
    options.device_count = len(devices)
    return options


def input_options(paths: Sequence[PathName], given: Keywords) -> c.InputOptions:
    options = c.initialised(c.InputOptions)
    names = [os.fsencode(path) for path in paths]
    if any(b"\0" in name for name in names):
        raise UsageError("a path holds a null character")
    options.paths = (ctypes.c_char_p * len(names))(*names)
    options.path_count = len(names)
    given.move(
        options, "level", "area_mean", "daily_mean", "skip_bad_files", "fill_gaps", var="variable"
    )
    if isinstance(given.get("mask"), tuple):
        given["mask"], options.mask_value = given["mask"]
    if isinstance(given.get("ice"), tuple):
        given["ice"], options.ice_limit = given["ice"]
    given.move(options, mask="mask_variable", ice="ice_variable")
    if "region" in given:
        options.has_region = True
        options.west, options.east, options.south, options.north = given.pop("region")
    if "point" in given:
        options.has_point = True
        options.longitude, options.latitude = given.pop("point")
    missing = numbers("missing", given.pop("missing", ()), c.MAX_MISSING_VALUES)
    options.missing_values = tuple(missing)
    options.missing_value_count = len(missing)
    options.library_reader = given.choose("reader", ("direct", "library"), 0)
    options.date_order = given.choose("date_order", c.DATE_ORDERS, 0)
    return options


def output_options(given: Keywords) -> c.OutputOptions:
    options = c.initialised(c.OutputOptions)
    given.move(options, "float32", "compress")
    return options
