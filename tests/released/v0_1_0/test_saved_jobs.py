"""A jobs file for 0.1.0, and the reports and summary that it wrote for those jobs."""

import csv
import os
import shutil
from pathlib import Path

from camerai.camerai_addon.cli import main
from released.comparing import differences, layout, read_json, without

RELEASED = Path(__file__).parent / "project" / "jobs_reports"
JOBS = 15
SCENE_SAVED_AT = 1_700_000_000  # seconds; a batch knows a scene by its size and this time, which git does not keep


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def moved(value, project):
    """A value in a released report, for the folder that the project is in now."""
    if isinstance(value, dict):
        return {key: moved(one, project) for key, one in value.items()}
    if isinstance(value, str) and value.startswith("/project/"):
        return str(project / value.removeprefix("/project/"))
    return value


def test_the_file_gives_jobs_of_the_same_names_order_settings_and_drawn_values(project):
    # A job that runs out of time still reports what it was, so none has to be baked.
    jobs = project / "jobs.toml"
    jobs.write_text(jobs.read_text(encoding="utf-8").replace("timeout = 600", "timeout = 0.1"), encoding="utf-8")
    shutil.rmtree(project / "jobs_reports")
    assert main(["batch", "jobs.toml", "--workers", "2"]) == 1

    names = [row["name"] for row in read_rows(RELEASED / "summary.csv")]
    assert [row["name"] for row in read_rows(project / "jobs_reports/summary.csv")] == names
    for name in names:
        released = without(read_json(RELEASED / f"{name}.json")["job"], "status", "cause", "seconds", "fingerprint")
        today = read_json(project / "jobs_reports" / f"{name}.json")["job"]
        assert differences(moved(released, project), today) == []
        assert today["drawn"].keys() == released["drawn"].keys()


def test_a_job_writes_its_files_and_a_report_and_summary_with_the_same_keys(project):
    shutil.rmtree(project / "jobs_reports")
    assert main(["batch", "jobs.toml", "--shard", f"2/{JOBS}"]) == 0

    for path in ("baked/shots_Hero.blend", "clips/clip_0007/0002.png", "clips/clip_0007/transforms.json"):
        assert (project / path).is_file()
    released = without(read_json(RELEASED / "clip_0007.json"), "notes")
    assert layout(released) <= layout(read_json(project / "jobs_reports/clip_0007.json"))

    released_row = read_rows(RELEASED / "summary.csv")[1]
    (row,) = read_rows(project / f"jobs_reports/summary_2_of_{JOBS}.csv")
    assert differences(without(released_row, "seconds"), row) == []
    assert float(row["seconds"]) > 0


def test_a_job_that_the_release_finished_is_not_done_again(project):
    os.utime(project / "shots.blend", (SCENE_SAVED_AT, SCENE_SAVED_AT))
    assert main(["batch", "jobs.toml", "--shard", f"1/{JOBS}"]) == 0

    assert (project / "jobs_reports/plain.json").read_bytes() == (RELEASED / "plain.json").read_bytes()
    (row,) = read_rows(project / f"jobs_reports/summary_1_of_{JOBS}.csv")
    assert differences(read_rows(RELEASED / "summary.csv")[0], row) == []
