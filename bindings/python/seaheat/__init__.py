"""Exact climatologies, percentile thresholds and marine heatwaves from daily temperatures."""

from . import _library
from ._arrays import Climatology, Detection
from ._coral import coral
from ._errors import (
    BackendError,
    DamagedInputError,
    Error,
    InputError,
    MemoryLimitError,
    OutputError,
    SeaheatWarning,
    UsageError,
)
from ._jobs import climatology, detect, track

__all__ = [
    "BackendError",
    "Climatology",
    "DamagedInputError",
    "Detection",
    "Error",
    "InputError",
    "MemoryLimitError",
    "OutputError",
    "SeaheatWarning",
    "UsageError",
    "climatology",
    "coral",
    "detect",
    "track",
]

__version__: str = _library.VERSION
