"""Pins, partial bakes, repairs, bounds, editable keys and focus, as Blender evaluates them."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.basis import why_stale
from camerai.camerai_addon.blender.data.curves import fcurves_of, read_keys
from camerai.camerai_addon.demo.shapes import link
from mathutils import Euler, Matrix, Vector
from scenes import camera, collection_of, cuboid, key, keys_of, poses_of, walk_south

FRAMES = range(1, 241)


@pytest.fixture
def hero(hero):
    return walk_south(hero, len(FRAMES))


def bake(**settings):
    return api.bake(api.Shot(target="Hero", **settings))


def pose(location, degrees):
    return Matrix.LocRotScale(location, Euler(np.radians(degrees)), None)


def assert_at(frame, wanted):
    bpy.context.scene.frame_set(frame)
    actual = bpy.context.scene.camera.matrix_world
    assert (actual.translation - wanted.translation).length < 0.001
    assert np.degrees(abs(np.array(actual.to_3x3()) - wanted.to_3x3()).max()) < 0.1


def surges(poses):
    return np.linalg.norm(np.diff(poses[:, :3, 3], 2, axis=0), axis=1) * 24**2


def whole_keys(obj, kept):
    """The bytes of every field of the keys at the frames that are kept."""
    tables = [read_keys(curve) for curve in fcurves_of(obj)]
    return [values[kept(table["co"][:, 0])].tobytes() for table in tables for values in table.values()]


@pytest.mark.parametrize("settings", [{}, {"profile": "medium"}, {"editable": True}, {"refine": False}])
def test_a_camera_that_was_moved_and_pinned_is_met_after_a_save(scene, hero, tmp_path, settings):
    bake(**settings)
    scene.frame_set(120)
    scene.camera.matrix_world = wanted = pose((3, -8, 0.7), (92, 12, 75))
    bpy.ops.camerai.pin(source="CAMERA")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "pinned.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "pinned.blend"))
    (bpy.ops.camerai.bake_profile if "profile" in settings else bpy.ops.camerai.bake_chase)()
    assert_at(120, wanted)
    assert surges(poses_of(bpy.context.scene.camera, FRAMES)).max() < 5


def test_a_relative_pin_goes_with_the_target_and_a_fixed_one_stays(scene, hero):
    bake()
    for frame, scene.camerai.pin_relative in [(60, False), (200, True)]:
        scene.frame_set(frame)
        scene.camera.matrix_world = pose((3, -0.06 * frame, 1), (90, 0, 90))
        bpy.ops.camerai.pin(source="CAMERA")
    hero.parent = link("Turntable", None)
    hero.parent.rotation_euler.z = 0.3
    bpy.ops.camerai.bake_chase()
    turned = Matrix.Rotation(0.3, 4, "Z") @ pose((3, -12, 1), (90, 0, 90))
    assert_at(60, pose((3, -3.6, 1), (90, 0, 90)))
    assert_at(200, turned)
    bpy.ops.camerai.switch_pin()
    pin = scene.camera.camerai.pins[1]
    assert (pin.relative, pin.location[:]) == (False, pytest.approx(turned.translation[:], abs=1e-4))


@pytest.mark.parametrize(
    ("location", "words"),
    [
        ((4, -7, 1), "is inside Shed"),
        ((1.95, -7, 1), "is in or too close to Shed"),
        ((-3, -7, 9), "breaks the height limits"),
    ],
)
def test_a_pin_that_cannot_be_met_is_reported_by_its_frame(hero, location, words):
    cuboid("Shed", (2, -10, 0), (6, -4, 3))
    report = bake(pins=[{"frame": 120, "location": location, "rotation": (1.57, 0, 1.57)}], highest=5)
    assert f"pin at frame 120 {words}" in report.notes[0]
    assert ([str(problem) for problem in report.problems], report.collisions) == (["frame 120: misses its pin"], 0)


@pytest.mark.parametrize("on_camera", [False, True])
def test_keys_on_a_setting_are_followed_and_kept(scene, hero, on_camera):
    if on_camera:
        bake()
    settings = scene.camera.camerai if on_camera else scene.camerai.new_shot
    for frame, settings.distance in [(110, 8), (130, 3)]:
        settings.keyframe_insert("distance", frame=frame)
    for _ in range(2):
        bpy.ops.camerai.bake_chase()
        eyes = poses_of(scene.camera, [20, 220])[:, :2, 3] - [(0, -0.06 * 19), (0, -0.06 * 219)]
        assert np.linalg.norm(eyes, axis=1) == pytest.approx([8, 3], abs=0.6)
    bpy.ops.camerai.delete_bake()
    assert keys_of(scene.camera) == {("camerai.distance", 0): [(110, 8), (130, 3)]}


@pytest.mark.parametrize("longest", [30, 50, 100])
def test_a_zoom_leaves_its_wide_part_alone_and_gets_tighter_but_keeps_the_subject(scene, hero, longest):
    data = camera("Zoom", (0, 0, 0)).data
    for frame, data.lens in [(80, 24), (130, longest)]:
        data.keyframe_insert("lens", frame=frame)
    report = bake(camera="Zoom")
    wide, long = np.linalg.norm(poses_of(scene.camera, [10, 220])[:, :2, 3] - [(0, -0.54), (0, -13.14)], axis=1)
    assert (wide, report.fully_in_view) == (pytest.approx(3.5, abs=0.6), 100)
    assert longest / long > 1.1 * 24 / 3.5


@pytest.mark.parametrize("span", [(60, 180), (-50, 100), (100, 240)])
@pytest.mark.parametrize("settings", [{}, {"profile": "push_in"}])
def test_keys_outside_a_rebaked_range_are_the_same_bit_for_bit(scene, hero, span, settings):
    bake(**settings)

    def outside(frames):
        return (frames < span[0]) | (frames > span[1])

    keys = whole_keys(scene.camera, outside)
    before = poses_of(scene.camera, FRAMES)
    frame = max(span[0], 1) + 60
    location = before[frame - 1, :3, 3] + (1.2, 0, 0.3)
    pin = {"frame": frame, "location": location, "rotation": Matrix(before[frame - 1]).to_euler()}
    bake(**settings, rebake=span, pins=[pin])
    after = poses_of(scene.camera, FRAMES)
    assert whole_keys(scene.camera, outside) == keys
    assert [len(keys) for keys in keys_of(scene.camera).values()] == [len(FRAMES)] * 6
    assert after[frame - 1, :3, 3] == pytest.approx(location, abs=0.001)
    assert surges(after).max() < 4  # a step in velocity of just 0.2 m/s would be more
    assert np.degrees(abs(np.diff(after[:, :3, :3], 2, axis=0)).max()) * 24**2 < 150


def test_a_rebake_among_editable_keys_leaves_the_rest_of_the_curve_where_it_was(scene, hero):
    cuboid("Pillar", (-1, 1, 0), (1, 1.5, 5))
    bake(editable=True, side="left", focus=True)
    before = poses_of(scene.camera, FRAMES)
    bake(editable=True, side="left", distance=7, focus=True, rebake=(53, 201))
    after = poses_of(scene.camera, FRAMES)
    assert np.delete(after, np.s_[53:200], axis=0) == pytest.approx(np.delete(before, np.s_[53:200], axis=0), abs=1e-4)
    assert np.linalg.norm(after[120] - before[120]) > 1
    assert surges(after).max() < 6


def test_a_rebake_that_goes_once_round_the_subject_does_not_spin_back(scene, hero):
    bake()
    places = {80: (3.5, 0, 90), 120: (0, -3.5, 0), 160: (-3.5, 0, -90)}
    pins = [
        {"frame": frame, "location": (x, y, 1), "rotation": np.radians([90, 0, turn]), "relative": True}
        for frame, (x, y, turn) in places.items()
    ]
    bake(rebake=(20, 220), pins=pins)
    turns = []
    for frame in np.arange(1, 240, 0.25):
        scene.frame_set(int(frame), subframe=frame % 1)
        turns.append(np.array(scene.camera.matrix_world.to_3x3()))
    assert np.degrees(abs(np.diff(turns, axis=0)).max()) < 2


def test_fix_this_span_clears_a_row_of_the_audit_and_keeps_the_others(scene, hero):
    bake(side="left")
    for y in (-3, -12):
        cuboid("Pillar", (1.5, y - 0.4, 0), (2, y + 0.4, 4))
    bpy.ops.camerai.audit()
    rows = scene.camera.camerai.problems
    _, second = [row.name for row in rows]
    bpy.ops.camerai.fix_span(row=0)
    verdict = scene.camera.camerai.verdict
    assert [row.name for row in rows] == [second]
    bpy.ops.camerai.audit()
    assert ([row.name for row in rows], scene.camera.camerai.verdict) == ([second], verdict)


def test_fix_this_span_goes_round_a_new_keep_out_volume(scene, hero):
    bake()
    settings = scene.camera.camerai
    settings.volumes.add().object = volume = link("Pond", None)
    volume.location = poses_of(scene.camera, [120])[0, :3, 3]
    bpy.ops.camerai.audit()
    (row,) = settings.problems
    assert settings.verdict.endswith(f"{row.last - row.first + 1} frames break a pin or a bound")
    bpy.ops.camerai.fix_span(row=0)
    assert (len(settings.problems), settings.verdict) == (0, "Clean: 100.0% fully in view, no collisions")


def test_a_new_lens_dates_a_bake_until_all_of_it_is_baked_again(scene, hero):
    bake()
    assert "lens has changed" in bake(lens=35, rebake=(60, 180)).notes[0]
    assert "lens has changed" in why_stale(scene, scene.camera)
    bake()
    assert not why_stale(scene, scene.camera)


@pytest.mark.parametrize(
    ("settings", "words"), [({"camera": "Other"}, "has no bake"), ({"rebake": (300, 400)}, "frames 1 to 240")]
)
def test_a_rebake_needs_keys_to_start_from(hero, settings, words):
    bake()
    with pytest.raises(api.CameraiError, match=words):
        bake(**{"rebake": (5, 50)} | settings)


@pytest.fixture
def dolly(scene, hero):
    """A rolled, hand-held camera on a parent, which tracks beside the hero."""
    scene.camera = made = camera("Dolly", (5, 0, 1.2), np.radians([87, 6, 90]))
    made.data.lens = 28
    made.parent = walk_south(link("Cart", None), len(FRAMES))
    key(made, "location", [(5, 0, 1.2 + 0.02 * np.sin(frame)) for frame in FRAMES])
    return made


def test_repairing_a_clean_camera_changes_nothing(scene, dolly):
    before = len(bpy.data.objects), keys_of(dolly), dolly.camerai.version
    assert "clear as it is" in bake(repair="Dolly").notes[0]
    assert (len(bpy.data.objects), keys_of(dolly), dolly.camerai.version, scene.camera) == (*before, dolly)


@pytest.mark.parametrize("block", [((4.6, -7.5, 0), (5.4, -7, 1.5)), ((2.5, -7.5, 0), (3, -7, 1.3))])
def test_a_repair_is_a_copy_that_differs_only_round_the_fault(scene, dolly, block):
    cuboid("Crate", *block)
    assert api.audit(api.Shot(target="Hero")).problems
    own = poses_of(dolly, FRAMES)
    for _ in range(2):
        bpy.ops.camerai.repair_camera()
    assert (scene.camera.name, scene.camera.data.lens, len(bpy.data.cameras)) == ("Dolly Repaired", 28, 2)
    assert api.audit(api.Shot(target="Hero")).problems == ()
    changes = poses_of(scene.camera, FRAMES) - own
    assert abs(np.delete(changes, np.s_[50:195], axis=0)).max() < 1e-5
    assert abs(changes).max() < 4 and surges(changes).max() < 4  # the hero is 5 m away
    assert (poses_of(dolly, FRAMES) == own).all()


@pytest.mark.parametrize("kind", ["mesh", "CUBE", "SPHERE"])
def test_no_frame_enters_a_keep_out_volume(scene, hero, kind):
    volume = cuboid("Pond", (-1, -1, -1), (1, 1, 1)) if kind == "mesh" else link("Pond", None)
    volume.empty_display_type = "CUBE" if kind == "mesh" else kind
    volume.location = (0, -5, 2)
    volume.scale = (1.5, 3, 2)
    volume.rotation_euler.z = 0.4

    def depths():
        own = (np.linalg.inv(poses_of(volume, [1])) @ poses_of(scene.camera, FRAMES))[:, :3, 3]
        return 1 - np.linalg.norm(own, 2 if kind == "SPHERE" else np.inf, axis=1)

    volume.hide_render = True
    bake()
    assert depths().max() > 0.3
    assert {one.kind for one in api.audit(api.Shot(target="Hero", keep_out=["Pond"])).problems} == {"out_of_bounds"}
    assert bake(keep_out=["Pond"]).problems == ()
    bpy.ops.camerai.bake_chase()
    assert depths().max() < 0


def test_the_camera_stays_inside_a_volume_far_from_the_subject_and_within_its_limits(scene, hero):
    low, high = np.array([12, -12, 3]), np.array([14, -2, 6])
    cuboid("Balcony", low, high)
    report = bake(stay_inside="Balcony", lowest=4, highest=5, speed_limit=0.8)
    poses = poses_of(scene.camera, FRAMES)
    assert ((np.maximum(low, [0, -99, 4]) <= poses[:, :3, 3]) & (poses[:, :3, 3] <= np.minimum(high, [99, 0, 5]))).all()
    assert np.linalg.norm(np.diff(poses[:, :3, 3], axis=0), axis=1).max() * 24 <= 0.8001
    assert (report.problems, surges(poses).max() < 3) == ((), True)


def exclude(*objects):
    name = collection_of("Helpers", *objects).name
    bpy.context.view_layer.layer_collection.children[name].exclude = True


def test_a_volume_in_an_excluded_collection_is_where_its_keys_put_it(scene, hero):
    balcony = cuboid("Balcony", (-1, -5, -1), (1, 5, 1))
    exclude(balcony)
    key(balcony, "location", [(13, -7, 4)])
    report = bake(stay_inside="Balcony")
    assert (abs(poses_of(scene.camera, FRAMES)[:, :3, 3] - [13, -7, 4]) <= [1, 5, 1]).all()
    assert not any("shows in renders" in note for note in report.notes)
    assert [collection.name for collection in balcony.users_collection] == ["Helpers"]


def test_a_camera_in_an_excluded_collection_is_audited_as_it_moves(scene, hero):
    baked = bake(camera="Shot")
    exclude(scene.camera)
    scene.camera = None
    audited = api.audit(api.Shot(target="Hero", camera="Shot"))
    assert (audited.fully_in_view, audited.acceleration) == (100, baked.acceleration)


def test_a_bake_says_that_a_billboard_will_turn_to_the_new_keys(scene, hero):
    assert bake(camera="Shot").notes == ()
    cuboid("Sign", (2, -3, 3), (4, -2.9, 4)).constraints.new("DAMPED_TRACK").target = scene.camera
    (note,) = bake(camera="Shot").notes
    assert note.startswith("Sign follows Shot")


def test_a_volume_with_a_hole_is_refused(hero):
    bpy.ops.mesh.primitive_monkey_add()
    with pytest.raises(api.CameraiError, match="'Suzanne' is flat or has holes"):
        bake(keep_out=["Suzanne"])


@pytest.mark.parametrize("tolerance", [0.003, 0.03, 1])
def test_editable_keys_are_few_stay_within_the_tolerance_and_cost_no_visibility(scene, hero, tolerance):
    for y in (-2, -6, -10):
        cuboid("Pillar", (1, y - 0.3, 0), (4.2, y + 0.3, 4))
    dense = bake(side="left")
    before = poses_of(scene.camera, FRAMES)
    report = bake(side="left", editable=True, tolerance=tolerance)
    assert np.linalg.norm((poses_of(scene.camera, FRAMES) - before)[:, :3, 3], axis=1).max() < 1.01 * tolerance
    assert (report.fully_in_view >= dense.fully_in_view, report.collisions) == (True, 0)
    for curve in fcurves_of(scene.camera):
        assert len(curve.keyframe_points) <= len(FRAMES) / 5
        assert {(one.interpolation, one.handle_left_type) for one in curve.keyframe_points} == {("BEZIER", "ALIGNED")}


@pytest.mark.parametrize("editable", [False, True])
def test_focus_follows_the_head_until_it_is_switched_off(scene, hero, editable):
    for _ in range(2):
        bake(profile="push_in", focus=True, editable=editable)
    for frame in (1, 100, 240):
        scene.frame_set(frame)
        head = scene.camera.matrix_world.inverted() @ hero.matrix_world @ Vector((0, -0.27, 1.67))
        assert scene.camera.data.dof.focus_distance == pytest.approx(-head.z, rel=0.02)
    assert scene.camera.data.dof.use_dof
    bake()
    assert (scene.camera.data.dof.use_dof, keys_of(scene.camera.data)) == (False, {})


def test_the_users_own_focus_is_kept(scene, hero):
    bake()
    key(scene.camera.data.dof, "focus_distance", [2, 3])
    assert "focus keys of its own" in bake(focus=True).notes[0]
    bpy.ops.camerai.delete_bake()
    assert keys_of(scene.camera.data) == {("dof.focus_distance", 0): [(1, 2), (2, 3)]}


@pytest.mark.parametrize("edit", ["key", "interpolation", "parent", "none"])
def test_a_bake_why_stale_once_the_targets_animation_has_changed(scene, hero, edit):
    hero.parent = link("Root", None)
    wall = cuboid("Wall", (9, 0, 0), (10, 1, 1))
    bake()
    assert not why_stale(scene, scene.camera)
    scene.frame_set(50)
    wall.location.x = 1
    for point in fcurves_of(hero)[1].keyframe_points:
        point.co.y += edit == "key" and point.co.x == 100
        point.interpolation = "CONSTANT" if edit == "interpolation" else point.interpolation
    hero.parent.location.x = edit == "parent"
    bpy.context.view_layer.update()
    assert bool(why_stale(scene, scene.camera)) == (edit != "none")
    bake()
    assert not why_stale(scene, scene.camera)


def test_a_rebake_says_what_it_could_not_do(hero):
    bake(frames=(1, 200))
    pin = {"frame": 150, "location": (3, -9, 1), "rotation": (1.57, 0, 1.57)}
    notes = " ".join(bake(frames=(1, 200), rebake=(150, 230), pins=[pin], focus=True).notes)
    assert all(words in notes for words in ("yet to be met: frame 150", "only frames 1 to 200", "Follow Focus"))


def test_a_repair_whose_original_is_gone_is_not_baked_over(scene, dolly):
    cuboid("Crate", (4.6, -7.5, 0), (5.4, -7, 1.5))
    bake(repair="Dolly")
    bpy.data.objects.remove(dolly)
    with pytest.raises(RuntimeError, match="has been deleted"):
        bpy.ops.camerai.rebake_all()
