"""The policy at work: AI cameras follow their targets on the paper's own clock."""

import numpy as np

from ..geometry.arrays import Floats, resample
from ..geometry.rays import RayCaster
from ..progress import Work
from ..take import Stretch, Track
from .agent import DECISION, Agents, Rig, Target, act, start
from .observation import observe
from .policy import Policy


def propose(rays: RayCaster, policy: Policy, stretch: Stretch, rig: Rig) -> Work[Track]:
    """The AI camera at each frame of a stretch."""
    subject, decisions = stretch.target, decision_times(stretch.times[0], stretch.times[-1])
    at_frames = subject.centres, subject.heading, subject.corners
    targets = Target(*(resample(values, stretch.times, decisions)[:, None] for values in at_frames))
    flown = yield from fly(rays, policy, targets, rig, decisions)
    return track_of(flown, 0, decisions, stretch.times)


def track_of(flown: Agents, agent: int, decisions: Floats, times: Floats) -> Track:
    """One agent's flight at any times. It moves evenly through the time steps between two decisions."""
    return Track(resample(flown.eyes[:, agent], decisions, times), resample(flown.aims[:, agent], decisions, times))


def decision_times(first: float, last: float) -> Floats:
    """When decisions are taken, from `first` until `last` is covered."""
    return first + DECISION * np.arange(np.ceil((last - first) / DECISION - 1e-9) + 1)


def fly(rays: RayCaster, policy: Policy, targets: Target, rig: Rig, times: Floats) -> Work[Agents]:
    """The agents (t, n, ...) at each of the decision times (t,), given their targets (t, n, ...) at those times."""
    moments = [Target(*values) for values in zip(*targets, strict=True)]
    flown = [start(rays, moments[0], rig, times[0])]
    for target, time in zip(moments, times[:-1].tolist(), strict=False):
        actions = policy(observe(rays, flown[-1], target, rig, time))
        flown.append(act(rays, flown[-1], actions, rig, time + DECISION))
        yield len(flown) / len(times)
    eyes, aims = (np.array(values) for values in zip(*flown, strict=True))
    return Agents(eyes, rig.real_aims(Agents(eyes, aims), targets.centre))
