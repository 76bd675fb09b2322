"""The two jobs on arrays without labels."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from ctypes import byref
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._errors import InputError
from ._memory import layout_of, place_of
from ._options import PathName, encoded, month_day
from ._running import Report, Runner, call, plain
from ._series import Series
from ._subject import Subject, describe_curves, subject_of

if TYPE_CHECKING:
    from ._pictures import Picture

Part = TypeVar("Part")

NEED_AREAS = {"coverage", "tracks", "objects", "labels"}


@dataclass(eq=False)
class Climatology:
    """Each array is of the input's kind, with one of `days` for each entry of its first axis."""

    mean: Any
    thresholds: dict[float, Any]  # by percentile
    days: list[str]  # each "MM-DD"
    samples: Any = None
    calendar: str | None = None
    units: str | None = None
    report: Report = field(default_factory=dict)
    subject: Subject = field(default_factory=dict)  # which detection holds its array to
    long_names: dict[str, str] = field(default_factory=dict)  # by the names that a file has
    slope: Any = None  # of detrended curves: each cell's change in a year
    baseline: tuple[int, int] | None = None  # in whose middle those hold
    preset: str | None = None  # "heatwaver", whose detection has no ice margin

    @property
    def threshold(self) -> Any:
        """That of the first percentile."""
        return next(iter(self.thresholds.values()))

    def arrays(self) -> list[Any]:
        return [self.mean, self.samples, self.slope, *self.thresholds.values()]

    def with_arrays(self, arrays: Sequence[Any]) -> Climatology:
        mean, samples, slope, *rest = arrays
        thresholds = dict(zip(self.thresholds, rest))
        return replace(self, mean=mean, samples=samples, slope=slope, thresholds=thresholds)


@dataclass(eq=False)
class Detection(Generic[Part]):
    """A part is None where it was not asked for, or went to a file."""

    events: Part | None = None
    annual: Part | None = None
    daily: Part | None = None
    report: Report = field(default_factory=dict)
    coverage: Part | None = None
    tracks: Part | None = None
    objects: Part | None = None
    labels: Part | None = None
    latest: Part | None = None

    def __post_init__(self) -> None:
        # What pictures are drawn from: the Datasets behind DataFrames, and the climatology.
        self._datasets: dict[str, Any] = {}
        self._curves: Callable[[], Any] | None = None

    def _parts(self) -> dict[str, Any]:
        return {name: own for name in c.PARTS if (own := getattr(self, name)) is not None}

    def plot(self, output: PathName | None = None, **flags: Any) -> Picture:
        """See `seaheat.plot()`."""
        from ._pictures import plot

        return plot(self, output, **flags)

    def _repr_html_(self) -> str:
        from ._notebook import page_of

        return page_of(self)


def point_to(curves: c.Curves, mean: Any, thresholds: list[Any], samples: Any, slope: Any) -> None:
    curves.held = mean, thresholds, samples, slope
    curves.slope = None if slope is None else layout_of(slope).address
    curves.mean = layout_of(mean).address
    curves.thresholds = tuple(layout_of(own).address for own in thresholds)
    curves.samples = None if samples is None else layout_of(samples).address


def make_climatology(options: c.ClimatologyOptions, series: Series, runner: Runner) -> Climatology:
    curves = c.initialised(c.Curves)

    def job(*rest: Any) -> int:
        arguments = byref(series.struct), byref(options), byref(curves)
        status: int = c.library.seaheat_array_climatology(*arguments, *rest)
        return status

    curves.slots = c.MAX_SLOTS
    if options.has_days:  # Only then does it pay to ask how many they are.
        runner.options.dry_run = True
        runner.run(job)
        runner.options.dry_run = False
    shape = (curves.slots, *series.grid)
    percentiles = options.percentiles[: options.percentile_count]
    mean, *thresholds = (series.place.empty(shape, "float64") for _ in range(1 + len(percentiles)))
    samples = series.place.empty(shape, "int32")
    slope = series.place.empty(series.grid, "float64") if options.detrends else None
    point_to(curves, mean, thresholds, samples, slope)
    report = runner.run(job) | series.report()
    return Climatology(
        mean=mean[: curves.slots],
        thresholds={key: own[: curves.slots] for key, own in zip(percentiles, thresholds)},
        samples=samples[: curves.slots],
        days=[f"{when.month:02}-{when.day:02}" for when in curves.days[: curves.slots]],
        calendar=plain(curves.calendar),
        units=plain(curves.units),
        report=report,
        subject=subject_of(series.struct, report),
        long_names={
            plain(name.value): plain(text.value)
            for name, text in zip(curves.variable_names, curves.long_names)
            if name.value
        },
        slope=slope,
        baseline=(curves.first_year, curves.last_year),
        preset="heatwaver" if curves.is_like_heatwaver else None,
    )


def check_climatology(options: c.ClimatologyOptions, blank: c.Array, dry: c.RunOptions) -> None:
    arguments = blank, options, c.initialised(c.Curves), dry
    call(c.library.seaheat_array_climatology, *map(byref, arguments), None)


def checked_curve(curve: Any, series: Series, *days: int) -> Any:
    if place_of(curve) != series.place:
        raise InputError(
            f"the climatology is in {place_of(curve)}, but the array in {series.place}"
        )
    if not series.place.backend:
        curve = np.require(
            np.ma.filled(np.asanyarray(curve, np.float64), np.nan), requirements=["C", "A"]
        )
    layout = layout_of(curve)
    if layout.shape != (shape := (*days, *series.grid)):
        raise InputError(f"the climatology has the shape {layout.shape}, not {shape}")
    if layout.dtype != np.float64 or not layout.is_contiguous():
        raise InputError("a climatology on a device must be contiguous float64")
    return curve


def curves_of(climatology: Climatology, series: Series) -> c.Curves:
    days = climatology.days
    if len(days) > c.MAX_SLOTS or len(climatology.thresholds) > c.MAX_PERCENTILES:
        raise InputError("the climatology has too many days or thresholds")
    curves = c.initialised(c.Curves)
    arrays = climatology.mean, *climatology.thresholds.values()
    mean, *thresholds = (checked_curve(own, series, len(days)) for own in arrays)
    slope = None if climatology.slope is None else checked_curve(climatology.slope, series)
    point_to(curves, mean, thresholds, None, slope)
    curves.first_year, curves.last_year = climatology.baseline or (0, 0)
    curves.is_like_heatwaver = climatology.preset == "heatwaver"
    curves.slots = len(days)
    curves.days = tuple(map(month_day, days))
    curves.percentile_count = len(climatology.thresholds)
    curves.percentiles = tuple(climatology.thresholds)
    curves.calendar = encoded(climatology.calendar)
    describe_curves(curves, climatology.units, climatology.subject)
    return curves


def row_name(variable: c.Variable) -> str | None:
    """Where it is a column of a table."""
    rows = {"events": "event", "tracks": "track", "objects": "object"}
    if variable.name == b"track":
        rows["labels"] = "object"
    return next((row for part, row in rows.items() if c.PARTS[part] == variable.part), None)


@dataclass
class Column:
    """A variable of a part."""

    part: int
    name: str
    long_name: str
    units: str
    row: str | None
    is_trend: bool
    values: Any


@dataclass
class Findings:
    columns: list[Column]
    report: Report
    days: int
    first_year: int
    year_bounds: list[float]
    latest_day: int
    ice_margin: float

    def of(self, part: str) -> list[Column]:
        return [own for own in self.columns if own.part == c.PARTS[part]]

    def arrays(self) -> list[Any]:
        return [own.values for own in self.columns]

    def with_arrays(self, arrays: Sequence[Any]) -> Findings:
        columns = [replace(own, values=values) for own, values in zip(self.columns, arrays)]
        return replace(self, columns=columns)


class Allocation:
    """The library's result. It is freed with the last array that shows some of it."""

    def __init__(self) -> None:
        self.pointer = ctypes.POINTER(c.Detection)()
        self.free = c.library.seaheat_detection_free

    def __del__(self) -> None:
        self.free(self.pointer)

    def values(self, variable: c.Variable, grid: tuple[int, ...]) -> NDArray[Any]:
        if variable.texts:
            return np.array([plain(text) for text in variable.texts[: variable.count]], object)
        buffer: Any = (ctypes.c_double * variable.count).from_address(variable.values)
        buffer.owner = self
        flat = np.frombuffer(buffer, np.float64)
        if variable.part == c.PARTS["coverage"]:
            days = flat.reshape(self.pointer.contents.days, -1)
            return days[:, 0] if days.shape[1] == 1 else days
        if not row_name(variable):
            return flat.reshape(grid if variable.is_trend else (-1, *grid))
        return flat.astype(np.int64) if variable.is_whole else flat

    def column(self, own: c.Variable, grid: tuple[int, ...]) -> Column:
        name, long_name, units = map(plain, (own.name, own.long_name, own.units))
        values = self.values(own, grid)
        return Column(own.part, name, long_name, units, row_name(own), own.is_trend, values)

    def findings(self, grid: tuple[int, ...], report: Report) -> Findings:
        found = self.pointer.contents
        columns = [
            self.column(own.contents, grid) for own in found.variables[: found.variable_count]
        ]
        bounds = found.year_bounds[: 2 * found.years] if found.year_bounds else []
        return Findings(
            columns,
            report,
            found.days,
            found.first_year,
            bounds,
            found.latest_day,
            found.ice_margin,
        )


def part_bits(parts: list[str]) -> int:
    return sum(c.PARTS[part] for part in parts)


def search_array(
    function: Callable[..., int],
    judge: c.Curves | c.ClimatologyOptions | c.CoralOptions,
    options: c.DetectOptions,
    parts: list[str],
    series: Series,
    runner: Runner,
) -> Findings:
    result = Allocation()

    def job(run: Any, *rest: Any) -> int:
        arguments = byref(series.struct), byref(judge), byref(options), part_bits(parts)
        return function(*arguments, run, byref(result.pointer), *rest)

    return result.findings(series.grid, runner.run(job) | series.report())


@dataclass
class Search:
    """Detection, with a climatology that is made on the way or one that is given."""

    options: c.DetectOptions
    making: c.ClimatologyOptions | None
    parts: list[str]

    def job(self, saved: Climatology | None, series: Series, runner: Runner, *arrays: Any) -> Any:
        function = c.library.seaheat_array_detect if saved else c.library.seaheat_array_search
        judge = curves_of(saved.with_arrays(arrays), series) if saved else self.making
        assert judge
        return search_array(function, judge, self.options, self.parts, series, runner)

    def check(self, blank: c.Array, dry: c.RunOptions) -> None:
        """But for what depends on the units, the cells' areas or a saved climatology."""
        options = copy(self.options)
        options.percentile = options.threshold = options.above = options.below = math.nan
        arguments = byref(blank), self.making and byref(self.making), byref(options)
        rest = part_bits(self.parts), byref(dry), byref(ctypes.POINTER(c.Detection)()), None
        with suppress(*() if self.making and NEED_AREAS.isdisjoint(self.parts) else [InputError]):
            call(c.library.seaheat_array_search, *arguments, *rest)

    def run(self, series: Series, saved: Climatology | None, runner: Runner) -> Findings:
        arrays = saved.arrays() if saved else []
        bare = saved and saved.with_arrays([None] * len(arrays))
        found: Findings = series.run(partial(self.job, bare), runner, *arrays)
        return found


def as_arrays(found: Findings, parts: list[str]) -> Detection[Any]:
    arrays = {part: {own.name: own.values for own in found.of(part)} for part in parts}
    return Detection(**arrays, report=found.report)
