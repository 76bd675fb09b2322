"""Files with holes, from other versions of HDF5, or under a system's limits."""

import errno
import os
import resource
import shutil
import signal
from pathlib import Path

import archives
import netCDF4
import numpy as np
import oracle
import pytest
import running

h5py = pytest.importorskip("h5py")

NEWER = Path(__file__).parents[1] / "storage/newer"
PLAIN = ["--half-window", 0, "--smooth", 0, "--min-samples", 1, "--days", "03-01:03-12"]
READERS = [[], ["--reader", "library"]]
VALUES = 5 + np.arange(12 * 3 * 4).reshape(12, 3, 4) % 20
ON_OLD_LIBRARIES = "SEAHEAT_NETCDF_LOGS" in os.environ


@pytest.fixture
def read(seaheat, tmp_path):
    """The twelve days as the product reads them: one year is its own mean."""

    def run(*arguments, **options):
        seaheat("climatology", *arguments, *PLAIN, "-o", "out.nc", **options)
        return oracle.load(tmp_path / "out.nc")[1][:, 0]

    return run


def add_axes(file, shape):
    for axis, (name, length) in enumerate(zip(("time", "lat", "lon"), shape, strict=True)):
        limit = None if file["sst"].maxshape[axis] is None else length
        scale = file.create_dataset(name, data=np.arange(float(length)), maxshape=(limit,))
        scale.make_scale(name)
        file["sst"].dims[axis].attach_scale(scale)
    file["time"].attrs["units"] = "days since 2001-03-01"


def write_with_holes(path, dtype, attributes, options, storage):
    """Returns what it means. Chunks of 2 x 2 x 3 are left out, as are the last two days."""
    expected = np.full(VALUES.shape, np.nan)
    with h5py.File(path, "w", **options) as file:
        sst = file.create_dataset(
            "sst", (10, 3, 4), dtype, chunks=(2, 2, 3), maxshape=(None, 3, 4), **storage
        )
        sst.attrs.update({"units": "degC", **attributes})
        for part in (np.s_[:4], np.s_[6:8, 2:], np.s_[8:10, :, :3]):
            sst[part] = expected[part] = VALUES[part]
        add_axes(file, VALUES.shape)
    return expected


@pytest.mark.parametrize(
    ("dtype", "attributes"),
    [
        ("f8", {}),
        (">f4", {"_FillValue": np.float32(-999)}),
        ("i2", {}),
        ("i2", {"_FillValue": np.int16(-999)}),
        ("i2", {"_FillValue": -999}),
        ("i4", {"missing_value": -9}),
        ("i1", {"_Unsigned": "true"}),
        ("u1", {}),
    ],
)
def test_unwritten_chunks_are_missing_in_every_type(read, tmp_path, dtype, attributes):
    expected = write_with_holes(tmp_path / "in.nc", dtype, attributes, {}, {})
    for reader in READERS:
        np.testing.assert_array_equal(read("in.nc", *reader), expected)


@pytest.mark.parametrize(
    ("options", "storage"),
    [
        ({}, {"compression": "gzip", "fillvalue": 7}),
        ({}, {"scaleoffset": 0}),
        ({"libver": "v110"}, {}),
        ({"libver": "v110"}, {"compression": "gzip"}),
        ({"userblock_size": 512}, {"compression": "gzip"}),
    ],
)
def test_unwritten_chunks_are_missing_in_every_layout(read, tmp_path, options, storage):
    if options and ON_OLD_LIBRARIES:
        pytest.skip("needs HDF5 1.10")
    expected = write_with_holes(tmp_path / "in.nc", "i2", {}, options, storage)
    for reader in READERS:
        np.testing.assert_array_equal(read("in.nc", *reader), expected)


@pytest.mark.parametrize("contiguous", [False, True])
def test_a_day_whose_values_were_never_written_is_missing(read, tmp_path, contiguous):
    days = archives.days_from((2001, 3, 1), 12)
    paths = archives.write_daily(tmp_path / "in", days, VALUES.astype("u1"), name="other")
    for day, path in enumerate(paths):
        with netCDF4.Dataset(path, "a") as file:
            file.set_fill_off()
            sst = file.createVariable(
                "sst", "u1", file["other"].dimensions, zlib=not contiguous, contiguous=contiguous
            )
            sst.units = "degC"
            if day != 5:
                sst[0] = VALUES[day]
    expected = np.where(np.arange(12)[:, None, None] == 5, np.nan, VALUES)
    for reader in READERS:
        np.testing.assert_array_equal(read("in", *reader), expected)


def test_an_unwritten_time_is_not_the_epoch(seaheat, tmp_path):
    with h5py.File(tmp_path / "in.nc", "w") as file:
        file["sst"] = VALUES[:1].astype("f4")
        file.create_dataset("time", (1,), "f8").attrs["units"] = "days since 2001-03-01"
    assert "no date" in seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr


@pytest.mark.skipif(ON_OLD_LIBRARIES, reason="needs HDF5 1.10")
def test_a_virtual_variable_without_fill_is_refused(seaheat, tmp_path):
    layout = h5py.VirtualLayout(VALUES.shape, "f4")
    layout[:] = h5py.VirtualSource("gone.h5", "sst", VALUES.shape)
    with h5py.File(tmp_path / "in.nc", "w") as file:
        file.create_virtual_dataset("sst", layout)
        add_axes(file, VALUES.shape)
    assert "never written" in seaheat("climatology", "in.nc", "-o", "out.nc", code=1).stderr


@pytest.mark.parametrize("name", sorted(path.name for path in NEWER.glob("*.nc")))
@pytest.mark.parametrize("reader", READERS)
def test_newer_hdf5_is_read_or_named(seaheat, read, name, reader):
    if name.startswith(("zstd", "blosc")) and (reader or ON_OLD_LIBRARIES):
        pytest.skip("needs a plugin of HDF5")
    needs_library = reader or name.startswith("user_block")
    try:
        values = read(NEWER / name, *reader)
    except AssertionError:
        if not needs_library:
            raise
        message = seaheat("climatology", NEWER / name, *reader, "-o", "out.nc", code=1).stderr
        assert "newer format than this build's HDF5" in message
        assert "whole" not in message
    else:
        np.testing.assert_array_equal(values, 10 + np.arange(12.0)[:, None] + [0, 0.5])


@pytest.mark.unsanitized
def test_a_list_of_chunks_keeps_to_the_memory_limit(seaheat, tmp_path):
    shape = (300, 25, 40)
    with h5py.File(tmp_path / "in.nc", "w") as file:
        space = h5py.h5s.create_simple(shape)
        creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        creation.set_chunk((1, 1, 1))
        creation.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
        h5py.h5d.create(file.id, b"sst", h5py.h5t.NATIVE_FLOAT, space, creation)
        add_axes(file, shape)
    message = seaheat("climatology", "in.nc", "-o", "out.nc", "--memory", "8M", code=1).stderr
    assert "too many chunks for a memory limit of 8M" in message


@pytest.mark.unsanitized
@pytest.mark.parametrize("limit", [4, 5, 6])
@pytest.mark.parametrize("reader", READERS)
def test_few_descriptors_are_enough_or_named(seaheat, tmp_path, limit, reader):
    def lower_limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))

    archives.write_daily(tmp_path / "in", archives.days_from((2001, 3, 1), 12), VALUES * 1.0)
    try:
        seaheat("inspect", "in", *reader, preexec_fn=lower_limit)
    except AssertionError:
        message = seaheat("inspect", "in", *reader, preexec_fn=lower_limit, code=1).stderr
        assert "ulimit -n" in message
        assert "whole" not in message


@pytest.mark.unsanitized  # a sanitizer must be the first library
@pytest.mark.parametrize("answer", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks(read, tmp_path, answer):
    mock = Path(os.environ["SEAHEAT"]).resolve().parents[1] / "lib/libmock_disk.so"
    assert mock.exists()
    environment = os.environ | {"LD_PRELOAD": str(mock), "MOCK_FLOCK": str(answer)}
    expected = write_with_holes(tmp_path / "in.nc", "i2", {}, {}, {"scaleoffset": 0})
    for reader in READERS:
        np.testing.assert_array_equal(read("in.nc", *reader, env=environment), expected)


def overwrite(path):
    with netCDF4.Dataset(path, "a") as file:
        file["sst"][100] = 20


def replace(path):
    shutil.copy2(path, path.with_name(".copy")).replace(path)


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("change", "job"),
    [
        (overwrite, ("climatology", "../in", "-o", "out.nc", "--skip-bad-files")),
        (replace, ("detect", "../in", "--events", "out.nc")),
    ],
)
def test_an_input_that_changes_fails_the_job(tmp_path, change, job):
    running.write_years(tmp_path / "in", "contiguous", shape=(3, 30))
    work = tmp_path / "work"
    slowly = ("--backend", "reference", "--threads", 1, "--half-window", 40)
    with running.started(work, (*job, *slowly)) as process:
        running.wait_for(process, (work / ".out.nc.partial/output").exists)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        change(tmp_path / "in/sst.2001.nc")
        process.send_signal(signal.SIGCONT)
        message = process.communicate()[1]
    assert process.returncode == 1
    assert "sst.2001.nc: was" in message
    assert "during the job" in message
    assert not list(work.iterdir())


def test_links_to_folders_are_followed_once(read, tmp_path):
    for day, field in zip(archives.days_from((2001, 3, 1), 12), VALUES * 1.0, strict=True):
        folder = tmp_path / f"in/{day[2]}"
        archives.write(folder / "sst.nc", [day], field[None])
        (folder / "top").symlink_to(tmp_path / "in")
        (folder / "first").symlink_to(tmp_path / "in/1")
    np.testing.assert_array_equal(read("in"), VALUES)
