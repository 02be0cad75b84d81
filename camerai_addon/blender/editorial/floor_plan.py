"""The set from above, with its cameras and its actors marked on it."""

from collections.abc import Mapping
from colorsys import hsv_to_rgb
from itertools import pairwise
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...exports.edit.edit import Edit
from ...geometry.arrays import Floats, length, split, transform
from ...support.progress import Work
from ..data.character import Ties
from ..data.timeline import included, visiting
from ..output.stills import look_through, render_still
from .sheet import WHITE, Colour, Sheet

BADGE = 13  # pixels of radius
_SAMPLE = 1.0  # seconds between the places on a camera's path
_MOST_SAMPLES = 120  # in a shot
_HEADROOM = 0.1  # of an actor's height: the set is cut away from there up
_MARGIN = 60  # pixels round all that is marked
_WEDGE = 55  # pixels long
_START = 5  # pixels of radius, for the dot at which a path starts
_STROKE = 1.2  # pixels to each side of a line
_GOLDEN = 0.618  # of the colour wheel, so that hues which follow each other differ most
_INK = (0.01, 0.01, 0.01)
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24, endpoint=False)])


class Setup(NamedTuple):
    """How a camera is marked on the plan, and under its shots."""

    letter: str
    colour: Colour


class Mark(NamedTuple):
    """A camera in one shot: its places (n, 3), and at the shot's middle its place and its picture's sides (2, 3)."""

    camera: str
    path: Floats
    place: Floats
    sides: Floats


class Layout(NamedTuple):
    """A mark for each shot, each subject's place (3,) in its first shot, and the height at which the set is cut."""

    marks: list[Mark]
    actors: dict[str, Floats]
    top: float


def setups_of(edit: Edit) -> dict[str, Setup]:
    """By the camera's name. They are lettered in order, and after Z comes A2."""
    setups = {}
    for number, camera in enumerate(dict.fromkeys(event.camera for event in edit.events)):
        round_number, letter = divmod(number, len(ascii_uppercase))
        name = ascii_uppercase[letter] + (str(round_number + 1) if round_number else "")
        setups[camera] = Setup(name, hsv_to_rgb((number + 1) * _GOLDEN % 1, 0.97, 0.36))
    return setups


def read_layout(scene: Any, edit: Edit) -> Work[Layout]:
    layer = bpy.context.view_layer
    cameras = [bpy.data.objects[name] for name in setups_of(edit)]
    ties = Ties(scene)
    marks = []
    actors: dict[str, Floats] = {}
    tops = []
    with included(scene, layer, cameras), visiting(scene, layer, cameras, plain_skins=True):
        for event in edit.events:
            camera = bpy.data.objects[event.camera]
            count = min(2 + int(len(event.frames) / edit.rate.fps / _SAMPLE), _MOST_SAMPLES)
            samples = np.linspace(event.frames[0], event.frames[-1], count).astype(int).tolist()
            path = np.array([_matrix_at(scene, camera, frame)[:3, 3] for frame in samples])
            matrix = _matrix_at(scene, camera, event.middle)
            marks.append(Mark(event.camera, path, matrix[:3, 3], _sides_of(scene, camera) @ matrix[:3, :3].T))
            if subject := scene.objects.get(event.subject):
                low, high = _extent_of(ties.character(subject).parts)
                actors.setdefault(event.subject, (low + high) / 2)
                tops.append(high[2] + _HEADROOM * (high[2] - low[2]))
            yield len(marks) / len(edit.events)
    return Layout(marks, actors, max(tops or [mark.place[2] for mark in marks]))


def draw_plan(
    sheet: Sheet, box: Floats, copy: Any, frame: int, layout: Layout, setups: Mapping[str, Setup], folder: Path
) -> None:
    """`box` (2, 2) has the plan's corner and size on the sheet. The `copy` of the scene is rendered from above."""
    corner, size = box
    points = np.vstack([*(mark.path for mark in layout.marks), *layout.actors.values()])
    spread = np.ptp(points[:, :2], axis=0)
    turn = np.pi / 2 if spread[1] > spread[0] else 0.0  # which lays the longer way across the sheet
    axes = np.array([[np.cos(turn), np.sin(turn), 0], [np.sin(turn), -np.cos(turn), 0]])  # right, and down
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    extent = np.maximum(np.ptp(points @ axes.T, axis=0), _least_extent(layout))
    scale = float(((size - 2 * _MARGIN) / extent).min())

    def on_sheet(places: Floats) -> Floats:
        return corner + size / 2 + scale * (places - middle) @ axes.T

    above = (middle[0], middle[1], layout.top)
    sheet.picture(_from_above(copy, frame, above, turn, size, size.max() / scale, folder), corner, size)
    cameras = on_sheet(np.mean([mark.place for mark in layout.marks], axis=0))
    for name, place in layout.actors.items():
        _draw_name(sheet, on_sheet(place), name, cameras)
    badges: list[tuple[Floats, Setup]] = []
    for mark in layout.marks:
        setup = setups[mark.camera]
        place = on_sheet(mark.place)
        is_marked = any(other == setup and length(there - place) < _WEDGE for there, other in badges)
        sheet.polygon(on_sheet(mark.path[0]) + _START * _CIRCLE, setup.colour)
        _draw_line(sheet, on_sheet(mark.path), setup.colour)
        if not is_marked:
            left, right = place + _WEDGE * split(mark.sides @ axes.T)[0]
            _draw_line(sheet, np.array([place, left, right, place]), setup.colour)
            badges.append((_clear_of(badges, place, place - (left + right) / 2), setup))
    for place, setup in badges:
        draw_badge(sheet, place, setup)


def draw_badge(sheet: Sheet, place: Floats, setup: Setup) -> None:
    sheet.polygon(place + (BADGE + 1.5) * _CIRCLE, WHITE)
    sheet.polygon(place + BADGE * _CIRCLE, setup.colour)
    sheet.text(setup.letter, place, 1.6 * BADGE / len(setup.letter) ** 0.6, WHITE)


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


def _least_extent(layout: Layout) -> float:
    """How much of the set to show where all that is marked stands in a line, or in one place."""
    reaches = [length(mark.place - place) for mark in layout.marks for place in layout.actors.values()]
    return float(np.median(reaches)) if reaches else 10.0


def _from_above(copy: Any, frame: int, place: Any, turn: float, size: Floats, across: float, folder: Path) -> Path:
    lens: Any = bpy.data.cameras.new("Plan")
    camera = bpy.data.objects.new("Plan", lens)
    try:
        lens.type = "ORTHO"
        lens.ortho_scale = across
        lens.clip_start = across / 1e4
        lens.clip_end = across * 1e2
        camera.location = Vector(place)
        camera.rotation_euler.z = turn
        copy.collection.objects.link(camera)
        look_through(copy, camera)
        copy.render.resolution_x, copy.render.resolution_y = (size / 2).astype(int).tolist()
        copy.render.pixel_aspect_x = 1
        copy.render.pixel_aspect_y = 1
        return render_still(copy, frame, folder)
    finally:
        bpy.data.batch_remove([camera, lens])


def _clear_of(badges: list[tuple[Floats, Setup]], place: Floats, backwards: Floats) -> Floats:
    """A place for a badge, as far behind its camera as it must be to cover no other."""
    step = BADGE * split(backwards)[0] if length(backwards) > 1 else np.array([BADGE, 0])
    while any(length(there - place) < 2 * BADGE for there, _ in badges):
        place = place + step
    return place


def _draw_line(sheet: Sheet, points: Floats, colour: Colour) -> None:
    for start, end in pairwise(points):
        if length(end - start) > 1:
            x, y = split(end - start)[0]
            aside = _STROKE * np.array([-y, x])
            sheet.polygon(np.array([start - aside, end - aside, end + aside, start + aside]), colour)


def _draw_name(sheet: Sheet, place: Floats, name: str, cameras: Floats) -> None:
    """Writes it above an actor or below, on the side away from the cameras."""
    half = np.array([5 * len(name) + 8, 11])
    centre = np.add(place, [0, np.copysign(3 * BADGE, place[1] - cameras[1])])
    sheet.polygon(centre + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)], WHITE)
    sheet.text(name, centre, 19, _INK)
