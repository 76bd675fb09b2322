"""The seaheat command, which a wheel keeps inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    program = str(Path(__file__).with_name("bin") / "seaheat")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
