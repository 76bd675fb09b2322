"""libseaheat and the structs of its headers. ctypes releases the GIL during every call."""

import ctypes
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_ssize_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ._errors import UsageError

MAX_PERCENTILES = 16
MAX_MISSING_VALUES = 8
MAX_MARKERS = 8
AREA_NUMBERS = 5
MAX_SLOTS = 366
MAX_CURVES = 19
MAX_FLAG_TESTS = 256

# The names of each enum's values, in their order.
LAYOUTS = ("cf", "mcc2026")
METHODS = ("linear", "hazen", "median_unbiased")
LEAP_DAYS = ("average", "omit")
POOLS = ("values", "anomalies")
EDGES = ("record", "baseline")
TRENDS = ("linear", "sen")
DATE_ORDERS = ("evident", "dmy", "mdy", "ymd")
QUANTITIES = ("named", "water", "other")
VALUE_TYPES = ("float64", "float32", "int16")
PLACES = ("places_of_cells", "latitudes_of_rows", "latitudes_of_columns")
PARTS = {
    "events": 1,
    "annual": 2,
    "daily": 4,
    "coverage": 8,
    "tracks": 16,
    "objects": 32,
    "labels": 64,
    "latest": 128,
}

ProgressCallback = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_double)
MessageCallback = CFUNCTYPE(None, c_void_p, c_int, c_char_p)


class Struct(ctypes.Structure):
    """Refuses what ctypes would silently cut short, or take for an address or another type."""

    c_name: str

    def __setattr__(self, name: str, value: Any) -> None:
        kind = {field[0]: field[1] for field in self._fields_}.get(name)
        is_switch = isinstance(value, (bool, np.bool_))
        if (kind is c_bool) != is_switch or (kind is c_char_p and isinstance(value, int)):
            raise TypeError(f"{name} cannot be {value!r}")
        super().__setattr__(name, value)
        kept = getattr(self, name)
        if (type(kept) is int and kept != operator.index(value)) or (
            isinstance(value, bytes) and kept != value
        ):
            raise UsageError(f"{name} cannot be {value!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        """Its texts go with it, but no other address: none would hold in another process."""
        members = {}
        for name, kind, *_ in self._fields_:
            value = getattr(self, name)
            if kind is not c_void_p and not hasattr(kind, "contents"):
                members[name] = tuple(value) if isinstance(value, ctypes.Array) else value
        return with_members, (type(self), members)


def with_members(kind: type[Struct], members: dict[str, Any]) -> Struct:
    return kind(**members)


class Message(Struct):
    c_name = "seaheat_error"
    _fields_ = [
        ("message", c_char * 2048),
    ]


class MonthDay(Struct):
    c_name = "seaheat_month_day"
    _fields_ = [
        ("month", c_int),
        ("day", c_int),
    ]


class Date(Struct):
    c_name = "seaheat_date"
    _fields_ = [
        ("year", c_int),
        ("month", c_int),
        ("day", c_int),
    ]


class RunOptions(Struct):
    c_name = "seaheat_run_options"
    _fields_ = [
        ("size", c_size_t),
        ("backend", c_char_p),
        ("isa", c_char_p),
        ("threads", c_int),
        ("devices", POINTER(c_int)),
        ("device_count", c_size_t),
        ("memory_bytes", c_uint64),
        ("dry_run", c_bool),
        ("progress", ProgressCallback),
        ("message", MessageCallback),
        ("user", c_void_p),
        ("will_resume", c_void_p),
        ("resume", c_bool),
        ("ranks", c_void_p),
        ("strict", c_bool),
        ("no_sync", c_bool),
        ("reserved", c_char * 6),
        ("granted_cores", c_uint64),
        ("granted_bytes", c_uint64),
        ("device_memory_bytes", c_uint64),
    ]


class Report(Struct):
    c_name = "seaheat_report"
    _fields_ = [
        ("size", c_size_t),
        ("variable", c_char * 256),
        ("first_year", c_int),
        ("last_year", c_int),
        ("cells", c_uint64),
        ("slots", c_size_t),
        ("days", c_size_t),
        ("absent_days", c_size_t),
        ("files", c_size_t),
        ("skipped_files", c_size_t),
        ("reader", c_char * 16),
        ("bytes_read", c_uint64),
        ("bytes_written", c_uint64),
        ("backend", c_char * 16),
        ("isa", c_char * 16),
        ("device_count", c_size_t),
        ("devices", c_char * 96 * 64),
        ("threads", c_int),
        ("ranks", c_int),
        ("tiles", c_uint64),
        ("tile_rows", c_uint64),
        ("tile_columns", c_uint64),
        ("teams", c_int),
        ("batch_slots", c_int),
        ("planned_memory_bytes", c_uint64),
        ("peak_memory_bytes", c_uint64),
        ("catalog_seconds", c_double),
        ("read_seconds", c_double),
        ("transfer_seconds", c_double),
        ("compute_seconds", c_double),
        ("write_seconds", c_double),
        ("total_seconds", c_double),
        ("first_day", Date),
        ("last_day", Date),
        ("percentile", c_double),
        ("events", c_uint64),
        ("scratch_bytes", c_uint64),
        ("bytes_exchanged", c_uint64),
        ("marker_values", c_uint64),
        ("markers", c_double * MAX_MARKERS),
        ("marker_count", c_size_t),
        ("flagged_values", c_uint64),
        ("zero_land_cells", c_uint64),
        ("warnings", c_size_t),
        ("bytes_written_mapped", c_uint64),
        ("bytes_inflated_on_devices", c_uint64),
        ("tracks", c_uint64),
        ("objects", c_uint64),
        ("area_mean_cells", c_double * AREA_NUMBERS),
    ]


class InputOptions(Struct):
    c_name = "seaheat_input_options"
    _fields_ = [
        ("size", c_size_t),
        ("paths", POINTER(c_char_p)),
        ("path_count", c_size_t),
        ("variable", c_char_p),
        ("level", c_int),
        ("mask_variable", c_char_p),
        ("mask_value", c_double),
        ("ice_variable", c_char_p),
        ("ice_limit", c_double),
        ("has_region", c_bool),
        ("west", c_double),
        ("east", c_double),
        ("south", c_double),
        ("north", c_double),
        ("has_point", c_bool),
        ("longitude", c_double),
        ("latitude", c_double),
        ("area_mean", c_bool),
        ("missing_values", c_double * MAX_MISSING_VALUES),
        ("missing_value_count", c_size_t),
        ("daily_mean", c_bool),
        ("skip_bad_files", c_bool),
        ("library_reader", c_bool),
        ("date_order", c_int),
        ("fill_gaps", c_int),
        ("quality", c_char_p),
        ("quantity", c_int),
        ("reserved", c_char * 4),
        ("regions", c_char_p),
        ("sites", c_char_p),
        ("member", c_int),
        ("all_levels", c_bool),
        ("also_reserved", c_char * 3),
    ]


class OutputOptions(Struct):
    c_name = "seaheat_output_options"
    _fields_ = [
        ("size", c_size_t),
        ("path", c_char_p),
        ("layout", c_int),
        ("float32", c_bool),
        ("compress", c_int),
        ("command", c_char_p),
    ]


class ClimatologyOptions(Struct):
    c_name = "seaheat_climatology_options"
    _fields_ = [
        ("size", c_size_t),
        ("has_baseline", c_bool),
        ("first_year", c_int),
        ("last_year", c_int),
        ("has_days", c_bool),
        ("first_day", MonthDay),
        ("last_day", MonthDay),
        ("half_window", c_int),
        ("percentiles", c_double * MAX_PERCENTILES),
        ("percentile_count", c_size_t),
        ("method", c_int),
        ("smooth", c_int),
        ("leap_day", c_int),
        ("edges", c_int),
        ("min_samples", c_int),
        ("reserved", c_char * 4),
        ("keeps_season_ends", c_bool),
        ("detrends", c_bool),
        ("is_like_heatwaver", c_bool),
        ("leaves_out", c_bool),
        ("moving_years", c_int),
        ("is_centred", c_bool),
        ("also_reserved", c_char * 3),
        ("pool", c_int),
    ]


class DetectOptions(Struct):
    c_name = "seaheat_detect_options"
    _fields_ = [
        ("size", c_size_t),
        ("climatology", c_char_p),
        ("percentile", c_double),
        ("events", c_char_p),
        ("annual", c_char_p),
        ("daily", c_char_p),
        ("scratch", c_char_p),
        ("has_period", c_bool),
        ("first_day", Date),
        ("last_day", Date),
        ("min_duration", c_int),
        ("max_gap", c_int),
        ("min_coverage", c_double),
        ("ice_margin", c_double),
        ("save_climatology", c_char_p),
        ("threshold", c_double),
        ("above", c_double),
        ("below", c_double),
        ("season_first", MonthDay),
        ("season_last", MonthDay),
        ("trend", c_int),
        ("has_season", c_bool),
        ("ranks_events", c_bool),
        ("reserved", c_char * 2),
        ("coverage", c_char_p),
        ("tracks", c_char_p),
        ("objects", c_char_p),
        ("labels", c_char_p),
        ("latest", c_char_p),
        ("min_area", c_double),
        ("overlap", c_double),
        ("neighbours", c_int),
        ("links_touching", c_bool),
        ("updates", c_bool),
        ("also_reserved", c_char * 2),
    ]


class CoralOptions(Struct):
    c_name = "seaheat_coral_options"
    _fields_ = [
        ("size", c_size_t),
        ("first_year", c_int),
        ("last_year", c_int),
        ("reference_year", c_double),
        ("mmm", c_double),
        ("mmm_file", c_char_p),
        ("mmm_values", POINTER(c_double)),
        ("mmm_count", c_size_t),
        ("mmm_origin", c_void_p),
    ]


class Array(Struct):
    c_name = "seaheat_array"
    _fields_ = [
        ("size", c_size_t),
        ("values", c_void_p),
        ("type", c_int),
        ("days", c_size_t),
        ("cells", c_size_t),
        ("day_stride", c_ssize_t),
        ("cell_stride", c_ssize_t),
        ("calendar", c_char_p),
        ("first_day", Date),
        ("dates", c_void_p),
        ("missing_value", c_double),
        ("valid_min", c_double),
        ("valid_max", c_double),
        ("scale", c_double),
        ("offset", c_double),
        ("units", c_char_p),
        ("device_backend", c_char_p),
        ("device", c_int),
        ("name", c_char_p),
        ("standard_name", c_char_p),
        ("long_name", c_char_p),
        ("quantity", c_int),
        ("reserved", c_char * 4),
        ("level", c_double),
        ("fill_gaps", c_int),
        ("also_reserved", c_char * 4),
        ("has_region", c_bool),
        ("has_point", c_bool),
        ("area_mean", c_bool),
        ("daily_mean", c_bool),
        ("places", c_int),
        ("west", c_double),
        ("east", c_double),
        ("south", c_double),
        ("north", c_double),
        ("longitude", c_double),
        ("latitude", c_double),
        ("rows", c_size_t),
        ("latitudes", c_void_p),
        ("longitudes", c_void_p),
        ("areas", c_void_p),
        ("seconds", c_void_p),
        ("stripes", c_void_p),
        ("stripe_count", c_size_t),
        ("descriptor", c_int),
        ("is_part", c_bool),
        ("is_kelvin", c_bool),
        ("last_reserved", c_char * 2),
    ]


class Window(Struct):
    c_name = "seaheat_window"
    _fields_ = [
        ("first_row", c_size_t),
        ("first_column", c_size_t),
        ("rows", c_size_t),
        ("columns", c_size_t),
    ]


class Curves(Struct):
    c_name = "seaheat_curves"
    _fields_ = [
        ("size", c_size_t),
        ("mean", c_void_p),
        ("thresholds", c_void_p * MAX_PERCENTILES),
        ("samples", c_void_p),
        ("slots", c_size_t),
        ("days", MonthDay * MAX_SLOTS),
        ("percentile_count", c_size_t),
        ("percentiles", c_double * MAX_PERCENTILES),
        ("calendar", c_char_p),
        ("units", c_char_p),
        ("name", c_char_p),
        ("standard_name", c_char_p),
        ("long_name", c_char_p),
        ("level", c_double),
        ("quantity", c_int),
        ("reserved", c_char * 4),
        ("cells", c_size_t),
        ("slope", c_void_p),
        ("first_year", c_int),
        ("last_year", c_int),
        ("is_like_heatwaver", c_bool),
        ("also_reserved", c_char * 7),
        ("variable_names", c_char * 32 * MAX_CURVES),
        ("long_names", c_char * 48 * MAX_CURVES),
        ("area_mean_cells", c_double * AREA_NUMBERS),
    ]


class Variable(Struct):
    c_name = "seaheat_variable"
    _fields_ = [
        ("part", c_int),
        ("name", c_char_p),
        ("long_name", c_char_p),
        ("units", c_char_p),
        ("is_whole", c_bool),
        ("is_trend", c_bool),
        ("count", c_size_t),
        ("values", c_void_p),
        ("texts", POINTER(c_char_p)),
    ]


class Detection(Struct):
    c_name = "seaheat_detection"
    _fields_ = [
        ("first_day", Date),
        ("days", c_size_t),
        ("years", c_size_t),
        ("percentile", c_double),
        ("events", c_size_t),
        ("variables", POINTER(POINTER(Variable))),
        ("variable_count", c_size_t),
        ("ice_margin", c_double),
        ("first_year", c_int),
        ("year_bounds", POINTER(c_double)),
        ("latest_day", c_ssize_t),
    ]


def load() -> ctypes.CDLL:
    """The package's own copy of the library, or else the system's."""
    name = "libseaheat.so.0"
    own = Path(__file__).with_name("lib") / name
    try:
        loaded = ctypes.CDLL(str(own) if own.exists() else name)
    except OSError as error:
        raise ImportError(f"libseaheat cannot be loaded: {error}") from error
    loaded.seaheat_version.restype = c_char_p
    loaded.seaheat_is_named_as_flag.restype = c_bool
    return loaded


library = load()
VERSION: str = library.seaheat_version().decode()


@contextmanager
def netcdf_lock() -> Iterator[None]:
    """xarray's netCDF-C may be the very copy that a job on another thread is in."""
    try:
        library.seaheat_netcdf_lock()  # Ctrl-C is raised only once this has returned.
        yield
    finally:
        library.seaheat_netcdf_unlock()


# netCDF-C silences HDF5 only on the thread that uses it first, which may be a job's. The lock does
# so for this one.
with netcdf_lock():
    pass

Options = TypeVar("Options", bound=Struct)


def initialised(kind: type[Options]) -> Options:
    made = kind()
    getattr(library, kind.c_name + "_init")(ctypes.byref(made), c_size_t(ctypes.sizeof(made)))
    return made
