"""Detection near freezing, and where the threshold is all but the mean."""

import archives
import netCDF4
import numpy as np
import pytest
from event_oracle import read_csv, read_netcdf
from test_detect import calm, spans

SCALES = {"degC": (1, 0), "K": (1, 273.15), "degF": (1.8, 32)}


@pytest.fixture
def against(seaheat, tmp_path):
    """Detects spells of ten days, in water that has always been at `usual`. Gives the levels of
    those that are events, in degrees Celsius, with their categories."""

    def run(usual, levels, *flags, units="degC", name="sst"):
        days, _ = calm(4)
        values = np.full(len(days), float(usual))
        for i, level in enumerate(levels):
            values[1200 + 20 * i : 1210 + 20 * i] = level
        factor, zero = SCALES[units]
        values = values * factor + zero
        archives.write(tmp_path / "in.nc", days, values, ["time"], {"units": units}, name)
        outputs = ("--events", "events.nc", "--daily", "daily.csv")
        seaheat("detect", "in.nc", "--baseline", "2000:2002", *outputs, *flags)
        events = read_netcdf(tmp_path / "events.nc")
        peaks = ((events["intensity_max_absolute"] - zero) / factor).round(7)
        return dict(zip(peaks, events["category"], strict=True))

    return run


@pytest.mark.parametrize("units", SCALES)
def test_warmth_under_ice_is_measured_in_margins(against, tmp_path, units):
    found = against(-1.8, [-1.7, -1.56, -1.54, -1.29, -0.7], units=units)
    assert found == {-1.54: 1, -1.29: 2, -0.7: 4}
    daily = read_csv(tmp_path / "daily.csv")
    np.testing.assert_allclose(daily["threshold"] - daily["mean"], 0.25 * SCALES[units][0], 1e-5)


@pytest.mark.parametrize("units", SCALES)
def test_the_margin_ends_at_half_a_degree(against, units):
    assert against(0.49, [0.6], units=units) == {}
    assert against(0.51, [0.6], units=units) == {0.6: 0}


@pytest.mark.parametrize("units", SCALES)
def test_frozen_water_is_never_cold(against, units):
    levels = [-1.2, -1.3, -1.69, -1.7, -1.8]
    assert against(-1, levels, "--cold", units=units) == {-1.3: 1, -1.69: 2}


def test_the_margin_can_be_set_or_turned_off(against, tmp_path):
    assert against(-1.8, [-1.4, -1.2], "--ice-margin", 0.5) == {-1.2: 1}
    with netCDF4.Dataset(tmp_path / "events.nc") as file:
        assert file.ice_margin == 0.5
    assert against(-1.8, [-1.7], "--ice-margin", 0) == {-1.7: 0}
    assert against(-1, [-1.8], "--cold", "--ice-margin", 0) == {-1.8: 0}


def test_an_anomaly_does_not_freeze(against, tmp_path):
    assert against(0, [-0.1, -2], "--cold", "--var", "ssta", name="ssta") == {-0.1: 0, -2: 0}
    with netCDF4.Dataset(tmp_path / "events.nc") as file:
        assert file.ice_margin == 0


@pytest.mark.parametrize("sign", [1, -1])
def test_a_day_without_a_class_must_be_beyond_rounding(against, tmp_path, sign):
    barely, clearly = (round(10 + sign * excess, 7) for excess in (9e-6, 11e-6))
    assert against(10, [barely, clearly], "--percentile", 50 + 40 * sign) == {clearly: 0}
    assert read_csv(tmp_path / "daily.csv")["category"].sum() == 10


def test_constant_cells_stay_quiet_in_another_type(seaheat, tmp_path):
    days, _ = calm(2)
    stored = np.tile(np.arange(100, 3000, 41, dtype="i2"), (len(days), 1, 1))
    scale = np.float32(0.01)
    archives.write(tmp_path / "packed.nc", days, stored, attributes={"scale_factor": scale})
    archives.write(tmp_path / "floats.nc", days, stored * scale)
    seaheat("climatology", "packed.nc", "-o", "saved.nc", "--percentile", "90,10")
    for percentile in (90, 10):
        job = ("detect", "floats.nc", "--climatology", "saved.nc", "--percentile", percentile)
        seaheat(*job, "--events", "events.nc")
        assert spans(read_netcdf(tmp_path / "events.nc")) == []


def test_floats_that_came_from_kelvin_keep_its_slack(seaheat, tmp_path):
    days, _ = calm(2)
    kelvin = np.tile(np.arange(275, 285, 0.37, dtype="f4"), (len(days), 1, 1))
    celsius = kelvin - np.float32(273.15)
    celsius[100:110, 0, 0] += 0.001
    archives.write(tmp_path / "kelvin.nc", days, kelvin, attributes={"units": "K"})
    archives.write(tmp_path / "celsius.nc", days, celsius)
    seaheat("climatology", "kelvin.nc", "-o", "saved.nc")
    seaheat("detect", "celsius.nc", "--climatology", "saved.nc", "--events", "events.nc")
    assert spans(read_netcdf(tmp_path / "events.nc")) == [(days[100], days[109])]


def test_floats_that_came_from_fahrenheit_keep_its_slack(seaheat, tmp_path):
    days, _ = calm(2)
    celsius = np.tile(np.arange(0.51, 0.9, 0.01), (len(days), 1, 1))
    fahrenheit = (1.8 * celsius + 32).astype("f4")
    archives.write(tmp_path / "fahrenheit.nc", days, fahrenheit, attributes={"units": "degF"})
    archives.write(tmp_path / "celsius.nc", days, celsius)
    seaheat("climatology", "fahrenheit.nc", "-o", "saved.nc")
    seaheat("detect", "celsius.nc", "--climatology", "saved.nc", "--events", "events.nc")
    assert spans(read_netcdf(tmp_path / "events.nc")) == []


@pytest.mark.parametrize("margin", [-0.1, 11])
def test_a_margin_out_of_range_is_refused(seaheat, margin):
    refusal = seaheat("detect", "in.nc", "--events", "e.nc", f"--ice-margin={margin}", code=2)
    assert "--ice-margin" in refusal.stderr
