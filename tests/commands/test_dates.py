"""On which day a step of a netCDF file falls."""

import ctypes.util
import itertools
from datetime import date

import archives
import cftime
import numpy as np
import oracle
import pytest

DAYS = archives.days_from((2001, 3, 1), 12)
VALUES = archives.temperatures(DAYS)
UNITS = "days since 2001-03-01"
STEPS = np.arange(12.0)
PLAIN = ["--half-window", 0, "--smooth", 0, "--min-samples", 1, "--days", "03-01:03-12"]


@pytest.fixture
def read(seaheat, tmp_path):
    """The twelve days as the product dates them: one year is its own mean."""

    def run(*arguments):
        seaheat("climatology", *arguments, *PLAIN, "-o", "out.nc")
        return oracle.load(tmp_path / "out.nc")[1][:, 0]

    return run


def write_axis(path, stamps, values=VALUES, others=(), **attributes):
    time = ("time", ["time"], stamps, {"units": UNITS, **attributes})
    return archives.write(path, None, values, others=[time, *others])


def assert_units_date_days(read, tmp_path, stamps_by_units, calendar="standard"):
    """Takes pairs of units and a function that counts a time in them. Each dates one file."""
    cases = list(stamps_by_units)
    for first in range(0, len(cases), len(DAYS)):
        folder = tmp_path / f"from{first}"
        for day, (units, stamp_of) in zip(range(len(DAYS)), itertools.cycle(cases[first:])):
            # The first and the last minute of the day, so that no error in the epoch can hide.
            stamps = [stamp_of(DAYS[day], 0, 1), stamp_of(DAYS[day], 23, 59)]
            both = VALUES[day] + [[[-1]], [[1]]]
            write_axis(folder / f"{day}.nc", stamps, both, units=units, calendar=calendar)
        np.testing.assert_allclose(read(folder, "--daily-mean"), VALUES, atol=1e-9)


CFTIME_UNITS = """microseconds microsec milliseconds millisecs msec ms seconds secs s minute mins
    Hours hrs hr H DAYS d"""
CFTIME_EPOCHS = [
    "1950-1-1 0:0:0.0",
    "+1950-01-01T06:30",
    "1950-01-01 06:30:00 (UTC)",
    "1950-01-01 06:30:00 GMT, as the logger has it",
    "1950-01-01 06:30:00 AEST",
    "1950-01-01 local time",
    "1950-01-01 06:30:00 -00:30",
    "1950-01-01T06:30:00+0545",
    "1950-01-01 -06:00",
    "1950-01-01-12:00:00",
    "1950-01-01:12:00:00",
    "1950-01-01/12:00",
    "1582-10-04 18:00",
    "1-1-1",
    "-1-12-30",
    "-5-03-01",
    "-4713-01-01 12:00:00",
    "12000-01-01",
]


@pytest.mark.filterwarnings("ignore::cftime.CFWarning")
@pytest.mark.parametrize(
    ("calendar", "more"),
    [
        ("standard", []),
        ("julian", []),
        ("proleptic_gregorian", ["days since 0000-01-01"]),
        ("noleap", ["days since 0000-01-01", "common_years since 1950-01-01"]),
        ("all_leap", []),
        ("360_day", ["months since 1960-01-01", "days since 1960-02-30"]),
    ],
)
def test_units_that_cftime_reads(read, tmp_path, calendar, more):
    def by_cftime(units):
        origin, next_one = cftime.num2date([0, 1], units, calendar)

        def stamp_of(day, hour, minute):
            when = cftime.datetime(*day, hour, minute, calendar=calendar)
            return (when - origin) / (next_one - origin)

        return units, stamp_of

    units = [f"{unit} since 1970-01-01" for unit in CFTIME_UNITS.split()]
    units += [f"hours since {epoch}" for epoch in CFTIME_EPOCHS]
    assert_units_date_days(read, tmp_path, map(by_cftime, units + more), calendar)


UDUNITS_UNITS = """weeks, fortnights, 3 hours, 3hours, 3-hours, (6 h), 0.25 day, 1e3 s, 10^3 s, 3*h,
    24 60 s, day/24, hour per 4, kiloseconds, ks, ds, millidays, µs, nanoseconds, jiffies, shakes,
    common_years, leap_years, Julian_years, Gregorian_years, tropical_years, sidereal_years,
    lunar_months, sidereal_months, tropical_months, sidereal_days, sidereal_hours,
    sidereal_minutes, sidereal_seconds, work_years, work_months"""
UDUNITS_EPOCHS = [
    "after 1950-01-01",
    "FROM 1950-01-01",
    "ref 1950-01-01",
    "@ 1950-01-01",
    "since 1950",
    "since 1950-02",
    "since 195002",
    "since 19500203T04",
    "since 19500203T0405Z",
    "since 19500203T040506.5Z",
    "since 1950-02-03 0405",
    "since 1950-02-03 04:05 -6",
    "since 1950-02-03 04:05:06 +530",
    "since 1950-02-03 04:05:06 5:30",
    "since -4713-01-01 12:00",
]


@pytest.fixture
def udunits():
    """Converts a value between two units."""
    path = ctypes.util.find_library("udunits2")
    if not path:
        pytest.skip("UDUNITS-2 is not installed")
    library = ctypes.CDLL(path)

    class Handle(ctypes.c_void_p):
        pass

    for function in (library.ut_read_xml, library.ut_parse, library.ut_get_converter):
        function.restype = Handle
    library.cv_convert_double.restype = ctypes.c_double
    library.ut_set_error_message_handler(library.ut_ignore)
    system = library.ut_read_xml(None)

    def convert(value, *units):
        utf8 = 2
        parsed = [library.ut_parse(system, text.encode(), utf8) for text in units]
        converter = library.ut_get_converter(*parsed)
        assert converter, units
        return library.cv_convert_double(converter, ctypes.c_double(value))

    return convert


def test_units_that_udunits_reads(read, tmp_path, udunits):
    def by_udunits(units):
        return units, lambda day, *clock: udunits(
            0, "s @ {}-{}-{} {}:{}".format(*day, *clock), units
        )

    units = [f"{unit.strip()} since 1970-01-01" for unit in UDUNITS_UNITS.split(",")]
    units += [f"hours {epoch}" for epoch in UDUNITS_EPOCHS] + ["h@1950-01-01"]
    assert_units_date_days(read, tmp_path, map(by_udunits, units))


@pytest.mark.parametrize(
    ("epoch", "hour"),
    [
        ("2001-03-01 01:00:00 PM", 13),
        ("2001-03-01 12:00 AM", 0),
        ("2001-03-01 12:00 America/Lima", 12),
        ("2001-03-01, 12:00", 12),
        ("2001-03-01 12:00:00 UTC+8", 4),
    ],
)
def test_epochs_that_cftime_reads_in_part(read, tmp_path, epoch, hour):
    def stamp_of(day, hours, minutes):
        return 24 * (day[2] - 1) + hours + minutes / 60 - hour

    assert_units_date_days(read, tmp_path, [(f"hours since {epoch}", stamp_of)])


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"units": "years since 2001-01-01"}, "whose length varies"),
        ({"units": "months after 2001-01-01", "calendar": "noleap"}, "whose length varies"),
        ({"units": "days since 0000-01-01"}, "proleptic_gregorian"),
        ({"units": "days since 01-MAR-2001"}, "not of the form"),
        ({"units": "days since 01-03-2001"}, "not of the form"),
        ({"units": "days since 1 March 2001"}, "not of the form"),
        ({"units": "days since 2001.03.01"}, "not of the form"),
        ({"units": "days since 2001-03-01 at 12:00"}, "not of the form"),
        ({"units": "day/(2 3) since 2001-03-01"}, "not of the form"),
        ({"units": "metres since 2001-03-01"}, "not of the form"),
        ({"month_lengths": [30] * 12}, "month_lengths"),
    ],
)
def test_units_without_one_meaning_are_refused(seaheat, tmp_path, attributes, cause):
    write_axis(tmp_path / "in.nc", STEPS, **attributes)
    assert cause in seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr


@pytest.mark.parametrize(
    ("calendar", "units", "stamps"),
    [
        ("TAI", UNITS, STEPS),
        ("utc", UNITS, STEPS),
        ("utc", "seconds since 2020-03-01", (STEPS - 6940) * 86400 - 5),  # five leap seconds
    ],
)
def test_atomic_calendars_have_the_usual_days(read, tmp_path, calendar, units, stamps):
    write_axis(tmp_path / "in.nc", stamps, calendar=calendar, units=units)
    np.testing.assert_array_equal(read("in.nc"), VALUES)


def days_after(year):
    return STEPS + (date(*DAYS[0]) - date(year, 1, 1)).days


@pytest.mark.parametrize("stored_as", ["f4", "f8"])
def test_midnights_that_float32_rounded(read, tmp_path, stored_as):
    exact = days_after(1850) * 86400
    stamps = exact.astype("f4").astype(stored_as)
    assert (stamps < exact).any()
    write_axis(tmp_path / "in.nc", stamps, units="seconds since 1850-01-01")
    np.testing.assert_array_equal(read("in.nc"), VALUES)


def test_midnights_that_a_float32_scale_rounded(read, tmp_path):
    scale = np.float32(0.01)
    assert float(scale) < 0.01
    stamps = (days_after(1950) * 100).astype("i4")
    write_axis(tmp_path / "in.nc", stamps, units="days since 1950-01-01", scale_factor=scale)
    np.testing.assert_array_equal(read("in.nc"), VALUES)


def test_a_last_second_stays_in_its_day(read, tmp_path):
    write_axis(tmp_path / "in.nc", days_after(1850) * 86400 + 86399, units="s since 1850-01-01")
    np.testing.assert_array_equal(read("in.nc"), VALUES)


def test_float32_that_cannot_tell_days_apart_is_refused(seaheat, tmp_path):
    write_axis(tmp_path / "in.nc", (20010301 + STEPS).astype("f4"), units="day as %Y%m%d.%f")
    assert "double precision" in seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr


@pytest.mark.parametrize(
    ("name", "dimensions", "attributes"),
    [
        ("ends", ["time", "two"], {"bounds": "ends"}),
        ("ends", ["two", "time"], {"bounds": "ends"}),
        ("time_bnds", ["time", "two"], {}),
        ("time_bounds", ["time", "two"], {"bounds": "gone"}),
    ],
)
@pytest.mark.parametrize("per_day", [1, 4])
def test_bounds_date_means_stamped_at_their_end(
    read, tmp_path, name, dimensions, attributes, per_day
):
    ends = np.arange(1, 12 * per_day + 1) / per_day
    steps = archives.temperatures(ends)
    bounds = np.stack([ends - 1 / per_day, ends], dimensions.index("two"))
    write_axis(tmp_path / "in.nc", ends, steps, [(name, dimensions, bounds)], **attributes)
    means = steps.reshape(12, per_day, 3, 4).mean(1)
    np.testing.assert_allclose(read("in.nc", *["--daily-mean"] * (per_day > 1)), means, atol=1e-9)


def test_bounds_of_several_days_leave_the_stamp(read, tmp_path):
    bounds = ("ends", ["time", "two"], np.stack([STEPS - 5, STEPS], 1))
    write_axis(tmp_path / "in.nc", STEPS, others=[bounds], bounds="ends")
    np.testing.assert_array_equal(read("in.nc"), VALUES)


def test_bounds_that_kept_another_epoch_are_refused(seaheat, tmp_path):
    bounds = ("ends", ["time", "two"], np.stack([STEPS + 59, STEPS + 60], 1))
    write_axis(tmp_path / "in.nc", STEPS, others=[bounds], bounds="ends")
    message = seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr
    assert 'on 2001-03-01, but its bounds "ends" on 2001-04-29' in message


def test_a_forecast_is_dated_by_its_valid_time(read, tmp_path):
    valid = ("valid_time", ["time"], STEPS, {"units": UNITS, "standard_name": "time"})
    started = {"standard_name": "forecast_reference_time"}
    write_axis(tmp_path / "in.nc", STEPS - 3, others=[valid], **started)
    np.testing.assert_array_equal(read("in.nc"), VALUES)


def write_fields(folder, late, name, stamp_of):
    """A file for each of the days and for ten before, named `late` days after its own."""
    for day in range(-10, 12):
        named = "v2_{:04}{:02}{:02}.nc".format(*oracle.shifted(DAYS[0], day + late, "standard"))
        time = (name, [], float(stamp_of(day)), {"units": UNITS})
        archives.write(folder / named, None, VALUES[day], ("lat", "lon"), others=[time])


@pytest.mark.parametrize("late", [-4, 2])
def test_a_scalar_time_wins_over_the_name(read, tmp_path, late):
    write_fields(tmp_path / "in", late, "time", lambda day: day + 0.5)
    np.testing.assert_array_equal(read("in"), VALUES)


@pytest.mark.parametrize(("name", "stamp"), [("time", np.nan), ("creation_time", 900)])
def test_the_name_serves_where_no_time_dates_the_data(read, tmp_path, name, stamp):
    write_fields(tmp_path / "in", 0, name, lambda day: stamp)
    np.testing.assert_array_equal(read("in"), VALUES)
