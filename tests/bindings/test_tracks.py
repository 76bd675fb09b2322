"""Coverage, tracks and the latest day of an array are those of its file."""

import numpy as np
import pytest
import xarray as xr
from test_identical import assert_same
from test_space import write_sea

import seaheat

PARTS = "daily", "coverage", "tracks", "objects", "labels", "latest"
ASKED = dict.fromkeys(PARTS, True) | {"min_duration": 3}


@pytest.fixture
def path(tmp_path):
    write_sea(tmp_path / "in.nc", kind="f8")
    return tmp_path / "in.nc"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"overlap": "touch", "neighbours": 4, "cold": True, "period": "2002-01-01:2002-12-31"},
        {"region": (100, 260, -40, 60), "min_area": 1e6},
    ],
)
def test_a_data_array_gives_what_its_file_does(path, options):
    ours = seaheat.detect(xr.load_dataset(path), **ASKED, **options)
    theirs = seaheat.detect(path, **ASKED, **options)
    assert ours.report["tracks"] == theirs.tracks.sizes["track"] > 0
    for part in PARTS:
        assert_same(getattr(ours, part), getattr(theirs, part))


def test_a_daily_result_is_tracked_later(path):
    found = seaheat.detect(xr.load_dataset(path), **ASKED)
    later = seaheat.track(found.daily, objects=True, labels=True)
    assert later.tracks is None
    xr.testing.assert_equal(later.objects, found.objects)
    xr.testing.assert_equal(later.labels, found.labels)


def test_a_plain_array_needs_its_places(path):
    sea = xr.load_dataset(path)
    places = {"latitudes": sea.lat.values, "longitudes": sea.lon.values}
    found = seaheat.detect(sea.sst.values, start="2001-01-01", **ASKED, **places)
    expected = seaheat.detect(sea, **ASKED)
    np.testing.assert_array_equal(found.labels["label"], expected.labels.label)
    np.testing.assert_array_equal(found.coverage["fraction"], expected.coverage.fraction)
    assert list(found.objects["parents"]) == list(expected.objects.parents.values)
    for part, cause in ("coverage", "areas"), ("tracks", "no grid"):
        with pytest.raises(seaheat.InputError, match=cause):
            seaheat.detect(sea.sst.values, start="2001-01-01", **{part: True})


def test_named_areas_count_in_their_units(path):
    sea = xr.load_dataset(path).fillna(10)
    sea["size"] = ("lat", "lon"), np.full((9, 70), 2.5), {"units": "km^2"}
    sea.sst.attrs["cell_measures"] = "area: size"
    assert set(seaheat.detect(sea, coverage=True).coverage.area_valid.values) == {2.5 * 9 * 70}
    for sea["size"].attrs in {"units": "acre"}, {}:
        with pytest.raises(seaheat.InputError, match="m2 or km2"):
            seaheat.detect(sea, coverage=True)


def test_an_update_keeps_files(path, tmp_path):
    seaheat.climatology(path, tmp_path / "c.nc")
    seaheat.detect(path, tmp_path / "c.nc", latest=tmp_path / "n.nc", update=True)
    again = seaheat.detect(path, tmp_path / "c.nc", latest=tmp_path / "n.nc", update=True)
    assert again.report["days"] == 60
    with pytest.raises(TypeError, match="keeps files"):
        seaheat.detect(path, tmp_path / "c.nc", latest=True, update=True)


def test_a_slope_in_other_units_is_refused(path):
    sea = xr.load_dataset(path)
    curves = seaheat.climatology(sea, detrend=True)
    curves.slope.attrs["units"] = "K year-1"
    assert seaheat.detect(sea, curves).report["events"] > 0
    curves.slope.attrs["units"] = "degF year-1"
    with pytest.raises(seaheat.InputError, match="slope is in"):
        seaheat.detect(sea, curves)


@pytest.mark.parametrize("axes", [["lat"], ["lon"], ["lat", "lon"]])
@pytest.mark.parametrize("gaps", [{}, {"lat": [1, 2, 3], "lon": [10, 40, 41, 66, 67, 68]}])
def test_bounds_count_as_in_the_file(path, tmp_path, axes, gaps):
    sea = xr.load_dataset(path).drop_isel(gaps)
    for axis in axes:
        sea[f"{axis}_bounds"] = (axis, "ends"), sea[axis].values[:, None] + [-0.5, 1]
        sea[axis].attrs["bounds"] = f"{axis}_bounds"
    sea.to_netcdf(bounded := tmp_path / "bounded.nc")
    for options in {}, {"region": (20, 100, 0, 50)}:
        expected = seaheat.detect(bounded, coverage=True, **options).coverage.area_valid
        for source in sea, xr.load_dataset(bounded).sst:
            found = seaheat.detect(source, coverage=True, **options).coverage.area_valid
            np.testing.assert_allclose(found, expected, 1e-9)


def test_a_data_array_without_its_files_areas_is_refused(path, tmp_path):
    sea = xr.load_dataset(path)
    sea["size"] = ("lat", "lon"), np.ones((9, 70))
    sea.sst.attrs["cell_measures"] = "area: size"
    sea.to_netcdf(tmp_path / "measured.nc")
    parted = xr.load_dataset(tmp_path / "measured.nc").sst
    for options in {"tracks": True}, {"area_mean": True}:
        with pytest.raises(seaheat.InputError, match="parted from its areas"):
            seaheat.detect(parted, **options)
    assert seaheat.detect(parted, daily=True).daily.category.max() >= 1
