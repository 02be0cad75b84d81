"""Who speaks when, from how the actors' lower faces move as Blender evaluates them."""

from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Scene

from ....geometry.arrays import Floats, rotate, transform
from ....shot.shot import Shot
from ....speech.mouths import lines_from_mouths, shifts_from_skull
from ....speech.speech import Speech, SpokenLine
from ....support.progress import Work
from ...capture.excerpting import owned_pieces
from ...capture.motion import Motion, Recorder, recorded
from ...capture.pieces import Piece, Stage, revisit, vertices_now
from ...data.cache import Capture, as_own_edits, current_capture
from ...data.character import Character
from ...data.temporary import Overrides
from ...data.timeline import frame_rate, visiting
from .mouth_parts import Holder, Lever, Mouth, ShapeKey, mouth_of

# Modifiers that only bend or smooth a skin. No simulation misses a mesh that has no others.
_OF_A_SKIN = {
    *("ARMATURE", "CORRECTIVE_SMOOTH", "LATTICE", "MASK", "MESH_DEFORM", "MIRROR", "MULTIRES", "SMOOTH", "SOLIDIFY"),
    *("SUBSURF", "SURFACE_DEFORM", "WEIGHTED_NORMAL"),
}


def speech_from_mouths(scene: Scene, cast: Sequence[Character], frames: range) -> Work[Speech]:
    """Steps through the timeline, unless no lower face can move or the capture has the lines already."""
    capture = current_capture()
    key = ("mouths", tuple(cast), frames, frame_rate(scene))
    lines = capture.get(key)
    if lines is None:
        lines = yield from as_own_edits(_lines(capture, scene, cast, frames))
        parts = {part for actor in cast for part in actor.parts}
        has_instances = any(part.instance_type != "NONE" for part in parts)
        capture.put(key, lines, 0, None if has_instances else parts)
    return Speech(tuple(lines), "the motion of mouths")


class _MouthRecorder(Recorder):
    """Reads the values of some mouths' shape keys, and the places of their traced vertices, at each frame."""

    def __init__(self, mouths: Sequence[Mouth]) -> None:
        self.values: dict[ShapeKey, list[float]] = {shape: [] for mouth in mouths for shape in mouth.shapes}
        self.places: dict[Piece, list[Floats]] = {trace.piece: [] for mouth in mouths for trace in mouth.traces}
        self._traces = [trace for mouth in mouths for trace in mouth.traces]
        self.reads = {shape.obj for shape in self.values} | {piece.owner for piece in self.places}
        self.lists_instances = any(piece.instance for piece in self.places)

    def record(self, graph: Depsgraph) -> None:
        objects: set[Any] = {shape.obj for shape in self.values}
        blocks = {obj: obj.data.shape_keys.evaluated_get(graph).key_blocks[:] for obj in objects}
        for shape, values in self.values.items():
            values.append(blocks[shape.obj][shape.block].value)
        found = {piece: (vertices_now(now), np.array(at)) for piece, now, at in revisit(graph, list(self.places))}
        for trace in self._traces:
            places = self.places[trace.piece]
            vertices, matrix = found.get(trace.piece, ((), None))
            if len(vertices) == len(trace.piece.mesh.vertices):
                places.append(transform(matrix, vertices[np.append(trace.skull, trace.lips)]))
            else:  # it is gone, or is another mesh by now
                places.append(places[-1])


def _lines(capture: Capture, scene: Scene, cast: Sequence[Character], frames: range) -> Work[list[SpokenLine]]:
    """The capture keeps the motion of all the scene, with the spare frames of shots, so one pass serves those too."""
    stepped = range(frames.start - Shot.spare, frames.stop + Shot.spare)
    parts = {part for actor in cast for part in actor.parts}
    with visiting(scene, parts, plain_skins=True), Overrides() as overrides:
        stage = Stage.at_start_of(stepped)
        mouths = [mouth_of(stage, *one) for one in zip(cast, owned_pieces(stage, cast), strict=True)]
        if not any(map(any, mouths)):
            return []
        holders = [holder for mouth in mouths for lever in mouth.levers for holder in (lever.holder, lever.base)]
        objects = {holder.obj for holder in holders} | {part for part in parts if part.instance_type != "NONE"}
        bones = {(holder.obj, holder.bone) for holder in holders if holder.bone is not None}
        recorder = _MouthRecorder(mouths)
        _stop_bending(overrides, {shape.obj for shape in recorder.values} - {one.source for one in recorder.places})
        motion = yield from recorded(capture, stage, objects, bones, [recorder] if recorder.reads else [])
        moves = [list(_moves_of(mouth, recorder, motion)) for mouth in mouths]

    rows = slice(Shot.spare, Shot.spare + len(frames))
    openings = [np.hstack([np.empty((len(frames), 0)), *(values[rows] for values, _ in own)]) for own in moves]
    named = [np.array([is_named for values, is_named in own for _ in values.T], bool) for own in moves]
    return lines_from_mouths(openings, frame_rate(scene), named)


def _stop_bending(overrides: Overrides, skins: set[Any]) -> None:
    """Switches off the modifiers of skins that nothing follows. Hiding a skin would stop its shape keys too."""
    followers: Any = bpy.data.user_map(subset=list(skins), value_types={"OBJECT", "NODETREE"})
    for skin in skins:
        if not (followers[skin] or skin.rigid_body) and all(one.type in _OF_A_SKIN for one in skin.modifiers):
            for modifier in skin.modifiers:
                overrides.put(modifier, "show_viewport", False)


def _moves_of(mouth: Mouth, recorder: _MouthRecorder, motion: Motion) -> Iterator[tuple[Floats, bool]]:
    """Each part's openings (n, k), and whether it is named as one of speech."""
    for shape in mouth.shapes:
        yield np.array(recorder.values[shape])[:, None], shape.is_named
    for lever in mouth.levers:
        yield _openings_of(lever, motion), lever.is_named
    for trace in mouth.traces:
        skull, lips = np.split(np.array(recorder.places[trace.piece]), [len(trace.skull)], axis=1)
        yield shifts_from_skull(skull, lips).reshape(len(lips), -1) / trace.wide_open, False


def _openings_of(lever: Lever, motion: Motion) -> Floats:
    """The places (n, 3p) of a lever's points as if its base stood still, in wide-open mouths."""
    base = _matrices_of(lever.base, motion)
    against_base = np.linalg.pinv(base) @ _matrices_of(lever.holder, motion)
    places = rotate(base[0], transform(against_base[:, None], lever.points))
    return places.reshape(len(places), -1) / lever.wide_open


def _matrices_of(holder: Holder, motion: Motion) -> Floats:
    matrices = motion.matrices(holder.obj)
    return matrices if holder.bone is None else matrices @ motion.poses(holder.obj, [holder.bone])[:, 0]
