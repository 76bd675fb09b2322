"""judge.py INPUT DEFINITION FILE:THRESHOLD [FILE:MEAN] prints the largest error of each variable.

On a sample of the sea cells, each tool is held to its own definition, which is worked out here from
whole pools in double precision.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from files import DAYS, Floats, read
from numpy.lib.stride_tricks import sliding_window_view

SAMPLED_CELLS = 100
METHODS: dict[str, Any] = {
    "seaheat": "linear",
    "cdo": "inverted_cdf",
    "cdo-exact": "linear",
    "xclim": "median_unbiased",
}


def reference(sst: Floats, definition: str, is_mean: bool) -> Floats:
    padded = np.pad(sst.astype("f8"), ((5, 5), (0, 0)), constant_values=np.nan)
    windows = sliding_window_view(padded, 11, axis=0)
    groups = np.array([str(day)[5:] for day in DAYS])
    if definition == "xclim":
        groups = (DAYS - DAYS.astype("datetime64[Y]")).astype(int)
    slots = np.unique(groups)
    if definition.startswith("cdo"):
        # It drops the windows that reach past an end of the record.
        windows, groups = windows[5:-5], groups[5:-5]
    else:
        slots = slots[slots != (365 if definition == "xclim" else "02-29")]

    def reduce(pool: Floats) -> Floats:
        if is_mean:
            return np.array(np.nanmean(pool, axis=(0, 2)))
        return np.array(np.nanpercentile(pool, 90, (0, 2), method=METHODS[definition]))

    curves = np.array([reduce(windows[groups == slot]) for slot in slots])
    if definition == "xclim":
        # It stretches the first 365 days of the year over 366.
        known, wanted = np.linspace(1, 366, 365), np.arange(1, 367)
        curves = np.array([np.interp(wanted, known, curve) for curve in curves.T]).T
    return curves


def main() -> None:
    sst = read(Path(sys.argv[1]), "sst")
    definition = sys.argv[2]
    sea = np.flatnonzero(~np.isnan(sst[0]))
    cells = np.random.default_rng(1).permutation(sea)[:SAMPLED_CELLS]
    for is_mean, place in zip((False, True), sys.argv[3:], strict=False):
        path, name = place.rsplit(":", 1)
        result = read(Path(path), name)[:, cells]
        print(np.abs(result - reference(sst[:, cells], definition, is_mean)).max())


if __name__ == "__main__":
    main()
