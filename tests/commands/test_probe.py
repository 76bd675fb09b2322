"""seaheat probe on this machine, and the dry run's prediction. tests/probe has the devices."""

import json
import os
import re
from pathlib import Path

import pytest

QUICK = ("--backend", "cpu", "--seconds", 0.001, "--threads", 2, "--memory", "200M")
YEARS = ("--years", "1991:2020", "--days", "06-01:06-11")
JOB = ("--days", "06-06:06-06", "--smooth", 0, "--backend", "cpu", "--threads", 1, "--dry-run")
TWO_CORES = len(os.sched_getaffinity(0)) >= 2


def probe(seaheat, *arguments, **options):
    return json.loads(seaheat("probe", *arguments, "--json", **options).stdout)


def synth(seaheat, product):
    seaheat("synth", product, "--like", product, "--grid", "8x64", *YEARS)
    return product


def test_devices_describes_the_machine_and_its_allocation(seaheat, tmp_path):
    job = {"SLURM_JOB_ID": "42", "SLURM_JOB_NODELIST": 'a[1-2]"', "HIP_VISIBLE_DEVICES": "1"}
    found = probe(seaheat, "devices", "/proc/self", env=os.environ | job)
    assert found["cpu"]["architecture"] == os.uname().machine
    assert 1 <= found["cpu"]["usable_threads"] <= len(os.sched_getaffinity(0))
    assert found["cpu"]["instruction_sets"][-1] == "portable"
    assert (found["file_system"]["type"], found["file_system"]["mount_point"]) == ("proc", "/proc")
    assert {"job": "42", "nodes": 'a[1-2]"', "hip_visible": "1"}.items() <= found[
        "allocation"
    ].items()
    assert [row["backend"] for row in found["backends"]][2:] == ["cuda", "hip", "openmp"]
    assert all(row["state"] == "ok" or row["reason"] for row in found["backends"])


def test_a_recorded_machine_shows_its_nodes_and_their_distances(seaheat):
    layout = {"HWLOC_XMLFILE": str(Path(__file__).parents[1] / "backend" / "two_nodes.xml")}
    nodes = probe(seaheat, "devices", "--backend", "cpu", env=os.environ | layout)["numa_nodes"]
    assert [(node["cpus"], node["distances"]) for node in nodes] == [
        ("0", [10, 28]),
        ("1", [28, 10]),
    ]
    table = seaheat("probe", "devices", "--backend", "cpu", env=os.environ | layout).stdout
    assert re.search(r"^  node +cpus +memory +distances\n  0 +0 +0 bytes +10, 28$", table, re.M)


@pytest.mark.skipif(not TWO_CORES, reason="needs two cores")
def test_two_cores_play_ping_pong(seaheat):
    found = probe(seaheat, "latency", "--backend", "cpu")
    assert (found["message_bytes"], found["iterations"]) == (64, 1000)
    paths = {row["path"]: row for row in found["round_trips"]}
    cores = paths.pop("core to core")
    assert cores["from"] != cores["to"]
    figures = [cores[f"{name}_seconds"] for name in ("minimum", "median", "p99", "maximum")]
    assert figures[0] > 0
    assert figures == sorted(figures)
    assert {name: row["state"] for name, row in paths.items()} == dict.fromkeys(
        ("rank to rank", "host to GPU", "GPU to GPU"), "absent"
    )


def test_one_core_has_no_path_to_another(seaheat):
    one = {min(os.sched_getaffinity(0))}
    table = seaheat(
        "probe", "latency", "--backend", "cpu", preexec_fn=lambda: os.sched_setaffinity(0, one)
    ).stdout
    assert re.search(r"core to core +absent\n +this process may use only one core", table)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["speed"], 2, "not a probe"),
        (["latency", "--bytes", 12], 2, "multiple of 8"),
        (["latency", "--iterations", 0], 2, "--iterations"),
        (["latency", "--timeout", 0], 2, "--timeout"),
        (["latency", "somewhere"], 2, "usage"),
        (["devices", "--bytes", 8], 2, "only for seaheat probe latency"),
        (["bandwidth", "--var", "sst"], 2, "bandwidth INPUT"),
        (["devices", "--backend", "abacus"], 2, "--backend"),
        (["devices", "nowhere"], 1, "nowhere: No such file"),
        (["bandwidth", "nowhere"], 1, "nowhere"),
        (["bandwidth", "--scratch", "nowhere"], 1, "nowhere: is not a folder"),
        (["bandwidth", "--memory", "1M", "--seconds", 0.001], 1, "needs at least --memory"),
    ],
)
def test_wrong_requests_are_refused(seaheat, arguments, code, message):
    result = seaheat("probe", *arguments, code=code)
    assert message in result.stderr
    assert not result.stdout


@pytest.mark.unsanitized
@pytest.mark.parametrize("product", ["mcc2026", "oisst"])
def test_measured_rates_give_a_prediction(seaheat, tmp_path, product):
    archive = synth(seaheat, product)
    found = probe(seaheat, "bandwidth", archive, *QUICK)
    assert [path.name for path in tmp_path.iterdir()] == [archive]
    assert [row["threads"] for row in found["reading"]] == [1, 2]
    for row in found["reading"]:
        is_stored_plain = row["file_bytes_per_second"] == pytest.approx(
            row["sample_bytes_per_second"]
        )
        assert is_stored_plain == ("requests_per_second" in row) == (product == "mcc2026")
    assert found["transfers"][0]["state"] == found["inflating"][0]["state"] == "absent"
    (tmp_path / "rates.json").write_text(json.dumps(found))
    plan = seaheat("climatology", archive, *JOB, "--bandwidth", "rates.json").stdout
    assert re.search(r"time +about [\d.]+ s: .*\n +the bottleneck is \w+\n", plan)


@pytest.mark.unsanitized
def test_headings_say_what_a_figure_is(seaheat):
    table = seaheat("probe", "bandwidth", synth(seaheat, "mcc2026"), *QUICK).stdout
    assert re.search(r"threads +file rate +sample rate +requests\n", table)
    assert re.search(r"columns +transfer share +state\n", table)


@pytest.mark.unsanitized
@pytest.mark.parametrize("flag", ["--area-mean", "--reader=library"])
def test_bytes_of_files_are_given_only_where_they_are_known(seaheat, flag):
    row = probe(seaheat, "bandwidth", synth(seaheat, "oisst"), flag, *QUICK)["reading"][0]
    assert row["sample_bytes_per_second"] > 0
    assert "file_bytes_per_second" not in row


@pytest.fixture
def predict(seaheat, tmp_path, report):
    """From made-up rates, which are boundless unless they are given."""
    archive = synth(seaheat, "mcc2026")

    def run(*flags, code=0, kind="float64", **given):
        rate = dict.fromkeys(("read", "request", "p90", "p50", "own", "one", "touch"), 1e30) | given
        cpu = {"backend": "cpu", "isa": "portable", "transfer_share": 0}
        rows = {
            "reading": [
                {"sample_bytes_per_second": rate["read"], "requests_per_second": rate["request"]}
            ],
            "reducing": [
                cpu | {"percentile": 90, "columns_per_second": rate["p90"]},
                cpu | {"percentile": 50, "columns_per_second": rate["p50"]},
            ],
            "writing": [
                {"test": "a file each", "bytes_per_second": rate["own"]},
                {"test": "one file", "bytes_per_second": rate["one"]},
            ],
            "host_memory": [{"test": "first touch", "bytes_per_second": rate["touch"]}],
        }
        rates = {name: [row | {"threads": 1} for row in items] for name, items in rows.items()}
        rates["archive"] = {"type": kind, "storage": "contiguous", "reader": "direct"}
        (tmp_path / "rates.json").write_text(json.dumps(rates))
        job = (*JOB, "--isa", "portable", "--bandwidth", "rates.json", "--report", "report.json")
        result = seaheat("climatology", archive, *job, *flags, code=code)
        if code:
            return result.stderr
        seconds = report()["seconds"]
        return result.stdout.split()[-1], seconds["total"] - seconds["catalog"]

    return run


def test_the_prediction_is_the_work_over_the_rates(predict, report):
    cells = 8 * 64
    read, written = 330 * cells * 8, cells * 20
    columns = cells * (0.45 * 11 + 0.55 * 5.5)

    def about(stage, seconds):
        return stage, pytest.approx(seconds, rel=1e-6)

    assert predict(read=read / 1000) == about("reading", 1000)
    requests = 330 * report()["tiles"]
    assert predict(request=requests / 1000) == about("reading", 1000)
    assert predict(p90=columns / 2000, read=read / 1000) == about("computing", 3000)
    assert predict("--percentile", 50, p90=1, p50=columns / 2000) == about("computing", 2000)
    assert predict(own=written / 2000, read=read / 1000) == about("writing", 3000)
    # One file sets a floor, under which reading goes on.
    assert predict(one=written / 3000, read=read / 1000) == about("writing", 3000)
    assert predict(one=written / 500, read=read / 1000) == about("reading", 1000)


def test_rates_that_do_not_fit_the_job_are_refused(predict, seaheat, tmp_path):
    assert "measured on int16 (contiguous" in predict(kind="int16", code=1)
    assert "library reader" in predict("--reader", "library", code=1)
    assert "no rate for reference" in predict("--backend", "reference", code=1)
    assert "no rate for reading" in predict(read=0, code=1)
    assert "no rate for writing" in predict(one=-1, code=1)
    assert "no rate for memory" in predict(touch="fast", code=1)
    job = ("climatology", "mcc2026", "--bandwidth", "rates.json")
    assert "only for --dry-run" in seaheat(*job, "-o", "out.nc", code=2).stderr
    for text, message in (("[1, null]", "no rates of reading"), ("{", "probe bandwidth --json")):
        (tmp_path / "rates.json").write_text(text)
        assert message in seaheat(*job, *JOB, code=1).stderr
