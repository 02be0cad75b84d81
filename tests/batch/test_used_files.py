"""No job replaces a file that another job's scene uses."""

import json
import shutil
import sys
from pathlib import Path

import bpy
import pytest
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.data.strips import strips_in
from camerai.camerai_addon.blender.saved.properties import ensure_registered
from programs import contents
from renders import write_passes
from scenes import cuboid, hero_on_a_floor, linked_from

DEFAULTS = 'version = 1\n[defaults]\nscene = "plain.blend"\ntarget = "Hero"\nquality = "draft"\nframes = "1:1"\n'
USER = '[[job]]\nname = "user"\nscene = "user.blend"\n'
CRASHING_READER = """
import os, pathlib, runpy
is_file = pathlib.Path.is_file
pathlib.Path.is_file = lambda path: os._exit(9) if path.name == "crashes.blend" else is_file(path)
runpy.run_module("camerai.camerai_addon.cli.as_job", run_name="__main__")
"""


def save(name):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()))


@pytest.fixture(autouse=True)
def scene(tmp_path, monkeypatch):
    """A scene that renders at once, which is also saved as plain.blend."""
    monkeypatch.chdir(tmp_path)
    ensure_registered()
    bpy.ops.wm.read_homefile(use_empty=True)
    hero_on_a_floor()
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_percentage = 1
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False
    save("plain.blend")
    return scene


def batch(jobs, *flags):
    Path("jobs.toml").write_text(DEFAULTS + jobs)
    return cli.main(["batch", "jobs.toml", *flags])


def cause_of(name):
    return json.loads(Path(f"jobs_reports/{name}.json").read_bytes())["job"]["cause"]


def add_texture(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("wood")
    bpy.data.images.load(str(Path(name).absolute())).use_fake_user = True


def test_no_kind_of_output_replaces_any_kind_of_file(scene):
    linked_from("deep.blend", cuboid("Rock", (5, 5, 0), (6, 6, 1)))
    holder = bpy.data.objects.new("Holder", None)
    holder.parent = scene.objects["Rock"]
    linked_from("set.blend1", holder)
    shutil.copy("plain.blend", "set.blend")
    scene.collection.objects.unlink(scene.objects["Rock"])  # it is now linked only by way of the other library
    add_texture("frames/0001.png")
    bpy.data.images["0001.png"].filepath = "//frames\\0001.png"  # as it is saved on Windows
    Path("talk.srt").write_text("words")
    scene.camerai.film.speech = "//talk.srt"
    save("user.blend")
    outputs = {
        "library": 'output = "deep.blend"',
        "backup": 'output = "set.blend"',
        "texture": 'render = "frames"',
        "speech": 'trajectory = "talk.srt"',
    }
    before = contents(Path())
    assert batch(USER + "".join(f'[[job]]\nname = "{name}"\n{line}\n' for name, line in outputs.items())) == 1
    assert before.items() <= contents(Path()).items()
    assert ["that the scene of the job user uses" in cause_of(name) for name in outputs] == [True] * len(outputs)
    assert cause_of("user") == ""


def test_nor_when_that_job_is_in_another_shard_or_done_or_after_a_broken_scene():
    linked_from("set.blend", cuboid("Rock", (5, 5, 0), (6, 6, 1)))
    save("user.blend")
    library = Path("set.blend").read_bytes()
    Path("broken.blend").write_bytes(b"BLENDER")
    writer = '[[job]]\nname = "writer"\nscene = "plain.blend"\noutput = "set.blend"\n'
    assert batch(f'{writer}[[job]]\nscene = "broken.blend"\n{USER}', "--shard", "1/3") == 1
    assert batch(USER) == 0
    assert batch(USER + writer) == 1
    assert Path("set.blend").read_bytes() == library


def test_nor_after_a_scene_that_crashes_blender(monkeypatch):
    monkeypatch.setattr("camerai.camerai_addon.cli.batch.running._PROGRAM", (sys.executable, "-c", CRASHING_READER))
    add_texture("wood.png")
    save("user.blend")
    writer = '[[job]]\nname = "writer"\ntrajectory = "wood.png"\n'
    assert batch(f'{writer}[[job]]\nscene = "crashes.blend"\n{USER}', "--shard", "1/3") == 1
    assert "the scene of the job user" in cause_of("writer")


def test_each_job_has_passes_of_its_own_and_keeps_another_scenes_textures_and_footage(scene):
    add_texture("passes/second/depth_pass0001.png")
    Path("first").mkdir()
    Path("first/0001.png").write_text("old take")
    strips_in(scene.sequence_editor_create()).new_image("Shot", str(Path("first/0001.png").absolute()), 1, 1)
    save("user.blend")
    scene.sequence_editor_clear()
    bpy.data.batch_remove(bpy.data.images)
    write_passes(scene, "//passes")
    save("lit.blend")
    jobs = [f'[[job]]\nname = "{name}"\nscene = "lit.blend"\nrender = "{name}"\n' for name in ("first", "second")]
    assert batch(USER + "".join(jobs)) == 1
    assert Path("passes/first/depth_pass0001.png").read_bytes().startswith(b"\x89PNG")
    assert Path("passes/second/depth_pass0001.png").read_text() == "wood"
    assert Path("first/replaced/0001.png").read_text() == "old take"
