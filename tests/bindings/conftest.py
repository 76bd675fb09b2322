import os
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from archives import days_from, temperatures, write


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore::seaheat.SeaheatWarning")


@pytest.fixture
def build():
    return Path(os.environ["BUILD"])


@pytest.fixture
def fortran():
    if "FC" not in os.environ:
        pytest.skip("no Fortran compiler")
    return os.environ["FC"]


@pytest.fixture(scope="session")
def path(tmp_path_factory):
    """Four years of 3 by 4 cells, of which one is land."""
    days = days_from((2001, 1, 1), 1461)
    values = temperatures(days) + 4 * np.sin(np.arange(len(days)) / 7)[:, None, None]
    values[:, 1, 2] = np.nan
    return write(tmp_path_factory.mktemp("input") / "sst.nc", days, values)


@pytest.fixture
def sst(path):
    return xr.load_dataset(path).sst
