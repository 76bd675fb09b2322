"""climatology(), detect() and track(), which go by the kind of their input. xarray is imported
only for those who use it."""

from __future__ import annotations

import os
import sys
import tempfile
import warnings
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from . import _files
from . import _library as c
from ._arrays import Climatology, Detection, Search, as_arrays, check_climatology, make_climatology
from ._errors import InputError, SeaheatWarning
from ._frames import as_frame, as_frames, dataset_behind, is_series, labelled
from ._options import (
    ClimatologyKeywords,
    DetectKeywords,
    Keywords,
    PathName,
    TrackKeywords,
    climatology_options,
    detect_options,
)
from ._running import Report, Runner
from ._series import open_series

if TYPE_CHECKING:
    from typing import Protocol

    import xarray as xr
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    class Strided(Protocol):
        """An array of NumPy, CuPy or PyTorch."""

        def __dlpack_device__(self) -> Any: ...

    class Column(Protocol):
        """A Series of pandas."""

        def to_frame(self) -> Any: ...

    Paths = PathName | Iterable[PathName]

OF_CURVES = ClimatologyKeywords.__annotations__.keys() - {"progress", "strict", "scratch"}


def is_labelled(source: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(source, (xarray.DataArray, xarray.Dataset))


@overload
def climatology(
    source: Paths, output: PathName, **options: Unpack[ClimatologyKeywords]
) -> Report: ...
@overload
def climatology(
    source: Paths | xr.DataArray | xr.Dataset, **options: Unpack[ClimatologyKeywords]
) -> xr.Dataset: ...
@overload
def climatology(source: Strided, **options: Unpack[ClimatologyKeywords]) -> Climatology: ...
@overload
def climatology(source: Column, **options: Unpack[ClimatologyKeywords]) -> Any: ...


def climatology(
    source: Any, output: PathName | None = None, **options: Unpack[ClimatologyKeywords]
) -> Any:
    """Computes the mean and thresholds of every cell and day of the year.

    `source` and what comes back are:

    - paths or patterns of files and folders: a Dataset or, if `output` names a file, a report;
    - a DataArray or Dataset, which may be lazy: a Dataset;
    - a Series of pandas with dates as its index: a DataFrame;
    - an array of NumPy, CuPy or PyTorch, with `start` or `dates`: a Climatology whose arrays are of
      the same kind, and on the same device.

    The keywords are the flags of `seaheat climatology`, such as `baseline=(1991, 2020)`,
    `percentile=[90, 10]` or `half_window=5`.
    """
    if not (output is None or isinstance(output, (str, os.PathLike))):
        raise TypeError(f"the output must be a path, not {output!r}; settings are keywords")
    if is_series(source, options) and output is None:
        return as_frame(climatology(labelled(source), **options))
    given = Keywords(options)
    if (paths := _files.paths_in(source)) is not None:
        return _files.climatology(paths, output, given)
    if output is not None:
        raise TypeError("only a job on files writes an output; save the result yourself")
    settings, _ = climatology_options(given)
    runner = Runner(given)
    if not is_labelled(source):
        series = open_series(source, given)
        given.refuse_rest("to an array")
        return make_climatology(settings, series, runner)
    from ._datasets import climatology_dataset
    from ._labels import open_labelled, reading_keywords

    reading = reading_keywords(given)
    given.refuse_rest("to xarray's objects")
    data = open_labelled(source, reading, runner, check=partial(check_climatology, settings))
    result = data.series.run(partial(make_climatology, settings), runner)
    return climatology_dataset(result, settings, data)


def take_parts(given: Keywords, usual: Iterable[str] = ("events", "annual")) -> dict[str, Any]:
    """Each is True or a path. Unless one is asked for, the usual ones are."""
    asked = {part: given.pop(part) for part in c.PARTS if part in given}
    if not any(asked.values()):
        asked = dict.fromkeys(usual, True) | asked
    return {part: where for part, where in asked.items() if where}


def refuse_outputs(parts: dict[str, Any]) -> None:
    if any(where is not True for where in parts.values()):
        raise TypeError("only a job on files writes outputs; ask with True, and save the result")


def take_search(given: Keywords, saved: Any, parts: list[str]) -> Search:
    search = Search(*detect_options(given, saved is not None), parts)
    given.refuse_rest("to this array and climatology")
    return search


def detect_in_array(source: Any, saved: Any, parts: list[str], given: Keywords) -> Detection[Any]:
    if saved is not None and not isinstance(saved, Climatology):
        raise TypeError("the climatology of an array must be a seaheat.Climatology")
    series, runner = open_series(source, given), Runner(given)
    return as_arrays(take_search(given, saved, parts).run(series, saved, runner), parts)


def detect_in_labelled(
    source: Any, saved: Any, parts: list[str], given: Keywords
) -> Detection[Any]:
    import xarray as xr

    from ._datasets import (
        climatology_attributes,
        detection_attributes,
        detection_dataset,
        inherited_attributes,
        trait_attributes,
    )
    from ._labels import open_labelled, reading_keywords
    from ._saved import open_climatology

    if path := saved if isinstance(saved, (str, os.PathLike)) else None:
        if os.path.isdir(path):
            raise InputError(f"{path}: a climatology in the mcc2026 layout serves only files")
        saved = _files.dataset_loader()(os.path.expanduser(path))
    if saved is not None and not isinstance(saved, xr.Dataset):
        raise TypeError("the climatology of labelled data must be a result of it, or a path")
    reading, runner = reading_keywords(given), Runner(given)
    search = take_search(given, saved, parts)
    data = open_labelled(source, reading, runner, parts, search.check)
    curves = None if saved is None else open_climatology(saved, data)
    found = search.run(data.series, curves, runner)
    if search.making:
        making = climatology_attributes(search.making, data, found.report)
    else:
        assert curves
        making = trait_attributes(curves.slope is not None, curves.preset == "heatwaver")
        making |= inherited_attributes("climatology", saved, path)
    settings = {part: making | detection_attributes(search.options, part, found) for part in parts}
    datasets = {part: detection_dataset(part, found, data, settings[part]) for part in parts}
    return Detection(**datasets, report=found.report)


def some_days(source: Any) -> Any:
    """Of labelled data, which their owner may change in place."""
    from ._times import find_time

    time = find_time(source, "data")
    return source.isel({time.dims[0]: [0, time.size // 2, -1]})


def curves_that_judged(source: Any, witness: Any, saved: Any, options: Any) -> Any:
    """One that was made on the way is made again, without its warnings."""
    if saved is not None:
        return saved
    if witness is not None and not witness.equals(some_days(source)):
        raise InputError("the data have changed since this result was made; detect again")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SeaheatWarning)
        return climatology(source, **options)


@overload
def detect(
    source: Paths | xr.DataArray | xr.Dataset,
    climatology: PathName | xr.Dataset | None = None,
    **options: Unpack[DetectKeywords],
) -> Detection[xr.Dataset]: ...
@overload
def detect(
    source: Strided, climatology: Climatology | None = None, **options: Unpack[DetectKeywords]
) -> Detection[dict[str, NDArray[Any]]]: ...
@overload
def detect(
    source: Column, climatology: Any = None, **options: Unpack[DetectKeywords]
) -> Detection[Any]: ...


def detect(
    source: Any, climatology: Any = None, **options: Unpack[DetectKeywords]
) -> Detection[Any]:
    """Finds the marine heatwaves or cold spells of every cell.

    `source` is as for `climatology()`, and `climatology` a result of that, or the path of one.
    Without it, one is made on the way from that function's keywords.

    Ask for parts with `events=True`, `annual=True` and likewise `daily`, `coverage`, `tracks`,
    `objects`, `labels` and `latest`; by default, the first two.
    Each is a Dataset, a DataFrame for a Series, or a dict of NumPy arrays for an array without
    labels. If the source is files, a path in place of True writes that part there.

    The other keywords are the flags of `seaheat detect`, such as `min_duration=5` or `cold=True`.
    """
    given = Keywords(options)
    parts = take_parts(given)
    if (paths := _files.paths_in(source)) is not None:
        source, found = paths, _files.detect(paths, climatology, parts, given)
    else:
        refuse_outputs(parts)
        if is_series(source, options, climatology):
            source, climatology = labelled(source), dataset_behind(climatology) or climatology
            found = as_frames(detect_in_labelled(source, climatology, list(parts), given))
        elif is_labelled(source):
            found = detect_in_labelled(source, climatology, list(parts), given)
        else:
            return detect_in_array(source, climatology, list(parts), given)
    if found.daily is not None and not (options.get("moving") or options.get("leave_out")):
        kept = {name: own for name, own in options.items() if name in OF_CURVES}
        witness = some_days(source) if is_labelled(source) else None  # which is a copy
        found._curves = partial(curves_that_judged, source, witness, climatology, kept)
    return found


def track(daily: PathName | xr.Dataset, **options: Unpack[TrackKeywords]) -> Detection[xr.Dataset]:
    """Follows the heatwaves of a daily result of `detect()`, or of its file.

    Ask for parts with `tracks=True`, `objects=True` and `labels=True`; by default, the first.
    A path in place of True writes that part there. Other keywords are the flags of `seaheat track`.
    """
    given = Keywords(options)
    parts = take_parts(given, ["tracks"])
    if (paths := _files.paths_in(daily)) is not None:
        return _files.track(paths, parts, given)
    if not hasattr(daily, "data_vars"):
        raise TypeError("the daily result must be a Dataset, or a path")
    with tempfile.TemporaryDirectory(prefix="seaheat-", dir=given.get("scratch")) as folder:
        return _files.track([_files.stored(daily, folder, "daily.nc")], parts, given)
