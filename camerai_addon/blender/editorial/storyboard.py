"""Renders a storyboard. Its sheet is built as a flat scene, since Cycles draws shapes and text on any machine."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...exports.edit import Edit
from ...exports.render_paths import RenderFiles
from ...exports.storyboard import (
    SQUARE,
    CameraMove,
    Colour,
    FloorPlan,
    Shape,
    Sheet,
    Text,
    TopView,
    still_width,
    storyboard_sheet,
    top_view,
)
from ...geometry.arrays import Floats, transform
from ...support.errors import CameraiError
from ...support.files import move, scratch_folder
from ...support.progress import Work, part
from ..data.character import Ties
from ..data.temporary import temporary
from ..data.timeline import visiting
from ..output.preview_movie import preview_copy, render_still, use_plain_colours
from ..output.render_settings import make_clean, set_output_format
from ..output.rendering import bare_scene, look_through, render

MOST_SHOTS = 400
SUFFIXES = (".png", ".jpg", ".jpeg")
_READING = 0.1  # the share of the work
_HEADROOM = 0.1  # of an actor's height: the plan leaves out the set from there up
_SAMPLES = 8
_LAYER = 0.05  # pixels from each item of a sheet up to the next


def check_storyboard(path: Path, edit: Edit) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise CameraiError(f"cannot draw a storyboard as {path}: end it in {', '.join(SUFFIXES)}")
    if (shots := len(edit.events)) > MOST_SHOTS:
        raise CameraiError(f"a storyboard holds {MOST_SHOTS} shots, and this edit has {shots:,}; draw it in parts")
    if edit.events[0].frames[-1] < 0:
        raise CameraiError("Blender renders no frames below 0, and the storyboard's first shot has no others")


def draw_storyboard(scene: Any, edit: Edit, path: Path) -> Work[None]:
    """Writes a PNG or a JPEG. The scene stays as it is."""
    check_storyboard(path, edit)
    plan = yield from part(_read_plan(scene, edit), 0, _READING)
    with scratch_folder() as folder, preview_copy(scene) as copy:
        settings = copy.render
        shape = scene.render.resolution_x / scene.render.resolution_y
        aspect = shape * settings.pixel_aspect_x / settings.pixel_aspect_y
        settings.resolution_x = still_width(aspect)
        settings.resolution_y = round(settings.resolution_x / shape)
        settings.use_stamp = False
        make_clean(copy)
        stills = []
        for event in edit.events:
            look_through(copy, bpy.data.objects[event.camera])
            stills.append(render_still(copy, max(event.middle, 0), folder))
            yield _READING + (1 - _READING) * len(stills) / (len(edit.events) + 2)  # the plan and the sheet count too
        above = _from_above(copy, max(edit.events[0].middle, 0), top_view(plan), folder / "plan")
        files = RenderFiles(folder / f"sheet_#{path.suffix}", is_movie=False)
        _render_sheet(storyboard_sheet(edit, stills, aspect, plan, above), files)
        move(files.file(1), path)


def _read_plan(scene: Any, edit: Edit) -> Work[FloorPlan]:
    cameras = [bpy.data.objects[event.camera] for event in edit.events]
    ties = Ties(scene)
    moves = []
    actors: dict[str, Floats] = {}
    tops = []
    with visiting(scene, cameras, included=cameras, plain_skins=True):
        for event, camera in zip(edit.events, cameras, strict=True):
            each_second = [*event.frames[:: max(round(edit.rate.fps), 1)], event.frames[-1]]
            path = np.array([_matrix_at(scene, camera, frame)[:3, 3] for frame in each_second])
            matrix = _matrix_at(scene, camera, event.middle)
            moves.append(CameraMove(path, matrix[:3, 3], _sides_of(scene, camera) @ matrix[:3, :3].T))
            if subject := scene.objects.get(event.subject):
                low, high = _extent_of(ties.character(subject).parts)
                actors.setdefault(event.subject, (low + high) / 2)
                tops.append(high[2] + _HEADROOM * (high[2] - low[2]))
            yield len(moves) / len(edit.events)
    return FloorPlan(moves, actors, max(tops or [one.place[2] for one in moves]))


def _matrix_at(scene: Any, camera: Any, frame: int) -> Floats:
    scene.frame_set(frame)
    return np.array(camera.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)


def _sides_of(scene: Any, camera: Any) -> Floats:
    """The directions (2, 3) to the picture's left and right, in the camera's own space."""
    if camera.type != "CAMERA":
        return np.array([(0.0, 0, -1), (0, 0, -1)])
    upper_right, lower_right, lower_left, upper_left = np.array(camera.data.view_frame(scene=scene))
    return np.array([lower_left + upper_left, lower_right + upper_right])


def _extent_of(parts: Any) -> tuple[Floats, Floats]:
    """The lowest and highest corner of a character, by its meshes if it has any."""
    graph = bpy.context.evaluated_depsgraph_get()
    bodies = [part.evaluated_get(graph) for part in [one for one in parts if one.type == "MESH"] or parts]
    corners = np.vstack([transform(np.array(one.matrix_world), np.array(one.bound_box)) for one in bodies])
    return corners.min(axis=0), corners.max(axis=0)


def _from_above(copy: Any, frame: int, view: TopView, folder: Path) -> Path:
    with temporary(bpy.data.cameras.new, "Plan") as lens, temporary(bpy.data.objects.new, "Plan", lens) as camera:
        lens.type = "ORTHO"
        lens.ortho_scale = view.size[0] / view.scale
        lens.clip_start = lens.ortho_scale / 1e4
        lens.clip_end = lens.ortho_scale * 100
        camera.location = view.place
        camera.rotation_euler.z = view.turn
        copy.collection.objects.link(camera)
        look_through(copy, camera)
        copy.render.resolution_x, copy.render.resolution_y = (pixels // 2 for pixels in view.size)
        copy.render.pixel_aspect_x = 1
        copy.render.pixel_aspect_y = 1
        return render_still(copy, frame, folder)


def _render_sheet(sheet: Sheet, files: RenderFiles) -> None:
    paper = Shape((3 * SQUARE - 1) * [sheet.width, sheet.height], (1, 1, 1))  # pixels take samples beyond the edges too
    with bare_scene(_SAMPLES) as scene:
        materials = {fill: _glowing(fill) for fill in {item.fill for item in [paper, *sheet.items]}}
        for layer, item in enumerate([paper, *sheet.items]):
            obj = _text_object(item) if isinstance(item, Text) else _shape_object(item)
            obj.data.materials.append(materials[item.fill])
            obj.location.z = layer * _LAYER
            scene.collection.objects.link(obj)
        lens = scene.camera.data
        lens.type = "ORTHO"
        lens.ortho_scale = max(sheet.width, sheet.height)
        lens.clip_end = len(sheet.items) * _LAYER + 2
        scene.camera.location = (sheet.width / 2, -sheet.height / 2, lens.clip_end - 1)
        scene.render.resolution_x = sheet.width
        scene.render.resolution_y = sheet.height
        scene.render.dither_intensity = 0
        scene.render.use_stamp_filename = False  # or the picture's metadata has the path of the .blend file
        scene.cycles.filter_width = 1
        use_plain_colours(scene)
        set_output_format(scene.render, files)
        scene.render.image_settings.color_mode = "RGB"
        render(scene, range(1, 2), files, files.path)


def _text_object(text: Text) -> Any:
    curve: Any = bpy.data.curves.new("Text", "FONT")
    curve.body = " ".join(text.words.split())
    curve.size = text.size
    curve.align_x = "LEFT" if text.width else "CENTER"
    curve.align_y = "CENTER"
    curve.overflow = "SCALE"
    curve.text_boxes[0].width = text.width
    obj: Any = bpy.data.objects.new("Text", curve)
    obj.location.xy = text.place * [1, -1]
    return obj


def _shape_object(shape: Shape) -> Any:
    mesh: Any = bpy.data.meshes.new("Shape")
    mesh.from_pydata([(x, -y, 0) for x, y in shape.corners], [], [range(len(shape.corners))])
    mesh.uv_layers.new()
    return bpy.data.objects.new("Shape", mesh)


def _glowing(fill: Colour | Path) -> Any:
    """A material that needs no light."""
    material: Any = bpy.data.materials.new("Ink")
    if not material.node_tree:  # from Blender 5 on, there always is one
        material.use_nodes = True
    material.cycles.emission_sampling = "NONE"
    tree = material.node_tree
    glow = tree.nodes.new("ShaderNodeEmission")
    tree.links.new(glow.outputs[0], tree.get_output_node("ALL").inputs["Surface"])
    if isinstance(fill, Path):
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.load(str(fill))
        texture.extension = "EXTEND"
        tree.links.new(texture.outputs["Color"], glow.inputs["Color"])
    else:
        glow.inputs["Color"].default_value = (*fill, 1)
    return material
