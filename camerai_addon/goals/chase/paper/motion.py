"""The paper's clock, and how an action moves its AI camera."""

import numpy as np

from ....geometry.arrays import Floats, length
from ....geometry.pose import PITCH_LIMIT, axes_of
from ....geometry.rays.caster import RayCaster, Time
from ....geometry.sliding import slide
from ..agent import BODY_RADIUS, Agents, PolicyScale

STEP = 0.02  # seconds
STEPS_PER_DECISION = 4
DECISION = STEP * STEPS_PER_DECISION
ACTIONS = 5  # right, up, forward, yaw, pitch; each from -1 to 1
TOP_SPEED = 10.0  # metres a second along each of the camera's axes
TOP_TURN = np.radians([360.0, 180.0])  # a second, in yaw and pitch
_SINKING = 2.0  # metres a second at which an agent comes down to a ceiling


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
