"""A camera whose switch for renders has keys is in the cut just where playback shows it, wherever the playhead is."""

import json
from pathlib import Path

import numpy as np
import pytest
from camerai.camerai_addon.blender.camera.markers import marked_shots
from edits import rows_in
from films import aimed, cut_by_hand, marked
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from renders import glow, pixels_of
from scenes import cuboid, key


@pytest.mark.parametrize("playhead", [1, 5])
def test_an_export_and_its_render_cut_as_playback_does(scene, small, run, playhead):
    scene.frame_end = 7
    glow(cuboid("Screen", (-50, 20, 0), (50, 21, 50)))
    second = aimed("B", (0, 10, 9), (0, 20, 19))  # which sees only the screen
    cut_by_hand((1, aimed("A", (0, 5, 5), (0, 0, 25))), (2, second))
    key(second, "hide_render", [True, True, True, False, False, True])
    scene.frame_set(playhead)
    assert run("export", "--edit cut.csv --render frames") == 0
    shots = [(int(row["first"]), int(row["last"]), row["camera"]) for row in rows_in("cut.csv")]
    assert shots == [(1, 3, "A"), (4, 5, "B"), (6, 7, "A")]
    covered = [pixels_of(path).max(axis=-1).mean() > 0.3 for path in sorted(Path("frames").absolute().iterdir())]
    assert np.flatnonzero(covered).tolist() == [3, 4]


def test_exported_poses_are_those_of_the_camera_that_playback_shows(scene, small, run):
    second = aimed("B", (0, 10, 9), (0, 0, 1))
    cut_by_hand((1, aimed("A", (0, 5, 5), (0, 0, 1))), (2, second))
    key(second, "hide_render", [True, True, False])
    scene.frame_set(1)
    assert run("audit", "--target Hero --transforms poses.json") == 0
    frames = json.loads(Path("poses.json").read_text())["frames"]
    assert [round(frame["transform_matrix"][2][3]) for frame in frames] == [5, 5, 9, 9]


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(-2, 14), st.lists(st.booleans(), min_size=1, max_size=12)), max_size=4))
def test_the_shots_are_those_that_blender_plays(scene, switched):
    scene.frame_end = 12
    scene.timeline_markers.clear()
    cut_by_hand((6, aimed("Always", (0, 5, 5), (0, 0, 1))))
    for frame, states in switched:
        camera = aimed("Sometimes", (0, 5, 5), (0, 0, 1))
        key(camera, "hide_render", states)
        cut_by_hand((frame, camera))
    found = [shot.camera.name for frame in range(1, 13) for shot in marked_shots(scene) if frame in shot.frames]
    assert found == [shot.camera for shot in marked() for _ in range(shot.first, shot.last + 1)]
