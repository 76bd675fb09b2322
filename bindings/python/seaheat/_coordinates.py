"""The coordinates that data and a climatology share, and whether they agree."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from ._errors import InputError

Coordinates = Mapping[Hashable, xr.Variable]
Picks = dict[Hashable, Any]  # an indexer for each of some dimensions

# Patterns for a name or standard name, and for the units.
PLACES = {
    "latitude": (r"(nav_|c)?lat(itude|cell)?", r"degrees?[_ ]?n(orth)?"),
    "longitude": (r"(nav_|c)?lon(gitude|cell)?", r"degrees?[_ ]?e(ast)?"),
}
LEVELS = r"deptht?|z?lev(els?)?|z|z_t|st_ocean|s_rho"
MEMBERS = "realization", "member", "member_id", "number"
DEGREES_OF_ROUNDING = 1e-4  # of a longitude that was once float32


def role_of(name: Hashable, own: xr.Variable) -> str | None:
    standard_name, units = (str(own.attrs.get(key)).lower() for key in ("standard_name", "units"))
    names = str(name).lower(), standard_name
    for role, (in_names, in_units) in PLACES.items():
        if any(re.fullmatch(in_names, text) for text in names) or re.fullmatch(in_units, units):
            return role
    is_vertical = own.attrs.get("axis") == "Z" or "positive" in own.attrs
    return "level" if is_vertical or any(re.fullmatch(LEVELS, text) for text in names) else None


def member_dims(dims: tuple[Hashable, ...], coords: Coordinates) -> set[Hashable]:
    """Those of an ensemble, and not of stations."""
    marked = {dim for dim in dims if str(dim).lower() in MEMBERS}
    for own in coords.values():
        if own.attrs.get("standard_name") == "realization":
            marked |= set(own.dims)
    return marked - {
        dim for name, own in coords.items() if role_of(name, own) in PLACES for dim in own.dims
    }


def depth_of(coords: Coordinates) -> float:
    """In metres, where there is one level."""
    for name, own in coords.items():
        if own.size == 1 and own.dtype.kind in "iuf" and role_of(name, own) == "level":
            in_centimetres = re.match("cm|centim", str(own.attrs.get("units")).lower())
            return abs(float(own.values.item())) / (100 if in_centimetres else 1)
    return math.nan


def comparable(own: xr.Variable, role: str | None, is_text: bool) -> xr.Variable:
    values = own.values
    if is_text:
        texts = [text.decode() if isinstance(text, bytes) else str(text) for text in values.flat]
        values = np.reshape(texts, values.shape)
    elif role in PLACES:
        is_radians = str(own.attrs.get("units")).lower().startswith("rad")
        values = np.degrees(values, dtype=float) if is_radians else values.astype(float)
    return xr.Variable(own.dims, values)


def picked(own: xr.Variable, picks: Picks) -> xr.Variable:
    return own.isel(picks, missing_dims="ignore")


@dataclass
class Pair:
    name: Hashable
    role: str | None
    ours: xr.Variable
    theirs: xr.Variable  # the climatology's

    @property
    def is_real(self) -> bool:
        return "f" in (self.ours.dtype.kind, self.theirs.dtype.kind)

    def agrees(self, picks: Picks) -> bool:
        """The same grid is often stored once in float32 and once in float64."""
        ours, theirs = self.ours.squeeze(), picked(self.theirs, picks).squeeze()
        if dict(ours.sizes) != dict(theirs.sizes):
            return False
        left, right = ours.values, theirs.transpose(*ours.dims).values
        if not self.is_real:
            return bool(np.array_equal(left, right))
        is_close = np.isclose(left, right, rtol=2e-7, atol=1e-5, equal_nan=True)
        if self.role == "longitude":
            is_close |= abs((left - right + 180) % 360 - 180) < DEGREES_OF_ROUNDING
        return bool(is_close.all())

    def nearest(self, sizes: dict[Hashable, int]) -> Any:
        """The climatology's value that is most like the data's, at each point of those sizes."""
        values: Any = self.ours.set_dims(sizes).values.ravel()
        if not self.is_real:
            return values
        known = np.unique(self.theirs.values)
        if self.role == "longitude":
            west = known[0] - DEGREES_OF_ROUNDING
            values = (values - west) % 360 + west
        return known[np.searchsorted((known[1:] + known[:-1]) / 2, values)]


def check_pairing(coords: Coordinates, paired: list[xr.Variable]) -> None:
    """Cells go by their positions only where neither side says what they are."""
    told = {dim for own in paired for dim in own.dims}
    for name, own in coords.items():
        if any(size > 1 and dim not in told for dim, size in own.sizes.items()):
            raise InputError(
                f"only one of the climatology and the data has the coordinate {name!r}; give it to "
                "both, under one name"
            )


def pair_up(ours: Coordinates, theirs: Coordinates) -> list[Pair]:
    """By their names, or else by their roles."""
    our_roles, their_roles = (
        {role_of(name, own): name for name, own in side.items()} for side in (ours, theirs)
    )
    names = {name: name for name in ours if name in theirs}
    for role in (our_roles.keys() & their_roles.keys()) - {None}:
        if all(role_of(name, ours[name]) != role for name in names):
            names[our_roles[role]] = their_roles[role]
    pairs = []
    for name, other in names.items():
        both = ours[name], theirs[other]
        role = role_of(name, both[0]) or role_of(other, both[1])
        is_text = any(own.dtype.kind in "SUO" for own in both)
        pairs.append(Pair(name, role, *(comparable(own, role, is_text) for own in both)))
    return pairs
