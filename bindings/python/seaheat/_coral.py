"""Coral heat stress, for files, labelled data and arrays."""

from __future__ import annotations

import ctypes
import numbers
import os
from copy import copy
from ctypes import byref
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _files
from . import _library as c
from ._arrays import Detection, Findings, as_arrays, search_array
from ._errors import InputError
from ._frames import as_frames, is_series, labelled
from ._jobs import is_labelled, refuse_outputs
from ._options import CoralKeywords, Keywords, coral_options, report_options
from ._running import Runner
from ._series import Series, open_series
from ._subject import Subject, describe_curves

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._labels import Labelled


def as_dataset(maxima: Any) -> Any:
    return maxima if hasattr(maxima, "data_vars") else maxima.to_dataset(name="mmm")


def in_files(paths: Any, maxima: Any, parts: dict[str, Any], given: Keywords) -> Detection[Any]:
    if is_labelled(maxima):
        maxima = as_dataset(maxima)
    elif not (maxima is None or isinstance(maxima, (str, os.PathLike))):
        raise TypeError("mmm for files must be a number, a path, a DataArray or a Dataset")
    source = _files.input_for(paths, given)
    method, options = coral_options(given), report_options(given)
    job = partial(c.library.seaheat_coral, byref(source), byref(method))
    return _files.search(job, options, parts, given, maxima, partial(setattr, method, "mmm_file"))


@dataclass
class Stress:
    method: c.CoralOptions
    options: c.DetectOptions
    parts: list[str]
    units: object = None  # these two are of any maxima
    subject: Subject = field(default_factory=dict)

    def job(self, series: Series, runner: Runner, maxima: Any) -> Findings:
        method, origin = copy(self.method), c.initialised(c.Curves)
        if maxima is not None:
            maxima = np.require(
                np.ma.filled(np.asanyarray(maxima, np.float64), np.nan), None, ["C", "A"]
            )
            if maxima.shape != series.grid:
                raise InputError(f"mmm has the shape {maxima.shape}, not {series.grid}")
            method.mmm_values = maxima.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
            method.mmm_count = maxima.size
            describe_curves(origin, self.units, self.subject)
            method.mmm_origin = ctypes.addressof(origin)
        function = c.library.seaheat_array_coral
        return search_array(function, method, self.options, self.parts, series, runner)


def take_stress(given: Keywords, parts: list[str]) -> Stress:
    stress = Stress(coral_options(given), report_options(given), parts)
    given.refuse_rest("to coral stress in an array")
    return stress


def without_invalid(maxima: Any) -> Any:
    """xarray applies no valid range."""
    from ._packing import storage_of
    from ._values import stored_range, unpacked_range

    facts = {"dtype": maxima.dtype, **maxima.encoding, **maxima.attrs}
    storage = storage_of(facts)
    low, high = unpacked_range(stored_range(facts, storage), storage)
    return maxima.where((maxima >= low) & (maxima <= high))


def take_maxima(stress: Stress, maxima: Any, data: Labelled) -> Any:
    """Gives them at the data's cells, and in their order."""
    import xarray as xr

    from ._saved import curves_at, subject_for

    if not is_labelled(maxima):
        raise TypeError("mmm for labelled data must be a number, a path, a DataArray or a Dataset")
    if "mmm" not in (saved := as_dataset(maxima)):
        raise InputError("the Dataset for mmm has no variable 'mmm'")
    saved = xr.decode_cf(saved[["mmm"]], decode_times=False)
    stress.units, stress.subject = saved.mmm.attrs.get("units"), subject_for(saved, data)
    curves = saved.assign(mean=without_invalid(saved.mmm)).drop_vars("mmm").expand_dims("slot")
    return curves_at(curves, ["mean"], "slot", data)[0][0, ...]


def in_labelled(source: Any, maxima: Any, parts: list[str], given: Keywords) -> Detection[Any]:
    from ._datasets import (
        coral_attributes,
        detection_dataset,
        inherited_attributes,
        report_attributes,
    )
    from ._labels import open_labelled, reading_keywords

    reading, runner = reading_keywords(given), Runner(given)
    stress = take_stress(given, parts)
    data = open_labelled(source, reading, runner)
    if path := maxima if isinstance(maxima, (str, os.PathLike)) else None:
        maxima = _files.dataset_loader()(os.path.expanduser(path))
    values = None if maxima is None else take_maxima(stress, maxima, data)
    found = data.series.run(stress.job, runner, values)
    settings = {
        part: coral_attributes(stress.method if maxima is None else None, part)
        | report_attributes(stress.options, part, found.report)
        | (inherited_attributes("mmm", maxima, path) if hasattr(maxima, "data_vars") else {})
        for part in parts
    }
    datasets = {part: detection_dataset(part, found, data, settings[part]) for part in parts}
    return Detection(**datasets, report=found.report)


def coral(source: Any, **options: Unpack[CoralKeywords]) -> Detection[Any]:
    """Computes HotSpots, Degree Heating Weeks and bleaching alerts, as NOAA Coral Reef Watch does.

    `source` is as for `climatology()`, in host memory. Ask for parts as in `detect()`, with
    `annual` and `daily`; by default, the first.

    `mmm` gives the maximum monthly mean: a number in degrees Celsius; for an array, one of the
    cells; for files and xarray's objects, a part of an earlier result, or the path of one. The
    other keywords are the flags of `seaheat coral`.
    """
    given = Keywords(options)
    asked = {part: given.pop(part) for part in ("annual", "daily") if part in given}
    parts = {part: where for part, where in asked.items() if where} or {"annual": True}
    maxima = None if isinstance(given.get("mmm"), numbers.Real) else given.pop("mmm", None)
    if (paths := _files.paths_in(source)) is not None:
        return in_files(paths, maxima, parts, given)
    refuse_outputs(parts)
    if is_series(source, options) and not isinstance(maxima, np.ndarray):
        return as_frames(in_labelled(labelled(source), maxima, list(parts), given))
    if is_labelled(source):
        return in_labelled(source, maxima, list(parts), given)
    if isinstance(maxima, (str, os.PathLike)):
        raise TypeError("mmm for an array must be a number, or an array of the cells")
    series, runner = open_series(source, given), Runner(given)
    return as_arrays(take_stress(given, list(parts)).job(series, runner, maxima), list(parts))
