"""Outputs reach the disk before they get their names, on file systems that a mock stands for."""

import errno
import os
import signal
from pathlib import Path

import pytest
import running
from running import results_in, run, write_years

pytestmark = pytest.mark.unsanitized  # a sanitizer must be the first library

OLDER = b"an older output"
JOBS = {
    "cf": ("climatology", "../in", "-o", "out.nc", "--report", "report.json"),
    "compressed": ("climatology", "../in", "-o", "out.nc", "--compress", 1, "--days=06-01:06-09"),
    "table": ("climatology", "../in", "-o", "out.csv", "--area-mean"),
    "mcc2026": ("climatology", "../in", "-o", "out", "--preset=mcc2026", "--baseline=2000:2002"),
    "detect": ("detect", "../in", "--events=e.nc", "--annual=a.csv", "--daily=d.nc"),
    "synth": (
        "synth",
        "out",
        "--like=ostia",
        "--grid=6x9",
        "--years=2001:2001",
        "--days=01-30:02-02",
    ),
}
SLOW = ("--backend", "reference", "--threads", 1, "--half-window", 40)


@pytest.fixture
def work(tmp_path):
    write_years(tmp_path / "in", "contiguous", shape=(6, 50))
    (tmp_path / "work").mkdir()
    return (tmp_path / "work").resolve()


def check_synced(disk, work, outputs):
    """Each file after its last rename and before its next, and then its folder."""
    synced, unsynced_folders, named = set(), set(), set()
    for _, call, first, second in disk.calls():
        if call == "sync":
            synced.add(work / first)
            unsynced_folders.discard(work / first)
        elif call == "rename" and ".partial" not in second:
            synced.remove(work / first)
            named.add(work / second)
            unsynced_folders.add((work / second).parent)
    assert named == set(outputs) and not unsynced_folders
    assert {parent for path in outputs for parent in path.parents if work in parent.parents} | {
        work
    } <= synced


@pytest.mark.parametrize("name", JOBS)
def test_every_output_is_synced_before_its_name_and_its_folder_after(work, disk, name):
    run(work, JOBS[name])
    check_synced(disk, work, [path for path in work.rglob("*") if path.is_file()])


def test_a_picture_is_synced(cairo, work, disk):
    run(work, (*JOBS["cf"], "--no-sync"))
    disk.log.unlink()
    run(work, ("plot", "out.nc", "--day", "06-01", "-o", "map.svg"))
    check_synced(disk, work, [work / "map.svg"])


@pytest.mark.parametrize("name", ["cf", "detect", "synth"])
def test_no_sync(work, disk, name):
    run(work, (*JOBS[name], "--no-sync"))
    assert {call for _, call, _, _ in disk.calls()} == {"rename"}


def test_every_rank_syncs_what_it_wrote(work, disk):
    run(work, JOBS["detect"], ranks=2)
    calls = disk.calls()
    commit = min(i for i, call in enumerate(calls) if call[3].endswith(".nc"))
    daily = str(work / ".d.nc.partial/output")
    assert len({pid for pid, *call in calls[:commit] if call[:2] == ["sync", daily]}) == 2


def test_outputs_but_not_scratch_are_sent_to_the_disk_during_the_work(work, disk):
    with running.started(work, (*JOBS["detect"], *SLOW)) as process:
        running.wait_for(process, (work / ".d.nc.partial/output").exists)
        assert running.creep(process, lambda: disk.calls("write-back"))
        assert {call[2] for call in disk.calls("write-back")} == {f"{work}/.d.nc.partial/output"}
        assert not (work / ".e.nc.partial/output").exists()  # which comes last


@pytest.mark.parametrize(
    ("name", "fault", "path"),
    [
        ("cf", "SYNC", "/output"),
        ("cf", "CLOSE", "/output"),
        ("compressed", "CLOSE", "/output"),
        ("table", "SYNC", "/output"),
        ("detect", "SYNC", ".d.nc.partial/output"),
        ("detect", "CLOSE", "/events.0.0"),
        ("detect", "CLOSE", "/annual"),
        ("mcc2026", "SYNC", "/0831.nc"),
        ("synth", "SYNC", "/thread0"),
    ],
)
def test_a_late_write_error_replaces_no_output(work, disk, name, fault, path):
    older = [work / name for name in ("out.nc", "out.csv", "e.nc", "a.csv", "d.nc")]
    for file in older:
        file.write_bytes(OLDER)
    disk.set(f"MOCK_FAIL_{fault}", path)
    message = run(work, (*JOBS[name], "--threads", 1), code=1)[-1]
    assert ("Input/output error" if fault == "SYNC" else "quota") in message
    assert {path: path.read_bytes() for path in work.rglob("*") if path.is_file()} == dict.fromkeys(
        older, OLDER
    )


def test_a_checkpoint_syncs_the_work_before_it_tells_of_it(work, disk):
    with running.started(work, (*JOBS["cf"], *SLOW, "--smooth=0", "--resume", "--no-sync")) as job:
        running.wait_for(job, lambda: any("journal" in call[2] for call in disk.calls("sync")))
    synced = [Path(call[2]).name for call in disk.calls("sync")]
    assert {"label", "output", "lengths.0"} <= set(synced[: synced.index("journal.0")])


def test_no_work_is_kept_after_a_failed_sync(work, disk):
    """The next sync would succeed, though the bytes are lost."""
    disk.set("MOCK_FAIL_SYNC", "/output")
    job = (*JOBS["cf"], *SLOW, "--smooth=0", "--resume")
    assert "Input/output error" in run(work, job, code=1)[-1]
    assert not list(work.iterdir())


# ---- Locks ---------------------------------------------------------------------------------------


def move_to_another_node(work):
    with (work / ".out.nc.partial/.lock").open("r+") as claim:
        claim.write("1 1 another-boot node17\n")
        claim.truncate()


def freeze(process, work, sign="output"):
    running.wait_for(process, (work / ".out.nc.partial" / sign).exists)
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)


@pytest.mark.parametrize("answer", [0, errno.ENOLCK, errno.ENOSYS])
def test_a_second_run_is_refused_where_flock_holds_nothing(work, disk, answer):
    job = JOBS["compressed"]
    run(work.parent / "alone", (*job, *SLOW))
    disk.set("MOCK_FLOCK", str(answer))
    with running.started(work, (*job, *SLOW)) as first:
        freeze(first, work)
        assert "another run is writing it" in run(work, job, code=1)[-1]
        first.send_signal(signal.SIGCONT)
        assert first.wait() == 0
    assert results_in(work) == results_in(work.parent / "alone")


def test_a_run_on_another_node_shows_that_it_lives(work, disk):
    disk.set("MOCK_FLOCK", "0")
    with running.started(work, (*JOBS["cf"], *SLOW)) as first:
        freeze(first, work)
        move_to_another_node(work)
        with running.started(work, JOBS["cf"]) as second:
            assert "whether a run on node17 is still writing" in second.stderr.readline()
            running.creep(first, lambda: second.poll() is not None)
            assert "another run on node17 is writing it" in second.communicate()[1]
        assert (work / ".out.nc.partial/output").exists()


def test_a_long_silent_run_is_taken_over_and_then_touches_nothing(work, disk):
    disk.set("MOCK_FLOCK", "0")
    run(work.parent / "alone", (*JOBS["compressed"], *SLOW))
    with running.started(work, (*JOBS["cf"][:4], *SLOW, "--smooth=0", "--resume")) as first:
        freeze(first, work, "journal.0")
        move_to_another_node(work)
        os.utime(work / ".out.nc.partial/.lock", (0, 0))
        with running.started(work, (*JOBS["compressed"], *SLOW)) as second:
            running.wait_for(second, (work / ".out.nc.partial/spill").exists)
            second.send_signal(signal.SIGSTOP)
            first.send_signal(signal.SIGCONT)
            assert "another run took it over" in first.communicate()[1]
            second.send_signal(signal.SIGCONT)
            assert second.wait() == 0
    assert results_in(work) == results_in(work.parent / "alone")
