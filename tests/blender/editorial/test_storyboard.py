import bpy
import numpy as np
import pytest
from camerai.camerai_addon.blender.editorial import storyboard
from camerai.camerai_addon.blender.editorial.edit import read_edit
from camerai.camerai_addon.demo.shapes import box
from films import aimed, cut_by_hand
from programs import contents
from renders import pixels_of


@pytest.fixture(autouse=True)
def cut(scene, save):
    """The first camera faces a red wall to the west, and the second a green one to the east."""
    box("West", (-9, -9, -9), (-8, 9, 0.6), (1, 0, 0))
    box("East Wall", (8, -9, -9), (9, 9, 0.6), (0, 1, 0))
    cut_by_hand((1, aimed("West #1", (-7.7, 0, 1), (-8, 0, 0))), (100, aimed("East", (7.7, 0, 1), (8, 0, 0))))
    save()


def blocks():
    return [
        getattr(bpy.data, kind).keys() for kind in ("scenes", "objects", "meshes", "curves", "materials", "cameras")
    ]


def test_it_has_a_captioned_picture_of_each_shot_over_a_plan_and_leaves_nothing_behind(scene, tmp_path):
    before = blocks(), scene.frame_current, scene.render.engine
    bpy.ops.camerai.export(filepath="//board#1.png")
    assert (blocks(), scene.frame_current, scene.render.engine) == before
    sheet = pixels_of(tmp_path / "board#1.png")[::-1]
    assert [sheet[160, x].argmax() for x in (200, 600)] == [0, 1]
    is_inked = sheet[275:345].max(axis=2) < 0.5
    assert [is_inked[:, x : x + 300].any() for x in (60, 455, 850)] == [True, True, False]
    # On the plan, each camera has the colour of its badge, and stands by its own wall.
    plan = sheet[395:]
    for badge, wall in [(sheet[292, 23], 0), (sheet[292, 418], 1)]:
        columns = np.nonzero(abs(plan - badge).max(axis=2) < 0.02)[1]
        painted = np.nonzero(plan[100, :, wall] > 2 * plan[100, :, 1 - wall])[0]
        assert np.median(columns) == pytest.approx(np.median(painted), abs=50)


def test_it_does_not_tell_where_the_blend_file_is_kept(tmp_path):
    bpy.ops.camerai.export(filepath="//board.jpg")
    assert tmp_path.name.encode() not in (tmp_path / "board.jpg").read_bytes()


def test_a_cancel_leaves_nothing(scene, tmp_path):
    before = blocks(), contents(tmp_path)
    work = storyboard.draw_storyboard(scene, read_edit(scene, range(1, 251)), tmp_path / "board.jpg")
    while next(work) < 0.3:
        pass
    work.close()
    assert (blocks(), contents(tmp_path)) == before


def test_too_many_shots_are_refused_at_once(scene, save, refused):
    cut_by_hand(*((frame, scene.objects["East"]) for frame in range(101, 500)))
    save()
    assert "holds 400 shots" in refused("export scene.blend --frames=1:600 --storyboard board.png --edit cut.csv")
