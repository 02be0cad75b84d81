"""One suite for both of the add-on's ray casters, and for the one that stands in for Blender's in the core tests."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.capture.trees import BlenderTree
from camerai.camerai_addon.geometry.obstacles import Mesh, Obstacle
from camerai.camerai_addon.geometry.pose import yaw_matrices
from camerai.camerai_addon.geometry.rays.caster import RayCaster
from camerai.camerai_addon.geometry.rays.embree import EmbreeTree
from camerai.camerai_addon.geometry.rays.tree import MISS
from exact import ExactTree
from sets import box

EAST = np.array([1.0, 0, 0])
ORIGIN = np.zeros(3)
WALL = box("Wall", (3, -5, -5), (4, 5, 5))

on_every_tree = pytest.mark.parametrize("tree", [BlenderTree, EmbreeTree, ExactTree])


@on_every_tree
def test_a_ray_stops_at_the_first_surface_or_at_its_reach(tree):
    rays = RayCaster([box("Far", (8, -5, -5), (9, 5, 5)), WALL], tree)
    hits = rays.cast(ORIGIN, np.array([EAST, EAST, -EAST]), np.array([20, 2, 7]))
    assert hits.distance == pytest.approx([3, 2, 7])
    assert (rays.name_of(hits.face[0]), *hits.face[1:]) == ("Wall", MISS, MISS)


@on_every_tree
def test_surfaces_block_from_behind_too(tree):
    assert RayCaster([WALL], tree).cast(3.25 * EAST, EAST, 9).distance == pytest.approx(0.75)


@on_every_tree
def test_clearance_gives_the_gap_and_the_way_out(tree):
    gaps = RayCaster([WALL], tree).clearance(np.array([2.7 * EAST, ORIGIN]), 1.0)
    assert gaps.distance == pytest.approx([0.3, 1], abs=1e-5)
    assert gaps.away == pytest.approx(np.array([-EAST, ORIGIN]), abs=1e-5)


@on_every_tree
def test_a_mover_counts_where_it_is_at_each_time(tree):
    door = box("Door", (1, -1, -1), (1.1, 1, 1), [(0, 9, 0), (0, 0, 0), (1, 0, 0)])
    rays = RayCaster([door, WALL], tree, fps=10)
    times = np.array([0, 0.1, 0.2, 5])
    hits = rays.cast(np.zeros((4, 3)), EAST, 9, times)
    assert hits.distance == pytest.approx([3, 1, 2, 2])
    assert [rays.name_of(face) for face in hits.face[:2]] == ["Wall", "Door"]
    assert rays.clearance(np.zeros((4, 3)), 2.5, times).distance == pytest.approx([2.5, 1, 2, 2], abs=1e-5)


@on_every_tree
@pytest.mark.parametrize("shifts", [[(0, 0, 0)], [(0, 0, 0), (0, 9, 0)]], ids=["still", "moving"])
def test_a_ray_passes_the_body_of_its_own_subject_and_no_other(tree, shifts):
    rays = RayCaster([replace(box("Hero", (1, -1, -1), (2, 1, 1), shifts), subject=1), WALL], tree)
    hits = rays.cast(np.zeros((3, 3)), EAST, np.array([9, 1.5, 9]), past=np.array([1, 1, 2]))
    assert hits.distance == pytest.approx([3, 1.5, 1])
    assert (rays.name_of(hits.face[0]), hits.face[1], rays.name_of(hits.face[2])) == ("Wall", MISS, "Hero")


@on_every_tree
def test_a_surface_that_touches_a_subjects_body_is_not_passed_with_it(tree):
    rays = RayCaster([replace(box("Hero", (1, -1, -1), (2.9999, 1, 1)), subject=1), WALL], tree)
    assert rays.cast(ORIGIN, EAST, 3.5, past=1).distance == pytest.approx(3)


@on_every_tree
def test_a_stretched_or_vanished_mover_gives_true_distances(tree):
    cube = box("", (1, -1, -1), (2, 1, 1)).mesh
    rays = RayCaster([Obstacle("Beam", cube, np.array([np.diag([3, 0.5, 1, 1]), np.diag([0, 0, 0, 1.0])]))], tree)
    assert rays.cast(np.array([-EAST, -EAST]), EAST, 9, np.array([0, 1])).distance == pytest.approx([4, 9])
    assert rays.clearance(np.array([[4, 0.8, 0], [0, 0.1, 0]]), 1.0, np.array([0, 1])).distance == pytest.approx(
        [0.3, 1]
    )


@on_every_tree
def test_instances_in_their_own_trees_answer_as_copies_in_one_tree_do(tree, monkeypatch):
    rng = np.random.default_rng(0)
    cube = Mesh(WALL.mesh.vertices, WALL.mesh.triangles)
    matrices = np.tile(np.eye(4), (300, 1, 1, 1))
    matrices[:, 0, :3, :3] = yaw_matrices(rng.uniform(0, 6, 300)) * rng.uniform(0.05, 0.2, (300, 1, 1))
    matrices[:, 0, :3, 3] = rng.uniform(-9, 9, (300, 3))
    forest = [Obstacle(str(number), cube, matrix) for number, matrix in enumerate(matrices)]
    starts, ends = rng.uniform(-9, 9, (2, 2000, 3))
    copied = RayCaster(forest, tree)
    monkeypatch.setattr("camerai.camerai_addon.geometry.rays.caster._COPIED", 0)
    ours, theirs = (rays.between(starts, ends) for rays in (RayCaster(forest, tree), copied))
    assert ours.distance == pytest.approx(theirs.distance, abs=1e-3)
    assert 0.2 < (theirs.face != MISS).mean() < 0.9
    if tree is BlenderTree:
        gaps = [rays.clearance(starts, 1.0).distance for rays in (RayCaster(forest, tree), copied)]
        assert gaps[0] == pytest.approx(gaps[1], abs=1e-3)


@on_every_tree
@pytest.mark.parametrize("shifts", [[(0, 0, 0)], [(0, 0, 0), (0, 9, 0)]], ids=["still", "moving"])
def test_glass_stops_a_move_and_not_a_look(tree, shifts):
    rays = RayCaster([replace(box("Pane", (1, -1, -1), (1.1, 1, 1), shifts), is_glass=True), WALL], tree)
    assert (rays.cast(ORIGIN, EAST, 9).distance, rays.cast(ORIGIN, EAST, 9, past=0).distance) == pytest.approx((1, 3))


@on_every_tree
def test_an_empty_set_and_an_empty_batch_are_answered(tree):
    assert not RayCaster([], tree).blocked(ORIGIN, EAST)
    assert RayCaster([WALL], tree).blocked(np.empty((0, 3)), EAST).shape == (0,)


def test_without_embree_the_exact_caster_does_everything(hero, monkeypatch):
    monkeypatch.setitem(sys.modules, "camerai.camerai_addon.geometry.rays.embree", None)
    report = api.bake(api.Shot(target="Hero"))
    assert (report.fully_in_view, report.collisions) == (100, 0)


def test_the_exact_stand_in_agrees_with_blender_among_thin_and_tilted_things():
    rng = np.random.default_rng(0)
    splinters = Mesh(rng.normal(size=(90, 3)), np.arange(90).reshape(30, 3))
    ours, blenders = (RayCaster([Obstacle.still("Splinters", splinters)], tree) for tree in (ExactTree, BlenderTree))
    starts, ends = rng.normal(size=(2, 500, 3))
    assert ours.between(starts, ends).distance == pytest.approx(blenders.between(starts, ends).distance, abs=1e-4)
    assert ours.clearance(starts, 0.5).distance == pytest.approx(blenders.clearance(starts, 0.5).distance, abs=1e-4)
