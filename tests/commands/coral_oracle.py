"""Coral stress of one cell, straight from docs/coral.md."""

import numpy as np


def hundredths(celsius):
    return np.floor(100 * np.asarray(celsius, float) + 0.5)


def maximum(days, values, first=1985, last=2012, reference=1988.2857):
    """In hundredths, as `values` are."""
    months = {}
    for (year, month, _), value in zip(days, values, strict=True):
        if first <= year <= last and not np.isnan(value):
            months.setdefault(month, {}).setdefault(year, []).append(value)
    fitted = []
    for month in range(1, 13):
        means = {
            year: np.mean(own) for year, own in months.get(month, {}).items() if len(own) >= 15
        }
        if len(means) < 10:
            return np.nan
        fitted.append(np.polyfit(np.array(list(means)) - reference, list(means.values()), 1)[1])
    return np.floor(max(fitted) + 0.5)


def largest(values):
    return max((own for own in values if not np.isnan(own)), default=np.nan)


def daily(values, most):
    """Of consecutive days from the record's first."""
    hotspots = values - most
    sums, alerts = np.full((2, len(values)), np.nan)
    for day in range(83, len(values)):
        window = hotspots[day - 83 : day + 1]
        if np.isnan(window).sum() > 8:
            continue
        sums[day] = window[window >= 100].sum()
        if not np.isnan(own := hotspots[day]):
            alerts[day] = 0 if own <= 0 else 1 if own < 100 else 2 + min(5, sums[day] // 2800)
    weekly = [largest(alerts[max(day - 6, 0) : day + 1]) for day in range(len(values))]
    return {
        "hotspot": hotspots / 100,
        "dhw": sums / 700,
        "alert": alerts,
        "alert_7day": np.array(weekly),
    }


def year(stress, is_inside, length):
    own = {name: values[is_inside] for name, values in stress.items()}
    valid = np.count_nonzero(~np.isnan(own["alert"]))
    row = {f"{name}_max": largest(own[name]) for name in ("hotspot", "dhw", "alert")}
    row |= {
        "days_alert": np.count_nonzero(own["alert"] >= 3),
        "days_valid": valid,
        "complete": valid >= 0.9 * length - 1e-9,
    }
    return dict.fromkeys(row, np.nan) if np.isnan(row["hotspot_max"]) else row
