"""What the user asks for. Each setting is declared here once, and becomes a panel field and a flag."""

import os
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from .errors import CameraiError

DEFAULT_LENS = 24.0
MOST_FRAMES = 200_000  # over two hours at 24 fps
FRAME_LIMITS = (-1_048_574, 1_048_574)  # Blender's own


@dataclass(frozen=True)
class Setting:
    """How a setting is shown and checked. `choices` maps each value to its label."""

    label: str
    tip: str
    kind: type
    limits: tuple[float, float] | None = None
    choices: dict[str, str] | None = None


def _setting(default: Any, *about: Any, **checks: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(*about, **checks)})


def _titled(*values: str) -> dict[str, str]:
    return {value: value.title() for value in values}


@dataclass(frozen=True, kw_only=True)
class Shot:
    """The settings of one bake. Lengths are metres for a subject of a person's size, and scale with the subject.

    `target` and `camera` are object names. Without a camera, the shot goes on the camera that was baked last, or on
    a new one. `frames` is (first, last), and defaults to the scene's range. `lens` defaults to the camera's own.
    """

    target: str = _setting("", "Target", "Any part of the character or object to follow", str)
    camera: str | None = _setting(None, "Camera", "The camera to bake; a new one is made where there is none", str)
    frames: tuple[int, int] | None = _setting(None, "Range", "The first and last frame to bake", tuple)
    lens: float | None = _setting(None, "Lens", "Focal length in millimetres", float, limits=(1, 5000))
    distance: float = _setting(
        3.5, "Distance", "Metres from a person-sized subject; grows with lenses over 24 mm", float, limits=(0.5, 100)
    )
    height: float = _setting(
        1.5, "Height", "Metres above a person-sized subject's middle; grows as Distance does", float, limits=(-20, 100)
    )
    smoothing: float = _setting(1.0, "Smoothing", "Higher is calmer, and lower follows closer", float, limits=(0, 5))
    side: str = _setting(
        "behind",
        "Side",
        "The side of the subject to film from, where there is room",
        str,
        choices=_titled("behind", "left", "right", "front", "any"),
    )
    refine: bool = _setting(True, "Refine", "Plan the whole shot, instead of only reacting as a game camera does", bool)
    quality: str = _setting("final", "Quality", "How hard to search", str, choices=_titled("draft", "final"))
    seed: int = _setting(0, "Seed", "Another seed gives another refined shot", int, limits=(0, 2**31 - 1))
    forward: str = _setting(
        "auto",
        "Forward",
        "The subject's axis that points ahead; Auto reads a rig's hips, or takes -Y",
        str,
        choices=_titled("auto", "+x", "-x", "+y", "-y", "+z", "-z"),
    )
    size: float = _setting(
        1.8, "Size", "The height of a target with no body, such as an Empty", float, limits=(1e-4, 1e4)
    )
    model: str | os.PathLike[str] | None = _setting(
        None, "Model", "An ONNX file from camerai train, in place of the shipped policy", os.PathLike
    )

    def __post_init__(self) -> None:
        for entry in fields(self):
            value = getattr(self, entry.name)
            if value is not None or entry.default is not None:
                object.__setattr__(self, entry.name, _checked(entry.name, value, SETTINGS[entry.name]))


SETTINGS: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Shot)}


def check_frames(frames: Any) -> tuple[int, int]:
    match frames:
        case (Integral(), Integral()):
            first, last = map(int, frames)
        case _:
            raise CameraiError(f"frames must be a first and a last frame, not {frames!r}")
    if last < first:
        raise CameraiError(f"the range {first}:{last} is empty: it ends before it starts")
    if last - first >= MOST_FRAMES:
        raise CameraiError(f"the range {first}:{last} has more than {MOST_FRAMES:,} frames; bake it in parts")
    if first < FRAME_LIMITS[0] or last > FRAME_LIMITS[1]:
        raise CameraiError(f"the range {first}:{last} is beyond Blender's timeline")
    return first, last


def _checked(name: str, value: Any, setting: Setting) -> Any:
    if setting.kind is tuple:
        return check_frames(value)
    if setting.choices:
        if str(value).lower() not in setting.choices:
            raise CameraiError(f"{name} must be one of {', '.join(setting.choices)}, not {value!r}")
        return value.lower()
    accepted: Any = {float: Real, int: Integral, os.PathLike: (str, os.PathLike)}.get(setting.kind, setting.kind)
    if not isinstance(value, accepted):
        wanted = {float: "a number", int: "a whole number", bool: "True or False", str: "a name"}
        raise CameraiError(f"{name} must be {wanted.get(setting.kind, 'a path')}, not {value!r}")
    if setting.limits and not setting.limits[0] <= value <= setting.limits[1]:
        raise CameraiError(f"{name} must be from {setting.limits[0]:.10g} to {setting.limits[1]:.10g}, not {value}")
    return value
