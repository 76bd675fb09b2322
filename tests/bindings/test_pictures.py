"""Results in Python give the pictures that the command draws of their files."""

import html
import pickle
import subprocess

import numpy as np
import pytest
import xarray as xr

import seaheat


@pytest.fixture
def draw(build, path, tmp_path):
    def run(*arguments):
        subprocess.run([build / "bin/seaheat", *arguments], cwd=tmp_path, check=True)

    asked = subprocess.run(
        [build / "bin/seaheat", "plot", path, "-o", "x.png"], cwd=tmp_path, capture_output=True
    )
    if b"cairo" in asked.stderr:
        pytest.skip("built without cairo")
    run("climatology", path, "-q", "-o", "saved.nc")
    run("detect", path, "-q", "--climatology=saved.nc", "--annual=annual.nc", "--daily=daily.nc")

    def picture(*arguments):
        run("plot", *arguments, "-q", "--dpi=50", "-o", "expected.png")
        return (tmp_path / "expected.png").read_bytes()

    return picture


def test_maps_and_series(draw, sst, path, tmp_path):
    point = float(sst.lon[1]), float(sst.lat[0])
    at_point = "--point={},{}".format(*point)
    title = "--a $(title) <b>"
    for source in (sst, path):
        found = pickle.loads(pickle.dumps(seaheat.detect(source, annual=True, daily=True)))
        ours = found.plot(year=2002, range=(-1, 90), title=title, dpi=50)
        assert ours.data == draw("annual.nc", "--year=2002", "--range=-1,90", f"--title={title}")
        ours = found.plot(part="daily", point=point, period=sst.time[[31, 364]], dpi=50)
        period = "--period=2001-02-01:2001-12-31"
        assert ours.data == draw("daily.nc", at_point, period, "--climatology=saved.nc")
    ours = found.daily.seaheat.plot(day=sst.time[400], dpi=50)
    assert ours._repr_png_()[0] == draw("daily.nc", "--day=2002-02-05")
    assert seaheat.plot(seaheat.climatology(sst), dpi=50).data == draw("saved.nc")
    assert "<svg" in seaheat.plot(tmp_path / "annual.nc", tmp_path / "ours.svg")._repr_svg_()
    assert (tmp_path / "ours.svg").exists()


def test_the_results_of_a_series(draw, sst):
    series = sst[:, 0, 1].to_series()
    alone = xr.DataArray(series)
    for part in ("annual", "daily"):
        ours, theirs = (seaheat.detect(own, **{part: True}).plot(dpi=50) for own in (series, alone))
        assert ours == theirs
    ours, theirs = (seaheat.plot(seaheat.climatology(own), dpi=50) for own in (series, alone))
    assert ours == theirs


def test_the_days_of_one_level_or_of_all(draw, sst):
    deep = xr.concat([sst, sst - 1], xr.DataArray([0.0, 50], dims="depth", name="depth"))
    deep = deep.transpose("time", ...).assign_coords(depth=deep.depth.assign_attrs(units="m"))
    point = float(sst.lon[1]), float(sst.lat[0])
    grid, cell = (seaheat.detect(own, daily=True) for own in (deep, deep[..., 0, 1]))
    for level in ("all", 1):
        assert grid.plot(level=level, point=point, dpi=50) == cell.plot(level=level, dpi=50)


def test_data_that_changed_in_place_are_not_drawn(draw, sst):
    series = sst[:, 0, 1].copy()
    found = seaheat.detect(series, daily=True)
    series += 3
    with pytest.raises(seaheat.InputError, match="have changed"):
        found.plot()


def test_trends_are_drawn_with_their_own_years(draw, sst, tmp_path):
    def text(result, **flags):
        return seaheat.plot(result, tmp_path / "ours.svg", **flags).data.decode()

    days = np.arange("2000-07-01", "2010-03-02", dtype="M8[D]").astype("M8[ns]")
    values = 15 + np.arange(days.size) / 2000 + np.sin(np.arange(days.size) / 9)
    sea = (xr.DataArray(values, {"time": days}) + 0 * sst.isel(time=0, drop=True)).rename("sst")
    annual = seaheat.detect(sea).annual
    assert "2001\u20132009<" in text(annual, var="days_trend")
    assert "2005\u20132009<" in text(seaheat.detect(sea, moving=5), var="days_mean")
    winters = seaheat.detect(sea, season="12-01:02-28")
    assert "2001\u20132010 (season 12-01:02-28)<" in text(winters, var="days_mean")
    bars = {"point": (float(sst.lon[1]), float(sst.lat[0])), "significance": 0.9}
    assert "Trend" in text(annual, **bars)
    for years in (slice(2004, None), slice(2006)):
        assert "Trend" not in text(annual.sel(year=years), **bars)
        assert "2005<" in text(annual.sel(year=years), year=2005)
        with pytest.raises(seaheat.InputError, match="lacks some of the years"):
            text(annual.sel(year=years), var="days_trend")


def test_mistakes_are_named(draw, sst):
    found = seaheat.detect(sst)
    for job, kind, cause in (
        (lambda: found.plot(part="daily"), seaheat.UsageError, "only .'events', 'annual'."),
        (lambda: seaheat.plot(found.annual.isel(year=1)), seaheat.UsageError, "cut to one year"),
        (lambda: found.plot(colour_map="jet"), seaheat.UsageError, "`colour_map`"),
        (lambda: found.plot(year=1950), seaheat.InputError, "^the result: has no such year"),
        (lambda: seaheat.detect(sst.values, start="2001-01-01").plot(), TypeError, "is a dict"),
    ):
        with pytest.raises(kind, match=cause):
            job()


def test_a_notebook_shows_text_as_text(draw, sst):
    name = "<script>"
    found = seaheat.detect(sst.assign_coords(cruise=name))
    page = found._repr_html_()
    assert name not in page and html.escape(name) in page
    assert f"{found.report['events']} events" in page and "data:image/png" in page
    assert "<img" not in seaheat.detect(sst.values, start="2001-01-01")._repr_html_()
