import subprocess

import xarray as xr

import seaheat


def test_a_program_gets_what_python_gets(fortran, build, path, tmp_path):
    (tmp_path / "sst.nc").symlink_to(path)
    printed = subprocess.check_output(build / "bin/fortran_user", cwd=tmp_path, text=True)
    assert printed.splitlines() == [
        *("0", "0", "92", "0"),
        "6 cells of 12.50",
        "1 cells of 7.25",
        "the array's values are NULL, or not aligned for their type",
        *("a warning", "F"),
        *("1 cells of 12.00", " 1 2 1 1", "1 cells of 16.00"),
    ]
    summer = seaheat.climatology(path, preset="mcc2026", baseline=(2001, 2004))
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "climatology.nc"), summer)
    events = seaheat.detect(path, events=True, min_duration=2).events
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "events.nc"), events)
