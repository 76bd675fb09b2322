import datetime
import resource

import netCDF4
import numpy as np
import pytest

OISST_DAY = "201109/oisst-avhrr-v02r01.20110901.nc"
OSTIA_DAY = "2011/09/20110901120000-UKMO-L4_GHRSST-SSTfnd-OSTIA-GLOB_REP-v02.0-fv02.0.nc"
ONE_DAY = ("--years", "2011:2011", "--days", "09-01:09-01")
PRODUCTS = ["mcc2026", "oisst", "ostia"]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def read(path, name="data"):
    with netCDF4.Dataset(path) as file:
        return np.ma.filled(file[name][:].astype(float), np.nan).squeeze()


def record(folder):
    return np.array([read(folder / name) for name in files_in(folder)])


def stamp(file):
    return netCDF4.num2date(file["time"][:], file["time"].units)[0].isoformat()


def test_mcc2026_is_stored_as_the_challenge_stores_it(seaheat, tmp_path):
    seaheat("synth", "a", "--like", "mcc2026", *ONE_DAY)
    assert files_in(tmp_path) == ["a/20110901"]
    with netCDF4.Dataset(tmp_path / "a/20110901") as file:
        assert set(file.variables) == {"lat", "lon", "data"}
        assert file.data_model == "NETCDF4"
        assert "Synthetic" in file.title
        assert file["data"].dtype == np.float64
        assert file["data"].chunking() == "contiguous"
        np.testing.assert_array_equal(file["lat"][:], 90 - np.arange(721) / 4)
        np.testing.assert_array_equal(file["lon"][:], np.arange(1440) / 4)
        assert np.isnan(file["data"][:]).mean() == pytest.approx(0.34, abs=0.005)


def test_oisst_is_stored_as_a_real_file_is(seaheat, tmp_path, shared):
    seaheat("synth", "a", "--like", "oisst", "--years", "2021:2021", "--days", "10-25:10-25")
    real_path = shared / "data/formats/oisst-avhrr-v02r01.20211025.nc"
    our_path = tmp_path / "a/202110" / real_path.name
    with netCDF4.Dataset(our_path) as ours, netCDF4.Dataset(real_path) as real:
        for name, variable in ours.variables.items():
            model = real[name]
            assert variable.dimensions == model.dimensions
            assert variable.dtype == model.dtype
            assert variable.chunking() == model.chunking()
            assert variable.filters() == model.filters()
            for key in set(model.ncattrs()) - {"grids", "actual_range"}:
                assert repr(variable.getncattr(key)) == repr(model.getncattr(key))
            if variable.ndim == 1:
                np.testing.assert_array_equal(variable[:], model[:])


def test_oisst_compresses_like_real_data_and_holds_water_under_ice(seaheat, tmp_path):
    seaheat("synth", "a", "--like", "oisst", *ONE_DAY)
    path = tmp_path / "a" / OISST_DAY
    assert 650e3 < path.stat().st_size < 850e3
    with netCDF4.Dataset(path) as file:
        assert stamp(file) == "2011-09-01T12:00:00"
    sst, ice = read(path, "sst"), read(path, "ice")
    assert np.nanmin(sst) == pytest.approx(-1.8)
    assert np.nanmax(ice) == pytest.approx(1)
    np.testing.assert_allclose(sst[ice >= 0], -1.8, rtol=1e-6)


def test_ostia_tiles_join_up_and_agree_with_the_mask(seaheat, tmp_path):
    seaheat("synth", "a", "--like", "ostia", "--grid", "1300x2500", *ONE_DAY)
    seaheat("synth", "b", "--like", "oisst", "--grid", "1300x2500", *ONE_DAY)
    path = tmp_path / "a" / OSTIA_DAY
    with netCDF4.Dataset(path) as file:
        assert stamp(file) == "2011-09-01T12:00:00"
        assert file["analysed_sst"].chunking() == [1, 1200, 2400]
        assert file["analysed_sst"].units == "kelvin"
        assert file["mask"].flag_masks.tolist() == [1, 2, 4, 8, 16]
    kelvin, ice, mask = (read(path, name) for name in ("analysed_sst", "sea_ice_fraction", "mask"))
    celsius = np.roll(read(tmp_path / "b" / OISST_DAY, "sst"), 1250, axis=1)
    np.testing.assert_allclose(kelvin - 273.15, celsius, atol=1e-4)
    assert set(np.unique(mask)) == {1, 2, 9}
    np.testing.assert_array_equal(mask == 2, np.isnan(kelvin))
    assert (mask[ice > 0] == 9).all()


@pytest.mark.parametrize("product", PRODUCTS)
def test_a_single_cell_is_a_grid(seaheat, tmp_path, product):
    seaheat("synth", "a", "--like", product, "--grid", "1x1", *ONE_DAY)
    (name,) = files_in(tmp_path)
    assert read(tmp_path / name, "lat") == 0


def test_days_wrap_new_year_and_hold_leap_days(seaheat, tmp_path):
    small = ("--like", "mcc2026", "--grid", "2x2", "--years", "1999:2000")
    seaheat("synth", "a", *small, "--days", "12-31:01-01")
    assert files_in(tmp_path / "a") == ["19990101", "19991231", "20000101", "20001231"]
    seaheat("synth", "b", *small, "--days", "02-29:03-01")
    assert files_in(tmp_path / "b") == ["19990301", "20000229", "20000301"]


def test_values_depend_only_on_seed_place_and_date(seaheat, tmp_path):
    def day(folder, *flags):
        seaheat("synth", folder, "--like", "mcc2026", *flags)
        return read(tmp_path / folder / "20110901")

    alone = day("a", "--grid", "19x36", *ONE_DAY, "--threads", 1)
    among_others = ("--years", "2010:2012", "--days", "08-30:09-02", "--threads", 5)
    np.testing.assert_array_equal(day("b", "--grid", "37x72", *among_others)[::2, ::2], alone)
    reseeded = day("c", "--grid", "19x36", *ONE_DAY, "--seed", 2)
    np.testing.assert_array_equal(np.isnan(reseeded), np.isnan(alone))
    assert np.nanstd(reseeded - alone) > 0.3


def test_the_climate_is_like_the_real_one(seaheat, tmp_path):
    seaheat("synth", "a", "--like", "mcc2026", "--grid", "7x12", "--years", "2001:2012")
    values = record(tmp_path / "a")
    days = np.arange(len(values))
    north, equator, south = (np.nanmean(values[:, row], axis=1) for row in (2, 3, 4))
    assert 26 < equator.mean() < 30
    august = np.cos(2 * np.pi * (days - 236) / 365.25)
    assert np.corrcoef(north, august)[0, 1] > 0.9
    assert np.corrcoef(south, august)[0, 1] < -0.9

    open_sea = values[:, (values > -1.8).all(axis=0)]
    seasons = np.column_stack([days * 0 + 1, august, np.sin(2 * np.pi * (days - 236) / 365.25)])
    anomalies = open_sea - seasons @ np.linalg.lstsq(seasons, open_sea, rcond=None)[0]
    assert 0.3 < np.corrcoef(anomalies[:-14].ravel(), anomalies[14:].ravel())[0, 1] < 0.8
    hot = anomalies > np.percentile(anomalies, 90, axis=0)
    five_hot = np.lib.stride_tricks.sliding_window_view(hot, 5, axis=0).all(axis=-1)
    heatwaves = (five_hot[1:] & ~five_hot[:-1]).sum(axis=0)
    assert 1.7 < heatwaves.mean() / 12 < 2.8


def test_the_planted_heatwave_is_where_and_when_it_is_said_to_be(seaheat, tmp_path):
    common = ("--like", "mcc2026", "--grid", "19x36", "--years", "2019:2019")
    seaheat("synth", "a", *common, "--heatwave", "2019-08-15")
    seaheat("synth", "b", *common)
    added = record(tmp_path / "a") - record(tmp_path / "b")
    day, row, column = np.unravel_index(np.nanargmax(added), added.shape)
    assert datetime.date(2019, 1, 1) + datetime.timedelta(int(day)) == datetime.date(2019, 8, 15)
    assert (90 - 10 * row, 10 * column - 360) == (40, -150)
    assert added[day, row, column] == pytest.approx(4)
    assert np.nanmax(np.abs(added[: day - 39])) == 0


@pytest.mark.parametrize("product", PRODUCTS)
def test_synthetic_files_are_replaced(seaheat, tmp_path, product):
    for grid in ("2x2", "3x3"):
        seaheat("synth", "a", "--like", product, "--grid", grid, *ONE_DAY)
    (name,) = files_in(tmp_path)
    assert read(tmp_path / name, "lat").shape == (3,)


@pytest.mark.parametrize("kind", ["netcdf", "text", "link"])
def test_other_files_are_never_replaced(seaheat, tmp_path, kind):
    path = tmp_path / "20110901"
    if kind == "netcdf":
        with netCDF4.Dataset(path, "w") as file:
            file.createVariable("data", "f8")
    elif kind == "text":
        path.write_text("notes")
    else:
        path.symlink_to(__file__)
    before = path.read_bytes()
    flags = ("--like", "mcc2026", "--grid", "2x2", "--years", "2011:2011")
    assert "20110901: exists and is not" in seaheat("synth", ".", *flags, code=1).stderr
    assert files_in(tmp_path) == ["20110901"]
    assert path.read_bytes() == before


@pytest.mark.parametrize("product", PRODUCTS)
def test_a_failed_write_leaves_no_file(seaheat, tmp_path, product):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    flags = ("--like", product, "--grid", "720x1440", *ONE_DAY)
    result = seaheat("synth", "a", *flags, code=1, preexec_fn=limit_file_size)
    assert "cannot write" in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert files_in(tmp_path) == []


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("", "--like"),
        ("--like mur", "--like"),
        ("--like oisst --grid 0x0", "--grid"),
        ("--like oisst --grid 720", "--grid"),
        ("--like oisst --grid 100000x100000", "--grid"),
        ("--like oisst --years 2020:1991", "--years"),
        ("--like oisst --years 1:2000000000", "--years"),
        ("--like ostia --years 2040:2050", "1913:2048"),
        ("--like oisst --days 02-30:03-01", "02-30"),
        ("--like oisst --days 01-01:13-01", "13-01"),
        ("--like oisst --days 02-29:02-29 --years 2001:2003", "leap year"),
        ("--like oisst --seed x", "--seed"),
        ("--like oisst --heatwave 2019-02-29", "--heatwave"),
    ],
)
def test_impossible_requests_are_refused(seaheat, tmp_path, flags, named):
    assert named in seaheat("synth", "a", *flags.split(), code=2).stderr
    assert list(tmp_path.iterdir()) == []
