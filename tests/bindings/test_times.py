"""Each step falls on the day that it has in a file."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import seaheat


def days_of(source, **options):
    report = seaheat.detect(source, **options).report
    return report["first_day"], report["last_day"]


WHOLE = "2001-01-01", "2004-12-31"


def with_bounds(path, to, calendar, offsets):
    """Stamped at midnight, with bounds at those offsets."""
    raw = xr.load_dataset(path, decode_cf=False)
    stamps = raw.time.values - 0.5 - offsets[0]
    raw["time"] = "time", stamps, raw.time.attrs | {"bounds": "edges", "calendar": calendar}
    raw["edges"] = ("time", "two"), stamps[:, None] + offsets
    raw.to_netcdf(to)
    return xr.load_dataset(to)


@pytest.mark.parametrize("calendar", ["standard", "julian"])
@pytest.mark.parametrize("offsets", [(-1, 0), (0, 1)])
def test_bounds_date_a_step(path, tmp_path, calendar, offsets):
    dataset = with_bounds(path, tmp_path / "sst.nc", calendar, offsets)
    for form in (tmp_path / "sst.nc", dataset, dataset.where(dataset.lon > 0), dataset.sst[::-1]):
        assert days_of(form) == WHOLE
    (tmp_path / "sst.nc").unlink()
    assert days_of(dataset) == WHOLE
    with pytest.raises(seaheat.InputError, match="bounds, 'edges', are lost"):
        days_of(dataset.sst)


def test_stamps_that_were_moved_are_not_moved_again(path, tmp_path):
    sst = with_bounds(path, tmp_path / "sst.nc", "standard", (-1, 0)).sst
    earlier = sst.time.values - np.timedelta64(1, "D")
    assert days_of(sst.assign_coords(time=earlier)) == WHOLE
    with pytest.raises(seaheat.InputError, match="are lost"):
        days_of(sst.assign_coords(time=("time", earlier, sst.time.attrs))[1:])


@pytest.mark.parametrize("zone", ["Australia/Sydney", "America/Lima"])
def test_a_stamp_belongs_to_the_day_of_its_zone(sst, zone):
    hour = "01:00" if "Sydney" in zone else "22:00"
    stamps = pd.date_range(f"2001-01-01 {hour}", periods=sst.time.size, tz=zone)
    zoned = sst.assign_coords(time=stamps)
    assert days_of(zoned) == WHOLE
    for dates in (stamps, pd.Series(stamps), zoned.time):
        assert days_of(sst.values, dates=dates) == WHOLE


def test_a_table_of_pandas_is_dated_by_its_index(sst):
    series = sst[:, 0, 0].to_series().drop(sst.time.values[100:200])
    assert days_of(series) == days_of(series.to_frame(), start="2001-01-01") == WHOLE
    with pytest.raises(seaheat.InputError, match="not the table's first date"):
        days_of(series, start="2001-02-01")


def test_doubtful_dates_are_refused(sst):
    dates = sst.time.values
    for options, cause in (
        ({"dates": np.ma.array(dates, mask=dates == dates[5])}, "dates is missing"),
        ({"dates": [pd.NaT, *pd.DatetimeIndex(dates[1:])]}, "dates is missing"),
        ({"start": "01-02-03"}, "not a date"),
        ({"dates": dates[0] + (dates - dates[0]) / 4}, "pass `daily_mean`"),
    ):
        with pytest.raises(ValueError, match=cause):
            days_of(sst.values, **options)
