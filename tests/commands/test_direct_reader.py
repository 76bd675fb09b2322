"""Inflating in parallel must not depend on HDF5, whose version 1.8 gives no chunk addresses."""

import json

import pytest


@pytest.mark.parametrize("product", ["mcc2026", "oisst", "ostia"])
def test_each_product_is_read_without_the_library(seaheat, tmp_path, product):
    seaheat("synth", "in", "--like", product, "--grid", "18x36", "--years", "2001:2001")
    for reader, flags in {"direct": [], "library": ["--reader", "library"]}.items():
        seaheat("climatology", "in", "-o", f"{reader}.nc", "--report", "report.json", *flags)
        assert json.loads((tmp_path / "report.json").read_text())["reader"] == reader
    seaheat("compare", "direct.nc", "library.nc")
