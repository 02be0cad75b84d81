"""A repair's wish: the track that the animator made."""

from functools import partial

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, blurred, dot, length
from ..geometry.pose import aim_along, banked_axes, in_camera, wrap
from ..scene.stretch import Stretch
from .goal import SWAY, Brief, Wish

_ASIDE, _NEARER = 15.0, 60.0  # the costs of straying by the distance to the subject, and of halving that twice
_CROWDING, _PERSONAL_SPACE = 30_000.0, 0.3  # a camera against the subject's box; metres at which that has faded


def repair_brief(poses: Floats) -> Brief:
    """`poses` (n, 6) are the animator's, over the whole excerpt."""
    return Brief(partial(OwnWish, poses), partial(_same_framing, poses), detour=True)


def in_picture(stretch: Stretch, poses: Floats) -> Bools:
    """Which of the target's landmarks (n, 10) the poses frame. Nobody minds that the others are hidden."""
    return stretch.lens.frames(in_camera(banked_axes(poses[:, 3:]), stretch.target.landmarks - poses[:, None, :3]))


class OwnWish(Wish):
    def __init__(self, poses: Floats, stretch: Stretch, proposal: Floats) -> None:
        super().__init__(stretch, stretch.target.centres)
        self._own, self._distances = proposal, length(proposal - self.centres) + _PERSONAL_SPACE
        self.radius, self.guides, self.ideal = float(np.median(self._distances)), proposal[None], proposal
        self.velocities, self.stir = np.gradient(proposal, axis=0) * stretch.fps, np.ones(len(proposal))
        self.minded = in_picture(stretch, poses[stretch.frames])

    def __call__(self, eyes: Floats, frames: Ints | int) -> Floats:
        aside, distances = eyes - self._own[frames], self._distances[frames]
        nearer = np.maximum(1 - (length(eyes - self.centres[frames]) + _PERSONAL_SPACE) / distances, 0)
        crowding = np.maximum(1 - self.watched.gap(eyes, frames) / _PERSONAL_SPACE, 0)
        straying = _ASIDE * dot(aside, aside) / distances**2 + _NEARER * nearer**2
        return self.emphasis[frames] * straying + _CROWDING * crowding**2

    def here_and_ahead(self, eyes: Floats, frame: int, goals: Floats, later: int) -> tuple[Floats, Floats]:
        return self(eyes, frame), self(goals, later)

    def carrier(self, slowing: float) -> Floats:
        return self._own


def _same_framing(poses: Floats, stretch: Stretch, eyes: Floats, rest: Floats) -> Floats:
    """The animator's angles, turned just enough to keep the subject where it was in the picture."""
    own, centres = poses[stretch.frames], blurred(stretch.target.centres, SWAY * stretch.fps)
    turns = wrap(aim_along(centres - eyes) - aim_along(centres - own[:, :3]))
    return own[:, 3:] + np.pad(turns, [(0, 0), (0, 1)])
