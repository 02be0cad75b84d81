"""Steps through the timeline once, and turns the scene into a take."""

import bpy
import numpy as np

from ..errors import CameraiError
from ..geometry.arrays import Floats, blurred, length, transform
from ..geometry.pose import yaw_matrices
from ..progress import Work
from ..shot import Shot
from ..take import PERSON, Subject, Take, between_cuts, teleports
from .body import BodyRecorder
from .character import Character
from .facing import headings
from .optics import OpticsReader, lens_of
from .pieces import find_pieces
from .scenery import SceneryRecorder
from .timeline import frame_range, frame_rate, go_to_start, rendered_objects, visiting

_HIP_SWAY = 0.3  # seconds over which a rig's heading is smoothed, since hips swing with each step


def capture(character: Character, shot: Shot, optics_now: OpticsReader) -> Work[Take]:
    """`optics_now` is called once at each frame, and gives the camera's settings there."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    frames, fps, optics = frame_range(scene, shot.frames), frame_rate(scene), []
    with visiting(scene, layer):
        if character.root.name not in layer.objects:
            raise CameraiError(f"{character.root.name!r} is in a collection that is excluded from the view layer")
        changing, graph = go_to_start(scene, frames[0]), bpy.context.evaluated_depsgraph_get()
        pieces = find_pieces(graph, rendered_objects(layer))
        body = BodyRecorder(character, [one for one in pieces if one.owner in character.parts], changing, shot.forward)
        scenery = SceneryRecorder(graph, [one for one in pieces if one.owner not in character.parts], changing)
        for done, frame in enumerate(frames):
            scene.frame_set(frame)
            body.record(graph)
            scenery.record(graph)
            optics.append(optics_now(graph))
            yield done / len(frames)

    corners, heading = body.corners(shot.size), headings(body.fronts())
    to_world = _take_space(character.root.name, corners, heading[0])
    from_world = np.linalg.inv(to_world)
    corners, heading = transform(from_world, corners), heading - heading[0]
    centres = corners.mean(axis=1)
    if body.faces_by_hips:
        parts = between_cuts(teleports(centres), len(frames))
        heading = np.concatenate([blurred(heading[part], _HIP_SWAY * fps) for part in parts])
    target = Subject(character.root.name, _from_back_to_front(corners, heading), centres, heading)
    return Take(frames[0], fps, target, lens_of(optics, scene), scenery.obstacles(from_world), to_world)


def _take_space(name: str, corners: Floats, heading: float) -> Floats:
    unit = np.median(length(corners[:, [1, 2, 4]] - corners[:, :1]).max(axis=1)) / PERSON
    if not (np.isfinite(corners).all() and unit > 0):
        raise CameraiError(f"{name!r} has no size in this range: is its scale zero?")
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = unit * yaw_matrices(np.array(heading)), corners[0].mean(axis=0)
    return matrix


def _from_back_to_front(corners: Floats, heading: Floats) -> Floats:
    """The corners in a subject's order, whichever way the box's own axes point."""
    both = np.concatenate([corners @ yaw_matrices(heading), corners], axis=2)
    for axis, group in enumerate((8, 4, 2)):
        both = both.reshape(-1, group, 6)
        both = np.take_along_axis(both, both[..., axis : axis + 1].argsort(axis=1), axis=1)
    return both.reshape(-1, 8, 6)[..., 3:]
