"""A composed shot's wish: the profile's own weighted sum."""

from functools import partial

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot, length
from ...scene.stretch import Stretch
from ...shot.intent import Intent
from ...shot.schedule import NO_ZONE
from ..goal import SWAY, Brief, Wish
from .aim import aim_to_profile
from .ideal import STEEPEST, ideal_places
from .ideal_track import ideal_track
from .objective import Objective
from .scoring import GUARDED, Scoring
from .solver import Solver

_WEIGHT = 25.0  # of the heaviest constraint on composition
_CROWDING, _PERSONAL_SPACE = 30_000.0, 0.3  # a camera against the target's box; metres at which that has faded
_OVERHEAD = 600.0
_STEEP = np.radians(57)  # the elevation at which a pan starts to whirl, unless a steeper one was asked for
_CHANGEOVER = 3.0  # seconds on either side of a change of terms in which the camera is free to move, at least
_WORTH_A_TRIP, _MOST_EMPHASIS = 20.0, 3.0  # seconds that a marked span counts for at least, and the limit on that gain
_FIDGETING, _FIDGET = 1.0, 0.3  # seconds over which the ideal place is smoothed, and the share of its speed that counts


def profile_brief(solver: Solver, intent: Intent) -> Brief:
    return Brief(partial(ProfileWish, solver), partial(aim_to_profile, solver.objective, solver.bulk, intent.smoothing))


class ProfileWish(Wish):
    def __init__(self, solver: Solver, stretch: Stretch, proposal: Floats) -> None:
        objective, frames, fps = solver.objective, stretch.frames, stretch.fps
        self._objective, self._rays, self._frames, self._target = objective, solver.bulk, frames, stretch.target
        pivots, offsets = objective.pivots[frames], (objective.ideal - objective.pivots)[frames]
        ramping = np.concatenate([_ramping(scoring) for scoring in objective.scorings]).cumsum(axis=0)[frames]
        super().__init__(stretch, pivots, blurred(ramping, SWAY * fps))
        self.radius = float(length(offsets[0]))
        self.ideal = ideal_track(solver, stretch)
        self.guides = np.stack([blurred(proposal, SWAY * fps), self.ideal])
        self.emphasis = np.maximum(self.emphasis, _brevity(objective)[frames])
        self.watched, self.strides = objective.lead[frames], objective.strides[frames]
        self.watchfulness = objective.each_frame(_watchfulness)[frames]
        self.stir = _stir(objective, fps)[frames] + length(np.gradient(self.drive, axis=0)) * fps
        rises = np.arcsin(abs(offsets[:, 2]) / length(offsets))
        self._steep = np.cos(np.clip(rises + 0.15, _STEEP, STEEPEST + 0.01))

    def __call__(self, eyes: Floats, frames: Ints | int) -> Floats:
        offsets = eyes - self.centres[frames]
        level = np.sqrt(1 - offsets[..., 2] ** 2 / (dot(offsets, offsets) + 1e-6))
        return (
            _WEIGHT * self.emphasis[frames] * self._objective.shortfall(eyes, self._frames[frames])
            + _OVERHEAD * np.maximum(1 - level / self._steep[frames], 0) ** 2
            + _CROWDING * np.maximum(1 - self._target.gap(eyes, frames) / _PERSONAL_SPACE, 0) ** 2
        )

    def here_and_ahead(self, eyes: Floats, frame: int, goals: Floats, later: int) -> tuple[Floats, Floats]:
        """Scoring takes most of a route's time, so the place halfway serves for both."""
        soon = (frame + later) // 2
        halfway = self(eyes + (goals - eyes) * (soon - frame) / max(later - frame, 1), soon)
        return halfway, halfway

    def hindrance(self, eyes: Floats, frames: Ints) -> Floats:
        return (
            _WEIGHT * self.emphasis[frames] * self._objective.hindrance(self._rays, eyes, self._frames[frames], False)
        )


def _brevity(objective: Objective) -> Floats:
    """How many times more each frame counts. A brief span between markers would otherwise not be worth the trip."""
    counts = np.array([span.stop - span.start for span in objective.spans])
    marked = [span.zone != NO_ZONE and bool(objective.zones[span.zone].marker) for span in objective.spans]
    return np.clip(_WORTH_A_TRIP * objective.excerpt.fps / counts * marked, 1, _MOST_EMPHASIS).repeat(counts)


def _watchfulness(scoring: Scoring) -> float:
    return min(scoring.lead.weight / GUARDED, 1) if scoring.lead.asked else 1


def _ramping(scoring: Scoring) -> Floats:
    """How far (m, 3) the ramps alone have moved the ideal place since the frame before."""
    frames, progress = scoring.phase.frames, scoring.phase.progress
    if all(start == end for term in scoring.terms for start, end in term.constraint.values.values()):
        return np.zeros((len(frames), 3))
    return ideal_places(scoring, frames)[1] - ideal_places(scoring, frames, progress[np.maximum(frames - 1, 0)])[1]


def _stir(objective: Objective, fps: float) -> Floats:
    """Other subjects' travel, a turn on the spot that the camera should follow, and each change of terms."""
    stir = np.zeros(len(objective.ideal))
    for scoring in objective.scorings:
        phase, some = scoring.phase, slice(scoring.phase.start, scoring.phase.stop)
        speeds = [_speeds(subject.centres[some], 2 * SWAY, fps) for subject in phase.subjects]
        if any(term.asked and "horizontal" in term.constraint.values for term in phase.terms):
            speeds.append(_FIDGET * _speeds(objective.ideal[some], _FIDGETING, fps))
        stir[some] = np.maximum(stir[some], np.max(speeds, axis=0))
        if phase.start and phase.start not in objective.excerpt.cuts:
            jump = length(objective.ideal[phase.start] - objective.ideal[phase.start - 1])
            reach = round(max(_CHANGEOVER * fps, 2 * jump / objective.strides[phase.start - 1 : phase.start + 1].min()))
            stir[max(phase.start - reach, 0) : phase.start + reach] = 1
    return stir


def _speeds(places: Floats, seconds: float, fps: float) -> Floats:
    return length(np.gradient(blurred(places, seconds * fps), axis=0)) * fps if len(places) > 1 else np.zeros(1)
