import os
import subprocess
from pathlib import Path

import pytest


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
        return result

    return run


@pytest.fixture
def shared():
    """The folder of real files and reference results."""
    folder = Path(os.environ["SEAHEAT_SHARED_DATA"]).resolve()
    if not (folder / "data").is_dir():
        pytest.skip(f"no real files in {folder}")
    return folder
