"""The definitions in plain NumPy, sharing nothing with the product."""

import datetime
import functools
import itertools
from dataclasses import dataclass

import cftime
import netCDF4
import numpy as np

LEAP_CALENDARS = ("standard", "gregorian", "proleptic_gregorian", "julian")


@dataclass
class Record:
    calendar: str
    fields: dict  # (year, month, day) -> array, with NaN where missing

    def map(self, function):
        return Record(self.calendar, {day: function(v) for day, v in self.fields.items()})


def unpack(variable):
    variable.set_auto_maskandscale(False)
    stored = np.asarray(variable[...])
    attribute = lambda name, default: getattr(variable, name, default)  # noqa: E731
    missing = ~np.isfinite(stored)
    fill = attribute("_FillValue", netCDF4.default_fillvals[stored.dtype.str[1:]])
    for marker in [fill, *np.atleast_1d(attribute("missing_value", []))]:
        missing |= stored == (stored.dtype.type(marker) if stored.dtype.kind == "f" else marker)
    low, high = attribute("valid_range", (-np.inf, np.inf))
    missing |= (stored < attribute("valid_min", low)) | (stored > attribute("valid_max", high))
    scale, offset = float(attribute("scale_factor", 1)), float(attribute("add_offset", 0))
    return np.where(missing, np.nan, stored.astype("f8") * scale + offset)


def read(paths, name):
    """The daily means of a variable whose first dimension is time."""
    steps = {}
    for path in paths:
        with netCDF4.Dataset(path) as file:
            file.set_auto_mask(False)
            time = file[file[name].dimensions[0]]
            calendar = getattr(time, "calendar", "standard")
            stamps = time[:]
            if getattr(time, "bounds", None) in file.variables:
                stamps = file[time.bounds][:].mean(axis=1)
            dates = cftime.num2date(stamps, time.units, calendar)
            for date, field in zip(dates, unpack(file[name]), strict=True):
                steps.setdefault((date.year, date.month, date.day), []).append(field)
    return Record(calendar, {day: np.mean(fields, axis=0) for day, fields in steps.items()})


@functools.cache
def number_of(day, calendar):
    return cftime.datetime(*day, calendar=calendar).toordinal()


@functools.cache
def day_of(number, calendar):
    # fromordinal() takes a hundred times as long.
    days = datetime.timedelta(number - number_of((2000, 1, 1), calendar))
    date = cftime.datetime(2000, 1, 1, calendar=calendar) + days
    return date.year, date.month, date.day


def shifted(day, days, calendar):
    return day_of(number_of(tuple(day), calendar) + int(days), calendar)


def slots_of(calendar):
    days = (shifted((2000, 1, 1), i, calendar) for i in range(366))
    return [(month, day) for year, month, day in days if year == 2000]


def percentile_of(ordered, count, percentile, method):
    p = percentile / 100
    rank = {
        "linear": (count - 1) * p,
        "hazen": count * p - 1 / 2,
        "median_unbiased": (count + 1 / 3) * p - 2 / 3,
    }[method]
    last = np.maximum(count - 1, 0)
    rank = np.clip(rank, 0, last)
    below = np.floor(rank).astype(int)
    lower = np.take_along_axis(ordered, below[None], 0)[0]
    upper = np.take_along_axis(ordered, np.minimum(below + 1, last)[None], 0)[0]
    return lower + (rank - below) * (upper - lower)


def smoothed(curves, width):
    """A neighbour is added together with its opposite one, or not at all."""
    total, count = curves.copy(), np.ones(curves.shape)
    for distance in range(1, width // 2 + 1):
        pair = np.roll(curves, distance, 0) + np.roll(curves, -distance, 0)
        total += np.nan_to_num(pair)
        count += 2 * np.isfinite(pair)
    return total / count


def off_season(record, half_window):
    """The slots in stretches of more than half a window that no year of the record has."""
    first, last = (number_of(end(record.fields), record.calendar) for end in (min, max))
    if last - first + 1 <= 400:
        return set()
    recorded = {day[1:] for day in record.fields}
    two_years = itertools.groupby(2 * slots_of(record.calendar), recorded.__contains__)
    stretches = [list(slots) for is_recorded, slots in two_years if not is_recorded]
    off = {slot for slots in stretches if len(slots) > half_window for slot in slots}
    return off - {(2, 29)} if record.calendar in LEAP_CALENDARS else off


def climatology(
    record,
    baseline=None,
    half_window=5,
    percentile=(90,),
    method="linear",
    smooth=31,
    leap_day="average",
    edges="record",
    min_samples="auto",
    season_ends="cut",
):
    """Returns the slots, curves[slot, mean or percentile, ...] and samples[slot, ...]."""
    first, last = baseline or (min(record.fields)[0], max(record.fields)[0])
    start = number_of((first, 1, 1), record.calendar) - half_window
    end = number_of((last + 1, 1, 1), record.calendar) + half_window
    days = np.full((end - start, *np.shape(next(iter(record.fields.values())))), np.nan)
    for day, field in record.fields.items():
        number = number_of(day, record.calendar)
        if start <= number < end and (edges == "record" or first <= day[0] <= last):
            days[number - start] = field
    dates = [day_of(number, record.calendar) for number in range(start, end)]
    off = off_season(record, half_window) if season_ends == "cut" else set()
    ends = min(record.fields), max(record.fields)
    is_pooled = np.array([edges == "record" or first <= day[0] <= last for day in dates])
    is_in_record = is_pooled & [ends[0] <= day <= ends[1] for day in dates]
    is_off = is_pooled & [day[1:] in off for day in dates]
    is_special = record.calendar in LEAP_CALENDARS
    slots = [slot for slot in slots_of(record.calendar) if not (is_special and slot == (2, 29))]
    curves, samples = [], []
    for slot in slots:
        centres = [number_of((year, *slot), record.calendar) for year in range(first, last + 1)]
        rows = np.add.outer(centres, np.arange(-half_window, half_window + 1)).ravel() - start
        pool = np.sort(days[rows], axis=0)
        count = np.asarray(np.isfinite(pool).sum(0))
        values = [np.nansum(pool, 0) / np.maximum(count, 1)]
        values += [percentile_of(pool, count, p, method) for p in percentile]
        least = min_samples
        if least == "auto":
            least = np.clip(np.ceil(is_in_record[rows].sum() / 2), 1, 30)
        curves.append(np.where((count >= least) & ~is_off[rows].any(), values, np.nan))
        samples.append(count)
    if is_special and leap_day == "average":
        slots.insert(59, (2, 29))
        curves.insert(59, (curves[58] + curves[59]) / 2)
        samples.insert(59, 0 * samples[0])
    return slots, smoothed(np.array(curves), smooth or 1), np.array(samples)


def as_flags(settings):
    """The command's flags for the keywords of climatology()."""
    flags = []
    for name, value in settings.items():
        if isinstance(value, tuple | list):
            value = (":" if name == "baseline" else ",").join(map(str, value))
        flags += ["--" + name.replace("_", "-"), value]
    return flags


def load(path):
    """A result in the cf layout, in the form that climatology() returns."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        dates = cftime.num2date(file["time"][:], file["time"].units, file["time"].calendar)
        names = ["mean"] + [name for name in file.variables if name.startswith("threshold")]
        curves = np.stack([file[name][:] for name in names], axis=1)
        return [(date.month, date.day) for date in dates], curves, file["samples"][:]


def check(path, record, wanted=None, **settings):
    """Asserts that a result is the record's climatology, on all slots or the wanted ones."""
    slots, curves, samples = load(path)
    all_slots, all_curves, all_samples = climatology(record, **settings)
    assert slots == [slot for slot in all_slots if wanted is None or wanted(slot)]
    rows = [all_slots.index(slot) for slot in slots]
    np.testing.assert_array_equal(samples, all_samples[rows], strict=False)
    assert curves.shape == all_curves[rows].shape
    np.testing.assert_allclose(curves, all_curves[rows], rtol=0, atol=1e-9)
