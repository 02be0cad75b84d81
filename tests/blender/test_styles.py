import csv
import json

import bpy
import numpy as np
import onnx
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.saved.profile import load_profile
from mathutils import Vector
from onnx import parser
from scenes import camera, collection_of, cuboid, key, walk_south


@pytest.fixture
def recorded(scene, hero, tmp_path, monkeypatch):
    """A still camera, with the hero walking off and an enemy on its left. Gives a function that records it."""
    monkeypatch.chdir(tmp_path)
    walk_south(hero, 96)
    collection_of("Enemy", cuboid("Ogre", (2, -4, 0), (3, -3, 2)), cuboid("Hidden Ogre", (40, 9, 0), (41, 10, 2)))
    cuboid("Wall", (-9, -4, 0), (-2, -3, 3))
    scene.camera = camera("Still", (0, 5, 1), (np.pi / 2, 0, np.pi))
    scene.camera.data.lens = 24

    def record(*flags):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "take.blend"))
        line = "style record take.blend --target Hero --role enemy=Enemy --output segments.csv"
        assert cli.main([*line.split(), *flags]) == 0
        with (tmp_path / "segments.csv").open() as file:
            return list(csv.DictReader(file))

    return record


def column(rows, name):
    return [float(row[name]) for row in rows]


def test_segments_are_cut_by_marker_with_events_from_markers_and_a_file(scene, recorded, tmp_path, capsys):
    for frame, name in [(10, "Fight 1"), (20, "event: Jump"), (25, "Event_jump"), (40, "Fight 2"), (70, "rest")]:
        scene.timeline_markers.new(name, frame=frame)
    (tmp_path / "events.csv").write_text("event,frame\njump,50\nhit,80\n")
    rows = recorded("--events", "events.csv")
    assert [(row["zone"], row["first_frame"]) for row in rows] == [
        ("anywhere", "1"),
        ("fight", "10"),
        ("fight", "40"),
        ("rest", "70"),
    ]
    assert (column(rows, "event_jump"), column(rows, "event_hit")) == ([0, 2, 1, 0], [0, 0, 0, 1])
    assert column(rows, "speed") == pytest.approx([0.06 * 24] * 4, abs=0.01)
    assert {row["attention"] for row in rows} == {"estimate"} and "is an estimate" in capsys.readouterr().out
    targets = column(rows, "look_target")
    assert targets == sorted(targets, reverse=True) and targets[0] > column(rows, "look_enemy")[0] > 0.1


def test_segments_are_cut_by_zone_and_count_what_that_holds(recorded):
    cuboid("Arena", (-5, -9, -1), (5, -3, 5))
    rows = recorded("--zone", "Arena=duel", "--zone-delay", "0")
    assert [(row["zone"], row["last_frame"], row["count_enemy"]) for row in rows][1:] == [("duel", "96", "1")]


def test_a_gaze_is_cast_through_the_camera(scene, recorded, tmp_path):
    """For a second each: the hero, the ogre, the wall and then the sky, and nothing for most of the last."""
    lines = ["time,x,y"]
    bpy.context.view_layer.update()
    for frame in range(1, 97):
        spots = [(0, -0.06 * frame, 1), (2.5, -3, 1), (-3, -3, 1) if frame < 61 else (0, -50, 15), None]
        if spot := spots[(frame - 1) // 24]:
            x, y, _ = world_to_camera_view(scene, scene.camera, Vector(spot))
            lines += [f"{(frame - 1 + part) / 24},{x},{1 - y}" for part in (0, 0.5)]
    (tmp_path / "gaze.csv").write_text("\n".join(lines))
    *rows, last = recorded("--gaze", "gaze.csv", "--segment", "1")
    looks = np.array([column(rows, f"look_{name}") for name in ("target", "enemy", "distant")])
    assert looks == pytest.approx(np.diag([1, 1, 0.5]), abs=0.06)
    assert (last["look_target"], last["attention"]) == ("", "gaze")


def test_the_button_records_too(scene, recorded, tmp_path):
    scene.camerai.table = str(tmp_path / "button.csv")
    scene.camerai.new_shot.recorded_roles = "enemy"
    bpy.ops.camerai.record_take()
    with (tmp_path / "button.csv").open() as file:
        (row,) = csv.DictReader(file)
    assert row["look_enemy"] == recorded()[0]["look_enemy"]


@pytest.fixture
def style(tmp_path):
    """Wide in a fight, unless there was a hit in the last one."""
    for name in ("wide", "leading"):
        (tmp_path / f"{name}.toml").write_text(api.Profile.load(name).to_toml())
    model = """<ir_version: 8, opset_import: ["" : 17]> pick (float[n, 2] inputs) => (float[n, 2] scores)
        <float[2, 2] w = {0, 1, 0, 0}, float[2] b = {0.5, 0}> { scores = Gemm(inputs, w, b) }"""
    onnx.save(parser.parse_model(model), tmp_path / "fight.onnx")
    fight = {"profiles": ["wide.toml", "leading.toml"], "features": ["event_hit"], "predictor": "fight.onnx"}
    (tmp_path / "summary.json").write_text(json.dumps({"version": 1, "zones": {"fight": fight}}))
    return tmp_path


def test_a_bake_picks_each_zones_profile_from_what_the_target_did_before(scene, hero, style):
    walk_south(hero, 480)
    for frame, name in [(1, "fight"), (60, "event: hit"), (121, "fight"), (361, "fight")]:
        scene.timeline_markers.new(name, frame=frame)
    report = api.bake(api.Shot(target="Hero", style=style))
    assert [(span.first, span.profile, span.choice) for span in report.profiles] == [
        (1, "Wide", "the commonest, with no history yet"),
        (121, "Leading", "predicted from event_hit"),
        (361, "Wide", "predicted from event_hit"),
    ]
    scene.frame_set(240)
    assert scene.camera.location.y < hero.location.y - 2
    bpy.ops.camerai.bake_profile()
    assert [line.name for line in scene.camera.camerai.outcomes][:3] == [str(span) for span in report.profiles]


@pytest.mark.parametrize(
    ("summary", "cause"),
    [
        (None, "is no style"),
        ("{", "not valid JSON"),
        ('{"version": 2}', "version is 2"),
        ('{"version": 1, "zones": {"a": 3}}', "a: it needs"),
    ],
)
def test_a_broken_style_is_refused(hero, tmp_path, summary, cause):
    if summary:
        (tmp_path / "summary.json").write_text(summary)
    with pytest.raises(api.CameraiError, match=cause):
        api.bake(api.Shot(target="Hero", style=tmp_path))


@pytest.fixture
def presets(tmp_path, monkeypatch):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, **__: str(tmp_path))
    return tmp_path


def test_a_hand_made_shot_becomes_a_profile_that_makes_it_again(scene, hero, presets):
    scene.camera = own = camera(
        "Mine", (4, -4, 0.9 + 4 * np.sqrt(2) * np.tan(0.3)), (np.pi / 2 - 0.3, 0, np.pi / 4 + 0.1)
    )
    own.parent = hero
    own.data.lens = 35
    for _ in range(2):
        bpy.ops.camerai.profile_from_camera()
    assert sorted(path.name for path in presets.iterdir()) == ["Like_Mine.toml", "Like_Mine_2.toml"]
    profile = api.Profile.load(presets / "Like_Mine.toml")
    values = {key: start for one in profile.constraints for key, (start, _) in one.values.items()}
    assert (values["horizontal"], values["vertical"], profile.lens) == (45, round(np.degrees(0.3), 1), 35)
    bpy.ops.camerai.bake_profile()
    scene.frame_set(24)
    assert scene.camera != own and np.array(scene.camera.matrix_world) == pytest.approx(
        np.array(own.matrix_world), abs=0.08
    )


def test_a_push_in_on_the_head_is_measured_as_a_ramp_of_that_part(scene, hero, presets):
    scene.camera = own = camera("Mine", (0, -2, 1.68))
    own.parent = hero
    key(own, "location", [(0, -2 + frame / 45, 1.68) for frame in range(48)])
    bpy.ops.camerai.profile_from_camera()
    (size,) = [one for one in load_profile(scene.camerai.new_shot.profile).constraints if one.kind == "size"]
    assert size.part == "head" and size.values["size"][1] > 1.8 * size.values["size"][0]
