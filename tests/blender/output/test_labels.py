"""Labels match the picture, or the export is refused."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from renders import composite, glow, glowing
from scenes import camera, cuboid, key

AUDIT = "audit scene.blend --target Hero --transforms t.json"


@pytest.fixture
def filmed(scene, small):
    scene.camera = camera("Camera", (0, 6, 1), (1.57, 0, 3.14))


@pytest.mark.parametrize(
    ("near", "far", "wall"),
    [(0.1, 2, False), (0.1, 6, False), (9, 100, False), (6, 100, False), (2, 100, True)],
    ids=["beyond the far plane", "cut by it", "before the near plane", "cut by that", "behind a wall that it cuts"],
)
def test_the_clipping_planes_cut_a_subject_as_they_do_in_cycles(scene, run, near, far, wall):
    subject = cuboid("Hero", (-1.5, -0.1, 0), (1.5, 0.1, 1.8))
    subject.rotation_euler.z = 0.8
    glow(subject)
    scene.camera = camera("Camera", (0, -6, 1))
    scene.frame_end = 1
    whole = glowing(128).sum()
    if wall:
        cuboid("Wall", (-3, -5, -1), (3, -4.9, 3))
    scene.camera.data.clip_start = near
    scene.camera.data.clip_end = far
    visible = glowing(128).sum()
    assert run("audit", "--target Hero --transforms t.json") == 0
    (label,) = json.loads(Path("t.json").read_bytes())["frames"][0]["subjects"]
    assert label["visible_share"] == pytest.approx(visible / whole, abs=0.03)
    assert (label["visible_box_2d"] is None) == (visible == 0)


def hold_out_its_collection(obj):
    group = bpy.data.collections.new("Masks")
    group.objects.link(obj)
    bpy.context.scene.collection.children.link(group)
    bpy.context.view_layer.layer_collection.children["Masks"].holdout = True


def instance_a_shadow_catcher(obj):
    source = obj.copy()
    source.parent = None
    source.is_shadow_catcher = True
    instancer = bpy.data.objects.new("Instancer", None)
    instancer.instance_type = "COLLECTION"
    instancer.instance_collection = bpy.data.collections.new("Catchers")
    instancer.instance_collection.objects.link(source)
    instancer.parent = obj.parent
    bpy.context.scene.collection.objects.link(instancer)
    bpy.data.objects.remove(obj)


def give_a_holdout_shader(obj):
    """To all but its top face, which the camera does not see."""
    material = obj.data.materials[0].copy()
    tree = material.node_tree
    reroute = tree.nodes.new("NodeReroute")
    tree.links.new(tree.nodes.new("ShaderNodeHoldout").outputs[0], reroute.inputs[0])
    tree.links.new(reroute.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    obj.data.materials.append(material)
    for face in obj.data.polygons:
        face.material_index = 0 if face.center.z == 2 else 1


MASKS = {
    "holdout shader": give_a_holdout_shader,
    "holdout": lambda obj: setattr(obj, "is_holdout", True),
    "holdout for a frame": lambda obj: key(obj, "is_holdout", [False, True, False]),
    "holdout collection": hold_out_its_collection,
    "shadow catcher": lambda obj: setattr(obj, "is_shadow_catcher", True),
    "instance of a shadow catcher": instance_a_shadow_catcher,
}


@pytest.fixture
def shield(scene):
    """The part of a glowing subject that covers half of its other part."""
    body = cuboid("Hero", (-1, 0, 0), (1, 0.1, 2))
    shield = cuboid("Shield", (0, -0.2, 0), (1.5, -0.1, 2))
    shield.parent = body
    glow(body)
    glow(shield)
    scene.camera = camera("Camera", (0, -6, 1))
    scene.frame_end = 3
    return shield


def light_at_each_frame(scene):
    light = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        light.append(glowing(128).sum())
    return np.array(light)


def labels_of_the_target():
    return [frame["subjects"][0] for frame in json.loads(Path("t.json").read_bytes())["frames"]]


@pytest.mark.parametrize("mask", MASKS)
def test_a_part_that_cycles_cuts_out_of_the_picture_is_not_visible_and_hides_the_rest(scene, shield, run, mask):
    whole = glowing(128).sum()
    MASKS[mask](shield)
    shares = light_at_each_frame(scene) / whole
    assert shares[1] < 0.5
    assert run("audit", "--target Hero --transforms t.json") == 0
    assert [label["visible_share"] for label in labels_of_the_target()] == pytest.approx(shares, abs=0.03)


def test_a_part_that_is_keyed_out_of_camera_rays_leaves_the_box(scene, shield, run):
    key(shield, "visible_camera", [True, False, True])
    scene.frame_set(2)
    columns = np.flatnonzero(glowing(128).max(axis=0) > 0.3)
    assert run("audit", "--target Hero --transforms t.json") == 0
    assert labels_of_the_target()[1]["visible_box_2d"][2] == pytest.approx(columns[-1] + 1, abs=1.5)


def test_workbench_knows_no_holdout_and_only_cycles_has_shadow_catchers(scene, shield, run):
    eevee = scene.render.engine
    shield.is_shadow_catcher = True
    shield.parent.is_holdout = True
    shares = {}
    for engine in ("BLENDER_WORKBENCH", eevee, "CYCLES"):
        bpy.context.scene.render.engine = engine
        assert run("audit", "--target Hero --transforms t.json") == 0
        shares[engine] = labels_of_the_target()[0]["visible_share"]
    assert shares == pytest.approx({"BLENDER_WORKBENCH": 1, eevee: 0.61, "CYCLES": 0}, abs=0.03)


def crop(scene):
    scene.render.use_border = scene.render.use_crop_to_border = True
    scene.render.border_min_x = 0.5


def film_in_stereo(scene):
    scene.render.use_multiview = True


def cover_with_a_strip(scene):
    editor = scene.sequence_editor_create()
    strips = editor.strips if bpy.app.version >= (4, 4) else editor.sequences
    strips.new_scene("Titles", bpy.data.scenes.new("Titles"), 1, 1)


@pytest.mark.parametrize(
    ("change", "cause"), [(crop, "a render region"), (film_in_stereo, "stereoscopy"), (cover_with_a_strip, "sequencer")]
)
def test_labels_are_refused_for_anything_but_the_cameras_whole_view(scene, filmed, save, refused, change, cause):
    change(scene)
    save()
    assert cause in refused(AUDIT)
    assert cause in refused("bake scene.blend --target Hero --output out.blend --transforms t.json")


@pytest.mark.parametrize(("kind", "name"), [("Translate", "Translate"), ("Lensdist", "Lens"), ("Group", "Flip")])
def test_labels_are_refused_where_the_compositor_moves_the_picture(scene, filmed, save, refused, kind, name):
    node = composite(scene, f"CompositorNode{kind}")
    if kind == "Lensdist":
        next(socket for socket in node.inputs if socket.name.startswith("Distort")).default_value = 0.2
    save()
    assert f"the compositor's node '{name}" in refused(AUDIT)
    assert "compositor" in refused("bake scene.blend --target Hero --render frames --transforms t.json")


def test_a_compositor_that_leaves_the_picture_in_place_is_no_hindrance(scene, filmed, run):
    translate = composite(scene, "CompositorNodeTranslate")
    translate.mute = True
    translate.id_data.nodes.new("CompositorNodeFlip")  # linked to nothing
    assert run("audit", "--target Hero --transforms t.json") == 0


def test_nor_is_dispersion_alone_or_a_vignette(scene, filmed, run):
    fringes = composite(scene, "CompositorNodeLensdist")
    fringes.inputs["Dispersion"].default_value = 0.01
    tree = fringes.id_data
    mask = tree.nodes.new("CompositorNodeScale")
    tree.links.new(tree.nodes["Render Layers"].outputs["Image"], mask.inputs["Image"])
    tree.links.new(mask.outputs[0], fringes.inputs["Dispersion"])
    assert run("audit", "--target Hero --transforms t.json") == 0


def test_nor_is_one_that_a_preview_leaves_out(scene, filmed, run):
    composite(scene, "CompositorNodeTranslate")
    assert run("bake", "--target Hero --quality draft --preview --render frames --transforms t.json") == 0


def test_labels_are_refused_for_the_picture_of_another_scene(scene, filmed, save, refused):
    composite(scene, "CompositorNodeInvert").id_data.nodes["Render Layers"].scene = bpy.data.scenes.new("Other")
    save()
    assert "not made from this scene's render" in refused(AUDIT)


def test_labels_are_refused_for_a_view_layer_that_is_not_rendered(scene, filmed, save, refused):
    bpy.context.view_layer.use = False
    scene.view_layers.new("Background")
    save()
    assert "which is not rendered" in refused(AUDIT)
