"""Learning from the scene's own camera: its segments for a style, or one profile for its shot."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import bpy

from ..composition.constraints import TARGET, Constraint
from ..composition.profile import Profile
from ..destinations import FileUse, check_apart, check_writable
from ..errors import CameraiError
from ..files import utf8_text
from ..progress import Work, part
from ..shot import Shot
from ..sources import files_read
from ..style.attention import DISTANT
from ..style.gaze import Screen, read_gaze
from ..style.measuring import measured
from ..style.recording import rows_of
from ..style.segments import add_take, existing_table
from ..subject import PARTS
from .cast import wanted_by
from .filming import follow
from .markers import starts_of


class Recording(NamedTuple):
    """The table to add to, the take's name in it, and what to cut by. Each has a default where it is empty."""

    table: Path
    take: str = ""
    cut: str = ""
    gaze: Path | None = None
    screen: tuple[int, int] | None = None
    from_bottom: bool = False


def record(shot: Shot, recording: Recording) -> Work[list[str]]:
    """Adds the segments of the shot's camera to the table. Returns what to tell the user."""
    scene = bpy.context.scene
    check_writable(recording.table)
    read = [FileUse("the gaze", recording.gaze)] if recording.gaze else []
    check_apart([FileUse("the table", recording.table)], [*read, *files_read(events=shot.events)])
    existing_table(recording.table)
    cut = recording.cut or ("zone" if shot.zones else "marker" if starts_of(scene) else "time")
    if (cut == "zone" and not shot.zones) or (cut == "marker" and not starts_of(scene)):
        raise CameraiError(f"there is no {cut} to cut by")
    if DISTANT in (roles := {**wanted_by(replace(shot, style=None))[1], **{role: role for role in shot.roles}}):
        raise CameraiError(f"a role cannot be called {DISTANT}, which is the table's word for the distance")
    watching = Profile("Recording", tuple(Constraint("visibility", role, optional=True) for role in [TARGET, *roles]))
    shot = replace(shot, profile=watching, style=None, repair=None, pins=())
    (take, _, rays, objective, notes), footage = yield from part(follow(shot, cut), 0, 0.9)

    size = recording.screen or (scene.render.resolution_x, scene.render.resolution_y)
    screen, seconds = Screen(*size, recording.from_bottom), len(take.times) / take.fps
    gaze = read_gaze(recording.gaze, seconds, screen) if recording.gaze else None
    name = recording.take.strip() or f"{Path(bpy.data.filepath).stem or 'untitled'} {footage.camera}"
    rows = list(rows_of(utf8_text("the take's name", name), take, objective.spans, footage, rays, gaze))
    replaced = add_take(recording.table, rows)
    done = f"Wrote {len(rows)} segments of the take {name!r}, cut by {cut}, to {recording.table}"
    estimate = ["There is no gaze, so attention is an estimate, from how large and central each role is."]
    return [done + f", in place of {replaced}" * bool(replaced) + ".", *(gaze.notes if gaze else estimate), *notes]


def measure(shot: Shot) -> Work[Profile]:
    parts = Profile("Measuring", tuple(Constraint("visibility", part=part) for part in PARTS))
    found, footage = yield from follow(replace(shot, profile=parts, zones=(), roles={}, style=None, repair=None))
    return measured(f"Like {footage.camera}", found.take, footage)
