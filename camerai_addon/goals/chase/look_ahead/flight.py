"""The look-ahead network at work: it flies one camera through a stretch."""

import numpy as np

from ....geometry.arrays import resample
from ....geometry.rays.caster import Casters
from ....geometry.track import Track
from ....scene.excerpt import Stretch
from ....support.progress import Work
from ...aim import aim_limits
from ..policy import Policy
from ..ring import Ring
from .forecast import AHEAD, BEHIND, decision_frames, forecast_of
from .motion import act, start
from .observation import observe


def fly(casters: Casters, policy: Policy, stretch: Stretch, ring: Ring) -> Work[Track]:
    """The AI camera at each frame. The network moves it, and it always frames the target.

    The forecast is cast in bulk, and all that the camera feels on its way is cast on the exact trees.
    """
    forecast = forecast_of(casters.bulk, stretch, ring)
    frames = decision_frames(stretch)[BEHIND:-AHEAD]
    motion = start(casters.exact, forecast, np.array([BEHIND]))
    flown = [motion.eyes[0]]
    while len(flown) < len(frames):
        motion = act(casters.exact, forecast, motion, policy(observe(casters.exact, forecast, motion)))
        flown.append(motion.eyes[0])
        yield len(flown) / len(frames)
    eyes = resample(np.array(flown), frames, np.arange(len(stretch.frames)))
    aims, _, _ = aim_limits(stretch, eyes)
    return Track(eyes, aims)
