"""Planning a shot, filming it with a stand-in and auditing that, with nothing written to the scene."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..audit.advice import travel_advice
from ..audit.judge import Audit, judge
from ..audit.violations import pin_advice
from ..geometry.arrays import Floats
from ..geometry.pose import angles_of
from ..geometry.rays.caster import Casters
from ..geometry.reach import Reach
from ..geometry.track import Track
from ..goals.chase.policy import SHIPPED_MODEL, Policy
from ..goals.chase.proposer import Chase
from ..goals.composition.proposer import Composition
from ..goals.goal import Proposer
from ..goals.repair import Repair
from ..keys.focus import focus_depths, focus_keys
from ..keys.key_fitting import camera_keys
from ..plan.open_frames import frames_to_repair, margin
from ..plan.plan import plan
from ..scene.excerpt import Excerpt
from ..shot.direction import Direction
from ..shot.intent import Intent
from ..shot.shot import Shot
from ..support.progress import Work, part
from .camera.choice import camera_for, fitting, why_not_free
from .camera.filming import film
from .camera.key_tables import Keying
from .camera.keys import baked_frames, baked_poses, has_whole_bake
from .camera.partial import frames_to_rebake, free_frames, joins_of, part_advice
from .camera.shot_list import frames_to_bake
from .data.timeline import frame_rate
from .resolving import Resolved, reach_for, resolved
from .saved.shot import load_shot
from .survey import Reading, Survey, survey_for_bake


class Rehearsal(NamedTuple):
    """All that there is to write. Without a `keying`, it is a pose. `focus` has depths (n,), and their keys."""

    shot: Shot
    chosen: Object | None
    excerpt: Excerpt
    intent: Intent
    direction: Direction
    track: Track
    audit: Audit
    keying: Keying | None
    focus: tuple[Floats, Keying] | None = None


class Rehearser:
    """Surveys the scene once, for a shot and for any that differ from it only in where they want the camera."""

    def __init__(self, shot: Shot) -> None:
        self._scene, self._shot = bpy.context.scene, shot
        self._chosen = camera_for(self._scene, shot)
        self._policy = None if shot.profile or shot.repair else Policy(Path(shot.model or SHIPPED_MODEL))
        self._frames = whole_range(self._scene, shot, self._chosen)
        self._survey: Survey | None = None
        self._found: Resolved | None = None
        self._strayed: list[Floats] = []

    def rehearse(self, shot: Shot) -> Work[Rehearsal]:
        while True:
            self._survey = self._survey or (yield from part(self._surveying(), 0, 0.3))
            found = self._found = yield from part(self._resolving(shot), 0.3, 0.3)
            planning = plan(found.excerpt, found.intent, Casters(found.rays, found.bulk), self._proposer(found))
            track = yield from part(planning, 0.3, 0.9)
            if found.excerpt.reach.holds(track.eyes, 1):
                return (yield from part(film_and_judge(shot, self._chosen, found, track, self._frames), 0.9, 1))
            self._survey, self._strayed = None, [*self._strayed, track.eyes]  # the set was not gathered so far out

    def _proposer(self, found: Resolved) -> Proposer:
        casters = Casters(found.rays, found.bulk)
        if found.objective:
            return Composition(found.objective, found.intent, casters)
        if found.intent.original is not None:
            return Repair(found.intent.original)
        return Chase(self._policy, found.intent, casters)

    def is_baked(self) -> bool:
        """Whether the camera has a bake of these very frames, and the shot's settings are the saved ones."""
        camera = self._chosen
        if not (camera and has_whole_bake(camera)) or why_not_free(camera):
            return False
        asked = replace(self._shot, takes=1, camera=camera.name)
        return baked_frames(camera, self._scene) == self._frames and load_shot(self._scene, camera) == asked

    def as_it_stands(self) -> Work[Rehearsal]:
        """The bake that is there, once any shot has been rehearsed."""
        excerpt, shot = self._found.excerpt, replace(self._shot, editable=False)
        track = Track.of(baked_poses(self._chosen, excerpt, self._scene), excerpt.cuts)
        return film_and_judge(shot, self._chosen, self._found, track, self._frames)

    def _surveyed(self) -> range:
        """Which zone rules depends on all that came before."""
        if not self._shot.rebake or self._shot.zones or self._shot.style:
            return self._frames
        (first, last), spare = self._shot.rebake, margin(frame_rate(self._scene))
        return range(max(first - spare, self._frames[0]), min(last + spare, self._frames[-1]) + 1)

    def _progress(self, frame: int) -> float:
        return (frame - self._frames[0]) / max(len(self._frames) - 1, 1)

    def _surveying(self) -> Work[Survey]:
        def reach_of(reading: Reading) -> Reach:
            baked = [baked_poses(self._chosen, reading.excerpt, self._scene)[:, :3]] if self._shot.rebake else []
            return reach_for(self._shot, reading, [*baked, *self._strayed])

        return survey_for_bake(self._shot, self._surveyed(), self._chosen, reach_of)

    def _resolving(self, shot: Shot) -> Work[Resolved]:
        frames = self._surveyed()
        survey = self._survey
        if not shot.style:
            survey = survey._replace(reading=survey.reading._replace(zones=shot.zones))
        found = resolved(shot, survey, (self._progress(frames[0]), self._progress(frames[-1])))
        excerpt, intent = found.excerpt, found.intent
        if footage := survey.reading.footage:
            poses = np.hstack([footage.eyes, angles_of(footage.axes)])
            audit = yield from part(judge(excerpt, intent, footage, found.rays, found.bulk), 1, 1)
            free = frames_to_repair(excerpt, intent, poses, audit)
            intent = replace(intent, original=poses, existing=poses, free=free)
        if shot.rebake:
            existing = baked_poses(self._chosen, excerpt, self._scene)
            intent = replace(intent, existing=existing, free=free_frames(shot, frames, self._frames))
        return found._replace(intent=intent, notes=[*found.notes, *self._advice(excerpt, intent)])

    def _advice(self, excerpt: Excerpt, intent: Intent) -> Iterator[str]:
        shot = self._shot
        if not (shot.profile or shot.rebake or shot.repair):
            yield from travel_advice(excerpt)
        if not shot.refine and intent.refine:
            yield "Refine is off, but pins, bounds and partial bakes need it, so it was used."
        if stray := [str(pin.frame) for pin in shot.pins if pin.frame not in self._frames]:
            yield f"Pins outside the range have no effect: frame {', '.join(stray)}."
        if shot.rebake:
            yield from part_advice(self._scene, self._chosen, shot, self._frames)


def whole_range(scene: Scene, shot: Shot, camera: Object | None) -> range:
    """The frames that the camera has keys for once the shot is baked, though that may be only a part of them."""
    if shot.rebake:
        return frames_to_rebake(scene, shot, camera)
    return frames_to_bake(scene, shot, camera)


def film_and_judge(
    shot: Shot, chosen: Object | None, found: Resolved, track: Track, whole: range | None
) -> Work[Rehearsal]:
    """`whole` has the frames of the whole bake. Without any, the camera is only posed."""
    excerpt, everywhere = found.excerpt, np.arange(len(track.eyes))
    ends, joins = joins_of(shot, excerpt, whole)
    keys, lead = everywhere, found.objective.lead if found.objective else excerpt.target
    if shot.editable:
        subjects = [lead, *excerpt.subjects[1:]]
        keys = camera_keys(
            excerpt, found.intent, track, subjects, shot.tolerance, found.rays, [*ends, *found.intent.pins]
        )
    settings = fitting(chosen, shot, excerpt, found.direction, track)[0]
    footage = film(bpy.context.scene, chosen, settings, excerpt, track, Keying(keys, shot.editable))
    audit = yield from judge(excerpt, found.intent, footage, found.rays, found.bulk, found.objective)
    notes = (*found.notes, *pin_advice(excerpt, found.intent, footage, found.rays), *audit.report.notes)
    audit = audit._replace(report=replace(audit.report, notes=notes))
    if not whole:
        return Rehearsal(shot, chosen, excerpt, found.intent, found.direction, track, audit, None)

    def keying(frames: np.ndarray) -> Keying:
        return Keying(frames[(frames >= ends[0]) & (frames <= ends[1])], shot.editable, joins)

    focus = None
    if shot.focus:
        depths = focus_depths(excerpt, track, lead)
        focus = depths, keying(focus_keys(depths, excerpt.cuts, ends) if shot.editable else everywhere)
    return Rehearsal(shot, chosen, excerpt, found.intent, found.direction, track, audit, keying(keys), focus)
