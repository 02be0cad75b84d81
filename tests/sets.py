"""Takes made of boxes, for the tests that need no Blender."""

from dataclasses import replace

import numpy as np
from camerai.camerai_addon.audit.footage import Footage
from camerai.camerai_addon.audit.judge import judge
from camerai.camerai_addon.chase.policy import Policy
from camerai.camerai_addon.composition.objective import Objective
from camerai.camerai_addon.composition.profile import Profile, constraints_from
from camerai.camerai_addon.geometry.arrays import blurred, length, resample
from camerai.camerai_addon.geometry.embree import EmbreeTree
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.obstacles import Mesh, Obstacle, box_corners
from camerai.camerai_addon.geometry.pose import axes_of, banked_axes, yaw_matrices
from camerai.camerai_addon.geometry.rays import RayCaster
from camerai.camerai_addon.pipeline import plan
from camerai.camerai_addon.progress import finish
from camerai.camerai_addon.shot import Shot
from camerai.camerai_addon.subject import Subject
from camerai.camerai_addon.take import Take

FPS = 24
HALF_PERSON = np.array([0.3, 0.3, 0.9])


def box(name, low, high, shifts=((0, 0, 0),)):
    """An obstacle, which moves if it has a shift for each frame."""
    matrices = np.tile(np.eye(4), (len(shifts), 1, 1))
    matrices[:, :3, 3] = shifts
    return Obstacle(name, Mesh.box(np.array(low, float), np.array(high, float)), matrices)


FLOOR = box("Floor", (-200, -200, -1), (200, 200, 0))


def stroll(waypoints, speed=1.4, fps=FPS):
    """Foot positions and headings along a line of (x, y) points."""
    points = np.pad(np.array(waypoints, float), [(0, 0), (0, 1)])
    along = np.append(0, length(np.diff(points, axis=0)).cumsum())
    feet = blurred(resample(points, along, np.arange(0, along[-1], speed / fps)), fps / 8)
    steps = np.gradient(feet, axis=0)
    return feet, np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))


def standing(frames):
    return np.zeros((frames, 3)), np.zeros(frames)


def person(name, feet, heading, number=0, present=True):
    centres = np.add(feet, [0, 0, 0.9])
    corners = centres[:, None] + box_corners(-HALF_PERSON, HALF_PERSON) @ yaw_matrices(-heading)
    return Subject.of(name, corners, None, heading, number, present)


def take_of(feet, heading, *obstacles, millimetres=24.0, fps=FPS):
    lens = Lens(Lens.widescreen(np.full(len(feet), millimetres)).half_size, np.zeros((len(feet), 2)))
    take = Take(1, fps, [person("Hero", feet, heading)], lens, [FLOOR, *obstacles], np.eye(4), {"target": [0]})
    return take.unburied(caster(take))


def joined_by(take, role, *places, present=True):
    """The take with more people, who stand at (x, y) places and share a role."""
    numbers, (feet, heading) = range(len(take.subjects), len(take.subjects) + len(places)), standing(len(take.times))
    people = [
        person(role, np.add(feet, [*place, 0]), heading, number, present)
        for number, place in zip(numbers, places, strict=True)
    ]
    take = replace(take, subjects=[*take.subjects, *people], roles={**take.roles, role: list(numbers)})
    return take.unburied(caster(take))


def profile_of(*tables, **more):
    return Profile("Test", constraints_from(list(tables)), **more)


def caster(take):
    return RayCaster(take.obstacles, EmbreeTree, take.fps)


def planned(take, **settings):
    return finish(plan(take, Shot(**settings), *[caster(take)] * 2, Policy()))


def judged(take, eyes, aims, near=0.1, objective=None):
    clipping = np.tile([near, 1000], (len(eyes), 1))
    footage = Footage(
        "Camera",
        eyes,
        axes_of(aims) if aims.shape[1] == 2 else banked_axes(aims),
        take.lens,
        take.lens.millimetres,
        clipping,
    )
    return finish(judge(take, footage, *[caster(take)] * 2, objective)).report


def composed(take, profile, **settings):
    shot = Shot(profile=profile, **settings)
    objective = Objective(take, shot.profile, shot.zones, shot.zone_delay)
    track = finish(plan(take, shot, *[caster(take)] * 2, objective))
    return track, judged(take, track.eyes, track.poses[:, 3:], objective=objective)


def filmed(take, **settings):
    track = planned(take, **settings)
    return track, judged(take, track.eyes, track.poses[:, 3:])
