"""Measures cameras and their subjects' labels for a data set, and refuses those that would not match the pictures."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...audit.footage import Footage
from ...exports.cameras import Export, Labels
from ...exports.labels import Body, label
from ...geometry.arrays import Bools, Floats
from ...geometry.obstacles import BOX_TRIANGLES, Mesh
from ...geometry.rays.tree import TreeBuilder
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ...support.process import cores, thread_limit
from ...support.progress import Work
from ..camera.optics import rendered_size
from ..capture.cast import find_cast
from ..capture.excerpting import owned_pieces
from ..capture.pieces import Piece, Stage, revisit
from ..capture.trees import bulk_caster, rays_on_the_set
from ..data import cache
from ..data.as_rendered import is_held_out, is_there
from ..data.character import DRAWINGS
from ..data.materials import WORKBENCH, Surface
from ..data.meshes import box_round_drawing, read_mesh, split_by_holdout
from ..data.strips import strips_in
from ..data.timeline import metres_a_unit, visiting
from ..survey import Resolved
from .compositor import compositor_trees, moving_nodes, shows_the_render


def export_of(found: Resolved, footage: Footage, picture_of: Callable[[int], Path]) -> Export:
    """`picture_of` gives the path of a frame's picture."""
    scene = bpy.context.scene
    pictures = [picture_of(frame) for frame in found.excerpt.frames]
    return Export(found.excerpt, footage, metres_a_unit(scene), rendered_size(scene.render), pictures)


def labels_of(shot: Shot, exports: Sequence[Export]) -> Work[list[Labels]]:
    """The labels for each of some cameras that film the same subjects over the same frames.

    It steps through the timeline again, since an excerpt has no meshes.
    """
    scene = bpy.context.scene
    excerpt = exports[0].excerpt
    frames = excerpt.frames
    sceneries = [rays_on_the_set(cache.current_capture(), export.excerpt) for export in exports]
    faces = [_faces_seen(export) for export in exports]
    characters = find_cast(scene, shot).characters
    from_world = np.linalg.inv(excerpt.to_world)
    labels: list[Any] = [[[None] * len(excerpt.subjects) for _ in frames] for _ in exports]
    bodies: dict[int, Body] = {}
    footages = [export.footage for export in exports]
    parts = {part for one in characters for part in one.parts}
    # Not the shared pool, since Embree waits for that from within these threads.
    with visiting(scene, parts), ThreadPoolExecutor(thread_limit() or cores()) as pool:
        each: Any = pool.map if len(exports) > 1 else map
        stage = Stage.at_start_of(range(frames[0], frames[-1] + 1))
        owned = owned_pieces(stage, characters)
        meshed = [[] if one.bone else pieces for one, pieces in zip(characters, owned, strict=True)]
        for index, frame in enumerate(frames):
            scene.frame_set(frame)
            for number, subject in enumerate(excerpt.subjects):
                surface = _surface(stage, meshed[number], from_world)
                mesh, held_out = surface or _box_surface(subject.box[index], owned[number])
                is_still = number in bodies and np.array_equal(bodies[number].mesh.vertices, mesh.vertices)
                bodies[number] = Body(mesh, bodies[number].tree if is_still else sceneries[0].build(mesh), held_out)
            there = {number: body for number, body in bodies.items() if excerpt.subjects[number].present[index]}
            opaque = {number: _opaque(body, sceneries[0].build) for number, body in there.items() if meshed[number]}
            hiders = {number: body for number, body in opaque.items() if body}
            for number, body in there.items():
                others = [other for key, other in hiders.items() if key != number]
                measure = partial(label, body, others, frame=index, time=excerpt.times[index])
                for camera, found in enumerate(each(measure, footages, sceneries)):
                    labels[camera][index][number] = found._replace(shows_face=bool(faces[camera][number, index]))
            yield index / len(frames)
    return labels


def _opaque(body: Body, build: TreeBuilder) -> Body | None:
    """A body without its glass, or None if it is all glass."""
    if body.mesh.glass is None:
        return body
    mesh, _ = body.mesh.opaque_and_glass
    return Body(mesh, build(mesh), body.held_out[~body.mesh.glass]) if len(mesh.triangles) else None


def _faces_seen(export: Export) -> Bools:
    """Whether (subjects, n) each subject's face is seen, just as the audit decides that."""
    excerpt = export.excerpt
    rays = bulk_caster(cache.current_capture(), excerpt)
    rows = np.arange(len(excerpt.frames))
    return export.footage.picture(excerpt.subjects, rows, excerpt.times, rays).faces.T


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
        return [(box_round_drawing(now), is_held_out(piece.owner, piece.source))]
    has_shaders = bpy.context.scene.render.engine != WORKBENCH
    surfaces = stage.materials.surfaces_of(now)
    if has_shaders and Surface.HOLDOUT in surfaces:
        shown, unseen = split_by_holdout(now, surfaces)
        return [(shown, is_held_out(piece.owner, piece.source)), (unseen, True)]
    shape = read_mesh(now.data, surfaces) if piece.source in stage.deforming else piece.mesh
    return [(shape, is_held_out(piece.owner, piece.source))]


def _box_surface(corners: Floats, pieces: list[Piece]) -> tuple[Mesh, Bools]:
    """A box as the surface of a bone, or of a subject with no mesh.

    It is held out if the character has pieces, and all of them are.
    """
    held_out = bool(pieces) and all(is_held_out(piece.owner, piece.source) for piece in pieces)
    return Mesh(corners, BOX_TRIANGLES), np.full(len(BOX_TRIANGLES), held_out)


def check_view_layer(layer: Any) -> None:
    if not (layer.use or layer.id_data.render.use_single_layer):
        raise CameraiError(
            f"the labels are measured in the view layer {layer.name!r}, which is not rendered; "
            "make one that is the active layer"
        )


def check_compositor(scene: Any) -> None:
    for tree in compositor_trees(scene):
        if not shows_the_render(tree, scene):
            raise CameraiError(
                "the compositor's output is not made from this scene's render, so the labels would not match it; "
                "turn compositing off"
            )
        for node in moving_nodes(tree):
            raise CameraiError(
                f"the compositor's node {node.name!r} moves or crops the picture, so the labels would not match it; "
                "mute the node, or turn compositing off"
            )


def check_own_output(scene: Any) -> None:
    """Refuses labels for pictures that the scene renders with a region, in stereo or through the sequencer."""
    render = scene.render
    region = (render.border_min_x, render.border_min_y, render.border_max_x, render.border_max_y)
    settings = {
        "a render region": render.use_border and region != (0, 0, 1, 1),
        "stereoscopy": render.use_multiview,
        "the sequencer": render.use_sequencer and _has_picture_strips(scene),
    }
    for name, is_used in settings.items():
        if is_used:
            raise CameraiError(
                f"the scene renders with {name}, so the labels would not match its pictures; "
                "turn that off, or bake with --render, which leaves it out"
            )


def _has_picture_strips(scene: Any) -> bool:
    if not (editor := scene.sequence_editor):
        return False
    return any(strip.type != "SOUND" and not strip.mute for strip in strips_in(editor))
