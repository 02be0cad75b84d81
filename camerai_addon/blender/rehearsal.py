"""Takes a shot from the scene to a rehearsal: its plan, its keys and their audit. Nothing is written."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ..audit.advice import pin_advice, travel_advice
from ..audit.footage import Footage
from ..audit.judge import Audit, judge, with_notes
from ..geometry.arrays import Floats, Ints
from ..geometry.pose import angles_of
from ..geometry.rays.caster import Casters
from ..geometry.reach import Reach
from ..geometry.track import EYES, Track
from ..goals.chase.policy import Policy, shipped_policy
from ..goals.chase.proposer import Chase
from ..goals.composition.objective import Objective
from ..goals.composition.proposer import Composition
from ..goals.goal import Proposer
from ..goals.repair import Repair
from ..keys.focus import focus_depths, focus_keys
from ..keys.key_fitting import camera_keys, stands_still, tolerance_of
from ..keys.key_tables import Keying
from ..plan.open_frames import frames_to_repair, margin
from ..plan.plan import plan
from ..plan.planned import Planned, mount_advice
from ..scene.excerpt import Excerpt
from ..shot.direction import KEYABLE_IN_A_CHASE, Direction
from ..shot.intent import Intent
from ..shot.mounts import DEFAULT_MOUNT
from ..shot.shot import Shot, lens_of
from ..shot.variations import AS_ASKED, Look
from ..support.progress import Work, part
from .camera.choice import camera_for, optics_source, optics_to_set, why_not_free
from .camera.keys import baked_poses, baked_runs, has_whole_bake, runs_on
from .camera.timing import free_frames, joins_of, part_advice, shown_by_the_edit, timing_of
from .capture.cameras import film, with_keyed_cuts
from .capture.scene_advice import alpha_advice
from .data.character import mover_of
from .data.curves import is_animated
from .data.dependence import followers_of
from .saved.report import load_shake
from .saved.shot import check_editable, load_look, load_shot, settings_of
from .survey import Resolved, Survey, reach_for, reader_for_bake, resolved, survey

_WITHIN_REACH = 1.0  # metres that a track must keep from the edge of what was gathered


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
    keying: Keying | None
    focus: tuple[Floats, Keying] | None

    @property
    def track(self) -> Track:
        return self.planned.track


class ShotPlanner:
    """Surveys the scene once, for a shot and for any that differ from it only in where they want the camera.

    Where the camera that a shot repairs is about to be baked too, `original` is the rehearsal of that.
    """

    def __init__(self, shot: Shot, original: Rehearsal | None = None) -> None:
        if original:
            shot = replace(shot, lens=shot.lens or lens_of(original.shot))
        self.shot = shot
        self._original = original
        self._scene = bpy.context.scene
        check_editable(self._scene)
        self._chosen = camera_for(self._scene, shot)
        is_original = self._chosen and self._chosen.name == shot.repair
        self.look = AS_ASKED if is_original else load_look(self._chosen)
        self._policy = own_policy(shot)
        self._timing = timing_of(self._scene, shot, self._chosen)
        self._survey: Survey | None = None
        self._strayed: list[Floats] = []

    def rehearse(self, shot: Shot | None = None, look: Look | None = None) -> Work[Rehearsal]:
        """Plans and rehearses the planner's own shot and look, or any that are given."""
        shot = shot or self.shot
        while True:
            found = yield from part(self._resolved(shot, look or self.look), 0, 0.3)
            planning = plan(found.excerpt, found.intent, found.casters, partial(proposer_for, found, self._policy))
            planned = yield from part(planning, 0.3, 0.9)
            if found.excerpt.reach.holds(planned.track.eyes, _WITHIN_REACH):
                return (yield from part(rehearsal_of(shot, self._chosen, found, planned), 0.9, 1))
            self._strayed.append(planned.track.eyes)  # the set was not gathered so far out
            self._survey = None

    @property
    def has_keyed_settings(self) -> bool:
        settings = settings_of(self._scene, self._chosen)
        return not self.shot.profile and any(is_animated(settings, name) for name in KEYABLE_IN_A_CHASE)

    def is_baked(self) -> bool:
        """Whether the camera has a bake of these very frames, and the shot's settings are the saved ones."""
        camera = self._chosen
        if not (camera and has_whole_bake(camera)) or why_not_free(camera):
            return False
        asked = replace(self.shot, takes=1, camera=camera.name)
        return baked_runs(camera, self._scene) == self._timing.planned_runs and load_shot(self._scene, camera) == asked

    def as_it_stands(self) -> Work[Rehearsal]:
        """A rehearsal of the keys that the camera has now."""
        shot = replace(self.shot, editable=False)
        found = yield from self._resolved(shot, self.look)
        track = Track.of(baked_poses(self._chosen, found.excerpt, self._scene), found.excerpt.cuts)
        return (yield from rehearsal_of(shot, self._chosen, found, Planned.of(track)))

    def _resolved(self, shot: Shot, look: Look) -> Work[Resolved]:
        """A re-bake is resolved over the whole shot, so that its part is planned as a whole bake would plan it."""
        if not self._survey:
            reader = reader_for_bake(self.shot, self._chosen)
            self._survey = yield from part(survey(self.shot, self._timing, reader, self._reach), 0, 0.9)
        found = resolved(shot, self._survey, look)
        excerpt = found.excerpt
        intent = found.intent
        if shot.repair:
            footage = self._footage_to_repair(self._survey)
            poses = np.hstack([footage.eyes, angles_of(footage.axes)])
            audit = yield from part(judge(excerpt, intent, footage, found.casters), 0.9, 1)
            free = frames_to_repair(excerpt, intent, poses, audit)
            intent = replace(intent, original=poses, existing=poses, free=free)
        if shot.rebake:
            shake = load_shake(self._chosen, excerpt)
            existing = baked_poses(self._chosen, excerpt, self._scene) - shake
            free = free_frames(shot, excerpt.frames)
            intent = replace(intent, existing=existing, existing_shake=shake, free=free)
        found = found._replace(intent=intent)
        return found._replace(notes=[*found.notes, *self._advice(found)])

    def _footage_to_repair(self, found: Survey) -> Footage:
        if self._original:
            return self._original.footage.moved(self._original.excerpt, found.excerpt)
        return found.footage

    def _reach(self, found: Survey) -> Reach:
        tracks = list(self._strayed)
        if self.shot.rebake:
            tracks.append(baked_poses(self._chosen, found.excerpt, self._scene)[:, EYES])
        if self._original:
            tracks.append(self._footage_to_repair(found).eyes)
        return reach_for(self.shot, self.look, found, tracks)

    def _advice(self, found: Resolved) -> Iterator[str]:
        shot = self.shot
        frames = found.excerpt.frames
        if not (shot.profile or shot.rebake or shot.repair):
            yield from travel_advice(found.excerpt)
        if found.intent.refine and not shot.refine:
            yield "Refine is off, but mounts, pins, bounds, bearings and partial bakes need it, so it was used."
        if shot.track and not (found.intent.rails or shot.repair):
            yield f"The track {shot.track} has no effect, since the mount is not Dolly."
        if shot.repair and (shot.mount not in (DEFAULT_MOUNT, "free") or shot.shake):
            yield "A repair follows its camera, so Mount and Shake have no effect."
        if stray := [str(pin.frame) for pin in shot.pins if pin.frame not in frames]:
            planned = "frames that show this camera" if len(self._timing.planned_runs) > 1 else "range"
            yield f"Pins outside the {planned} have no effect: frame {', '.join(stray)}."
        if self.look != AS_ASKED:
            yield f"{self._chosen.name} is a take, so its Turn, Rise and Reach were added to the settings."
        if self._chosen and self._chosen.name != shot.repair:
            yield from _follower_advice(self._chosen, found.excerpt)
        if shot.rebake:
            yield from part_advice(self._scene, self._chosen, shot, frames)


def rehearsal_of(
    shot: Shot, chosen: Object | None, found: Resolved, planned: Planned, parts: Sequence[range] = ()
) -> Work[Rehearsal]:
    """Fits keys to a planned track, and audits them as Blender will play them.

    The audit has a report on each of the `parts`, which are runs of the scene's frames.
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
    if shot.repair:
        footage = with_keyed_cuts(footage, excerpt)
    spare = margin(excerpt.fps)
    reported = slice(max(ends[0] - spare, 0), ends[1] + spare + 1)
    shown = shown_by_the_edit(scene, shot, chosen, excerpt.frames)
    is_evident = bool(shot.repair)
    audit = yield from judge(
        excerpt, intent, footage, found.casters, found.objective, reported, parts, is_evident, shown
    )
    notes = [*pin_advice(excerpt, intent, footage, found.casters.exact), *mount_advice(planned, intent, audit.report)]
    audit = with_notes(_with_mount(audit, planned), [*found.notes, *notes, *alpha_advice(audit.report)])

    first_runs_on, last_runs_on = runs_on(scene, scene.objects[shot.target], excerpt.frames)
    if joins:
        first_runs_on &= not joins[0]
        last_runs_on &= not joins[1]

    is_lean = "free" not in planned.mount_names and stands_still(track)

    def keying(frames: Ints) -> Keying:
        written = frames[(frames >= ends[0]) & (frames <= ends[1])]
        return Keying(written, is_editable, joins, (first_runs_on, last_runs_on), is_lean)

    focus = None
    if intent.focus:
        depths = focus_depths(excerpt, track, lead, intent.in_focus)
        depth_keys = focus_keys(depths, excerpt.cuts, ends) if is_editable else keys
        focus = (depths, keying(depth_keys))
    # A bake of many shots would otherwise hold the obstacles and the subjects' parts of them all.
    bare = replace(excerpt, obstacles=(), subjects=[replace(one, parts={}) for one in excerpt.subjects])
    planned = replace(planned, better_mounts=())
    return Rehearsal(shot, chosen, bare, intent, found.direction, planned, footage, audit, keying(keys), focus)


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


def own_policy(shot: Shot) -> Policy | None:
    """The model that a chase names, if any."""
    if not shot.model or shot.profile or shot.repair:
        return None
    return Policy(Path(shot.model))


def proposer_for(
    found: Resolved, policy: Policy | None, excerpt: Excerpt, intent: Intent, casters: Casters
) -> Proposer:
    """What proposes a track for a shot, in its own space or a carrier's. `policy` is the shot's own model."""
    if found.objective:
        objective = found.objective if excerpt is found.excerpt else Objective(excerpt, intent, casters.bulk)
        return Composition(objective, intent, casters)
    if intent.is_a_chase:
        return Chase(policy or shipped_policy(intent.refine), intent, casters)
    return Repair(intent)


def _follower_advice(camera: Object, excerpt: Excerpt) -> Iterator[str]:
    """A billboard that faces the camera was captured before the camera had its new keys."""
    names = {obj.name for obj in followers_of(camera)} & {obstacle.name for obstacle in excerpt.obstacles}
    if names:
        yield (
            f"{min(names)} follows {camera.name}, so it will move with the new keys. This report is for where it was; "
            "press Audit Camera to check it now."
        )
