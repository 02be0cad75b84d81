"""Planning a shot, filming it with a stand-in and auditing that, with nothing written to the scene."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from .. import pipeline
from ..audit.advice import travel_advice
from ..audit.judge import Audit, judge
from ..audit.obedience import pin_advice
from ..chase.policy import SHIPPED_MODEL, Policy
from ..composition.objective import Objective
from ..geometry.arrays import Floats
from ..geometry.pose import angles_of
from ..progress import Work, part
from ..refine.focus import focus_depths, focus_keys
from ..refine.thinning import camera_keys
from ..shot import Shot, lens_of
from ..take import Take, Track
from .camera import camera_for, fitting, planned_optics, why_not_free
from .filming import CameraRecorder, film
from .key_tables import Keying
from .keys import baked_frames, baked_poses, has_whole_bake
from .names import find_camera
from .optics import Optics
from .partial import frames_to_rebake, free_frames, joins_of, part_advice
from .saved_shot import load_shot, settings_of
from .shot_list import frames_to_bake
from .survey import Survey, survey
from .timeline import frame_rate


class Rehearsal(NamedTuple):
    """All that there is to write. Without a `keying`, it is a pose. `focus` has depths (n,), and their keys."""

    shot: Shot
    chosen: Object | None
    take: Take
    track: Track
    audit: Audit
    keying: Keying | None
    focus: tuple[Floats, Keying] | None = None


class Rehearser:
    """Surveys the scene once, for a shot and for any that differ from it only in where they want the camera."""

    def __init__(self, shot: Shot) -> None:
        self._scene, self._shot = bpy.context.scene, shot
        self._source = find_camera(self._scene, shot.repair) if shot.repair else None
        self._chosen = camera_for(self._scene, shot)
        self._optics = planned_optics(self._chosen, lens_of(shot))
        self._policy = None if shot.profile or shot.repair else Policy(Path(shot.model or SHIPPED_MODEL))
        self._frames = whole_range(self._scene, shot, self._chosen)
        self._found: Survey | None = None
        self._strayed: list[Floats] = []

    def rehearse(self, shot: Shot) -> Work[Rehearsal]:
        while True:
            found = self._found = self._found or (yield from part(self._survey(), 0, 0.3))
            if shot.profile is not self._shot.profile:
                found = found._replace(objective=Objective(found.take, shot.profile, shot.zones, shot.zone_delay))
            plan = pipeline.plan(found.take, shot, found.rays, found.bulk, found.objective or self._policy)
            track = yield from part(plan, 0.3, 0.9)
            if found.take.reach.holds(track.eyes, 1):
                return (yield from part(film_and_judge(shot, self._chosen, found, track, self._frames), 0.9, 1))
            self._found, self._strayed = None, [*self._strayed, track.eyes]  # the set was not gathered so far out

    def is_baked(self) -> bool:
        """Whether the camera has a bake of these very frames, and the shot's settings are the saved ones."""
        camera = self._chosen
        if not (camera and has_whole_bake(camera)) or why_not_free(camera):
            return False
        asked = replace(self._shot, takes=1, camera=camera.name)
        return baked_frames(camera, self._scene) == self._frames and load_shot(self._scene, camera) == asked

    def as_it_stands(self) -> Work[Rehearsal]:
        """The bake that is there, once any shot has been rehearsed."""
        take, shot = self._found.take, replace(self._shot, editable=False)
        track = Track.of(baked_poses(self._chosen, take, self._scene), take.cuts)
        return film_and_judge(shot, self._chosen, self._found, track, self._frames)

    def _surveyed(self) -> range:
        """Which zone rules depends on all that came before."""
        if not self._shot.rebake or self._shot.zones or self._shot.style:
            return self._frames
        (first, last), margin = self._shot.rebake, pipeline.margin(frame_rate(self._scene))
        return range(max(first - margin, self._frames[0]), min(last + margin, self._frames[-1]) + 1)

    def _progress(self, frame: int) -> float:
        return (frame - self._frames[0]) / max(len(self._frames) - 1, 1)

    def _survey(self) -> Work[Survey]:
        scene, frames, source = self._scene, self._surveyed(), CameraRecorder(self._scene, self._source)

        def optics_now(graph: Depsgraph) -> Optics:
            if self._source:
                source.record(graph)
            return self._optics(graph)

        def tracks(take: Take) -> Sequence[Floats]:
            own = [source.footage(take).eyes] if self._source else []
            baked = [baked_poses(self._chosen, take, scene)[:, :3]] if self._shot.rebake else []
            return [*own, *baked, *self._strayed]

        shot, settings = replace(self._shot, frames=(frames[0], frames[-1])), settings_of(scene, self._chosen)
        ramp = self._progress(frames[0]), self._progress(frames[-1])
        found = yield from survey(shot, optics_now, tracks, ramp, settings)
        take, changes = found.take, dict[str, Any]()
        if self._source:
            footage = source.footage(take)
            poses = np.hstack([footage.eyes, angles_of(footage.axes)])
            audit = yield from part(judge(take, footage, found.rays, found.bulk), 1, 1)
            changes = {"original": poses, "existing": poses, "free": pipeline.to_repair(take, poses, audit)}
        if shot.rebake:
            changes |= {
                "existing": baked_poses(self._chosen, take, scene),
                "free": free_frames(shot, frames, self._frames),
            }
        found.notes.extend(self._advice(take))
        return found._replace(take=replace(take, direction=replace(take.direction, **changes)))

    def _advice(self, take: Take) -> Iterator[str]:
        shot = self._shot
        if not (shot.profile or shot.rebake or shot.repair):
            yield from travel_advice(take)
        if not shot.refine and (take.direction.needs_refine or shot.rebake):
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
    shot: Shot, chosen: Object | None, found: Survey, track: Track, whole: range | None
) -> Work[Rehearsal]:
    """`whole` has the frames of the whole bake. Without any, the camera is only posed."""
    take, everywhere = found.take, np.arange(len(track.eyes))
    ends, joins = joins_of(shot, take, whole)
    keys, lead = everywhere, found.objective.lead if found.objective else take.target
    if shot.editable:
        subjects = [lead, *take.subjects[1:]]
        keys = camera_keys(take, track, subjects, shot.tolerance, found.rays, [*ends, *take.direction.pins])
    settings = fitting(chosen, shot, take, track)[0]
    footage = film(bpy.context.scene, chosen, settings, take, track, Keying(keys, shot.editable))
    audit = yield from judge(take, footage, found.rays, found.bulk, found.objective)
    notes = (*found.notes, *pin_advice(take, footage, found.rays), *audit.report.notes)
    audit = audit._replace(report=replace(audit.report, notes=notes))
    if not whole:
        return Rehearsal(shot, chosen, take, track, audit, None)

    def keying(frames: np.ndarray) -> Keying:
        return Keying(frames[(frames >= ends[0]) & (frames <= ends[1])], shot.editable, joins)

    focus = None
    if shot.focus:
        depths = focus_depths(take, track, lead)
        focus = depths, keying(focus_keys(depths, take.cuts, ends) if shot.editable else everywhere)
    return Rehearsal(shot, chosen, take, track, audit, keying(keys), focus)
