"""Learning from the scene's own camera: its segments for a learned style, or one profile for its shot."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..scene.subject import BODY_PARTS, TARGET
from ..shot.constraints import Constraint
from ..shot.profile import Profile
from ..shot.shot import Shot
from ..style.gaze import Screen, read_gaze
from ..style.profiles import measured
from ..style.recording import DISTANT, rows_of
from ..style.segments import add_take, existing_table
from ..support.destinations import FileUse, check_apart, check_writable
from ..support.errors import CameraiError
from ..support.files import utf8_text
from ..support.progress import Work, part
from .capture.cast import wanted_by
from .capture.zones import starts_of
from .survey import follow


def record(
    shot: Shot, table: Path, take: str, cut: str, gaze_file: Path | None, size: Any = None, from_bottom: bool = False
) -> Work[list[str]]:
    """Adds the segments of the shot's camera to the table. Returns what to tell the user.

    The take's name, what to `cut` by and the `size` of the gaze's screen each have a default where they are empty.
    """
    scene = bpy.context.scene
    check_writable(table)
    read = [FileUse("the gaze", gaze_file)] if gaze_file else []
    events = [FileUse("the table of events", Path(shot.events))] if shot.events else []
    check_apart([FileUse("the table", table)], [*read, *events])
    existing_table(table)
    cut = cut or _usual_cut(scene, shot)
    if (cut == "zone" and not shot.zones) or (cut == "marker" and not starts_of(scene)):
        raise CameraiError(f"there is no {cut} to cut by")
    _, wanted_roles = wanted_by(replace(shot, style=None))
    roles = dict.fromkeys([*wanted_roles, *shot.roles])
    if DISTANT in roles:
        raise CameraiError(f"a role cannot be called {DISTANT}, which is the table's word for the distance")
    watching = Profile("Recording", tuple(Constraint("visibility", role, optional=True) for role in [TARGET, *roles]))
    shot = replace(shot, profile=watching, style=None, repair=None, pins=())
    found, footage = yield from part(follow(shot, cut), 0, 0.9)

    if gaze_file and found.excerpt.joins:
        raise CameraiError(f"{footage.camera} has several shots, so gaze cannot be timed; record one, by its range")
    width, height = size or (scene.render.resolution_x, scene.render.resolution_y)
    screen = Screen(width, height, from_bottom)
    seconds = len(found.excerpt.times) / found.excerpt.fps
    gaze = read_gaze(gaze_file, seconds, screen) if gaze_file else None
    name = take.strip() or f"{Path(bpy.data.filepath).stem or 'untitled'} {footage.camera}"
    take = utf8_text("the take's name", name)
    rows = list(rows_of(take, found.excerpt, found.intent.periods, footage, found.casters.bulk, gaze))
    replaced = add_take(table, rows)
    done = f"Wrote {len(rows)} segments of the take {name!r}, cut by {cut}, to {table}"
    if replaced:
        done += f", in place of {replaced}"
    estimate = ["There is no gaze, so attention is an estimate, from how large and central each role is."]
    return [f"{done}.", *(gaze.notes if gaze else estimate), *found.notes]


def measure(shot: Shot) -> Work[Profile]:
    parts = Profile("Measuring", tuple(Constraint("visibility", part=part) for part in BODY_PARTS))
    found, footage = yield from follow(replace(shot, profile=parts, zones=(), roles={}, style=None, repair=None))
    return measured(f"Like {footage.camera}", found.excerpt, footage)


def _usual_cut(scene: bpy.types.Scene, shot: Shot) -> str:
    if shot.zones:
        return "zone"
    return "marker" if starts_of(scene) else "time"
