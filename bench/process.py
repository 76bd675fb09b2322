#!/usr/bin/env python3
"""Times the whole climatology process, each time beside its baseline, on synthetic archives."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from common import SUMMER, UNSMOOTHED_SUMMER, Bench, make_parser, open_bench, remove, show


def evict(archive: Path) -> None:
    for path in archive.iterdir():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def challenge(bench: Bench, options: argparse.Namespace) -> None:
    archive = bench.synth("mcc2026", "--grid", f"{options.rows + 1}x1440", *SUMMER)
    bench.climatology(archive, "--preset", "mcc2026")  # warms the caches
    reads = [bench.bare("read", archive) for _ in range(options.repeats)]
    for backend in options.backends:
        flags = ("--preset", "mcc2026", "--backend", backend)
        runs = [bench.climatology(archive, *flags) for _ in range(options.repeats)]
        show(f"mcc2026, {backend}", runs, "a bare read", reads)
    reads, runs = [], []
    for _ in range(options.cold_repeats):
        evict(archive)
        reads.append(bench.bare("read", archive))
        evict(archive)
        runs.append(bench.climatology(archive, "--preset", "mcc2026"))
    if runs:
        show("mcc2026, cold", runs, "a cold bare read", reads)


def against_inflating(
    bench: Bench, title: str, archive: Path, variable: str, repeats: int, *flags: str
) -> None:
    runs = [bench.climatology(archive, *flags) for _ in range(repeats)]
    written, baselines = bench.scratch / "written", []
    for _ in range(repeats):
        writing = bench.bare("write", written, str(runs[0].report["bytes_written"]))
        remove(written)
        baselines.append(bench.bare("inflate", archive, variable) + writing)
    show(title, runs, "a bare inflate and write", baselines)


def oisst(bench: Bench, options: argparse.Namespace) -> None:
    archive = bench.synth("oisst", "--grid", f"{options.rows}x1440", *SUMMER)
    for backend in options.backends:
        flags = (*UNSMOOTHED_SUMMER, "--memory", "3G", "--backend", backend)
        title = f"OISST summer in 3G, {backend}"
        against_inflating(bench, title, archive, "sst", options.repeats, *flags)


def year(bench: Bench, options: argparse.Namespace) -> None:
    archive = bench.synth("oisst", "--grid", f"{options.rows}x1440")
    against_inflating(bench, "OISST year in 3G", archive, "sst", 1, "--memory", "3G")


def ostia(bench: Bench, options: argparse.Namespace) -> None:
    archive = bench.synth("ostia", "--grid", f"{5 * options.rows}x7200", "--days", "05-27:06-08")
    flags = ("--days", "06-01:06-03", "--smooth", "0", "--memory", "4G")
    against_inflating(bench, "OSTIA, 3 days in 4G", archive, "analysed_sst", 1, *flags)


def limits(bench: Bench, options: argparse.Namespace) -> None:
    """Peak memory under ever lower limits, with 11,000 files and few descriptors."""
    for product in ("mcc2026", "oisst"):
        archive = bench.synth(product, "--grid", f"{options.rows // 8}x180")
        for mebibytes in (1024, 256, 128, 96, 80):
            flags = ("--memory", f"{mebibytes}M", "--compress", "1")
            run = bench.seaheat(
                "climatology", archive, "-o", bench.scratch / "result", *flags, open_files=256
            )
            share = run.peak_bytes / 2**20 / mebibytes
            print(f"{product} in {mebibytes}M: peak {share:.2f} of that, {run.seconds:.2f} s")


BENCHMARKS: dict[str, Callable[[Bench, argparse.Namespace], None]] = {
    "mcc2026": challenge,
    "oisst": oisst,
    "year": year,
    "ostia": ostia,
    "limits": limits,
}


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("names", nargs="+", choices=BENCHMARKS)
    parser.add_argument("--rows", type=int, default=720, help="720 is the globe; 180 is a quarter")
    parser.add_argument("--backends", type=lambda text: text.split(","), default=["auto"])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--cold-repeats", type=int, default=1)
    options = parser.parse_args()
    with open_bench(options) as bench:
        for name in options.names:
            BENCHMARKS[name](bench, options)


if __name__ == "__main__":
    main()
