#!/usr/bin/env python3
"""Times whole jobs on a synthetic OISST archive, beside a bare inflate on the same cores."""

from pathlib import Path
from statistics import median

from common import Bench, make_parser, open_bench, remove, show

ANNUAL = ("detect", "--annual={}/annual.nc")
BOTH = (*ANNUAL, "--events={}/events.nc")
JOBS = {
    "annual": ANNUAL,
    "events": BOTH,
    "events-in-6G": (*BOTH, "--memory=6G"),
    "events-as-csv": (*ANNUAL, "--events={}/events.csv"),
    "climatology": ("climatology", "--output={}/climatology.nc"),
    "synced": BOTH,
}


def time_job(bench: Bench, archive: Path, name: str, repeats: int) -> None:
    folder = bench.scratch / "results"
    command, *flags = (word.format(folder) for word in JOBS[name])
    runs, floors = [], []
    for _ in range(repeats):
        floors.append(bench.bare("inflate", archive))
        folder.mkdir()
        runs.append(
            bench.seaheat(command, archive, *flags, "--backend=cpu", syncs=name == "synced")
        )
        remove(folder)
    show(name, runs, "a bare inflate", floors)
    written = runs[0].report["bytes_written"]
    if name == "synced":
        rate = written / median(bench.synced_write_seconds(written) for _ in range(repeats))
        print(f"    {written / 1e9:.1f} GB, to a disk that takes {rate / 1e9:.2f} GB/s")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--grid", default="90x1440", help="720x1440 is the globe")
    parser.add_argument("--years", default="1991:2020")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    options = parser.parse_args()
    with open_bench(options) as bench:
        archive = bench.synth("oisst", "--grid", options.grid, "--years", options.years)
        for name in options.jobs:
            time_job(bench, archive, name, options.repeats)


if __name__ == "__main__":
    main()
