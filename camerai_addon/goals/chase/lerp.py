"""The Lerp camera: it trails the AI camera, and leaves its jitter behind."""

import math

import numpy as np

from ...geometry.arrays import Floats, blurred, length, resample
from ...geometry.pose import PITCH_LIMIT, aim_along, axes_of, whole_turns
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...geometry.rays.walls import slide
from ...geometry.track import Track

LAG = 0.15  # seconds, at a Smoothing of 1
RADIUS = 0.18  # metres kept from surfaces: less than the AI camera keeps, so that it fits wherever that one went
_COURSE = 1.5  # lags over which the leader is averaged, for its mean course
_SETTLING = 5  # delays that a Slerp needs to get under way
_STRIDE = 48  # frames that are tried at once, in the hope that nothing is in their way


def trail(rays: RayCaster, leader: Track, times: Floats, lag: float, course: Floats | None = None) -> Track:
    """The track that closes on the leader's by 1 - exp(-dt / lag) each frame, sliding along what it meets.

    It is carried along a `course` (n, 3) without lag.
    """
    share = _share(times, lag)
    course = np.zeros_like(leader.eyes) if course is None else course
    return Track(_lerp(rays, leader.eyes, course, times, share), _slerp(leader.aims, share))


def lerp_on_time(rays: RayCaster, leader: Floats, times: Floats, lag: float) -> Floats:
    """Eyes (n, 3) as `trail` smooths them, which do not fall behind. The leader's own mean course carries them."""
    course = blurred(leader, _COURSE * lag / _frame_seconds(times))
    return _lerp(rays, leader, course, times, _share(times, lag))


def slerp_on_time(aims: Floats, times: Floats, lag: float) -> Floats:
    """Unwrapped aims (n, 2) as `trail` smooths them, which do not fall behind. They are played early by their delay."""
    share = _share(times, lag)
    delay = (1 - share) / share
    spare = math.ceil(_SETTLING * delay)
    padded = np.pad(aims, [(spare, spare), (0, 0)], "reflect", reflect_type="odd")
    padded[:, 1] = padded[:, 1].clip(-PITCH_LIMIT, PITCH_LIMIT)
    smooth = resample(_slerp(padded, share), np.arange(len(padded)), spare + delay + np.arange(len(aims)))
    return smooth + whole_turns(aims[0] - smooth[0])


def _frame_seconds(times: Floats) -> float:
    return times[1] - times[0] if len(times) > 1 else math.inf


def _share(times: Floats, lag: float) -> float:
    """How much of its gap to the leader the Lerp camera closes in one frame."""
    return -math.expm1(-_frame_seconds(times) / lag) if lag else 1.0


def _lerp(rays: RayCaster, leader: Floats, course: Floats, times: Floats, share: float) -> Floats:
    ages = np.subtract.outer(np.arange(_STRIDE), np.arange(_STRIDE))
    weights = np.tril(share * (1 - share) ** abs(ages))
    eyes = leader.copy()
    done = 1
    while done < len(eyes):
        ahead = slice(done, done + _STRIDE)
        count = len(leader[ahead])
        carried = eyes[done - 1] + course[ahead] - course[done - 1]
        eyes[ahead] = carried + weights[:count, :count] @ (leader[ahead] - carried)
        is_hindered = rays.clearance(eyes[ahead], RADIUS, times[ahead]).face != MISS
        is_hindered |= rays.blocked(eyes[done - 1 : done - 1 + count], eyes[ahead], times[ahead])
        is_hindered |= rays.blocked(eyes[ahead], leader[ahead], times[ahead])
        done += int(is_hindered.argmax()) if is_hindered.any() else count
        if is_hindered.any():
            eyes[done] = _squeeze(rays, eyes[done - 1], eyes[done], leader[done - 1 : done + 1], times[done])
            done += 1
    return eyes


def _squeeze(rays: RayCaster, last: Floats, wanted: Floats, leaders: Floats, time: float) -> Floats:
    """One frame's move near a surface, given the leader's last place and its new one.

    Where the leader would vanish round a corner, it hurries to where the leader was, so as never to be shut out.
    """
    was, leader = leaders
    tries = wanted + np.linspace(0, 1, 9)[:, None] * (was - wanted)
    places = slide(rays, np.tile(last, (len(tries), 1)), tries, RADIUS, time)
    in_touch = ~rays.blocked(places, leader, time)
    return places[in_touch.argmax() if in_touch.any() else length(places - leader).argmin()]


def _slerp(aims: Floats, share: float) -> Floats:
    """Aims (n, 2) that trail the given ones along great circles, which keeps roll locked."""
    sights = axes_of(aims)[:, 2].tolist()
    x, y, z = sights[0]
    for sight in sights:
        angle = math.acos(max(-1.0, min(1.0, x * sight[0] + y * sight[1] + z * sight[2])))
        if angle > 1e-7:
            old = math.sin((1 - share) * angle)
            new = math.sin(share * angle)
            x, y, z = old * x + new * sight[0], old * y + new * sight[1], old * z + new * sight[2]
            norm = math.hypot(x, y, z)
            x, y, z = x / norm, y / norm, z / norm
        sight[:] = x, y, z
    return np.unwrap(aim_along(np.array(sights)), axis=0)
