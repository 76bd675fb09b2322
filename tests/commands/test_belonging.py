"""A saved climatology judges only what it is of, and is converted where only the units differ."""

import csv

import netCDF4
import numpy as np
import pytest
from archives import days_from, wandering, write

DAYS = days_from((2000, 1, 1), 1096)
SEA = 15 + (wandering(np.random.default_rng(3), len(DAYS), (3, 4)) - 15) / 3
SEA += np.random.default_rng(4).uniform(0, 0.01, SEA.shape)  # no ties, which rounding could break
LEVELS = ("time", "depth", "lat", "lon")
SAVE = ("-o", "saved.nc")
ADDED_SINCE_0_1_0 = (
    "quantity",
    "level_coordinate",
    "cell_diagonal",
    "area_mean_cells",
    "area_mean_distances",
)


@pytest.fixture
def grid(tmp_path):
    return lambda path, values=SEA, *more, **options: write(
        tmp_path / path, DAYS, values, *more, **options
    )


@pytest.fixture
def judge(seaheat, tmp_path):
    """The events that saved.nc finds: each one's first and last day, and its peak."""

    def run(*arguments, scale=1):
        seaheat("detect", *arguments, "--climatology", "saved.nc", "--events", "events.csv")
        rows = list(csv.DictReader((tmp_path / "events.csv").read_text().splitlines()))
        assert rows
        peaks = [pytest.approx(float(row["intensity_max"]) / scale, abs=1e-6) for row in rows]
        return [(row["date_start"], row["date_end"]) for row in rows], peaks

    return run


@pytest.fixture
def refusal(seaheat, tmp_path):
    def run(*arguments):
        job = ("detect", *arguments, "--climatology", "saved.nc", "--events", "refused.csv")
        message = seaheat(*job, code=1).stderr
        assert not (tmp_path / "refused.csv").exists()
        return message

    return run


@pytest.fixture
def make_old(tmp_path):
    def strip():
        with netCDF4.Dataset(tmp_path / "saved.nc", "a") as file:
            for name in set(ADDED_SINCE_0_1_0) & set(file.ncattrs()):
                file.delncattr(name)

    return strip


def assert_same(found, expected):
    assert found[0] == expected[0]
    assert [peak.expected for peak in found[1]] == expected[1]


def depths(values, units="m"):
    return [("depth", ["depth"], np.array(values, float), {"units": units})]


def table(path, values, place=None, name="sst"):
    rows = ["{}-{}-{},{}".format(*day, value) for day, value in zip(DAYS, values, strict=True)]
    heading, ending = (",lon,lat", f",{place}") if place else ("", "")
    path.write_text(f"date,{name}{heading}\n" + "".join(f"{row}{ending}\n" for row in rows))
    return path


SCALES = {"degC": (1, 0), "K": (1, 273.15), "degF": (1.8, 32)}


@pytest.mark.parametrize(
    ("saved", "judged", "unnamed"),
    [
        ("degC", "K", ""),
        ("K", "degF", ""),
        ("degF", "degC", ""),
        ("degC", "K", "input"),
        ("K", "degC", "saved"),
        ("K", "degC", "input and saved"),
    ],
)
def test_temperatures_are_converted(seaheat, tmp_path, grid, judge, saved, judged, unnamed):
    def in_units(units, is_named):
        scale, zero = SCALES[units]
        return grid("in.nc", SEA * scale + zero, attributes={"units": units if is_named else ""})

    seaheat("climatology", in_units("degC", True), *SAVE)
    expected = judge("in.nc")
    seaheat("climatology", in_units(saved, True), *SAVE, "--compress", 1)
    if "saved" in unnamed:
        with netCDF4.Dataset(tmp_path / "saved.nc", "a") as file:
            file["mean"].delncattr("units")
    found = judge(in_units(judged, "input" not in unnamed), scale=SCALES[judged][0])
    assert_same(found, expected)


def test_an_anomaly_is_converted_as_a_difference(seaheat, grid, judge):
    seaheat("climatology", grid("in.nc", SEA - 15, name="sst_anomaly"), *SAVE)
    expected = judge("in.nc")
    assert_same(judge(grid("k.nc", SEA - 15, name="anom", attributes={"units": "K"})), expected)


def test_units_that_cannot_be_matched(seaheat, tmp_path, grid, refusal):
    seaheat("climatology", grid("in.nc"), *SAVE)
    unnamed = grid("other.nc", SEA + 273.15, name="data", attributes={"units": ""})
    assert "--quantity water" in refusal(unnamed)
    with netCDF4.Dataset(tmp_path / "saved.nc", "a") as file:
        file["mean"].units = "K"
    assert "impossible for water in K" in refusal("in.nc")


@pytest.mark.parametrize("is_old", [False, True])
def test_another_quantity_is_refused(seaheat, grid, refusal, make_old, is_old):
    names = ("sst", "sst_anom", "air_temperature")
    paths = [grid(f"{name}.nc", SEA - 12, name=name) for name in names]
    for saved in paths:
        seaheat("climatology", saved, *SAVE)
        if is_old:
            make_old()
        for other in set(paths) - {saved}:
            assert "another quantity" in refusal(other)


def test_a_level_is_known_by_its_depth(seaheat, grid, judge, refusal):
    both = np.stack([SEA + 4, SEA], axis=1)
    seaheat(
        "climatology",
        grid("in.nc", both, LEVELS, name="thetao", others=depths([1, 80])),
        "--level=1",
        *SAVE,
    )
    expected = judge("in.nc", "--level=1")
    assert "level at 80, but this job reads the level at 1 " in refusal("in.nc", "--level=0")
    turned = grid("up.nc", both[:, ::-1], LEVELS, name="thetao", others=depths([-8000, -100], "cm"))
    assert_same(judge(turned, "--level=0"), expected)
    assert "level" in refusal(turned, "--level=1")
    assert "level at 30" in refusal(grid("one.nc", SEA[:, None], LEVELS, others=depths([30])))
    assert "the sea's surface" in refusal(grid("flat.nc"))
    for depth in (80.0, 30.0):
        scalar = {"attributes": {"coordinates": "depth"}, "others": [("depth", [], depth)]}
        cut = grid("cut.nc", name="thetao", **scalar)
        assert judge(cut)[0] == expected[0] if depth == 80 else "level at 30" in refusal(cut)


def test_the_surface_goes_with_a_top_level_but_not_with_the_floor(seaheat, grid, judge, refusal):
    seaheat("climatology", grid("in.nc"), *SAVE)
    top = grid("top.nc", SEA[:, None], LEVELS, name="thetao", others=depths([0.49]))
    assert_same(judge(top), judge("in.nc"))
    assert "floor" in refusal(grid("floor.nc", name="tob"))


def test_an_old_file_is_matched_by_its_flags(seaheat, grid, judge, refusal, make_old):
    both = grid("in.nc", np.stack([SEA + 4, SEA], axis=1), LEVELS, others=depths([1, 80]))
    seaheat("climatology", both, "--level=1", "--area-mean", *SAVE)
    expected = judge(both, "--level=1", "--area-mean")
    make_old()
    assert_same(judge(both, "--level=1", "--area-mean"), expected)
    assert "--level 1" in refusal(both, "--level=0", "--area-mean")
    assert "other cells" in refusal(both, "--level=1", "--area-mean", "--region=0,1,0,1")


@pytest.mark.parametrize("offset", [-1.5, 1.5])
@pytest.mark.parametrize(("name", "flags"), [("thetao", []), ("sst", ["--area-mean"])])
def test_an_old_file_is_held_to_its_baseline(
    seaheat, grid, judge, refusal, make_old, name, flags, offset
):
    seaheat("climatology", grid("in.nc", name=name), *flags, "--baseline=2000:2001", *SAVE)
    expected = judge("in.nc", *flags)
    make_old()
    assert_same(judge("in.nc", *flags), expected)
    message = refusal(grid("other.nc", SEA + offset, name=name), *flags)
    assert "another level or area" in message
    assert ("warmer" if offset > 0 else "colder") in message
    later = SEA + 3 * (np.arange(len(DAYS)) > 730)[:, None, None]
    judge(grid("warming.nc", later, name=name), *flags)


def test_an_old_files_zeros_are_land(seaheat, tmp_path, grid, judge, make_old):
    seaheat("climatology", grid("in.nc", np.where(np.arange(4) == 3, np.nan, SEA)), *SAVE)
    buoy = table(tmp_path / "buoy.csv", SEA[:, 1, 2], "2.6,1")
    expected = [judge(path) for path in (buoy, grid("sea.nc"))]
    make_old()
    with netCDF4.Dataset(tmp_path / "saved.nc", "a") as file:
        file["mean"][:, :, 3] = file["threshold"][:, :, 3] = 0
    assert_same(judge(buoy), expected[0])
    assert_same(judge("sea.nc"), expected[1])


def test_an_old_file_with_impossible_values(seaheat, tmp_path, grid, refusal, make_old):
    seaheat("climatology", grid("in.nc"), *SAVE)
    make_old()
    with netCDF4.Dataset(tmp_path / "saved.nc", "a") as file:
        file["threshold"][200, 2, 1] = 999.9
    assert "999.9" in refusal("in.nc")


def test_ice_must_be_left_out_alike(seaheat, grid, judge, refusal):
    grid("in.nc", others=[("ice", ["time", "lat", "lon"], (SEA < 14) * 0.3)])
    seaheat("climatology", "in.nc", "--ice=ice", *SAVE)
    judge("in.nc", "--ice=ice:0.15")
    for flags in ([], ["--ice=ice:0.5"]):
        assert "the same --ice" in refusal("in.nc", *flags)


WEST = np.broadcast_to(np.arange(4) < 2, (3, 4))


def test_an_area_mean_is_known_by_its_cells(seaheat, grid, judge, refusal):
    masks = [(name, ["lat", "lon"], 1.0 * mask) for name, mask in [("w", WEST), ("e", ~WEST)]]
    grid("in.nc", others=masks)
    seaheat("climatology", "in.nc", "--area-mean", "--mask=w", *SAVE)
    expected = judge("in.nc", "--area-mean", "--mask=w")
    turned = {"lat": np.float32([2, 1, 0]), "lon": [360.0, 361]}
    for same in [
        ("in.nc", "--region=0,1,0,2"),
        (grid("small.nc", SEA[:, ::-1, :2], **turned),),
        (grid("blank.nc", np.where(WEST, SEA, np.nan)),),
    ]:
        assert_same(judge(*same, "--area-mean"), expected)
    for other in [
        ("in.nc", "--area-mean"),
        ("in.nc", "--area-mean", "--mask=e"),
        ("in.nc", "--point=0,0"),
        (grid("shifted.nc", SEA[:, :, :2], lon=[0.25, 1.25]), "--area-mean"),
    ]:
        assert "other cells" in refusal(*other)


def test_cloud_does_not_make_another_area(seaheat, grid, judge, refusal):
    def cloudy(seed, clear=True):
        hidden = np.random.default_rng(seed).random(SEA.shape) < 0.05
        hidden[:, 0, seed] = True
        return grid("in.nc", np.where(hidden | ~np.array(clear), np.nan, SEA))

    seaheat("climatology", cloudy(0), "--area-mean", *SAVE)
    judge(cloudy(1), "--area-mean")
    assert "other cells" in refusal(cloudy(1, WEST), "--area-mean")


@pytest.mark.parametrize("flags", [[], ["--compress=1"], ["--point=2,1"]])
def test_a_buoy_is_judged_by_its_nearest_cell(seaheat, tmp_path, grid, judge, refusal, flags):
    coast = np.where(np.arange(4) == 3, np.nan, SEA)
    seaheat("climatology", grid("in.nc", coast), "--point=2,1", *SAVE)
    expected = judge("in.nc", "--point=2,1")
    seaheat("climatology", "in.nc", *flags, *SAVE)
    assert_same(judge("in.nc", "--point=2,1"), expected)
    for place in ("2.1,0.95", "-356.6,1.1"):
        assert_same(judge(table(tmp_path / "buoy.csv", SEA[:, 1, 2], place)), expected)
    assert " km" in refusal(table(tmp_path / "buoy.csv", SEA[:, 1, 2], "6,1"))


def test_series_that_no_cell_can_be_picked_for(seaheat, tmp_path, grid, judge, refusal):
    buoy = table(tmp_path / "buoy.csv", SEA[:, 1, 2])
    seaheat("climatology", grid("in.nc"), *SAVE)
    assert "no position" in refusal(buoy)
    assert "no area mean" in refusal("in.nc", "--area-mean")
    seaheat("climatology", "in.nc", "--point=2,1", *SAVE)
    assert_same(judge(buoy), judge("in.nc", "--point=2,1"))
    assert "another cell" in refusal("in.nc", "--point=1,1")
