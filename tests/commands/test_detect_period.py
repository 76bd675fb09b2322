"""--period chooses what is reported, and reads no more than that needs."""

import archives
import numpy as np
import pytest
from event_oracle import read_csv, read_netcdf
from test_detect import OUTPUTS, calm, check, punch_holes, spans


def period_flag(first, last):
    return "--period={:04}-{:02}-{:02}:{:04}-{:02}-{:02}".format(*first, *last)


@pytest.mark.parametrize("seed", range(8))
def test_random_periods_report_the_whole_record(seaheat, tmp_path, seed):
    random = np.random.default_rng(seed)
    days = archives.days_from((2000, 1, 1), 2200)
    values = archives.wandering(random, len(days), (2, 3))
    archives.write(tmp_path / "usual.nc", days, values)
    sign = -1 if seed % 3 == 0 else 1
    making = ("--percentile", 50 + 30 * sign, "--compress", seed % 2)
    seaheat("climatology", "usual.nc", "-o", "saved.nc", *making)
    for start in random.integers(len(days), size=8):
        values[start : start + random.integers(20, 400), 0, random.integers(3)] += 5 * sign
    punch_holes(random, values)
    archives.write(tmp_path / "in.nc", days, values)
    for length in (1, 20, 500):
        rules = {"min_duration": random.integers(1, 7), "max_gap": random.choice([0, 2, 25])}
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in rules.items()]
        first = random.integers(len(days) - length)
        period = days[first], days[first + length - 1]
        job = ("detect", "in.nc", "--climatology", "saved.nc", period_flag(*period))
        seaheat(*job, *OUTPUTS, *flags)
        check(tmp_path, archives.record_of(days, values), period, sign=sign, **rules)
    assert not list(tmp_path.glob(".*"))


@pytest.fixture
def quiet(seaheat, tmp_path):
    """Three calm years, whose climatology is saved.nc."""
    days, values = calm(3)
    archives.write(tmp_path / "calm.nc", days, values, ["time"])
    seaheat("climatology", "calm.nc", "-o", "saved.nc")
    return days, values


@pytest.mark.parametrize(
    "climatology", [("--climatology", "saved.nc"), ("--baseline", "2000:2000")]
)
def test_an_event_under_way_is_listed_whole_but_not_counted(seaheat, tmp_path, quiet, climatology):
    days, values = quiet
    values[days.index((2001, 8, 3)) : days.index((2002, 1, 10))] = 20
    values[days.index((2002, 1, 30)) : days.index((2002, 6, 1))] = 21
    archives.write(tmp_path / "in.nc", days, values, ["time"])
    outputs = ("--events", "events.csv", "--annual", "annual.nc", "--daily", "daily.csv")
    seaheat("detect", "in.nc", *climatology, "--period", "2002-01-08:2002-01-31", *outputs)
    events = read_csv(tmp_path / "events.csv")
    assert spans(events) == [((2001, 8, 3), (2002, 1, 9)), ((2002, 1, 30), (2002, 5, 31))]
    assert list(events["truncated"]) == [0, 0]
    annual = read_netcdf(tmp_path / "annual.nc")
    names = ("count", "duration_mean", "days", "days_valid", "complete")
    assert [annual[name].item() for name in names] == [1, 122, 4, 24, 0]
    numbers = read_csv(tmp_path / "daily.csv")["event"]
    np.testing.assert_array_equal(numbers, [1, 1, *[np.nan] * 20, 2, 2])


@pytest.mark.parametrize("start", range(259, 275, 3))
def test_runs_that_join_across_the_edge_of_a_first_look(seaheat, tmp_path, quiet, start):
    days, values = quiet
    values[start : start + 210] = np.resize([20, 20, 20, 20, 20, 10, 10], 210)
    archives.write(tmp_path / "in.nc", days, values, ["time"])
    for day in (338, 401):
        job = ("detect", "in.nc", "--climatology", "saved.nc", "--events", "events.csv")
        seaheat(*job, period_flag(days[day], days[day]))
        assert spans(read_csv(tmp_path / "events.csv")) == [(days[start], days[start + 207])]


def test_files_beyond_the_events_are_left_alone(seaheat, tmp_path, quiet, report):
    days, values = quiet
    values[100:150] = 20
    paths = archives.write_daily(tmp_path / "in", days[:220], values[:220], dimensions=["time"])
    for spoiled in paths[30], paths[205]:
        spoiled.write_bytes(spoiled.read_bytes()[:500])
    job = ("detect", "in", "--climatology", "saved.nc", "--events", "events.csv", "--strict")
    seaheat(*job, period_flag(days[145], days[154]), "--report", "report.json")
    assert spans(read_csv(tmp_path / "events.csv")) == [(days[100], days[149])]
    assert report()["files"] == 7 + 55 + 7
    assert "--skip-bad-files" in seaheat(*job, period_flag(days[33], days[40]), code=1).stderr


def test_what_is_amiss_beyond_the_period_is_told_once(seaheat, tmp_path, quiet):
    days, values = quiet
    values[300:500] = 20
    del days[400]
    archives.write(tmp_path / "in.nc", days, np.delete(values, 400), ["time"])
    job = ("detect", "in.nc", "--climatology", "saved.nc", "--events", "events.csv")
    told = seaheat(*job, period_flag(days[490], days[495])).stderr
    assert told.count("1 day is absent") == 1
    assert list(read_csv(tmp_path / "events.csv")["duration"]) == [200]


def test_a_period_that_starts_in_a_season_without_data(seaheat, tmp_path, quiet):
    days, values = quiet
    values[600:620] = 20
    kept = np.r_[:200, 600:900]
    archives.write(tmp_path / "in.nc", [days[i] for i in kept], values[kept], ["time"])
    job = ("detect", "in.nc", "--climatology", "saved.nc", "--events", "events.csv")
    seaheat(*job, period_flag(days[400], days[601]))
    events = read_csv(tmp_path / "events.csv")
    assert (spans(events), events["truncated"]) == ([(days[600], days[619])], [1])


@pytest.mark.parametrize("flags", [("--area-mean",), ("--point", "1,0"), ()])
def test_filled_gaps_and_chosen_cells_carry_an_event_on(seaheat, tmp_path, flags):
    days, series = calm(3)
    values = series[:, None, None] + np.zeros((2, 2))
    archives.write(tmp_path / "in.nc", days, values)
    seaheat("climatology", "in.nc", "-o", "saved.nc", *flags)
    values[400:600] = 20
    values[420:550] = np.nan
    archives.write(tmp_path / "in.nc", days, values)
    job = ("detect", "in.nc", "--climatology", "saved.nc", "--fill-gaps", 130, *flags)
    seaheat(*job, "--events", "whole.csv")
    seaheat(*job, "--events", "part.csv", period_flag(days[590], days[592]))
    assert set(read_csv(tmp_path / "part.csv")["duration"]) == {200}
    assert (tmp_path / "part.csv").read_text() == (tmp_path / "whole.csv").read_text()


@pytest.mark.parametrize("compress", [0, 1])
def test_a_file_that_proves_damaged_beyond_the_period_ends_the_event(seaheat, tmp_path, compress):
    days, values = calm(3)
    archives.write(tmp_path / "calm.nc", days, values, ["time"])
    seaheat("climatology", "calm.nc", "-o", "saved.nc", "--compress", compress)
    values[300:500] = 20 + np.arange(200) / 1000
    for start in range(0, 700, 100):
        span = slice(start, start + 100)
        archives.write(
            tmp_path / f"in/{start}.nc", days[span], values[span], ["time"], fletcher32=True
        )
    stored = bytearray((tmp_path / "in/300.nc").read_bytes())
    stored[stored.index(values[390].tobytes())] ^= 1
    (tmp_path / "in/300.nc").write_bytes(stored)
    job = ("detect", "in", "--climatology", "saved.nc", "--events", "events.csv")
    job += (period_flag(days[490], days[495]),)
    assert "--skip-bad-files" in seaheat(*job, code=1).stderr
    assert seaheat(*job, "--skip-bad-files").stderr.count("skipping") == 1
    events = read_csv(tmp_path / "events.csv")
    assert (spans(events), events["truncated"]) == ([(days[400], days[499])], [1])


def test_land_stored_as_zero_is_that_of_the_whole_record(seaheat, tmp_path):
    days, series = calm(2)
    values = series[:, None, None] + np.zeros((1, 3))
    values[:, 0, 0] = values[300:, 0, 1] = 0
    archives.write(tmp_path / "in.nc", days, values)
    seaheat("climatology", "in.nc", "-o", "saved.nc")
    job = ("detect", "in.nc", "--climatology", "saved.nc", "--annual", "annual.nc")
    seaheat(*job, period_flag(days[500], days[509]))
    valid = read_netcdf(tmp_path / "annual.nc")["days_valid"]
    np.testing.assert_array_equal(valid.ravel(), [np.nan, 10, 10])


@pytest.mark.parametrize("saving", [(), ("--point", "0,0")])
def test_a_point_keeps_its_cell_while_that_has_no_values(seaheat, tmp_path, saving):
    days, series = calm(3)
    values = series[:, None, None] + np.zeros((1, 2))
    values[400:500, 0, 0] = np.nan
    archives.write(tmp_path / "in.nc", days, values, lon=[0, 0.25])
    seaheat("climatology", "in.nc", "-o", "saved.nc", *saving)
    job = ("detect", "in.nc", "--climatology", "saved.nc", "--point", "0,0", "--daily", "daily.csv")
    seaheat(*job, period_flag(days[440], days[450]))
    assert np.isnan(read_csv(tmp_path / "daily.csv")["value"]).all()


@pytest.mark.parametrize(("first", "last"), [(415, 420), (300, 600)])
def test_an_area_mean_under_cloud_is_that_of_the_whole_record(seaheat, tmp_path, first, last):
    days, series = calm(3)
    values = series[:, None, None] + np.array([[-2.0, 2]])
    archives.write(tmp_path / "in.nc", days, values)
    seaheat("climatology", "in.nc", "--area-mean", "-o", "saved.nc")
    values[395:440, 0, 0] = np.nan
    archives.write(tmp_path / "in.nc", days, values)
    job = ("detect", "in.nc", "--area-mean", "--climatology", "saved.nc", "--daily", "daily.csv")
    seaheat(*job)
    whole = read_csv(tmp_path / "daily.csv")["value"]
    assert np.isnan(whole[395:440]).all()
    assert "counts 45 days" in seaheat(*job, period_flag(days[first], days[last])).stderr
    np.testing.assert_array_equal(
        read_csv(tmp_path / "daily.csv")["value"], whole[first : last + 1]
    )
