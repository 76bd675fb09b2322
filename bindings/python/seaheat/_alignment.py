"""Finding the data's cells in a climatology."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from ._coordinates import PLACES, Pair, Picks
from ._errors import InputError

EARTH_RADIUS_KM = 6371
NEAR_KM = 100


def positions_of(pairs: list[Pair]) -> xr.Variable:
    """Of the data's cells, on the climatology's dimension that has those coordinates. A cell that
    is not there gets the first, with which it then disagrees."""
    places = {place: at for at, place in enumerate(zip(*(own.theirs.values for own in pairs)))}
    if len(places) < pairs[0].theirs.size:
        raise InputError(
            f"the coordinate {pairs[0].name!r} does not tell the climatology's cells apart; select "
            "the data's cells of it, in their order"
        )
    sizes = {dim: size for own in pairs for dim, size in own.ours.sizes.items()}
    found = [places.get(place, 0) for place in zip(*(own.nearest(sizes) for own in pairs))]
    return xr.Variable(tuple(sizes), np.reshape(found, tuple(sizes.values())))


def match_cells(pairs: list[Pair], settled: Picks) -> tuple[Picks, list[Pair]]:
    """With the coordinates that disagree all the same."""
    picks = dict(settled)
    spanned = {dim for own in pairs for dim in own.theirs.dims} - settled.keys()
    along = {dim: [own for own in pairs if own.theirs.dims == (dim,)] for dim in spanned}
    for dim, keys in along.items():
        if not all(own.ours.dims == (dim,) and own.agrees({}) for own in keys):
            picks[dim] = positions_of(keys)
    # A curvilinear grid has no coordinate along an axis, which may yet run the other way.
    bare = [dim for dim, keys in along.items() if not keys]
    for steps in itertools.product((1, -1), repeat=len(bare)):
        tried = picks | {dim: slice(None, None, step) for dim, step in zip(bare, steps)}
        if all(own.agrees(tried) for own in pairs):
            return tried, []
    return picks, [own for own in pairs if not own.agrees(picks)]


def nearest_sea(latitude: Pair, longitude: Pair, mean: xr.Variable) -> Picks:
    north, east = (np.radians(own.theirs - own.ours.values.item()) for own in (latitude, longitude))
    narrowing = np.cos(np.radians(latitude.theirs)) * np.cos(
        np.radians(latitude.ours.values.item())
    )
    haversine: Any = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    is_sea = mean.notnull().any([dim for dim in mean.dims if dim not in haversine.dims])
    km = 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine.where(is_sea).values.clip(0, 1)))
    if not (km <= NEAR_KM).any():
        raise InputError(
            f"the climatology has no sea cell within {NEAR_KM} km of the series; make one of the "
            "series itself, or select a cell and drop its coordinates"
        )
    return dict(zip(haversine.dims, np.unravel_index(np.nanargmin(km), km.shape)))


def find_cells(pairs: list[Pair], mean: xr.Variable) -> Picks:
    """One series may be judged by a cell that is near it."""
    picks, unlike = match_cells(pairs, {})
    place: dict[Hashable, Pair] = {
        own.role: own for own in pairs if own.role in PLACES and own.ours.size == 1
    }
    if len(place) == len(PLACES) and any(own.role in PLACES for own in unlike):
        near = nearest_sea(place["latitude"], place["longitude"], mean)
        others = [
            own for own in pairs if own.role is None and near.keys().isdisjoint(own.theirs.dims)
        ]
        picks, unlike = match_cells([own for own in pairs if own.role == "level"] + others, near)
    if unlike:
        raise InputError(
            f"the climatology and the data differ in the coordinate {unlike[0].name!r}; select "
            "only cells that the climatology has, or make one of these"
        )
    return picks
