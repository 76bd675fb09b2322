#!/usr/bin/env python3
"""Times whole jobs on a GPU, on the CPU and under auto, in turns, and compares their bits."""

import argparse
import importlib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from common import Bench, Run, make_parser, open_bench, remove, show
from detect import ANNUAL, BOTH, JOBS

h5py = importlib.import_module("h5py")
CARD_JOBS = {
    "annual": ANNUAL,
    "events": BOTH,
    "4-threads": (*ANNUAL, "--threads=4"),
    "climatology": JOBS["climatology"],
    "card-of-4G": (*BOTH, "--device-memory=4G"),
}


def stored_bytes(path: Path) -> dict[str, Any]:
    whole = np.memmap(path, mode="r")
    with h5py.File(path) as file:
        places = {
            name: (own.id.get_offset(), own.id.get_storage_size()) for name, own in file.items()
        }
    return {name: whole[start : start + size] for name, (start, size) in places.items() if size}


def check_bits(folder: Path, expected: Path) -> None:
    for path in expected.iterdir():
        theirs, ours = stored_bytes(path), stored_bytes(folder / path.name)
        with ThreadPoolExecutor() as pool:
            is_same = all(pool.map(np.array_equal, theirs.values(), ours.values()))
        if not is_same or list(ours) != list(theirs):
            raise SystemExit(f"{folder / path.name} differs from the CPU's")


def time_job(bench: Bench, archive: Path, name: str, options: argparse.Namespace) -> None:
    runs: dict[str, list[Run]] = {backend: [] for backend in ("cpu", options.backend, "auto")}
    for repeat in range(options.repeats):
        for backend, own in runs.items():
            folder = bench.scratch / backend
            folder.mkdir()
            command, *flags = (word.format(folder) for word in CARD_JOBS[name])
            own.append(bench.seaheat(command, archive, *flags, f"--backend={backend}"))
            is_checked = repeat == options.repeats - 1
            if is_checked and backend != "cpu":
                # Here the files would count in the peak memory of later children.
                with ProcessPoolExecutor(1) as other:
                    other.submit(check_bits, folder, bench.scratch / "cpu").result()
            if not is_checked or backend != "cpu":
                remove(folder)
    remove(bench.scratch / "cpu")
    on_cpu = [run.seconds for run in runs.pop("cpu")]
    for backend, own in runs.items():
        show(f"{name}, {backend}", own, "cpu", on_cpu)
    card = runs[options.backend]
    share = median(
        run.report["bytes_inflated_on_devices"] / run.report["bytes_read"] for run in card
    )
    names = ", ".join(card[0].report["devices"])
    print(f"    the CPU's bits; {names} inflated {share:.0%}, in {card[0].report['tiles']} parts")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--grid", default="720x1440")
    parser.add_argument("--years", default="1991:2020")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--jobs", nargs="+", choices=CARD_JOBS, default=list(CARD_JOBS))
    options = parser.parse_args()
    with open_bench(options) as bench:
        archive = bench.synth("oisst", "--grid", options.grid, "--years", options.years)
        for name in options.jobs:
            time_job(bench, archive, name, options)


if __name__ == "__main__":
    main()
