#!/usr/bin/env python3
"""Times `detect --annual --events` on ten times the cells, years, files and events.

Each job is set against its tenth, under the same --memory. Ten times the files hold the same
values. The events differ by the rules that find them in one archive, so their ratio is near ten.
"""

from dataclasses import replace
from statistics import median

from common import Bench, Run, make_parser, open_bench
from stored import Archive, run_on_archive, write_archive

DETECT = ("detect", "--annual={}/annual.nc", "--events={}/events.nc")


def print_row(name: str, key: str, tenth: list[Run], whole: list[Run], mebibytes: int) -> None:
    """The key is the report's count of what grows."""
    both = (tenth, whole)
    counts = [runs[0].report[key] for runs in both]
    times = [median(run.seconds for run in runs) for runs in both]
    processor = [median(run.cpu_seconds for run in runs) for runs in both]
    peaks = [max(run.peak_bytes for run in runs) / 2**20 for runs in both]
    print(
        f"| {name} | {counts[0]:,} to {counts[1]:,} {key}: {counts[1] / counts[0]:.1f} x "
        f"| {times[0]:.2f} to {times[1]:.2f} s: {times[1] / times[0]:.1f} x "
        f"| {processor[0]:.2f} to {processor[1]:.2f} s: {processor[1] / processor[0]:.1f} x "
        f"| {peaks[0]:.0f} and {peaks[1]:.0f} of {mebibytes} MiB |",
        flush=True,
    )


def print_table(bench: Bench, small: Archive, mebibytes: int, repeats: int) -> None:
    def detect(*flags: str) -> list[Run]:
        return run_on_archive(bench, (*DETECT, f"--memory={mebibytes}M", *flags), repeats)

    def detect_in(archive: Archive) -> list[Run]:
        write_archive(bench, archive)
        return detect()

    print("| Ten times the | Size | Time | Processor time | Peak memory |")
    print("| --- " * 5 + "|", flush=True)
    usual = detect_in(small)
    few, many = detect("--min-duration=7"), detect("--min-duration=1", "--max-gap=0")
    print_row("events", "events", few, many, mebibytes)
    print_row("cells", "cells", usual, detect_in(replace(small, rows=10 * small.rows)), mebibytes)
    few, many = (detect_in(replace(small, years=years)) for years in (15, 150))
    print_row("years", "days", few, many, mebibytes)
    few, many = (detect_in(replace(small, years=10, days_in_file=days)) for days in (10, 1))
    print_row("files", "files", few, many, mebibytes)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--rows", type=int, default=12, help="of the smaller grid")
    parser.add_argument("--columns", type=int, default=720)
    parser.add_argument("--mebibytes", type=int, default=512, help="the jobs' --memory")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with open_bench(options) as bench:
        small = Archive(options.rows, options.columns)
        print_table(bench, small, options.mebibytes, options.repeats)


if __name__ == "__main__":
    main()
