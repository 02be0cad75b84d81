"""What an excerpt's profiles ask for at any of its frames."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.rays.caster import RayCaster
from ...scene.excerpt import Excerpt
from ...shot.intent import Intent
from .ideal import ideal_places
from .phases import Term, lead_subject, phases_of
from .scoring import Scoring


class Objective:
    """Eyes are (..., 3), and frames are indices into the excerpt that broadcast against (...).

    At each frame, `pivots` (n, 3) is the centre of the subject that sets the distance, `ideal` (n, 3) is the best place
    on an empty stage, and `strides` (n,) is the most that the camera may move about the target since the frame before.
    """

    def __init__(self, excerpt: Excerpt, intent: Intent) -> None:
        """The excerpt's corners are unburied."""
        self.excerpt, self.zones, self.spans = excerpt, intent.zones, intent.spans
        phases = phases_of(excerpt, intent.spans, intent.zone_delay, intent.ramp)
        self.scorings, self.lead = [Scoring(excerpt, intent.lens, phase) for phase in phases], lead_subject(phases)
        self.phase_at = np.repeat(np.arange(len(phases)), [phase.stop - phase.start for phase in phases])
        places = [ideal_places(scoring, scoring.phase.frames) for scoring in self.scorings]
        self.pivots, offsets = (np.concatenate(values) for values in zip(*places, strict=True))
        self.ideal = self.pivots + offsets
        self.strides = self.each_frame(lambda one: (one.phase.span.stage.profile.speed or np.inf) / excerpt.fps)

    def each_frame(self, value_of: Callable[[Scoring], float]) -> Floats:
        return np.array([value_of(scoring) for scoring in self.scorings])[self.phase_at]

    def shortfall(self, eyes: Floats, frames: Ints | int) -> Floats:
        """What the weighted sum lacks, if rays find no fault."""
        return self.by_phase(Scoring.shortfall, eyes, frames)

    def hindrance(self, rays: RayCaster, eyes: Floats, frames: Ints | int, lead: bool = True) -> Floats:
        """What rays add to that, with or without those to the lead subject."""

        def watched(scoring: Scoring) -> list[Term]:
            return [term for term in scoring.watched if lead or term is not scoring.lead]

        if not any(map(watched, self.scorings)):
            return np.zeros(eyes.shape[:-1])
        return self.by_phase(lambda one, *cameras: one.hindrance(rays, *cameras, watched(one)), eyes, frames)

    def aims(self, rays: RayCaster, eyes: Floats, frames: Ints) -> Floats:
        """The best aims (n, 2), each frame by itself."""

        def best(scoring: Scoring, eyes: Floats, frames: Ints) -> Floats:
            return scoring.framed(eyes, frames, scoring.clear(rays, eyes, frames, scoring.watched) > 0)[0].T

        return np.unwrap(self.by_phase(best, eyes, frames, (2,)), axis=0)

    def by_phase(
        self,
        answer: Callable[[Scoring, Floats, Ints], Floats],
        eyes: Floats,
        frames: Ints | int,
        each: tuple[int, ...] = (),
    ) -> Floats:
        """Asks each phase's scoring about its own eyes (m, 3) and frames (m,). An eye's answer has the shape `each`."""
        shape, eyes = eyes.shape[:-1], eyes.reshape(-1, 3)
        frames = np.broadcast_to(frames, shape).ravel()
        phases, answers = self.phase_at[frames], np.empty((len(frames), *each))
        for phase in np.flatnonzero(np.bincount(phases)):
            some = phases == phase if len(self.scorings) > 1 else slice(None)
            answers[some] = answer(self.scorings[phase], eyes[some], frames[some])
        return answers.reshape(shape + each)
