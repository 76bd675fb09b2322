"""Bad input and bad flags: one message that names the cause, and nothing lost."""

import json
import os
import resource
import signal
import subprocess
import time

import archives
import netCDF4
import numpy as np
import oracle
import pytest

DAYS = archives.days_from((2001, 6, 1), 10)
VALUES = archives.temperatures(DAYS, (20, 30))
OLDER = b"an older output"


@pytest.fixture
def files(tmp_path):
    return archives.write_daily(tmp_path / "in", DAYS, VALUES, zlib=True, chunksizes=(1, 10, 10))


@pytest.fixture
def refusal(seaheat, tmp_path):
    """The one error of a job that must fail, and leave its folder as it was."""

    def run(*arguments, code=1, **options):
        (tmp_path / "out.nc").write_bytes(OLDER)
        before = set(tmp_path.rglob("*"))
        result = seaheat("climatology", "-o", "out.nc", "-q", *arguments, code=code, **options)
        assert (tmp_path / "out.nc").read_bytes() == OLDER
        assert set(tmp_path.rglob("*")) == before
        (message,) = [line for line in result.stderr.splitlines() if "warning:" not in line]
        return message

    return run


def truncate(path):
    os.truncate(path, path.stat().st_size - 100)


def truncate_classic(path):
    archives.write(path, DAYS[4:5], VALUES[4:5], format="NETCDF3_CLASSIC")
    truncate(path)


def corrupt_last_chunk(path):
    data = bytearray(path.read_bytes())
    start = data.rindex(b"\x78\x5e")  # how zlib begins at level 4
    data[start + 30 : start + 50] = bytes(20)
    path.write_bytes(data)


def break_link(path):
    path.unlink()
    path.symlink_to("elsewhere")


DAMAGE = [
    (truncate, "bytes"),
    (truncate_classic, "bytes"),
    (corrupt_last_chunk, "chunk"),
    (lambda path: path.write_bytes(b""), "empty"),
    (lambda path: path.write_text("<!DOCTYPE html><html>404</html>"), "web page"),
    (break_link, "No such file"),
]


@pytest.mark.parametrize(("damage", "cause"), DAMAGE)
def test_damage_is_named_or_skipped(seaheat, refusal, tmp_path, files, damage, cause):
    damage(files[4])
    message = refusal("in")
    assert all(word in message for word in (files[4].name, cause, "--skip-bad-files"))

    (listed,) = json.loads(seaheat("inspect", "in", "--json").stdout)["damaged_files"]
    assert files[4].name in listed and cause in listed

    assert files[4].name in seaheat("climatology", "in", "--skip-bad-files", "-o", "out.nc").stderr
    whole = archives.record_of(DAYS[:4] + DAYS[5:], np.delete(VALUES, 4, 0))
    oracle.check(tmp_path / "out.nc", whole)
    with netCDF4.Dataset(tmp_path / "out.nc") as file:
        assert files[4].name in file.skipped_files


def test_a_damaged_first_file(seaheat, refusal, files):
    truncate(files[0])
    assert files[0].name in refusal("in")
    assert files[0].name in refusal(files[0], "--skip-bad-files")
    seaheat("climatology", "in", "--skip-bad-files", "-o", "out.nc")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"values": VALUES[4:5, :, :29]}, "another grid: 20 x 29 cells, but 20 x 30"),
        ({"lat": np.arange(20.0)[::-1]}, "another grid: lat is 19, but 0"),
        ({"calendar": "noleap"}, "calendar noleap"),
        ({"calendar": "julian"}, "calendar julian"),
        ({"attributes": {"units": "psu"}}, 'units "psu"'),
        ({"attributes": {"scale_factor": "1/100"}}, "scale_factor"),
        ({"name": "anomaly"}, 'lacks the variable "sst"'),
    ],
)
def test_a_file_that_does_not_fit(refusal, files, change, cause):
    archives.write(files[4], DAYS[4:5], **{"values": VALUES[4:5], **change})
    message = refusal("in", "--skip-bad-files")
    assert files[4].name in message and cause in message


@pytest.mark.parametrize("hours", [0, 12])
def test_a_repeated_day(seaheat, refusal, tmp_path, files, hours):
    again = archives.write(tmp_path / "in/sst.20010605_v2.nc", DAYS[4:5], VALUES[:1], hours=hours)
    message = refusal("in")
    assert all(word in message for word in ("2001-06-05", files[4].name, again.name))
    assert json.loads(seaheat("inspect", "in", "--json").stdout)["repeated_days"] == ["2001-06-05"]


@pytest.mark.parametrize("folder", ["in", "in/recent"])
def test_a_final_file_replaces_its_preliminary_one(seaheat, days_read, tmp_path, files, folder):
    for day in (4, 5):
        early = tmp_path / folder / f"{files[day].stem}_preliminary.nc"
        archives.write(early, DAYS[day : day + 1], VALUES[day : day + 1] + 1)
    files[5].unlink()
    expected = np.stack([VALUES[4], VALUES[5] + 1]).reshape(2, -1)
    np.testing.assert_array_equal(days_read("in", days="06-05:06-06").reshape(2, -1), expected)
    assert json.loads(seaheat("inspect", "in", "--json").stdout)["problems"] == []
    passed_over = f"{folder}/{files[4].stem}_preliminary.nc"
    assert passed_over in days_read.messages
    assert "never overwritten" in seaheat("climatology", "in", "-o", passed_over, code=1).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"days": [(2001, month, 15) for month in range(1, 11)]}, "monthly"),
        ({"days": DAYS[:1] * 10, "hours": range(10)}, "--daily-mean"),
        ({"days": DAYS[:9] + DAYS[:1]}, "2001-06-01 is repeated, in steps 0 and 9"),
        ({"dimensions": ("time", "depth", "lon")}, "--level"),
        ({"days": None}, "has no dates"),
        ({"days": None, "dimensions": ("depth", "lat", "lon")}, "name must hold one date"),
    ],
)
def test_a_record_that_does_not_suit(refusal, tmp_path, options, cause):
    archives.write(tmp_path / "in.nc", **{"days": DAYS, "values": VALUES, **options})
    message = refusal("in.nc")
    assert "in.nc" in message and cause in message


@pytest.mark.parametrize(
    ("attributes", "stamp", "cause"),
    [
        ({"units": "months since 2001-01-01"}, 0.0, "months"),
        ({"units": "days since 2001-02-30"}, 0.0, "does not have"),
        ({"units": "days since 01/02/2001"}, 0.0, "not of the form"),
        ({"units": "days since 2001-01-01", "calendar": "none"}, 0.0, 'calendar "none"'),
        ({"units": "days since 2001-01-01"}, np.nan, "no date"),
        ({"units": "days since 2001-01-01"}, 1e30, "no date"),
        ({"units": "day as %Y%m%d.%f"}, 20010230.0, "no date"),
    ],
)
def test_time_is_never_guessed(refusal, tmp_path, attributes, stamp, cause):
    archives.write(
        tmp_path / "in.nc", None, VALUES[:1], others=[("time", ["time"], [stamp], attributes)]
    )
    assert cause in refusal("in.nc")


@pytest.mark.parametrize("shape", [(1, 10**6, 10**6), (1, 1, 2 * 10**9), (10**9, 1, 1)])
def test_a_header_beyond_the_limits(refusal, tmp_path, shape):
    with netCDF4.Dataset(tmp_path / "in.nc", "w") as file:
        for name, length in zip(("time", "lat", "lon"), shape, strict=True):
            file.createDimension(name, length)
            file.createVariable(name, "f8", name, chunksizes=[1])
        file["time"].units = "days since 2001-01-01"
        file.createVariable("sst", "f4", ("time", "lat", "lon"), chunksizes=(1, 1, 1))
    assert "the limit is" in refusal("in.nc")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["absent"], "absent: No such file"),
        (["--var", "tos"], '"tos"; pass --var with one of: sst'),
        (["--baseline", "1991:2001"], "no day in 1991"),
        (["--baseline", "2001:2002"], "no day in 2002"),
        (["--days", "01-01:01-31"], "none of the days"),
        (["--level", 1], "--level is 1"),
        (["--mask", "land"], '"land" for --mask'),
        (["--region", "100,120,0,10"], "no cell in the region"),
        (["--memory", "10M"], "needs at least --memory"),
        (["-o", "nowhere/out.nc"], "does not exist"),
        (["-o", "/proc/out.nc"], "cannot write"),
        (["-o", "in"], "is a folder"),
        (["-o", "/dev/null"], "device"),
        (["-o", "in/sst.20010603.nc"], "is an input"),
        (["--report", "in/sst.20010603.nc"], "not an earlier report"),
        (["--report", "nowhere/report.json"], "cannot write the report"),
        (["--layout", "mcc2026", "--leap-day", "omit"], "is a file"),
    ],
)
def test_a_job_that_cannot_be_done(refusal, files, flags, cause):
    before = files[2].read_bytes()
    assert cause in refusal("in", *flags)
    assert files[2].read_bytes() == before


@pytest.mark.parametrize(
    "flags",
    [
        "--nonsense",
        "--smooth",
        "--smooth 30",
        "--smooth 3.5",
        "--percentile 101",
        "--percentile nan",
        "--percentile 90,90",
        "--percentile 90,",
        "--percentile 95 --cold",
        "--baseline 2020:1991",
        "--baseline 1991",
        "--baseline 1:9999",
        "--days 13-01:13-05",
        "--days 04-31:05-01",
        "--days june",
        "--half-window -1",
        "--half-window 100000",
        "--method nearest",
        "--min-samples 0",
        "--preset other",
        "--layout mcc2026",
        "--region 1,2,3",
        "--region 0,10,20,10",
        "--point 10,100",
        "--point 1,1 --area-mean",
        "--ice ice:0",
        "--compress 10",
        "--threads 0",
        "--memory lots",
        "--backend fpga",
        "--isa mmx",
    ],
)
def test_wrong_usage(refusal, files, flags):
    assert flags.split()[0].strip("-") in refusal("in", *flags.split(), code=2)


def test_an_incomplete_command(seaheat, files):
    assert "-o OUTPUT" in seaheat("climatology", "in", code=2).stderr
    assert "usage" in seaheat("climatology", "-o", "out.nc", code=2).stderr
    assert "not a command" in seaheat("climate", code=2).stderr


@pytest.mark.parametrize("limit", [100, 5000, 1000000])
def test_a_write_that_fails(refusal, files, limit):
    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert "out.nc: cannot write: File too large" in refusal("in", preexec_fn=restrict)


@pytest.mark.parametrize(("size", "flags"), [("1m", []), ("200k", ["--compress", "1"])])
def test_a_full_disk(tmp_path, files, size, flags):
    """Only the plain file is refused before the work."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot mount a small disk")
    script = f"""mkdir disk && mount -t tmpfs -o size={size} none disk && echo older >disk/out.nc
        "$SEAHEAT" climatology in --days 01-01:08-31 -q -o disk/out.nc "$@"
        echo $? $(ls -A disk) $(cat disk/out.nc)"""
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *flags]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "1 out.nc older\n"
    assert "disk/out.nc" in result.stderr and "free some space" in result.stderr


def test_only_its_own_files_are_replaced_in_a_folder(seaheat, tmp_path, files):
    (tmp_path / "out").mkdir()
    for name in ("0601.nc", "notes.txt"):
        (tmp_path / "out" / name).write_bytes(OLDER)
    job = ["climatology", "in", "--preset", "mcc2026", "--baseline", "2001:2001", "-o", "out/"]
    corrupt_last_chunk(files[4])
    seaheat(*job, code=1)
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [OLDER] * 2
    seaheat(*job, "--skip-bad-files")
    assert len(list((tmp_path / "out").iterdir())) == 93
    assert (
        (tmp_path / "out/notes.txt").read_bytes()
        == OLDER
        != (tmp_path / "out/0601.nc").read_bytes()
    )


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_the_older_output(seaheat, tmp_path, ending):
    days = archives.days_from((2001, 1, 1), 730)
    archives.write(tmp_path / "in.nc", days, archives.temperatures(days, (30, 100)))
    (tmp_path / "out.nc").write_bytes(OLDER)
    slow = ["--backend", "reference", "--half-window", "365", "--threads", "1"]
    command = [os.environ["SEAHEAT"], "climatology", "in.nc", "-o", "out.nc", *slow]
    with subprocess.Popen(command, cwd=tmp_path) as running:
        while not (tmp_path / ".out.nc.partial/output").exists() and running.poll() is None:
            time.sleep(0.01)
        running.send_signal(signal.SIGSTOP)
        assert "another run" in seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr
        running.send_signal(ending)
        running.send_signal(signal.SIGCONT)
    assert running.returncode == -ending
    assert (tmp_path / "out.nc").read_bytes() == OLDER
    assert (tmp_path / ".out.nc.partial").exists() == (ending == signal.SIGKILL)
    seaheat("climatology", "in.nc", "-o", "out.nc")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.nc", "out.nc"]


def test_inspect(seaheat, tmp_path, files):
    for absent in (2, 5, 6):
        files[absent].unlink()
    archives.write(files[9], DAYS[9:], VALUES[9:], attributes={"units": '<"m">'})
    found = json.loads(seaheat("inspect", "in", "--json").stdout)
    assert (found["variable"], found["units"], found["shape"]) == ("sst", "degC", [20, 30])
    assert (found["first_date"], found["last_date"], found["days"]) == (
        "2001-06-01",
        "2001-06-09",
        6,
    )
    assert found["absent_days"] == ["2001-06-03", "2001-06-06:2001-06-07"]
    assert found["storage"] == ["chunks of 1 x 10 x 10, shuffle, deflate"]
    assert found["reader"] == "direct" and '<"m">' in found["problems"][0]
    assert "2001-06-06:2001-06-07" in seaheat("inspect", "in").stdout


def test_files_at_different_depths(refusal, tmp_path):
    for day, depth in ((0, 0.5), (1, 100.0)):
        options = {
            "dimensions": ("time", "depth", "lat", "lon"),
            "others": [("depth", ["depth"], [depth])],
        }
        archives.write(tmp_path / f"in/{day}.nc", [DAYS[day]], VALUES[None, :1], **options)
    assert "level lies at 100, but at 0.5" in refusal("in")


def test_a_stray_file_does_not_displace_the_archive(seaheat, refusal, tmp_path):
    archives.write_daily(tmp_path / "in", DAYS, VALUES, name="data")
    archives.write(tmp_path / "in/buoy.nc", DAYS, VALUES)
    assert "choose with --var" in refusal("in")
    assert (
        "passing over in/buoy.nc"
        in seaheat("climatology", "in", "--var", "data", "-q", "-o", "x.nc").stderr
    )
    found = json.loads(seaheat("inspect", "in", "--var", "data", "--json").stdout)
    assert found["other_files"] == ["in/buoy.nc"]


def test_sub_daily_steps_that_do_not_add_up(refusal, tmp_path):
    days = archives.days_from((2001, 6, 1), 30)
    for day in days:
        hours = [0, 6, 12] if day == days[14] else [0, 12]
        path = tmp_path / "in/{}{:02}{:02}.nc".format(*day)
        archives.write(path, [day] * len(hours), VALUES[: len(hours)], hours=hours)
    flags = ["--smooth", 0, "--half-window", 0, "--days"]
    assert "--daily-mean" in refusal("in", *flags, "06-05:06-05")
