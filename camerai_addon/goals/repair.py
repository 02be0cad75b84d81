"""A repair's goal: to stay on the track that the animator made."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, blurred, dot, ease, length
from ..geometry.lens import CameraStates
from ..geometry.pose import BEARING, DISTANCE, RISE, aim_along, banked_axes, from_orbits, orbits_of, unbanked, wrap
from ..geometry.track import ANGLES, EYES, Track
from ..picture.visibility import in_picture
from ..scene.excerpt import Stretch
from ..shot.intent import Intent
from ..shot.variations import AS_ASKED, TEMPERED, Look
from ..support.progress import Work
from .goal import SWAY, Goal, Guidance, Rating, Watch, end_emphasis
from .penalties import PERSONAL_SPACE, crowding
from .weights import WEIGHTS

_SWING = 2.0  # seconds that a take of a repair has to swing over to its look


@dataclass(frozen=True)
class Repair:
    """Proposes the animator's own poses, which the intent has as its `original`."""

    intent: Intent

    @property
    def poses(self) -> Floats:
        assert self.intent.original is not None
        return self.intent.original

    def propose(self, stretch: Stretch) -> Work[Track]:
        yield 1.0
        return Track.of(self.poses[stretch.frames])

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        return proposal

    def goal(self, stretch: Stretch, proposal: Track) -> Goal:
        own = self.poses[stretch.frames]
        centres = blurred(stretch.target.centres, SWAY * stretch.fps)
        eyes = _swung(own[:, EYES], centres, self.intent.look, stretch.fps)
        count = len(eyes)
        distances = length(eyes - centres) + PERSONAL_SPACE
        guidance = Guidance(
            centres=centres,
            radius=float(np.median(distances)),
            proposal=eyes,
            ideal=eyes,
            is_detour=True,
            carrier=own[:, EYES],
            activity=np.ones(count),
            strides=np.full(count, np.inf),
        )
        return RepairGoal(
            stretch=stretch,
            guidance=guidance,
            watch=Watch(stretch.target, np.ones(count), landmarks=framed_landmarks(stretch, own)),
            emphasis=end_emphasis(stretch),
            own=own,
            distances=distances,
        )


@dataclass(frozen=True, kw_only=True)
class RepairGoal(Goal):
    """To stay near the animator's `own` poses (n, 6). `distances` (n,) are from the ideal track to the subject."""

    own: Floats
    distances: Floats

    def rate(self, cameras: CameraStates, frames: Ints | int) -> Rating:
        eyes = cameras.eyes
        distances = self.distances[frames]
        aside = eyes - self.guidance.ideal[frames]
        nearer = np.maximum(1 - (length(eyes - self.guidance.centres[frames]) + PERSONAL_SPACE) / distances, 0)
        preference = WEIGHTS.repair_aside * dot(aside, aside) / distances**2 + WEIGHTS.repair_nearer * nearer**2
        gaps = self.stretch.target.gap(eyes, frames)
        return Rating(preference, crowding(gaps), gaps < PERSONAL_SPACE)

    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        """The animator's angles, turned just enough to keep the subject where it was in the picture."""
        centres = self.guidance.centres
        turns = wrap(aim_along(centres - eyes) - aim_along(centres - self.own[:, EYES]))
        return self.own[:, ANGLES] + unbanked(turns)


def _swung(eyes: Floats, centres: Floats, look: Look, fps: float) -> Floats:
    """Eyes (n, 3) that swing over to a take's look, and are back by both ends."""
    if look == AS_ASKED:
        return eyes
    frames = np.arange(len(eyes))
    shares = TEMPERED * ease(np.minimum(frames, frames[::-1]) / (_SWING * fps))
    orbits = orbits_of(eyes - centres)
    orbits[:, BEARING] += shares * np.radians(look.turn)
    orbits[:, RISE] += shares * np.radians(look.rise)
    orbits[:, DISTANCE] *= look.reach**shares
    return centres + from_orbits(orbits)


def framed_landmarks(stretch: Stretch, poses: Floats) -> Bools:
    """Which of the target's landmarks (n, 10) the poses (n, 6) frame. Nobody minds if the others are hidden."""
    return in_picture(stretch.lens, banked_axes(poses[:, ANGLES]), poses[:, EYES], stretch.target.landmarks)
