"""The latency probe of seaheat-mpi. tests/probe/ranks.c has device memory and corrupt echoes."""

import json
import os
import subprocess

import pytest
from running import MPI_ENVIRONMENT, command

pytestmark = pytest.mark.unsanitized


def mpirun(*words):
    environment = os.environ | MPI_ENVIRONMENT
    return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=120)


def test_two_ranks_play_ping_pong():
    done = mpirun(*command(["probe", "latency", "--json", "--backend", "cpu", "--timeout", 60], 2))
    assert done.returncode == 0, done.stderr
    paths = [row for row in json.loads(done.stdout)["round_trips"] if row["path"] == "rank to rank"]
    assert [(row["from"], row["to"], row["state"]) for row in paths] == [
        ("rank 0 host", "rank 1 host", "ok"),
        ("rank 0 host", "rank 1 GPU", "absent"),
        ("rank 0 GPU", "rank 1 host", "absent"),
        ("rank 0 GPU", "rank 1 GPU", "absent"),
    ]
    assert 0 < paths[0]["minimum_seconds"] <= paths[0]["median_seconds"]


def test_a_rank_that_never_answers_ends_the_job_with_a_message():
    pinging = command(["probe", "latency", "--timeout", 0.2], 1)
    done = mpirun(*pinging, ":", *command(["--version"], 1)[1:])
    assert done.returncode == 1
    assert "seaheat: rank 0 to rank 1: timed out: the peer was silent for 0.2 s" in done.stderr


def test_a_prediction_is_refused_for_several_ranks(tmp_path):
    (tmp_path / "rates.json").write_text("{}")
    job = ["climatology", tmp_path, "--dry-run", "--bandwidth", tmp_path / "rates.json"]
    done = mpirun(*command(job, 2))
    assert done.returncode == 2
    assert done.stderr.count("--bandwidth predicts one process") == 1


def test_the_other_probes_say_that_they_see_one_rank():
    done = mpirun(*command(["probe", "devices", "--backend", "cpu"], 2))
    assert done.returncode == 0
    assert done.stderr.count("only rank 0 is probed") == done.stdout.count("\ncpu\n") == 1
