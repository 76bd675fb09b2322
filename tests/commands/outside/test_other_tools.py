"""Outputs open in xarray, CDO and ncdump, and follow CF. Run by .ci/outside."""

import json
import os
import re
import subprocess
from pathlib import Path

import archives
import netCDF4
import numpy as np
import oracle
import pytest
import xarray as xr

PAGE = Path(__file__).parents[3] / "docs/other-tools.md"
DETECTED = ("--events", "events.nc", "--annual", "annual.nc", "--daily", "daily.nc")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def recipe(language):
    return re.search(f"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]


def write_input(path, calendar="standard", shape=(3, 4), **options):
    """Four years, the second a leap year, packed as OSTIA is. The first cell is land."""
    days = archives.days_from((2003, 1, 1), 1440, calendar)
    values = archives.temperatures(days, shape) + 273.15
    values[500:520] += 12
    values.reshape(len(days), -1)[:, 0] = np.nan
    stored, attributes, values = archives.packed(values, offset=273.15)
    attributes["units"] = "kelvin"
    archives.write(path, days, stored, attributes=attributes, calendar=calendar, **options)
    return archives.record_of(days, values, calendar)


def expected_departures(record):
    """From the mean, and from the threshold."""
    slots, curves, _ = oracle.climatology(record)
    departures = [field - curves[slots.index(day[1:])] for day, field in record.fields.items()]
    return np.moveaxis(departures, 1, 0)


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day"])
def test_the_xarray_recipe_is_right_in_every_year(seaheat, tmp_path, monkeypatch, calendar):
    anomaly, excess = expected_departures(write_input(tmp_path / "sst.nc", calendar))
    seaheat("climatology", "sst.nc", "-o", "climatology.nc")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(recipe("python"), names)
    assert names["anomaly"].dims == ("time", "lat", "lon")
    assert names["anomaly"].time.variable.equals(names["sst"].time.variable)
    # xarray 2023.01 unpacks to single precision. A day's slip would be a hundred times this.
    np.testing.assert_allclose(names["anomaly"], anomaly, rtol=0, atol=1e-4)
    is_clear = ~(np.abs(excess) < 1e-4)
    np.testing.assert_array_equal(names["is_hot"].values[is_clear], (excess > 0)[is_clear])


@pytest.mark.parametrize("calendar", ["standard", "360_day"])
def test_the_cdo_recipe_is_right_in_every_year(seaheat, tmp_path, calendar):
    anomaly, _ = expected_departures(write_input(tmp_path / "sst.nc", calendar))
    seaheat("climatology", "sst.nc", "-o", "climatology.nc")
    run(tmp_path, "sh", "-c", recipe("sh"))
    with netCDF4.Dataset(tmp_path / "anomaly.nc") as file:
        np.testing.assert_allclose(oracle.unpack(file["sst"]), anomaly, rtol=0, atol=1e-9)


@pytest.fixture
def outputs(seaheat, tmp_path):
    """One of each kind, by name, with a variable that it holds."""
    write_input(tmp_path / "sst.nc")
    seaheat("climatology", "sst.nc", "--percentile", "90,2.5", "-o", "climatology.nc")
    seaheat("climatology", "sst.nc", "--float32", "--compress", "1", "-o", "small.nc")
    challenge = ("--preset", "mcc2026", "--baseline", "2003:2006", "--days", "06-01:06-01")
    seaheat("climatology", "sst.nc", *challenge, "-o", "challenge")
    seaheat("detect", "sst.nc", *DETECTED)
    return {
        "climatology.nc": "threshold_p2_5",
        "small.nc": "mean",
        "challenge/0601.nc": "P90_sst",
        "events.nc": "intensity_max",
        "annual.nc": "days",
        "daily.nc": "anomaly",
    }


def test_three_readers_see_the_same_values(outputs, tmp_path):
    for path, name in outputs.items():
        with xr.open_dataset(tmp_path / path) as file:
            values = file.load()[name].values.ravel()
        assert np.isfinite(values).any()
        dumped = run(tmp_path, "ncdump", "-v", name, path).rsplit("=", 1)[1].strip(" \n;}")
        dumped = np.array(dumped.replace("_", "nan").split(","), float)
        np.testing.assert_allclose(dumped, values, rtol=1e-6)
        listed = run(
            tmp_path, "cdo", "-s", "outputf,%.9g", "-setmisstoc,-99", f"-selname,{name}", path
        )
        np.testing.assert_allclose(np.array(listed.split(), float), np.nan_to_num(values, nan=-99))


def test_xarray_decodes_dates_and_leaves_durations_as_numbers(outputs, tmp_path):
    with xr.open_dataset(tmp_path / "events.nc") as events:
        lengths = (events.date_end - events.date_start) / np.timedelta64(1, "D") + 1
        assert events.duration.dtype.kind == "i"
        np.testing.assert_array_equal(lengths, events.duration)
    with xr.open_dataset(tmp_path / "climatology.nc") as climatology:
        assert climatology.slot.sel(time="2004-02-29").item() == 60


def test_annual_results_are_a_time_series(outputs, tmp_path):
    with xr.open_dataset(tmp_path / "annual.nc") as annual:
        years = list(annual.year.values)
        assert list(annual.days.time.dt.year.values) == years
    assert list(map(int, run(tmp_path, "cdo", "-s", "showyear", "annual.nc").split())) == years


def write_other_grids(seaheat, folder):
    rows, columns = np.mgrid[:3.0, :4]
    places = [("nav_lat", ["y", "x"], rows + columns), ("nav_lon", ["y", "x"], columns - rows)]
    write_input(folder / "curved.nc", "360_day", dimensions=("time", "y", "x"), others=places)
    seaheat("climatology", "curved.nc", "-o", "curved-climatology.nc")
    names = netCDF4.stringtochar(np.array(["Maria", "Rottnest"], "S8"))
    labels = [("station", ["station", "letter"], names)]
    write_input(folder / "buoys.nc", "noleap", (2,), dimensions=("time", "station"), others=labels)
    seaheat("detect", "buoys.nc", "--daily", "buoys-daily.nc", "--events", "buoys-events.nc")
    seaheat("climatology", "sst.nc", "--area-mean", "-o", "area.nc")
    seaheat("coral", "sst.nc", "--mmm=20", "--daily=reef-days.nc", "--annual=reef-years.nc")
    reefs = ["reef-days.nc", "reef-years.nc"]
    return ["curved-climatology.nc", "buoys-daily.nc", "buoys-events.nc", "area.nc", *reefs]


def test_outputs_follow_cf(outputs, seaheat, tmp_path):
    paths = [*outputs, *write_other_grids(seaheat, tmp_path)]
    checker = [os.environ["CF_CHECKER"], "--test", "cf:1.8", "--criteria", "strict"]
    # It exits with 1 for a mere warning. The input, which names no convention, must draw some.
    command = [*checker, "--format", "json_new", "--output", "cf.json", "sst.nc", *paths]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "exception" not in done.stderr.lower(), done.stderr
    findings = {
        path: [
            message
            for check in report["cf:1.8"]["all_priorities"]
            if check["value"][0] < check["value"][1]
            for message in check["msgs"] or [check["name"]]
        ]
        for path, report in json.loads((tmp_path / "cf.json").read_text()).items()
    }
    assert findings.pop("sst.nc")
    for path in ("curved-climatology.nc", "buoys-daily.nc"):
        findings[path] = [text for text in findings[path] if "recommended order" not in text]
    assert findings == {path: [] for path in paths}


@pytest.mark.parametrize("calendar", ["noleap", "360_day"])
def test_the_flags_that_reproduce_xclim(seaheat, tmp_path, calendar):
    percentile_doy = pytest.importorskip("xclim.core.calendar").percentile_doy
    write_input(tmp_path / "sst.nc", calendar)
    page = PAGE.with_name("definitions.md").read_text()
    flags = re.search(r"^\| xclim.*?\| `(--.*?)`", page, re.MULTILINE)[1].split()
    seaheat("climatology", "sst.nc", *flags, "--baseline", "2004:2005", "-o", "climatology.nc")
    with xr.open_dataset(tmp_path / "sst.nc") as file:
        theirs = percentile_doy(file.sst.sel(time=slice("2004", "2005")).load(), per=90)
    ours = oracle.load(tmp_path / "climatology.nc")[1][:, 1]
    theirs = theirs.squeeze().transpose("dayofyear", ...)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)
