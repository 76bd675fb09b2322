"""Regions, points, area means and daily means give an array the bits that they give its file."""

import numpy as np
import pytest
import xarray as xr
from test_identical import assert_same

import seaheat

LATITUDES = np.array([-60.6, -60, -58.5, -58])
LONGITUDES = np.arange(0.0, 360, 40)
OPTIONS = {
    "region": {"region": (70, 210, -60.5, -58.2)},
    "seam": {"region": (270, 410, -60.5, -50), "fill_gaps": 2},
    "land": {"point": (121, -60.1)},
    "mean": {"area_mean": True},
    "part's mean": {"area_mean": True, "region": (270, 410, -60.5, -50)},
}


def ocean(steps_a_day=1):
    random = np.random.default_rng(1)
    steps = np.arange(730 * steps_a_day)
    shape = (LATITUDES.size, LONGITUDES.size)
    values = 15 + 2 * np.sin(steps[:, None, None] / steps_a_day / 6 + random.uniform(0, 6, shape))
    values += random.normal(0, 0.3, values.shape)
    values[random.random(values.shape) < 0.02] = np.nan
    values[:, 1, 3] = 0
    values[77, 2, 0] = -999
    times = np.datetime64("2001-01-01", "ns") + steps * np.timedelta64(24 // steps_a_day, "h")
    coords = {"time": times, "lat": LATITUDES, "lon": LONGITUDES}
    return xr.DataArray(values.astype("f4"), coords, name="sst", attrs={"units": "degC"})


def curvilinear(sst):
    lat, lon = xr.broadcast(sst.lat, sst.lon)
    places = {"lat": (("y", "x"), (lat + lon / 500).values), "lon": (("y", "x"), lon.values)}
    return sst.rename(lat="y", lon="x").drop_vars(["y", "x"]).assign_coords(places)


def stations(sst):
    listed = sst.stack(station=("lat", "lon")).reset_index("station")
    areas = xr.Variable("station", 1.0 + np.arange(listed.station.size))
    return listed.assign_attrs(cell_measures="area: size").to_dataset().assign(size=areas)


GRIDS = {
    "axes": lambda sst: sst,
    "swapped": lambda sst: sst.transpose("lon", "lat", "time"),
    "curvilinear": curvilinear,
    "stations": stations,
}


def assert_like_file(data, path, options):
    data.to_netcdf(path)
    rules = {"events": True, "annual": True, "daily": True, "min_duration": 2, **options}
    curves = seaheat.climatology(data, **options)
    ours, theirs = seaheat.detect(data, curves, threads=3, **rules), seaheat.detect(path, **rules)
    assert ours.events.sizes["event"] > 0
    assert ours.report["marker_values"] == theirs.report["marker_values"]
    for own, expected in (
        (curves, seaheat.climatology(path, **options)),
        (seaheat.detect(data, **rules).annual, theirs.annual),
    ):
        expected.attrs.pop("cell_diagonal", None)
        expected.attrs["input_files"] = 1
        if "lon" in expected.variables:  # which a file renumbers across the seam
            expected["lon"] = expected.lon.variable % 360
        assert_same(own, expected)
    for name in ("cell", "duration", "intensity_cumulative"):
        assert np.array_equal(ours.events[name], theirs.events[name])
    assert np.array_equal(ours.daily.anomaly, theirs.daily.anomaly, equal_nan=True)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("options", ["seam", "land", "part's mean"])
def test_selections(tmp_path, grid, options):
    assert_like_file(GRIDS[grid](ocean()), tmp_path / "sst.nc", OPTIONS[options])


@pytest.mark.parametrize("options", [{}, OPTIONS["part's mean"]])
def test_daily_means(tmp_path, options):
    sst = ocean(4).drop_isel(time=[401, 402, 800])
    shuffled = sst.isel(time=np.random.default_rng(0).permutation(sst.time.size))
    assert_like_file(shuffled, tmp_path / "sst.nc", options | {"daily_mean": True})


def test_arrays_without_labels():
    sst = ocean()
    places = {"start": "2001-01-01", "latitudes": LATITUDES, "longitudes": LONGITUDES}
    for options in OPTIONS.values():
        ours = seaheat.climatology(sst.values, **places, **options)
        expected = seaheat.climatology(sst, **options).threshold
        assert np.array_equal(ours.threshold, expected, equal_nan=True)
    assert seaheat.climatology(sst.values, **places, point=(81, -58)).report["window"] == [[3], [2]]


def test_refusals():
    sst = ocean()
    start = {"start": "2001-01-01"}
    for source, options, cause in (
        (sst.values, {**start, "point": (0, 0)}, "no latitude and longitude, which `point`"),
        (sst.values, {**start, "area_mean": True}, "give their `areas`"),
        (sst.values, {**start, "area_mean": True, "areas": [1, 2]}, "shape"),
        (sst, {"region": (0, 10, 0, 10)}, "no cell in the region"),
        (sst, {"point": (0, -60), "area_mean": True}, "cannot be combined"),
        (sst.expand_dims(depth=[0, 5]), {"area_mean": True}, "select one level"),
    ):
        with pytest.raises(ValueError, match=cause):
            seaheat.climatology(source, **options)
    with pytest.raises(seaheat.InputError, match="not of this area's mean"):
        seaheat.detect(sst, seaheat.climatology(sst, area_mean=True), **OPTIONS["part's mean"])


def test_an_area_mean_serves_only_its_own_cells(tmp_path):
    sst = ocean(5)
    sst = sst.assign_coords(time=sst.time[0].values + np.arange(sst.time.size).astype("m8[D]"))
    sst.to_netcdf(path := tmp_path / "sst.nc")
    mean = {"area_mean": True}
    reef = {"baseline": (2001, 2010), "reference_year": 2005, **mean}
    days = {"period": ("2002-03-01", "2002-03-09"), "daily": True, **mean}
    expected = seaheat.detect(sst, **days).daily.anomaly
    for maker in (sst, path):
        curves, stress = seaheat.climatology(maker, **mean), seaheat.coral(maker, **reef).annual
        for user in (sst, sst.isel(lat=slice(None, None, -1)), path):
            np.testing.assert_allclose(seaheat.detect(user, curves, **days).daily.anomaly, expected)
            assert seaheat.coral(user, mmm=stress, **mean).annual.mmm == stress.mmm
        for other in (sst.isel(lat=[0, 1]), sst.where(sst.lon < 200)):
            with pytest.raises(seaheat.InputError, match="is of other cells"):
                seaheat.detect(other, curves, **mean)
            with pytest.raises(seaheat.InputError, match="is of other cells"):
                seaheat.coral(other, mmm=stress, **mean)
    places = {"start": "2001-01-01", "latitudes": LATITUDES, "longitudes": LONGITUDES, **mean}
    with pytest.raises(seaheat.InputError, match="is of other cells"):
        curves = seaheat.climatology(sst.values, **places)
        seaheat.detect(sst.values, curves, region=(70, 210, -60.5, -58.2), **places)


def test_a_result_records_its_keywords_and_saved_files(tmp_path):
    sst = ocean()
    seaheat.climatology(sst).to_netcdf(saved := tmp_path / "saved.nc")
    made = seaheat.detect(sst, saved, missing=-999, valid_range=(5, 25)).annual.attrs
    assert (made["climatology_file"], made["input_missing_values"]) == (str(saved), -999)
    assert list(made["input_valid_range"]) == [5, 25]
