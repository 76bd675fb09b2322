"""Absolute criteria, seasons, trends and ranks: the reference tables, and the plain oracle."""

import archives
import event_oracle
import netCDF4
import numpy as np
import oracle
import pytest
from baseline_oracle import YEAR_DAYS
from event_oracle import ANNUAL, assert_columns, read_csv, read_netcdf, season_year
from test_detect import CALENDARS, punch_holes, under_ice, write_randomly


@pytest.fixture
def detect_wa(seaheat, shared):
    path = shared / "data/series/sst_WA.csv"
    return lambda *flags: seaheat("detect", path, "--baseline=1983:2012", *flags)


@pytest.mark.parametrize(
    ("name", "flag"), [("rank", "--rank"), ("threshold", "--threshold=25"), ("above", "--above=24")]
)
def test_the_reference_events(detect_wa, tmp_path, shared, name, flag):
    detect_wa("--events=e.csv", flag)
    assert_columns(read_csv(tmp_path / "e.csv"), read_csv(shared / f"expected/sst_WA_{name}.csv"))


def test_the_reference_seasons(detect_wa, tmp_path, shared):
    detect_wa("--annual=a.csv", "--season=12-01:03-31", "--trend=sen")
    assert_columns(read_csv(tmp_path / "a.csv"), read_csv(shared / "expected/sst_WA_season.csv"))
    trends = read_csv(shared / "expected/sst_WA_season_trends.csv")
    expected = {
        f"{metric}_{column}": trends[column][i : i + 1]
        for i, metric in enumerate(trends["metric"])
        for column in ("mean", "trend", "trend_p")
    }
    found = read_csv(tmp_path / "a_trends.csv")
    assert_columns(found, expected, atol=1e-8)
    assert not any(name.endswith("ci95") for name in found)


def draw_rules(random, days, values, calendar):
    """As flags, and as the oracle's keywords."""
    sign = random.choice([1, -1])
    rules = {"sign": sign, "min_duration": int(random.integers(1, 6)), "ice_margin": 0.25}
    flags = [f"--min-duration={rules['min_duration']}"]

    def some_value(share):
        return round(float(np.nanquantile(values, 0.5 + sign * share)), 1)  # and so with ties

    if random.random() < 0.4:
        rules["threshold"] = some_value(random.uniform(-0.05, 0.4))
        flags.append(f"--threshold={rules['threshold']}")
    if random.random() < 0.5:
        rules["beyond"] = some_value(random.uniform(0.2, 0.45))
        flags.append(f"--{'above' if sign > 0 else 'below'}={rules['beyond']}")
    if random.random() < 0.7:
        ends = [(2, 29), (3, 31), (12, 31), (1, 1), (6, 15), (11, 30)]
        rules["season"] = tuple(ends[i] for i in random.choice(len(ends), 2, replace=False))
        flags.append("--season={:02}-{:02}:{:02}-{:02}".format(*sum(rules["season"], ())))
    if random.random() < 0.7:
        rules["year_days"] = YEAR_DAYS.get(calendar, 365.25)
        flags.append("--rank")
    rules["period"] = days[0], days[-1]
    if random.random() < 0.5:
        rules["period"] = days[random.integers(800)], days[-1 - random.integers(800)]
        flags.append("--period={}-{:02}-{:02}:{}-{:02}-{:02}".format(*sum(rules["period"], ())))
    return flags, rules


def check_years(annual, cell, years, lengths, kind):
    listed = annual["year"].astype(int)
    rows = [years.get(year, {}) for year in listed]
    complete = [
        row["days_valid"] >= 0.9 * lengths[year] - 1e-9 if row else np.nan
        for year, row in zip(listed, rows, strict=True)
    ]
    np.testing.assert_array_equal(annual["complete"][:, cell], complete)
    for name in ANNUAL:
        own = annual[name][:, cell]
        np.testing.assert_allclose(own, [row.get(name, np.nan) for row in rows], 1e-9, 1e-9)
        counted = (np.array(complete) == 1) & ~np.isnan(own)
        found = [annual[name + suffix][cell] for suffix in ("_mean", "_trend", "_trend_p")]
        expected = event_oracle.summaries(listed[counted], own[counted], kind)
        np.testing.assert_allclose(found, expected, 1e-7, 1e-9, err_msg=name)


@pytest.mark.parametrize("seed", range(18))
def test_random_jobs_agree_with_the_oracle(seaheat, tmp_path, seed):
    random = np.random.default_rng(seed)
    calendar, kind = CALENDARS[seed % 6], ("linear", "sen")[seed // 6 % 2]
    days = archives.days_from((1990, 5, 17), int(random.integers(2600, 4400)), calendar)
    values = archives.wandering(random, len(days), (5,))
    values += np.linspace(0, random.uniform(0, 2), len(days))[:, None]
    values = under_ice(random, values) if seed % 5 == 4 else values
    punch_holes(random, values)
    values = write_randomly(random, tmp_path / "in.nc", days, values[:, None], calendar)[:, 0]
    flags, rules = draw_rules(random, days, values, calendar)
    seaheat("climatology", "in.nc", "-o", "saved.nc", *["--cold"] * int(rules["sign"] < 0))
    job = ("detect", "in.nc", "--climatology=saved.nc", "--events=e.nc", "--annual=a.nc")
    seaheat(*job, f"--trend={kind}", *flags)

    found = read_netcdf(tmp_path / "e.nc")
    annual = {name: np.squeeze(own) for name, own in read_netcdf(tmp_path / "a.nc").items()}
    season, (opening, closing) = rules.get("season"), rules["period"]
    credited = [season_year(day, season) for day in days if opening <= day <= closing]
    assert list(annual["year"]) == list(np.arange(np.nanmin(credited), np.nanmax(credited) + 1))
    around = [season_year(day, season) for day in archives.days_from((1989, 1, 1), 5900, calendar)]
    lengths = {year: around.count(year) for year in annual["year"]}
    assert list(np.diff(annual["time_bounds"]).ravel()) == list(lengths.values())
    curves = event_oracle.curves_on(days, *oracle.load(tmp_path / "saved.nc")[:2])[:, :, 0]
    assert ("rank" in found) == ("--rank" in flags)
    for cell in range(values.shape[1]):
        series = values[:, cell], curves[:, 0, cell], curves[:, 1, cell]
        events, years, _ = event_oracle.detect(days, *series, **rules)
        rows = np.flatnonzero(found["cell"] == cell)
        own = {name: [column[row] for row in rows] for name, column in found.items()}
        assert len(rows) == len(events)
        assert_columns(own, {name: [e[name] for e in events] for name in (events or [{}])[0]})
        check_years(annual, cell, years, lengths, kind)


DAYS = archives.days_from((2001, 1, 1), 1096)


def test_equal_events_are_ranked_by_date(seaheat, tmp_path):
    values = np.full(len(DAYS), 10.0)
    archives.write(tmp_path / "calm.nc", DAYS, values, ["time"])
    seaheat("climatology", "calm.nc", "-o", "saved.nc")
    for start, days in (100, 6), (300, 9), (500, 6), (900, 9):
        values[start : start + days] = 12
    archives.write(tmp_path / "in.nc", DAYS, values, ["time"])
    result = seaheat(
        "detect",
        "in.nc",
        "--climatology=saved.nc",
        "--events=e.csv",
        "--rank",
        "--period=2001-06-01:2003-12-31",
    )
    assert list(read_csv(tmp_path / "e.csv")["rank"]) == [1, 4, 2]
    assert "3 heatwaves" in result.stderr


def test_outputs_record_their_method(seaheat, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, archives.temperatures(DAYS))
    flags = ("--threshold=17", "--above=18", "--season=12-01:02-29", "--trend=sen")
    seaheat("detect", "in.nc", "--annual=a.nc", *flags)
    with netCDF4.Dataset(tmp_path / "a.nc") as file:
        names = ("threshold", "above", "season", "trend", "ice_margin")
        assert [file.getncattr(name) for name in names] == [17, 18, "12-01:02-29", "sen", 0]
        assert file["days"].coordinates == "time"
        assert file["time_bounds"][0].tolist() == [-31, 59] and file["time"][0] == 14


@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        ("--events=e.nc --season=06-01:08-31", 2, "--season changes only the annual"),
        ("--events=e.nc --trend=sen", 2, "--trend changes only the annual"),
        ("--annual=a.nc --rank", 2, "--rank changes only the table"),
        ("--annual=a.nc --trend=median", 2, "linear"),
        ("--annual=a.nc --season=06-01:13-01", 2, "--season"),
        ("--annual=a.nc --season=06-01:08-31 --period=2001-09-01:2002-05-31", 1, "lies in the"),
        ("--events=e.nc --below=10", 2, "--below is for cold spells"),
        ("--events=e.nc --cold --above=10", 2, "--above is for heatwaves"),
        ("--events=e.nc --threshold=298.15", 1, "in the input's units"),
    ],
)
def test_flags_that_do_not_go_together(seaheat, tmp_path, flags, code, cause):
    archives.write(tmp_path / "in.nc", DAYS, archives.temperatures(DAYS))
    assert cause in seaheat("detect", "in.nc", *flags.split(), code=code).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.nc"]


def test_a_threshold_that_looks_like_celsius_is_named(seaheat, tmp_path):
    values = 32 + 1.8 * archives.temperatures(DAYS)
    archives.write(tmp_path / "in.nc", DAYS, values, attributes={"units": "degF"})
    assert "Celsius" not in seaheat("detect", "in.nc", "--events=e.nc", "--threshold=60").stderr
    told = seaheat("detect", "in.nc", "--events=e.nc", "--above=28").stderr
    assert "--above 28 is -2.2 degrees Celsius" in told


def test_a_fixed_threshold_needs_only_the_saved_mean(seaheat, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, archives.temperatures(DAYS))
    seaheat("climatology", "in.nc", "-o", "c.nc")
    job = "detect", "in.nc", "--cold", "--threshold=14"
    seaheat(*job, "--events=made.nc")
    seaheat(*job, "--events=saved.nc", "--climatology=c.nc")
    made, saved = (read_netcdf(tmp_path / f"{name}.nc") for name in ("made", "saved"))
    assert len(made["duration"]) > 0
    np.testing.assert_equal(saved, made)
