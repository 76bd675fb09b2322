"""Pools with few samples, and records of one season."""

import random

import archives
import numpy as np
import oracle
import pytest

TEN_YEARS = archives.days_from((2001, 1, 1), 3652)


def curves_of(seaheat, folder, *flags):
    """Each slot's mean and threshold, for each cell."""
    seaheat("climatology", "in", "-o", "out.nc", *flags)
    slots, curves, _ = oracle.load(folder / "out.nc")
    return dict(zip(slots, curves.reshape(len(slots), 2, -1), strict=True))


def span_of(curves):
    given = [slot for slot, values in curves.items() if np.isfinite(values).all()]
    assert len(given) == sum(np.isfinite(values).any() for values in curves.values())
    return given[0], given[-1]


@pytest.mark.parametrize(("years", "least"), [(1, 6), (3, 17), (10, 30)])
def test_a_pool_needs_half_its_dates_but_at_most_thirty(seaheat, tmp_path, years, least):
    days = [day for day in TEN_YEARS if day[0] <= 2000 + years]
    pooled = [i for i, day in enumerate(days) if (7, 10) <= day[1:] <= (7, 20)]
    values = np.full((len(days), 1, 2), np.nan)
    values[pooled[: least - 1], 0, 0] = values[pooled[:least], 0, 1] = 12.5
    archives.write(tmp_path / "in/sst.nc", days, values)
    curves = curves_of(seaheat, tmp_path)
    np.testing.assert_array_equal(curves[7, 15], [[np.nan, 12.5]] * 2)
    assert all(np.isnan(values[:, 0]).all() for values in curves.values())
    assert (curves_of(seaheat, tmp_path, "--min-samples", 1)[7, 15] == 12.5).all()


def test_a_season_of_steady_warming_is_not_bent_at_its_ends(seaheat, tmp_path):
    days = [day for day in TEN_YEARS if day[1] in (7, 8)]
    values = np.tile(10 + np.arange(62) / 8, 10)[:, None, None]
    archives.write(tmp_path / "in/sst.nc", days, values)
    curves = curves_of(seaheat, tmp_path)
    assert span_of(curves) == ((7, 6), (8, 26))
    means = [curves[day[1:]][0, 0] for day in days[5:57]]
    np.testing.assert_allclose(means, values[5:57, 0, 0], atol=1e-12)
    assert span_of(curves_of(seaheat, tmp_path, "--min-samples", 1)) == ((7, 6), (8, 26))
    assert span_of(curves_of(seaheat, tmp_path, "--season-ends", "keep")) == ((6, 28), (9, 3))
    challenge = ["--preset", "mcc2026", "--layout", "cf", "--baseline", "2001:2010"]
    assert span_of(curves_of(seaheat, tmp_path, *challenge)) == ((6, 26), (8, 31))
    strict = ["--season-ends", "cut", "--min-samples", "auto"]
    assert span_of(curves_of(seaheat, tmp_path, *challenge, *strict)) == ((7, 6), (8, 26))


@pytest.mark.parametrize(("count", "first"), [(400, (6, 29)), (401, (7, 6))])
def test_only_a_record_of_over_400_days_has_a_season(seaheat, tmp_path, count, first):
    days = [day for day in archives.days_from((2001, 7, 1), count) if day[1] in (7, 8)]
    archives.write(tmp_path / "in/sst.nc", days, archives.temperatures(days, (1, 1)))
    assert span_of(curves_of(seaheat, tmp_path))[0] == first


@pytest.mark.parametrize(("absent", "missing"), [(5, 0), (6, 16)])
def test_a_yearly_break_of_up_to_half_a_window_is_bridged(seaheat, tmp_path, absent, missing):
    days = [day for day in TEN_YEARS if (1, 2) < day[1:] <= (12, 33 - absent)]
    archives.write(tmp_path / "in/sst.nc", days, archives.temperatures(days, (1, 1)))
    assert sum(np.isnan(v).all() for v in curves_of(seaheat, tmp_path).values()) == missing


def test_files_that_a_job_does_not_read_still_show_the_season(seaheat, tmp_path):
    days = [day for day in TEN_YEARS if day[0] <= 2002 and (7, 1) <= day[1:] <= (7, 20)]
    days += archives.days_from((2003, 6, 24), 7)
    values = archives.temperatures(days, (1, 1))
    archives.write_daily(tmp_path / "in", days, values)
    curves = curves_of(seaheat, tmp_path, "--baseline", "2001:2002", "--days", "07-01:07-20")
    assert span_of(curves) == ((7, 1), (7, 15))


@pytest.mark.parametrize("seed", range(16))
def test_random_seasons_and_holes(seaheat, tmp_path, seed):
    choose = random.Random(seed)
    calendar = ["standard", "standard", "julian", "noleap", "all_leap", "360_day"][seed % 6]
    slots = oracle.slots_of(calendar)
    off = set()
    for _ in range(choose.randint(1, 3)):
        start = choose.choice([54, 59, 60, 360, choose.randrange(366)])
        off.update((2 * slots)[start : start + choose.choice([1, 2, 5, 6, 9, 100])])
    first = (1999, choose.randint(1, 12), choose.randint(1, 28))
    days = archives.days_from(first, choose.choice([380, 800, 2300]), calendar)
    days = [day for day in days if day[1:] not in off and choose.random() > 0.03]
    values = archives.temperatures(days, (1, 40), seed)
    values[np.random.default_rng(seed).random(values.shape) < np.linspace(0, 1, 40)] = np.nan
    archives.write(tmp_path / "in.nc", days, values, calendar=calendar)
    settings = {
        "baseline": (choose.choice([days[0][0], 2000]), choose.choice([2000, days[-1][0]])),
        "half_window": choose.choice([0, 1, 5, 5, 8]),
        "smooth": choose.choice([0, 5, 31]),
        "leap_day": choose.choice(["average", "omit"]),
        "edges": choose.choice(["record", "baseline"]),
        "min_samples": choose.choice(["auto", "auto", "auto", 2]),
        "season_ends": choose.choice(["cut", "cut", "cut", "keep"]),
    }
    seaheat("climatology", "in.nc", "-o", "out.nc", *oracle.as_flags(settings))
    oracle.check(tmp_path / "out.nc", archives.record_of(days, values, calendar), **settings)
