"""The files that every release has: shots in a .blend file, reports on those, profiles, and jobs."""

import os
import shutil

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.cli import main
from released.comparing import (
    HERE,
    MEASURED,
    RELEASES,
    differences,
    layout,
    read_json,
    read_rows,
    settings_by_name,
    without,
)

STYLE = read_json(HERE / "v0_1_0/expected/style.json")
PROFILES = {
    ("v0_1_0", "duel.toml"): read_json(HERE / "v0_1_0/expected/profile.json"),
    ("v0_1_0", "style/fight_1.toml"): STYLE["fight_1.toml"],
    ("v0_1_0", "style/fight_2.toml"): STYLE["fight_2.toml"],
    ("b0ba1e3", "portrait.toml"): read_json(HERE / "b0ba1e3/expected/profile.json"),
}
SCENE_SAVED_AT = 1_700_000_000  # seconds; a batch knows a scene by its size and this time, which git does not keep


def moved(value, project):
    """A value in a released report, for the folder that the project is in now."""
    if isinstance(value, dict):
        return {key: moved(one, project) for key, one in value.items()}
    if isinstance(value, str) and value.startswith("/project/"):
        return str(project / value.removeprefix("/project/"))
    return value


def figures_of(report):
    """Without its sentences, which may be reworded, and its version."""
    figures = without(report, "version", "notes", "reason")
    figures["profiles"] = [without(span, "choice") for span in report["profiles"]]
    return figures


@pytest.mark.parametrize("release", RELEASES)
def test_the_blend_file_has_every_setting_choice_and_marker_that_was_saved(release, scene):
    today = {
        "cameras": settings_by_name(scene.objects),
        "scenes": settings_by_name(bpy.data.scenes),
        "choices": settings_by_name(bpy.data.objects),
        "markers": scene.timeline_markers,
    }
    assert differences(read_json(HERE / release / "expected/settings.json"), today) == []


@pytest.mark.parametrize(("release", "path"), PROFILES)
def test_a_profile_has_every_value_that_was_saved(release, project, path):
    saved = PROFILES[release, path]
    profile = api.Profile.load(path)
    assert differences(saved, profile) == []
    for constraint, released in zip(profile.constraints, saved["constraints"], strict=True):
        assert constraint.values.keys() == released["values"].keys()  # what was left free is still free


@pytest.mark.parametrize(("release", "path"), [("v0_1_0", "duel.toml"), ("b0ba1e3", "portrait.toml")])
def test_the_panel_loads_a_profile_and_saves_it_again_whole(release, project, scene, path):
    bpy.ops.camerai.load_profile(filepath=str(project / path))
    bpy.ops.camerai.save_profile(filepath=str(project / "again.toml"))
    assert differences(PROFILES[release, path], api.Profile.load("again.toml")) == []


@pytest.mark.parametrize(
    ("release", "camera", "saved"),
    [
        ("v0_1_0", "By Hand", "by_hand.json"),
        ("v0_1_0", "Composed", "composed.json"),
        ("v0_1_0", "Styled", "styled.json"),
        ("b0ba1e3", "Portrait", "portrait.json"),
    ],
)
def test_an_audit_of_a_saved_camera_reports_the_same_figures(project, camera, saved):
    assert main(["audit", "shots.blend", "--camera", camera, "--report", "today.json"]) == 0
    released = read_json(project / "reports" / saved)
    today = read_json(project / "today.json")
    if today["guessed"] and "face_in_view" in released:  # which counts for half, where those releases took it on trust
        released["face_in_view"] /= 2
    assert differences(figures_of(released), today, MEASURED) == []
    assert layout(released | {"notes": []}) <= layout(today)


@pytest.mark.parametrize("release", RELEASES)
def test_the_jobs_have_the_same_names_order_settings_and_drawn_values(release, project):
    # A job that runs out of time still reports what it was, so none has to be baked.
    jobs = project / "jobs.toml"
    jobs.write_text(jobs.read_text(encoding="utf-8").replace("timeout = 600", "timeout = 0.1"), encoding="utf-8")
    shutil.rmtree(project / "jobs_reports")
    assert main(["batch", "jobs.toml", "--workers", "2"]) == 1

    reports = HERE / release / "project/jobs_reports"
    names = [row["name"] for row in read_rows(reports / "summary.csv")]
    assert [row["name"] for row in read_rows(project / "jobs_reports/summary.csv")] == names
    keys = set()
    for name in names:
        job = read_json(reports / f"{name}.json")["job"]
        released = without(job, "status", "cause", "seconds", "fingerprint", "written")
        today = read_json(project / "jobs_reports" / f"{name}.json")["job"]
        assert differences(moved(released, project), today) == []
        assert today["drawn"].keys() == released["drawn"].keys()
        keys.update(today["settings"])
    assert set(read_json(HERE / release / "names.json").get("job_keys", [])) <= keys


@pytest.mark.parametrize(("release", "name"), [("v0_1_0", "plain"), ("b0ba1e3", "cut"), ("b0ba1e3", "ring")])
def test_a_job_that_the_release_finished_is_not_done_again(release, project, name):
    for scene in project.glob("*.blend"):
        os.utime(scene, (SCENE_SAVED_AT, SCENE_SAVED_AT))
    reports = HERE / release / "project/jobs_reports"
    rows = read_rows(reports / "summary.csv")
    place = [row["name"] for row in rows].index(name)
    assert main(["batch", "jobs.toml", "--shard", f"{place + 1}/{len(rows)}"]) == 0

    assert (project / f"jobs_reports/{name}.json").read_bytes() == (reports / f"{name}.json").read_bytes()
    (row,) = read_rows(project / f"jobs_reports/summary_{place + 1}_of_{len(rows)}.csv")
    assert differences(rows[place], row) == []
