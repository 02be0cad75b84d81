"""What the user asks of the director: the cast, the pace and the style, and notes on the edit."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..support.entries import choice, flag, is_whole_number, line, number
from ..support.errors import CameraiError, within
from .shot import Shot, check_frames

MOST_ACTORS = 200
MOST_PRINCIPALS = 8  # the rest of a cast are a crowd, who are only in the master
MOST_NOTES = 2000
PACES = (1.0, 120.0)  # seconds
SPEECH_OFFSETS = (-86_400.0, 86_400.0)  # seconds
TIPS = {
    "cast": "An actor, or a collection of them; without any, the selected characters, else the animated ones",
    "speech": "Subtitles that say who speaks when: WebVTT with voices, or SubRip with names",
    "speech_offset": "Seconds to add to every time in the subtitles",
    "pace": "The mean length of a shot, in seconds",
    "style": "Sets the sizes, the lenses and the mounts",
    "seed": "Another seed gives another edit",
    "offered": "A camera of your own that the edit may cut to",
}


class Size(NamedTuple):
    """A shot size. `span` is the picture's height at a person, and `distance` how far off a crew would stand."""

    label: str
    span: float
    distance: float

    @property
    def is_whole(self) -> bool:
        """Whether it shows a person from head to foot."""
        return self.span > 2


# Blender saves a size and a style by its place, so new ones go at the end.
SIZES = {
    "close_up": Size("Close-Up", 0.5, 1.6),
    "medium_close_up": Size("Medium Close-Up", 0.8, 1.9),
    "medium": Size("Medium", 1.1, 2.1),
    "full": Size("Full Shot", 2.5, 3.5),
    "wide": Size("Wide", 4.5, 5.5),
}
_SPANS = np.log([size.span for size in SIZES.values()])
STYLES = {
    "classic": "Tripods, from medium shots to close-ups as the scene goes on",
    "intimate": "Close-ups on longer lenses, and few wide shots",
    "hand_held": "On the shoulder: nearer, with wider lenses and an operator's shake",
}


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
    def span(self) -> range:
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


@dataclass(frozen=True, kw_only=True)
class Treatment:
    """The settings of one directed scene. `voices` maps a name in the speech to an actor's.

    `offered` are the user's own cameras, which the edit may cut to.
    """

    cast: Sequence[str] = ()
    speech: str | os.PathLike[str] | None = None
    speech_offset: float = 0.0
    voices: Mapping[str, str] = field(default_factory=dict, hash=False)
    pace: float = 4.0
    style: str = "classic"
    seed: int = 0
    frames: tuple[int, int] | None = None
    offered: Sequence[str] = ()
    notes: Sequence[Note] = ()
    ignore: Sequence[str] = ()
    see_through: Sequence[str] = ()

    def __post_init__(self) -> None:
        like_a_shot = Shot(seed=self.seed, frames=self.frames, ignore=self.ignore, see_through=self.see_through)
        checked = {
            "cast": _names("cast", self.cast),
            "speech_offset": number("speech_offset", self.speech_offset, SPEECH_OFFSETS, " seconds"),
            "voices": _voices(self.voices),
            "pace": number("pace", self.pace, PACES, " seconds"),
            "style": choice("style", self.style, STYLES),
            "frames": like_a_shot.frames,
            "offered": _names("offered", self.offered),
            "notes": _notes(self.notes),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if not isinstance(self.speech, str | os.PathLike | None):
            raise CameraiError(f"speech must be a path, not {self.speech!r}")


def size_numbers(spans: Floats | float) -> Ints:
    """The place in `SIZES` of the size that is nearest to each of some spans."""
    return abs(np.log(spans)[..., None] - _SPANS).argmin(axis=-1)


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
