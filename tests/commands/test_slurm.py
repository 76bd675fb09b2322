"""The scripts of `seaheat job` on a real SLURM."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import hostile
import pytest
import running
import slurm

PROGRAM = Path(os.environ["SEAHEAT"]).resolve()
pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def cluster():
    needed = [*slurm.PROGRAMS, str(PROGRAM.with_name("seaheat-mpi"))]
    lacking = [name for name in needed if not shutil.which(name)] + ["root"] * bool(os.geteuid())
    if lacking:
        give_up = pytest.fail if "SEAHEAT_REQUIRE_SLURM" in os.environ else pytest.skip
        give_up(f"needs {', '.join(lacking)}")
    with slurm.running() as started:
        yield started


def submit(cluster, folder, *arguments):
    """Returns the job's number."""
    return cluster.run(PROGRAM, "job", "--submit", *arguments, cwd=folder).split()[-1]


def describe(cluster, job):
    return cluster.run("scontrol", "show", "job", "--details", job)


@pytest.mark.parametrize(
    ("launcher", "ranks"),
    [
        ("--launcher mpirun", 2 * slurm.CARDS),
        ("--launcher srun --launcher-option=--mpi=pmix --ntasks-per-node 1 -c 2", 2),
    ],
)
def test_two_nodes_give_the_bits_of_one_process(
    seaheat, cluster, tmp_path, launcher, ranks, report
):
    archive = "it's $here\r\n#PBS -l nodes=9"
    seaheat("synth", archive, "--like", "mcc2026", "--grid", "19x36", "--years", "2001:2003")
    command = ["climatology", archive, "--preset", "mcc2026", "--baseline", "2001:2003"]
    seaheat(*command, "-o", "alone")
    options = f"-p normal -N 2 --gres=dcu:{slurm.CARDS} --exclusive -t 5 --log job.log {launcher}"
    command += ["-o", "together", "--report", "report.json"]
    job = submit(cluster, tmp_path, *options.split(), "--", *command)
    cluster.wait_for_jobs()

    facts = describe(cluster, job)
    assert "JobState=COMPLETED" in facts, (tmp_path / "job.log").read_text()
    assert "NodeList=north,south" in facts and f"JOB_GRES=dcu:{2 * slurm.CARDS}" in facts
    assert report()["ranks"] == ranks
    assert running.results_in(tmp_path / "together") == running.results_in(tmp_path / "alone")
    assert len(list((tmp_path / "together").iterdir())) == 92


def test_a_command_in_an_interactive_shell_keeps_to_its_task(seaheat, cluster, tmp_path, report):
    seaheat("synth", "in", "--like", "mcc2026", "--grid", "19x36", "--years", "2001:2001")
    typed = '[ "$SLURM_PROCID" != 0 ] || "$0" climatology in -o out.nc --report report.json; exit'
    outer, terminal = os.openpty()
    step = ["srun", "--pty", "--ntasks=2", "--cpus-per-task=1"]
    streams = {"stdin": terminal, "stdout": terminal}
    command = [*step, "sh", "-c", typed, PROGRAM]
    subprocess.run(
        command, env=cluster.environment, cwd=tmp_path, timeout=120, check=True, **streams
    )
    os.close(outer)
    os.close(terminal)
    assert report()["threads"] == 1


def test_sbatch_reads_hostile_words_unchanged(cluster, tmp_path):
    words = hostile.words(0, 60, hostile.PIECES)
    for name, comment in zip(words[::2], words[1::2], strict=True):
        options = [f"--job-name={name}", f"--sbatch=--comment={comment}", "--sbatch=--hold"]
        job = submit(cluster, tmp_path, *options, "--", "demo")
        facts = describe(cluster, job)
        assert re.search("JobName=(.*)", facts)[1] == name
        assert re.search("Comment=(.*) ", facts)[1] == comment
        assert "NumNodes=1" in facts
    cluster.cancel_jobs()
