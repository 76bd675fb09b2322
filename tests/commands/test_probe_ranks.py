"""The latency probe of seaheat-mpi. tests/probe/ranks.c has device memory and corrupt echoes."""

import json

import pytest
from running import run, run_each

pytestmark = pytest.mark.unsanitized


def test_two_ranks_play_ping_pong(tmp_path):
    rank = tmp_path, ["probe", "latency", "--json", "--backend", "cpu", "--timeout", 60]
    done = run_each(rank, rank)
    assert done.returncode == 0, done.stderr
    paths = [row for row in json.loads(done.stdout)["round_trips"] if row["path"] == "rank to rank"]
    assert [(row["from"], row["to"], row["state"]) for row in paths] == [
        ("rank 0 host", "rank 1 host", "ok"),
        ("rank 0 host", "rank 1 GPU", "absent"),
        ("rank 0 GPU", "rank 1 host", "absent"),
        ("rank 0 GPU", "rank 1 GPU", "absent"),
    ]
    assert 0 < paths[0]["minimum_seconds"] <= paths[0]["median_seconds"]


def test_a_rank_that_never_answers_ends_the_job_with_a_message(tmp_path):
    done = run_each((tmp_path, ["probe", "latency", "--timeout", 0.2]), (tmp_path, ["--version"]))
    assert done.returncode == 1
    assert "seaheat: rank 0 to rank 1: timed out: the peer was silent for 0.2 s" in done.stderr


def test_a_prediction_is_refused_for_several_ranks(tmp_path):
    (tmp_path / "rates.json").write_text("{}")
    job = ["climatology", tmp_path, "--dry-run", "--bandwidth", tmp_path / "rates.json"]
    (message,) = run(tmp_path, job, 2, code=2)
    assert "--bandwidth predicts one process" in message


def test_the_other_probes_say_that_they_see_one_rank(tmp_path):
    (message,) = run(tmp_path, ["probe", "devices", "--backend", "cpu"], 2)
    assert "only rank 0 is probed" in message
