"""Shortcuts that keep unusual input cheap change no result."""

import errno
import json
import os
from pathlib import Path

import archives
import netCDF4
import numpy as np
import pytest

DAYS = archives.days_from((2001, 1, 1), 730)


def variables(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        return {name: own[...].tobytes() for name, own in file.variables.items()}


def filled(values, longest):
    result = values.copy()
    for series in result.reshape(len(values), -1).T:
        seen = np.flatnonzero(np.isfinite(series))
        for before, after in zip(seen[:-1], seen[1:], strict=True):
            if after - before - 1 <= longest:
                slope = (series[after] - series[before]) / (after - before)
                series[before + 1 : after] = series[before] + slope * np.arange(1, after - before)
    return result


# With --fill-gaps 40, a thread measures runs of 41 days: from day 0, 41, 82 and so on.
@pytest.mark.parametrize(
    "gaps", [[], [(100, 3)], [(73, 18)], [(81, 9)], [(60, 40), (300, 41)], [(0, 9), (725, 5)]]
)
def test_measured_gaps_are_all_filled(seaheat, tmp_path, gaps):
    values = archives.temperatures(DAYS)
    values[:, 0, 0] = np.nan
    for first, length in gaps:
        values[first : first + length, 1, 2] = np.nan
    archives.write(tmp_path / "in.nc", DAYS, values)
    archives.write(tmp_path / "filled.nc", DAYS, filled(values, 40))
    seaheat("climatology", "in.nc", "--fill-gaps", 40, "-o", "ours.nc")
    seaheat("climatology", "filled.nc", "-o", "expected.nc")
    assert variables(tmp_path / "ours.nc") == variables(tmp_path / "expected.nc")


def test_a_long_limit_on_gaps_reads_a_whole_record_only_once_more(seaheat, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, archives.temperatures(DAYS))

    def bytes_read(longest):
        seaheat("climatology", "in.nc", "--fill-gaps", longest, "-o", "c.nc", "--report", "r.json")
        return json.loads((tmp_path / "r.json").read_text())["bytes_read"]

    assert bytes_read(366) <= 2 * bytes_read(2)


@pytest.mark.parametrize("scales", [(2**-7, 2**-9), (0.01, 0.002), (2**-7, 2**-21)])
def test_unequal_packing_gives_the_bits_of_its_values(seaheat, tmp_path, scales):
    parts = []
    for year, scale in enumerate(scales):
        days = DAYS[365 * year :][:365]
        values = 15 + (archives.temperatures(days, (2, 300), year) - 15) * scale * 50
        values[3, 1, 7] = np.nan
        stored, attributes, unpacked = archives.packed(values, scale, 14 + year, -32768)
        archives.write(tmp_path / f"in/{year}.nc", days, stored, attributes=attributes)
        parts.append(unpacked)
    archives.write(tmp_path / "unpacked.nc", DAYS, np.concatenate(parts))
    seaheat("climatology", "in", "-o", "ours.nc")
    seaheat("climatology", "unpacked.nc", "-o", "expected.nc")
    assert variables(tmp_path / "ours.nc") == variables(tmp_path / "expected.nc")


def evict(path):
    """False where the system keeps the file in memory, or does not tell."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        try:
            os.preadv(file.fileno(), [bytearray(1)], 0, os.RWF_NOWAIT)
        except OSError as error:
            return error.errno == errno.EAGAIN
    return False


def test_a_cold_disk_gets_more_threads_than_cores(seaheat, tmp_path, report):
    def threads(*flags, is_cold=True, **variables):
        if is_cold and not evict(tmp_path / "in.nc"):
            pytest.skip("this file system has no cold files")
        one_core = {min(os.sched_getaffinity(0))}
        job = ("climatology", "in.nc", "-o", "out.nc", "--report=report.json", *flags)
        seaheat(
            *job, env=os.environ | variables, preexec_fn=lambda: os.sched_setaffinity(0, one_core)
        )
        return report()["threads"]

    library = Path(os.environ["SEAHEAT"]).parent.parent / "lib" / "libseaheat.so"
    if b"preadv64v2" not in library.read_bytes():
        pytest.skip("it was built for a C library that cannot tell")
    days = archives.days_from((2000, 1, 1), 731)
    values = archives.wandering(np.random.default_rng(1), len(days), (100, 200))
    archives.write(tmp_path / "in.nc", days, values)
    assert threads() == 3
    assert threads(is_cold=False) == 1
    assert threads("--threads=2") == 2
    assert threads(SLURM_CPUS_PER_TASK="1") == 1
