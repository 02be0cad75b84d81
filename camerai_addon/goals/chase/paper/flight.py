"""The paper's network at work: AI cameras follow their targets on the paper's own clock."""

import numpy as np

from ....geometry.arrays import Floats, length, resample
from ....geometry.rays.caster import RayCaster
from ....geometry.track import Track
from ....scene.excerpt import Stretch
from ....support.progress import Work
from ..agent import Agents, PolicyScale, Target, start
from ..policy import Policy
from .motion import DECISION, act
from .observation import FRAMED, UNBLOCKED, observe

_RESTING = 0.2  # metres a second


def propose(rays: RayCaster, policy: Policy, stretch: Stretch, scaling: PolicyScale) -> Work[Track]:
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
    policy: Policy,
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
    any_rests = rests.any(axis=1).tolist()
    moments = [Target(*values) for values in zip(*targets, strict=True)]
    flown = [start(rays, moments[0], scaling.at(0), times[0], ceiling[0])]
    for moment, target in enumerate(moments[:-1]):
        scale = scaling.at(moment)
        inputs = observe(rays, flown[-1], target, scale, times[moment], ceiling[moment + 1])
        actions = policy(inputs)
        if any_rests[moment]:
            waits = rests[moment] & inputs[:, UNBLOCKED].all(axis=1) & inputs[:, FRAMED].all(axis=1)
            actions = np.where(waits[:, None], 0, actions)
        flown.append(act(rays, flown[-1], actions, scale, times[moment + 1], lifts[moment], ceiling[moment + 1]))
        yield len(flown) / len(times)
    eyes = np.array([agents.eyes for agents in flown])
    aims = np.array([agents.aims for agents in flown])
    return Agents(eyes, scaling.real_aims(Agents(eyes, aims), targets.centre))
