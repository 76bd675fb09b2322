"""Files as their producers publish them."""

import json

import netCDF4
import numpy as np
import oracle
import pytest

TASMANIA = "data/long/tasmania_oisst_1982-2016.nc"


def expected(shared, name):
    with netCDF4.Dataset(shared / "expected" / name) as file:
        return np.stack([file[key][:].filled(np.nan) for key in ("mean", "threshold")], axis=1)


def test_hobday_equals_the_original_module(seaheat, shared, tmp_path):
    seaheat("climatology", shared / TASMANIA, "--baseline", "1983:2012", "-o", "out.nc")
    _, curves, _ = oracle.load(tmp_path / "out.nc")
    np.testing.assert_allclose(curves, expected(shared, "tasmania_hobday.nc"), rtol=0, atol=1e-9)


def test_mcc2026_equals_the_reference(seaheat, shared, tmp_path):
    flags = ["--baseline", "1983:2012", "--preset", "mcc2026"]
    seaheat("climatology", shared / TASMANIA, *flags, "-o", "out")
    curves = []
    for path in sorted((tmp_path / "out").iterdir()):
        with netCDF4.Dataset(path) as file:
            curves.append([file[key][:].filled(np.nan) for key in ("Climmean", "P90_sst")])
    np.testing.assert_allclose(curves, expected(shared, "tasmania_mcc2026.nc"), rtol=0, atol=1e-9)


def first_level(field):
    return field[0]


# The files, their variable, the flags that they need, and how a field becomes the result's grid.
ACCEPTED = [
    ("long/tasmania_*", "sst", [], None),
    ("long/oisst_short.nc", "oisst_short", [], None),
    ("long/newcds_sst_indonesia.nc", "sst", [], None),
    ("long/CanESM2_*", "tasmax", ["--var", "tasmax"], None),
    ("long/tas_day_EC-EARTH_*", "tas", [], None),
    ("formats/oisst_2003_2004.nc", "sst", [], None),
    ("formats/ncdcOisst21Agg_*", "sst", [], first_level),
    ("formats/coraltemp_point_*", "analysed_sst", [], None),
    ("formats/shb_METOFFICE-*", "analysed_sst", [], None),
    ("formats/oldcds_era5_2t_?.nc", "t2m", [], None),
    ("formats/oldcds_t2m_hourly.nc", "t2m", ["--daily-mean"], None),
    ("formats/tasmax_day_HadGEM2-*", "tasmax", ["--var", "tasmax"], None),
    ("formats/GLORYS_NA_2012.nc", "thetao", ["--level", "2"], lambda field: field[2]),
]


@pytest.mark.parametrize(("pattern", "name", "flags", "select"), ACCEPTED)
def test_accepted(seaheat, shared, tmp_path, pattern, name, flags, select, report):
    paths = sorted((shared / "data").glob(pattern))
    seaheat("climatology", *paths, *flags, "-o", "out.nc", "--report", "report.json")
    oracle.check(tmp_path / "out.nc", oracle.read(paths, name).map(select or np.asarray))
    assert report()["reader"] == "direct"
    seaheat("climatology", *paths, *flags, "-o", "library.nc", "--reader", "library")
    seaheat("compare", "out.nc", "library.nc")


@pytest.mark.parametrize(
    ("pattern", "name", "day", "select"),
    [
        ("oisst-avhrr-*", "sst", "09-01", first_level),
        ("oisst-avhrr-*", "sst", "10-25", first_level),
        ("2021010?.nc", "analysed_sst", "01-02", np.asarray),
    ],
)
def test_large_fields(seaheat, shared, tmp_path, pattern, name, day, select):
    paths = sorted((shared / "data/formats").glob(pattern))
    flags = ["--days", f"{day}:{day}", "--smooth", "0", "--half-window", "0", "--min-samples", "1"]
    seaheat("climatology", *paths, *flags, "-o", "out.nc")
    slots, curves, _ = oracle.load(tmp_path / "out.nc")
    (field,) = [v for date, v in oracle.read(paths, name).fields.items() if date[1:] == slots[0]]
    np.testing.assert_allclose(curves[0], [select(field)] * 2, rtol=0, atol=1e-9)


def test_curvilinear_with_a_packed_mask(seaheat, shared, tmp_path):
    paths = sorted((shared / "data/formats").glob("Nordic_subset_*"))
    seaheat("climatology", *paths, "--level", "34", "--mask", "mask_rho", "-o", "out.nc")
    with netCDF4.Dataset(paths[0]) as source, netCDF4.Dataset(tmp_path / "out.nc") as result:
        source.set_auto_mask(False)
        is_sea = source["mask_rho"][:] >= 0.5
        np.testing.assert_allclose(result["lon_rho"][:], source["lon_rho"][:])
        assert result["mean"].coordinates == "lat_rho lon_rho"
    assert 0 < is_sea.sum() < is_sea.size
    record = oracle.read(paths, "temp").map(lambda field: np.where(is_sea, field[34], np.nan))
    oracle.check(tmp_path / "out.nc", record)


def test_stations_keep_their_names(seaheat, shared, tmp_path):
    path = shared / "data/long/CanESM2_1950-2100.nc"
    seaheat("climatology", path, "--var", "tasmax", "--baseline", "1991:2020", "-o", "out.nc")
    with netCDF4.Dataset(path) as source, netCDF4.Dataset(tmp_path / "out.nc") as result:
        for name in ("location", "lat", "lon"):
            assert list(result[name][:]) == list(source[name][:])


def test_all_land(seaheat, shared, tmp_path):
    result = seaheat("climatology", shared / "data/formats/xmhw_land.nc", "-o", "out.nc")
    assert "every value of the result is missing" in result.stderr
    assert np.isnan(oracle.load(tmp_path / "out.nc")[1]).all()


def test_absent_days_are_named(seaheat, shared):
    (path,) = (shared / "data/formats").glob("coraltemp_point_*")
    found = json.loads(seaheat("inspect", path, "--json").stdout)
    assert [day[5:] for day in found["absent_days"]] == ["12-31"] * 3
    warnings = seaheat("climatology", path, "-o", "out.nc").stderr
    assert all(day in warnings for day in found["absent_days"])


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("long/CanESM2_*", ["--var", "pr", "tasmax"]),
        ("formats/tasmax_day_HadGEM2-*", ["--var", "tasmax", "time_vectors"]),
        ("formats/oldcds_t2m_hourly.nc", ["1 h apart", "--daily-mean"]),
        ("formats/GLORYS_NA_2012.nc", ["5 levels", "--level"]),
        ("formats/newcds_sst_valdivia_*", ["not daily", "14 days"]),
        ("formats/tos_Omon_*", ["not daily", "monthly"]),
        ("formats/*ESACCI-L3C*", ["--var", "wind_speed", "adjustment_alt"]),
    ],
)
def test_refused(seaheat, shared, tmp_path, pattern, words):
    (path,) = (shared / "data").glob(pattern)
    (message,) = seaheat("climatology", path, "-o", "out.nc", code=1).stderr.splitlines()
    assert all(word in message for word in [path.name, *words])
    assert not list(tmp_path.iterdir())
