"""Pictures show the right cells in the right places, and refuse what they cannot show."""

import netCDF4
import numpy as np
import pytest
from archives import days_from, temperatures, wandering, write
from pictures import BLANK, EXTREME, EXTREME_COLD, INK, LAND, Drawing, pixels, where

DAYS = days_from((2000, 1, 1), 1827)
PEAK = DAYS.index((2003, 7, 1))
HATCHING, STEM = (0x55, 0x55, 0x55), (0x70, 0x70, 0x70)
THRESHOLD = 0x23, 0x86, 0x3F
LEGEND_ROWS = 12
MAP_COLUMNS = 220  # the colour bar follows
DETECT = ("detect", "in.nc", "--climatology", "clim.nc")


@pytest.fixture
def plot(cairo, seaheat, tmp_path):
    def draw(*arguments):
        seaheat("plot", *arguments, "--dpi", 36, "-o", "out.png")
        return pixels(tmp_path / "out.png")

    return draw


@pytest.fixture
def svg(cairo, seaheat, tmp_path):
    def draw(*arguments):
        seaheat("plot", *arguments, "--dpi", 36, "-o", "out.svg")
        return Drawing(tmp_path / "out.svg")

    return draw


@pytest.fixture
def results(cairo, seaheat, tmp_path):
    """Land in the south-west, a heatwave in the north-east, and a cold spell in the north-west."""

    def make(lat=(0.0, 1, 2), lon=(178.0, 179, 180, 181), flip=slice(None)):
        values = 15 + temperatures(DAYS) / 30
        values[:, 0, 0] = np.nan
        values[PEAK - 5 : PEAK + 5, 2, 3] += 9
        values[PEAK - 5 : PEAK + 5, 2, 0] -= 9
        write(tmp_path / "in.nc", DAYS, values[:, flip], lat=np.array(lat), lon=np.array(lon))
        seaheat(
            "climatology",
            "in.nc",
            "--baseline",
            "2000:2002",
            "--percentile",
            "90,10,70",
            "-o",
            "clim.nc",
        )
        seaheat(*DETECT, "--daily", "daily.nc", "--annual", "annual.nc", "--events", "events.nc")

    make()
    return make


def test_a_map_has_north_up_however_it_is_stored(results, plot):
    picture = plot("daily.nc", "--day", "2003-07-01")
    land, hot = where(picture[:, :MAP_COLUMNS], LAND), where(picture[:, :MAP_COLUMNS], EXTREME)
    assert np.median(hot[0]) < np.median(land[0]) and np.median(hot[1]) > np.median(land[1])
    assert len(hot[0]) == pytest.approx(len(land[0]), rel=0.1)
    results(lat=(2.0, 1, 0), lon=(178.0, 179, -180, -179), flip=slice(None, None, -1))
    np.testing.assert_array_equal(plot("daily.nc", "--day", "07-01", "--year", 2003), picture)
    assert len(where(plot("daily.nc")[:, :MAP_COLUMNS], EXTREME)[0]) == 0


def test_a_quiet_sea_is_not_land(results, plot):
    picture = plot("annual.nc", "--var", "intensity_max", "--year", 2003)
    one_cell = len(where(plot("annual.nc"), LAND)[0])
    assert len(where(picture, LAND)[0]) == pytest.approx(one_cell, rel=0.05)
    assert len(where(picture[15:145, 25:MAP_COLUMNS], BLANK)[0]) > 5 * one_cell


@pytest.mark.parametrize(
    "point, percentile, colour",
    [("181,2", 90, EXTREME), ("-179,2", 70, EXTREME), ("178,2", 10, EXTREME_COLD)],
)
def test_netcdf_and_csv_give_one_series(results, seaheat, plot, point, percentile, colour):
    seaheat(*DETECT, "--percentile", percentile, "--daily", "daily.nc", "--float32")
    seaheat(
        "detect",
        "in.nc",
        f"--point={point}",
        "--baseline",
        "2000:2002",
        "--percentile",
        percentile,
        "--daily",
        "daily.csv",
    )
    style = ("--title", "", "--units", "K", "--period", "2003-06-01:2003-07-31")
    table = plot("daily.csv", *style)[:-LEGEND_ROWS]
    grid = plot("daily.nc", f"--point={point}", "--climatology", "clim.nc", *style)[:-LEGEND_ROWS]
    assert len(where(table, colour)[0]) > 1000
    np.testing.assert_allclose(grid, table, atol=8)


@pytest.mark.parametrize(
    "flags, events, threshold",
    [
        (["--threshold=14.5"], "Marine heatwaves", "Threshold"),
        (["--threshold=15.5"], "Marine heatwaves", "Threshold"),
        (["--threshold=15.5", "--cold"], "Marine cold spells", "Threshold"),
        (["--threshold=14.5", "--cold"], "Marine cold spells", "Threshold"),
        (["--above=15.5"], "Marine heatwaves", "Threshold (P90)"),
        (["--below=14.5", "--cold"], "Marine cold spells", "Threshold (P10)"),
    ],
)
def test_series_with_absolute_criteria(seaheat, plot, svg, tmp_path, flags, events, threshold):
    """The mean is near 15. The cells are so coarse that the point is far from any centre."""
    wave = np.sin(np.arange(len(DAYS)) / 7.3) * np.sin(np.arange(len(DAYS)) / 41)
    values = np.broadcast_to(15 + 1.2 * wave[:, None, None], (len(DAYS), 2, 2))
    write(tmp_path / "in.nc", DAYS, values, lat=np.array([0.0, 5]), lon=np.array([0.0, 5]))
    job = "detect", "in.nc", "--point=2,2", *flags
    seaheat(*job, "--daily=d.nc", "--save-climatology=c.nc", "--events=e.nc")
    seaheat(*job, "--daily=d.csv")
    table, grid = ["d.csv"], ["d.nc", "--climatology=c.nc", "--point=2,2"]
    for arguments in table, grid:
        texts = svg(*arguments).texts
        assert any(text.startswith(events) for text in texts)
    assert threshold in texts
    style = "--title=", "--units=degC", "--period=2002-01-01:2002-12-31"
    pictures = [plot(*own, *style)[:-LEGEND_ROWS] for own in (table, grid)]
    np.testing.assert_allclose(*pictures, atol=8)
    assert svg("e.nc", "--point=2,2").paths("stroke", STEM)


def test_no_category_begins_short_of_a_fixed_threshold(seaheat, svg, tmp_path):
    days = np.arange(len(DAYS))
    values = 15 + 2 * np.sin(days * 2 * np.pi / 365.25) + np.sin(days / 9)
    write(tmp_path / "in.nc", DAYS, values, ["time"])
    seaheat("detect", "in.nc", "--threshold=15", "--daily=d.csv")
    drawing = svg("d.csv", "--period=2002-01-01:2002-12-31")
    lines = [drawing.value_at(own[:, 1]) for own in drawing.paths("stroke", THRESHOLD)]
    drawn = [own for own in lines if len(own) > 2]  # the legend's key has two points
    assert len(drawn) >= 3 and min(own.min() for own in drawn) > 14.95


@pytest.mark.parametrize("method", ["--moving=2", "--leave-out"])
def test_no_climatology_stands_for_yearly_means(results, seaheat, method):
    seaheat("detect", "in.nc", method, "--min-duration=99", "--daily=d.nc")
    job = "plot", "d.nc", "--point=181,1", "--climatology=clim.nc", "-o", "out.svg"
    assert "differs in each year" in seaheat(*job, code=1).stderr


@pytest.mark.parametrize(
    "arguments, title",
    [
        ("clim.nc --var threshold_p10 --day 02-29", "Threshold at percentile 10, 29 February"),
        ("clim.nc --var samples --range 0,50", ", 31 December"),
        ("clim.nc --point 180,1", "Climatology at 1°N, 180°"),
        ("annual.nc --var days_trend_ci95", "trend of days in events, 2000\u20132004"),
        ("annual.nc --var count_trend --region 179,181,1,2", "Marine heatwaves: trend of number"),
        ("annual.nc --point 181,2 --var intensity_max", "in an event at 2°N, 179°W"),
        ("daily.nc --var anomaly --region 179,181,1,1", ", 31 December 2004"),
        ("daily.nc --point 181,2 --climatology clim.nc", "Marine heatwaves at 2°N, 179°W, "),
    ],
)
def test_every_kind_says_what_it_shows(results, svg, arguments, title):
    assert title in svg(*arguments.split()).texts[-1]


def test_both_layouts_give_one_map(results, seaheat, plot):
    job = ("climatology", "in.nc", "--preset", "mcc2026", "--baseline", "2000:2002")
    seaheat(*job, "-o", "folder")
    seaheat(*job, "--layout", "cf", "-o", "clim.nc")
    np.testing.assert_array_equal(
        plot("folder", "--day", "07-04"), plot("clim.nc", "--day", "07-04")
    )


@pytest.mark.parametrize(("units", "scale", "zero"), [("K", 1, 273.15), ("degF", 1.8, 32)])
def test_units_convert_what_is_drawn(results, seaheat, tmp_path, units, scale, zero):
    def pictures(*flags):
        seaheat(*DETECT, "--point", "181,2", "--daily", "daily.csv")
        for arguments in [
            "clim.nc",
            "clim.nc --point 180,1",
            "daily.nc --var anomaly",
            "daily.nc --point 181,2 --climatology clim.nc",
            "daily.csv",
            "annual.nc --var intensity_cumulative --point 181,2",
            "annual.nc --var intensity_cumulative_trend",
        ]:
            seaheat("plot", *arguments.split(), *flags, "--dpi", 36, "-o", "out.png")
            yield pixels(tmp_path / "out.png")

    converted = list(pictures("--units", units))
    with netCDF4.Dataset(tmp_path / "in.nc", "a") as file:
        file["sst"][:] = file["sst"][:] * scale + zero
        file["sst"].units = units
    seaheat("climatology", "in.nc", "--baseline", "2000:2002", "-o", "clim.nc")
    seaheat(*DETECT, "--daily", "daily.nc", "--annual", "annual.nc")
    native = pictures("--units", units)
    for one, other in zip(converted, native, strict=True):
        np.testing.assert_allclose(one, other, atol=8)


def test_a_fixed_threshold_is_drawn_with_any_climatology_of_its_mean(results, seaheat, plot):
    seaheat(*DETECT, "--cold", "--threshold=14.9", "--daily=d.nc")
    seaheat("climatology", "in.nc", "--baseline=2000:2002", "-o", "warm.nc")
    np.testing.assert_array_equal(
        *(plot("d.nc", "--point=178,2", f"--climatology={own}.nc") for own in ("warm", "clim"))
    )


def test_a_years_alert_is_named_and_a_maximum_has_no_season(results, seaheat, svg, tmp_path):
    def text(*flags):
        svg("years.nc", *flags)
        return (tmp_path / "out.svg").read_text()

    seaheat("coral", "in.nc", "--mmm=17", "--annual=years.nc", "--season=06-01:08-31")
    assert "season" in text() and "season" not in text("--var=mmm")
    assert ">Level 2<" in text("--var=alert_max", "--point=181,2")


def test_coral_stress_has_the_colours_of_its_alerts(results, seaheat, plot, tmp_path):
    seaheat("coral", "in.nc", "--mmm=17", "--daily=days.nc", "--annual=years.nc")
    day = "--day={}-{:02}-{:02}".format(*DAYS[PEAK + 4])
    for arguments in ("days.nc", day), ("days.nc", day, "--var=dhw"):
        picture = plot(*arguments)
        calm, level_2 = (where(picture, own) for own in ((200, 250, 250), (150, 0, 0)))
        assert calm[0].size > 5 * level_2[0].size > calm[0].size / 4
        assert np.median(level_2[1]) > np.median(calm[1])
    period = "--period={}-{:02}-{:02}:{}-{:02}-{:02}".format(*DAYS[PEAK - 9], *DAYS[PEAK + 9])
    picture = plot("days.nc", "--point=181,2", period)
    level_1, level_2 = (where(picture, own) for own in ((240, 0, 0), (150, 0, 0)))
    assert level_1[1].max() < level_2[1].max() and level_2[0].min() < level_1[0].min()
    in_celsius = plot("years.nc", "--var=mmm", "--range=16,18.5")[:, :150]
    in_kelvin = plot("years.nc", "--var=mmm", "--range=289.15,291.65", "--units=K")[:, :150]
    assert (in_kelvin == in_celsius).all()


def test_cold_fahrenheit_in_a_table_is_not_taken_for_celsius(seaheat, tmp_path):
    def draw(mean, units, code=0):
        values = np.round(mean + np.sin(np.arange(400) / 58), 2)
        values = values if units == "degF" else (values - 32) / 1.8
        write(tmp_path / "in.nc", DAYS[:400], values, ["time"], attributes={"units": units})
        seaheat("detect", "in.nc", "--daily", "daily.csv")
        job = ("plot", "daily.csv", "--units=degF", "--range=40,44", "--dpi=36", "-o", "out.png")
        message = seaheat(*job, code=code).stderr
        return message if code else pixels(tmp_path / "out.png")

    assert np.abs(draw(42, "degF") - draw(42, "degC")).max() < 9
    assert "do not tell" in draw(34, "degF", code=1)


def test_anomalies_in_a_table_are_not_shifted_to_kelvin(seaheat, tmp_path):
    def draw(mean, code):
        values = np.round(mean + 0.5 * np.sin(np.arange(400) / 58), 2)
        write(tmp_path / "in.nc", DAYS[:400], values, ["time"], attributes={"units": "degC"})
        seaheat("detect", "in.nc", "--daily", "daily.csv")
        return seaheat("plot", "daily.csv", "--units=K", "-o", "out.svg", code=code).stderr

    assert "do not tell" in draw(0, code=1)
    draw(3, code=0)


@pytest.mark.parametrize("records_complete", [True, False])
def test_incomplete_years_are_hatched(results, seaheat, plot, tmp_path, records_complete):
    with netCDF4.Dataset(tmp_path / "in.nc", "a") as file:
        file["sst"][-100:, 2, 3] = np.nan
    before = plot("annual.nc", "--point", "181,2")
    seaheat(*DETECT, "--annual", "annual.nc")
    if not records_complete:
        with netCDF4.Dataset(tmp_path / "annual.nc", "a") as file:
            file.renameVariable("complete", "other")
    rows, columns = where(plot("annual.nc")[20:140, 30:MAP_COLUMNS], HATCHING)
    assert len(rows) > 200 and np.percentile(rows, 95) < 45 and np.percentile(columns, 5) > 120
    assert len(where(plot("annual.nc", "--year", 2003)[20:140, 30:MAP_COLUMNS], HATCHING)[0]) < 20
    changed = (plot("annual.nc", "--point", "181,2") != before).any(axis=2)[:-LEGEND_ROWS]
    assert changed[:, 200:].sum() > 500 and not changed[:, :195].any()


def test_text_stays_text(results, svg, tmp_path):
    for title in ("</text></svg><script>a</script> &amp; ]]> %s", 'Île  d\'Yeu "°C"'):
        drawing = svg("daily.nc", "--title", title)
        assert drawing.texts[-1] == title and not drawing.root.findall(".//{*}script")
    assert svg("daily.nc", "--title", "\udcb0C\a<&").texts[-1] == "?C <&"
    with netCDF4.Dataset(tmp_path / "daily.nc", "a") as file:
        file["anomaly"].long_name = "</svg><script>\uffff%s\n" + "é" * 500
    texts = svg("daily.nc", "--var", "anomaly").texts
    assert texts[-1].startswith("</svg><script>???%s ") and texts[-2] == "°C"


@pytest.mark.parametrize("table", ["events.nc", "events.csv"])
@pytest.mark.parametrize(
    "flags, name, scale, zero, axis",
    [
        (["--units=degC"], "intensity_max", 1, 0, "Anomaly at the peak (°C)"),
        (["--units=K"], "intensity_max", 1, 0, "Anomaly at the peak (K)"),
        (["--units=K"], "intensity_max_absolute", 1, 273.15, "Temperature at the peak (K)"),
        (["--units=degF"], "intensity_cumulative", 1.8, 0, "Summed anomaly (°F days)"),
        ([], "duration", 1, 0, "Duration (days)"),
    ],
)
def test_a_lollipop_stands_for_each_event(
    results, seaheat, svg, tmp_path, table, flags, name, scale, zero, axis
):
    seaheat(*DETECT, "--percentile=70", "--min-duration=3", "--events", table)
    seaheat(*DETECT, "--percentile=70", "--min-duration=3", "--events=all.nc")
    with netCDF4.Dataset(tmp_path / "all.nc") as file:
        own = file["cell"][:] == 11
        values, peaks, categories = (file[key][:][own] for key in (name, "date_peak", "category"))
    drawing = svg(table, "--point=-179.1,2", "--var", name, *flags)
    (stems,) = drawing.paths("stroke", STEM)
    heads = stems[1::2]
    assert len(heads) == len(values) > 10 and axis in drawing.texts
    np.testing.assert_allclose(drawing.value_at(heads[:, 1]), values * scale + zero, atol=0.03)
    np.testing.assert_allclose(heads[:, 0], 44 + 444 * (peaks / len(DAYS) + 0.01) / 1.02, atol=1)
    extremes = [path[:, 0].mean() for path in drawing.paths("fill", EXTREME)[:-1]]
    np.testing.assert_allclose(extremes, heads[categories == 4, 0], atol=1)
    assert extremes


def test_lollipops_are_chosen_by_name_and_period(results, seaheat, svg, tmp_path):
    (tmp_path / "sites.csv").write_text("name,lon,lat\n7,181,2\n=west,178,2\n")
    for table in ("events.csv", "events.nc"):
        seaheat(*DETECT, "--percentile=10", "--sites=sites.csv", "--events", table)
        drawing = svg(table, "--name", "=west", "--period=2003-06-01:2003-07-31")
        assert drawing.texts[-1].startswith("Marine cold spells: anomaly at the peak at 2°N, 178°E")
        assert drawing.texts[-1].endswith("(site =west)")
        assert drawing.value_at(drawing.paths("stroke", STEM)[0][1, 1]) == pytest.approx(
            -9, abs=0.4
        )
        assert drawing.paths("fill", EXTREME_COLD)


def test_a_table_of_events_tells_its_scale_or_is_refused(svg, seaheat, tmp_path):
    anomalies = wandering(np.random.default_rng(0), len(DAYS), ()) - 15
    job = ("events.csv", "--var=intensity_max_absolute")
    write(tmp_path / "in.nc", DAYS, anomalies + 290, ["time"], attributes={"units": "K"})
    seaheat("detect", "in.nc", "--events=events.csv")
    drawing = svg(*job, "--units=degC")
    heads = drawing.value_at(drawing.paths("stroke", STEM)[0][1::2, 1])
    assert "Temperature at the peak (°C)" in drawing.texts and 17 < heads.min() < heads.max() < 25
    write(tmp_path / "in.nc", DAYS, anomalies, ["time"], name="anomaly")
    seaheat("detect", "in.nc", "--events=events.csv")
    assert "do not tell" in seaheat("plot", *job, "--units=K", "-op.svg", code=1).stderr


def test_events_of_several_levels_are_not_mixed(cairo, seaheat, tmp_path):
    values = wandering(np.random.default_rng(0), len(DAYS), (2, 1, 2))
    depths = [("depth", ["depth"], [1.0, 9], {"units": "m", "positive": "down"})]
    write(tmp_path / "in.nc", DAYS, values, ["time", "depth", "lat", "lon"], others=depths)
    seaheat("detect", "in.nc", "--level=all", "--events=e.nc")
    assert "choose one with --point" in seaheat("plot", "e.nc", "-op.svg", code=1).stderr
    assert "levels or members" in seaheat("plot", "e.nc", "--point=0,0", "-op.svg", code=1).stderr


def test_flames_mark_the_event_with_the_largest_sum(results, seaheat, svg, tmp_path):
    with netCDF4.Dataset(tmp_path / "in.nc", "a") as file:
        file["sst"][PEAK + 20 : PEAK + 60, 2, 3] += 3
    seaheat(*DETECT, "--point=181,2", "--daily=daily.csv")
    period = "--period={}-{:02}-{:02}:{}-{:02}-{:02}".format(*DAYS[PEAK - 30], *DAYS[PEAK + 80])
    drawing = svg("daily.csv", "--flames", period)
    day_width = 444 / 111
    days = (drawing.paths("fill", (0xD7, 0x19, 0x1C))[0][:, 0] - 44) / day_width - 30.5
    assert (days.min(), days.max()) == pytest.approx((19, 60), abs=1)
    others = drawing.paths("fill", (0xF9, 0xA4, 0x8B))[0]
    assert drawing.value_at(others[:, 1].min()) == pytest.approx(24.5, abs=0.3)
    assert "Strongest event" in drawing.texts and "Extreme" not in drawing.texts


def test_a_significant_trend_is_a_line_over_the_years(results, seaheat, svg, tmp_path):
    with netCDF4.Dataset(tmp_path / "in.nc", "a") as file:
        for year, length in enumerate([6, 9, 15, 17, 22]):
            file["sst"][100 + 365 * year : 100 + 365 * year + length, 1, 1] += 5
    seaheat(*DETECT, "--annual=annual.nc")
    with netCDF4.Dataset(tmp_path / "annual.nc") as file:
        sums = 1.8 * file["intensity_cumulative"][:, 1, 1]
    line = np.polyfit(range(5), sums, 1)
    job = ("annual.nc", "--point=179,1", "--var=intensity_cumulative", "--units=degF")
    drawing = svg(*job)
    assert any(
        text.startswith(f"Trend +{line[0]:.3g} °F days per year (p") for text in drawing.texts
    )
    ends = drawing.paths("stroke", INK)
    (ends,) = (path for path in ends if len(path) == 2 and np.ptp(path[:, 0]) > 99)
    np.testing.assert_allclose(drawing.value_at(ends[:, 1]), np.polyval(line, [0, 4]), atol=0.1)
    assert not any("Trend" in text for text in svg(*job, "--significance=1e-6").texts)


def test_the_years_of_cold_spells_are_blue_and_say_so(results, seaheat, svg, plot):
    seaheat(*DETECT, "--percentile=10", "--annual=cold.nc")
    assert svg("cold.nc", "--year=2003").texts[-1] == "Marine cold spells: days in events, 2003"
    for arguments in ["--year=2003"], ["--point=178,2"]:
        warmth = plot("cold.nc", *arguments) @ [1, 0, -1]
        assert warmth.min() < -40 and warmth.max() < 10


@pytest.mark.parametrize(
    "flag, words",
    [
        ("--projection=mercator", "plain|robinson|north-polar|south-polar"),
        ("--central-longitude=400", "-360 to 360"),
        ("--central-longitude=east", "number"),
        ("--significance=5", "such as 0.05"),
    ],
)
def test_a_wrong_value_gets_one_message(seaheat, flag, words):
    (message,) = seaheat("plot", "absent.nc", flag, "-o", "out.pdf", code=2).stderr.splitlines()
    assert words in message and flag.split("=")[0] in message


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("daily.nc --day 1999-01-01", "2000-01-01 to 2004-12-31"),
        ("daily.nc --var sst", "anomaly"),
        ("daily.nc --point 181,2", "--climatology"),
        ("daily.nc --period 2003-01-01:2003-02-01", "for a series"),
        ("daily.nc --point 181,2 --climatology annual.nc", "not a climatology"),
        ("daily.nc --point 181,2 --climatology clim.nc --period 1990-01-01:1990-02-01", "no day"),
        ("annual.nc --day 01-01", "--year"),
        ("annual.nc --var days_trend --year 2003", "all years"),
        ("clim.nc --year 2003", "no years"),
        ("clim.nc --region 0,10,0,10", "no cell"),
        ("clim.nc --point 170,1", "km away"),
        ("clim.nc --units furlongs", "K, degC or degF"),
        ("clim.nc --var samples --units K", "no units of temperature"),
        ("annual.nc --units degC", "no units of temperature"),
        ("daily.nc --units degC", "no units of temperature"),
        ("events.nc --point 170,1", "km away"),
        ("events.nc --point 181,2 --var date_end", "such as duration"),
        ("events.nc --point 181,2 --period 1990-01-01:1990-02-01", "no event there"),
        ("events.nc --point 181,2 --var duration --units K", "no units of temperature"),
        ("events.nc --point 181,2 --var intensity_cumulative_absolute --units K", "a sum"),
        ("events.nc --point 181,2 --flames", "--flames is for"),
        ("clim.nc --point 181,2 --projection robinson", "--projection is for a map"),
        (
            "clim.nc --region 178,181,1,2 --projection south-polar",
            "clim.nc: has no cell in the latitudes",
        ),
        ("annual.nc --significance 0.01", "NAME_trend"),
        ("in.nc", "neither"),
    ],
)
def test_refusals_leave_an_older_picture(results, seaheat, tmp_path, arguments, words):
    (tmp_path / "out.png").write_text("older")
    assert words in seaheat("plot", *arguments.split(), "-o", "out.png", code=1).stderr
    assert (tmp_path / "out.png").read_text() == "older"


@pytest.mark.parametrize("flags", [[], ["--cold"]])
def test_a_buoy_near_freezing_is_drawn_as_it_was_judged(results, seaheat, plot, tmp_path, flags):
    """With the ice margin, the nearest cell, and the climatology's kelvin converted."""
    values = -1.2 + (temperatures(DAYS) - 15) / 100
    write(tmp_path / "in.nc", DAYS, values + 273.15, attributes={"units": "K"})
    seaheat("climatology", "in.nc", "--percentile", "90,10", "-o", "clim.nc")
    values[PEAK : PEAK + 8] += -0.35 if flags else 0.35
    values[PEAK + 8] = -1.8
    write(tmp_path / "in.nc", DAYS, values[:, 1:2, 2:3], lat=[1.1], lon=[1.9])
    for daily in ("daily.nc", "daily.csv"):
        seaheat(*DETECT, *flags, "--daily", daily)
    style = ("--title", "", "--units", "degC", "--period", "2003-06-01:2003-07-31")
    found = plot("daily.nc", "--climatology", "clim.nc", *style)[:-LEGEND_ROWS]
    np.testing.assert_allclose(found, plot("daily.csv", *style)[:-LEGEND_ROWS], atol=8)


def test_another_climatology_is_noticed(results, seaheat):
    seaheat("climatology", "in.nc", "--percentile", 99.9, "-o", "other.nc")
    series = ("plot", "daily.nc", "--point", "181,2", "--climatology", "other.nc")
    assert "made with" in seaheat(*series, "-o", "out.png", code=1).stderr


def test_an_input_is_never_replaced(results, seaheat, tmp_path):
    (tmp_path / "link.png").symlink_to("daily.nc")
    assert "never overwritten" in seaheat("plot", "daily.nc", "-o", "link.png", code=1).stderr
    seaheat("plot", "daily.nc", "-o", "out.jpg", code=2)


def test_quiet_days_are_not_drawn_over_another_mean(results, seaheat):
    quiet = "--period", "2004-01-01:2004-01-03"
    seaheat("detect", "in.nc", "--baseline", "2000:2002", "--daily", "own.nc")
    for flags, setting in (
        (("--baseline=2001:2003",), "baseline"),
        (("--baseline=2000:2002", "--smooth=0"), "smooth"),
    ):
        seaheat("climatology", "in.nc", *flags, "-o", "other.nc")
        for daily in ("daily.nc", "own.nc"):
            job = "plot", daily, "--point", "179,1", *quiet, "-o", "out.png", "--climatology"
            seaheat(*job, "clim.nc")
            assert f'in "{setting}"' in seaheat(*job, "other.nc", code=1).stderr


def test_an_exact_zero_is_neither_red_nor_blue(results, plot, tmp_path):
    with netCDF4.Dataset(tmp_path / "annual.nc", "a") as annual:
        annual["days_trend"][:] = 0
    shown = plot("annual.nc", "--var", "days_trend")[:, :MAP_COLUMNS].astype(int)
    assert np.ptp(shown, axis=-1).max() == 0


def test_the_first_in_rank_is_dated(results, seaheat, svg):
    seaheat(*DETECT, "--percentile=70", "--min-duration=2", "--rank", "--events", "ranks.nc")
    dates = (
        [
            text
            for text in svg("ranks.nc", "--point=181,2", "--var", name).texts
            if " Jul " in text or " Jun " in text
        ]
        for name in ("rank", "intensity_cumulative")
    )
    first, strongest = dates
    assert first == strongest and first[0].endswith("2003")


def test_coral_days_without_a_value_are_marked(results, seaheat, svg):
    seaheat("coral", "in.nc", "--mmm", 15, "--daily", "reef.nc")
    early, late = (
        svg("reef.nc", "--point=181,2", f"--period={year}-01-01:{year}-12-31").texts
        for year in (2000, 2001)
    )
    assert "No value" in early and "No value" not in late
