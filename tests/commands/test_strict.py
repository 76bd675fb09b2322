"""--strict: any warning fails the job, and no output appears."""

import archives
import numpy as np
import pytest
from running import run

DAYS = archives.days_from((1991, 1, 1), 10958)
JOBS = [
    ("climatology", "-o", "out.nc"),
    ("detect", "--events", "events.csv", "--annual", "annual.nc"),
]


@pytest.fixture
def values():
    return archives.temperatures(DAYS, (1, 2))


@pytest.mark.parametrize("job", JOBS)
def test_a_job_without_warnings_passes(seaheat, tmp_path, report, values, job):
    archives.write(tmp_path / "in.nc", DAYS, values)
    seaheat(*job, "in.nc", "--strict", "--report", "report.json")
    assert report()["warnings"] == 0 and (tmp_path / job[-1]).exists()


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("flags", [(), ("--resume",), ("--quiet",)])
def test_a_warning_that_only_reading_brings(seaheat, tmp_path, report, values, job, flags):
    values[-1, 0, 1] = -999
    archives.write(tmp_path / "in.nc", DAYS, values)
    message = seaheat(*job, "in.nc", "--strict", *flags, code=1).stderr.splitlines()[-1]
    assert "--strict" in message and "-999" in message
    assert [path.name for path in tmp_path.iterdir()] == ["in.nc"]
    seaheat(*job, "in.nc", "--report", "report.json")
    assert report()["warnings"] == 1


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_an_earlier_output_stays(seaheat, tmp_path, values, flags):
    archives.write(tmp_path / "in.nc", DAYS[:50] + DAYS[51:], np.delete(values, 50, 0))
    (tmp_path / "out.nc").write_text("earlier")
    assert "1 day is absent" in seaheat(*JOBS[0], "in.nc", "--strict", *flags, code=1).stderr
    assert (tmp_path / "out.nc").read_text() == "earlier"


@pytest.mark.unsanitized
def test_ranks_fail_together_for_what_one_has_read(tmp_path, values):
    values[-1, 0, 1] = -999
    archives.write(tmp_path / "in.nc", DAYS, values)
    messages = run(tmp_path / "out", (*JOBS[0], "../in.nc", "--strict"), 2, code=1)
    assert "--strict" in messages[-1]
    assert not list((tmp_path / "out").iterdir())
