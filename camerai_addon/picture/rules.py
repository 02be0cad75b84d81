"""The rules of a cut. The director plans by them, and the audit judges by them.

No cut crosses the line or jumps, no shot is a flash, and nobody looks out of the nearer edge of a close shot.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, length
from ..geometry.rays.caster import RayCaster
from ..scene.excerpt import Excerpt
from ..shot.sizes import is_close
from ..shot.treatment import MOST_PRINCIPALS
from .picture import EYES, Picture
from .visibility import walled_off

JUMP_ANGLE = np.radians(30)  # a cut between shots of the same actors turns by this much
JUMP_RATIO = 1.5  # or changes their size by this much
ON_THE_LINE = np.radians(5)  # a camera this near to the line is on neither side
FLASH = 0.5  # seconds under which a shot is gone before it can be read
A_LINE = 1.0  # seconds of speech from which the speaker should be seen. A brief "yes" earns no cut.
LOOKING = 0.2  # the sine of the angle between a look and the camera, from which on it goes to one side
GOING = 0.5  # metres a second from which an actor travels, and has a way that is a line
_OFF_CENTRE = 0.16  # of half the picture, for the eyes. Those of a head that is centred are less far out.
_ELSEWHERE = 25.0  # metres from which two actors are in different places, with no line between them
_WALL = 2.4  # metres of width from which something between two actors parts them
_AROUND_A_CUT = 0.23  # seconds on either side over which that way is measured


class Lines(NamedTuple):
    """The lines of the action at m frames: their `starts` and `ends` (m, p, 3), and which (m, p) hold.

    There is one for each pair of actors, and then one for the way that each is going.
    """

    starts: Floats
    ends: Floats
    hold: Bools

    def at(self, rows: Ints) -> "Lines":
        return Lines(self.starts[rows], self.ends[rows], self.hold[rows])


class Sides(NamedTuple):
    """Sets of lines (m,), one bit for each: those that a camera is to the left of, and to the right of."""

    left: Ints
    right: Ints


def lines_at(excerpt: Excerpt, frames: Ints, rays: RayCaster) -> Lines:
    """For the principals of a cast. An actor's way counts only if alone, and two in different places have no line."""
    actors = excerpt.subjects[:MOST_PRINCIPALS]
    eyes = np.array([actor.face.eyes for actor in actors])
    present = np.array([actor.rendered for actor in actors])
    fps = excerpt.fps
    first, second = _pairs(len(eyes)).T
    reach = max(round(_AROUND_A_CUT * fps), 1)
    earlier = eyes[:, np.maximum(frames - reach, 0)]
    later = eyes[:, np.minimum(frames + reach - 1, eyes.shape[1] - 1)]
    there = present[:, frames]
    is_going = length(later - earlier) * fps / (2 * reach - 1) > GOING
    now = eyes[:, frames]
    are_near = length(now[first] - now[second]) < _ELSEWHERE
    are_near &= ~walled_off(now[first], now[second], excerpt.times[frames], rays, _WALL)
    return Lines(
        np.concatenate([now[first], earlier]).swapaxes(0, 1),
        np.concatenate([now[second], later]).swapaxes(0, 1),
        np.concatenate([there[first] & there[second] & are_near, there & is_going & (there.sum(axis=0) == 1)]).T,
    )


def sides_of(cameras: Floats, lines: Lines, leeway: float = ON_THE_LINE) -> Sides:
    """Which side of each line cameras (m, 3) are on, as seen from above and from the line's middle."""
    along = (lines.ends - lines.starts)[..., :2]
    out = (cameras[:, None] - (lines.starts + lines.ends) / 2)[..., :2]
    sines = (along[..., 0] * out[..., 1] - along[..., 1] * out[..., 0]) / (length(along) * length(out) + TINY)
    return Sides(as_bits(lines.hold & (sines > np.sin(leeway))), as_bits(lines.hold & (sines < -np.sin(leeway))))


def crossed(before: Sides, after: Sides) -> Ints:
    """The set of lines that a cut goes over."""
    return (before.left & after.right) | (before.right & after.left)


def lines_that_count(count: int, present: Ints | int, both: Ints, either: Ints, at_least: Ints) -> Ints:
    """The set of lines that a cut must keep to, among `count` actors. All the arguments are sets of actors.

    Of two who are `present`, their line always counts. Of more, it counts for two who are in `both` shots, and for two
    who are the only ones in `either`. Where that is not known for sure, `at_least` has those who are certain to be.
    """
    within, covering, ways = _tables(count)
    of_a_couple = within[present] & covering[present]
    return ways | of_a_couple | within[both] | (within[either] & covering[at_least])


def is_alike(cosines: Floats, ratios: Floats, margin: float = 1.0) -> Bools:
    """Whether an actor looks much the same in two shots, from the angle between them and the ratio of the sizes."""
    return (cosines > np.cos(margin * JUMP_ANGLE)) & (abs(np.log(ratios)) < margin * np.log(JUMP_RATIO))


def short_sided(picture: Picture, shot: slice) -> int | None:
    """The actor, if any, who is the only face in much of a close shot, and mostly looks out of its nearer edge."""
    faces = picture.faces[shot]
    is_alone = faces & (faces.sum(axis=1, keepdims=True) == 1) & is_close(picture.spans[shot])
    if is_alone.any(axis=1).mean() < 1 / 3:
        return None
    look = np.median(picture.looks[shot][is_alone])
    place = np.median(picture.places[shot, :, EYES, 0][is_alone])
    looks_out = abs(look) > LOOKING and place * np.sign(look) > _OFF_CENTRE
    return int(is_alone.sum(axis=0).argmax()) if looks_out else None


def as_bits(flags: Bools) -> Ints:
    """Each row of flags (..., k) as one number (...), which has a bit for each."""
    return flags @ (1 << np.arange(flags.shape[-1], dtype=np.int64))


def actors_of_line(count: int, line: int) -> tuple[int, ...]:
    """The two actors at the ends of a line, or the one whose way it is."""
    pairs = _pairs(count)
    return tuple(pairs[line].tolist()) if line < len(pairs) else (line - len(pairs),)


def _pairs(count: int) -> Ints:
    return np.array(list(combinations(range(count), 2)), int).reshape(-1, 2)


@cache
def _tables(count: int) -> tuple[Ints, Ints, int]:
    """For each set of actors: the lines with both ends in it, and those that have all of it. Then all the ways."""
    ends = (1 << _pairs(count)).sum(axis=1)
    sets = np.arange(1 << count)[:, None]
    ways = ((1 << count) - 1) << len(ends)
    return as_bits(sets & ends == ends), as_bits(sets & ends == sets), ways
