"""The further baselines in plain NumPy. Each year's climatology is made afresh."""

import math

import numpy as np
import oracle
from event_oracle import curves_on, stacked, threshold_in_use
from oracle import Record, number_of

YEAR_DAYS = {"noleap": 365, "all_leap": 366, "360_day": 360}


def times_of(days, baseline, calendar):
    first = number_of((baseline[0], 1, 1), calendar)
    last = number_of((baseline[1] + 1, 1, 1), calendar) - 1
    numbers = np.array([number_of(day, calendar) for day in days])
    return (numbers - (first + last) / 2) / YEAR_DAYS.get(calendar, 365.25)


def slopes_of(record, baseline):
    """Least squares on what is left when each slot's own means are taken away."""
    rise = run = count = 0
    for slot in oracle.slots_of(record.calendar):
        dates = [(year, *slot) for year in range(baseline[0], baseline[1] + 1)]
        if days := [day for day in dates if day in record.fields]:
            x = np.ma.masked_invalid(stacked(record, days))
            t = 0 * x + times_of(days, baseline, record.calendar)[:, None]
            t -= t.mean(0)
            rise += (t * (x - x.mean(0))).sum(0).filled(0)
            run += (t * t).sum(0).filled(0)
            count += x.count(0)
    return np.where(count > 0, rise / np.where(run > 0, run, np.inf), np.nan)


def less(record, amounts):
    pairs = zip(record.fields.items(), amounts, strict=True)
    return Record(record.calendar, {day: field - amount for (day, field), amount in pairs})


def to_hundredths(values):
    def one(value):
        if math.isnan(value):
            return value
        down, up = math.floor(value * 100), math.ceil(value * 100)
        distances = value - down / 100, up / 100 - value
        return min(zip(distances, (down % 2, up % 2), (down, up), strict=True))[2] / 100

    return np.vectorize(one, otypes=[float])(values)


def like_heatwaver(record, baseline, half_window=5, percentile=(90,), smooth=31):
    """Before the curves are rounded."""
    slots = oracle.slots_of("all_leap")
    years = range(baseline[0], baseline[1] + 1)
    table = np.array([stacked(record, [(year, *slot) for year in years]) for slot in slots])
    between = np.ma.masked_invalid(table[[58, 60]]).mean(0).filled(np.nan)
    table[59] = np.where(np.isnan(table[59]), to_hundredths(between), table[59])
    slot_means = np.ma.masked_invalid(table).mean(1, keepdims=True).filled(np.nan)
    table = np.where(np.isnan(table), slot_means, table)
    curves, samples = [], []
    for slot in range(366):
        rows = np.arange(slot - half_window, slot + half_window + 1) % 366
        pool = np.sort(table[rows].reshape(-1, *table.shape[2:]), axis=0)
        count = np.isfinite(pool).sum(0)
        values = [np.nansum(pool, 0) / np.where(count, count, np.nan)]
        curves.append(values + [oracle.percentile_of(pool, count, p, "linear") for p in percentile])
        samples.append(count)
    return slots, oracle.smoothed(np.array(curves), smooth or 1), np.array(samples)


def climatology(record, baseline, detrend=False, pool="values", preset=None, **settings):
    """As oracle.climatology(), and the slopes or None. The fields are rows of cells."""
    if preset:
        return *like_heatwaver(record, baseline, **settings), None
    days, slopes = list(record.fields), None
    if detrend:
        slopes = slopes_of(record, baseline)
        record = less(record, times_of(days, baseline, record.calendar)[:, None] * slopes)
    slots, curves, samples = oracle.climatology(record, baseline, **settings)
    if pool == "anomalies":
        anomalies = less(record, curves_on(days, slots, curves)[:, 0])
        _, departures, samples = oracle.climatology(anomalies, baseline, **settings)
        curves[:, 1:] = curves[:, :1] + departures[:, 1:]
    return slots, curves, samples, slopes


def daily_curves(record, days, baseline, margin, **settings):
    """The mean and the threshold in use on each day, of water in degrees Celsius."""
    slots, curves, _, slopes = climatology(record, baseline, **settings)
    sign = 1 if settings.get("percentile", [90])[0] >= 50 else -1
    m, q = np.moveaxis(curves_on(days, slots, curves), 1, 0)
    if slopes is not None:
        shift = times_of(days, baseline, record.calendar)[:, None] * slopes
        q = q + np.where((m < 0.5) & (margin > 0) & (sign * shift < 0), 0, shift)
        m = m + shift
    return m, threshold_in_use(m, q, sign, margin)


def curves_in_use(
    record, days, margin, baseline=None, moving=0, centred=False, leave_out=False, **settings
):
    first, last = days[0][0], days[-1][0]
    if not (moving or leave_out):
        return daily_curves(record, days, baseline or (first, last), margin, **settings)
    parts = []
    for year in range(first, last + 1):
        own_days = [day for day in days if day[0] == year]
        own, data = baseline or (first, last), record
        if moving:
            start = year - (moving // 2 if centred else moving)
            own, settings["edges"] = (start, start + moving - 1), "baseline"
        if own[0] < first or own[1] > last:
            parts.append([np.nan * stacked(record, own_days)] * 2)
            continue
        if leave_out and own[0] <= year <= own[1]:
            data = less(record, [np.nan if day[0] == year else 0 for day in record.fields])
        parts.append(daily_curves(data, own_days, own, margin, **settings))
    return tuple(np.concatenate(curve) for curve in zip(*parts, strict=True))


def as_flags(settings):
    switches = [name for name, value in settings.items() if value is True]
    flags = oracle.as_flags({name: settings[name] for name in settings if name not in switches})
    return flags + ["--" + name.replace("_", "-") for name in switches]
