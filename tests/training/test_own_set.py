import subprocess
import sys
from pathlib import Path

import bpy
from scenes import hero_on_a_floor

CAMERAI = Path(sys.executable).with_name("camerai")


def test_a_model_trained_on_a_blend_file_can_be_baked_with(tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    hero_on_a_floor()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    for line in (
        "train --output run --level scene.blend --steps 1",
        "bake scene.blend --output out.blend --target Hero --model run/model.onnx --no-refine",
    ):
        subprocess.run([CAMERAI, *line.split()], cwd=tmp_path, check=True, timeout=300)
    (tmp_path / "run/model.onnx").unlink()
    again = [CAMERAI, "bake", "out.blend", "--output", "out.blend"]
    assert (
        f"no model at {tmp_path / 'run/model.onnx'}"
        in subprocess.run(again, cwd=tmp_path, capture_output=True, text=True).stderr
    )
