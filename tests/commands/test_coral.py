"""seaheat coral: the reference tables, the plain oracle, and given maxima."""

import archives
import coral_oracle
import event_oracle
import netCDF4
import numpy as np
import pytest
from event_oracle import assert_columns, read_csv, read_netcdf, season_year
from running import results_in, run
from test_detect import CALENDARS, punch_holes

DAYS = archives.days_from((1985, 1, 1), 4100)
BASELINE = "--baseline=1985:1995"
SCALES = [("degC", 1, 0), ("K", 1, 273.15), ("degF", 1.8, 32)]


def test_the_reference_tables(seaheat, tmp_path, shared):
    path = shared / "data/series/sst_WA.csv"
    seaheat("coral", path, "--annual=a.csv", "--strict")
    seaheat("coral", path, "--daily=d.csv", "--period=2010-10-01:2011-07-31")
    for ours, name in ("a.csv", "coral"), ("d.csv", "coral_daily"):
        assert_columns(read_csv(tmp_path / ours), read_csv(shared / f"expected/sst_WA_{name}.csv"))


def reef(days=DAYS, shape=(3, 4), seed=0):
    """In whole hundredths, and warming enough to reach every alert."""
    random = np.random.default_rng(seed)
    time = np.arange(len(days)).reshape(-1, *[1] * len(shape))
    swing = np.sin(time / 58) + 0.4 * np.sin(time / 9 + random.uniform(0, 6, shape))
    warming = random.uniform(0, 6, shape) * (time / len(days)) ** 3
    return np.round(26 + swing + warming + random.normal(0, 0.2, swing.shape), 2)


def draw_job(random, days):
    method = {"first": 1985, "last": int(random.integers(1996, 2000)), "reference": 1988.2857}
    flags = [f"--baseline=1985:{method['last']}"]
    if random.random() < 0.5:
        method["reference"] = round(random.uniform(1985, 1995), 2)
        flags.append(f"--reference-year={method['reference']}")
    if random.random() < 0.3:
        method, flags = {}, ["--mmm=27.3"]
    period, season = (0, len(days) - 1), None
    if random.random() < 0.6:
        period = random.choice([30, 85, random.integers(2500)]), len(days) - random.integers(1, 900)
        dates = days[period[0]] + days[period[1]]
        flags.append("--period={}-{:02}-{:02}:{}-{:02}-{:02}".format(*dates))
    if random.random() < 0.5:
        season = (11, 1), (3, 30)
        flags.append("--season=11-01:03-30")
    return flags, method, slice(period[0], period[1] + 1), season


@pytest.mark.parametrize("seed", range(18))
def test_random_jobs_agree_with_the_oracle(seaheat, tmp_path, seed):
    random = np.random.default_rng(seed)
    calendar, trend = CALENDARS[seed % 6], ("linear", "sen")[seed % 2]
    days = archives.days_from((1984, 8, 9), int(random.integers(4900, 5600)), calendar)
    values = reef(days, (5,), seed)
    punch_holes(random, values)
    values[:, 4] = np.nan
    units, factor, offset = SCALES[seed // 6]
    stored = (values * factor + offset).astype(("f4", "f8")[seed % 2])[:, None]
    attributes = {"units": units}
    if seed in (0, 1, 2, 6, 7):
        scale = 0.005 if seed == 2 else 0.01
        stored, packing, _ = archives.packed(values[:, None] + offset, scale, offset)
        attributes |= packing
    archives.write(tmp_path / "in.nc", days, stored, calendar=calendar, attributes=attributes)
    flags, method, period, season = draw_job(random, days)
    seaheat("coral", "in.nc", "--daily=d.nc", "--annual=a.nc", f"--trend={trend}", *flags)

    daily, annual = (read_netcdf(tmp_path / name) for name in ("d.nc", "a.nc"))
    credited = np.array([season_year(day, season) for day in days[period]])
    assert list(annual["year"]) == list(np.arange(np.nanmin(credited), np.nanmax(credited) + 1))
    around = [season_year(day, season) for day in archives.days_from((1983, 1, 1), 7000, calendar)]
    for cell, series in enumerate(coral_oracle.hundredths(values).T):
        most = coral_oracle.maximum(days, series, **method) if method else 2730
        most = most if method or not np.isnan(series[period]).all() else np.nan
        np.testing.assert_array_equal([own["mmm"][0, cell] for own in (daily, annual)], most / 100)
        stress = {name: own[period] for name, own in coral_oracle.daily(series, most).items()}
        for name, expected in stress.items():
            np.testing.assert_array_equal(daily[name][:, 0, cell], expected, name)
        rows = [coral_oracle.year(stress, credited == y, around.count(y)) for y in annual["year"]]
        for name in rows[0]:
            expected = np.array([row[name] for row in rows], float)
            np.testing.assert_array_equal(annual[name][:, 0, cell], expected, name)
            if name != "complete":
                counted = (annual["complete"][:, 0, cell] == 1) & ~np.isnan(expected)
                found = [annual[name + end][0, cell] for end in ("_mean", "_trend", "_trend_p")]
                wanted = event_oracle.summaries(annual["year"][counted], expected[counted], trend)
                np.testing.assert_allclose(found, wanted, 1e-7, 1e-9, err_msg=name)


def test_each_alert_begins_at_its_edge(seaheat, tmp_path):
    values = np.array([28.0] * 84 + [28.01, 28.99] + [29.0] * 28 + [32.0] * 40)
    archives.write(tmp_path / "in.nc", DAYS[: len(values)], values, ["time"])
    seaheat("coral", "in.nc", "--mmm=28", "--daily=d.csv")
    found = read_csv(tmp_path / "d.csv")
    expected = [0, 1, 1] + [2] * 27 + [3] * 7 + [4] * 7 + [5] * 7 + [6] * 7 + [7] * 13
    np.testing.assert_array_equal(found["alert"], [np.nan] * 83 + expected)
    assert found["dhw"][113] == 4
    early = "coral", "in.nc", "--mmm=28", "--daily=d.csv", "--period=1985-01-01:1985-03-24"
    assert "need 84 days, but the input has 83" in seaheat(*early).stderr


@pytest.fixture
def ocean(tmp_path):
    values = reef(shape=(12, 100))
    values[:, :2] = values[:, :, 40:70] = np.nan
    stored, attributes, _ = archives.packed(values)
    storage = {"zlib": True, "complevel": 1, "chunksizes": (1, 12, 100)}
    archives.write(tmp_path / "in.nc", DAYS, stored, attributes=attributes, **storage)
    return "coral", "../in.nc", "--daily=d.nc", "--annual=a.nc", "--period=1994-03-01:1996-03-01"


@pytest.mark.unsanitized
def test_no_plan_changes_a_bit(tmp_path, ocean):
    run(tmp_path / "usual", (*ocean, BASELINE))
    ways = [(("--threads=1", "--isa=portable"), None), (("--threads=3",), None), ((), 3)]
    for number, (flags, ranks) in enumerate(ways):
        run(tmp_path / str(number), (*ocean, BASELINE, *flags), ranks)
        assert results_in(tmp_path / str(number)) == results_in(tmp_path / "usual")
    run(tmp_path / "years", ("coral", "../in.nc", *ocean[3:], BASELINE))
    assert results_in(tmp_path / "years")["a.nc"] == results_in(tmp_path / "usual")["a.nc"]


@pytest.mark.parametrize("flag", ["--mmm=../made/a.nc", "--climatology=../made/d.nc"])
def test_an_output_gives_its_maxima_to_a_later_job(tmp_path, ocean, flag):
    run(tmp_path / "made", (*ocean, BASELINE, "--compress=1"))
    run(tmp_path / "given", (*ocean, flag))
    for name in "a.nc", "d.nc":
        made, given = (read_netcdf(tmp_path / own / name) for own in ("made", "given"))
        np.testing.assert_equal(given, made)


def test_maxima_of_another_program(seaheat, tmp_path):
    """In kelvin, and with the latitudes reversed."""
    archives.write(tmp_path / "in.nc", DAYS[:200], reef(DAYS[:200]))
    maxima = 25 + np.arange(12).reshape(3, 4) / 4
    with netCDF4.Dataset(tmp_path / "in.nc") as ours, netCDF4.Dataset(tmp_path / "m.nc", "w") as to:
        for name, order in ("lat", -1), ("lon", 1):
            to.createDimension(name, ours[name].size)
            to.createVariable(name, "f8", name)[:] = ours[name][::order]
        to.createVariable("mmm", "f4", ("lat", "lon"))[:] = maxima[::-1] + 273.15
        to["mmm"].units = "K"
    seaheat("coral", "in.nc", "--mmm=m.nc", "--daily=d.nc")
    np.testing.assert_array_equal(read_netcdf(tmp_path / "d.nc")["mmm"], maxima)
    assert (
        "never overwritten"
        in seaheat("coral", "in.nc", "--mmm=m.nc", "--daily=m.nc", code=1).stderr
    )
    archives.write(tmp_path / "other.nc", DAYS[:200], reef(DAYS[:200], (3, 5)))
    assert "m.nc" in seaheat("coral", "other.nc", "--mmm=m.nc", "--daily=o.nc", code=1).stderr
    with netCDF4.Dataset(tmp_path / "m.nc", "a") as file:
        file["mmm"].delncattr("units")
    assert "impossible" in seaheat("coral", "in.nc", "--mmm=m.nc", "--daily=o.nc", code=1).stderr


@pytest.mark.parametrize("ranks", [None, 2])
def test_sea_without_a_maximum_is_named(tmp_path, ranks):
    values = reef()
    values[:, 0] = np.nan
    archives.write(tmp_path / "clear.nc", DAYS, values)
    values[np.array(DAYS)[:, 1] == 7, 2, 3] = np.nan
    archives.write(tmp_path / "cloudy.nc", DAYS, values)
    for arguments, cause in [
        (("clear.nc", BASELINE, "--annual=a.nc"), None),
        (("cloudy.nc", BASELINE, "--annual=cloudy_years.nc"), "under 10 years"),
        (("clear.nc", "--mmm=cloudy_years.nc", "--annual=a.nc"), "the given one is missing"),
    ]:
        told = [own for own in run(tmp_path, ("coral", *arguments), ranks) if "no maximum" in own]
        assert [cause in own for own in told] == [True] * bool(cause)


def test_outputs_record_their_method(seaheat, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, reef() + 273.15, attributes={"units": "K"})
    seaheat("coral", "in.nc", "--annual=a.nc", BASELINE, "--reference-year=1990")
    with netCDF4.Dataset(tmp_path / "a.nc") as file:
        assert (file.baseline, file.reference_year) == ("1985:1995", 1990)
        assert (file["mmm"].units, file["dhw_max"].units) == ("degree_C", "degree_C week")


@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        ("--mmm=28", 2, "pass --annual FILE or --daily FILE"),
        ("--daily=d.nc --mmm=301.15", 2, "in degrees Celsius"),
        ("--daily=d.nc --mmm=28 --baseline=1985:1995", 2, "but --mmm gives it"),
        ("--daily=d.nc --mmm=28 --climatology=in.nc", 2, "give only one"),
        ("--daily=d.nc --mmm=in.nc", 1, 'has no variable "mmm"'),
        ("--daily=d.nc --mmm=28,5", 1, "28,5: No such file"),
        ("--daily=d.nc --baseline=1985:1990", 2, "at least 10 years"),
        ("--daily=d.nc --baseline=1990:2012", 1, "has 6 years of the baseline"),
        ("--daily=d.nc --reference-year=88", 1, "more than 100 years"),
        ("--daily=d.nc --mmm=28 --quantity=other", 1, "needs a water temperature"),
        ("--daily=d.nc --mmm=28 --backend=cuda", 2, "runs on the CPU"),
        ("--daily=d.nc --mmm=28 --trend=sen", 2, "--trend changes only the annual"),
        ("--daily=d.csv --mmm=28", 1, "CSV holds one series"),
    ],
)
def test_what_is_refused(seaheat, tmp_path, flags, code, cause):
    archives.write(tmp_path / "in.nc", DAYS, reef())
    assert cause in seaheat("coral", "in.nc", *flags.split(), code=code).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.nc"]
