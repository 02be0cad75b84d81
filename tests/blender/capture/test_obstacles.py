"""Obstacles are what the render shows. A camera looks north at a statue, and Cycles says what gets in the way."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.demo.shapes import link, shader_nodes
from camerai.camerai_addon.scene import limits
from renders import glow, glowing_pixels
from scenes import camera, captured, collection_of, cuboid, instance_of, key, poses_of

FRAMES = 5


@pytest.fixture
def statue(scene):
    scene.camera = camera("Camera", (0, -6, 0))
    scene.frame_end = FRAMES
    glow(made := cuboid("Statue", (-0.3, -0.3, -0.9), (0.3, 0.3, 0.9)))
    return made


def screen(x=0):
    """A screen that is in the way, unless it is moved aside."""
    return cuboid("Screen", (x - 1, -3.1, -1), (x + 1, -3, 1))


def with_(holder, **settings):
    for name, value in settings.items():
        setattr(holder, name, value)
    return holder


def sheet():
    mesh = bpy.data.meshes.new("Sheet")
    mesh.from_pydata([(-1, -3, -1), (1, -3, -1), (1, -3, 1), (-1, -3, 1)], [], [(0, 1, 2, 3)])
    return link("Sheet", mesh)


def arrayed(**switches):
    array = screen(-4).modifiers.new("Array", "ARRAY")
    return with_(array, relative_offset_displace=(2, 0, 0), **switches)


def smoothed_away_in_renders():
    """Subdivision draws a spike in, towards its base."""
    mesh = bpy.data.meshes.new("Spike")
    mesh.from_pydata([(0.5, -3, 0), (-20, -3, -9), (-20, -3, 9)], [], [(0, 1, 2)])
    with_(link("Spike", mesh).modifiers.new("Smooth", "SUBSURF"), levels=0, render_levels=2)


def curve():
    data = with_(bpy.data.curves.new("Pipe", "CURVE"), dimensions="3D", bevel_depth=0.8)
    spline = data.splines.new("POLY")
    spline.points.add(1)
    spline.points.foreach_set("co", [-2, -3, 0, 1, 2, -3, 0, 1])
    link("Pipe", data)


def text():
    data = with_(bpy.data.curves.new("Sign", "FONT"), body="I", size=12, align_x="CENTER")
    with_(link("Sign", data), location=(0, -3, -4), rotation_euler=(np.pi / 2, 0, 0))


def metaball():
    data = bpy.data.metaballs.new("Blob")
    with_(data.elements.new(), co=(0, -3, 0), radius=2)
    link("Blob", data)


def instanced(**settings):
    return instance_of(collection_of("Prop", with_(screen(), **settings), linked=False))


def instanced_branch(**settings):
    outer = collection_of("Prop", linked=False)
    outer.children.link(with_(collection_of("Branch", screen(), linked=False), **settings))
    instance_of(outer)


def particles(kind="HAIR", **settings):
    """Boulders on a speck that is itself not rendered."""
    boulder = with_(cuboid("Boulder", (-1, -1, -1), (1, 1, 1)), hide_render=True)
    emitter = with_(cuboid("Emitter", (-0.01, -3.01, -0.01), (0.01, -3, 0.01)), show_instancer_for_render=False)
    emitter.modifiers.new("Particles", "PARTICLE_SYSTEM")
    own = {"type": kind, "count": 2, "render_type": "OBJECT", "instance_object": boulder}
    with_(emitter.particle_systems[0].settings, **own, hair_length=1, particle_size=1, **settings)
    return boulder


def nodes(viewport_only=None):
    """An instance of a screen, which may be switched by Is Viewport."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    info, switch, output = map(tree.nodes.new, ("GeometryNodeObjectInfo", "GeometryNodeSwitch", "NodeGroupOutput"))
    info.inputs["Object"].default_value = with_(screen(), hide_render=True)
    info.inputs["As Instance"].default_value = True
    switch.input_type = "GEOMETRY"
    if viewport_only is not None:
        tree.links.new(tree.nodes.new("GeometryNodeIsViewport").outputs[0], switch.inputs["Switch"])
    tree.links.new(info.outputs["Geometry"], switch.inputs[str(bool(viewport_only))])
    tree.links.new(switch.outputs[0], output.inputs[0])
    link("Scatter", bpy.data.meshes.new("Scatter")).modifiers.new("Nodes", "NODES").node_group = tree


def on_vertices():
    (mesh := bpy.data.meshes.new("Points")).from_pydata([(5, 0, 0)], [], [])
    screen(-5).parent = with_(link("Points", mesh), instance_type="VERTS")


def branch(name):
    return bpy.context.view_layer.layer_collection.children[name]


def fog(with_surface=False):
    material = bpy.data.materials.new("Fog")
    tree = shader_nodes(material).id_data
    volume = tree.nodes.new("ShaderNodeVolumeAbsorption")
    tree.links.new(volume.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    if not with_surface:
        tree.nodes.remove(tree.nodes["Principled BSDF"])
    screen().data.materials.append(material)


def switched_off_by_a_driver():
    arrayed()
    bpy.data.objects["Screen"].modifiers[0].driver_add("show_viewport").driver.expression = "0"


def background_set():
    wall = screen()
    backdrop = bpy.data.scenes.new("Backdrop")
    backdrop.collection.objects.link(wall)
    bpy.context.scene.collection.objects.unlink(wall)
    bpy.context.scene.background_set = backdrop


BLOCKING = {
    "background set": background_set,
    "modifier": arrayed,
    "modifier off in the viewport": lambda: arrayed(show_viewport=False),
    "modifier driven off in the viewport": switched_off_by_a_driver,
    "curve": curve,
    "text": text,
    "metaball": metaball,
    "collection instance": instanced,
    "instance hidden in the viewport": lambda: instanced(hide_viewport=True),
    "instanced collection hidden in the viewport": lambda: instanced_branch(hide_viewport=True),
    "hair particles": particles,
    "particles not shown in the viewport": lambda: particles(display_method="NONE", display_percentage=0),
    "vertex instance": on_vertices,
    "nodes": nodes,
    "nodes for renders only": lambda: nodes(viewport_only=False),
    "hidden in the viewport": lambda: with_(screen(), hide_viewport=True),
    "closed eye": lambda: screen().hide_set(True),
    "closed eye of a collection": lambda: with_(branch(collection_of("Set", screen()).name), hide_viewport=True),
    "wall of no thickness": sheet,
    "flipped normals": lambda: sheet().data.flip_normals(),
    "volume with a surface": lambda: fog(with_surface=True),
}
HARMLESS = {
    "modifier off in renders": lambda: arrayed(show_render=False),
    "subdivided in renders only": smoothed_away_in_renders,
    "hidden in renders": lambda: with_(screen(), hide_render=True),
    "collection hidden in renders": lambda: with_(collection_of("Set", screen()), hide_render=True),
    "excluded": lambda: with_(branch(collection_of("Set", screen()).name), exclude=True),
    "indirect only": lambda: with_(branch(collection_of("Set", screen()).name), indirect_only=True),
    "invisible to camera rays": lambda: with_(screen(), visible_camera=False),
    "instance invisible to camera rays": lambda: instanced(visible_camera=False),
    "instancer invisible to camera rays": lambda: with_(instanced(), visible_camera=False),
    "instance hidden in renders": lambda: instanced(hide_render=True),
    "instanced collection hidden in renders": lambda: instanced_branch(hide_render=True),
    "nodes for the viewport only": lambda: nodes(viewport_only=True),
    "volume": fog,
}


def hidden_frames(**settings):
    problems = api.audit(api.Shot(target="Statue", **settings)).problems
    return [frame for one in problems if one.kind == "hidden" for frame in range(one.first, one.last + 1)]


def frames_that_cycles_hides(scene):
    return [frame for frame in range(1, FRAMES + 1) if scene.frame_set(frame) or glowing_pixels() < 10]


def switches():
    """All that a capture may change for a while."""
    holders = [*bpy.data.objects, *bpy.data.collections, *bpy.data.particles, *bpy.data.metaballs]
    holders += [modifier for obj in bpy.data.objects for modifier in obj.modifiers]
    holders += [node for tree in bpy.data.node_groups for node in tree.nodes]
    holders += [curve for obj in bpy.data.objects if obj.animation_data for curve in obj.animation_data.drivers]
    holders += bpy.context.view_layer.layer_collection.children
    names = ["hide_viewport", "show_viewport", "show_instancer_for_viewport", "levels", "mute", "display_method"]
    eyes = [(obj.hide_get(), obj.select_get()) for obj in bpy.context.view_layer.objects]
    return [getattr(holder, name, None) for holder in holders for name in names], eyes


@pytest.mark.parametrize("kind", BLOCKING | HARMLESS)
def test_the_view_is_blocked_just_where_cycles_shows_it_blocked(scene, statue, kind):
    (BLOCKING | HARMLESS)[kind]()
    scene.render.engine = "CYCLES"
    scene.frame_set(1)
    before = switches()
    assert bool(hidden_frames()) == (kind in BLOCKING)
    assert switches() == before
    assert (glowing_pixels() < 10) == (kind in BLOCKING)


def test_a_linked_library_is_an_obstacle_even_where_it_is_hidden_in_the_viewport(scene, statue, tmp_path):
    prop = collection_of("Prop", wall := with_(screen(), hide_viewport=True), linked=False)
    bpy.data.libraries.write(str(tmp_path / "props.blend"), {prop})
    bpy.data.batch_remove([prop, wall])
    with bpy.data.libraries.load(str(tmp_path / "props.blend"), link=True) as (_, wanted):
        wanted.collections = ["Prop"]
    instance_of(wanted.collections[0])
    assert hidden_frames() == frames_that_cycles_hides(scene) == [1, 2, 3, 4, 5]


def slides_in_by_shape_key(obj=None):
    obj = obj or screen(5)
    obj.shape_key_add()
    shape = obj.shape_key_add()
    for point in shape.data:
        point.co.x -= 5
    key(shape, "value", [0, 0, 1, 1, 0])
    return obj


def heavy_shape_key():
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=99, y_subdivisions=99, location=(5, -3, 0), rotation=(np.pi / 2, 0, 0)
    )
    slides_in_by_shape_key(bpy.context.object)


def built_late():
    with_(screen().modifiers.new("Build", "BUILD"), frame_start=2, frame_duration=1)
    key(bpy.data.objects["Screen"], "hide_render", [False] * 4 + [True])


def rigged_door(instanced):
    rig = build_figure("Door Rig")
    bpy.data.batch_remove(rig.children)
    door = screen(5)
    door.vertex_groups.new(name="hips").add(range(8), 1, "REPLACE")
    door.modifiers.new("Armature", "ARMATURE").object = rig
    key(rig.pose.bones["hips"], "location", [((-8 if instanced else -5) * shut, 0, 0) for shut in (0, 0, 1, 1, 0)])
    if instanced:
        instance_of(collection_of("Prop", rig, door, linked=False)).location.x = 3


CHANGING = {
    "shape key": slides_in_by_shape_key,
    "heavy shape key": heavy_shape_key,
    "instanced shape key": lambda: instance_of(collection_of("Prop", slides_in_by_shape_key(), linked=False)),
    "no faces at first": built_late,
    "particles born later": lambda: particles("EMITTER", physics_type="NO", frame_start=2.5, frame_end=2.5, lifetime=2),
    "camera rays keyed": lambda: key(screen(), "visible_camera", [False, False, True, True, False]),
    "modifier keyed for renders": lambda: key(arrayed(), "show_render", [False, False, True, True, False]),
    "the same, off in the viewport": lambda: key(arrayed(show_viewport=False), "show_render", [0, 0, 1, 1, 0]),
    "blinking instance": lambda: key(instanced().instance_collection.objects[0], "hide_render", [1, 1, 0, 0, 1]),
    "rigged": lambda: rigged_door(instanced=False),
    "rigged instance": lambda: rigged_door(instanced=True),
}


@pytest.mark.parametrize("kind", CHANGING)
def test_what_changes_blocks_the_view_in_the_frames_that_cycles_shows(scene, statue, kind):
    CHANGING[kind]()
    scene.frame_set(1)
    before = switches()
    assert hidden_frames() == [3, 4]
    assert switches() == before
    assert frames_that_cycles_hides(scene) == [3, 4]


def test_a_rigged_room_is_hollow(scene, statue):
    rig = build_figure("Lift Rig")
    room = cuboid("Lift", (-9, -9, -9), (9, 9, 9))
    bpy.data.batch_remove(rig.children)
    room.vertex_groups.new(name="hips").add(range(8), 1, "REPLACE")
    room.modifiers.new("Armature", "ARMATURE").object = rig
    key(rig.pose.bones["hips"], "location", [(0, 0, 0), (0, 1, 0)])
    (obstacle,) = captured(statue).obstacles
    assert (obstacle.mesh.is_box, hidden_frames()) == (False, [])


def test_the_hidden_share_of_the_body_is_that_of_a_mask_from_cycles(scene):
    scene.camera = camera("Camera", (0.5, -4, 1.2))
    scene.frame_end = 1
    for skin in build_figure("Walker").children:
        glow(skin)
    whole = glowing_pixels(256)
    for low, high in [((-2, -2, 0), (2, -1.9, 0.85)), ((0.3, -2, 0), (2, -1.9, 3))]:
        cuboid("Wall", low, high)
        expected = 100 * (1 - glowing_pixels(256) / whole)
        assert 15 < expected < 85
        assert api.audit(api.Shot(target="Walker")).body_hidden == pytest.approx(expected, abs=4)


def test_an_ignored_collection_is_no_obstacle_whether_it_holds_the_instancer_or_what_is_instanced(statue):
    grass = collection_of("Grass", particles(), linked=False)
    assert (hidden_frames(), hidden_frames(ignore=[grass.name])) == ([1, 2, 3, 4, 5], [])
    assert hidden_frames(ignore=[collection_of("Lawn", bpy.data.objects["Emitter"]).name]) == []
    with pytest.raises(api.CameraiError, match=r"unknown collection 'gras'.*'Grass'"):
        hidden_frames(ignore=["gras"])


@pytest.mark.parametrize("refine", [True, False])
def test_glass_is_looked_through_and_never_entered(scene, hero, refine):
    """The hero walks in a glass corridor that is too tight to film in, and the camera starts inside a glass hall."""
    tube = cuboid("Tube", (-0.4, -9, -1), (0.4, 9, 1.9))
    hall = cuboid("Hall", (-2.5, -5, -1), (2.5, 2, 3))
    collection_of("Glass", tube, hall)
    report = api.bake(api.Shot(target="Hero", see_through=["Glass"], refine=refine))
    assert report.collisions == 0 and report.body_hidden == 0
    inside = (abs(poses_of(scene.camera, range(1, 49))[:, :3, 3] - (0, -1.5, 1)) < (2.5, 3.5, 2)).all(axis=1)
    assert inside.all() or not inside.any()
    assert [(row.collection.name, row.rule) for row in scene.camera.camerai.collections] == [("Glass", "see_through")]
    key(scene.camera, "location", [(0, 3.25 - step / 2, 1) for step in range(6)])
    assert api.audit(api.Shot(target="Hero", see_through=["Glass"])).collisions


def test_only_what_is_within_reach_is_gathered(hero):
    cuboid("Far", (500, 0, 0), (501, 1, 1))
    key(cuboid("Far Mover", (500, 0, 0), (501, 1, 1)), "location", [(0, 0, 0), (1, 0, 0)])
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=200, y_subdivisions=200, size=1000)
    triangles = {obstacle.name: len(obstacle.mesh.triangles) for obstacle in captured(hero).obstacles}
    assert triangles.keys() == {"Floor", "Grid"}
    assert 2 * (40 / 5) ** 2 < triangles["Grid"] < 2 * (70 / 5) ** 2


def test_an_audit_reaches_as_far_as_its_camera(scene, statue):
    scene.camera.location.y = -300
    cuboid("Hill", (-5, -200, -5), (5, -199, 5))
    assert hidden_frames() == [1, 2, 3, 4, 5]


def test_a_scene_of_many_objects_has_them_all_and_gets_them_back(scene, statue):
    scene.frame_end = 20
    stone = collection_of("Stone", cuboid("Stone", (2, 0, 0), (3, 1, 1)), linked=False)
    for _ in range(400):
        instance_of(stone).select_set(True)
    key(instanced(), "location", [(5, 0, 0), (5, 0, 0), (0, 0, 0), (5, 0, 0)])
    before = switches()
    assert (len(captured(statue).obstacles), hidden_frames(), switches()) == (401, [3], before)


def test_scattering_hair_stands_still(statue):
    particles()
    assert {obstacle.frames for obstacle in captured(statue).obstacles} == {1}


@pytest.mark.parametrize(
    ("limit", "most", "message"),
    [
        ("MOST_TRIANGLES", 500, r"more than 500 triangles within reach. The heaviest objects are 'Sphere' \(960\)"),
        ("MOST_INSTANCES", 1, "more than 1 objects and instances within reach"),
        ("MOST_POSES", 100, r"poses of moving things .* 'Extra .*ignore"),
    ],
)
def test_past_a_limit_the_heaviest_objects_are_named(hero, monkeypatch, limit, most, message):
    bpy.ops.mesh.primitive_uv_sphere_add(location=(5, 0, 1))
    walk(build_figure("Extra"), np.array([[3.0, 0, 0], [3, 4, 0]]), 24)
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(api.CameraiError, match=message):
        api.bake(api.Shot(target="Hero"))
    assert not bpy.data.cameras
