"""A composed shot's goal: the weighted sum of its profile's constraints."""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot, length
from ...geometry.camera_states import CameraStates
from ...geometry.lens import Lens
from ...geometry.pose import unbanked
from ...geometry.rays.caster import RayCaster
from ...geometry.track import slopes_of
from ...scene.excerpt import Stretch
from ...shot.zones import NO_ZONE
from ..climbing import climbing, drawn_in
from ..closeness import PERSONAL_SPACE, crowding, overhead
from ..goal import SWAY, Goal, Guidance, Rating, Watch, end_emphasis, unavoidable_motion
from ..weights import WEIGHTS
from .aim import aim_to_profile
from .ideal import STEEPEST, ideal_places
from .ideal_track import ideal_track
from .objective import Objective
from .scoring import Scoring
from .solver import Solver

_STEEP = np.radians(57)  # the elevation at which a pan starts to whirl, unless a steeper one was asked for
_STEEPER = 0.15  # radians beyond the elevation that was asked for
_NOTICEABLE = 0.05  # metres that ramps and keys must move the camera, to be a move
_PATIENCE = 1.0  # seconds over which a sway is smoothed away, for a camera that would rather rest
_MEDIUM_SHOT = 2.0  # metres across the picture
_FASTEST_PAN = 1.0  # picture widths a second, for a camera that would rather rest
_WHIRL = np.pi  # radians a second, for any other, which a pass over the subject's head would break
_CREEPING = 0.005  # metres a second
_CHANGEOVER = 3.0  # the least seconds on either side of a change of terms in which the camera is free to move
_WORTH_A_TRIP = 20.0  # seconds that a span between markers counts for, however brief it is
_MOST_EMPHASIS = 3.0  # the limit on that gain
_FIDGETING = 1.0  # seconds over which the ideal place is smoothed, before its speed counts as a reason to move
_PLACING = {"size", "span", "horizontal", "vertical"}  # the quantities that a camera must move for
_FIDGET = 0.3  # the share of that speed which counts


@dataclass(frozen=True, kw_only=True)
class ProfileGoal(Goal):
    """`steep` (n,) is the cosine of the elevation from which on the camera counts as overhead."""

    objective: Objective
    rays: RayCaster
    steep: Floats
    smoothing: float

    def rate(self, cameras: CameraStates, frames: Ints | int) -> Rating:
        shortfall, is_cropped = self.objective.shortfall(cameras, self.stretch.frames[frames])
        offsets = cameras.eyes - self.guidance.centres[frames]
        levelness = np.sqrt(1 - offsets[..., 2] ** 2 / (dot(offsets, offsets) + 1e-6))
        gaps = self.stretch.target.gap(cameras.eyes, frames)
        penalty = overhead(levelness, self.steep[frames]) + crowding(gaps)
        penalty += climbing(cameras.eyes, self.objective.highest[self.stretch.frames[frames]])
        return Rating(WEIGHTS.profile * shortfall, penalty, is_cropped | (gaps < PERSONAL_SPACE))

    def occlusion(self, cameras: CameraStates, frames: Ints) -> Floats:
        return WEIGHTS.profile * self.objective.occlusion(self.rays, cameras, self.stretch.frames[frames], lead=False)

    def best_aims(self, eyes: Floats, frames: Ints) -> Floats:
        return self.objective.aims(self.rays, eyes, self.stretch.frames[frames])

    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        return unbanked(aim_to_profile(self.objective, self.rays, self.smoothing, self.stretch, eyes, rest))


def profile_goal(solver: Solver, stretch: Stretch, proposal: Floats, smoothing: float) -> ProfileGoal:
    """The goal for a stretch, given the eyes (n, 3) that the solver proposed."""
    objective = solver.objective
    frames = stretch.frames
    fps = stretch.fps
    centres = stretch.smoothed(objective.pivots[frames], SWAY)
    offsets = objective.ideal[frames] - objective.pivots[frames]
    ramp_steps = np.concatenate([_ramp_steps(scoring, objective.lens) for scoring in objective.scorings])
    ramping = blurred(ramp_steps.cumsum(axis=0)[frames], SWAY * fps)
    activity = _activity(objective, fps)[frames]
    guidance = Guidance(
        centres=centres,
        radius=float(length(offsets[0])),
        proposal=blurred(proposal, SWAY * fps),
        ideal=drawn_in(ideal_track(solver, stretch), objective.pivots[frames], objective.highest[frames], fps),
        is_ideal_worth_a_swing=True,
        is_slow_to_rate=True,
        is_a_move=len(objective.spans) > 1 or bool(length(np.ptp(ramping, axis=0)) > _NOTICEABLE),
        pacer=centres + ramping,
        carrier=unavoidable_motion(stretch, centres) + ramping,
        activity=activity + _ramp_activity(ramping, fps),
        strides=objective.strides[frames],
        fastest_pan=_WHIRL,
    )
    if objective.rests:
        may_wait = length(ramp_steps[frames]) * fps < _CREEPING
        guidance = replace(guidance, activity=activity, ramp_activity=_ramp_activity(ramping, fps), may_wait=may_wait)
        guidance = _as_by_an_operator(guidance, stretch, float(np.median(length(offsets))))
    has_crowd = any(scoring.phase.is_crowd for scoring in objective.scorings)
    passing = WEIGHTS.passing if objective.rests and not has_crowd else 1.0
    rises = np.arcsin(abs(offsets[:, 2]) / length(offsets))
    return ProfileGoal(
        stretch=stretch,
        guidance=guidance,
        watch=Watch(objective.lead[frames], objective.each_frame(_importance_of_lead)[frames], passing=passing),
        emphasis=np.maximum(end_emphasis(stretch), _brief_span_emphasis(objective)[frames]),
        objective=objective,
        rays=solver.bulk,
        steep=np.cos(np.clip(rises + _STEEPER, _STEEP, STEEPEST + 0.01)),
        smoothing=smoothing,
    )


def _as_by_an_operator(guidance: Guidance, stretch: Stretch, distance: float) -> Guidance:
    """Guidance for a camera that would rather rest.

    The tighter its picture, the more any move of it shows, unless the subject is racing along anyway.
    """
    lens = stretch.lens.typical()
    tightness = min(_MEDIUM_SHOT / (2 * distance * float(lens.half_size.max())), 1)
    return replace(
        guidance,
        settling=_PATIENCE,
        steadiness=1 + (WEIGHTS.close_shot - 1) * (tightness / stretch.slowing**2) ** 2,
        fastest_pan=_FASTEST_PAN * 2 * float(np.arctan(lens.half_size.max())),
    )


def _brief_span_emphasis(objective: Objective) -> Floats:
    """How many times more each frame counts. A brief span between markers would otherwise not be worth the trip."""
    emphasis = np.ones(len(objective.ideal))
    for span in objective.spans:
        if span.zone != NO_ZONE and objective.zones[span.zone].marker:
            seconds = (span.stop - span.start) / objective.excerpt.fps
            emphasis[span.start : span.stop] = np.clip(_WORTH_A_TRIP / seconds, 1, _MOST_EMPHASIS)
    return emphasis


def _importance_of_lead(scoring: Scoring) -> float:
    """How much seeing the lead counts: 1, unless the profile itself puts composition first."""
    if not scoring.lead.asked:
        return 1.0
    return min(scoring.lead.weight / WEIGHTS.guarded, 1)


def _ramp_steps(scoring: Scoring, lens: Lens) -> Floats:
    """How far (m, 3) ramps, keys and a zoom alone have moved the ideal place since the frame before."""
    frames = scoring.phase.frames
    asked = [term.values[key] for term in scoring.terms for key in term.values.keys() & _PLACING]
    if all(isinstance(value, float) for value in asked) and not np.ptp(lens.half_size, axis=0).any():
        return np.zeros((len(frames), 3))
    _, now = ideal_places(scoring, lens)
    _, before = ideal_places(scoring, lens, np.maximum(frames - 1, scoring.phase.span.start))
    return now - before


def _activity(objective: Objective, fps: float) -> Floats:
    """Reasons to move (n,): other subjects' travel, a turn on the spot to follow, and each change of terms."""
    activity = np.zeros(len(objective.ideal))
    sway = _PATIENCE if objective.rests else 2 * SWAY
    for scoring in objective.scorings:
        phase = scoring.phase
        frames = slice(phase.start, phase.stop)
        speeds = [_speeds(blurred(subject.centres[frames], sway * fps), fps) for subject in phase.subjects]
        if any(term.asked and "horizontal" in term.constraint.values for term in phase.terms):
            speeds.append(_FIDGET * _speeds(blurred(objective.ideal[frames], _FIDGETING * fps), fps))
        activity[frames] = np.maximum(activity[frames], np.max(speeds, axis=0))
        if phase.start and phase.start not in objective.excerpt.cuts:
            jump = length(objective.ideal[phase.start] - objective.ideal[phase.start - 1])
            stride = objective.strides[phase.start - 1 : phase.start + 1].min()
            reach = round(max(_CHANGEOVER * fps, 2 * jump / stride))
            activity[max(phase.start - reach, 0) : phase.start + reach] = 1
    return activity


def _ramp_activity(ramping: Floats, fps: float) -> Floats:
    """A move that was asked for is a reason (n,) not to rest, however slow it is."""
    speeds = _speeds(ramping, fps)
    return np.where(speeds > _CREEPING, np.maximum(speeds, 1), speeds)


def _speeds(places: Floats, fps: float) -> Floats:
    return length(slopes_of(places, ())) * fps
