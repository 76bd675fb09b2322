"""An array gives the bits, names and attributes that a file of it gives."""

import cftime
import numpy as np
import pytest
import xarray as xr
from archives import packed, write
from test_baselines import FIXED, METHODS
from test_coral import DAYS, reef

import seaheat

CALENDARS = ["standard", "noleap", "360_day", "julian", "all_leap", "proleptic_gregorian"]


def assert_same(ours, theirs):
    assert set(ours.variables) == set(theirs.variables)
    for name, expected in theirs.variables.items():
        own = ours.variables[name]
        assert own.dims == expected.dims, name
        if expected.dtype.kind in "iuf":
            assert own.values.astype("f8").tobytes() == expected.values.astype("f8").tobytes(), name
        else:
            assert np.array_equal(own.values, expected.values), name
        if name not in ("lat", "lon"):  # which keep the input's
            np.testing.assert_equal(own.attrs, expected.attrs, name)
    of_files = {"input_files", "climatology_file", "climatology_input_files"}
    assert set(ours.attrs) - of_files == set(theirs.attrs) - of_files
    for name in set(ours.attrs) - {"climatology_file"}:
        np.testing.assert_equal(ours.attrs[name], theirs.attrs[name], name)


def draw_file(path, seed, random):
    calendar = CALENDARS[seed % len(CALENDARS)]
    years = 30 if seed % 5 == 4 else random.integers(3, 7)
    dates = cftime.num2date(
        range(365 * years - 6), f"days since 1991-{random.integers(1, 3)}-1", calendar
    )
    days = [(date.year, date.month, date.day) for date in dates]
    shape = (2, 3) if years == 30 else (random.integers(1, 4), random.choice([2, 37, 190]))
    swell = 2 * np.sin(np.arange(len(days))[:, None, None] / 6 + random.uniform(0, 6, shape))
    values = 15 + swell + random.normal(0, 0.3, swell.shape)
    values[random.random(values.shape) < 0.01] = np.nan
    values[:, 0, 0] = np.nan
    values[np.arange(len(days)) % 365 < 50, -1, -1] = np.nan
    kept = np.ones(len(days), bool)
    kept[random.integers(30, 900) :][: random.choice([0, 1, 40])] = False
    attributes = {"_FillValue": -999.0, "valid_max": 17.25}
    if seed % 4 < 2:
        values, attributes, _ = packed(values, scale=[0.01, -0.002][seed % 4], offset=10)
    else:
        values = np.nan_to_num(values, nan=-999).astype("f4" if seed % 4 == 2 else "f8")
    days = [day for day, is_kept in zip(days, kept, strict=True) if is_kept]
    write(path, days, values[kept], attributes=attributes, calendar=calendar)
    return years


def draw_options(years, random):
    choices = {
        "preset": ["mcc2026" if years == 30 else "hobday"],
        "baseline": [(1992, 1993), "1991:1992"] if years < 30 else [None],
        "days": ["11-20:03-10", ("02-29", "09-01")],
        "half_window": [0, 2, 20],
        "percentile": [10, [95, 2.5, 50]],
        "method": ["hazen", "median_unbiased"],
        "smooth": [0, 5, 61],
        "leap_day": ["omit"],
        "edges": ["baseline"],
        "min_samples": [2, "auto"],
        "season_ends": ["cut", "keep"],
    }
    return {
        name: values[random.integers(len(values))]
        for name, values in choices.items()
        if random.random() < 0.4 or name == "preset"
    }


@pytest.mark.parametrize("seed", range(18))
def test_random_jobs(tmp_path, seed):
    random = np.random.default_rng(seed)
    path = tmp_path / "sst.nc"
    options = draw_options(draw_file(path, seed, random), random)
    filling = {"fill_gaps": 3 if seed % 7 < 3 else None}
    options |= filling
    stored = xr.load_dataset(path, mask_and_scale=False)
    if seed % 3 == 0:
        stored = stored.isel(time=random.permutation(stored.time.size))
    climatology = seaheat.climatology(stored, threads=1 + seed % 3, **options)
    assert_same(climatology, seaheat.climatology(path, **options))

    rules = {"min_duration": int(random.integers(2, 6)), "max_gap": int(random.integers(4))}
    rules["ice_margin"] = 0.5 if seed % 3 == 1 else None
    rules["period"] = ("1991-06-10", "1993-02-20") if seed % 4 == 1 else None
    rules |= {"climatology": climatology, **filling} if seed % 2 else options
    ours, theirs = (
        seaheat.detect(source, events=True, annual=True, daily=True, **rules)
        for source in (stored, path)
    )
    for part in ("events", "annual", "daily"):
        assert_same(getattr(ours, part), getattr(theirs, part))
    assert ours.report["events"] == ours.events.sizes["event"]


@pytest.mark.parametrize("name", METHODS)
def test_the_further_baselines(tmp_path, name):
    seed = list(METHODS).index(name)
    path = tmp_path / "sst.nc"
    draw_file(path, 0 if name == "heatwaver" else seed, np.random.default_rng(seed))
    stored = xr.load_dataset(path, mask_and_scale=False)
    jobs = [METHODS[name]]
    if name in FIXED:
        climatology = seaheat.climatology(stored, **METHODS[name])
        assert_same(climatology, seaheat.climatology(path, **METHODS[name]))
        jobs.append({"climatology": climatology})
    for job in jobs:
        ours, theirs = (
            seaheat.detect(own, events=True, daily=True, **job) for own in (stored, path)
        )
        assert_same(ours.events, theirs.events)
        assert_same(ours.daily, theirs.daily)
        assert ours.events.sizes["event"] > 0


def test_a_detrended_climatology_needs_all_its_parts(sst):
    saved = seaheat.climatology(sst, detrend=True)
    for broken in saved.drop_vars("slope"), xr.Dataset(saved.data_vars):
        with pytest.raises(seaheat.InputError, match="needs its `slope`, and the attribute"):
            seaheat.detect(sst, broken)
    with pytest.raises(TypeError, match="'moving' does not apply"):
        seaheat.detect(sst, saved, moving=2)
    series = {"source": sst.values[:, 1, 1], "start": sst.time.values[0]}
    plain = seaheat.climatology(**series, detrend=True)
    assert plain.slope == saved.slope[1, 1]
    with_saved = seaheat.detect(**series, climatology=plain).events
    np.testing.assert_equal(with_saved, seaheat.detect(**series, detrend=True).events)


def test_detection_in_files_saves_the_climatology_that_it_makes(path, sst, tmp_path):
    saved = tmp_path / "saved.nc"
    found = seaheat.detect(path, save_climatology=saved, half_window=3)
    ours, theirs = xr.load_dataset(saved), seaheat.climatology(path, half_window=3)
    xr.testing.assert_equal(ours, theirs)
    xr.testing.assert_equal(seaheat.detect(path, saved).events, found.events)
    with pytest.raises(seaheat.UsageError, match="only one of the two"):
        seaheat.detect(path, saved, save_climatology=tmp_path / "other.nc")
    with pytest.raises(TypeError, match="save_climatology"):
        seaheat.detect(sst, save_climatology=saved)


def test_a_quiet_series_has_an_empty_table(sst):
    assert seaheat.detect(sst.isel(lat=0, lon=0), min_duration=300).events.sizes == {"event": 0}


@pytest.mark.parametrize("rules", [{"rank": True, "above": 15}, {"threshold": 16, "cold": True}])
def test_criteria_and_summaries(path, rules):
    rules |= {"season": "12-01:03-31", "trend": "sen"}
    stored = xr.load_dataset(path, mask_and_scale=False)
    ours, theirs = (seaheat.detect(source, **rules) for source in (stored, path))
    assert ours.events.sizes["event"] > 0 and ("rank" in ours.events) == ("rank" in rules)
    assert ours.annual.season == "12-01:03-31" and "days_trend_ci95" not in ours.annual
    for part in ("events", "annual"):
        assert_same(getattr(ours, part), getattr(theirs, part))


def test_coral_stress(tmp_path):
    write(path := tmp_path / "reef.nc", DAYS, reef())
    stored = xr.load_dataset(path, mask_and_scale=False)
    both = {"annual": True, "daily": True}
    for method in {"mmm": 27.5}, {"baseline": (1985, 1995), "reference_year": 1990}:
        ours, theirs = (seaheat.coral(own, **both, **method) for own in (stored, path))
        assert_same(ours.annual, theirs.annual)
        assert_same(ours.daily, theirs.daily)
    assert ours.daily.alert.max() == 7
    ours.annual.to_netcdf(saved := tmp_path / "saved.nc")
    for maxima in ours.annual.mmm[::-1], ours.daily, saved:
        for source in stored, path:
            xr.testing.assert_equal(
                seaheat.coral(source, mmm=maxima).annual.dhw_max, ours.annual.dhw_max
            )
    plain = seaheat.coral(
        reef(),
        start="1985-01-01",
        units="degC",
        quantity="water",
        daily=True,
        mmm=ours.daily.mmm.values,
    )
    np.testing.assert_array_equal(plain.daily["dhw"], ours.daily.dhw)
    with pytest.raises(TypeError, match="min_duration"):
        seaheat.coral(stored, min_duration=3)
    with pytest.raises(seaheat.InputError, match="shape"):
        seaheat.coral(reef(), start="1985-01-01", mmm=ours.daily.mmm.values.T)


def test_a_given_maximum_is_held_to_the_data_as_to_their_file(tmp_path):
    write(path := tmp_path / "reef.nc", DAYS[:200], reef(DAYS[:200]))
    sea = xr.load_dataset(path)
    usual = seaheat.coral(path, mmm=26).annual[["mmm"]]
    usual.mmm[0, 0] = np.nan
    with pytest.warns(seaheat.SeaheatWarning, match="no maximum"):
        expected = seaheat.coral(path, mmm=usual).annual.dhw_max
    for alike in [
        (usual.mmm + 273.15).assign_attrs(units="K"),
        usual.mmm.fillna(0).assign_attrs(valid_min=5.0),
    ]:
        for source in sea, path:
            with pytest.warns(seaheat.SeaheatWarning, match="no maximum"):
                xr.testing.assert_equal(seaheat.coral(source, mmm=alike).annual.dhw_max, expected)
    for other, cause in [
        (usual.assign_attrs(level_coordinate=50.0), "level"),
        (usual.assign_attrs(input_variable="bottomT", input_long_name="sea floor"), "floor"),
        (usual.mmm.assign_attrs(units="degree_C week"), "no temperature's"),
    ]:
        for source in sea, path:
            with pytest.raises(seaheat.InputError, match=cause):
                seaheat.coral(source, mmm=other)
