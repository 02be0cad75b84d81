"""A composed shot as the planner sees it: the solver's proposal, and a goal that is the weighted sum of its profile."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, length
from ...geometry.bounds import Fence
from ...geometry.lens import CameraStates, Lens
from ...geometry.pose import aim_along, axes_of, from_orbits, orbits_of, unbanked
from ...geometry.rays.caster import Casters, RayCaster
from ...geometry.track import Track, slopes_of
from ...picture.sets import Sets
from ...scene.excerpt import Stretch
from ...shot.intent import Intent
from ...shot.zones import NO_ZONE
from ...support.progress import Work
from ..chase.lerp import LAG, trail
from ..goal import SWAY, TURNING, Goal, Guidance, Rating, Watch, end_emphasis, unavoidable_motion
from ..penalties import PERSONAL_SPACE, climbing, crowding, overhead
from ..weights import WEIGHTS
from .aim import aim_to_profile
from .blemishes import blemishes
from .objective import Objective, ideal_places
from .scoring import Scoring
from .solver import THOROUGH, Solver, solve_stretch

_NOTICEABLE = 0.05  # metres that ramps and keys must move the camera, to be a move
_PATIENCE = 1.0  # seconds over which a sway is smoothed away, for a camera that would rather rest
_MEDIUM_SHOT = 2.0  # metres across the picture
_FASTEST_PAN = 1.0  # picture widths a second, for a camera that would rather rest
_WHIRL = np.pi  # radians a second, for any other, which a pass over the subject's head would break
_CREEPING = 0.005  # metres a second
_CHANGEOVER = 3.0  # the least seconds on either side of a change of terms in which the camera is free to move
_WORTH_A_TRIP = 20.0  # seconds that a period between markers counts for, however brief it is
_MOST_EMPHASIS = 3.0  # the limit on that gain


@dataclass(frozen=True)
class Composition:
    """Proposes the places that the solver finds for the shot's profiles."""

    objective: Objective
    intent: Intent
    casters: Casters

    def _solver(self) -> Solver:
        rng = np.random.default_rng(self.intent.seed)
        return Solver(self.objective, self.casters.bulk, self.casters.exact, rng, self.intent.is_rough)

    def propose(self, stretch: Stretch) -> Work[Track]:
        if self.intent.is_rough and self.intent.is_mounted:  # the search for the mount looks all round anyway
            return self._ideal(stretch)
        return solve_stretch(self._solver(), stretch, is_sketch=self.intent.refine)

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        """The camera is carried along with the target, since a lag would spoil the framing."""
        return trail(self.casters.exact, proposal, stretch.times, LAG * self.intent.smoothing, stretch.course)

    def goal(self, stretch: Stretch, proposal: Track) -> Goal:
        return _profile_goal(self._solver(), stretch, proposal.eyes, self.intent.smoothing)

    def best_pose(self) -> Track:
        """A track of one frame, for an excerpt of one frame."""
        solver = self._solver()
        eye = solver.solve_in_bounds(0, Fence(self.intent.bounds, self.casters.exact))
        return Track(eye[None], self.objective.aims(solver.bulk, eye[None], np.zeros(1, int)))

    def _ideal(self, stretch: Stretch) -> Work[Track]:
        eyes = self.objective.ideal[stretch.frames]
        yield 1.0
        return Track(eyes, aim_along(self.objective.pivots[stretch.frames] - eyes))


@dataclass(frozen=True, kw_only=True)
class ProfileGoal(Goal):
    """The weighted sum of a profile's constraints."""

    objective: Objective
    rays: RayCaster
    smoothing: float

    def rate(self, cameras: CameraStates, frames: Ints | int) -> Rating:
        shortfall, is_cropped = self.objective.shortfall(cameras, self.stretch.frames[frames])
        gaps = self.stretch.target.gap(cameras.eyes, frames)
        highest = self.objective.highest[self.stretch.frames[frames]]
        penalty = crowding(gaps) + climbing(cameras.eyes, highest)
        ceiling = self.stretch.ceiling[frames]
        is_over_the_walls = (highest <= ceiling) & (cameras.eyes[..., 2] > ceiling + PERSONAL_SPACE)
        centres = self.guidance.centres[frames]
        penalty += overhead(cameras.eyes - centres, self.guidance.ideal[frames] - centres)
        return Rating(WEIGHTS.profile * shortfall, penalty, is_cropped | (gaps < PERSONAL_SPACE), is_over_the_walls)

    def occlusion(self, cameras: CameraStates, frames: Ints) -> Floats:
        return WEIGHTS.profile * self.objective.occlusion(self.rays, cameras, self.stretch.frames[frames], lead=False)

    def blemishes(self, eyes: Floats, frames: Ints) -> Floats:
        stretch = self.stretch
        cameras = CameraStates(eyes, stretch.lens[frames], axes_of(self.best_aims(eyes, frames)))
        rays = self.rays.without_movers()
        return np.sum(blemishes(cameras, [stretch.target], frames, stretch.times[frames], self._sets, rays), axis=0)

    @cached_property
    def _sets(self) -> Sets:
        return Sets.round(self.stretch.target, self.stretch.times, (), self.rays)

    def best_aims(self, eyes: Floats, frames: Ints) -> Floats:
        return self.objective.aims(self.rays, eyes, self.stretch.frames[frames])

    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        return unbanked(aim_to_profile(self.objective, self.rays, self.smoothing, self.stretch, eyes, rest))


def _profile_goal(solver: Solver, stretch: Stretch, proposal: Floats, smoothing: float) -> ProfileGoal:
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
        ideal=_ideal_track(solver, stretch),
        is_a_move=len(objective.periods) > 1 or bool(length(np.ptp(ramping, axis=0)) > _NOTICEABLE),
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
    return ProfileGoal(
        stretch=stretch,
        guidance=guidance,
        watch=Watch(objective.lead[frames], objective.each_frame(_importance_of_lead)[frames], passing=passing),
        emphasis=np.maximum(end_emphasis(stretch), _brief_period_emphasis(objective)[frames]),
        objective=objective,
        rays=solver.bulk,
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


def _brief_period_emphasis(objective: Objective) -> Floats:
    """How many times more each frame counts. A brief period between markers would otherwise not be worth the trip."""
    emphasis = np.ones(len(objective.ideal))
    for period in objective.periods:
        if period.zone != NO_ZONE and objective.zones[period.zone].marker:
            seconds = (period.stop - period.start) / objective.excerpt.fps
            emphasis[period.start : period.stop] = np.clip(_WORTH_A_TRIP / seconds, 1, _MOST_EMPHASIS)
    return emphasis


def _importance_of_lead(scoring: Scoring) -> float:
    """How much seeing the lead counts: 1, unless the profile itself puts composition first."""
    if not scoring.lead.asked:
        return 1.0
    return min(scoring.lead.weight / WEIGHTS.guarded, 1)


def _ramp_steps(scoring: Scoring, lens: Lens) -> Floats:
    """How far (m, 3) ramps, keys and a zoom alone have moved the ideal place since the frame before."""
    frames = scoring.phase.frames
    _, now = ideal_places(scoring, lens)
    _, before = ideal_places(scoring, lens, np.maximum(frames - 1, scoring.phase.period.start))
    return now - before


def _activity(objective: Objective, fps: float) -> Floats:
    """Reasons to move (n,): other subjects' travel and each change of terms."""
    activity = np.zeros(len(objective.ideal))
    sway = _PATIENCE if objective.rests else 2 * SWAY
    for scoring in objective.scorings:
        phase = scoring.phase
        frames = slice(phase.start, phase.stop)
        speeds = [_speeds(blurred(subject.centres[frames], sway * fps), fps) for subject in phase.subjects]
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


def _ideal_track(solver: Solver, stretch: Stretch) -> Floats:
    """The ideal eyes (n, 3). They are smoothed in bearing, rise and distance, so a change of profile goes round."""
    objective = solver.objective
    frames = stretch.frames
    centres = stretch.target.centres
    pivots = objective.pivots[frames]
    orbits = orbits_of(objective.ideal[frames] - pivots)
    if len(objective.periods) > 1:
        for period in objective.periods:
            within = (frames >= period.start) & (frames < period.stop)
            if within.any():
                orbits[within] = _corrected(solver, orbits[within], frames[within])
    orbits[:, 0] = np.unwrap(orbits[:, 0])
    turning = TURNING * stretch.fps
    pivots = blurred(centres, SWAY * stretch.fps) + blurred(pivots - centres, turning)
    return pivots + from_orbits(blurred(orbits, turning))


def _corrected(solver: Solver, orbits: Floats, frames: Ints) -> Floats:
    """A period's orbits (m, 3), shifted by what the solver makes of its middle frame.

    The closed form knows of one subject only, and may hide another behind it.
    """
    objective = solver.objective
    middle = len(frames) // 2
    frame = frames[middle]
    if len(objective.scorings[objective.phase_at[frame]].phase.subjects) == 1:
        return orbits
    best = orbits_of(solver.solve(frame, THOROUGH) - objective.pivots[frame])
    own = orbits[middle]
    return np.column_stack([orbits[:, :2] + (best[:2] - own[:2]), orbits[:, 2] * (best[2] / own[2])])
