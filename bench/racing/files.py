"""The race's input and results, as netCDF files."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import netCDF4  # type: ignore[import,unused-ignore]
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Days = NDArray[np.datetime64]
FIRST_DAY = np.datetime64("1991-01-01")
DAYS: Days = np.arange(FIRST_DAY, np.datetime64("2021-01-01"))


def read(path: Path, name: str) -> Floats:
    """As it is stored, with the cells of the grid on one axis."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        values: Floats = file[name][:]
    return values.reshape(len(values), -1)


def write(path: Path, **curves: Floats) -> None:
    with netCDF4.Dataset(path, "w") as file:
        file.set_fill_off()
        for name, values in curves.items():
            if not file.dimensions:
                file.createDimension("day", len(values))
                file.createDimension("cell", values.shape[1])
            file.createVariable(name, "f8", ("day", "cell"))[:] = values


def read_day(path: Path) -> Floats:
    with netCDF4.Dataset(path) as file:
        field: Floats = file["sst"][0, 0].astype("f4").filled(np.nan)
    return field


def merge(archive: Path, path: Path) -> None:
    """One uncompressed float32 file, so that no peer pays for opening or inflating."""
    days = sorted(archive.rglob("*.nc"))
    with (
        ProcessPoolExecutor() as pool,
        netCDF4.Dataset(days[0]) as first,
        netCDF4.Dataset(path, "w") as file,
    ):
        axes = {
            "time": (np.arange(len(DAYS)), f"days since {FIRST_DAY}"),
            "lat": (first["lat"][:], "degrees_north"),
            "lon": (first["lon"][:], "degrees_east"),
        }
        for name, (values, units) in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", [name])[:] = values
            file[name].units = units
        sst = file.createVariable("sst", "f4", list(axes), fill_value=np.nan)
        sst.units = "degC"
        sst[:] = np.array(list(pool.map(read_day, days, chunksize=64)))


if __name__ == "__main__":
    merge(Path(sys.argv[1]), Path(sys.argv[2]))
