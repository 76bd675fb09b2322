"""Jobs on files that go whole to cards, here to stand-ins for them: the bits of the CPU."""

import json
import os
import shutil
import signal
from pathlib import Path

import archives
import numpy as np
import pytest
import running
from baseline_oracle import as_flags
from running import corrupt, results_in, run, write_years
from test_baselines import FIXED, METHODS
from test_resume import journal_bytes, stop
from test_space import SPACE

PLUGINS = {
    "fake": ("fake/cuda.so", "cuda"),
    "waves_of_32": ("stand_in/32/hip.so", "hip"),
    "waves_of_64": ("stand_in/64/hip.so", "hip"),
    "openmp": ("host/openmp.so", "openmp"),
}
DAYS = archives.days_from((2000, 1, 1), 1700)  # enough that the land is sought
INPUT = ("../in", "--report=../report.json", "--min-samples=1")
DETECT = ("detect", *INPUT, "--events=e.nc", "--annual=a.nc", "--daily=d.nc")
EVERYTHING = (*DETECT, "--save-climatology=c.nc")
CLIMATOLOGY = ("climatology", *INPUT, "-o", "c.nc")
COUNTS = ("events", "marker_values", "zero_land_cells", "skipped_files")


@pytest.fixture
def card(request, tmp_path, monkeypatch):
    """The library finds its plugins beside itself, so a copy of it gets another. Gives the flag."""
    build = Path(os.environ["SEAHEAT"]).parent.parent
    path, backend = PLUGINS[getattr(request, "param", "fake")]
    if not (build / "tests/backend" / path).exists():
        pytest.skip(f"{path} was not built")
    (tmp_path / "lib/seaheat").mkdir(parents=True)
    shutil.copy(build / "lib/libseaheat.so.0", tmp_path / "lib")
    shutil.copy(build / "tests/backend" / path, tmp_path / "lib/seaheat")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "lib"), prepend=":")
    return f"--backend={backend}"


@pytest.fixture
def alike(tmp_path, card, report):
    """Runs a job on the CPU and on the card, and gives the card's report."""

    def heard_in(name, job, ranks=None):
        """Which damaged chunk of a file is met first depends on the threads."""
        return [line.split(" at byte ")[0] for line in run(tmp_path / name, (*job, "-q"), ranks)]

    def compare(job, *flags, ranks=None):
        for name in ("cpu", "card"):
            shutil.rmtree(tmp_path / name, ignore_errors=True)
        heard = heard_in("cpu", (*job, "--backend=cpu"))
        expected = report()
        assert heard_in("card", (*job, card, "--threads=2", *flags), ranks) == heard
        assert results_in(tmp_path / "card") == results_in(tmp_path / "cpu")
        assert [report().get(name) for name in COUNTS] == [expected.get(name) for name in COUNTS]
        return report()

    return compare


def ocean(shape=(12, 100), days=DAYS):
    random = np.random.default_rng(3)
    values = archives.wandering(random, len(days), shape)
    values[:, :3] = values[:, :, 40:70] = np.nan
    return values


def write(tmp_path, values, days=DAYS, kind="i2", name="sst.nc", **options):
    options = {"zlib": True, "complevel": 1, "chunksizes": (1, *values.shape[1:])} | options
    if kind.endswith("2"):
        values, options["attributes"], _ = archives.packed(values, fill=9999)
    archives.write(tmp_path / "in" / name, days, values.astype(kind), **options)


@pytest.mark.parametrize("job", [EVERYTHING, CLIMATOLOGY])
@pytest.mark.parametrize(
    "storage",
    [
        {},
        {"kind": "f4", "shuffle": False},
        {"kind": ">f8", "endian": "big"},
        {"kind": ">i2", "endian": "big", "shuffle": False, "chunksizes": (1, 5, 33)},
        {"kind": "f4", "fletcher32": True},
        {"chunksizes": (7, 5, 100)},
    ],
)
def test_the_card_inflates(tmp_path, alike, job, storage):
    write(tmp_path, ocean(), **storage)
    found = alike(job)
    assert found["devices"] == ["Fake 0"]
    assert found["bytes_inflated_on_devices"] > found["bytes_read"] / 4


@pytest.mark.unsanitized
@pytest.mark.parametrize("card", ["waves_of_32", "waves_of_64", "openmp"], indirect=True)
def test_the_plugins_own_sources(tmp_path, alike, card):
    days = DAYS[:400]
    write(tmp_path, ocean((4, 30), days), days)
    found = alike(EVERYTHING)
    assert (found["bytes_inflated_on_devices"] > 0) == ("hip" in card)
    # These cards are so slow that the host soon takes most chunks from them.
    assert found["bytes_inflated_on_devices"] < 0.8 * found["bytes_read"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("card", ["waves_of_64"], indirect=True)
def test_threads_that_get_no_band_leave_no_copy_behind(tmp_path, alike):
    days = DAYS[:60]
    write(tmp_path, ocean((4, 2), days), days)
    for _ in range(10):  # it depends on which of them ends last
        alike(DETECT, "--threads=16")


def compare_baselines(alike, tmp_path, name):
    flags = as_flags(METHODS[name])
    assert alike((*(EVERYTHING if name in FIXED else DETECT), *flags))["devices"]
    if name == "both":
        assert alike((*CLIMATOLOGY, *flags, "--percentile=90,10", "--days=02-01:03-31"))["devices"]
        run(tmp_path, ("climatology", "in", "-o", "saved.nc", *flags, "--cold"))
        assert alike((*DETECT[:3], *DETECT[4:], "--climatology=../saved.nc"))["devices"]


@pytest.mark.parametrize("name", METHODS)
def test_the_further_baselines(tmp_path, alike, name):
    write(tmp_path, ocean((5, 100)), kind="f4" if "centred" in name else "i2")
    compare_baselines(alike, tmp_path, name)


@pytest.mark.unsanitized
@pytest.mark.parametrize("card", ["waves_of_64", "openmp"], indirect=True)
@pytest.mark.parametrize(
    ("name", "kind"), [("both", "i2"), ("heatwaver", "f4"), ("leave_out", "i2"), ("moving", "f8")]
)
def test_the_further_baselines_in_the_plugins_own_sources(tmp_path, alike, name, kind):
    write(tmp_path, ocean((4, 5), DAYS[:800]), DAYS[:800], kind, zlib=False)
    compare_baselines(alike, tmp_path, name)


def test_axes_in_another_order(tmp_path, alike):
    values = ocean().transpose(2, 0, 1)
    write(tmp_path, values, dimensions=("lon", "time", "lat"), chunksizes=(50, 3, 12))
    assert alike(DETECT)["bytes_inflated_on_devices"] > 0


@pytest.mark.parametrize(
    ("storage", "flags"),
    [
        ({"zlib": False, "chunksizes": None}, ()),
        ({"kind": "u2"}, ()),
        ({}, ("--fill-gaps=2",)),
        ({}, ("--reader=library",)),
        ({}, ("--area-mean",)),
        ({"chunksizes": (1700, 12, 100)}, ()),
    ],
)
def test_the_host_reads_what_the_card_cannot_or_should_not(tmp_path, alike, storage, flags):
    write(tmp_path, ocean(), **storage)
    found = alike((*EVERYTHING, *flags))
    assert found["devices"] and found["bytes_inflated_on_devices"] == 0


@pytest.mark.parametrize(
    "flags",
    [
        ("--cold", "--leap-day=omit", "--min-duration=1", "--max-gap=0"),
        ("--period=2001-03-01:2002-10-10", "--baseline=2000:2002", "--edges=baseline"),
        ("--days=12-01:03-10", "--smooth=0", "--percentile=60"),
        ("--float32", "--compress=1"),
        ("--rank", "--period=2001-03-01:2003-10-10", "--above=16", "--season=12-01:03-31"),
        ("--threshold=14", "--cold", "--trend=sen"),
        ("--region=300,100,2,9",),
    ],
)
def test_any_option(tmp_path, alike, flags):
    write(tmp_path, ocean(), lon=np.arange(100) * 3.6)
    assert alike((*EVERYTHING, *flags))["bytes_inflated_on_devices"] > 0


def test_tables(tmp_path, alike):
    write(tmp_path, ocean())
    alike(("detect", *INPUT, "--events=e.csv", "--annual=a.csv"))
    alike(("detect", *INPUT, "--point=10,5", "--daily=d.csv"))


@pytest.mark.parametrize("flags", [(), ("--period=2002-01-01:2003-06-01",)])
def test_a_saved_climatology(tmp_path, alike, flags):
    write(tmp_path, ocean())
    run(tmp_path, ("climatology", "in", "-o", "saved.nc", "--min-samples=1"))
    job = [word for word in DETECT if word != "--min-samples=1"]
    assert alike((*job, "--climatology=../saved.nc", *flags))["bytes_inflated_on_devices"] > 0


@pytest.mark.parametrize("job", [DETECT, CLIMATOLOGY])
def test_markers_masks_absent_days_and_a_value_on_land(tmp_path, alike, job):
    values = ocean()
    values[100:130, 5, 5] = values[1000, 6:8, :20] = -999
    values[:, 8, 80:] = 0
    values[777, 0, 50] = 15
    kept = np.arange(len(DAYS)) % 97 != 5
    write(tmp_path, values[kept], [day for day, is_kept in zip(DAYS, kept) if is_kept], kind="f4")
    found = alike(job)
    assert found["marker_values"] == 69 and found["zero_land_cells"] == 20
    assert found["bytes_inflated_on_devices"] > 0


def test_a_job_that_starts_over_counts_both_readings(tmp_path, alike):
    values = ocean()
    values[777, 0, 50] = 15
    write(tmp_path, values)
    assert alike(DETECT)["bytes_read"] > 1.5 * (tmp_path / "in/sst.nc").stat().st_size


def test_an_impossible_value_is_refused_as_on_the_cpu(tmp_path, card):
    values = ocean()
    values[900, 7, 3] = 77
    write(tmp_path, values)
    *_, message = run(tmp_path / "card", (*DETECT, card, "-q"), code=1)
    assert "77" in message
    assert message == run(tmp_path / "cpu", (*DETECT, "--backend=cpu", "-q"), code=1)[-1]


def test_a_damaged_file_is_named_or_skipped(tmp_path, alike, card):
    write_years(tmp_path / "in", "fields")
    corrupt(tmp_path / "in/sst.2001.nc")
    *_, message = run(tmp_path / "failing", (*DETECT, card, "-q", "--threads=1"), code=1)
    assert "sst.2001.nc: the chunk" in message and "--skip-bad-files" in message
    assert not list((tmp_path / "failing").iterdir())
    found = alike((*DETECT, "--skip-bad-files"))
    assert found["skipped_files"] == 1 and found["bytes_inflated_on_devices"] > 0


@pytest.mark.parametrize("chunks", [(1, 12, 100), (1, 12, 20)])
@pytest.mark.parametrize("cards", [1, 2])
def test_a_grid_larger_than_the_cards_goes_in_parts(tmp_path, alike, monkeypatch, chunks, cards):
    write(tmp_path, ocean((24, 100)), chunksizes=chunks)
    monkeypatch.setenv("FAKE_DEVICE_COUNT", str(cards))
    monkeypatch.setenv("FAKE_DEVICE_BYTES", str(7 << 20))
    found = alike(EVERYTHING, "--threads=1" if cards == 1 else "--threads=2")
    assert found["tiles"] > 1 and len(found["devices"]) == cards


def test_a_limit_on_the_card(tmp_path, alike, card):
    write(tmp_path, ocean())
    assert alike(DETECT, "--device-memory=6M", "--threads=1")["tiles"] > 1
    *_, message = run(tmp_path / "none", (*DETECT, card, "-q", "--device-memory=1M"), code=1)
    assert "cuda device 0 (Fake 0): out of device memory" in message


@pytest.mark.unsanitized
@pytest.mark.parametrize("job", [EVERYTHING, CLIMATOLOGY])
def test_ranks_share_the_parts(tmp_path, alike, monkeypatch, job):
    write(tmp_path, ocean(), chunksizes=(1, 4, 100))
    monkeypatch.setenv("FAKE_DEVICE_COUNT", "3")
    found = alike(job, ranks=3)
    assert found["tiles"] >= 3 and found["devices"] == ["Fake 0", "Fake 1", "Fake 2"]
    assert found["bytes_inflated_on_devices"] > 0


@pytest.mark.unsanitized
def test_a_rank_without_a_card_keeps_the_days_on_the_host(tmp_path, card, report):
    write(tmp_path, ocean())
    run(tmp_path / "cpu", (*DETECT, "--backend=cpu"))
    (tmp_path / "both").mkdir()
    ranks = [(tmp_path / "both", (*DETECT, flag)) for flag in (card, "--backend=cpu")]
    assert running.run_each(*ranks).returncode == 0
    assert results_in(tmp_path / "both") == results_in(tmp_path / "cpu")
    assert report()["bytes_inflated_on_devices"] == 0


def test_a_failing_card_is_named_and_leaves_nothing(tmp_path, card, monkeypatch):
    write(tmp_path, ocean((4, 30), DAYS[:400]), DAYS[:400])
    for call in (2, 3, 4, 5, 6, 7, 9, 14, 20, 30, 50, 80, 130):
        monkeypatch.setenv("FAKE_FAILING_CALL", str(call))
        *_, message = run(tmp_path / "out", (*EVERYTHING, card, "-q", "--threads=2"), code=1)
        assert message.endswith("cuda device 0 (Fake 0): it fell off the bus")
        assert not list((tmp_path / "out").iterdir())


@pytest.mark.unsanitized
@pytest.mark.parametrize("goes_on_with_a_card", [True, False])
def test_a_stopped_job_goes_on(tmp_path, card, goes_on_with_a_card, report):
    write(tmp_path, ocean((48, 100)), chunksizes=(1, 4, 100))
    run(tmp_path / "cpu", (*EVERYTHING, "--backend=cpu"))
    whole = report()["bytes_read"]
    folder = tmp_path / "card"
    job = (*EVERYTHING, "--resume")
    in_parts = (*job, card, "--threads=1", "--device-memory=6M")
    assert stop(folder, in_parts, signal.SIGKILL, lambda: journal_bytes(folder) > 0)
    run(
        folder,
        (*in_parts, "--device-memory=9M") if goes_on_with_a_card else (*job, "--backend=cpu"),
    )
    assert results_in(folder) == results_in(tmp_path / "cpu")
    assert report()["bytes_read"] < 1.5 * whole


def test_a_prediction_takes_the_cards_inflating(tmp_path, seaheat, card, report):
    write(tmp_path, ocean())
    boundless = {"threads": 1, "bytes_per_second": 1e30}
    rates = {
        "archive": {"type": "int16", "storage": "blocks", "reader": "direct"},
        "reading": [{"threads": 1, "sample_bytes_per_second": 1e-9}],
        "host_memory": [boundless | {"test": "copy"}],
        "transfers": [boundless | {"how": "pinned"}],
        "writing": [boundless | {"test": "one file"}],
        "inflating": [{"chunks": 1, "inflated_bytes_per_second": 1}],
    }

    def predict(code=0):
        (tmp_path / "rates.json").write_text(json.dumps(rates))
        job = ("climatology", "in", "--min-samples=1", card, "--report=report.json", "--dry-run")
        return seaheat(*job, "--bandwidth=rates.json", code=code)

    predict()
    assert report()["seconds"]["read"] == pytest.approx(len(DAYS) * 12 * 100 * 2, rel=0.25)
    del rates["inflating"]
    assert "no rate for the card's inflating" in predict(code=1).stderr


def test_auto_takes_the_card_for_a_long_job_alone(tmp_path, seaheat, card, report):
    seaheat(
        "synth", "in", "--like=oisst", "--grid=720x1440", "--years=2001:2001", "--days=01-01:05-01"
    )
    job = ("detect", "in", "--min-samples=1", "--report=report.json", "--dry-run")
    seaheat(*job, "--threads=1")
    assert report()["backend"] == "cuda"
    seaheat(*job, "--threads=64")
    assert report()["backend"] == "cpu"
    for limit in "--device-memory=40M", "--memory=900M":
        seaheat(*job, "--threads=1", limit)
        assert report()["backend"] == "cpu"


@pytest.mark.parametrize("card", ["fake", "waves_of_64", "openmp"], indirect=True)
@pytest.mark.parametrize("flags", [(), ("--detrend", "--cold")])
def test_coverage_tracks_and_the_latest_day(tmp_path, alike, flags):
    write(tmp_path, ocean((5, 100), DAYS[:800]), DAYS[:800])
    assert alike((*DETECT, *SPACE, *flags, "--period=2001-01-20:2002-03-10"))["devices"]
