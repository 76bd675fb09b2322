"""A program that goes on after a failed write keeps no file open, and ends as it should."""

import subprocess
import sys

import pytest

PROGRAM = """
import gc, os, resource, sys
import seaheat

def attempt(compress):
    seaheat.climatology(sys.argv[1], output="disk/out.nc", compress=compress)

def open_files():
    gc.collect()
    return len(os.listdir("/proc/self/fd"))

attempt(0)
os.remove("disk/out.nc")
before, failures = open_files(), 0
for room in (200, 5000, 16_000, 60_000, 115_000, 130_000, 160_000, 190_000):
    leave(room)
    for compress in (0, 1):
        try:
            attempt(compress)
            os.remove("disk/out.nc")
        except seaheat.OutputError as error:
            assert sys.argv[2] in str(error), error
            failures += 1
        assert open_files() == before and not os.listdir("disk"), room
leave(10**7)
attempt(1)
assert failures >= 8
"""
LIMIT = """
def leave(room):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
"""
DISK = """
def leave(room):
    assert os.system(f"mount -o remount,size={room} disk") == 0
"""


@pytest.mark.parametrize("is_mounted", [False, True])
def test_a_caller_survives_a_failed_write(tmp_path, path, is_mounted):
    (tmp_path / "disk").mkdir()
    command = [sys.executable, "-c", LIMIT + PROGRAM, path, "File too large"]
    if is_mounted:
        if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
            pytest.skip("cannot mount a small disk")
        start = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none disk && exec "$@"', "sh"]
        command = [*start, sys.executable, "-c", DISK + PROGRAM, path, "free some space"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and "HDF5" not in result.stderr, result.stderr
