"""with_xclim.py INPUT OUTPUT: the 90th percentile of 11 days, by xclim's percentile_doy.

It skips land, makes no copy, and works in blocks, which is faster than the whole grid or dask.
"""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
from files import DAYS, read, write

BLOCK_CELLS = 128


def main() -> None:
    xarray = import_module("xarray")
    percentile_doy = import_module("xclim.core.calendar").percentile_doy
    sst = read(Path(sys.argv[1]), "sst")
    sea = np.flatnonzero(~np.isnan(np.fmax.reduce(sst)))
    threshold = np.full((366, sst.shape[1]), np.nan)
    for first in range(0, len(sea), BLOCK_CELLS):
        cells = sea[first : first + BLOCK_CELLS]
        block = xarray.DataArray(sst.take(cells, axis=1), {"time": DAYS}, ("time", "cell"))
        curves = percentile_doy(block, window=11, per=90, copy=False)
        threshold[:, cells] = curves.squeeze("percentiles").transpose("dayofyear", "cell")
    write(Path(sys.argv[2]), threshold=threshold)


if __name__ == "__main__":
    main()
