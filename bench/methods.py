#!/usr/bin/env python3
"""Times each method's annual statistics in turns with those of detection on a fixed baseline."""

from pathlib import Path

from common import Bench, Run, make_parser, open_bench, remove, show

METHODS = {
    "detrend": ("detect", "--detrend"),
    "anomalies": ("detect", "--pool=anomalies"),
    "moving": ("detect", "--moving=30"),
    "leave-out": ("detect", "--leave-out"),
    "heatwaver": ("detect", "--preset=heatwaver"),
    "coral": ("coral",),
    "sen": ("detect", "--trend=sen"),
}


def annual(bench: Bench, archive: Path, backend: str, command: str, *flags: str) -> Run:
    output = bench.scratch / "annual.nc"
    run = bench.seaheat(command, archive, *flags, f"--annual={output}", f"--backend={backend}")
    remove(output)
    return run


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--grid", default="60x720", help="720x1440 is the globe")
    parser.add_argument("--backend", default="cpu", help="coral runs on the cpu alone")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    options = parser.parse_args()
    with open_bench(options) as bench:
        archive = bench.synth("oisst", "--grid", options.grid, "--years", "1982:2024")
        for name in options.methods:
            if name == "coral" and options.backend != "cpu":
                continue
            runs, fixed = [], []
            for _ in range(options.repeats):
                fixed.append(annual(bench, archive, options.backend, "detect").seconds)
                runs.append(annual(bench, archive, options.backend, *METHODS[name]))
            show(name, runs, "the fixed baseline", fixed)


if __name__ == "__main__":
    main()
