"""What an array or a climatology is of, in the attributes that a file has for that."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _library as c
from ._running import Report

Subject = dict[str, Any]

NAMES = {
    "input_variable": "name",
    "input_standard_name": "standard_name",
    "input_long_name": "long_name",
}
OF_AREAS = "area_mean_cells", "area_mean_distances"


def text_bytes(text: object) -> bytes | None:
    return None if text is None else str(text).encode(errors="replace")


def subject_of(array: c.Array, report: Report) -> Subject:
    numbers = np.array(report["area_mean_cells"])
    names = [getattr(array, member) for member in NAMES.values()]
    quantity = array.quantity or c.library.seaheat_named_quantity(*names, array.units)
    return {
        **{attribute: name.decode() for attribute, name in zip(NAMES, names) if name},
        "quantity": c.QUANTITIES[quantity] if quantity else "water",
        **({} if math.isnan(array.level) else {"level_coordinate": array.level}),
        **(dict(zip(OF_AREAS, (numbers[:3], numbers[3:]))) if array.area_mean else {}),
    }


def area_numbers(subject: Mapping[Any, Any]) -> tuple[float, ...]:
    """None unless it is of one area mean."""
    numbers = tuple(float(own) for name in OF_AREAS for own in np.ravel(subject.get(name, ())))
    return numbers if len(numbers) == c.AREA_NUMBERS else ()


def describe_curves(curves: c.Curves, units: object, subject: Mapping[Any, Any]) -> None:
    curves.units = text_bytes(units)
    curves.area_mean_cells = area_numbers(subject)
    set_subject(curves, subject)


def set_subject(struct: c.Array | c.Curves, subject: Mapping[Any, Any]) -> None:
    for attribute, member in NAMES.items():
        setattr(struct, member, text_bytes(subject.get(attribute)))
    struct.level = float(subject.get("level_coordinate", math.nan))
    if subject.get("quantity") in c.QUANTITIES:
        struct.quantity = c.QUANTITIES.index(subject["quantity"])
