"""The capture is kept between bakes, and is never stale."""

import bpy
import camerai
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender import bake as baking
from camerai.camerai_addon.blender.capture import cameras, motion, trees
from camerai.camerai_addon.blender.data import cache
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.data.temporary import temporary_handler
from camerai.camerai_addon.blender.ui import following
from camerai.camerai_addon.blender.ui.time_slicing import in_slices
from camerai.camerai_addon.support.progress import finish
from scenes import camera, captured, collection_of, cuboid, instance_of, key, keys_of, walker


@pytest.fixture
def passes(monkeypatch):
    """Has the frames of each pass through the timeline."""
    passes = []
    step = motion.step_through

    def counted(stage, *arguments):
        passes.append(stage.frames)
        return step(stage, *arguments)

    monkeypatch.setattr(motion, "step_through", counted)
    monkeypatch.setattr(cameras, "step_through", counted)
    return passes


@pytest.fixture
def cart(hero):
    """A cart that rolls beside the hero, at a pace that a driver takes from the frame rate."""
    cart = cuboid("Cart", (2, 0, 0), (3, 1, 1))
    key(cart, "location", [(0, -0.1 * frame, 0) for frame in range(48)])
    driver = cart.driver_add("delta_location", 2).driver
    variable = driver.variables.new()
    variable.targets[0].id_type = "SCENE"
    variable.targets[0].id = bpy.context.scene
    variable.targets[0].data_path = "render.fps"
    driver.expression = "frame / var"
    return cart


def bake(**settings):
    api.bake(api.Shot(**{"target": "Hero", "quality": "draft"} | settings))
    return keys_of(bpy.context.scene.camera)


def as_numbers(excerpt):
    """All that an excerpt says of where things are."""
    obstacles = [
        (one.name, one.matrices.tolist(), one.present.tolist(), [mesh.vertices.tolist() for mesh in one.meshes])
        for one in excerpt.obstacles
    ]
    return excerpt.fps, excerpt.to_world.tolist(), excerpt.target.box.tolist(), obstacles


def assert_fresh_after(edit, hero):
    before = as_numbers(captured(hero))
    edit()
    hero = bpy.data.objects["Hero"]
    kept = as_numbers(captured(hero))
    cache.forget()
    assert kept == as_numbers(captured(hero)) != before


def test_one_pass_serves_other_subjects_takes_re_bakes_and_audits(scene, passes):
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    walker("Ann")
    walker("Bob", (0, 2, 0))
    bake(target="Ann", camera="A")
    scene.frame_set(20)
    scene.camera.data.lens = 35
    bake(target="Bob", camera="B", profile="medium", frames=(10, 40), takes=2)
    bake(target="Ann", camera="A", rebake=(10, 30))
    bake(target="Ann", camera="C", bone="head", frames=(20, 30), bind=True)
    api.audit(api.Shot(target="Bob"))
    assert passes == [range(1, 49)]


@pytest.mark.parametrize("settings", [{}, {"frames": (12, 40)}, {"profile": "close_up"}])
def test_a_kept_capture_gives_the_keys_that_a_fresh_one_does(cart, passes, settings):
    walker("Ann", (-1, 1, 0))
    bake()
    kept = bake(target="Ann", camera="Kept", **settings)
    assert len(passes) == 1
    cache.forget()
    assert bake(target="Ann", camera="Fresh", **settings) == kept


def test_a_second_shot_of_a_still_set_builds_no_tree(hero, monkeypatch):
    built = []
    build = trees.BlenderTree

    def counted(mesh):
        built.append(len(mesh.triangles))
        return build(mesh)

    monkeypatch.setattr(trees, "BlenderTree", counted)
    cuboid("Wall", (5, 0, 0), (6, 1, 1))
    walker("Ann", (-1, 1, 0))
    bake()
    bake(target="Ann", camera="Other", frames=(10, 40))
    assert built.count(24) == 1  # the floor and the wall


def move_a_key():
    fcurves_of(bpy.data.objects["Cart"]).find("location", index=0).keyframe_points[20].co.y += 1


def move_all_keys_at_once():
    curve = fcurves_of(bpy.data.objects["Hero"]).find("location", index=0)
    points = curve.keyframe_points
    points.foreach_set("co", [number for point in points for number in (point.co.x, 0.01 * point.co.x)])
    if bpy.app.version < (4, 5):  # Blender 4.2 goes on playing the old keys without this
        curve.update()


def move_a_vertex():
    bpy.data.objects["Cart"].data.vertices[0].co.z -= 1


def add_a_modifier():
    bpy.data.objects["Cart"].modifiers.new("Wave", "WAVE").height = 0.5


def hide_for_a_while():
    key(bpy.data.objects["Cart"], "hide_render", [False] * 10 + [True] * 10)


def exclude_a_collection():
    bpy.context.view_layer.layer_collection.children["Props"].exclude = True


def change_the_frame_rate():
    bpy.context.scene.render.fps = 30


def stretch_time():
    bpy.context.scene.render.frame_map_old = 50


def add_a_parent():
    bpy.data.objects["Cart"].parent = bpy.data.objects["Hero"]


def use_an_operator():
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(2, 2, 2))


def delete_an_object():
    bpy.data.objects.remove(bpy.data.objects["Cart"])


EDITS = [
    move_a_key,
    move_all_keys_at_once,
    move_a_vertex,
    add_a_modifier,
    hide_for_a_while,
    exclude_a_collection,
    change_the_frame_rate,
    stretch_time,
    add_a_parent,
    use_an_operator,
    delete_an_object,
]
# What comes between an edit and the next bake. The window updates after each edit, and a script need not.
AFTERWARDS = {
    "nothing": lambda: None,
    "an update": lambda: bpy.context.view_layer.update(),
    "another frame": lambda: bpy.context.scene.frame_set(7),
}


@pytest.mark.parametrize("afterwards", AFTERWARDS)
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_never_missed(hero, cart, edit, afterwards):
    collection_of("Props", cart)

    def edit_and_go_on():
        edit()
        AFTERWARDS[afterwards]()

    assert_fresh_after(edit_and_go_on, hero)


def test_an_edit_while_a_bake_pauses_is_not_missed_by_the_next(hero, cart, short_slices):
    def edit_during_a_bake():
        work = in_slices(baking.bake(api.Shot(target="Hero", frames=(1, 60))))
        next(share for share in work if share > 0.2)
        move_a_key()
        finish(work)

    assert_fresh_after(edit_during_a_bake, hero)


def test_a_library_that_is_reloaded_is_read_again(hero, tmp_path):
    def write_library(pace):
        crate = cuboid("Crate", (2, 0, 0), (3, 1, 1))
        key(crate, "location", [(0, -pace * frame, 0) for frame in range(48)])
        props = collection_of("Props", crate, linked=False)
        bpy.data.libraries.write(str(tmp_path / "props.blend"), {props})
        bpy.data.batch_remove([crate, props])

    write_library(0.05)
    with bpy.data.libraries.load(str(tmp_path / "props.blend"), link=True) as (_, wanted):
        wanted.collections = ["Props"]
    instance_of(wanted.collections[0])
    write_library(0.1)
    assert_fresh_after(bpy.data.libraries[0].reload, hero)


def test_an_undo_is_not_missed(hero, cart):
    bpy.ops.ed.undo_push(message="Before")
    move_a_key()
    bpy.ops.ed.undo_push(message="After")
    assert_fresh_after(bpy.ops.ed.undo, hero)


def test_another_file_frees_the_capture(hero, cart, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "before.blend"))
    move_a_key()

    def load():
        assert cache.kept_bytes() > 0
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "before.blend"))
        assert cache.kept_bytes() == 0

    assert_fresh_after(load, hero)


def test_unregistering_frees_the_capture_and_its_handlers(hero):
    bake()
    camerai.unregister()
    try:
        assert cache.kept_bytes() == 0
        assert not bpy.app.handlers.depsgraph_update_post and not bpy.app.handlers.frame_change_pre
    finally:
        camerai.register()


def test_another_view_layer_has_a_capture_of_its_own(scene, hero, passes):
    other = scene.view_layers.new("Other")
    captured(hero)
    with bpy.context.temp_override(view_layer=other):
        captured(hero)
    assert len(passes) == 2


@pytest.mark.parametrize("tie", ["constraint", "active camera"])
def test_a_set_that_turns_to_face_the_baked_camera_is_read_again(scene, hero, tie):
    scene.camera = camera("Shot", (9, 9, 2))
    sign = cuboid("Sign", (2, -3, 3), (4, -2.9, 4))
    if tie == "constraint":
        sign.constraints.new("DAMPED_TRACK").target = scene.camera
    else:
        target = sign.driver_add("rotation_euler", 2).driver.variables.new().targets[0]
        target.id_type = "SCENE"
        target.id = scene
        target.data_path = "camera.location[1]"
        sign.animation_data.drivers[0].driver.expression = "var + frame / 100"
    assert_fresh_after(lambda: bake(camera="Shot"), hero)


def lead_the_cart():
    bpy.data.objects["Cart"].constraints.new("CHILD_OF").target = bpy.data.objects["Prop"]


def hide_the_cart_that_it_leads():
    lead_the_cart()
    bpy.data.objects["Cart"].hide_viewport = True


def carry_the_hero():
    bpy.data.objects["Hero"].parent = bpy.data.objects["Prop"]


def hide_the_prop():
    bpy.data.objects["Prop"].hide_viewport = True


@pytest.mark.parametrize(
    ("tie", "steps"),
    [(lambda: None, 0), (hide_the_prop, 0), (lead_the_cart, 1), (hide_the_cart_that_it_leads, 1), (carry_the_hero, 1)],
)
def test_moving_a_prop_steps_the_timeline_again_only_if_motion_depends_on_it(hero, cart, passes, tie, steps):
    prop = cuboid("Prop", (-3, 0, 0), (-2, 1, 1))
    tie()

    def select_and_move():
        prop.select_set(True)
        bpy.context.view_layer.update()
        prop.location.x -= 1

    assert_fresh_after(select_and_move, hero)
    assert len(passes) == 2 + steps  # the first and the fresh one


def test_a_driver_that_makes_a_prop_move_or_blink_is_not_missed(hero):
    prop = cuboid("Prop", (-3, 0, 0), (-2, 1, 1))
    assert_fresh_after(lambda: setattr(prop.driver_add("visible_camera").driver, "expression", "frame > 9"), hero)
    assert_fresh_after(lambda: setattr(prop.driver_add("location", 0).driver, "expression", "frame / 50"), hero)


def test_playing_a_cut_and_going_to_its_shots_keep_the_motion(scene, hero, passes):
    bake(camera="A", frames=(1, 48), bind=True, spare=0)
    bake(camera="B", frames=(21, 48), bind=True, spare=0)
    for frame in (20, 21, 22, 1):
        scene.frame_set(frame)
        following.follow_playhead(scene)
    scene.frame_current = 9  # as the window does, which Blender takes for an edit
    bpy.context.view_layer.update()
    bpy.context.window_manager.camerai.row = 1
    assert scene.camera.name == "B"
    captured(hero)
    assert len(passes) == 1


@pytest.mark.parametrize("event", ["frame_change_pre", "frame_change_post"])
@pytest.mark.parametrize("frames", [range(30, 40), range(99)])
def test_a_frame_handler_that_edits_is_never_trusted_to_do_the_same_again(hero, cart, event, frames):
    rise = [0.0]

    def lift(scene, _):
        if scene.frame_current in frames:
            cart.delta_location.x = rise[0] * (39 - scene.frame_current)

    with temporary_handler(getattr(bpy.app.handlers, event), lift):
        assert_fresh_after(lambda: rise.insert(0, 0.02), hero)


@pytest.mark.parametrize("event", ["frame_change_pre", "frame_change_post"])
def test_a_frame_handler_keeps_the_capture_until_it_edits_something(scene, hero, passes, event):
    prop = cuboid("Prop", (-3, 0, 0), (-2, 1, 1))
    is_on = []

    def stamp(scene):
        scene.render.stamp_note_text = str(scene.frame_current)
        if is_on:
            prop.location.x = -0.02 * scene.frame_current

    with temporary_handler(getattr(bpy.app.handlers, event), stamp):
        bake()
        bake(side="front")
        assert len(passes) == 1
        assert len(bpy.data.scenes) == 1
        before = as_numbers(captured(hero))
        is_on.append(True)
        captured(hero)
        assert len(passes) == 2
        assert as_numbers(captured(hero)) != before


def test_what_was_used_longest_ago_makes_room(hero, cart, passes, monkeypatch):
    captured(hero, frames=(1, 24))
    one_range = cache.kept_bytes()
    monkeypatch.setattr(cache, "MOST_BYTES", one_range + 100)
    captured(hero, frames=(25, 48))
    assert cache.kept_bytes() <= one_range + 100
    captured(hero, frames=(25, 48))
    captured(hero, frames=(1, 24))
    assert passes == [range(1, 25), range(25, 49), range(1, 25)]


def test_cameras_that_markers_switch_are_audited_alike_from_a_kept_capture(scene, hero, passes):
    bake(camera="A", frames=(1, 20), bind=True, spare=0)
    bake(camera="B", frames=(21, 48), bind=True, spare=0, side="front")
    key(scene.objects["B"].data, "lens", np.linspace(24, 90, 48))
    fresh = api.audit(api.Shot(target="Hero"))
    passes.clear()
    assert api.audit(api.Shot(target="Hero")) == fresh
    assert (fresh.cuts, passes) == ((21,), [])
