import numpy as np
import pytest
from camerai.camerai_addon.geometry.arrays import blurred, resample, runs
from camerai.camerai_addon.geometry.curves import stiff_curve
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.obstacles import Mesh
from camerai.camerai_addon.geometry.pose import aim_along, axes_of, quaternion_matrices
from camerai.camerai_addon.geometry.rays.caster import RayCaster
from camerai.camerai_addon.geometry.rays.embree import EmbreeTree
from camerai.camerai_addon.geometry.rays.walls import slide
from camerai.camerai_addon.scene.excerpt import teleports
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from sets import box, excerpt_of, standing

seeds = st.integers(0, 2**32 - 1)
ROOM = RayCaster([box("Room", (-2, -2, -2), (2, 2, 2))], EmbreeTree)


@given(st.floats(-3.1, 3.1), st.floats(-1.5, 1.5))
def test_camera_axes_are_level_and_look_along_their_aim(yaw, pitch):
    right, up, forward = axes_of(np.array([yaw, pitch]))
    assert right[2] == 0
    assert np.cross(right, forward) == pytest.approx(up)
    assert aim_along(forward) == pytest.approx([yaw, pitch])


def test_quaternions_turn_as_scipy_says():
    turns = Rotation.random(5, rng=0)
    assert quaternion_matrices(turns.as_quat(scalar_first=True)) == pytest.approx(turns.as_matrix())


def test_the_papers_lens_sees_45_degrees_up_and_nothing_behind():
    points = np.array([[0, 0.99, 1], [0, 1.01, 1], [0, 0, -1], [1.77, 0, 1], [1.79, 0, 1]])
    assert Lens.widescreen(10.125).frames(points).tolist() == [True, False, False, True, False]


def test_a_blur_keeps_a_steady_drift_to_its_very_ends():
    line = np.outer(np.arange(20.0), [1, -2])
    assert blurred(line, 9) == pytest.approx(line)


def test_resampling_interpolates_and_holds_the_ends():
    assert resample(np.array([0.0, 10]), np.array([1.0, 2]), np.array([0, 1.25, 3])).tolist() == [0, 2.5, 10]


def test_runs_include_those_at_the_ends():
    assert runs(np.array([1, 1, 0, 1, 0, 1], bool)) == [(0, 2), (3, 4), (5, 6)]


def test_welding_joins_equal_vertices_and_keeps_every_triangle():
    cube = box("", (0, 0, 0), (1, 1, 1)).mesh
    loose = cube.vertices[cube.triangles]
    welded = Mesh(loose.reshape(-1, 3), np.arange(36).reshape(-1, 3)).welded()
    assert len(welded.vertices) == 8
    assert np.array_equal(welded.vertices[welded.triangles], loose)


def test_a_ball_slides_along_the_wall_that_it_meets():
    end = slide(ROOM, np.array([[1.5, 0, 0]]), np.array([[2.5, 1, 0]]), 0.25)
    assert end[0] == pytest.approx([1.75, 1, 0], abs=0.01)


@given(seeds)
def test_a_sliding_ball_never_leaves_a_closed_room(seed):
    rng = np.random.default_rng(seed)
    balls = np.zeros((50, 3))
    for _ in range(10):
        balls = slide(ROOM, balls, balls + rng.normal(size=balls.shape) * 2, 0.25)
        assert abs(balls).max() < 1.8


def test_feet_are_drawn_five_centimetres_out_of_the_floor_and_the_head_is_left():
    corners = excerpt_of(*standing(1)).target.corners[0]
    assert np.linalg.norm(corners[0] - [-0.3, -0.3, 0]) == pytest.approx(0.05, abs=1e-4)
    assert corners[7] == pytest.approx([0.3, 0.3, 1.8], abs=1e-4)


@given(seeds, st.integers(3, 30))
def test_a_stiff_curve_is_the_least_squares_answer(seed, count):
    rng = np.random.default_rng(seed)
    wanted = rng.normal(size=count)
    weights = rng.uniform(0.1, 5, count)
    drag = rng.uniform(0, 5, count - 1)
    steps = np.diff(np.eye(count), axis=0)
    bends = np.diff(np.eye(count), 2, axis=0)
    system = np.diag(weights) + steps.T @ np.diag(drag) @ steps + 7 * bends.T @ bends
    assert stiff_curve(wanted, weights, 7, drag) == pytest.approx(np.linalg.solve(system, weights * wanted))


@pytest.mark.parametrize(
    ("places", "cuts"),
    [([0, 0.1, 50, 50.1], (2,)), ([0, 50], (1,)), ([0, 8, 16, 24], ()), ([0, 0, 50, 100, 100], (2, 3)), ([0], ())],
)
def test_a_sudden_jump_is_a_cut_and_mere_speed_is_not(places, cuts):
    assert teleports(np.outer(places, [1.0, 0, 0])) == cuts
