"""Values that must never enter a result, and those that must."""

import json

import archives
import netCDF4
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from running import results_in, run

NAN = np.nan
CUBE = ["time", "lat", "lon"]
DAYS = archives.days_from((2001, 2, 20), 20)
VALUES = archives.temperatures(DAYS)
HOLES = np.random.default_rng(3).random(VALUES.shape) < 0.1
WITH_HOLES = np.where(HOLES, NAN, VALUES)
REPORT = ("--report", "report.json")


def refusal(seaheat, *arguments):
    return seaheat("climatology", *arguments, "-o", "refused.nc", code=1).stderr


@pytest.mark.parametrize("kind", ["f4", "f8"])
@pytest.mark.parametrize("marker", [-999, 99, 999.9, -9.99, 9999, -32768, 1e20, -1e34])
def test_a_usual_marker_is_missing_and_named(days_read, tmp_path, report, kind, marker):
    archives.write(tmp_path / "in.nc", DAYS, np.where(HOLES, marker, VALUES).astype(kind))
    assert_allclose(days_read("in.nc", *REPORT), WITH_HOLES.astype(kind), atol=1e-12)
    assert f"Left out {HOLES.sum()} values of {marker:g}." in days_read.messages
    assert report()["markers"] == [pytest.approx(marker)]
    assert report()["marker_values"] == HOLES.sum()


@pytest.mark.parametrize("stored", [-999, -32768, 9990])
def test_a_marker_of_packed_values_as_stored_or_unpacked(days_read, tmp_path, stored):
    values = np.where(HOLES, stored, np.round(100 * VALUES)).astype("i2")
    archives.write(tmp_path / "in.nc", DAYS, values, attributes={"scale_factor": 0.01})
    assert_allclose(days_read("in.nc"), WITH_HOLES)


def test_a_marker_that_the_user_gives_unpacked(days_read, tmp_path):
    stored, attributes, _ = archives.packed(np.where(HOLES, -3.25, VALUES))
    archives.write(tmp_path / "in.nc", DAYS, stored, attributes=attributes)
    assert_allclose(days_read("in.nc", "--missing", -3.25), WITH_HOLES)


@pytest.mark.parametrize("isa", [(), ("--isa", "portable")])
@pytest.mark.parametrize("kind", ["i2", "f4", "f8"])
def test_every_value_is_checked(seaheat, tmp_path, kind, isa):
    random = np.random.default_rng(5)
    for odd in (85, -6, 51):
        values = np.full((3, 37, 203), 15, kind)
        day, row, column = (random.integers(length) for length in values.shape)
        values[day, row, column] = odd
        archives.write(tmp_path / "in.nc", DAYS[:3], values)
        message = refusal(seaheat, "in.nc", *isa)
        assert f"in.nc: sst is {odd} degC on 2001-02-{20 + day} in cell" in message
        assert f"(longitude {column}, latitude {row})" in message
        assert not (tmp_path / "refused.nc").exists()
    problems = json.loads(seaheat("inspect", "in.nc", "--json").stdout)["problems"]
    assert "sst is 51 degC" in problems[0]


@pytest.mark.parametrize(
    ("units", "low", "high"), [("degC", -5, 50), ("K", 268.15, 323.15), ("degF", 23, 122)]
)
def test_the_ends_of_the_possible_range(days_read, seaheat, tmp_path, units, low, high):
    def write(*values):
        values = np.float32([values])
        archives.write(tmp_path / "in.nc", DAYS[:1], values, ("time", "site"), {"units": units})

    write(low, high)
    assert_allclose(days_read("in.nc", days="02-20:02-20"), [[low, high]], rtol=1e-7)
    for beyond in (low - 0.01, high + 0.01):
        write(low, beyond)
        assert f"{beyond:g} {units}" in refusal(seaheat, "in.nc")


def test_what_the_job_leaves_out_anyway_refuses_nothing(days_read, tmp_path):
    values, sea = VALUES.copy(), np.ones(VALUES.shape[1:], "i1")
    values[:, 0, 0], sea[0, 0] = 85, 0
    places = {"lat": np.arange(3) / 10, "lon": np.arange(4) / 10}
    archives.write(tmp_path / "in.nc", DAYS, values, others=[("sea", CUBE[1:], sea)], **places)
    assert_allclose(days_read("in.nc", "--mask", "sea"), np.where(sea, VALUES, NAN))
    assert_allclose(days_read("in.nc", "--point", "0.1,0").ravel(), VALUES[:, 0, 1])
    assert_allclose(days_read("in.nc", "--missing", 85), np.where(sea, VALUES, NAN))


@pytest.mark.parametrize("name", ["temp", "THETA", "temperature"])
def test_a_bare_temperature_on_a_grid_is_the_waters(days_read, tmp_path, name):
    archives.write(tmp_path / "in.nc", DAYS, np.where(HOLES, 99, VALUES), name=name)
    assert_allclose(days_read("in.nc"), WITH_HOLES)


def test_an_anomaly_is_no_water_temperature(days_read, seaheat, tmp_path):
    anomalies = np.where(HOLES, -999, VALUES - 25)
    archives.write(tmp_path / "named.nc", DAYS, anomalies, name="anom")
    assert_allclose(days_read("named.nc"), WITH_HOLES - 25)
    archives.write(tmp_path / "misnamed.nc", DAYS, anomalies)
    assert "--quantity other" in refusal(seaheat, "misnamed.nc")
    assert_allclose(days_read("misnamed.nc", "--quantity", "other"), WITH_HOLES - 25)


def test_another_quantity_keeps_what_only_looks_like_a_marker(days_read, tmp_path):
    pressures = np.where(HOLES, 999.9, VALUES + 990)
    archives.write(tmp_path / "in.nc", DAYS, pressures, attributes={"units": "hPa"}, name="slp")
    assert_allclose(days_read("in.nc"), pressures)


def without_units(path):
    with netCDF4.Dataset(path, "a") as file:
        file["sst"].delncattr("units")


@pytest.mark.parametrize("offset", [0, 273.15])
def test_water_without_units_is_known_by_its_values(days_read, seaheat, tmp_path, offset):
    values = np.where(HOLES, -999, VALUES + offset)
    without_units(archives.write(tmp_path / "in.nc", DAYS, values))
    assert_allclose(days_read("in.nc"), WITH_HOLES + offset)
    values[0, 0, 0] = 290 - offset
    without_units(archives.write(tmp_path / "in.nc", DAYS, values))
    assert f"sst is {290 - offset:g} on 2001-02-20" in refusal(seaheat, "in.nc")


def test_files_in_other_scales_are_converted(days_read, tmp_path):
    marked = np.where(HOLES, -999, VALUES)
    scales = [("degC", marked), ("kelvin", VALUES + 273.15), ("degF", 1.8 * VALUES + 32)]
    for i, day in enumerate(DAYS):
        units, values = scales[i % 3]
        field = np.where(HOLES, -999, values)[i : i + 1]
        path = archives.write(tmp_path / f"in/{i:02}.nc", [day], field, CUBE, {"units": units})
        if i == 3:
            without_units(path)
    assert_allclose(days_read("in"), WITH_HOLES, atol=1e-12)


@pytest.mark.parametrize(
    ("units", "offset", "bounds"),
    [
        ("degC", 0, {"valid_range": np.float32([-3, 40])}),
        ("degC", 0, {"valid_range": np.int16([-3, 40])}),
        ("degC", 0, {"valid_min": np.int16(-300), "valid_max": np.int16(4000)}),
        ("K", 273.15, {"valid_min": 270.0, "valid_max": 313.0}),
        ("K", 273.15, {"valid_range": np.int16([220, 313])}),
    ],
)
def test_a_valid_range_of_packed_water(days_read, tmp_path, units, offset, bounds):
    stored, attributes, _ = archives.packed(np.where(HOLES, 44, VALUES) + offset, offset=offset)
    archives.write(tmp_path / "in.nc", DAYS, stored, CUBE, {"units": units} | attributes | bounds)
    assert_allclose(days_read("in.nc"), WITH_HOLES + offset)


@pytest.mark.parametrize(
    ("name", "bounds"), [("sst", [270.0, 310]), ("sst", [45.0, 49]), ("anom", [270.0, 310])]
)
def test_a_valid_range_that_leaves_nothing_is_refused(seaheat, tmp_path, name, bounds):
    archives.write(tmp_path / "in.nc", DAYS, VALUES, CUBE, {"valid_range": bounds}, name)
    assert "leaves it no value" in refusal(seaheat, "in.nc")


def test_a_valid_range_is_not_blamed_for_land(days_read, tmp_path):
    attributes = {"_FillValue": np.int16(-999), "scale_factor": 0.01, "valid_min": np.int16(-300)}
    archives.write(tmp_path / "in.nc", DAYS, np.full(VALUES.shape, -999, "i2"), CUBE, attributes)
    assert np.isnan(days_read("in.nc")).all()


@pytest.mark.parametrize("bounds", [[-3, 35.1], [0, 254]])
def test_bytes_are_unsigned_by_a_range_of_floats(days_read, tmp_path, bounds):
    counts = np.where(HOLES, 255, np.round(VALUES / 0.15) + 40)
    assert (counts[~HOLES] > 127).any()
    attributes = {"scale_factor": 0.15, "add_offset": -3.0, "valid_range": np.float32(bounds)}
    archives.write(tmp_path / "in.nc", DAYS, counts.astype("u1").view("i1"), CUBE, attributes)
    assert_allclose(days_read("in.nc"), np.where(HOLES, NAN, counts * 0.15 - 3))


def test_doubles_at_the_ends_of_a_range_of_floats_stay(days_read, tmp_path):
    values = np.where(HOLES, -1.8, 30.3)
    archives.write(
        tmp_path / "in.nc", DAYS, values, CUBE, {"valid_range": np.float32([-1.8, 30.3])}
    )
    assert_allclose(days_read("in.nc"), values)


def test_a_missing_value_that_is_a_word_marks_nothing(days_read, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, VALUES, CUBE, {"missing_value": "none"})
    assert_allclose(days_read("in.nc"), VALUES)


ARGO = {
    "flag_values": np.int8([0, 1, 2, 3, 4, 9]),
    "flag_meanings": "no_qc_performed good_data probably_good_data probably_bad_data bad_data "
    "missing_value",
}
# A flag's name, whether the temperature lists it, its attributes, and its values that stay and go.
FLAGS = [
    ("quality_level", False, {"flag_meanings": "a b c d e f"}, [3, 4, 5], [0, 1, 2]),
    ("quality_level", False, {"_FillValue": np.int8(0)}, [5], [0]),
    ("quality_level", False, {"_FillValue": np.int8(-128)}, [5], [-128]),
    ("sst_qc", False, {}, [0, 1, 2, 3], [4, 9]),
    ("x", True, {"conventions": "OceanSITES reference table 2"}, [0, 1, 2, 3], [4, 9]),
    ("x", True, ARGO | {"scale_factor": 0.0999}, [10, 30], [40, 90]),
    ("checks", True, ARGO, [0, 1, 2, 3], [4, 9]),
    ("SST_QC", False, ARGO, [0, 1, 2, 3], [4, 9]),
    ("x", True, {"flag_values": "1, 4", "flag_meanings": "all good, has failed"}, [1], [4]),
    ("x", True, {"standard_name": "aggregate_quality_flag"}, [1, 2, 3], [4, 9]),
    (
        "x",
        True,
        {"flag_masks": np.int8([1, -128]), "flag_meanings": "night sensor_failure"},
        [0, 1],
        [-128, -127],
    ),
    (
        "x",
        True,
        {"flag_masks": [3, 3, 4], "flag_values": [1, 2, 4], "flag_meanings": "good bad lake"},
        [1, 3, 5],
        [2, 6],
    ),
]


def write_flagged(path, name, is_listed, attributes, flags, **storage):
    own = {"ancillary_variables": f"absent,{name} other"} if is_listed else {}
    others = [(name, CUBE, flags.astype("i1"), attributes)]
    archives.write(path, DAYS, np.where(HOLES, 44, VALUES), CUBE, own, others=others, **storage)


@pytest.mark.parametrize(("name", "is_listed", "attributes", "stay", "go"), FLAGS)
def test_flagged_values(days_read, tmp_path, report, name, is_listed, attributes, stay, go):
    random = np.random.default_rng(0)
    flags = np.where(HOLES, random.choice(go, HOLES.shape), random.choice(stay, HOLES.shape))
    write_flagged(tmp_path / "in.nc", name, is_listed, attributes, flags)
    assert_allclose(days_read("in.nc", *REPORT), WITH_HOLES)
    assert f"Left out {HOLES.sum()} values for bad quality flags." in days_read.messages
    assert report()["flagged_values"] == HOLES.sum()
    assert_allclose(days_read("in.nc", "--quality", "any"), np.where(HOLES, 44, VALUES))


@pytest.mark.parametrize("reader", ["direct", "library"])
@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF4"])
@pytest.mark.parametrize(
    ("attributes", "bad"),
    [
        ({"conventions": "Argo reference table 2"}, "4"),
        (ARGO, "4"),
        ({"flag_values": "1, X", "flag_meanings": "good bad"}, "X"),
        ({"flag_values": np.int8([49, 52]), "flag_meanings": "good bad"}, "4"),
    ],
)
def test_flags_stored_as_characters(days_read, tmp_path, reader, form, attributes, bad):
    archives.write(tmp_path / "in.nc", DAYS, np.where(HOLES, 44, VALUES), format=form)
    with netCDF4.Dataset(tmp_path / "in.nc", "a") as file:
        flags = file.createVariable("SST_QC", "S1", CUBE, zlib=True, fill_value=" ")
        flags.setncatts(attributes)
        flags[:] = np.where(HOLES, bad, "1").astype("S1")
    assert_allclose(days_read("in.nc", *["--reader", reader] * (reader == "library")), WITH_HOLES)


@pytest.mark.parametrize("lacking", [(0,), (1,), (2,), (1, 2), (0, 1)])
def test_a_flag_on_fewer_dimensions_holds_along_the_others(days_read, tmp_path, lacking):
    is_bad = HOLES[tuple(slice(1 if axis in lacking else None) for axis in range(3))].copy()
    is_bad.flat[1] = True
    dimensions = [name for axis, name in enumerate(CUBE) if axis not in lacking]
    others = [("sst_qc", dimensions, np.where(is_bad, 4, 1).squeeze().astype("i1"), ARGO)]
    archives.write(tmp_path / "in.nc", DAYS, VALUES, others=others)
    expected = np.where(is_bad, NAN, VALUES)
    assert_allclose(days_read("in.nc"), expected)
    assert_allclose(days_read("in.nc", "--region", "0.5,3.5,0.5,2.5"), expected[:, 1:, 1:])


@pytest.mark.parametrize("limit", ["5", "best_quality", "best"])
def test_a_higher_limit_of_quality(days_read, tmp_path, limit):
    write_flagged(tmp_path / "in.nc", "quality_level", False, {}, np.where(HOLES, 4, 5))
    assert_allclose(days_read("in.nc", "--quality", limit), WITH_HOLES)


def test_another_variables_flag_takes_nothing(days_read, tmp_path):
    write_flagged(tmp_path / "in.nc", "wind_qc", False, ARGO, np.where(HOLES, 4, 1))
    assert not np.isnan(days_read("in.nc")).any()


def test_a_flag_that_cannot_be_read_is_refused(seaheat, tmp_path):
    attributes = {"flag_values": [1, 2, 4], "flag_meanings": "good bad"}
    write_flagged(tmp_path / "in.nc", "x", True, attributes, np.where(HOLES, 4, 1))
    assert "--quality any" in refusal(seaheat, "in.nc")


LONG = archives.days_from((2001, 1, 1), 400)


def with_zero_land():
    """As a model stores it, and as it is meant. One cell of sea is 0 on all days but one."""
    meant = archives.wandering(np.random.default_rng(2), len(LONG), (5, 7))
    meant[:, 4, 4:] = 0
    meant[287, 4, 4], meant[:200, 4, 5], meant[200:, 4, 6] = 0.1, 1, 1
    meant[:, :2, :3] = NAN
    stored = np.nan_to_num(meant)
    stored[:, 0, 0] = NAN
    return stored, meant


@pytest.mark.parametrize(
    "storage",
    [{}, {"zlib": True, "chunksizes": (1, 5, 7)}, {"zlib": True, "chunksizes": (400, 2, 3)}],
)
@pytest.mark.parametrize("flags", [(), ("--area-mean",), ("--point", "0.1,0")])
def test_land_stored_as_zero(seaheat, tmp_path, storage, flags):
    places = {"lat": np.arange(5) / 10, "lon": np.arange(7) / 10}
    for name, values in zip(("model", "twin"), with_zero_land(), strict=True):
        archives.write(tmp_path / f"{name}.nc", LONG, values, name="tos", **places, **storage)
        job = ("detect", f"../{name}.nc", *flags, "--annual=a.nc", "--daily=d.nc")
        run(tmp_path / name, job)
    assert results_in(tmp_path / "model") == results_in(tmp_path / "twin")


def test_land_is_judged_by_the_days_that_the_job_does_not_need_too(days_read, tmp_path, report):
    stored, meant = with_zero_land()
    stored[0] = NAN
    archives.write_daily(tmp_path / "in", LONG, stored, format="NETCDF3_CLASSIC")
    assert_allclose(days_read("in", *REPORT), meant[50:70])
    assert (report()["zero_land_cells"], report()["files"]) == (5, 20)


@pytest.mark.parametrize(("units", "zero"), [("K", 273.15), ("degF", 32)])
def test_land_that_was_converted_from_zero_celsius(days_read, tmp_path, units, zero):
    stored, meant = with_zero_land()
    archives.write(tmp_path / "in.nc", LONG, np.float32(stored + zero), CUBE, {"units": units})
    assert_allclose(days_read("in.nc"), np.float32(meant + zero)[50:70])


def test_a_wanted_day_under_a_name_that_is_not_wanted(days_read, tmp_path):
    values = archives.temperatures(LONG[:120])
    archives.write_daily(tmp_path / "in", LONG[:120], values, format="NETCDF3_CLASSIC")
    paths = sorted(path for path in (tmp_path / "in").rglob("*") if path.is_file())
    paths[60].replace(paths[100])
    assert_allclose(days_read("in"), values[50:70])
    paths[100].write_bytes(b"")
    values[60] = NAN
    assert_allclose(days_read("in"), values[50:70])


def test_land_that_is_missing_at_first_and_zero_later(days_read, tmp_path):
    stored, meant = with_zero_land()
    stored[:30] = meant[:30]
    archives.write(tmp_path / "in.nc", LONG, stored, format="NETCDF3_CLASSIC")
    assert_allclose(days_read("in.nc"), meant[50:70])


def test_land_that_packing_has_moved_off_zero(days_read, tmp_path):
    stored, attributes, unpacked = archives.packed(with_zero_land()[0], 0.0007, 11.1)
    archives.write(tmp_path / "in.nc", LONG, stored, attributes=attributes)
    assert unpacked[0, 1, 1] != 0
    assert_array_equal(np.isnan(days_read("in.nc")), np.isnan(with_zero_land()[1][50:70]))


@pytest.mark.parametrize(("days", "name"), [(364, "tos"), (400, "anomaly")])
def test_zero_is_a_value_in_a_short_record_or_another_quantity(days_read, tmp_path, days, name):
    stored, _ = with_zero_land()
    archives.write(tmp_path / "in.nc", LONG[:days], stored[:days], name=name)
    assert_allclose(days_read("in.nc"), stored[50:70])


@pytest.mark.unsanitized
@pytest.mark.parametrize("storage", [{}, {"zlib": True, "chunksizes": (1, 5, 7)}])
def test_each_loss_counts_once_however_it_is_read(tmp_path, report, storage):
    stored, _ = with_zero_land()
    stored[100:140, 3, 3] = -999
    flags = np.full(stored.shape, 5, "i1")
    flags[::10, 2, 2:4] = 1
    others = [("quality_level", CUBE, flags)]
    archives.write(tmp_path / "in.nc", LONG, stored, others=others, **storage)
    job = ("detect", "../in.nc", "--annual=a.nc", "--report=../report.json")
    run(tmp_path / "alone", job)
    for name, more, ranks in [("1", (), 1), ("3", (), 3), ("filled", ("--fill-gaps=3",), 1)]:
        run(tmp_path / name, (*job, *more), ranks)
        counts = [report()[key] for key in ("marker_values", "flagged_values", "zero_land_cells")]
        assert counts == [40, 80, 5]
    assert results_in(tmp_path / "3") == results_in(tmp_path / "alone")


def write_steps(path, stamps, values):
    """At these hours from the start of the first day."""
    time = ("time", ["time"], stamps, {"units": "hours since 2001-02-20"})
    archives.write(path, None, values, others=[time])


def means_by_definition(stamps, values, count):
    days = (stamps // 24).astype(int)
    steps = np.bincount(days, minlength=count)
    means = np.full((count, *values.shape[1:]), NAN)
    for day in np.flatnonzero(steps):
        near = steps[max(day - 7, 0) : day + 8]
        present = np.isfinite(values[days == day]).sum(0)
        is_enough = present >= 0.75 * np.median(near[near > 0])
        means[day][is_enough] = np.nansum(values[days == day], 0)[is_enough] / present[is_enough]
    return means


@pytest.mark.parametrize("seed", range(6))
def test_daily_means_of_imperfect_days(days_read, tmp_path, seed):
    random = np.random.default_rng(seed)
    early, late = random.choice([1, 3, 6, 12, 24], 2, replace=False)
    change = 24 * random.integers(5, 35)
    stamps = np.r_[np.arange(0, change, early), np.arange(change, 24 * 40, late)] + 0.5
    stamps = (stamps + random.uniform(-0.4, 0.4, len(stamps)))[random.random(len(stamps)) < 0.9]
    values = archives.temperatures(stamps, seed=seed)
    values[random.random(values.shape) < 0.1] = NAN
    for day in np.unique(stamps // 24).astype(int):
        own = stamps // 24 == day
        name = f"in/sst.{np.datetime64('2001-02-20') + day}.nc"
        write_steps(tmp_path / name, stamps[own], values[own])
    expected = means_by_definition(stamps, values, 40)
    assert_allclose(days_read("in", "--daily-mean", days="02-20:03-31"), expected)
    assert_allclose(days_read("in", "--daily-mean", days="03-10:03-14"), expected[18:23])


def test_a_day_with_too_few_steps_is_named(days_read, tmp_path):
    stamps = np.delete(np.arange(0.0, 120, 6), [5, 9, 10])
    values = archives.temperatures(stamps)
    write_steps(tmp_path / "in.nc", stamps, values)
    means = days_read("in.nc", "--daily-mean", days="02-21:02-22")
    assert_allclose(means, [values[4:7].mean(0), np.full((3, 4), NAN)])
    assert "usual steps, and counted as missing: 2001-02-22" in days_read.messages
