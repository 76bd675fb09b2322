import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import oracle
import pytest
import running


def pytest_addoption(parser):
    parser.addoption("--sanitized", action="store_true", help="the command is many times slower")
    parser.addoption("--without-cairo", action="store_true", help="the command cannot draw")


def pytest_configure(config):
    config.addinivalue_line("markers", "unsanitized: too slow there, or needs exact memory")


def pytest_collection_modifyitems(config, items):
    """Under a sanitizer, runs every third case of each test that can run there."""
    if not config.getoption("sanitized"):
        return
    seen = Counter()
    for item in items:
        if seen[item.originalname] % 3 or item.get_closest_marker("unsanitized"):
            item.add_marker(pytest.mark.skip("left to the plain build"))
        seen[item.originalname] += 1


@pytest.fixture
def seaheat(tmp_path):
    """Runs the command in a scratch folder, and checks its exit code."""

    def run(*arguments, code=0, **options):
        result = subprocess.run(
            [os.environ["SEAHEAT"], *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert result.returncode == code, result.stderr
        if "SEAHEAT_NETCDF_LOGS" in os.environ:
            result.stderr = re.sub(
                r"HDF5-DIAG: .*\n(.*\n)*?    minor: .*\n(?!  #)", "", result.stderr
            )
        return result

    return run


@pytest.fixture
def cairo(request):
    """The build says whether it lacks cairo, so that no failure of the command can cause a skip."""
    if request.config.getoption("without_cairo"):
        pytest.skip("built without cairo")


@pytest.fixture
def disk(tmp_path, monkeypatch):
    return running.Disk(tmp_path, monkeypatch)


@pytest.fixture
def days_read(seaheat, tmp_path):
    """The input as the product reads it: without window or smoothing, one year is its own mean."""

    def run(*arguments, days="02-20:03-11", **options):
        flags = ["--half-window", 0, "--smooth", 0, "--leap-day", "omit", "--days", days]
        run.messages = seaheat("climatology", *arguments, *flags, "-o", "out.nc", **options).stderr
        return oracle.load(tmp_path / "out.nc")[1][:, 0]

    return run


@pytest.fixture
def report(tmp_path):
    """Reads the scratch folder's report.json, as it is at each call."""
    return lambda: json.loads((tmp_path / "report.json").read_text())


@pytest.fixture
def least_memory(seaheat, request):
    """In mebibytes, as a refusal says. A sanitizer keeps more, and unevenly."""

    def ask(*job):
        refusal = seaheat(*job, "--memory", "1M", code=1).stderr
        least = int(re.search(r"needs at least --memory (\d+)M", refusal)[1])
        return least + 100 * request.config.getoption("sanitized")

    return ask


@pytest.fixture
def shared():
    """The folder of real files and reference results."""
    folder = Path(os.environ["SEAHEAT_SHARED_DATA"]).resolve()
    if not (folder / "data").is_dir():
        pytest.skip(f"no real files in {folder}")
    return folder
