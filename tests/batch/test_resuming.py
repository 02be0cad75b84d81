"""A batch trusts only the outputs that its own jobs wrote whole."""

import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

import bpy
import pytest
from camerai.camerai_addon import cli
from camerai.camerai_addon.cli.batch import running
from camerai.camerai_addon.cli.batch.jobs_file import read_jobs
from programs import linux_only, run_program
from scenes import hero_on_a_floor

JOB = 'version = 1\n[[job]]\nscene = "scene.blend"\ntarget = "Hero"\nquality = "draft"\nframes = "1:2"\n'


@pytest.fixture
def batch(tmp_path, monkeypatch, capsys):
    """Runs jobs.toml, and returns the last line that it prints."""
    monkeypatch.chdir(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    hero_on_a_floor()
    bpy.context.scene.render.resolution_percentage = 3
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))

    def batch(jobs="jobs.toml"):
        cli.main(["batch", jobs])
        return capsys.readouterr().out.splitlines()[-1]

    return batch


@pytest.mark.parametrize(("render", "written"), [("walk.mp4", "walk.mp4"), ("take#2", "take#2/0002.png")])
def test_a_job_is_done_again_when_an_output_is_empty_or_not_its_own(batch, render, written):
    Path("jobs.toml").write_text(f'{JOB}preview = true\nrender = "{render}"\ntrajectory = "walk.txt"')
    batch()
    assert "1 done; 1 from before" in batch()
    Path(written).write_bytes(b"")
    assert "1 done; 0 from before" in batch()
    assert Path(written).stat().st_size

    own = Path("walk.txt").read_bytes()
    Path("walk.txt").write_bytes(own.replace(b"0", b"1"))
    os.utime("walk.txt", (1e9, 1e9))  # as a copy that keeps its date
    assert "1 done; 0 from before" in batch()
    assert Path("walk.txt").read_bytes() == own


def test_so_is_one_whose_preview_beside_its_output_is_empty(batch):
    Path("jobs.toml").write_text(f'{JOB}preview = true\noutput = "walk.blend"')
    batch()
    assert "1 done; 1 from before" in batch()
    Path("walk.mp4").write_bytes(b"")
    assert "1 done; 0 from before" in batch()
    assert Path("walk.mp4").stat().st_size


def test_a_job_with_every_output_has_the_fingerprint_that_released_reports_keep(batch):
    outputs = 'trajectory = "t.txt"\ntransforms = "t.json"\nrender = "frames"\noutput = "out.blend"'
    Path("jobs.toml").write_text(f"{JOB}preview = true\n{outputs}")
    batch()
    (job,) = read_jobs(Path("jobs.toml"), Path("summary.csv"))
    scene = job.scene.stat()
    facts = [job.flags, [(scene.st_size, scene.st_mtime_ns)], [True, 2, True, True]]
    assert json.loads(job.report.read_bytes())["job"]["fingerprint"] == f"{zlib.crc32(repr(facts).encode()):08x}"


def test_a_report_without_the_stamp_of_its_outputs_vouches_for_none(batch):
    Path("jobs.toml").write_text(f'{JOB}trajectory = "walk.txt"')
    batch()
    path = Path("jobs_reports/scene.json")
    report = json.loads(path.read_bytes())
    report["job"].pop("written", None)
    path.write_text(json.dumps(report))
    assert "1 done; 0 from before" in batch()


def test_a_job_directs_with_focus_and_a_style_beside_its_file_and_again_when_that_styles_parent_changes(batch):
    Path("show/styles").mkdir(parents=True)
    Path("show/styles/house.toml").write_text("version = 1\nshake = 0.5")
    Path("show/styles/own.toml").write_text('version = 1\nextends = "house.toml"')
    job = 'kind = "direct"\nscene = "../scene.blend"\ncast = "Hero"\nstyle = "styles/own.toml"\nfocus = true'
    Path("show/jobs.toml").write_text(f'version = 1\n[[job]]\n{job}\noutput = "out.blend"')
    assert "1 done; 0 from before" in batch("show/jobs.toml")
    bpy.ops.wm.open_mainfile(filepath=str(Path("show/out.blend").absolute()))
    assert bpy.context.scene.camera.data.dof.use_dof
    assert "1 done; 1 from before" in batch("show/jobs.toml")
    Path("show/styles/house.toml").write_text("version = 1\nshake = 0.25")
    assert "1 done; 0 from before" in batch("show/jobs.toml")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('trajectory = "jobs_reports/summary.csv"', "the trajectory of the job scene and the batch's summary are both"),
        ('events = "jobs_reports/summary.csv"', "summary.csv, which is the table of events"),
        ('report = "jobs_reports"', "the batch's summary needs a folder there"),
    ],
)
def test_the_summary_clashes_with_no_file_that_a_job_writes_or_reads(batch, capsys, entry, cause):
    Path("jobs.toml").write_text(f"{JOB}{entry}")
    assert cli.main(["batch", "jobs.toml"]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("jobs_reports").exists()


@linux_only
@pytest.mark.parametrize(("link", "kind"), [("scene.json", "report"), ("summary.csv", "summary")])
def test_a_link_among_the_reports_leads_only_to_a_file_of_its_own_kind(batch, capsys, link, kind):
    Path("jobs.toml").write_text(JOB)
    Path("jobs_reports").mkdir()
    Path("jobs_reports", link).symlink_to("../used")
    assert "1 done" in batch()
    assert "1 done" in batch()
    Path("used").write_bytes(b"\x89PNG")
    assert cli.main(["batch", "jobs.toml"]) == 2
    assert f"which is no {kind}" in capsys.readouterr().err
    assert Path("used").read_bytes() == b"\x89PNG"


def test_a_job_fails_if_its_report_is_one_of_its_frames(batch):
    Path("jobs.toml").write_text(f'{JOB}preview = true\nrender = "frames"\nreport = "frames/0002.png"')
    assert "1 failed" in batch()
    assert "the job's report" in json.loads(Path("frames/0002.png").read_bytes())["job"]["cause"]


@pytest.mark.parametrize(("suffix", "tally"), [("png", "1 done, 1 failed"), ("jpg", "2 done")])
def test_two_renders_share_a_folder_only_if_the_scenes_format_keeps_them_apart(batch, suffix, tally):
    job = f"{JOB.removeprefix('version = 1')}preview = true\n"
    Path("jobs.toml").write_text(f'version = 1{job}render = "frames/"{job}render = "frames/####.{suffix}"')
    assert tally in batch()


@linux_only
@pytest.mark.parametrize(("entry", "status"), [('name = "Zoë"', 2), ('camera = "Zoë"\nname = "a"', 1)])
def test_a_name_that_the_systems_encoding_lacks_gets_one_line(batch, tmp_path, entry, status):
    Path("jobs.toml").write_text(f"{JOB}{entry}", encoding="utf-8")
    done = run_program(tmp_path, "batch jobs.toml", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.returncode == status
    assert "set PYTHONUTF8=1" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n", b"frame,event\n", b'{"version": 1}', b"[1, 2]"],
    ids=["picture", "table", "style", "list"],
)
def test_a_report_replaces_no_other_kind_of_file_since_the_scene_may_read_it(batch, capsys, content):
    Path("used").write_bytes(content)
    Path("jobs.toml").write_text(f'{JOB}report = "used"')
    assert cli.main(["batch", "jobs.toml"]) == 2
    assert "used, which is no report" in capsys.readouterr().err
    assert Path("used").read_bytes() == content


def test_a_report_replaces_one_from_a_bake_or_a_batch(batch):
    assert cli.main(["bake", "scene.blend", "--target=Hero", "--frames=1:2", "--report=own.json"]) == 0
    for seed in (1, 2):
        Path("jobs.toml").write_text(f'{JOB}report = "own.json"\nseed = {seed}')
        assert "1 done; 0 from before" in batch()


@linux_only
def test_a_job_whose_movie_a_full_disk_cut_short_has_failed(batch, tmp_path):
    Path("jobs.toml").write_text(f'{JOB.replace("1:2", "1:48")}preview = true\nrender = "walk.mp4"')
    batch()
    good = Path("walk.mp4").read_bytes()
    Path("jobs_reports/scene.json").unlink()
    done = run_program(tmp_path, "batch jobs.toml", largest_file=len(good) - 500)
    assert (done.returncode, Path("walk.mp4").read_bytes()) == (1, good)
    assert "walk.mp4: File too large" in done.stdout


def test_a_process_that_aborts_with_3_as_on_windows_has_failed_and_not_missed(batch, monkeypatch):
    script = "import sys; from camerai.camerai_addon.cli import main, os; main(sys.argv[1:]); os._exit(3)"
    monkeypatch.setattr(running, "_PROGRAM", (sys.executable, "-c", script))
    Path("jobs.toml").write_text(f"{JOB}require_visible = 50")
    assert "1 failed" in batch()


def test_a_job_whose_process_cannot_start_has_a_report_that_says_so(batch, monkeypatch, tmp_path):
    Path("jobs.toml").write_text(JOB)
    with monkeypatch.context() as patched:
        patched.setattr(running, "_PROGRAM", (str(tmp_path / "no_python"),))
        assert "1 failed" in batch()
    job = json.loads(Path("jobs_reports/scene.json").read_bytes())["job"]
    assert job["status"] == "failed"
    assert job["cause"].startswith("its process could not be started: ")
    assert "1 done; 0 from before" in batch()


def test_a_failure_of_the_system_that_is_about_no_file_names_none(batch, monkeypatch):
    def on_a_full_disk():
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(running, "scratch_folder", on_a_full_disk)
    Path("jobs.toml").write_text(JOB)
    (job,) = read_jobs(Path("jobs.toml"), Path("summary.csv"))
    assert running.run(job).cause.endswith("No space left on device")


def test_a_job_reads_the_batchs_pipe_apart_from_its_standard_input():
    """On Windows, NumPy's import would wait for that read to end."""
    script = (
        "import os, runpy; from camerai.camerai_addon import cli; pipe = os.fstat(0);"
        "cli.run = lambda: os._exit(os.path.samestat(os.fstat(0), pipe) and os.fstat(0).st_mode == pipe.st_mode);"
        "runpy.run_module('camerai.camerai_addon.cli.as_job', run_name='__main__')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as job:
        assert job.wait(60) == 0
