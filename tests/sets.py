"""Excerpts made of boxes, for the tests that need no Blender."""

from dataclasses import replace

import numpy as np
from camerai.camerai_addon.audit.footage import Footage
from camerai.camerai_addon.audit.judge import judge
from camerai.camerai_addon.geometry.arrays import blurred, length, resample
from camerai.camerai_addon.geometry.bounds import Bounds
from camerai.camerai_addon.geometry.lens import Lens
from camerai.camerai_addon.geometry.obstacles import Mesh, Obstacle, box_corners
from camerai.camerai_addon.geometry.pose import axes_of, banked_axes, yaw_matrices
from camerai.camerai_addon.geometry.rays.caster import Casters, RayCaster
from camerai.camerai_addon.geometry.rays.embree import EmbreeTree
from camerai.camerai_addon.goals.chase.policy import shipped_policy
from camerai.camerai_addon.goals.chase.proposer import Chase
from camerai.camerai_addon.goals.composition.objective import Objective
from camerai.camerai_addon.goals.composition.proposer import Composition
from camerai.camerai_addon.picture.corners import with_corners_unburied
from camerai.camerai_addon.plan.plan import plan
from camerai.camerai_addon.scene.excerpt import Excerpt
from camerai.camerai_addon.scene.subject import PARTS, Subject
from camerai.camerai_addon.shot.direction import Direction
from camerai.camerai_addon.shot.intent import resolve
from camerai.camerai_addon.shot.profile import Profile, constraints_from
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.support.progress import finish
from exact import ExactTree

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
    return Subject.of(name, corners, None, heading, number, present).with_parts(dict.fromkeys(PARTS[1:]))


def excerpt_of(feet, heading, *obstacles, fps=FPS):
    excerpt = Excerpt(1, fps, [person("Hero", feet, heading)], [FLOOR, *obstacles], np.eye(4), {"target": [0]})
    return with_corners_unburied(excerpt, caster(excerpt))


def joined_by(excerpt, role, *places, present=True):
    """The excerpt with more people, who stand at (x, y) places and share a role."""
    numbers = range(len(excerpt.subjects), len(excerpt.subjects) + len(places))
    feet, heading = standing(len(excerpt.times))
    people = [
        person(role, np.add(feet, [*place, 0]), heading, number, present)
        for number, place in zip(numbers, places, strict=True)
    ]
    excerpt = replace(excerpt, subjects=[*excerpt.subjects, *people], roles={**excerpt.roles, role: list(numbers)})
    return with_corners_unburied(excerpt, caster(excerpt))


def profile_of(*tables, **more):
    return Profile("Test", constraints_from(list(tables)), **more)


def caster(excerpt):
    """An exact caster, which stands in for the one on Blender's trees."""
    return RayCaster(excerpt.obstacles, ExactTree, excerpt.fps)


def casters(excerpt):
    """The exact one and the bulk one, as a bake has them."""
    return Casters(caster(excerpt), RayCaster(excerpt.obstacles, EmbreeTree, excerpt.fps))


def intent_for(
    excerpt, lens=24.0, keyed=None, pins=None, bounds=None, existing=None, free=None, mount="free", **settings
):
    """The intent of a shot with these settings. Pins, keys and bounds are in the excerpt's space."""
    count = len(excerpt.times)
    picture = Lens(Lens.widescreen(np.full(count, lens)).half_size, np.zeros((count, 2)))
    direction = Direction(picture, pins or {}, keyed or {}, bounds or Bounds())
    intent = resolve(Shot(mount=mount, **settings), excerpt, direction, excerpt.frames)
    return replace(intent, existing=existing, free=free)


def planned(excerpt, policy=None, **settings):
    return plan_of(excerpt, policy, **settings).track


def plan_of(excerpt, policy=None, is_rough=False, **settings):
    def proposer_for(excerpt, intent, rays):
        if intent.periods:
            return Composition(Objective(excerpt, intent, rays.bulk), intent, rays)
        return Chase(policy or shipped_policy(intent.refine), intent, rays)

    intent = replace(intent_for(excerpt, **settings), is_rough=is_rough)
    return finish(plan(excerpt, intent, casters(excerpt), proposer_for))


def judged(excerpt, eyes, aims, near=0.1, **settings):
    intent = intent_for(excerpt, **settings)
    axes = axes_of(aims) if aims.shape[1] == 2 else banked_axes(aims)
    clipping = np.tile([near, 1000], (len(eyes), 1))
    footage = Footage("Camera", eyes, axes, intent.lens, intent.lens.millimetres, clipping)
    objective = Objective(excerpt, intent, caster(excerpt)) if intent.periods else None
    return finish(judge(excerpt, intent, footage, casters(excerpt), objective)).report


def filmed(excerpt, **settings):
    """The track that is planned, and the report on it."""
    track = planned(excerpt, **settings)
    return track, judged(excerpt, track.eyes, track.poses[:, 3:], **settings)


def composed(excerpt, profile, **settings):
    return filmed(excerpt, profile=profile, **settings)
