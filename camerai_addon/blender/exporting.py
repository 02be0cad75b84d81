"""A camera, as Blender evaluates it, and its subjects' labels, as the text of other programs' files."""

import os
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

from ..audit.footage import Footage
from ..exports.formats import Export
from ..exports.labels import Body, Label, label
from ..geometry.obstacles import BOX_TRIANGLES, Mesh
from ..geometry.rays import RayCaster
from ..progress import Work
from ..shot import Shot
from .capture import metres_a_unit, owned_pieces
from .cast import find_cast
from .meshes import fog_of, read_mesh
from .optics import rendered_size
from .pieces import Piece, revisit
from .stage import Stage
from .survey import Survey
from .timeline import visiting


def trajectory_text(found: Survey, footage: Footage) -> str:
    return _export(found, footage).trajectory()


def transforms_text(
    path: Path, shot: Shot, found: Survey, footage: Footage, image_of: Callable[[int], Path]
) -> Work[str]:
    """For a file at the path. `image_of` gives the path of a frame's picture."""
    frames = range(found.take.first_frame, found.take.first_frame + len(found.take.times))
    images = [_seen_from(path.absolute().parent, image_of(frame)) for frame in frames]
    labels = yield from _labels(shot, found, footage, frames)
    return _export(found, footage).transforms(images, labels)


def _export(found: Survey, footage: Footage) -> Export:
    scene = bpy.context.scene
    return Export(found.take, footage, metres_a_unit(scene), rendered_size(scene.render))


def _seen_from(folder: Path, image: Path) -> str:
    image = image.absolute()
    return Path(os.path.relpath(image, folder) if image.anchor == folder.anchor else image).as_posix()


def _labels(shot: Shot, found: Survey, footage: Footage, frames: range) -> Work[list[list[Label | None]]]:
    """Steps through the timeline again, since a take keeps no meshes of its subjects."""
    scene, take, build = bpy.context.scene, found.take, found.bulk.build
    scenery = RayCaster([one for one in take.obstacles if one.subject < 0], build, take.fps)
    characters, from_world = find_cast(scene, shot).characters, np.linalg.inv(take.to_world)
    labels: list[list[Label | None]] = []
    bodies: dict[int, Body] = {}
    with visiting(scene, bpy.context.view_layer, {part for one in characters for part in one.parts}):
        stage = Stage.at_start_of(frames)
        owned = [
            [] if one.bone else pieces for one, pieces in zip(characters, owned_pieces(stage, characters), strict=True)
        ]
        for index, frame in enumerate(frames):
            scene.frame_set(frame)
            for number, subject in enumerate(take.subjects):
                mesh = _surface(stage, owned[number], from_world) or Mesh(subject.box[index], BOX_TRIANGLES)
                if number not in bodies or not np.array_equal(bodies[number].mesh.vertices, mesh.vertices):
                    bodies[number] = Body(mesh, build(mesh))
            there = {number: body for number, body in bodies.items() if take.subjects[number].present[index]}
            hiders = {number: body for number, body in there.items() if owned[number]}
            labels.append([None] * len(bodies))
            for number, body in there.items():
                others = [other for key, other in hiders.items() if key != number]
                labels[-1][number] = label(body, others, footage, index, scenery, take.times[index])
            yield index / len(frames)
    return labels


def _surface(stage: Stage, pieces: list[Piece], from_world: np.ndarray) -> Mesh | None:
    meshes = []
    for piece, now, matrix in revisit(stage.graph, pieces):
        if not piece.owner.hide_render:
            shape = read_mesh(now.data, fog_of(now)) if piece.source in stage.changing.deforming else piece.mesh
            meshes.append(shape.moved(from_world @ matrix))
    mesh = Mesh.joined(meshes)
    return mesh.only(np.ones(len(mesh.triangles), bool)) if len(mesh.triangles) else None
