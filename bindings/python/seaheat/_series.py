"""An array with its dates and packing, as the library takes it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._errors import InputError, UsageError
from ._memory import Place, layout_of, place_of
from ._options import Keywords, date_parts, take_filters
from ._selection import describe_cells, select_cells
from ._subject import Subject, set_subject

STORED_TYPES = [np.dtype(name) for name in c.VALUE_TYPES]
LAST_JULIAN_YEAR = 1582


@dataclass
class Series:
    struct: c.Array
    place: Place
    grid: tuple[int, ...]  # of a result: the shape of the selected cells
    held: list[Any]  # the memory that the struct points to
    flagged_values: int = 0  # which were masked before the library saw them
    picks: dict[int, NDArray[Any]] = field(default_factory=dict)  # of a selection, by grid axis

    def report(self) -> dict[str, Any]:
        """What the library's own lacks."""
        window = [indexes.tolist() for _, indexes in sorted(self.picks.items())]
        return {"flagged_values": self.flagged_values, **({"window": window} if window else {})}


def date_table(dates: NDArray[Any]) -> NDArray[np.intc]:
    """A row of year, month and day for each."""
    if np.ma.is_masked(dates) or (dates != dates).any():
        raise InputError("one of the dates is missing (NaT)")
    if dates.dtype.kind != "M":
        return np.array([date_parts(date) for date in dates], np.intc)
    years, months, days = (dates.astype(f"datetime64[{unit}]") for unit in "YMD")
    parts = (
        years.astype(int) + 1970,
        (months - years).astype(int) + 1,
        (days - months).astype(int) + 1,
    )
    return np.array(np.stack(parts, axis=1).clip(-(2**31), 2**31 - 1), np.intc)


def seconds_of(dates: NDArray[Any]) -> NDArray[np.float64]:
    """Since the start of each one's day."""
    if dates.dtype.kind in "SU":
        clocks = (re.search(r"[ T](\d\d?):(\d\d)(?::([\d.]+))?", str(own)) for own in dates)
        parts: list[Any] = [own.groups("0") if own else (0, 0, 0) for own in clocks]
    elif dates.dtype.kind == "M":
        return np.asarray((dates - dates.astype("datetime64[D]")) / np.timedelta64(1, "s"))
    else:
        parts = [[getattr(own, part, 0) for part in ("hour", "minute", "second")] for own in dates]
    return np.asarray(np.array(parts, float) @ np.array([3600.0, 60, 1]))


def dates_in(dates: Any) -> Any:
    """On their own clock. xarray's `values` would give those of a time zone in UTC."""
    index: Any = dates.to_index() if len(getattr(dates, "dims", ())) == 1 else None
    return np.asanyarray(dates if getattr(index, "tz", None) is None else index.tz_localize(None))


def take_index(values: Any, given: Keywords) -> None:
    """A table of pandas that has dates may lack some days, which `start` would not show."""
    index: Any = getattr(values, "index", None)
    if hasattr(index, "month") and "dates" not in given and given.get("axis", 0) == 0:
        if "start" in given and date_parts(given.pop("start")) != date_parts(index[0]):
            raise InputError(f"`start` is not the table's first date, {index[0]}; leave it out")
        given["dates"] = index


def set_dates(series: Series, given: Keywords) -> None:
    struct = series.struct
    if ("start" in given) == ("dates" in given):
        raise TypeError("an array needs either `start`, the date of its first day, or `dates`")
    if "start" in given:
        first = np.asarray(given.pop("start"))[()]
        struct.first_day = date_parts(first)
    else:
        dates = dates_in(given.pop("dates"))
        if dates.shape != (struct.days,):
            raise InputError(f"there are {dates.size} dates for {struct.days} days; see `axis`")
        series.held += [table := date_table(dates), seconds := seconds_of(dates)]
        struct.dates, struct.seconds = table.ctypes.data, seconds.ctypes.data
        first = dates.min() if dates.dtype.kind == "M" else dates[0]
    is_early = (
        not hasattr(first, "calendar")
        and not isinstance(first, str)
        and date_parts(first)[0] <= LAST_JULIAN_YEAR
    )
    own = getattr(first, "calendar", "") or ("proleptic_gregorian" if is_early else "standard")
    given.setdefault("calendar", own)
    given.move(struct, "calendar")


def as_reals(values: Any, markers: list[float], struct: c.Array) -> NDArray[Any]:
    """A copy in a type that loses nothing, with NaN where missing."""
    stored = np.ma.getdata(values)
    is_packed = stored.dtype.kind == "f" and (struct.scale, struct.offset) != (1, 0)
    reals: NDArray[Any] = stored.astype(np.promote_types(stored.dtype, np.float32))
    if reals.dtype not in STORED_TYPES:
        raise InputError(f"the array's type is {stored.dtype}; convert it to float64")
    real = reals.dtype.type
    with np.errstate(over="ignore"):
        is_missing = np.isin(reals, np.array(markers, real)) | np.ma.getmask(values)
        is_missing |= (reals < real(struct.valid_min)) | (reals > real(struct.valid_max))
    reals[is_missing] = np.nan
    struct.valid_min, struct.valid_max = -math.inf, math.inf
    if is_packed:
        reals = reals.astype(np.float64) * struct.scale + struct.offset
        struct.scale, struct.offset = 1, 0
    return reals


def settle_on_host(values: Any, axis: int, markers: list[float], struct: c.Array) -> Any:
    """Copies only what the library cannot take as it is."""
    # NumPy would drop the masks of a list's arrays.
    values = np.ma.array(values) if isinstance(values, (list, tuple)) else np.asanyarray(values)
    if values.dtype.kind not in "iuf":
        raise InputError(f"the array holds {values.dtype}, not temperatures")
    is_packed = values.dtype.kind == "f" and (struct.scale, struct.offset) != (1, 0)
    if values.dtype not in STORED_TYPES or len(markers) > 1 or is_packed or np.ma.is_masked(values):
        is_unmarked = values.dtype.kind == "i" and values.dtype.itemsize == 2 and not markers
        values = as_reals(values, [np.iinfo(np.int16).min] if is_unmarked else markers, struct)
        markers.clear()
    values = np.moveaxis(np.asarray(values), axis, 0)
    return values if layout_of(values).day_and_cell_strides(0) else values.copy(order="C")


def open_series(values: Any, given: Keywords, subject: Subject | None = None) -> Series:
    struct = c.initialised(c.Array)
    set_subject(struct, subject or {})
    given.move(struct, "units", scale_factor="scale", add_offset="offset")
    take_filters(struct, given)
    struct.valid_min, struct.valid_max = given.pop("valid_range", (-math.inf, math.inf))
    listed = given.numbers("missing", 2 * c.MAX_MISSING_VALUES)
    markers = list({marker for marker in listed if math.isfinite(marker)})
    shape = tuple(np.shape(values))
    if not shape:
        raise TypeError(f"the source must be paths or an array, not {type(values).__name__}")
    take_index(values, given)
    axis = given.pop("axis", 0)
    if not -len(shape) <= axis < len(shape) or 0 in shape:
        raise InputError(f"the array has the shape {shape}, so no days of values on axis {axis}")
    axis %= len(shape)
    struct.days = shape[axis]
    grid = shape[:axis] + shape[axis + 1 :]
    struct.cells = math.prod(grid)

    place = place_of(values)
    if not place.backend:
        values, axis = settle_on_host(values, axis, markers, struct), 0
    layout = layout_of(values)
    strides = layout.day_and_cell_strides(axis)
    if layout.dtype not in STORED_TYPES or not strides:
        raise InputError(
            "an array on a device is never copied, so it must be int16, float32 or float64, with "
            "its cells evenly spaced in C order; convert it, or make it contiguous"
        )
    if len(markers) > 1:
        raise UsageError("an array on a device can have only one missing value")
    struct.values = layout.address
    struct.type = STORED_TYPES.index(layout.dtype)
    struct.day_stride, struct.cell_stride = strides
    struct.missing_value = markers[0] if markers else math.nan
    struct.device_backend = place.backend and place.backend.encode()
    struct.device = place.device
    series = Series(struct, place, grid, [values])
    set_dates(series, given)
    if struct.has_region or struct.has_point or struct.area_mean:
        series.grid, series.picks = select_cells(struct, grid, series.held, given)
    elif "latitudes" in given or "areas" in given:
        describe_cells(struct, grid, series.held, given)
    return series
