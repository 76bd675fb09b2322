"""Errors, warnings, the GIL and Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading
import warnings

import numpy as np
import pytest

import seaheat

START = "2001-01-01"


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"half_window": -1}, seaheat.UsageError, "`half_window` is -1"),
        ({"half_window": 2**32 + 5}, ValueError, "half_window cannot be"),
        ({"half_window": 2.5}, TypeError, "half_window cannot be 2.5"),
        ({"smooth": True}, TypeError, "smooth cannot be True"),
        ({"cold": "no"}, TypeError, "cold cannot be 'no'"),
        ({"progress": True}, TypeError, "must be a function"),
        ({"baseline": 1991}, ValueError, "baseline is 1991, but must be like"),
        ({"days": (152, 243)}, ValueError, "06-01:08-31"),
        ({"method": "nearest"}, ValueError, "one of linear"),
        ({"preset": "none"}, ValueError, "no preset"),
        ({"percentile": range(17)}, ValueError, "up to 16"),
        ({"cold": True, "percentile": 5}, ValueError, "only one"),
        ({"backend": "cpu\0"}, ValueError, "backend cannot be"),
        ({"baseline": (1980, 2002)}, seaheat.InputError, "no day in 1980"),
        ({"memory": 1}, seaheat.MemoryLimitError, "too small"),
        ({"backend": "hip", "devices": 63}, seaheat.BackendError, "hip"),
        ({"percentiles": 90}, TypeError, "'percentiles' is unknown"),
        ({"start": START}, TypeError, "'start' does not apply"),
    ],
)
def test_wrong_options(path, sst, options, error, cause):
    for source in (path, sst):
        with pytest.raises(error, match=cause):
            seaheat.climatology(source, **options)


def test_wrong_files(path, tmp_path):
    with pytest.raises(seaheat.InputError, match="absent.nc"):
        seaheat.climatology(tmp_path / "absent.nc")
    (tmp_path / "short.nc").write_bytes(path.read_bytes()[:9000])
    with pytest.raises(seaheat.DamagedInputError, match="short.nc"):
        seaheat.detect(tmp_path / "short.nc")
    with pytest.raises(seaheat.OutputError, match="is an input"):
        seaheat.climatology(path, path)


def test_wrong_arrays(sst):
    dates = sst.time.values
    for source, options, cause in (
        (sst.values, {"dates": dates[1:]}, "1460 dates for 1461 days"),
        (sst.values[:2], {"dates": dates[[0, 0]]}, "2001-01-01 is repeated"),
        (sst.values[:1], {"dates": [np.datetime64("NaT", "D")]}, "NaT"),
        (sst.values, {"start": "2001-02-29"}, "standard calendar lacks"),
        (sst.values, {"start": "spring"}, "not a date"),
        (sst.values, {"start": START, "axis": 3}, "axis 3"),
        (sst.values > 0, {"start": START}, "holds bool"),
        (sst[::7], {}, "not daily"),
        (sst.drop_vars("time"), {}, "0 coordinates of dates"),
        (sst.to_dataset(name="a").assign(b=sst), {}, "with `var`"),
    ):
        with pytest.raises(ValueError, match=cause):
            seaheat.climatology(source, **options)
    with pytest.raises(TypeError, match="`start`"):
        seaheat.climatology(sst.values)
    with pytest.raises(TypeError, match="'smooth' does not apply"):
        seaheat.detect(sst, seaheat.climatology(sst), smooth=3)


def test_warnings_come_once_and_name_the_caller(sst):
    with pytest.warns(seaheat.SeaheatWarning) as caught:
        seaheat.climatology(sst.drop_isel(time=[40, 41]).fillna(-999))
    texts = [str(warning.message) for warning in caught]
    for part in ("only 4 of the 30 years", "2 days are absent", "holds -999"):
        assert sum(part in text for text in texts) == 1
    assert {warning.filename for warning in caught} == {__file__}
    with pytest.warns(seaheat.SeaheatWarning, match="every value of the result is missing"):
        seaheat.climatology(sst * np.nan)
    with warnings.catch_warnings(), pytest.raises(seaheat.SeaheatWarning):
        warnings.simplefilter("error")
        seaheat.climatology(sst)


def run_long_job(progress):
    """It would take a minute or more. Each cell is the last one's series, a day on."""
    cells = 2 * 10**6
    series = np.random.default_rng(0).normal(15, 1, 30 * 365 + cells)
    values = np.lib.stride_tricks.sliding_window_view(series, cells)
    options = {"days": "06-01:06-01", "smooth": 0, "half_window": 100, "backend": "cpu"}
    seaheat.climatology(values, start=START, progress=progress, threads=1, **options)


def test_the_gil_is_released_and_an_exception_cancels():
    def progress(stage, fraction):
        """Were the GIL held, this could run only while the job's thread is in a callback."""
        (worker,) = (thread for thread in threading.enumerate() if thread.name == "seaheat")
        is_in_library = sys._current_frames()[worker.ident].f_code.co_name == "job"
        if stage == "climatology" and 0 < fraction < 1 and is_in_library:
            raise LookupError(stage)

    with pytest.raises(LookupError, match="climatology"):
        run_long_job(progress)
    assert "seaheat" not in [thread.name for thread in threading.enumerate()]


def test_ctrl_c():
    program = (
        "from test_running import run_long_job\n"
        "run_long_job(lambda *_: print('running', flush=True))"
    )
    with subprocess.Popen(
        [sys.executable, "-B", "-c", program],
        cwd=os.path.dirname(__file__),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert child.stdout.readline() == "running\n"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")


def test_jobs_on_files_run_side_by_side(path):
    """In a process of its own, since netCDF-C crashes when two threads are in it."""
    program = """if True:
        import sys, concurrent.futures, seaheat
        def count(_):
            found = seaheat.detect(sys.argv[1], saved, events=True, annual=True, daily=True)
            return found.events.sizes["event"]
        saved = seaheat.climatology(sys.argv[1])
        assert set(concurrent.futures.ThreadPoolExecutor(8).map(count, range(24))) == {count(0)}
    """
    command = [sys.executable, "-B", "-W", "ignore", "-c", program, path]
    assert subprocess.check_output(command, stderr=subprocess.STDOUT) == b""


def test_results_are_loaded_under_the_lock_of_the_library(path, tmp_path, monkeypatch):
    """A job that starts meanwhile cannot write its output."""
    other = threading.Thread(target=seaheat.climatology, args=(path, tmp_path / "other.nc"))

    def load(_):
        other.start()
        other.join(0.5)
        return other.is_alive()

    monkeypatch.setattr("xarray.load_dataset", load)
    assert seaheat.climatology(path) is True
    other.join()
    assert (tmp_path / "other.nc").exists()


def test_a_strict_job_fails_on_a_warning(path, sst, tmp_path):
    for source in (path, sst):
        with pytest.raises(seaheat.Error, match="only 4 of the 30 years"):
            seaheat.detect(source, strict=True)
    with pytest.raises(seaheat.Error, match="`strict`"):
        seaheat.climatology(path, tmp_path / "saved.nc", strict=True, no_sync=True)
    assert not list(tmp_path.iterdir())
    assert seaheat.detect(sst).report["warnings"] == seaheat.detect(path).report["warnings"] > 0


def test_a_batch_systems_grant_bounds_the_threads(path, tmp_path, monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert seaheat.climatology(path, tmp_path / "saved.nc")["threads"] == 1
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "1")
    with pytest.raises(seaheat.MemoryLimitError):
        seaheat.climatology(path, tmp_path / "saved.nc")


def test_resume_reaches_the_library_and_notes_are_logged(path, tmp_path, caplog):
    caplog.set_level("INFO", "seaheat")
    seaheat.climatology(path, tmp_path / "saved.nc", resume=True)
    seaheat.detect(path, tmp_path / "saved.nc", events=tmp_path / "events.csv", resume=True)
    assert caplog.text.count("no finished work to resume from") == 2
    with pytest.raises(TypeError, match="'resume' does not apply"):
        seaheat.climatology(path, resume=True)
