"""Makes one shot's excerpt: from the scene at its first frame, and from the capture for all that changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import attrgetter
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ...anatomy.figure import Figure, excerpt_space, subject_of
from ...geometry.arrays import Bools
from ...geometry.reach import Reach
from ...scene.excerpt import PERSON, Excerpt
from ...scene.face import FACE
from ...scene.limits import check_finite
from ...scene.subject import Subject
from ...shot.direction import Direction
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ...support.progress import Work
from ..data.as_rendered import is_held_out
from ..data.cache import Capture, handlers_may_edit
from ..data.character import DRAWINGS, Character
from ..data.materials import WORKBENCH, Surface
from ..data.meshes import box_round_drawing
from ..data.timeline import frame_rate, metres_a_unit, visiting
from .anatomy import without_passengers
from .body import Body, BoneBody, frame_to_read, outsize_advice
from .cameras import CameraReader
from .cast import Cast
from .direction import carriers_of, find_track, read_direction
from .motion import Motion, Recorder, recorded
from .pieces import Piece, Stage, find_pieces
from .scenery import Scenery
from .zones import volume_advice, volumes_of, who_is_in

# The share of its body's size that a bone counts for at least. A camera in proportion to a hand would dart about.
_OF_ITS_BODY = 0.6

# Says where obstacles are needed. The excerpt that it is given has none yet.
ReachOf = Callable[[Excerpt, Direction], Reach]


class _Asked(NamedTuple):
    """What a shot wants of a character, and those of its objects that render. It is the key of a body."""

    character: Character
    forward: str
    parts: frozenset[str] | None
    frames: range
    rendered: frozenset[Object]


def excerpt_of(
    capture: Capture, cast: Cast, shot: Shot, frames: range, camera: CameraReader, reach_of: ReachOf
) -> Work[tuple[Excerpt, Direction, list[str]]]:
    """The excerpt, what the scene adds to the shot's settings, and notes for the user."""
    scene = bpy.context.scene
    target = cast.target
    fps = frame_rate(scene)
    size = shot.size / metres_a_unit(scene)
    markings = volumes_of(scene, shot)
    if shot.track:
        markings.add(find_track(scene, shot.track))
    carriers = filter(None, carriers_of(scene, shot, target))
    parts = {part for character in cast.characters for part in character.parts}

    bodiless = {part for character in cast.characters[1:] if not character.has_body for part in character.parts}
    unrendered = {*markings, *bodiless, *camera.reads}

    with visiting(scene, markings | parts, included=unrendered, plain_skins=True):
        if target.root.name not in bpy.context.view_layer.objects:
            raise CameraiError(f"{target.root.name!r} is in a collection that is excluded from the view layer")
        stage = Stage.at_start_of(frames)
        bodies = _read_cast(capture, stage, cast, shot.forward)
        held_out = [_is_held_out(stage, body) for body in bodies]
        scenery = Scenery(capture, stage, shot, cast, markings, (bodies[0].size or size) / PERSON)
        objects = markings.union(carriers, scenery.objects, *(body.objects for body in bodies))
        bones = scenery.bones.union(*(body.bones for body in bodies))
        recorders: list[Recorder] = [body.tracer for body in bodies if body.tracer]
        if scenery.shifting.reads:
            recorders.append(scenery.shifting)
        if camera.is_self_contained and not handlers_may_edit():
            camera.play(frames)
        else:
            recorders.append(camera)
        motion = yield from recorded(capture, stage, objects, bones, recorders)

        figures = [_figure_of(capture, body, motion, size, fps) for body in bodies]
        to_world = excerpt_space(target.name, figures[0], _OF_ITS_BODY * bodies[0].size if target.bone else 0.0)
        from_world = np.linalg.inv(to_world)
        numbers = _numbers(cast.characters)
        subjects = []
        for index, character in enumerate(cast.characters):
            is_part = character.is_part or bool(character.bone)
            subject = subject_of(character.name, figures[index], cast.parts[index], to_world, fps, is_part)
            subject = replace(subject, is_bodiless=not (character.has_body or character.bone or subject.face.head))
            present = _present(motion, bodies[index]) & figures[index].has_size
            subjects.append(subject.cast_as(numbers[character.root], present, held_out[index]))
        centres = np.array([subject.centres for subject in subjects])
        held = [who_is_in(zone, centres, motion, from_world) for zone in shot.zones]
        excerpt = Excerpt(frames[0], fps, subjects, (), to_world, cast.roles, held)
        direction = read_direction(shot, target, motion, to_world, camera)

        if isinstance(bodies[0], BoneBody) and bodies[0].has_skin:  # the rest of its body may well hide it
            numbers = {part: number for part, number in numbers.items() if number}
        reach = reach_of(excerpt, direction)
        obstacles, horizon = scenery.obstacles(motion, from_world, reach, numbers)
    notes = [
        *outsize_advice(target, bodies[0].pieces),
        *_head_advice([body.character for body in bodies], subjects),
        *scenery.shifting.snapshots.notes(),
        *volume_advice(markings),
    ]
    return replace(excerpt, obstacles=obstacles, reach=reach, horizon=horizon), direction, notes


def owned_pieces(stage: Stage, characters: Sequence[Character]) -> list[list[Piece]]:
    """Each character's pieces at the current frame."""
    parts = {part for character in characters for part in character.parts}
    pieces = find_pieces(stage.graph, lambda owner, source: owner in parts and stage.renders(owner, source), False)
    drawings = [part for part in parts if part.type in DRAWINGS and stage.renders(part, part)]
    for drawing in sorted(drawings, key=attrgetter("name_full")):
        evaluated = drawing.evaluated_get(stage.graph)
        pieces.append(Piece(drawing, drawing, None, box_round_drawing(evaluated), np.array(evaluated.matrix_world)))
    return [[piece for piece in pieces if character.has(piece.owner, piece.source)] for character in characters]


def _read_cast(capture: Capture, stage: Stage, cast: Cast, forward: str) -> list[Body]:
    """Each body is read where it is full grown. Only the target, and those whose parts are asked for, get spots."""
    keys = []
    for index, character in enumerate(cast.characters):
        parts = frozenset(cast.parts[index]) if index == 0 or cast.parts[index] else None
        rendered = frozenset(part for part in character.parts if stage.renders(part, part))
        keys.append(_Asked(character, forward if index == 0 else "auto", parts, stage.frames, rendered))
    bodies = {key: capture.get(key) for key in keys}
    frames = {key: frame_to_read(stage, key.character) for key in keys if not bodies[key]}
    for frame in sorted({*frames.values(), stage.frames[0]}, reverse=True):  # which ends at the first frame again
        if frame != bpy.context.scene.frame_current:
            bpy.context.scene.frame_set(frame)
        due = [key for key in frames if frames[key] == frame]
        owned = owned_pieces(stage, [key.character for key in due]) if due else []
        for key, pieces in zip(due, owned, strict=True):
            for piece in pieces:
                check_finite(piece.matrix, "transform", piece.owner.name, frame)
                check_finite(piece.mesh.vertices, "pose or shape", piece.owner.name, frame)
            if key.character.bone:
                bodies[key] = BoneBody(stage, key.character, pieces, key.forward)
            else:
                bodies[key] = Body(stage, without_passengers(key.character, pieces), pieces, key.forward, key.parts)
            capture.put(key, bodies[key], sum(piece.mesh.size for piece in pieces), _rests_on(bodies[key]))
    return [bodies[key] for key in keys]


def _figure_of(capture: Capture, body: Body, motion: Motion, size: float, fps: float) -> Figure:
    key = (body, size)
    if not (figure := capture.get(key)):
        figure = body.figure(motion, size, fps)
        arrays = [array for shape in figure.shapes.values() for array in shape if array is not None]
        capture.put(key, figure, sum(array.nbytes for array in arrays), _rests_on(body))
    return figure


def _rests_on(body: Body) -> frozenset[Object] | None:
    """The objects whose edits change a body. With an instance in it, any edit may."""
    has_instances = body.character.instancer or any(piece.instance for piece in body.pieces)
    return None if has_instances else body.character.parts


def _numbers(characters: Sequence[Character]) -> dict[Object, int]:
    """Each object goes by the number of the first character that it is a part of."""
    numbers: dict[Object, int] = {}
    for number, character in enumerate(characters):
        for part in character.parts:
            numbers.setdefault(part, number)
    return numbers


def _head_advice(characters: Sequence[Character], subjects: Sequence[Subject]) -> Iterator[str]:
    for character, subject in zip(characters, subjects, strict=True):
        if character.bone or not subject.parts or subject.face.head:
            continue
        if FACE in subject.parts and not (subject.face.has_body or character.is_part):
            hint = " If it has a head, name the bone in the Head setting, or with --head." if character.rig else ""
            yield f"{character.name} has no face, so a close shot shows all of it, from the front.{hint}"
        elif character.rig and subject.face.has_body:
            yield (
                f"No head was found in the rig {character.rig.name}, so its face is a guess from its box. "
                "Name the bone in the Head setting, or with --head."
            )


def _is_held_out(stage: Stage, body: Body) -> bool:
    """Whether a body has pieces, and each leaves only a hole or a shadow in the picture."""
    if not body.pieces or bpy.context.scene.render.engine == WORKBENCH:
        return False
    pieces = [piece for piece in body.pieces if not is_held_out(piece.owner, piece.source)]
    surfaces = (stage.materials.surfaces_of(piece.source.evaluated_get(stage.graph)) for piece in pieces)
    return all(set(own) == {Surface.HOLDOUT} for own in surfaces)


def _present(motion: Motion, body: Body) -> Bools:
    """Whether a character is there at each frame. One with no body of its own always is."""
    shown = (motion.presence(piece.owner, piece.source) for piece in body.pieces)
    return reduce(np.logical_or, shown, np.array([not body.character.has_body]))
