import json

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai.camerai_addon.demo.figure import build_figure, walk
from mathutils import Vector
from renders import glow, glowing
from scenes import camera, cuboid, key
from scipy.spatial.transform import Rotation

FOLDERS = ("shot{1}", "take_1.2", "shot.anim/", "take#2", "take#2/", "a#b/c", "take##/")
POINTS = np.array([(0, 0, 1), (1, -2, 0.3), (-0.7, -3, 2)])


def frames_in(path):
    return json.loads(path.read_text())["frames"]


@pytest.mark.parametrize(("size", "aspect", "fit"), [((1920, 1080), 1, "AUTO"), ((600, 900), 1.5, "VERTICAL")])
def test_the_exported_matrices_project_points_as_blender_does(scene, hero, run, tmp_path, size, aspect, fit):
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.pixel_aspect_x = aspect
    scene.render.resolution_percentage = 50
    scene.unit_settings.scale_length = 0.5
    scene.camerai.camera = camera("Zoom", (0, 0, 0))
    data = scene.camerai.camera.data
    data.shift_x = 0.1
    data.shift_y = -0.05
    data.sensor_fit = fit
    key(data, "lens", range(20, 40))
    assert run("bake", "--target Hero --output out.blend --transforms t.json --trajectory t.txt") == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    scene = bpy.context.scene
    rows = np.loadtxt(tmp_path / "t.txt")
    assert "fl_x" not in json.loads((tmp_path / "t.json").read_text())
    for frame, row in zip(frames_in(tmp_path / "t.json"), rows, strict=True):
        scene.frame_set(frame["frame"])
        seen = np.array([world_to_camera_view(scene, scene.camera, Vector(point))[:2] for point in POINTS])
        wanted = pytest.approx((seen * [1, -1] + [0, 1]) * size / 2, abs=0.02)
        focal = np.array([frame["fl_x"], frame["fl_y"]])
        middle = [frame["cx"], frame["cy"]]
        x, y, z, _ = np.linalg.inv(frame["transform_matrix"]) @ np.c_[0.5 * POINTS, np.ones(3)].T
        assert focal * np.c_[x / -z, y / z] + middle == wanted
        optical = Rotation.from_quat(row[4:]).inv().apply(0.5 * POINTS - row[1:4])
        assert focal * optical[:, :2] / optical[:, 2:] + middle == wanted
        assert row[0] == pytest.approx((frame["frame"] - 1) / 24, abs=1e-6)


@pytest.mark.parametrize(
    ("wall", "shift"), [(None, 0), (((-2, -2, 0), (2, -1.9, 1.1)), 0), (((0.45, -2, 0), (2, -1.9, 3)), 0.3)]
)
def test_a_subjects_boxes_and_visible_share_are_those_of_a_mask_from_cycles(scene, run, tmp_path, wall, shift):
    walk(rig := build_figure("Walker"), np.array([(-0.5, 0, 0), (2, 0, 0)]), 24)
    for skin in rig.children:
        glow(skin)
    scene.camera = camera("Camera", (0.5, -4, 1))
    scene.frame_end = 12
    size = 256
    scene.frame_set(12)

    def box(mask):
        rows, columns = np.nonzero(mask[::-1] > 0.3)
        return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])

    whole = glowing(size)
    scene.camera.data.shift_y = shift
    if wall:
        cuboid("Wall", *wall)
    visible = glowing(size)
    assert run("audit", "--target Walker --transforms t.json") == 0
    (subject,) = frames_in(tmp_path / "t.json")[-1]["subjects"]
    assert subject["box_2d"] == pytest.approx(box(whole) + shift * size * np.array([0, 1, 0, 1]), abs=1.5)
    assert subject["visible_box_2d"] == pytest.approx(box(visible), abs=3)
    assert subject["visible_share"] == pytest.approx(visible.sum() / whole.sum(), abs=0.025)


def test_subjects_hide_each_other_and_one_behind_the_camera_has_no_box(scene, hero, run, tmp_path):
    group = bpy.data.collections.new("Group")
    scene.collection.children.link(group)
    for name, y in [("Ahead", -9), ("Behind", 9)]:
        group.objects.link(cuboid(name, (-0.3, y, 0.5), (0.3, y + 0.6, 1.5)))
    scene.camera = camera("Camera", (0, 6, 1), (np.pi / 2, 0, np.pi))
    scene.frame_end = 1
    assert run("audit", "--target Hero --profile group --transforms t.json") == 0
    found = {one["name"]: one for one in frames_in(tmp_path / "t.json")[0]["subjects"]}
    assert [found[name]["visible_share"] for name in ("Hero", "Ahead", "Behind")] == [1, 0, 0]
    assert (found["Behind"]["box_2d"], found["Ahead"]["visible_box_2d"], found["Ahead"]["roles"]) == (
        None,
        None,
        ["group"],
    )
    assert np.ptp(found["Ahead"]["box_3d"], axis=0) == pytest.approx([0.6, 0.6, 1])


@pytest.mark.parametrize(
    ("path", "first"),
    [
        *((folder, f"{folder.strip('/')}/0001.png") for folder in FOLDERS),
        ("a/f_##.jpg", "a/f_01.jpg"),
        ("f.####", "f.0001.png"),
        ("f.exr", "f0001.exr"),
    ],
)
def test_frames_are_rendered_where_the_export_says(small, run, tmp_path, path, first):
    scene = bpy.context.scene
    scene.frame_step = 2
    scene.render.use_border = True
    scene.render.use_crop_to_border = True
    scene.render.border_max_x = 0.5
    scene.render.use_multiview = True
    assert run("bake", f"--target Hero --render {path} --transforms t.json") == 0
    paths = [frame["file_path"] for frame in frames_in(tmp_path / "t.json")]
    assert paths[0] == first
    assert [bpy.data.images.load(str(tmp_path / path)).size[:] for path in paths] == [(65, 37)] * 4


@pytest.mark.parametrize(("flags", "movie"), [("--render m.webm", "m.webm"), ("--preview", "out.mp4")])
def test_a_movie_is_rendered_and_the_saved_scene_keeps_its_own_settings(small, run, tmp_path, flags, movie):
    assert run("bake", f"--target Hero --output out.blend {flags}") == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([movie, "out.blend", "scene.blend"])
    assert bpy.data.movieclips.load(str(tmp_path / movie)).frame_duration == 4
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    assert (bpy.context.scene.render.image_settings.file_format, bpy.context.scene.cycles.samples) == ("PNG", 1)


def test_the_labels_of_a_movie_point_into_a_folder_of_its_name(small, run, tmp_path):
    assert run("bake", "--target Hero --frames=2:3 --render walk.mp4 --transforms t.json") == 0
    assert [frame["file_path"] for frame in frames_in(tmp_path / "t.json")] == ["walk/0002.png", "walk/0003.png"]


def test_a_bad_shot_is_not_rendered(small, run, tmp_path, capsys):
    cuboid("Coffin", (-0.4, -1, 0), (0.4, 1, 1.9))
    assert run("bake", "--target Hero --render frames --transforms frames/t.json --require-visible 90") == 3
    assert not (tmp_path / "frames").exists()
    assert "nothing was rendered or exported" in capsys.readouterr().err
