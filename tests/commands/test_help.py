"""The man page and the completion are made from the help, and must miss none of it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

CLI = Path(__file__).parents[2] / "cli"
pytestmark = pytest.mark.unsanitized


@pytest.fixture
def flags(seaheat):
    """Those of each command."""
    commands = re.findall(r"^  (\w+) ", seaheat("--help").stdout, re.MULTILINE)
    assert {"climatology", "detect"} < set(commands)
    return {
        name: re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", seaheat(name, "-h").stdout, re.MULTILINE)
        for name in commands
    }


def complete(*words):
    script = """
        source "$1"
        COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
        _seaheat "$2"
        echo "${COMPREPLY[@]}"
    """
    command = ["bash", "-c", script, "bash", CLI / "completion.bash", os.environ["SEAHEAT"], *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not done.stderr
    return done.stdout.split()


def test_the_man_page_has_every_flag_under_its_command(flags, tmp_path):
    page = tmp_path / "seaheat.1"
    subprocess.run([CLI / "write-man-page", os.environ["SEAHEAT"], page], check=True)
    shown = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, text=True
    )
    assert (shown.returncode, shown.stderr) == (0, "")
    sections = dict(re.findall(r"^seaheat (\w+)\n((?: .*\n|\n)+)", shown.stdout, re.MULTILINE))
    assert sections.keys() == flags.keys()
    for name, section in sections.items():
        listed = re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", section, re.MULTILINE)
        assert listed == flags[name]
    assert "other flags override it" in " ".join(sections["climatology"].split())


def test_every_command_and_flag_completes(flags):
    assert complete("") == [*flags, "--help", "--version"]
    for name in flags:
        assert complete(name, "--") == flags[name]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["cl"], ["climatology"]),
        (["detect", "in.nc", "--min-d"], ["--min-duration"]),
        (["climatology", "--layout", ""], ["cf", "mcc2026"]),
        (["climatology", "--layout", "="], ["cf", "mcc2026"]),
        (["climatology", "--edges", "=", "b"], ["baseline"]),
        (["job", "--", "clim"], ["climatology"]),
        (["job", "--", "climatology", "--smo"], ["--smooth"]),
        (["probe", "ba"], ["bandwidth"]),
        (["climatology", ""], []),
        (["climatology", "in.nc", "--output", ""], []),
        (["nonsense", "--"], []),
    ],
)
def test_completion_offers_choices_and_leaves_files_to_bash(words, expected):
    assert complete(*words) == expected
