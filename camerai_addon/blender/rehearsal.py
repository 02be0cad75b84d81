"""Fits keys to a track and audits what they will play, with nothing written to the scene."""

from collections.abc import Sequence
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
from ..keys.key_fitting import camera_keys, stands_still, tolerance_of
from ..keys.key_tables import Keying
from ..plan.open_frames import margin
from ..plan.planned import Planned, mount_advice
from ..scene.excerpt import Excerpt
from ..shot.direction import Direction
from ..shot.intent import Intent
from ..shot.shot import Shot
from ..support.progress import Work, part
from .camera.choice import optics_source, optics_to_set
from .camera.keys import runs_on
from .camera.partial import joins_of
from .camera.reading import film
from .data.character import mover_of
from .resolving import Resolved


class Rehearsal(NamedTuple):
    """All that there is to write. Without a `keying`, it is a pose. `focus` has depths (n,), and their keys."""

    shot: Shot
    chosen: Object | None
    excerpt: Excerpt
    intent: Intent
    direction: Direction
    planned: Planned
    footage: Footage
    audit: Audit
    keying: Keying | None = None
    focus: tuple[Floats, Keying] | None = None

    @property
    def track(self) -> Track:
        return self.planned.track


def rehearsal_of(
    shot: Shot, chosen: Object | None, found: Resolved, planned: Planned, is_keyed: bool, parts: Sequence[range] = ()
) -> Work[Rehearsal]:
    """The audit here is the last check: it sees the keys as Blender plays them, after every adjustment.

    It has a report on each of the `parts`, which are runs of the scene's frames.
    """
    scene = bpy.context.scene
    excerpt = found.excerpt
    intent = found.intent
    ends, joins = joins_of(shot, excerpt.frames)
    track = planned.track
    tolerance = tolerance_of(intent, planned.mount_names, bool(planned.carriers))
    is_editable = tolerance is not None
    lead = found.objective.audited if found.objective else excerpt.target
    keys = np.arange(len(excerpt.frames))
    if tolerance:
        subjects = [lead, *excerpt.subjects[1:]]
        keys = camera_keys(excerpt, intent, track, subjects, found.casters, [*ends, *intent.pins], tolerance)

    like = optics_source(scene, chosen, shot)
    settings, _ = optics_to_set(like, shot, excerpt, found.direction, track)
    filming = film(like, settings, found.direction.zoom, excerpt, track, Keying(keys, is_editable))
    footage = yield from part(filming, 0, 0)
    spare = margin(excerpt.fps)
    reported = slice(max(ends[0] - spare, 0), ends[1] + spare + 1)
    audit = yield from judge(excerpt, intent, footage, found.casters, found.objective, reported, parts)
    notes = [*pin_advice(excerpt, intent, footage, found.casters.exact), *mount_advice(planned, intent, audit.report)]
    audit = with_notes(_with_mount(audit, planned), [*found.notes, *notes])
    # The obstacles are done with, and a bake of many shots would otherwise hold those of them all.
    bare = replace(excerpt, obstacles=())
    rehearsal = Rehearsal(
        shot, chosen, bare, intent, found.direction, replace(planned, better_mounts=()), footage, audit
    )
    if not is_keyed:
        return rehearsal

    first_runs_on, last_runs_on = runs_on(scene, scene.objects[shot.target], excerpt.frames)
    if joins:
        first_runs_on &= not joins[0]
        last_runs_on &= not joins[1]

    is_lean = "free" not in planned.mount_names and stands_still(track)

    def keying(frames: Ints) -> Keying:
        written = frames[(frames >= ends[0]) & (frames <= ends[1])]
        return Keying(written, is_editable, joins, (first_runs_on, last_runs_on), is_lean)

    if intent.focus:
        depths = focus_depths(excerpt, track, lead, intent.in_focus)
        depth_keys = focus_keys(depths, excerpt.cuts, ends) if is_editable else keys
        rehearsal = rehearsal._replace(focus=(depths, keying(depth_keys)))
    return rehearsal._replace(keying=keying(keys))


def _with_mount(audit: Audit, planned: Planned) -> Audit:
    """A carrier that was found by its floor goes by the name of what moves that."""
    objects = bpy.context.scene.objects
    carriers = [mover_of(objects[name]).name if name in objects else name for name in planned.carriers]
    mount = ", ".join(planned.mount_names) or None
    carrier = ", ".join(dict.fromkeys(carriers)) or None
    report = replace(audit.report, mount=mount, carrier=carrier, rerouted=planned.rerouted)
    whole = replace(audit.whole, mount=mount, carrier=carrier, rerouted=planned.rerouted)
    parts = tuple(replace(one, mount=mount, carrier=carrier) for one in audit.parts)
    return audit._replace(report=report, whole=whole, parts=parts)
