"""Coverage, tracks and the latest day: the reference tables and the plain oracle."""

import json

import archives
import netCDF4
import numpy as np
import pictures
import pytest
import space_oracle
from event_oracle import assert_columns, read_csv, read_netcdf, read_output
from running import results_in, run

DAYS = archives.days_from((2001, 1, 1), 1100)
TRACKING = ("--tracks=t.nc", "--objects=o.nc", "--labels=l.nc")
SPACE = (*TRACKING, "--coverage=v.nc", "--latest=n.nc")
BRIEF = ("--min-duration=2", "--max-gap=1")


def test_the_reference_tables(seaheat, tmp_path, shared):
    path = shared / "data/long/tasmania_oisst_1982-2016.nc"
    names = "coverage", "tracks", "objects"
    flags = "--baseline=1983:2012", "--period=2012-01-01:2016-12-31"
    seaheat("detect", path, *flags, *(f"--{name}={name}.csv" for name in names))
    for name in names:
        found = read_csv(tmp_path / f"{name}.csv")
        expected = read_csv(shared / f"expected/tasmania_{name}.csv")
        assert list(found) == list(expected)
        assert found.get("parents") == expected.pop("parents", None)
        assert_columns(found, expected, 1e-6)


def blotchy(random, shape):
    """Warm patches that drift, and so split, merge and cross the edges."""
    values = archives.wandering(random, len(DAYS), shape)
    for axis in 1, 2, 2:
        values = (values + np.roll(values, 1, axis)) / 2
    values = np.array([np.roll(field, day // 3, 1) for day, field in enumerate(values)])
    values[random.random(values.shape) < 0.01] = np.nan
    values[:, random.random(shape) < 0.1] = np.nan
    return values.round(2)


def write_sea(path, seed=0, shape=(9, 70), step=None, kind="i2", **storage):
    values = blotchy(np.random.default_rng(seed), shape)
    attributes = {}
    if kind == "i2":
        values, attributes, _ = archives.packed(values)
    lat = np.linspace(-75, 84, shape[0])[:: -1 if seed % 2 else 1]
    lon = (0, -180)[seed % 2] + 0.7 + (step or 360 / shape[1]) * np.arange(shape[1])
    archives.write(
        path, DAYS, values.astype(kind), attributes=attributes, lat=lat, lon=lon, **storage
    )


RULES = [
    {},
    {"neighbours": 4},
    {"overlap": 0, "neighbours": 4},
    {"overlap": "touch"},
    {"overlap": "touch", "neighbours": 4},
    {"overlap": 0.9, "min_area": 1.5e6},
]


@pytest.mark.parametrize("seed", range(12))
def test_random_patches_agree_with_the_oracle(seaheat, tmp_path, seed):
    wraps, sign, rules = seed % 4 < 3, -1 if seed % 5 == 4 else 1, RULES[seed % 6]
    write_sea(
        tmp_path / "in.nc", seed, step=None if wraps else 5, kind=("i2", "f4", "f8")[seed % 3]
    )
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in rules.items()]
    search = f"--percentile={50 + 20 * sign}", "--period=2002-03-01:2002-04-10", *BRIEF
    seaheat("detect", "in.nc", "--daily=d.nc", *SPACE, *flags, *search)
    daily, tracks, objects, labels, cover = (read_netcdf(tmp_path / f"{n}.nc") for n in "dtolv")

    expected = space_oracle.Tracking(daily, wraps, sign, **rules)
    assert any(" " in parents for parents in expected.parents)
    np.testing.assert_allclose(daily["cell_area"] * 1e6, expected.weights, 1e-11)
    np.testing.assert_array_equal(labels["label"], expected.labels)
    np.testing.assert_array_equal(labels["track"], expected.track)
    assert objects["parents"] == expected.parents
    assert_columns(objects, expected.objects)
    assert_columns(tracks, expected.tracks)
    assert cover["time"] == daily["time"]
    shares = space_oracle.coverage(daily["category"], daily["anomaly"], expected.weights)
    assert_columns(cover, shares, 1e-10, 1e-10)

    run(tmp_path / "later", ("track", "../d.nc", *TRACKING, *flags))
    for name in "tol":
        later, own = (read_netcdf(tmp_path / where / f"{name}.nc") for where in ("later", "."))
        np.testing.assert_equal(later, own)


@pytest.mark.parametrize("rules", RULES[:2] + RULES[3:5])
@pytest.mark.parametrize("axes", [("lat", "lon"), ("lon", "lat")])
def test_gaps_in_the_axes_are_as_land(seaheat, tmp_path, rules, axes):
    """The cells are cut from both ends of the longitudes, and some at an end stand alone."""
    lat, lon = np.arange(-50, 61, 10.0), np.arange(2, 360, 4.0)
    rows, columns = np.r_[0:4, 5:8, 11], np.r_[0:20, 21:26, 60:90]
    values = blotchy(np.random.default_rng(1), (len(rows), len(columns)))
    whole = np.full((len(DAYS), len(lat), len(lon)), np.nan)
    whole[:, rows[:, None], columns] = values
    flags = [f"--{name}={value}" for name, value in rules.items()]
    flags += "--percentile=60", "--period=2002-03-01:2002-04-10", *BRIEF
    order = (0, 1, 2) if axes[0] == "lat" else (0, 2, 1)
    for name, own, places in [
        ("whole", whole, {"lat": lat, "lon": lon}),
        ("cut", values, {"lat": lat[rows], "lon": lon[columns]}),
    ]:
        archives.write(
            tmp_path / f"{name}.nc", DAYS, own.transpose(order), ("time", *axes), **places
        )
        run(tmp_path / name, ("detect", f"../{name}.nc", *SPACE, "--daily=d.nc", *flags))
        run(tmp_path / f"{name}_mean", ("detect", f"../{name}.nc", "--area-mean", "--daily=d.csv"))
    run(tmp_path / "later", ("track", "../cut/d.nc", *TRACKING, *flags[: len(rules)]))
    for ours, theirs, name in [
        *(("cut", "whole", f"{name}.nc") for name in "tov"),
        ("later", "whole", "o.nc"),
    ]:
        np.testing.assert_equal(*(read_netcdf(tmp_path / own / name) for own in (ours, theirs)))
    assert_columns(*(read_csv(tmp_path / own / "d.csv") for own in ("cut_mean", "whole_mean")))


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", ["nc", "csv"])
def test_no_plan_changes_a_bit(tmp_path, least_memory, kind):
    write_sea(tmp_path / "in.nc", shape=(24, 150), zlib=True, chunksizes=(50, 10, 40))
    outputs = (f"--{name}={name}.{kind}" for name in ("tracks", "objects", "coverage", "events"))
    job = "detect", tmp_path / "in.nc", *outputs, "--labels=l.nc", "--latest=n.nc", "--daily=d.nc"
    job += BRIEF
    run(tmp_path / "usual", job)
    ways = [
        (("--threads=1", "--isa=portable"), None),
        (("--threads=5", "--compress=1"), None),
        ((f"--memory={least_memory(*job)}M",), None),
        (("--compress=1",), 3),
    ]
    for number, (flags, ranks) in enumerate(ways):
        run(tmp_path / str(number), (*job, *flags), ranks)
        assert results_in(tmp_path / str(number)) == results_in(tmp_path / "usual")
    tracked = "track", "../3/d.nc", f"--tracks=tracks.{kind}", f"--objects=objects.{kind}"
    run(tmp_path / "later", (*tracked, "--labels=l.nc"), 2)
    assert results_in(tmp_path / "later").items() <= results_in(tmp_path / "usual").items()


@pytest.mark.parametrize("period", [(), ("--period=2002-01-01:2002-02-01",)])
def test_the_latest_day(seaheat, tmp_path, period):
    write_sea(tmp_path / "in.nc", 3, (4, 40))
    seaheat("climatology", "in.nc", "-o", "c.nc", "--percentile=60")
    job = "detect", "in.nc", "--climatology=c.nc"
    seaheat(*job, "--latest=n.nc", *period)
    seaheat(*job, "--daily=d.nc", "--events=e.nc")
    seaheat(*job, "--daily=h.nc", "--min-duration=1", "--max-gap=0")
    latest, daily, events, hot = (read_netcdf(tmp_path / f"{name}.nc") for name in "ndeh")
    assert latest["time"] == [DAYS[-1]]
    invalid = 0 * daily["category"][-1]
    for name in "anomaly", "category":
        np.testing.assert_array_equal(latest[name][0], daily[name][-1] + invalid)
    hot_days = np.cumprod(hot["category"][::-1] >= 1, 0).sum(0)
    np.testing.assert_array_equal(latest["hot_days"][0], hot_days + invalid)
    days, cells = np.zeros(160), events["cell"].astype(int)
    since = np.array([len(DAYS) - 1 - DAYS.index(day) for day in events["date_end"]])
    days[cells[since == 0]] = events["duration"][since == 0]
    np.testing.assert_array_equal(latest["days"][0], days.reshape(4, 40) + invalid)
    np.testing.assert_array_equal(events["ongoing"], since - hot_days.flat[cells] <= 2)
    assert events["ongoing"][since > 0].any()


@pytest.mark.parametrize("flags", ["--days=06-01:08-31 --smooth=0", "--moving=3 --centred"])
def test_a_latest_day_without_a_threshold_is_named(seaheat, tmp_path, flags):
    archives.write(tmp_path / "in.nc", DAYS, archives.temperatures(DAYS))
    job = "detect", "in.nc", "--period=2002-06-10:2002-08-10", "--latest=n.nc"
    assert "--latest maps" not in seaheat(*job).stderr
    assert "last day, 2004-01-05" in seaheat(*job, *flags.split()).stderr
    assert np.isnan(read_netcdf(tmp_path / "n.nc")["category"]).all()


def write_regions(path, boxes):
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[w, s], [e, s], [e, n], [w, n], [w, s]]],
            },
        }
        for name, (w, e, s, n) in boxes.items()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


BOXES = {'North, "far"': (0, 170, 0, 90), "=East": (100, 260, -60, 50)}


def write_depths(folder):
    values = np.stack([blotchy(np.random.default_rng(i), (9, 70)) for i in range(2)], 1)
    places = {"lat": np.linspace(-75, 84, 9), "lon": 0.7 + 5 * np.arange(70)}
    depth = "depth", ["depth"], [5.0, 50.0], {"units": "m", "positive": "down"}
    dimensions = "time", "depth", "lat", "lon"
    archives.write(folder / "in.nc", DAYS, values, dimensions, others=[depth], **places)
    write_regions(folder / "r.geojson", BOXES)


def test_coverage_of_regions_that_overlap_at_each_level(seaheat, tmp_path):
    write_depths(tmp_path)
    job = "detect", "in.nc", "--level=all", "--regions=r.geojson", "--period=2002-01-01:2002-01-20"
    seaheat(*job, "--coverage=v.nc", "--daily=d.nc")
    seaheat(*job, "--coverage=v.csv")
    daily, cover, table = (
        read_netcdf(tmp_path / "d.nc"),
        *map(read_output, (tmp_path / "v.nc", tmp_path / "v.csv")),
    )
    lat, lon = daily["lat"][:, None], daily["lon"]
    inside = [(w <= lon) & (lon < e) & (s <= lat) & (lat < n) for w, e, s, n in BOXES.values()]
    fields = (daily[name].reshape(-1, 9, 70) for name in ("category", "anomaly"))
    expected = space_oracle.coverage(*fields, space_oracle.areas(daily["lat"], lon), inside)
    assert_columns({name: cover[name].ravel() for name in expected}, expected, 1e-10, 1e-10)
    assert_columns(table, expected | {"depth": [5, 5, 50, 50] * 20})
    assert cover["region"] == list(BOXES)
    assert [name.lstrip("'") for name in table["region"]] == list(BOXES) * 40
    assert "one level" in seaheat(*job, "--tracks=t.nc", code=1).stderr
    seaheat("track", "d.nc", "--level=1", "--tracks=later.csv")
    seaheat(*job[:2], *job[3:], "--level=1", "--tracks=t.csv")
    assert (tmp_path / "later.csv").read_text() == (tmp_path / "t.csv").read_text()


def test_regions_that_outgrew_their_climatology_are_named(seaheat, tmp_path):
    values = archives.temperatures(DAYS, (3, 8))
    values[:, 1, 3] = values[np.array(DAYS)[:, 1] < 3, 0, 1] = np.nan
    values[-1, 0, 1] = 15
    archives.write(tmp_path / "in.nc", DAYS, values, lat=np.arange(3.0), lon=np.arange(8.0))
    for name, east in ("made", 2.5), ("less", 1.5), ("more", 4.5):
        boxes = {"west": (-0.5, east, -1, 3), "east": (6.5, 8, -1, 3)}
        write_regions(tmp_path / f"{name}.geojson", boxes)
    seaheat("climatology", "in.nc", "--regions=made.geojson", "-o", "c.nc")
    job = "detect", "in.nc", "--climatology=c.nc", "--coverage=v.csv"
    for name in "made", "less":
        seaheat(*job, f"--regions={name}.geojson", "--strict")
    assert "lacks 5 of this job's sea cells" in seaheat(*job, "--regions=more.geojson").stderr


def test_pictures(cairo, seaheat, tmp_path):
    def picture(*flags, code=0):
        messages = seaheat("plot", *flags, "--dpi=40", "-o", "p.png", code=code).stderr
        return messages if code else (tmp_path / "p.png").read_bytes()

    def cells(name):
        seaheat("plot", name, "--dpi=40", "-o", "p.pdf")
        return pictures.cell_image(tmp_path / "p.pdf")

    write_depths(tmp_path)
    seaheat("detect", "in.nc", "--level=0", "--regions=r.geojson", *SPACE, "--daily=d.nc")
    # A cell that lacks its last day is known for sea only where there are other days.
    latest, daily = (cells(name) for name in ("n.nc", "d.nc"))
    differs = (latest != daily).any(axis=2)
    assert (latest[differs] == pictures.LAND).all() and (daily[differs] == pictures.BLANK).all()
    assert picture("n.nc") != picture("n.nc", "--var=days")
    assert len({picture("v.nc", "--name", name, "--title=") for name in BOXES}) == 2
    assert "pass --name with one of: North" in picture("v.nc", code=1)
    assert picture("l.nc", "--track=1", "--title=") != picture("l.nc", "--track=2", "--title=")
    assert "has no track 99999" in picture("l.nc", "--track=99999", code=1)
    assert "either --track N or --day" in picture("l.nc", code=1)
    assert "--track is for" in picture("d.nc", "--track=1", code=1)


def test_a_sea_without_heatwaves_has_empty_tables(seaheat, tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, np.full((len(DAYS), 3, 4), 12.5))
    seaheat("detect", "in.nc", *SPACE)
    seaheat("detect", "in.nc", "--tracks=t.csv")
    assert len(read_netcdf(tmp_path / "o.nc")["object"]) == 0
    assert len(read_csv(tmp_path / "t.csv")["track"]) == 0
    assert not read_netcdf(tmp_path / "l.nc")["label"].any()
    assert not read_netcdf(tmp_path / "v.nc")["fraction"].any()


@pytest.mark.parametrize("sign", [1, -1])
def test_anomalies_count_up_to_their_limit(seaheat, tmp_path, sign):
    def ending_in(anomaly, output, code=0):
        values = np.full((len(DAYS), 3, 4), 7.0)
        values[-10:] += sign * anomaly
        archives.write(tmp_path / "in.nc", DAYS, values, attributes={"units": "Pa"})
        flags = ["--quantity=other", "--baseline=2001:2001", *["--cold"] * (sign < 0)]
        return seaheat("detect", "in.nc", *flags, output, code=code).stderr

    ending_in(524287.5, "--coverage=v.nc")
    cover = read_netcdf(tmp_path / "v.nc")
    for name in "anomaly_mean", "intensity_mean":
        assert cover[name][-1] == pytest.approx(sign * 524287.5, abs=1e-9)
    for output in "--coverage=w.nc", "--tracks=t.nc":
        assert "anomaly beyond 524288" in ending_in(524288.5, output, code=1)


def test_stored_areas_count(seaheat, tmp_path):
    sizes = np.arange(1.0, 13).reshape(3, 4)
    archives.write(
        tmp_path / "in.nc",
        DAYS,
        archives.temperatures(DAYS),
        attributes={"cell_measures": "area: size"},
        others=[("size", ("lat", "lon"), sizes, {"units": "km2"})],
    )
    seaheat("detect", "in.nc", "--coverage=v.csv", "--daily=d.nc", "--region=1,2,0,1")
    assert set(read_csv(tmp_path / "v.csv")["area_valid"]) == {sizes[:2, 1:3].sum()}
    np.testing.assert_array_equal(read_netcdf(tmp_path / "d.nc")["cell_area"], sizes[:2, 1:3])


def test_faulty_areas_are_named(seaheat, tmp_path):
    def told(missing, units, flags="--coverage=v.csv", code=0):
        values, sizes = archives.temperatures(DAYS), np.ones((3, 4))
        values[:, 0] = sizes[missing] = np.nan
        others = [("size", ("lat", "lon"), sizes, units)]
        measured = {"cell_measures": "area: size"}
        archives.write(tmp_path / "in.nc", DAYS, values, attributes=measured, others=others)
        return seaheat("detect", "in.nc", *flags.split(), code=code).stderr

    for flags in "--coverage=v.csv", "--tracks=t.csv", "--area-mean --events=e.csv":
        assert "no area" not in told(0, {"units": "km2"}, flags)
        assert "have values but no area" in told((2, 3), {"units": "km2"}, flags)
    assert "give them m2 or km2" in told(0, {}, code=1)


def test_a_daily_file_without_areas_is_tracked_by_its_coordinates(seaheat, tmp_path):
    write_sea(tmp_path / "in.nc")
    seaheat("detect", "in.nc", "--daily=d.nc", "--tracks=t.csv")
    with netCDF4.Dataset(tmp_path / "d.nc", "a") as file:
        file["cell_area"][:] = 1
        for name in "anomaly", "category":
            file[name].delncattr("cell_measures")
    seaheat("track", "d.nc", "--tracks=later.csv")
    assert (tmp_path / "later.csv").read_text() == (tmp_path / "t.csv").read_text()


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("detect in.nc --tracks=t.nc --neighbours=6", 2, "4 or 8"),
        ("detect in.nc --tracks=t.nc --overlap=1.5", 2, "from 0 to 1, or touch"),
        ("detect in.nc --tracks=t.nc --min-area=-1", 2, "0 or more"),
        ("detect in.nc --annual=a.nc --min-area=5", 2, "are for tracking"),
        ("detect in.nc --labels=l.csv", 2, "CSV cannot hold"),
        ("detect in.nc --coverage=v.csv --area-mean", 2, "leave out --area-mean"),
        ("detect in.nc --coverage=v.csv --tracks=v.csv", 2, "name a file for each"),
        ("detect line.nc --tracks=t.nc", 1, "no grid of two dimensions"),
        ("detect line.nc --coverage=v.nc", 1, "areas"),
        ("detect round.nc --coverage=v.nc", 1, "count twice"),
        ("track in.nc", 2, "no output is named"),
        ("track in.nc --tracks=t.nc", 1, "--daily"),
    ],
)
def test_refusals(seaheat, tmp_path, words, code, cause):
    archives.write(tmp_path / "in.nc", DAYS, archives.temperatures(DAYS))
    archives.write(tmp_path / "line.nc", DAYS, archives.temperatures(DAYS, (3,)), ("time", "lon"))
    archives.write(tmp_path / "round.nc", DAYS, archives.temperatures(DAYS), lon=[0, 120, 240, 360])
    assert cause in seaheat(*words.split(), code=code).stderr
    assert {path.name for path in tmp_path.iterdir()} == {"in.nc", "line.nc", "round.nc"}
