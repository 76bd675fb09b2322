"""Zarr stores that are written here by the specification, so that they can be spoilt at will."""

import gzip
import json
import struct
from itertools import product

import archives
import numpy as np
import pytest
from event_oracle import read_netcdf
from running import stored_values

DAYS = archives.days_from((1990, 1, 1), 800)
VALUES = archives.temperatures(DAYS).astype("f4")
BYTES = {"name": "bytes", "configuration": {"endian": "little"}}
JOB = "detect", "in.zarr", "--daily=d.nc"


def crc32c(data):
    total = 0xFFFFFFFF
    for byte in data:
        total ^= byte
        for _ in range(8):
            total = total >> 1 ^ 0x82F63B78 * (total & 1)
    return data + struct.pack("<I", total ^ 0xFFFFFFFF)


def write_array(folder, values, dimensions, attributes, days=None, inner=None):
    """In chunks of so many days, or in shards of them with chunks of `inner`."""
    days = days or len(values)
    codecs = [BYTES, {"name": "gzip"}]
    if inner:
        settings = {"chunk_shape": [inner, *values.shape[1:]], "codecs": codecs}
        settings["index_codecs"] = [BYTES, {"name": "crc32c"}]
        codecs = [{"name": "sharding_indexed", "configuration": settings}]
    grid = {"name": "regular", "configuration": {"chunk_shape": [days, *values.shape[1:]]}}
    folder.mkdir(parents=True)
    document = {"zarr_format": 3, "node_type": "array", "data_type": values.dtype.name}
    document |= {"shape": values.shape, "chunk_grid": grid, "fill_value": "NaN", "codecs": codecs}
    document["chunk_key_encoding"] = {"name": "default", "configuration": {"separator": "."}}
    document |= {"dimension_names": dimensions, "attributes": attributes}
    (folder / "zarr.json").write_text(json.dumps(document))
    for number, own in enumerate(np.split(values, len(values) // days)):
        chunks = [gzip.compress(part.tobytes()) for part in np.split(own, days // (inner or days))]
        lengths = np.array([len(chunk) for chunk in chunks])
        index = np.stack([lengths.cumsum() - lengths, lengths], 1).astype("<u8").tobytes()
        key = f"c.{number}" + ".0" * (values.ndim - 1)
        (folder / key).write_bytes(b"".join(chunks) + (crc32c(index) if inner else b""))


def write_store(folder, inner=None):
    times = np.arange(len(DAYS)) + 0.5
    write_array(folder / "time", times, ["time"], {"units": "days since 1990-01-01"})
    write_array(folder / "lat", np.arange(3.0), ["lat"], {"units": "degrees_north"})
    write_array(folder / "lon", np.arange(4.0), ["lon"], {"units": "degrees_east"})
    attributes = {"units": "degC", "missing_value": float("nan"), "note": {"NaN": [None]}}
    write_array(folder / "sst", VALUES, ["time", "lat", "lon"], attributes, 100, inner)
    (folder / "zarr.json").write_text('{"zarr_format": 3, "node_type": "group"}')
    return folder


def test_the_checksum_of_the_tests():
    assert crc32c(b"123456789")[-4:] == struct.pack("<I", 0xE3069283)


@pytest.mark.parametrize("inner", [None, 20])
def test_an_absent_chunk_is_fill_and_strays_are_no_chunks(seaheat, tmp_path, inner):
    array = write_store(tmp_path / "archive/any name", inner) / "sst"
    for stray in "c.02.0.0", "c.2.0.0.partial", "c.8.0.0", "c.2.1.0", "c.2.0":
        (array / stray).write_bytes((array / "c.2.0.0").read_bytes())
    (array / "c.2.0.0").unlink()
    holed = VALUES.copy()
    holed[200:300] = np.nan
    archives.write(tmp_path / "in.nc", DAYS, holed)
    seaheat("detect", "in.nc", "--daily=expected.nc")
    seaheat("detect", "archive", "--daily=d.nc", "--reader=library")
    assert stored_values(tmp_path / "d.nc") == stored_values(tmp_path / "expected.nc")
    assert np.isnan(read_netcdf(tmp_path / "d.nc")["anomaly"][200:300]).all()
    assert "chunks of" in seaheat("inspect", "archive").stdout
    assert "800 days" in seaheat("detect", "archive", "--dry-run").stdout


@pytest.mark.parametrize(("inner", "kept"), list(product([None, 20], [0, 0.5, 0.999])))
def test_a_chunk_that_is_cut_short_is_damage(seaheat, tmp_path, inner, kept):
    path = write_store(tmp_path / "in.zarr", inner) / "sst/c.3.0.0"
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert 'in.zarr: its "sst/c.3.0.0" ' in seaheat(*JOB, code=1).stderr
    assert not (tmp_path / "d.nc").exists()


def regular(*shape):
    return {"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": shape}}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"shape": [800, 3, -4]}, "no possible shape"),
        ({"shape": [800, 3, 1e30]}, "no possible shape"),
        ({"shape": [801, 3, 4]}, 'dimension "time" is 800 long'),
        ({"shape": [800, 2**40, 2**40], "dimension_names": ["time", "y", "x"]}, "in.zarr"),
        (regular(0, 3, 4), "no possible shape of chunks"),
        (regular(100, 3), "no possible shape of chunks"),
        (regular(2**40, 2**40, 4), "chunks past the limit"),
        (regular(50, 3, 4), "does not inflate"),
        ({"chunk_grid": {"name": "rectilinear"}}, '"rectilinear"'),
        (
            {"chunk_key_encoding": {"name": "default", "configuration": {"separator": "/../"}}},
            "separator",
        ),
        ({"codecs": [BYTES, {"name": "numcodecs.pcodec"}]}, 'the codec "pcodec"'),
        ({"codecs": [{"name": "transpose", "configuration": {"order": [0, 0, 1]}}]}, '"transpose"'),
        ({"fill_value": "none"}, "no possible fill_value"),
        ({"zarr_format": 4}, "zarr_format 4"),
        ({"attributes": json.loads("[" * 200 + "]" * 200)}, "nested more than 64 deep"),
    ],
)
def test_absurd_metadata_is_refused(seaheat, tmp_path, change, cause):
    path = write_store(tmp_path / "in.zarr") / "sst/zarr.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert cause in seaheat(*JOB, code=1).stderr


def test_consolidated_names_lead_nowhere(seaheat, tmp_path):
    store = write_store(tmp_path / "in.zarr")
    outside = (store / "sst").rename(tmp_path / "sst")
    listed = {"../sst": json.loads((outside / "zarr.json").read_text())}
    root = {"zarr_format": 3, "node_type": "group", "consolidated_metadata": {"metadata": listed}}
    (store / "zarr.json").write_text(json.dumps(root))
    assert "in.zarr" in seaheat(*JOB, code=1).stderr
    assert "name the Zarr store" in seaheat("detect", "sst", "--daily=d.nc", code=1).stderr


def test_a_rewritten_chunk_is_a_change_of_the_store(seaheat, tmp_path):
    array = write_store(tmp_path / "in.zarr") / "sst"
    seaheat("climatology", "in.zarr", "-o", "c.nc")
    job = *JOB, "--climatology=c.nc", "--update"
    seaheat(*job)
    assert "Read 60 days" in seaheat(*job).stderr
    (array / "c.1.0.0").write_bytes((array / "c.2.0.0").read_bytes())
    assert "Read 800 days" in seaheat(*job).stderr
