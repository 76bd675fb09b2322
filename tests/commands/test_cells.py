"""Where cells lie and how large they are: radians, --point and --area-mean."""

import csv

import netCDF4
import numpy as np
import pytest
from archives import days_from, temperatures, write, write_daily

DAYS = days_from((2001, 1, 1), 12)
VALUES = temperatures(DAYS)
LAT, LON = np.array([-5.0, 30, 65]), np.array([100.0, 130, 160, 190])
MESH = ("time", "cell")


@pytest.fixture
def series(seaheat, tmp_path):
    def run(*arguments):
        run.messages = seaheat("detect", "in.nc", *arguments, "--daily", "daily.csv").stderr
        rows = csv.DictReader((tmp_path / "daily.csv").read_text().splitlines())
        return np.array([float(row["value"] or "nan") for row in rows])

    return run


def assert_weighed(found, weights, values=VALUES):
    flat = values.reshape(len(values), -1)
    np.testing.assert_allclose(found, np.average(flat, 1, np.ravel(weights)), atol=1e-6)


def places(dimensions, lat, lon, units, bounds=None):
    """With `bounds`, of the latitudes and of the longitudes."""
    scale = np.radians if units.lower().startswith("rad") else np.asarray
    others = []
    for i, (name, values) in enumerate([("latitude", lat), ("longitude", lon)]):
        attributes = {"units": units, **({"bounds": f"{name}_ends"} if bounds else {})}
        others.append((name, dimensions[i], scale(values), attributes))
        if bounds:
            others.append((f"{name}_ends", [*dimensions[i], "end"], scale(bounds[i])))
    return others


@pytest.mark.parametrize("units", ["rad", "Radians"])
@pytest.mark.parametrize("is_curvilinear", [False, True])
def test_radians_are_read_as_degrees(seaheat, series, tmp_path, units, is_curvilinear):
    def results(own_units):
        dimensions = [["y", "x"]] * 2 if is_curvilinear else [["y"], ["x"]]
        centres = np.meshgrid(LAT, LON, indexing="ij") if is_curvilinear else (LAT, LON)
        others = places(dimensions, *centres, own_units)
        write(tmp_path / "in.nc", DAYS, VALUES, ("time", "y", "x"), others=others)
        jobs = [["--area-mean"], ["--area-mean", "--region=130,-170,30,90"], ["--point=161,29"]]
        return [series(*job) for job in jobs]

    expected = results("degrees")
    np.testing.assert_allclose(results(units), expected, atol=1e-6)
    seaheat("climatology", "in.nc", "-o", "out.nc")
    with netCDF4.Dataset(tmp_path / "out.nc") as file:
        assert file["latitude"].units == "degrees_north"
        np.testing.assert_allclose(np.unique(file["latitude"][:]), LAT)


@pytest.mark.parametrize(("step", "near", "far"), [(0.05, 0.85, 0.95), (1.0, 2.7, 2.9)])
def test_a_point_must_be_near_the_sea(seaheat, series, tmp_path, step, near, far):
    """Within 100 km on the fine grid, and two diagonals on the coarse one."""
    values = np.where(np.arange(4) == 0, VALUES, np.nan)
    write(tmp_path / "in.nc", DAYS, values, lat=step * np.arange(3), lon=step * np.arange(4))
    np.testing.assert_allclose(series(f"--point={near},0"), VALUES[:, 0, 0])
    message = seaheat("climatology", "in.nc", f"--point={far},0", "-o", "out.nc", code=1).stderr
    assert f"{far * 111.195:.0f} km away" in message


def test_a_period_does_not_move_a_point(seaheat, series, tmp_path):
    days = days_from((2001, 1, 1), 150)
    values = temperatures(days)
    values[:100, 0, 1] = np.nan
    values[:, 0, 0] = -999
    write_daily(tmp_path / "in.nc", days, values, lat=[0.0, 2, 4])
    seaheat("climatology", "in.nc", "--half-window=0", "-o", "saved.nc")
    found = series("--point=0,0", "--climatology=saved.nc", "--period=2001-01-10:2001-01-20")
    assert np.isnan(found).all()
    assert "number 1, at longitude 1 and latitude 0" in series.messages


def test_far_stations_do_not_stretch_the_reach(seaheat, tmp_path):
    others = places([["cell"]] * 2, LAT, LON[:3], "degrees")
    write(tmp_path / "in.nc", DAYS, VALUES[:, :, 0], MESH, others=others)
    seaheat("climatology", "in.nc", "--point=130.5,30", "-o", "out.nc")
    seaheat("climatology", "in.nc", "--point=132,30", "-o", "out.nc", code=1)


@pytest.mark.parametrize("units", ["degrees", "radian"])
def test_bounds_give_the_areas(series, tmp_path, units):
    north, east = np.array([-10.0, 0, 60, 90]), np.array([90.0, 110, 150, 170, 240])
    bounds = [np.stack([edges[:-1], edges[1:]], 1) for edges in (north, east)]
    others = places([["y"], ["x"]], LAT, LON, units, bounds)
    write(tmp_path / "in.nc", DAYS, VALUES, ("time", "y", "x"), others=others)
    areas = np.outer(np.diff(np.sin(np.radians(north))), np.diff(east))
    assert_weighed(series("--area-mean"), areas)


def test_cell_measures_come_first(series, tmp_path):
    areas = np.arange(1.0, 13).reshape(3, 4) * 1e9
    attributes = {"cell_measures": "volume: elsewhere area: size"}
    others = [("size", ["lon", "lat"], areas.T)]
    write(tmp_path / "in.nc", DAYS, VALUES, attributes=attributes, others=others)
    assert_weighed(series("--area-mean"), areas)
    assert_weighed(series("--area-mean", "--region=2,3,1,2"), areas[1:, 2:], VALUES[:, 1:, 2:])


def test_the_corners_of_a_mesh_give_its_areas(series, tmp_path):
    """Triangles from the equator to the pole, whose areas are as their widths."""
    east = np.array([[0.0, 10, 10, 10], [10, 40, 40, 40], [130, 70, 70, 70]])
    north = np.tile([0.0, 0, 90, 90], (3, 1))
    others = places([["cell"]] * 2, np.full(3, 30.0), east[:, :2].mean(1), "radian", [north, east])
    write(tmp_path / "in.nc", DAYS, VALUES[:, :, 0], MESH, others=others)
    assert_weighed(series("--area-mean"), [10, 30, 60], VALUES[:, :, 0])


@pytest.mark.parametrize("dimensions", [MESH, ("time", "y", "x"), ("time", "y", "lon")])
def test_cells_of_unknown_size_are_not_weighed_alike(seaheat, series, tmp_path, dimensions):
    values = VALUES[:, :, 0] if dimensions == MESH else VALUES
    others = places([["cell"]] * 2, LAT, LON[:3], "degrees") if dimensions == MESH else []
    write(tmp_path / "in.nc", DAYS, values, dimensions, others=others)
    job = ("climatology", "in.nc", "--area-mean", "-o", "out.nc")
    assert '"cell_area"' in seaheat(*job, code=1).stderr
    others.append(("cell_area", dimensions[1:], values[0]))
    write(tmp_path / "in.nc", DAYS, values, dimensions, others=others)
    assert_weighed(series("--area-mean"), values[0], values)


@pytest.mark.parametrize("storage", [{}, {"zlib": True, "chunksizes": (50, 2, 3)}])
def test_cloud_over_cold_water_is_no_heatwave(series, tmp_path, storage):
    days = days_from((2001, 1, 1), 1095)
    values = np.broadcast_to([10.0, 14, 14, 18], (len(days), 3, 4)).copy()
    values[400:410, :, 0] = np.nan
    values[500:510, :, 1] = np.nan
    is_july = np.array([day[1] == 7 for day in days])
    values[is_july, :, 0] = np.nan
    write(tmp_path / "in.nc", days, values, **storage)
    expected = np.where(is_july, 46 / 3, 14)
    expected[400:410] = np.nan
    np.testing.assert_allclose(series("--area-mean"), expected)
    assert "counts 10 days as missing" in series.messages


@pytest.mark.parametrize("lost", ["holes", "ice edge", "ice flag"])
def test_ordinary_losses_leave_the_plain_area_mean(series, tmp_path, lost):
    days = days_from((2001, 1, 1), 1461)
    random = np.random.default_rng(5)
    values = np.linspace(0, 14, 8) + random.normal(0, 0.3, (len(days), 1, 8))
    hidden = random.random(values.shape) < 0.1
    flags, others = [], []
    if lost == "ice edge":
        years = np.arange(len(days)) / 365.25
        edge = 5 * np.sin(2 * np.pi * years + 0.2 * np.sin(2 * years)) + np.cos(3 * years)
        hidden = np.arange(8) < edge[:, None, None]
    if lost == "ice flag":
        hidden[400:440, :, :4] = True
        flags, others = ["--ice=ice"], [("ice", ["time", "lat", "lon"], 1.0 * hidden)]
    seen = np.where(hidden, np.nan, values)
    write(tmp_path / "in.nc", days, values if flags else seen, others=others)
    np.testing.assert_allclose(series("--area-mean", *flags), np.nanmean(seen, (1, 2)), atol=1e-6)
    assert "--area-mean" not in series.messages


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "job", ["climatology -o out.nc", "detect --events e.csv --annual a.nc --daily d.nc"]
)
def test_the_memory_asked_for_an_area_mean_is_enough(seaheat, least_memory, tmp_path, job):
    days = days_from((1950, 1, 1), 25000)
    values = temperatures(days, (2, 2))
    values[::7, 0, 0] = np.nan
    write(tmp_path / "in.nc", days, values)
    arguments = (*job.split(), "in.nc", "--area-mean")
    seaheat(*arguments, "--memory", f"{least_memory(*arguments)}M")
