"""The AI camera: where it wants to be, and where it starts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import UP, Floats, split
from ...geometry.lens import Lens
from ...geometry.pose import PITCH_LIMIT, aim_along, around
from ...geometry.rays.caster import RayCaster, Time
from ...geometry.rays.walls import pushed_clear
from ...picture.visibility import in_sight

BODY_RADIUS = 0.25  # metres that the AI camera keeps from surfaces

RING_RADIUS = 3.5  # metres out from the target's centre to the paper's ideal places
RING_HEIGHT = 1.5  # metres up from that centre
RING_LENS = 24.0  # millimetres beyond which the ring grows with the lens

_START_TURNS = np.radians([0, *(side * turn for turn in range(15, 181, 15) for side in (1, -1))])
_START_RISES = np.array([1.0, 0.5, 0.0])

Decide = Callable[[Floats], Floats]  # a network: from each camera's inputs (n, i) to its actions (n, a)


class Agents(NamedTuple):
    """The AI cameras: eyes (n, 3), and aims (n, 2) as the network sees them. See `PolicyScale.real_aims`."""

    eyes: Floats
    aims: Floats


class Target(NamedTuple):
    """What each agent follows: its centre (n, 3), heading (n,) and unburied corners (n, 8, 3)."""

    centre: Floats
    heading: Floats
    corners: Floats


@dataclass(frozen=True)
class PolicyScale:
    """How the paper's network serves any lens, distance and height.

    It sees the world shrunk by `scale` (n,) and the target raised by `lift` (n,), so its ring is always the paper's.
    One that changes has (t, n) of each.
    """

    lens: Lens
    scale: Floats
    lift: Floats

    @classmethod
    def of(cls, lens: Lens, distance: Floats | float = RING_RADIUS, height: Floats | float = RING_HEIGHT) -> Self:
        growth = np.atleast_1d(np.maximum(lens.millimetres / RING_LENS, 1))
        scale = growth * distance / RING_RADIUS
        return cls(lens, scale, growth * height - scale * RING_HEIGHT)

    def at(self, moment: int) -> "PolicyScale":
        return PolicyScale(self.lens, self.scale[moment], self.lift[moment]) if self.scale.ndim > 1 else self

    @property
    def radius(self) -> Floats:
        return RING_RADIUS * self.scale

    @property
    def height(self) -> Floats:
        return RING_HEIGHT * self.scale + self.lift

    def raised(self, centres: Floats) -> Floats:
        return centres + self.lift[..., None] * UP

    def real_aims(self, agents: Agents, centres: Floats) -> Floats:
        """The agents' aims, tilted from the raised target to the real one."""
        if not np.count_nonzero(self.lift):
            return agents.aims
        aims: Floats = agents.aims + aim_along(centres - agents.eyes) - aim_along(self.raised(centres) - agents.eyes)
        aims[..., 1] = aims[..., 1].clip(-PITCH_LIMIT, PITCH_LIMIT)
        return aims


def start(
    rays: RayCaster, target: Target, scaling: PolicyScale, time: Time = 0.0, ceiling: Floats | float = np.inf
) -> Agents:
    """Agents on the ring behind their targets or, where that is walled off, at the nearest place with a view."""
    turns, rises = (grid.ravel() for grid in np.meshgrid(_START_TURNS, _START_RISES))
    heights = np.minimum(scaling.height, ceiling - target.centre[:, 2])
    offsets = around(target.heading[:, None] + np.pi + turns, scaling.radius[:, None], heights[:, None] * rises)
    directions, lengths = split(offsets)
    centres = target.centre[:, None]
    times = np.asarray(time)[..., None]
    room = rays.cast(centres, directions, lengths + 2 * BODY_RADIUS, times).distance
    reach = np.maximum(room - 2 * BODY_RADIUS, room / 2)
    places = centres + directions * reach[..., None]
    seen = in_sight(rays, places, target.corners[:, None], times).mean(axis=-1)
    cramped = 1 - rays.clearance(places, BODY_RADIUS, times).distance / BODY_RADIUS
    merit = 4 * seen + 2 * reach / lengths - cramped - abs(turns) / np.pi + 0.2 * rises
    eyes = pushed_clear(rays, places[np.arange(len(places)), merit.argmax(axis=1)], BODY_RADIUS, time)
    return Agents(eyes, aim_along(scaling.raised(target.centre) - eyes))
