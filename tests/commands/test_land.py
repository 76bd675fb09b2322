"""Passes that leave out the land: it changes no bit, even where it has a value after all."""

import archives
import numpy as np
import pytest
from running import results_in, run

DAYS = archives.days_from((2000, 1, 1), 1700)  # enough that the land is sought
NARROW = (12, 150)
WIDE = (14, 640)  # whose fields are read in pieces
OUTPUTS = ("--events=e.csv", "--annual=a.nc", "--daily=d.nc", "--save-climatology=c.nc")
DETECT = ("detect", *OUTPUTS, "--min-samples=1")
CLIMATOLOGY = ("climatology", "-o", "c.nc", "--min-samples=1")
RANKS = [None, pytest.param(3, marks=pytest.mark.unsanitized)]


def write_ocean(folder, shape=NARROW, stray=False):
    """The same values thrice. In blocks of days there are too few for the land to be sought."""
    values = archives.wandering(np.random.default_rng(4), len(DAYS), shape)
    land = np.zeros(shape, bool)
    land[:4] = land[-1, 100:] = land[5:9, 20:90] = land[10, 3:5] = True
    values[:, land] = np.nan
    if stray:  # on days that no probe meets
        values[801:805, 2, 70] = 30
    stored, attributes, _ = archives.packed(values)
    for name, days in (("blocks", 4), ("fields", 1), ("plain", 0)):
        chunks = {"zlib": True, "complevel": 1, "chunksizes": (days, *shape)} if days else {}
        archives.write(folder / f"{name}.nc", DAYS, stored, attributes=attributes, **chunks)


def results_of(folder, job, name, *flags, ranks=None):
    run(folder, (*job, f"../{name}.nc", "--report=../report.json", "--no-sync", *flags), ranks)
    return results_in(folder)


@pytest.mark.parametrize("ranks", RANKS)
@pytest.mark.parametrize("stray", [False, True])
@pytest.mark.parametrize(("job", "shape"), [(DETECT, NARROW), (CLIMATOLOGY, WIDE)])
def test_leaving_out_the_land_changes_no_bit(tmp_path, report, job, shape, stray, ranks):
    write_ocean(tmp_path, shape, stray)
    expected = results_of(tmp_path / "blocks", job, "blocks")
    counts = np.frombuffer(expected["c.nc"]["samples"], "i4").reshape(-1, *shape)
    assert counts[:, :4].any() == stray
    for name in ("fields", "plain"):
        assert results_of(tmp_path / name, job, name, "--threads=4", ranks=ranks) == expected
        passes = report()["bytes_read"] / (tmp_path / f"{name}.nc").stat().st_size
        assert round(passes) == 1 + stray


@pytest.mark.parametrize(
    "flags",
    [
        ("--compress=1",),
        ("--float32", "--percentile=10,90"),
        ("--smooth=0", "--backend=reference", "--days=01-01:12-20"),
    ],
)
def test_a_climatology_without_its_land_takes_any_option(tmp_path, flags):
    write_ocean(tmp_path)
    expected = results_of(tmp_path / "blocks", CLIMATOLOGY, "blocks", *flags)
    assert results_of(tmp_path / "fields", CLIMATOLOGY, "fields", *flags) == expected


@pytest.mark.unsanitized
@pytest.mark.parametrize("job", [("detect", "--events=e.nc", "--annual=a.nc"), CLIMATOLOGY])
def test_the_least_memory_is_enough_to_start_over(seaheat, least_memory, tmp_path, report, job):
    write_ocean(tmp_path, stray=True)
    job = (*job, "fields.nc", "--report=report.json")
    limit = least_memory(*job)
    seaheat(*job, f"--memory={limit}M")
    assert report()["peak_memory_bytes"] <= limit * 2**20


def test_a_saved_climatology_is_read_for_the_sea_alone(tmp_path):
    write_ocean(tmp_path)
    expected = results_of(tmp_path / "blocks", DETECT, "blocks")
    del expected["c.nc"]
    saved = ("detect", "--climatology=../blocks/c.nc", *OUTPUTS[:3])
    assert results_of(tmp_path / "saved", saved, "fields") == expected
