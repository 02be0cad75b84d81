"""Labels match the picture, or the export is refused."""

import json
from pathlib import Path

import bpy
import pytest
from renders import composite, glow, glowing
from scenes import camera, cuboid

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
