#!/usr/bin/env python3
"""Checks that what each `simd` loop of the openmp plugin calls fits the stack of a lane.

GCC fixes that stack's size for NVIDIA cards, and nothing tells when a callee outgrows it. A larger
one is no way out: it lies within the thread's own stack, whose size libgomp leaves at the default.
"""

import re
import sys
from pathlib import Path

SAVED_POINTER_BYTES = 8


def read_functions(plugin: Path) -> dict[str, str]:
    text = plugin.read_bytes().decode("latin-1")
    _, *pieces = re.split(r"// BEGIN (?:GLOBAL )?FUNCTION DEF: (\S+)", text)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def frame_bytes(body: str) -> int:
    return sum(map(int, re.findall(r"sub\.u64 %(?:frame,%sspprev|stack,%frame),(\d+);", body)))


def callee_bytes(body: str, functions: dict[str, str]) -> int:
    names = set(re.findall(r"\bcall (?:\(\S+\),)?([\w$]+)", body)) & functions.keys()
    callees = (functions[name] for name in names)
    return max((frame_bytes(own) + callee_bytes(own, functions) for own in callees), default=0)


def main() -> None:
    functions = read_functions(Path(sys.argv[1]))
    margins = []
    for name, body in functions.items():
        if loop := re.search(r"%simtstack_ar\[(\d+)\];(.*)", body, re.DOTALL):
            room, need = int(loop[1]) - SAVED_POINTER_BYTES, callee_bytes(loop[2], functions)
            print(f"  {name.split('$')[0]:<30} {need:4} of {room} bytes")
            margins.append(room - need)
    if not margins or min(margins) < 0:
        raise SystemExit("Every simd loop must fit its lanes' stacks; see openmp/kernel.c")


if __name__ == "__main__":
    main()
