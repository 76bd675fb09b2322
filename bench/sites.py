#!/usr/bin/env python3
"""Times jobs on a hundred sites of a synthetic OISST archive, beside a bare inflate on the same
cores. Each chunk is a whole field, so every one holds sites."""

import random
from pathlib import Path

from common import Bench, make_parser, open_bench, remove, show

JOBS = {
    "detect": ("detect", "--annual={}/annual.nc", "--events={}/events.csv"),
    "climatology": ("climatology", "--output={}/climatology.nc"),
}


def write_sites(bench: Bench, archive: Path, count: int) -> Path:
    """Every tenth lies on the shore, so that the search for the sea takes all of its probes."""
    table = bench.scratch / "cells.csv"
    bench.seaheat("detect", min(archive.rglob("*.nc")), f"--annual={table}", "--min-samples=1")
    rows = [line.split(",") for line in table.read_text().splitlines()[1:]]
    sea = {int(row[0]): (float(row[2]), float(row[1])) for row in rows}
    step = 360 / len({lon for lon, _ in sea.values()})
    shore = [(lon + step, lat) for cell, (lon, lat) in sea.items() if cell + 1 not in sea]
    chance = random.Random(1)
    ashore = count // 10
    places = chance.sample(shore, ashore) + chance.sample(list(sea.values()), count - ashore)
    path = bench.scratch / "sites.csv"
    lines = (f"site {i},{lon % 360},{lat}\n" for i, (lon, lat) in enumerate(places))
    path.write_text("name,lon,lat\n" + "".join(lines))
    return path


def time_job(bench: Bench, archive: Path, sites: Path, name: str, repeats: int) -> None:
    folder = bench.scratch / "results"
    command, *flags = (word.format(folder) for word in JOBS[name])
    runs, floors = [], []
    for _ in range(repeats):
        floors.append(bench.bare("inflate", archive))
        folder.mkdir()
        runs.append(bench.seaheat(command, archive, *flags, "--sites", sites, "--backend=cpu"))
        remove(folder)
    show(name, runs, "a bare inflate", floors)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--grid", default="720x1440")
    parser.add_argument("--years", default="1991:2020")
    parser.add_argument("--sites", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with open_bench(options) as bench:
        archive = bench.synth("oisst", "--grid", options.grid, "--years", options.years)
        sites = write_sites(bench, archive, options.sites)
        for name in JOBS:
            time_job(bench, archive, sites, name, options.repeats)


if __name__ == "__main__":
    main()
