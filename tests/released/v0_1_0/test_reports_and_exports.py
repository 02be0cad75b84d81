"""What 0.1.0 wrote for other programs to read. The same cameras must still give every key, with the same meaning."""

import numpy as np
import pytest
from camerai.camerai_addon.cli import main
from released.comparing import MEASURED, differences, layout, read_json, without


def test_an_audit_of_the_whole_scene_reports_the_same_cut(project):
    assert main(["audit", "shots.blend", "--report", "today.json"]) == 0
    released = read_json(project / "reports/cut.json")
    today = read_json(project / "today.json")
    assert today["frames"] == released["frames"]
    assert today["cuts"] == released["cuts"]


def test_a_report_on_takes_has_the_same_keys(project):
    flags = ["--camera=New", "--target=Hero", "--no-profile", "--frames=1:24", "--quality=draft", "--takes=2"]
    assert main(["bake", "shots.blend", *flags, "--report", "today.json"]) == 0
    assert layout(read_json(project / "reports/takes.json")) <= layout(read_json(project / "today.json"))


def test_the_exports_of_a_saved_camera_have_the_same_poses_intrinsics_and_boxes(project):
    outputs = ["--transforms", "today.json", "--trajectory", "today.txt"]
    assert main(["audit", "shots.blend", "--camera", "Composed", "--frames=60:62", *outputs]) == 0
    released = read_json(project / "transforms.json")
    today = read_json(project / "today.json")
    assert differences(without(released, "version"), today, MEASURED) == []
    assert layout(released) <= layout(today)

    released_rows = np.loadtxt(project / "trajectory.txt", encoding="utf-8")
    assert np.loadtxt(project / "today.txt", encoding="utf-8") == pytest.approx(released_rows, abs=1e-4)
