"""Real batches, in real processes."""

import csv
import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import bpy
import psutil
import pytest
from programs import UNDER_WINE, contents, linux_only
from scenes import hero_on_a_floor

BIN = Path(sys.executable).parent
DEFAULTS = 'version = 1\n[defaults]\nscene = "scene.blend"\ntarget = "Hero"\nquality = "draft"\n'
HANG = """
import os, pathlib, time
pathlib.Path({folder!r}, str(os.getpid()) + ".pid").touch()
time.sleep(600)
"""


@pytest.fixture
def start(tmp_path):
    """Starts a program in a folder with scene.blend, and with hangs.blend, whose script never ends."""
    bpy.ops.wm.read_homefile(use_empty=True)
    hero_on_a_floor()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    script = bpy.data.texts.new("hang.py")
    script.from_string(HANG.format(folder=str(tmp_path)))
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hangs.blend"))
    with ExitStack() as running:

        def start(program, *arguments):
            process = subprocess.Popen([BIN / program, *arguments], cwd=tmp_path, stdout=subprocess.PIPE, text=True)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        yield start


def test_a_job_can_direct_its_scene(start, tmp_path):
    (tmp_path / "jobs.toml").write_text(
        DEFAULTS + '[[job]]\nkind = "direct"\nname = "cut"\ncast = "Hero"\nedit = "{name}.edl"'
    )
    assert start("camerai", "batch", "jobs.toml").wait() == 0
    report = json.loads((tmp_path / "jobs_reports/cut.json").read_text())
    assert (report["job"]["status"], report["edit"][0]["subject"]) == ("done", "Hero")
    assert (tmp_path / "cut.edl").read_text().startswith("TITLE: scene")


def test_a_data_set_draws_its_shots_and_is_done_again_only_where_a_cameras_file_is_lost(start, tmp_path):
    (tmp_path / "jobs.toml").write_text(f"""{DEFAULTS}
        [[job]]\ncount = 2\ncameras = 2\nframes = "1:2"\npreview = true
        mount = {{choose = ["tripod", "crane"]}}\nshake = {{min = 0.5, max = 1}}\nelevation = {{min = 0, max = 30}}
        profile = {{choose = ["medium", "full"]}}\nscreen_size = {{min = 0.8, max = 1.2}}
        render = "{{name}}/images"\ncolmap = "{{name}}/sparse"\ntransforms = "{{name}}/transforms.json"
    """)
    assert start("camerai", "batch", "jobs.toml").wait() == 0
    report = json.loads((tmp_path / "jobs_reports/scene_1.json").read_text())
    drawn = report["job"]["drawn"]
    assert drawn.keys() == {"mount", "shake", "elevation", "profile", "screen_size"}
    assert [shot["mount"] for shot in report["shots"]] == [drawn["mount"]] * 2
    (tmp_path / "scene_1/images/cam02/0002.png").unlink()
    assert "2 done; 1 from before" in start("camerai", "batch", "jobs.toml").communicate()[0]
    assert (tmp_path / "scene_1/images/cam02/0002.png").exists()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def child_of(process, word):
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error, OSError):  # it may have just ended
            if any(word in argument for argument in child.cmdline()):
                return child
    return None


def hanging_process(folder):
    """The process that has opened hangs.blend, once its script has said so.

    A search among the batch's children could catch it while it starts. Wine then gives it a false creation time, and
    psutil later takes it for another process with the same number.
    """
    (sign,) = wait_for(lambda: list(folder.glob("*.pid")))
    return psutil.Process(int(sign.stem))


def reports_in(folder):
    return {path.stem: path.stat().st_mtime_ns for path in folder.glob("jobs_reports/[!.]*.json")}


def done_in(folder):
    """The reports of the jobs that are done. A job that failed has one too, and is rightly run again."""
    reports = reports_in(folder)
    jobs = {name: json.loads((folder / f"jobs_reports/{name}.json").read_text())["job"] for name in reports}
    return {name: written for name, written in reports.items() if jobs[name]["status"] == "done"}


def test_a_broken_file_an_unknown_target_and_a_killed_process_cost_only_their_own_jobs(start, tmp_path):
    (tmp_path / "broken.blend").write_bytes(b"BLENDER")
    (tmp_path / "jobs.toml").write_text(f"""{DEFAULTS}
        [[job]]\nscene = "hangs.blend"\nenable_autoexec = true
        [[job]]\nscene = "broken.blend"
        [[job]]\nname = "unknown"\ntarget = "Heroine"
        [[job]]\ncount = 37\nlens = {{min = 18, max = 40}}\ntrajectory = "out/{{name}}.txt"
    """)
    batch = start("camerai", "batch", "jobs.toml")
    hanging_process(tmp_path).kill()
    said, _ = batch.communicate()
    assert "37 done, 3 failed" in said, said
    assert batch.returncode == 1
    with (tmp_path / "jobs_reports/summary.csv").open() as file:
        causes = [row["cause"] for row in csv.DictReader(file)]
    killed = "exit status 15" if sys.platform == "win32" else "signal 9"
    assert all(map(str.__contains__, causes, [killed, "not a .blend file", "unknown target 'Heroine'"]))
    assert (len(reports_in(tmp_path)), len(list(tmp_path.glob("out/*.txt")))) == (40, 37)
    report = json.loads((tmp_path / "jobs_reports/scene_36.json").read_text())
    assert (report["fully_in_view"], 18 <= report["job"]["drawn"]["lens"] <= 40) == (100, True)


def test_a_hang_ends_at_its_time_limit_and_a_missed_requirement_is_a_failure_too(start, tmp_path):
    (tmp_path / "jobs.toml").write_text(f"""{DEFAULTS}
        [[job]]\nscene = "hangs.blend"\nenable_autoexec = true\ntimeout = 2
        [[job]]\ndistance = 0.5\nlens = 200\nstay_inside = "Floor"\nrequire_visible = 99
    """)
    batch = start("camerai", "batch", "jobs.toml")
    said = batch.communicate()[0]
    assert ("more than its 2 s" in said, "1 failed, 1 missed" in said, batch.returncode) == (True, True, 1)


def test_a_killed_batch_leaves_no_process(start, tmp_path):
    (tmp_path / "jobs.toml").write_text(f'{DEFAULTS}[[job]]\nscene = "hangs.blend"\nenable_autoexec = true')
    batch = start("camerai", "batch", "jobs.toml")
    job = hanging_process(tmp_path)
    batch.kill()
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: job.status() == psutil.STATUS_ZOMBIE)


def test_a_killed_batch_redoes_only_what_is_unfinished(start, tmp_path):
    (tmp_path / "jobs.toml").write_text(f'{DEFAULTS}[[job]]\ncount = 8\noutput = "out/{{name}}.blend"')
    batch = start("camerai", "batch", "jobs.toml")
    wait_for(lambda: len(done := done_in(tmp_path)) >= 3 and "scene_0" in done)
    batch.kill()
    batch.wait()
    before = done_in(tmp_path)
    (tmp_path / "out/scene_0.blend").unlink()
    assert [start("camerai", "batch", "jobs.toml", "--shard", shard).wait() for shard in ("1/2", "2/2")] == [0, 0]
    after = reports_in(tmp_path)
    assert (len(before) < 8, len(after), len(list(tmp_path.glob("out/*.blend")))) == (True, 8, 8)
    assert [name for name in before if before[name] != after[name]] == ["scene_0"]


def test_a_movie_that_a_kill_cut_short_is_cleared_away(start, tmp_path):
    jobs = f'{DEFAULTS}[[job]]\npreview = true\nrender = "out/walk.mp4"\nframes = "1:{{}}"'
    (tmp_path / "jobs.toml").write_text(jobs.format(48))
    batch = start("camerai", "batch", "jobs.toml")
    wait_for(lambda: list(tmp_path.glob("out/*")))
    batch.kill()
    (tmp_path / "jobs.toml").write_text(jobs.format(2))
    assert start("camerai", "batch", "jobs.toml").wait() == 0
    assert [path.name for path in tmp_path.glob("out/*")] == ["walk.mp4"]


@linux_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_batch_keeps_the_old_movie_and_leaves_no_scratch_files(start, tmp_path, monkeypatch, number):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    (tmp_path / "out").mkdir()
    (tmp_path / "out/walk.mp4").write_text("old")
    (tmp_path / "jobs.toml").write_text(f'{DEFAULTS}[[job]]\npreview = true\nrender = "out/walk.mp4"\nframes = "1:900"')
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on ignoring it
    batch = start("camerai", "batch", "jobs.toml")
    signal.signal(signal.SIGINT, before)
    wait_for(lambda: list(tmp_path.glob("out/.*/*")))
    batch.send_signal(number)
    status = batch.wait()
    assert contents(tmp_path / "out") == {"walk.mp4": b"old"}
    assert contents(tmp_path / "temp") == {}
    assert status == 128 + number


@pytest.mark.skipif(UNDER_WINE, reason="Dask never ends its measuring of Wine's clock, so no scheduler starts")
def test_a_cluster_finishes_every_job_though_one_of_its_two_workers_is_killed(start, tmp_path):
    (tmp_path / "jobs.toml").write_text(f"{DEFAULTS}[[job]]\ncount = 10")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start("dask", "scheduler", "--host", address, *local)
    options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path / "dask", *local]
    workers = [start("dask", "worker", address, *options) for _ in range(2)]
    batch = start("camerai", "batch", "jobs.toml", "--scheduler", address)
    wait_for(lambda: len(reports_in(tmp_path)) >= 2 and child_of(workers[0], "scene.blend"))
    workers[0].kill()
    assert ("10 done" in batch.communicate()[0], batch.returncode, len(reports_in(tmp_path))) == (True, 0, 10)
