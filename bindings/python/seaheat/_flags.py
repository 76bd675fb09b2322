"""The quality flags that come with a DataArray. They are found and read as in a file."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import xarray as xr

from . import _library as c
from ._errors import InputError
from ._origin import Attributes, Origin
from ._packing import numbers_in
from ._running import call

ENDINGS = "qc|qc_agg|flag|quality_flag|quality_control"
GHRSST = "no_data bad_data worst_quality low_quality acceptable_quality best_quality"
QARTOD = {
    "flag_values": (1, 2, 3, 4, 9),
    "flag_meanings": "pass not_evaluated suspect fail missing",
}


def is_kept(quality: bytes | None, meaning: str) -> bool:
    kept = ctypes.c_bool()
    call(c.library.seaheat_keeps_flag, quality, meaning.encode(), ctypes.byref(kept))
    return kept.value


def refusal(fault: str) -> InputError:
    return InputError(f"{fault} or, to keep every value that is there, pass quality='any'")


def has_usual_numbers(name: str, attributes: Attributes) -> bool:
    """QARTOD's, which Argo, OceanSITES, IMOS and SeaDataNet share."""
    keys = "conventions", "Conventions", "long_name", "quality_control_conventions"
    cites = r"(?is)(?=.*\b(flags?|table)\b).*\b(qartod|argo|imos|oceansites)\b"
    return bool(
        re.search("(?i)qartod|quality_control|(?<![a-z])qc(?![a-z])", name)
        or re.search("aggregate|_test_", attributes.get("standard_name", ""))
        or any(re.match(cites, str(attributes.get(key, ""))) for key in keys)
    )


def scheme_of(name: str, attributes: Attributes) -> dict[Any, Any]:
    if name.lower() == "quality_level":
        fills = [fill for fill in np.ravel(attributes.get("_FillValue", ())) if np.isfinite(fill)]
        meanings = GHRSST + " no_data" * len(fills)
        return {"flag_values": [*range(6), *fills], "flag_meanings": meanings}
    is_bare = "flag_meanings" not in attributes and "flag_masks" not in attributes
    return QARTOD if is_bare and has_usual_numbers(name, attributes) else attributes


def failures(name: str, attributes: Attributes, quality: bytes | None) -> list[tuple[int, int]]:
    """The flags that drop a value. Each is a mask, and what the bits under it must be."""
    scheme = scheme_of(name, attributes)
    text = " ".join(np.ravel(scheme.get("flag_meanings", "")))
    meanings = re.findall(r"[^,;\s][^,;]*" if re.search("[,;]", text) else r"\S+", text)
    if all(is_kept(quality, meaning) for meaning in meanings):
        return []
    masks = numbers_in(scheme.get("flag_masks", [-1] * len(meanings)))
    values = numbers_in(scheme.get("flag_values", scheme.get("flag_masks", ())))
    if not len(meanings) == len(masks) == len(values):
        raise refusal(f"the flag {name!r} lacks a value for each of its meanings; correct them")
    return [
        (int(mask), int(value) & int(mask))
        for meaning, mask, value in zip(meanings, masks, values)
        if mask and not is_kept(quality, meaning)
    ]


def flag_names(data: xr.DataArray, others: Iterable[Hashable], origin: Origin) -> list[str]:
    attributes = {**origin.variables.get(data.name, {}), **data.attrs}
    pattern = f"(?i)quality_level|{re.escape(str(data.name))}_({ENDINGS})"
    named = (str(name) for name in (*others, *origin.variables) if re.fullmatch(pattern, str(name)))
    linked = re.findall(r"[^\s,;]+", attributes.get("ancillary_variables", ""))
    return [name for name in dict.fromkeys([*linked, *named]) if name != data.name]


def could_drop(name: str, origin: Origin, quality: bytes | None) -> bool:
    """Of a variable that is absent."""
    if origin.path:
        return name in origin.variables and bool(failures(name, origin.variables[name], quality))
    return bool(re.search("(?i)qc|flag|quality|qartod", name)) and not is_kept(quality, "no_data")


def failing(name: str, flags: xr.Variable, origin: Origin, quality: bytes | None) -> Any:
    """A flag's fill value, which xarray has masked, may well be its "no data"."""
    facts = {**origin.variables.get(name, {}), **flags.encoding, **flags.attrs}
    if not (tests := failures(name, facts, quality)):
        return False
    if flags.dtype.kind in "SUO":
        raise refusal(f"the flags {name!r} are text; pass the file's path, or apply them first")
    flags = flags.fillna(facts.get("_FillValue", np.nan))
    bits = flags.fillna(0).astype(np.int64)
    if flags.dtype.kind == "f" and (flags % 1 > 0).any():
        raise refusal(f"the flags {name!r} have been averaged or computed with; apply them first")
    is_met: Any = False
    for mask, value in tests:
        is_met = is_met | (bits & mask == value)
    return is_met & flags.notnull()


def flagged(data: xr.DataArray, beside: xr.Dataset, origin: Origin, quality: bytes | None) -> Any:
    """Where the flags, which are among the variables `beside` the data, drop it; or None."""
    is_kept(quality, "")  # which refuses a wrong one, even without flags
    dropped: Any = False
    for name in flag_names(data, beside.variables, origin):
        if name in beside.variables:
            dropped = dropped | failing(name, beside.variables[name], origin, quality)
        elif could_drop(name, origin, quality):
            raise refusal(
                f"{data.name!r} comes without its quality flags, {name!r}; pass the Dataset that "
                "has them"
            )
    if dropped is False:
        return None
    if not set(dropped.dims) <= set(data.dims):
        raise refusal(f"{data.name!r} lacks a dimension of its quality flags; select both alike")
    return dropped.set_dims(dict(data.sizes)).values
