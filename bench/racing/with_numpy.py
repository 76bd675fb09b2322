"""with_numpy.py INPUT OUTPUT: the mean and the 90th percentile of 11 days, in plain NumPy.

Unlike numpy.percentile on each day's pools, it skips land, works on small blocks, sums each day
only once, and asks the SIMD partition for a single rank of contiguous pools.
"""

import sys
from pathlib import Path

import numpy as np
from files import DAYS, Floats, read, write
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

HALF_WINDOW = 5
WINDOW = 2 * HALF_WINDOW + 1
SHARE = 0.9
BLOCK_CELLS = 32


def steps_from(month: int, day_count: int) -> NDArray[np.intp]:
    """By day and year, where a season and its margins lie in a record with the same margins."""
    starts = np.unique(DAYS.astype("datetime64[Y]")) + np.timedelta64(month - 1, "M")
    steps = (starts.astype("datetime64[D]") - DAYS[0]).astype(np.intp)
    return np.array([steps + day for day in range(day_count + 2 * HALF_WINDOW)])


def reduce_season(values: Floats) -> tuple[Floats, Floats]:
    """From values by cell, day and year to curves by cell and day."""
    cells, _, years = values.shape
    missing = np.isnan(values)
    # A product sums a short axis much faster than sum() does.
    sums = np.where(missing, 0, values).astype("f8") @ np.ones(years)
    counts = years - missing.astype("f4") @ np.ones(years, "f4")
    count = sliding_window_view(counts, WINDOW, axis=1) @ np.ones(WINDOW)
    mean = sliding_window_view(sums, WINDOW, axis=1) @ np.ones(WINDOW) / count

    size = WINDOW * years
    rows = np.where(missing, -np.inf, values).reshape(cells, -1)
    pools = sliding_window_view(rows, size, axis=1)[:, ::years]
    deepest = int((size - 1) * SHARE)
    largest = np.sort(np.partition(pools, deepest)[..., deepest:])
    rank = (count - 1) * SHARE
    lower, upper = (
        np.take_along_axis(largest, (index - count).astype(int)[..., None], 2)[..., 0].astype("f8")
        for index in (np.floor(rank), np.ceil(rank))
    )
    return mean, lower + (rank - np.floor(rank)) * (upper - lower)


def main() -> None:
    sst = read(Path(sys.argv[1]), "sst")
    sea = np.flatnonzero(~np.isnan(np.fmax.reduce(sst)))
    seasons = {range(59): steps_from(1, 59), range(59, 365): steps_from(3, 306)}
    mean, threshold = np.full((2, 365, sst.shape[1]), np.nan)
    for first in range(0, len(sea), BLOCK_CELLS):
        cells = sea[first : first + BLOCK_CELLS]
        series = np.full((len(cells), len(sst) + 2 * HALF_WINDOW), np.nan, sst.dtype)
        series[:, HALF_WINDOW:-HALF_WINDOW] = sst.take(cells, axis=1).T
        for slots, steps in seasons.items():
            curves = reduce_season(series.take(steps, axis=1))
            for result, curve in zip((mean, threshold), curves, strict=True):
                result[slots.start : slots.stop, cells] = curve.T
    write(Path(sys.argv[2]), mean=mean, threshold=threshold)


if __name__ == "__main__":
    main()
