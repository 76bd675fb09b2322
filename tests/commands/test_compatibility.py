"""What earlier releases wrote is still read, and their commands still write the same."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import oracle
import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parents[1].glob("compatibility/*/write"))
MAY_CHANGE = {"long_name", "title", "source", "history", "seaheat_version", "Conventions"}
MAY_CHANGE.add("min_samples")  # whose default was 1
pytestmark = pytest.mark.unsanitized


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def old(request, tmp_path):
    """A release's folder. Its commands have run again in the scratch folder."""
    shutil.copy(request.param / "input.nc", tmp_path)
    path = f"{Path(os.environ['SEAHEAT']).parent}:{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path}
    subprocess.run(["sh", request.param / "write"], cwd=tmp_path, env=environment, check=True)
    return request.param


def attributes(holder, names):
    return {name: holder.getncattr(name) for name in set(names) - MAY_CHANGE}


def assert_netcdf_kept(old_path, new_path):
    with netCDF4.Dataset(old_path) as old, netCDF4.Dataset(new_path) as new:
        np.testing.assert_equal(attributes(new, old.ncattrs()), attributes(old, old.ncattrs()))
        for name, was in old.variables.items():
            now = new[name]
            assert (now.dimensions, now.dtype) == (was.dimensions, was.dtype)
            np.testing.assert_equal(attributes(now, was.ncattrs()), attributes(was, was.ncattrs()))
            np.testing.assert_allclose(oracle.unpack(now), oracle.unpack(was), 1e-12, err_msg=name)


def assert_csv_kept(old_path, new_path):
    """Columns may be added at the end."""
    old, new = (list(csv.reader(path.read_text().splitlines())) for path in (old_path, new_path))
    assert len(old) > 1
    assert [row[: len(old[0])] for row in new] == old


def test_the_old_commands_write_all_that_they_did(old, tmp_path):
    for path in old.rglob("*.nc"):
        assert_netcdf_kept(path, tmp_path / path.relative_to(old))
    for path in old.glob("*.csv"):
        assert_csv_kept(path, tmp_path / path.name)


def test_old_climatologies_compare_equal(old, seaheat):
    record = oracle.read([old / "input.nc"], "sst")
    oracle.check(old / "climatology.nc", record, percentile=(90, 10))
    for name in ("climatology.nc", "compressed.nc", "mcc2026"):
        seaheat("compare", old / name, name)
    seaheat("compare", old / "compressed.nc", "climatology.nc", "--common", "--tolerance", "1e-5")
    seaheat("compare", old / "mcc2026", "climatology.nc", "--common", code=1)


def test_old_climatologies_give_the_same_events(old, seaheat, tmp_path):
    def events(climatology, *flags):
        job = ("input.nc", "--climatology", climatology, "--events", "found.csv", *flags)
        seaheat("detect", *job)
        return (tmp_path / "found.csv").read_text()

    events(old / "climatology.nc")
    assert_csv_kept(old / "events.csv", tmp_path / "found.csv")
    for name in ("compressed.nc", "mcc2026"):
        found = events(old / name, "--min-duration", "1")
        assert "2004-06-04" in found
        assert found == events(name, "--min-duration", "1")


def test_old_climatologies_serve_one_cell_and_other_units(old, seaheat, tmp_path):
    def spans(*flags):
        job = ("input.nc", "--point", "150,-40", *flags, "--events", "found.csv")
        seaheat("detect", *job)
        rows = csv.DictReader((tmp_path / "found.csv").read_text().splitlines())
        return [(row["date_start"], row["date_end"]) for row in rows]

    expected = spans()
    with netCDF4.Dataset(tmp_path / "input.nc", "a") as file:
        file["sst"].setncatts({"units": "K", "add_offset": 273.15})
    assert spans("--climatology", old / "climatology.nc") == expected != []


def test_old_files_draw_the_same_pictures(cairo, old, tmp_path):
    def picture(folder, *arguments):
        command = [
            os.environ["SEAHEAT"],
            "plot",
            *arguments,
            "--dpi",
            "50",
            "-o",
            tmp_path / "p.png",
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return (tmp_path / "p.png").read_bytes()

    for arguments in [
        ("climatology.nc", "--day", "02-29"),
        ("compressed.nc", "--point", "151,-40"),
        ("mcc2026",),
        ("annual.nc", "--year", "2004"),
        ("daily.nc", "--point", "150,-40", "--climatology", "climatology.nc"),
        ("daily.csv",),
    ]:
        assert picture(old, *arguments) == picture(tmp_path, *arguments)


def test_no_public_struct_ends_in_padding():
    """A new field there would share its bytes with an old program's garbage."""

    def padded(header):
        command = [os.environ.get("CC", "cc"), "-Wpadded", "-fsyntax-only", "-x", "c", header]
        environment = {**os.environ, "LC_ALL": "C"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return [line for line in done.stderr.splitlines() if "to alignment boundary" in line]

    tests = Path(__file__).parents[1]
    assert padded(tests / "compatibility/0.1.0/include/seaheat.h") != []
    headers = sorted((tests.parent / "include").glob("*.h"))
    assert headers
    assert [line for header in headers for line in padded(header)] == []


def copy_with(source, target, **changes):
    """With other global attributes. None drops one."""
    shutil.copy(source, target)
    with netCDF4.Dataset(target, "a") as file:
        for name, value in changes.items():
            file.delncattr(name) if value is None else file.setncattr(name, value)


def test_a_later_format_is_refused(seaheat, tmp_path):
    old = RELEASES[0]
    copy_with(old / "climatology.nc", tmp_path / "later.nc", seaheat_format_version=2)
    shutil.copytree(old / "mcc2026", tmp_path / "folder")
    copy_with(old / "mcc2026/0603.nc", tmp_path / "folder/0603.nc", seaheat_format_version=2)
    for given, blamed in [("later.nc", "later.nc"), ("folder", "folder/0603.nc")]:
        detect = ("detect", old / "input.nc", "--climatology", given, "--events", "found.csv")
        for job, code in [(detect, 1), (("compare", old / "climatology.nc", given), 2)]:
            assert f"{blamed}: has seaheat_format_version 2" in seaheat(*job, code=code).stderr
    assert not (tmp_path / "found.csv").exists()


@pytest.mark.parametrize("name", ["climatology.nc", "annual.nc", "daily.nc"])
def test_a_result_is_drawn_without_its_title_but_not_in_a_later_format(
    cairo, seaheat, tmp_path, name
):
    def picture(**changes):
        copy_with(RELEASES[0] / name, tmp_path / name, **changes)
        seaheat("plot", name, "--dpi", 36, "-o", "p.png")
        return (tmp_path / "p.png").read_bytes()

    assert picture() == picture(title=None, seaheat_format_version=None)
    copy_with(RELEASES[0] / name, tmp_path / name, seaheat_format_version=2)
    refusal = seaheat("plot", name, "-o", "p.png", code=1).stderr
    assert f"{name}: has seaheat_format_version 2" in refusal


def test_the_title_decides_between_results(cairo, seaheat, tmp_path):
    shutil.copy(RELEASES[0] / "annual.nc", tmp_path)
    with netCDF4.Dataset(tmp_path / "annual.nc", "a") as file:
        for name in ("anomaly", "category"):
            file.createVariable(name, "f8", file["days"].dimensions)[:] = 1
    seaheat("plot", "annual.nc", "--year", 2004, "--dpi", 36, "-o", "p.png")


def test_input_that_has_kept_a_results_title_is_read(seaheat, tmp_path):
    (tmp_path / "in").mkdir()
    title = "Daily climatology and percentile thresholds"
    copy_with(RELEASES[0] / "input.nc", tmp_path / "in/sst.nc", title=title)
    seaheat("inspect", "in")
