"""A training run that 0.1.0 left, and its model."""

import json
import math

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.cli import main
from released.comparing import differences, read_json

STEPS_DONE = 1_015_808


def make_level_again(project):
    """The run names its level, a bare floor, by its whole path. This makes it in the copy, and points the run there."""
    level = project / "floor.blend"
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=12)
    bpy.ops.wm.save_as_mainfile(filepath=str(level))
    record = project / "run/run.json"
    text = record.read_text(encoding="utf-8")
    record.write_text(text.replace('"/project/floor.blend"', json.dumps(str(level))), encoding="utf-8")
    return level


def test_the_model_flies_a_camera_that_keeps_up_with_the_target(scene):
    report = api.bake(api.Shot(target="Hero", camera="Own", model="run/model.onnx", refine=False))
    api.bake(api.Shot(target="Hero", camera="Shipped", refine=False))
    scene.frame_set(scene.frame_end)
    own = scene.objects["Own"].location
    assert report.fully_in_view > 90
    assert math.dist(own.xy, scene.objects["Hero"].location.xy) == pytest.approx(3.5, abs=1)
    assert math.dist(own, scene.objects["Shipped"].location) > 0.01


def test_the_run_resumes_with_its_settings_its_curve_and_what_it_had_learned(project):
    pytest.importorskip("stable_baselines3")
    level = make_level_again(project)
    before = read_json(project / "run/run.json")
    model_before = (project / "run/model.onnx").read_bytes()
    assert main(["train", "--output", "run", "--resume", "--steps", str(STEPS_DONE + 1)]) == 0

    after = read_json(project / "run/run.json")
    assert differences({"levels": [str(level)], "steps": STEPS_DONE + 1, "seed": 3, "normalise": True}, after) == []
    assert differences(before["curve"], after["curve"][:-1]) == []
    steps, _, reward, _ = after["curve"][-1]
    assert steps > STEPS_DONE
    assert reward > 0.3  # a new network gets 0.04, and this one had reached 0.48
    assert (project / "run/model.onnx").read_bytes() != model_before
