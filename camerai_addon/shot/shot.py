"""What the user asks for. Each setting is declared here once, and becomes a panel field and a flag."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from numbers import Integral, Real
from typing import Any

from ..geometry.lens import LENS_LIMITS
from ..support.entries import each_of, is_whole_number, line, spelt
from ..support.errors import CameraiError
from ..support.files import utf8_text
from .mounts import DEFAULT_MOUNT, MOUNTS
from .pin import FRAME_LIMITS, pins_from
from .placement import Placement
from .profile import as_profile
from .zones import Zone

DEFAULT_LENS = 24.0
MOST_FRAMES = 200_000  # over two hours at 24 fps
_HEIGHTS = (-1e6, 1e6)


@dataclass(frozen=True)
class Setting:
    """How a setting is shown and checked. `choices` maps each value to its label."""

    label: str
    tip: str
    kind: type
    limits: tuple[float, float] | None = None
    choices: dict[str, str] | None = None


def setting(default: Any, *about: Any, **checks: Any) -> Any:
    """A dataclass field that is declared with the arguments of a `Setting`."""
    return field(default=default, metadata={"setting": Setting(*about, **checks)})


def _titled(*values: str) -> dict[str, str]:
    return {value: value.title() for value in values}


@dataclass(frozen=True, kw_only=True)
class Shot:
    """The settings of one bake. Lengths are metres for a subject of a person's size, and scale with the subject.

    `target` and `camera` are object names. Without a camera, the shot goes on the camera that was baked last, or on
    a new one. `frames` is (first, last), and defaults to the scene's range. `lens` defaults to the profile's, and then
    to the camera's own. With a `profile`, `zones` or a `style`, the shot is composed and not a chase.
    """

    target: str = setting("", "Subject", "Any part of the character or object to follow", str)
    bone: str | None = setting(None, "Bone", "Follow only this bone of the target's rig, and those under it", str)
    part_only: bool = setting(False, "This Part Only", "Film only the picked object, such as a car's wheel", bool)
    head: str | None = setting(None, "Head", "The bone or part that is the head, where the guess is wrong", str)
    camera: str | None = setting(None, "Camera", "The camera to bake; a new one is made where there is none", str)
    frames: tuple[int, int] | None = setting(None, "Range", "The first and last frame", tuple)
    lens: float | None = setting(None, "Lens", "Focal length in millimetres", float, limits=LENS_LIMITS)
    distance: float = setting(
        3.5, "Distance", "Metres from a person-sized subject; grows with lenses over 24 mm", float, limits=(0.5, 100)
    )
    height: float = setting(
        1.5, "Height", "Metres above a person-sized subject's middle; grows as Distance does", float, limits=(-20, 100)
    )
    screen_size: float = setting(
        1.0, "Screen Size", "How many times larger the subjects are than the preset asks", float, limits=(0.05, 20)
    )
    screen_x: float = setting(
        0.0, "Screen X", "The share of the frame that the subjects are further right", float, limits=(-1, 1)
    )
    screen_y: float = setting(
        0.0, "Screen Y", "The share of the frame that the subjects are further up", float, limits=(-1, 1)
    )
    mount: str = setting(
        DEFAULT_MOUNT,
        "Mount",
        "What carries the camera; Default is the preset's, and Free for a chase",
        str,
        choices=_titled(DEFAULT_MOUNT, *MOUNTS),
    )
    track: str | None = setting(None, "Track", "A curve for a dolly to run on", str)
    ride: bool = setting(True, "Ride Along", "Go with the train, car or lift that the subject is in", bool)
    carrier: str | None = setting(None, "Carrier", "What the camera rides on, where the guess is wrong", str)
    shake: float = setting(0.0, "Shake", "Hand-held shake; 1 is a real operator's", float, limits=(0, 5))
    smoothing: float = setting(1.0, "Smoothing", "Higher is calmer, and lower follows closer", float, limits=(0, 5))
    side: str = setting(
        "behind",
        "Side",
        "The side of the subject to film from, where there is room",
        str,
        choices=_titled("behind", "left", "right", "front", "any"),
    )
    bearing: float | None = setting(
        None,
        "Bearing",
        "Degrees round the subject, from -Y towards +X, however it turns; in place of Side",
        float,
        limits=(-360, 360),
    )
    elevation: float | None = setting(
        None, "Elevation", "Degrees above the subject, in place of Height or the preset's", float, limits=(-60, 80)
    )
    refine: bool = setting(True, "Refine", "Plan the whole shot, instead of only reacting as a game camera does", bool)
    quality: str = setting("final", "Quality", "How hard to search", str, choices=_titled("draft", "final"))
    seed: int = setting(0, "Seed", "Another seed gives another refined shot", int, limits=(0, 2**31 - 1))
    forward: str = setting(
        "auto",
        "Forward",
        "The subject's axis that points ahead; Auto goes by its hips or its travel, or takes -Y",
        str,
        choices=_titled("auto", "+x", "-x", "+y", "-y", "+z", "-z"),
    )
    size: float = setting(
        1.8, "Body Height", "Metres of height for a subject with no body, such as an Empty", float, limits=(1e-4, 1e4)
    )
    model: str | os.PathLike[str] | None = setting(
        None, "Model", "An ONNX file from camerai train, in place of the shipped policy", os.PathLike
    )
    ignore: Sequence[str] = setting((), "Ignore", "A collection that is no obstacle, such as grass", list)
    see_through: Sequence[str] = setting(
        (), "See Through", "A collection that is solid but hides nothing, such as glass", list
    )
    zone_delay: float = setting(
        2.0, "Zone Delay", "Seconds that the target must spend in a zone before it counts", float, limits=(0, 600)
    )
    style: str | os.PathLike[str] | None = setting(
        None, "Style", "A folder from camerai style learn, which picks the profile in each zone", os.PathLike
    )
    events: str | os.PathLike[str] | None = setting(
        None, "Events", "A CSV file of what the target does, beside markers such as 'event: jump'", os.PathLike
    )
    segment: float = setting(
        5.0, "Segment", "Seconds in each segment of a style, where there are no zones", float, limits=(0.1, 3600)
    )
    keep_out: Sequence[str] = setting((), "Keep Out", "A closed mesh or an Empty that the camera never enters", list)
    stay_inside: str | None = setting(None, "Stay Inside", "A closed mesh or an Empty that it never leaves", str)
    lowest: float | None = setting(None, "Lowest", "The camera's lowest Z in the scene", float, limits=_HEIGHTS)
    highest: float | None = setting(None, "Highest", "The camera's highest Z in the scene", float, limits=_HEIGHTS)
    speed_limit: float | None = setting(
        None, "Speed Limit", "The camera's top speed, in the scene's units a second", float, limits=(1e-5, 1e6)
    )
    editable: bool = setting(False, "Editable Keys", "Fit a few Bézier keys, in place of one a frame", bool)
    tolerance: float = setting(
        0.03, "Tolerance", "Metres that editable keys may stray, for a person-sized subject", float, limits=(1e-4, 1)
    )
    focus: bool = setting(False, "Follow Focus", "Key the depth of field's focus on the subject", bool)
    repair: str | None = setting(None, "Repair", "A camera to copy, changed only where it is blocked or collides", str)
    spare: int = setting(
        8, "Spare Frames", "Frames to bake beyond each end of a shot that has a marker", int, limits=(0, 10_000)
    )
    shown_only: bool = setting(
        False, "Only Where Shown", "Plan only the frames at which markers show this camera, and its spare frames", bool
    )
    # These are for one bake, and are not saved.
    bind: bool = setting(False, "Bind", "Cut to the camera with a timeline marker at its first frame", bool)
    rebake: tuple[int, int] | None = setting(None, "Re-bake", "Bake only these frames again, and keep the rest", tuple)
    takes: int = setting(1, "Takes", "How many clearly different cameras to bake, and rank", int, limits=(1, 8))
    # These take more than a field or a flag. Once the shot is made, they hold a Profile, spelt roles, Zones and Pins.
    profile: Any = None
    roles: Mapping[str, str] = field(default_factory=dict, hash=False)
    zones: Sequence[Any] = ()
    pins: Sequence[Any] = ()

    # The director sets these. Each of the `racks` is a frame, and the role that is in focus from then on.
    placement: Placement | None = None
    racks: Sequence[tuple[int, str]] = ()

    def __post_init__(self) -> None:
        put: Callable[[str, Any], None] = partial(object.__setattr__, self)
        for name, declared in SETTINGS.items():
            if getattr(self, name) is not None or getattr(Shot, name) is not None:
                put(name, checked(name, getattr(self, name), declared))
        put("roles", _checked_roles(self.roles))
        put("zones", each_of("zone", self.zones, Zone.from_table))
        if self.profile is not None or self.zones or self.style:
            put("profile", as_profile("default" if self.profile is None else self.profile))
        put("pins", pins_from(self.pins))
        _check_together(self)


SETTINGS: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Shot) if entry.metadata}


def unusual_settings(shot: Shot) -> dict[str, Any]:
    """Those that are not at their default."""
    usual = Shot()
    return {name: value for name, value in vars(shot).items() if value != getattr(usual, name)}


def lens_of(shot: Shot) -> float | None:
    """The lens that the bake puts on the camera, if any. A profile's would change the frames that a re-bake keeps."""
    if shot.lens or shot.rebake or not shot.profile:
        return shot.lens
    return shot.profile.lens


def mount_of(shot: Shot) -> str:
    """The mount that the shot asks for. A repair stays with the animator's own track, so it is free."""
    if shot.repair:
        return "free"
    if shot.track and shot.mount in (DEFAULT_MOUNT, "auto"):
        return "dolly"
    if shot.mount != DEFAULT_MOUNT:
        return shot.mount
    return shot.profile.mount if shot.profile else "free"


def placing_digest(shot: Shot) -> str:
    """Stands for the settings that decide where a composed shot's camera goes."""
    constraints = [one.to_table() for one in shot.profile.constraints]
    lens = float(shot.lens or shot.profile.lens or 0)
    names = ("screen_size", "bearing", "elevation", "seed", "track", "zones", "style", "bone", "part_only")
    facts = [constraints, lens, mount_of(shot), *(getattr(shot, name) or None for name in names)]
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def check_frames(frames: Any) -> tuple[int, int]:
    """A valid first and last frame, from a pair or from text such as 1:250."""
    match frames:
        case str() if found := re.fullmatch(r"\s*(-?\d{1,9})\s*:\s*(-?\d{1,9})\s*", frames):
            first, last = map(int, found.groups())
        case (_, _) if all(map(is_whole_number, frames)):
            first, last = map(int, frames)
        case _:
            raise CameraiError(f"a range must be a first and a last frame, such as 1:250, not {frames!r}")
    if last < first:
        raise CameraiError(f"the range {first}:{last} is empty: it ends before it starts")
    if last - first >= MOST_FRAMES:
        raise CameraiError(f"the range {first}:{last} has more than {MOST_FRAMES:,} frames; bake it in parts")
    if first < FRAME_LIMITS[0] or last > FRAME_LIMITS[1]:
        raise CameraiError(f"the range {first}:{last} is beyond Blender's timeline")
    return first, last


def _check_together(shot: Shot) -> None:
    if shot.lowest is not None and shot.highest is not None and shot.lowest > shot.highest:
        raise CameraiError(f"the lowest height, {shot.lowest:g}, is above the highest, {shot.highest:g}")
    if shot.stay_inside in shot.keep_out:
        raise CameraiError(f"the camera cannot both stay inside {shot.stay_inside!r} and keep out of it")
    if shot.repair and shot.profile:
        raise CameraiError("a repair follows its camera, so it cannot have a profile, zones or a style")


def _checked_roles(roles: Any) -> dict[str, str]:
    if not isinstance(roles, Mapping):
        raise CameraiError(f"roles must map each role to the name of an object or a collection, not {roles!r}")
    return {spelt(line("a role", role)): line(f"the role {role}", name) for role, name in roles.items()}


def checked(name: str, value: Any, setting: Setting) -> Any:
    """A setting's value in one form, if it is valid."""
    if setting.kind is tuple:
        return check_frames(value)
    if setting.kind is list:
        if not isinstance(value, list | tuple) or not all(isinstance(one, str) for one in value):
            raise CameraiError(f"{name} must be a list of names, not {value!r}")
        return tuple(dict.fromkeys(utf8_text(name, one) for one in value if one))
    if setting.choices:
        if str(value).lower() not in setting.choices:
            raise CameraiError(f"{name} must be one of {', '.join(setting.choices)}, not {value!r}")
        return value.lower()
    accepted: Any = {float: Real, int: Integral, os.PathLike: (str, os.PathLike)}.get(setting.kind, setting.kind)
    if not isinstance(value, accepted) or (isinstance(value, bool) and setting.kind is not bool):
        wanted = {float: "a number", int: "a whole number", bool: "true or false, without quotes", str: "a name"}
        raise CameraiError(f"{name} must be {wanted.get(setting.kind, 'a path')}, not {value!r}")
    if setting.limits and not setting.limits[0] <= value <= setting.limits[1]:
        raise CameraiError(f"{name} must be from {setting.limits[0]:.10g} to {setting.limits[1]:.10g}, not {value}")
    return utf8_text(name, value) if setting.kind is str else value
