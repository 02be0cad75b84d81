"""Makes one shot's excerpt: from the scene at its first frame, and from the capture for all that changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import attrgetter

import bpy
import numpy as np
from bpy.types import Object

from ...geometry.arrays import Bools
from ...geometry.reach import Reach
from ...scene.excerpt import PERSON, Excerpt
from ...scene.subject import Subject
from ...shot.direction import Direction
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ...support.progress import Work
from ..camera.reading import CameraReader
from ..data.assemblies import DRAWINGS
from ..data.character import Character
from ..data.meshes import has_only_holdouts
from ..data.presence import WORKBENCH, is_held_out
from ..data.timeline import frame_rate, included, metres_a_unit, visiting
from .body import Body, BoneBody, check_pieces
from .cast import Cast
from .directing import Directions
from .excerpt_space import excerpt_space, subject_of
from .growing import frame_to_read
from .motion import Motion, Needs
from .pieces import Piece, drawing_piece, find_pieces
from .scenery import Scenery
from .sizing import least_size, outsize_advice, rough_size
from .stage import Stage
from .stepping import Request, recorded
from .store import Capture
from .zones import ZoneReader

# Says where obstacles are needed. The excerpt that it is given has none yet.
ReachOf = Callable[[Excerpt, Direction], Reach]


def excerpt_of(
    capture: Capture, cast: Cast, shot: Shot, frames: range, camera: CameraReader, reach_of: ReachOf
) -> Work[tuple[Excerpt, Direction, list[str]]]:
    """The excerpt, what the scene adds to the shot's settings, and notes for the user."""
    scene = bpy.context.scene
    layer = bpy.context.view_layer
    target = cast.target
    fps = frame_rate(scene)
    size = shot.size / metres_a_unit(scene)
    zones = [ZoneReader(scene, zone, frames) for zone in shot.zones]
    directions = Directions(scene, shot, target)
    volumes = [*directions.volumes, *(zone.volume for zone in zones if zone.volume)]
    markings = {volume.object for volume in volumes}
    if directions.track:
        markings.add(directions.track)
    parts = {part for character in cast.characters for part in character.parts}

    bodiless = {part for character in cast.characters[1:] if not character.has_body for part in character.parts}
    unrendered = {*markings, *bodiless, *camera.cameras()}

    with included(scene, layer, unrendered), visiting(scene, layer, markings | parts, plain_skins=True):
        if target.root.name not in layer.objects:
            raise CameraiError(f"{target.root.name!r} is in a collection that is excluded from the view layer")
        stage = Stage.at_start_of(frames)
        for volume in volumes:
            volume.read_shape(stage.graph)
        owned, bodies, least, rough = _read_cast(stage, cast, shot.forward)
        held_out = [all(_is_held_out(stage, piece) for piece in pieces) and bool(pieces) for pieces in owned]
        scenery = Scenery(stage, shot, cast, markings, (rough or size) / PERSON)
        request = _request(stage, bodies, owned, scenery, markings | directions.carriers, camera)
        motion, done = yield from recorded(capture, stage, request)

        figures = [body.figure(motion, done, size, fps) for body in bodies]
        to_world = excerpt_space(target.name, figures[0], least)
        from_world = np.linalg.inv(to_world)
        numbers = _numbers(cast.characters)
        subjects = []
        for index, character in enumerate(cast.characters):
            subject = subject_of(character, figures[index], cast.parts[index], to_world, fps)
            present = _present(motion, character, owned[index]) & figures[index].has_size
            subjects.append(subject.cast_as(numbers[character.root], present, held_out[index]))
        centres = np.array([subject.centres for subject in subjects])
        held = [zone.holds(motion, centres, from_world) for zone in zones]
        excerpt = Excerpt(frames[0], fps, subjects, (), to_world, cast.roles, held)
        direction = directions.direction(motion, stage.graph, to_world, camera)

        if isinstance(bodies[0], BoneBody) and bodies[0].has_skin:  # the rest of its body may well hide it
            numbers = {part: number for part, number in numbers.items() if number}
        reach = reach_of(excerpt, direction)
        obstacles, horizon = scenery.obstacles(motion, done, from_world, reach, numbers)
    notes = [
        *outsize_advice(target, owned[0]),
        *_head_advice(cast, subjects),
        *scenery.notes(done),
        *directions.notes(),
    ]
    return replace(excerpt, obstacles=obstacles, reach=reach, horizon=horizon), direction, notes


def owned_pieces(stage: Stage, characters: Sequence[Character]) -> list[list[Piece]]:
    """Each character's pieces at the current frame."""
    parts = {part for character in characters for part in character.parts}
    pieces = find_pieces(stage.graph, lambda owner, source: owner in parts and stage.renders(owner, source), False)
    pieces += [drawing_piece(stage.graph, part) for part in _drawings(parts) if stage.renders(part, part)]
    return [[piece for piece in pieces if character.has(piece.owner, piece.source)] for character in characters]


def _drawings(parts: set[Object]) -> list[Object]:
    return sorted((part for part in parts if part.type in DRAWINGS), key=attrgetter("name_full"))


def _read_cast(stage: Stage, cast: Cast, forward: str) -> tuple[list[list[Piece]], list[Body], float, float]:
    """Each character's pieces and body, and the target's least and rough size. Each is read where it is full grown."""
    frames = [frame_to_read(stage, character) for character in cast.characters]
    owned = {}
    bodies = {}
    for frame in sorted({*frames, stage.frames[0]}, reverse=True):  # which ends at the first frame again
        if frame != bpy.context.scene.frame_current:
            bpy.context.scene.frame_set(frame)
        for index, pieces in enumerate(owned_pieces(stage, cast.characters)):
            if frames[index] == frame:
                check_pieces(pieces, frame)
                owned[index] = pieces
                bodies[index] = _body(stage, cast, index, pieces, forward)
        if frames[0] == frame:
            least = least_size(stage.graph, cast.target, owned[0])
            rough = rough_size(stage.graph, cast.target, owned[0])
    return [owned[index] for index in sorted(owned)], [bodies[index] for index in sorted(bodies)], least, rough


def _body(stage: Stage, cast: Cast, index: int, pieces: Sequence[Piece], forward: str) -> Body:
    """Only the target, and subjects whose parts are asked for, get spots on their skin."""
    character = cast.characters[index]
    parts = cast.parts[index]
    if character.bone:
        return BoneBody(stage, character, pieces, forward)
    if index == 0:
        return Body(stage, character, pieces, forward, parts)
    return Body(stage, character, pieces, "auto", parts or None)


def _request(
    stage: Stage,
    bodies: Sequence[Body],
    owned: Sequence[Sequence[Piece]],
    scenery: Scenery,
    followed: set[Object],
    camera: CameraReader,
) -> Request:
    objects = followed.union(scenery.objects, *(body.objects for body in bodies))
    bones = scenery.bones.union(*(body.bones for body in bodies))
    needs = Needs(stage.frames, frozenset(objects & stage.changing.moving), frozenset(bones))
    tracers = [body.tracer for body in bodies if body.tracer]
    traced = {part for body in bodies if body.tracer for part in body.character.parts}
    idle = scenery.idle(instances_are_listed=any(piece.instance for pieces in owned for piece in pieces))
    return Request(needs, [*tracers, *scenery.recorders], camera, idle - objects - traced)


def _numbers(characters: Sequence[Character]) -> dict[Object, int]:
    """Each object goes by the number of the first character that it is a part of."""
    numbers: dict[Object, int] = {}
    for number, character in enumerate(characters):
        for part in character.parts:
            numbers.setdefault(part, number)
    return numbers


def _head_advice(cast: Cast, subjects: Sequence[Subject]) -> Iterator[str]:
    for character, subject in zip(cast.characters, subjects, strict=True):
        if character.rig and not character.bone and subject.parts and not subject.face.head:
            yield (
                f"No head was found in the rig {character.rig.name}, so its face is a guess from its box. "
                "Name the bone in the Head setting, or with --head."
            )


def _is_held_out(stage: Stage, piece: Piece) -> bool:
    """Whether a piece leaves only a hole or a shadow in the picture."""
    engine = bpy.context.scene.render.engine
    if is_held_out(piece.owner, piece.source, engine):
        return True
    return engine != WORKBENCH and has_only_holdouts(piece.source.evaluated_get(stage.graph))


def _present(motion: Motion, character: Character, pieces: Sequence[Piece]) -> Bools:
    """Whether a character is there at each frame. One with no body of its own always is."""
    shown = (motion.presence(piece.owner, piece.source) for piece in pieces)
    return reduce(np.logical_or, shown, np.array([not character.has_body]))
