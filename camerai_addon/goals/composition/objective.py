"""What an excerpt's profiles ask for at any of its frames."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, length
from ...geometry.lens import CameraStates, Lens
from ...geometry.pose import aim_along, around
from ...geometry.rays.caster import RayCaster
from ...scene.excerpt import Excerpt
from ...scene.subject import Subject
from ...shot.intent import Intent
from ..penalties import highest_allowed
from .outlines import Batch
from .phases import phases_of, subject_in_turn
from .scoring import Scoring
from .terms import Term

_FROM_ABOVE = np.sin(np.radians(28))  # a vantage this high asks for a look over the walls

STEEPEST = np.radians(80)  # a level camera whirls when it is any nearer to straight above
_CORRECTIONS = 3


class Objective:
    """Scores cameras of any shape (...), at frames of the excerpt that broadcast against that.

    At each frame, `pivots` (n, 3) is the centre of the subject that sets the distance, `ideal` (n, 3) is the best place
    on an empty stage, and `strides` (n,) is the most that the camera may move about the target since the frame before.
    Above `highest` (n,), it has left the room or climbed further than was asked.
    """

    def __init__(self, excerpt: Excerpt, intent: Intent, rays: RayCaster) -> None:
        """The excerpt's corners are unburied."""
        self.excerpt = excerpt
        self.zones = intent.zones
        self.periods = intent.periods
        self.lens = intent.lens
        self.rests = intent.prefers_rest
        phases = phases_of(excerpt, intent, rays)
        self.scorings = [Scoring(excerpt, phase) for phase in phases]
        self.phase_at = np.repeat(np.arange(len(phases)), [phase.stop - phase.start for phase in phases])
        places = [ideal_places(scoring, self.lens) for scoring in self.scorings]
        self.pivots = np.concatenate([pivots for pivots, _ in places])
        self.ideal = self.pivots + np.concatenate([offsets for _, offsets in places])
        self.highest = np.concatenate([self._highest(scoring, intent) for scoring in self.scorings])
        self.strides = self.each_frame(_top_speed) / excerpt.fps

    @cached_property
    def lead(self) -> Subject:
        return subject_in_turn([one.phase for one in self.scorings], lambda phase: phase.lead)

    @cached_property
    def audited(self) -> Subject:
        return subject_in_turn([one.phase for one in self.scorings], lambda phase: phase.audited)

    def _highest(self, scoring: Scoring, intent: Intent) -> Floats:
        frames = scoring.phase.frames
        offsets = self.ideal[frames] - self.pivots[frames]
        distances = length(offsets)
        ceiling = np.where(offsets[:, 2] > _FROM_ABOVE * distances, np.inf, self.excerpt.ceiling_at(frames))
        heights = np.full(len(frames), np.inf) if scoring.phase.is_crowd else self.ideal[frames, 2]
        return highest_allowed(heights, distances, ceiling, intent.bounds, self.excerpt.fps)

    def each_frame(self, value_of: Callable[[Scoring], float]) -> Floats:
        return np.array([value_of(scoring) for scoring in self.scorings])[self.phase_at]

    def cameras(self, eyes: Floats, frames: Ints | int) -> CameraStates:
        """Cameras at some eyes, with the shot's own lens."""
        return CameraStates(eyes, self.lens[frames])

    def shortfall(self, cameras: CameraStates, frames: Ints | int) -> tuple[Floats, Bools]:
        """What the weighted sum lacks if rays find no fault, and whether a subject that must be shown is cropped."""
        shape = cameras.eyes.shape[:-1]
        shortfall = np.empty(shape)
        is_cropped = np.empty(shape, bool)
        for scoring, batch, rows in self.by_phase(cameras, frames):
            shortfall.ravel()[rows], is_cropped.ravel()[rows] = scoring.shortfall(batch)
        return shortfall, is_cropped

    def occlusion(self, rays: RayCaster, cameras: CameraStates, frames: Ints | int, lead: bool = True) -> Floats:
        """What rays add to the shortfall, with or without those to the lead subject."""
        added = np.zeros(cameras.eyes.shape[:-1])
        if not lead and not any(scoring.besides_lead for scoring in self.scorings):
            return added
        for scoring, batch, rows in self.by_phase(cameras, frames):
            if terms := scoring.watched if lead else scoring.besides_lead:
                added.ravel()[rows] = scoring.occlusion(rays, batch, terms)
        return added

    def flaws(self, rays: RayCaster, cameras: CameraStates, frames: Ints) -> Floats:
        """The shortfall (m,) with rays, on a scale that makes a grave fault only a few times a slight one."""
        flaws = np.empty(len(frames))
        for scoring, batch, rows in self.by_phase(cameras, frames):
            flaws[rows], _ = scoring.shortfall(batch, scoring.roughly_clear(rays, batch))
        return np.log1p(flaws)

    def aims(self, rays: RayCaster, eyes: Floats, frames: Ints, lens: Lens | None = None) -> Floats:
        """The best aims (n, 2) from eyes (n, 3), each frame by itself. The lens is the shot's, unless one is given."""
        cameras = CameraStates(eyes, lens or self.lens[frames])
        aims = np.empty((len(eyes), 2))
        for scoring, batch, rows in self.by_phase(cameras, frames):
            aims[rows] = scoring.best_aims(batch, scoring.exposed(rays, batch)).T
        return np.unwrap(aims, axis=0)

    def by_phase(self, cameras: CameraStates, frames: Ints | int) -> Iterator[tuple[Scoring, Batch, Ints | slice]]:
        """Each scoring that some of the cameras fall under, their batch, and their rows among the flattened cameras."""
        batch = Batch.of(cameras, frames)
        phases = self.phase_at[batch.frames]
        present = np.flatnonzero(np.bincount(phases))
        if len(present) == 1:
            yield self.scorings[present[0]], batch, slice(None)
            return
        for phase in present:
            rows = np.flatnonzero(phases == phase)
            yield self.scorings[phase], batch.chosen(rows), rows


def _top_speed(scoring: Scoring) -> float:
    speed = scoring.phase.period.stage.profile.speed
    return np.inf if speed is None else speed


def ideal_places(scoring: Scoring, lens: Lens, asked_at: Ints | None = None) -> tuple[Floats, Floats]:
    """At each of a phase's frames: the centre (m, 3) of the subject with the heaviest size, and the eye's offset.

    `lens` covers the whole excerpt. The lens, sizes and angles are those of any frames `asked_at` (m,).
    """
    frames = scoring.phase.frames
    asked_at = frames if asked_at is None else asked_at
    sized = _heaviest(scoring, "size", "span")
    raised = _heaviest(scoring, "vertical", "height")
    subject = scoring.phase.subjects[sized.subject]
    centres = subject.centres[frames]
    girth = length(subject.box[frames, 0] - centres)
    bearings = _bearings(scoring, asked_at)

    def offsets_at(distances: Floats) -> Floats:
        if "height" in raised.values:
            heights = raised.value("height", frames) - centres[:, 2]
            if raised.lift:
                heights = heights + raised.lift.at(distances / np.hypot(1, raised.lift.slopes[frames]), frames)
            rises = np.arcsin((heights / distances).clip(-1, 1))
        else:
            rises = np.radians(raised.value("vertical", asked_at))
        rises = np.clip(rises, -STEEPEST, STEEPEST)
        return distances[:, None] * around(bearings, np.cos(rises), np.sin(rises))

    if "span" in sized.values:
        return centres, offsets_at(sized.value("span", asked_at) / lens[asked_at].spans_at(np.ones(len(frames))))
    distances = 10 * girth
    for _ in range(_CORRECTIONS):
        cameras = CameraStates(centres + offsets_at(distances), lens[asked_at])
        sizes = scoring.picture(Batch.of(cameras, frames)).sizes[sized.subject]
        distances = np.maximum(distances * sizes / sized.value("size", asked_at), girth)
    return centres, offsets_at(distances)


def _bearings(scoring: Scoring, asked_at: Ints) -> Floats:
    """The bearings (m,) that the heaviest vantage asks for. Of either side, it takes the one that a line allows."""
    phase = scoring.phase
    turned = _heaviest(scoring, "horizontal")
    ahead = turned.ahead[phase.frames]
    angles = np.radians(turned.value("horizontal", asked_at))
    line = next((term for term in scoring.terms if term.constraint.kind == "line"), None)
    if not (line and turned.constraint.either_side):
        return ahead + angles
    along = aim_along(phase.subjects[line.other].centres - phase.subjects[line.subject].centres)[phase.frames, 0]
    return max(ahead + angles, ahead - angles, key=lambda bearings: line.side * np.sin(bearings - along).sum())


def _heaviest(scoring: Scoring, *quantities: str) -> Term:
    return next(term for term in scoring.terms if term.values.keys() & quantities)
