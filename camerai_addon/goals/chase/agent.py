"""The AI camera: where it wants to be, where it starts, and how an action moves it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import UP, Floats, length, split
from ...geometry.lens import Lens
from ...geometry.pose import PITCH_LIMIT, aim_along, around, axes_of
from ...geometry.rays.caster import RayCaster, Time
from ...geometry.sliding import pushed_clear, slide
from ...visibility.visibility import in_sight

STEP = 0.02  # seconds
STEPS_PER_DECISION = 4
DECISION = STEP * STEPS_PER_DECISION
ACTIONS = 5  # right, up, forward, yaw, pitch; each from -1 to 1
TOP_SPEED = 10.0  # metres a second along each of the camera's axes
TOP_TURN = np.radians([360.0, 180.0])  # a second, in yaw and pitch
BODY_RADIUS = 0.25  # metres that the AI camera keeps from surfaces

RING_RADIUS = 3.5  # metres out from the target's centre to the paper's ideal places
RING_HEIGHT = 1.5  # metres up from that centre
RING_LENS = 24.0  # millimetres beyond which the ring grows with the lens

_SINKING = 2.0  # metres a second at which an agent comes down to a ceiling
_START_TURNS = np.radians([0, *(side * turn for turn in range(15, 181, 15) for side in (1, -1))])
_START_RISES = np.array([1.0, 0.5, 0.0])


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
    """How one network serves any lens, distance and height.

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


def act(
    rays: RayCaster,
    agents: Agents,
    actions: Floats,
    scaling: PolicyScale,
    time: Time = 0.0,
    lift: Floats | float = 0.0,
    ceiling: Floats | float = np.inf,
) -> Agents:
    """The agents one decision later. Actions (n, 5) are in each camera's own space, and `lift` carries them too."""
    moves = (actions[:, None, :3] @ axes_of(agents.aims))[:, 0] * (TOP_SPEED * DECISION * scaling.scale)[:, None]
    aims = agents.aims + actions[:, 3:] * (TOP_TURN * DECISION)
    aims[:, 1] = np.minimum(np.maximum(aims[:, 1], -PITCH_LIMIT), PITCH_LIMIT)
    ends = agents.eyes + moves + lift
    ends[:, 2] = np.minimum(ends[:, 2], np.maximum(ceiling, agents.eyes[:, 2] - _SINKING * DECISION))
    return Agents(slide(rays, agents.eyes, ends, BODY_RADIUS, time), aims)


def ring_distance(eyes: Floats, centres: Floats, scaling: PolicyScale) -> Floats:
    """How far eyes (..., n, 3) are from their ring of ideal places, as the network sees it."""
    offsets = eyes - centres
    return np.hypot(length(offsets[..., :2]) - scaling.radius, offsets[..., 2] - scaling.height) / scaling.scale
