"""Lazy arrays give the bits of loaded ones, through a scratch file and on a cluster."""

import ctypes
import itertools
import subprocess
import sys
import warnings
from collections import Counter

import dask.array
import distributed
import numpy as np
import pytest
import xarray as xr

import seaheat
from seaheat import _library as c
from seaheat._running import Runner, call

DAYS = 1096
BY_DAY = {"time": 200}
BY_SERIES = {"lat": 2, "lon": 5}
EVERY_PART = {"events": True, "annual": True, "daily": True, "latest": True}
COUNTS = "cells", "days", "events", "markers", "marker_values", "flagged_values", "warnings"
COUNTS += "zero_land_cells", "absent_days", "window"


def ocean():
    """Its first two rows are land, so that a whole block is."""
    random = np.random.default_rng(18)
    waves = 3 * np.sin(np.arange(DAYS)[:, None, None] / random.uniform(5, 9, (6, 12)))
    values = (15 + waves + random.normal(0, 0.5, waves.shape)).astype("f4")
    values[:, :2] = values[100:103, 4] = np.nan
    coords = {
        "time": np.datetime64("2001-01-01", "ns") + np.arange(DAYS) * np.timedelta64(1, "D"),
        "lat": [-50.0, -35, -15, 0, 10, 40],
        "lon": np.arange(12) * 30.0,
    }
    return xr.DataArray(values, coords, list(coords), "sst", {"units": "degC"})


def changed(index, value, sst=None):
    sst = ocean() if sst is None else sst
    sst.values[index] = value
    return sst


def packed(highest=4000):
    stored = (ocean() * 100).round().fillna(-999).astype("i2")
    stored.attrs = {"units": "degC", "scale_factor": np.float32(0.01), "_FillValue": -999}
    stored.attrs["valid_range"] = np.int16([-300, highest])
    return xr.decode_cf(stored.to_dataset()).sst.load()


def flagged():
    flags = xr.zeros_like(ocean(), "i1") + 5
    flags.attrs = {"flag_values": np.int8([1, 5]), "flag_meanings": "bad_data best_quality"}
    return packed().to_dataset().assign(quality_level=changed(np.s_[::9, 5, 3:8], 1, flags))


def curvilinear():
    sst = ocean().rename(lat="y", lon="x")
    places = {"lat": sst.y + 0.05 * sst.x, "lon": sst.x + 0.4 * sst.y}
    return sst.assign_coords(places).drop_vars(["y", "x"])


def kelvin(**attributes):
    sst = changed(np.s_[:, 2:4], 0) + 273.15
    sst.attrs = attributes
    return sst


def twice_daily():
    sst = ocean()
    return sst.assign_coords(time=sst.time[0].values + (sst.time - sst.time[0]).values / 2)


SEAM = 290, 70, -20, 45
CASES = {
    "plain": (ocean, {"rank": True, "trend": "sen"}),
    "packed": (
        lambda: packed(highest=1900),
        {"cold": True, "period": ("2002-03-01", "2003-05-01")},
    ),
    "packed but for one value": (lambda: changed((900, 5, 11), 15.12345, packed()), {}),
    "the same outside the region": (
        lambda: changed((900, 5, 6), 15.12345, packed()),
        {"region": SEAM},
    ),
    "flags": (flagged, {"fill_gaps": 3}),
    "markers": (lambda: changed(np.s_[7, 2, :2], -999, changed((9, 5, 9), 1e20)), {}),
    "zero land, without units": (kelvin, {"threshold": 290}),
    "stale units": (lambda: kelvin(units="degC"), {"detrend": True}),
    "land beyond the range": (lambda: changed(np.s_[:, :2], 44), {"valid_range": (-2, 40)}),
    "stored bytes": (
        lambda: (ocean() * 5).fillna(255).astype("u1"),
        {"scale_factor": 0.2, "missing": 255},
    ),
    "days last": (lambda: ocean().transpose("lon", "lat", "time")[..., ::-1], {"moving": 2}),
    "levels": (lambda: xr.concat([ocean(), ocean() - 1], "depth"), {}),
    "curvilinear region": (curvilinear, {"region": (40, 200, -20, 30)}),
    "all land": (ocean, {"region": (0, 90, -60, -30)}),
    "daily means": (twice_daily, {"daily_mean": True}),
    "one series": (lambda: ocean()[:, 3, 3], {}),
}
WHOLE_GRID_CASES = {
    "point": (packed, {"point": (-10, -30)}),
    "area mean": (kelvin, {"area_mean": True, "region": SEAM}),
    "tracks": (ocean, {"coverage": True, "tracks": True, "objects": True, "labels": True}),
}


def chunked(source, chunks):
    return source.chunk({dim: size for dim, size in chunks.items() if dim in source.dims})


def told(job, *arguments, **options):
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        result = job(*arguments, **options)
    return result, [str(own.message) for own in heard if own.category is seaheat.SeaheatWarning]


def assert_same(ours, theirs):
    ours = ours.compute()
    xr.testing.assert_identical(ours, theirs)
    assert {name: own.dtype for name, own in ours.variables.items()} == {
        name: own.dtype for name, own in theirs.variables.items()
    }


def assert_like_loaded(lazy, source, options):
    options = EVERY_PART | options
    (found, heard), (expected, expected_heard) = (
        told(seaheat.detect, own, **options) for own in (lazy, source)
    )
    assert heard == expected_heard
    assert [*map(found.report.get, COUNTS)] == [*map(expected.report.get, COUNTS)]
    for part in (name for name, own in vars(expected).items() if isinstance(own, xr.Dataset)):
        assert_same(getattr(found, part), getattr(expected, part))
    return found


@pytest.fixture
def cramped(monkeypatch):
    """A real limit cannot be this near to what the process holds."""
    monkeypatch.setattr(Runner, "room", lambda self, least: 5 * 64 * DAYS)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    # Without these addresses, health pages would listen on every interface.
    with distributed.LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=True,
        memory_limit=0,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path_factory.mktemp("workers")),
    ) as started:
        started.new_spec["options"]["dashboard"] = False
        started.scale(2)
        yield started


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster) as connected:
        connected.wait_for_workers(2)
        yield connected


@pytest.mark.parametrize("case", CASES | WHOLE_GRID_CASES)
def test_one_process(cramped, case):
    make, options = (CASES | WHOLE_GRID_CASES)[case]
    for chunks in (BY_DAY, BY_SERIES):
        assert_like_loaded(chunked(make(), chunks), make(), options)


@pytest.mark.parametrize(
    "case, chunks", zip(CASES, itertools.cycle([BY_DAY, BY_SERIES])), ids=CASES
)
def test_cluster(client, case, chunks):
    make, options = CASES[case]
    found = assert_like_loaded(chunked(make(), chunks), make(), options)
    assert found.annual.days.chunks and found.events.duration.chunks


def test_the_whole_grid_is_for_the_clusters_client(client, cramped):
    make, options = WHOLE_GRID_CASES["area mean"]
    assert not assert_like_loaded(make().chunk(BY_DAY), make(), options).annual.chunks


def test_blocks_that_read_unlike_days_still_warn(client):
    sst = ocean()
    saved = seaheat.climatology(sst)
    sst = changed(np.s_[380:460, 5, 5], 25, sst).drop_isel(time=450)
    found = assert_like_loaded(
        sst.chunk(BY_DAY), sst, {"climatology": saved, "period": ("2002-02-01", "2002-02-10")}
    )
    assert found.report["absent_days"] == 1


def test_both_workers_take_blocks(client):
    sst = ocean()[:, 1:5, :9]
    found = seaheat.detect(sst.chunk(BY_SERIES), memory=5 * 64 * DAYS)
    assert found.annual.days.chunks == ((4,), (1,) * 4, (5, 4))
    assert len(set(found.events.chunks["event"][:-1])) == 1  # as Zarr needs them
    holders = client.who_has(distributed.futures_of(found.annual.days.data))
    assert len({worker for own in holders.values() for worker in own}) == 2
    assert_same(found.events, seaheat.detect(sst).events)


@pytest.mark.parametrize("place", ["cramped", "client"])
def test_climatologies_and_coral(request, place, tmp_path):
    request.getfixturevalue(place)
    sst = packed()
    lazy = sst.chunk(BY_SERIES)
    options = {"percentile": [90, 10], "detrend": True}
    saved, expected = (seaheat.climatology(own, **options) for own in (lazy, sst))
    assert bool(saved.chunks) == (place == "client")
    assert_same(saved, expected)
    expected.to_netcdf(path := tmp_path / "saved.nc")
    spells = seaheat.detect(sst, expected, cold=True, region=SEAM).events
    for curves in (saved, path):
        events = seaheat.detect(lazy, curves, cold=True, region=SEAM).events
        events.attrs.pop("climatology_file", None)
        assert_same(events, spells)
    decade = xr.concat([sst] * 4, "time")
    sst = decade.assign_coords(time=sst.time[0].values + np.arange(4 * DAYS).astype("m8[D]"))
    lazy = sst.chunk(BY_DAY)
    ours, stress = (
        seaheat.coral(own, baseline=(2001, 2012), daily=True).daily for own in (lazy, sst)
    )
    assert_same(ours, stress)
    assert_same(*(seaheat.coral(own, mmm=stress).annual for own in (lazy, sst)))


@pytest.mark.parametrize("place", ["cramped", "client"])
def test_refusals_are_those_of_the_loaded_array(request, place):
    request.getfixturevalue(place)
    for sst, options, cause in (
        (changed((800, 5, 7), 77), {}, "is 77 degC on 2003-03-12 in cell 67,"),
        (changed((800, 5, 1), 77), {"region": SEAM}, "is 77 degC on 2003-03-12 in cell 61"),
        (ocean(), {"valid_range": (100, 200)}, "leaves no value"),
        (ocean().assign_attrs(valid_range=[-2.0, 19.0]), {}, "made stale"),
        (changed((8, 5, 7), -999), {"strict": True}, "`strict` ends the job at this warning"),
    ):
        for source in (sst, sst.chunk(BY_SERIES)):
            with pytest.raises(seaheat.InputError, match=cause):
                seaheat.detect(source, **options)


def counted(sst, chunks):
    """With how often each chunk has been read."""
    reads = Counter()

    def read(block, block_id):
        reads[block_id] += 1
        return block

    return sst.copy(data=sst.chunk(chunks).data.map_blocks(read, meta=sst.values[:0])), reads


@pytest.mark.parametrize("chunks", [BY_DAY, BY_SERIES])
def test_each_chunk_is_read_once(cramped, chunks):
    lazy, reads = counted(packed(), chunks)
    seaheat.detect(lazy)
    assert list(reads.values()) == [1] * lazy.data.npartitions


def test_only_the_chunks_of_a_selection_are_read():
    lazy, reads = counted(ocean(), BY_SERIES)
    seaheat.detect(lazy, region=(320, 40, 5, 45))
    assert reads == {(0, 2, 0): 1, (0, 2, 2): 1}
    lazy, reads = counted(ocean().assign_coords(lon=np.arange(12), lat=np.arange(6)), BY_SERIES)
    seaheat.detect(lazy, point=(0, 5))
    assert reads == {(0, 1, 0): 1, (0, 2, 0): 1}


def test_mistakes_are_found_before_the_reading(tmp_path):
    lazy, reads = counted(ocean(), BY_DAY)
    for options, cause in (
        ({"percentil": 5}, "is unknown"),
        ({"min_duration": 0}, "min_duration"),
        ({"baseline": (1950, 1960)}, "baseline"),
        ({"region": SEAM, "scratch": tmp_path / "absent"}, "absent: cannot keep 1 MiB"),
        ({"memory": 1000}, "needs at least `memory`"),
    ):
        with pytest.raises((TypeError, seaheat.Error), match=cause):
            seaheat.detect(lazy, **options)
    assert not reads


def test_a_chunk_beyond_the_memory_is_refused():
    huge = dask.array.zeros((DAYS, 10**9), chunks=-1)
    with pytest.raises(MemoryError, match="smaller chunks than {'time': 1096, 'cell': 1000000000}"):
        seaheat.climatology(xr.DataArray(huge, {"time": ocean().time}, ("time", "cell")))


def test_a_lazily_opened_file_stays_so(cramped, tmp_path):
    flagged().to_netcdf(
        path := tmp_path / "sst.nc", encoding={"quality_level": {"chunksizes": (50, 3, 4)}}
    )
    with xr.open_dataset(path) as lazy:
        stages = set()
        assert_like_loaded(
            lazy, xr.load_dataset(path), {"progress": lambda own, _: stages.add(own)}
        )
        assert "reading" in stages
        assert not any(own.variable._in_memory for own in lazy.values())


WITHIN_MEMORY = """
import sys
import dask.array, numpy as np, xarray as xr
import seaheat

def status(name):
    return next(int(line.split()[1]) << 10 for line in open("/proc/self/status") if name in line)

days = np.arange(10958)
series = 15 + 3 * np.sin(days / 7)
memory = status("VmRSS") + (48 << 20)
cells = 10 * memory // series.nbytes + 1
column = dask.array.from_array(series[:, None], (10, 1))
values = column + dask.array.linspace(0, 1, cells, chunks=cells)
time = np.datetime64("1991", "ns") + days.astype("m8[D]")
sst = xr.DataArray(values, {"time": time}, ("time", "cell"))
options = {"annual": True, "period": ("2020-01-01", "2020-12-31"), "min_duration": 2}
found = seaheat.detect(sst, memory=memory, scratch=sys.argv[1], **options).annual
peak = status("VmHWM")
assert sst.nbytes > 10 * memory > 10 * peak, (memory, peak)
xr.testing.assert_equal(found.isel(cell=-1), seaheat.detect(sst[:, -1].compute(), **options).annual)
assert (found.days > 0).all()
"""


def test_ten_times_the_memory(tmp_path):
    """The limit is that of the whole process, with what Python and its packages hold."""
    subprocess.run([sys.executable, "-c", WITHIN_MEMORY, tmp_path], check=True)


def test_the_library_refuses_stripes_that_cannot_be(tmp_path):
    (path := tmp_path / "values").write_bytes(np.full(6, 280.0).tobytes())
    array = c.initialised(c.Array)
    array.days, array.cells, array.first_day = 3, 4, c.Date(2001, 1, 1)
    with path.open("rb") as file:
        array.descriptor = file.fileno()

        def is_kelvin(*stripes):
            table, answer = np.uint64(stripes), ctypes.c_bool()
            array.stripes, array.stripe_count = table.ctypes.data, len(table)
            call(c.library.seaheat_array_is_kelvin, ctypes.byref(array), ctypes.byref(answer))
            return answer.value

        assert is_kelvin((1, 2, 0))
        for stripes, cause in (
            ([(0, 2, 0), (1, 1, 0)], "stripe 1 starts before"),
            ([(3, 2, 0)], "goes beyond the cells"),
            ([(1, 2, 1)], "ends before its stripes do"),
        ):
            with pytest.raises(seaheat.Error, match=cause):
                is_kelvin(*stripes)
