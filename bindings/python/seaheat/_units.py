"""A DataArray's units, which xarray keeps through `sst - 273.15`."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import xarray as xr

DEGREES = r"(?i)(deg(ree)?s?|°)?[ _]?"
SAMPLES = 10_000
HIGHEST_ANOMALY = 3  # for the median of a record
FREEZING_FAHRENHEIT = 28.4  # of the sea


def water_units(data: xr.DataArray) -> Any:
    """Those of its attributes, unless the values are plainly in the other of kelvin and Celsius.
    The library refuses any that are still impossible."""
    units = data.attrs.get("units")
    if (
        data.dtype.kind != "f"
        or "scale_factor" in data.attrs
        or not isinstance(data.data, np.ndarray)
    ):
        return units
    sample = data.data.flat[:: data.size // SAMPLES + 1]
    sample = sample[np.isfinite(sample)]
    if sample.size == 0:
        return units
    low, median = np.percentile(sample, [5, 50])
    if re.fullmatch(DEGREES + "(k|kelvins?)", str(units)):
        return "degC" if median > HIGHEST_ANOMALY and -5 < low < FREEZING_FAHRENHEIT else units
    return "K" if re.fullmatch(DEGREES + "(c|celsius)", str(units)) and low > 200 else units
