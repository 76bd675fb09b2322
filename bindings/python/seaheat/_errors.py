"""An exception for each status of the library, and the one kind of warning."""

import inspect
import warnings


class Error(Exception):
    """The base of seaheat's exceptions."""


class UsageError(Error, ValueError):
    """An option is wrong, whatever the input."""


class InputError(Error, ValueError):
    """The input is absent, or does not suit the job."""


class DamagedInputError(InputError):
    """An input file is truncated, empty or corrupt."""


class OutputError(Error, OSError):
    """The output could not be written."""


class MemoryLimitError(Error, MemoryError):
    """The machine, or the memory limit, has too little for the job."""


class BackendError(Error, RuntimeError):
    """The back end is unavailable, or its device failed."""


class SeaheatWarning(UserWarning):
    """Something that you may not expect, though the result is right."""


ERRORS: dict[int, type[Error]] = {
    1: UsageError,
    2: InputError,
    3: DamagedInputError,
    4: OutputError,
    5: MemoryLimitError,
    6: BackendError,
}


def warn(text: str) -> None:
    """Blames the first caller outside the package."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level += 1
        frame = frame.f_back
    warnings.warn(text, SeaheatWarning, stacklevel=level)
