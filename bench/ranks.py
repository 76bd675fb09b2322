#!/usr/bin/env python3
"""What ranks of one thread read and how they scale, beside one process with as many threads."""

import argparse
import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from common import SUMMER, UNSMOOTHED_SUMMER, Bench, make_parser, measure, open_bench, remove

INPUTS = {
    "contiguous": ("mcc2026", 1, ("--preset", "mcc2026")),
    "fields": ("oisst", 0, UNSMOOTHED_SUMMER),
}

# The kernel adds what a child has read to its parent's count.
COUNTING = '"$@" && grep rchar /proc/$$/io >>"$0"'


@dataclass
class Outcome:
    process_seconds: float  # with the launcher
    stages: dict[str, float]
    bytes_read: int  # as the kernel counts them: headers and libraries too

    @property
    def job_seconds(self) -> float:
        return self.stages["total"]


def run(bench: Bench, launcher: list[str], job: list[str | Path]) -> Outcome:
    counts, report, output = (bench.scratch / name for name in ("io", "report.json", "result"))
    flags: list[str | Path] = ["-o", output, "--backend", "cpu", "--quiet", "--report", report]
    flags.append("--no-sync")
    program = bench.programs / ("seaheat-mpi" if launcher else "seaheat")
    whole = measure([*launcher, "sh", "-c", COUNTING, counts, program, *job, *flags])
    bytes_read = sum(int(line.split()[1]) for line in counts.read_text().splitlines())
    remove(counts)
    remove(output)
    return Outcome(whole.seconds, json.loads(report.read_text())["seconds"], bytes_read)


def typical(bench: Bench, launcher: list[str], job: list[str | Path], repeats: int) -> Outcome:
    runs = sorted((run(bench, launcher, job) for _ in range(repeats)), key=lambda r: r.job_seconds)
    return runs[len(runs) // 2]


def core_seconds(outcome: Outcome, cores: int) -> str:
    """Perfect scaling leaves each as it is on one core."""
    return ", ".join(
        f"{name} {value * cores:.1f}" for name, value in outcome.stages.items() if value
    )


def scale(bench: Bench, options: argparse.Namespace, title: str, job: list[str | Path]) -> None:
    run(bench, [], job)  # warms the caches
    alone = typical(bench, [], [*job, "--threads", "1"], options.repeats)
    print(
        f"{title}: one thread takes {alone.job_seconds:.2f} s, for {alone.bytes_read / 1e9:.2f} GB"
    )
    print(f"      core seconds: {core_seconds(alone, 1)}")
    for count in options.ranks:
        launcher = [*shlex.split(options.launcher), "-n", str(count)]
        ranks = typical(bench, launcher, [*job, "--threads", "1"], options.repeats)
        threads = typical(bench, [], [*job, "--threads", str(count)], options.repeats)
        print(
            f"  {count:3} ranks: {ranks.job_seconds:.2f} s, "
            f"{alone.job_seconds / ranks.job_seconds / count:.0%} efficient "
            f"({alone.process_seconds / ranks.process_seconds / count:.0%} with the launcher; "
            f"threads {alone.job_seconds / threads.job_seconds / count:.0%}), "
            f"{ranks.bytes_read / alone.bytes_read:.3f} x the bytes\n"
            f"      core seconds: {core_seconds(ranks, count)}; "
            f"threads: {core_seconds(threads, count)}",
            flush=True,
        )


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    parser = make_parser(__doc__)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=list(INPUTS))
    parser.add_argument("--rows", type=int, default=720, help="of a grid with 1440 columns")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--launcher", default="mpirun --use-hwthread-cpus --bind-to none")
    doublings = [2**power for power in range(1, cores.bit_length())]
    parser.add_argument("--ranks", type=int, nargs="+", default=doublings)
    options = parser.parse_args()
    with open_bench(options) as bench:
        for title in options.inputs:
            product, extra_rows, flags = INPUTS[title]
            archive = bench.synth(product, "--grid", f"{options.rows + extra_rows}x1440", *SUMMER)
            scale(bench, options, title, ["climatology", archive, *flags])


if __name__ == "__main__":
    main()
