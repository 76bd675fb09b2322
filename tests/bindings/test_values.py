"""xarray's values give their file's result, whatever became of their attributes on the way."""

import numpy as np
import pytest
import xarray as xr
from archives import days_from, packed, temperatures, write

import seaheat

DAYS = days_from((2001, 1, 1), 730)
SEA = temperatures(DAYS) / 2 + 4 * np.sin(np.arange(len(DAYS)) / 7)[:, None, None] + 6
IS_BAD = np.random.default_rng(1).random(SEA.shape) < 0.05
EVERYTHING = (-np.inf, np.inf)


def curves(source, **options):
    found = seaheat.climatology(source, **options)
    return np.stack([found["mean"].values, found.threshold.values, found.samples.values])


def assert_like(source, expected, tolerance=0, **options):
    np.testing.assert_allclose(curves(source, **options), expected, rtol=0, atol=tolerance)


def kept(operation, data):
    with xr.set_options(keep_attrs=True):
        return operation(data)


def in_place(data, addend):
    data = data.copy()
    data += addend
    return data


def forgetful(data):
    """As if it had never been in a file."""
    coords = {name: own.values for name, own in data.coords.items()}
    return xr.DataArray(data.values, coords, data.dims, data.name, data.attrs)


@pytest.fixture(scope="module")
def icy(tmp_path_factory):
    """Packed as OISST is, with one cell of land and three that never change."""
    values = SEA.copy()
    values[:, 0] = -1.8, 3.98, 4.21, np.nan
    stored, attributes, _ = packed(values)
    attributes |= {"scale_factor": np.float32(0.01), "add_offset": np.float32(0)}
    return write(tmp_path_factory.mktemp("icy") / "sst.nc", DAYS, stored, attributes=attributes)


def test_unpacked_values_give_the_bits_of_their_file(icy):
    sst = xr.load_dataset(icy).sst
    assert sst.dtype == np.float32
    expected = seaheat.climatology(icy, percentile=60)
    for form in (
        *(sst, sst.chunk(time=100), sst[::-1], sst.transpose("lat", "lon", "time")),
        *(sst.where(sst < 99), xr.where(sst < 99, sst, np.nan), sst.astype("f8"), sst + 0),
    ):
        xr.testing.assert_equal(seaheat.climatology(form, percentile=60), expected)
    np.testing.assert_array_equal(
        seaheat.detect(sst.where(True), expected).events.rate_onset,
        seaheat.detect(icy, expected).events.rate_onset,
    )


@pytest.mark.parametrize("cold", [False, True])
def test_rounding_makes_no_event_in_constant_water(icy, cold):
    sst = xr.load_dataset(icy).sst
    rounded = forgetful(sst)
    saved = seaheat.climatology(icy, cold=cold)
    for source, climatology in (
        (rounded, saved),
        (sst, seaheat.climatology(rounded, cold=cold)),
        (sst, saved.astype("f4")),
        ((rounded + 273.15).assign_attrs(units="K"), saved),
    ):
        assert seaheat.detect(source, climatology).events.cell.min() > 3


@pytest.mark.parametrize("cold", [False, True])
def test_the_rounding_of_kelvin_makes_none_in_celsius(tmp_path, cold):
    values = SEA.copy()
    values[:, 0] = 1.01, 2.5, 3.98, 4.21
    path = write(
        tmp_path / "sst.nc", DAYS, (values + 273.15).astype("f4"), attributes={"units": "K"}
    )
    celsius = xr.load_dataset(path).sst - 273.15
    assert seaheat.detect(celsius, seaheat.climatology(path, cold=cold)).events.cell.min() > 3


@pytest.mark.parametrize("value", [20.004, 400, -9.99])
def test_values_that_were_changed_are_not_packed_again(icy, value):
    """One between two integers, one beyond them all, and that of the fill."""
    sst = xr.load_dataset(icy).sst
    sst[:, 0, 0] = value
    assert (
        seaheat.climatology(sst, quantity="other").threshold[:, 0, 0] == np.float32(value)
    ).all()


def test_a_packing_that_may_not_hold_is_refused(icy):
    stored = xr.load_dataset(icy, mask_and_scale=False).sst
    later = stored.assign_coords(time=stored.time + np.timedelta64(730, "D"))
    joined = xr.concat([stored, later], "time")
    for form, cause in (
        (kept(lambda own: own * 0.01, stored), "computed from packed"),
        (joined, "joined from several files"),
        (joined[500:900], "joined from several files"),
    ):
        with pytest.raises(seaheat.InputError, match=cause):
            seaheat.climatology(form)
    assert_like(joined, curves(xr.decode_cf(joined.to_dataset())), scale_factor=np.float32(0.01))


def test_a_fill_that_int16_cannot_hold_marks_nothing(icy):
    sst = xr.load_dataset(icy).sst
    sst.encoding["_FillValue"] = 1e37
    stored = xr.load_dataset(icy, mask_and_scale=False).sst.assign_attrs(missing_value=1e37)
    for form in (sst, stored):
        assert_like(form, curves(icy))


def storages():
    """In each, xarray shows the bad values as temperatures."""
    hundredths = np.where(IS_BAD, 4400, 100 * SEA).round().astype("i2")
    reals = np.where(IS_BAD, 44, SEA).astype("f4")
    fifths = np.where(IS_BAD, 251, 10 * SEA + 10).round().astype("u1").view("i1")
    byte_packing = {"scale_factor": 0.1, "add_offset": -1.0}
    return {
        "packed range": (hundredths, {"scale_factor": 0.01, "valid_max": np.int16(4000)}),
        "unpacked range": (hundredths, {"scale_factor": 0.01, "valid_range": [-3.0, 40.0]}),
        "negative scale": (-hundredths, {"scale_factor": -0.01, "valid_max": 40.0}),
        "range in whole degrees": (hundredths, {"scale_factor": 0.01, "valid_range": [-3, 40]}),
        "range as text": (reals, {"valid_range": "-3., 40."}),
        "wrapped range": (fifths, {**byte_packing, "valid_range": np.int8([0, -6])}),
        "float range": (reals, {"valid_range": np.float32([-3, 40])}),
        "text marker": (reals, {"missing_value": "44"}),
        "default fill": (
            np.where(IS_BAD, -32767, 1000 * SEA - 31000).round().astype("i2"),
            {"scale_factor": 0.001, "add_offset": 31.0},
        ),
        "unsigned by range": (fifths, {**byte_packing, "valid_range": np.int16([0, 250])}),
        "unsigned": (fifths, {**byte_packing, "_Unsigned": "true", "valid_max": np.int8(-6)}),
    }


@pytest.mark.parametrize("name", storages())
def test_what_xarray_does_not_mask_is_missing(tmp_path, name):
    stored, attributes = storages()[name]
    path = write(tmp_path / "sst.nc", DAYS, stored, attributes=attributes)
    clean = write(tmp_path / "clean.nc", DAYS, np.where(IS_BAD, np.nan, SEA))
    expected = curves(path)
    assert_like(clean, expected, 0.06)
    sst = xr.load_dataset(path).sst
    for form in (sst, sst.where(True), sst + 0, xr.load_dataset(path, mask_and_scale=False)):
        assert_like(form, expected, 1e-12)


@pytest.mark.parametrize("packing", [None, (0.01, 273.15), (0.25, 256)])
def test_a_stale_range_drops_no_value(tmp_path, packing):
    values, attributes = (SEA + 273.15).astype("f4"), {"valid_range": np.float32([271, 300])}
    if packing:
        values, attributes, _ = packed(values, *packing)
        attributes["valid_range"] = packed(np.array([271, 300]), *packing)[0]
    path = write(tmp_path / "sst.nc", DAYS, values, attributes=attributes | {"units": "K"})
    sst = xr.load_dataset(path).sst
    for celsius in (in_place(sst, -273.15), kept(lambda own: own - 273.15, sst)):
        assert_like(celsius, curves(forgetful(sst - 273.15).assign_attrs(units="degC")), 1e-4)
    bare = sst.copy()
    bare.attrs.clear()
    expected = curves(forgetful(bare + 12))
    assert_like(bare + 12, expected, 1e-4)
    for warmer in (in_place(sst, 12), kept(lambda own: own + 12, sst)):
        with pytest.raises(seaheat.InputError, match="made stale; pass valid_range"):
            seaheat.climatology(warmer)
        assert_like(warmer, expected, 1e-4, valid_range=EVERYTHING)


def test_stale_units_are_mended_only_where_the_values_are_plain(sst):
    for values, stale, right in ((sst, "kelvin", "degC"), (sst + 273.15, "degrees_C", "K")):
        assert seaheat.climatology(values.assign_attrs(units=stale)).threshold.units == right
    anomaly, fahrenheit = sst - sst.mean("time"), sst / 4 + 32
    for values in (anomaly, fahrenheit):
        with pytest.raises(seaheat.InputError, match="units"):
            seaheat.climatology(values.assign_attrs(units="K"))
    assert seaheat.climatology(sst.assign_attrs(units="K"), quantity="other").threshold.units == "K"


def test_a_range_that_leaves_no_stored_value_is_refused(icy):
    stored = xr.load_dataset(icy, mask_and_scale=False).sst
    with pytest.raises(seaheat.InputError, match="leaves no value"):
        seaheat.climatology(stored.assign_attrs(valid_min=np.int16(9000)))


def test_names_tell_a_water_temperature(sst):
    hot = sst + 50
    with pytest.raises(seaheat.InputError):
        seaheat.climatology(hot)
    expected = curves(hot, quantity="other")
    assert_like(hot.rename("sst_anomaly"), expected)
    assert_like(hot.assign_attrs(long_name="Anomaly of SST"), expected)
    assert_like(hot.rename("t").assign_attrs(standard_name="air_temperature"), expected)


def test_the_report_counts_what_was_dropped(sst):
    marked = sst.fillna(0)
    marked[:3, 0, 0] = -999
    report = seaheat.climatology(marked.values, start="2001-01-01").report
    assert (report["markers"], report["marker_values"], report["zero_land_cells"]) == ([-999], 3, 1)


FLAGS = {
    "quality_level": (np.where(IS_BAD, 2, 3), {}),
    "QUALITY_LEVEL": (np.where(IS_BAD, -128, 3), {}),
    "sst_qc": (
        np.where(IS_BAD, 4, 3),
        {"flag_values": np.int8([1, 3, 4]), "flag_meanings": "good suspect bad_data"},
    ),
    "sst_qartod": (np.where(IS_BAD, 4, 3), {}),
    "sst_quality_control": (np.where(IS_BAD, 4, 3), {}),
    "SST_FLAG": (
        np.where(IS_BAD, -128, 0),
        {"flag_values": "0, -128", "flag_meanings": "good data, no data"},
    ),
    "status": (
        np.where(IS_BAD, 3, 1),
        {"flag_masks": np.int8([1, 2]), "flag_meanings": "night sensor_failure"},
    ),
}


@pytest.mark.parametrize("name", FLAGS)
def test_quality_flags_drop_values(tmp_path, name):
    flags, meanings = FLAGS[name]
    stored, attributes, _ = packed(SEA + 8 * IS_BAD)
    attributes |= (
        {"ancillary_variables": f"error {name}"} if name in ("status", "sst_qartod") else {}
    )
    beside = name, ("time", "lat", "lon"), flags.astype("i1"), meanings | {"_FillValue": -128}
    path = write(tmp_path / "sst.nc", DAYS, stored, attributes=attributes, others=[beside])
    dataset = xr.load_dataset(path)
    expected = curves(dataset.sst.where(~IS_BAD), quality="any")
    turned = dataset.assign({name: dataset[name].T})
    for form in (path, dataset, dataset.chunk(time=200), turned, dataset.set_coords(name).sst):
        assert_like(form, expected, 1e-12)
    assert seaheat.detect(dataset).report["flagged_values"] == IS_BAD.sum()
    assert_like(dataset, curves(path, quality="any"), quality="any")
    assert curves(dataset, quality=0)[2].max() == 22 > expected[2].mean()
    for form in (dataset.sst, dataset[["sst"]], dataset.sst - 1):
        with pytest.raises(seaheat.InputError, match=f"without its quality flags, '{name}'"):
            seaheat.climatology(form)


def test_flags_of_characters_are_refused(sst):
    flags = xr.where(sst > 15, "1", "4").astype("S1").drop_vars(list(sst.coords))
    with pytest.raises(seaheat.InputError, match="are text"):
        seaheat.climatology(sst.to_dataset().assign(sst_qc=(flags.dims, flags.values)))


def test_land_that_was_converted_to_kelvin(sst):
    is_land = xr.DataArray(np.arange(sst.sizes["lon"]) == 0, dims="lon")
    kelvin = (sst.where(~is_land, 0) + 273.15).astype("f4").assign_attrs(units="K")
    assert_like(kelvin, curves(kelvin.where(~is_land).assign_attrs(units="K")))


def test_averaged_flags_are_refused(sst):
    dataset = sst.to_dataset().assign(quality_level=xr.where(sst > 15, 5, 1))
    with pytest.raises(seaheat.InputError, match="have been averaged"):
        seaheat.climatology(dataset.mean("lat"))


def test_flags_of_no_file_are_known_by_their_names(sst):
    sst = forgetful(sst)
    seaheat.climatology(sst.assign_attrs(ancillary_variables="sst_error"))
    with pytest.raises(seaheat.InputError, match="without its quality flags"):
        seaheat.climatology(sst.assign_attrs(ancillary_variables="SST_QC"))
    with pytest.raises(seaheat.UsageError, match="`quality` takes"):
        seaheat.climatology(sst, quality="nice")
