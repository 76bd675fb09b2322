#!/usr/bin/env python3
"""Times coverage and tracks in turns with plain annual statistics, and an update by one day."""

import json
import math
from itertools import product
from pathlib import Path

from common import Bench, Run, make_parser, open_bench, remove, show


def write_regions(path: Path) -> Path:
    """Sixty that cover the globe, with wavy edges of 400 corners each."""
    features = []
    for west, south in product(range(0, 360, 30), range(-90, 90, 36)):
        edge = [(2 * math.sin(i / 5), south + 36 * i / 199) for i in range(200)]
        ring = [(west + 30 + x, y) for x, y in edge] + [(west + x, y) for x, y in edge[::-1]]
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        features.append({"type": "Feature", "properties": {}, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def detect(bench: Bench, archive: Path, *flags: str) -> Run:
    folder = bench.scratch / "results"
    folder.mkdir(exist_ok=True)
    return bench.seaheat("detect", archive, *(flag.format(folder) for flag in flags))


def time_outputs(bench: Bench, archive: Path, name: str, flags: list[str], repeats: int) -> None:
    runs, plain = [], []
    for _ in range(repeats):
        plain.append(detect(bench, archive, "--annual={}/a.nc", "--backend=cpu").seconds)
        remove(bench.scratch / "results")
        runs.append(detect(bench, archive, "--annual={}/a.nc", "--backend=cpu", *flags))
        remove(bench.scratch / "results")
    show(name, runs, "--annual alone", plain)


def time_updates(bench: Bench, archive: Path, repeats: int) -> None:
    saved = bench.scratch / "climatology.nc"
    bench.seaheat("climatology", archive, "-o", saved)
    flags = f"--climatology={saved}", "--latest={}/latest.nc", "--coverage={}/v.nc", "--update"
    newest = sorted(archive.rglob("*.nc"))[-repeats:]
    for path in newest:
        path.rename(bench.scratch / path.name)
    first = detect(bench, archive, *flags)
    runs = []
    for path in newest:
        (bench.scratch / path.name).rename(path)
        runs.append(detect(bench, archive, *flags))
    show("update", runs, "the first, of all days", [first.seconds])


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--grid", default="720x1440")
    parser.add_argument("--years", default="1991:2020")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with open_bench(options) as bench:
        archive = bench.synth("oisst", "--grid", options.grid, "--years", options.years)
        regions = write_regions(bench.scratch / "regions.geojson")
        coverage = ["--coverage={}/v.nc", f"--regions={regions}"]
        time_outputs(bench, archive, "coverage", coverage, options.repeats)
        time_outputs(bench, archive, "tracks", ["--tracks={}/t.nc"], options.repeats)
        time_updates(bench, archive, options.repeats)


if __name__ == "__main__":
    main()
