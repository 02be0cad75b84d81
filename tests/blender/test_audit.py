import bpy
import pytest
from camerai import api
from scenes import camera, cuboid, key


@pytest.fixture
def watcher(scene, hero):
    """A camera ten metres south, kept on the hero by a constraint."""
    scene.camera = camera("Watcher", (0, -12, 1), rotation=(0, 0, 0))
    scene.camera.constraints.new("TRACK_TO").target = hero
    return scene.camera


def test_constraints_and_an_animated_lens_are_read_as_blender_evaluates_them(watcher):
    key(watcher.data, "lens", [30] * 36 + [200] * 12)
    report = api.audit(api.Shot(target="Hero"))
    assert report.fully_in_view == 75
    assert [(problem.first, problem.last) for problem in report.problems] == [(37, 48)]


def test_without_a_name_the_audit_follows_the_markers(scene, watcher):
    scene.timeline_markers.new("A", frame=1).camera = watcher
    scene.timeline_markers.new("B", frame=25).camera = camera("Away", (0, 5, 1))
    report = api.audit(api.Shot(target="Hero"))
    assert (report.camera, report.fully_in_view, report.cuts, report.acceleration) == ("Watcher, Away", 50, (25,), 0)
    assert api.audit(api.Shot(target="Hero", camera="Watcher")).fully_in_view == 100


def test_a_click_in_the_panels_list_goes_to_the_frame(scene, watcher):
    key(cuboid("Van", (-2, -8, 0), (2, -7, 3)), "location", [(20, 0, 0)] * 29 + [(0, 0, 0)])
    assert bpy.ops.camerai.audit() == {"FINISHED"}
    assert [line.name for line in watcher.camerai.problems] == ["frames 30–48: hidden by Van"]
    watcher.camerai.problem = 0
    assert scene.frame_current == 30


def test_an_orthographic_camera_is_refused(watcher):
    watcher.data.type = "ORTHO"
    with pytest.raises(api.CameraiError, match="not a perspective camera"):
        api.audit(api.Shot(target="Hero"))
