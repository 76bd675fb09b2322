#!/usr/bin/env python3
"""Times unusual jobs and storage, one change at a time, each beside the usual job.

The usual job is the 90th percentile in a window of 11 days, from 30 yearly files of 16-bit values
with a deflated chunk for each day. A variant is set against the usual job of the same command.

Figures are the processor time of the whole process, in nanoseconds for each sample and percentile.
A sample is one cell on one day of the input, land too, however many windows it falls in.

"Apart" leaves out what the codec's library takes, called from this script, to inflate each chunk
of the input once and to deflate each chunk of the output once. That is an estimate: these calls
find their bytes in the processor's cache, so the job's own may take longer. Inflating a chunk
twice stays in, and so does shuffling, except for blosc's own.
"""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from chunk_codecs import load_codec, pack, unpack
from common import Bench, make_parser, open_bench
from stored import Archive, h5py, run_on_archive, write_archive

DETECT = ("detect", "--annual={}/result.nc")
CLIMATOLOGY = ("climatology", "--output={}/result.nc")


@dataclass
class Variant:
    name: str
    archive: Archive
    job: tuple[str, ...] = DETECT
    percentiles: int = 1


def list_variants(usual: Archive) -> list[Variant]:
    """The first of each command is its usual job."""
    return [
        Variant("detect", usual),
        *(Variant(f"P{p}", usual, (*DETECT, f"--percentile={p}")) for p in (50, 80, 99)),
        *(
            Variant(f"window of {2 * half + 1}", usual, (*DETECT, f"--half-window={half}"))
            for half in (0, 10, 15)
        ),
        Variant("--compress 1", usual, (*DETECT, "--compress=1")),
        Variant("climatology", usual, CLIMATOLOGY),
        Variant("climatology, P10, P90, P99", usual, (*CLIMATOLOGY, "--percentile=10,90,99"), 3),
        Variant("climatology, --compress 1", usual, (*CLIMATOLOGY, "--compress=1")),
        *(Variant(f"{years} years", replace(usual, years=years)) for years in (10, 40, 150)),
        Variant("unequal packing", replace(usual, packs_unequally=True)),
        Variant("chunks that span time", replace(usual, chunk=(366, 10, 36))),
        Variant("zstd", replace(usual, codec="zstd")),
        Variant("blosc", replace(usual, codec="blosc")),
        Variant("HDF5 1.10's index", replace(usual, libver="v110")),
    ]


def deflating_seconds(path: Path) -> float:
    codec, seconds = load_codec("deflate"), 0.0
    with h5py.File(path) as file:
        for variable in file.values():
            if variable.compression != "gzip":
                continue
            count = math.prod(variable.chunks) * variable.dtype.itemsize
            for box in variable.iter_chunks():
                _, packed = variable.id.read_direct_chunk(tuple(side.start for side in box))
                seconds += pack(codec, unpack(codec, packed, count)[0])[1]
    return seconds


def print_table(bench: Bench, variants: list[Variant], repeats: int) -> None:
    print("| Variant | Time | In all, ns | Against usual | Apart, ns | Against usual |")
    print("| --- " * 6 + "|", flush=True)
    usual: dict[str, tuple[float, float]] = {}
    written, inflating = None, 0.0
    for variant in variants:
        if variant.archive != written:
            written, inflating = variant.archive, write_archive(bench, variant.archive)
        runs = run_on_archive(bench, variant.job, repeats)
        in_codecs = inflating + deflating_seconds(bench.scratch / "results" / "result.nc")
        billions = runs[0].report["days"] * runs[0].report["cells"] * variant.percentiles / 1e9
        in_all = median(run.cpu_seconds for run in runs) / billions
        apart = in_all - in_codecs / billions
        usual_in_all, usual_apart = usual.setdefault(variant.job[0], (in_all, apart))
        print(
            f"| {variant.name} | {median(run.seconds for run in runs):.2f} s "
            f"| {in_all:.2f} | {in_all / usual_in_all:.2f} x "
            f"| {apart:.2f} | {apart / usual_apart:.2f} x |",
            flush=True,
        )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--rows", type=int, default=30)
    parser.add_argument("--columns", type=int, default=720)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with open_bench(options) as bench:
        print_table(bench, list_variants(Archive(options.rows, options.columns)), options.repeats)


if __name__ == "__main__":
    main()
