"""Finds the heatwave in thirty made-up years of two buoys."""

import numpy as np
import xarray as xr

import seaheat

time = np.arange("1991-01-01", "2021-01-01", dtype="datetime64[D]").astype("datetime64[ns]")
weather = 15 + 0.5 * np.sin(2.0 * np.arange(time.size))
sst = xr.DataArray(
    np.stack([weather, weather], axis=1),
    coords={"time": time, "buoy": ["north", "south"]},
    attrs={"units": "degC"},
)
sst.loc[{"time": slice("2015-08-01", "2015-08-20"), "buoy": "south"}] += 3

climatology = seaheat.climatology(sst, baseline=(1991, 2020))
new_year = climatology.isel(time=0, buoy=0)
print(f"1 January: mean {new_year['mean'].item():.2f}, threshold {new_year.threshold.item():.2f}")

events = seaheat.detect(sst, climatology).events
assert events is not None
for event in events.to_dataframe().itertuples():
    print(f"{event.buoy}: {event.duration} days from {event.date_start:%Y-%m-%d}")
