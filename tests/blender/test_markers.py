"""Markers are read and written as Blender reads them, and a camera can be cut back to."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.basis import why_stale
from camerai.camerai_addon.blender.camera.markers import cut_to, frame_of, marked_shots, possible_cut
from camerai.camerai_addon.blender.capture.zones import events_of, starts_of
from scenes import camera, hero_on_a_floor, keys_of

STRETCHES = [(100, 100), (100, 200), (100, 300), (200, 100), (70, 100), (10, 49)]


def stretch(old, new):
    bpy.context.scene.render.frame_map_old = old
    bpy.context.scene.render.frame_map_new = new


def mark(name, frame):
    marker = bpy.context.scene.timeline_markers.new(name, frame=frame)
    marker.camera = bpy.data.objects.get(name) or camera(name, (0, -5, 1))
    return marker


def played(frames):
    """The name of the camera that Blender itself shows at each frame."""
    scene = bpy.context.scene
    names = []
    for frame in frames:
        scene.frame_set(frame)
        names.append(scene.camera.name)
    return "".join(names)


def bake(name, frames=None, **settings):
    return api.bake(api.Shot(target="Hero", camera=name, frames=frames, quality="draft", **settings))


def keyed_frames(name):
    return np.array(keys_of(bpy.data.objects[name])["location", 0])[:, 0]


@pytest.mark.parametrize("stretching", STRETCHES)
def test_the_marked_shots_are_those_that_blender_plays(stretching):
    scene = bpy.context.scene
    scene.frame_end = 120
    stretch(*stretching)
    for name, frame in zip("ABCDEAF", [3, 9, 9, 10, 14, 21, 3], strict=True):
        mark(name, frame)
    bpy.data.objects["E"].hide_render = True
    listed = "".join(shot.camera.name * len(shot.frames) for shot in marked_shots(scene))
    assert listed == played(range(1, 121))


@pytest.mark.parametrize("stretching", STRETCHES)
@pytest.mark.parametrize("frame", [-7, 20, 21, 49])
def test_a_cut_falls_on_the_nearest_frame_that_a_marker_can_cut_at(stretching, frame):
    scene = bpy.context.scene
    stretch(*stretching)
    mark("A", -100)
    cut = possible_cut(scene, frame)
    cut_to(scene, camera("B", (0, 0, 0)), cut)
    assert played([cut - 1, cut]) == "AB"
    assert frame_of(scene, scene.timeline_markers["B"]) == cut
    assert abs(cut - frame) <= np.ceil(stretching[1] / stretching[0]) / 2


def test_a_cut_takes_over_the_marker_that_counts_and_moves_no_other():
    scene = bpy.context.scene
    for name, frame in [("A", 1), ("B", 5), ("C", 8), ("D", 8)]:
        mark(name, frame)
    cut_to(scene, bpy.data.objects["A"], 8)
    assert played(range(1, 10)) == "AAAABBBAA"
    assert [marker.name for marker in scene.timeline_markers] == ["A", "B", "A", "D"]


def test_zones_and_events_start_where_a_camera_marker_would_cut():
    scene = bpy.context.scene
    stretch(100, 200)
    scene.timeline_markers.new("Fight", frame=10)
    scene.timeline_markers.new("event: jump", frame=15)
    assert starts_of(scene) == [(20, "Fight")]
    assert np.flatnonzero(events_of(scene, api.Shot(), range(100))["jump"]).tolist() == [30]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 1, 2, 2)])
def test_binding_cuts_back_to_a_camera_and_keeps_its_other_shot(order):
    hero_on_a_floor()
    shots = [("A", (1, 16)), ("B", (17, 32)), ("A", (33, 48))]
    for index in order:
        report = bake(*shots[index], bind=True, spare=2)
    own = bpy.data.objects["A"]
    assert played(range(1, 49)) == "A" * 16 + "B" * 16 + "A" * 16
    assert keyed_frames("A")[[0, -1]].tolist() == [-1, 50]
    assert (own.camerai.frame_start, own.camerai.frame_end) == (1, 48)
    assert not why_stale(bpy.context.scene, own)
    assert not any("arker" in note for note in report.notes)


def test_binding_still_moves_a_marker_where_no_other_lies_between():
    hero_on_a_floor()
    bake("A", (1, 16), bind=True)
    bake("B", (33, 48), bind=True)
    bake("B", (17, 24), bind=True)
    assert [(marker.name, marker.frame) for marker in bpy.context.scene.timeline_markers] == [("A", 1), ("B", 17)]


def test_the_button_cuts_back_and_the_next_bake_covers_both_shots():
    scene = bpy.context.scene
    hero_on_a_floor()
    bake("A", (1, 16), bind=True)
    bake("B", (17, 48), bind=True)
    own = scene.camerai.camera = bpy.data.objects["A"]
    scene.frame_set(33)
    bpy.ops.camerai.cut_to_shot()
    with pytest.raises(RuntimeError, match="already"):
        bpy.ops.camerai.cut_to_shot()
    assert played(range(1, 49)) == "A" * 16 + "B" * 16 + "A" * 16
    assert why_stale(scene, own)
    bpy.ops.camerai.rebake_all()
    assert not why_stale(scene, own)
    assert "Markers show A from frame 33 to 48, which is beyond its bake." in bake("A", (1, 16)).notes


def test_add_shot_cuts_at_the_current_frame_under_time_stretching():
    hero_on_a_floor()
    stretch(100, 200)
    bake("A")
    bpy.context.scene.frame_set(20)
    bpy.ops.camerai.add_shot()
    assert played([1, 19, 20]) == "AAShot 2"
