"""Finding MPI, among mocks of installations that cannot work."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

MODULE = Path(__file__).resolve().parents[2] / "cmake/Mpi.cmake"
pytestmark = pytest.mark.unsanitized


def configure(folder, *options, **programs):
    """Returns the exit code and the messages. `programs` come first on the PATH."""
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    (folder / "CMakeLists.txt").write_text(
        f'cmake_minimum_required(VERSION 3.18)\nproject(mock C)\ninclude("{MODULE}")\n'
    )
    result = subprocess.run(
        ["cmake", "-S", folder, "-B", folder / "build", *options],
        env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    return result.returncode, " ".join((result.stdout + result.stderr).split())


def test_an_mpi_without_its_headers_is_passed_over(tmp_path):
    code, messages = configure(tmp_path, mpicc=f"echo gcc -I{tmp_path}/absent -lm")
    assert code == 0 and f"lacks its headers in {tmp_path}/absent" in messages


@pytest.mark.parametrize(("version", "is_refused"), [(5, True), (15, False)])
def test_a_second_version_of_hwloc_is_refused(tmp_path, version, is_refused):
    if not shutil.which(os.environ["SEAHEAT"] + "-mpi"):
        pytest.skip("seaheat-mpi was not built")
    code, messages = configure(
        tmp_path,
        f"-DHWLOC_LINK_LIBRARIES={tmp_path}/libhwloc.so.{version}.7.1",
        ldd="echo 'libhwloc.so.15 => /site/lib/libhwloc.so.15'",
    )
    assert (code != 0) == ("The MPI needs libhwloc.so.15" in messages) == is_refused
