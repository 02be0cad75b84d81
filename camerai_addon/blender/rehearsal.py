"""Keys a track on a stand-in camera and audits that, with nothing written to the scene."""

from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ..audit.footage import Footage
from ..audit.judge import Audit, judge, with_notes
from ..audit.violations import pin_advice
from ..geometry.arrays import Floats, Ints
from ..geometry.track import Track
from ..keys.focus import focus_depths, focus_keys
from ..keys.key_fitting import camera_keys
from ..plan.open_frames import margin
from ..scene.excerpt import Excerpt
from ..shot.direction import Direction
from ..shot.intent import Intent
from ..shot.shot import Shot
from ..support.progress import Work
from .camera.choice import optics_source, optics_to_set
from .camera.filming import film
from .camera.key_tables import Keying
from .camera.partial import joins_of
from .capture import cache
from .resolving import Resolved


class Rehearsal(NamedTuple):
    """All that there is to write. Without a `keying`, it is a pose. `focus` has depths (n,), and their keys."""

    shot: Shot
    chosen: Object | None
    excerpt: Excerpt
    intent: Intent
    direction: Direction
    track: Track
    footage: Footage
    audit: Audit
    keying: Keying | None = None
    focus: tuple[Floats, Keying] | None = None


def rehearsal_of(shot: Shot, chosen: Object | None, found: Resolved, track: Track, is_keyed: bool) -> Work[Rehearsal]:
    """The audit here is the last check: it sees the keys as Blender plays them, after every adjustment."""
    scene = bpy.context.scene
    excerpt = found.excerpt
    intent = found.intent
    ends, joins = joins_of(shot, excerpt.frames)
    is_editable = intent.tolerance is not None
    lead = found.objective.audited if found.objective else excerpt.target
    keys = np.arange(len(excerpt.frames))
    if is_editable:
        keys = camera_keys(excerpt, intent, track, [lead, *excerpt.subjects[1:]], found.casters, [*ends, *intent.pins])

    like = optics_source(scene, chosen, shot)
    settings, _ = optics_to_set(like, shot, excerpt, found.direction, track)
    with cache.own_edits():
        footage = film(scene, like, settings, excerpt, track, Keying(keys, is_editable))
    spare = margin(excerpt.fps)
    reported = slice(max(ends[0] - spare, 0), ends[1] + spare + 1)
    audit = yield from judge(excerpt, intent, footage, found.casters, found.objective, reported)
    audit = with_notes(audit, [*found.notes, *pin_advice(excerpt, intent, footage, found.casters.exact)])
    # The obstacles are done with, and a bake of many shots would otherwise hold those of them all.
    bare = replace(excerpt, obstacles=())
    rehearsal = Rehearsal(shot, chosen, bare, intent, found.direction, track, footage, audit)
    if not is_keyed:
        return rehearsal

    def keying(frames: Ints) -> Keying:
        return Keying(frames[(frames >= ends[0]) & (frames <= ends[1])], is_editable, joins)

    if intent.focus:
        depths = focus_depths(excerpt, track, lead)
        depth_keys = focus_keys(depths, excerpt.cuts, ends) if is_editable else keys
        rehearsal = rehearsal._replace(focus=(depths, keying(depth_keys)))
    return rehearsal._replace(keying=keying(keys))
