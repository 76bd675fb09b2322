"""detect --update: the bits of a full run, from the last days alone."""

import shutil
import signal

import archives
import netCDF4
import numpy as np
import pytest
from running import creep, results_in, run, send, started
from test_space import write_depths, write_regions

DAYS = archives.days_from((2001, 9, 1), 620)
OLD = 380  # days in the first file; the rest have one each
MAPS = ("--latest=n.nc", "--coverage=v.csv")
ALL = ("--events=e.nc", "--annual=a.nc", "--daily=d.nc", "--objects=o.nc", "--labels=l.nc", *MAPS)


class Service:
    """An archive that changes, and the folder in which its updates run."""

    def __init__(self, folder, seed, flags, shape=(3, 30), making=()):
        self.folder, self.random = folder, np.random.default_rng(seed)
        self.values = archives.wandering(self.random, len(DAYS), shape)
        archives.write(folder / "all.nc", DAYS, self.values)
        run(folder, ("climatology", "all.nc", "-o", "c.nc", "--percentile=65,35", *making))
        self.values[self.random.random(self.values.shape) < 0.01] = np.nan
        self.values[:, 0, 0] += 9  # an event that never ends
        self.values[200:470, 0, 1] -= 9
        self.values[300:, 0, 2] = self.values[:, 1, :4] = np.nan
        self.job = "detect", "../in", "--climatology=../c.nc", "--report=../report.json", *flags
        archives.write(folder / "in/old.nc", DAYS[:OLD], self.values[:OLD])
        self.end = OLD
        self.add(70)

    def path(self, day):
        return self.folder / "in/sst.{:04}{:02}{:02}.nc".format(*DAYS[day])

    def write(self, day):
        archives.write(self.path(day), [DAYS[day]], self.values[day][None])

    def add(self, count):
        for day in range(self.end, self.end + count):
            self.write(day)
        self.end += count

    def revise(self, day):
        self.values[day] += self.random.normal(0, 1, self.values[day].shape).round(1)
        self.write(day)

    def update(self, *flags, ranks=None, code=0):
        return run(self.folder / "out", (*self.job, "--update", *flags), ranks, code)

    def results(self):
        shutil.rmtree(self.folder / "copy", ignore_errors=True)
        ignore = shutil.ignore_patterns("*.state", ".*")
        return results_in(shutil.copytree(self.folder / "out", self.folder / "copy", ignore=ignore))

    def full_results(self):
        run(self.folder / "full", self.job)
        return results_in(self.folder / "full")


@pytest.mark.parametrize(
    ("seed", "flags"),
    enumerate(
        [
            ALL,
            MAPS,
            (*ALL, "--percentile=35", "--min-duration=3", "--max-gap=4", "--float32"),
            ("--events=e.csv", "--annual=a.csv", "--rank", "--season=11-01:02-15"),
            (*ALL, "--period=2002-06-01:2030-01-01", "--compress=1"),
            ("--events=e.nc", "--rank", "--period=2002-06-01:2030-01-01", "--fill-gaps=3"),
            ("--annual=a.nc", "--tracks=t.csv", "--min-duration=1", "--max-gap=0"),
            ("--events=e.csv", "--latest=n.nc", "--point=0,0"),
        ]
    ),
)
def test_any_changes_give_the_bits_of_a_full_run(request, tmp_path, report, seed, flags):
    ranks = None if request.config.getoption("sanitized") else 2  # Open MPI leaks
    service = Service(tmp_path, seed, flags, making=("--detrend",) * (seed == 4))
    service.update()
    assert service.results() == service.full_results()
    random = service.random
    for turn in range(6):
        end = service.end
        for day in random.integers(end - 27, end, random.integers(4)):
            service.revise(day)
        if turn % 3 == 1:
            service.path(random.integers(end - 27, end)).unlink(missing_ok=True)
        if turn == 3:
            service.end -= 9
            for day in range(service.end, end):
                service.path(day).unlink(missing_ok=True)
        else:
            service.add(int(random.choice([0, 1, 2, 33])))
        service.update(f"--threads={1 + turn % 3}", ranks=ranks if turn == seed else None)
        updated = report()
        assert updated["days"] <= 60 + service.end - end + 9 * (turn > 2)
        assert service.results() == service.full_results()
        assert updated["events"] == report()["events"] > 0


@pytest.mark.parametrize("change", ["earlier day", "first file", "daily", "state"])
def test_other_changes_make_it_a_full_run(tmp_path, report, change):
    service = Service(tmp_path, 0, ALL)
    service.update()
    if change == "earlier day":
        service.revise(service.end - 48)
    else:
        gone = {"first file": "in/old.nc", "daily": "out/d.nc", "state": "out/e.nc.state"}
        (tmp_path / gone[change]).unlink()
    service.update()
    assert report()["days"] >= 70
    assert service.results() == service.full_results()


@pytest.mark.parametrize("flags", [("--area-mean",), ("--point=0,0", "--daily=d.csv")])
def test_what_has_no_restart_is_still_right(tmp_path, flags):
    service = Service(tmp_path, 0, ("--events=e.csv", *flags))
    run(tmp_path, ("climatology", "in", "-o", "c.nc", flags[0]))
    for _ in range(2):
        service.add(3)
        service.update()
    assert service.results() == service.full_results()


def test_a_file_that_is_damaged_before_the_restart_stays_skipped(tmp_path, report):
    service = Service(tmp_path, 0, ("--events=e.csv", *MAPS, "--skip-bad-files"))
    span = slice(service.end, service.end + 40)
    month = archives.write(
        tmp_path / "in/month.nc",
        DAYS[span],
        service.values[span],
        chunksizes=(1, 3, 30),
        fletcher32=True,
    )
    first = service.values[span][0].tobytes()
    month.write_bytes(month.read_bytes().replace(first, bytes(len(first))))
    service.end += 40
    for count in 35, 1, 40, 1:
        service.add(count)
        service.update()
        assert service.results() == service.full_results()
    assert report()["skipped_files"] == 1


def test_land_stored_as_0_that_proves_to_be_sea(tmp_path):
    service = Service(tmp_path, 0, MAPS)
    service.values[: service.end + 1, 2, 5] = 0
    shutil.rmtree(tmp_path / "in")
    archives.write(tmp_path / "in/old.nc", DAYS[: service.end], service.values[: service.end])
    for _ in range(2):
        service.add(1)
        service.update()
        assert service.results() == service.full_results()


def test_more_steps_change_which_earlier_days_are_whole(tmp_path):
    rules = "--daily-mean", "--min-duration=10", "--max-gap=5"
    service = Service(tmp_path, 0, ("--daily=d.nc", *rules))
    shutil.rmtree(tmp_path / "in")

    def write(day, steps):
        values = np.repeat(service.values[day][None], steps, 0)
        archives.write(
            service.path(day), [DAYS[day]] * steps, values, hours=range(0, 24, 24 // steps)
        )

    for day in range(120):
        write(day, 2)
    service.update()
    for day in range(90, 120):
        write(day, 4)
    assert not any("read again" in line for line in service.update())
    assert service.results() == service.full_results()


def test_regions_and_levels_are_kept_too(tmp_path, report):
    write_depths(tmp_path)
    with netCDF4.Dataset(tmp_path / "in.nc") as file:
        values, places = file["sst"][:].filled(np.nan), {n: file[n][:] for n in ("lat", "lon")}
    choice = "--level=all", "--regions=../r.geojson"
    run(tmp_path, ("climatology", "in.nc", "--level=all", "-o", "c.nc"))
    job = (
        "detect",
        "../in",
        "--climatology=../c.nc",
        *choice,
        *MAPS,
        "--daily=d.nc",
        "--annual=a.nc",
    )
    for first, end in (0, 400), (400, 405):
        archives.write(
            tmp_path / f"in/{first}.nc",
            archives.days_from((2001, 1, 1), end)[first:],
            values[first:end],
            ("time", "depth", "lat", "lon"),
            others=[("depth", ["depth"], [5.0, 50.0], {"units": "m", "positive": "down"})],
            **places,
        )
        run(tmp_path / "out", (*job, "--update", "--report=../report.json"))
    assert report()["days"] == 65
    write_regions(tmp_path / "other.geojson", {"all": (0, 170, -80, 80)})
    assert (
        "--regions"
        in run(
            tmp_path / "out", (*job[:4], "--regions=../other.geojson", *job[5:], "--update"), code=2
        )[-1]
    )
    (tmp_path / "out/a.nc.state").unlink()
    run(tmp_path / "full", job)
    assert results_in(tmp_path / "out") == results_in(tmp_path / "full")


def test_last_days_without_values_are_no_empty_result(tmp_path):
    service = Service(tmp_path, 0, ("--events=e.nc",))
    service.values[service.end :] = np.nan
    service.add(100)
    service.update()
    assert not any("no day has" in line for line in service.update())


def test_a_store_may_be_named_with_a_slash(tmp_path):
    service = Service(tmp_path, 0, ())
    service.update("--annual=a.zarr/")
    service.update("--annual=a.zarr")
    assert (
        "this one has --daily d.zarr"
        in service.update("--annual=a.zarr", "--daily=d.zarr/", code=2)[0]
    )


def test_refusals_leave_all_as_it_was(tmp_path):
    service = Service(tmp_path, 0, ("--events=e.nc", *MAPS))
    service.update()
    before, state = service.results(), tmp_path / "out/e.nc.state"
    whole = state.read_bytes()
    service.add(1)
    assert (
        "had --max-gap 2, but this one has --max-gap 3" in service.update("--max-gap=3", code=2)[0]
    )
    assert "leave out --backend" in service.update("--backend=reference", code=2)[0]
    for contents, cause in [
        (whole[: len(whole) // 2], "is damaged"),
        (whole[:-100] + bytes(20) + b"?" + whole[-79:], "is damaged"),
        (b"notes of my own, which are long enough to be taken for a state", "left as it is"),
    ]:
        state.write_bytes(contents)
        assert cause in service.update(code=1)[-1]
        assert state.read_bytes() == contents
    state.write_bytes(whole)
    run(tmp_path, ("climatology", "all.nc", "-o", "c.nc", "--percentile=65,35", "--smooth=5"))
    assert "had a climatology of" in service.update(code=2)[-1]
    assert service.results() == before
    unsaved = "detect", "in", "--update", "--latest=n.nc"
    assert "needs --climatology" in run(tmp_path, unsaved, code=2)[0]


@pytest.mark.unsanitized
def test_a_killed_update_leaves_the_last_one_whole(tmp_path, report):
    service = Service(tmp_path, 0, ALL, shape=(30, 300))
    service.update()
    before, state = service.results(), (tmp_path / "out/e.nc.state").read_bytes()
    service.add(5)
    with started(tmp_path / "out", (*service.job, "--update", "--threads=1")) as process:
        stopped = creep(process, lambda: list((tmp_path / "out").glob(".d.nc*/output")))
        assert stopped
        send(stopped, signal.SIGKILL)
    assert service.results() == before
    assert (tmp_path / "out/e.nc.state").read_bytes() == state
    service.update()
    assert report()["days"] == 65
    assert service.results() == service.full_results()
