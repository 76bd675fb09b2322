"""Detrended, moving and left-out baselines, pools of anomalies, and heatwaveR's method."""

import archives
import baseline_oracle
import event_oracle
import netCDF4
import numpy as np
import oracle
import pytest
from baseline_oracle import as_flags
from event_oracle import assert_columns, read_csv, read_netcdf
from running import results_in, run, stored_values, write_years
from test_detect import CALENDARS, punch_holes, under_ice, write_randomly

FIXED = {
    "detrend": {"detrend": True},
    "anomalies": {"pool": "anomalies"},
    "both": {"detrend": True, "pool": "anomalies"},
    "heatwaver": {"preset": "heatwaver"},
}
METHODS = FIXED | {
    "moving": {"moving": 2},
    "centred": {"moving": 3, "centred": True},
    "leave_out": {"leave_out": True},
    "centred_leave_out": {"moving": 3, "centred": True, "leave_out": True},
    "moving_anomalies": {"moving": 2, "pool": "anomalies"},
    "leave_out_anomalies": {"leave_out": True, "pool": "anomalies"},
}


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("detrend", "--baseline=1983:2012 --detrend"),
        ("anomalies", "--baseline=1983:2012 --pool=anomalies"),
        ("leave_out", "--baseline=1983:2012 --leave-out"),
        ("heatwaver", "--baseline=1983:2012 --preset=heatwaver"),
        ("moving", "--moving=15"),
        ("centred", "--moving=15 --centred"),
    ],
)
def test_the_reference_events(seaheat, tmp_path, shared, name, flags):
    seaheat("detect", shared / "data/series/sst_WA.csv", "--events=e.csv", *flags.split())
    assert_columns(read_csv(tmp_path / "e.csv"), read_csv(shared / f"expected/sst_WA_{name}.csv"))


def draw_job(path, name, seed):
    """Writes a record with a trend and holes, and gives it with its days and some settings."""
    random = np.random.default_rng([seed, len(name)])
    calendar = "julian" if name == "heatwaver" and seed % 2 else "standard"
    calendar = calendar if name == "heatwaver" else CALENDARS[(seed + len(name)) % 6]
    start = (1990, int(random.integers(1, 13)), 17)
    days = archives.days_from(start, int(random.integers(1900, 3000)), calendar)
    values = archives.wandering(random, len(days), (5,))
    values += np.linspace(0, 1, len(days))[:, None] * random.uniform(-2, 2, 5)
    values = under_ice(random, values) if seed % 3 == 2 else values
    punch_holes(random, values)
    values[:, 3] = np.nan
    values = write_randomly(random, path, days, values[:, None], calendar)[:, 0]

    settings = METHODS[name] | {
        "half_window": int(random.choice([0, 2, 5, 5, 8, 70])),
        "percentile": [int(random.choice([90, 90, 10, 60, 99]))],
        "smooth": int(random.choice([31, 5])),
    }
    if "moving" in settings:
        settings["moving"] += 2 * int(random.integers(2))
    elif random.random() < 0.6:
        settings["baseline"] = 1990 + int(random.integers(2)), days[-1][0] - int(random.integers(2))
    if name != "heatwaver":
        settings["method"] = str(random.choice(["linear", "hazen", "median_unbiased"]))
        settings["leap_day"] = str(random.choice(["average", "average", "omit"]))
        if "moving" not in settings:
            settings["edges"] = str(random.choice(["record", "baseline"]))
    return archives.record_of(days, values, calendar), days, settings


def assert_curves(found, expected, name, rtol=0):
    """The oracle leaves heatwaveR's unrounded, since its last bits would decide ties."""
    slack = 0.5e-4 * (name == "heatwaver")
    np.testing.assert_allclose(found, expected, rtol=rtol, atol=slack + 1e-9)
    if slack:
        np.testing.assert_array_equal(found, np.round(found, 4))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", METHODS)
def test_random_detections_agree_with_the_oracle(seaheat, tmp_path, name, seed):
    record, days, settings = draw_job(tmp_path / "in.nc", name, seed)
    seaheat("detect", "in.nc", "--events=e.nc", "--daily=d.nc", *as_flags(settings))
    margin = 0 if name == "heatwaver" else 0.25
    m, q = baseline_oracle.curves_in_use(record, days, margin, **settings)
    values = event_oracle.stacked(record, days)
    daily, found = read_netcdf(tmp_path / "d.nc"), read_netcdf(tmp_path / "e.nc")
    assert np.isfinite(values - q).any()
    with netCDF4.Dataset(tmp_path / "in.nc") as file:
        is_packed = file["sst"].dtype.kind != "f"
    sign = 1 if settings["percentile"][0] >= 50 else -1
    for cell in np.flatnonzero(np.isfinite(values).any(0)):
        seaheat(
            "detect", "in.nc", "--daily=d.csv", f"--region={cell},{cell},0,0", *as_flags(settings)
        )
        used = read_csv(tmp_path / "d.csv")
        assert_curves([used["mean"], used["threshold"]], [m[:, cell], q[:, cell]], name, 1e-8)
        if is_packed:  # Its values tie with thresholds and each other, and last bits would decide.
            continue
        curves = m[:, cell], q[:, cell]
        series = values[:, cell], *(np.round(curves, 4) if name == "heatwaver" else curves)
        np.testing.assert_allclose(daily["anomaly"][:, 0, cell], series[0] - series[1], 0, 1e-9)
        events, _, categories = event_oracle.detect(days, *series, sign=sign, ice_margin=margin)
        rows = np.flatnonzero(found["cell"] == cell)
        own = {name: [column[row] for row in rows] for name, column in found.items()}
        assert len(rows) == len(events)
        assert_columns(own, {name: [e[name] for e in events] for name in (events or [{}])[0]})
        np.testing.assert_array_equal(daily["category"][:, 0, cell], categories)


@pytest.mark.parametrize("seed", range(10, 14))
@pytest.mark.parametrize("name", FIXED)
def test_random_climatologies_agree_with_the_oracle(seaheat, tmp_path, name, seed):
    record, days, settings = draw_job(tmp_path / "in.nc", name, seed)
    settings = {"baseline": (1990, days[-1][0])} | settings | {"percentile": [95, 5, 50]}
    some_days = ["--days=12-20:03-05"] * (seed % 2)
    seaheat("climatology", "in.nc", "-o", "c.nc", *as_flags(settings), *some_days)
    slots, curves, samples, slopes = baseline_oracle.climatology(record, **settings)
    written, found, counts = oracle.load(tmp_path / "c.nc")
    assert written == [own for own in slots if not (some_days and (3, 5) < own < (12, 20))]
    rows = [slots.index(own) for own in written]
    assert_curves(found[:, :, 0], curves[rows], name)
    np.testing.assert_array_equal(counts[:, 0], samples[rows])
    stored = read_netcdf(tmp_path / "c.nc")
    assert ("slope" in stored) == (slopes is not None)
    if slopes is not None:
        np.testing.assert_allclose(stored["slope"][0], slopes, rtol=0, atol=1e-11)


OUTPUTS = ("--events=e.nc", "--annual=a.nc", "--daily=d.nc")


@pytest.mark.parametrize("flags", [[], ["--days=11-01:03-31", "--leap-day=omit", "--cold"]])
@pytest.mark.parametrize("name", FIXED)
def test_saved_curves_give_the_bits_of_those_made_on_the_way(tmp_path, name, flags):
    write_years(tmp_path / "in", "fields", (4, 50), 4)
    method = (*as_flags(METHODS[name]), "--baseline=2000:2002", *flags)
    run(tmp_path / "made", ("detect", "../in", *OUTPUTS, *method, "--save-climatology=../kept.nc"))
    run(tmp_path, ("climatology", "in", "-o", "saved.nc", *method, "--compress=1"))
    assert stored_values(tmp_path / "saved.nc") == stored_values(tmp_path / "kept.nc")
    run(tmp_path / "saved", ("detect", "../in", *OUTPUTS, "--climatology=../saved.nc"))
    assert results_in(tmp_path / "saved") == results_in(tmp_path / "made")

    period = ("detect", "../in", *OUTPUTS, "--period=2003-01-10:2003-02-20")
    run(tmp_path / "saved", (*period, "--climatology=../saved.nc"))
    run(tmp_path / "made", (*period, *method))
    assert results_in(tmp_path / "saved") == results_in(tmp_path / "made")


@pytest.mark.parametrize("kind", ["i2", "f4", "f8"])
def test_a_moving_baseline_has_the_bits_of_a_fixed_one(seaheat, tmp_path, kind):
    days = archives.days_from((1990, 1, 1), 365 * 9)
    values = archives.wandering(np.random.default_rng(1), len(days), ())
    stored, attributes, _ = archives.packed(values) if kind == "i2" else (values, {}, None)
    archives.write(tmp_path / "in.nc", days, stored.astype(kind), ["time"], attributes=attributes)
    for year in 1993, 1996, 1998:
        job = ("detect", "in.nc", f"--period={year}-01-10:{year}-12-20")
        seaheat(*job, "--daily=moving.nc", "--moving=3")
        seaheat(*job, "--daily=fixed.nc", f"--baseline={year - 3}:{year - 1}", "--edges=baseline")
        assert stored_values(tmp_path / "moving.nc") == stored_values(tmp_path / "fixed.nc")


@pytest.mark.parametrize("name", METHODS)
def test_no_plan_changes_a_bit(tmp_path, least_memory, name):
    write_years(tmp_path / "in", "fields", (6, 100), 4)
    jobs = [("detect", tmp_path / "in", *OUTPUTS[:2])]
    jobs += [("climatology", tmp_path / "in", "-o", "c.nc")] * (name in FIXED)
    for job in ((*own, *as_flags(METHODS[name])) for own in jobs):
        run(tmp_path / "usual", job)
        tight = f"--memory={least_memory(*job) + 1}M"
        run(tmp_path / "portable", (*job, "--isa=portable", "--threads=3", tight))
        run(tmp_path / "reference", (*job, "--backend=reference"))
    usual = results_in(tmp_path / "usual")
    assert results_in(tmp_path / "portable") == usual == results_in(tmp_path / "reference")


@pytest.mark.unsanitized
@pytest.mark.parametrize("storage", ["fields", "contiguous"])
def test_ranks_change_no_bit(tmp_path, storage):
    write_years(tmp_path / "in", storage, (8, 100), 4)
    for folder, ranks in ("one", None), ("three", 3):
        run(tmp_path / folder, ("climatology", "../in", "-o", "c.nc", "--detrend"), ranks)
        run(tmp_path / folder, ("detect", "../in", *OUTPUTS, "--climatology=c.nc"), ranks)
        run(tmp_path / folder, ("detect", "../in", "--events=left.nc", "--leave-out"), ranks)
    assert results_in(tmp_path / "three") == results_in(tmp_path / "one")


@pytest.mark.parametrize("cold", [[], ["--cold"]])
@pytest.mark.parametrize("name", METHODS)
def test_no_method_finds_events_in_constant_winter_ice(seaheat, tmp_path, name, cold):
    """Summers that warm, summers that cool, and none at all."""
    days = archives.days_from((1990, 1, 1), 365 * 12)
    years = np.array([year - 1990 for year, _, _ in days])[:, None]
    season = np.maximum(np.sin((np.arange(len(days)) / 365.25 - 0.35) * 2 * np.pi) - 0.5, 0)
    noise = np.random.default_rng(2).uniform(0, 2, (len(days), 3))
    summers = (np.array([2, 14, 0]) + years * [1, -1, 0] + noise) * [1, 1, 0]
    archives.write(
        tmp_path / "in.nc", days, (-1.8 + season[:, None] * summers)[:, None].astype("f4")
    )
    seaheat("detect", "in.nc", "--daily=d.nc", *as_flags(METHODS[name]), *cold)
    categories = read_netcdf(tmp_path / "d.nc")["category"][:, 0]
    winter = categories[[month in (11, 12, 1, 2, 3, 4) for _, month, _ in days]]
    assert np.nanmax(winter) == 0 == np.nanmax(categories[:, 2])
    assert np.nanmax(categories) > 0 or "detrend" in METHODS[name] or name.startswith("centred")


@pytest.fixture
def four_years(tmp_path):
    write_years(tmp_path / "in", "contiguous", (4, 6), 4)


@pytest.mark.usefixtures("four_years")
@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        ("--moving=2 --baseline=2000:2002", 2, "leave out --baseline"),
        ("--moving=2 --centred", 2, "--centred needs --moving with an odd"),
        ("--centred", 2, "--centred needs --moving"),
        ("--moving=0", 2, "--moving"),
        ("--moving=2 --edges=record", 2, "leave out --edges"),
        ("--moving=2 --leave-out", 2, "--leave-out has nothing to do"),
        ("--moving=1 --centred --leave-out", 2, "leaves nothing of --moving 1"),
        ("--moving=2 --detrend", 2, "--detrend needs one baseline for all years, but --moving"),
        ("--leave-out --detrend", 2, "but --leave-out gives each its own"),
        ("--leave-out --climatology=c.nc", 2, "--leave-out is for making a climatology"),
        ("--moving=2 --save-climatology=c.nc", 2, "but --save-climatology keeps one for all"),
        ("--preset=heatwaver --pool=anomalies", 2, "which has no --pool anomalies"),
        ("--preset=heatwaver --leave-out", 2, "which has no --leave-out"),
        ("--detrend --threshold=20", 2, "--threshold is fixed"),
        ("--moving=4", 1, "has only the years 2000 to 2003, but --moving 4 needs 5"),
        ("--moving=5 --centred", 1, "--moving 5 needs 5"),
        ("--moving=3 --period=2001-01-01:2002-12-31", 1, "a baseline only for 2003"),
        ("--leave-out --baseline=2001:2001", 1, "--leave-out needs at least two"),
        ("--detrend --baseline=2001:2001", 1, "--detrend needs at least two"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(seaheat, tmp_path, flags, code, cause):
    assert cause in seaheat("detect", "in", "--events=e.nc", *flags.split(), code=code).stderr
    assert not (tmp_path / "e.nc").exists()


@pytest.mark.usefixtures("four_years")
def test_more_refusals(seaheat, tmp_path):
    job = ("climatology", "in", "--detrend", "--baseline=2000:2002", "-o")
    assert "no place for the slope" in seaheat(*job, "out", "--preset=mcc2026", code=2).stderr
    seaheat(*job, "c.nc")
    saved = ("detect", "in", "--climatology=c.nc", "--events=e.nc")
    assert "--threshold is fixed" in seaheat(*saved, "--threshold=20", code=2).stderr
    with netCDF4.Dataset(tmp_path / "c.nc", "a") as file:
        file.delncattr("baseline")
    assert "detrended, but records no baseline" in seaheat(*saved, code=1).stderr
    with netCDF4.Dataset(tmp_path / "c.nc", "a") as file:
        file.baseline = "2000:2002"
        file.renameVariable("slope", "lost")
    assert 'no numeric "slope"' in seaheat(*saved, code=1).stderr

    days = archives.days_from((2000, 1, 1), 800, "noleap")
    archives.write(tmp_path / "model.nc", days, archives.temperatures(days), calendar="noleap")
    refusal = seaheat("detect", "model.nc", "--events=e.nc", "--preset=heatwaver", code=1)
    assert "needs one with leap years" in refusal.stderr


@pytest.mark.usefixtures("four_years")
def test_years_without_a_moving_baseline_are_named(seaheat):
    job = ("detect", "in", "--annual=a.nc", "--moving=3")
    assert "beyond the record in 2000 to 2002, which" in seaheat(*job).stderr
    assert "beyond the record in 2000 and 2003, which" in seaheat(*job, "--centred").stderr
    assert "beyond the record" not in seaheat(*job, "--period=2003-01-01:2003-12-31").stderr


def test_the_rest_of_the_last_year_is_in_no_moving_baseline(seaheat, tmp_path):
    days = archives.days_from((2000, 1, 1), 1200)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days))
    job = "detect", "in.nc", "--annual=a.nc", "--period=2002-01-01:2002-12-31"
    assert "absent" not in seaheat(*job, "--moving=2").stderr
    assert "absent" in seaheat(*job, "--moving=3", "--centred").stderr


@pytest.mark.usefixtures("four_years")
@pytest.mark.parametrize("name", METHODS)
def test_outputs_record_their_method(seaheat, tmp_path, name):
    seaheat("detect", "in", "--annual=a.nc", *as_flags(METHODS[name]))
    with netCDF4.Dataset(tmp_path / "a.nc") as file:
        recorded = vars(file)
    names = {key for settings in METHODS.values() for key in settings}
    expected = {key: "true" if value is True else value for key, value in METHODS[name].items()}
    assert {key: recorded[key] for key in names & set(recorded)} == expected
    assert ("baseline" in recorded) == ("moving" not in expected)
    assert recorded["ice_margin"] == (0 if name == "heatwaver" else 0.25)


def test_a_slope_is_a_difference_in_any_unit_and_table(seaheat, tmp_path):
    days = archives.days_from((2000, 1, 1), 1461)
    values = 15 + 0.5 * np.arange(len(days)) / 365.25
    values[700:710] += 3
    for name, own in ("degC", values), ("degF", 32 + 1.8 * values):
        archives.write(tmp_path / f"{name}.nc", days, own, ["time"], attributes={"units": name})
        seaheat("climatology", f"{name}.nc", "--detrend", "-o", f"saved_{name}.nc")
    seaheat("climatology", "degC.nc", "--detrend", "-o", "saved.csv")
    np.testing.assert_allclose(read_csv(tmp_path / "saved.csv")["slope"], [0.5] * 366, atol=0.02)
    assert (
        "slope" in seaheat("compare", "saved_degC.nc", "saved_degF.nc", "--tolerance=1e-9").stdout
    )
    for name in "degC", "degF":
        seaheat("detect", "degC.nc", f"--climatology=saved_{name}.nc", f"--daily={name}.csv")
    assert_columns(read_csv(tmp_path / "degF.csv"), read_csv(tmp_path / "degC.csv"), 0, 1e-9)


@pytest.mark.usefixtures("cairo", "four_years")
def test_pictures_follow_the_trend(seaheat, tmp_path):
    """A series is drawn only if the curves explain its categories."""
    seaheat("detect", "in", "--detrend", "--daily=d.nc", "--save-climatology=c.nc")
    seaheat("plot", "d.nc", "--climatology=c.nc", "--point=5,3", "-o", "days.svg")
    seaheat("plot", "c.nc", "--var=slope", "--units=degF", "-o", "slope.svg")
    seaheat("climatology", "in", "-o", "fixed.nc")
    job = ("plot", "d.nc", "--climatology=fixed.nc", "--point=5,3", "-o", "days.svg")
    assert 'in "detrend"' in seaheat(*job, code=1).stderr
    with netCDF4.Dataset(tmp_path / "fixed.nc", "a") as fixed:
        fixed.delncattr("half_window")  # as if another program had made it
    assert "none of its thresholds" in seaheat(*job, code=1).stderr


def test_moving_baselines_that_the_record_barely_has_are_named(seaheat, tmp_path):
    days = [day for day in archives.days_from((1990, 1, 1), 4383) if not 1994 <= day[0] <= 1997]
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days))
    job = "detect", "in.nc", "--annual=a.nc", "--moving=3"
    messages = seaheat(*job).stderr
    assert "baseline of 2 years (1998 to 1999)" in messages
    assert "of the baseline 1990" not in messages
    assert "lacks most days" not in seaheat(*job, "--period=2000-01-01:2001-12-31").stderr


def test_a_slope_needs_days_that_come_twice(seaheat, tmp_path):
    days = archives.days_from((1990, 6, 1), 368)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days))
    refusal = seaheat("climatology", "in.nc", "--detrend", "-o", "c.nc", code=1).stderr
    assert "share at least 60 days" in refusal


def test_heatwaver_keeps_the_ends_of_a_season(seaheat, tmp_path):
    days = [day for day in archives.days_from((1990, 1, 1), 1800) if 3 <= day[1] <= 10]
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days, ()), ["time"])
    seaheat("climatology", "in.nc", "--preset=heatwaver", "--days=03-01:03-05", "-o", "c.nc")
    assert not np.isnan(oracle.load(tmp_path / "c.nc")[1]).any()


@pytest.mark.parametrize("units", ["degF year-1", "degC decade-1", "K"])
def test_a_saved_slope_in_other_units_is_refused(seaheat, tmp_path, units):
    days = archives.days_from((1990, 1, 1), 1100)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days))
    seaheat("climatology", "in.nc", "--detrend", "-o", "c.nc")
    for own, code in ("K year-1", 0), (units, 1):
        with netCDF4.Dataset(tmp_path / "c.nc", "a") as file:
            file["slope"].units = own
        messages = seaheat(
            "detect", "in.nc", "--climatology=c.nc", "--daily=d.nc", code=code
        ).stderr
    assert f'has a slope in "{units}"' in messages


def test_curves_that_hold_at_other_times_are_not_compared(seaheat, tmp_path):
    days = archives.days_from((1990, 1, 1), 1100)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days))
    for name in "c.nc", "d.nc":
        seaheat("climatology", "in.nc", "--detrend", "-o", name)
    with netCDF4.Dataset(tmp_path / "d.nc", "a") as file:
        file.baseline = "1980:1993"
    assert "different times" in seaheat("compare", "c.nc", "d.nc", code=2).stderr


@pytest.mark.parametrize("flags", [(), ("--detrend",)])
def test_a_climatology_is_saved_on_the_way_as_a_table(seaheat, tmp_path, flags):
    days = archives.days_from((1990, 1, 1), 1100)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days, ()), ["time"])
    seaheat("climatology", "in.nc", "-o", "c.csv", *flags)
    seaheat("detect", "in.nc", "--annual=a.nc", "--save-climatology=s.csv", *flags)
    assert (tmp_path / "s.csv").read_bytes() == (tmp_path / "c.csv").read_bytes()


@pytest.mark.parametrize(
    "flags, told",
    [
        ("", "at percentile 90 of the baseline 2000:2003"),
        ("--detrend", "at percentile 90 of the detrended baseline 2000:2003"),
        ("--leave-out", "at percentile 90 of the baseline 2000:2003 without each day's own year"),
        ("--moving=2", "at percentile 90 of moving baselines of 2 years"),
        ("--moving=3 --centred", "at percentile 90 of centred baselines of 3 years"),
        ("--above=16", "at percentile 90 of the baseline 2000:2003, and above 16"),
        ("--threshold=16.5", "above 16.5"),
        ("--threshold=14 --cold", "below 14"),
    ],
)
def test_the_summary_and_the_plan_name_the_method(seaheat, tmp_path, flags, told):
    days = archives.days_from((2000, 1, 1), 1461)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days))
    job = "detect", "in.nc", "--annual=a.nc", *flags.split()
    assert f"2003-12-31, {told}.\n" in seaheat(*job).stderr
    assert f"2003-12-31, {told}\n" in seaheat(*job, "--dry-run").stdout
