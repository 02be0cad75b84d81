"""Plans a few seconds of a shot roughly. The scene is read once, and that serves for any framing of the same cast."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..geometry.arrays import Floats, transform
from ..geometry.reach import Reach
from ..keys.key_tables import channels_of
from ..plan.plan import plan
from ..scene.frame_runs import overlap
from ..scene.subject import PARTS, WHOLE
from ..shot.direction import zoomed
from ..shot.mounts import ON_THE_GROUND
from ..shot.shot import Shot, mount_of
from ..support.errors import CameraiError
from ..support.progress import finish
from .camera.choice import lens_is_kept, optics_to_set, planned_optics
from .camera.optics import picture_of
from .camera.timing import Timing, timing_to_bake
from .capture.cast import Cast, find_cast
from .data.timeline import frame_rate
from .rehearsal import own_policy, proposer_for
from .saved.shot import load_look
from .survey import Survey, reach_for, reader_for_bake, resolved, survey

_LENGTH = 4.0  # seconds of a preview
_BEFORE = 0.25  # the share of it that comes before the playhead
_PATIENCE = 3.0  # seconds that reading more of the scene may take
_SPARE_REACH = 10.0  # metres beyond the shot's reach that are read too, so that Distance can grow without a new survey
# The settings that change what is read of the scene.
_SURVEYED_SETTINGS = (
    *("forward", "size", "ignore", "see_through", "zones", "style", "events", "segment", "pins"),
    *("keep_out", "stay_inside", "lowest", "highest", "speed_limit", "track", "carrier"),
)


class Preview(NamedTuple):
    """A camera's location and XYZ rotation (n, 6) in the world at some frames, and what is to be set on its data.

    `lenses` (n,) are focal lengths. `course` (n, 3) is the subject's. `runs` are all that a bake plans.
    """

    frames: range
    runs: Sequence[range]
    course: Floats
    channels: Floats
    optics: dict[str, float]
    lenses: Floats
    mount: str

    def row_at(self, frame: int) -> int:
        return min(max(frame, self.frames[0]), self.frames[-1]) - self.frames[0]

    def serves(self, frame: int) -> bool:
        """Whether another preview would come no nearer to a frame."""
        run = _nearest(self.runs, frame)
        return min(max(frame, run[0]), run[-1]) in self.frames


class PreviewPlanner:
    """Keeps its survey of the scene until it needs other frames or another cast.

    It first reads a few seconds round the playhead. If that was quick, it reads more when more is needed.
    """

    def __init__(self) -> None:
        self._survey: Survey | None = None
        self._surveyed: Any = None
        self._frames_a_second = 0.0  # that the first survey read

    def plan(self, shot: Shot, camera: Any, frame: int) -> Preview:
        """A preview that takes in the frame, or the nearest that a bake would. `camera` is None for a new one."""
        if shot.repair:
            raise CameraiError("a repair has no live preview")
        scene = bpy.context.scene
        timing = timing_to_bake(scene, shot, camera)
        whole = _nearest(timing.planned_runs, frame)
        frames = _frames_round(frame, round(_LENGTH * frame_rate(scene)), whole)
        cast = _with_every_part(find_cast(scene, shot, zones_count=not shot.style))
        wanted = (timing, cast, [getattr(shot, name) for name in _SURVEYED_SETTINGS])
        if wanted != self._surveyed:
            began = time.perf_counter()
            self._survey = _survey_of(shot, camera, cast, Timing(frames, timing.shown))
            self._surveyed = wanted
            self._frames_a_second = len(frames) / (time.perf_counter() - began)

        affordable = _frames_round(frame, max(round(_PATIENCE * self._frames_a_second), len(frames)), whole)
        if mount_of(shot) in ON_THE_GROUND and affordable == whole:  # where it stands depends on all of the shot
            frames = whole
        surveyed = self._survey.excerpt.frames
        if frames[0] in surveyed and frames[-1] in surveyed:
            preview, is_within_reach = self._planned(shot, camera, frames, timing)
            if is_within_reach:
                return preview
        self._survey = _survey_of(shot, camera, cast, Timing(affordable, timing.shown))
        preview, _ = self._planned(shot, camera, frames, timing)
        return preview

    def _planned(self, shot: Shot, camera: Any, frames: range, timing: Timing) -> tuple[Preview, bool]:
        """The preview, and whether it keeps to the part of the set that was read."""
        scene = bpy.context.scene
        surveyed = self._survey.only(np.subtract(frames, self._survey.excerpt.frames[0]))
        excerpt = surveyed.excerpt
        direction = surveyed.direction
        optics = planned_optics(scene, camera, shot)
        now = optics.read(bpy.context.evaluated_depsgraph_get(), scene.frame_current)
        picture = picture_of([now], scene)
        if not (camera and lens_is_kept(camera, shot)):  # the lens and the zoom may have changed since the survey
            direction = replace(direction, lens=picture[np.zeros(len(frames), int)], zoom=None)
        if optics.zooms:
            direction = zoomed(direction, now.lens, shot, excerpt, surveyed.shown)

        found = resolved(shot, surveyed._replace(direction=direction), load_look(camera))
        intent = replace(found.intent, is_rough=True)
        planned = finish(plan(excerpt, intent, found.casters, partial(proposer_for, found, own_policy(shot))))
        settings, _ = optics_to_set(camera, shot, excerpt, direction, planned.track)
        preview = Preview(
            frames=frames,
            runs=timing.planned_runs,
            course=transform(excerpt.to_world, excerpt.target.centres),
            channels=channels_of(excerpt, planned.track),
            optics=settings,
            lenses=now.lens * direction.lens.millimetres / picture.millimetres,
            mount=", ".join(planned.mount_names),
        )
        return preview, excerpt.reach.holds(planned.track.eyes, _SPARE_REACH)


def _nearest(runs: Sequence[range], frame: int) -> range:
    return min(runs, key=lambda run: max(run.start - frame, frame - run[-1]))


def _frames_round(frame: int, count: int, whole: range) -> range:
    """So many of the frames of a run, most of which come after a frame."""
    first = max(min(frame - round(_BEFORE * count), whole.stop - count), whole.start)
    return overlap(range(first, first + count), whole)


def _survey_of(shot: Shot, camera: Any, cast: Cast, timing: Timing) -> Survey:
    def wide_reach(found: Survey) -> Reach:
        reach = reach_for(shot, load_look(camera), found)
        return Reach(reach.low - _SPARE_REACH, reach.high + _SPARE_REACH)

    return finish(survey(shot, timing, reader_for_bake(shot, camera), wide_reach, cast=cast))


def _with_every_part(cast: Cast) -> Cast:
    """So that a chase and every size of shot can share a survey."""
    parts = defaultdict(set, cast.parts)
    parts[0] = set(PARTS) - {WHOLE}
    return replace(cast, parts=parts, notes=[])
