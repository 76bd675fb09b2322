"""--level all and ensembles: each layer has the results that it has alone."""

import csv
import json

import archives
import netCDF4
import numpy as np
import oracle
import pytest
from running import results_in, run
from test_cards import alike, card  # noqa: F401 (fixtures)

DAYS = archives.days_from((2000, 1, 1), 731)
AXES = ("time", "number", "depth", "lat", "lon")
MEMBERS, DEPTHS = np.array([3, 7], "i4"), np.array([0.5, 30, 120], "f4")
LAT, LON = np.arange(5) * 0.5 - 1, np.arange(8) * 45.0
STORED, PACKING, VALUES = archives.packed(
    np.where(
        np.arange(8) < np.arange(1, 4)[:, None, None],  # the land widens with depth
        np.nan,
        archives.wandering(np.random.default_rng(2), len(DAYS), (2, 3, 5, 8))
        - 2 * np.arange(3)[:, None, None]
        + np.arange(2)[:, None, None, None],
    )
)
STORAGE = {
    "plain": {},
    "fields": {"zlib": True, "chunksizes": (1, 1, 1, 5, 8)},
    "across layers": {"zlib": True, "chunksizes": (1, 2, 2, 3, 8)},
    "across days": {"zlib": True, "chunksizes": (50, 1, 2, 2, 3)},
}
DETECT = ("detect", "--events=e.nc", "--annual=a.nc", "--daily=d.nc")
CORAL = ("coral", "--mmm=14", "--annual=a.nc", "--daily=d.nc")


def write(path, values=STORED, axes=AXES, members=MEMBERS, depths=DEPTHS, others=(), **options):
    given = {"number": (members, {}), "depth": (depths, {"units": "m", "positive": "down"})}
    others = [*others, *((name, [name], *given[name]) for name in given if name in axes)]
    options = {"attributes": PACKING, "lat": LAT, "lon": LON, "days": DAYS} | options
    return archives.write(path, values=values, dimensions=axes, others=others, **options)


def read(path):
    with netCDF4.Dataset(path) as file:
        return {
            name: (own.dimensions, np.ma.filled(own[...].astype(float), np.nan))
            for name, own in file.variables.items()
        }


def assert_is_layer(whole, alone, member, level):
    whole = read(whole)
    fields = {name: own for name, own in read(alone).items() if "depth" in whole[name][0]}
    assert fields
    for name, (dimensions, values) in fields.items():
        steps = tuple(own for own in dimensions if own in ("time", "year"))
        assert whole[name][0] == (*steps, "number", "depth", *dimensions[len(steps) :])
        np.testing.assert_array_equal(
            whole[name][1][(*[slice(None)] * len(steps), member, level)], values, name
        )


@pytest.mark.parametrize("compress", [0, 1])
@pytest.mark.parametrize("storage", STORAGE)
def test_curves_are_those_of_the_oracle(seaheat, tmp_path, storage, compress):
    write(tmp_path / "in.nc", **STORAGE[storage])
    flags = ("--half-window=0", "--smooth=0", "--leap-day=omit", "--days=03-01:03-31")
    seaheat("climatology", "in.nc", "--level=all", *flags, "--compress", compress, "-o", "c.nc")
    found = read(tmp_path / "c.nc")
    march = VALUES[[i for i, day in enumerate(DAYS) if day[1] == 3]].reshape(2, 31, 2, 3, 5, 8)
    assert found["mean"][0] == AXES
    np.testing.assert_allclose(found["mean"][1], march.mean(0), atol=1e-9)
    np.testing.assert_allclose(found["threshold"][1], np.percentile(march, 90, 0), atol=1e-9)
    np.testing.assert_array_equal(found["depth"][1], DEPTHS)
    np.testing.assert_array_equal(found["number"][1], MEMBERS)


@pytest.mark.parametrize(
    ("storage", "job"),
    [
        ("plain", DETECT),
        ("fields", (*DETECT, "--region=200,100,-0.5,0.5", "--compress=1")),
        ("across layers", (*DETECT, "--area-mean", "--detrend")),
        ("across days", (*DETECT, "--point=180,0", "--fill-gaps=2")),
        ("across days", (*CORAL, "--region=200,100,-0.5,0.5")),
    ],
)
def test_each_layer_is_on_its_own(tmp_path, storage, job):
    write(tmp_path / "in.nc", **STORAGE[storage])
    run(tmp_path / "all", (*job, "../in.nc", "--level=all"))
    for member, level in [(0, 1), (1, 2)]:
        write(tmp_path / "one.nc", STORED[:, member, level], ("time", "lat", "lon"))
        run(tmp_path / "one", (*job, "../one.nc"))
        for name in ("a.nc", "d.nc"):
            assert_is_layer(tmp_path / "all" / name, tmp_path / "one" / name, member, level)
    run(tmp_path / "picked", (*job, "../in.nc", "--member=1", "--level=2"))
    assert results_in(tmp_path / "picked") == results_in(tmp_path / "one")


def test_axes_may_stand_in_any_order(tmp_path):
    write(tmp_path / "in.nc")
    write(
        tmp_path / "other.nc", STORED.transpose(3, 0, 2, 4, 1), [AXES[i] for i in (3, 0, 2, 4, 1)]
    )
    for name in ("in", "other"):
        run(tmp_path / name, (*DETECT, f"../{name}.nc", "--level=all"))
    assert results_in(tmp_path / "other") == results_in(tmp_path / "in")


@pytest.mark.parametrize(
    ("name", "coordinate", "column", "texts"),
    [
        ("member_id", ("member_id", ["=r1", "r2, late"]), "member_id", ["'=r1", "r2, late"]),
        ("ens", ("draw", MEMBERS), "draw", ["3", "7"]),
        ("member", None, "member", ["0", "1"]),
    ],
)
def test_tables_have_the_coordinates(seaheat, tmp_path, name, coordinate, column, texts):
    write(tmp_path / "in.nc", axes=("time", name, *AXES[2:]))
    if coordinate:
        with netCDF4.Dataset(tmp_path / "in.nc", "a") as file:
            values = np.array(coordinate[1])
            kind = str if values.dtype.kind == "U" else values.dtype
            own = file.createVariable(coordinate[0], kind, [name])
            own[:], own.standard_name = values, "realization"
    job = ("detect", "in.nc", "--level=all")
    seaheat(*job, "--events=e.csv", "--annual=a.csv", "--save-climatology=c.nc")
    for table in ("e.csv", "a.csv", "a_trends.csv"):
        rows = list(csv.DictReader((tmp_path / table).read_text().splitlines()))
        assert {row[column] for row in rows} == set(texts)
        for row in rows:
            member, level, y, x = np.unravel_index(int(row["cell"]), VALUES.shape[1:])
            assert row[column] == texts[member]
            place = [float(row[own]) for own in ("depth", "lat", "lon")]
            assert place == [DEPTHS[level], LAT[y], LON[x]]
    seaheat(*job, "--climatology=c.nc", "--events=e.nc")
    with netCDF4.Dataset(tmp_path / "e.nc") as file:
        layers = file["cell"][:] // 40
        assert len(layers) == len((tmp_path / "e.csv").read_text().splitlines()) - 1
        np.testing.assert_array_equal(file["depth"][:], DEPTHS[layers % 3])
        assert [str(own) for own in file[column][:]] == [texts[i].strip("'") for i in layers // 3]


def test_masks_ice_and_zero_land_go_by_layer(seaheat, tmp_path):
    random = np.random.default_rng(4)
    mask = random.random((3, 5, 8)) < 0.7
    ice = np.broadcast_to(random.random((2, 5, 8)) < 0.2, (len(DAYS), 2, 5, 8))
    others = [("wet", AXES[2:], mask * 1.0), ("ice", (*AXES[:2], *AXES[3:]), ice * np.float32(1))]
    write(tmp_path / "in.nc", np.nan_to_num(VALUES), others=others, attributes={})
    seaheat("climatology", "in.nc", "--level=all", "--mask=wet", "--ice=ice", "-o", "c.nc")
    is_sea = mask & ~ice[0, :, None] & ~np.isnan(VALUES[0])
    np.testing.assert_array_equal(~np.isnan(read(tmp_path / "c.nc")["mean"][1][9]), is_sea)


@pytest.mark.parametrize("made", [(), ("--compress=1", "--detrend")])
def test_a_saved_climatology_serves_its_layers_by_their_coordinates(seaheat, tmp_path, made):
    write(tmp_path / "in.nc")
    write(tmp_path / "turned.nc", STORED[:, ::-1, ::-1], members=MEMBERS[::-1], depths=DEPTHS[::-1])
    seaheat("climatology", "turned.nc", "--level=all", *made, "-o", "c.nc")
    for flags in [
        ("--level=all",),
        ("--level=1", "--member=1"),
        ("--level=all", "--member=0", "--point=45,0"),
        ("--level=0", "--region=200,100,-0.5,0.5"),
    ]:
        run(tmp_path / "own", (*DETECT, "../in.nc", *flags, *made[1:]))
        run(tmp_path / "saved", (*DETECT, "../in.nc", *flags, "--climatology=../c.nc"))
        assert results_in(tmp_path / "saved") == results_in(tmp_path / "own")


def test_a_climatology_without_members_serves_all(seaheat, tmp_path):
    write(tmp_path / "in.nc")
    seaheat("climatology", "in.nc", "--level=all", "--member=0", "-o", "c.nc")
    job = ("--level=all", "--climatology=c.nc", "--period=2001-03-01:2001-03-01", "--daily=d.nc")
    assert f"member {MEMBERS[0]} alone" in seaheat("detect", "in.nc", *job).stderr
    expected = VALUES[DAYS.index((2001, 3, 1))] - read(tmp_path / "c.nc")["mean"][1][60]
    np.testing.assert_allclose(read(tmp_path / "d.nc")["anomaly"][1][0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("made", "change", "flags", "cause"),
    [
        (["--level=0"], {}, ["--level=all"], "is of one level"),
        (["--level=all"], {"depths": DEPTHS + 9}, ["--level=1"], "not the level at 39"),
        (["--level=all"], {"members": MEMBERS + 4}, ["--level=all"], "the member 11"),
        (
            ["--level=all"],
            {"values": STORED[:, 0], "axes": ("time", *AXES[2:])},
            ["--level=all"],
            "has 2 members",
        ),
        (
            ["--level=all", "--area-mean"],
            {"values": np.where(np.arange(8) == 2, STORED[..., :1], STORED)},
            ["--level=all", "--area-mean"],
            "depth 0.5 is of 35 cells",
        ),
    ],
)
def test_a_climatology_of_other_layers_is_refused(seaheat, tmp_path, made, change, flags, cause):
    write(tmp_path / "in.nc")
    write(tmp_path / "other.nc", **change)
    seaheat("climatology", "in.nc", *made, "-o", "c.nc")
    job = ("detect", "other.nc", *flags, "--climatology=c.nc", "--events=e.nc")
    assert cause in seaheat(*job, code=1).stderr


@pytest.mark.parametrize(
    ("flags", "change", "cause"),
    [
        ([], {}, "--level all"),
        (["--level=0", "--member=2"], {}, "has 2 members"),
        (["--level=0", "--layout=mcc2026", "--leap-day=omit"], {}, "no members or levels"),
        (["--level=0"], {"members": MEMBERS[::-1]}, "its member 0 is 7, but 3"),
        (["--level=all"], {"depths": DEPTHS * [1, 1, 2]}, "its level 2 is 240, but 120"),
        (["--level=0"], {"values": STORED[9:, :1], "members": MEMBERS[:1]}, "1 members, but 2"),
        (["--level=all"], {"attributes": {}}, "of number 3, depth 0.5"),
    ],
)
def test_faults(seaheat, tmp_path, flags, change, cause):
    write(tmp_path / "in/1.nc", STORED[:9], days=DAYS[:9])
    write(tmp_path / "in/2.nc", **{"values": STORED[9:], "days": DAYS[9:]} | change)
    assert cause in seaheat("climatology", "in", *flags, "--threads=1", "-o", "c", code=1).stderr


def test_level_still_picks_a_member_where_there_are_no_levels(seaheat, tmp_path):
    write(tmp_path / "in.nc", STORED[:, :, 0], (*AXES[:2], *AXES[3:]))
    seaheat("climatology", "in.nc", "--level=1", "-o", "c.nc")
    oracle.check(tmp_path / "c.nc", archives.record_of(DAYS, VALUES[:, 1, 0]))


def test_inspect_and_compare(seaheat, tmp_path):
    write(tmp_path / "in.nc")
    found = json.loads(seaheat("inspect", "in.nc", "--level=all", "--json").stdout)
    assert (found["members"], found["levels"], found["problems"]) == (2, 3, [])
    changed = STORED.copy()
    changed[:, 1, 2, 4, 7] += 100
    write(tmp_path / "changed.nc", changed[:, :, ::-1], depths=DEPTHS[::-1])
    for name in ("in", "changed"):
        seaheat("climatology", f"{name}.nc", "--level=all", "-o", f"{name}_c.nc")
    seaheat("climatology", "in.nc", "--level=0", "-o", "top.nc")
    seaheat("compare", "in_c.nc", "changed_c.nc", "--tolerance=1.001")
    text = seaheat("compare", "in_c.nc", "changed_c.nc", "--tolerance=0.999", code=1).stdout
    assert "lat 1, lon 315, number 7, depth 120" in text
    assert "3 levels against 1" in seaheat("compare", "in_c.nc", "top.nc", code=2).stderr


@pytest.mark.unsanitized
@pytest.mark.parametrize("chunks", [None, (1, 2, 2, 20, 104), (50, 1, 2, 20, 40)])
def test_plans_and_ranks_change_no_bit(tmp_path, least_memory, chunks):
    wide = np.tile(STORED, (1, 1, 1, 9, 13))
    path = write(tmp_path / "in.nc", wide, lat=None, lon=None, zlib=bool(chunks), chunksizes=chunks)
    job = (*DETECT, path, "--level=all", "--compress=1", "--region=2,99,1,43", "--smooth=0")
    job += ("--period=2000-03-01:2000-04-30", "--days=02-01:05-31")
    run(tmp_path / "alone", (*job, "--threads=1"))
    run(tmp_path / "tight", (*job, "--threads=3", f"--memory={least_memory(*job) + 2}M"))
    run(tmp_path / "ranks", job, 3)
    assert results_in(tmp_path / "tight") == results_in(tmp_path / "alone")
    assert results_in(tmp_path / "ranks") == results_in(tmp_path / "alone")
    anomaly = read(tmp_path / "ranks/d.nc")["anomaly"][1]
    np.testing.assert_array_equal(anomaly[..., 40:, :], anomaly[..., :3, :])
    np.testing.assert_array_equal(np.isnan(anomaly[0]), wide[0, ..., 1:44, 2:100] == -999)


@pytest.mark.parametrize("storage", ["fields", "across layers", "across days"])
def test_cards_have_the_bits_of_the_cpu(alike, tmp_path, storage):  # noqa: F811
    write(tmp_path / "in.nc", **STORAGE[storage])
    job = (*DETECT, "../in.nc", "--level=all", "--region=200,100,-0.5,1", "--report=../report.json")
    assert alike(job)["backend"] == "cuda"


def test_pictures(seaheat, tmp_path, cairo):
    def picture(*arguments):
        seaheat("plot", *arguments, "--title=", "--dpi=50", "-o", "p.png")
        return (tmp_path / "p.png").read_bytes()

    write(tmp_path / "in.nc")
    run(tmp_path / "all", (*DETECT, "../in.nc", "--level=all", "--save-climatology=c.nc"))
    run(tmp_path / "one", (*DETECT, "../in.nc", "--level=2", "--member=1"))
    series = ("--point=180,0", "--climatology=all/c.nc")
    for name, flags in [("a.nc", ()), ("d.nc", ("--var=anomaly",)), ("d.nc", series)]:
        shown = picture(f"all/{name}", *flags, "--level=2", "--member=1")
        assert shown == picture(f"one/{name}", *flags)
        assert shown != picture(f"all/{name}", *flags, "--level=1", "--member=1")
    seaheat("plot", "one/a.nc", "-o", "p.svg")
    assert "(member 7, level 2)" in (tmp_path / "p.svg").read_text()
    run(tmp_path / "cell", (*DETECT, "../in.nc", "--level=all", "--member=1", "--point=45,0"))
    for name in ("a.nc", "d.nc"):
        section = picture(f"all/{name}", "--level=all", "--member=1", "--point=45,0")
        assert section == picture(f"cell/{name}", "--level=all")
        assert section != picture(f"all/{name}", "--level=all", "--member=0", "--point=45,0")
    for flags, cause in [
        (["--level=0"], "choose one with --member"),
        (["--member=0"], "choose one with --level"),
        (["--member=0", "--level=all"], "--point"),
    ]:
        assert cause in seaheat("plot", "all/d.nc", *flags, "-o", "p.png", code=1).stderr
