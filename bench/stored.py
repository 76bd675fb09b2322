"""Made-up archives, stored in ways that `seaheat synth` does not offer. Needs NumPy and h5py.

A third of the cells are land. The others have a seasonal cycle and weather that persists from day
to day but not from cell to cell, so they compress less than a real sea does.
"""

import importlib
import itertools
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from chunk_codecs import load_codec, pack, unpack
from common import Bench, Run, remove
from numpy.typing import NDArray

h5py = importlib.import_module("h5py")
EPOCH = date(1800, 1, 1)
LAST_YEAR = 2020
LAND = np.int16(-32768)


@dataclass(frozen=True)
class Archive:
    rows: int
    columns: int
    years: int = 30
    days_in_file: int = 366
    chunk: tuple[int, int, int] | None = None  # None: a day's whole field
    codec: str = "deflate"
    libver: str = "earliest"
    packs_unequally: bool = False

    def packing(self, year: int) -> tuple[float, float]:
        """The scale and the offset."""
        step = LAST_YEAR - year if self.packs_unequally else 0
        return 0.01 + 1e-5 * step, 0.1 * step


def make_year(archive: Archive, year: int) -> NDArray[np.int16]:
    days = (date(year + 1, 1, 1) - date(year, 1, 1)).days
    scale, offset = archive.packing(year)
    random = np.random.default_rng(year)
    values = np.full((days, archive.rows, archive.columns), LAND)
    sea = values[:, :, archive.columns // 3 :]
    weather = 0.66 * random.standard_normal(sea.shape[1:], np.float32)  # its settled spread
    for day in range(days):
        weather = 0.9 * weather + (random.random(weather.shape, np.float32) - 0.5)
        season = 18 + 4 * float(np.sin(2 * np.pi * day / days))
        sea[day] = (weather + (season - offset)) / scale
    return values


def add_axis(variable: Any, axis: int, name: str, units: str, values: NDArray[Any]) -> None:
    scale = variable.file.create_dataset(name, data=values)
    scale.attrs["units"] = np.bytes_(units)
    scale.make_scale(name)
    variable.dims[axis].attach_scale(scale)


def write_chunks(variable: Any, values: NDArray[np.int16], codec_name: str) -> float:
    codec, shape, inflating = load_codec(codec_name), variable.chunks, 0.0
    starts = (range(0, length, step) for length, step in zip(values.shape, shape))
    for corner in itertools.product(*starts):
        part = values[tuple(slice(start, start + step) for start, step in zip(corner, shape))]
        chunk = np.full(shape, LAND)
        chunk[tuple(map(slice, part.shape))] = part
        pairs = chunk.view(np.uint8).reshape(-1, 2)
        plain = (pairs.T if codec.filters["shuffle"] else pairs).tobytes()
        packed, _ = pack(codec, plain)
        inflating += unpack(codec, packed, len(plain))[1]
        variable.id.write_direct_chunk(corner, packed)
    return inflating


def add_variable(file: Any, archive: Archive, year: int, first_day: int, days: int) -> Any:
    shape = (days, archive.rows, archive.columns)
    variable = file.create_dataset(
        "sst",
        shape,
        np.int16,
        chunks=tuple(map(min, shape, archive.chunk or (1, *shape[1:]))),
        fillvalue=LAND,
        allow_unknown_filter=True,
        **load_codec(archive.codec).filters,
    )
    scale, offset = archive.packing(year)
    variable.attrs.update(
        standard_name=np.bytes_("sea_surface_temperature"),
        units=np.bytes_("degree_C"),
        scale_factor=np.float32(scale),
        add_offset=np.float32(offset),
        _FillValue=LAND,
    )
    start = (date(year, 1, 1) - EPOCH).days + first_day
    add_axis(variable, 0, "time", f"days since {EPOCH}", start + np.arange(days, dtype=float))
    add_axis(variable, 1, "lat", "degrees_north", np.linspace(-60, 60, archive.rows))
    add_axis(variable, 2, "lon", "degrees_east", np.linspace(0, 360, archive.columns, False))
    return variable


def write_year(folder: Path, archive: Archive, year: int) -> float:
    values, inflating = make_year(archive, year), 0.0
    for day in range(0, len(values), archive.days_in_file):
        part = values[day : day + archive.days_in_file]
        with h5py.File(
            folder / f"{year}-{day:03}.nc", "w", libver=(archive.libver, "v110")
        ) as file:
            variable = add_variable(file, archive, year, day, len(part))
            inflating += write_chunks(variable, part, archive.codec)
    return inflating


def write_archive(bench: Bench, archive: Archive) -> float:
    """Replaces the last one. Returns the processor seconds that inflating it once takes."""
    folder = bench.scratch / "archive"
    remove(folder)
    folder.mkdir()
    years = range(LAST_YEAR + 1 - archive.years, LAST_YEAR + 1)
    # Other processes hold the values, or they would count in the peak memory of later children.
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        inflating = sum(pool.map(partial(write_year, folder, archive), years))
    os.sync()  # or writing it back would disturb the timings
    return inflating


def run_on_archive(bench: Bench, job: tuple[str, ...], repeats: int) -> list[Run]:
    """In a job's words, {} is the folder of results, which stay there until the next job."""
    folder = bench.scratch / "results"
    words = [word.format(folder) for word in job]
    runs = []
    for _ in range(repeats):
        remove(folder)
        folder.mkdir()
        runs.append(bench.seaheat(*words, bench.scratch / "archive", "--backend=cpu"))
        if runs[-1].report["reader"] != "direct":
            raise SystemExit("netCDF-C read the archive: does this build lack zstd or blosc?")
    return runs
