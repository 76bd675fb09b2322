"""Calling a job of the library.

The job gets a thread of its own, and its callbacks only queue what they are told. Ctrl-C, or an
exception from a warning or a progress function, then arises in plain Python code that can cancel
the job. Inside a callback, ctypes would drop it."""

from __future__ import annotations

import ctypes
import logging
import os
import queue
import re
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from . import _library as c
from ._errors import ERRORS, Error, warn
from ._options import KEYWORD_NAMES, Keywords, run_options

Report = dict[str, Any]

HARDWARE = "backend", "isa", "threads", "devices", "device_memory"


def in_keywords(message: bytes) -> str:
    """The library names the command's flags."""

    def keyword(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return f"`{name}`" if name in KEYWORD_NAMES else flag[0]

    return re.sub(r"(?<!\S)--([a-z][a-z0-9-]*)", keyword, os.fsdecode(message))


def call(function: Callable[..., int], *arguments: Any) -> None:
    """For a quick function of the library, which ends with its error."""
    error = c.Message()
    if status := function(*arguments, ctypes.byref(error)):
        raise ERRORS.get(status, Error)(in_keywords(error.message))


def plain(value: Any) -> Any:
    if isinstance(value, c.Date):
        return f"{value.year:04}-{value.month:02}-{value.day:02}"
    return os.fsdecode(value) if isinstance(value, bytes) else value


def describe(report: c.Report) -> Report:
    members = {field[0]: plain(getattr(report, field[0])) for field in report._fields_}
    members["devices"] = [plain(name.value) for name in report.devices[: report.device_count]]
    members["markers"] = report.markers[: report.marker_count]
    members["area_mean_cells"] = list(report.area_mean_cells)
    del members["size"], members["device_count"], members["marker_count"]
    return members


class Runner:
    """Runs the jobs of one call, and passes each of their warnings on once."""

    def __init__(self, given: Keywords):
        self.hardware = {name: given[name] for name in HARDWARE if name in given}
        self.options = run_options(given)
        self.progress: Callable[[str, float], object] = given.pop("progress", lambda *_: None)
        if not callable(self.progress):
            raise TypeError("progress must be a function of a stage's name and the fraction done")
        self.told: dict[bytes, int] = {}  # each with 1 for a warning

    def tell(self, is_warning: int, text: bytes) -> None:
        if text not in self.told:
            self.told[text] = is_warning
            (warn if is_warning else logging.getLogger("seaheat").info)(in_keywords(text))

    def room(self, least: int) -> int:
        """The bytes that the memory limit leaves, which must be at least so many."""
        spare = ctypes.c_uint64()
        arguments = ctypes.byref(self.options), ctypes.c_uint64(min(least, 1 << 62))
        call(c.library.seaheat_check_room, *arguments, ctypes.byref(spare))
        return spare.value

    def run(self, job: Callable[[Any, Any, Any], int]) -> Report:
        """`job` takes pointers to the run options, the report and the error. It must hold on to
        whatever memory the library uses, since a second Ctrl-C leaves it to end by itself."""
        inbox: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        cancelled = threading.Event()
        report = c.Report(size=ctypes.sizeof(c.Report))
        error = c.Message()
        statuses = []

        def on_progress(_: int, stage: bytes, fraction: float) -> bool:
            # Even an idle tick wakes the caller, whose signal may have gone to another thread.
            inbox.put(partial(self.progress, stage.decode(), fraction))
            return not cancelled.is_set()

        def work() -> None:
            try:
                statuses.append(job(*map(ctypes.byref, (self.options, report, error))))
            finally:
                inbox.put(None)

        self.options.progress = c.ProgressCallback(on_progress)
        self.options.message = c.MessageCallback(
            lambda _, *told: inbox.put(partial(self.tell, *told))
        )
        worker = threading.Thread(target=work, name="seaheat")
        try:
            worker.start()
            for deliver in iter(inbox.get, None):
                deliver()
        finally:
            cancelled.set()
            if worker.is_alive():
                worker.join()
        if statuses[0]:
            raise ERRORS.get(statuses[0], Error)(in_keywords(error.message))
        return describe(report) | {"warnings": sum(self.told.values())}
