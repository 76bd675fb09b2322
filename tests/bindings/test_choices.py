"""Regions, sites, levels and members from Python."""

import json

import numpy as np
import pytest
import xarray as xr

import seaheat


@pytest.fixture
def ensemble(sst, tmp_path):
    depth = xr.DataArray([0.5, 50], dims="depth", attrs={"units": "m"})
    levels = xr.concat([sst, sst - 3], "depth").assign_coords(depth=depth)
    members = xr.concat([levels, levels * 1.1], "member").assign_coords(member=["a", "b"])
    members = members.transpose("time", ...).assign_attrs(sst.attrs)
    members.to_netcdf(tmp_path / "ensemble.nc")
    return members


@pytest.mark.parametrize("made_of", ["all", "one member"])
def test_files_and_xarray_keep_the_same_layers(ensemble, tmp_path, made_of):
    path = tmp_path / "ensemble.nc"
    member = None if made_of == "all" else 1
    from_file = seaheat.climatology(path, level="all", member=member)
    from_array = seaheat.climatology(ensemble if member is None else ensemble[:, 1], level="all")
    np.testing.assert_array_equal(from_file.threshold, from_array.threshold)
    found = [
        seaheat.detect(source, curves, level="all", daily=True, events=True, min_duration=2)
        for source in (path, ensemble)
        for curves in (from_file, from_array)
    ]
    assert found[0].daily.anomaly.dims == ("time", "member", "depth", "lat", "lon")
    for other in found[1:]:
        xr.testing.assert_equal(other.daily.anomaly, found[0].daily.anomaly)
        for name in ("cell", "member", "depth"):
            np.testing.assert_array_equal(other.events[name], found[0].events[name])


def test_regions_and_sites_of_files(path, sst, tmp_path):
    (sites := tmp_path / "sites.csv").write_text("name,lon,lat\nb,3,2\na,0.1,1\n")
    curves = seaheat.climatology(path, sites=sites)
    expected = seaheat.climatology(sst).threshold[:, 1, 0]
    np.testing.assert_array_equal(curves.threshold.sel(site="a"), expected)
    found = seaheat.detect(path, curves, sites=sites, annual=True).annual
    np.testing.assert_allclose(found.distance_km, [0, 11.118], atol=1e-3)

    ring = [[0, 1], [2, 1], [2, 2], [0, 2]]
    (regions := tmp_path / "r.json").write_text(
        json.dumps({"type": "Polygon", "coordinates": [ring]})
    )
    mean = seaheat.climatology(path, regions=regions, area_mean=True)
    expected = seaheat.climatology(sst[:, 1, :2].mean("lon"))["mean"]
    np.testing.assert_allclose(mean["mean"].sel(region="1"), expected)
    with pytest.raises(seaheat.InputError, match="not of this area's mean"):
        seaheat.detect(sst, mean, area_mean=True)


def test_what_is_refused(path, sst):
    with pytest.raises(seaheat.UsageError, match="an index or 'all'"):
        seaheat.climatology(path, level="top")
    for keyword in ("regions", "sites", "member"):
        with pytest.raises(TypeError, match="is for files"):
            seaheat.climatology(sst, **{keyword: 0})
