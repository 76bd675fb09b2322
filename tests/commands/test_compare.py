import os
import re
import subprocess

import netCDF4
import numpy as np
import pytest

LATITUDES = np.array([40.1, 20.1, 0.1, -20.1])
LONGITUDES = np.array([10.0, 100.0, 190.0, 280.0])
GRID = {"lat": LATITUDES, "lon": LONGITUDES}
DAYS = ["0228", "0301", "0302"]
SLOTS = [59, 61, 62]


def curves(shape=(3, 4, 4)):
    """A mean with one land cell, where there is room for it. The threshold is 1 higher."""
    values = np.random.default_rng(1).uniform(0, 30, shape)
    if values[0].size > 1:
        values.reshape(len(values), -1)[:, 1] = np.nan
    return values


def write_cf(path, mean, axes=GRID, slots=SLOTS, calendar="standard", units="degC", **choices):
    thresholds = choices.pop("thresholds", {"threshold": (90, mean + 1)})
    kind = choices.pop("kind", "f8")
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("time", len(slots))
        time = file.createVariable("time", "f8", "time")
        time.setncatts({"units": "days since 1992-01-01", "calendar": calendar})
        time[:] = np.array(slots) - 0.5
        file.createVariable("slot", "i4", "time")[:] = slots
        for name, values in axes.items():
            file.createDimension(name, len(values))
            is_text = values.dtype.kind == "U"
            file.createVariable(name, str if is_text else kind, name)[:] = values
        dimensions = ("time", *axes)
        for name, (percentile, values) in {"mean": (None, mean), **thresholds}.items():
            variable = file.createVariable(name, kind, dimensions, fill_value=np.nan, **choices)
            variable.units = units
            variable[:] = values
            if percentile:
                variable.percentile = float(percentile)
        file.createVariable("samples", "i4", dimensions)[:] = np.where(np.isnan(mean), 0, 330)


def write_mcc2026(folder, mean, days=DAYS, latitudes=LATITUDES):
    folder.mkdir(exist_ok=True)
    for day, values in zip(days, mean, strict=True):
        with netCDF4.Dataset(folder / f"{day}.nc", "w") as file:
            for name, axis in (("Lat", latitudes), ("Lon", LONGITUDES)):
                file.createDimension(name, len(axis))
                file.createVariable(name, "f8", name)[:] = axis
            file.createDimension("Day", 1)
            file.createVariable("dayofyear", "f8", "Day")[:] = 1
            file.createVariable("Climmean", "f8", ("Lat", "Lon"))[:] = values
            file.createVariable("P90_sst", "f8", ("Lat", "Lon"))[:] = values + 1


def figures(output):
    """RMSE, daily mean, daily worst and largest difference of the first variable."""
    pattern = r"RMSE +(\S+)\n.*mean (\S+), worst (\S+).*\n.*difference +(\S+)"
    return [float(number) for number in re.search(pattern, output).groups()]


@pytest.fixture
def base(tmp_path):
    """The values of a.nc."""
    write_cf(tmp_path / "a.nc", curves())
    return curves()


def test_figures_are_those_of_numpy(seaheat, tmp_path):
    axes = {"lat": np.linspace(-89, 89, 500), "lon": np.linspace(0, 359, 700)}
    first = curves((3, 500, 700))
    first[0, :200] = np.nan
    change = np.random.default_rng(2).normal(size=first.shape) * [[[0.1]], [[0.3]], [[0.2]]]
    change[2, 499, 699] = -7
    second = first + change
    write_cf(tmp_path / "a.nc", first, axes)
    turned = {"lon": axes["lon"], "lat": axes["lat"][::-1]}
    write_cf(tmp_path / "b.nc", second[:, ::-1].transpose(0, 2, 1), turned)

    output = seaheat("compare", "a.nc", "b.nc", code=1).stdout
    squares = (first - second) ** 2
    daily = np.sqrt(np.nanmean(squares, axis=(1, 2)))
    expected = [np.sqrt(np.nanmean(squares)), daily.mean(), daily.max(), 7]
    assert figures(output) == pytest.approx(expected, rel=1e-5)
    assert re.search(r"worst \S+ on 03-01", output)
    assert "7 on 03-02 at lat 89, lon 359" in output
    assert seaheat("compare", "a.nc", "b.nc", "--threads", 1, code=1).stdout == output


def test_both_layouts_of_one_job_agree(seaheat):
    summer = ("--years", "2001:2003", "--days", "05-27:09-05")
    seaheat("synth", "in", "--like", "oisst", "--grid", "18x36", *summer)
    job = ("climatology", "in", "--preset", "mcc2026", "--baseline", "2001:2003")
    seaheat(*job, "-o", "days")
    seaheat(*job, "--layout", "cf", "-o", "exact.nc")
    seaheat(*job, "--layout", "cf", "--float32", "--compress", 1, "-o", "small.nc")
    assert "92 days of 648 cells" in seaheat("compare", "days", "exact.nc", "--common").stdout
    seaheat("compare", "days", "small.nc", "--common", code=1)
    seaheat("compare", "days", "small.nc", "--common", "--tolerance", 4e-6)


def test_the_tolerance_decides_the_exit_code(seaheat, tmp_path):
    write_cf(tmp_path / "a.nc", np.ones((3, 4, 4)))
    write_cf(tmp_path / "b.nc", np.ones((3, 4, 4)), thresholds={"threshold": (90, 2.25)})
    assert figures(seaheat("compare", "a.nc", "a.nc").stdout) == [0, 0, 0, 0]
    seaheat("compare", "a.nc", "b.nc", code=1)
    seaheat("compare", "a.nc", "b.nc", "--tolerance", 0.249, code=1)
    seaheat("compare", "a.nc", "b.nc", "--tolerance", 0.25)


def test_different_missing_cells_fail_at_any_tolerance(seaheat, tmp_path, base):
    base[1, 2, 3] = np.nan
    write_mcc2026(tmp_path / "b", base)
    output = seaheat("compare", "a.nc", "b", "--common", "--tolerance", 1e9, code=1).stdout
    assert "0 only in a.nc, 1 only in b; the first on 03-01 at lat 0.1, lon 280" in output


@pytest.mark.parametrize(
    ("calendar", "slots"),
    [
        ("standard", SLOTS),
        ("all_leap", SLOTS),
        ("noleap", [59, 60, 61]),
        ("360_day", [58, 61, 62]),
    ],
)
def test_layouts_and_calendars_pair_by_month_and_day(seaheat, tmp_path, calendar, slots):
    write_cf(tmp_path / "a.nc", curves(), slots=slots, calendar=calendar)
    write_mcc2026(tmp_path / "b", curves())
    for other in ("notes.txt", "2020.nc", "0301.nc.md5"):
        (tmp_path / "b" / other).write_text("something else")
    assert "3 days" in seaheat("compare", "a.nc", "b", "--common").stdout
    assert "P90_sst against threshold" in seaheat("compare", "b", "a.nc", "--common").stdout
    assert "1 day of" in seaheat("compare", "b/0301.nc", "a.nc", "--common").stdout


def test_what_only_one_side_has_is_named(seaheat, tmp_path, base):
    thresholds = {"threshold": (10, base - 1), "threshold_p90": (90, base + 1)}
    write_cf(tmp_path / "b.nc", base, thresholds=thresholds)
    write_mcc2026(tmp_path / "c", base[[0, 0, 0, 0, 0]], ["0228", "0531", "0601", "0602", "0801"])
    output = seaheat("compare", "b.nc", "c", code=1).stdout
    assert "Days only in b.nc, not compared: 03-01:03-02\n" in output
    assert "Days only in c, not compared: 05-31:06-02, 08-01\n" in output
    assert "only in b.nc, not compared: threshold (percentile 10), samples\n" in output
    assert "threshold_p90 against P90_sst" in output


@pytest.mark.parametrize("lacking", ["day", "percentile", "samples"])
def test_what_one_side_lacks_is_a_difference(seaheat, tmp_path, base, lacking):
    if lacking == "day":
        write_cf(tmp_path / "b.nc", base[1:], slots=SLOTS[1:])
    elif lacking == "percentile":
        both = {"threshold": (90, base + 1), "threshold_p10": (10, base - 1)}
        write_cf(tmp_path / "b.nc", base, thresholds=both)
    else:
        write_mcc2026(tmp_path / "b.nc", base)
    for pair in ("a.nc", "b.nc"), ("b.nc", "a.nc"):
        assert "--common" in seaheat("compare", *pair, "--tolerance", 1e9, code=1).stdout
        seaheat("compare", *pair, "--common")


@pytest.mark.parametrize(
    ("units", "scale", "zero"), [("K", 1, 273.15), ("", 1, 273.15), ("degF", 1.8, 32)]
)
def test_temperatures_are_compared_in_one_scale(seaheat, tmp_path, base, units, scale, zero):
    thresholds = {"threshold": (90, (base + 1) * scale + zero)}
    write_cf(tmp_path / "b.nc", base * scale + zero, units=units, thresholds=thresholds)
    seaheat("compare", "a.nc", "b.nc", "--tolerance", 1e-12)
    seaheat("compare", "b.nc", "a.nc", "--tolerance", 1e-12)


def test_two_without_units_are_compared_in_one_scale(seaheat, tmp_path, base):
    for path, zero in ("b.nc", 0), ("c.nc", 273.15):
        thresholds = {"threshold": (90, base + 1 + zero)}
        write_cf(tmp_path / path, base + zero, units="", thresholds=thresholds)
    seaheat("compare", "b.nc", "c.nc", "--tolerance", 1e-12)


def test_the_same_numbers_in_another_scale_differ(seaheat, tmp_path, base):
    write_cf(tmp_path / "b.nc", base, units="K")
    assert figures(seaheat("compare", "a.nc", "b.nc", code=1).stdout) == pytest.approx([273.15] * 4)


def test_samples_are_compared(seaheat, tmp_path, base):
    write_cf(tmp_path / "b.nc", base)
    with netCDF4.Dataset(tmp_path / "b.nc", "a") as file:
        file["samples"][0, 0, 0] = 329
    output = seaheat("compare", "a.nc", "b.nc", code=1).stdout
    assert figures(output[output.index("samples") :])[-1] == 1


def test_float32_and_compressed_files(seaheat, tmp_path, base):
    write_cf(tmp_path / "b.nc", base, units="Celsius", kind="f4", zlib=True, chunksizes=(2, 3, 3))
    seaheat("compare", "a.nc", "b.nc", code=1)
    seaheat("compare", "a.nc", "b.nc", "--tolerance", 2e-6)


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize(("north", "east"), [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_cells_pair_by_their_coordinates(seaheat, tmp_path, base, is_transposed, north, east):
    axes = {"lat": LATITUDES[::north], "lon": ((LONGITUDES + 180) % 360 - 180)[::east]}
    values = base[:, ::north, ::east]
    if is_transposed:
        axes, values = dict(reversed(axes.items())), values.transpose(0, 2, 1)
    write_cf(tmp_path / "b.nc", values, axes)
    write_cf(tmp_path / "mislabelled.nc", base, axes)
    is_reordered = is_transposed or (north, east) != (1, 1)
    assert ("different orders" in seaheat("compare", "a.nc", "b.nc").stdout) == is_reordered
    seaheat("compare", "a.nc", "mislabelled.nc", code=int(is_reordered))


def test_stations_and_single_series(seaheat, tmp_path):
    for name, last in (("a.nc", "Hobart"), ("b.nc", "Perth")):
        write_cf(tmp_path / name, curves((3, 3)), {"station": np.array(["Bass", "Eden", last])})
    assert "3 cells" in seaheat("compare", "a.nc", "a.nc").stdout
    assert "Hobart against station Perth" in seaheat("compare", "a.nc", "b.nc", code=2).stderr
    write_cf(tmp_path / "c.nc", curves((3,)), {})
    write_cf(tmp_path / "d.nc", curves((3,)) + 0.5, {})
    assert figures(seaheat("compare", "c.nc", "d.nc", code=1).stdout) == [0.5] * 4


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"axes": {**GRID, "lat": LATITUDES + 0.25}}, "lat 40.1 against lat 40.35"),
        ({"axes": {"y": LATITUDES, "x": LONGITUDES}}, "only one has lat"),
        ({"axes": {**GRID, "lat": LATITUDES[:2]}, "mean": curves((3, 2, 4))}, "against 2 x 4"),
        ({"units": "psu"}, "psu"),
        ({"slots": [1, 2, 3]}, "no day in common"),
        ({"slots": [59, 59, 62]}, "slots"),
        ({"slots": [59, 61, 366], "calendar": "noleap"}, "slots"),
        ({"calendar": "lunar"}, "calendar"),
        ({"thresholds": {}}, '"threshold"'),
        ({"thresholds": {"threshold": (None, 0)}}, "percentile"),
        ({"thresholds": {"threshold": (95, 0)}}, "no percentile in common"),
    ],
)
def test_what_cannot_be_compared_is_trouble(seaheat, tmp_path, base, changes, named):
    write_cf(tmp_path / "b.nc", **{"mean": base, **changes})
    result = seaheat("compare", "a.nc", "b.nc", code=2)
    assert named in result.stderr
    assert "b.nc" in result.stderr
    assert result.stdout == ""


def test_unreadable_input_is_trouble(seaheat, tmp_path, base):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.nc").write_bytes((tmp_path / "a.nc").read_bytes()[:-100])
    write_mcc2026(tmp_path / "mixed", base)
    write_mcc2026(tmp_path / "mixed", base[2:], DAYS[2:], LATITUDES[::-1])
    (tmp_path / "undated.nc").write_bytes((tmp_path / "mixed/0228.nc").read_bytes())
    os.mkfifo(tmp_path / "pipe")
    for path in ("absent.nc", "empty", "cut.nc", "mixed", "undated.nc", "pipe"):
        (message,) = seaheat("compare", "a.nc", path, code=2).stderr.splitlines()
        assert path in message


@pytest.mark.parametrize("words", ["a.nc", "a.nc a.nc --tolerance -1", "a.nc a.nc --tolerance nan"])
def test_wrong_usage_is_trouble(seaheat, base, words):
    assert "tolerance" in seaheat("compare", *words.split(), code=2).stderr


def test_a_lost_report_is_trouble(tmp_path, base):
    with open("/dev/full", "w") as full:
        command = [os.environ["SEAHEAT"], "compare", "a.nc", "a.nc"]
        result = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1
