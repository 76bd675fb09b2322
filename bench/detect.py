#!/usr/bin/env python3
"""Times climatology plus detection on a synthetic OISST archive, beside a bare inflate."""

import argparse
import csv
import os
from pathlib import Path
from statistics import median

from common import Bench, Run, make_parser, open_bench, remove, stages

GOAL_MICROSECONDS = 130  # of one core, for 30 years of one sea cell


def count_sea_cells(bench: Bench, archive: Path) -> int:
    """Land has no rows in an annual table, here of the first month."""
    table = bench.scratch / "month.csv"
    bench.seaheat("detect", min(archive.iterdir()), "--annual", table)
    with table.open(newline="") as file:
        return sum(1 for _ in csv.DictReader(file))


def detect(bench: Bench, archive: Path, outputs: list[str], options: argparse.Namespace) -> Run:
    folder = bench.scratch / "results"
    folder.mkdir()
    flags = [f"--{Path(name).stem}={folder / name}" for name in outputs]
    flags += ["--memory", options.memory, "--backend", "cpu"]
    if options.threads:
        flags += ["--threads", options.threads]
    run = bench.seaheat("detect", archive, *flags)
    remove(folder)
    return run


def inflate_cpu_seconds(bench: Bench, archive: Path) -> float:
    """On one core, where the time taken is the processor's time."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    seconds = bench.bare("inflate", archive)
    os.sched_setaffinity(0, cores)
    return seconds


def show(title: str, runs: list[Run], cells: float, inflating: float) -> None:
    middle = sorted(runs, key=lambda run: run.cpu_seconds)[len(runs) // 2]
    print(
        f"{title}: {middle.cpu_seconds / cells * 1e6:.0f} us of one core for a 30-year sea cell, "
        f"{middle.cpu_seconds / inflating:.2f} x a bare inflate\n"
        f"    {middle.report['events']} events in {middle.seconds:.2f} s on "
        f"{middle.report['threads']} threads and {middle.report['tiles']} tile(s); "
        f"peak {max(run.peak_bytes for run in runs) / 2**30:.2f} GiB\n"
        f"    {stages(middle)}",
        flush=True,
    )


def measure(bench: Bench, options: argparse.Namespace) -> None:
    archive = bench.synth("oisst", "--grid", options.grid, "--years", options.years)
    first, last = map(int, options.years.split(":"))
    sea_cells = count_sea_cells(bench, archive)
    cells = sea_cells * (last - first + 1) / 30
    inflating = median(inflate_cpu_seconds(bench, archive) for _ in range(options.repeats))
    print(
        f"{options.grid}, {options.years}, {sea_cells} sea cells, --memory {options.memory}\n"
        f"bare inflate: {inflating / cells * 1e6:.0f} us of one core for a 30-year sea cell; "
        f"the goal for annual.nc is {GOAL_MICROSECONDS} us",
        flush=True,
    )
    for outputs in options.outputs:
        names = outputs.split(",")
        runs = [detect(bench, archive, names, options) for _ in range(options.repeats)]
        show(" and ".join(names), runs, cells, inflating)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--grid", default="90x1440", help="720x1440 is the globe")
    parser.add_argument("--years", default="1991:2020")
    parser.add_argument("--memory", default="6G")
    parser.add_argument("--threads", help="default: all cores")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--outputs",
        nargs="+",
        default=["annual.nc", "annual.nc,events.nc", "annual.nc,events.csv"],
        help="the files of each job, named for their flags",
    )
    options = parser.parse_args()
    with open_bench(options) as bench:
        measure(bench, options)


if __name__ == "__main__":
    main()
