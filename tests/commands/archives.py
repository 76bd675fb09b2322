"""Small input files, with every detail of their storage open to the test."""

import cftime
import netCDF4
import numpy as np
from oracle import Record, shifted


def days_from(first, count, calendar="standard"):
    return [shifted(first, i, calendar) for i in range(count)]


def temperatures(days, shape=(3, 4), seed=0):
    """Hundredths of a degree, so with many ties."""
    return np.random.default_rng(seed).normal(15, 3, (len(days), *shape)).round(2)


def wandering(random, count, shape):
    """Tenths of a degree, so with ties, and with memory enough to make events."""
    values = random.normal(0, 1, (count, *shape))
    for day in range(1, count):
        values[day] += 0.85 * values[day - 1]
    return (15 + values).round(1)


def record_of(days, values, calendar="standard"):
    return Record(calendar, dict(zip(days, values, strict=True)))


def add_variable(file, name, dimensions, values, attributes=None, **storage):
    """Stores the values as they are, whatever the attributes say."""
    attributes = dict(attributes or {})
    values = np.asarray(values)
    for dimension, length in zip(dimensions, values.shape, strict=True):
        if dimension not in file.dimensions:
            file.createDimension(dimension, length)
    fill = attributes.pop("_FillValue", None)
    variable = file.createVariable(name, values.dtype, dimensions, fill_value=fill, **storage)
    variable.set_auto_maskandscale(False)
    variable.setncatts(attributes)
    variable[...] = values


def write(
    path,
    days,
    values,
    dimensions=("time", "lat", "lon"),
    attributes=None,
    name="sst",
    calendar="standard",
    time_units="days since 1990-01-01",
    hours=12,
    lat=None,
    lon=None,
    others=(),
    format="NETCDF4",
    **storage,
):
    """`others` are the arguments of add_variable() for further variables."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with netCDF4.Dataset(path, "w", format=format) as file:
        attributes = {"units": "degC", **(attributes or {})}
        add_variable(file, name, dimensions, values, attributes, **storage)
        if days is not None:
            dates = [
                cftime.datetime(*day, int(hour), calendar=calendar)
                for day, hour in zip(days, np.broadcast_to(hours, len(days)), strict=True)
            ]
            stamps = np.array(cftime.date2num(dates, time_units, calendar), "f8")
            add_variable(
                file, "time", ["time"], stamps, {"units": time_units, "calendar": calendar}
            )
        for axis, given, units in (("lat", lat, "degrees_north"), ("lon", lon, "degrees_east")):
            if axis in dimensions:
                places = np.arange(float(len(file.dimensions[axis]))) if given is None else given
                add_variable(file, axis, [axis], places, {"units": units})
        for other in others:
            add_variable(file, *other)
    return path


def write_daily(folder, days, values, **options):
    return [
        write(folder / "sst.{:04}{:02}{:02}.nc".format(*day), [day], field[None], **options)
        for day, field in zip(days, values, strict=True)
    ]


def packed(values, scale=0.01, offset=0.0, fill=-999):
    """The stored int16 values, their attributes, and what they unpack to."""
    stored = np.where(np.isnan(values), fill, np.round((values - offset) / scale)).astype("i2")
    attributes = {"scale_factor": scale, "add_offset": offset, "_FillValue": np.int16(fill)}
    return stored, attributes, np.where(stored == fill, np.nan, stored * scale + offset)
