"""One short series written as a table, and fixtures that show what is read of it.

It has no assertions, so PYTEST_DONT_REWRITE.
"""

import csv
import datetime
import json

import pytest

START = datetime.datetime(2019, 12, 10)
DAYS = [START + datetime.timedelta(days) for days in range(40)]
VALUES = [12 + (7 * index % 23) / 4 for index in range(40)]
EXPECTED = {f"{day:%Y-%m-%d}": value for day, value in zip(DAYS, VALUES)}


def table(heading, row, part=slice(None)):
    """`row` is a format for a date and a value, or a function of them."""
    spell = row.format if isinstance(row, str) else row
    return "\n".join([heading, *map(spell, DAYS[part], VALUES[part])]) + "\n"


def clean(part=slice(None)):
    return table("date,sst", "{:%F},{}", part)


def by_the_hour(heading, row, hours=range(0, 24, 6)):
    """Readings that scatter evenly about each day's value."""

    def rows(day, value):
        return "\n".join(
            row.format(day + datetime.timedelta(hours=hour), value + index - (len(hours) - 1) / 2)
            for index, hour in enumerate(hours)
        )

    return table(heading, rows)


@pytest.fixture
def save(tmp_path):
    def write(*texts):
        names = [f"part{index}.txt" for index in range(len(texts))]
        for name, text in zip(names, texts):
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return names

    return write


@pytest.fixture
def read(seaheat, save, tmp_path):
    """The days that have a value, from one text or from a list of them."""

    def run(texts, *flags):
        paths = save(*texts) if isinstance(texts, list) else save(texts)
        seaheat("detect", *paths, *flags, "--min-samples", 1, "--daily", "daily.csv")
        rows = csv.DictReader((tmp_path / "daily.csv").read_text().splitlines())
        return {row["date"]: float(row["value"]) for row in rows if row["value"]}

    return run


@pytest.fixture
def refusal(seaheat, save):
    def run(texts, *flags):
        paths = save(*texts) if isinstance(texts, list) else save(texts)
        return seaheat("climatology", *paths, *flags, "-o", "out.nc", code=1).stderr

    return run


@pytest.fixture
def facts(seaheat, save):
    return lambda text, *flags: json.loads(seaheat("inspect", *save(text), "--json", *flags).stdout)


def without(*indices):
    return {day: value for i, (day, value) in enumerate(EXPECTED.items()) if i not in indices}
