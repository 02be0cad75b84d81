"""How far from its subjects a shot can go, and so which obstacles matter to it."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats, length, resample
from ..geometry.reach import Reach
from ..geometry.track import EYES
from ..goals.chase.agent import RING_RADIUS
from ..goals.chase.ring import policy_scale
from ..scene.excerpt import Excerpt
from ..shot.intent import Intent

_ROAMING = 4.5  # times the wanted distance: as far as a camera strays, and then as far as the policy's rays feel
_USUAL_SIZE = 0.4  # of the frame


def reach_of(excerpt: Excerpt, intent: Intent, tracks: Sequence[Floats] = ()) -> Reach:
    """Where obstacles matter to a shot of these subjects. It takes in the `tracks` (n, 3), however far those are."""
    centres = np.stack([subject.centres for subject in excerpt.subjects], axis=1)
    girth = max(length(subject.box[:, 0] - subject.centres).max() for subject in excerpt.subjects)
    if intent.periods:
        constraints = [one for period in intent.periods for one in period.stage.profile.constraints]
        sizes = [size for one in constraints for size in one.values.get("size", ())]
        spans = [span for one in constraints for span in one.values.get("span", ())]
        widest = max(girth / min(sizes, default=_USUAL_SIZE), max(spans, default=0) / 2) / intent.screen_size.min()
        spread = length(centres - centres[:, :1]).max()
        away = max(widest, spread) / intent.lens.half_size.min()
    else:
        scaling = policy_scale(intent)
        away = np.hypot(scaling.radius, scaling.height).max()
    if intent.pins:
        places = np.array(list(intent.pins.values()))[:, EYES]
        tracks = [*tracks, resample(places, np.array(list(intent.pins)), np.arange(len(centres)))]
    if intent.rails:
        tracks = [*tracks, intent.rails.at(np.linspace(0, intent.rails.length, len(centres)))]
    points = np.concatenate([centres, *(eyes[:, None] for eyes in tracks)], axis=1)
    return Reach.around(points, girth + _ROAMING * max(away, RING_RADIUS))
