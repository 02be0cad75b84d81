"""Steps through the timeline once, and turns the scene into an excerpt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Bools
from ...geometry.reach import Reach
from ...scene.excerpt import PERSON, Excerpt
from ...scene.subject import WHOLE, Subject
from ...shot.direction import Direction
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ...support.progress import Work
from ..camera.optics import OpticsReader, picture_of
from ..data.as_rendered import instanced_objects
from ..data.character import Character
from ..data.overrides import Overrides
from ..data.timeline import frame_range, frame_rate, visiting
from .body import BodyRecorder, BoneRecorder, outsize_advice
from .cast import Cast
from .directing import DirectionRecorder
from .excerpt_space import excerpt_space, subject_of
from .pieces import Piece, find_pieces
from .scenery import Scenery
from .stage import Stage
from .zones import ZoneRecorder

_OF_ITS_BODY = 0.6  # the least that a bone counts for, as a subject


def capture(
    cast: Cast,
    shot: Shot,
    optics_now: OpticsReader,
    reach_of: Callable[[Excerpt, Direction], Reach],
    settings: Any = None,
) -> Work[tuple[Excerpt, Direction]]:
    """`optics_now` is called once at each frame, and gives the camera's settings there.

    `reach_of` is given the excerpt before it has obstacles, and says where those are needed. `settings` are the
    saved ones, which may have keys.
    """
    scene, layer = bpy.context.scene, bpy.context.view_layer
    frames, fps, size = frame_range(scene, shot.frames), frame_rate(scene), shot.size / metres_a_unit(scene)
    zones = [ZoneRecorder(scene, zone, frames) for zone in shot.zones]
    directed = DirectionRecorder(scene, shot, cast.target, frames, settings)
    volumes = directed.volumes | {zone.volume.object for zone in zones if zone.volume}
    needed = {*volumes, *(part for character in cast.characters for part in character.parts)}
    with visiting(scene, layer, needed):
        if cast.target.root.name not in layer.objects:
            raise CameraiError(f"{cast.target.root.name!r} is in a collection that is excluded from the view layer")
        stage = Stage.at_start_of(frames)
        owned = owned_pieces(stage, cast.characters)
        bodies = list(_bodies(stage, cast, owned, shot.forward))
        cast.notes.extend(outsize_advice(cast.target, owned[0]))
        least = _least_size(stage, cast.target, owned[0])
        scenery = Scenery(
            stage, shot, cast, volumes, (max(bodies[0].longest_side(stage.graph), least) or size) / PERSON
        )
        idle = scenery.idle(any(piece.instance for pieces in owned for piece in pieces)) - needed
        optics = yield from _step(stage, [*bodies, *zones, directed, scenery], optics_now, idle)

        shapes = [body.shapes(size) for body in bodies]
        to_world = excerpt_space(cast.target.name, shapes[0][WHOLE].box, bodies[0], least)
        numbers, subjects = _numbers(cast.characters), list[Subject]()
        for index, character in enumerate(cast.characters):
            subject = subject_of(character.name, bodies[index], shapes[index], cast.parts[index], to_world, fps)
            subjects.append(subject.cast_as(numbers[character.root], _present(stage, character, owned[index])))
        centres, from_world = np.array([subject.centres for subject in subjects]), np.linalg.inv(to_world)
        held = [zone.holds(stage.graph, centres, from_world) for zone in zones]
        excerpt = Excerpt(frames[0], fps, subjects, (), to_world, cast.roles, held)
        direction = directed.direction(stage.graph, to_world, picture_of(optics, scene))

        if isinstance(bodies[0], BoneRecorder) and bodies[0].has_skin:  # the rest of its body may well hide it
            numbers = {part: number for part, number in numbers.items() if number}
        reach = reach_of(excerpt, direction)
        obstacles, horizon = scenery.obstacles(from_world, reach, numbers)
    cast.notes.extend([*scenery.notes(), *directed.notes()])
    return replace(excerpt, obstacles=obstacles, reach=reach, horizon=horizon), direction


def _step(
    stage: Stage, recorders: Sequence[Any], optics_now: Callable[[Depsgraph], Any], idle: set[Object]
) -> Work[Any]:
    """Tells the recorders of each frame, and returns the camera's settings at each."""
    scene, optics = bpy.context.scene, []
    with Overrides() as overrides:
        for obj in idle and idle - instanced_objects():
            overrides.put(obj, "hide_viewport", True)
        for done, frame in enumerate(stage.frames):
            scene.frame_set(frame)
            for recorder in recorders:
                recorder.record(stage.graph)
            stage.presence.record()
            optics.append(optics_now(stage.graph))
            yield done / len(stage.frames)
    stage.graph.update()
    return optics


def metres_a_unit(scene: Any) -> float:
    return scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1.0


def _bodies(stage: Stage, cast: Cast, owned: Sequence[list[Piece]], forward: str) -> Iterator[BodyRecorder]:
    for index, character in enumerate(cast.characters):
        if character.bone:
            yield BoneRecorder(stage.graph, character, owned[index], forward)
            continue
        body = BodyRecorder(character, owned[index], stage.changing, "auto" if index else forward)
        if not index or cast.parts[index]:
            body.follow_skin(stage.graph, cast.parts[index], len(stage.frames))
        yield body


def _least_size(stage: Stage, target: Character, pieces: Sequence[Piece]) -> float:
    """A camera that was in proportion to a hand would have to dart about as that does."""
    if not target.bone:
        return 0.0
    return _OF_ITS_BODY * BodyRecorder(target, pieces, stage.changing, "auto").longest_side(stage.graph)


def _numbers(characters: Sequence[Character]) -> dict[Object, int]:
    """Each object goes by the number of the first character that it is a part of."""
    return {part: number for number, character in reversed(list(enumerate(characters))) for part in character.parts}


def owned_pieces(stage: Stage, characters: Sequence[Character]) -> list[list[Piece]]:
    parts = {part for character in characters for part in character.parts}
    pieces = find_pieces(stage.graph, lambda owner, source: owner in parts and stage.renders(owner, source), False)
    return [[piece for piece in pieces if character.has(piece.owner, piece.source)] for character in characters]


def _present(stage: Stage, character: Character, pieces: Sequence[Piece]) -> Bools:
    """A character with no body of its own is always there."""
    shown = (stage.presence.of(piece.owner, piece.source) for piece in pieces)
    return reduce(np.logical_or, shown, np.array([not character.has_body]))
