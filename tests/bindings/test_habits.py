"""What users of xarray do by habit."""

import shutil

import numpy as np
import pytest
import xarray as xr
from archives import days_from, packed, temperatures, write

import seaheat


@pytest.fixture(scope="module")
def icy(tmp_path_factory):
    """Packed as OISST is, with one cell of land and one that stays at -1.8 °C."""
    days = days_from((2001, 1, 1), 730)
    values = temperatures(days) + 4 * np.sin(np.arange(len(days)) / 7)[:, None, None]
    values[:, 0, :2] = -1.8, np.nan
    stored, attributes, _ = packed(values)
    attributes |= {"scale_factor": np.float32(0.01), "add_offset": np.float32(0)}
    return write(tmp_path_factory.mktemp("icy") / "sst.nc", days, stored, attributes=attributes)


def test_unpacked_values_give_the_bits_of_their_file(icy):
    sst = xr.load_dataset(icy).sst
    assert sst.dtype == np.float32
    expected = seaheat.climatology(icy, percentile=60)
    for form in (sst, sst.chunk(time=100), sst[::-1], sst.transpose("lat", "lon", "time")):
        xr.testing.assert_equal(seaheat.climatology(form, percentile=60), expected)
    events = seaheat.detect(sst, expected).events
    assert events.cell.min() == 2
    np.testing.assert_array_equal(
        events.rate_onset, seaheat.detect(icy, expected).events.rate_onset
    )


@pytest.mark.parametrize("value", [20.004, 400, -9.99])
def test_values_that_were_changed_are_not_packed_again(icy, value):
    """One between two integers, one beyond them all, and that of the fill."""
    sst = xr.load_dataset(icy).sst
    sst[:, 0, 0] = value
    assert (seaheat.climatology(sst).threshold[:, 0, 0] == np.float32(value)).all()


def test_events_of_mere_rounding_draw_a_warning(icy):
    rounded = xr.load_dataset(icy).sst.where(True)
    rounded.encoding.clear()
    with pytest.warns(seaheat.SeaheatWarning, match="1 events pass their threshold only by"):
        assert seaheat.detect(rounded, seaheat.climatology(icy), annual=True).events is None


def test_arithmetic_on_packed_values_is_refused(icy):
    stored = xr.load_dataset(icy, mask_and_scale=False).sst
    with xr.set_options(keep_attrs=True), pytest.raises(ValueError, match="computed from packed"):
        seaheat.climatology(stored * 0.01)


def test_packed_files_that_were_joined_draw_a_warning(icy):
    stored = xr.load_dataset(icy, mask_and_scale=False).sst
    later = stored.assign_coords(time=stored.time + np.timedelta64(730, "D"))
    joined = xr.concat([stored, later], "time")
    joined.time.encoding = stored.time.encoding  # which old versions of xarray drop
    with pytest.warns(seaheat.SeaheatWarning, match="joined from several files"):
        seaheat.climatology(joined)


def test_a_fill_that_int16_cannot_hold_marks_nothing(icy):
    sst = xr.load_dataset(icy).sst
    sst.encoding["_FillValue"] = 1e37
    stored = xr.load_dataset(icy, mask_and_scale=False).sst.assign_attrs(missing_value=1e37)
    for form in (sst, stored):
        xr.testing.assert_equal(seaheat.climatology(form), seaheat.climatology(icy))


def test_any_way_to_name_files(path, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    own = shutil.copy(path, tmp_path / "sst[1].nc")
    for source in (own, {own}, tmp_path.glob("sst*"), "~/sst*.nc", [tmp_path / "**/sst*"]):
        assert seaheat.climatology(source, "~/saved.nc")["days"] == 1461
    assert seaheat.detect(own, "~/saved.nc", events="~/events.csv").report["events"] > 0
    assert (tmp_path / "events.csv").exists()


def test_bounds_that_open_mfdataset_gave_a_time_are_no_candidates(sst):
    dataset = sst.to_dataset(name="water").assign(edges=sst.isel(lon=[0, 1]).rename(lon="two"))
    dataset.lat.attrs["bounds"] = "edges"
    assert seaheat.climatology(dataset).input_variable == "water"


def test_dates_may_be_xarrays_own(sst):
    report = seaheat.detect(sst.values, start=sst.time[0], period=sst.time[[31, 364]]).report
    assert (report["first_day"], report["last_day"]) == ("2001-02-01", "2001-12-31")


def test_a_quantile_draws_a_warning(sst):
    with pytest.warns(seaheat.SeaheatWarning, match="runs from 0 to 100"):
        seaheat.climatology(sst, percentile=0.9)


def test_mistakes_are_named(sst, path, tmp_path):
    for job, cause in (
        (lambda: seaheat.climatology(None), "not NoneType"),
        (lambda: seaheat.climatology(path, (1991, 2020)), "settings are keywords"),
        (lambda: seaheat.climatology(path, var=3), "var cannot be 3"),
        (lambda: seaheat.climatology(path, region=(1, 2)), "west, east, south, north"),
        (lambda: seaheat.climatology(sst, daily_mean=True), "resample"),
        (lambda: seaheat.detect(path, {}), "a path, or a Dataset"),
        (lambda: seaheat.detect(sst, tmp_path), "serves only files"),
        (lambda: seaheat.detect(sst, period=(2001, 2002)), "period is .2001, 2002., but"),
    ):
        with pytest.raises((TypeError, ValueError), match=cause):
            job()
