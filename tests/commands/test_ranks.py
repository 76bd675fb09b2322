"""seaheat-mpi under Open MPI: the same bits, each byte read once, and failing together."""

import os
import signal

import archives
import pytest
import running
from running import corrupt, results_in, run, write_years

pytestmark = pytest.mark.unsanitized  # they see the threads of tests/ranks instead

INPUT = ("../in", "--report", "../report.json")
JOBS = {
    "cf": ("climatology", *INPUT, "-o", "out.nc", "--percentile", "90,10", "--compress", 1),
    "mcc2026": ("climatology", *INPUT, "-o", "out", "--preset=mcc2026", "--baseline=2000:2002"),
    "detect": ("detect", *INPUT, "--events=e.nc", "--annual=a.csv", "--daily=d.nc"),
}


@pytest.mark.parametrize(
    ("storage", "job", "counts"),
    [
        ("contiguous", "cf", (1, 2, 3, 8)),
        ("contiguous", "mcc2026", (2, 8)),
        ("contiguous", "detect", (3,)),
        ("fields", "cf", (2, 8)),
        ("fields", "mcc2026", (1, 2, 3, 8)),
        ("fields", "detect", (2, 8)),
        ("blocks", "cf", (3,)),
        ("blocks", "detect", (2,)),
    ],
)
def test_ranks_change_no_bit_and_read_nothing_twice(tmp_path, storage, job, counts, report):
    write_years(tmp_path / "in", storage)
    run(tmp_path / "alone", JOBS[job])
    alone = report()
    for ranks in counts:
        run(tmp_path / str(ranks), JOBS[job], ranks)
        assert results_in(tmp_path / str(ranks)) == results_in(tmp_path / "alone")
        shared = report()
        assert shared["ranks"] == ranks
        assert shared["threads"] <= max(1, alone["threads"] // ranks)
        assert shared.get("events") == alone.get("events")
        if storage != "blocks":
            assert (shared["bytes_exchanged"] > 0) == (storage == "fields" and ranks > 1)
            assert shared["bytes_read"] == pytest.approx(alone["bytes_read"], rel=0.15)


@pytest.mark.parametrize(
    ("storage", "job"),
    [
        ("contiguous", ("climatology", "-o", "out.nc")),
        ("fields", ("climatology", "--area-mean", "-o", "out.csv")),
        ("fields", ("detect", "--point", "2,1", "--events=e.csv", "--daily=d.csv")),
    ],
)
def test_more_ranks_than_cells(tmp_path, storage, job):
    write_years(tmp_path / "in", storage, (2, 3), 2)
    job = (*job, "../in", "--backend=cpu")
    alone = run(tmp_path / "alone", job)
    assert run(tmp_path / "shared", job, 8) == alone
    assert results_in(tmp_path / "shared") == results_in(tmp_path / "alone")


@pytest.mark.parametrize(
    ("storage", "flags"),
    [("fields", ()), ("contiguous", ("--period=2001-07-01:2001-07-09", "--max-gap=20"))],
)
def test_a_saved_climatology_is_unpacked_once_for_all(tmp_path, storage, flags):
    write_years(tmp_path / "in", storage)
    run(tmp_path, ("climatology", "in", "-o", "saved.nc", "--compress", 1))
    job = ("detect", "../in", "--climatology=../saved.nc", "--events=e.csv", "--annual=a.nc")
    run(tmp_path / "alone", (*job, *flags))
    run(tmp_path / "shared", (*job, *flags), 3)
    assert results_in(tmp_path / "shared") == results_in(tmp_path / "alone")


def test_one_rank_meets_damage(tmp_path):
    write_years(tmp_path / "in", "fields")
    corrupt(tmp_path / "in/sst.2001.nc")
    job = ("climatology", "../in", "-o", "out.nc", "--quiet")
    (message,) = run(tmp_path / "failed", job, 3, code=1)
    assert "sst.2001.nc" in message
    assert "--skip-bad-files" in message
    assert results_in(tmp_path / "failed") == {}

    alone = run(tmp_path / "alone", (*job, "--skip-bad-files"))
    assert len(run(tmp_path / "shared", (*job, "--skip-bad-files"), 3)) == len(alone) > 0
    assert results_in(tmp_path / "shared") == results_in(tmp_path / "alone")


def test_ranks_that_hold_the_input_read_all_of_it_again_after_damage(tmp_path):
    write_years(tmp_path / "in", "fields")
    corrupt(tmp_path / "in/sst.2001.nc")
    job = ("detect", "../in", "--events=e.nc", "--skip-bad-files")
    run(tmp_path / "alone", job)
    run(tmp_path / "shared", job, 2)
    assert results_in(tmp_path / "shared") == results_in(tmp_path / "alone")


@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        (("--smooth", "4"), 2, "--smooth"),
        (("--report", "nowhere/report.json"), 1, "cannot write the report"),
        (("--memory", "1M"), 1, "needs at least --memory"),
    ],
)
def test_a_fault_of_all_ranks_is_told_once(tmp_path, flags, code, cause):
    write_years(tmp_path / "in", "contiguous", (2, 3), 2)
    (message,) = run(tmp_path, ("climatology", "in", "-o", "out.nc", "-q", *flags), 3, code)
    assert cause in message


@pytest.mark.parametrize(
    ("folder", "cause"), [("in", "finds other files"), ("out", "does not see what rank 0 writes")]
)
def test_a_folder_that_the_ranks_do_not_share_is_refused(tmp_path, folder, cause):
    """Each rank works in a folder of its own, as if on a node's own disk."""
    days = archives.days_from((2000, 1, 1), 20)
    for node in ("first", "second"):
        count = 19 if node == "second" and folder == "in" else 20
        archives.write_daily(
            tmp_path / node / "in", days[:count], archives.temperatures(days)[:count]
        )
    job = ("climatology", "in", "-o", "out.nc", "-q")
    result = running.run_each((tmp_path / "first", job), (tmp_path / "second", job))
    assert result.returncode == 1
    assert result.stderr.count(cause) == 1
    assert not list(tmp_path.glob("*/*out.nc*"))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_rank_that_is_killed_ends_the_job(tmp_path, ending):
    write_years(tmp_path / "in", "fields")
    (tmp_path / "out.nc").write_text("older")
    slow = ("--backend", "reference", "--half-window", 30)
    with running.started(tmp_path, ("climatology", "in", "-o", "out.nc", *slow), 3) as process:
        running.wait_for(process, (tmp_path / ".out.nc.partial/output").exists)
        ranks = running.creep(process, lambda: True)
        os.kill(ranks[-1], ending)
        running.send(ranks, signal.SIGCONT)
        _, messages = process.communicate(timeout=120)
    assert process.returncode != 0
    assert messages.count("seaheat: interrupted") == (ending == signal.SIGTERM)
    assert (tmp_path / "out.nc").read_text() == "older"


def test_other_commands_run_once(tmp_path):
    job = ("synth", "in", "--like=oisst", "--grid=4x8", "--years=2000:2000", "--days=01-01:01-02")
    assert len(run(tmp_path, job, 3)) == 1
    assert len(list(tmp_path.rglob("*.nc"))) == 2


@pytest.mark.parametrize("variable", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_the_plain_program_as_several_tasks_says_what_to_run(seaheat, tmp_path, variable):
    write_years(tmp_path / "in", "contiguous", (2, 3), 1)
    job = ("climatology", "in", "-o", "out.nc")
    assert "run seaheat-mpi" in seaheat(*job, env=os.environ | {variable: "4"}, code=2).stderr
    seaheat(*job, env=os.environ | {variable: "1", "SLURM_NTASKS": "4"})
