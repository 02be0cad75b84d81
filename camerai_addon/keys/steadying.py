"""Steadies a shake wherever it would touch the set, break a bound or miss a pin."""

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, blurred, ease, length, running_most
from ..geometry.bounds import fence_of
from ..geometry.rays.caster import RayCaster
from ..geometry.track import ANGLES, EYES, Track, slopes_of
from ..scene.excerpt import NEAR_PLANE_REACH, Excerpt
from ..shot.intent import Intent

_STEADYING = 0.15  # seconds in which the operator does so
_SETTLING = 0.6  # seconds on either side of a pin, or of a frame that a partial bake keeps
_SPARE = 0.003  # metres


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
    shares = room / sways
    if fence := fence_of(intent.bounds, rays):
        inside = -np.maximum(fence.depth(track.eyes, excerpt.times), fence.excess(track.eyes))
        spare_speed = intent.bounds.stride - length(slopes_of(track.eyes, track.cuts))
        jolts = length(slopes_of(shake[:, EYES], ())) + TINY
        shares = np.min([shares, inside / sways, spare_speed / (2 * jolts)], axis=0)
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
