import bpy
import camerai
import pytest
import scenes
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.ui import time_slicing
from programs import contents


@pytest.fixture(scope="package", autouse=True)
def add_on():
    camerai.register()
    yield
    camerai.unregister()


@pytest.fixture(autouse=True)
def scene(add_on):
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture
def hero(scene):
    return scenes.hero_on_a_floor()


@pytest.fixture
def small(scene, hero):
    """A walk of four frames that renders at once."""
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False
    scene.render.resolution_x = 65
    scene.render.resolution_y = 37
    scene.frame_end = 4


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves the scene as scene.blend in the current folder, which is a new one."""
    monkeypatch.chdir(tmp_path)

    def save(**options):
        (tmp_path / "scene.blend").unlink(missing_ok=True)  # or Blender would keep a backup
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"), **options)

    return save


@pytest.fixture
def run(save):
    """Saves the scene, and runs a command on it in this process."""

    def run(command, *flags):
        save()
        return cli.main([command, "scene.blend", *" ".join(flags).split()])

    return run


@pytest.fixture
def refused(tmp_path, capsys):
    """Runs a command that must exit with 2 and change no file. Returns its one line."""

    def refused(line):
        before = contents(tmp_path)
        capsys.readouterr()
        assert cli.main(line.split()) == 2
        assert contents(tmp_path) == before
        (message,) = capsys.readouterr().err.splitlines()
        return message

    return refused


@pytest.fixture
def short_slices(monkeypatch):
    """Has sliced work pause after each of its steps."""
    monkeypatch.setattr(time_slicing, "_FIRST_SLICE", 0)
    monkeypatch.setattr(time_slicing, "_LONGEST_SLICE", 0)
