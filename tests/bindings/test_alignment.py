"""Each cell is judged by its own climatology, or the job is refused."""

import numpy as np
import pytest
import xarray as xr

import seaheat


@pytest.fixture
def sea(sst):
    """Across the prime meridian, with every cell at another temperature."""
    values = sst.values + np.arange(12).reshape(3, 4) / 4
    coords = {"time": sst.time.values, "lat": [50, 50.3, 50.6], "lon": [-0.6, -0.3, 0, 0.3]}
    return xr.DataArray(values, coords, sst.dims, "sst", {"units": "degC"})


def anomalies(data, climatology=None):
    return seaheat.detect(data, climatology, daily=True).daily.anomaly.values


def assert_fits(data, climatology):
    np.testing.assert_allclose(anomalies(data, climatology), anomalies(data), atol=1e-9)


def assert_refused(data, climatology, cause):
    with pytest.raises(seaheat.InputError, match=cause):
        seaheat.detect(data, climatology)


def test_any_order_names_and_longitudes(sea, tmp_path):
    sea.to_netcdf(tmp_path / "sea.nc")
    seaheat.climatology(tmp_path / "sea.nc", tmp_path / "saved.nc")
    saved = xr.load_dataset(tmp_path / "saved.nc")
    eastward = saved.assign_coords(lon=(saved.lon % 360).astype("f4"))
    for climatology in (
        *(tmp_path / "saved.nc", xr.load_dataset(tmp_path / "saved.nc", mask_and_scale=False)),
        *(eastward, eastward.sortby("lon"), saved.expand_dims("level")),
        saved.transpose("lon", ...).isel(lat=[2, 0, 1]),
        saved.rename(lat="latitude", lon="longitude").isel(latitude=slice(None, None, -1)),
        saved.assign_coords(lat=("lat", np.radians(saved.lat.values), {"units": "radians"})),
    ):
        assert_fits(sea, climatology)
    assert_fits(sea.assign_coords(lon=sea.lon % 360).sortby("lon"), saved)


def test_any_part_of_the_grid(sea):
    saved = seaheat.climatology(sea)
    stations = sea.isel(lat=xr.Variable("at", [2, 0, 2]), lon=xr.Variable("at", [1, 3, 0]))
    for part in (sea.where(sea.lon > -0.5, drop=True), sea[:, 1], sea[:, 2, 1], stations):
        assert_fits(part, saved)
    assert_fits(stations[:, ::-1], seaheat.climatology(stations))


def test_other_cells_are_refused(sea):
    saved = seaheat.climatology(sea)
    assert_refused(sea, saved.assign_coords(lon=saved.lon + 0.15), "coordinate 'lon'")
    assert_refused(sea, saved.isel(lon=[0, 1]), "coordinate 'lon'")
    assert_refused(sea, saved.isel(lon=[0, 0, 1, 2, 3]), "tell the climatology's cells apart")
    assert_refused(sea, saved.drop_vars("lon").isel(lon=[0, 1]), "must be on")
    assert_refused(sea, saved.drop_vars("lon"), "only one of")
    assert_refused(sea.drop_vars("lat"), saved, "only one of")
    assert_refused(sea, saved.drop_vars("mean"), "needs `mean`")


def test_curvilinear_grids_and_named_stations(sea):
    lon, lat = np.meshgrid(sea.lon, sea.lat)
    bare = xr.DataArray(sea.values, {"time": sea.time}, ("time", "y", "x"))
    curved = bare.assign_coords(nav_lat=(("y", "x"), lat + lon / 9), nav_lon=(("y", "x"), lon))
    saved = seaheat.climatology(curved).rename(nav_lat="lat", nav_lon="lon")
    assert_fits(curved[:, ::-1], saved)
    assert_refused(curved[:, [1, 0, 2]], saved, "coordinate 'nav_lat'")
    named = bare[:, 0].assign_coords(x=["pier", "reef", "bay", "cape"])
    assert_fits(named.sortby("x")[:, 1:], seaheat.climatology(named))


def test_levels(sea, tmp_path):
    depth = xr.DataArray([0.5, 50], dims="depth", attrs={"units": "m"})
    model = xr.concat([sea, sea - 3], "depth").assign_coords(depth=depth)
    model.transpose("time", ...).to_netcdf(tmp_path / "model.nc")
    assert_fits(model[1], seaheat.climatology(model))
    for deep in (
        seaheat.climatology(model[1]),
        seaheat.climatology(model[1:]).rename(depth="lev"),
    ):
        assert_fits(model[1], deep)
        assert_refused(model[0], deep, "coordinate 'depth'")
        assert_refused(model[0, :, 0, 0].assign_coords(lat=50.01), deep, "coordinate 'depth'")


def test_levels_of_files(sea, tmp_path):
    depth = xr.DataArray([50.0, 5000], dims="z_t", attrs={"units": "centimeters"})
    model = xr.concat([sea, sea - 3], "z_t").assign_coords(z_t=depth)
    model.transpose("time", ...).to_netcdf(path := tmp_path / "model.nc")
    deep = seaheat.climatology(path, level=1)
    assert_fits(model[1], deep)
    assert_refused(model[0], deep, "level at 50, but this job reads the level at 0.5")
    assert_refused(sea, deep, "level at 50, but this job reads the sea's surface")
    with pytest.raises(seaheat.InputError, match="level at 50"):
        seaheat.detect(path, seaheat.climatology(model[1]), level=0)


def test_another_quantity_is_refused(sea):
    air = sea.rename("tas")
    assert_fits(air, seaheat.climatology(air))
    assert_refused(air, seaheat.climatology(sea), "another quantity")
    assert_refused(sea, seaheat.climatology(sea.rename("sst_anomaly")), "another quantity")
    other = seaheat.climatology(sea.values, start="2001-01-01", quantity="other")
    with pytest.raises(seaheat.InputError, match="another quantity"):
        seaheat.detect(sea.values, other, start="2001-01-01")


def test_a_buoy_takes_the_nearest_sea_cell(sea, tmp_path):
    saved = seaheat.climatology(sea)
    assert np.isnan(sea[:, 1, 2]).all()
    buoy = sea[:, 1, 3].assign_coords(lat=50.31, lon=0.1)
    assert_fits(buoy, saved)
    assert_fits(buoy, saved.isel(lat=1, lon=3))
    assert_refused(buoy.assign_coords(lat=52), saved, "no sea cell within 100 km")
    sea.to_netcdf(tmp_path / "sea.nc")
    assert_refused(buoy, seaheat.climatology(tmp_path / "sea.nc", area_mean=True), "area's mean")


def test_other_units_are_converted_and_stale_ones_refused(sea):
    kelvin = seaheat.climatology((sea + 273.15).assign_attrs(units="K"))
    for data in (sea, sea + 0, sea + 273.15, (1.8 * sea + 32).assign_attrs(units="degF")):
        assert_fits(data, kelvin)
    assert_fits(sea + 273.15, seaheat.climatology(sea + 0))
    assert_fits(sea, seaheat.climatology(sea + 273.15))
    with xr.set_options(keep_attrs=True):
        stale = kelvin - 273.15
    assert_refused(sea, stale, "units")
    stale["mean"].attrs["units"] = "degC"
    assert_refused(sea, stale, "differ in their units")
