"""A tripod, or a camera that is locked off, stays where it is through the gaps of a spliced shot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry.track import between_cuts
from ...scene.excerpt import Excerpt, Stretch
from ...shot.intent import Intent
from ...shot.mounts import STANDING


def on_one_mount(excerpt: Excerpt, intent: Intent) -> list[slice]:
    """The runs of frame indices for each of which the mount is set up once. A teleport always moves it."""
    stays = excerpt.joins if intent.mount in STANDING else ()
    return between_cuts([cut for cut in excerpt.cuts if cut not in stays], len(excerpt.times))


def joined(excerpt: Excerpt, intent: Intent, stretches: Sequence[Stretch]) -> Stretch:
    """Consecutive stretches as one, in the slow motion of the fastest. Only a place is chosen on it, and no path."""
    frames = slice(stretches[0].frames[0], stretches[-1].frames[-1] + 1)
    fastest = max((stretch.in_slow_motion() for stretch in stretches), key=lambda stretch: stretch.slowing)
    return replace(
        excerpt.whole(intent.lens).part(frames),
        fps=fastest.fps,
        slowing=fastest.slowing,
        sway=max(stretch.sway for stretch in stretches),
        tremor=max(stretch.tremor for stretch in stretches),
        joins=tuple(np.cumsum([len(stretch.frames) for stretch in stretches[:-1]]).tolist()),
    )
