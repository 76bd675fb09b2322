"""Telling the library where an array's cells lie, and learning which of them it takes."""

from __future__ import annotations

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._errors import InputError
from ._options import Keywords
from ._running import call

Shape = tuple[int, ...]


def plane_axes(grid: Shape) -> list[int]:
    """The two at most that are the library's rows and columns."""
    axes = list(range(len(grid)))
    while len(axes) > 2:
        if not (spare := [axis for axis in axes if grid[axis] == 1]):
            raise InputError(
                f"the cells have the shape {grid}, but choosing cells, coverage and tracks need at "
                "most two dimensions; select one level first"
            )
        axes.remove(spare[0])
    return axes


def on_plane(name: str, values: Any, grid: Shape) -> NDArray[np.float64]:
    """As rows and columns, either of which may be one for all."""
    own: NDArray[np.float64] = np.ma.filled(np.asanyarray(values, np.float64), np.nan)
    shape = (1,) * (len(grid) - own.ndim) + own.shape
    if len(shape) > len(grid) or any(size not in (1, full) for size, full in zip(shape, grid)):
        raise InputError(f"the {name} have the shape {own.shape}, but the cells {grid}")
    return own.reshape((1, 1, *(shape[axis] for axis in plane_axes(grid)))[-2:])


def describe_cells(struct: c.Array, grid: Shape, held: list[Any], given: Keywords) -> None:
    rows, columns = (1, 1, *(grid[axis] for axis in plane_axes(grid)))[-2:]
    struct.rows = rows
    shapes = dict.fromkeys(["latitudes", "longitudes", "areas"], (rows, columns))
    if len(grid) == 2 and all(
        np.ndim(given.get(name, 0)) == 1 for name in ("latitudes", "longitudes")
    ):
        given["latitudes"] = np.asanyarray(given["latitudes"])[:, np.newaxis]
    planes = {name: on_plane(name, given.pop(name), grid) for name in shapes if name in given}
    if "latitudes" in planes and "longitudes" in planes:
        for places, (along_rows, along_columns) in {
            "latitudes_of_columns": ("longitudes", "latitudes"),
            "latitudes_of_rows": ("latitudes", "longitudes"),
        }.items():
            if planes[along_rows].shape == (rows, 1) and planes[along_columns].shape == (
                1,
                columns,
            ):
                struct.places = c.PLACES.index(places)
                shapes |= {along_rows: (rows, 1), along_columns: (1, columns)}
    for name, own in planes.items():
        held.append(np.ascontiguousarray(np.broadcast_to(own, shapes[name])))
        setattr(struct, name, held[-1].ctypes.data)


def select_cells(
    struct: c.Array, grid: Shape, held: list[Any], given: Keywords
) -> tuple[Shape, dict[int, NDArray[Any]]]:
    """Gives the shape of the results, and the indexes that they have on some of the grid's axes."""
    describe_cells(struct, grid, held, given)
    if struct.area_mean:
        return (), {}
    window = c.Window()
    call(c.library.seaheat_array_window, byref(struct), byref(window))
    sides = (window.first_column, window.columns), (window.first_row, window.rows)
    picks = {
        axis: (first + np.arange(count)) % grid[axis]
        for axis, (first, count) in zip(reversed(plane_axes(grid)), sides)
    }
    return tuple(len(picks[axis]) if axis in picks else 1 for axis in range(len(grid))), picks


def chosen_places(struct: c.Array) -> dict[str, list[float]]:
    """As a file's attributes record them."""
    if struct.has_region:
        return {"region": [struct.west, struct.east, struct.south, struct.north]}
    return {"point": [struct.longitude, struct.latitude]} if struct.has_point else {}
