"""Checks and times both jobs on arrays on a GPU, beside the CPU's of the same arrays.

    PYTHONPATH=build/python python3 bench/resident.py

It needs PyTorch, and checks CuPy too where that is installed.
"""

import argparse
import importlib
import importlib.util
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import median_seconds

import seaheat

torch = importlib.import_module("torch")
DAYS = 10958
REPEATS = {"resident": 7, "cpu": 3, "sent to the GPU": 3}
DETECTION_REPEATS = {"resident": 3, "cpu": 1}
START = "1991-01-01"
PACKING: dict[str, Any] = {
    "int16": {"scale_factor": 0.01, "missing": -999},
    "float32": {},
    "float64": {},
}


def make_ocean(dtype: str, rows: int, columns: int) -> Any:
    """Seasons and weather, with a third of each row as land."""
    ocean = torch.empty((DAYS, rows, columns), dtype=getattr(torch, dtype), device="cuda")
    weather = torch.zeros((rows, columns), device="cuda")
    for day in range(DAYS):
        weather = 0.9 * weather + 0.3 * torch.randn_like(weather)
        ocean[day] = (weather + 15 + 5 * np.sin(day / 58.13)) * (100 if dtype == "int16" else 1)
    ocean[:, :, : columns // 3] = -999 if dtype == "int16" else np.nan
    return ocean


def climatology(values: Any, dtype: str, **options: Any) -> seaheat.Climatology:
    result: seaheat.Climatology = seaheat.climatology(
        values, start=START, **PACKING[dtype], **options
    )
    return result


def check(name: str, resident: seaheat.Climatology, on_host: seaheat.Climatology) -> None:
    for part in ("mean", "threshold", "samples"):
        ours = torch.as_tensor(getattr(resident, part), device="cuda").cpu().numpy()
        if not np.array_equal(ours.view(np.int32), getattr(on_host, part).view(np.int32)):
            raise SystemExit(f"{name}: the {part} differs from the CPU's")


def check_producers() -> None:
    """The array is filled on a side stream, which is still busy when seaheat is called."""
    ocean = make_ocean("float32", 30, 70)
    expected = climatology(ocean.cpu(), "float32", backend="cpu")
    check(
        "days last", climatology(ocean.permute(1, 2, 0).contiguous(), "float32", axis=2), expected
    )
    late = torch.zeros_like(ocean)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        torch.cuda._sleep(2 * 10**9)
        late.copy_(ocean)
    assert not stream.query()
    check("a busy stream", climatology(late, "float32"), expected)
    found = (
        seaheat.detect(ocean, start=START).events,
        seaheat.detect(ocean.cpu(), start=START).events,
    )
    np.testing.assert_equal(*found)
    print("PyTorch: the CPU's bits, with the days last, after a busy stream, and in detection")
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        result = climatology(cupy.asarray(ocean), "float32")
        assert isinstance(result.mean, cupy.ndarray)
        check("CuPy", result, expected)
        print("CuPy: the CPU's bits")


def profile(job: Callable[[], object], kernels: tuple[str, ...]) -> str:
    """What the GPU's own profiler saw."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        job()
    with tempfile.TemporaryDirectory() as folder:
        profiler.export_chrome_trace(trace := f"{folder}/trace.json")
        events = json.loads(Path(trace).read_text())["traceEvents"]
    copied = sum(own["args"]["bytes"] for own in events if own.get("cat") == "gpu_memcpy")
    spent = {
        word: sum(own["dur"] for own in events if word in own.get("name", "") and "dur" in own)
        for word in ("gather_rows", *kernels, "Malloc", "Free")
    }
    times = ", ".join(f"{word} {micro / 1000:.1f} ms" for word, micro in spent.items())
    return f"{copied} bytes copied; {times}"


def race_climatology(ocean: Any, on_host: Any, dtype: str) -> None:
    jobs: dict[str, Callable[[], Any]] = {
        "resident": partial(climatology, ocean, dtype),
        "cpu": partial(climatology, on_host, dtype, backend="cpu"),
        "sent to the GPU": partial(climatology, on_host, dtype, backend="cuda"),
    }
    expected = jobs["cpu"]()
    check(dtype, resident := jobs["resident"](), expected)
    check(dtype, jobs["sent to the GPU"](), expected)
    print("  climatology: the CPU's bits")
    for name, job in jobs.items():
        print(f"    {name}: {median_seconds(job, REPEATS[name]):.4f} s")
    print(f"    resident, profiled: {profile(jobs['resident'], ('sweep_', 'smooth_cells'))}")
    print(f"    {resident.report['devices'][0]}, against {expected.report['threads']} threads")


def check_detection(resident: Any, on_host: Any, part: str) -> int:
    """Gives the bytes of that part."""
    expected = getattr(on_host, part)
    for name, values in getattr(resident, part).items():
        if not np.array_equal(values.view(np.int64), expected[name].view(np.int64)):
            raise SystemExit(f"{name} of the {part} differs from the CPU's")
    return sum(values.nbytes for values in expected.values())


def race_detection(ocean: Any, on_host: Any, dtype: str) -> None:
    saved = climatology(ocean, dtype), climatology(on_host, dtype, backend="cpu")
    for part in ("annual", "events"):
        rules = {"start": START, part: True, **PACKING[dtype]}
        jobs: dict[str, Callable[[], Any]] = {
            "resident": partial(seaheat.detect, ocean, saved[0], **rules),
            "cpu": partial(seaheat.detect, on_host, saved[1], **rules),
        }
        resident, expected = (job() for job in jobs.values())
        size = check_detection(resident, expected, part)
        print(f"  {part}: the CPU's bits, {size} bytes from {expected.report['events']} events")
        for name, job in jobs.items():
            print(f"    {name}: {median_seconds(job, DETECTION_REPEATS[name]):.4f} s")
        print(f"    resident, profiled: {profile(jobs['resident'], ('detect_items',))}")
        print(f"    {resident.report['devices'][0]}, against {expected.report['threads']} threads")


RACES = {"climatology": race_climatology, "detection": race_detection}


def race(dtype: str, rows: int, columns: int, jobs: list[str]) -> None:
    ocean = make_ocean(dtype, rows, columns)
    on_host = ocean.cpu().numpy()
    print(f"{dtype}, {rows} x {columns}, {on_host.nbytes / 1e9:.1f} GB")
    for name in jobs:
        RACES[name](ocean, on_host, dtype)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--grid", nargs=2, type=int, default=[360, 720], metavar=("ROWS", "COLUMNS")
    )
    parser.add_argument("--types", nargs="*", choices=list(PACKING), default=list(PACKING))
    parser.add_argument("--jobs", nargs="*", choices=list(RACES), default=list(RACES))
    options = parser.parse_args()
    torch.manual_seed(1)
    check_producers()
    for dtype in options.types:
        race(dtype, options.grid[0], options.grid[1], options.jobs)
        torch.cuda.empty_cache()


if __name__ == "__main__":
    main()
