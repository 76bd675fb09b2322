"""The cube of sea cells: what it puts aside, and the curves made from it."""

import re
import subprocess

import archives
import numpy as np
import pytest
from running import stored_values

DAYS = archives.days_from((2000, 1, 1), 1700)  # enough that the land is sought


@pytest.fixture
def values(tmp_path):
    """Those of in.nc, whose fields are compressed whole."""
    values = archives.wandering(np.random.default_rng(5), len(DAYS), (20, 150))
    values[:, :5] = np.nan
    archives.write(
        tmp_path / "in.nc", DAYS, values, zlib=True, complevel=1, chunksizes=(1, 20, 150)
    )
    return values


@pytest.mark.unsanitized
def test_days_that_the_memory_has_no_room_for_wait_in_scratch(
    seaheat, least_memory, tmp_path, report, values
):
    job = ("detect", "in.nc", "--threads", 2, "--report", "report.json")
    seaheat(*job, "--annual", "roomy.nc")
    tight = (*job, "--annual", "tight.nc")
    limit = least_memory(*tight) + 8
    tight += ("--memory", f"{limit}M")
    batch = re.search(r"1 tile .* batches of (\d+) days", seaheat(*tight, "--dry-run").stdout)
    assert int(batch[1]) < len(DAYS) / 2
    seaheat(*tight)
    assert report()["peak_memory_bytes"] <= limit * 2**20
    assert 0 < report()["scratch_bytes"] < values.nbytes
    assert stored_values(tmp_path / "tight.nc") == stored_values(tmp_path / "roomy.nc")


@pytest.mark.unsanitized
def test_days_in_scratch_leave_room_for_the_outputs(
    seaheat, least_memory, tmp_path, report, values
):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot mount a small disk")
    (tmp_path / "disk").mkdir()
    job = ("detect", "in.nc", "--daily=disk/d.nc", "--threads=2", "--report=report.json")
    job += (f"--memory={least_memory(*job) + 8}M",)
    seaheat(*job)
    size = report()["bytes_written"] + report()["scratch_bytes"] // 2
    assert 0 < report()["scratch_bytes"] < size
    script = f'mount -t tmpfs -o size={size} none disk && "$SEAHEAT" "$@" && cp disk/d.nc .'
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *job]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and "lacks room" in result.stderr, result.stderr
    assert stored_values(tmp_path / "d.nc") == stored_values(tmp_path / "disk/d.nc")


@pytest.mark.parametrize(
    "flags",
    [
        ("--float32", "--compress", 1),
        ("--leap-day", "omit", "--cold", "--baseline", "2001:2002", "--edges", "baseline"),
        ("--days", "12-01:03-10", "--smooth", 0, "--backend", "reference"),
    ],
)
def test_the_kept_climatology_is_that_of_the_other_command(seaheat, tmp_path, flags):
    values = archives.wandering(np.random.default_rng(6), len(DAYS), (3, 30))
    values[:, 0, :7] = np.nan
    archives.write(tmp_path / "in.nc", DAYS, values)
    seaheat("climatology", "in.nc", "-o", "alone.nc", *flags)
    seaheat("detect", "in.nc", "--annual", "a.nc", "--save-climatology", "kept.nc", *flags)
    assert stored_values(tmp_path / "kept.nc") == stored_values(tmp_path / "alone.nc")
    seaheat("detect", "in.nc", "--annual", "b.nc", "--climatology", "kept.nc")
    if "--float32" not in flags:
        assert stored_values(tmp_path / "a.nc") == stored_values(tmp_path / "b.nc")
