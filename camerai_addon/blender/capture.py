"""Steps through the timeline once, and turns the scene into a take."""

from collections.abc import Sequence
from functools import reduce
from itertools import permutations

import bpy
import numpy as np
from bpy.types import Object

from ..errors import CameraiError
from ..geometry.arrays import Bools, Floats, blurred, length, transform
from ..geometry.obstacles import UNIT_CORNERS
from ..geometry.pose import yaw_matrices
from ..progress import Work
from ..shot import Shot
from ..subject import WHOLE, Subject
from ..take import PERSON, Take, between_cuts, teleports
from .body import BodyRecorder, Shape
from .cast import Cast
from .character import Character
from .facing import headings
from .optics import OpticsReader, lens_of
from .pieces import Piece, find_pieces
from .presence import PresenceRecorder
from .scenery import SceneryRecorder
from .timeline import frame_range, frame_rate, go_to_start, rendered_objects, visiting
from .zones import ZoneRecorder

_HIP_SWAY = 0.3  # seconds over which a rig's heading is smoothed, since hips swing with each step
_AXIS_ORDERS = np.array(list(permutations(range(3))))


def capture(cast: Cast, shot: Shot, optics_now: OpticsReader) -> Work[Take]:
    """`optics_now` is called once at each frame, and gives the camera's settings there."""
    scene, layer, target = bpy.context.scene, bpy.context.view_layer, cast.characters[0]
    frames, fps, optics = frame_range(scene, shot.frames), frame_rate(scene), []
    zones = [ZoneRecorder(scene, zone, frames) for zone in shot.zones]
    numbers = _numbers(cast.characters)
    with visiting(scene, layer):
        if target.root.name not in layer.objects:
            raise CameraiError(f"{target.root.name!r} is in a collection that is excluded from the view layer")
        changing, graph = go_to_start(scene, frames[0]), bpy.context.evaluated_depsgraph_get()
        pieces = find_pieces(graph, rendered_objects(layer) - {zone.volume for zone in zones})
        presence, owned = PresenceRecorder(piece.owner for piece in pieces), _owned(cast.characters, pieces)
        bodies = []
        for index, character in enumerate(cast.characters):
            bodies.append(BodyRecorder(character, owned[index], changing, "auto" if index else shot.forward))
            if not index or cast.parts[index]:
                bodies[-1].follow_skin(graph, cast.parts[index], len(frames))
        # The target's body can only ever hide another subject.
        solid = [piece for piece in pieces if len(bodies) > 1 or piece.owner not in target.parts]
        scenery = SceneryRecorder(graph, solid, changing)
        recorders: list[BodyRecorder | ZoneRecorder | SceneryRecorder] = [*bodies, *zones, scenery]
        for done, frame in enumerate(frames):
            scene.frame_set(frame)
            for recorder in recorders:
                recorder.record(graph)
            presence.record()
            optics.append(optics_now(graph))
            yield done / len(frames)
        shapes = [body.shapes(shot.size) for body in bodies]
        centres = np.array([shape[WHOLE].box.mean(axis=1) for shape in shapes])
        held = [zone.holds(graph, centres) for zone in zones]

    to_world = _take_space(target.root.name, shapes[0][WHOLE].box, headings(bodies[0].fronts())[0])
    from_world, subjects = np.linalg.inv(to_world), []
    for index, (character, body) in enumerate(zip(cast.characters, bodies, strict=True)):
        heading = _heading(body, centres[index], from_world, fps)
        placed = {part: _in_take_space(shape, from_world, heading) for part, shape in shapes[index].items()}
        present = _present(character, owned[index], presence)
        whole = Subject.of(character.root.name, *placed[WHOLE], heading, numbers[character.root], present)
        subjects.append(whole.with_parts({part: placed.get(part) for part in cast.parts[index]}))
    obstacles = scenery.obstacles(from_world, presence, numbers)
    return Take(frames[0], fps, subjects, lens_of(optics, scene), obstacles, to_world, cast.roles, held)


def _numbers(characters: Sequence[Character]) -> dict[Object, int]:
    """Each object goes by the number of the first character that it is a part of."""
    return {part: number for number, character in reversed(list(enumerate(characters))) for part in character.parts}


def _owned(characters: Sequence[Character], pieces: Sequence[Piece]) -> list[list[Piece]]:
    parts = {part for character in characters for part in character.parts}
    pieces = [piece for piece in pieces if piece.owner in parts]
    return [[piece for piece in pieces if piece.owner in character.parts] for character in characters]


def _present(character: Character, pieces: Sequence[Piece], presence: PresenceRecorder) -> Bools:
    """A character with no body of its own is always there."""
    shown = (presence.of(piece.owner) for piece in pieces)
    return reduce(np.logical_or, shown, np.array([not character.has_body]))


def _take_space(name: str, corners: Floats, heading: float) -> Floats:
    unit = np.median(length(corners[:, [1, 2, 4]] - corners[:, :1]).max(axis=1)) / PERSON
    if not (np.isfinite(corners).all() and unit > 0):
        raise CameraiError(f"{name!r} has no size in this range: is its scale zero?")
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = unit * yaw_matrices(np.array(heading)), corners[0].mean(axis=0)
    return matrix


def _heading(body: BodyRecorder, centres: Floats, from_world: Floats, fps: float) -> Floats:
    heading = headings(body.fronts()) + np.arctan2(from_world[1, 0], from_world[0, 0])
    if not body.faces_by_hips:
        return heading
    parts = between_cuts(teleports(transform(from_world, centres)), len(heading))
    return np.concatenate([blurred(heading[part], _HIP_SWAY * fps) for part in parts])


def _in_take_space(shape: Shape, from_world: Floats, heading: Floats) -> Shape:
    box = _from_back_to_front(transform(from_world, shape.box), heading)
    return Shape(box, None if shape.spots is None else transform(from_world, shape.spots))


def _from_back_to_front(corners: Floats, heading: Floats) -> Floats:
    """The corners in a subject's order, whichever way the box's own axes point."""
    edges = corners[:, [4, 2, 1]] - corners[:, :1]
    facing = edges @ yaw_matrices(heading)
    alignment = abs(facing) / (length(facing)[..., None] + 1e-12)
    axes = _AXIS_ORDERS[alignment[:, _AXIS_ORDERS, range(3)].sum(axis=2).argmax(axis=1)]
    rows = np.arange(len(corners))[:, None]
    edges = edges[rows, axes] * np.where(facing[rows, axes, range(3)] < 0, -1, 1)[..., None]
    return corners.mean(axis=1, keepdims=True) + (UNIT_CORNERS - 0.5) @ edges
