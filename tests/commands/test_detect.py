"""What detection finds, against the plain oracle and on records made for one hazard each."""

import shutil

import archives
import event_oracle
import netCDF4
import numpy as np
import oracle
import pytest
from event_oracle import ANNUAL, assert_columns, read_csv, read_netcdf

OUTPUTS = ("--events", "events.nc", "--annual", "annual.nc", "--daily", "daily.nc")
CALENDARS = ("standard", "noleap", "360_day", "all_leap", "julian", "proleptic_gregorian")


def punch_holes(random, values):
    cells = values.reshape(len(values), -1)
    cells[random.random(cells.shape) < 0.02] = np.nan
    for _ in range(3 * cells.shape[1]):
        start = random.integers(len(values))
        cells[start : start + random.integers(1, 12), random.integers(cells.shape[1])] = np.nan
    cells[:, 1::5] = np.nan


def under_ice(random, values):
    """The same weather about the freezing point, where the water stays with little noise."""
    freezing = -1.8 + 0.01 * random.integers(0, 3, values.shape)
    return np.maximum(values - values.mean(axis=0) - 0.5, freezing)


def check_cell(found, cell, days, series, calendar, min_coverage, period, **rules):
    events, years, categories = event_oracle.detect(days, *series, period, **rules)
    reported = slice(days.index(period[0]), days.index(period[1]) + 1)
    rows = np.flatnonzero(found["events"]["cell"] == cell)
    assert len(rows) == len(events)
    own = {name: [column[row] for row in rows] for name, column in found["events"].items()}
    assert_columns(own, {name: [e[name] for e in events] for name in (events or [{}])[0]})

    annual = found["annual"]
    assert list(annual["year"]) == list(range(period[0][0], period[1][0] + 1))
    complete = [
        event_oracle.is_complete(year, years[year], calendar, min_coverage)
        if year in years
        else np.nan
        for year in map(int, annual["year"])
    ]
    np.testing.assert_array_equal(annual["complete"].reshape(len(complete), -1)[:, cell], complete)
    for name in ANNUAL:
        expected = [years.get(year, {}).get(name, np.nan) for year in annual["year"]]
        expected += event_oracle.trend(years, name, calendar, min_coverage)
        layers = [annual[name + suffix] for suffix in ("", "_trend", "_trend_ci95")]
        own = np.concatenate([layer.reshape(-1, layers[1].size)[:, cell] for layer in layers])
        np.testing.assert_allclose(own, expected, 1e-7, 1e-9, err_msg=name)

    assert found["daily"]["time"] == days[reported]
    daily = {
        name: found["daily"][name].reshape(len(categories), -1) for name in ("anomaly", "category")
    }
    np.testing.assert_array_equal(daily["category"][:, cell], categories)
    np.testing.assert_allclose(
        daily["anomaly"][:, cell], (series[0] - series[1])[reported], 0, 1e-9
    )


def check(folder, record, period=None, min_coverage=0.9, curve=1, **rules):
    """Holds the three OUTPUTS to the oracle, on the climatology saved.nc. Returns the events."""
    days = event_oracle.days_between(min(record.fields), max(record.fields), record.calendar)
    period = period or (days[0], days[-1])
    values = event_oracle.stacked(record, days).reshape(len(days), -1)
    curves = event_oracle.curves_on(days, *oracle.load(folder / "saved.nc")[:2])
    curves = curves.reshape(len(days), curves.shape[1], -1)
    found = {name: read_netcdf(folder / f"{name}.nc") for name in ("events", "annual", "daily")}
    assert list(found["events"]["cell"]) == sorted(found["events"]["cell"])
    for cell in range(values.shape[1]):
        series = (values[:, cell], curves[:, 0, cell], curves[:, curve, cell])
        check_cell(found, cell, days, series, record.calendar, min_coverage, period, **rules)
    return found["events"]


@pytest.fixture
def detected(seaheat, tmp_path):
    """Detects with a saved climatology, checks every output, and gives the events."""

    def run(days, values, *flags, calendar="standard"):
        dimensions = ("time", "lat", "lon")[: values.ndim]
        archives.write(tmp_path / "in.nc", days, values, dimensions, calendar=calendar)
        seaheat("climatology", "in.nc", "-o", "saved.nc", *flags)
        seaheat("detect", "in.nc", "--climatology", "saved.nc", *OUTPUTS)
        record = archives.record_of(days, values, calendar)
        return check(tmp_path, record, sign=-1 if "--cold" in flags else 1, ice_margin=0.25)

    return run


def write_randomly(random, path, days, values, calendar):
    """Stores the values in one of several ways, and returns them as they will be read."""
    dimensions = ("time", "lat", "lon")[: values.ndim]
    stored, attributes = values, None
    way = random.integers(4)
    if way == 1:
        stored = values.astype("f4")
        values = stored.astype("f8")
    elif way > 1:
        stored, attributes, values = archives.packed(values, 0.01 if way == 2 else -0.01, 3.0)
    storage = {}
    if random.random() < 0.5:
        storage = {"zlib": True, "chunksizes": [random.integers(1, n + 1) for n in values.shape]}
    archives.write(path, days, stored, dimensions, attributes, calendar=calendar, **storage)
    return values


@pytest.mark.parametrize("seed", range(12))
def test_random_jobs(seaheat, tmp_path, seed):
    random = np.random.default_rng(seed)
    calendar = CALENDARS[seed % len(CALENDARS)]
    all_days = archives.days_from((1999, random.integers(1, 13), 7), 1900, calendar)
    values = archives.wandering(
        random, len(all_days), [(), (3,), (2, 3), (5, 14)][random.integers(4)]
    )
    if seed % 2:
        values = under_ice(random, values)
    punch_holes(random, values)
    kept = np.flatnonzero(random.random(len(all_days)) > 0.01)
    days = [all_days[i] for i in kept]
    values = write_randomly(random, tmp_path / "in.nc", days, values[kept], calendar)

    gaps = random.choice([0, 0, 1, 6])
    percentile = random.choice([90, 70, 10, 25])
    settings = {
        "percentile": [percentile],
        "baseline": (2000, 2003),
        "leap_day": random.choice(["omit", "average"]),
        "edges": random.choice(["record", "baseline"]),
        "min_samples": random.choice([1, 34]),
    }
    making = oracle.as_flags(settings)
    record = event_oracle.filled(archives.record_of(days, values, calendar), gaps)
    seaheat("climatology", "in.nc", "-o", "saved.nc", "--fill-gaps", gaps, *making)
    oracle.check(tmp_path / "saved.nc", record, **settings)

    rules = {
        "min_duration": random.choice([5, 5, 1, 2, 9]),
        "max_gap": random.choice([2, 2, 0, 1, 30]),
        "min_coverage": random.choice([0.9, 0.5, 0]),
        "ice_margin": random.choice([0.25, 0.25, 0, 0.6]),
    }
    flags = [*oracle.as_flags(rules), "--fill-gaps", gaps, "--threads", random.integers(1, 5)]
    period = None
    if random.random() < 0.5:
        period = (all_days[random.integers(10, 400)], all_days[random.integers(900, 1890)])
        flags += ["--period", "{:04}-{:02}-{:02}:{:04}-{:02}-{:02}".format(*period[0], *period[1])]
    flags += making if random.random() < 0.5 else ["--climatology", "saved.nc"]
    seaheat("detect", "in.nc", *OUTPUTS, *flags)
    events = check(tmp_path, record, period, sign=1 if percentile > 50 else -1, **rules)
    assert len(events["cell"]) > 0


def calm(years, calendar="standard", first_year=2000):
    """A series that alternates about 15 degrees, so that no run is long enough."""
    last = (first_year + years - 1, 12, 30 if calendar == "360_day" else 31)
    days = event_oracle.days_between((first_year, 1, 1), last, calendar)
    return days, np.resize([15.0, 16.0, 14.0], len(days))


def spans(events):
    return list(zip(events["date_start"], events["date_end"], strict=True))


@pytest.mark.parametrize("storage", [(), ("--float32",)])
@pytest.mark.parametrize("cold", [(), ("--cold",)])
@pytest.mark.parametrize("stored", ["f8", "f4", "i2"])
def test_water_held_at_freezing_has_no_event(seaheat, tmp_path, stored, cold, storage):
    days, values = calm(4)
    values, attributes = np.full((len(days), 1, 2), -1.8), None
    if stored == "i2":
        values, attributes, _ = archives.packed(values)
    archives.write(tmp_path / "in.nc", days, values.astype(stored), attributes=attributes)
    seaheat("climatology", "in.nc", "-o", "saved.nc", *cold, *storage)
    for flags in (("--climatology", "saved.nc"), (*cold, *storage)):
        seaheat("detect", "in.nc", *flags, *OUTPUTS, "--compress", 1)
        assert len(read_netcdf(tmp_path / "events.nc")["cell"]) == 0
        assert (read_netcdf(tmp_path / "annual.nc")["days"] == 0).all()
        assert (read_netcdf(tmp_path / "daily.nc")["category"] == 0).all()


def test_events_on_the_first_and_the_last_day(detected):
    days, values = calm(12)
    values[:5] = [25, 24, 23, 22, 21]
    values[-6:] = [21, 22, 23, 24, 25, 26]
    events = detected(days, values)
    assert spans(events) == [((2000, 1, 1), (2000, 1, 5)), ((2011, 12, 26), (2011, 12, 31))]
    assert list(events["truncated"]) == [1, 1]
    assert events["rate_onset"][0] == events["rate_decline"][1] == 0


def test_short_runs_never_join(detected):
    days, values = calm(24)
    values[100:109] = [20, 20, 20, 20, 20, 10, 20, 20, 20]
    values[200:212] = [20, 20, 20, 20, 20, 10, np.nan, 20, 20, 20, 20, 20]
    values[300:313] = [20, 20, 20, 20, 20, 10, 10, 10, 20, 20, 20, 20, 20]
    assert list(detected(days, values)["duration"]) == [5, 12, 5, 5]


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day", "all_leap"])
def test_events_across_new_year_and_lasting_years(detected, tmp_path, calendar):
    days, values = calm(12, calendar)
    expected = [((2006, 12, 28), (2007, 1, 3)), ((2007, 6, 1), (2010, 3, 1))]
    for first, last in expected:
        values[days.index(first) : days.index(last) + 1] += 9
    events = detected(days, values, "--baseline", "2000:2005", calendar=calendar)
    assert spans(events) == expected
    annual = read_netcdf(tmp_path / "annual.nc")
    assert list(annual["count"][6:]) == [1, 1, 0, 0, 0, 0]
    assert annual["duration_mean"][7] == events["duration"][1]
    assert annual["days"][9] == annual["days_valid"][9]
    anomalies = read_netcdf(tmp_path / "daily.nc")["anomaly"]
    assert annual["intensity_max"][9] == anomalies[[day[0] == 2009 for day in days]].max()
    assert np.isnan(annual["event_intensity_max"][9])
    assert annual["event_intensity_max"][7] == events["intensity_max"][1]


def test_a_cell_that_is_missing_every_winter(detected, tmp_path):
    days, values = calm(12)
    values[days.index((2003, 11, 20)) : days.index((2004, 3, 10))] += 9
    values[[day[1] in (12, 1, 2) for day in days]] = np.nan
    events = detected(days, values, "--baseline", "2005:2011")
    assert spans(events) == [((2003, 11, 20), (2003, 11, 30)), ((2004, 3, 1), (2004, 3, 9))]
    annual = read_netcdf(tmp_path / "annual.nc")
    assert list(events["truncated"]) == [1, 1]
    assert (annual["days_valid"] == 275).all()
    assert (annual["complete"] == 0).all()
    assert np.isnan(annual["count_trend"])


def test_a_day_without_a_threshold_ends_an_event(detected):
    days, values = calm(3)
    values[days.index((2002, 6, 1)) : days.index((2002, 6, 21))] = 30
    flags = ("--baseline", "2000:2001", "--days", "06-11:06-09")
    events = detected(days, values, *flags)
    assert list(events["duration"]) == [9, 10]
    assert list(events["truncated"]) == [1, 1]


def test_only_a_missing_day_right_beside_an_event_truncates_it(detected):
    days, values = calm(24)
    values[100:110] = [np.nan, 10, 20, 20, 20, 20, 20, 20, 10, np.nan]
    values[200:207] = [np.nan, 20, 20, 20, 20, 20, 10]
    values[300:307] = [10, 20, 20, 20, 20, 20, np.nan]
    values[400:413] = [10, 20, 20, 20, 20, 20, np.nan, 20, 20, 20, 20, 20, 10]
    assert list(detected(days, values)["truncated"]) == [0, 1, 1, 0]


@pytest.fixture
def small_grid(tmp_path):
    random = np.random.default_rng(0)
    days = archives.days_from((2000, 1, 1), 1461)
    values = archives.wandering(random, len(days), (3, 4))
    punch_holes(random, values)
    archives.write(tmp_path / "in.nc", days, values)
    return archives.record_of(days, values)


def test_a_saved_threshold_is_picked_by_its_percentile(seaheat, tmp_path, small_grid):
    seaheat("climatology", "in.nc", "-o", "saved.nc", "--percentile", "80,10")
    saved = ("detect", "in.nc", "--climatology", "saved.nc", *OUTPUTS)
    assert "cold spells" in seaheat(*saved, "--cold").stderr
    check(tmp_path, small_grid, curve=2, sign=-1)
    assert "only at 80, 10" in seaheat(*saved, "--percentile", 90, code=1).stderr


@pytest.mark.parametrize("storage", [("--compress", 1), ("--layout", "mcc2026")])
def test_a_climatology_stored_another_way(seaheat, tmp_path, small_grid, storage):
    seaheat("climatology", "in.nc", "-o", "saved.nc", "--leap-day", "omit")
    seaheat("climatology", "in.nc", "-o", "other", "--leap-day", "omit", *storage)
    seaheat("detect", "in.nc", "--climatology", "other", *OUTPUTS)
    check(tmp_path, small_grid)


def test_a_climatology_with_its_cells_in_another_order(seaheat, tmp_path, small_grid):
    days = list(small_grid.fields)
    turned = event_oracle.stacked(small_grid, days)[:, ::-1].transpose(0, 2, 1)
    archives.write(tmp_path / "turned.nc", days, turned, ("time", "lon", "lat"), lat=[2.0, 1, 0])
    seaheat("climatology", "in.nc", "-o", "saved.nc")
    seaheat("climatology", "turned.nc", "-o", "other.nc")
    seaheat("detect", "in.nc", "--climatology", "other.nc", *OUTPUTS)
    check(tmp_path, small_grid)


def test_csv_holds_what_netcdf_holds(seaheat, tmp_path, small_grid):
    seaheat("detect", "in.nc", *OUTPUTS, "--float32", "--compress", 4)
    seaheat("detect", "in.nc", "--events", "events.csv", "--annual", "annual.csv")
    events = read_csv(tmp_path / "events.csv")
    assert_columns(read_netcdf(tmp_path / "events.nc"), events, rtol=1e-7)
    assert (events["lat"] * 4 + events["lon"] == events["cell"]).all()

    annual = read_netcdf(tmp_path / "annual.nc")
    years, trends = read_csv(tmp_path / "annual.csv"), read_csv(tmp_path / "annual_trends.csv")
    sea = [cell for cell in range(12) if cell % 5 != 1]
    assert list(trends["cell"]) == sea
    assert list(years["year"]) == [2000, 2001, 2002, 2003] * len(sea)
    assert_columns(years, {"complete": annual["complete"].reshape(4, 12).T[sea].ravel()})
    assert "complete_trend" not in {*annual, *trends}
    for name in ANNUAL:
        assert_columns(years, {name: annual[name].reshape(4, 12).T[sea].ravel()}, rtol=1e-7)
        for trend in (name + "_trend", name + "_trend_ci95"):
            assert_columns(trends, {trend: annual[trend].ravel()[sea]}, rtol=1e-7)


@pytest.mark.parametrize("cold", [(), ("--cold",)])
def test_the_days_of_one_series_as_csv(seaheat, tmp_path, small_grid, cold):
    point = ("detect", "in.nc", "--point", "2,0", *cold)
    seaheat(*point, *OUTPUTS)
    seaheat(*point, "--daily", "daily.csv")
    table, daily = read_csv(tmp_path / "daily.csv"), read_netcdf(tmp_path / "daily.nc")
    assert list(table) == ["date", "value", "mean", "threshold", "anomaly", "category", "event"]
    expected = {name: daily[name].ravel() for name in ("anomaly", "category")}
    expected |= {"date": daily["time"], "value": [v[0, 2] for v in small_grid.fields.values()]}
    expected["event"] = np.full(len(daily["time"]), np.nan)
    for number, (first, last) in enumerate(spans(read_netcdf(tmp_path / "events.nc")), 1):
        expected["event"][daily["time"].index(first) : daily["time"].index(last) + 1] = number
    assert_columns(table, expected)
    assert ((table["threshold"] < table["mean"]) == bool(cold)).all()


def test_names_of_stations_stay_text(seaheat, tmp_path):
    names = ['Bay, "north"', "=1+1", "two\nlines"]
    days = archives.days_from((2000, 1, 1), 1461)
    values = archives.wandering(np.random.default_rng(0), len(days), (3,))
    path = archives.write(tmp_path / "in.nc", days, values, ("time", "station"))
    with netCDF4.Dataset(path, "a") as file:
        file.createVariable("station", str, ["station"])[:] = np.array(names, object)
    seaheat("detect", path, "--events", "events.csv", "--annual", "annual.csv")
    seaheat("detect", path, "--events", "events.nc", "--compress", 1)
    events = read_netcdf(tmp_path / "events.nc")
    assert events["station"] == [names[int(cell)] for cell in events["cell"]]
    names[1] = "'=1+1"
    for name in ("events.csv", "annual.csv", "annual_trends.csv"):
        table = read_csv(tmp_path / name)
        assert table["station"] == [names[int(cell)] for cell in table["cell"]]
        assert set(table["station"]) == set(names)


def test_gaps_are_filled_from_files_outside_the_period(seaheat, tmp_path):
    days, values = calm(1)
    seaheat("climatology", archives.write(tmp_path / "in.nc", days, values, ["time"]), "-o", "c.nc")
    values = np.array([10.0] * 5 + [np.nan] * 7 + [18] * 5)
    archives.write_daily(tmp_path / "days", days[:17], values[:, None], dimensions=("time", "lat"))
    flags = ("--climatology", "c.nc", "--period", "2000-01-08:2000-01-10", "--daily", "daily.csv")
    for longest, expected in (7, [13, 14, 15]), (6, [np.nan] * 3):
        seaheat("detect", "days", *flags, "--fill-gaps", longest)
        assert_columns(read_csv(tmp_path / "daily.csv"), {"value": expected})


def test_an_area_is_averaged_before_its_gaps_are_filled(seaheat, tmp_path):
    values = np.array([[10, 20], [np.nan, 30], [np.nan, np.nan], [10, 10]])[:, None]
    archives.write(tmp_path / "in.nc", archives.days_from((2000, 1, 1), 4), values)
    seaheat("detect", "in.nc", "--area-mean", "--fill-gaps", 2, "--daily", "daily.csv")
    assert_columns(read_csv(tmp_path / "daily.csv"), {"value": [15, 30, 20, 10]})


def test_a_skipped_file_is_an_absent_one(seaheat, tmp_path, small_grid):
    days = list(small_grid.fields)
    values = event_oracle.stacked(small_grid, days)
    for part in range(4):
        span = slice(part * 366, part * 366 + 366)
        archives.write(tmp_path / f"in/{part}.nc", days[span], values[span], fletcher32=True)
    shutil.copytree(tmp_path / "in", tmp_path / "without", ignore=shutil.ignore_patterns("2.nc"))
    stored = bytearray((tmp_path / "in/2.nc").read_bytes())
    stored[stored.index(values[800].tobytes())] ^= 1
    (tmp_path / "in/2.nc").write_bytes(stored)
    seaheat("climatology", "without", "-o", "saved.nc")
    seaheat("detect", "without", "--events", "expected.csv")
    for flags in ((), ("--climatology", "saved.nc")):
        job = ("detect", "in", *flags, "--events", "events.csv")
        assert "--skip-bad-files" in seaheat(*job, code=1).stderr
        assert "1 file skipped" in seaheat(*job, "--skip-bad-files").stderr
        assert (tmp_path / "events.csv").read_text() == (tmp_path / "expected.csv").read_text()
