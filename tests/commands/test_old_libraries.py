"""Old libraries must cost no speed, although HDF5 1.8 gives no chunk addresses."""

import netCDF4
import pytest
import running


@pytest.mark.parametrize("product", ["mcc2026", "oisst", "ostia"])
def test_each_product_is_read_without_the_library(seaheat, product, report):
    seaheat("synth", "in", "--like", product, "--grid", "18x36", "--years", "2001:2001")
    for reader, flags in {"direct": [], "library": ["--reader", "library"]}.items():
        seaheat("climatology", "in", "-o", f"{reader}.nc", "--report", "report.json", *flags)
        assert report()["reader"] == reader
    seaheat("compare", "direct.nc", "library.nc")


@pytest.mark.unsanitized
def test_ranks_inflate_their_own_days(tmp_path, report):
    running.write_years(tmp_path / "in", "fields")
    job = ("climatology", "../in", "-o", "out.nc", "--report", "../report.json")
    running.run(tmp_path / "alone", job)
    alone = report()
    running.run(tmp_path / "shared", job, 2)
    shared = report()
    assert (shared["reader"], shared["ranks"]) == ("direct", 2)
    assert shared["bytes_read"] <= 1.15 * alone["bytes_read"]
    assert running.results_in(tmp_path / "shared") == running.results_in(tmp_path / "alone")


def test_the_library_does_not_fill_the_output_first(seaheat, tmp_path):
    running.write_years(tmp_path / "in", "contiguous", (2, 3), 1)
    seaheat("climatology", "in", "-o", "out.nc")
    with netCDF4.Dataset(tmp_path / "out.nc") as file:
        assert all("filling off" in repr(file[name]) for name in ("mean", "threshold", "samples"))
