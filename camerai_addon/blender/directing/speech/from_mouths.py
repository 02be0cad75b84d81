"""Who speaks when, from the actors' jaw bones and mouth shape keys as Blender evaluates them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ....speech.mouths import lines_from_mouths
from ....speech.names import words_of
from ....speech.speech import Speech
from ....support.progress import Work
from ...capture.cache import as_own_edits, current_capture
from ...data.character import Character
from ...data.curves import all_curves, is_animated
from ...data.timeline import frame_rate, visiting

_WIDE_OPEN = 0.35  # radians that a jaw turns

# These are matched against a name's words, in lower case and with a space between them.
_JAW = re.compile(r"\b((lower)?jaw(bone)?|mandible)\b")
_MOUTH_SHAPE = re.compile(r"\b(jaw|mouth|mth\b|lips?\b|viseme|phoneme|talk|speak|vrc v\b)")
_SOUND_SHAPE = re.compile(r"(v )?([aeiou]{1,2}|[aeiou]h|ch|etc|fv|mbp|th|wq|[あいうえお])")
_EXPRESSION = re.compile(r"smile|frown|dimple|sneer|grin|sad|happy|angry|joy|sorrow")


class _Mouth(NamedTuple):
    """The names of an actor's jaw bones and mouth shape keys that may move, each with its object."""

    jaws: tuple[tuple[Object, str], ...]
    shapes: tuple[tuple[Object, str], ...]


def speech_from_mouths(scene: Scene, cast: Sequence[Character], frames: range) -> Work[Speech]:
    """Steps through the timeline, unless no mouth can move or the capture has their motion already."""
    mouths = tuple(_Mouth(_jaws_of(actor), _shapes_of(actor)) for actor in cast)
    if not any(mouth.jaws or mouth.shapes for mouth in mouths):
        return Speech()
    capture = current_capture()
    key = ("mouths", frames, mouths)
    openings = capture.get(key)
    if openings is None:
        openings = yield from as_own_edits(_record(scene, mouths, frames))
        capture.put(key, openings, sum(own.nbytes for own in openings))
    return Speech(tuple(lines_from_mouths(openings, frame_rate(scene))), "the motion of mouths")


def _jaws_of(actor: Character) -> tuple[tuple[Object, str], ...]:
    if not actor.rig:
        return ()
    bones = [bone for bone in actor.rig.pose.bones if bone.parent and _JAW.search(_spaced(bone.name))]
    return tuple((actor.rig, bone.name) for bone in bones if _may_move(bone))


def _may_move(bone: Any) -> bool:
    path = bone.path_from_id()
    is_keyed = any(curve.data_path.startswith(path) for curve in all_curves(bone.id_data))
    return is_keyed or bool(bone.constraints) or bone.is_in_ik_chain


def _shapes_of(actor: Character) -> tuple[tuple[Object, str], ...]:
    objects: set[Any] = set(actor.parts)
    if actor.instancer:
        objects.update(actor.instancer.instance_collection.all_objects)
    shapes = []
    for obj in sorted(objects, key=lambda obj: obj.name_full):
        if keys := getattr(obj.data, "shape_keys", None):
            blocks = [block for block in keys.key_blocks if _is_mouth_shape(block.name) and not block.mute]
            shapes += [(obj, block.name) for block in blocks if is_animated(block, "value")]
    return tuple(shapes)


def _is_mouth_shape(name: str) -> bool:
    words = _spaced(name)
    return bool(_MOUTH_SHAPE.search(words) or _SOUND_SHAPE.fullmatch(words)) and not _EXPRESSION.search(words)


def _spaced(name: str) -> str:
    return " ".join(words_of(name))


def _record(scene: Scene, mouths: Sequence[_Mouth], frames: range) -> Work[list[np.ndarray]]:
    """For each mouth, its openings at each frame: (n, k)."""
    needed = {obj for mouth in mouths for obj, _ in (*mouth.jaws, *mouth.shapes)}
    rows: list[list[list[float]]] = [[] for _ in mouths]
    with visiting(scene, bpy.context.view_layer, needed, plain_skins=True):
        for done, frame in enumerate(frames):
            scene.frame_set(frame)
            graph = bpy.context.evaluated_depsgraph_get()
            for own, mouth in zip(rows, mouths, strict=True):
                own.append(_openings(mouth, graph))
            yield done / len(frames)
    return [np.array(own) for own in rows]


def _openings(mouth: _Mouth, graph: Depsgraph) -> list[float]:
    openings = []
    obj: Any
    for obj, name in mouth.shapes:
        openings.append(obj.data.shape_keys.evaluated_get(graph).key_blocks[name].value)
    for rig, name in mouth.jaws:
        openings += _jaw_openings(rig.evaluated_get(graph).pose.bones[name])
    return openings


def _jaw_openings(jaw: Any) -> list[float]:
    """How far a jaw has turned about each axis, and slid along each in its own lengths, apart from its parent."""
    at_rest = jaw.parent.bone.matrix_local.inverted_safe() @ jaw.bone.matrix_local
    moved = (jaw.parent.matrix @ at_rest).inverted_safe() @ jaw.matrix
    turns = [angle / _WIDE_OPEN for angle in moved.to_euler()]
    slides = [distance / jaw.bone.length for distance in moved.translation]
    return turns + slides
