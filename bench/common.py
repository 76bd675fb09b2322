"""Running and timing whole processes, for the benchmarks."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

SUMMER = ("--days", "05-27:09-05")  # the 3,060 days that 1 June to 31 August take
UNSMOOTHED_SUMMER = ("--days", "06-01:08-31", "--smooth", "0")


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    report: dict[str, Any] = field(default_factory=dict)


def measure(command: Sequence[str | Path]) -> Run:
    """A child's peak memory is never less than this process's."""
    start = time.perf_counter()
    child = os.posix_spawnp(command[0], tuple(command), os.environ)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def median_seconds(job: Callable[[], object], repeats: int = 5) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def stages(run: Run) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in run.report["seconds"].items())


def show(title: str, runs: list[Run], baseline: str, baselines: list[float]) -> None:
    runs = sorted(runs, key=lambda run: run.seconds)
    middle = runs[len(runs) // 2]
    print(
        f"{title}: {middle.seconds:.2f} s ({runs[0].seconds:.2f} to {runs[-1].seconds:.2f}) on "
        f"{middle.report['backend']}, {middle.seconds / median(baselines):.2f} x {baseline} "
        f"({median(baselines):.2f} s); peak {max(run.peak_bytes for run in runs) / 2**30:.2f} GiB\n"
        f"    {stages(middle)}",
        flush=True,
    )


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


@dataclass
class Bench:
    programs: Path
    scratch: Path

    def synth(self, product: str, *flags: str) -> Path:
        """Makes the archive, in place of the last one."""
        folder = self.scratch / "archive"
        remove(folder)
        command = [self.programs / "seaheat", "synth", folder, "--like", product, "--quiet"]
        subprocess.run([*map(str, command), "--no-sync", *flags], check=True)
        os.sync()  # or writing it back would disturb the timings
        return folder

    def seaheat(
        self, *arguments: str | Path, open_files: int | None = None, syncs: bool = False
    ) -> Run:
        """Runs a job that takes --report, as a whole process."""
        report = self.scratch / "report.json"
        command = [self.programs / "seaheat", *arguments, "--quiet", "--report", report]
        if not syncs:
            command.append("--no-sync")  # no floor syncs either
        if open_files:
            command = ["prlimit", f"--nofile={open_files}", *command]
        run = measure(command)
        run.report = json.loads(report.read_text())
        return run

    def climatology(self, archive: Path, *flags: str) -> Run:
        output = self.scratch / "result"
        run = self.seaheat("climatology", archive, "-o", output, *flags)
        remove(output)
        return run

    def synced_write_seconds(self, count: int) -> float:
        path = self.scratch / "written"
        start = time.perf_counter()
        self.bare("write", path, str(count))
        with path.open("rb") as file:
            os.fsync(file.fileno())
        seconds = time.perf_counter() - start
        remove(path)
        return seconds

    def bare(self, *arguments: str | Path) -> float:
        """The seconds that bench_bare takes on all cores."""
        return float(subprocess.check_output([self.programs / "bench_bare", *arguments]))


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--scratch", type=Path, help="where to make the archives")
    return parser


@contextmanager
def open_bench(options: argparse.Namespace) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="seaheat-bench-", dir=options.scratch) as scratch:
        yield Bench(options.build.resolve() / "bin", Path(scratch))
