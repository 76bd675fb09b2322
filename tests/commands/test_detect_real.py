"""Detection on real records, against the results of the marineHeatWaves module."""

import archives
import numpy as np
import pytest
from event_oracle import assert_columns, read_csv, read_output

BASELINE = ("--baseline", "1983:2012")


@pytest.fixture(params=["netcdf", "csv"])
def western_australia(request, shared, tmp_path):
    path = shared / "data/series/sst_WA.csv"
    if request.param == "csv":
        return path
    table = read_csv(path)
    days = [tuple(map(int, text.split("-"))) for text in table["t"]]
    return archives.write(tmp_path / "wa.nc", days, table["temp"], dimensions=["time"])


@pytest.mark.parametrize(
    ("flags", "name", "count"), [((), "heatwaves", 75), (("--cold",), "cold_spells", 94)]
)
def test_every_event_of_a_series(seaheat, tmp_path, shared, western_australia, flags, name, count):
    seaheat("detect", western_australia, *BASELINE, *flags, "--events", "events.csv")
    expected = read_csv(shared / f"expected/sst_WA_{name}.csv")
    assert len(expected["cell"]) == count
    assert_columns(read_csv(tmp_path / "events.csv"), expected)


def test_the_years_and_trends_of_a_series(seaheat, tmp_path, shared, western_australia):
    seaheat("detect", western_australia, *BASELINE, "--annual", "years.csv")
    ours = {"intensity_max": "event_intensity_max"}  # that module credits the year of the start
    expected = read_csv(shared / "expected/sst_WA_annual.csv")
    expected = {ours.get(name, name): values for name, values in expected.items()}
    assert_columns(read_csv(tmp_path / "years.csv"), expected)
    trends = read_csv(shared / "expected/sst_WA_trends.csv")
    expected = {
        f"{ours.get(metric, metric)}_{column}": np.array([trends[column][i]])
        for i, metric in enumerate(trends["metric"])
        for column in ("trend", "trend_ci95")
    }
    assert_columns(read_csv(tmp_path / "years_trends.csv"), expected, atol=1e-8)


@pytest.mark.parametrize(("output", "is_saved"), [("events.csv", False), ("events.nc", True)])
def test_every_event_of_a_grid(seaheat, tmp_path, shared, output, is_saved):
    path = shared / "data/long/tasmania_oisst_1982-2016.nc"
    if is_saved:
        seaheat("climatology", path, *BASELINE, "-o", "saved.nc")
    flags = ("--climatology", "saved.nc") if is_saved else BASELINE
    assert "7699 heatwaves" in seaheat("detect", path, *flags, "--events", output).stderr
    expected = read_csv(shared / "expected/tasmania_heatwaves.csv")
    assert_columns(read_output(tmp_path / output), expected)
