#!/usr/bin/env python3
"""Times the back ends' kernels, each beside its baseline, and says which goals are met."""

import argparse
import importlib
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from common import median_seconds

YEARS, WINDOW, POOLS = 30, 11, 92
SAMPLES = YEARS * WINDOW
SEA_CELLS = round(721 * 1440 * 0.66)
H200_GOALS_MS = {"int16": 5.0, "float32": 8.5, "float64": 19.0}
CPU_GOALS_NS = {"float64": 35, "int16": 10}


@dataclass(frozen=True)
class Variant:
    cells: int = 2080
    pools: int = POOLS
    years: int = YEARS
    window: int = WINDOW
    missing: float = 0
    percentiles: tuple[float, ...] = (90,)

    def argument(self) -> str:
        shape = (self.cells, self.pools, self.years, self.window, self.missing)
        return ",".join(map(str, shape + self.percentiles))


VARIANTS = {
    "64 cells, a whole year": Variant(cells=64, pools=366),
    "10% missing": Variant(missing=0.1),
    "P10": Variant(percentiles=(10,)),
    "P80": Variant(percentiles=(80,)),
    "P50": Variant(percentiles=(50,)),
    "P90, P95, P99": Variant(percentiles=(90, 95, 99)),
    "P10, P50, P90": Variant(percentiles=(10, 50, 90)),
    "10 years": Variant(years=10),
    "44 years": Variant(years=44),
    "150 years": Variant(years=150),
    "31 days": Variant(window=31),
}
# Past the windows for which there is a goal.
WIDE_VARIANTS = {
    f"P50, {days} days": Variant(cells=64, pools=366, window=days, percentiles=(50,))
    for days in (183, 731)
}


def measure(build: Path, *arguments: str) -> tuple[list[float], str]:
    """The numbers that bench_kernel prints, and the device that it names."""
    done = subprocess.run(
        [build / "bin" / "bench_kernel", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr.strip())
    return [float(word) for word in done.stdout.split()], done.stderr.strip()


def report(what: str, figure: str, beside: str, is_met: bool | None = None) -> None:
    verdict = {None: "", True: "met", False: "MISSED"}[is_met]
    print(f"{what:<28}{figure:>12}   {beside:<64}{verdict}", flush=True)


def numpy_nanoseconds() -> float:
    """Per cell and day, in whichever order of the axes suits NumPy better."""
    cells = 2080
    random = np.random.default_rng(1)
    layouts = [(random.random((SAMPLES, cells)), 0), (random.random((cells, SAMPLES)), 1)]
    seconds = min(
        median_seconds(partial(np.percentile, pools, 90, axis=axis)) for pools, axis in layouts
    )
    return seconds / cells * 1e9


def time_cpu(build: Path, isa: str) -> None:
    def nanoseconds(stored: str, variant: Variant) -> float:
        return measure(build, "cpu", isa, stored, variant.argument())[0][0]

    print(f"One core ({isa}), per cell and day")
    baseline = numpy_nanoseconds()
    report("numpy.percentile", f"{baseline:.0f} ns", f"NumPy {np.__version__}")
    report("float32", f"{nanoseconds('float32', Variant()):.1f} ns", "")
    smoothing = measure(build, "smooth", isa, "64", "31")[0][0]
    report("smoothing, 31 slots", f"{smoothing:.1f} ns", "for each curve")
    for stored, goal in CPU_GOALS_NS.items():
        usual = nanoseconds(stored, Variant())
        beside = f"{baseline / usual:.0f} times as fast as NumPy (goal {goal} ns)"
        report(stored, f"{usual:.1f} ns", beside, usual <= goal)
        for name, variant in (VARIANTS | WIDE_VARIANTS).items():
            taken = nanoseconds(stored, variant)
            loss = taken / usual * YEARS / variant.years / len(variant.percentiles)
            beside = f"{loss:.2f} times that for each sample and percentile"
            if name in VARIANTS:
                report(f"  {name}", f"{taken:.1f} ns", f"{beside} (goal 3)", loss <= 3)
            else:
                report(f"  {name}", f"{taken:.1f} ns", beside)


def topk_milliseconds(stored: str) -> float | None:
    """One day of the sea cells, times the days of the job. None without PyTorch on a GPU."""
    try:
        torch = importlib.import_module("torch")
    except ImportError:
        return None
    if not torch.cuda.is_available():
        return None
    pools = (torch.rand(SEA_CELLS, SAMPLES, device="cuda") * 3000).to(getattr(torch, stored))

    def select() -> None:
        torch.topk(pools, 34, dim=1)
        torch.cuda.synchronize()

    return median_seconds(select) * POOLS * 1e3


def time_device(build: Path, backend: str, threads: int) -> None:
    plugins = str(build / "lib" / "seaheat")
    (ours, pinned), card = measure(build, "transfer", plugins, backend, str(threads))
    print(f"{card} ({backend}); 721 x 1440 cells, 34% land, 92 days, resident")
    allowance = 1.0 if "H200" in card else 1.4 if "H100" in card else None
    for stored, h200_goal in H200_GOALS_MS.items():
        (sweep, copy), _ = measure(build, "resident", plugins, backend, stored)
        beside = f"device copy {copy:.1f} ms"
        if topk := topk_milliseconds(stored):
            beside += f", torch.topk {topk:.0f} ms"
        is_met = None
        if allowance:
            beside += f" (goal {h200_goal * allowance:g} ms)"
            is_met = sweep <= h200_goal * allowance
        report(stored, f"{sweep:.2f} ms", beside, is_met)
    beside = f"{ours / pinned:.0%} of a pinned copy's {pinned:.1f} GB/s (goal 80%)"
    report(f"transfer, {threads} threads", f"{ours:.1f} GB/s", beside, ours >= 0.8 * pinned)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--isa", choices=["avx512", "avx2", "portable"], help="time the CPU kernel")
    parser.add_argument("--backend", choices=["cuda", "hip", "openmp"], help="time a device")
    parser.add_argument("--threads", type=int, default=16, help="that feed the device")
    options = parser.parse_args()
    if not options.isa and not options.backend:
        parser.error("give --isa, --backend or both")
    if options.isa:
        time_cpu(options.build, options.isa)
    if options.backend:
        time_device(options.build, options.backend, options.threads)


if __name__ == "__main__":
    main()
