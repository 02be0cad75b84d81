import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.demo.shapes import bush
from films import aimed, cut_by_hand, eyes_of
from mathutils import Vector
from renders import glow, pixels_of
from scenes import cuboid, key, poses_of, walker


def frames_in(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))["frames"]


def angles_of(camera, target, frame):
    """Degrees from -Y towards +X, and degrees up, at which a camera is from a point 0.9 m above an object."""
    bpy.context.scene.frame_set(frame)
    x, y, z = bpy.data.objects[camera].matrix_world.translation - bpy.data.objects[target].matrix_world.translation
    return np.degrees(np.arctan2(x, -y)), np.degrees(np.arctan2(z - 0.9, np.hypot(x, y)))


def turn_between(first, second):
    return abs((first - second + 180) % 360 - 180)


@pytest.mark.parametrize("flags", ["", "--mount tripod", "--profile full", "--profile close_up"])
def test_synchronised_cameras_spread_round_a_subject_that_turns_and_each_is_audited(scene, run, flags):
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    key(build_figure("Ana"), "rotation_euler", [(0, 0, 1 + frame / 24) for frame in range(36)])
    scene.frame_end = 36
    assert (
        run("bake", "--target Ana --cameras 5 --bearing 20 --output out.blend --report out.json --strict", flags) == 0
    )
    reports = json.loads(Path("out.json").read_text())
    assert [(one["camera"], one["frames"]) for one in reports] == [(f"View 0{n}", [1, 36]) for n in range(1, 6)]
    for number, report in enumerate(reports):
        for frame in (1, 36):
            assert turn_between(angles_of(report["camera"], "Ana", frame)[0], 20 + 72 * number) < 12
    assert (bpy.context.scene.camera.name, "spread" in str(reports[-1]["notes"])) == ("View 01", False)


def test_each_is_a_shot_that_bakes_again_as_it_was(hero, run):
    assert run("bake", "--target Hero --cameras 3 --lens 30 --output out.blend") == 0
    before = poses_of(bpy.data.objects["View 02"], (1, 40))
    assert cli.main(["bake", "out.blend", "--all", "--output", "out.blend"]) == 0
    assert poses_of(bpy.data.objects["View 02"], (1, 40)) == pytest.approx(before, abs=1e-4)
    assert cli.main(["bake", "out.blend", "--cameras", "3", "--output", "out.blend"]) == 0
    assert {one.name: one.data.lens for one in bpy.data.objects if one.type == "CAMERA"} == {
        f"View 0{number}": 30 for number in (1, 2, 3)
    }
    assert cli.main(["bake", "out.blend", "--side", "left", "--output", "out.blend"]) == 0
    assert turn_between(angles_of("View 01", "Hero", 24)[0], 90) < 15


def test_a_corridor_that_keeps_them_from_spreading_gets_a_note(hero, run, capsys):
    cuboid("Left", (-2, -20, 0), (-0.9, 20, 9))
    cuboid("Right", (0.9, -20, 0), (2, 20, 9))
    assert run("bake", "--target Hero --cameras 6 --output out.blend --require-visible 99") == 0
    assert "not evenly spread" in capsys.readouterr().out


@pytest.mark.parametrize("profile", [None, "full"])
def test_an_elevation_takes_the_place_of_the_height(hero, profile):
    report = api.bake(api.Shot(target="Hero", profile=profile, mount="free", elevation=40))
    assert angles_of(report.camera, "Hero", 24)[1] == pytest.approx(40, abs=6)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--cameras 0 --output out.blend", "from 1 to 200"),
        ("--cameras 2 --takes 2 --output out.blend", "--takes is for one camera"),
        ("--cameras 2 --trajectory t.txt", "--trajectory is for one camera"),
        ("--cameras 2 --all --output out.blend", "cannot go with --all"),
        ("--colmap old", "from another COLMAP model"),
        ("--colmap new", "no spaces"),
    ],
)
def test_what_cannot_be_done_is_refused(scene, hero, save, refused, tmp_path, flags, cause):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/images.bin").touch()
    scene.render.filepath = "//my frames_"
    save()
    assert cause in refused(f"bake scene.blend --target Hero {flags}")


def middle_of_the_light(path):
    """In pixels from the top left corner."""
    light = pixels_of(path)[::-1, :, 0]
    rows, columns = np.indices(light.shape) + 0.5
    return np.array([np.average(columns, weights=light), np.average(rows, weights=light)])


def test_a_point_projected_through_the_colmap_model_lands_where_cycles_renders_it(scene, run, tmp_path):
    pycolmap = pytest.importorskip("pycolmap")
    walker()
    for skin in scene.objects["Walker"].children:
        skin.visible_camera = False
    point = np.array([0.9, 0.5, 1.5])
    glow(bush("Point", tuple(point), 0.04, (1, 1, 1)))
    scene.unit_settings.scale_length = 0.5
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 32
    scene.cycles.max_bounces = 0
    scene.cycles.use_denoising = False
    scene.render.resolution_x = 201
    scene.render.resolution_y = 150
    scene.render.pixel_aspect_x = 1.3
    second = aimed("View 02", (0, 0, 0), (0, 1, 0)).data
    second.shift_x = 0.1
    second.shift_y = -0.05
    key(second, "lens", [20, 25])
    exports = "--colmap set/sparse/0 --transforms set/transforms.json --render set/images/####.exr"
    assert run("bake", "--target Walker --frames=1:2 --cameras 3 --shake 1", exports) == 0
    model = pycolmap.Reconstruction(str(tmp_path / "set/sparse/0"))
    frames = {frame["file_path"]: frame for frame in frames_in("set/transforms.json")}
    assert (model.num_reg_images(), model.num_cameras(), len(frames)) == (6, 4, 6)
    for image in model.images.values():
        rendered = middle_of_the_light(tmp_path / "set/images" / image.name)
        assert np.linalg.norm(image.project_point(0.5 * point) - rendered) < 0.5
        frame = frames[f"images/{image.name}"]
        x, y, z, _ = np.linalg.inv(frame["transform_matrix"]) @ [*(0.5 * point), 1]
        assert (
            np.linalg.norm([frame["fl_x"] * x / -z + frame["cx"], frame["fl_y"] * y / z + frame["cy"]] - rendered) < 0.5
        )
        assert image.name == f"cam{frame['camera'][-2:]}/{frame['frame']:04}.exr"


def test_each_cameras_labels_are_those_that_it_gets_by_itself(hero, run):
    cuboid("Fence", (-2, 1.5, 0), (2, 1.6, 1.2))
    assert (
        run("bake", "--target Hero --frames=1:3 --cameras 2 --mount locked --transforms all.json --output out.blend")
        == 0
    )
    assert cli.main(["audit", "out.blend", "--camera", "View 02", "--transforms", "one.json"]) == 0
    frames = frames_in("all.json")
    assert [frame["subjects"] for frame in frames[3:]] == [frame["subjects"] for frame in frames_in("one.json")]
    assert len({frame["file_path"] for frame in frames}) == 6


def test_labels_have_the_eyes_and_whether_the_face_is_seen(scene, run):
    build_figure("Ana")
    cuboid("Post", (0.9, -1.1, 0), (1.1, -0.9, 3))
    places = {"Front": (0.3, -2, 1.6), "Behind": (0, 2, 1.6), "Blocked": (2, -1.95, 1.6), "Feet": (0, -1, 0.2)}
    cameras = [aimed(name, place, (0, 0, place[2])) for name, place in places.items()]
    cut_by_hand(*enumerate([*cameras, aimed("Away", (0, -2, 1.6), (0, -3, 1.6))], 1))
    scene.frame_end = 5
    assert run("audit", "--target Ana --transforms t.json") == 0
    labels = [frame["subjects"][0] for frame in frames_in("t.json")]
    assert [label["face_visible"] for label in labels] == [True, False, False, False, False]
    scene = bpy.context.scene
    left, right = labels[0]["eyes_3d"]
    assert np.mean([left, right], axis=0) == pytest.approx(np.array(eyes_of("Ana")), abs=0.03)
    assert (left[0], right[0]) == pytest.approx((0.042, -0.042), abs=0.01)
    x, y, _ = world_to_camera_view(scene, scene.objects["Front"], Vector(left))
    assert (labels[0]["eyes_2d"][0], labels[4]["eyes_2d"]) == (
        pytest.approx([1920 * x, 1080 * (1 - y)], abs=0.05),
        None,
    )


def test_a_subject_with_no_head_has_no_eyes(hero, run):
    assert run("bake", "--target Hero --frames=1:2 --transforms t.json") == 0
    (label,) = frames_in("t.json")[0]["subjects"]
    assert (label["eyes_2d"], label["eyes_3d"], label["face_visible"]) == (None, None, None)
