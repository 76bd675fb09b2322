"""Values, dates and dimensions as files really have them."""

import json
import re
import resource

import archives
import netCDF4
import numpy as np
import pytest

DAYS = archives.days_from((2001, 2, 20), 20)
VALUES = archives.temperatures(DAYS)


def assert_close(actual, expected):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9)


NAN = np.nan
# The stored type and values, their attributes, and what they mean.
MISSING = [
    ("f8", [1, np.inf, -np.inf, NAN], {}, [1, NAN, NAN, NAN]),
    ("f4", [1, 9.96921e36], {}, [1, NAN]),
    ("f4", [1, -9.99, 1e20], {"missing_value": [-9.99, 1e20]}, [1, NAN, NAN]),
    ("f4", [0.5, 0.1, 0.09], {"valid_min": 0.1}, [0.5, np.float32(0.1), NAN]),
    ("f4", [1, 2], {"scale_factor": 0.1, "add_offset": 3.0}, [3.1, 3.2]),
    ("i2", [1, -32767, -32768], {}, [1, NAN, -32768]),
    ("i2", [1, -32767, 7], {"_FillValue": np.int16(7)}, [1, -32767, NAN]),
    ("i2", [1, 2, 3], {"_FillValue": np.int16(2), "missing_value": np.int16(3)}, [1, NAN, NAN]),
    ("i2", [0, 1, 32767], {"missing_value": [0.5, 1e20]}, [0, 1, 32767]),
    ("i2", [-4, -3, 9, 10], {"valid_range": np.int16([-3, 9])}, [NAN, -3, 9, NAN]),
    ("i2", [-2, -1], {"_Unsigned": "true", "_FillValue": np.int16(-1)}, [65534, NAN]),
    ("i1", [-127, 3], {"scale_factor": 0.5}, [-63.5, 1.5]),
    ("u1", [255, 3], {}, [255, 3]),
    ("i4", [16777217, -2147483647], {"scale_factor": -1e-6}, [-16.777217, NAN]),
    ("f4", [1, -9.9, -8], {"missing_value": "-9.9f, -8"}, [1, NAN, NAN]),
    ("i2", [10, 31], {"scale_factor": "0.5", "valid_max": "30"}, [5, NAN]),
    ("i1", [-56, -1], {"valid_range": np.int16([0, 254])}, [200, NAN]),
    ("i1", [-56, -1], {"valid_range": np.int8([0, -2])}, [200, NAN]),
    ("i1", [-56, -1], {"valid_max": np.int16(255), "_FillValue": np.int8(-1)}, [200, NAN]),
    ("i1", [-56, 5], {"valid_range": np.int16([-100, 255])}, [-56, 5]),
    ("i2", [-25536, 3], {"valid_range": np.int32([0, 50000])}, [40000, 3]),
    ("i2", [-4, -3, 9, 10], {"valid_range": np.float32([-3, 9])}, [NAN, -3, 9, NAN]),
    ("i2", [2, 3, 7, 8], {"scale_factor": 0.1, "valid_range": [0.3, 0.7]}, [NAN, 0.3, 0.7, NAN]),
    ("i2", [2, 3], {"scale_factor": -0.5, "valid_min": np.float32(-1)}, [-1, NAN]),
    ("i2", [0, 4], {"add_offset": 200.0, "valid_max": 203.0}, [200, NAN]),
]


@pytest.mark.parametrize(("kind", "stored", "attributes", "meant"), MISSING)
def test_missing_and_packing(days_read, tmp_path, kind, stored, attributes, meant):
    values = np.array([stored], kind)
    attributes = {"units": "m", **attributes}
    archives.write(tmp_path / "in.nc", DAYS[:1], values, ("time", "site"), attributes, "depth")
    assert_close(days_read("in.nc", days="02-20:02-21"), [meant, [NAN] * len(meant)])


@pytest.mark.parametrize(
    "order",
    [
        ("lat", "lon", "time"),
        ("lat", "time", "lon"),
        ("time", "lon", "lat"),
        ("lon", "depth", "time", "lat"),
    ],
)
@pytest.mark.parametrize("storage", [{}, {"zlib": True}, {"format": "NETCDF3_64BIT_OFFSET"}])
def test_any_dimension_order(days_read, seaheat, tmp_path, order, storage):
    names = ["time", "lat", "lon", "depth"][: len(order)]
    values = VALUES.reshape(VALUES.shape + (1,) * (len(order) - 3))
    stored = values.transpose([names.index(name) for name in order])
    archives.write(tmp_path / "in.nc", DAYS, stored, order, **storage)
    is_transposed = order.index("lon") < order.index("lat")
    assert_close(days_read("in.nc"), VALUES.transpose(0, 2, 1) if is_transposed else VALUES)
    flags = ["--baseline", "2001:2001", "--days", "03-01:03-01", "--half-window", 0]
    seaheat("climatology", "in.nc", "--preset", "mcc2026", *flags, "-o", "daily")
    with netCDF4.Dataset(tmp_path / "daily/0301.nc") as file:
        assert_close(file["Climmean"][:], VALUES[9])


def test_files_that_differ_only_in_how_they_store(days_read, tmp_path):
    stored, attributes, exact = archives.packed(VALUES)
    attributes["units"] = "degree_Celsius"
    archives.write(tmp_path / "in/a.nc", DAYS[:7], stored[:7], attributes=attributes, zlib=True)
    swapped = VALUES[7:14].transpose(0, 2, 1)
    options = {"calendar": "proleptic_gregorian", "lat": np.float32([0, 1, 2])}
    archives.write(tmp_path / "in/b.nc", DAYS[7:14], swapped, ("time", "lon", "lat"), **options)
    archives.write(tmp_path / "in/c.nc", DAYS[:13:-1], VALUES[:13:-1], attributes={"units": "°C"})
    assert_close(days_read("in"), np.concatenate([exact[:7], VALUES[7:]]))


def test_a_single_cell(days_read, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, VALUES[:, 0, 0], ("time",))
    assert_close(days_read("in.nc", "--compress", 1), VALUES[:, 0, 0])


@pytest.mark.parametrize(
    ("units", "stamp"),
    [
        ("days since 2001-2-20", 0.999),
        ("days since 2001-02-19", 0.99999999999),
        ("hours since 1-1-1 00:00:0.0", 24 * (730535 + 2)),  # two days more than in Python's count
        ("seconds since 2001-02-19T23:00:00Z", 3600),
        ("hours since 2001-02-19 20:00 -6:00", 0),
        ("minutes since 2001-02-21 05:00:00 +0530", 0),
        ("day as %Y%m%d.%f", 20010220.5),
        ("days since 2001", 50),
        ("days since 20010219_12:00", 0.5),
        ("nanoseconds since 1970-01-01", 982627200e9),
    ],
)
def test_time_units(days_read, tmp_path, units, stamp):
    time = ("time", ["time"], [float(stamp)], {"units": units})
    archives.write(tmp_path / "in.nc", None, VALUES[:1], others=[time])
    assert_close(days_read("in.nc", days="02-20:02-20"), VALUES[:1])


def test_bounds_date_a_mean_stamped_at_its_end(days_read, tmp_path):
    ends = np.arange(1.0, 21)
    time = ("time", ["time"], ends, {"units": "days since 2001-02-20", "bounds": "time_bnds"})
    bounds = ("time_bnds", ["time", "two"], np.stack([ends - 1, ends], 1))
    archives.write(tmp_path / "in.nc", None, VALUES, others=[time, bounds])
    assert_close(days_read("in.nc"), VALUES)


def test_without_a_time_dimension(days_read, tmp_path):
    def scalar(day):
        return [("time", [], float(day), {"units": "days since 2001-02-20"})]

    for name, day, others in [
        ("20010220", 0, []),
        ("x_2001-02-21.nc", 1, scalar(1)),
        ("y", 2, scalar(2)),
    ]:
        archives.write(tmp_path / "in" / name, None, VALUES[day], ("lat", "lon"), others=others)
    assert_close(days_read("in", days="02-20:02-22"), VALUES[:3])


def test_expver_slices_are_merged(days_read, tmp_path):
    slices = np.full((20, 2, 3, 4), NAN)
    slices[:12, 0], slices[12:, 1] = VALUES[:12], VALUES[12:]
    stored, attributes, exact = archives.packed(slices)
    archives.write(tmp_path / "in.nc", DAYS, stored, ("time", "expver", "lat", "lon"), attributes)
    assert_close(days_read("in.nc"), np.nansum(exact, 1))


def test_mask_and_ice(days_read, seaheat, tmp_path):
    noise = np.random.default_rng(1)
    flags = noise.choice(np.int8([1, 2, 4]), (3, 4))
    ice = noise.choice(np.int8([-128, 0, 14, 15, 100]), VALUES.shape)
    packing = {"scale_factor": np.float32(0.01), "_FillValue": np.int8(-128), "units": "%"}
    others = [
        ("flag", ["lat", "lon"], flags, {"flag_masks": np.int8([1, 2, 4])}),
        ("share", ["lon", "lat"], flags.T / 4),
        ("ice", ["time", "lat", "lon"], ice, packing),
        ("percent", ["time", "lat", "lon"], ice.astype("f4")),
    ]
    stored, attributes, exact = archives.packed(VALUES)
    archives.write(tmp_path / "in.nc", DAYS, stored, attributes=attributes, others=others)
    assert_close(days_read("in.nc", "--mask", "flag=1"), np.where(flags == 1, exact, NAN))
    assert_close(days_read("in.nc", "--mask", "share"), np.where(flags >= 2, exact, NAN))
    assert_close(days_read("in.nc", "--ice", "ice"), np.where(ice < 15, exact, NAN))
    assert_close(days_read("in.nc", "--ice", "percent:50"), np.where(ice < 50, exact, NAN))
    for flag, value, advice in [
        ("--mask", "flag", "flag=VALUE"),
        ("--ice", "percent", "percent:15"),
    ]:
        assert advice in seaheat("climatology", "in.nc", flag, value, "-o", "x.nc", code=1).stderr


LATITUDES = np.arange(80.0, -81, -10)
GLOBE = archives.temperatures(DAYS, (17, 36))


def write_globe(path, west=0, values=GLOBE, **storage):
    """The same world, whichever longitude the file starts at."""
    rolled = np.roll(values, -west // 10, axis=2)
    archives.write(
        path, DAYS, rolled, lat=LATITUDES, lon=np.arange(west, west + 360.0, 10), **storage
    )


@pytest.mark.parametrize("stored_west", [0, -180])
@pytest.mark.parametrize(
    ("west", "east"), [(170, -160), (170, 200), (-20, 10), (340, 10), (30, 60)]
)
@pytest.mark.parametrize("storage", [{}, {"zlib": True, "chunksizes": (1, 4, 5)}])
def test_region(days_read, tmp_path, stored_west, west, east, storage):
    write_globe(tmp_path / "in.nc", stored_west, **storage)
    columns = (west // 10 + np.arange(4)) % 36
    assert_close(days_read("in.nc", "--region", f"{west},{east},-10,25"), GLOBE[:, 6:10, columns])
    with netCDF4.Dataset(tmp_path / "out.nc") as file:
        assert list(file["lon"][:] % 360) == list(columns * 10)
        assert list(np.diff(file["lon"][:])) == [10] * 3


def test_a_region_reads_only_its_chunks_as_the_dry_run_says(seaheat, tmp_path):
    write_globe(tmp_path / "in.nc", zlib=True, chunksizes=(5, 6, 6))

    def bytes_read(*flags):
        seaheat(
            "climatology",
            "in.nc",
            "--days",
            "03-07:04-30",
            "--smooth",
            0,
            *flags,
            "--report",
            "r.json",
        )
        return json.loads((tmp_path / "r.json").read_text())["bytes_read"]

    region = ["--region", "350,10,40,60"]
    planned = bytes_read(*region, "--dry-run")
    assert [path.name for path in sorted(tmp_path.iterdir())] == ["in.nc", "r.json"]
    assert planned == bytes_read(*region, "-o", "out.nc")
    assert 0 < planned < bytes_read("-o", "out.nc") / 7


def test_a_record_that_turns_compressed_is_inflated_once(seaheat, tmp_path):
    values = archives.temperatures(DAYS, (200, 300))
    archives.write_daily(tmp_path / "in", DAYS[:14], values[:14])
    archives.write_daily(tmp_path / "in", DAYS[14:], values[14:], zlib=True)
    flags = ["--half-window", 0, "--smooth", 0, "--threads", 4, "--report", "r.json"]
    seaheat("climatology", "in", *flags, "-o", "out.nc")
    stored = sum(path.stat().st_size for path in (tmp_path / "in").iterdir())
    assert json.loads((tmp_path / "r.json").read_text())["bytes_read"] < 1.2 * stored


def test_a_region_of_a_curvilinear_grid(days_read, tmp_path):
    rows, columns = np.mgrid[:17, :36]
    lat, lon = rows + 0.25 * columns, 170.0 + columns - 0.5 * rows
    others = [
        ("nav_lat", ["y", "x"], lat),
        ("nav_lon", ["y", "x"], (lon + 180) % 360 - 180),
    ]
    archives.write(tmp_path / "in.nc", DAYS, GLOBE, ("time", "y", "x"), others=others)
    inside = (lat >= 8) & (lat <= 12) & (lon >= 178) & (lon <= 183)
    expected = np.where(inside, GLOBE, NAN)[:, inside.any(1)][:, :, inside.any(0)]
    assert_close(days_read("in.nc", "--region", "178,-177,8,12"), expected)


def test_point_takes_the_nearest_sea_cell(days_read, tmp_path):
    values = GLOBE.copy()
    values[:, 1:4, :2] = NAN
    values[:5, 2, 35] = NAN
    write_globe(tmp_path / "in.nc", values=values)
    assert_close(days_read("in.nc", "--point", "2,61"), values[:, 2:3, 35:])
    assert "longitude 350 and latitude 60" in days_read.messages


@pytest.mark.parametrize("storage", [{}, {"zlib": True, "chunksizes": (3, 4, 5)}])
def test_area_mean(days_read, tmp_path, storage):
    values = np.where(GLOBE > 18, NAN, GLOBE)
    write_globe(tmp_path / "in.nc", values=values, **storage)
    weights = np.cos(np.radians(LATITUDES))[:, None] * np.isfinite(values)
    for flags, part in [([], np.s_[:]), (["--region", "-10,0,0,70"], np.s_[:, 1:9, [35, 0]])]:
        expected = np.nansum((values * weights)[part], (1, 2)) / weights[part].sum((1, 2))
        assert_close(days_read("in.nc", "--area-mean", *flags), expected)


def test_area_mean_weighs_uneven_and_curvilinear_cells(days_read, tmp_path):
    lat, lon = np.array([0, 0.1, 0.3]), np.array([0, 0.1, 0.2, 0.45])
    weights = np.outer(np.gradient(lat) * np.cos(np.radians(lat)), np.gradient(lon))
    expected = (VALUES * weights).sum((1, 2)) / weights.sum()
    archives.write(tmp_path / "in.nc", DAYS, VALUES, lat=lat, lon=lon)
    assert_close(days_read("in.nc", "--area-mean"), expected)
    places = np.meshgrid(lat, lon, indexing="ij")
    others = [("latitude", ["y", "x"], places[0]), ("longitude", ["y", "x"], places[1])]
    archives.write(tmp_path / "in.nc", DAYS, VALUES, ("time", "y", "x"), others=others)
    np.testing.assert_allclose(days_read("in.nc", "--area-mean"), expected, atol=1e-3)


def test_the_variable_is_found_by_its_names(days_read, tmp_path):
    def other(name, attributes=None):
        return (name, ["time", "lat", "lon"], VALUES + 1, attributes)

    skin = {"standard_name": "sea_surface_skin_temperature"}
    for name, attributes, others in [
        ("x", skin, [other("sst")]),
        ("TOS", {}, [other("anom")]),
        ("sst", skin, [other("x", skin)]),
        ("wtmp", {}, [other("temp", {"standard_name": "air_temperature"})]),
        ("water_temp", {}, [other("temp")]),
        ("temp", {}, [other("salt")]),
        ("x", skin, [other("sst_anomaly", skin)]),
        ("x", {"ancillary_variables": "y"}, [other("y")]),
        ("x", {}, [("depth_of_floor", ["lat", "lon"], VALUES[0])]),
    ]:
        archives.write(
            tmp_path / "in.nc", DAYS, VALUES, name=name, attributes=attributes, others=others
        )
        assert_close(days_read("in.nc"), VALUES)


def test_no_other_quantity_is_taken_for_want_of_the_water(seaheat, tmp_path):
    air = {"long_name": "Air temperature"}
    wind = ("wind", ["time", "lat", "lon"], VALUES)
    archives.write(tmp_path / "in.nc", DAYS, VALUES, name="temp", attributes=air, others=[wind])
    assert "pass --var" in seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr


def test_files_that_name_the_water_otherwise_are_not_passed_over(seaheat, tmp_path):
    archives.write_daily(tmp_path / "in", DAYS[:15], VALUES[:15])
    archives.write(tmp_path / "in/latest.nc", DAYS[15:], VALUES[15:], name="analysed_sst")
    job = ("climatology", "in", "-o", "out.nc")
    assert 'latest.nc: holds "analysed_sst"' in seaheat(*job, code=1).stderr
    assert "passing over in/latest.nc" in seaheat(*job, "--var", "sst").stderr


@pytest.mark.parametrize("stray", [(3001, 2, 20), (1970, 1, 1)])
def test_a_stray_date_is_refused(seaheat, tmp_path, stray):
    archives.write(tmp_path / "in.nc", [*DAYS[:7], stray, *DAYS[8:]], VALUES)
    message = seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr
    assert "the day {}-{:02}-{:02}, in step 7, lies".format(*stray) in message


def test_two_periods_far_apart_are_no_strays(seaheat, tmp_path):
    days = DAYS[:10] + archives.days_from((2071, 2, 20), 10)
    archives.write(tmp_path / "in.nc", days, VALUES)
    seaheat("climatology", "in.nc", "-o", "out.nc")


@pytest.mark.unsanitized
def test_too_many_files_for_the_memory_are_refused_at_once(seaheat, tmp_path, report):
    one = archives.write(tmp_path / "one.nc", None, VALUES[0], ("lat", "lon"))
    (tmp_path / "in").mkdir()
    for day in np.datetime64("1980-01-01") + np.arange(14000):
        (tmp_path / f"in/sst.{day}.nc").hardlink_to(one)
    job = ("climatology", "in", "-o", "out.nc", "--report", "report.json", "--memory")
    message = seaheat(*job, "25M", code=1).stderr
    enough = int(re.search(r"14000 files; pass --memory (\d+)M", message)[1])
    seaheat(*job, f"{enough}M")
    assert report()["peak_memory_bytes"] <= enough << 20


def test_a_folder_as_it_is_downloaded(days_read, seaheat, tmp_path):
    folder = tmp_path / "海温 data's"
    for path in archives.write_daily(folder / "2001", DAYS, VALUES):
        path.with_name(path.name + ".md5").write_text("0123")
    (folder / "README").write_text("notes")
    (folder / "2001/._sst.20010220.nc").write_text("resource fork")
    (folder / "loop").symlink_to(folder)
    archives.write(folder / "lsmask.nc", DAYS[:1], VALUES[:1] * 0, name="lsmask")
    for _ in range(2):
        seaheat("climatology", folder, "-o", folder / "a result.nc")
    assert_close(days_read(folder), VALUES)


def test_only_the_files_that_a_job_needs_are_opened(days_read, tmp_path):
    archives.write_daily(tmp_path / "in", DAYS, VALUES)[3].write_bytes(b"")
    assert_close(days_read("in", days="03-01:03-05"), VALUES[9:14])


def test_names_are_not_believed_against_the_files(days_read, tmp_path):
    for day, name_day, field in zip(
        DAYS, archives.days_from((2001, 2, 23), 20), VALUES, strict=True
    ):
        archives.write(tmp_path / "in/{}{:02}{:02}.nc".format(*name_day), [day], field[None])
    assert_close(days_read("in", days="03-01:03-05"), VALUES[9:14])


def test_more_files_than_descriptors(seaheat, tmp_path):
    seaheat("synth", "in", "--like", "mcc2026", "--grid", "5x8", "--years", "2001:2002")
    job = ["climatology", "in", "--layout", "mcc2026", "--leap-day", "omit", "--threads", 8]
    seaheat(*job, "-o", "free")
    seaheat(
        *job, "-o", "tight", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    )
    seaheat("compare", "free", "tight")


def test_area_mean_does_not_take_gaps_for_cells(days_read, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, VALUES, lat=[-1.0, 0, 1], lon=[0.0, 1, 348, 349])
    weights = np.cos(np.radians([[1], [0], [1]])) * np.ones(4)
    assert_close(days_read("in.nc", "--area-mean"), (VALUES * weights).sum((1, 2)) / weights.sum())
    for filler in (-1, NAN):
        lat, lon = np.mgrid[:3, 140:144] / 100 + [[[0]], [[140]]]
        lat[:, 0] = lon[:, 0] = filler
        others = [("nav_lat", ["y", "x"], lat), ("nav_lon", ["y", "x"], lon)]
        values = np.where(np.arange(4) == 0, NAN, VALUES)
        archives.write(tmp_path / "in.nc", DAYS, values, ("time", "y", "x"), others=others)
        np.testing.assert_allclose(
            days_read("in.nc", "--area-mean"), np.nanmean(values, (1, 2)), atol=1e-5
        )


def test_area_mean_of_a_section(days_read, tmp_path):
    section = VALUES[:, :, 0]
    archives.write(tmp_path / "in.nc", DAYS, section, ("time", "lat"), lat=[0.0, 30, 60])
    assert_close(
        days_read("in.nc", "--area-mean"), np.average(section, 1, np.cos(np.radians([0, 30, 60])))
    )


def test_point_takes_sea_under_ice(days_read, tmp_path):
    ice = ("ice", ["time", "lat", "lon"], np.ones_like(VALUES) * (np.arange(4) == 0))
    archives.write(tmp_path / "in.nc", DAYS, VALUES, others=[ice])
    assert np.isnan(days_read("in.nc", "--point", "0,0", "--ice", "ice")).all()


def test_scalar_times_have_bounds_and_hours(days_read, tmp_path):
    def write(name, field, stamp, *bounds):
        time = ("time", [], stamp, {"units": "days since 2001-02-20", "bounds": "ends"})
        others = [time, ("ends", ["two"], bounds)] if bounds else [time]
        archives.write(tmp_path / name, None, field, ("lat", "lon"), others=others)

    write("ended/a.nc", VALUES[0], 1.0, 0.0, 1.0)
    assert_close(days_read("ended", days="02-20:02-20"), VALUES[:1])
    write("twice/2001022000.nc", VALUES[0], 0.0)
    write("twice/2001022012.nc", VALUES[1], 0.5)
    assert_close(days_read("twice", "--daily-mean", days="02-20:02-20"), [VALUES[:2].mean(0)])


def test_a_level_axis_that_nothing_marks(days_read, tmp_path):
    others = [("lat", ["node"], np.arange(4.0)), ("lon", ["node"], np.arange(4.0))]
    archives.write(tmp_path / "in.nc", DAYS, VALUES, ("time", "layer", "node"), others=others)
    assert_close(days_read("in.nc", "--level", 1), VALUES[:, 1])


@pytest.mark.parametrize(
    ("name", "kind"), [("station", "NETCDF3_CLASSIC"), ("station_name", "NETCDF4")]
)
def test_stations_named_in_characters(days_read, seaheat, tmp_path, name, kind):
    def write(path, days, names):
        letters = (name, ["station", "letter"], netCDF4.stringtochar(np.array(names, "S9")))
        options = {"others": [letters], "format": kind}
        archives.write(
            tmp_path / path, DAYS[days], VALUES[days, 0, :2], ("time", "station"), **options
        )

    write("in/a.nc", slice(10), ["Maria", "Rottnest"])
    write("in/b.nc", slice(10, 20), ["Maria  ", "Rottnest"])
    assert_close(days_read("in"), VALUES[:, 0, :2])
    with netCDF4.Dataset(tmp_path / "out.nc") as file:
        assert list(file[name][:]) == ["Maria", "Rottnest"]
    write("in/b.nc", slice(10, 20), ["Rottnest", "Maria"])
    folder = (tmp_path / "in").rename(tmp_path / "i\\n")  # netCDF-C takes that for a slash
    assert "another grid" in seaheat("climatology", folder, "-o", "x.nc", code=1).stderr


def test_earlier_daily_results_among_the_input(days_read, seaheat, tmp_path):
    archives.write(tmp_path / "in/2001.nc", DAYS, VALUES, name="data")
    flags = ["--preset", "mcc2026", "--baseline", "2001:2001", "--days", "03-01:03-05"]
    for _ in range(2):
        seaheat("climatology", "in", *flags, "-o", "in/results")
    assert_close(days_read("in"), VALUES)
