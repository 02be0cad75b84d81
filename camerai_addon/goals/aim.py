"""Aim: the calmest pan and tilt that keep the subject inside the picture's safe area."""

import numpy as np

from ..geometry.arrays import Bools, Floats, length, runs, widened
from ..geometry.curves import holds, stiff_curve
from ..geometry.pose import PITCH_LIMIT, aim_along, axes_of, in_camera
from ..scene.excerpt import Stretch

AT_REST = 0.5  # the rest from which on a subject counts as standing still
_LAZINESS = 0.35  # seconds, at a Smoothing of 1: anything quicker, such as footsteps, does not reach the camera
_STEADINESS = 20.0  # seconds, in place of that while the subject rests
_OPERATOR = 0.6  # seconds, in place of the laziness, for a camera that would rather rest
_SHORTEST_HOLD = 3.0  # seconds
_REFRAMING = 1.6  # seconds from one hold to the next
_STILL = 1e-3  # metres a second
_LOCKED = 1e8  # seconds squared, as a drag that nothing moves
_SAFE_AREA = np.array([0.75, 0.88])  # shares of the picture's width and height
_LEAST_HEADROOM = 0.985  # of the picture's half height
_SLACK = 0.3  # the share of the safe area's margin that a calm pan may eat into
_LEAST_GEARING = 0.1  # the steeper a camera looks, the less a pan moves the picture
_HAIR = 0.004  # radians that do not count as straying
_ROUNDS = 12
_FIRMER = 4.0


def aim_limits(stretch: Stretch, eyes: Floats) -> tuple[Floats, Floats, Floats]:
    """The aims (n, 2) from eyes (n, 3) that frame the target best, and the `safe` and `allowed` ones of `calm_aims`."""
    centred = np.unwrap(aim_along(stretch.target.centres - eyes), axis=0)
    corners = in_camera(axes_of(centred), stretch.target.corners - eyes[:, None])
    angles = np.arctan2(corners[..., :2].copy(), corners[..., [2, 2]].copy())  # copies, as in `aim_along`
    gearing = np.column_stack([1 / np.cos(centred[:, 1]).clip(_LEAST_GEARING), np.ones(len(centred))])
    leeway = _leeway(stretch, angles, _SAFE_AREA)
    safe = centred + gearing * leeway
    allowed = centred + gearing * _leeway(stretch, angles, _SAFE_AREA + _SLACK * (1 - _SAFE_AREA))
    return centred + leeway.mean(axis=0), safe, allowed


def calm_aims(wanted: Floats, safe: Floats, allowed: Floats, fps: float, rest: Floats, smoothing: float) -> Floats:
    """Aims near `wanted` (n, 2), pulled ever more firmly into `safe` (2, n, 2) wherever they leave `allowed`."""
    drag = (_STEADINESS * fps) ** 2 * (rest[1:] > AT_REST)
    return _aims(wanted, safe, allowed, (_LAZINESS * fps) ** 4 * max(smoothing, 0.1) ** 2, drag)


def held_aims(
    wanted: Floats,
    safe: Floats,
    allowed: Floats,
    fps: float,
    eyes: Floats,
    smoothing: float,
    waits: Bools | None = None,
) -> Floats:
    """Aims as from `calm_aims`, which stand quite still wherever the eyes (n, 3) do and one aim will serve.

    They also do through any steps (n - 1,) in which the camera `waits` for its subject, however few those are.
    """
    reframing = round(_REFRAMING * fps / 2)
    is_held = np.zeros(len(eyes) - 1, bool)
    if waits is not None and waits.any():
        is_held = ~widened(~waits, reframing)
    for first, last in runs(length(np.diff(eyes, axis=0)) < _STILL / fps):
        low, high = allowed[:, first : last + 1]
        for start, stop in holds(low, high, round(_SHORTEST_HOLD * fps)):
            start = first + start + (reframing if first + start else 0)
            stop = first + stop - (reframing if first + stop < len(eyes) else 0)
            is_held[start : max(stop - 1, 0)] = True
    stiffness = (_OPERATOR * fps) ** 4 * max(smoothing, 0.1) ** 2
    aims = _aims(wanted, safe, allowed, stiffness, _LOCKED * fps**2 * is_held)
    for start, stop in runs(is_held):
        aims[start : stop + 1] = aims[start : stop + 1].mean(axis=0)
    return aims


def _aims(wanted: Floats, safe: Floats, allowed: Floats, stiffness: float, drag: Floats) -> Floats:
    yaw, pitch = (_calmest(wanted[:, axis], safe[..., axis], allowed[..., axis], stiffness, drag) for axis in (0, 1))
    return np.column_stack([yaw, pitch.clip(-PITCH_LIMIT, PITCH_LIMIT)])


def _leeway(stretch: Stretch, angles: Floats, area: Floats) -> Floats:
    """The least and most (2, n, 2) that the aim may turn from the subject, keeping it in a share of the picture.

    Where it only just fits, both are the same. Where it does not, the legs go, and the head keeps its room.
    """
    shift = stretch.lens.shift
    half_size = stretch.lens.half_size
    area = np.maximum(area - stretch.tremor / half_size, area / 2)
    least = angles.max(axis=1) - np.arctan(shift + half_size * area)
    most = angles.min(axis=1) - np.arctan(shift - half_size * area)
    middle = (least + most) / 2
    turns = np.array([np.minimum(least, middle), np.maximum(most, middle)])
    flush = angles[..., 1].max(axis=1) - np.arctan(shift[:, 1] + half_size[:, 1] * _LEAST_HEADROOM)
    cropped = flush > middle[:, 1] + _HAIR
    turns[0, cropped, 1] = flush[cropped]
    turns[1, cropped, 1] = 2 * least[cropped, 1] - flush[cropped]
    return np.stack([-turns[::-1, :, 0], turns[..., 1]], axis=-1)  # yaw grows to the left


def _calmest(wanted: Floats, safe: Floats, allowed: Floats, stiffness: float, drag: Floats) -> Floats:
    weights = np.ones(len(wanted))
    for _ in range(_ROUNDS):
        curve = stiff_curve(wanted, weights, stiffness, drag)
        outside = (curve < allowed[0] - _HAIR) | (curve > allowed[1] + _HAIR)
        if not outside.any():
            break
        wanted = np.where(outside, (wanted + (_FIRMER - 1) * curve.clip(*safe)) / _FIRMER, wanted)
        weights = np.where(outside, weights * _FIRMER, weights)
    return curve
