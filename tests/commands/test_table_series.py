"""Tables as one series: in several files, within a memory limit, and drawn."""

import gzip
import json
import re

import numpy as np
import pytest
from table_text import EXPECTED, clean, table

pytest_plugins = ["table_text"]

# ---- Several files

LATE = slice(15, None)
PARTS = {
    "overlapping": clean(LATE),
    "all of it again": clean(),
    "other columns": table("WTMP;Time;SAL", "{1};{0:%d.%m.%Y} 12:00;35", LATE),
    "kelvin": table("date,sst [K]", lambda day, x: f"{day:%F},{x + 273.15}", LATE),
    "kelvin unsaid": table("date,sst", lambda day, x: f"{day:%F},{x + 273.15}", LATE),
    "fahrenheit": table("date,sst_degF", lambda day, x: f"{day:%F},{32 + 1.8 * x}", LATE),
    "gaps where the other has values": clean(LATE) + "2019-12-11,NA\n2019-12-12,-999\n",
}


@pytest.mark.parametrize("second", PARTS)
def test_parts_make_one_series(read, second):
    first = table("date,sst (degC)", "{:%F},{}", slice(20))
    assert read([first, PARTS[second]]) == pytest.approx(EXPECTED, abs=1e-6)


def test_a_part_takes_the_date_order_of_the_others(read):
    parts = [slice(22, 30), slice(30, None), slice(22)]
    assert read([table("date,sst", "{:%d/%m/%Y},{}", part) for part in parts]) == EXPECTED


@pytest.mark.parametrize(
    "second, words",
    [
        ("date,sst\n2019-12-11,20\n", ["part1.txt: line 2", "line 3 of part0.txt", "2019-12-11"]),
        ("date,site,sst\n2021-01-01,South,20\n", ["South", "North", "one place"]),
        ("date,sst (degF)\n2021-01-01,45\n", ["degree_F", "not given"]),
    ],
)
def test_parts_that_disagree_are_refused(refusal, second, words):
    message = refusal([table("date,site,sst", "{:%F},North,{}"), second])
    assert all(word in message for word in words), message


def test_a_folder_of_tables(seaheat, save, tmp_path):
    save(clean(slice(20)), clean(LATE))
    (tmp_path / "README").write_text("Daily readings, by date and time.\nUpdated 2021-05-01\n")
    outputs = ("--daily", "daily.csv", "--events", "events.csv", "--annual", "annual.csv")
    seaheat("detect", ".", *outputs)
    seaheat("detect", ".", "--daily", "daily.nc", "--events", "events.nc", "--annual", "annual.nc")
    for name in "curves.csv", "curves.nc":
        seaheat("climatology", ".", "-o", name)
    found = json.loads(seaheat("inspect", ".", "--json").stdout)
    assert (found["files"], found["days"], found["other_files"]) == (2, 40, [])
    assert "never overwritten" in seaheat("climatology", ".", "-o", "part1.txt", code=1).stderr

    (tmp_path / "part2.txt").write_text("<html>Not found</html>")
    assert "part2.txt" in seaheat("climatology", ".", "-o", "curves.nc", code=1).stderr
    seaheat("climatology", ".", "-o", "curves.nc", "--skip-bad-files")
    (tmp_path / "part2.txt.gz").write_bytes(gzip.compress(clean().encode()))
    assert "unpack it" in seaheat("inspect", ".", code=1).stderr


# ---- Memory


def test_the_memory_that_a_refusal_names_is_enough(seaheat, report, request, tmp_path):
    if request.config.getoption("--sanitized"):
        pytest.skip("a sanitizer keeps freed memory")
    stamps = np.datetime64("2000-01-01T00:00") + 10 * np.arange(400_000)
    (tmp_path / "a.csv").write_text("time,sst\n" + ",15\n".join(stamps.astype(str)) + ",15\n")
    job = ("detect", "a.csv", "--daily-mean", "--events", "e.csv", "--report", "report.json")
    needed = re.search(r"--memory (\d+)M", seaheat(*job, "--memory", "40M", code=1).stderr)
    seaheat(*job, "--memory", needed[1] + "M")
    assert report()["peak_memory_bytes"] <= int(needed[1]) << 20


# ---- Pictures


@pytest.mark.parametrize(
    "days",
    [
        ("2020-02-28", "2020-03-01"),
        ("2019-02-29", "2019-03-01"),
        ("2019-01-30", "2019-02-01"),
        ("1582-10-09", "1582-10-10"),
    ],
)
def test_a_daily_table_is_drawn_on_its_own_calendar(seaheat, tmp_path, days):
    rows = [f"{day},15,14,16,1,0,0\n" for day in days]
    names = "date,value,mean,threshold,anomaly,category,event\n"
    (tmp_path / "daily.csv").write_text(names + "".join(rows))
    seaheat("plot", "daily.csv", "-o", "days.svg")
    (tmp_path / "daily.csv").write_text(names + "".join(reversed(rows)))
    assert "line " in seaheat("plot", "daily.csv", "-o", "days.svg", code=1).stderr
