"""The settings in a .blend file that 0.1.0 saved."""

from pathlib import Path

import bpy
import pytest
from camerai.camerai_addon.cli import main
from released.comparing import differences, read_json, settings_by_name

EXPECTED = Path(__file__).parent / "expected"
SETTINGS = read_json(EXPECTED / "settings.json")


def test_what_the_add_on_noted_of_its_audits_takes_and_keys_is_kept(scene):
    records = read_json(EXPECTED / "records.json")
    assert differences(records, settings_by_name(scene.objects)) == []


def test_the_saved_keys_and_keyed_settings_play_as_they_did(scene):
    for frame, values in read_json(EXPECTED / "keys.json").items():
        scene.frame_set(int(frame))
        assert differences(values, scene.objects["Chase"], tolerance=1e-4) == []


def test_the_saved_shots_bake_again_as_they_were_directed_and_keep_their_settings(project):
    assert main(["bake", "shots.blend", "--all", "--output", "shots.blend", "--report", "all.json"]) == 0

    reports = {report["camera"]: report for report in read_json(project / "all.json")}
    assert {camera: report["frames"] for camera, report in reports.items()} == {
        "Chase": [1, 39],
        "Composed": [37, 72],
        "Styled": [1, 72],
        "Reactive": [1, 24],
        "Repaired": [1, 72],
        "Wide, further left": [1, 24],
    }
    assert reports["Repaired"]["collisions"] == 0
    for camera, saved in [("Composed", "composed.json"), ("Styled", "styled.json")]:
        released = read_json(project / "reports" / saved)
        assert spans_of(reports[camera]) == spans_of(released)

    bpy.ops.wm.open_mainfile(filepath=str(project / "shots.blend"))
    scene = bpy.context.scene
    chase = scene.objects["Chase"]
    chase.camerai.model = chase.camerai.model.replace("\\", "/")  # Windows saves it with its own slashes
    assert differences(SETTINGS["cameras"], settings_by_name(scene.objects)) == []

    scene.frame_set(6)
    assert chase.location[:] == pytest.approx((1.5, 2, 2), abs=0.05)
    scene.frame_set(34)
    hips = (0, -0.06 * 33, 0.9)
    assert chase.location[:] == pytest.approx((hips[0] + 1.25, hips[1] + 2.5, hips[2] + 1), abs=0.05)


def spans_of(report):
    return [(span["first"], span["last"], span["profile"], span["zone"]) for span in report["profiles"]]


def test_a_saved_bake_is_known_as_the_add_ons_own_and_can_be_deleted(scene):
    chase = scene.objects["Chase"]
    bpy.ops.camerai.delete_bake()
    scene.frame_set(6)
    start = chase.location.copy()
    scene.frame_set(20)
    assert chase.location == start
    assert not chase.data.dof.use_dof
    assert chase.camerai.distance == 3.5  # the user's own key


def test_one_of_the_saved_takes_can_be_kept(scene):
    kept = scene.objects["Wide, further left"]
    scene.camerai.camera = kept
    bpy.ops.camerai.keep_take()
    assert kept.name == "Wide"
    assert [obj for obj in scene.objects if obj.name.startswith("Wide")] == [kept]
