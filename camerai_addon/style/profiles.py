"""Makes a profile from what was observed: from where people looked, or from a camera that was animated by hand."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Floats
from ..geometry.pose import orbits_of
from ..scene.excerpt import Excerpt
from ..scene.subject import BODY_PARTS
from ..shot.constraints import QUANTITIES, Constraint, Ramp
from ..shot.profile import SPEEDS, Profile
from ..support.errors import CameraiError

_NOISE = 0.05  # a role that was looked at for no more than this share of the time is left out
_STEEPEST = 45.0  # degrees above the horizon, for someone who never looks into the distance

_HELD = 0.75  # the share of frames that a part must be wholly in, to be what the shot is of
_TRENDS = {"size": 0.1, "horizontal": 40, "vertical": 15, "x": 0.2, "y": 0.2}  # the least change that is a ramp
_STEADY = 0.85  # the share of the variance that such a ramp must explain
_ALL_ROUND = 50.0  # degrees of scatter, beyond which no side was being kept to
_TOP_SPEED = 0.95  # the quantile of the camera's speeds that becomes the profile's
_SLOWEST = 0.3  # metres a second that any camera is allowed


def profile_of_behaviour(
    name: str, target: float, roles: Mapping[str, float], distant: float, most_distant: float, speed: float
) -> Profile:
    """The profile for a way of looking.

    `target`, `roles` and `distant` are shares of the time spent looking at each. `most_distant` is the largest share
    of the distance in any of the behaviours that this one was found among.
    """
    vertical = round(_STEEPEST * (1 - distant / most_distant if most_distant else 1), 1)
    on_target = [
        replace(one, weight=target, values={**one.values, "vertical": (vertical, vertical)})
        if one.kind == "vantage"
        else replace(one, weight=target)
        for one in Profile.load("default").constraints
    ]
    watched = {role: share for role, share in roles.items() if share > _NOISE}
    on_roles = [Constraint("visibility", role, weight=share, optional=True) for role, share in watched.items()]
    return Profile(name, (*on_target, *on_roles), speed)


def measured(name: str, excerpt: Excerpt, footage: Footage) -> Profile:
    """The profile that describes a camera's footage. The excerpt must have the target's parts."""
    every = np.arange(len(excerpt.times))
    outlines = {part: footage.outline(excerpt.target.part(part).box, every) for part in BODY_PARTS}
    shown = ((outlines[BODY_PARTS[0]][0] < 1) & (outlines[BODY_PARTS[0]][1] > -1)).all(axis=1)
    if not shown.any():
        raise CameraiError(f"{excerpt.target.name} is never in the picture of {footage.camera}")
    held = {part: (abs(outline[:, shown]) <= 1).all(axis=(0, 2)).mean() for part, outline in outlines.items()}
    part = next((part for part in BODY_PARTS if held[part] >= _HELD), max(BODY_PARTS, key=held.__getitem__))

    low, high = outlines[part][:, shown]
    subject = excerpt.target.part(part)
    bearings, rises, _ = orbits_of(footage.eyes - subject.centres)[shown].T
    bearings = np.degrees(np.unwrap(bearings - subject.heading[shown]))
    series = {"size": (high - low).max(axis=1) / 2, "horizontal": bearings, "vertical": np.degrees(rises)}
    series["x"], series["y"] = ((low + high + 2) / 4).T
    progress = every[shown] / max(len(every) - 1, 1)
    ramps = {key: _ramp(key, values, progress) for key, values in series.items()}
    kinds = {"visibility": (), "size": ("size",), "vantage": ("horizontal", "vertical"), "position": ("x", "y")}
    return Profile(
        name=name,
        constraints=tuple(
            Constraint(kind, part=part, values={key: ramp for key in keys if (ramp := ramps[key])})
            for kind, keys in kinds.items()
        ),
        speed=round(float(np.quantile(footage.speeds_about_target(excerpt), _TOP_SPEED).clip(_SLOWEST, SPEEDS[1])), 2),
        lens=round(float(np.median(footage.millimetres)), 1),
        description=f"Measured from {footage.camera} on {excerpt.target.name}",
    )


def _ramp(key: str, values: Floats, progress: Floats) -> Ramp | None:
    """A steady change from one value to another, or else the usual value. A side that keeps changing is left free."""
    slope, start = np.polyfit(progress, values, 1) if np.ptp(progress) > 0.5 else (0, 0)
    if abs(slope) > _TRENDS[key] and np.var(values - slope * progress) < (1 - _STEADY) * np.var(values):
        ends = np.array([start, start + slope])
    elif key == "horizontal":
        cosine, sine = np.cos(np.radians(values)).mean(), np.sin(np.radians(values)).mean()
        if np.hypot(cosine, sine) < np.cos(np.radians(_ALL_ROUND)):
            return None
        ends = np.full(2, np.degrees(np.arctan2(sine, cosine)))
    else:
        ends = np.full(2, np.median(values))
    if key == "horizontal":
        ends -= 360 * (ends[0] // 360)
    first, last = ends.clip(*QUANTITIES[key].limits).round(1 if key in ("horizontal", "vertical") else 3).tolist()
    return first, last
