"""--regions, and a saved climatology for a part of its grid."""

import csv
import json

import archives
import netCDF4
import numpy as np
import pytest
from running import results_in, run

DAYS = archives.days_from((2000, 1, 1), 731)
LAT, LON = np.arange(-80.0, 81, 10), np.arange(0.0, 360, 10)
PLACES = np.meshgrid(LON, LAT)
VALUES = archives.wandering(np.random.default_rng(6), len(DAYS), (len(LAT), len(LON)))
VALUES[:, 7:10, 2:5] = np.nan
IS_SEA = ~np.isnan(VALUES[0])
DETECT = ("detect", "--events=e.nc", "--annual=a.nc", "--daily=d.nc")


def box(west, east, south, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


SHAPES = {
    "edges on centres": [[box(0, 60, -20, 30)]],
    "=holes, and parts": [[box(-45, 55, -45, 45), box(-20, 20, -10, 10)], [box(-10, 10, -5, 5)]],
    "across the dateline": [[box(150, -160, -35, 35), box(-185, -175, -5, 15)]],
    "past 180 <&>": [[[[170, -60], [260, -41], [201, 33]]]],
    "Südpol": [[box(-180, 180, -90, -55)]],
    "open at the seam": [[[[-170, 45], [0, 52], [170, 47], [170, 85], [0, 85], [-170, 85]]]],
    "long, as it cannot close": [[[[-101, 1], [102, 2], [3, 63]]]],
    "bow tie": [[[[281, -52], [343, 31], [343, -52], [281, 31]]]],
}


def ring_holds(ring, lon, lat):
    x, y = np.array([*ring, ring[0]], float).T[:2]
    width = np.diff(x)
    turns = np.where((abs(width) > 180) & (abs(width) < 360), -np.sign(width), 0)
    if turns.sum() == 0:
        x[1:] += 360 * turns.cumsum()
    holds = False
    for shift in range(-1080, 1081, 360):
        is_odd = np.zeros(lon.shape, bool)
        for i in np.flatnonzero(np.diff(y)):
            crossing = x[i] + (lat - y[i]) * (x[i + 1] - x[i]) / (y[i + 1] - y[i])
            is_odd ^= ((y[i] > lat) != (y[i + 1] > lat)) & (lon + shift < crossing)
        holds = holds | is_odd
    return holds


def held(polygons, places=PLACES):
    inside = [[ring_holds(ring, *places) for ring in rings] for rings in polygons]
    return np.any([rings[0] & ~np.any(rings[1:], 0) for rings in inside], 0)


def feature(name, polygons):
    kind, coordinates = ("MultiPolygon", polygons) if polygons[1:] else ("Polygon", polygons[0])
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": {"name": name}, "geometry": geometry}


def collection(shapes=SHAPES, **more):
    features = [feature(*pair) for pair in shapes.items()]
    return json.dumps({"type": "FeatureCollection", **more, "features": features}, indent=1)


def read(path, name):
    with netCDF4.Dataset(path) as file:
        return np.ma.filled(file[name][...].astype(float), np.nan)


def write_mask(path, values, attributes=None, lat=LAT, lon=LON, others=()):
    with netCDF4.Dataset(path, "w") as file:
        for own in [("lat", ["lat"], lat), ("lon", ["lon"], lon), *others]:
            archives.add_variable(file, *own)
        archives.add_variable(file, "basin", ["lat", "lon"], values, attributes)


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    archives.write(tmp_path / "in.nc", DAYS, VALUES, lat=LAT, lon=LON)
    (tmp_path / "r.geojson").write_text(collection())


@pytest.fixture
def means(seaheat, tmp_path):
    """The names, and March of 2000 as it is read."""

    def find(*flags, source="in.nc"):
        plain = ("--half-window=0", "--smooth=0", "--baseline=2000:2000", "--days=03-01:03-31")
        seaheat("climatology", source, *flags, *plain, "-o", "c.nc")
        with netCDF4.Dataset(tmp_path / "c.nc") as file:
            names = list(file["region"][:]) if "region" in file.dimensions else None
        return names, read(tmp_path / "c.nc", "mean")

    return find


def weighted(chosen, areas=None):
    weights = (np.cos(np.radians(PLACES[1])) if areas is None else areas) * chosen * IS_SEA
    return np.nansum(VALUES[60:91] * weights, (1, 2)) / weights.sum()


@pytest.mark.parametrize("layout", ["rows", "columns", "curvilinear", "stations"])
def test_polygons_hold_the_cells_of_the_oracle(means, tmp_path, layout):
    random = np.random.default_rng(1)
    is_bent = layout == "curvilinear"
    places = [own + random.uniform(-4, 4, own.shape) * is_bent for own in PLACES]
    areas = random.uniform(1, 2, IS_SEA.shape)
    arrange, axes = {
        "rows": (lambda own: own, ["lat", "lon"]),
        "columns": (lambda own: own.swapaxes(-1, -2)[..., ::-1], ["lon", "lat"]),
        "curvilinear": (lambda own: own, ["y", "x"]),
        "stations": (lambda own: own.reshape(*own.shape[:-2], -1), ["station"]),
    }[layout]
    others = [("size", axes, arrange(areas))]
    if "lat" not in axes:
        others += [(name, axes, arrange(own)) for name, own in zip(("lon", "lat"), places)]
    lat = LAT[::-1] if layout == "columns" else LAT
    options = {"lat": lat, "lon": LON - 360, "others": others}
    measure = {"cell_measures": "area: size"}
    archives.write(tmp_path / "in.nc", DAYS, arrange(VALUES), ["time", *axes], measure, **options)
    regions = [held(polygons, places) for polygons in SHAPES.values()]
    names, found = means("--regions=r.geojson", "--area-mean")
    assert names == list(SHAPES)
    np.testing.assert_allclose(found.T, [weighted(own, areas) for own in regions], rtol=1e-12)
    expected = np.where(np.any(regions, 0), VALUES[60:91], np.nan)
    np.testing.assert_array_equal(means("--regions=r.geojson")[1], arrange(expected))


def test_each_mean_has_the_bits_of_its_cells_alone(tmp_path):
    """Cloud over the cold half of one region takes days from that one only."""
    values = VALUES + 8 * (LON >= 30)
    values[400:420, :, :3] = np.nan
    shapes = {"clouded": SHAPES["edges on centres"], "clear": [[box(30, 140, -20, 60)]]}
    others = [(name, ["lat", "lon"], 1.0 * held(own)) for name, own in shapes.items()]
    storage = {"zlib": True, "chunksizes": (40, 6, 9)}
    archives.write(tmp_path / "in.nc", DAYS, values, lat=LAT, lon=LON, others=others, **storage)
    (tmp_path / "r.geojson").write_text(collection(shapes))
    job = (*DETECT, "../in.nc", "--area-mean")
    assert "counts 20 days" in "".join(run(tmp_path / "all", (*job, "--regions=../r.geojson")))
    for index, name in enumerate(shapes):
        run(tmp_path / name, (*job, "--mask", name))
        for variable in ("anomaly", "category"):
            together = read(tmp_path / "all/d.nc", variable)[:, index]
            np.testing.assert_array_equal(together, read(tmp_path / name / "d.nc", variable))


@pytest.mark.unsanitized
def test_means_of_layers_on_any_threads_and_ranks(tmp_path, report):
    values = np.stack([VALUES, VALUES - 3], 1)
    axes = ("time", "depth", "lat", "lon")
    archives.write(tmp_path / "in.nc", DAYS, values, axes, lat=LAT, lon=LON)
    job = ("detect", "../in.nc", "--regions=../r.geojson", "--area-mean", "--level=all")
    job += ("--events=e.csv", "--annual=a.csv", "--daily=d.nc", "--save-climatology=c.nc")
    run(tmp_path / "one", (*job, "--threads=1", "--report=../report.json"))
    assert report()["bytes_read"] < 1.1 * values.nbytes
    run(tmp_path / "ranks", job, 3)
    assert results_in(tmp_path / "ranks") == results_in(tmp_path / "one")
    mean = read(tmp_path / "one/c.nc", "mean")
    assert mean.shape == (366, 2, len(SHAPES))
    np.testing.assert_allclose(mean[:, 0] - 3, mean[:, 1])
    names = ["'" * name.startswith("=") + name for name in SHAPES]
    for table in ("e.csv", "a.csv", "a_trends.csv"):
        rows = csv.DictReader((tmp_path / "one" / table).read_text().splitlines())
        found = {(int(row["cell"]), row["depth"], row["region"]) for row in rows}
        assert found == {(i, str(i // 8), names[i % 8]) for i in range(16)}


SQUARE = feature(None, [[box(-40, 20, -20, 30)]])
RAISED = feature(7, [[[[x + 360, y, 12.5] for x, y in box(-40, 20, -20, 30)[:-1]]]])
POINT = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}}
BRACKETS = '\\"' + "[{" * 40
CRS84 = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}


@pytest.mark.parametrize(
    ("content", "encoding", "name"),
    [
        (SQUARE, "utf-8-sig", "1"),
        (SQUARE["geometry"], "utf-16", "1"),
        (RAISED, "utf-8", "7"),
        (SQUARE | {"properties": {"NAME": BRACKETS}}, "utf-8", BRACKETS),
        ({"crs": CRS84, "features": [POINT, SQUARE | {"properties": None}]}, "utf-8", "1"),
    ],
)
def test_files_as_they_are_saved(means, tmp_path, content, encoding, name):
    text = json.dumps(content, indent=1).replace("\n", "\r\n")
    (tmp_path / "a:b.json").write_text(text, encoding)
    names, found = means("--regions=a:b.json", "--area-mean")
    assert names == [name]
    np.testing.assert_allclose(found[:, 0], weighted(held([[box(-40, 20, -20, 30)]])))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (collection()[:900], "is cut short"),
        (collection()[:-1], "is cut short"),
        ('{"features": ' + "[" * 500000, "is nested more than 64 deep"),
        (collection(crs={"properties": {"name": "EPSG:3857"}}), "another projection, EPSG:3857"),
        (collection({"utm": [[box(5e5, 6e5, 5.2e6, 5.3e6)]]}), "another projection"),
        (collection({"swapped": [[box(-44, -40, 140, 150)]]}), "latitude first"),
        (collection({"flat": [box(0, 60, 0, 60)]}), "check their brackets"),
        (collection({"thin": [[box(1, 9, 1, 9)]]}), '"thin" holds the centre of no cell'),
        (collection({"2": SHAPES["Südpol"], "": SHAPES["Südpol"]}), 'two regions are called "2"'),
        (collection({"x" * 257: SHAPES["Südpol"]}), "limit of 256 bytes"),
        (json.dumps(POINT), "no Polygon or MultiPolygon"),
        ("name,lon,lat\n", "neither netCDF nor JSON"),
        ("", "neither netCDF nor JSON"),
    ],
    ids=lambda own: own[:24],
)
def test_faulty_polygons(seaheat, tmp_path, text, cause):
    (tmp_path / "r.geojson").write_text(text)
    job = ("climatology", "in.nc", "--regions=r.geojson", "-o", "c.nc")
    [message] = seaheat(*job, code=1).stderr.splitlines()
    assert "r.geojson" in message and cause in message


BASINS = np.random.default_rng(2).choice([-1, 0, 3, 10, 40, 99], IS_SEA.shape).astype("i2")
FLAGS = {"_FillValue": 99, "flag_values": [10, 0, 3, 5], "flag_meanings": "north land south none"}


@pytest.mark.parametrize(
    ("attributes", "names"),
    [
        ({"_FillValue": 99}, ["3", "10", "40"]),
        (FLAGS, ["south", "north", "40"]),
        ({"_FillValue": 99, "flag_meanings": "a b c"}, ["a", "b", "c"]),
    ],
)
def test_a_mask(means, tmp_path, attributes, names):
    turned = np.roll(BASINS, 18, 1)[::-1]
    others = [("depth_of_floor", ["lat", "lon"], VALUES[0])]
    write_mask(tmp_path / "m.nc", turned, attributes, LAT[::-1], LON - 180, others)
    found = means("--regions=m.nc", "--area-mean")
    assert found[0] == names
    np.testing.assert_allclose(found[1].T, [weighted(own == BASINS) for own in (3, 10, 40)])
    expected = np.where(np.isin(BASINS, (3, 10, 40)), VALUES[60:91], np.nan)
    found = means("--regions=m.nc:basin", "--region=-30,50,-20,20")[1]
    np.testing.assert_array_equal(found, np.roll(expected, 3, 2)[:, 6:11, :9])


@pytest.mark.parametrize(
    ("change", "suffix", "cause"),
    [
        ({"lon": LON + 5}, "", "different grids: lon 0 against lon 5"),
        ({"values": BASINS[1:], "lat": LAT[1:]}, "", "17 x 36 cells against 16 x 36"),
        ({"values": BASINS / 2}, "", "need whole numbers"),
        ({"values": 0 * BASINS}, "", "no positive value"),
        ({"others": [("other", ["lat", "lon"], BASINS)]}, "", "FILE:VAR with one of"),
        ({}, ":sea", 'no numeric variable "sea"'),
        ({"others": [("all", ["k", "lat", "lon"], [BASINS] * 2)]}, ":all", "several values"),
        ({"attributes": {"flag_meanings": "a b"}}, "", "for each of its 2 flag_meanings"),
    ],
)
def test_faulty_masks(seaheat, tmp_path, change, suffix, cause):
    write_mask(tmp_path / "m.nc", **{"values": BASINS} | change)
    job = ("climatology", "in.nc", f"--regions=m.nc{suffix}", "-o", "c.nc")
    [message] = seaheat(*job, code=1).stderr.splitlines()
    assert "m.nc" in message and cause in message


def test_the_file_is_recorded_and_never_overwritten(seaheat, tmp_path):
    write_mask(tmp_path / "m.nc", BASINS)
    job = ("in.nc", "--regions=m.nc:basin")
    for command, *flags in [("climatology", "-o"), ("detect", "--daily")]:
        assert "never overwritten" in seaheat(command, *job, *flags, "./m.nc", code=1).stderr
    seaheat("coral", *job, "--mmm=15", "--annual=a.nc")
    with netCDF4.Dataset(tmp_path / "a.nc") as file:
        assert (file.regions_file, file.region_names) == ("m.nc:basin", "3\n10\n40\n99")


def test_no_json_replaces_the_polygons(seaheat, tmp_path):
    ring = [[0, -60], [90, -60], [90, 60], [0, 60], [0, -60]]
    polygons = json.dumps({"type": "Polygon", "coordinates": [ring]})
    (tmp_path / "sea.csv.json").write_text(polygons)
    job = ("in.nc", "--regions=sea.csv.json", "--area-mean")
    for command, output in [("climatology", "-o"), ("detect", "--annual")]:
        assert "never overwritten" in seaheat(command, *job, output, "sea.csv", code=1).stderr
        refusal = seaheat(command, *job, output, "out.nc", "--report=sea.csv.json", code=1)
        assert "not an earlier report" in refusal.stderr
    assert (tmp_path / "sea.csv.json").read_text() == polygons


@pytest.mark.parametrize("saved", ["plain", "compressed", "turned"])
def test_a_global_climatology_serves_any_part(seaheat, tmp_path, saved):
    turned = np.roll(VALUES, 18, 2)[:, ::-1].swapaxes(1, 2)
    axes = ("time", "lon", "lat")
    archives.write(tmp_path / "turned.nc", DAYS, turned, axes, lat=LAT[::-1], lon=LON - 180)
    source = "turned.nc" if saved == "turned" else "in.nc"
    seaheat("climatology", source, "--compress", int(saved == "compressed"), "-o", "c.nc")
    for flags in [
        "--region=-40,45,-20,25",
        "--region=150,-150,30,30",
        "--regions=../r.geojson",
        "--point=-171,9",
    ]:
        run(tmp_path / "own", (*DETECT, "../in.nc", flags))
        run(tmp_path / "saved", (*DETECT, "../in.nc", flags, "--climatology=../c.nc"))
        assert results_in(tmp_path / "saved") == results_in(tmp_path / "own")


def test_a_curvilinear_climatology_serves_a_region_within_it(seaheat, tmp_path):
    places = [("lon", ["y", "x"], PLACES[0] + PLACES[1] / 9), ("lat", ["y", "x"], PLACES[1])]
    archives.write(tmp_path / "in.nc", DAYS, VALUES, ("time", "y", "x"), others=places)
    seaheat("climatology", "in.nc", "--region=50,200,-60,60", "-o", "c.nc")
    job = (*DETECT, "../in.nc", "--region=90,150,-20,40")
    run(tmp_path / "own", job)
    run(tmp_path / "saved", (*job, "--climatology=../c.nc"))
    assert results_in(tmp_path / "saved") == results_in(tmp_path / "own")
    job = (*DETECT, "in.nc", "--region=90,150,-20,70", "--climatology=c.nc")
    assert "different grids" in seaheat(*job, code=1).stderr


def test_a_regional_climatology_serves_the_regions_within_it(seaheat, tmp_path):
    seaheat("climatology", "in.nc", "--region=-60,70,-50,50", "--detrend", "-o", "c.nc")
    job = (*DETECT, tmp_path / "in.nc", f"--regions={tmp_path}/r.geojson")
    assert "lacks the cell" in seaheat(*job, "--climatology=c.nc", code=1).stderr
    (tmp_path / "r.geojson").write_text(collection(dict(list(SHAPES.items())[:2])))
    run(tmp_path / "own", (*job, "--detrend"))
    run(tmp_path / "saved", (*job, "--climatology=../c.nc"))
    assert results_in(tmp_path / "saved") == results_in(tmp_path / "own")


def test_saved_means_serve_the_same_regions(seaheat, tmp_path):
    job = ("in.nc", "--regions=r.geojson", "--area-mean")
    seaheat("climatology", *job, "-o", "means.nc")
    seaheat("climatology", *job[:2], "-o", "grid.nc")
    some = {name: SHAPES[name] for name in ("bow tie", "edges on centres", "Südpol")}
    (tmp_path / "r.geojson").write_text(collection(some))
    job = (*DETECT, tmp_path / "in.nc", f"--regions={tmp_path}/r.geojson", "--area-mean")
    job += ("--period=2001-02-01:2001-09-30",)
    run(tmp_path / "own", job)
    run(tmp_path / "saved", (*job, "--climatology=../means.nc"))
    assert results_in(tmp_path / "saved") == results_in(tmp_path / "own")
    assert "is no area mean" in seaheat(*job, "--climatology=grid.nc", code=1).stderr
    for shapes, cause in [
        (some | {"new": SHAPES["Südpol"]}, "region new"),
        (some | {"bow tie": SHAPES["Südpol"]}, "area mean of region bow tie is of"),
    ]:
        (tmp_path / "r.geojson").write_text(collection(shapes))
        assert cause in seaheat(*job, "--climatology=means.nc", code=1).stderr
