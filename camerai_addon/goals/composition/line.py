"""Which side of the line between two subjects to film from, where the profile leaves that open."""

import numpy as np

from ...geometry.arrays import UP, dot, split
from ...geometry.rays.caster import RayCaster
from ...scene.excerpt import Excerpt
from ...scene.subject import Subject

LEFT = 1
RIGHT = -1
_SAMPLES = 30  # frames
_ROOM = 2.0  # metres beside the line that a camera needs
_TELLING = 0.3  # how much better one side must be, where 1 is both faces turned to it, or no room on the other


def better_side(subject: Subject, other: Subject, excerpt: Excerpt, rays: RayCaster) -> int:
    """The subject's side, as it faces the other, that both are turned to and that has room.

    Where neither is clearly better, it is the right of the one whose name comes first. So shots of the same two keep
    to the same side, whichever is the target.
    """
    frames = np.linspace(0, len(excerpt.times) - 1, _SAMPLES).astype(int)
    heads = np.array([one.body[frames, 0] for one in (subject, other)])
    lefts, _ = split(np.cross(UP, heads[1] - heads[0]))
    facing = np.mean([dot(one.face.axes[frames, 0], lefts) for one in (subject, other)])

    def room(side: int) -> float:
        numbers = np.array([[subject.number[0]], [other.number[0]]])
        return float(rays.cast(heads, side * lefts, _ROOM, excerpt.times[frames], numbers).distance.mean() / _ROOM)

    for_left = facing + room(LEFT) - room(RIGHT)
    if abs(for_left) > _TELLING:
        return LEFT if for_left > 0 else RIGHT
    return RIGHT if subject.name <= other.name else LEFT
