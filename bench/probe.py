#!/usr/bin/env python3
"""Holds `seaheat probe` to its goals on a host with a GPU. Exits with 1 if one is missed."""

import argparse
import json
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from common import SUMMER, UNSMOOTHED_SUMMER, Bench, make_parser, open_bench, stages


def judge(figure: str, goal: str, is_met: bool) -> bool:
    print(f"{figure}; goal {goal}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def probe(bench: Bench, *arguments: str | Path) -> Any:
    command = [bench.programs / "seaheat", "probe", *arguments, "--json", "--quiet"]
    return json.loads(subprocess.check_output(command, cwd=bench.scratch))


def tables(bench: Bench, options: argparse.Namespace) -> bool:
    """Listing the first card twice runs the paths between two cards on one."""
    for arguments in (["devices"], ["bandwidth"], ["latency"], ["latency", "--devices", "0,0"]):
        command = [str(bench.programs / "seaheat"), "probe", *arguments]
        subprocess.run([*command, "--backend", options.backend], cwd=bench.scratch, check=True)
    return True


def latency(bench: Bench, options: argparse.Namespace) -> bool:
    medians = []
    for _ in range(5):
        paths = probe(bench, "latency", "--backend", options.backend)["round_trips"]
        to_gpu = next(path for path in paths if path["path"] == "host to GPU")
        medians.append(to_gpu["median_seconds"] * 1e6)
    listed = ", ".join(f"{value:.2f}" for value in medians)
    spread = max(medians) / min(medians) - 1
    is_fast = judge(f"host to GPU and back: medians {listed} us", "under 2.5", max(medians) < 2.5)
    return judge(f"the slowest is {spread:.0%} above the fastest", "20%", spread <= 0.2) and is_fast


def silence(bench: Bench, options: argparse.Namespace) -> bool:
    """The host stands still: the kernel must end by itself, and the host must then time out."""
    command = [str(bench.programs / "seaheat"), "probe", "latency", "--backend", options.backend]
    command += ["--iterations", "1000000", "--bytes", "65536", "--timeout", "0.5"]
    with subprocess.Popen(
        ["taskset", "-c", "0", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as child:
        time.sleep(3)
        child.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        child.send_signal(signal.SIGCONT)
        complaint = child.communicate()[1].decode().strip()
    return judge(f"after a stop: {complaint}", "a time-out", "timed out" in complaint)


def vector_add(bench: Bench, options: argparse.Namespace) -> bool:
    rows = probe(bench, "bandwidth", "--backend", options.backend)["device_memory"]
    add = max((row for row in rows if row["test"] == "vector add"), key=lambda row: row["elements"])
    share = add["copy_rate_share"]
    figure = f"adding {add['elements'] >> 20}M elements: {share:.0%} of the copy rate"
    return judge(figure, "80%", share >= 0.8)


def prediction_errors(
    bench: Bench, options: argparse.Namespace, title: str, archive: Path, *flags: str
) -> dict[str, float]:
    """By back end: the prediction from one probe, against the median of whole processes."""
    saved = bench.scratch / "bandwidth.json"
    bench.climatology(archive, *flags)  # warms the caches
    saved.write_text(json.dumps(probe(bench, "bandwidth", archive)))
    if options.verbose:
        print(saved.read_text())
    errors = {}
    for backend in ("cpu", options.backend):
        job = (*flags, "--backend", backend)
        dry_run = bench.seaheat("climatology", archive, *job, "--dry-run", "--bandwidth", saved)
        predicted = dry_run.report["seconds"]
        runs = [bench.climatology(archive, *job) for _ in range(options.repeats)]
        runs.sort(key=lambda run: run.seconds)
        measured = median(run.seconds for run in runs)
        errors[backend] = predicted["total"] / measured - 1
        print(
            f"{title}, {backend}: predicted {predicted['total']:.2f} s, took {measured:.2f} s "
            f"({runs[0].seconds:.2f} to {runs[-1].seconds:.2f}): {errors[backend]:+.0%}\n"
            f"    predicted: {stages(dry_run)}\n"
            f"    measured:  {stages(runs[len(runs) // 2])}",
            flush=True,
        )
    return errors


def challenge(bench: Bench, options: argparse.Namespace) -> bool:
    archive = bench.synth("mcc2026", "--grid", f"{options.rows + 1}x1440", *SUMMER)
    errors = prediction_errors(bench, options, "mcc2026", archive, "--preset", "mcc2026")
    worst = max(errors.values(), key=abs)
    return judge(f"the worse prediction is off by {worst:+.0%}", "30%", abs(worst) <= 0.3)


def oisst(bench: Bench, options: argparse.Namespace) -> bool:
    archive = bench.synth("oisst", "--grid", f"{options.rows}x1440", *SUMMER)
    prediction_errors(bench, options, "OISST summer", archive, *UNSMOOTHED_SUMMER)
    prediction_errors(
        bench, options, "its median", archive, *UNSMOOTHED_SUMMER, "--percentile", "50"
    )
    return True


CHECKS: dict[str, Callable[[Bench, argparse.Namespace], bool]] = {
    "tables": tables,
    "latency": latency,
    "silence": silence,
    "add": vector_add,
    "mcc2026": challenge,
    "oisst": oisst,
}


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("names", nargs="+", choices=CHECKS)
    parser.add_argument("--backend", default="cuda", help="the GPU's: cuda or hip")
    parser.add_argument("--rows", type=int, default=720, help="720 is the globe; 180 is a quarter")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--verbose", action="store_true", help="print the rates that predict")
    options = parser.parse_args()
    with open_bench(options) as bench:
        results = [CHECKS[name](bench, options) for name in options.names]
    raise SystemExit(not all(results))


if __name__ == "__main__":
    main()
