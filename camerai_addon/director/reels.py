"""What each camera of an edit films, and the film that they add up to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..geometry.camera_states import CameraStates
from ..geometry.lens import Lens
from ..geometry.pose import axes_of
from .operating import aims_for
from .setups import AnySetup, OwnCamera, Setup


class Clip(NamedTuple):
    """One shot of the film: its setup, and its frame indices from `start` to before `stop`."""

    setup: AnySetup
    start: int
    stop: int


class Reel(NamedTuple):
    """All that one setup films: its eyes (m, 3) and aims (m, 2) at some `frames`, among which some are `shown`."""

    setup: Setup
    frames: Ints
    shown: Ints
    eyes: Floats
    aims: Floats


def reels_of(clips: Sequence[Clip], spare: int, known: dict[tuple[Setup, int, int], Floats]) -> list[Reel]:
    """A reel for each setup of the director's, with spare frames round each shot.

    `known` has the aims of runs of frames that were operated before, and gains the new ones.
    """
    shots = defaultdict(list)
    for clip in clips:
        if isinstance(clip.setup, Setup):
            shots[clip.setup].append(np.arange(clip.start, clip.stop))
    reels = []
    for setup, runs in shots.items():
        blocking = setup.framing.blocking
        shown = np.concatenate(runs)
        frames = np.unique([np.clip(shown + shift, 0, blocking.count - 1) for shift in range(-spare, spare + 1)])
        starts = np.flatnonzero((np.diff(frames) > 1) | np.isin(frames[1:], blocking.jumps)) + 1
        aims = []
        for run in np.split(frames, starts):
            key = (setup, int(run[0]), int(run[-1]))
            if key not in known:
                own = np.intersect1d(run, shown)
                known[key] = aims_for(setup, run, own if len(own) else run)
            aims.append(known[key])
        reels.append(Reel(setup, frames, shown, setup.eyes(frames), np.concatenate(aims)))
    return reels


def shown_cameras(clips: Sequence[Clip], reels: Sequence[Reel]) -> CameraStates:
    """The camera that is shown at each frame."""
    reel_of = {reel.setup: reel for reel in reels}
    parts = []
    for setup, start, stop in clips:
        frames = np.arange(start, stop)
        if isinstance(setup, OwnCamera):
            parts.append(setup.at(frames))
        else:
            reel = reel_of[setup]
            rows = np.searchsorted(reel.frames, frames)
            lens = Lens(np.tile(setup.half_size, (len(rows), 1)), np.zeros((len(rows), 2)))
            parts.append(CameraStates(reel.eyes[rows], lens, axes_of(reel.aims[rows])))
    return CameraStates.joined(parts)
