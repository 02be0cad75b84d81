"""The network of Rucks and Katzakis, which reacts to what is round it now and knows nothing of what comes next.

Here are its clock, its actions, its 48 inputs and its flight. Training and baking both use them.
"""

import numpy as np

from ...geometry.arrays import TINY, Floats, length, resample, split
from ...geometry.obstacles import NOBODY
from ...geometry.pose import PITCH_LIMIT, around, axes_of, in_camera, wrap
from ...geometry.rays.caster import RayCaster, Time
from ...geometry.rays.tree import MISS
from ...geometry.rays.walls import slide
from ...geometry.track import Track
from ...scene.excerpt import Stretch
from ...support.progress import Work
from .agent import BODY_RADIUS, Agents, Decide, PolicyScale, Target, start

STEP = 0.02  # seconds
STEPS_PER_DECISION = 4
DECISION = STEP * STEPS_PER_DECISION
ACTIONS = 5  # right, up, forward, yaw, pitch; each from -1 to 1
TOP_SPEED = 10.0  # metres a second along each of the camera's axes
TOP_TURN = np.radians([360.0, 180.0])  # a second, in yaw and pitch
_SINKING = 2.0  # metres a second at which an agent comes down to a ceiling


_RESTING = 0.2  # metres a second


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


def propose(rays: RayCaster, policy: Decide, stretch: Stretch, scaling: PolicyScale) -> Work[Track]:
    """The AI camera at each frame of a stretch. A scale that changes has a moment for each frame of the excerpt."""
    decisions = decision_times(stretch.times[0], stretch.times[-1])
    times = decisions[:, None]

    def sampled(values: Floats) -> Floats:
        return resample(values, stretch.times, times)

    subject = stretch.target
    targets = Target(sampled(subject.centres), sampled(subject.heading), sampled(subject.corners))
    if scaling.scale.ndim > 1:
        scale = scaling.scale[stretch.frames, 0]
        lift = scaling.lift[stretch.frames, 0]
        scaling = PolicyScale(scaling.lens, sampled(scale), sampled(lift))
    ceiling = stretch.ceiling[np.searchsorted(stretch.times, times).clip(max=len(stretch.times) - 1)]
    flown = yield from fly(rays, policy, targets, scaling, times, sampled(stretch.climb), ceiling)
    return track_of(flown, 0, decisions, stretch.times)


def track_of(flown: Agents, agent: int, decisions: Floats, times: Floats) -> Track:
    """One agent's flight at any times. It moves evenly through the time steps between two decisions."""
    return Track(resample(flown.eyes[:, agent], decisions, times), resample(flown.aims[:, agent], decisions, times))


def decision_times(first: float, last: float) -> Floats:
    """When decisions are taken, from `first` until `last` is covered."""
    return first + DECISION * np.arange(np.ceil((last - first) / DECISION - 1e-9) + 1)


def fly(
    rays: RayCaster,
    policy: Decide,
    targets: Target,
    scaling: PolicyScale,
    times: Floats,
    climb: Floats | None = None,
    ceiling: Floats | None = None,
) -> Work[Agents]:
    """The agents (t, n, ...) at each decision, given their targets (t, n, ...) and the times (t,) or (t, n) of those.

    The network knows only walkers, and would circle anything else. So with a `climb` (t, n, 3), the agents are carried
    along that, and wait wherever they have a good view of a target that goes nowhere else. They stay below
    a `ceiling` (t, n).
    """
    ceiling = np.full(len(times), np.inf) if ceiling is None else ceiling
    lifts = np.zeros((len(times) - 1, 3)) if climb is None else np.diff(climb, axis=0)
    steps = length(np.diff(targets.centre[..., :2], axis=0))
    rests = (steps < _RESTING * DECISION) & (climb is not None)
    moments = [Target(*values) for values in zip(*targets, strict=True)]
    flown = [start(rays, moments[0], scaling.at(0), times[0], ceiling[0])]
    for moment, target in enumerate(moments[:-1]):
        scale = scaling.at(moment)
        inputs = observe(rays, flown[-1], target, scale, times[moment], ceiling[moment + 1])
        actions = policy(inputs)
        if rests[moment].any():
            waits = rests[moment] & inputs[:, UNBLOCKED].all(axis=1) & inputs[:, FRAMED].all(axis=1)
            actions = np.where(waits[:, None], 0, actions)
        flown.append(act(rays, flown[-1], actions, scale, times[moment + 1], lifts[moment], ceiling[moment + 1]))
        yield len(flown) / len(times)
    eyes = np.array([agents.eyes for agents in flown])
    aims = np.array([agents.aims for agents in flown])
    return Agents(eyes, scaling.real_aims(Agents(eyes, aims), targets.centre))
