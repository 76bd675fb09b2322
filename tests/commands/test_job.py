"""The scripts of `seaheat job`, run by a real shell. test_slurm.py gives them to SLURM."""

import os
import shutil
import subprocess
from pathlib import Path

import archives
import hostile
import pytest

PROGRAM = Path(os.environ["SEAHEAT"]).resolve()
CLIMATOLOGY = ["--", "climatology", "in", "-o", "out.nc"]
ECHO = 'printf "%s\\0" "$@"'


def directives(script):
    return [line[8:] for line in script.splitlines() if line.startswith("#SBATCH ")]


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a shell script first on the PATH."""
    folder = tmp_path / "tools"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def add(name, body):
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)

    return add


def script_of(folder, *arguments):
    """As bytes, in which a carriage return survives."""
    return subprocess.run(
        [PROGRAM, "job", *arguments], cwd=folder, capture_output=True, check=True
    ).stdout


def run(script, shell="bash", code=0):
    done = subprocess.run([shell], input=script, cwd="/", capture_output=True)
    assert done.returncode == code, done.stderr
    return done.stdout.decode().split("\0")[:-1]


def test_the_challenge(seaheat):
    options = "-p normal -A ocean -J mcc -N 2 --gres=dcu:4 --exclusive -t 0:30:00 --log %x.log"
    extras = ["--sbatch=--qos=long", "--sbatch", "--nodelist=a1,a2"]
    script = seaheat("job", *options.split(), *extras, *CLIMATOLOGY).stdout
    assert directives(script) == [
        *["--job-name=mcc", "--partition=normal", "--account=ocean", "--nodes=2"],
        *["--ntasks-per-node=4", "--gres=dcu:4", "--exclusive", "--mem=0", "--time=0:30:00"],
        *["--output=%x.log", "--qos=long", "--nodelist=a1,a2"],
    ]


@pytest.mark.parametrize(
    ("options", "tasks", "launcher"),
    [
        ("", 1, None),
        ("--gres dcu:4", 1, None),
        ("-N 2", 1, "mpirun"),
        ("--ntasks-per-node 3", 3, "mpirun"),
        ("-N 2 --gres gpu", 1, "mpirun"),
        ("-N 2 --gres nvme:100,gpu:a100:2 --launcher srun", 2, "srun"),
        ("-N 2 --gres dcu:4 --ntasks-per-node 8", 8, "mpirun"),
    ],
)
def test_ranks_follow_nodes_and_cards(seaheat, options, tasks, launcher):
    script = seaheat("job", *options.split(), *CLIMATOLOGY).stdout
    assert f"--ntasks-per-node={tasks}" in directives(script)
    last = script.splitlines()[-1]
    assert (last.split()[1] == launcher) == ("seaheat-mpi" in last) == bool(launcher)


def test_memory_and_cores(seaheat):
    whole = seaheat("job", "--exclusive", "--mem", "9G", *CLIMATOLOGY)
    assert [line for line in directives(whole.stdout) if "mem" in line] == ["--mem=9G"]
    assert not whole.stderr
    assert "only one core" in seaheat("job", *CLIMATOLOGY).stderr
    shared = seaheat("job", "-N", 2, "-c", 8, "--launcher", "srun", *CLIMATOLOGY)
    assert shared.stdout.count("--cpus-per-task=8") == 2
    assert "only one core" not in shared.stderr
    by_core = seaheat("job", "--exclusive", "--sbatch=--mem-per-cpu=2G", *CLIMATOLOGY).stdout
    assert [line for line in directives(by_core) if "mem" in line] == ["--mem-per-cpu=2G"]


def test_the_flags_after_the_command_are_its_own(seaheat):
    plain = seaheat("job", "-c", 2, *CLIMATOLOGY[1:]).stdout
    assert plain == seaheat("job", "-c", 2, *CLIMATOLOGY).stdout


def test_a_script_provides_for_a_job_that_ends_early(seaheat):
    script = seaheat("job", "-N", 2, "--launcher", "srun", *CLIMATOLOGY).stdout
    assert "--kill-on-bad-exit=1" in script and "# With --resume" in script
    assert "--resume" not in seaheat("job", "--", "demo").stdout


def test_a_log_needs_its_folder(seaheat, tmp_path):
    job = ("job", "-c", 2, "--log", "logs/%j.out", *CLIMATOLOGY)
    assert "warning: logs/: No such file" in seaheat(*job).stderr
    (tmp_path / "logs").mkdir()
    assert not seaheat(*job).stderr


def test_a_script_for_one_task_computes_from_any_folder(seaheat, tmp_path):
    days = archives.days_from((2001, 1, 1), 365)
    archives.write(tmp_path / "it's $here.nc", days, archives.temperatures(days))
    run(script_of(tmp_path, "--", "climatology", "it's $here.nc", "-o", "a; b.nc"))
    seaheat("climatology", "it's $here.nc", "-o", "plain.nc")
    seaheat("compare", "a; b.nc", "plain.nc")


@pytest.mark.parametrize("shell", ["bash", "sh"])
@pytest.mark.parametrize("seed", range(5))
def test_hostile_words_arrive_unchanged(tmp_path, stand_in, shell, seed):
    folder, module, option, *inputs = hostile.words(seed, 200, hostile.PIECES + hostile.LINE_BREAKS)
    folder = tmp_path / f"x{folder}"
    folder.mkdir()
    stand_in("module", ECHO)
    stand_in("mpirun", f'printf "%s\\0" "$PWD"; {ECHO}')
    command = ["climatology", "-o", "out.nc", "--", "", *inputs]
    options = ["-N", "2", "--module", f"x{module}", "--launcher-option", option]
    script = script_of(folder, *options, "--", *command)
    assert run(script, shell) == [
        *["load", f"x{module}", str(folder), "--bind-to", "none", option],
        *[str(PROGRAM.with_name("seaheat-mpi")), *command],
    ]
    assert script.count(b"\n#") == 4 and b"\r\n" not in script


def test_the_toolkit_comes_first_and_must_exist(tmp_path, stand_in):
    toolkit = tmp_path / "dtk $(25)"
    stand_in("mpirun", 'printf "%s\\0" "$PATH" "$LD_LIBRARY_PATH" "$DTKROOT"')
    script = script_of(tmp_path, "-N", "2", "--toolkit", toolkit, *CLIMATOLOGY)
    assert run(script, code=1) == []
    toolkit.mkdir()
    (toolkit / "env.sh").write_text("export DTKROOT=set\n")
    path, libraries, root = run(script)
    assert path.startswith(f"{toolkit}/bin:") and root == "set"
    assert libraries.split(":")[:3] == [f"{toolkit}/{name}" for name in ("lib", "lib64", "hip/lib")]
    assert "" not in libraries.split(":")


def test_open_mpi_leaves_the_ranks_time_to_save_their_work(tmp_path, stand_in):
    stand_in("mpirun", 'printf "%s\\0" "$OMPI_MCA_odls_base_sigkill_timeout"')
    assert run(script_of(tmp_path, "-N", "2", *CLIMATOLOGY)) == ["10"]


def test_a_missing_module_stops_the_job(tmp_path, stand_in):
    stand_in("module", f'{ECHO}; [ "$2" != b ]')
    script = script_of(tmp_path, *(f"--module={name}" for name in "abc"), *CLIMATOLOGY)
    assert run(script, code=1) == ["load", "a", "load", "b"]


def test_submitting(seaheat, stand_in, monkeypatch, tmp_path):
    stand_in("sbatch", "cat")
    printed = seaheat("job", *CLIMATOLOGY).stdout
    assert seaheat("job", "--submit", *CLIMATOLOGY).stdout == printed
    stand_in("sbatch", "exit 1")
    seaheat("job", "--submit", *CLIMATOLOGY, code=1)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "cannot run sbatch" in seaheat("job", "--submit", *CLIMATOLOGY, code=1).stderr


def test_ranks_are_not_submitted_without_seaheat_mpi(seaheat, stand_in, monkeypatch, tmp_path):
    stand_in("sbatch", "exit 0")
    (tmp_path / "lib").symlink_to(PROGRAM.parents[1] / "lib")
    monkeypatch.setenv("SEAHEAT", shutil.copy(PROGRAM, tmp_path / "tools"))
    assert "warning: several ranks need" in seaheat("job", "-N", 2, *CLIMATOLOGY).stderr
    assert "where MPI is" in seaheat("job", "-N", 2, "--submit", *CLIMATOLOGY, code=1).stderr


@pytest.mark.parametrize(
    "command", ["climatology in -o out.nc", "detect in --climatology later.nc --events e.csv"]
)
def test_checking_needs_no_input_and_leaves_no_file(seaheat, tmp_path, command):
    assert seaheat("job", "--", *command.split()).stdout.endswith(f" {command}\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "usage: seaheat job"),
        ("-- climatologie in", "not a command"),
        ("-- job -- demo", "not a command"),
        ("-- climatology in", "no output is named"),
        ("-- climatology -o out.nc", "usage: seaheat climatology"),
        ("-- climatology in -o out.nc --basline 1:2", "--basline"),
        ("-- climatology in -o out.nc --baseline 1991", "--baseline takes"),
        ("-- climatology in -o out.nc --smooth 4", "--smooth is 4"),
        ("-- climatology in -o out.nc --region 0,1,5,-5", "--region"),
        ("-- climatology in -o out.nc --backend dcu", "--backend"),
        ("-- climatology --help", "needs no job"),
        ("-- detect in", "no output is named"),
        ("-- detect in --events e.csv --min-coverage 3", "--min-coverage"),
        ("-- probe speed", "bandwidth"),
        ("-- probe latency --bytes 100", "multiple of 8"),
        ("-- probe devices --backend dcu", "--backend"),
        ("-N 2 -- demo", "one process"),
        ("-N 0 -- demo", "--nodes takes"),
        ("--time 2h -- demo", "--time takes"),
        ("--mem lots -- demo", "--mem takes"),
        ("--gres 4 -- demo", "--gres takes"),
        ("--launcher ssh -- demo", "--launcher takes"),
        ("--toolkit dtk -- demo", "absolute path"),
        ("--module=--force -- demo", "--module takes"),
        ("--sbatch qos=long -- demo", "one long option"),
        ("--sbatch=--ntasks=8 -- demo", "use --nodes"),
        ("--sbatch=--comment=a\nb -- demo", "one long option"),
        ("--job-name a\nb -- demo", "one line"),
        ("--log a\r -- demo", "one line"),
    ],
)
def test_mistakes_are_refused_before_the_queue(seaheat, arguments, message):
    refusal = seaheat("job", *filter(None, arguments.split(" ")), code=2)
    assert message in refusal.stderr and not refusal.stdout
