"""What the user asks of the director: the cast, the pace and the style, and notes on the edit."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from ..support.entries import choice, flag, is_whole_number, line, spelt
from ..support.errors import CameraiError, within
from .directing_style import STYLES
from .shot import SETTINGS, Setting, check_frames, checked, setting
from .sizes import SIZES

MOST_ACTORS = 200
MOST_PRINCIPALS = 8  # the rest of a cast are a crowd, who are only in the master
MOST_NOTES = 2000
_DAY = 86_400  # seconds


@dataclass(frozen=True, kw_only=True)
class Note:
    """What the edit must do over some `frames`, which are (first, last).

    It shows an `actor`, or has a `size`, or both. Or it is a locked shot on a `camera`, whose keys stay as they are.
    Or it is a `cut`, at one frame.
    """

    frames: tuple[int, int]
    actor: str | None = None
    size: str | None = None
    camera: str | None = None
    cut: bool = False

    @property
    def run(self) -> range:
        return range(self.frames[0], self.frames[1] + 1)

    def __post_init__(self) -> None:
        frames = (self.frames, self.frames) if is_whole_number(self.frames) else self.frames
        object.__setattr__(self, "frames", check_frames(frames))
        if self.size is not None:
            object.__setattr__(self, "size", choice("size", self.size, SIZES))
        for key in ("actor", "camera"):
            if getattr(self, key) is not None:
                line(key, getattr(self, key))
        if not (flag("cut", self.cut) or self.actor or self.size or self.camera):
            raise CameraiError("a note needs an actor, a size, a camera or a cut")
        if sum(map(bool, [self.cut, self.camera, self.actor or self.size])) > 1:
            raise CameraiError("a note locks a cut, or locks a camera, or asks for a picture; give each its own")
        if self.cut and self.frames[0] != self.frames[1]:
            raise CameraiError(f"a cut is at one frame, and not at {self.frames[0]}:{self.frames[1]}")


def _as_for_a_shot(name: str, default: Any) -> Any:
    return field(default=default, metadata={"setting": SETTINGS[name]})


@dataclass(frozen=True, kw_only=True)
class Treatment:
    """The settings of one directed scene. Each is declared here once, and becomes a panel field and a flag."""

    cast: Sequence[str] = setting(
        (),
        "Cast",
        "An actor, or a collection of them; without any, the selected or else the animated ones, and all who speak",
        list,
    )
    speech: str | os.PathLike[str] | None = setting(
        None, "Speech", "Subtitles that say who speaks when: WebVTT with voices, or SubRip with names", os.PathLike
    )
    speech_offset: float = setting(
        0.0, "Offset", "Seconds to add to every time in the subtitles", float, limits=(-_DAY, _DAY)
    )
    pace: float = setting(4.0, "Pace", "The mean length of a shot, in seconds", float, limits=(1, 120))
    style: str | os.PathLike[str] = setting(
        "classic", "Style", "A directing style, which sets the sizes, the lenses and the mounts", os.PathLike
    )
    focus: bool = setting(False, "Depth of Field", "Focus on whoever holds the attention", bool)
    seed: int = setting(0, "Seed", "Another seed gives another edit", int, limits=SETTINGS["seed"].limits)
    frames: tuple[int, int] | None = _as_for_a_shot("frames", None)
    offered: Sequence[str] = setting((), "Offered Cameras", "A camera of your own that the edit may cut to", list)
    ignore: Sequence[str] = _as_for_a_shot("ignore", ())
    see_through: Sequence[str] = _as_for_a_shot("see_through", ())

    # These take more than a field or a flag. `voices` maps a name in the speech to an actor's.
    voices: Mapping[str, str] = field(default_factory=dict, hash=False)
    notes: Sequence[Note] = ()

    def __post_init__(self) -> None:
        put = partial(object.__setattr__, self)
        for name in ("cast", "offered"):
            put(name, _names(name, getattr(self, name)))
        for name, declared in TREATMENT_SETTINGS.items():
            if getattr(self, name) is not None or getattr(Treatment, name) is not None:
                put(name, checked(name, getattr(self, name), declared))
        if isinstance(self.style, str) and spelt(self.style) in STYLES:
            put("style", spelt(self.style))
        put("voices", _voices(self.voices))
        put("notes", _notes(self.notes))


TREATMENT_SETTINGS: dict[str, Setting] = {
    one.name: one.metadata["setting"] for one in fields(Treatment) if one.metadata
}


def _names(key: str, names: Any) -> tuple[str, ...]:
    if not isinstance(names, list | tuple):
        raise CameraiError(f"{key} must be a list of names, not {names!r}")
    if any(isinstance(name, str) and not name.strip() for name in names):
        raise CameraiError(f"{key} has an empty name")
    return tuple(dict.fromkeys(line(f"a name in {key}", name) for name in names))


def _voices(voices: Any) -> dict[str, str]:
    if not isinstance(voices, Mapping):
        raise CameraiError(f"voices must map each name in the speech to an actor's, not {voices!r}")
    with within("voices"):
        return {line("a name", name): line(f"the actor for {name}", actor) for name, actor in voices.items()}


def _notes(notes: Any) -> tuple[Note, ...]:
    if not isinstance(notes, list | tuple) or not all(isinstance(note, Note) for note in notes):
        raise CameraiError(f"notes must be a list of Note, not {notes!r}")
    if len(notes) > MOST_NOTES:
        raise CameraiError(f"a scene has at most {MOST_NOTES:,} notes; direct it in parts")
    return tuple(dict.fromkeys(notes))
