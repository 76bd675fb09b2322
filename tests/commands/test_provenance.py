"""Every result records how it was made, and how a saved one that it rests on was."""

import json

import archives
import netCDF4
import numpy as np
import pytest

SETTINGS = "--half-window=7", "--smooth=11", "--method=hazen", "--baseline=2000:2001"


@pytest.fixture(autouse=True)
def record(tmp_path):
    days = archives.days_from((2000, 1, 1), 1100)
    archives.write(
        tmp_path / "in.nc", days, archives.wandering(np.random.default_rng(0), len(days), (3, 4))
    )


def recorded(path):
    if path.suffix == ".csv":
        return json.loads(path.with_suffix(".csv.json").read_text())
    if path.suffix == ".zarr":
        return json.loads((path / "zarr.json").read_text())["attributes"]
    with netCDF4.Dataset(path) as file:
        return {name: np.asarray(value).tolist() for name, value in vars(file).items()}


@pytest.mark.parametrize("saved", ["c.nc", "c.zarr"])
def test_each_format_has_the_settings_of_the_job_and_of_its_climatology(seaheat, tmp_path, saved):
    seaheat("climatology", "in.nc", *SETTINGS, "-o", saved)
    parts = "events", "annual", "coverage", "tracks", "objects"
    for suffix in "nc", "csv", "zarr":
        outputs = (f"--{part}={part}.{suffix}" for part in parts)
        seaheat("detect", "in.nc", "--climatology", saved, "--max-gap=1", *outputs)
    for part in parts:
        own, *others = (recorded(tmp_path / f"{part}.{suffix}") for suffix in ("nc", "csv", "zarr"))
        assert (own["max_gap"], own["climatology_file"]) == (1, saved)
        names = "half_window", "smooth", "method", "baseline", "percentiles"
        assert [own[f"climatology_{name}"] for name in names] == [7, 11, "hazen", "2000:2001", 90]
        assert "--method=hazen" in own["climatology_history"]
        for other in others:
            assert other.pop("history").startswith("seaheat detect")
            assert {"history": own["history"], "Conventions": "CF-1.8"} | other == own


def test_tracks_and_coral_stress_and_one_cell(seaheat, tmp_path):
    seaheat("climatology", "in.nc", *SETTINGS, "-o", "c.nc")
    seaheat("detect", "in.nc", "--climatology=c.nc", "--min-duration=3", "--daily=d.nc")
    seaheat("track", "d.nc", "--tracks=t.csv", "--neighbours=4")
    tracks = recorded(tmp_path / "t.csv")
    assert (tracks["neighbours"], tracks["daily_min_duration"]) == (4, 3)
    assert tracks["daily_climatology_half_window"] == 7
    seaheat("coral", "in.nc", "--mmm=15", "--annual=first.nc")
    seaheat("coral", "in.nc", "--mmm=first.nc", "--annual=a.nc")
    assert recorded(tmp_path / "a.nc")["mmm_mmm_value"] == 15
    seaheat("climatology", "in.nc", *SETTINGS, "--area-mean", "-o", "c.csv")
    assert recorded(tmp_path / "c.csv")["smooth"] == 11


def test_no_report_takes_its_place(seaheat, tmp_path):
    seaheat("detect", "in.nc", "--events=e.csv", "--annual=a.zarr")
    for report in "e.csv.json", "a.zarr/zarr.json":
        job = "detect", "in.nc", "--events=e.csv", "--annual=a.zarr", f"--report={report}"
        assert "name another file for --report" in seaheat(*job, code=1).stderr
    assert recorded(tmp_path / "e.csv")["max_gap"] == recorded(tmp_path / "a.zarr")["max_gap"] == 2


def test_a_name_that_netcdf_lacks_is_left_out(seaheat, tmp_path):
    seaheat("climatology", "in.nc", "-o", "c.zarr")
    path = tmp_path / "c.zarr/zarr.json"
    document = json.loads(path.read_text())
    document["attributes"] |= {"a/b ": 1, "nested": {"a": 1}, "large": 2**40, "x" * 300: "long"}
    path.write_text(json.dumps(document))
    seaheat("detect", "in.nc", "--climatology=c.zarr", "--annual=a.nc")
    assert recorded(tmp_path / "a.nc")["climatology_large"] == 2**40
