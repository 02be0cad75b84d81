"""The policy at work: AI cameras follow their targets on the paper's own clock."""

import numpy as np

from ...geometry.arrays import Floats, length, resample
from ...geometry.rays.caster import RayCaster
from ...geometry.track import Track
from ...scene.stretch import Stretch
from ...support.progress import Work
from .agent import ACTIONS, DECISION, Agents, PolicyScale, Target, act, start
from .observation import FRAMED, UNBLOCKED, observe
from .policy import Policy

_RESTING = 0.2  # metres a second


def propose(rays: RayCaster, policy: Policy, stretch: Stretch, scaling: PolicyScale) -> Work[Track]:
    """The AI camera at each frame of a stretch. A rig that changes has a moment for each frame of the excerpt."""
    subject, decisions = stretch.target, decision_times(stretch.times[0], stretch.times[-1])
    at_frames = subject.centres, subject.heading, subject.corners
    targets = Target(*(resample(values, stretch.times, decisions)[:, None] for values in at_frames))
    if scaling.scale.ndim > 1:
        scaling = PolicyScale(
            scaling.lens,
            *(resample(one[stretch.frames], stretch.times, decisions) for one in (scaling.scale, scaling.lift)),
        )
    flown = yield from fly(rays, policy, targets, scaling, decisions, resample(stretch.climb, stretch.times, decisions))
    return track_of(flown, 0, decisions, stretch.times)


def track_of(flown: Agents, agent: int, decisions: Floats, times: Floats) -> Track:
    """One agent's flight at any times. It moves evenly through the time steps between two decisions."""
    return Track(resample(flown.eyes[:, agent], decisions, times), resample(flown.aims[:, agent], decisions, times))


def decision_times(first: float, last: float) -> Floats:
    """When decisions are taken, from `first` until `last` is covered."""
    return first + DECISION * np.arange(np.ceil((last - first) / DECISION - 1e-9) + 1)


def fly(
    rays: RayCaster, policy: Policy, targets: Target, scaling: PolicyScale, times: Floats, climb: Floats | None = None
) -> Work[Agents]:
    """The agents (t, n, ...) at each of the decision times (t,), given their targets (t, n, ...) at those times.

    The network knows only walkers, and would circle anything else. So with a `climb` (t, 3), the agents are carried
    along that, and wait wherever they have a good view of a target that goes nowhere else.
    """
    lifts = np.zeros((len(times) - 1, 3)) if climb is None else np.diff(climb, axis=0)
    steps = length(np.diff(targets.centre[..., :2], axis=0))
    rests = (steps < _RESTING * DECISION).all(axis=1) & (climb is not None)
    moments = [Target(*values) for values in zip(*targets, strict=True)]
    flown = [start(rays, moments[0], scaling.at(0), times[0])]
    for target, time, lift, rest in zip(moments, times.tolist(), lifts, rests, strict=False):
        inputs = observe(rays, flown[-1], target, now := scaling.at(len(flown) - 1), time)
        waits = rest and inputs[:, UNBLOCKED].all() and inputs[:, FRAMED].all()
        actions = np.zeros((len(inputs), ACTIONS)) if waits else policy(inputs)
        flown.append(act(rays, flown[-1], actions, now, time + DECISION, lift))
        yield len(flown) / len(times)
    eyes, aims = (np.array(values) for values in zip(*flown, strict=True))
    return Agents(eyes, scaling.real_aims(Agents(eyes, aims), targets.centre))
