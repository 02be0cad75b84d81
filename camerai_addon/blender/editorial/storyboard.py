"""A storyboard: a captioned frame of each shot, over a plan of the set."""

from math import ceil
from pathlib import Path
from textwrap import wrap
from typing import Any

import bpy
import numpy as np

from ...audit.report import BAD, FLAWED
from ...exports.edit.edit import Edit, Event
from ...geometry.arrays import Floats
from ...support.errors import CameraiError
from ...support.files import scratch_folder
from ...support.progress import Work, part
from ..output.render_settings import make_clean
from ..output.stills import look_through, preview_copy, render_still
from .floor_plan import BADGE, Setup, draw_badge, draw_plan, read_layout, setups_of
from .sheet import Sheet, blank_sheet

MOST_SHOTS = 400
SUFFIXES = (".png", ".jpg", ".jpeg")
# Pixels.
_WIDTH = 1600
_GAP = 20
_HEADING = 60
_CAPTION = 96
_LETTER = 6  # the least width for each, on average; a longer line is cut short
_LINE = 21
_PLAN = 560
_INK = (0.01, 0.01, 0.01)
_GREY = (0.1, 0.1, 0.1)
_RED = (0.5, 0.01, 0.01)


def check_storyboard(path: Path, edit: Edit) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise CameraiError(f"cannot draw a storyboard as {path}: end it in {', '.join(SUFFIXES)}")
    if len(edit.events) > MOST_SHOTS:
        raise CameraiError(
            f"a storyboard holds {MOST_SHOTS} shots, and this cut has {len(edit.events):,}; draw it in parts"
        )
    if edit.events[0].frames[-1] < 0:
        raise CameraiError("Blender renders no frames below 0, and the storyboard's first shot has no others")


def draw_storyboard(scene: Any, edit: Edit, path: Path) -> Work[None]:
    """Writes a PNG or a JPEG. The scene stays as it is."""
    check_storyboard(path, edit)
    layout = yield from part(read_layout(scene, edit), 0, 0.1)
    setups = setups_of(edit)
    size, corners = _cells(scene.render, len(edit.events))
    plan = np.array([(_GAP, corners[-1, 1] + size[1] + _CAPTION + _GAP), (_WIDTH - 2 * _GAP, _PLAN)])
    with (
        scratch_folder() as folder,
        preview_copy(scene) as copy,
        blank_sheet(_WIDTH, int(plan[:, 1].sum()) + _GAP) as sheet,
    ):
        _set_up(copy, size)
        sheet.text(_heading(edit), np.array([_GAP, _HEADING / 2]), 32, _INK, _WIDTH - 2 * _GAP)
        for done, (event, corner) in enumerate(zip(edit.events, corners, strict=True), 1):
            look_through(copy, bpy.data.objects[event.camera])
            sheet.picture(render_still(copy, max(event.middle, 0), folder), corner, size)
            _draw_caption(sheet, np.add(corner, [0, size[1]]), size[0], event, setups[event.camera])
            yield 0.1 + 0.7 * done / len(edit.events)
        draw_plan(sheet, plan, copy, max(edit.events[0].middle, 0), layout, setups, Path(folder, "plan"))
        yield 0.9
        sheet.save(path)


def _cells(render: Any, count: int) -> tuple[Floats, Floats]:
    """The size (2,) of a shot's picture, and each one's corner (n, 2)."""
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    columns = 4 if aspect > 1 else 6
    width = (_WIDTH - _GAP) // columns - _GAP
    size = np.array([width, ceil(width / aspect)])
    rows, places = np.divmod(np.arange(count), columns)
    return size, np.column_stack([_GAP + places * (width + _GAP), _HEADING + rows * (size[1] + _CAPTION + _GAP)])


def _set_up(copy: Any, size: Floats) -> None:
    render = copy.render
    render.resolution_y = round(size[0] * render.resolution_y / render.resolution_x)
    render.resolution_x = int(size[0])
    render.use_stamp = False
    make_clean(copy)


def _heading(edit: Edit) -> str:
    frames = edit.frames
    return f"{edit.title}: frames {frames[0]} to {frames[-1]}, {len(frames) / edit.rate.fps:.1f} s"


def _draw_caption(sheet: Sheet, corner: Floats, width: float, event: Event, setup: Setup) -> None:
    indent = 2.6 * BADGE
    letters = int((width - indent) / _LETTER)
    facts = [event.subject, event.size_label, f"{event.lens:.0f} mm" if event.lens else "", event.mount]
    frames = f"Frames {event.frames[0]} to {event.frames[-1]}" if len(event.frames) > 1 else f"Frame {event.frames[0]}"
    colour = _RED if event.verdict in (FLAWED, BAD) else _GREY
    paragraphs = [
        (f"{event.number}. {event.camera}", 1, 22, _INK),
        (", ".join(filter(None, facts)), 1, 18, _GREY),
        (f"{frames}, {event.verdict}", 1, 18, colour),
        (event.reason, 2, 18, colour),
    ]
    draw_badge(sheet, np.add(corner, [BADGE, 1.6 * BADGE]), setup)
    place = np.add(corner, [indent, 0.8 * _LINE])
    for words, most_lines, size, ink in paragraphs:
        for line in wrap(words, letters, max_lines=most_lines, placeholder="…"):
            sheet.text(line, place, size, ink, width - indent)
            place = np.add(place, [0, _LINE])
