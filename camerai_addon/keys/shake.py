"""The shake of a camera on an operator's shoulder, steadied where it would touch the set or miss a pin."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, blurred, ease, length, running_most
from ..geometry.bounds import Fence
from ..geometry.lens import Lens
from ..geometry.pose import yaw_matrices
from ..geometry.rays.caster import RayCaster
from ..geometry.track import ANGLES, EYES, Track, blurred_between, slopes_of
from ..scene.excerpt import NEAR_PLANE_REACH, Excerpt
from ..shot.intent import Intent

_STEADYING = 0.15  # seconds in which the operator does so
_SETTLING = 0.6  # seconds on either side of a pin, or of a frame that a partial bake keeps
_SPARE = 0.003  # metres


class Gait(NamedTuple):
    """How an operator goes, once the camera has reached some `speed` in metres a second.

    The shake's RMS is `degrees` and `metres`. Most of it is a drift at up to `drift` Hz, and a share is the `steps`,
    at so many a second.
    """

    speed: float
    degrees: float
    metres: float
    drift: float
    steps: float
    share_of_steps: float


_GAITS = (
    Gait(speed=0.0, degrees=0.26, metres=0.002, drift=0.55, steps=3.0, share_of_steps=0.002),  # a hand's tremor
    Gait(speed=0.6, degrees=0.6, metres=0.02, drift=1.1, steps=1.8, share_of_steps=0.16),
    Gait(speed=3.0, degrees=1.8, metres=0.035, drift=1.8, steps=2.7, share_of_steps=0.2),
)
_CHANGE_OF_GAIT = 0.3  # the share of a gait's speed over which it takes over
_PACE = 0.4  # seconds over which the camera's speed is smoothed
# How the shake divides among ahead, aside and up, and among pan, tilt and roll.
_SHARES = np.sqrt([0.15, 0.3, 0.55, 0.37, 0.4, 0.23])
# A step comes down once for each foot, and sways once for both.
_BEATS = np.array([1, 0.5, 1, 0.5, 1, 0.5])
_WAVES = 7  # in the drift of each of those six
_BRACING = 50.0  # millimetres, beyond which the shake grows no larger in the picture
_PEAK = 2.2  # times the RMS


def shake_of(track: Track, speeds: Floats, amounts: Floats, lens: Lens, seconds: Floats, seed: int) -> Floats:
    """What to add (n, 6) to a track's poses, for an operator who goes at some speeds (n,) in metres a second.

    It depends on the `seconds` (n,) of the timeline, so another range of the same shot shakes in the same way.
    """
    rng = np.random.default_rng([seed, len(_GAITS)])
    shake = np.zeros((len(seconds), 6))
    for gait, shares in zip(_GAITS, _shares_of_gaits(speeds), strict=True):
        sizes = np.repeat([gait.metres, np.radians(gait.degrees)], 3) * _SHARES
        shake += np.sqrt(shares)[:, None] * sizes * _noise(gait, seconds, rng)
    shake[:, :3] = np.einsum("nij,nj->ni", yaw_matrices(track.aims[:, 0]), shake[:, :3])
    shake[:, 3:] *= _bracing(lens)[:, None]
    return amounts[:, None] * shake


def tremor_of(speeds: Floats, amounts: Floats, lens: Lens) -> float:
    """About the most radians by which such a shake pans or tilts a camera."""
    radians = np.radians([gait.degrees for gait in _GAITS]) @ _shares_of_gaits(speeds) * _SHARES[4] * _bracing(lens)
    return _PEAK * float((amounts * radians).max())


def speeds_of(places: Floats, cuts: Sequence[int], fps: float) -> Floats:
    """The pace (n,) over the ground along a track (n, 3), in metres a second."""
    speeds = length(slopes_of(places, cuts)) * fps
    return blurred_between(cuts, speeds, _PACE * fps)


def _shares_of_gaits(speeds: Floats) -> Floats:
    """How much (3, n) of each gait there is."""
    reached = [ease(1 + (speeds / gait.speed - 1) / _CHANGE_OF_GAIT) for gait in _GAITS[1:]]
    return -np.diff([np.ones(len(speeds)), *reached, np.zeros(len(speeds))], axis=0).clip(max=0)


def _bracing(lens: Lens) -> Floats:
    return np.minimum(_BRACING / lens.millimetres, 1)


def _noise(gait: Gait, seconds: Floats, rng: np.random.Generator) -> Floats:
    """Six signals (n, 6) with an RMS of 1."""
    drift = sum(_drifts(gait, seconds, rng)) * np.sqrt(2 / _WAVES)
    # No two steps are quite as long, or as heavy.
    lateness, weight = np.sin(np.outer(rng.uniform(0.6, 1.3, 2), seconds) + rng.uniform(0, 2 * np.pi, (2, 1)))
    turns = 2 * np.pi * gait.steps * seconds + lateness / 2
    steps = (1 + weight[:, None] / 4) * np.sin(np.outer(turns, _BEATS) + rng.uniform(0, 2 * np.pi, 6)) * np.sqrt(2)
    return np.sqrt(1 - gait.share_of_steps) * drift + np.sqrt(gait.share_of_steps) * steps


def _drifts(gait: Gait, seconds: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """Waves (n, 6) whose frequencies are spread over the gait's band, so that their sum never repeats."""
    for wave in range(_WAVES):
        hertz = gait.drift * (0.2 + 0.8 * (wave + rng.uniform(0.2, 0.8, 6)) / _WAVES) ** 1.3
        yield np.sin(2 * np.pi * np.outer(seconds, hertz) + rng.uniform(0, 2 * np.pi, 6))


def steadied(shake: Floats, track: Track, excerpt: Excerpt, intent: Intent, rays: RayCaster) -> Floats:
    """As much of a shake (n, 6) as there is room for. It joins the shake of any frames that stay."""
    fps = excerpt.fps
    if intent.free is not None and intent.existing_shake is not None:
        shares = _away_from(~intent.free, fps)[:, None]
        shake = shares * shake + (1 - shares) * intent.existing_shake
    shake = shake * _away_from(np.isin(np.arange(len(shake)), list(intent.pins)), fps)[:, None]

    sways = length(shake[:, EYES]) + TINY
    room = rays.clearance(track.eyes, NEAR_PLANE_REACH + _SPARE + sways.max(), excerpt.times).distance
    room = room - NEAR_PLANE_REACH - _SPARE
    fence = Fence(intent.bounds, rays)
    inside = -np.maximum(fence.depth(track.eyes, excerpt.times), fence.excess(track.eyes))
    spare_speed = intent.bounds.stride - length(slopes_of(track.eyes, track.cuts))
    jolts = length(slopes_of(shake[:, EYES], ())) + TINY
    shares = np.min([room / sways, inside / sways, spare_speed / (2 * jolts)], axis=0)
    lacking = 1 - shares.clip(0, 1)
    eased = blurred(running_most(lacking, round(3 * _STEADYING * fps)), _STEADYING * fps)
    shares = 1 - np.maximum(eased, lacking).clip(max=1)
    shake = np.hstack([shares[:, None] * shake[:, EYES], shake[:, ANGLES]])
    if intent.free is not None and intent.existing_shake is not None:
        shake[~intent.free] = intent.existing_shake[~intent.free]
    return shake


def _away_from(flags: Bools, fps: float) -> Floats:
    """A share (n,) that is 0 at the flagged frames, and rises to 1 away from them."""
    flagged = np.concatenate([[-np.inf], np.flatnonzero(flags), [np.inf]])
    frames = np.arange(len(flags))
    after = np.searchsorted(flagged, frames)
    return ease(np.minimum(flagged[after] - frames, frames - flagged[after - 1]) / (_SETTLING * fps))
