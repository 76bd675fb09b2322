#!/usr/bin/env python3
"""Times whole jobs of this build and of another, in turns, and compares their climatologies."""

import argparse
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common import SUMMER, UNSMOOTHED_SUMMER, Bench, make_parser, open_bench, remove

CLIMATOLOGY = ("climatology", "--output={}/result")


@dataclass(frozen=True)
class Job:
    product: str
    grid: str
    days: tuple[str, ...]
    words: tuple[str, ...]


def list_jobs(rows: int) -> dict[str, Job]:
    globe = f"{rows}x1440"
    three_days = ("--days=06-01:06-03", "--smooth=0", "--memory=4G")
    both = ("--annual={}/annual.nc", "--events={}/events.nc")
    return {
        "mcc2026": Job("mcc2026", f"{rows + 1}x1440", SUMMER, (*CLIMATOLOGY, "--preset=mcc2026")),
        "summer": Job("oisst", globe, SUMMER, (*CLIMATOLOGY, *UNSMOOTHED_SUMMER, "--memory=3G")),
        "year": Job("oisst", globe, (), (*CLIMATOLOGY, "--memory=3G")),
        "detect": Job("oisst", globe, (), ("detect", *both, "--memory=6G")),
        "ostia": Job(
            "ostia", f"{5 * rows}x7200", ("--days=05-27:06-08",), (*CLIMATOLOGY, *three_days)
        ),
    }


def time_once(bench: Bench, archive: Path, job: Job, backend: str, folder: Path) -> float:
    """Release 0.1.0 never syncs, and has no flag for it."""
    usage = subprocess.check_output([bench.programs / "seaheat", "detect", "--help"], text=True)
    remove(folder)
    folder.mkdir()
    command, *flags = (word.format(folder) for word in job.words)
    lacks_flag = "--no-sync" not in usage
    return bench.seaheat(command, archive, *flags, f"--backend={backend}", syncs=lacks_flag).seconds


def compare(bench: Bench, archive: Path, name: str, job: Job, options: argparse.Namespace) -> None:
    builds = {"other": Bench(options.other.resolve() / "bin", bench.scratch), "own": bench}
    for backend in options.backends:
        seconds: dict[str, list[float]] = {which: [] for which in builds}
        for _ in range(options.repeats):
            for which, build in builds.items():
                seconds[which].append(
                    time_once(build, archive, job, backend, bench.scratch / which)
                )
        other, own = (median(seconds[which]) for which in builds)
        print(f"{name}, {backend}: {own:.2f} s against {other:.2f} s, {own / other:.3f} x")
        if job.words[0] == "climatology":
            results = [bench.scratch / which / "result" for which in builds]
            check: list[str | Path] = [bench.programs / "seaheat", "compare", "--quiet", *results]
            subprocess.run(check, check=True, stdout=subprocess.DEVNULL)
            print("    the same values", flush=True)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("other", type=Path, help="the other build's folder")
    parser.add_argument("--jobs", nargs="+", choices=list_jobs(1), default=list(list_jobs(1)))
    parser.add_argument("--rows", type=int, default=720, help="720 is the globe")
    parser.add_argument("--backends", type=lambda text: text.split(","), default=["cpu"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with open_bench(options) as bench:
        made = None
        for name in options.jobs:
            job = list_jobs(options.rows)[name]
            if made != (job.product, job.days):
                made = (job.product, job.days)
                archive = bench.synth(job.product, "--grid", job.grid, *job.days)
            compare(bench, archive, name, job, options)


if __name__ == "__main__":
    main()
