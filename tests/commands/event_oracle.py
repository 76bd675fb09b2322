"""The definitions of events and annual statistics in plain Python, one series at a time."""

import csv
import math
from itertools import groupby

import cftime
import netCDF4
import numpy as np
from oracle import Record, shifted

CLASSES = ("days_moderate", "days_strong", "days_severe", "days_extreme")
ANNUAL = ("count", "duration_mean", "intensity_mean", "intensity_max", "days", *CLASSES)
ANNUAL += ("intensity_cumulative", "days_valid", "event_intensity_max")
GAUSS = np.polynomial.legendre.leggauss(100)
DATES = ("date_start", "date_peak", "date_end")


def days_between(first, last, calendar):
    days = [first]
    while days[-1] < last:
        days.append(shifted(days[-1], 1, calendar))
    return days


def stacked(record, days):
    nothing = np.nan * next(iter(record.fields.values()))
    return np.array([record.fields.get(day, nothing) for day in days])


def filled(record, longest):
    days = days_between(min(record.fields), max(record.fields), record.calendar)
    values = stacked(record, days)
    for series in values.reshape(len(days), -1).T:
        known = np.flatnonzero(~np.isnan(series))
        for before, after in zip(known[:-1], known[1:], strict=True):
            if 1 < after - before <= longest + 1:
                between = np.arange(before + 1, after)
                series[between] = np.interp(between, [before, after], series[[before, after]])
    return Record(record.calendar, dict(zip(days, values, strict=True)))


def curves_on(days, slots, curves):
    """[day, mean or percentile, ...] from what oracle.load() gives."""
    known = dict(zip(slots, curves.astype("f8"), strict=True))
    nothing = np.nan * curves[0]
    known.setdefault((2, 29), (known.get((2, 28), nothing) + known.get((3, 1), nothing)) / 2)
    return np.array([known.get(day[1:], nothing) for day in days])


def threshold_in_use(m, q, sign, ice_margin):
    """Like all here, in degrees Celsius."""
    further = np.maximum if sign > 0 else np.minimum
    return np.where((m < 0.5) & (ice_margin > 0), further(q, m + sign * ice_margin), q)


def hot_days(x, m, q):
    slack = 1e-6 * np.maximum(abs(q), abs(m))
    return np.where(q - m > slack, x > q, x - q > slack)


def spans_of(hot, defined, min_duration, max_gap):
    spans, start = [], 0
    for is_hot, run in groupby(hot & defined):
        end = start + len(list(run))
        if is_hot and end - start >= min_duration:
            if spans and start - spans[-1][1] <= max_gap and defined[spans[-1][1] : start].all():
                spans[-1][1] = end
            else:
                spans.append([start, end])
        start = end
    return [(first, end - 1) for first, end in spans]


def classes_of(x, m, q):
    with np.errstate(all="ignore"):
        classes = np.clip(np.floor(1 + (x - q) / (q - m)), 0, 4)
        return np.where(q - m > 1e-6 * np.maximum(abs(q), abs(m)), classes, 0)


def rate(a, peak, edge, beyond):
    if 0 <= beyond < len(a):
        return (a[peak] - (a[edge] + a[beyond]) / 2) / (abs(peak - edge) + 0.5)
    return (a[peak] - a[edge]) / abs(peak - edge) if peak != edge else 0


def is_beyond(x, limit):
    return x - limit > 1e-6 * abs(limit)


def season_year(day, season):
    """The year to which a day is credited, or NaN."""
    first, last = season or ((1, 1), (12, 31))
    if first <= last:
        return day[0] if first <= day[1:] <= last else np.nan
    return day[0] + 1 if day[1:] >= first else day[0] if day[1:] <= last else np.nan


def rank_events(events, sign, record_years):
    by_strength = sorted(events, key=lambda event: -sign * event["intensity_cumulative"])
    for rank, event in enumerate(by_strength, 1):
        event |= {"rank": rank, "return_period": (record_years + 1) / rank}


def detect(
    days,
    values,
    m,
    q,
    period=None,
    sign=1,
    min_duration=5,
    max_gap=2,
    ice_margin=0,
    threshold=None,
    beyond=None,
    season=None,
    year_days=None,
):
    """Takes a whole record. Returns the period's events, the statistics of each of its years that
    has any, and the category of each of its days. With `year_days`, events are ranked."""
    if threshold is not None:
        q, ice_margin = threshold + 0 * m, 0
    opening, closing = period or (days[0], days[-1])
    reported = np.array([opening <= day <= closing for day in days])
    frozen = (values < -1.695) & (sign < 0 < ice_margin)
    values, m, q = sign * values, sign * m, sign * threshold_in_use(m, q, sign, ice_margin)
    judged = ~np.isnan(values + m + q)
    hot = hot_days(values, m, q) if threshold is None else is_beyond(values, sign * threshold)
    hot &= ~frozen & (beyond is None or is_beyond(values, sign * beyond))
    x = np.where(np.isnan(values), m, values)
    a, classes = np.nan_to_num(x - m), classes_of(x, m, q)
    inside, events = np.zeros(len(days), bool), []
    for first, last in spans_of(hot, ~np.isnan(m + q), min_duration, max_gap):
        span = slice(first, last + 1)
        peak = first + np.argmax(a[span])
        inside[span] = True
        event = dict(zip(DATES, (days[first], days[peak], days[last]), strict=True))
        event |= {"duration": last - first + 1, "category": classes[span].max()}
        event |= {name: (classes[span] == i + 1).sum() for i, name in enumerate(CLASSES)}
        for suffix, series in ("", a), ("_over_threshold", x - q), ("_absolute", x):
            event["intensity_max" + suffix] = sign * series[peak]
            event["intensity_mean" + suffix] = sign * series[span].mean()
            event["intensity_cumulative" + suffix] = sign * series[span].sum()
            event["intensity_std" + suffix] = series[span].std()
        event["rate_onset"] = rate(a, peak, first, first - 1)
        event["rate_decline"] = rate(a, peak, last, last + 1)
        is_seen_whole = all(0 <= day < len(days) and judged[day] for day in (first - 1, last + 1))
        events.append(event | {"truncated": int(not is_seen_whole)})
    if year_days:
        rank_events(events, sign, judged.sum() / year_days)
    events = [e for e in events if e["date_end"] >= opening and e["date_start"] <= closing]

    year_of, years = np.array([season_year(day, season) for day in days]), {}
    for year in map(int, np.unique(year_of[judged & reported & ~np.isnan(year_of)])):
        own = [
            e
            for e in events
            if season_year(e["date_start"], season) == year and e["date_start"] >= opening
        ]
        own_days = reported & (year_of == year)
        counted = inside & own_days
        peaks = [sign * event["intensity_max"] for event in own]
        years[year] = {
            "count": len(own),
            "duration_mean": np.mean([event["duration"] for event in own] or np.nan),
            "intensity_mean": np.mean([event["intensity_mean"] for event in own] or np.nan),
            "event_intensity_max": sign * max(peaks, default=np.nan),
            "intensity_max": sign * max(a[counted], default=np.nan),
            "days": counted.sum(),
            **{name: (classes[counted] == i + 1).sum() for i, name in enumerate(CLASSES)},
            "intensity_cumulative": sign * a[counted].sum(),
            "days_valid": (judged & own_days).sum(),
        }
    return events, years, np.where(judged, inside * np.maximum(classes, 1), np.nan)[reported]


def student_quantile(degrees, known={}):  # noqa: B006 (a cache)
    """By integrating the density, in the angle whose tangent is t / sqrt(degrees)."""
    if degrees not in known:
        edges = np.linspace(0, math.pi / 2, 200001)
        areas = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (degrees - 1))
        angle = np.interp(0.95 * areas[-1], areas, edges[1:])
        known[degrees] = math.sqrt(degrees) * math.tan(angle)
    return known[degrees]


def is_complete(year, row, calendar, min_coverage):
    first, end = (cftime.datetime(y, 1, 1, calendar=calendar) for y in (year, year + 1))
    return row["days_valid"] / (end - first).days >= min_coverage


def trend(years, name, calendar, min_coverage=0.9):
    points = [
        (year, row[name])
        for year, row in years.items()
        if not np.isnan(row[name]) and is_complete(year, row, calendar, min_coverage)
    ]
    if len(points) < 3:
        return np.nan, np.nan
    t, y = np.array(points, float).T
    t -= t.mean()
    slope, level = np.polyfit(t, y, 1)
    variance = ((y - level - slope * t) ** 2).sum() / (len(t) - 2) / (t**2).sum()
    return slope, student_quantile(len(t) - 2) * math.sqrt(variance)


def student_p(degrees, t):
    """By the same integral, from its far end."""
    start = math.atan(abs(t) / math.sqrt(degrees))

    def area(first):
        nodes, weights = GAUSS
        angles = first + (nodes + 1) / 2 * (math.pi / 2 - first)
        return (weights * np.cos(angles) ** (degrees - 1)).sum() * (math.pi / 2 - first)

    return area(start) / area(0)


def summaries(years, values, kind):
    """The mean, the trend and its p, of the complete years that have a value."""
    t, y = np.array(years, float), np.array(values, float)
    n = len(y)
    if n < 3:
        return y.mean() if n else np.nan, np.nan, np.nan
    if kind == "sen":
        earlier, later = np.triu_indices(n, 1)
        score = np.sign(y[later] - y[earlier]).sum()
        groups = np.unique(y, return_counts=True)[1]
        variance = (
            n * (n - 1) * (2 * n + 5) - (groups * (groups - 1) * (2 * groups + 5)).sum()
        ) / 18
        p = math.erfc((abs(score) - 1) / math.sqrt(2 * variance)) if score else 1
        return y.mean(), np.median((y[later] - y[earlier]) / (t[later] - t[earlier])), p
    if np.ptp(y) == 0:
        return y[0], 0, 1
    t -= t.mean()
    slope, level = np.polyfit(t, y, 1)
    error = math.sqrt(((y - level - slope * t) ** 2).sum() / (n - 2) / (t**2).sum())
    return y.mean(), slope, student_p(n - 2, slope / error) if error else 0


def read_csv(path):
    """Columns: dates as tuples, numbers as floats with NaN for none, and anything else as text."""

    def column(name, texts):
        if name.startswith("date"):
            return [tuple(map(int, text.split("-"))) for text in texts]
        try:
            return np.array([float(text or "nan") for text in texts])
        except ValueError:
            return texts

    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return {name: column(name, [row[i] for row in rows]) for i, name in enumerate(header)}


def read_netcdf(path):
    """Variables, in the same form."""

    def values(variable):
        if hasattr(variable, "calendar"):
            stamps = variable[:]
            dates = (
                cftime.num2date(stamps, variable.units, variable.calendar) if len(stamps) else []
            )
            return [(date.year, date.month, date.day) for date in dates]
        if variable.dtype is str:
            return list(variable[:])
        return np.ma.filled(np.ma.masked_array(variable[...]).astype("f8"), np.nan)

    with netCDF4.Dataset(path) as file:
        return {name: values(variable) for name, variable in file.variables.items()}


def read_output(path):
    return read_csv(path) if path.suffix == ".csv" else read_netcdf(path)


def assert_columns(found, expected, rtol=1e-8, atol=1e-6):
    """Each of the expected columns must be there, and agree."""
    for name, values in expected.items():
        if name.startswith("date"):
            assert found[name] == list(values), name
        else:
            assert np.shape(found[name]) == np.shape(values), name
            np.testing.assert_allclose(found[name], values, rtol, atol, err_msg=name)
