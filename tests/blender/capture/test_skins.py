"""A skinned subject is measured from its bones, and agrees with the meshes that Blender evaluates."""

import bpy
import numpy as np
import pytest
from camerai.camerai_addon.blender.capture.skin import Tracer
from camerai.camerai_addon.blender.data.meshes import read_vertices
from camerai.camerai_addon.geometry.arrays import transform
from scenes import captured, key, walker


@pytest.fixture
def rig():
    """Each vertex of its coat follows two bones, with weights that do not add up to 1."""
    rig = walker()
    coat = bpy.data.objects["Walker Coat"]
    blend = coat.vertex_groups.new(name="thigh.L")
    for vertex in coat.data.vertices:
        blend.add([vertex.index], 0.3 * (vertex.co.x > 0), "REPLACE")
    key(rig.pose.bones["head"], "scale", [(1, 1 + frame / 48, 1) for frame in range(48)])
    return rig


@pytest.fixture
def traced(monkeypatch):
    """Has the skins that Blender had to bend, for each frame at which a subject's meshes were read."""
    frames = []
    record = Tracer.record

    def counted(tracer, graph):
        frames.append([skin.name for skin in bpy.data.objects["Walker"].children if skin.visible_get()])
        record(tracer, graph)

    monkeypatch.setattr(Tracer, "record", counted)
    return frames


def worst_miss(rig):
    """How far the captured box is from that of the evaluated meshes, in metres. The rig faces along an axis."""
    excerpt = captured(rig)
    boxes = transform(excerpt.to_world, excerpt.target.box)
    misses = []
    for frame in range(1, 49, 5):
        bpy.context.scene.frame_set(frame)
        meshes = [child.evaluated_get(bpy.context.evaluated_depsgraph_get()) for child in rig.children]
        points = np.vstack([transform(np.array(mesh.matrix_world), read_vertices(mesh.data)) for mesh in meshes])
        box = boxes[frame - 1]
        misses += [abs(box.min(axis=0) - points.min(axis=0)), abs(box.max(axis=0) - points.max(axis=0))]
    return np.max(misses)


@pytest.mark.parametrize("levels", [0, 2])
def test_bones_alone_give_the_box_whatever_the_subdivision(rig, traced, levels):
    for skin in rig.children:
        smooth = skin.modifiers.new("Smooth", "SUBSURF")
        smooth.levels = smooth.render_levels = levels
    assert worst_miss(rig) < 0.01
    assert traced == []
    assert [skin.modifiers["Smooth"].levels for skin in rig.children] == [levels] * 4


def animate_a_shape(skin, metres):
    skin.shape_key_add()
    shape = skin.shape_key_add()
    for point in shape.data:
        point.co.x += metres
    key(shape, "value", np.linspace(0, 1, 48))


def test_a_slight_shape_key_needs_no_meshes(rig, traced):
    animate_a_shape(bpy.data.objects["Walker Coat"], 0.005)
    assert worst_miss(rig) < 0.01
    assert traced == []


@pytest.mark.parametrize("cause", ["shape key", "modifier", "own keys", "masked armature"])
def test_what_bones_cannot_tell_is_read_from_the_meshes(rig, cause):
    for skin in rig.children:
        if cause == "shape key":
            animate_a_shape(skin, 0.5)
        elif cause == "modifier":
            skin.modifiers.new("Wave", "WAVE").height = 1
        elif cause == "own keys":
            key(skin, "location", [(frame / 48, 0, 0) for frame in range(48)])
        else:
            skin.modifiers["Armature"].vertex_group = skin.vertex_groups[0].name
    assert worst_miss(rig) < 0.001


def test_a_piece_that_bones_cannot_tell_is_read_without_the_rest_of_the_body(rig, traced):
    animate_a_shape(bpy.data.objects["Walker Coat"], 0.5)
    assert worst_miss(rig) < 0.01
    assert traced == [["Walker Coat"]] * 48


@pytest.mark.parametrize("metres", [0, 0.5])
def test_spots_stay_on_the_parts_that_they_measure(rig, metres):
    animate_a_shape(bpy.data.objects["Walker Hair"], metres)
    excerpt = captured(rig, profile="close_up")
    for subject in (excerpt.target, *excerpt.target.parts.values()):
        frames = np.arange(48)[:, None]
        assert subject.gap(subject.spots[:, :, 0], frames).max() < 0.01
