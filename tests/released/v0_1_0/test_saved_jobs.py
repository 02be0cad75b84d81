"""A jobs file for 0.1.0, and the reports and summary that it wrote for those jobs."""

import shutil
from pathlib import Path

from camerai.camerai_addon.cli import main
from released.comparing import differences, layout, read_json, read_rows, without

RELEASED = Path(__file__).parent / "project" / "jobs_reports"
JOBS = 15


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
