"""A period of an array has what the whole array has there."""

import numpy as np
import pytest

import seaheat


@pytest.mark.parametrize("percentile", [80, 20])
@pytest.mark.parametrize(
    ("first", "last"), [("2002-07-01", "2002-07-03"), ("2003-01-01", "2003-12-31")]
)
def test_long_events_reach_into_a_period(sst, percentile, first, last):
    climatology = seaheat.climatology(sst, percentile=percentile)
    sst[300:800, 0, 1] = sst[1080:1150, 2, 3] = 15 + (percentile - 50) / 2
    job = {"climatology": climatology, "events": True, "daily": True, "min_duration": 2}
    whole, part = seaheat.detect(sst, **job), seaheat.detect(sst, period=(first, last), **job)
    events = whole.events
    is_listed = (events.date_end >= np.datetime64(first)) & (
        events.date_start <= np.datetime64(last)
    )
    assert part.events.duration.max() >= 500
    assert part.events.equals(events.isel(event=is_listed.values))
    assert part.daily.equals(whole.daily.sel(time=slice(first, last)))
    assert part.report["days"] < 1000 < whole.report["days"]
