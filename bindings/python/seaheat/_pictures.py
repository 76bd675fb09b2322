"""The pictures of `seaheat plot`, for results in Python."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from . import _files
from ._arrays import Detection
from ._errors import InputError, UsageError, warn
from ._frames import dataset_behind
from ._options import PathName, date_parts, path_bytes

PROGRAM = Path(__file__).with_name("bin") / "seaheat"
WIDTH_IN_NOTEBOOKS = 700  # pixels
USUAL_PARTS = "annual", "daily", "latest", "coverage", "labels", "events"


@dataclass(frozen=True)
class Picture:
    """A notebook shows it, unless it is a PDF."""

    format: str  # its file's extension, such as "png"
    data: bytes = field(repr=False)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        return (self.data, {"width": WIDTH_IN_NOTEBOOKS}) if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None


def text_of(value: Any) -> str:
    if getattr(value, "dims", None) == ():
        value = value.values[()]
    if hasattr(value, "month") or isinstance(value, np.datetime64):
        return "{:04}-{:02}-{:02}".format(*date_parts(value))
    return str(value)


def flag_for(name: str, value: Any) -> str:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return flag
    items = value if np.ndim(value) else [value]
    return flag + "=" + (":" if name == "period" else ",").join(map(text_of, items))


def as_file(result: Any, folder: str, name: str) -> str:
    if isinstance(result, (str, os.PathLike)):
        return os.path.abspath(os.fsdecode(path_bytes(result)))
    dataset = result if hasattr(result, "data_vars") else dataset_behind(result)
    if dataset is None:
        raise TypeError(
            f"the {name} is a {type(result).__name__}, which cannot be drawn; pass a path, a "
            "Dataset or the whole result of a job on labelled data, and choose by `part` and `var`"
        )
    for dim, flag in ("year", "year"), ("time", "day"):
        if dim in dataset.coords and not dataset[dim].dims:
            raise UsageError(f"the {name} was cut to one {flag}; pass all of it, and `{flag}`")
    return str(_files.stored(dataset, folder, f"the {name}"))


def is_series(daily: Any, flags: dict[str, Any]) -> bool:
    """Whether the flags draw one cell's days, rather than a map or depth against time."""
    sides = sum(length > 1 for length in getattr(daily.get("anomaly"), "shape", ()))
    is_one_cell = sides - ("level" in flags) - ("member" in flags) <= 1
    return str(flags.get("level")) != "all" and (is_one_cell or "point" in flags or "name" in flags)


def chosen_part(found: Detection[Any], flags: dict[str, Any]) -> Any:
    """A daily series is drawn with the climatology that judged it."""
    parts = found._datasets or found._parts()
    name = flags.pop("part", None) or next((own for own in USUAL_PARTS if own in parts), None)
    if name not in parts:
        raise UsageError(f"there is no such part to draw, only {list(parts)}")
    needs_curves = name == "daily" and "climatology" not in flags and is_series(parts[name], flags)
    if needs_curves and found._curves:
        flags["climatology"] = found._curves()
    return parts[name]


def plot(result: Any, output: PathName | None = None, **flags: Any) -> Picture:
    """Draws a result of seaheat, or its file, and writes the picture to any `output`.

    Of what `detect()` or `coral()` gave it draws `part`; by default, the first there is of annual,
    daily, latest, coverage, labels and events.

    The other keywords are the flags of `seaheat plot`, such as `var="days"`, `year=2016` or
    `point=(112.5, -29.5)`. `climatology` may be a result too.
    """
    flags = {name: own for name, own in flags.items() if own is not None and own is not False}
    if isinstance(result, Detection):
        result = chosen_part(result, flags)
    with tempfile.TemporaryDirectory(prefix="seaheat-") as folder:
        source = as_file(result, folder, "result")
        if "climatology" in flags:
            flags["climatology"] = as_file(flags["climatology"], folder, "climatology")
        path = Path(os.fsdecode(path_bytes(output or Path(folder, "picture.png"))))
        command = [PROGRAM if PROGRAM.exists() else "seaheat", "plot", source, "--quiet"]
        command += [flag_for(*own) for own in {**flags, "output": path}.items()]
        ended = subprocess.run(command, capture_output=True, text=True, errors="replace")
        told = re.sub(r"(?m)^seaheat: (\w+: )?", "", ended.stderr).replace(folder + os.sep, "")
        told = re.sub(
            r"(?<![\w-])--([a-z][a-z-]*)", lambda own: f"`{own[1].replace('-', '_')}`", told
        )
        if ended.returncode:
            fault = told.strip() or f"seaheat plot ended with the status {ended.returncode}"
            raise (UsageError if ended.returncode == 2 else InputError)(fault)
        for line in told.splitlines():
            warn(line)
        return Picture(path.suffix[1:].lower(), path.read_bytes())
