"""A render loses none of its compositor's passes, and none of the footage in an edit."""

from pathlib import Path

import bpy
import pytest
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.data.strips import strips_in
from films import aimed, cut_by_hand
from programs import contents
from renders import write_passes


@pytest.fixture(autouse=True)
def cut(scene, small, save):
    scene.frame_end = 2
    cut_by_hand((1, aimed("A", (0, -8, 1), (0, 0, 1))), (2, aimed("B", (8, 0, 1), (0, 0, 1))))


def files_in(folder):
    return {name: content for name, content in contents(Path(folder)).items() if content}


@pytest.mark.parametrize(("is_multilayer", "name"), [(False, "depth_pass{:04}.png"), (True, "depth_{:04}.exr")])
@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("export --render cut.mp4", [""]),
        ("export --clips clips --handles 0", ["001_A/", "002_B/"]),
        ("bake --target Hero --quality draft --cameras 2 --render views", ["cam01/", "cam02/"]),
    ],
)
def test_each_camera_and_clip_has_passes_of_its_own(scene, run, line, folders, is_multilayer, name):
    write_passes(scene, "//passes", is_multilayer=is_multilayer)
    assert run(*line.split()) == 0
    frames = [[1], [2]] if "clips" in line else [[1, 2]] * len(folders)
    wanted = {folder + name.format(frame) for folder, own in zip(folders, frames, strict=True) for frame in own}
    assert files_in("passes").keys() == wanted


@pytest.mark.parametrize(("is_multilayer", "name"), [(False, "depth_pass0002.png"), (True, "depth_0002.exr")])
def test_a_pass_replaces_no_texture(scene, save, refused, is_multilayer, name):
    write_passes(scene, "//", is_multilayer=is_multilayer)
    Path(name).write_text("wood")
    bpy.data.images.load(str(Path(name).absolute())).use_fake_user = True
    save()
    assert f"{name}, which is an image that the scene uses" in refused("export scene.blend --render frames")
    assert cli.main(["export", "scene.blend", "--frames=1:1", "--render", "frames"]) == 0


def edit_with(name):
    """Puts a file in a strip of another scene. Of pictures, the strip has a second too."""
    strips = strips_in(bpy.data.scenes.new("Edit").sequence_editor_create())
    path = str(Path(name).absolute())
    if name.endswith(".mp4"):
        strips.new_movie("Shot", path, 1, 1)
    else:
        strips.new_image("Shot", path, 1, 1).elements.append("0002.png")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").absolute()))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)  # which closes a movie, as Windows needs


@pytest.mark.parametrize(("path", "first"), [("shot/", "0001.png"), ("shot/a.mp4", "a.mp4")])
def test_a_shot_of_an_edit_is_rendered_again_and_every_older_take_is_kept(run, capsys, path, first):
    assert run("export", "--render", path) == 0
    edit_with(f"shot/{first}")
    takes = [files_in("shot")]
    for flags in ("--preview", "--preview --burn-in"):
        assert run("export", "--render", path, flags) == 0
        takes.append({name: Path("shot", name).read_bytes() for name in takes[0]})
    assert takes[0] != takes[1] != takes[2]
    assert [files_in("shot/replaced"), files_in("shot/replaced_2")] == takes[:2]
    assert "replaced_2" in capsys.readouterr().out


def test_no_other_output_replaces_footage_or_what_a_modifier_reads(scene, refused):
    scene.objects["Floor"].modifiers.new("Cache", "MESH_CACHE").filepath = "//floor.mdd"
    edit_with("0001.png")
    for name in ("0002.png", "floor.mdd"):
        Path(name).write_text("mine")
    assert "the footage of a strip" in refused("export scene.blend --storyboard 0002.png")
    assert "a file that the scene uses" in refused("audit scene.blend --target Hero --trajectory floor.mdd")


def test_the_panels_previews_keep_old_footage_too():
    Path("cut_clips").mkdir()
    assert bpy.ops.camerai.preview_movie(of="CUT", filepath="cut_clips/001_A.mp4") == {"FINISHED"}
    takes = [Path("cut_clips/001_A.mp4").read_bytes()]
    edit_with("cut_clips/001_A.mp4")
    bpy.ops.camerai.export(filepath="cut.edl", clips=True, handles=0)
    takes.append(Path("cut_clips/001_A.mp4").read_bytes())
    bpy.ops.camerai.preview_movie(of="CUT", filepath="cut_clips/001_A.mp4")
    assert [Path("cut_clips", folder, "001_A.mp4").read_bytes() for folder in ("replaced", "replaced_2")] == takes
