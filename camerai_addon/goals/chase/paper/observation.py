"""The paper's 48 inputs. Training and baking both build them here."""

import numpy as np

from ....geometry.arrays import TINY, Floats, split
from ....geometry.obstacles import NOBODY
from ....geometry.pose import around, axes_of, in_camera, wrap
from ....geometry.rays.caster import RayCaster, Time
from ....geometry.rays.tree import MISS
from ..agent import BODY_RADIUS, Agents, PolicyScale, Target

INPUTS = 48
AIM = slice(0, 2)  # yaw and pitch, in degrees
FAN = slice(2, 28)  # metres to the nearest surface along each ray
POSITION = slice(28, 31)  # the target's centre: metres right, up and ahead
HEADING = 31  # degrees from the camera's yaw to the target's
UNBLOCKED = slice(32, 40)  # 1 for each corner with a clear line
FRAMED = slice(40, 48)  # 1 for each corner in the picture

FAN_REACH = 10.0  # metres
FAN_ELEVATIONS = np.radians([-30.0, 0.0, 30.0])
_ELEVATIONS, _BEARINGS = (grid.ravel() for grid in np.meshgrid(FAN_ELEVATIONS, np.arange(8) * np.pi / 4))
_FAN = np.array([[0, 0, 1], [0, 0, -1], *around(_BEARINGS, np.cos(_ELEVATIONS), np.sin(_ELEVATIONS))])
_RAYS = len(_FAN)
_PAST = np.repeat([NOBODY, 0], [_RAYS, 8])  # the fan feels glass, and looks at the target go through it
# The fan turns with the camera's yaw, so it is linear in the x and y of the camera's right.
_FAN_BY_RIGHT = np.array([_FAN[:, [1, 0, 2]] * [-1, 1, 0], _FAN * [-1, -1, 0]]).reshape(2, -1)
_FAN_RISES = _FAN * [0, 0, 1]
_FAN_CLIMBS = np.maximum(_FAN[:, 2], TINY)

# A target's corners run back right, back left, front right, front left, each low then high. Row k puts them in the
# order near right, near left, far right, far left for a target that has turned k quarter turns from the camera.
_CORNER_ORDERS = np.array(
    [[0, 1, 2, 3, 4, 5, 6, 7], [2, 3, 6, 7, 0, 1, 4, 5], [6, 7, 4, 5, 2, 3, 0, 1], [4, 5, 0, 1, 6, 7, 2, 3]]
)


def observe(
    rays: RayCaster,
    agents: Agents,
    target: Target,
    scaling: PolicyScale,
    time: Time = 0.0,
    ceiling: Floats | float = np.inf,
) -> Floats:
    """What each agent knows, (n, 48). The scaling of these inputs is part of the model.

    The fan feels a roof just above the `ceiling` (n,), so that the policy does not press against that.
    """
    eyes = agents.eyes[:, None]
    axes = axes_of(agents.aims)
    scale = scaling.scale[:, None]
    heading = wrap(target.heading - agents.aims[:, 0])
    order = _CORNER_ORDERS[np.rint(heading / (np.pi / 2)).astype(int) % 4]
    to_corners = target.corners[np.arange(len(order))[:, None], order] - eyes

    directions = np.empty((len(eyes), _RAYS + 8, 3))
    reach = np.empty((len(eyes), _RAYS + 8))
    directions[:, :_RAYS] = (axes[:, 0, :2] @ _FAN_BY_RIGHT).reshape(-1, _RAYS, 3) + _FAN_RISES
    reach[:, :_RAYS] = FAN_REACH * scale
    directions[:, _RAYS:], reach[:, _RAYS:] = split(to_corners)
    hits = rays.cast(eyes, directions, reach, np.asarray(time)[..., None], _PAST)

    real_aims = scaling.real_aims(agents, target.centre)
    real_axes = axes if real_aims is agents.aims else axes_of(real_aims)
    inputs = np.empty((len(eyes), INPUTS), np.float32)
    inputs[:, AIM] = np.degrees(wrap(agents.aims))
    headroom = np.maximum(ceiling - agents.eyes[:, 2], 0) + BODY_RADIUS
    to_roof = headroom[:, None] / _FAN_CLIMBS
    inputs[:, FAN] = np.minimum(hits.distance[:, :_RAYS], to_roof) / scale
    inputs[:, POSITION] = in_camera(axes, scaling.raised(target.centre)[:, None] - eyes)[:, 0] / scale
    inputs[:, HEADING] = np.degrees(heading)
    inputs[:, UNBLOCKED] = hits.face[:, _RAYS:] == MISS
    inputs[:, FRAMED] = scaling.lens.frames(in_camera(real_axes, to_corners))
    return inputs
