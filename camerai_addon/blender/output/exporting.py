"""A camera, as Blender evaluates it, and its subjects' labels, as the text of other programs' files."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ...audit.footage import Footage
from ...exports.formats import Export
from ...exports.labels import Body, Label, label
from ...geometry.arrays import Bools, Floats
from ...geometry.obstacles import BOX_TRIANGLES, Mesh
from ...geometry.rays.caster import RayCaster
from ...shot.shot import Shot
from ...support.progress import Work
from ..camera.optics import rendered_size
from ..capture.cast import find_cast
from ..capture.excerpting import owned_pieces
from ..capture.pieces import Piece, revisit
from ..capture.stage import Stage
from ..data.assemblies import DRAWINGS
from ..data.meshes import box_round_drawing, fog_of, read_mesh, split_by_holdout
from ..data.presence import WORKBENCH, is_held_out, is_there
from ..data.timeline import metres_a_unit, visiting
from ..resolving import Resolved


def trajectory_text(found: Resolved, footage: Footage) -> str:
    return _export(found, footage).trajectory()


def transforms_text(
    path: Path, shot: Shot, found: Resolved, footage: Footage, image_of: Callable[[int], Path]
) -> Work[str]:
    """The text of a transforms.json at the path. `image_of` gives the path of a frame's picture."""
    frames = found.excerpt.frames
    images = [_seen_from(path.absolute().parent, image_of(frame)) for frame in frames]
    labels = yield from _labels(shot, found, footage, frames)
    return _export(found, footage).transforms(images, labels)


def _export(found: Resolved, footage: Footage) -> Export:
    scene = bpy.context.scene
    return Export(found.excerpt, footage, metres_a_unit(scene), rendered_size(scene.render))


def _seen_from(folder: Path, image: Path) -> str:
    image = image.absolute()
    return Path(os.path.relpath(image, folder) if image.anchor == folder.anchor else image).as_posix()


def _labels(shot: Shot, found: Resolved, footage: Footage, frames: Sequence[int]) -> Work[list[list[Label | None]]]:
    """Each subject's label at each frame. It steps through the timeline again, since an excerpt has no meshes."""
    scene = bpy.context.scene
    excerpt = found.excerpt
    build = found.casters.bulk.build
    scenery = RayCaster([one for one in excerpt.obstacles if one.subject < 0], build, excerpt.fps)
    characters = find_cast(scene, shot).characters
    from_world = np.linalg.inv(excerpt.to_world)
    labels: list[list[Label | None]] = []
    bodies: dict[int, Body] = {}
    with visiting(scene, bpy.context.view_layer, {part for one in characters for part in one.parts}):
        stage = Stage.at_start_of(range(frames[0], frames[-1] + 1))
        owned = owned_pieces(stage, characters)
        meshed = [[] if one.bone else pieces for one, pieces in zip(characters, owned, strict=True)]
        for index, frame in enumerate(frames):
            scene.frame_set(frame)
            for number, subject in enumerate(excerpt.subjects):
                surface = _surface(stage, meshed[number], from_world)
                mesh, held_out = surface or _box_surface(subject.box[index], owned[number])
                is_still = number in bodies and np.array_equal(bodies[number].mesh.vertices, mesh.vertices)
                bodies[number] = Body(mesh, bodies[number].tree if is_still else build(mesh), held_out)
            there = {number: body for number, body in bodies.items() if excerpt.subjects[number].present[index]}
            hiders = {number: body for number, body in there.items() if meshed[number]}
            labels.append([None] * len(bodies))
            for number, body in there.items():
                others = [other for key, other in hiders.items() if key != number]
                labels[-1][number] = label(body, others, footage, index, scenery, excerpt.times[index])
            yield index / len(frames)
    return labels


def _surface(stage: Stage, pieces: list[Piece], from_world: Floats) -> tuple[Mesh, Bools] | None:
    """The pieces as one mesh at the current frame, and which of its triangles are held out. None if it has none."""
    meshes = []
    held_out = []
    for piece, now, matrix in revisit(stage.graph, pieces):
        if is_there(piece.owner, piece.source):
            for shape, is_unseen in _shapes(stage, piece, now):
                meshes.append(shape.moved(from_world @ matrix))
                held_out.append(np.full(len(shape.triangles), is_unseen))
    mesh = Mesh.joined(meshes)
    if not len(mesh.triangles):
        return None
    return mesh.only(np.ones(len(mesh.triangles), bool)), np.concatenate(held_out)


def _shapes(stage: Stage, piece: Piece, now: Object) -> list[tuple[Mesh, bool]]:
    """The parts of a piece, each with whether it is held out. `now` is its evaluated object."""
    if piece.source.type in DRAWINGS:
        return [(box_round_drawing(now), _is_held_out(piece))]
    has_shaders = bpy.context.scene.render.engine != WORKBENCH
    if has_shaders and (parts := split_by_holdout(now)):
        shown, unseen = parts
        return [(shown, _is_held_out(piece)), (unseen, True)]
    shape = read_mesh(now.data, fog_of(now)) if piece.source in stage.changing.deforming else piece.mesh
    return [(shape, _is_held_out(piece))]


def _box_surface(corners: Floats, pieces: list[Piece]) -> tuple[Mesh, Bools]:
    """A box as the surface of a bone, or of a subject with no mesh.

    It is held out if the character has pieces, and all of them are.
    """
    held_out = bool(pieces) and all(map(_is_held_out, pieces))
    return Mesh(corners, BOX_TRIANGLES), np.full(len(BOX_TRIANGLES), held_out)


def _is_held_out(piece: Piece) -> bool:
    return is_held_out(piece.owner, piece.source, bpy.context.scene.render.engine)
