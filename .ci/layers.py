#!/usr/bin/env python3
"""Fails if a folder of src/ includes a later one, or holds too many C files side by side."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
ORDER = [
    "base", "grid", "kernel", "backend", "storage", "cf",
    "source", "output", "product", "pass", "jobs", "probe",
]  # fmt: skip
MOST_FILES = 20


def find_faults() -> Iterator[str]:
    files = sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*.[ch]*"))
    for path in files:
        if path.parts[0] not in ORDER:
            yield f"src/{path}: its folder has no place in the order"
            continue
        allowed = ORDER[: ORDER.index(path.parts[0]) + 1]
        for included in re.findall(r'#\s*include "(.+/.+)"', (SOURCE / path).read_text()):
            if included.split("/")[0] not in allowed:
                yield f"src/{path}: includes {included}, which comes later"
    for folder, count in Counter(path.parent for path in files if path.suffix == ".c").items():
        if count > MOST_FILES:
            yield f"src/{folder}: holds {count} C files; group some in a folder"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults()) or None)
