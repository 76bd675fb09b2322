"""What the process is given: its streams, its limits, and what a batch system says."""

import json
import os
import resource
import subprocess

import archives
import pytest
import running

DAYS = archives.days_from((2001, 6, 1), 40)
VALUES = archives.temperatures(DAYS, (20, 30))
JOB = ("climatology", "in.nc", "-o", "out.nc")
MIB = 2**20


@pytest.fixture(autouse=True)
def source(tmp_path):
    return archives.write(tmp_path / "in.nc", DAYS, VALUES)


def shell(folder, script, *words, start=()):
    environment = os.environ | {"SEAHEAT": os.path.abspath(os.environ["SEAHEAT"])}
    command = [*start, "sh", "-c", script, "sh", *words]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("closed", ["<&- >&- 2>&-", "2>&-", ">&- 2>&-"])
def test_no_message_lands_in_an_output_when_streams_are_closed(seaheat, tmp_path, closed):
    seaheat(*JOB[:3], "clean.nc")
    assert shell(tmp_path, f'"$SEAHEAT" "$@" {closed}', *JOB).returncode == 0
    assert b"seaheat: " not in (tmp_path / "out.nc").read_bytes()
    assert running.stored_values(tmp_path / "out.nc") == running.stored_values(
        tmp_path / "clean.nc"
    )


@pytest.mark.parametrize("where", [">&-", ">/dev/full"])
def test_a_result_that_cannot_be_printed_is_a_failure(tmp_path, where):
    result = shell(tmp_path, f'"$SEAHEAT" inspect in.nc {where}')
    assert result.returncode == 1 and "cannot write to standard output" in result.stderr


@pytest.mark.parametrize("job", [("detect", "in.nc", "--events", "out.nc"), ("inspect", "in.nc")])
def test_a_job_outlives_the_reader_of_its_messages(tmp_path, job):
    reader, writer = os.pipe()
    os.close(reader)
    command = [os.environ["SEAHEAT"], *job]
    code = subprocess.call(command, cwd=tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    assert code == 0
    assert {path.name for path in tmp_path.iterdir()} == {word for word in job if ".nc" in word}


def test_a_report_on_standard_output(tmp_path):
    assert json.loads(shell(tmp_path, '"$SEAHEAT" "$@"', *JOB, "--report=/dev/stdout").stdout)[
        "days"
    ]


def test_no_text_commands_the_terminal(seaheat, tmp_path):
    units = "°C\x1b]0;title\x07\r\x7f\x9b2J"
    spelt = r"°C\u001b]0;title\u0007\u000d\u007f\u009b2J"
    archives.write(tmp_path / "odd.nc", DAYS, VALUES, attributes={"units": units})
    assert spelt in seaheat("inspect", "odd.nc").stdout
    assert json.loads(seaheat("inspect", "odd.nc", "--json").stdout)["units"] == units
    assert spelt in seaheat("inspect", units, code=1).stderr
    assert spelt in seaheat(*JOB[:3], units + ".nc").stderr
    assert r"a\x9b\xe2\x82b海🌊" in seaheat("inspect", "a\udc9b\udce2\udc82b海🌊", code=1).stderr


@pytest.mark.parametrize("flags", [[], ["--compress", "1"]])
def test_a_backslash_in_the_outputs_path(seaheat, tmp_path, flags):
    (tmp_path / "a\\b").mkdir()
    seaheat(*JOB, *flags)
    seaheat(*JOB[:3], "a\\b/c\\d.nc", *flags)
    (tmp_path / "a\\b/c\\d.nc").rename(tmp_path / "moved.nc")
    assert running.stored_values(tmp_path / "moved.nc") == running.stored_values(
        tmp_path / "out.nc"
    )


@pytest.mark.unsanitized
def test_too_few_descriptors_are_named_as_the_cause(tmp_path):
    outcomes = set()
    for limit in (6, 8, 10, 12, 13, 14, 15, 16, 30):
        result = subprocess.run(
            [
                os.environ["SEAHEAT"],
                "detect",
                "in.nc",
                "--events=e.nc",
                "--annual=a.nc",
                "--daily=d.nc",
                "--compress=1",
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            preexec_fn=lambda limit=limit: resource.setrlimit(
                resource.RLIMIT_NOFILE, (limit, limit)
            ),
        )
        outcomes.add(result.returncode)
        assert result.returncode == 0 or "raise `ulimit -n`" in result.stderr
        assert not list(tmp_path.glob(".*"))
    assert outcomes == {0, 1}


# ---- Cores and memory ----------------------------------------------------------------------------


@pytest.mark.parametrize(
    ("variables", "threads"),
    [
        ({"SLURM_CPUS_PER_TASK": "1"}, 1),
        ({"SLURM_CPUS_PER_TASK": "4000"}, None),
        ({"SLURM_CPUS_PER_TASK": "some"}, None),
    ],
)
def test_slurm_lowers_the_default_threads(seaheat, report, variables, threads):
    seaheat(*JOB, "--report=report.json")
    default = report()["threads"]
    seaheat(*JOB, "--report=report.json", env=os.environ | variables)
    assert report()["threads"] == (threads or default)
    seaheat(*JOB, "--report=report.json", "--threads=2", env=os.environ | variables)
    assert report()["threads"] == 2


@pytest.mark.parametrize(
    ("variables", "is_enough"),
    [
        ({"SLURM_MEM_PER_NODE": "4"}, False),
        ({"SLURM_MEM_PER_NODE": "0"}, True),
        ({"SLURM_MEM_PER_CPU": "4"}, False),
        ({"SLURM_MEM_PER_CPU": "4", "SLURM_CPUS_ON_NODE": "256"}, True),
    ],
)
def test_slurm_lowers_the_default_memory(seaheat, variables, is_enough):
    result = seaheat(*JOB, env=os.environ | variables, code=0 if is_enough else 1)
    assert ("needs at least --memory" in result.stderr) != is_enough
    seaheat(*JOB, "--memory=1G", env=os.environ | variables)


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/jobs/7",
            {
                "jobs/cpu.max": "50000 100000",
                "jobs/7/cpu.max": "max 100000",
                "jobs/7/memory.high": 300 * MIB,
                "jobs/memory.max": 900 * MIB,
            },
        ),
        (
            "5:cpuset:/other\n4:cpuacct,cpu:/jobs/7\n3:memory:/jobs/7",
            {
                "cpu/jobs/cpu.cfs_quota_us": 50000,
                "cpu/jobs/cpu.cfs_period_us": 50000,
                "cpu/jobs/7/cpu.cfs_quota_us": -1,
                "cpu/jobs/7/cpu.cfs_period_us": 100000,
                "memory/jobs/7/memory.limit_in_bytes": 300 * MIB,
            },
        ),
    ],
)
def test_the_limits_of_a_cgroup(tmp_path, groups, files):
    """Plain files stand for it, in a mount namespace of the test's own."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot mount")
    for name, text in files.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_text(f"{text}\n")
    (tmp_path / "groups").write_text(f"{groups}\n")
    script = """mount --bind tree /sys/fs/cgroup && mount --bind groups /proc/$$/cgroup &&
        exec "$SEAHEAT" probe devices --json"""
    result = shell(tmp_path, script, start=("unshare", "-rm"))
    assert result.returncode == 0, result.stderr
    cpu = json.loads(result.stdout)["cpu"]
    assert (cpu["usable_threads"], cpu["usable_memory_bytes"]) == (1, 300 * MIB)


@pytest.mark.parametrize(
    ("start", "is_alone"),
    [
        ("", True),
        ("PMI_SIZE=4 PMI_RANK=0", True),
        ("SLURM_TASK_PID=$$ exec", False),  # srun, from that shell
        ("SLURM_PROCID=2", False),  # the same, through a script
        ("PMI_SIZE=4 PMI_RANK=1", False),
        ("OMPI_COMM_WORLD_SIZE=2", False),
    ],
)
def test_a_command_in_the_shell_of_srun_pty(tmp_path, start, is_alone):
    step = "SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=40405 SLURM_PROCID=0 SLURM_TASK_PID=1"
    result = shell(tmp_path, f'export {step}; {start} "$SEAHEAT" "$@"', *JOB)
    assert result.returncode == (0 if is_alone else 2), result.stderr
